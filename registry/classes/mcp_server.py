"""An MCP server as its settings describe it."""

import io
import json
import os
import threading
import weakref
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotenv import dotenv_values

from agent_runtime.registry.classes.base import check_keys, needs_extra, positive
from agent_runtime.registry.classes.http_auth import Auth
from agent_runtime.registry.classes.http_request import header_texts
from agent_runtime.registry.classes.mcp_placeholders import Placeholders
from agent_runtime.registry.context import Attempt, Call, active_attempt
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError
from agent_runtime.registry.files import documents
from agent_runtime.registry.schema.results import as_text
from agent_runtime.registry.schema.subschemas import Json

if TYPE_CHECKING:
    from agent_runtime.registry.classes.mcp_session import Session

_STDIO_KEYS = ("command", "args", "env", "envFile", "cwd")
_HTTP_KEYS = ("url", "endpoint", "headers", "auth")
_SHARED_KEYS = ("transport", "type", "connect_timeout")
_TRANSPORTS = {True: ("stdio", "local"), False: ("http", "streamablehttp", "remote")}
_KEPT_SESSIONS = 32  # Of one server, for runs with different variables.
_SHORTEST_SECRET = 8

_sessions: "weakref.WeakValueDictionary[str, Session]" = weakref.WeakValueDictionary()
_sessions_lock = threading.RLock()


class Server:
    def __init__(self, settings: Mapping[str, Any], placeholders: Placeholders) -> None:
        self._is_stdio = "command" in settings
        self._settings = settings = {key: value for key, value in settings.items() if value is not None}
        if not self._is_stdio and not (settings.get("url") or settings.get("endpoint")):
            raise DefinitionError("an MCP server needs a 'command' to start it, or a 'url'.")
        if "headersHelper" in settings:
            raise DefinitionError("'headersHelper' is not run. Give 'headers' or 'auth' instead.", key="headersHelper")
        if self._is_stdio:
            check_keys(settings, [*_STDIO_KEYS, *_SHARED_KEYS], required=["command"])
        else:
            settings = {key: value for key, value in settings.items() if value not in ({}, [])}
            check_keys(settings, [*_HTTP_KEYS, *_SHARED_KEYS], required=settings.keys() & {"url", "endpoint"})
        for key, kind in (("args", list), ("env", dict), ("headers", dict), ("envFile", str)):
            if not isinstance(settings.get(key, kind()), kind):
                raise DefinitionError(f"the setting {key!r} must be a {kind.__name__}.", key=key)
        _check_transport(settings.get("transport") or settings.get("type"), is_stdio=self._is_stdio)
        if not find_spec("mcp"):
            raise DefinitionError(needs_extra("An MCP server", "mcp"))
        placeholders.check(settings)
        self._timeout = positive(settings, "connect_timeout", 60.0)
        self._auth = Auth(settings.get("auth"))
        self._placeholders = placeholders
        self._kept: deque[Session] = deque(maxlen=_KEPT_SESSIONS)

    def session(self, variables: Mapping[str, Any]) -> "Session":
        """One for all the tools whose settings come to the same, so no two tokens share one. Unused, it ends."""
        from agent_runtime.registry.classes.mcp_session import Session

        filled = self._placeholders.fill(self._settings, variables)
        if self._is_stdio:
            where = self._process(filled)
        else:
            where = {"url": filled.get("url") or filled["endpoint"], "headers": header_texts(filled.get("headers", {}))}
        auth = filled.get("auth") or {}
        with _sessions_lock:
            key = json.dumps([where, auth], sort_keys=True, default=str)
            session = _sessions.setdefault(key, Session(where, partial(self._auth.headers_for, auth), self._timeout))
            if session not in self._kept:
                self._kept.append(session)
        return session

    def close(self) -> None:
        for session in list(self._kept):
            session.close()

    def listing(self) -> tuple[dict[str, Json], str]:
        """The server's tools by name, and its instructions."""
        if self._placeholders.needs_a_run(self._settings):
            raise DefinitionError(
                "its settings use a run's variables, so its tools cannot be listed before there is a run. Give each "
                "one's schema, as in allowedTools: [{tool: {name: ..., description: ..., inputSchema: ...}}]."
            )
        with _at_registration():
            tools, instructions = self.session({}).list_tools()
        return {tool["name"]: tool for tool in tools}, instructions

    def _process(self, filled: Json) -> Json:
        workspace = self._placeholders.workspace
        env = _read_env_file(workspace / filled["envFile"]) if "envFile" in filled else {}
        env |= {name: as_text(value) for name, value in filled.get("env", {}).items() if value is not None}
        return {
            "command": os.path.expanduser(filled["command"]),
            "args": [_command_argument(arg) for arg in filled.get("args", ())],
            "env": env,
            "cwd": str(workspace / os.path.expanduser(filled.get("cwd", ""))),
        }


def keys_of(listed: Mapping[str, Any]) -> Json:
    """What a server says of a tool, as the keys of our dict."""
    hints = listed.get("annotations") or {}
    keys = {"description": listed.get("description") or "", "inputSchema": listed["inputSchema"]}
    if hints.get("readOnlyHint") is True:
        keys["read_only"] = True
    elif hints.get("idempotentHint") is True:
        keys["on_crash"] = "retry"
    return keys


def _check_transport(transport: object, *, is_stdio: bool) -> None:
    word = "".join(filter(str.isalpha, str(transport).lower()))
    if word == "sse":
        raise DefinitionError(
            "the transport 'sse' is MCP's older one, which is not taken. Give the server's address for streamable "
            "HTTP, which often ends in /mcp, with the type http."
        )
    if transport and word not in _TRANSPORTS[is_stdio]:
        raise DefinitionError(
            f"the transport {transport!r} does not fit. Use stdio with a command, or http with a url."
        )


def _read_env_file(path: Path) -> dict[str, str]:
    try:
        found = dotenv_values(stream=io.StringIO(documents.read_text(path)))
    except DefinitionError as error:
        raise ToolError(f"The envFile {error}") from None
    for name, value in found.items():
        if value and len(value) >= _SHORTEST_SECRET:
            templates.keep_secret(name, value)
    return {name: value for name, value in found.items() if value is not None}


def _command_argument(arg: Any) -> Any:
    if isinstance(arg, os.PathLike):
        return os.fspath(arg)
    return str(arg)


@contextmanager
def _at_registration() -> Iterator[None]:
    token = active_attempt.set(Attempt(Call(), notes_writes=False))  # It keeps the secrets that are read.
    try:
        yield
    except ToolError as error:
        raise DefinitionError(templates.without_secrets(str(error))) from None
    finally:
        active_attempt.reset(token)
