"""The caller's side of an execution: pass progress on, and turn Ctrl-C, a cancel or a dropped stream into a stop."""

import asyncio
import logging
import math
import queue
from collections.abc import AsyncGenerator, Generator
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Protocol

import anyio

from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.execution import os_signals
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.progress import Progress
from agent_runtime.registry.calling import drivers
from agent_runtime.registry.calling.drivers import BLOCKING, LoopDriver, run_blocking
from agent_runtime.registry.calling.flags import Flag
from agent_runtime.registry.context import current_run
from agent_runtime.registry.notebook import kernel

CANCEL_GRACE_SECONDS = 3.0
_WAKE_SECONDS = 0.2  # A signal that lands on another thread does not end a wait on this one.

_log = logging.getLogger("agent_runtime")


class Watcher(Protocol):
    def see(self, kind: str, text: str) -> None: ...

    def draw(self) -> None:
        """Called on the caller's thread, after each event and several times a second."""

    def say(self, text: str) -> None: ...


def follow(
    execution: Execution, *, live: bool, watcher: Watcher | None = None
) -> Generator[Progress | RunRecord, None, None]:
    """Its progress if `live`, and last the run as it then stands. The run does not wait for its reader."""
    inbox: queue.SimpleQueue[Progress | None] = queue.SimpleQueue()
    emit = inbox.put if live or watcher else None
    with _signals(execution):
        task = drivers.in_thread(lambda: run_blocking(execution.run(BLOCKING, emit)))
        try:
            task.done.listen(lambda: inbox.put(None))
            while True:
                with suppress(queue.Empty):
                    progress = inbox.get(timeout=_WAKE_SECONDS)
                    if progress is None:
                        break
                    if watcher:
                        watcher.see(progress.kind, progress.text)
                    if live:
                        yield progress
                if watcher:
                    watcher.draw()
                execution.control.heed_drain()
        except BaseException as cause:
            try:
                _stop(execution, cause, watcher)  # A second interrupt can come while the first is being announced.
                while not task.done.is_set:
                    run_blocking(BLOCKING.wait([task.done], _WAKE_SECONDS))
            except BaseException as again:
                execution.leave(again)
                raise
            raise
    yield task.result()


async def afollow(
    execution: Execution, *, live: bool, watcher: Watcher | None = None
) -> AsyncGenerator[Progress | RunRecord, None]:
    driver = LoopDriver()
    inbox: asyncio.Queue[Progress | None] = asyncio.Queue()

    def post(progress: Progress | None) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            driver.loop.call_soon_threadsafe(inbox.put_nowait, progress)

    emit = post if live or watcher else None
    wake_seconds = _WAKE_SECONDS if watcher else None
    interrupts = os_signals.interrupts()
    with _signals(execution):
        driver.cancelled.listen(lambda: execution.control.stop("Interrupted."))  # The loop is being shut down.
        task = driver.spawn(execution.run(driver, emit))
        task.done.listen(lambda: post(None))
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wake_seconds):
                        progress = await inbox.get()
                    if progress is None:
                        break
                    if watcher:
                        watcher.see(progress.kind, progress.text)
                    if live:
                        yield progress
                if watcher:
                    watcher.draw()
        except BaseException as cause:
            reason = KeyboardInterrupt() if os_signals.interrupts() > interrupts else cause
            interrupts = os_signals.interrupts()
            if execution.nesting is not None and isinstance(reason, asyncio.CancelledError):
                execution.nesting.note_failure(reason, None)
            # A time-out must end even if a tool never does, so a plain cancel waits only briefly.
            patience = CANCEL_GRACE_SECONDS if isinstance(reason, asyncio.CancelledError) else math.inf
            try:
                _stop(execution, reason, watcher)
                # A cancelled anyio scope, as around a FastAPI stream, cancels every later await too, unless shielded.
                with anyio.CancelScope(shield=True):
                    if not await _ends_in(patience, task.done, driver, interrupts):
                        await asyncio.to_thread(execution.leave, cause)
            except BaseException as again:
                execution.leave(again)
                raise
            raise
    yield task.result()


async def _ends_in(seconds: float, done: Flag, driver: LoopDriver, interrupts: int) -> bool:
    deadline = driver.loop.time() + seconds
    while not done.is_set and driver.loop.time() < deadline:
        if os_signals.interrupts() > interrupts:  # A notebook's kernel cancels a cell only once.
            raise asyncio.CancelledError
        await driver.until([done], min(deadline, driver.loop.time() + _WAKE_SECONDS))
    return done.is_set


def _signals(execution: Execution) -> AbstractContextManager[None]:
    if current_run() is not None:  # A nested run is its parent's running tool, and is left to finish like any other.
        return nullcontext()
    return os_signals.watching(execution.control)


def _stop(execution: Execution, cause: BaseException, watcher: Watcher | None) -> None:
    if isinstance(cause, GeneratorExit):
        execution.control.stop("Its stream was closed.")
    else:
        execution.control.stop("Interrupted.")
    if isinstance(cause, KeyboardInterrupt):
        again = "Another interrupt" if kernel.in_notebook() else "Ctrl-C again"
        text = f"Stopping thread {execution.thread_id!r} once its running tools are saved. {again} leaves now."
        _log.warning("%s", text, extra={"thread_id": execution.thread_id})
        if watcher:
            watcher.say(text)
