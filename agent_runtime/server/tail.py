"""Reading what runs stream, whichever process runs them. One read serves all of this server's clients."""

import asyncio
import json
import logging
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple

from agent_runtime import Runs
from agent_runtime.checkpointers import StorageError
from agent_runtime.checkpointers.db.database import database_of
from agent_runtime.checkpointers.runs import chunks
from agent_runtime.checkpointers.runs.chunks import ChunkRow
from agent_runtime.interface.outbox import Item, items_in, outbox_of
from agent_runtime.registry.calling.drivers import LoopDriver

_GATHER_SECONDS = 0.005
_POLL_SECONDS = 0.025
_QUIET_POLL_SECONDS = 0.15
_QUIET_AFTER_SECONDS = 5.0
_AFTER_ERROR_SECONDS = 1.0

_log = logging.getLogger("agent_runtime.server")


class Batch(NamedTuple):
    seq: int | None  # None for items that come straight from a run in this process.
    submission: str | None
    is_own: bool  # Whether this process wrote it.
    items: list[Item]


Listener = Callable[[Batch], None]


class Tail:
    def __init__(self, runs: Runs) -> None:
        self.database = database_of(runs)
        self._outbox = outbox_of(self.database)
        self._listeners: dict[str, set[Listener]] = {}
        self._own_too: Counter[str] = Counter()  # Threads whose batches are read even if this process wrote them.
        self._straight: deque[tuple[Listener, str, str]] = deque()
        self._is_woken = False
        self._reading: asyncio.Task[None] | None = None
        self._reached = 0

    @property
    def threads_followed(self) -> int:
        return len(self._listeners)

    def as_batch(self, row: ChunkRow) -> Batch:
        return Batch(row.seq, row.submission, self._outbox.has_written(row.batch), items_in(row))

    @asynccontextmanager
    async def listening(self, thread_id: str, listener: Listener, *, own_too: bool = False) -> AsyncIterator[None]:
        """The listener is given every batch that other processes write from now on, and perhaps some others."""
        self._own_too[thread_id] += own_too
        self._listeners.setdefault(thread_id, set()).add(listener)
        try:
            if self._reading is None or self._reading.done():
                self._has_begun, self._one_at_a_time = asyncio.Event(), asyncio.Lock()
                self._reading = asyncio.create_task(self._keep_reading())
            await self._has_begun.wait()
            yield
        finally:
            self._own_too[thread_id] -= own_too
            self._listeners[thread_id].discard(listener)
            if not self._listeners[thread_id]:
                del self._listeners[thread_id], self._own_too[thread_id]

    @contextmanager
    def following_here(self, submission: str, listener: Listener) -> Iterator[None]:
        """If this process runs it, the listener is given its items without waiting for the database."""
        loop, followers = asyncio.get_running_loop(), self._outbox.followers

        def follower(text: str) -> None:
            self._straight.append((listener, submission, text))
            if not self._is_woken:
                self._is_woken = True
                loop.call_soon_threadsafe(loop.call_later, _GATHER_SECONDS, self._pass_straight_on)

        followers.setdefault(submission, set()).add(follower)
        try:
            yield
        finally:
            followers[submission].discard(follower)
            if not followers[submission]:
                del followers[submission]

    async def until_own_are_written(self, thread_id: str) -> None:
        await LoopDriver().until([self._outbox.flush(thread_id)])

    def _pass_straight_on(self) -> None:
        self._is_woken = False
        while self._straight:
            listener, submission, text = self._straight.popleft()
            listener(Batch(None, submission, True, [Item(*json.loads(text))]))

    def _is_wanted(self, thread_id: str, batch: str) -> bool:
        return thread_id in self._listeners and bool(self._own_too[thread_id] or not self._outbox.has_written(batch))

    async def catch_up(self) -> bool:
        """Give listeners all that has been written by now. Returns whether there was anything for them."""
        async with self._one_at_a_time:
            self._reached, found = await asyncio.to_thread(self._read)
            for thread_id, batch in found:
                for listener in self._listeners.get(thread_id, ()):
                    listener(batch)
            return bool(found)

    def _read(self) -> tuple[int, list[tuple[str, Batch]]]:
        reached, rows = chunks.news(self.database, self._reached, self._is_wanted)
        return reached, [(row.thread_id, self.as_batch(row)) for row in rows]

    async def _keep_reading(self) -> None:
        loop = asyncio.get_running_loop()
        news_at = loop.time()
        while self._listeners:
            if await self._try_to_read():
                news_at = loop.time()
            await asyncio.sleep(_QUIET_POLL_SECONDS if loop.time() > news_at + _QUIET_AFTER_SECONDS else _POLL_SECONDS)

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
