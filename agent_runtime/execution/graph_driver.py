"""Passes over a run's graph: taking in a turn's input, carrying on from a checkpoint, handing over answers."""

import logging
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langgraph.channels import DeltaChannel
from langgraph.constants import END
from langgraph.errors import GraphBubbleUp, GraphDrained
from langgraph.types import Command

from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import kept_values, pending_records
from agent_runtime.checkpointers.runs import waits as timers
from agent_runtime.checkpointers.runs.lease import Turn
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.errors import Abandoned
from agent_runtime.execution import reviews
from agent_runtime.execution.observer import Observer, StreamingObserver
from agent_runtime.execution.progress import Emit, SubAgents
from agent_runtime.execution.reader import Pass, Reader, with_callbacks, without_start
from agent_runtime.journal import interrupts, settling
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.registry.calling.drivers import Driver

T = TypeVar("T")

_log = logging.getLogger("agent_runtime")


@dataclass(frozen=True, slots=True)
class Parts:
    """What a `GraphDriver` works with."""

    journal: RunJournal
    saver: RunSaver
    driver: Driver
    callbacks: Sequence[BaseCallbackHandler]
    emit: Emit | None  # Without it, models are not asked to stream.
    context: Any  # LangGraph's.


class GraphDriver:
    def __init__(self, parts: Parts) -> None:
        self._program = parts.journal.program
        self._journal = parts.journal
        self._lease = parts.journal.lease
        self._saver = parts.saver
        self._driver = parts.driver
        self._emit = parts.emit
        self._sub_agents = SubAgents()
        self._context = parts.context
        self._graph = self._program.graph.copy({"checkpointer": parts.saver})
        self._thread: RunnableConfig = {"configurable": {"thread_id": self._lease.thread_id}}
        config: RunnableConfig = {"recursion_limit": self._program.recursion_limit, **self._program.config}
        config["configurable"] = {**self._thread["configurable"], **config["configurable"]}
        ours = [self._observer(), *parts.callbacks]
        self._reader = self._callers_reader(with_callbacks(config, ours))
        # For an earlier turn's input, of which this caller is told nothing.
        quiet = {"interrupt_before": "*", "output_keys": self._graph.output_channels}
        self._quiet_reader = Reader({**without_start(config), "callbacks": ours}, quiet)

    async def first(self, turns: Sequence[Turn]) -> Pass:
        if self._lease.applied_turn == self._lease.turn:
            # Stored answers are handed over only where the graph is known to stand at their questions. LangGraph
            # would give a stale one to the next question. Anywhere else, a pass with none shows where it stands.
            if self._lease.was is RunStatus.WAITING:
                return await self.carry_on()
            return await self._pass(None)
        due_at = turns[-1].due_at
        if due_at is not None and due_at > await self._off_loop(self._lease.database.read, timers.now):
            start = timers.for_start(self._lease.key, self._lease.turn, due_at)
            self._journal.book.waits[start.id] = start
            return Pass(paused=True)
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

    async def waits(self, ended: Pass) -> list[PendingRecord]:
        waits: dict[str, PendingRecord] = {}
        for asked in ended.interrupts:
            if not interrupts.is_ours(asked):
                questions = reviews.waits_of(asked.id, asked.value, asked.response_schema, self._lease.thread_id)
                waits |= {pending.id: self._with_role(pending) for pending in questions}
        waits |= self._journal.book.waits
        if any(len(reviews.group_of(pending)) > 1 for pending in waits.values()):
            return await self._off_loop(reviews.still_open, list(waits.values()), self._journal.book.decision)
        return list(waits.values())

    async def come_to_rest(self, ended: Pass) -> None:
        """Keep what a reader of the thread could not work out without this graph."""
        if not isinstance(ended.state, dict):
            return
        names = [name for name in ended.state if isinstance(self._graph.channels.get(name), DeltaChannel)]
        values = {name: ended.state[name] for name in names}
        if values and self._saver.heads.get(""):
            await self._off_loop(kept_values.keep, self._lease, self._saver.heads[""], self._saver.step, values)

    def output(self, ended: Pass) -> Any:
        return self._program.output(ended.state)

    def _with_role(self, pending: PendingRecord) -> PendingRecord:
        """A call that LangChain's middleware asks about is decided only by someone who may use its tool."""
        name = pending.request.get("tool")
        if name is None:
            return pending
        tool = self._program.find_tool(name)
        role = self._program.policies.get(name, {}).get("role")
        if role is None and tool is not None:
            role = tool.role
        return replace(pending, request=pending.request | {"role": role})

    def _observer(self) -> Observer:
        if self._emit is None:
            return Observer(self._journal)
        return StreamingObserver(self._journal, self._emit, self._sub_agents)

    def _callers_reader(self, config: RunnableConfig) -> Reader:
        return Reader(config, {"output_keys": self._graph.output_channels}, self._emit, self._sub_agents)

    def _needs_loop(self) -> bool:
        return self._program.needs_loop

    def _keeps_finished_tasks(self) -> bool:
        """Of a step that new input cuts short."""
        return True

    def _answers(self, waits: Sequence[PendingRecord] | None) -> dict[str, Any]:
        database, key = self._lease.database, self._lease.key
        if waits is None:
            waits = database.read(lambda connection: pending_records.of_thread(connection, key, only_open=True))
        asked = [pending for pending in waits if pending.request.get("asked_in") == self._lease.thread_id]
        return reviews.answers(asked, self._journal.book.decision)

    async def _take_in(self, turn: Turn | None) -> None:
        """Put an earlier turn's input into the state without acting on it. A crash had kept it from getting there."""
        try:
            graph_input = None
            if turn is not None:
                graph_input = await self._opening(turn)
            await self._pass(graph_input, self._quiet_reader)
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
            answered = set(map(_call_answered_by, new))  # The caller may give a result of its own.
            return {**opening, "messages": [*(one for one in missing if one.tool_call_id not in answered), *new]}
        return opening

    def _close_step(self) -> list[Any]:
        """New input drops the step that was under way. Keep what it finished, and return the results still owed."""
        try:
            state = self._graph.get_state(self._thread)
            can_keep = bool(state.tasks) and "__start__" in self._graph.nodes and self._keeps_finished_tasks()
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

    async def _pass(self, graph_input: Any, reader: Reader | None = None) -> Pass:
        """A pass that mixed up two branches has saved nothing since, and is made again with what it has learnt."""
        while True:
            try:
                ended = await self._one_pass(graph_input, reader or self._reader)
                if not self._journal.is_mixed_up:
                    return ended
            except (Exception, Abandoned):
                if not self._journal.is_mixed_up or self._journal.control.abandoned.is_set:
                    raise
            graph_input = None

    async def _one_pass(self, graph_input: Any, reader: Reader) -> Pass:
        control = self._journal.control
        self._journal.begin_pass()
        ended = Pass()
        options = reader.begin_pass()
        options.update(context=self._context, durability="sync", control=control.graph)

        async def take(chunk: Any) -> None:
            ended.is_held_up = self._saver.is_holding
            await reader.take(chunk, ended)

        async def on_loop() -> None:
            async for chunk in self._astream(graph_input, options):
                await take(chunk)

        try:
            if self._driver.loop is not None or self._needs_loop():
                (await self._driver.call(on_loop, is_async=True, give_up=[control.abandoned])).result()
            else:
                for chunk in self._graph.stream(graph_input, **options):
                    await take(chunk)
        except Exception as error:
            signal = self._saver.signal_behind(error)
            if isinstance(signal, GraphDrained):
                raise signal from None
            if signal is None or not self._journal.book.waits:
                raise
            ended.paused = True
        finally:
            self._journal.end_pass()
            if self._saver.has_dropped_work:
                reader.forget_unsaved(ended)
            await control.wait_for_calls(self._driver)
            if self._saver.has_unsaved:
                await self._off_loop(self._flush)
        return ended

    def _astream(self, graph_input: Any, options: dict[str, Any]) -> AsyncIterator[Any]:
        return self._graph.astream(graph_input, **options)

    def _flush(self) -> None:
        if not self._journal.control.abandoned.is_set:
            self._saver.flush()

    async def _off_loop(self, step: Callable[..., T], *args: Any) -> T:
        return await self._journal.book.off_loop(self._driver, step, *args)


def _call_answered_by(message: Any) -> str | None:
    if isinstance(message, dict):
        return message.get("tool_call_id")
    return getattr(message, "tool_call_id", None)


def _messages_in(state: Any) -> list[Any]:
    if isinstance(state, dict) and isinstance(state.get("messages"), list):
        return list(state["messages"])
    return []
