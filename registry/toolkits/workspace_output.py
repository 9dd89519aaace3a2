"""Catching what one piece of code prints, while all else in the process prints as before."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_caught: ContextVar[io.StringIO | None] = ContextVar("agent_runtime_printed", default=None)
_lock = threading.Lock()
_catchers: set[io.StringIO] = set()


class _Switch:
    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> Any:
        return (_caught.get() or self.stream).write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def catching() -> Iterator[io.StringIO]:
    printed = io.StringIO()
    with _lock:
        _catchers.add(printed)
        if not isinstance(sys.stdout, _Switch):
            sys.stdout = _Switch(sys.stdout)
        if not isinstance(sys.stderr, _Switch):
            sys.stderr = _Switch(sys.stderr)
    token = _caught.set(printed)
    try:
        yield printed
    finally:
        _caught.reset(token)
        with _lock:
            _catchers.discard(printed)
            if not _catchers:
                if isinstance(sys.stdout, _Switch):
                    sys.stdout = sys.stdout.stream
                if isinstance(sys.stderr, _Switch):
                    sys.stderr = sys.stderr.stream
