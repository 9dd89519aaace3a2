"""A worker that finds its runs by looking at the run table. Several may share a database: the lease picks one."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from agent_runtime import Agent, Event, Run, UnknownThread, Workflow
from agent_runtime.checkpointers import StorageError

_POLL_SECONDS = 0.25
_SWEEP_SECONDS = 1.0
_AFTER_ERROR_SECONDS = 5.0
_AFTER_REFUSAL_SECONDS = 300.0

_log = logging.getLogger("agent_runtime.workers")


class Poller:
    def __init__(
        self, app: Agent | Workflow, concurrency: int, on_event: Callable[[Event], None] | None = None
    ) -> None:
        self._app = app
        self._concurrency = concurrency
        self._on_event = on_event
        self._draining = threading.Event()
        self._woken = threading.Event()
        self._busy: set[str] = set()
        self._put_off: dict[tuple[str, int], float] = {}  # Until when, by thread and newest event.
        self._next_sweep = 0.0

    def run(self) -> None:
        """Blocks until it is drained, and its running tools are saved."""
        with ThreadPoolExecutor(self._concurrency, "agent-runtime-worker") as pool:
            while not self._draining.is_set():
                self._woken.clear()
                try:
                    for run in self._due(self._concurrency - len(self._busy)):
                        self._busy.add(run.thread_id)
                        pool.submit(self._advance, run)
                except StorageError as error:
                    _log.warning("Could not look for runs: %s", error)
                    self._draining.wait(_AFTER_ERROR_SECONDS)
                self._woken.wait(_POLL_SECONDS)

    def wake(self) -> None:
        self._woken.set()

    def drain(self) -> None:
        self._draining.set()
        self.wake()

    def _due(self, room: int) -> list[Run]:
        if room <= 0:
            return []
        now, runs, name = time.monotonic(), self._app.runs, self._app.name
        for key, until in list(self._put_off.items()):
            if until < now:
                del self._put_off[key]
        found: list[Run] = []
        if now >= self._next_sweep:
            found += crashed(self._app)
        found += runs.list(status="queued", name=name, limit=self._concurrency + len(self._put_off), oldest_first=True)
        due = [
            r for r in found if r.thread_id not in self._busy and (r.thread_id, r.last_event_id) not in self._put_off
        ]
        if now >= self._next_sweep and not any(run.status == "crashed" for run in due[room:]):
            self._next_sweep = now + _SWEEP_SECONDS
        return list({run.thread_id: run for run in due[:room]}.values())

    def _advance(self, run: Run) -> None:
        key = run.thread_id, run.last_event_id
        try:
            after = self._app.advance(run.thread_id, drain=self._draining, on_event=self._on_event)
            if (after.status, after.last_event_id) == (run.status, run.last_event_id):  # It needs a tool that we lack.
                self._put_off[key] = time.monotonic() + _AFTER_REFUSAL_SECONDS
        except UnknownThread:
            pass
        except BaseException as error:
            report(run.thread_id, error)
            self._put_off[key] = time.monotonic() + _AFTER_ERROR_SECONDS
        finally:
            self._busy.discard(run.thread_id)
            self.wake()


def crashed(app: Agent | Workflow) -> list[Run]:
    """One that has a parent is taken up by that parent."""
    return [run for run in app.runs.list(status="crashed", name=app.name, oldest_first=True) if not run.parent]


def report(thread_id: str, error: BaseException) -> None:
    cause = error if isinstance(error, StorageError) else type(error).__name__  # Other texts may quote a secret.
    _log.warning("Thread %r could not be advanced, and will be tried again: %s", thread_id, cause)
