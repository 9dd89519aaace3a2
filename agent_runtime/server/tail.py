"""Reading what runs stream, whichever process runs them. One read serves all of this server's clients."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from agent_runtime import Runs
from agent_runtime.checkpointers import StorageError
from agent_runtime.checkpointers.db.database import database_of
from agent_runtime.checkpointers.runs import chunks
from agent_runtime.checkpointers.runs.chunks import ChunkRow
from agent_runtime.interface.outbox import Item, items_in, outbox_of

_POLL_SECONDS = 0.025
_QUIET_POLL_SECONDS = 0.15
_QUIET_AFTER_SECONDS = 5.0
_AFTER_ERROR_SECONDS = 1.0

_log = logging.getLogger("agent_runtime.server")


class Batch(NamedTuple):
    seq: int
    submission: str | None
    is_own: bool  # Whether this process wrote it.
    items: list[Item]


Listener = Callable[[Batch], None]


class Tail:
    def __init__(self, runs: Runs) -> None:
        self.database = database_of(runs)
        self._outbox = outbox_of(self.database)
        self._listeners: dict[str, set[Listener]] = {}
        self._reading: asyncio.Task[None] | None = None
        self._reached = 0

    @property
    def threads_followed(self) -> int:
        return len(self._listeners)

    def as_batch(self, row: ChunkRow) -> Batch:
        return Batch(row.seq, row.submission, self._outbox.has_written(row), items_in(row))

    @asynccontextmanager
    async def listening(self, thread_id: str, listener: Listener) -> AsyncIterator[None]:
        """The listener is given every batch that is written from now on, and perhaps a few from before."""
        self._listeners.setdefault(thread_id, set()).add(listener)
        try:
            if self._reading is None or self._reading.done():
                self._has_begun, self._one_at_a_time = asyncio.Event(), asyncio.Lock()
                self._reading = asyncio.create_task(self._keep_reading())
            await self._has_begun.wait()
            yield
        finally:
            self._listeners[thread_id].discard(listener)
            if not self._listeners[thread_id]:
                del self._listeners[thread_id]

    async def catch_up(self) -> bool:
        """Give listeners all that has been written by now. Returns whether there was anything."""
        async with self._one_at_a_time:
            before = self._reached
            self._reached, found = await asyncio.to_thread(self._read)
            for thread_id, batch in found:
                for listener in self._listeners.get(thread_id, ()):
                    listener(batch)
            return self._reached != before

    def _read(self) -> tuple[int, list[tuple[str, Batch]]]:
        reached, rows = chunks.news(self.database, self._reached, self._listeners.__contains__)
        return reached, [(row.thread_id, self.as_batch(row)) for row in rows]

    async def _keep_reading(self) -> None:
        loop, written = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(written.set)

        self._outbox.listeners.add(wake)
        try:
            news_at = loop.time()
            while self._listeners:
                written.clear()
                if await self._try_to_read():
                    news_at = loop.time()
                is_quiet = loop.time() > news_at + _QUIET_AFTER_SECONDS
                with suppress(TimeoutError):
                    async with asyncio.timeout(_QUIET_POLL_SECONDS if is_quiet else _POLL_SECONDS):
                        await written.wait()
        finally:
            self._outbox.listeners.discard(wake)

    async def _try_to_read(self) -> bool:
        try:
            if not self._has_begun.is_set():
                self._reached = await asyncio.to_thread(chunks.newest_number, self.database)
                self._has_begun.set()
            return await self.catch_up()
        except StorageError as error:
            _log.warning("Could not read what runs are streaming: %s", error)
            await asyncio.sleep(_AFTER_ERROR_SECONDS)
            return False
