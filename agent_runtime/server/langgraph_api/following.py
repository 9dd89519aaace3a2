"""Following the stream of one run, or those of a thread, from what is stored and then as it comes."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool

from agent_runtime.checkpointers.runs import chunks, submissions
from agent_runtime.interface import outcomes
from agent_runtime.interface.outbox import END, FOR_API, Item
from agent_runtime.server.host import Host
from agent_runtime.server.tail import Batch

GAP = "gap"  # A mode of ours: chunks are missing here.

_LOOK_SECONDS = 1.0  # For an end that no runner tells of, such as that of a pending run which is cancelled.
_LOOKS_A_SECOND = 30
_BACKLOG = 2000  # A reader that is this many batches behind goes back to the database for them.


class Drained(Exception):
    """The server is stopping. The client is cut off, which is what makes it connect again."""


class Position(NamedTuple):
    """An event's id. In a run's stream it is an attempt and a number, and in a thread's a batch and a place in that."""

    part: int
    place: int

    def __str__(self) -> str:
        return f"{self.part}-{self.place}"


START = Position(0, 0)


class Cursor:
    def __init__(self, host: Host, thread_id: str, submission: str | None, after: int | None) -> None:
        """With no `submission`, it reads them all. With no `after`, it reads nothing from before now."""
        self._host = host
        self._thread_id = thread_id
        self._submission = submission
        self._after = after or 0
        self._is_behind = after is not None
        self._live: deque[Batch] = deque()
        self._filled = asyncio.Event()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator["Cursor"]:
        tail = self._host.tail
        async with AsyncExitStack() as stack:
            if self._submission is not None:
                stack.enter_context(tail.following_here(self._submission, self._take))
            await stack.enter_async_context(tail.listening(self._thread_id, self._take, own_too=not self._submission))
            self._host.on_drain.add(self._filled.set)
            stack.callback(self._host.on_drain.discard, self._filled.set)
            yield self

    async def next(self) -> list[Batch]:
        """Empty after a while in which nothing has come."""
        found = []
        if self._is_behind:
            tail, self._is_behind = self._host.tail, False
            await tail.until_own_are_written(self._thread_id)
            rows = await run_in_threadpool(
                chunks.of_thread, tail.database, self._thread_id, self._submission, self._after
            )
            self._is_behind |= len(rows) == chunks.PAGE
            found = list(map(tail.as_batch, rows))
        elif not self._live and not self._host.is_draining:
            self._filled.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(max(_LOOK_SECONDS, self._host.tail.threads_followed / _LOOKS_A_SECOND)):
                    await self._filled.wait()
        if self._host.is_draining:
            raise Drained
        if not found and not self._is_behind:
            found = [batch for batch in self._live if batch.seq is None or batch.seq > self._after]
            self._live.clear()
        self._after = max([self._after, *(batch.seq or 0 for batch in found)])
        return found

    def look_again(self) -> None:
        self._is_behind = True

    def _take(self, batch: Batch) -> None:
        if batch.submission is None or self._submission not in (None, batch.submission):
            return
        self._live.append(batch)
        self._filled.set()
        if len(self._live) > _BACKLOG:
            self._live.clear()
            self._is_behind = True


async def items_of(host: Host, thread_id: str, run_id: str) -> AsyncGenerator[list[tuple[Position | None, Item]], None]:
    """From its start until an item of the mode END, several at a time. None at all stand for a quiet while."""
    database, loop = host.tail.database, asyncio.get_running_loop()
    last, gives_up_at = Position(0, -1), None
    async with Cursor(host, thread_id, run_id, 0).opened() as cursor:
        while True:
            batches = await cursor.next()
            items = _following_on(last, batches, cursor)
            yield items
            if items and items[-1][1].mode == END:
                return
            if items:
                last = items[-1][0] or last
            if batches:
                continue
            submission = await run_in_threadpool(submissions.get, database, thread_id, run_id)
            if submission is None:
                error = {
                    "error": "RunDeleted",
                    "message": "The run has been rolled back, or its thread has been deleted.",
                }
                yield [(None, Item(END, (), {"values": None, "error": error}))]
                return
            if submission.ending is None:
                continue
            if gives_up_at is None:
                is_recent = submission.attempts and submission.updated_at > time.time() - chunks.KEEP_SECONDS / 2
                gives_up_at = loop.time() + (outcomes.LAST_WORDS_SECONDS if is_recent else 0)
                cursor.look_again()
            elif loop.time() >= gives_up_at:
                ending = await run_in_threadpool(outcomes.ending_from_the_thread, database, submission)
                gap = [Item(GAP, (), None), Item("values", (), ending["values"])] if submission.attempts else []
                yield [(None, item) for item in (*gap, Item(END, (), ending))]
                return


def _following_on(last: Position, batches: list[Batch], cursor: Cursor) -> list[tuple[Position | None, Item]]:
    """Each item once, and in order. One that comes straight from its run may have passed some that are stored."""
    items: list[tuple[Position | None, Item]] = []
    for batch in batches:
        for item in batch.items:
            position = Position(item.attempt, item.number)
            if item.mode == FOR_API or position <= last:
                continue
            is_next = position in (Position(last.part, last.place + 1), Position(1, 0))
            if not is_next and batch.seq is None:
                cursor.look_again()
                return items
            if not is_next and item.number:
                items.append((Position(item.attempt, item.number - 1), Item(GAP, (), None)))
            items.append((position, item))
            last = position
    return items
