"""An agent or a workflow: its graph, and its tools."""

from collections.abc import Sequence
from typing import Any

from agent_runtime.display.graph_view import graph_html, graph_text
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.notebook import showing
from agent_runtime.registry.notebook.markup import Html, badge, card, dim, one_line, part, title


def app_html(kind: str, name: str, facts: Sequence[str], graph: Any, tools: ToolRegistry | None) -> Html:
    listed = () if tools is None else (part("Tools"), showing.tools_table(showing.first_of(tools), len(tools)))
    return card(title(name, badge(kind)), dim(*facts), part("Graph"), graph_html(graph), *listed)


def app_text(kind: str, name: str, facts: Sequence[str], graph: Any, tools: ToolRegistry | None) -> str:
    lines = [
        f"{kind} {one_line(name, 80)} ({one_line(', '.join(facts), 200)})",
        *(f"  {line}" for line in graph_text(graph)),
    ]
    return "\n".join(
        lines if tools is None else [*lines, showing.tools_text("Tools", showing.first_of(tools), len(tools))]
    )
