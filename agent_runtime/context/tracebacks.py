"""The errors that led to a failure, and their tracebacks without the dozens of frames from a caller to a node."""

import os
import sys
from types import TracebackType
from typing import TypeVar

from agent_runtime.registry.context import active_attempt, current_run

E = TypeVar("E", bound=BaseException)

_FRAMEWORKS = ("agent_runtime", "langchain", "langgraph", "langsmith")
_CLIENTS = ("anthropic", "anyio", "botocore", "httpcore", "httpx", "openai", "pydantic", "tenacity", "urllib3")


def errors_behind(error: BaseException) -> dict[int, BaseException]:
    """It and all that led to it, by `id`. They may form a circle, as after `raise group.exceptions[0]`."""
    found: dict[int, BaseException] = {}
    waiting: list[BaseException | None] = [error]
    while waiting:
        one = waiting.pop()
        if one is not None and id(one) not in found:
            found[id(one)] = one
            waiting += [one.__cause__, one.__context__]
            if isinstance(one, BaseExceptionGroup):
                waiting += one.exceptions
    return found


def shortened(error: E) -> E:
    """The same error. It and those that led to it keep only the user's frames, unless $AGENT_RUNTIME_DEBUG is set."""
    is_inside_a_call = current_run() is not None or active_attempt.get() is not None  # Its frames are read there.
    if is_inside_a_call or os.environ.get("AGENT_RUNTIME_DEBUG"):
        return error
    for one in errors_behind(error).values():
        one.__traceback__ = _with_users_frames(one.__traceback__)
    return error


def _with_users_frames(traceback: TracebackType | None) -> TracebackType | None:
    entries = []
    while traceback is not None:
        entries.append(traceback)
        traceback = traceback.tb_next
    outside = [entry for entry in entries if not _package_of(entry).startswith(_FRAMEWORKS)]
    outside = [entry for entry in outside if _package_of(entry) not in sys.stdlib_module_names]
    # An app that is installed cannot be told from the libraries that it uses, so then they all stay.
    kept = [entry for entry in outside if "site-packages" not in entry.tb_frame.f_code.co_filename]
    if not kept:
        kept = [entry for entry in outside if not _package_of(entry).startswith(_CLIENTS)]
    shorter = None
    for entry in reversed(kept):
        shorter = TracebackType(shorter, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return shorter


def _package_of(entry: TracebackType) -> str:
    return str(entry.tb_frame.f_globals.get("__name__")).partition(".")[0]
