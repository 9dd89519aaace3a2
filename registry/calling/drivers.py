"""Calling sync or async code from blocking code, and the reverse.

The way of a call is written once, as blocking code. An async caller runs it on a thread, and async handlers are sent
back to that caller's loop. Under a sync caller they share a loop in the background, so that a client which a handler
keeps from one call to the next stays on the loop that it was made on.
"""

import asyncio
import inspect
import os
import queue
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from contextvars import ContextVar, copy_context
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")
Job = Callable[[Callable[[], None]], None]  # It is given a way to say that its thread is about to be free.

_IDLE_SECONDS = 0.5

# An async handler may block its loop to call another, so each depth of nesting has a loop of its own.
_depth: ContextVar[int] = ContextVar("agent_runtime_loop_depth", default=0)
_loops: dict[tuple[int, object], Future[asyncio.AbstractEventLoop]] = {}


class GaveUp(Exception):
    """The wait ended before the function did. The function may still be running."""


class _Workers:
    """Daemon threads that wait briefly for more work. A standard pool's would hold up the interpreter's exit."""

    def __init__(self) -> None:
        self._idle: list[queue.SimpleQueue[Job]] = []

    def start(self, job: Job) -> None:
        try:
            inbox = self._idle.pop()  # The one used last, whose memory is still in the processor's cache.
        except IndexError:
            inbox = queue.SimpleQueue()
            threading.Thread(target=self._serve, args=(inbox,), name="agent-runtime", daemon=True).start()
        inbox.put(job)

    def forget(self) -> None:
        self._idle = []

    def _serve(self, inbox: "queue.SimpleQueue[Job]") -> None:
        while True:
            try:
                job = inbox.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                with suppress(ValueError):  # Otherwise it has just been taken, and its job is on the way.
                    self._idle.remove(inbox)
                    return
                continue
            job(lambda: self._idle.append(inbox))
            del job


_workers = _Workers()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.forget)


def in_thread(function: Callable[[], T]) -> Future[T]:
    """Run on a daemon thread, in a copy of this context."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    context = copy_context()

    def job(free: Callable[[], None]) -> None:
        try:
            result = context.run(function)
        except BaseException as error:
            free()
            future.set_exception(error)
        else:
            free()
            future.set_result(result)

    _workers.start(job)
    return future


def call(
    function: Callable[[], Any],
    *,
    loop: asyncio.AbstractEventLoop | None = None,
    timeout: float | None = None,
    give_up: Sequence[Future[None]] = (),
) -> Any:
    """The result of a sync or async function. Raises `GaveUp` after `timeout`, or once one of `give_up` is done."""
    deadline = None if timeout is None else time.monotonic() + timeout
    inline = timeout is None and not give_up
    result = function() if inline else _result(in_thread(function), deadline, give_up)
    if not inspect.isawaitable(result):
        return result
    running = asyncio.run_coroutine_threadsafe(_outcome(result), loop or background_loop(_depth.get()))
    try:
        value, error = _result(running, deadline, give_up)
    finally:
        running.cancel()
    if error is not None:
        _raise_as_it_was(error)
    return value


async def from_async(function: Callable[[asyncio.AbstractEventLoop, Future[None]], T]) -> T:
    """Await a blocking function, which is given this loop and a flag that is set if the wait is cancelled."""
    loop, cancelled = asyncio.get_running_loop(), Future[None]()
    try:
        return await asyncio.wrap_future(in_thread(lambda: function(loop, cancelled)))
    except asyncio.CancelledError:
        signal(cancelled)
        raise


def signal(future: Future[None]) -> None:
    """Set a future that serves as a flag, from any thread, any number of times."""
    with suppress(InvalidStateError):
        future.set_result(None)


def _result(future: Future[T], deadline: float | None, give_up: Sequence[Future[None]]) -> T:
    watched: list[Future[Any]] = [future, *give_up]
    wait(watched, None if deadline is None else max(deadline - time.monotonic(), 0), FIRST_COMPLETED)
    if not future.done() or future.cancelled():
        raise GaveUp
    if (error := future.exception()) is not None:
        _raise_as_it_was(error)
    return future.result()


def _raise_as_it_was(error: BaseException) -> NoReturn:
    """Inside an `except` block, `raise` would replace the error's context, which may hold the proof of a time-out."""
    context = error.__context__
    try:
        raise error
    finally:
        error.__context__ = context


async def _outcome(awaitable: Awaitable[Any]) -> tuple[Any, BaseException | None]:
    _depth.set(_depth.get() + 1)
    try:
        return await awaitable, None
    except BaseException as error:  # SystemExit and KeyboardInterrupt would end the loop itself.
        return None, error


def background_loop(name: object) -> asyncio.AbstractEventLoop:
    mine: Future[asyncio.AbstractEventLoop] = Future()
    shared = _loops.setdefault((os.getpid(), name), mine)  # By pid: the thread does not survive a fork.
    if shared is mine:
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, name="agent-runtime-loop", daemon=True).start()
        mine.set_result(loop)
    return shared.result()
