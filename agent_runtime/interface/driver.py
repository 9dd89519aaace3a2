"""Passes over a graph for a caller who speaks LangGraph: commands, earlier checkpoints, and edits of the state."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command, StateSnapshot

from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.actors import NOBODY, Actor
from agent_runtime.checkpointers.runs.lease import Turn
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.checkpointers.runs.states import STATE_UPDATED, RunStatus
from agent_runtime.execution.graph_driver import GraphDriver, Parts
from agent_runtime.execution.observer import Observer
from agent_runtime.execution.progress import Progress
from agent_runtime.execution.reader import Pass, Reader
from agent_runtime.interface import requests
from agent_runtime.interface.chunks import CallersReader, CallersStream
from agent_runtime.journal import going_back, interrupts
from agent_runtime.registry.calling.drivers import LoopDriver
from agent_runtime.registry.calling.flags import Flag


@dataclass(frozen=True, slots=True)
class HandOver:
    """Awaiting it suspends a sync run, on its caller's thread, until that caller wants the next chunk."""

    chunk: Any

    def __await__(self) -> Generator["HandOver", None, None]:
        yield self


class CallersDriver(GraphDriver):
    """For `stream`, and all that is built on it. Unless `waits_for_reader`, it runs ahead of an async caller."""

    def __init__(
        self,
        parts: Parts,
        *,
        stream: CallersStream,
        command: Command[Any] | None,
        waits_for_reader: bool,
        actor: Actor = NOBODY,
    ) -> None:
        self._actor = actor
        self._stream = stream
        self._command = command
        self._waits_for_reader = waits_for_reader
        super().__init__(parts)
        self._saver.addressed = self._program.config["configurable"].get("checkpoint_id")

    async def first(self, turns: Sequence[Turn]) -> Pass:
        is_addressed = self._saver.addressed is not None
        if self._lease.was is None and is_addressed:
            return await self._begin_at_checkpoint(turns)
        if self._command is None and not is_addressed:
            return await super().first(turns)
        await self._take_in_all(turns)
        if is_addressed:
            await self._go_back()
        return await self._pass(await self._with_stored_answers(self._command))

    async def waits(self, ended: Pass) -> list[PendingRecord]:
        """In the order of the graph's tasks, which is that of a model's calls. They came in any order."""
        waits = await super().waits(ended)
        if len(self._journal.book.waits) < 2:
            return waits
        state = await self._off_loop(self._graph.get_state, self._thread)
        order = {interrupt.id: at for at, interrupt in enumerate(state.interrupts)}
        return sorted(waits, key=lambda pending: order.get(pending.id[: interrupts.ID_LENGTH], len(order)))

    def output(self, ended: Pass) -> Any:
        """The caller may have asked for other keys of the state than the graph's output has."""
        state, keys = ended.state, self._graph.output_channels
        if isinstance(state, dict) and not isinstance(keys, str):
            state = {key: value for key, value in state.items() if key in keys}
        if self._program.is_agent and not (isinstance(state, dict) and state.get("messages")):
            return None
        return self._program.output(state)

    async def _begin_at_checkpoint(self, turns: Sequence[Turn]) -> Pass:
        await self._take_in_all(turns[:-1])
        await self._go_back()
        self._saver.turn = turns[-1].number
        return await self._pass(turns[-1].input)

    async def _take_in_all(self, turns: Sequence[Turn]) -> None:
        for turn in turns:
            if turn.number > self._lease.applied_turn:
                await self._take_in(turn)

    async def _go_back(self) -> None:
        where = self._program.config["configurable"]
        root_id = where.get("checkpoint_id")
        if where.get("checkpoint_ns"):
            root_id = where.get("checkpoint_map", {}).get("")
        lease = self._lease
        start = await self._off_loop(checkpoints.header, lease.database, lease.thread_id, "", root_id)
        if start is None:
            return
        step = start.metadata.get("step", -1)
        if start != await self._off_loop(checkpoints.header, lease.database, lease.thread_id, ""):
            await self._off_loop(partial(going_back.note, lease, "go_back", self._actor, step=step))
        await going_back.undo_since(self._journal, step, self._driver)

    async def _with_stored_answers(self, command: Command[Any] | None) -> Command[Any] | None:
        """The caller's own stand over those, since they need not be JSON."""
        if command is None or self._saver.addressed is not None:
            return command
        if self._lease.was is not RunStatus.WAITING:
            return await self._bound_to_its_question(command)
        answers = await self._off_loop(self._answers, None)
        if isinstance(command.resume, dict):
            answers |= command.resume
        if answers:
            return replace(command, resume=answers)
        return command

    async def _bound_to_its_question(self, command: Command[Any]) -> Command[Any] | None:
        """LangGraph keeps a bare answer for the whole step, and gives it to whichever question comes first."""
        if command.resume is None or requests.is_by_id(command.resume):
            return command
        state = await self._off_loop(partial(self._graph.get_state, self._thread, subgraphs=True))
        asked = state.interrupts
        if any(map(interrupts.is_ours, asked)):  # The run has stopped waiting for those, and will ask again.
            return requests.with_resume(command, None)
        if len(asked) == 1 and not _is_edited_inside(state):
            return replace(command, resume={asked[0].id: command.resume})
        return command

    def _observer(self) -> Observer:
        return Observer(self._journal)  # Whether a model streams is for the caller's modes to decide.

    def _callers_reader(self, config: RunnableConfig) -> Reader:
        return CallersReader(config, self._stream, self._deliver)

    def _needs_loop(self) -> bool:
        return False

    def _keeps_finished_tasks(self) -> bool:
        """LangGraph drops them. That loses nothing, unless they have made calls."""
        lease = self._lease
        return any(call.is_call and call.has_begun for call in calls.since_step(lease, self._saver.step))

    async def _deliver(self, chunk: Any) -> None:
        if not isinstance(self._driver, LoopDriver):
            await HandOver(chunk)
            return
        assert self._emit is not None
        taken = Flag()
        self._emit(Progress("chunk", data=(chunk, taken)))
        if self._waits_for_reader:
            await self._driver.until([taken, self._journal.control.stopping])


def _is_edited_inside(state: StateSnapshot) -> bool:
    """A subgraph whose state has been updated will ask under another id than the one that its parent shows."""
    inner = [task.state for task in state.tasks if isinstance(task.state, StateSnapshot)]
    return any((one.metadata or {}).get("source") == "update" or _is_edited_inside(one) for one in inner)


@dataclass(slots=True)
class Update:
    supersteps: Any
    saved: RunnableConfig | None = None  # Of the checkpoint that it made.

    def result(self, error: BaseException | None) -> RunnableConfig:
        if error is not None:
            raise error
        assert self.saved is not None
        return self.saved


class UpdatingDriver(CallersDriver):
    """For `update_state`, which replaces the step that the thread stands at."""

    def __init__(self, parts: Parts, *, update: Update, actor: Actor = NOBODY) -> None:
        stream = CallersStream({"stream_mode": []})
        super().__init__(parts, stream=stream, command=None, waits_for_reader=False, actor=actor)
        self._update = update

    async def first(self, turns: Sequence[Turn]) -> Pass:
        await self._take_in_all(turns)
        await self._go_back()
        self._journal.begin_pass()
        graph, config = self._graph, self._program.config
        try:
            if self._driver.loop is None:
                self._update.saved = graph.bulk_update_state(config, self._update.supersteps)
            else:
                edit = partial(graph.abulk_update_state, config, self._update.supersteps)
                self._update.saved = (await self._driver.call(edit, is_async=True)).result()
        finally:
            await self._off_loop(self._flush)
        values = [update[0] for superstep in self._update.supersteps for update in superstep]
        await self._off_loop(
            partial(going_back.note, self._lease, "update_state", self._actor, values=repr(values)[:2000])
        )
        state = await self._off_loop(graph.get_state, self._thread)
        return Pass(state.values, paused=bool(state.tasks), reason=STATE_UPDATED)
