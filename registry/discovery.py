"""The tools that a Python file holds."""

import inspect
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from langchain_core.tools import BaseTool

from agent_runtime.registry import entries
from agent_runtime.registry.parsing import SCHEMA_KEYS
from agent_runtime.registry.toolkit import Toolkit


def found_in(module: ModuleType) -> Iterator[Any]:
    """Each top-level tool or group of tools. A plain function is a handler, and is a tool only once decorated.

    A tool that a group holds is taken from the group, which may have given it other keys or filtered it out.
    """
    values = [value for name, value in vars(module).items() if not name.startswith("_")]
    groups = [value for value in values if _is_group(value)]
    members = [member for group in groups for member in _members(group)]
    singles = [value for value in values if not _is_group(value) and _is_tool(value, module)]
    # A toolkit that was narrowed from another of its name stands in for it.
    toolkits = {group.name: group for group in groups if isinstance(group, Toolkit)}
    yield from (group for group in groups if not isinstance(group, Toolkit) or toolkits[group.name] is group)
    names = {member.get("name") for member in members if isinstance(member, Mapping)} - {None}
    taken = {id(member) for member in members} | {id(type(tool)) for tool in [*members, *singles]}
    taken |= {id(tool.get("handler")) for tool in [*members, *singles] if isinstance(tool, Mapping)}
    for tool in singles:
        if (
            id(tool) not in taken
            and (tool.get("name") if isinstance(tool, Mapping) else getattr(tool, "name", None)) not in names
        ):
            yield tool


def _is_group(value: Any) -> bool:
    if isinstance(value, Toolkit) or hasattr(type(value), "as_tools"):
        return True
    items = list(value.values()) if type(value) is dict and not entries.is_one_tool(value) else value
    return isinstance(items, list | tuple) and any(_is_dict_tool(item) or isinstance(item, BaseTool) for item in items)


def _members(group: Any) -> list[Any]:
    if isinstance(group, Toolkit):
        return list(group._all.values())
    return list(group.values()) if isinstance(group, Mapping) else list(group)


def _is_tool(value: Any, module: ModuleType) -> bool:
    if inspect.isclass(value):
        is_langchain = issubclass(value, BaseTool) and not value.model_fields["name"].is_required()
        return value.__module__ == module.__name__ and (is_langchain or entries.is_tool_object(value))
    return (
        isinstance(value, BaseTool)
        or _is_dict_tool(value)
        or (not inspect.ismodule(value) and entries.is_tool_object(value))
    )


def _is_dict_tool(value: Any) -> bool:
    """Generous, so that a dict with a misspelt `handler` is reported rather than passed over."""
    if type(value) is not dict:
        return False
    described = "description" in value and "name" in value and any(key in value for key in SCHEMA_KEYS)
    return described or "handler" in value or "tool_class" in value or {"class", "conf"} <= value.keys()
