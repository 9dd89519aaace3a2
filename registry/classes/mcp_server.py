"""An MCP server as its settings describe it."""

import json
import os
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agent_runtime.registry.classes.base import check_keys, needs_extra, positive
from agent_runtime.registry.classes.http_auth import Auth
from agent_runtime.registry.context import Attempt, Call, active_attempt
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError

if TYPE_CHECKING:
    from agent_runtime.registry.classes.mcp_session import Session

_STDIO_KEYS = ("command", "args", "env", "cwd")
_HTTP_KEYS = ("url", "endpoint", "headers", "auth")
_SHARED_KEYS = ("transport", "type", "connect_timeout")
_TRANSPORTS = {True: ("stdio",), False: ("http", "streamablehttp")}

_sessions: "weakref.WeakValueDictionary[str, Session]" = weakref.WeakValueDictionary()


class Server:
    def __init__(self, settings: Mapping[str, Any], folder: Path) -> None:
        self._is_stdio = "command" in settings
        self._settings = settings = {key: value for key, value in settings.items() if value is not None}
        if not self._is_stdio and not (settings.get("url") or settings.get("endpoint")):
            raise DefinitionError("an MCP server needs a 'command' to start it, or a 'url'.")
        if self._is_stdio:
            check_keys(settings, [*_STDIO_KEYS, *_SHARED_KEYS], required=["command"])
        else:
            check_keys(settings, [*_HTTP_KEYS, *_SHARED_KEYS])
        for key, kind in (("args", list), ("env", dict), ("headers", dict)):
            if not isinstance(settings.get(key, kind()), kind):
                raise DefinitionError(f"the setting {key!r} must be a {kind.__name__}.", key=key)
        transport = settings.get("transport") or settings.get("type")
        if transport and "".join(filter(str.isalpha, str(transport).lower())) not in _TRANSPORTS[self._is_stdio]:
            raise DefinitionError(
                f"the transport {transport!r} does not fit. Use stdio with a command, or http with a url."
            )
        if not find_spec("mcp"):
            raise DefinitionError(needs_extra("An MCP server", "mcp"))
        self._timeout = positive(settings, "connect_timeout", 60.0)
        self._auth = Auth(settings.get("auth"))
        self._folder = folder
        self._kept: Session | None = None

    def session(self, variables: Mapping[str, Any]) -> "Session":
        """One for all the tools whose settings come to the same. It ends when none of them is left."""
        from agent_runtime.registry.classes.mcp_session import Session

        filled = templates.fill_settings(self._settings, variables)
        if self._is_stdio:
            where = {
                "command": filled["command"],
                "args": [_command_argument(arg) for arg in filled.get("args", ())],
                "env": {name: str(value) for name, value in filled.get("env", {}).items()},
                "cwd": str(self._folder / filled.get("cwd", "")),
            }
        else:
            where = {"url": filled.get("url") or filled["endpoint"], "headers": filled.get("headers", {})}
        key = json.dumps([where, filled.get("auth")], sort_keys=True)
        self._kept = session = _sessions.setdefault(
            key, Session(where, partial(self._auth.headers, dict(variables)), self._timeout)
        )
        return session

    def close(self) -> None:
        if self._kept is not None:
            self._kept.close()

    def listing(self) -> tuple[dict[str, Any], str]:
        """The server's tools by name, and its instructions."""
        with _at_registration():
            tools, instructions = self.session({}).list_tools()
        return {tool.name: tool for tool in tools}, instructions


def keys_of(listed: Any) -> dict[str, Any]:
    """What a server says of a tool, as the keys of our dict."""
    hints = listed.annotations
    keys = {"description": listed.description or "", "inputSchema": listed.input_schema}
    if hints is not None and hints.read_only_hint:
        keys["read_only"] = True
    elif hints is not None and hints.idempotent_hint:
        keys["on_crash"] = "retry"
    return keys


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
