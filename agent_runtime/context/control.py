"""The switches of one execution, shared by the threads and tasks that take part in it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from langgraph.errors import GraphDrained
from langgraph.runtime import RunControl

from agent_runtime.checkpointers.errors import LeaseLost, StorageError, Unstorable
from agent_runtime.errors import Abandoned
from agent_runtime.registry.calling.drivers import Driver
from agent_runtime.registry.calling.flags import Flag


class _WithCallers(RunControl):
    """The caller's may be shared with other runs, which a stop of this one must not reach."""

    def __init__(self, callers: RunControl) -> None:
        super().__init__()
        self._callers = callers

    @property
    def drain_requested(self) -> bool:
        return self.drain_reason is not None

    @property
    def drain_reason(self) -> str | None:
        return super().drain_reason or self._callers.drain_reason


class Control:
    """To stop is to start nothing new, and let running tools finish. To abandon is to wait for nothing."""

    def __init__(self, is_drained: Callable[[], bool] | None = None) -> None:
        self._is_drained = is_drained
        self.graph = RunControl()
        self.stopping = Flag()
        self.abandoned = Flag()
        self.cause: BaseException | None = None  # Of the abandonment.
        self._calls: set[Flag] = set()  # Each is set when its call ends.
        self._lock = threading.Lock()

    def stop(self, reason: str) -> None:
        if not self.graph.drain_requested:
            self.graph.request_drain(reason)
        self.stopping.set()

    def heed(self, callers: RunControl) -> None:
        """Before the run begins: let the graph drain when its caller asks for that."""
        self.graph = _WithCallers(callers)

    def heed_drain(self) -> None:
        if self._is_drained is not None and self._is_drained():
            self.stop("Drained.")

    def abandon(self, cause: BaseException) -> None:
        self.cause = self.cause or cause
        self.abandoned.set()
        self.stop("Interrupted.")

    def check(self) -> None:
        """Raise unless something new may start."""
        self.heed_drain()
        if self.abandoned.is_set:
            raise Abandoned
        if self.stopping.is_set:
            raise GraphDrained(self.graph.drain_reason or "Stopped.")

    async def pause(self, driver: Driver, seconds: float) -> None:
        """Sleep, and raise as `check` does if the run is told to stop meanwhile."""
        await driver.wait([self.stopping], seconds)
        if self.stopping.is_set:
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
        ended = Flag()
        with self._lock:
            self._calls.add(ended)
        try:
            yield
        finally:
            with self._lock:
                self._calls.discard(ended)
            ended.set()

    async def wait_for_calls(self, driver: Driver) -> None:
        """An async graph that ends in an error does not wait for its other tasks, but their results must be saved."""
        while not self.abandoned.is_set:
            with self._lock:
                ended = next(iter(self._calls), None)
            if ended is None:
                return
            await driver.wait([ended, self.abandoned])
