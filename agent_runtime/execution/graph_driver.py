"""Passes over a run's graph: taking in a turn's input, carrying on from a checkpoint, handing over answers."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langgraph.constants import END
from langgraph.errors import GraphBubbleUp, GraphDrained
from langgraph.types import Command, Interrupt

from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import pending_records
from agent_runtime.checkpointers.runs.lease import Turn
from agent_runtime.checkpointers.runs.pending_records import PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.compat.running_task import INTERRUPT
from agent_runtime.errors import Abandoned
from agent_runtime.execution import reviews
from agent_runtime.journal import settling
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.registry.calling.drivers import Driver

T = TypeVar("T")

_log = logging.getLogger("agent_runtime")


@dataclass(slots=True)
class Pass:
    """How one pass over the graph ended."""

    state: Any = None
    paused: bool = False
    interrupts: list[Interrupt[Any]] = field(default_factory=list)

    def take(self, mode: str, chunk: Any) -> None:
        if mode == "values":
            self.state = chunk
        elif isinstance(chunk, dict) and INTERRUPT in chunk:
            self.paused = True
            self.interrupts += chunk[INTERRUPT]


class GraphDriver:
    def __init__(
        self, journal: RunJournal, saver: RunSaver, callbacks: list[BaseCallbackHandler], driver: Driver
    ) -> None:
        self._program = journal.program
        self._journal = journal
        self._lease = journal.lease
        self._saver = saver
        self._driver = driver
        self._graph = journal.program.graph.copy({"checkpointer": saver})
        self._thread: RunnableConfig = {"configurable": {"thread_id": self._lease.thread_id}}
        self._config: RunnableConfig = {
            **self._thread,
            "callbacks": callbacks,
            "recursion_limit": journal.program.recursion_limit,
        }

    async def first(self, turns: Sequence[Turn]) -> Pass:
        if self._lease.applied_turn == self._lease.turn:
            # Stored answers are handed over only where the graph is known to stand at their questions. LangGraph
            # would give a stale one to the next question. Anywhere else, a pass with none shows where it stands.
            if self._lease.was is RunStatus.WAITING:
                return await self.carry_on()
            return await self._pass(None)
        if self._lease.turn > 1:
            await settling.settle_calls(self._journal, self._driver)
        for earlier in turns[:-1]:
            await self._take_in(earlier)
        return await self._pass(await self._opening(turns[-1]))

    async def carry_on(self, waits: Sequence[PendingRecord] | None = None) -> Pass:
        """Go on from what people have decided. Calls read their own; a node's `interrupt()` is answered here."""
        answers = await self._off_loop(self._answers, waits)
        if answers:
            return await self._pass(Command(resume=answers))
        return await self._pass(None)

    def waits(self, ended: Pass) -> list[PendingRecord]:
        questions = {asked.id: self._question(asked) for asked in ended.interrupts}
        return list((questions | self._journal.book.waits).values())

    def _question(self, asked: Interrupt[Any]) -> PendingRecord:
        schema = asked.response_schema or reviews.answer_schema(asked.value)
        request = {"question": asked.value, "schema": schema, "asked_in": self._lease.thread_id}
        return PendingRecord(asked.id, PendingKind.QUESTION, request)

    def _answers(self, waits: Sequence[PendingRecord] | None) -> dict[str, Any]:
        database, key = self._lease.database, self._lease.key
        if waits is None:
            waits = database.read(lambda connection: pending_records.of_thread(connection, key, only_open=True))
        asked = [pending.id for pending in waits if pending.request.get("asked_in") == self._lease.thread_id]
        decisions = {pending_id: self._journal.book.decision(pending_id) for pending_id in asked}
        return {pending_id: decision.value for pending_id, decision in decisions.items() if decision}

    async def _take_in(self, turn: Turn | None) -> None:
        """Put an earlier turn's input into the state without acting on it. A crash had kept it from getting there."""
        try:
            graph_input = None
            if turn is not None:
                graph_input = await self._opening(turn)
            await self._pass(graph_input, interrupt_before="*")
        except GraphBubbleUp:
            raise
        except Exception as error:  # An input that the graph cannot take must not block the ones after it.
            _log.warning("Thread %r: an earlier input was refused: %s", self._lease.thread_id, type(error).__name__)

    async def _opening(self, turn: Turn) -> Any:
        lease, head = self._lease, None
        if not lease.is_thread_new:
            head = await self._off_loop(checkpoints.header, lease.database, lease.thread_id, "")
        if head and head.metadata.get("source") == "input" and "__start__" in self._graph.nodes:
            await self._take_in(None)
        missing = []
        if head:
            missing = await self._off_loop(self._close_step)
        self._saver.turn = turn.number
        opening = turn.input
        if missing and isinstance(opening, dict) and "messages" in opening:
            new = opening["messages"]
            if not isinstance(new, list):
                new = [new]
            return {**opening, "messages": [*missing, *new]}
        return opening

    def _close_step(self) -> list[Any]:
        """New input drops the step that was under way. Keep what it finished, and return the results still owed."""
        try:
            state = self._graph.get_state(self._thread)
            can_keep = "__start__" in self._graph.nodes
        except (StorageError, GraphBubbleUp):
            raise
        except Exception:  # A reducer refuses one of those writes, which is why the step never ended.
            head = {"thread_id": self._lease.thread_id, "checkpoint_id": self._saver.heads[""]}
            state = self._graph.get_state({"configurable": head})
            can_keep = False
        dropped = [task.id for task in state.tasks if not can_keep or task.result is None]
        missing = settling.missing_results(self._journal, _messages_in(state.values), dropped)
        if len(dropped) < len(state.tasks):
            self._graph.update_state(self._thread, None, as_node=END)  # Applies the writes of the finished tasks.
            self._flush()
        return missing

    async def _pass(self, graph_input: Any, **options: Any) -> Pass:
        """A pass that mixed up two branches has saved nothing since, and is made again with what it has learnt."""
        while True:
            try:
                ended = await self._one_pass(graph_input, **options)
                if not self._journal.is_mixed_up:
                    return ended
            except (Exception, Abandoned):
                if not self._journal.is_mixed_up or self._journal.control.abandoned.is_set:
                    raise
            graph_input = None

    async def _one_pass(self, graph_input: Any, **options: Any) -> Pass:
        control = self._journal.control
        self._journal.begin_pass()
        ended = Pass()
        options |= {
            "stream_mode": ["values", "updates"],
            "output_keys": self._graph.output_channels,
            "durability": "sync",
            "control": control.graph,
        }

        async def on_loop() -> None:
            async for mode, chunk in self._graph.astream(graph_input, self._config, **options):
                ended.take(mode, chunk)

        try:
            if self._driver.loop is not None or self._program.needs_loop:
                (await self._driver.call(on_loop, is_async=True, give_up=[control.abandoned])).result()
            else:
                for mode, chunk in self._graph.stream(graph_input, self._config, **options):
                    ended.take(mode, chunk)
        except Exception as error:
            signal = self._saver.signal_behind(error)
            if isinstance(signal, GraphDrained):
                raise signal from None
            if signal is None or not self._journal.book.waits:
                raise
            ended.paused = True
        finally:
            self._journal.end_pass()
            await control.wait_for_calls(self._driver)
            if self._saver.has_unsaved:
                await self._off_loop(self._flush)
        return ended

    def _flush(self) -> None:
        if not self._journal.control.abandoned.is_set:
            self._saver.flush()

    async def _off_loop(self, step: Callable[..., T], *args: Any) -> T:
        return await self._journal.book.off_loop(self._driver, step, *args)


def _messages_in(state: Any) -> list[Any]:
    if isinstance(state, dict) and isinstance(state.get("messages"), list):
        return list(state["messages"])
    return []
