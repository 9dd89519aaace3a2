"""What can be told of a plain LangChain tool without being told: that it only reads, or only runs a sub-agent.

A wrong guess would repeat an effect, so a tool is known by where its code comes from, never by its name alone.
"""

import dis
import inspect
from collections.abc import Callable
from itertools import islice
from types import CodeType, FunctionType
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel

from agent_runtime.context.policies import Policy

_READS: Policy = {"read_only": True, "on_crash": "retry"}
# Started again, its graph goes on from its checkpoint, and that graph's calls are journalled.
CARRIES_ON_INSIDE: Policy = {"on_crash": "retry"}

# Every tool of the first only reads, and every tool of the second touches nothing but the graph's state.
_READING_MODULES = {"langchain.agents.middleware.file_search", "langchain_core.tools.retriever"}
_STATE_MODULES = {
    "langchain.agents.middleware.todo",
    "langchain.agents.middleware.tool_search",
    "langgraph_supervisor.handoff",
    "langgraph_swarm.handoff",
}
_FILES = "deepagents.middleware.filesystem"
_HARMLESS_TOOLS = {
    _FILES: {"ls", "read_file", "glob", "grep"},
    "deepagents.middleware.async_subagents": {"check_async_task", "list_async_tasks"},
    "deepagents.middleware.summarization": {"compact_conversation"},
}
_SUB_AGENTS = "deepagents.middleware.subagents"

# All that a function may use if it is to count as one that only runs a graph, or other tools.
_GRAPH_MAKERS = {"create_agent", "create_react_agent", "create_deep_agent"}
_LIBRARIES = ("langchain.", "langgraph.", "deepagents.")
_VALUE_MODULES = ("langchain_core.messages.", "langgraph.types")
_BUILTINS = {"str", "len", "list", "dict"}
_ATTRIBUTES = {"invoke", "ainvoke", "content", "text", "strip", "tool_call_id", "state", "config"}
_CHANGES = ("STORE_ATTR", "STORE_GLOBAL", "STORE_DEREF", "STORE_SUBSCR", "STORE_SLICE", "DELETE_", "IMPORT_")
_UNKNOWN = object()
_MAX_VALUES = 200


def policy_of(tool: BaseTool) -> Policy:
    if _has_read_only_hint(tool) or _is_tool_search(tool):
        return _READS
    functions = _functions_of(tool)
    if functions and all(_is_harmless(tool.name, function) for function in functions):
        return _READS
    if functions and all(map(_only_runs_a_graph, functions)):
        return CARRIES_ON_INSIDE
    return {}


def touches_only_the_state(tool: BaseTool) -> bool:
    functions = _functions_of(tool)
    return _is_tool_search(tool) or (bool(functions) and all(map(_touches_only_the_state, functions)))


def sub_agents_of(tool: BaseTool) -> dict[str, Any] | None:
    """By name, if the tool is deepagents' `task`."""
    for function in _functions_of(tool):
        if _module_of(function) == _SUB_AGENTS:
            return _sub_agents_in(function)
    return None


def _is_tool_search(tool: BaseTool) -> bool:
    return bool((tool.metadata or {}).get("langchain_tool_search"))


def _functions_of(tool: BaseTool) -> list[Callable[..., Any]]:
    functions = (getattr(tool, "func", None), getattr(tool, "coroutine", None))
    return [function for function in functions if function is not None]


def _module_of(function: Callable[..., Any]) -> str:
    """Not `__module__`, which `functools.wraps` gives to a user's wrapper too."""
    return str(getattr(function, "__globals__", {}).get("__name__"))


def _has_read_only_hint(tool: BaseTool) -> bool:
    """MCP's, where langchain-mcp-adapters or `langchain.mcp` puts it."""
    annotations: Any = tool.metadata
    if annotations and "mcp" in annotations:
        for key in ("mcp", "tool", "annotations"):
            annotations = annotations.get(key) if isinstance(annotations, dict) else None
    if not isinstance(annotations, dict):
        return False
    return annotations.get("readOnlyHint") is True or annotations.get("read_only_hint") is True


def _is_harmless(name: str, function: Callable[..., Any]) -> bool:
    module = _module_of(function)
    return module in _READING_MODULES or name in _HARMLESS_TOOLS.get(module, ()) or _touches_only_the_state(function)


def _touches_only_the_state(function: Callable[..., Any]) -> bool:
    module = _module_of(function)
    if module in _STATE_MODULES:
        return True
    if module != _FILES:
        return False
    backend = type(getattr(inspect.getclosurevars(function).nonlocals.get("self"), "backend", None))
    return (backend.__module__, backend.__name__) == ("deepagents.backends.state", "StateBackend")


def _only_runs_a_graph(function: Callable[..., Any]) -> bool:
    if _module_of(function) == _SUB_AGENTS:
        return _has_only_graphs_for_sub_agents(function)
    used = _all_used_by(function, set())
    return any(map(_is_journalled_work, used)) and all(map(_has_no_effect_of_its_own, used))


def _all_used_by(value: Any, seen: set[int]) -> list[Any]:
    """The values that it comes down to, through containers and the user's own functions."""
    if id(value) in seen:
        return []
    seen.add(id(value))
    if len(seen) > _MAX_VALUES:
        return [_UNKNOWN]
    if isinstance(value, dict):
        parts = list(islice(value.values(), _MAX_VALUES))
    elif isinstance(value, list | tuple):
        parts = list(value[:_MAX_VALUES])
    elif isinstance(value, FunctionType) and not _module_of(value).startswith(_LIBRARIES):
        parts = _used_by(value)
    else:
        return [value]
    return [used for part in parts for used in _all_used_by(part, seen)]


def _used_by(function: FunctionType) -> list[Any]:
    """What its code names. `_UNKNOWN` if it changes anything, or does what is not looked into."""
    code = function.__code__
    if any(isinstance(constant, CodeType) for constant in code.co_consts):
        return [_UNKNOWN]
    if not all(name in _ATTRIBUTES or name in _BUILTINS or name in function.__globals__ for name in code.co_names):
        return [_UNKNOWN]
    used = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    for step in dis.get_instructions(function):
        is_attribute = step.opname in ("LOAD_ATTR", "LOAD_METHOD")
        if step.opname.startswith(_CHANGES) or (is_attribute and step.argval not in _ATTRIBUTES):
            return [_UNKNOWN]
        if step.opname == "LOAD_GLOBAL" and (step.argval in function.__globals__ or step.argval not in _BUILTINS):
            used.append(function.__globals__.get(step.argval, _UNKNOWN))
        if step.opname == "LOAD_DEREF":
            used.append(_value_in(cells.get(step.argval)))
    return used


def _has_only_graphs_for_sub_agents(task: Callable[..., Any]) -> bool:
    """deepagents takes any runnable for one, such as a remote agent, which would start again from nothing."""
    sub_agents = _sub_agents_in(task)
    return sub_agents is not None and all(isinstance(one, Pregel) for one in sub_agents.values())


def _sub_agents_in(task: Callable[..., Any]) -> dict[str, Any] | None:
    sub_agents = inspect.getclosurevars(task).nonlocals.get("subagent_graphs")
    return sub_agents if isinstance(sub_agents, dict) else None


def _value_in(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except (AttributeError, ValueError):  # It is no cell, or the variable has no value yet.
        return _UNKNOWN


def _is_journalled_work(value: Any) -> bool:
    if isinstance(value, FunctionType):
        return value.__name__ in _GRAPH_MAKERS
    return isinstance(value, Pregel | BaseTool)


def _has_no_effect_of_its_own(value: Any) -> bool:
    if isinstance(value, type):
        return issubclass(value, BaseChatModel) or value.__module__.startswith(_VALUE_MODULES)
    return _is_journalled_work(value) or isinstance(value, str | int | float | BaseChatModel | None)
