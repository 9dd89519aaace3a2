"""An agent or a workflow: its graph, and its tools."""

from collections.abc import Sequence
from typing import Any

from agent_runtime.display.graph_view import graph_html, graph_text
from agent_runtime.registry.definition import descriptions
from agent_runtime.registry.definition.holders import HoldsDefinitions, definitions_of
from agent_runtime.registry.notebook import showing
from agent_runtime.registry.notebook.markup import badge, card, dim, one_line, part, title


def app_html(kind: str, name: str, facts: Sequence[str], graph: Any, tools: HoldsDefinitions | None) -> str:
    listed = []
    if tools is not None:
        listed = [part("Tools"), showing.tools_table(*_first_and_count(tools))]
    return card(title(name, badge(kind)), dim(*facts), part("Graph"), graph_html(graph), *listed)


def app_text(kind: str, name: str, facts: Sequence[str], graph: Any, tools: HoldsDefinitions | None) -> str:
    lines = [
        f"{kind} {one_line(name, 80)} ({one_line(', '.join(facts), 200)})",
        *(f"  {line}" for line in graph_text(graph)),
    ]
    if tools is not None:
        lines.append(showing.tools_text("Tools", *_first_and_count(tools)))
    return "\n".join(lines)


def _first_and_count(tools: HoldsDefinitions) -> tuple[list[dict[str, Any]], int]:
    definitions = definitions_of(tools)
    return descriptions.first_of(definitions), len(definitions)
