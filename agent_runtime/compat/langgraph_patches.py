"""Four faults of LangGraph that a run cannot live with. tests/runtime/test_compat.py shows each in the stock stack."""

import sys
from collections.abc import Iterator
from typing import Any

from langgraph.errors import GraphBubbleUp, GraphInterrupt, ParentCommand

from agent_runtime.compat import parent_commands
from agent_runtime.compat.running_task import RESUMING, SCRATCHPAD, hooks
from agent_runtime.registry.compat import checks

_LOOP = "langgraph.pregel._loop"
_RETRY = "langgraph.pregel._retry"
_TOOL_NODE = "langgraph.prebuilt.tool_node"

_PregelLoop = checks.need(_LOOP, "PregelLoop")
_first = checks.need(_LOOP, "PregelLoop._first")
checks.need_use(_LOOP, "SyncPregelLoop.__enter__", "_first")
checks.need_use(_LOOP, "AsyncPregelLoop.__aenter__", "_first")
_prepare_retry = checks.need(_RETRY, "_reset_interrupt_counter", takes=("config",))
checks.need_use(_RETRY, "run_with_retry", "_reset_interrupt_counter")
checks.need_use(_RETRY, "arun_with_retry", "_reset_interrupt_counter")
checks.need("langgraph.pregel._algo", "LazyAtomicCounter._counter")
_ToolNode = checks.need(_TOOL_NODE, "ToolNode")
_run_one = checks.need(_TOOL_NODE, "ToolNode._run_one")
_arun_one = checks.need(_TOOL_NODE, "ToolNode._arun_one")
_combine = checks.need(_TOOL_NODE, "ToolNode._combine_tool_outputs", takes=("outputs",))
checks.need_use(_TOOL_NODE, "ToolNode._func", "_run_one")
checks.need_use(_TOOL_NODE, "ToolNode._afunc", "_arun_one")


class _NothingToWaitFor:
    """Under durability="sync", LangGraph waits on a loop's last save after each step, but never sets one in a subgraph
    that was compiled with checkpointer=False. Without this default, every such subgraph would fail inside a run."""

    def result(self) -> None:
        return None

    def __await__(self) -> Iterator[None]:
        return iter(())


def _prepare_retry_in_a_run(config: Any) -> Any:
    """LangGraph numbers a retried node's subgraphs and tasks on from the failed try, so they would start afresh and
    pay again. Inside a run they get the numbers that they had, and so carry on as they would after a crash."""
    config = _prepare_retry(config)
    where = config["configurable"]
    run = hooks()
    if run is None or SCRATCHPAD not in where:
        return config
    run.retry_task(where, sys.exception())
    for counter in (where[SCRATCHPAD].subgraph_counter, where[SCRATCHPAD].call_counter):
        if hasattr(counter, "_counter"):  # Reset in place: tasks are numbered through the node's first config.
            counter._counter = None
    return config


def _first_in_a_run(loop: Any, **options: Any) -> Any:
    """A subgraph that was compiled with checkpointer=True keeps one history for all its calls. When its parent resumes,
    LangGraph has it resume too, even if this call had not begun. It would drop its input, and give its last answer."""
    where = loop.config["configurable"]
    if loop.is_nested and where.get(RESUMING) and hooks() is not None:
        saved_parents = loop.checkpoint_metadata.get("parents") or {}
        parents = where.get("checkpoint_map") or {}
        if any(parents.get(ns, checkpoint_id) != checkpoint_id for ns, checkpoint_id in saved_parents.items()):
            where[RESUMING] = False
    return _first(loop, **options)


def _run_one_in_a_run(*args: Any, **options: Any) -> Any:
    """A ToolNode drops the calls that have not begun when one of them has to wait, so which of them ran, and which
    approvals were asked for, would depend on timing. Inside a run, it waits only once every call has had its turn."""
    try:
        return _run_one(*args, **options)
    except (GraphInterrupt, ParentCommand) as signal:
        return _put_off(signal)


async def _arun_one_in_a_run(*args: Any, **options: Any) -> Any:
    try:
        return await _arun_one(*args, **options)
    except (GraphInterrupt, ParentCommand) as signal:
        return _put_off(signal)


def _put_off(signal: GraphBubbleUp) -> GraphBubbleUp:
    if hooks() is None:
        raise signal
    return signal


def _combine_in_a_run(node: Any, outputs: list[Any], *args: Any, **options: Any) -> Any:
    signals = [output for output in outputs if isinstance(output, GraphInterrupt)]
    if len(signals) == 1:
        raise signals[0]
    if signals:
        by_id: dict[str, Any] = {}
        for signal in signals:
            for interrupt in signal.args[0]:
                by_id.setdefault(interrupt.id, interrupt)
        raise GraphInterrupt(tuple(by_id.values()))
    jumps = [output for output in outputs if isinstance(output, ParentCommand)]
    if jumps:
        raise parent_commands.together(jumps)
    return _combine(node, outputs, *args, **options)


def install() -> None:
    _PregelLoop._put_checkpoint_fut = _NothingToWaitFor()
    checks.patch(_PregelLoop, "_first", _first_in_a_run)
    checks.patch(sys.modules[_RETRY], "_reset_interrupt_counter", _prepare_retry_in_a_run)
    checks.patch(_ToolNode, "_run_one", _run_one_in_a_run)
    checks.patch(_ToolNode, "_arun_one", _arun_one_in_a_run)
    checks.patch(_ToolNode, "_combine_tool_outputs", _combine_in_a_run)
