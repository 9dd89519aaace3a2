"""Tells a thread, a job in a pool, or a future's callback, which run and which call started it.

Python gives each an empty context. A tool that was called there would be outside its run: not journalled, and run
without its approval. Only our own two variables are passed on, so all other code sees the context that it always saw.
tests/runtime/test_ordinary_python.py shows the need.
"""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from typing import Any

from langgraph.errors import GraphBubbleUp

from agent_runtime.registry.context import active_attempt, active_run, current_run

_OWN_CALLBACKS = ("asyncio.futures", "langgraph.pregel._executor", "langgraph.pregel._loop")

_submit: Any = ThreadPoolExecutor.submit
_add_done_callback: Any = Future.add_done_callback
_start: Any = threading.Thread.start


def _as_started_here(function: Callable[..., Any], *, is_job: bool) -> Callable[..., Any]:
    run = current_run()
    attempt = active_attempt.get()
    if (run is None and attempt is None) or _has_its_own_context(function):
        return function
    if run is not None:
        run = run.for_thread(is_job=is_job)

    def elsewhere(*args: Any, **options: Any) -> Any:
        run_token = active_run.set(run)
        attempt_token = active_attempt.set(attempt)
        try:
            return function(*args, **options)
        finally:
            active_attempt.reset(attempt_token)
            active_run.reset(run_token)

    return elsewhere


def _has_its_own_context(function: Callable[..., Any]) -> bool:
    """As all that LangGraph and asyncio hand to a thread has."""
    if isinstance(function, functools.partial):
        function = function.func
    is_in_a_context = isinstance(getattr(function, "__self__", None), Context)
    return is_in_a_context or str(getattr(function, "__module__", "")).startswith(_OWN_CALLBACKS)


def _with_no_caller(function: Callable[..., Any], *, is_job: bool) -> Callable[..., Any]:
    """Nobody would catch an approval's signal there. The journal has seen it, and holds the node back."""
    elsewhere = _as_started_here(function, is_job=is_job)

    def quietly(*args: Any) -> None:
        with suppress(GraphBubbleUp):
            elsewhere(*args)

    if elsewhere is function:
        return function
    return quietly


def _submit_from_here(pool: Any, function: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    return _submit(pool, _as_started_here(function, is_job=True), *args, **options)


def _add_done_callback_from_here(future: Any, fn: Callable[..., Any]) -> None:
    _add_done_callback(future, _with_no_caller(fn, is_job=True))


def _start_from_here(thread: Any) -> None:
    # A pool's worker goes on to serve others, and each of its jobs says where it is from. So do our own threads.
    is_worker = getattr(getattr(thread, "_target", None), "__module__", None) == ThreadPoolExecutor.__module__
    if not is_worker and not thread.name.startswith("agent-runtime"):
        body = thread.run
        wrapped = _with_no_caller(body, is_job=False)
        if wrapped is not body:
            thread.run = wrapped
    _start(thread)


@functools.cache
def install() -> None:
    ThreadPoolExecutor.submit = _submit_from_here  # type: ignore[method-assign]
    Future.add_done_callback = _add_done_callback_from_here  # type: ignore[assignment, method-assign]
    threading.Thread.start = _start_from_here  # type: ignore[assignment, method-assign]
