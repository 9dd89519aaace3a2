"""Lets a run choose the number of each task and subgraph that a node starts.

LangGraph numbers them in the order in which they are started, and finds their saved results by that number. Under
`asyncio.gather` or threads the order differs from one time to the next, so one order would be given another's result.
"""

import asyncio
import functools
import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from types import CodeType, FrameType
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config
from langgraph.pregel import Pregel, _runner
from langgraph.pregel._loop import PregelLoop

from agent_runtime.compat.langgraph_hooks import CHECKPOINTER, RESUMING, RUNTIME, SCRATCHPAD

_CALL = "__pregel_call"
_BRANCHES = "__agent_runtime_branches"  # In a config: the ids of the branches that its task is in.
_HANDLER_FRAMES = {
    ("agent_runtime.registry.calling.invocation", "_handle"),
    ("agent_runtime.registry.calling.drivers", "_outcome"),
}


@dataclass(frozen=True, slots=True)
class BranchStart:
    """A task or a subgraph that is being started."""

    kind: str  # "task" or "subgraph". LangGraph counts each kind by itself.
    name: str
    input: Any  # All that may tell it from another of its name.
    lane: object  # The thread or asyncio task that starts it. None for that of the node or handler itself.
    is_saved: bool = True
    keeps_history: bool = False  # A subgraph with checkpointer=True, whose number also chooses its history.


@dataclass(frozen=True, slots=True)
class Numbered:
    number: int
    branches: tuple[str, ...]
    carries_on: bool  # It was started before in this very try of its node, so LangGraph would start it afresh.


# Set inside a run. It gives None where nothing is saved under the number.
choose_number: ContextVar[Callable[[BranchStart], Numbered | None] | None] = ContextVar(
    "agent_runtime_choose_number", default=None
)


def current_branches() -> tuple[str, ...]:
    return tuple(_configurable().get(_BRANCHES, ()))


def current_lane() -> object:
    """None if the running node, task or handler is on this call stack, and so its own code decides the order."""
    own_code = _code_of(_node_body())
    for frame in _stack():
        if frame.f_code in own_code or _is_top_of_handler(frame):
            return None
    try:
        return asyncio.current_task() or threading.current_thread()
    except RuntimeError:
        return threading.current_thread()


class _NumberedInput(tuple[Any, ...]):
    """A task's arguments. They carry its number from the caller's stack to the loop that schedules it."""

    numbered: Numbered


def _numbering(call: Any) -> Any:
    @functools.wraps(call)
    def call_in_a_run(parent: Any, function: Any, arguments: Any, **options: Any) -> Any:
        if (choose := choose_number.get()) is not None:
            name = str(getattr(getattr(function, "func", function), "__name__", type(function).__name__))
            numbered = choose(BranchStart("task", name, [arguments, _bound_values(function)], current_lane()))
            if numbered is not None:
                arguments = _NumberedInput(arguments)
                arguments.numbered = numbered
        return call(parent, function, arguments, **options)

    return call_in_a_run


def _accept_push_in_a_run(loop: Any, parent: Any, number: int, call: Any = None) -> Any:
    if call is None or not isinstance(call.input, _NumberedInput):
        return _accept_push(loop, parent, number, call)
    numbered, call.input = call.input.numbered, tuple(call.input)
    task = _accept_push(loop, parent, numbered.number, call)
    if task is not None:
        task.config["configurable"][_BRANCHES] = numbered.branches
    return task


def _init_loop_in_a_run(loop: Any, graph_input: Any, *, config: Any, **options: Any) -> None:
    where = config["configurable"]
    if (choose := choose_number.get()) is not None and SCRATCHPAD in where:
        around = _configurable()
        start = BranchStart(
            "subgraph",
            " ".join(sorted(options["nodes"])),
            [graph_input, _own_settings(where, around)],
            current_lane(),
            is_saved=options["checkpointer"] is not None and options["checkpointer"] is around.get(CHECKPOINTER),
            keeps_history=where.get("checkpoint_ns") != around.get("checkpoint_ns"),
        )
        if isinstance(_node_body(), Pregel):  # The subgraph is the whole node.
            start = replace(start, input=None, lane=None)
        if (numbered := choose(start)) is not None:
            scratchpad = replace(where[SCRATCHPAD], subgraph_counter=lambda: numbered.number)
            where = {**where, SCRATCHPAD: scratchpad, _BRANCHES: numbered.branches}
            if numbered.carries_on:
                where[RESUMING] = True
            config = {**config, "configurable": where}
    _init_loop(loop, graph_input, config=config, **options)


_accept_push: Any = PregelLoop.accept_push
_init_loop: Any = PregelLoop.__init__
PregelLoop.accept_push = _accept_push_in_a_run  # type: ignore[assignment, method-assign]
PregelLoop.__init__ = _init_loop_in_a_run  # type: ignore[assignment, method-assign]
_runner._call = _numbering(_runner._call)
_runner._acall = _numbering(_runner._acall)


def _configurable() -> dict[str, Any]:
    return (var_child_runnable_config.get() or {}).get("configurable", {})


def _node_body() -> Any:
    """What the running task runs, or None where LangGraph hides it, as it does in a node with a time-out."""
    call = _configurable().get(_CALL)
    task = call.args[0]() if isinstance(call, functools.partial) else None
    return None if task is None else getattr(task.proc, "steps", [task.proc])[0]


def _code_of(body: Any) -> list[CodeType]:
    found = []
    for function in (getattr(body, "func", None), getattr(body, "afunc", None)):
        function = inspect.unwrap(function) if callable(function) else None
        while isinstance(function, functools.partial):
            function = function.func
        if function is not None and not inspect.isroutine(function):
            function = type(function).__call__
        if code := getattr(function, "__code__", None):
            found.append(code)
    return found


def _is_top_of_handler(frame: FrameType) -> bool:
    return (frame.f_globals.get("__name__"), frame.f_code.co_name) in _HANDLER_FRAMES


def _stack() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame is not None:
        yield frame
        frame = frame.f_back


def _bound_values(function: Any) -> list[Any]:
    """A task that is defined in the function that starts it may get its order from there, and take no arguments."""
    if isinstance(function, functools.partial):
        return [function.args, function.keywords, _bound_values(function.func)]
    if not inspect.isfunction(function) or "<locals>" not in function.__qualname__:
        return []
    code = function.__code__
    maker = next((frame.f_code for frame in _stack() if any(one is code for one in frame.f_code.co_consts)), None)
    if maker is None:
        return []
    values = [function.__defaults__, function.__kwdefaults__]
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        if name in maker.co_cellvars:
            with suppress(ValueError):  # The variable has no value yet.
                values.append(cell.cell_contents)
    return values


def _own_settings(where: dict[str, Any], around: dict[str, Any]) -> dict[str, Any]:
    """What the caller gave this subgraph in `configurable` and `context`, beyond what the node has."""
    settings = {
        name: value
        for name, value in where.items()
        if not name.startswith(("__", "checkpoint_")) and value is not around.get(name)
    }
    context = getattr(where.get(RUNTIME), "context", None)
    if context is not getattr(around.get(RUNTIME), "context", None):
        settings["context"] = context
    return settings
