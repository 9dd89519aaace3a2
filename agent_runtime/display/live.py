"""A cell that follows a run while it is going."""

import os
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from importlib import import_module
from typing import Any

from agent_runtime.checkpointers import StorageError
from agent_runtime.display.item_view import status_badge
from agent_runtime.display.run_view import facts, run_html, run_text
from agent_runtime.display.shown import ShownRun
from agent_runtime.display.waterfall import Clock
from agent_runtime.registry.notebook import kernel
from agent_runtime.registry.notebook.markup import bare, join, one_line, tag

_FIRST_SECONDS = 0.4  # A run that is over by then shows nothing.
_REDRAW_SECONDS = 0.2

# A display to draw in, in place of a new one. Set while a button carries a run on.
into: ContextVar[Any] = ContextVar("agent_runtime_display", default=None)


def live_cell(get_run: Callable[[], ShownRun]) -> "Live | None":
    """None where there is no cell to draw in."""
    is_cell = kernel.in_notebook() and threading.current_thread() is threading.main_thread()
    has_display = is_cell or into.get() is not None
    if not has_display or os.environ.get("AGENT_RUNTIME_LIVE") == "0":
        return None
    return Live(get_run)


def bundle(run: ShownRun, typing: str = "") -> dict[str, str]:
    return {"text/html": run_html(run, typing=typing), "text/plain": run_text(run)}


def display(*things: Any, **options: Any) -> Any:
    return import_module("IPython.display").display(*things, **options)


class Live:
    def __init__(self, get_run: Callable[[], ShownRun]) -> None:
        self._get_run = get_run
        self._handle = into.get()
        self._is_ours = self._handle is None
        self._typing = ""
        self._due = time.monotonic() + _FIRST_SECONDS

    def see(self, kind: str, text: str) -> None:
        if kind == "token":
            self._typing = self._typing[-2000:] + text
        elif kind == "tool_started":
            self._typing = ""

    def draw(self) -> None:
        """Called often. Drawing takes at most a fifth of the time, however long the thread is."""
        started = time.monotonic()
        if started < self._due:
            return
        run = self._run()
        if run:
            if self._typing and _was_said_last(run, self._typing):
                self._typing = ""  # It is saved now.
            self._show(bundle(run, self._typing))
        self._due = time.monotonic() + max(_REDRAW_SECONDS, 4 * (time.monotonic() - started))

    def say(self, text: str) -> None:
        self._show({"text/html": bare(tag("div", text, kind="note warn")), "text/plain": text})

    def end(self) -> None:
        """One line stays. The run itself is what the call returns."""
        if not self._is_ours or self._handle is None:
            return
        run = self._run()
        if not run:
            return
        about = facts(run, Clock(run))[1:]
        if run.status in ("stopped", "failed", "crashed"):
            about.append(f"carry on with resume({run.thread_id!r})")
        parts = [tag("b", run.thread_id), status_badge(run.status), tag("span", " · ".join(about), kind="dim")]
        text = ", ".join([f"{run.thread_id}: {run.status}", *about])
        self._show({"text/html": bare(join(parts, " ")), "text/plain": one_line(text, 600)})

    def _run(self) -> ShownRun | None:
        try:
            run = self._get_run()
            run.messages, run.calls, run.timeline  # noqa: B018  Read here, so that a failure to show never ends the run.
        except (StorageError, LookupError):
            return None
        return run

    def _show(self, data: dict[str, str]) -> None:
        if self._handle is None:
            # Kept before it is shown: an interrupt just then must not leave the cell saying that the run is going.
            self._handle = import_module("IPython.display").DisplayHandle()
            self._handle.display(data, raw=True)
        else:
            self._handle.update(data, raw=True)


def _was_said_last(run: ShownRun, text: str) -> bool:
    if not run.messages:
        return False
    last = run.messages[-1]
    return bool(last.type == "ai" and last.text.endswith(text))
