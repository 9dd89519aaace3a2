"""One session with an MCP server, shared by its tools, and made again after the server dies."""

import asyncio
import contextvars
import os
import tempfile
import threading
import weakref
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import Future, wait
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import IO, Any, TypeVar

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.types import METHOD_NOT_FOUND

from agent_runtime.registry.calling import threads
from agent_runtime.registry.classes import mcp_listing, mcp_outcomes
from agent_runtime.registry.errors import ToolError

T = TypeVar("T")
AuthHeaders = Callable[..., dict[str, str]]

MAX_REPLY_BYTES = 100_000_000
_CLOSING_SECONDS = 10


class Session:
    """Its methods block, and work from any thread. The SDK runs on a loop of its own, which outlives a caller's."""

    def __init__(self, settings: Mapping[str, Any], auth: AuthHeaders, timeout: float) -> None:
        self._settings = settings
        self._auth = auth
        self._timeout = timeout
        self._link: _Link | None = None
        self._lock = threading.Lock()

    def list_tools(self) -> tuple[list[dict[str, Any]], str]:
        """The tools, and the server's instructions."""

        async def every_page(client: Client) -> tuple[list[dict[str, Any]], str]:
            return await mcp_listing.all_tools(client), client.instructions or ""

        try:
            return self._alive().ask(every_page)
        except MCPError as error:
            raise ToolError(f"The MCP server did not list its tools: {error}.") from None

    def call(self, name: str, args: dict[str, Any], key: str) -> Any:
        link = self._alive()
        responses: list[httpx2.Response] = []

        async def call_tool(client: Client) -> Any:
            mcp_outcomes.http_responses.set(responses)
            return await client.call_tool(name, args, meta={"idempotency_key": key})  # type: ignore[arg-type]

        try:
            return link.ask(call_tool)
        except Exception as error:
            raise mcp_outcomes.tool_error(error, responses) from None

    def close(self) -> None:
        with self._lock:
            link, self._link = self._link, None
        if link is not None:
            link.close(patient=True)

    def _alive(self) -> "_Link":
        """Checked before each call, so that a server which died while idle leaves no call in doubt."""
        with self._lock:
            if self._link is None or not self._link.answers():
                if self._link is not None:
                    self._link.close()
                self._link = None
                self._link = _Link(self._settings, self._auth, self._timeout)
                weakref.finalize(self, self._link.close)  # Also at exit.
            return self._link


class _Link:
    def __init__(self, settings: Mapping[str, Any], auth: AuthHeaders, timeout: float) -> None:
        self._pid = os.getpid()
        self._loop = threads.background_loop("mcp")
        self._closing = asyncio.Event()
        self._is_http = "url" in settings
        opened: Future[Client] = Future()
        with tempfile.TemporaryFile("w+", errors="replace") as complaints:
            self._held = self._start(self._hold(_client(settings, auth, complaints), opened, timeout))
            either: list[Future[Any]] = [opened, self._held]
            wait(either, return_when="FIRST_COMPLETED")
            if not opened.done():
                complaints.seek(0)
                said = complaints.read().strip().splitlines()[-1:]
                cause = _first(self._held.exception())
                if isinstance(cause, TimeoutError):
                    what = f"no answer in {timeout:g} s"
                else:
                    what = f"{cause}".rstrip(".")
                verb = "reached" if self._is_http else "started"
                raise ToolError(f"The MCP server could not be {verb}: {'. '.join([what, *said])}")
        self._client = opened.result()

    def ask(self, request: Callable[[Client], Awaitable[T]]) -> T:
        async def asking() -> T:
            return await request(self._client)

        return self._start(asking()).result()

    def answers(self) -> bool:
        if self._pid != os.getpid() or self._held.done():
            return False
        try:
            self.ask(_ping)
        except MCPError as error:  # Over HTTP, a server that has restarted answers that it knows no such session.
            return not isinstance(error, ConnectionClosedError) and (
                not self._is_http or error.code == METHOD_NOT_FOUND
            )
        return True

    def close(self, *, patient: bool = False) -> None:
        if self._pid == os.getpid():
            self._loop.call_soon_threadsafe(self._closing.set)
            # Garbage collection may call this on the session's own loop, which must not wait for itself.
            if patient or threading.current_thread() is threading.main_thread():
                wait([self._held], _CLOSING_SECONDS)

    async def _hold(self, opening: Any, opened: "Future[Client]", timeout: float) -> None:
        """The SDK's contexts must be entered and left by one task."""
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(timeout):
                client = await stack.enter_async_context(opening)
            opened.set_result(client)
            await self._closing.wait()

    def _start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return contextvars.Context().run(lambda: asyncio.run_coroutine_threadsafe(work, self._loop))


@asynccontextmanager
async def _client(settings: Mapping[str, Any], auth: AuthHeaders, complaints: IO[str]) -> AsyncIterator[Client]:
    # Results are not checked against their schemas: one that misses its schema is still that of a call that ran.
    connect = partial(Client, validate_tool_results=False, middleware=[mcp_listing.without_broken_tools])
    if "url" not in settings:
        pipes = stdio_client(StdioServerParameters(**settings), complaints)  # type: ignore[arg-type]
        async with connect(pipes) as client:
            yield client
        return
    patience = httpx2.Timeout(30, read=None)
    hooks: dict[str, list[Any]] = {"response": [mcp_outcomes.note_response]}
    headers = settings["headers"]
    async with httpx2.AsyncClient(headers=headers, auth=_Signing(auth), event_hooks=hooks, timeout=patience) as http:
        transport = streamable_http_client(
            settings["url"], http_client=http, keep_open_on_network_error=True, max_sse_event_size=MAX_REPLY_BYTES
        )
        async with connect(transport) as client:
            yield client


class _Signing(httpx2.Auth):
    """The SDK follows no redirect to another origin."""

    def __init__(self, auth: AuthHeaders) -> None:
        self._auth = auth

    async def async_auth_flow(self, request: httpx2.Request) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        sent = await asyncio.to_thread(self._auth)
        request.headers.update(sent)
        response = yield request
        if response.status_code == 401:
            renewed = await asyncio.to_thread(partial(self._auth, refused=sent))
            if renewed != sent:
                request.headers.update(renewed)
                yield request


async def _ping(client: Client) -> None:
    await client.session.send_ping()


def _first(error: BaseException | None) -> BaseException | None:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
