"""Notes the HTTP writes that a handler sends, and their replies.

A handler's error often says nothing of them. `post(...).json()["receipt"]` turns a 504 into a `KeyError`, a client that
tries again raises only its last error, and many handlers catch every error and return it as text.

Only clients that the program has imported are wrapped, and outside a handler the wrappers do nothing.
"""

import functools
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from agent_runtime.registry.calling import error_traces
from agent_runtime.registry.compat import user_threads

READING_METHODS = ("GET", "HEAD", "OPTIONS")


@dataclass(slots=True)
class Write:
    """A request that may change something. It has no status until its reply comes."""

    target: str  # Its method and address. It is only compared, never stored or shown.
    status: int | None = None
    has_retry_after: bool = False
    error: BaseException | None = None  # What came in place of a reply.


@dataclass(slots=True)
class _Watch:
    writes: list[Write] = field(default_factory=list)
    is_open: bool = True  # A task that the handler started keeps its context, and may live on.


_watch: ContextVar[_Watch | None] = ContextVar("agent_runtime_sent_requests", default=None)


@contextmanager
def watching() -> Iterator[list[Write]]:
    """The writes that are sent from this context, in order."""
    _wrap_imported_clients()
    watch = _Watch()
    _watch.set(watch)
    try:
        yield watch.writes
    finally:
        watch.is_open = False


def so_far() -> list[Write]:
    watch = _watch.get()
    return watch.writes if watch else []


def look_away() -> None:
    """For a tool class that judges its own requests."""
    _watch.set(None)


@contextmanager
def _noted(method: str, address: object) -> Iterator[Write]:
    write = Write(f"{method} {address}")
    watch = _watch.get() or user_threads.value_at_start(_watch)
    if watch and watch.is_open and method.upper() not in READING_METHODS and not error_traces.is_in_a_chat_model():
        watch.writes.append(write)
    try:
        yield write
    except BaseException as error:
        write.error = error
        raise


def _note_reply(write: Write, status: int, headers: Any) -> None:
    write.status, write.has_retry_after = status, "Retry-After" in headers


def _around_putrequest(putrequest: Any) -> Any:
    def wrapper(connection: Any, method: str, url: str, *args: Any, **options: Any) -> Any:
        connection._agent_runtime_request = (method, f"{connection.host}:{connection.port}{url}")
        return putrequest(connection, method, url, *args, **options)

    return wrapper


def _around_getresponse(getresponse: Any) -> Any:
    def wrapper(connection: Any, *args: Any, **options: Any) -> Any:
        with _noted(*getattr(connection, "_agent_runtime_request", ("GET", ""))) as write:
            response = getresponse(connection, *args, **options)
            _note_reply(write, response.status, response.headers)
            return response

    return wrapper


def _around_httpx_transport(handle: Any) -> Any:
    def wrapper(transport: Any, request: Any) -> Any:
        with _noted(request.method, request.url) as write:
            response = handle(transport, request)
            _note_reply(write, response.status_code, response.headers)
            return response

    async def async_wrapper(transport: Any, request: Any) -> Any:
        with _noted(request.method, request.url) as write:
            response = await handle(transport, request)
            _note_reply(write, response.status_code, response.headers)
            return response

    return async_wrapper if inspect.iscoroutinefunction(handle) else wrapper


def _around_aiohttp_start(start: Any) -> Any:
    async def wrapper(response: Any, *args: Any, **options: Any) -> Any:
        with _noted(response.method, response.url) as write:
            started = await start(response, *args, **options)
            _note_reply(write, response.status, response.headers)
            return started

    return wrapper


_HTTPX_METHODS = (
    ("HTTPTransport", "handle_request"),
    ("AsyncHTTPTransport", "handle_async_request"),
    ("MockTransport", "handle_request"),
    ("MockTransport", "handle_async_request"),
)
# By module, class and method. requests, urllib3 and urllib all send through http.client.
_unwrapped: dict[tuple[str, str, str], Callable[[Any], Any]] = {
    ("http.client", "HTTPConnection", "putrequest"): _around_putrequest,
    ("http.client", "HTTPConnection", "getresponse"): _around_getresponse,
    ("aiohttp", "ClientResponse", "start"): _around_aiohttp_start,
    **{(module, *method): _around_httpx_transport for module in ("httpx", "httpx2") for method in _HTTPX_METHODS},
}
_lock = threading.Lock()


def _wrap_imported_clients() -> None:
    with _lock:
        for module, class_name, method_name in list(_unwrapped):
            if (cls := getattr(sys.modules.get(module), class_name, None)) is not None:
                around = _unwrapped.pop((module, class_name, method_name))
                method = getattr(cls, method_name)
                setattr(cls, method_name, functools.wraps(method)(around(method)))
