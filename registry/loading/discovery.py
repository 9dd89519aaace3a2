"""The tools that a Python file holds."""

import inspect
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from langchain_core.tools import BaseTool

from agent_runtime.registry.definition import entries
from agent_runtime.registry.definition.entries import SCHEMA_KEYS
from agent_runtime.registry.definition.holders import definitions_of
from agent_runtime.registry.toolkit import Toolkit, sources_of, unfiltered


def found_in(module: ModuleType) -> Iterator[Any]:
    """Each top-level tool or group of tools. A plain function is a handler, and is a tool only once decorated.

    A tool or toolkit that a group holds is taken from that group, which may have guarded it or filtered it out.
    """
    values = [_registry_of(value) for name, value in vars(module).items() if not name.startswith("_")]
    groups = [value for value in values if _is_group(value)]
    members = [member for group in groups for member in _members(group)]
    singles = [value for value in values if not _is_group(value) and _is_tool(value, module)]
    toolkits = [value for value in [*groups, *members] if isinstance(value, Toolkit)]
    taken = {id(member) for member in members} | {id(source) for kit in toolkits for source in sources_of(kit)}
    taken |= {id(type(tool)) for tool in [*members, *singles]}
    taken |= {id(tool.get("handler")) for tool in [*members, *singles] if type(tool) is dict}
    registered = {d.origin.toolkit for group in groups if _is_registry(group) for d in definitions_of(group)}
    for group in groups:
        if id(group) not in taken and not (isinstance(group, Toolkit) and (group.name, group.guidelines) in registered):
            yield group
    names = {member.get("name") for member in members if type(member) is dict} - {None}
    for tool in singles:
        if isinstance(tool, Mapping):
            name = tool.get("name")
        else:
            name = getattr(tool, "name", None)
        if id(tool) not in taken and name not in names:
            yield tool


def _is_registry(value: Any) -> bool:
    return hasattr(type(value), "as_tools")


def _registry_of(value: Any) -> Any:
    """An agent stands for its tools."""
    tools = inspect.getattr_static(value, "tools", None)
    if _is_registry(tools) and not inspect.ismodule(value):
        return tools
    return value


def _is_group(value: Any) -> bool:
    if isinstance(value, Toolkit) or _is_registry(value):
        return True
    items = value
    if type(value) is dict and not entries.is_one_tool(value):
        items = list(value.values())
    return isinstance(items, list | tuple) and any(
        _is_dict_tool(item) or isinstance(item, BaseTool | Toolkit) or _is_registry(item) for item in items
    )


def _members(group: Any) -> Iterator[Any]:
    if isinstance(group, Toolkit):
        group = unfiltered(group)
    if isinstance(group, Mapping):
        group = group.values()
    for member in group:
        yield member
        if isinstance(member, Toolkit):
            yield from _members(member)


def _is_tool(value: Any, module: ModuleType) -> bool:
    if not inspect.isclass(value):
        return (
            isinstance(value, BaseTool)
            or _is_dict_tool(value)
            or (not inspect.ismodule(value) and entries.is_tool_object(value))
        )
    if value.__module__ != module.__name__ or inspect.isabstract(value) or getattr(value, "name", None) == "":
        return False  # Imported, or a base for others.
    if issubclass(value, BaseTool):
        return not value.model_fields["name"].is_required()
    return entries.is_tool_object(value)


def _is_dict_tool(value: Any) -> bool:
    """Generous, so that a dict with a misspelt `handler` is reported rather than passed over."""
    if type(value) is not dict:
        return False
    described = "description" in value and "name" in value and any(key in value for key in SCHEMA_KEYS)
    has_body = "handler" in value or "tool_class" in value or {"class", "conf"} <= value.keys()
    # A dict of addresses by name looks like a plugin's MCP servers, so here only their usual key counts.
    is_toolkit = entries.is_toolkit(value) and bool(value.keys() & {"toolkit", "mcpServers", "conf"})
    return described or has_body or is_toolkit or _is_dict_tool(value.get("function"))
