"""An MCP client's configuration, in any client's spelling, as the servers that it names."""

import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_runtime.registry.classes.base import flag, positive
from agent_runtime.registry.classes.mcp_placeholders import Placeholders
from agent_runtime.registry.classes.mcp_server import Server
from agent_runtime.registry.definition import entries, other_formats
from agent_runtime.registry.errors import DefinitionError

# A client keeps its file in such a folder of the workspace.
_CLIENTS_FOLDERS = (".vscode", ".cursor", ".roo", ".gemini", ".kiro", ".amazonq", ".claude", ".claude-plugin")
_COUNTING_MILLISECONDS = (".gemini", ".kiro", ".amazonq")
_MAX_SECONDS = 3600  # Roo and Cline count seconds, and allow no more. So a larger timeout is in milliseconds.
_SPELLINGS = {
    "serverUrl": "url",
    "httpUrl": "url",
    "customHeaders": "headers",
    "excludeTools": "disabledTools",
    "includeTools": "allowedTools",
    "tools": "allowedTools",
    "transportType": "type",
}
# They say how a client shows, watches or trusts a server, and have no bearing here.
_FOR_CLIENTS = ("name", "description", "autoApprove", "alwaysAllow", "trust", "gallery", "version", "dev", "watchPaths")
_SWITCH_SERVERS_OFF = ("mcp.excluded", "excludeMCPServers", "disabledMcpServers", "disabledMcpjsonServers")
_OF_ITS_TOOLS = ("disabled", "enabled", "timeout", "allowedTools", "disabledTools")


@dataclass(frozen=True, slots=True)
class Configured:
    server: Server
    allowed: list[Any] | None
    disabled: list[str]
    timeout: float | None  # Of each call.


def servers_in(config: Mapping[str, Any], name: str) -> dict[str, Mapping[str, Any]]:
    """`name` is for a server whose settings stand alone."""
    other_formats.refuse_known(config)
    servers = entries.mcp_servers_in(config)
    if servers is None:
        return {name: config}
    if not isinstance(servers, Mapping) or not all(isinstance(one, Mapping) for one in servers.values()):
        raise DefinitionError("'mcpServers' maps each server's name to its settings.", key="mcpServers")
    return _without_excluded(dict(servers), config)


def _without_excluded(servers: dict[str, Any], config: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """Some clients switch servers and tools off at the top of their files."""
    for name in [name for key in _SWITCH_SERVERS_OFF for name in _names_under(config, key) or ()]:
        if name in servers:
            servers[name] = {**servers[name], "disabled": True}
    for allowed in (_names_under(config, key) for key in ("mcp.allowed", "allowMCPServers")):
        for name in servers.keys() - allowed if allowed is not None else ():
            servers[name] = {**servers[name], "disabled": True}
    for key in ("excludeTools", "disabledTools", "tools.exclude"):
        if _names_under(config, key):
            raise DefinitionError(f"{key!r} is not read at the top. Put it in its server's settings.", key=key)
    return servers


def _names_under(config: Mapping[str, Any], dotted: str) -> list[str] | None:
    found: Any = config
    for key in dotted.split("."):
        found = found.get(key) if isinstance(found, Mapping) else None
    return list(map(str, found)) if isinstance(found, list) else None


def configured(settings: Mapping[str, Any], config: Mapping[str, Any], folder: Path) -> Configured | None:
    """None for a server that is switched off."""
    if flag(settings, "disabled", False) or not flag(settings, "enabled", True):
        return None
    settings = _in_our_spelling(settings)
    if settings.pop("sandboxEnabled", False):
        raise DefinitionError("'sandboxEnabled' asks for a sandbox, and there is none here.", key="sandboxEnabled")
    client = next((one for one in (folder, folder.parent) if one.name in _CLIENTS_FOLDERS), None)
    workspace = client.parent if client else folder
    if isinstance(settings.get("command"), str) and not settings.get("args"):
        settings |= _command_line(settings["command"], workspace)
    timeout = positive(settings, "timeout", 1.0) if settings.get("timeout") else None
    if timeout and (timeout > _MAX_SECONDS or (client and client.name in _COUNTING_MILLISECONDS)):
        timeout /= 1000
    allowed = settings.get("allowedTools", ["*"])
    if not isinstance(allowed, list) or not all(isinstance(one, str | Mapping) for one in allowed):
        raise DefinitionError("'allowedTools' must be a list of names, or of dicts with a 'name'.", key="allowedTools")
    disabled = settings.get("disabledTools") or []
    if not isinstance(disabled, list) or not all(isinstance(one, str) for one in disabled):
        raise DefinitionError("'disabledTools' must be a list of names.", key="disabledTools")
    own = {key: value for key, value in settings.items() if key not in (*_FOR_CLIENTS, *_OF_ITS_TOOLS)}
    server = Server(own, Placeholders(workspace, _input_defaults(config)))
    return Configured(server, None if "*" in allowed else allowed, disabled, timeout)


def _in_our_spelling(settings: Mapping[str, Any]) -> dict[str, Any]:
    ours: dict[str, Any] = {}
    for key, value in settings.items():
        if key == "transport" and isinstance(value, Mapping):
            ours |= value
        elif ours.setdefault(_SPELLINGS.get(key, key), value) != value:
            raise DefinitionError(f"{key!r} is another name for a setting that is there already. Keep one.", key=key)
    return ours


def _command_line(command: str, workspace: Path) -> dict[str, Any]:
    """Cursor takes a whole command line as the command. A path with a space in it is still one word."""
    if " " not in command or shutil.which(workspace / command) or command.startswith("${"):
        return {}
    try:
        program, *args = shlex.split(command)
    except ValueError:
        return {}
    return {"command": program, "args": args}


def _input_defaults(config: Mapping[str, Any]) -> dict[str, str]:
    holder = config["mcp"] if isinstance(config.get("mcp"), Mapping) else config
    inputs = holder.get("inputs")
    if not isinstance(inputs, list):
        return {}
    return {
        str(one.get("id")): str(one["default"]) for one in inputs if isinstance(one, Mapping) and one.get("default")
    }
