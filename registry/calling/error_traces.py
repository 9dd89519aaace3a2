"""Reading a handler's error: the errors that led to it, and the HTTP request and replies that it was about.

Many errors do not say which request failed: `urllib` and `aiohttp` raise a bare `TimeoutError`. The frames of the
traceback still hold the request, so it is read from there.
"""

import asyncio
import traceback
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from types import FrameType
from typing import Any

from agent_runtime.registry.compat.http_clients import CHAT_MODELS
from agent_runtime.registry.errors import SignalTimeout

_SAME_PACKAGE = {"httpx2": "httpx", "httpcore2": "httpcore"}
_HTTP_CLIENTS = {"httpx", "requests", "urllib3", "aiohttp", "urllib", "http"}
_TRANSPORTS = {"httpcore", "h11", "h2", "anyio", "aiohappyeyeballs", "asyncio", "socket", "ssl", "smtplib"}
_DRIVERS = {"psycopg", "psycopg2", "pymysql", "MySQLdb", "mysql", "asyncpg"}
_LIBRARIES = _HTTP_CLIENTS | _TRANSPORTS | _DRIVERS
_CONNECTING = {"connect", "_connect", "create_connection", "connect_tcp", "do_handshake", "getaddrinfo", "start_tls"}
_RESPONSE_CLASSES = {"Response", "ClientResponse", "HTTPResponse"}


@dataclass(frozen=True, slots=True)
class Reply:
    method: str | None  # Of the request that it answers.
    status: int
    has_retry_after: bool
    location: str | None


class Trace:
    """One error, with the lower errors that a client library turned into it. They are all about one request."""

    def __init__(self, errors: list[BaseException]) -> None:
        self.errors = errors
        self._frames = [frame for error in errors for frame, _ in traceback.walk_tb(error.__traceback__)]

    @staticmethod
    def of(error: BaseException) -> "Trace":
        """Without the errors of earlier requests."""
        return next(leading_to(error, None), Trace([error]))

    def has(self, names_by_package: Mapping[str, Set[str]]) -> bool:
        """Whether one of the errors is of a class in the table, or of a subclass of one."""
        return any(
            name in names_by_package.get(package, ()) for error in self.errors for package, name in names_of(error)
        )

    def was_connecting(self) -> bool:
        return any(_package_of(frame) in _LIBRARIES and frame.f_code.co_name in _CONNECTING for frame in self._frames)

    def is_of_a_chat_model(self) -> bool:
        return any(_module_of(frame).startswith(CHAT_MODELS) for frame in self._frames)

    def method(self) -> str | None:
        """That of the request, as the handler sent it."""
        for frame in self._client_frames():
            variables = frame.f_locals
            if isinstance(variables.get("method"), str):
                return str(variables["method"]).upper()
            for name in ("request", "req", "self"):
                method = _method_of(variables.get(name))
                if method:
                    return method
        return _method_of(self.errors[0])

    def replies(self) -> list[Reply]:
        """Those that the error carries or that the client had received, redirects included."""
        error = self.errors[0]
        found = [error, _get(error, "response")]
        for frame in self._client_frames():
            found += _responses_in(frame)
        redirects = [earlier for one in found for earlier in _history_of(one)]
        method = self.method() or _method_of(error.__cause__ or error.__context__)
        return _replies_among([*redirects, *found], method)

    def replies_held_by_handler(self) -> list[Reply]:
        """For a handler that looks at the status itself and raises an error of its own."""
        own_frames = [frame for frame in self._frames if _package_of(frame) not in {*_LIBRARIES, "agent_runtime"}]
        responses = [response for frame in own_frames for response in _responses_in(frame)]
        return _replies_among(responses, None)

    def _client_frames(self) -> list[FrameType]:
        return [frame for frame in self._frames if _package_of(frame) in _HTTP_CLIENTS]


def leading_to(error: BaseException, caller_is_handling: BaseException | None) -> Iterator[Trace]:
    """The error and each that led to it. Left out are a chat model's, a signal's, and those judged already."""
    seen = {id(error), id(caller_is_handling)}
    waiting = [error]
    while waiting:
        same_request = [waiting.pop()]
        earlier: list[BaseException] = []
        for member in same_request:  # It grows as it is read.
            for cause in _causes_of(member):
                if id(cause) in seen or _catcher_of(cause) == "agent_runtime":
                    continue
                seen.add(id(cause))
                if _is_lower_error(cause, member):
                    same_request.append(cause)
                else:
                    earlier.append(cause)
        trace = Trace(same_request)
        if isinstance(same_request[0], SignalTimeout):
            waiting += earlier
        elif not trace.is_of_a_chat_model():
            yield trace
            waiting += earlier


def names_of(error: BaseException) -> set[tuple[str, str]]:
    """The package and name of its class, and of each base class."""
    return {(_package(cls.__module__), cls.__name__) for cls in type(error).__mro__}


def _causes_of(error: BaseException) -> list[BaseException]:
    """`raise ... from None` hides an earlier time-out from a traceback, but it still happened."""
    candidates = [error.__cause__, error.__context__, _get(error, "reason"), *error.args]
    if isinstance(error, BaseExceptionGroup):
        candidates += error.exceptions
    return [candidate for candidate in candidates if isinstance(candidate, BaseException)]


def _is_lower_error(cause: BaseException, error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):
        return False
    if cause.__traceback__ is None:  # It was never raised, only wrapped.
        return _package(type(error).__module__) in _LIBRARIES
    # A time-out in asyncio comes from the cancel that it sent, whose traceback shows what was being awaited.
    return _catcher_of(cause) in _LIBRARIES or isinstance(cause, asyncio.CancelledError)


def _catcher_of(error: BaseException) -> str | None:
    """The package whose code caught it."""
    if error.__traceback__ is None:
        return None
    return _package_of(error.__traceback__.tb_frame)


def _responses_in(frame: FrameType) -> list[Any]:
    variables = frame.f_locals
    history = variables.get("history")
    values = list(variables.values())
    if type(history) is list:
        values += history
    return [
        value
        for value in values
        if type(value).__name__ in _RESPONSE_CLASSES and _package(type(value).__module__) in _HTTP_CLIENTS
    ]


def _history_of(response: Any) -> list[Any]:
    history = _get(response, "history")
    if isinstance(history, list | tuple):
        return list(history)
    return []


def _replies_among(responses: list[Any], default_method: str | None) -> list[Reply]:
    replies = [_as_reply(response, default_method) for response in responses]
    return [reply for reply in replies if reply is not None]


def _as_reply(response: Any, default_method: str | None) -> Reply | None:
    """`response` may also be an error, since SDKs put the status on theirs."""
    for name in ("status_code", "http_status", "status"):
        status = _get(response, name)
        if isinstance(status, int) and 200 <= status < 600:
            headers = _headers_of(response)
            method = _method_of(response) or default_method
            return Reply(method, status, "retry-after" in headers, headers.get("location"))
    return None


def _headers_of(response: Any) -> dict[str, str]:
    """By their names in lower case."""
    headers = _get(response, "headers") or _get(_get(response, "response"), "headers")
    if not _get(headers, "items"):
        return {}
    return {str(key).lower(): str(value) for key, value in headers.items()}


def _method_of(holder: Any) -> str | None:
    """Of a request, or of a response, connection or error that knows its request."""
    if _package(type(holder).__module__) == "urllib" and _get(holder, "get_method"):
        return str(holder.get_method()).upper()
    response = _get(holder, "response")
    requests = (_get(holder, "request"), _get(holder, "request_info"), _get(response, "request"))
    for one in (holder, *requests, _get(holder, "fp"), _get(holder, "_original_response")):
        method = _get(one, "method") or _get(one, "_method")
        if isinstance(method, str):
            return method.upper()
    return None


def _get(holder: Any, name: str) -> Any:
    """Some of these are properties that raise when they are not set."""
    try:
        return getattr(holder, name, None)
    except Exception:
        return None


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", ""))


def _package_of(frame: FrameType) -> str:
    return _package(_module_of(frame))


def _package(module: str) -> str:
    root = module.partition(".")[0]
    return _SAME_PACKAGE.get(root, root)
