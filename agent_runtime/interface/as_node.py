"""A durable graph as a part of a graph that is not durable.

It then has a thread of its own, named after the task that calls it, so the task finds it again when it runs again.
What it waits for is asked through the parent's `interrupt()`.
"""

from contextlib import suppress
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphInterrupt
from langgraph.types import Interrupt, interrupt

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import UnknownThread
from agent_runtime.checkpointers.runs import pending_records, records
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.compat import running_task
from agent_runtime.errors import InvalidDecision
from agent_runtime.interface import requests

_BY = "the parent graph, in its answer "


class AsNode:
    def __init__(self, database: Database, config: RunnableConfig) -> None:
        where = config["configurable"]
        place = [where.get("thread_id"), where["checkpoint_ns"], running_task.next_subgraph_number(where)]
        self.thread_id = digest(*place).hex()[:24]
        self._context = running_task.context_in(where)
        own = {key: value for key, value in where.items() if not key.startswith(("__", "checkpoint_"))}
        metadata = {key: value for key, value in config.get("metadata", {}).items() if key != "thread_id"}
        self.config: RunnableConfig = {**config, "configurable": own | {"thread_id": self.thread_id}}
        self.config["metadata"] = metadata
        self._database = database
        self._answers_read = 0
        self._has_taken_an_answer = False

    def input_for(self, input: Any) -> Any:
        """The input for the next go at the graph. Raises the parent's interrupt if a person must be asked first."""
        try:
            run = records.get(self._database, self.thread_id)
        except UnknownThread:
            return input
        self._skip_used_answers(run)
        for request in requests.open_in(run):
            if request.needs_a_person:
                self._ask(request)
        return None

    def options(self, given: dict[str, Any]) -> dict[str, Any]:
        """The parent is told of a wait by `interrupt()`, so it is shown no chunk about one."""
        options = {name: value for name, value in given.items() if value is not None}
        return {"stream_mode": "values", "context": self._context, **options, "hides_waits": True}

    def waits(self) -> bool:
        """Whether it waits for a person. If it waits only for a time or a signal, this pauses the parent instead."""
        still_open = requests.open_in(records.get(self._database, self.thread_id))
        if still_open and not any(request.needs_a_person for request in still_open):
            # Not by `interrupt()`: these take no answer, and must not count among the parent's questions.
            raise GraphInterrupt(tuple(self._with_thread(request.interrupt) for request in still_open))
        return bool(still_open)

    def _with_thread(self, wait: Interrupt[Any]) -> Interrupt[Any]:
        """A signal must be sent to the thread that it has of its own."""
        return Interrupt(wait.value | {"thread_id": self.thread_id}, wait.id)

    def _skip_used_answers(self, run: RunRecord) -> None:
        """The parent gives its answers by position, from the first, each time that its task runs."""
        asked = self._database.read(lambda connection: pending_records.of_thread(connection, run.key, only_open=False))
        deciders = [pending.decision.by or "" for pending in asked if pending.decision]
        used = max((int(by.removeprefix(_BY)) for by in deciders if by.startswith(_BY)), default=0)
        while self._answers_read < used:
            self._has_taken_an_answer |= running_task.skip_answer()
            self._answers_read += 1

    def _ask(self, request: requests.Request) -> None:
        if self._has_taken_an_answer:
            running_task.forget_bare_answer()
        while True:
            answer = {request.interrupt.id: interrupt(request.interrupt.value)}
            self._answers_read += 1
            with suppress(InvalidDecision):  # The parent would keep a wrong answer for good, so it is asked again.
                run = records.get(self._database, self.thread_id)
                requests.take_resume(self._database, run, answer, f"{_BY}{self._answers_read}", records_all=True)
                self._has_taken_an_answer = True
                return
