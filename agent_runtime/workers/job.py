"""What every kind of worker does with a run."""

import asyncio
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from agent_runtime import Agent, Event, Run, UnknownThread, Workflow
from agent_runtime.app_loading import Served
from agent_runtime.checkpointers.errors import StorageError, Unreachable
from agent_runtime.registry import DefinitionError
from agent_runtime.registry.calling import threads
from agent_runtime.registry.calling.flags import Flag
from agent_runtime.runner import advance_on_loop, queue_due, tidy

T = TypeVar("T")

_LOOK_SECONDS = 0.5  # For what has come due.
_TIDY_SECONDS = 10.0
_AFTER_ERROR_SECONDS = 5.0
_AFTER_REFUSAL_SECONDS = 300.0

_log = logging.getLogger("agent_runtime.workers")


class Job:
    """`advance`, with a memory of the runs that it could not move, so that they are not tried without pause."""

    def __init__(self, app: Agent | Workflow, on_event: Callable[[Event], None] = lambda event: None) -> None:
        """Its runs' tokens are passed on through the database, whether or not anybody here listens."""
        self.app = app
        self.draining = threading.Event()
        self._drain = Flag()  # The same, for the runs under way.
        self._readers = ThreadPoolExecutor(2, "agent-runtime-worker")
        self._on_event = on_event
        self._next_look = self._next_tidying = 0.0
        # Until when, by thread and newest event. With no event, for a run that could not even be read.
        self._put_off: dict[tuple[str, int | None], float] = {}

    def drain(self) -> None:
        self.draining.set()
        self._drain.set()

    def start(self, thread_id: str) -> Future[None]:
        """Carry the run on, on the loop that all of this process's workers share. It never ends in an error."""
        return asyncio.run_coroutine_threadsafe(self._do(thread_id), threads.background_loop(0))

    async def _do(self, thread_id: str) -> None:
        event = None
        pause = 0.0
        try:
            run = await self._get(thread_id)
            if not self._is_put_off(thread_id, run.last_event_id):
                event = run.last_event_id
                await advance_on_loop(self.app, thread_id, self._drain, self._on_event)
                after = await self._get(thread_id)
                if after.status in ("queued", "crashed") and after.last_event_id == run.last_event_id:
                    pause = _AFTER_REFUSAL_SECONDS  # It needs a tool that this app lacks.
        except UnknownThread:
            pass
        except BaseException as error:
            _log.warning(
                "Thread %r will be tried again: %s", thread_id, cause_of(error), extra={"thread_id": thread_id}
            )
            pause = _AFTER_ERROR_SECONDS
        if pause:
            self._put_off[thread_id, event] = time.monotonic() + pause

    def is_put_off(self, run: Run) -> bool:
        return self._is_put_off(run.thread_id, run.last_event_id) or self._is_put_off(run.thread_id, None)

    def count_put_off(self) -> int:
        for key, until in list(self._put_off.items()):
            if until < time.monotonic():
                self._put_off.pop(key, None)
        return len(self._put_off)

    def queue_due(self) -> None:
        """The database is asked only now and then, however often this is called."""
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _LOOK_SECONDS
        try:
            queue_due(self.app)
            if time.monotonic() > self._next_tidying:
                self._next_tidying = time.monotonic() + _TIDY_SECONDS
                tidy(self.app)
        except Exception as error:  # One damaged schedule must not keep a worker from its runs.
            _log.warning("Could not look for what is due: %s", cause_of(error))
            self._next_look = time.monotonic() + _AFTER_ERROR_SECONDS

    def crashed(self) -> list[Run]:
        """One that has a parent is taken up by that parent."""
        self.count_put_off()
        found = self.app.runs.list(status="crashed", name=self.app.name, oldest_first=True)
        return [run for run in found if not run.parent and not self.is_put_off(run)]

    async def _get(self, thread_id: str) -> Run:
        return await asyncio.wrap_future(self._readers.submit(self.app.runs.get, thread_id))

    def _is_put_off(self, thread_id: str, event: int | None) -> bool:
        return self._put_off.get((thread_id, event), 0) > time.monotonic()


def once_reachable(work: Callable[[], T]) -> T:
    """For a worker's start. Its database may be starting too, and a supervisor would soon give up on one that exits."""
    said_at = None
    while True:
        try:
            return work()
        except Unreachable as error:
            if said_at is None or time.monotonic() > said_at + _AFTER_REFUSAL_SECONDS:
                _log.warning("Waiting for the database. %s", error)
                said_at = time.monotonic()
            time.sleep(1)


def cause_of(error: BaseException) -> str:
    """For a log. An error that is not ours may quote a secret."""
    if isinstance(error, StorageError):
        return str(error)
    return type(error).__name__


def apps_of(served: Sequence[Served]) -> list[Agent | Workflow]:
    for names in ([one.graph_id for one in served], [one.app.name for one in served]):
        for name, count in Counter(names).items():
            if count > 1:
                raise DefinitionError(f"{count} of the apps have the name {name!r}. Give each a name= of its own.")
    return [one.app for one in served]
