"""SIGTERM and Ctrl-C for the runs of this process. A handler that the program has set for SIGTERM is left alone."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from agent_runtime.context.control import Control


class _State:
    def __init__(self) -> None:
        self.controls: set[Control] = set()
        self.terminating = False
        self.interrupts = 0
        self.on_interrupt: Any = None  # The handler that ours stands in front of.


_state = _State()


@contextmanager
def watching(control: Control) -> Iterator[None]:
    """While any run is watched, SIGTERM stops them all, and takes its usual effect once they have stopped."""
    if _is_main_thread():
        if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, _on_terminate)
        handler = signal.getsignal(signal.SIGINT)
        if callable(handler) and handler is not _on_interrupt:
            _state.on_interrupt = handler
            signal.signal(signal.SIGINT, _on_interrupt)
    _state.controls.add(control)
    if _state.terminating:
        control.stop("Terminated.")
    try:
        yield
    finally:
        _state.controls.discard(control)
        if not _state.controls:
            if _is_main_thread():
                _restore()
            if _state.terminating:
                os.kill(os.getpid(), signal.SIGTERM)


def interrupts() -> int:
    """How often Ctrl-C was pressed. `asyncio.run` turns it into a cancel like any other, which this tells apart."""
    return _state.interrupts


def _on_terminate(number: int, frame: FrameType | None) -> None:
    if _state.terminating or not _state.controls:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
    _state.terminating = True
    # On a thread: a handler may run while the main thread holds a lock that stopping needs.
    for control in list(_state.controls):
        threading.Thread(target=control.stop, args=("Terminated.",), daemon=True).start()


def _on_interrupt(number: int, frame: FrameType | None) -> None:
    _state.interrupts += 1
    _state.on_interrupt(number, frame)


def _restore() -> None:
    if signal.getsignal(signal.SIGTERM) is _on_terminate:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is _on_interrupt:
        signal.signal(signal.SIGINT, _state.on_interrupt)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _forget_parents_runs() -> None:
    _state.controls.clear()
    _state.terminating = False
    _restore()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_runs)
