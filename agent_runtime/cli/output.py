"""Printing. Whatever a user, model or tool wrote is shown as text: never as markup, never as a terminal command."""

import json
import logging
import sys
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from rich.console import Console
from rich.text import Text

from agent_runtime.display.data import plain
from agent_runtime.registry.notebook.markup import count as count
from agent_runtime.registry.notebook.markup import visible

# Bound now: while an app runs, its own prints are sent to standard error.
out = Console(file=sys.stdout, highlight=False, markup=False, emoji=False, soft_wrap=True)
err = Console(file=sys.stderr, highlight=False, markup=False, emoji=False, soft_wrap=True)


def one_line(value: Any, width: int | None = 120) -> str:
    text = visible(as_text(value)).replace("\n", "\\n").replace("\t", " ")
    if width is None or len(text) <= width:
        return text
    return f"{text[: width - 3]}..."


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(plain(value), ensure_ascii=False)


def say(text: str, style: str = "", *, end: str = "\n") -> None:
    if out.is_terminal:
        out.print(Text(visible(text), style), end=end)
    else:  # Rich would turn tabs into spaces.
        print(visible(text), end=end, file=out.file, flush=True)


def note(text: str, style: str = "dim") -> None:
    err.print(Text(visible(text), style))


def print_json(value: Any) -> None:
    print(json.dumps(plain(value)), file=out.file, flush=True)


def show_log(*, as_json: bool) -> None:
    """What becomes of each run, and every warning, on standard error. An app that has set up logging keeps its own."""

    class Lines(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            text = self.format(record)
            at = datetime.fromtimestamp(record.created).astimezone()
            if as_json:
                line = {"at": at, "level": record.levelname, "thread_id": getattr(record, "thread_id", None)}
                print(json.dumps(plain(line | {"text": text})), file=err.file, flush=True)
            else:
                style = "yellow" if record.levelno >= logging.WARNING else ""
                note(f"{at:%H:%M:%S} {text}", style)

    logging.getLogger("agent_runtime").handlers = []
    if not logging.getLogger().handlers:
        logging.getLogger("psycopg.pool").setLevel(logging.ERROR)  # We say once that the database is down.
        logging.getLogger("agent_runtime").setLevel(logging.INFO)
        logging.getLogger().addHandler(Lines())


def write_file(lines: Iterable[str]) -> None:
    """As UTF-8 with its own line endings, whatever the terminal's are."""
    sys.stdout.flush()
    sys.stdout.buffer.writelines(line.encode() for line in lines)
