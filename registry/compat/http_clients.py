"""Notes the HTTP writes that a handler sends, and their replies.

A handler's error often says nothing of them. `post(...).json()["receipt"]` turns a 504 into a `KeyError`, a client that
tries again raises only its last error, and many handlers catch every error and return it as text.

Only clients that the program has imported are wrapped, and outside a handler the wrappers do nothing.
tests/runtime/test_hidden_doubts.py shows the need.
"""

import functools
import inspect
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from agent_runtime.registry.compat import checks
from agent_runtime.registry.context import Write, active_attempt

READING_METHODS = ("GET", "HEAD", "OPTIONS")
CHAT_MODELS = (
    "langchain_core.language_models.",
    "openai.resources.chat.",
    "openai.resources.completions",
    "openai.resources.embeddings",
    "openai.resources.responses.",
    "openai._streaming",
    "anthropic.resources.messages.",
    "anthropic.resources.beta.messages.",
    "anthropic._streaming",
)

_WRITE = "agent_runtime_write"  # On a response.


def look_away() -> None:
    """For a tool class that judges its own requests."""
    attempt = active_attempt.get()
    if attempt:
        attempt.notes_writes = False


@contextmanager
def _noted(method: str, address: object) -> Iterator[Write | None]:
    attempt = active_attempt.get()
    if attempt is None or not attempt.notes_writes or is_in_a_chat_model():
        yield None
        return
    write = Write(f"{method} {address}")
    if method.upper() not in READING_METHODS:
        attempt.writes.append(write)
    elif attempt.writes and attempt.writes[-1].status in (302, 303) and attempt.writes[-1].page is None:
        attempt.writes[-1].page = write
    else:
        yield None
        return
    try:
        yield write
    except BaseException as error:
        write.error = error
        raise


def is_in_a_chat_model() -> bool:
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None))
    return any(module.startswith(CHAT_MODELS) for module in modules)


def _note_reply(write: Write | None, response: Any, status: int) -> None:
    if write is not None:
        write.status = status
        write.has_retry_after = "Retry-After" in response.headers
        setattr(response, _WRITE, write)


@contextmanager
def _reading(write: Write | None) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if write is not None:
            write.is_cut = True
        raise


class _WatchedBody:
    """Stands for the socket's file in a response of http.client, which urllib3 also reads directly."""

    def __init__(self, file: Any, write: Write, *, has_known_end: bool) -> None:
        self._file = file
        self._write = write
        self._has_known_end = has_known_end

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._file, name)
        if name in ("read", "read1", "readline", "readinto"):
            return functools.partial(self._read, found)
        return found

    def _read(self, method: Any, *args: Any) -> Any:
        with _reading(self._write):
            data = method(*args)
        wanted = args[0] if args else -1
        is_short = method.__name__ == "read" and len(data) < (wanted or 0)
        if self._has_known_end and (is_short or (wanted and not data)):
            self._write.is_cut = True
        return data


def _around_putrequest(putrequest: Any) -> Any:
    def wrapper(connection: Any, method: str, url: str, *args: Any, **options: Any) -> Any:
        connection.agent_runtime_request = (method, f"{connection.host}:{connection.port}{url}")
        return putrequest(connection, method, url, *args, **options)

    return wrapper


def _around_getresponse(getresponse: Any) -> Any:
    def wrapper(connection: Any, *args: Any, **options: Any) -> Any:
        with _noted(*getattr(connection, "agent_runtime_request", ("GET", ""))) as write:
            response = getresponse(connection, *args, **options)
        _note_reply(write, response, response.status)
        if write is not None and response.fp is not None:
            response.fp = _WatchedBody(response.fp, write, has_known_end=bool(response.length or response.chunked))
        return response

    return wrapper


def _around_httpx_transport(handle: Any) -> Any:
    def wrapper(transport: Any, request: Any) -> Any:
        with _noted(request.method, request.url) as write:
            response = handle(transport, request)
        _note_reply(write, response, response.status_code)
        return response

    async def async_wrapper(transport: Any, request: Any) -> Any:
        with _noted(request.method, request.url) as write:
            response = await handle(transport, request)
        _note_reply(write, response, response.status_code)
        return response

    if inspect.iscoroutinefunction(handle):
        return async_wrapper
    return wrapper


def _around_aiohttp_start(start: Any) -> Any:
    async def wrapper(response: Any, *args: Any, **options: Any) -> Any:
        with _noted(response.method, response.url) as write:
            started = await start(response, *args, **options)
        _note_reply(write, response, response.status)
        return started

    return wrapper


def _around_read(read: Any) -> Any:
    def wrapper(response: Any) -> Any:
        with _reading(getattr(response, _WRITE, None)):
            return read(response)

    async def async_wrapper(response: Any) -> Any:
        with _reading(getattr(response, _WRITE, None)):
            return await read(response)

    if inspect.iscoroutinefunction(read):
        return async_wrapper
    return wrapper


_Wrappers = dict[tuple[str, str], Callable[[Any], Any]]  # By class and method.
_HTTPX: _Wrappers = {
    ("HTTPTransport", "handle_request"): _around_httpx_transport,
    ("AsyncHTTPTransport", "handle_async_request"): _around_httpx_transport,
    ("MockTransport", "handle_request"): _around_httpx_transport,
    ("MockTransport", "handle_async_request"): _around_httpx_transport,
    ("Response", "read"): _around_read,
    ("Response", "aread"): _around_read,
}
# By module. requests, urllib3 and urllib all send through http.client.
_unwrapped: dict[str, _Wrappers] = {
    "http.client": {
        ("HTTPConnection", "putrequest"): _around_putrequest,
        ("HTTPConnection", "getresponse"): _around_getresponse,
    },
    "aiohttp": {("ClientResponse", "start"): _around_aiohttp_start, ("ClientResponse", "read"): _around_read},
    "httpx": _HTTPX,
    "httpx2": _HTTPX,
}
_lock = threading.Lock()


def wrap_those_imported() -> None:
    with _lock:
        for module in [name for name in _unwrapped if name in sys.modules]:
            wrappers = _unwrapped[module]
            methods = {place: checks.need(module, ".".join(place)) for place in wrappers}
            for (class_name, name), method in methods.items():
                wrapper = functools.wraps(method)(wrappers[class_name, name](method))
                setattr(checks.need(module, class_name), name, wrapper)
            del _unwrapped[module]
