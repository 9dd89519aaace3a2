"""What every request passes before its body is read, and the headers that every reply carries.

A program's own `auth` may go by a cookie, so a request from another site's page is refused before anything else.
"""

import asyncio
import logging
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent_runtime.server.callers import Callers
from agent_runtime.server.replies import MAX_BODY_BYTES, TOO_LARGE, Refused, refusal

BODY_PAUSE_SECONDS = 10.0
BODY_SECONDS = 120.0

# These, and the console's files, say nothing of any run or tool.
_OPEN = ("/", "/api/health", "/api/openapi.json", "/ok", "/info")
_SECRET = re.compile(rb"token|key|auth|bearer", re.IGNORECASE)
_CROSS_SITE = "Requests from a page of another site are refused. Call from your server, or give --allow-origin."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_log = logging.getLogger("agent_runtime.server")


class Guard:
    def __init__(self, app: ASGIApp, callers: Callers, origins: Sequence[str]) -> None:
        self._origins = origins
        self._app = app
        self._callers = callers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                if message["status"] == 408:
                    MutableHeaders(scope=message)["Connection"] = "close"
            await send(message)

        ours = _as_routes_see_it(scope)
        refused = await self._refusal(Request(scope), ours)
        await (refused or self._app)(ours, _in_time(receive), with_headers)

    async def _refusal(self, request: Request, ours: Scope) -> Response | None:
        """If there is none, `ours` is given the caller."""
        path = ours["path"].removeprefix(ours["root_path"])
        if path in _OPEN or path.startswith("/static/"):
            return None
        if _is_cross_site(request.headers) and request.headers.get("origin") not in self._origins:
            return refusal(403, _CROSS_SITE)
        try:
            ours["state"] = {"caller": await self._callers.of(request)}
        except HTTPException as error:
            challenge = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else None
            return refusal(error.status_code, str(error.detail), error.headers or challenge)
        except Exception as error:  # Its text may quote a token.
            _log.error("A request was refused, since the auth function raised %s.", type(error).__name__)
            return refusal(500, "The server could not check who you are.")
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length[:20]) > MAX_BODY_BYTES:
            return refusal(413, TOO_LARGE)
        return None


def _as_routes_see_it(scope: Scope) -> Scope:
    """With the path as it was sent, so that a thread's or a tool's name may hold an encoded slash."""
    sent = scope["raw_path"].decode("latin-1").partition("?")[0]
    prefix = scope.get("root_path", "")
    if not scope["path"].startswith(prefix):  # A proxy has taken its prefix off.
        sent = prefix + sent
    prefix = "/".join(sent.split("/")[: prefix.count("/") + 1])
    # A token in a URL is never taken, and must not reach a span either.
    pairs = [pair for pair in scope["query_string"].split(b"&") if not _SECRET.search(pair.partition(b"=")[0])]
    if sent.removeprefix(prefix) == "/store/items":  # There a key is an item's name.
        pairs += [pair for pair in scope["query_string"].split(b"&") if pair.startswith(b"key=")]
    return {**scope, "path": sent, "root_path": prefix, "query_string": b"&".join(pairs), "path_params": {}}


def _in_time(receive: Receive) -> Receive:
    """Once the body is whole, a route may listen for as long as it likes for the client to leave."""
    loop = asyncio.get_running_loop()
    deadline: float | None = loop.time() + BODY_SECONDS

    async def receive_in_time() -> Message:
        nonlocal deadline
        try:
            async with asyncio.timeout_at(deadline and min(deadline, loop.time() + BODY_PAUSE_SECONDS)):
                message = await receive()
        except TimeoutError:
            raise Refused(408, "The rest of the request did not come in time.") from None
        if not message.get("more_body"):
            deadline = None
        return message

    return receive_in_time


def _is_cross_site(headers: Headers) -> bool:
    """The browser's own word comes first, since a proxy may have rewritten Host."""
    site = headers.get("sec-fetch-site")
    if site:
        return site not in ("same-origin", "none")
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True
