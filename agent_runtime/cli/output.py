"""Printing. Whatever a user, model or tool wrote is shown as text: never as markup, never as a terminal command."""

import dataclasses
import json
import re
import sys
from datetime import date
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from agent_runtime import Run

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# Bound now: while an app runs, its own prints are sent to standard error.
out = Console(file=sys.stdout, highlight=False, markup=False, emoji=False, soft_wrap=True)
err = Console(file=sys.stderr, highlight=False, markup=False, emoji=False, soft_wrap=True)


def safe(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(value: Any, width: int | None = 120) -> str:
    text = safe(as_text(value)).replace("\n", "\\n").replace("\t", " ")
    return text if width is None or len(text) <= width else f"{text[: width - 3]}..."


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)


def say(text: str, style: str = "", *, end: str = "\n") -> None:
    if out.is_terminal:
        out.print(Text(safe(text), style), end=end)
    else:  # Rich would turn tabs into spaces.
        print(safe(text), end=end, file=out.file, flush=True)


def note(text: str, style: str = "dim") -> None:
    err.print(Text(safe(text), style))


def print_json(value: Any) -> None:
    print(json.dumps(plain(value)), file=out.file, flush=True)


def plain(value: Any) -> Any:
    """JSON data for anything that a run may hold."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        return plain(value.model_dump())
    if isinstance(value, date):
        return value.isoformat()
    is_json = isinstance(value, str | int | None) or (isinstance(value, float) and value - value == 0)
    return value if is_json else str(getattr(value, "value", value))


def summary(run: "Run") -> dict[str, Any]:
    names = ("thread_id", "name", "status", "reason", "role", "turn", "usage", "pending", "created_at", "updated_at")
    return {name: getattr(run, name) for name in names}


def result(run: "Run") -> dict[str, Any]:
    return summary(run) | {"output": run.output, "calls": run.calls}
