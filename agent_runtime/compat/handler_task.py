"""What a handler sees of the task that it runs in.

LangGraph numbers the questions and subgraphs of a whole task. Calls that share a task, run in parallel or are replayed
without running would take each other's answers. So each handler is given a count, and answers, of its own.
tests/runtime/test_people.py shows the need.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config

from agent_runtime.compat import running_task
from agent_runtime.compat.running_task import RESUME, RESUMING, SCRATCHPAD, SEND

Write = tuple[str, Any]


class HandlerTask:
    """Making one binds it to this context."""

    def __init__(self, answers: Sequence[Any], first_subgraph: int, *, is_retry: bool, may_inherit: bool) -> None:
        """With `may_inherit`, a question may take an answer that was given to the task, which nobody has taken."""
        self.state_writes: list[Write] = []  # What it wrote straight to the graph's state, as deepagents' files do.
        self.inherited: list[Any] = []
        self._answer_count = len(answers)
        self._asked = itertools.count()
        self._may_inherit = may_inherit
        self._where = running_task.configurable()
        if SCRATCHPAD not in self._where:
            return
        scratchpad = replace(
            self._where[SCRATCHPAD],
            interrupt_counter=self._asked.__next__,
            subgraph_counter=itertools.count(first_subgraph).__next__,
            resume=list(answers),
            get_null_resume=self._inherit,
        )
        where = {**self._where, SCRATCHPAD: scratchpad, SEND: self._send}
        if is_retry:
            where[RESUMING] = True  # Its subgraphs carry on from their checkpoints.
        var_child_runnable_config.set({**running_task.config(), "configurable": where})

    def has_asked_one_more(self) -> bool:
        return next(self._asked) > self._answer_count + len(self.inherited)

    def _send(self, writes: Sequence[Write]) -> None:
        writes = [write for write in writes if write[0] != RESUME]
        self._where[SEND](writes)
        self.state_writes += writes

    def _inherit(self, consume: bool = False) -> Any:
        """For a question that a plain tool asked before any journal saw it. LangGraph holds that one's answer."""
        task = self._where[SCRATCHPAD]
        is_the_tasks_own = hasattr(task.interrupt_counter, "_counter")  # Not that of another handler around it.
        if not (self._may_inherit and consume and is_the_tasks_own):
            return None
        position = task.interrupt_counter()
        task.interrupt_counter._counter = itertools.count(position).__next__
        if position >= len(task.resume):
            return None
        self.inherited.append(task.resume.pop(position))
        return self.inherited[-1]


def write_again(writes: Sequence[Sequence[Any]]) -> None:
    """Give the running task the writes of a call that is not run again."""
    send = running_task.configurable().get(SEND)
    if send is not None:
        send([tuple(write) for write in writes])


def bound_like_this_context(config: RunnableConfig | None) -> RunnableConfig | None:
    """A tool makes its caller's config the current one, which would undo the binding."""
    if config is None or SCRATCHPAD not in config.get("configurable", {}):
        return config
    own = running_task.configurable()
    bound = {key: own[key] for key in (SCRATCHPAD, SEND, RESUMING) if key in own}
    return {**config, "configurable": {**config["configurable"], **bound}}
