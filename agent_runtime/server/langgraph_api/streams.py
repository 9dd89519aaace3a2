"""Replies that last as long as a run: its events, or only its result."""

import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Sequence
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import quote

import anyio
from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from agent_runtime.checkpointers import StorageError
from agent_runtime.checkpointers.runs import submissions
from agent_runtime.checkpointers.runs.submissions import Submission
from agent_runtime.interface.outbox import BEGIN, END, FOR_API
from agent_runtime.interface.wire import as_json
from agent_runtime.server.langgraph_api import states
from agent_runtime.server.langgraph_api.events import Event, Translator
from agent_runtime.server.langgraph_api.following import START, Cursor, Drained, Position, items_of
from agent_runtime.server.langgraph_api.routing import Api
from agent_runtime.server.replies import Refused

_QUIET_SECONDS = 5.0


class LongReply(StreamingResponse):
    """Clients connect again only if a reply is cut off, so one that cannot be finished is left without its end."""

    def __init__(
        self,
        parts: AsyncGenerator[bytes, None],
        media_type: str,
        headers: dict[str, str],
        if_left: Callable[[], None] | None = None,
    ) -> None:
        """`if_left` is called if the client goes before the end."""
        super().__init__(parts, media_type=media_type, headers=headers | {"X-Accel-Buffering": "no"})
        self._parts = parts
        self._if_left = if_left

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_left = True
        async with anyio.create_task_group() as tasks:

            async def until_left() -> None:
                await self.listen_for_disconnect(receive)
                tasks.cancel_scope.cancel()

            tasks.start_soon(until_left)
            with suppress(OSError):
                with suppress(Drained, StorageError):
                    async with aclosing(self._parts):
                        await self.stream_response(send)
                has_left = False
            tasks.cancel_scope.cancel()
        if has_left and self._if_left is not None:
            await run_in_threadpool(self._if_left)


def path_of(submission: Submission) -> str:
    """Without any prefix of the server's, since clients put their own base before it."""
    return f"/threads/{quote(submission.thread_id, safe='', errors='surrogatepass')}/runs/{submission.id}"


def position_in(last_event_id: str | None) -> Position | None:
    if last_event_id is None:
        return None
    if last_event_id in ("", "-", "-1", "0"):
        return START
    found = re.fullmatch(r"(\d{1,18})-(\d{1,9})", last_event_id, re.ASCII)
    if found is None:
        raise ValueError(f"Last-Event-ID: {last_event_id!r:.80} is not the id of an event of this server's.")
    return Position(int(found[1]), int(found[2]))


def events_reply(
    api: Api, submission: Submission, modes: Sequence[str], after: Position | None, if_left: Callable[[], None] | None
) -> LongReply:
    translator = Translator(modes, subgraphs=submission.settings["stream_subgraphs"])

    async def parts() -> AsyncGenerator[bytes, None]:
        if after is None:  # At once, since the run may be pending for long.
            yield _lines([("metadata", {"run_id": submission.id, "attempt": 1})], START)
        async with aclosing(items_of(api.host, submission.thread_id, submission.id)) as following:
            async for items in following:
                lines = []
                for position, item in items:
                    events = list(translator.events_of(item))
                    is_sent = position is not None and position <= (after or START)
                    if not is_sent and not (item.mode == BEGIN and item.data["attempt"] == 1):
                        lines.append(_lines(events, position))
                yield b"".join(lines)

    headers = {"Location": f"{path_of(submission)}/stream?{_query(modes)}", "Content-Location": path_of(submission)}
    return LongReply(_kept_alive(parts(), KEEPALIVE_COMMENT), "text/event-stream", headers, if_left)


def result_reply(
    api: Api, submission: Submission, if_left: Callable[[], None] | None, *, is_empty: bool = False
) -> LongReply:
    """With `is_empty`, it only waits."""

    async def parts() -> AsyncGenerator[bytes, None]:
        async with aclosing(items_of(api.host, submission.thread_id, submission.id)) as following:
            async for items in following:
                if not items or items[-1][1].mode != END:
                    yield b""
                    continue
                ending = items[-1][1].data
                result = {"__error__": ending["error"]} if ending["error"] else ending["values"]
                yield as_json(None if is_empty else result).encode()

    headers = {"Location": f"{path_of(submission)}/join", "Content-Location": path_of(submission)}
    return LongReply(_kept_alive(parts(), b"\n"), "application/json", headers, if_left)


def thread_reply(api: Api, thread_id: str, modes: Sequence[str], after: Position | None) -> LongReply:
    """Every run of a thread, until the client leaves or the thread is deleted."""
    translators: dict[str | None, Translator] = {}

    def translator_for(run_id: str | None) -> Translator:
        api.thread(thread_id)  # Its id may have passed to another tenant.
        found = submissions.get(api.database, thread_id, run_id or "")
        if found is None or "run_modes" not in modes:
            return Translator((), subgraphs=False)
        return Translator(found.settings["stream_mode"], subgraphs=found.settings["stream_subgraphs"])

    async def events_of(run_id: str | None, item: Any) -> AsyncIterator[Event]:
        if run_id not in translators:
            translators[run_id] = await run_in_threadpool(translator_for, run_id)
        tells_of_runs = "run_modes" in modes or "lifecycle" in modes
        for event in translators[run_id].events_of(item) if tells_of_runs else ():
            yield event
        if item.mode == END:
            del translators[run_id]
            if "state_update" in modes:
                yield "state_update", await run_in_threadpool(lambda: states.read(api, api.thread(thread_id), {}))
            if tells_of_runs:
                yield "metadata", {"status": "run_done", "run_id": run_id}

    async def parts() -> AsyncGenerator[bytes, None]:
        first = None if after is None else max(after.part - 1, 0)
        async with Cursor(api.host, thread_id, None, first).opened() as cursor:
            yield KEEPALIVE_COMMENT
            with suppress(Refused):
                while True:
                    batches = await cursor.next()
                    if not batches:
                        await run_in_threadpool(api.thread, thread_id)
                        yield b""
                    for batch in batches:
                        for at, item in enumerate(batch.items):
                            position = Position(batch.seq or 0, at)
                            if item.mode != FOR_API and position > (after or START):
                                events = [event async for event in events_of(batch.submission, item)]
                                yield _lines(events, position)

    location = f"/threads/{quote(thread_id, safe='', errors='surrogatepass')}/stream?{_query(modes)}"
    return LongReply(_kept_alive(parts(), KEEPALIVE_COMMENT), "text/event-stream", {"Location": location})


async def _kept_alive(parts: AsyncGenerator[bytes, None], sign_of_life: bytes) -> AsyncGenerator[bytes, None]:
    spoke_at = time.monotonic()
    async with aclosing(parts):
        async for part in parts:
            if part or time.monotonic() > spoke_at + _QUIET_SECONDS:
                spoke_at = time.monotonic()
                yield part or sign_of_life


def _lines(events: Sequence[Event], position: Position | None) -> bytes:
    """Only the last has the id, so that a client which was cut off between them misses none."""
    lines = []
    for number, (name, data) in enumerate(events, start=1):
        event_id = str(position) if position is not None and number == len(events) else None
        one_line = " ".join(name.splitlines()).encode(errors="replace").decode()
        lines.append(format_sse_event(event=one_line, data_str=as_json(data), id=event_id))
    return b"".join(lines)


def _query(modes: Iterable[str]) -> str:
    return "&".join(f"stream_mode={mode}" for mode in modes)
