"""Passes over a graph for a submission. Its chunks go to the outbox, since its client may be at any server."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from langgraph.pregel import Pregel
from langgraph.types import Command

from agent_runtime.checkpointers.runs.lease import Turn
from agent_runtime.execution.graph_driver import GraphDriver, Parts
from agent_runtime.execution.observer import Observer
from agent_runtime.execution.progress import Progress
from agent_runtime.execution.reader import Pass
from agent_runtime.interface.chunks import CallersStream
from agent_runtime.interface.driver import CallersDriver
from agent_runtime.interface.outbox import Item, outbox_of
from agent_runtime.interface.settings import Settings
from agent_runtime.principals import Actor
from agent_runtime.registry.calling.drivers import LoopDriver

# Those of the server API that are made from another of LangGraph's.
MADE_FROM = {"messages-tuple": "messages", "lifecycle": "tasks"}

_COME_IN_FLOODS = ("messages", "custom", "events")


def stream_for(settings: Settings, graph: Pregel[Any, Any, Any, Any]) -> CallersStream:
    modes = {MADE_FROM.get(mode, mode) for mode in settings.stream_mode} - {"events"}
    options: dict[str, Any] = {"stream_mode": sorted({*modes, "values", "updates", "custom"}), "subgraphs": True}
    for name in ("interrupt_before", "interrupt_after"):
        asked, own = getattr(settings, name), getattr(graph, f"{name}_nodes")
        if asked:  # LangGraph would take these in place of the graph's own, at which a person may be asked.
            options[name] = "*" if "*" in (asked, own) else sorted({*asked, *own})
    return CallersStream(options)


def item_of(chunk: tuple[Sequence[str], str, Any], settings: Settings) -> Item | None:
    """None for one that the client has not asked for."""
    namespace, mode, data = chunk
    if mode == "tasks" and "lifecycle" in settings.stream_mode:
        return Item(mode, namespace, data)
    is_asked_for = any(MADE_FROM.get(asked, asked) == mode for asked in settings.stream_mode)
    return Item(mode, namespace, data) if is_asked_for and (settings.stream_subgraphs or not namespace) else None


class SubmittedDriver(CallersDriver):
    def __init__(
        self,
        parts: Parts,
        *,
        settings: Settings,
        stream: CallersStream,
        command: Command[Any] | None,
        send: Callable[[Item], None],
    ) -> None:
        self._settings = settings
        self._send = send
        super().__init__(parts, stream=stream, command=command, waits_for_reader=False, actor=Actor())

    async def first(self, turns: Sequence[Turn]) -> Pass:
        self._actor = turns[-1].actor
        if self._saver.addressed is not None and self._lease.applied_turn < self._lease.turn:
            return await self._begin_at_checkpoint(turns)
        return await super().first(turns)

    def _observer(self) -> Observer:
        return GraphDriver._observer(self)

    def _needs_loop(self) -> bool:
        return self._program.needs_loop or "events" in self._settings.stream_mode

    async def _astream(self, graph_input: Any, options: dict[str, Any]) -> AsyncIterator[Any]:
        if "events" not in self._settings.stream_mode or not options.get("subgraphs"):
            async for chunk in super()._astream(graph_input, options):
                yield chunk
            return
        async for event in self._graph.astream_events(graph_input, version="v2", **options):
            if event["event"] == "on_chain_stream" and not event["parent_ids"]:
                yield event["data"]["chunk"]
            elif "langsmith:hidden" not in event["tags"]:
                self._send(Item("events", (), event))

    async def _deliver(self, chunk: Any) -> None:
        namespace, mode, data = chunk
        if mode == "custom" and self._emit is not None:
            self._emit(Progress("custom", data=data, agent=self._sub_agents.name_of(namespace)))
        item = item_of(chunk, self._settings)
        if item is None:
            return
        self._send(item)
        if mode not in _COME_IN_FLOODS:  # Written before its step is saved, so that a crash cannot lose it.
            driver = LoopDriver() if self._needs_loop() else self._driver
            written = outbox_of(self._lease.database).flush(self._lease.thread_id)
            await driver.wait([written, self._journal.control.abandoned])
