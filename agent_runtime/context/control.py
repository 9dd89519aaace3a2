"""The switches of one execution, shared by the threads that take part in it."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from langgraph.errors import GraphDrained
from langgraph.runtime import RunControl

from agent_runtime.checkpointers.errors import LeaseLost, StorageError, Unstorable
from agent_runtime.errors import Abandoned
from agent_runtime.registry.calling import drivers


class Control:
    """To stop is to start nothing new, and let running tools finish. To abandon is to wait for nothing."""

    def __init__(self, drain: threading.Event | None = None) -> None:
        self._drain = drain
        self.graph = RunControl()
        self.stopping: Future[None] = Future()
        self.abandoned: Future[None] = Future()
        self.cause: BaseException | None = None  # Of the abandonment.
        self._calls = 0
        self._changed = threading.Condition()

    def stop(self, reason: str) -> None:
        if not self.graph.drain_requested:
            self.graph.request_drain(reason)
        drivers.signal(self.stopping)

    def heed_drain(self) -> None:
        if self._drain is not None and self._drain.is_set():
            self.stop("Drained.")

    def abandon(self, cause: BaseException) -> None:
        self.cause = self.cause or cause
        drivers.signal(self.abandoned)
        self.stop("Interrupted.")
        self.notify()

    def check(self) -> None:
        """Raise unless something new may start."""
        self.heed_drain()
        if self.abandoned.done():
            raise Abandoned
        if self.stopping.done():
            raise GraphDrained(self.graph.drain_reason or "Stopped.")

    def pause(self, seconds: float) -> None:
        try:
            self.stopping.result(seconds)
        except TimeoutError:
            return
        self.check()

    @contextmanager
    def fatal_errors(self) -> Iterator[None]:
        """What ends the whole run must not reach user code, which could take it for a tool's failure and go on."""
        try:
            yield
        except Unstorable:
            raise
        except (StorageError, LeaseLost, KeyboardInterrupt) as error:
            self.abandon(error)
            raise Abandoned from None

    @contextmanager
    def call_in_flight(self) -> Iterator[None]:
        with self._changed:
            self._calls += 1
        try:
            yield
        finally:
            with self._changed:
                self._calls -= 1
                self._changed.notify_all()

    def wait_for_calls(self) -> None:
        """An async graph that ends in an error does not wait for its other tasks, but their results must be saved."""
        self.wait_until(lambda: self._calls == 0)

    def wait_until(self, ready: Callable[[], bool]) -> None:
        with self._changed:
            self._changed.wait_for(lambda: ready() or self.abandoned.done())

    def notify(self) -> None:
        with self._changed:
            self._changed.notify_all()
