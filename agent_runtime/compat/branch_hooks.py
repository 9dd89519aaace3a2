"""Lets a run choose the number of each task and subgraph that a node starts.

LangGraph numbers them in the order in which they are started, and finds their saved results by that number. Under
`asyncio.gather` or threads the order differs from one time to the next, so one order would be given another's result.
tests/runtime/test_compat.py shows that in the stock stack. The run is also told of each one that fails, since its node
may then start another in its place.
"""

import asyncio
import functools
import inspect
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile, takewhile
from types import CodeType, FrameType
from typing import Any

from langchain_core.runnables import RunnableWithFallbacks
from langchain_core.runnables.base import RunnableBindingBase
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel

from agent_runtime.compat.running_task import (
    AROUND,
    CALL,
    CHECKPOINTER,
    ERROR,
    RESUMING,
    RUNTIME,
    SCRATCHPAD,
    BranchStart,
    Numbered,
    configurable,
    hooks,
)
from agent_runtime.registry.calling.attempts import Handler
from agent_runtime.registry.calling.drivers import as_users_code
from agent_runtime.registry.compat import checks

_LOOP, _RUNNER = "langgraph.pregel._loop", "langgraph.pregel._runner"
_PregelLoop = checks.need(_LOOP, "PregelLoop")
_accept_push = checks.need(_LOOP, "PregelLoop.accept_push", takes=("write_idx", "call"))
_init_loop = checks.need(_LOOP, "PregelLoop.__init__", takes=("config", "nodes", "checkpointer"))
checks.need_use(_LOOP, "SyncPregelLoop.accept_push", "accept_push")
checks.need_use(_LOOP, "AsyncPregelLoop.aaccept_push", "accept_push")
checks.need_use(_LOOP, "PregelLoop.__init__", "subgraph_counter")
_starters = {name: checks.need(_RUNNER, name, takes=("task", "func", "input")) for name in ("_call", "_acall")}
checks.need_use(_RUNNER, "PregelRunner.tick", "_call")
checks.need_use(_RUNNER, "PregelRunner.atick", "_acall")
_exit_loop = checks.need(_LOOP, "PregelLoop._suppress_interrupt", takes=("exc_type", "exc_value", "traceback"))
checks.need_use(_LOOP, "SyncPregelLoop.__enter__", "_suppress_interrupt")
checks.need_use(_LOOP, "AsyncPregelLoop.__aenter__", "_suppress_interrupt")

_BRANCHES = "__agent_runtime_branches"  # In a config: the ids of the branches that its task is in.
_ON_ERROR = "__agent_runtime_on_error"  # On the loop of a subgraph. In the config of a task, with the id of that task.
_TOPS_OF_HANDLERS = (Handler.handle.__code__, as_users_code.__code__)


def current_branches() -> tuple[str, ...]:
    return tuple(configurable().get(_BRANCHES, ()))


def current_lane() -> object:
    """None if the running node, task or handler is on this call stack, and so its own code decides the order."""
    own_code = [code for body in unwrapped(_node_body()) for code in _code_of(body)]
    for frame in _stack():
        if frame.f_code in own_code or frame.f_code in _TOPS_OF_HANDLERS:
            return None
    try:
        return asyncio.current_task() or threading.current_thread()
    except RuntimeError:
        return threading.current_thread()


def is_in_its_tasks_order() -> bool:
    """Whether LangGraph alone would have put this call in its task's sequence, or a `ToolNode` makes it."""
    return isinstance(unwrapped(_node_body())[0], ToolNode) or current_lane() is None


def unwrapped(node: Any) -> list[Any]:
    """Past `with_fallbacks`, `with_retry` and `with_config`."""
    if isinstance(node, RunnableWithFallbacks):
        return [inner for one in node.runnables for inner in unwrapped(one)]
    if isinstance(node, RunnableBindingBase):
        return unwrapped(node.bound)
    return [node]


class _NumberedInput(tuple[Any, ...]):
    """A task's arguments. They carry its number from the caller's stack to the loop that schedules it."""

    numbered: Numbered


def _numbering(call: Any) -> Any:
    def call_in_a_run(parent: Any, function: Any, arguments: Any, **options: Any) -> Any:
        run = hooks()
        if run is not None:
            name = str(getattr(getattr(function, "func", function), "__name__", type(function).__name__))
            numbered = run.start_branch(BranchStart("task", name, [arguments, _bound_values(function)], current_lane()))
            if numbered is not None:
                arguments = _NumberedInput(arguments)
                arguments.numbered = numbered
        return call(parent, function, arguments, **options)

    return call_in_a_run


def _accept_push_in_a_run(loop: Any, parent: Any, number: int, call: Any = None) -> Any:
    if call is None or not isinstance(call.input, _NumberedInput):
        return _accept_push(loop, parent, number, call)
    numbered = call.input.numbered
    call.input = tuple(call.input)
    task = _accept_push(loop, parent, numbered.number, call)
    if task is not None:
        task.config["configurable"] |= {_BRANCHES: numbered.branches, _ON_ERROR: (task.id, numbered.note_error)}
        if numbered.error is not None:
            task.writes.append((ERROR, numbered.error))  # LangGraph then gives its caller a future that has failed.
    return task


def _init_loop_in_a_run(loop: Any, graph_input: Any, *, config: Any, **options: Any) -> None:
    where = config["configurable"]
    run = hooks()
    around = configurable()
    numbered = None
    if run is not None and (SCRATCHPAD in where or SCRATCHPAD in around):
        numbered = run.start_branch(_start_of_graph(graph_input, where, around, options))
        if SCRATCHPAD not in where:  # LangGraph passes nothing on to a graph with its own thread id.
            branches = numbered.branches if numbered else current_branches()
            config = {**config, "configurable": {**where, _BRANCHES: branches, AROUND: around}}
    if numbered is not None:
        if numbered.error is not None:
            raise numbered.error
        setattr(loop, _ON_ERROR, numbered.note_error)
        if SCRATCHPAD in where:
            scratchpad = replace(where[SCRATCHPAD], subgraph_counter=lambda: numbered.number)
            where = {**where, SCRATCHPAD: scratchpad, _BRANCHES: numbered.branches}
            if numbered.carries_on or around.get(RESUMING):  # A tool may pass on a config from before its retry.
                where[RESUMING] = True
            config = {**config, "configurable": where}
    _init_loop(loop, graph_input, config=config, **options)


def _start_of_graph(
    graph_input: Any, where: dict[str, Any], around: dict[str, Any], options: dict[str, Any]
) -> BranchStart:
    name = " ".join(sorted(options["nodes"]))
    if SCRATCHPAD not in where:  # It has its own thread id, or a plain thread has invoked it.
        return BranchStart("separate graph", name, graph_input, current_lane(), is_saved=False)
    is_saved = options["checkpointer"] is not None and options["checkpointer"] is around.get(CHECKPOINTER)
    if not is_saved:  # A deploy may change that, and its calls are then in another scope.
        name = f"unsaved {name}"
    keeps_history = where.get("checkpoint_ns") != around.get("checkpoint_ns")
    if isinstance(_node_body(), Pregel):  # The subgraph is the whole node.
        return BranchStart("subgraph", name, None, None, is_saved, keeps_history)
    whole_input = [graph_input, _own_settings(where, around)]
    return BranchStart("subgraph", name, whole_input, current_lane(), is_saved, keeps_history)


def _exit_loop_in_a_run(loop: Any, kind: Any, error: BaseException | None, traceback: Any) -> Any:
    if error is not None and hasattr(loop, _ON_ERROR):
        getattr(loop, _ON_ERROR)(error)
    return _exit_loop(loop, kind, error, traceback)


def note_end_of(task: Any, error: BaseException | None) -> None:
    """`parent_commands` calls this, since it has the patch of the place where a task ends."""
    task_id, note_error = task.config["configurable"].get(_ON_ERROR, (None, None))
    if error is not None and task_id == task.id:
        note_error(error)


def install() -> None:
    checks.patch(_PregelLoop, "_suppress_interrupt", _exit_loop_in_a_run)
    checks.patch(_PregelLoop, "accept_push", _accept_push_in_a_run)
    checks.patch(_PregelLoop, "__init__", _init_loop_in_a_run)
    for name, starter in _starters.items():
        checks.patch(sys.modules[_RUNNER], name, _numbering(starter))


def _node_body() -> Any:
    """What the running task runs, or None where LangGraph hides it, as it does in a node with a time-out."""
    call = configurable().get(CALL)
    if not isinstance(call, functools.partial):
        return None
    task = call.args[0]()
    if task is None:
        return None
    return getattr(task.proc, "steps", [task.proc])[0]


def _code_of(body: Any) -> list[CodeType]:
    found = []
    for function in (getattr(body, "func", None), getattr(body, "afunc", None)):
        if not callable(function):
            continue
        function = inspect.unwrap(function)
        while isinstance(function, functools.partial):
            function = function.func
        if function is not None and not inspect.isroutine(function):
            function = type(function).__call__
        code = getattr(function, "__code__", None)
        if code:
            found.append(code)
    return found


def users_frames() -> Iterator[FrameType]:
    """Those between the caller of our code and the library that runs it, innermost first."""

    def is_librarys(frame: FrameType) -> bool:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        return package in ("agent_runtime", "asyncio", "concurrent", "threading", "langchain_core", "langgraph")

    return takewhile(lambda frame: not is_librarys(frame), dropwhile(is_librarys, _stack()))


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
    maker = _maker_on_stack(code)
    if maker is None:
        return []
    values = [function.__defaults__, function.__kwdefaults__]
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        if name in maker.co_cellvars:
            with suppress(ValueError):  # The variable has no value yet.
                values.append(cell.cell_contents)
    return values


def _maker_on_stack(code: CodeType) -> CodeType | None:
    """The code of the function that defines this one, if that function is among the callers."""
    for frame in _stack():
        if any(constant is code for constant in frame.f_code.co_consts):
            return frame.f_code
    return None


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
