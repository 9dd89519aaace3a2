"""The tools that a graph can reach. A graph does not list them, so its nodes' code is followed to them."""

import gc
import inspect
import sys
import warnings
from asyncio import AbstractEventLoop
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from contextvars import Context
from logging import Logger
from threading import Thread
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool

from agent_runtime.context import policies
from agent_runtime.context.policies import Policies
from agent_runtime.registry.definition.controls import Limit
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.errors import DefinitionError, suggestion

PASSES_BY = "Its class overrides invoke or run, so its calls are not journalled. Put its work in _run or _arun."

_MAX_OBJECTS = 100_000  # The nearest are looked at first.
_PLAIN = (str, bytes, int, float, type(None))
_LIBRARIES = ("agent_runtime", "langchain", "langgraph", "langsmith", "pydantic", "sqlalchemy", "httpx", "openai")


def tools_in(graph: object) -> list[Definition | BaseTool]:
    return _reachable_from(graph)


def names_in(graph: object) -> set[str]:
    return _names_of(_reachable_from(graph))


def descriptions_in(graph: object) -> dict[str, str]:
    return {tool.name: tool.description for tool in _reachable_from(graph)}


def unjournalled_in(graph: object) -> list[str]:
    """Of the tools that it calls itself. One that is the handler of a registry tool is journalled as that."""
    found = _reachable_from(graph)
    handlers = [one.handler for one in found if isinstance(one, Definition)]
    plain = [one for one in found if isinstance(one, BaseTool) and not any(one is handler for handler in handlers)]
    return [tool.name for tool in plain if passes_the_journal_by(tool)]


def passes_the_journal_by(tool: BaseTool) -> bool:
    """Whether its class has a way of its own to be called, which never comes to `BaseTool.run`."""
    for name in ("invoke", "ainvoke", "run", "arun"):
        method = inspect.unwrap(getattr(type(tool), name))
        goes_on = {"invoke", "ainvoke", "run", "arun"}.intersection(_names_in(method.__code__))
        if _is_users(method.__module__) and not goes_on:
            return True
    return False


def _names_of(found: list[Definition | BaseTool]) -> set[str]:
    return {one.name for one in found} | {one.wire_name for one in found if isinstance(one, Definition)}


def checked_policies(given: object, graph: object) -> Policies:
    """A name that matches no tool is only warned of, since a node may make its tools as it runs."""
    checked = policies.checked(given)
    if not checked:
        return checked
    found = _reachable_from(graph)
    for tool in found:
        if isinstance(tool, BaseTool) and tool.name in checked and passes_the_journal_by(tool):
            raise DefinitionError(f"No policy can hold for {tool.name!r}. {PASSES_BY}")
        _check_limits(tool, checked.get(tool.name, {}).get("limits", ()))
    names = _names_of(found)
    for name in sorted(checked.keys() - names):
        for tool in found:
            if _name_on_its_server(tool) == name and not _names_of([tool]) & checked.keys():
                raise DefinitionError(
                    f"policies names {name!r}, but that MCP tool is called {tool.name!r} here, and would run without "
                    f"it. With several servers, a tool's name starts with its server's. Write {tool.name!r} instead."
                )
        warnings.warn(
            f"policies names {name!r}, but no such tool was found in the graph. {suggestion(name, sorted(names))} "
            "It holds only if a node makes a tool of that name.",
            stacklevel=3,
        )
    return checked


def _name_on_its_server(tool: Definition | BaseTool) -> object:
    if isinstance(tool, Definition) and tool.origin.tool.get("class") == "MCPTool":
        return tool.origin.tool["conf"].get("tool")
    return None


def _check_limits(tool: Definition | BaseTool, limits: Sequence[Limit]) -> None:
    """A misspelt `by` would put every call into one bucket."""
    if not limits:
        return
    arguments = [*tool.schema.properties, *tool.fixed] if isinstance(tool, Definition) else list(tool.args)
    for name in filter(None, (name for limit in limits for name in (limit.sum, limit.by))):
        if arguments and not {name, name.split(".")[0]}.intersection(arguments):
            raise DefinitionError(
                f"Tool {tool.name!r}, key 'limits': it has no argument {name!r}. {suggestion(name, arguments)}"
            )


def models_in(graph: object) -> list[BaseChatModel]:
    return held_by_graph(graph, BaseChatModel)


def middleware_in(graph: object) -> list[AgentMiddleware[Any, Any, Any]]:
    return held_by_graph(graph, AgentMiddleware)


def held_by_graph(graph: object, kind: type) -> list[Any]:
    """What the whole process shares is not looked into, since it leads to other apps."""
    shared = (BaseChatModel, Logger, AbstractEventLoop, Context, FrameType, Thread)  # A model shares its HTTP client.
    return _reachable_from(graph, kind, closed=shared)


def _reachable_from(graph: object, *kinds: type, closed: tuple[type, ...] = ()) -> list[Any]:
    """Left out, the kinds are those of tools."""
    kinds = kinds or (Definition, BaseTool)
    found = []
    seen: dict[int, object] = {}  # The values keep the ids from being used again.
    waiting = deque([graph])
    while waiting and len(seen) < _MAX_OBJECTS:
        one = waiting.popleft()
        if type(one) in _PLAIN or id(one) in seen:
            continue
        seen[id(one)] = one
        if issubclass(type(one), kinds):
            found.append(one)
        if type(one) is Definition:
            waiting.append(one.handler)
        elif not issubclass(type(one), closed):
            waiting.extend(_held_by(one))
    return found


def only_one_named(name: str, graph: object) -> Definition | None:
    """With two of one name that settle differently, neither can be trusted to speak for a call."""
    definitions = [one for one in _reachable_from(graph) if isinstance(one, Definition)]
    found = [one for one in definitions if name in (one.name, one.wire_name)]
    if found and all((one.reconcile, one.on_crash) == (found[0].reconcile, found[0].on_crash) for one in found):
        return found[0]
    return None


def _held_by(one: Any) -> list[Any]:
    kind = type(one)  # Not `isinstance`, which a proxy may answer by running code.
    if kind is FunctionType:
        return list(_used_by(one))
    if issubclass(kind, type) and _is_users(one.__module__):
        return [*vars(one).values(), *one.__bases__]
    if issubclass(kind, type | ModuleType):
        return []
    return gc.get_referents(one)


def _used_by(function: FunctionType) -> Iterator[Any]:
    yield function.__defaults__
    yield function.__kwdefaults__
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable has no value yet.
            yield cell.cell_contents
    if not _is_users(function.__module__):
        return
    names = set(_names_in(function.__code__))
    namespaces = [function.__globals__, *(vars(sys.modules[name]) for name in names if _is_users_module(name))]
    for namespace in namespaces:  # It grows as it is read, so that `shop.tools` is found as `tools` is.
        for value in (namespace[name] for name in names if name in namespace):
            if type(value) is not ModuleType:
                yield value
            elif _is_users(value.__name__) and all(vars(value) is not known for known in namespaces):
                namespaces.append(vars(value))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_users_module(name: str) -> bool:
    return isinstance(sys.modules.get(name), ModuleType) and _is_users(name)


def _is_users(module: object) -> bool:
    package = str(module).partition(".")[0]
    return package not in sys.stdlib_module_names and not package.startswith(_LIBRARIES)
