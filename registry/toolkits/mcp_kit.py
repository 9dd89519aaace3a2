"""An MCP server's tools as a toolkit."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agent_runtime.registry.classes.base import check_keys
from agent_runtime.registry.classes.mcp_server import keys_of
from agent_runtime.registry.definition.definition import Origin
from agent_runtime.registry.definition.entries import SCHEMA_KEYS
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.files import documents
from agent_runtime.registry.parsing import POLICY_KEYS, parse
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits import mcp_configs
from agent_runtime.registry.toolkits.mcp_configs import Configured

_log = logging.getLogger("agent_runtime.registry")


def mcp(server: Mapping[str, Any] | str | os.PathLike[str], *, name: str = "mcp") -> Toolkit:
    """The tools of an MCP server, with its instructions as guidelines. The server is started or reached now.

    `server` is a URL, one server's settings (`command`, `args`, `env`, or `url`, `headers`, `auth`), or a client's
    configuration, such as `{"mcpServers": {...}}`, as a dict or the path of its file.
    With several servers, a tool's name starts with its server's.
    """
    if isinstance(server, Mapping):
        return from_settings(server, Path.cwd(), name)
    if isinstance(server, str) and server.startswith(("http://", "https://")):
        return from_settings({"url": server}, Path.cwd(), name)
    path = Path(server).expanduser().resolve()
    text = documents.read_text(path)
    found = documents.parse(path, text)
    if len(found) != 1 or not isinstance(found[0], dict):
        raise documents.FileError(path, None, "it must hold one mapping, with the key 'mcpServers' or 'servers'.")
    try:
        return from_settings(found[0], path.parent, name)
    except DefinitionError as error:
        raise documents.FileError(path, documents.line_of(text, None, error.key), str(error)) from None


def from_settings(config: Mapping[str, Any], folder: Path, name: str = "mcp") -> Toolkit:
    if isinstance(config.get("name"), str):
        name = config["name"]
    servers = mcp_configs.servers_in(config, name)
    guards = (config.keys() - servers.keys()) & {"only", "exclude", "configure", *POLICY_KEYS}
    if any(settings is config for settings in servers.values()):
        guards -= {"timeout", "enabled"}
    if guards:
        raise DefinitionError(
            f"{min(guards)!r} is not a setting of a server. Use the toolkit's only, exclude or configure."
        )
    tools: list[dict[str, Any]] = []
    guidelines = []
    for label, settings in servers.items():
        try:
            configured = mcp_configs.configured(settings, config, folder)
            found, instructions = _tools(configured, folder) if configured else ([], "")
        except DefinitionError as error:
            raise DefinitionError(f"MCP server {label!r}: {error}", key=error.key or label) from None
        if len(servers) > 1:
            found = [tool | {"name": f"{label}_{tool['name']}"} for tool in found]
        tools += found
        guidelines.append(instructions)
    if len(servers) == 1:
        name = next(iter(servers))
    return Toolkit(name, tools, guidelines="\n\n".join(filter(None, guidelines)))


def from_entry(entry: Mapping[str, Any], folder: Path) -> Toolkit:
    """Settings, or an MCPTool whose conf lists `allowedTools`, and whose other keys then hold for each of them."""
    if "conf" not in entry:
        return from_settings(entry, folder)
    auth = {}
    if entry.get("auth") and "command" not in entry["conf"]:
        auth["auth"] = entry["auth"]
    toolkit = from_settings({**auth, **entry["conf"], "name": entry.get("name") or "mcp"}, folder)
    own = ("name", "display_name", "description", "class", "tool_class", "conf", "auth", *SCHEMA_KEYS)
    for name in toolkit:
        toolkit = toolkit.configure(name, **{key: value for key, value in entry.items() if key not in own})
    toolkit.guidelines = "\n\n".join(filter(None, [entry.get("description"), toolkit.guidelines]))
    return toolkit


def _tools(configured: Configured, folder: Path) -> tuple[list[dict[str, Any]], str]:
    allowed = [_allowed(entry) for entry in configured.allowed or ()]
    listed: dict[str, dict[str, Any]] = {}
    instructions = ""
    if configured.allowed is None or not all("inputSchema" in entry["tool"] for entry in allowed):
        listed, instructions = configured.server.listing()
    if configured.allowed is None:
        allowed = [{"tool": tool} for tool in listed.values()]
    _warn_of_slips(configured.disabled, listed)
    tools = []
    for entry in allowed:
        described, name = entry["tool"], entry["tool"]["name"]
        if name in configured.disabled:
            continue
        if "inputSchema" not in described and name not in listed:
            raise DefinitionError(f"it has no tool {name!r}. {suggestion(name, listed)}")
        tool = {"name": name, "class": "MCPTool", "conf": {"server": configured.server, "tool": name}}
        tool |= keys_of(listed.get(name, {}) | described)
        tool["description"] = "\n\n".join(filter(None, [tool["description"], entry.get("instruction")]))
        tool["fixed"] = entry.get("argOverrides") or {}
        if configured.timeout:
            tool["timeout"] = configured.timeout
        try:
            parse(Origin(tool, {}, folder))
        except DefinitionError as error:
            if configured.allowed is not None:
                raise
            # One broken schema must not cost the server's other tools.
            _log.warning("An MCP tool is left out. %s", error)
        else:
            tools.append(tool)
    return tools, instructions


def _allowed(entry: str | Mapping[str, Any]) -> dict[str, Any]:
    """In Oracle's spelling, which has what a server would list under `tool`."""
    if isinstance(entry, str):
        return {"tool": {"name": entry}}
    check_keys(entry, ("name", "tool", "instruction", "argOverrides"))
    tool = entry.get("tool", {"name": entry.get("name")})
    if not isinstance(tool, Mapping) or not isinstance(tool.get("name"), str):
        raise DefinitionError(
            "an allowed tool needs a 'name', or a 'tool' that is a dict with one.", key="allowedTools"
        )
    return {**entry, "tool": {key: value for key, value in tool.items() if value is not None}}


def _warn_of_slips(disabled: list[str], listed: Mapping[str, Any]) -> None:
    """No error, since a client keeps the names of tools that its server has dropped."""
    for name in disabled:
        if listed and name not in listed:
            _log.warning("The disabled MCP tool %r is not one of its server's. %s", name, suggestion(name, listed))
