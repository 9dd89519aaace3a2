"""The caller's side of an execution: pass its events on, and turn Ctrl-C, a cancel or a dropped stream into a stop."""

import asyncio
import logging
import queue
from collections.abc import AsyncGenerator, Awaitable, Generator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Protocol

import anyio

from agent_runtime.events import Event
from agent_runtime.execution import signals
from agent_runtime.execution.execution import Execution
from agent_runtime.registry.calling import drivers
from agent_runtime.registry.context import active_journal
from agent_runtime.registry.notebook import kernel
from agent_runtime.run import Run

CANCEL_GRACE_SECONDS = 3.0
_WAKE_SECONDS = 0.2  # A signal that lands on another thread does not end a wait on this one.

_log = logging.getLogger("agent_runtime")


class Watcher(Protocol):
    def see(self, event: Event) -> None: ...

    def draw(self) -> None:
        """Called on the caller's thread, after each event and several times a second."""

    def say(self, text: str) -> None: ...


def follow(execution: Execution, *, live: bool, watcher: Watcher | None = None) -> Generator[Event, None, None]:
    """The events, or without `live` just the last ones. The run does not wait for its reader."""
    events: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
    with _signals(execution):
        finished = drivers.in_thread(lambda: execution.run(events.put if live or watcher else None, None))
        try:
            finished.add_done_callback(lambda _: events.put(None))
            while True:
                with suppress(queue.Empty):
                    if (event := events.get(timeout=_WAKE_SECONDS)) is None:
                        break
                    if watcher:
                        watcher.see(event)
                    if live:
                        yield event
                if watcher:
                    watcher.draw()
                execution.control.heed_drain()
        except BaseException as cause:
            _stop(execution, cause, watcher)
            try:
                while not wait([finished], _WAKE_SECONDS).done:
                    pass
            except BaseException as again:
                execution.leave(again)
                raise
            raise
    yield from _last_events(finished)


async def afollow(execution: Execution, *, live: bool, watcher: Watcher | None = None) -> AsyncGenerator[Event, None]:
    loop = asyncio.get_running_loop()
    events: asyncio.Queue[Event | None] = asyncio.Queue()
    done = asyncio.Event()

    def emit(event: Event | None) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(events.put_nowait, event)
            if event is None:
                loop.call_soon_threadsafe(done.set)

    interrupts = signals.interrupts()
    with _signals(execution):
        finished = drivers.in_thread(lambda: execution.run(emit if live or watcher else None, loop))
        finished.add_done_callback(lambda _: emit(None))
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_WAKE_SECONDS if watcher else None):
                        event = await events.get()
                    if event is None:
                        break
                    if watcher:
                        watcher.see(event)
                    if live:
                        yield event
                if watcher:
                    watcher.draw()
        except BaseException as cause:
            by_hand = signals.interrupts() > interrupts
            interrupts = signals.interrupts()
            _stop(execution, KeyboardInterrupt() if by_hand else cause, watcher)
            # A time-out must end even if a tool never does, so a plain cancel waits only briefly.
            is_patient = not isinstance(cause, asyncio.CancelledError) or by_hand
            try:
                finishing = _until_done(done, interrupts)
                await _let_tools_finish(execution, finishing, cause, None if is_patient else CANCEL_GRACE_SECONDS)
            except BaseException as again:
                execution.leave(again)
                raise
            raise
    for last in _last_events(finished):
        yield last


async def _let_tools_finish(
    execution: Execution, finishing: Awaitable[None], cause: BaseException, seconds: float | None
) -> None:
    # A cancelled anyio scope, as around a FastAPI stream, cancels every later await too, unless that is shielded.
    with anyio.CancelScope(shield=True):
        try:
            await asyncio.wait_for(finishing, seconds)
        except TimeoutError:
            await asyncio.to_thread(execution.leave, cause)


async def _until_done(done: asyncio.Event, interrupts: int) -> None:
    """A notebook's kernel cancels a cell only once, so a second interrupt has to be looked for."""
    while not done.is_set():
        if signals.interrupts() > interrupts:
            raise asyncio.CancelledError
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), _WAKE_SECONDS)


def _signals(execution: Execution) -> AbstractContextManager[None]:
    # A nested run is its parent's running tool, and is left to finish like any other.
    return signals.watching(execution.control) if active_journal.get() is None else nullcontext()


def _stop(execution: Execution, cause: BaseException, watcher: Watcher | None) -> None:
    execution.control.stop("Its stream was closed." if isinstance(cause, GeneratorExit) else "Interrupted.")
    if isinstance(cause, KeyboardInterrupt):
        again = "Another interrupt" if kernel.in_notebook() else "Ctrl-C again"
        text = f"Stopping thread {execution.thread_id!r} once its running tools are saved. {again} leaves now."
        _log.warning("%s", text, extra={"thread_id": execution.thread_id})
        if watcher:
            watcher.say(text)


def _last_events(finished: Future[Run]) -> list[Event]:
    run = finished.result()
    waiting = [Event("waiting", run.thread_id, run=run, status=run.status)] if run.status == "waiting" else []
    return [*waiting, Event("done", run.thread_id, run=run, status=run.status)]
