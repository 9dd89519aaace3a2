"""The two ways of carrying out logic that is written once, as coroutines.

Such a coroutine awaits nothing but its `Driver`. Under `BLOCKING` no await ever suspends, so `run_blocking` takes it
to its end with no event loop. Under a `LoopDriver` it is a task on its caller's loop, and holds no thread as it waits.
"""

import asyncio
import inspect
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Sequence
from concurrent.futures import Executor
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from contextvars import Context, ContextVar, copy_context
from typing import Any, Generic, TypeVar, cast
from weakref import WeakValueDictionary

from agent_runtime.registry.calling import threads
from agent_runtime.registry.calling.flags import Flag

T = TypeVar("T")

# An async handler may block its loop to call another, so each depth of nesting has a background loop of its own.
_depth: ContextVar[int] = ContextVar("agent_runtime_loop_depth", default=0)
# Each lasts as long as a task stands in it.
_lines: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, Hashable], asyncio.Semaphore] = WeakValueDictionary()


class GaveUp(Exception):
    """The wait ended before the function did. The function may still be running."""


class Task(Generic[T]):
    """A function that runs elsewhere, and how it ended."""

    def __init__(self) -> None:
        self.done = Flag()
        self.value: T | None = None
        self.error: BaseException | None = None
        self.is_unwanted = False

    def run(self, function: Callable[[], T]) -> None:
        try:
            if not self.is_unwanted:
                self.value = function()
        except BaseException as error:
            self.error = error
        self.done.set()

    async def finish(self, awaitable: Awaitable[T]) -> None:
        try:
            self.value = await awaitable
        except BaseException as error:  # SystemExit and KeyboardInterrupt would end the loop itself.
            self.error = error
        self.done.set()

    def result(self) -> T:
        if self.error is None:
            return cast(T, self.value)
        # Inside an `except` block, `raise` would replace the error's context, which may hold the proof of a time-out.
        context = self.error.__context__
        try:
            raise self.error
        finally:
            self.error.__context__ = context


class Driver(ABC):
    loop: asyncio.AbstractEventLoop | None = None  # The caller's.
    pool: threads.Pool
    give_up: Sequence[Flag] = ()  # Set once the caller no longer waits.

    @abstractmethod
    async def wait(self, flags: Sequence[Flag], timeout: float | None = None) -> None:
        """Until one of the flags is set, or the time has passed."""

    @abstractmethod
    async def blocking(self, executor: Executor, function: Callable[..., T], *args: Any) -> T:
        """Our own blocking work, such as a commit. It is never given up on."""

    def has_closed(self) -> bool:
        """Whether its loop has been closed, with whatever was still awaiting there."""
        return self.loop is not None and self.loop.is_closed()

    def turn(self, line: Hashable, width: int) -> AbstractAsyncContextManager[None]:
        """Lets `width` of a loop's tasks in at a time, in the order of their coming. A thread never waits here."""
        return nullcontext()

    async def call(
        self,
        function: Callable[[], Any],
        *,
        is_async: bool = False,
        context: Context | None = None,
        timeout: float | None = None,
        give_up: Sequence[Flag] = (),
    ) -> Task[Any]:
        """A user's function, sync or async. Its error is `GaveUp` after `timeout`, or once a `give_up` is set.

        `is_async` says that it only makes an awaitable, and so needs no thread.
        """
        if context is None:
            context = copy_context()
        task: Task[Any] = Task()
        if is_async or (self.loop is None and timeout is None and not give_up):
            context.copy().run(task.run, function)
        else:
            begun = Flag()

            def job() -> None:
                begun.set()
                context.copy().run(task.run, function)

            self.pool.start(job)
            if timeout is not None:  # Its time in line does not count.
                await self.wait([begun, *give_up])
        deadline = None if timeout is None else time.monotonic() + timeout
        task = await self._end_of(task, deadline, give_up)
        if not inspect.isawaitable(task.value):
            return task
        awaited: Task[Any] = Task()
        running = context.run(self._start, as_users_code(awaited, task.value))
        running.add_done_callback(lambda _: awaited.done.set())  # It may be cancelled before it begins.
        try:
            ended = await self._end_of(awaited, deadline, give_up)
            if running.cancelled():
                return _given_up()
            return ended
        finally:
            running.cancel()

    async def _end_of(self, task: Task[Any], deadline: float | None, give_up: Sequence[Flag]) -> Task[Any]:
        seconds_left = None
        if deadline is not None:
            seconds_left = max(deadline - time.monotonic(), 0)
        await self.wait([task.done, *give_up], seconds_left)
        if task.done.is_set:
            return task
        task.is_unwanted = True
        return _given_up()

    @abstractmethod
    def _start(self, coroutine: Coroutine[Any, Any, None]) -> Any:
        """Returns a future of some kind."""


class BlockingDriver(Driver):
    pool = threads.for_blocked_callers

    async def wait(self, flags: Sequence[Flag], timeout: float | None = None) -> None:
        if any(flag.is_set for flag in flags):
            return
        woken = threading.Event()
        for flag in flags:
            flag.listen(woken.set)
        try:
            woken.wait(timeout)
        finally:
            for flag in flags:
                flag.stop_listening(woken.set)

    async def blocking(self, executor: Executor, function: Callable[..., T], *args: Any) -> T:
        return function(*args)

    def _start(self, coroutine: Coroutine[Any, Any, None]) -> Any:
        return asyncio.run_coroutine_threadsafe(coroutine, threads.background_loop(_depth.get()))


class LoopDriver(Driver):
    """Its waits outlast a cancel, which only sets `cancelled`. So no call is torn between its effect and its commit."""

    loop: asyncio.AbstractEventLoop
    pool = threads.for_loops

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.cancelled = Flag()
        self.give_up = (self.cancelled,)
        self._thread = threading.get_ident()

    def spawn(self, coroutine: Coroutine[Any, Any, T]) -> Task[T]:
        """Run it as a task of its own, which goes on if its caller is cancelled."""
        task: Task[T] = Task()
        self._running = self.loop.create_task(task.finish(coroutine))

        def if_it_never_began(running: asyncio.Task[None]) -> None:
            if running.cancelled():
                coroutine.close()
                task.error = asyncio.CancelledError()
                task.done.set()

        self._running.add_done_callback(if_it_never_began)
        return task

    async def wait(self, flags: Sequence[Flag], timeout: float | None = None) -> None:
        deadline = None if timeout is None else self.loop.time() + timeout
        while not any(flag.is_set for flag in flags):
            try:
                await self.until(flags, deadline)
                break
            except asyncio.CancelledError:
                self.cancelled.set()

    async def until(self, flags: Sequence[Flag], deadline: float | None = None) -> None:
        """`wait`, for a caller that may be cancelled. The deadline is by the loop's clock."""
        woken: asyncio.Future[None] = self.loop.create_future()

        def wake() -> None:
            if threading.get_ident() != self._thread:
                with suppress(RuntimeError):  # The loop has closed.
                    self.loop.call_soon_threadsafe(_resolve, woken)
            elif not self.loop.is_closed():
                _resolve(woken)

        timer = None
        if deadline is not None:
            timer = self.loop.call_at(deadline, _resolve, woken)
        for flag in flags:
            flag.listen(wake)
        try:
            await woken
        finally:
            if timer is not None:
                timer.cancel()
            for flag in flags:
                flag.stop_listening(wake)

    async def blocking(self, executor: Executor, function: Callable[..., T], *args: Any) -> T:
        task: Task[T] = Task()
        executor.submit(copy_context().run, task.run, lambda: function(*args))
        await self.wait([task.done])
        return task.result()

    def turn(self, line: Hashable, width: int) -> AbstractAsyncContextManager[None]:
        return _lines.setdefault((self.loop, line), asyncio.Semaphore(width))

    def _start(self, coroutine: Coroutine[Any, Any, None]) -> Any:
        return self.loop.create_task(coroutine)


BLOCKING = BlockingDriver()


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    """The result of a coroutine whose driver is `BLOCKING`."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast(T, end.value)
    raise RuntimeError("A coroutine under the blocking driver awaited something other than its driver.")


async def run_on_loop(steps: Callable[[Driver], Coroutine[Any, Any, T]]) -> T:
    """If this wait is cancelled, the steps go on, and their driver's `give_up` is set."""
    driver = LoopDriver()
    task = driver.spawn(steps(driver))
    try:
        await driver.until([task.done])
    except asyncio.CancelledError:
        driver.cancelled.set()
        raise
    return task.result()


def in_thread(function: Callable[[], T]) -> Task[T]:
    """Run on a thread, in a copy of this context."""
    task: Task[T] = Task()
    context = copy_context()
    threads.for_blocked_callers.start(lambda: context.run(task.run, function))
    return task


async def as_users_code(task: Task[T], awaitable: Awaitable[T]) -> None:
    """The top frame of an async handler."""
    _depth.set(_depth.get() + 1)
    await task.finish(awaitable)


def _given_up() -> Task[Any]:
    task: Task[Any] = Task()
    task.error = GaveUp()
    return task


def _resolve(future: "asyncio.Future[None]") -> None:
    if not future.done():
        future.set_result(None)
