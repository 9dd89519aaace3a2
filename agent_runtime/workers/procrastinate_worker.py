"""A worker whose jobs Procrastinate delivers. The run table and the lease stay the truth about each run."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

import psycopg
from procrastinate import App, PsycopgConnector, jobs
from procrastinate.exceptions import ConnectorException
from procrastinate.manager import JobManager

from agent_runtime.checkpointers import StorageError
from agent_runtime.checkpointers.db.database import database_of
from agent_runtime.checkpointers.runs.job_queue import TASK, JobQueue
from agent_runtime.workers.job import Job, cause_of

_CONNECTIONS = 2  # And one that listens.
_POLL_SECONDS = 1.0  # For when a notification is lost, as all are behind PgBouncer.
_SWEEP_SECONDS = 1.0
_MEND_SECONDS = 5.0
_TROUBLE = (ConnectorException, psycopg.Error)

_log = logging.getLogger("agent_runtime.workers")


class Worker:
    def __init__(self, job: Job, concurrency: int) -> None:
        self._job = job
        self._concurrency = concurrency
        self._under_way: set[Future[None]] = set()
        self._queue = JobQueue(database_of(job.app.runs), job.app.name)
        pool = {"kwargs": self._queue.connection_options(), "min_size": 1, "max_size": _CONNECTIONS, "timeout": 3}
        pool["reconnect_timeout"] = 3  # Or its pauses double, and after an outage it idles for about as long again.
        pool["connection_class"] = self._queue.connection_class()  # The listener is made from it too.
        self._app = App(connector=PsycopgConnector(configure=_autocommit, **pool))  # type: ignore[arg-type]
        self._app.job_manager = _TolerantJobManager(self._app.connector)
        self._queue.install(self._app.schema_manager.get_schema())

    def run(self) -> None:
        """Blocks until it is drained, and its running tools are saved."""
        threading.Thread(target=self._sweep, name="agent-runtime-sweep", daemon=True).start()
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # The one that psycopg can use.
            runner.run(self._work())
        wait(list(self._under_way))

    def drain(self) -> None:
        self._job.drain()

    async def _work(self) -> None:
        @self._app.task(name=TASK)
        async def advance(thread_id: str) -> None:
            # On another loop than this one, which keeps Procrastinate's heartbeat.
            started = self._job.start(self._queue.thread_id(thread_id))
            self._under_way.add(started)
            started.add_done_callback(self._under_way.discard)
            await asyncio.shield(asyncio.wrap_future(started))

        try:
            async with self._app.open_async():
                working = asyncio.create_task(
                    self._app.run_worker_async(
                        queues=[self._queue.name],
                        concurrency=self._concurrency,
                        delete_jobs="always",
                        fetch_job_polling_interval=_POLL_SECONDS,
                        install_signal_handlers=False,
                    )
                )
                while not working.done() and not self._job.draining.is_set():
                    await asyncio.wait([working], timeout=0.05)
                was_asked = self._job.draining.is_set()
                self.drain()
                working.cancel()  # To Procrastinate, this means: take no more, and wait for the running ones.
                with suppress(asyncio.CancelledError):
                    await working
                if not was_asked:
                    raise StorageError("Procrastinate's worker stopped by itself. The log has the cause.")
        except _TROUBLE as error:
            raise StorageError(
                f"Cannot use Procrastinate's tables in {self._job.app.runs.location}: {_cause(error)}. "
                "Check that the server is up, and that they are of this version of Procrastinate."
            ) from None

    def _sweep(self) -> None:
        mended_at = None
        while not self._job.draining.is_set():
            try:
                self._job.queue_due()
                self._queue.defer_first([run.thread_id for run in self._job.crashed()])
                if mended_at is None or time.monotonic() > mended_at + _MEND_SECONDS:
                    self._queue.mend(at_start=mended_at is None)
                    mended_at = time.monotonic()
            except Exception as error:
                _log.warning("Could not sweep: %s", cause_of(error))
                self._job.draining.wait(_MEND_SECONDS)
            self._job.draining.wait(_SWEEP_SECONDS)


class _TolerantJobManager(JobManager):
    """Procrastinate's worker stops at its first database error, and takes no more until its slowest job has ended.

    Here an error only costs a pause. Whatever it leaves wrong in the job table, the sweep puts right.
    """

    _worker_id: int | None = None
    _is_down = False

    async def register_worker(self) -> int:
        self._worker_id = await super().register_worker()
        return self._worker_id

    async def fetch_job(self, queues: Iterable[str] | None, worker_id: int) -> jobs.Job | None:
        try:
            job = await super().fetch_job(queues, self._worker_id or await self.register_worker())
        except _TROUBLE as error:
            if isinstance(error.__cause__, psycopg.errors.ForeignKeyViolation):
                self._worker_id = None  # While it was frozen, another worker struck it off.
            elif not self._is_down:
                _log.warning("Cannot fetch jobs, and will keep trying: %s", _cause(error))
                self._is_down = True
            return None
        self._is_down = False
        return job

    async def finish_job(self, *args: Any, **options: Any) -> None:
        with suppress(*_TROUBLE):
            await super().finish_job(*args, **options)

    async def update_heartbeat(self, worker_id: int) -> None:
        with suppress(*_TROUBLE):
            await super().update_heartbeat(self._worker_id or worker_id)

    async def unregister_worker(self, worker_id: int) -> None:
        with suppress(*_TROUBLE):
            await super().unregister_worker(self._worker_id or worker_id)

    async def list_jobs_to_abort_async(self, queue: str | None = None) -> Iterable[int]:
        return ()  # A run is cancelled through its own row.

    async def listen_for_jobs(self, *args: Any, **options: Any) -> None:
        while True:
            with suppress(*_TROUBLE):
                await super().listen_for_jobs(*args, **options)
            await asyncio.sleep(_POLL_SECONDS)


async def _autocommit(connection: psycopg.AsyncConnection[Any]) -> None:
    """So that a worker which freezes holds no lock."""
    await connection.set_autocommit(True)


def _cause(error: BaseException) -> str:
    return str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
