"""All that the runtime takes from LangGraph's private side. tests/runtime/test_private_hooks.py pins each piece."""

import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt import ToolNode
from langgraph.pregel import _retry
from langgraph.pregel._loop import PregelLoop
from langgraph.runtime import ExecutionInfo

CHECKPOINTER = "__pregel_checkpointer"
DURABILITY = "__pregel_durability"
RESUMING = "__pregel_resuming"
RUNTIME = "__pregel_runtime"
SCRATCHPAD = "__pregel_scratchpad"
SEND = "__pregel_send"
INTERRUPT = "__interrupt__"
RESUME = "__resume__"


class _NothingToWaitFor:
    def result(self) -> None:
        return None

    def __await__(self) -> Iterator[None]:
        return iter(())


# Under durability="sync", LangGraph waits on this attribute after each step, but never sets it in a subgraph that was
# compiled with checkpointer=False. Without a default, every such subgraph would fail inside a run.
if not hasattr(PregelLoop, "_put_checkpoint_fut"):
    PregelLoop._put_checkpoint_fut = _NothingToWaitFor()  # type: ignore[assignment]


# Called, inside a run, with a task's config and its error just before a RetryPolicy runs the task again.
on_retry: ContextVar[Callable[[dict[str, Any], BaseException | None], None] | None] = ContextVar(
    "agent_runtime_on_retry", default=None
)
_prepare_retry = _retry._reset_interrupt_counter


def _prepare_retry_in_a_run(config: RunnableConfig) -> RunnableConfig:
    """LangGraph numbers a retried node's subgraphs and tasks on from the failed try, so they would start afresh and
    pay again. Inside a run they get the numbers that they had, and so carry on as they would after a crash."""
    config = _prepare_retry(config)
    where = config["configurable"]
    if (notify := on_retry.get()) is None or SCRATCHPAD not in where:
        return config
    notify(where, sys.exception())
    for counter in (where[SCRATCHPAD].subgraph_counter, where[SCRATCHPAD].call_counter):
        if hasattr(counter, "_counter"):  # Reset in place: tasks are numbered through the node's first config.
            counter._counter = None
    return config


_retry._reset_interrupt_counter = _prepare_retry_in_a_run


_first: Any = PregelLoop._first


def _first_in_a_run(loop: Any, **options: Any) -> Any:
    """A subgraph that was compiled with checkpointer=True keeps one history for all its calls. When its parent resumes,
    LangGraph has it resume too, even if this call had not begun. It would drop its input, and give its last answer."""
    where = loop.config["configurable"]
    if on_retry.get() is not None and loop.is_nested and where.get(RESUMING):
        then, now = loop.checkpoint_metadata.get("parents") or {}, where.get("checkpoint_map") or {}
        if any(now.get(ns, checkpoint_id) != checkpoint_id for ns, checkpoint_id in then.items()):
            where[RESUMING] = False
    return _first(loop, **options)


PregelLoop._first = _first_in_a_run  # type: ignore[assignment, method-assign]


# A ToolNode drops the calls that have not begun when one of them has to wait, so which of them ran, and which
# approvals were asked for, would depend on timing. Inside a run, it waits only once every call has had its turn.
_run_one: Any = ToolNode._run_one
_arun_one: Any = ToolNode._arun_one
_combine: Any = ToolNode._combine_tool_outputs


def _run_one_in_a_run(*args: Any, **options: Any) -> Any:
    try:
        return _run_one(*args, **options)
    except GraphInterrupt as signal:
        return _put_off(signal)


async def _arun_one_in_a_run(*args: Any, **options: Any) -> Any:
    try:
        return await _arun_one(*args, **options)
    except GraphInterrupt as signal:
        return _put_off(signal)


def _put_off(signal: GraphInterrupt) -> GraphInterrupt:
    if on_retry.get() is None:
        raise signal
    return signal


def _combine_in_a_run(node: Any, outputs: list[Any], *args: Any, **options: Any) -> Any:
    for output in outputs:
        if isinstance(output, GraphInterrupt):
            raise output
    return _combine(node, outputs, *args, **options)


ToolNode._run_one = _run_one_in_a_run  # type: ignore[method-assign]
ToolNode._arun_one = _arun_one_in_a_run  # type: ignore[method-assign]
ToolNode._combine_tool_outputs = _combine_in_a_run  # type: ignore[assignment, method-assign]


def running_task(saver: object) -> tuple[ExecutionInfo, dict[str, str]] | None:
    """The task of this context, if it belongs to this saver's run.

    With it come the graphs around it, outermost first, as the checkpoint id of each by its namespace.
    """
    where = (var_child_runnable_config.get() or {}).get("configurable", {})
    if where.get(CHECKPOINTER) is not saver or where.get(DURABILITY) == "exit":
        return None
    return where[RUNTIME].execution_info, where["checkpoint_map"]


def task_namespace() -> str:
    return str((var_child_runnable_config.get() or {}).get("configurable", {}).get("checkpoint_ns", ""))


def root_checkpoint_id() -> str:
    """That of the root graph's step in which this context runs."""
    where = (var_child_runnable_config.get() or {}).get("configurable", {})
    return str(where.get("checkpoint_map", {}).get("", ""))


def bind_questions(answers: Sequence[Any], first_subgraph: int, *, is_retry: bool) -> Callable[[], bool]:
    """Give `interrupt()` in this context its own answers. Returns a test of whether it asked for one more.

    LangGraph numbers the questions and subgraphs of a whole task. Calls that share a task, run in parallel or are
    replayed without running would take each other's answers.
    """
    config = var_child_runnable_config.get() or {}
    where = config.get("configurable", {})
    if SCRATCHPAD not in where:
        return lambda: False
    asked = itertools.count()
    own = replace(
        where[SCRATCHPAD],
        interrupt_counter=asked.__next__,
        subgraph_counter=itertools.count(first_subgraph).__next__,
        resume=list(answers),
        get_null_resume=lambda consume=False: None,
    )

    def send(writes: Sequence[tuple[str, Any]]) -> None:
        where[SEND]([write for write in writes if write[0] != RESUME])

    resuming = {RESUMING: True} if is_retry else {}  # Its subgraphs carry on from their checkpoints.
    var_child_runnable_config.set({**config, "configurable": {**where, SCRATCHPAD: own, SEND: send, **resuming}})
    return lambda: next(asked) > len(answers)
