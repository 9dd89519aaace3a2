"""A worker that finds its runs by looking at the run table. Several may share a database: the lease picks one."""

import logging
import threading
import time
from concurrent.futures import Future, wait
from functools import partial

from agent_runtime.workers.job import Job, cause_of

_POLL_SECONDS = 0.25
_SWEEP_SECONDS = 1.0
_AFTER_ERROR_SECONDS = 5.0

_log = logging.getLogger("agent_runtime.workers")


class Poller:
    def __init__(self, job: Job, concurrency: int) -> None:
        self._job = job
        self._concurrency = concurrency
        self._woken = threading.Event()
        self._busy: dict[str, Future[None]] = {}
        self._next_sweep = 0.0

    def run(self) -> None:
        """Blocks until it is drained, and its running tools are saved."""
        while not self._job.draining.is_set():
            self._woken.clear()
            try:
                self._job.queue_due()
                for thread_id in self._due(self._concurrency - len(self._busy)):
                    self._busy[thread_id] = started = self._job.start(thread_id)
                    started.add_done_callback(partial(self._end, thread_id))
            except Exception as error:
                _log.warning("Could not look for runs: %s", cause_of(error))
                self._job.draining.wait(_AFTER_ERROR_SECONDS)
            self._woken.wait(_POLL_SECONDS)
        wait(list(self._busy.values()))

    def wake(self) -> None:
        self._woken.set()

    def drain(self) -> None:
        self._job.drain()
        self.wake()

    def _due(self, room: int) -> list[str]:
        """Crashed runs come first."""
        if room <= 0:
            return []
        job = self._job
        crashed = []
        if time.monotonic() >= self._next_sweep:
            crashed = job.crashed()
            if len(crashed) > room:
                self._next_sweep = 0  # Some are left over, so look again as soon as there is room.
            else:
                self._next_sweep = time.monotonic() + _SWEEP_SECONDS
        limit = self._concurrency + job.count_put_off()
        queued = job.app.runs.list(status="queued", name=job.app.name, limit=limit, oldest_first=True)
        due = dict.fromkeys(run.thread_id for run in [*crashed, *queued] if not job.is_put_off(run))
        return [thread_id for thread_id in due if thread_id not in self._busy][:room]

    def _end(self, thread_id: str, _: Future[None]) -> None:
        del self._busy[thread_id]
        self.wake()
