"""An MCP server's tools as a toolkit."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agent_runtime.registry.classes.base import check_keys
from agent_runtime.registry.classes.mcp_server import Server, keys_of
from agent_runtime.registry.definition.definition import Origin
from agent_runtime.registry.definition.entries import SCHEMA_KEYS
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.files import documents
from agent_runtime.registry.parsing import POLICY_KEYS, parse
from agent_runtime.registry.toolkit import Toolkit

_CLIENTS_KEYS = ("disabled", "autoApprove", "alwaysAllow", "description")  # What other clients keep beside a server.

_log = logging.getLogger("agent_runtime.registry")


def mcp(server: Mapping[str, Any] | str | os.PathLike[str], *, name: str = "mcp") -> Toolkit:
    """The tools of an MCP server, with its instructions as guidelines. The server is started or reached now.

    `server` is a URL, one server's settings (`command`, `args`, `env`, or `url`, `headers`, `auth`), or the usual
    `{"mcpServers": {...}}`, as a dict or the path of its file.
    With several servers, a tool's name starts with its server's.
    """
    if isinstance(server, Mapping):
        return from_settings({"name": name, **server}, Path.cwd())
    if isinstance(server, str) and server.startswith(("http://", "https://")):
        return from_settings({"name": name, "url": server}, Path.cwd())
    path = Path(server).expanduser().resolve()
    found = documents.parse(path, documents.read_text(path))
    if len(found) != 1 or not isinstance(found[0], dict):
        raise documents.FileError(path, None, "it must hold one mapping, with the key 'mcpServers'.")
    return from_settings({"name": name, **found[0]}, path.parent)


def from_settings(settings: Mapping[str, Any], folder: Path) -> Toolkit:
    name = settings.get("name", "mcp")
    guards = settings.keys() & {"only", "exclude", "configure", *POLICY_KEYS}
    if guards:
        raise DefinitionError(
            f"{min(guards)!r} is not a setting of a server. Use the toolkit's only, exclude or configure."
        )
    servers = settings.get("mcpServers", {name: {key: value for key, value in settings.items() if key != "name"}})
    if not isinstance(servers, Mapping) or not all(isinstance(one, Mapping) for one in servers.values()):
        raise DefinitionError("'mcpServers' maps each server's name to its settings.", key="mcpServers")
    tools: list[dict[str, Any]] = []
    guidelines = []
    for label, one in servers.items():
        if one.get("disabled"):
            continue
        try:
            found, instructions = _tools(one, folder)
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


def _tools(settings: Mapping[str, Any], folder: Path) -> tuple[list[dict[str, Any]], str]:
    server = Server({k: v for k, v in settings.items() if k not in (*_CLIENTS_KEYS, "allowedTools")}, folder)
    listed, instructions = server.listing()
    tools = []
    allowed = settings.get("allowedTools")
    if "allowedTools" in settings and not (
        isinstance(allowed, list) and all(isinstance(one, str | Mapping) for one in allowed)
    ):
        raise DefinitionError("'allowedTools' must be a list of names, or of dicts with a 'name'.", key="allowedTools")
    wanted = listed if allowed is None else allowed
    for entry in wanted:
        if isinstance(entry, str):
            entry = {"name": entry}
        check_keys(entry, ("name", "instruction", "argOverrides"), required=["name"])
        name = entry["name"]
        if name not in listed:
            raise DefinitionError(f"it has no tool {name!r}. {suggestion(name, listed)}")
        tool = {"name": name, "class": "MCPTool", "conf": {"server": server, "tool": name}, **keys_of(listed[name])}
        tool["description"] = "\n\n".join(filter(None, [tool["description"], entry.get("instruction")]))
        tool["fixed"] = entry.get("argOverrides") or {}
        try:
            parse(Origin(tool, {}, folder))
        except DefinitionError as error:
            if allowed is not None:
                raise
            # One broken schema must not cost the server's other tools.
            _log.warning("An MCP tool is left out. %s", error)
        else:
            tools.append(tool)
    return tools, instructions
