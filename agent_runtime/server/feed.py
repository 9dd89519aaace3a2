"""A run's events for those who follow it.

Stored events are always read from the database, by id, so none can be missed or come out of order. What a run
streams only says when to read, and brings its tokens. From a run in another process, that comes through the tail.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress

from agent_runtime import Event, Runs
from agent_runtime.checkpointers.runs import chunks
from agent_runtime.interface.outbox import FOR_API
from agent_runtime.server.tail import Batch, Tail

_POLL_SECONDS = 0.5  # For what other processes do. It grows with the number of runs that are followed.
_POLLS_A_SECOND = 50
_QUIET_SECONDS = 15.0
_PAGE = 200
_BACKLOG = 5000  # A reader that is this far behind loses tokens.
_LOOKERS = 2  # Threads for reads on the off chance, which must not hold up the ones that have news.
_READERS = 8  # Threads for all followers together, so that they cannot crowd out other requests.
_NEVER_STORED = ("token", "custom")  # Custom data travels as a token does.
_ENDS_A_REPLY = ("tool_started", "waiting", "done")

_Replies = dict[str, tuple[str | None, list[str]]]


class _Inbox:
    def __init__(self) -> None:
        self.live: deque[Event] = deque(maxlen=_BACKLOG)
        self.filled = asyncio.Event()

    def tokens(self) -> Iterator[Event]:
        while self.live and self.live[0].kind in _NEVER_STORED:
            yield self.live.popleft()

    def tokens_before(self, stored: Event) -> Iterator[Event]:
        while self.live and stored.kind in _ENDS_A_REPLY:
            event = self.live.popleft()
            if event.kind == stored.kind:
                return
            if event.kind in _NEVER_STORED:
                yield event


class Feed:
    def __init__(self, runs: Runs, tail: Tail) -> None:
        self._tail = tail
        self._runs = runs
        self._inboxes: dict[str, set[_Inbox]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._readers = asyncio.Semaphore(_READERS)
        self._lookers = asyncio.Semaphore(_LOOKERS)
        self._next_reads: dict[tuple[str, int, bool], asyncio.Task[list[Event]]] = {}
        self._replies: _Replies = {}  # By thread: the one that is being written.
        self._is_closed = False

    def publish(self, event: Event) -> None:
        """From any thread."""
        _note(self._replies, event)
        if self._loop is not None and event.thread_id in self._inboxes:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._deliver, event)

    def said_so_far(self, thread_id: str) -> str:
        replies = self._replies
        if thread_id not in replies:
            replies = {}
            for row in chunks.newest(self._tail.database, thread_id, None, chunks.PAGE):
                for event in _events_in(thread_id, self._tail.as_batch(row)):
                    _note(replies, event)
        return "".join(replies.get(thread_id, (None, ()))[1])

    def close(self) -> None:
        """End every stream. Its client asks again, with the id that it got last."""
        self._is_closed = True
        for inboxes in self._inboxes.values():
            for inbox in inboxes:
                inbox.filled.set()

    async def follow(self, thread_id: str, after: int) -> AsyncGenerator[Event | None, None]:
        """Until the run is completed, failed or stopped. None stands for a while in which nothing happened."""
        loop = self._loop = asyncio.get_running_loop()
        spoke_at = loop.time()
        caught_up = False
        is_over = False
        async with self._inbox(thread_id) as inbox:
            while not self._is_closed:
                # This read answers them all.
                cues = {id(event): event for event in inbox.live if event.kind not in _NEVER_STORED}
                stored = await self._read(thread_id, after, has_news=bool(cues) or is_over or not caught_up)
                for event in stored:
                    if caught_up:
                        for token in inbox.tokens_before(event):
                            yield token
                    yield event
                    after = event.id or 0
                    is_over = event.kind in ("done", "forked")
                    spoke_at = loop.time()
                if is_over and not stored:
                    return
                inbox.live = deque((event for event in inbox.live if id(event) not in cues), _BACKLOG)
                if is_over or len(stored) == _PAGE:
                    continue
                caught_up = True
                async for token in self._until_news(inbox):
                    yield token
                if loop.time() > spoke_at + _QUIET_SECONDS:
                    spoke_at = loop.time()
                    yield None

    async def _read(self, thread_id: str, after: int, *, has_news: bool) -> list[Event]:
        """Followers at one place share a read, as long as it has not begun."""
        key = thread_id, after, has_news

        async def read() -> list[Event]:
            places = self._readers if has_news else self._lookers
            async with places:
                del self._next_reads[key]
                stored = await asyncio.to_thread(self._runs.events, thread_id, after=after, limit=_PAGE)
                if stored:  # Tokens from before them may still be on their way.
                    await self._tail.catch_up()
                return stored

        if key not in self._next_reads:
            self._next_reads[key] = asyncio.create_task(read())
        return await asyncio.shield(self._next_reads[key])

    async def _until_news(self, inbox: _Inbox) -> AsyncIterator[Event]:
        pause = max(_POLL_SECONDS, len(self._inboxes) / _POLLS_A_SECOND)
        now = asyncio.get_running_loop().time()
        deadline = (now // pause + 1) * pause  # The same for all, so that they share the read.
        while True:
            for token in inbox.tokens():
                yield token
            if inbox.live or self._is_closed:
                return
            inbox.filled.clear()
            try:
                async with asyncio.timeout_at(deadline):
                    await inbox.filled.wait()
            except TimeoutError:
                return

    @asynccontextmanager
    async def _inbox(self, thread_id: str) -> AsyncIterator[_Inbox]:
        def take(batch: Batch) -> None:
            if not batch.is_own:
                inbox.live.extend(_events_in(thread_id, batch))
                inbox.filled.set()

        inbox = _Inbox()
        others = self._inboxes.setdefault(thread_id, set())
        others.add(inbox)
        try:
            async with self._tail.listening(thread_id, take):
                yield inbox
        finally:
            others.discard(inbox)
            if not others:
                del self._inboxes[thread_id]

    def _deliver(self, event: Event) -> None:
        for inbox in self._inboxes.get(event.thread_id, ()):
            inbox.live.append(event)
            inbox.filled.set()


def _note(replies: _Replies, event: Event) -> None:
    if event.kind == "token":
        reply = replies.get(event.thread_id)
        if reply is None or reply[0] != event.reply_id:
            reply = replies[event.thread_id] = event.reply_id, []
        reply[1].append(event.text)
    elif event.kind in (*_ENDS_A_REPLY, "started"):
        replies.pop(event.thread_id, None)


def _events_in(thread_id: str, batch: Batch) -> list[Event]:
    return [Event(thread_id=thread_id, **item.data) for item in batch.items if item.mode == FOR_API]
