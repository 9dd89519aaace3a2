"""Threads that a node or a handler starts.

Python gives a new thread, and a job in a pool, an empty context. A tool that was called there would be outside its run:
not journalled, and run without its approval. So each is told the context that started it. Only our own code reads
that, and all other code sees the empty context that it always saw.
"""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context, ContextVar, copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

from langgraph.errors import GraphBubbleUp

from agent_runtime.registry.context import active_call, active_journal

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Origin:
    context: Context
    is_job: bool  # A job is one piece of its node's work. A thread may be a service that outlives the run.


_origin: ContextVar[_Origin | None] = ContextVar("agent_runtime_thread_origin", default=None)


def context_of_run() -> Context | None:
    """In such a thread: a context in which a call belongs to the node or handler that started it."""
    origin = _origin.get()
    if origin is None or active_journal.get() is not None:
        return None
    journal, context = origin.context.get(active_journal), origin.context.copy()
    if journal is None or not context.run(journal.is_step_open, even_if_paused=origin.is_job):
        return None
    return context


def value_at_start(variable: ContextVar[T]) -> T | None:
    """In such a thread: what the variable held in the code that started it."""
    origin = _origin.get()
    return origin.context.get(variable) if origin else None


def forget() -> None:
    """For a run that begins in such a thread, and has a context of its own."""
    _origin.set(None)


def _context_to_pass_on() -> Context | None:
    if active_journal.get() is not None or active_call.get() is not None:
        return copy_context()
    origin = _origin.get()
    return origin.context if origin else None


def _run_from(origin: _Origin, function: Callable[..., T], /, *args: Any, **options: Any) -> T:
    token = _origin.set(origin)
    try:
        return function(*args, **options)
    finally:
        _origin.reset(token)


_submit: Any = ThreadPoolExecutor.submit
_start: Any = threading.Thread.start


@functools.wraps(_submit)
def _submit_with_origin(pool: Any, function: Callable[..., T], /, *args: Any, **options: Any) -> Future[T]:
    if (context := _context_to_pass_on()) is not None:
        function = functools.partial(_run_from, _Origin(context, is_job=True), function)
    future: Future[T] = _submit(pool, function, *args, **options)
    return future


@functools.wraps(_start)
def _start_with_origin(thread: Any) -> None:
    # A pool's worker goes on to serve others, and each of its jobs says where it is from.
    is_worker = getattr(getattr(thread, "_target", None), "__module__", None) == ThreadPoolExecutor.__module__
    if not is_worker and (context := _context_to_pass_on()) is not None:
        body = thread.run

        def run() -> None:
            with suppress(GraphBubbleUp):  # The journal has seen it, and holds the node back.
                _run_from(_Origin(context, is_job=False), body)

        thread.run = run
    _start(thread)


ThreadPoolExecutor.submit = _submit_with_origin  # type: ignore[assignment, method-assign]
threading.Thread.start = _start_with_origin  # type: ignore[assignment, method-assign]
