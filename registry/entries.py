"""Everything that can stand for a tool, as the one kind of dict."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from langchain_core.tools import BaseTool

from agent_runtime.registry.errors import DefinitionError


def as_dict(tool: object, name: str | None = None) -> dict[str, Any]:
    """`name` is the key under which the tool was listed, if it was."""
    if isinstance(tool, Mapping):
        entry = dict(tool)
        if isinstance(inner := entry.get("function"), Mapping) and entry.get("type", "function") == "function":
            del entry["function"]  # OpenAI's wrapper. Our keys may stand inside it or beside it.
            entry = {**inner, **entry}
    elif isinstance(tool, BaseTool) or callable(tool):
        entry = {"handler": tool}
    else:
        called = "A tool" if name is None else f"Tool {name!r}"
        raise DefinitionError(f"{called} must be a dict, a function or a LangChain tool, not {tool!r:.60}.")
    if name is not None and entry.get("name") not in (None, name):
        raise DefinitionError(
            f"Tool {name!r}, key 'name': it says {entry['name']!r}. Make the two agree, or leave it out."
        )
    if entry.get("name") is None:
        entry["name"] = name if name is not None else _own_name(entry.get("handler"))
    return entry


def dicts_in(tools: object) -> Iterator[dict[str, Any]]:
    """The tools in a dict of them by name, in a list of them, or the one tool that was given alone."""
    if isinstance(tools, Mapping) and not is_one_tool(tools):
        yield from (as_dict(tool, name) for name, tool in tools.items())
    elif isinstance(tools, Iterable) and not isinstance(tools, Mapping | BaseTool | str | bytes):
        yield from map(as_dict, tools)
    else:
        yield as_dict(tools)


def is_one_tool(mapping: Mapping[str, Any]) -> bool:
    return any(isinstance(mapping.get(key), str) for key in ("name", "description", "type", "class", "handler"))


def _own_name(handler: object) -> str | None:
    if isinstance(handler, BaseTool):
        return handler.name
    name = getattr(getattr(handler, "func", handler), "__name__", None)
    return None if name == "<lambda>" else name
