"""All that the runtime takes from LangGraph's private side. tests/runtime/test_private_hooks.py pins each piece."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.runtime import ExecutionInfo

CHECKPOINTER = "__pregel_checkpointer"
DURABILITY = "__pregel_durability"
RUNTIME = "__pregel_runtime"
SCRATCHPAD = "__pregel_scratchpad"
SEND = "__pregel_send"
INTERRUPT = "__interrupt__"
RESUME = "__resume__"


def saved_task(config: RunnableConfig | None, saver: object) -> ExecutionInfo | None:
    """The task that is running, if its graph saves each step through this saver."""
    where = (config or {}).get("configurable", {})
    if where.get(CHECKPOINTER) is not saver or where.get(DURABILITY) == "exit":
        return None
    info: ExecutionInfo | None = where[RUNTIME].execution_info
    return info


def bind_questions(answers: Sequence[Any], subgraphs: Callable[[], int]) -> Callable[[], bool]:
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
        subgraph_counter=subgraphs,
        resume=list(answers),
        get_null_resume=lambda consume=False: None,
    )

    def send(writes: Sequence[tuple[str, Any]]) -> None:
        where[SEND]([write for write in writes if write[0] != RESUME])

    var_child_runnable_config.set({**config, "configurable": {**where, SCRATCHPAD: own, SEND: send}})
    return lambda: next(asked) > len(answers)
