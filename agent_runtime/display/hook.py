"""All that the public classes use of the displays."""

from typing import Any

from agent_runtime.display.buttons import show_buttons
from agent_runtime.display.comparison import Comparison
from agent_runtime.display.evaluation_report import Evaluation
from agent_runtime.display.lists import CallList, CheckpointList, RunList
from agent_runtime.display.live import Live, live_cell
from agent_runtime.display.run_view import run_html, run_text

__all__ = [
    "CallList",
    "CheckpointList",
    "Comparison",
    "Evaluation",
    "Live",
    "RunList",
    "app",
    "live_cell",
    "run_html",
    "run_text",
    "show_buttons",
]


def app(*about: Any, as_html: bool) -> str:
    from agent_runtime.display import app_view  # It loads LangChain, which listing runs has no need of.

    if as_html:
        return app_view.app_html(*about)
    return app_view.app_text(*about)
