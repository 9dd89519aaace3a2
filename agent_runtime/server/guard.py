"""What every request passes before its body is read, and the headers that every reply carries.

The token travels only in a header, never in a cookie, so another site has nothing to ride on.
"""

import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent_runtime.server.access import Tokens
from agent_runtime.server.replies import MAX_BODY_BYTES, TOO_LARGE, refusal

_OPEN = ("/", "/api/health", "/api/openapi.json")  # These, and the console's files, say nothing of any run or tool.
_SECRET = re.compile(rb"token|key|auth|bearer", re.IGNORECASE)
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


class Guard:
    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app = app
        self._tokens = tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        # Routes see the path as it was sent, so that a thread's or a tool's name may hold an encoded slash.
        scope["path"] = scope["raw_path"].decode("latin-1")
        # A token in a URL is never taken, and must not reach a span either.
        pairs = scope["query_string"].split(b"&")
        scope["query_string"] = b"&".join(pair for pair in pairs if not _SECRET.search(pair.partition(b"=")[0]))
        await (self._refusal(scope) or self._app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        if scope["path"] in _OPEN or scope["path"].startswith("/static/"):
            return None
        headers = Headers(scope=scope)
        if _is_cross_site(headers):
            return refusal(403, "Requests from a page of another site are refused. Call the API from your server.")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        role = None
        if scheme.lower() == "bearer":
            role = self._tokens.role_of(token.strip())
        if role is None:
            text = "The token is not valid here." if token else "Send a token, as in Authorization: Bearer TOKEN."
            return refusal(401, text, {"WWW-Authenticate": "Bearer"})
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length[:20]) > MAX_BODY_BYTES:
            return refusal(413, TOO_LARGE)
        scope["state"] = {"role": role}
        return None


def _is_cross_site(headers: Headers) -> bool:
    """The browser's own word comes first, since a proxy may have rewritten Host."""
    site = headers.get("sec-fetch-site")
    if site:
        return site not in ("same-origin", "none")
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True
