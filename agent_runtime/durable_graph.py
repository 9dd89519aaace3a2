"""A compiled graph whose every way of running goes through a lease and a journal.

It is of the graph's own class, and LangGraph builds `invoke`, `batch` and `astream_events` on `stream`. So only
`stream` and the reading and editing of state are ours.
"""

import asyncio
import warnings
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import cache
from typing import Any, Self, Unpack
from weakref import WeakValueDictionary

from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from langgraph.types import StateSnapshot

from agent_runtime.checkpointers.db.database import database_of
from agent_runtime.checkpointers.errors import UnknownThread
from agent_runtime.checkpointers.runs import records
from agent_runtime.compat import running_task, stream_events
from agent_runtime.context.policies import POLICIES
from agent_runtime.display.hook import Evaluation
from agent_runtime.evaluation.evaluator import EvaluateOptions, Recorded
from agent_runtime.execution import supervision
from agent_runtime.execution.factory import ExecutionFactory, SubmitOptions
from agent_runtime.execution.reader import without_start
from agent_runtime.interface import calls, requests
from agent_runtime.interface.as_node import AsNode
from agent_runtime.interface.calls import StreamCall, Streams
from agent_runtime.interface.driver import Update
from agent_runtime.journal.run_journal import find_journal
from agent_runtime.run import Run
from agent_runtime.runner import Runner, copy_of, factory_of
from agent_runtime.runs import Runs
from agent_runtime.values import Schedule

_RUNS_AHEAD = "agent_runtime_runs_ahead"  # An option that `ainvoke` passes to `astream`.
_OURS = ("_app", "_plain_class", "_streams")


class DurableGraph(Pregel[Any, Any, Any, Any]):
    _app: Runner
    _streams: Streams
    _plain_class: type[Pregel[Any, Any, Any, Any]]

    @property
    def runs(self) -> Runs:
        """The runs in its database."""
        return Runs(self._factory().database)

    def submit(self, input: Any, **options: Unpack[SubmitOptions]) -> Run:
        """As `Workflow.submit`."""
        return self._runner().submit(input, **options)

    async def asubmit(self, input: Any, **options: Unpack[SubmitOptions]) -> Run:
        return await self._runner().asubmit(input, **options)

    def schedule(self, name: str, cron: str, input: Any, **options: Any) -> Schedule:
        """As `Workflow.schedule`."""
        return self._runner().schedule(name, cron, input, **options)

    def advance(self, thread_id: str, **options: Any) -> Run:
        """As `Workflow.advance`."""
        return self._runner().advance(thread_id, **options)

    def recover(self) -> list[Run]:
        """As `Workflow.recover`."""
        return self._runner().recover()

    async def arecover(self) -> list[Run]:
        return await self._runner().arecover()

    def evaluate(self, runs: Recorded, **options: Unpack[EvaluateOptions]) -> Evaluation:
        """As `Workflow.evaluate`."""
        return self._runner().evaluate(runs, **options)

    async def aevaluate(self, runs: Recorded, **options: Unpack[EvaluateOptions]) -> Evaluation:
        return await self._runner().aevaluate(runs, **options)

    def copy(self, update: dict[str, Any] | None = None) -> Self:
        return made_durable(self._plain().copy(update), self._app)  # type: ignore[return-value]

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        config = running_task.as_langgraph_sees(config)
        if find_journal() is not None:
            yield from self._plain().stream(input, self._as_subgraph(config), **options)
        elif running_task.is_of_a_task(config):
            yield from self._stream_as_node(input, config, options)
        else:
            yield from self._call(input, config, options).chunks()

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        waits_for_reader = not options.pop(_RUNS_AHEAD, False)
        config = running_task.as_langgraph_sees(config)
        chunks: Any
        if find_journal() is not None:
            chunks = self._plain().astream(input, self._as_subgraph(config), **options)
        elif running_task.is_of_a_task(config):
            chunks = self._astream_as_node(input, config, options)
        else:
            chunks = self._call(input, config, options).achunks(self._streams, waits_for_reader=waits_for_reader)
        async with stream_events.ending_last(config), aclosing(chunks):
            async for chunk in chunks:
                yield chunk

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        return await super().ainvoke(input, config, **options, **{_RUNS_AHEAD: True})  # type: ignore[call-overload]

    def get_state(self, config: RunnableConfig, *, subgraphs: bool = False) -> StateSnapshot:
        return self._with_requests(super().get_state(config, subgraphs=subgraphs))

    async def aget_state(self, config: RunnableConfig, *, subgraphs: bool = False) -> StateSnapshot:
        state = await super().aget_state(config, subgraphs=subgraphs)
        return await asyncio.to_thread(self._with_requests, state)

    def get_state_history(self, config: RunnableConfig, **options: Any) -> Iterator[StateSnapshot]:
        for at, state in enumerate(super().get_state_history(config, **options)):
            if at == 0:
                state = self._with_requests(state)
            yield state

    async def aget_state_history(self, config: RunnableConfig, **options: Any) -> AsyncIterator[StateSnapshot]:
        is_newest = True
        async for state in super().aget_state_history(config, **options):
            if is_newest:
                state = await asyncio.to_thread(self._with_requests, state)
            is_newest = False
            yield state

    def bulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        if running_task.CHECKPOINTER in config.get("configurable", {}):  # Its parent graph is passing an update down.
            return self._plain().bulk_update_state(config, supersteps)
        update = Update(supersteps)
        execution = calls.updating(self._factory(), self._with_own_thread(config), update)
        list(calls.on_this_thread(execution))
        return update.result(execution.error)

    async def abulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        if running_task.CHECKPOINTER in config.get("configurable", {}):
            return await self._plain().abulk_update_state(config, supersteps)
        update = Update(supersteps)
        execution = calls.updating(self._factory(), self._with_own_thread(config), update)
        async for _ in supervision.afollow(execution, live=False):
            pass
        return update.result(execution.error)

    def _call(self, input: Any, config: RunnableConfig, options: dict[str, Any]) -> StreamCall:
        options = {name: value for name, value in options.items() if value is not None}
        if options.pop("durability", "sync") == "exit" or options.pop("checkpoint_during", True) is False:
            warnings.warn('A durable graph saves every step, also with durability="exit".', stacklevel=2)
        options.setdefault("stream_mode", self.stream_mode)
        return StreamCall(self._factory(), input, self._with_own_thread(config), options)

    def _stream_as_node(self, input: Any, config: RunnableConfig, options: dict[str, Any]) -> Iterator[Any]:
        node = AsNode(self._factory().database, config)
        while True:
            yield from self._call(node.input_for(input), node.config, node.options(options)).chunks()
            if not node.waits():
                return

    async def _astream_as_node(self, input: Any, config: RunnableConfig, options: dict[str, Any]) -> AsyncIterator[Any]:
        node = AsNode(self._factory().database, config)
        while True:
            call = self._call(await asyncio.to_thread(node.input_for, input), node.config, node.options(options))
            async with aclosing(call.achunks(self._streams, waits_for_reader=True)) as chunks:
                async for chunk in chunks:
                    yield chunk
            if not await asyncio.to_thread(node.waits):
                return

    def _as_subgraph(self, config: RunnableConfig) -> RunnableConfig:
        """Inside a run it is a subgraph like any other, whose policies go with it."""
        where = config["configurable"]
        policies = {**where.get(POLICIES, {}), **self._factory().program.policies}
        if where.get("thread_id") is None:
            where = {**running_task.configurable(), **where}
        return {**config, "configurable": {**where, POLICIES: policies}}

    def _with_own_thread(self, config: RunnableConfig) -> RunnableConfig:
        """`with_config` may have named the thread, or the checkpoint."""
        own = (self.config or {}).get("configurable", {})
        return {**config, "configurable": {**own, **config.get("configurable", {})}}

    def _with_requests(self, state: StateSnapshot) -> StateSnapshot:
        where = state.config["configurable"]
        if not state.tasks or where.get("checkpoint_ns"):
            return state
        with suppress(UnknownThread):
            run = records.get(self._factory().database, str(where["thread_id"]))
            if run.head == where["checkpoint_id"]:
                return requests.shown_in(state, run)
        return state

    def _plain(self) -> Pregel[Any, Any, Any, Any]:
        """As it is now, since a server may set its checkpointer or its store."""
        plain = object.__new__(self._plain_class)
        vars(plain).update({name: value for name, value in vars(self).items() if name not in _OURS})
        return plain

    def _runner(self) -> Runner:
        """With the checkpointer that the graph has now."""
        return copy_of(self._app, checkpointer=self.checkpointer)

    def _factory(self) -> ExecutionFactory:
        factory = factory_of(self._app)
        saver: Any = self.checkpointer
        graph, own = self._plain(), self.config or {}
        if "configurable" in own:  # Each call's config has the checkpoint, for as long as it is to be started from.
            graph.config = without_start(own)
        program = replace(factory.program, graph=graph)
        limit = own.get("recursion_limit")
        if limit and limit != (factory.program.graph.config or {}).get("recursion_limit"):  # Set by `with_config`.
            program = replace(program, recursion_limit=limit)
        return replace(factory, database=database_of(saver), program=program)


def made_durable(graph: Pregel[Any, Any, Any, Any], app: Runner) -> DurableGraph:
    """`graph` has the app's checkpointer."""
    made = object.__new__(_durable_class(type(graph)))
    vars(made).update(vars(graph), _app=app, _plain_class=type(graph), _streams=WeakValueDictionary())
    return made


def app_of(graph: DurableGraph) -> Runner:
    """What runs its threads for a worker, a server or the command line."""
    return graph._app


@cache
def _durable_class(plain_class: type) -> type[DurableGraph]:
    if plain_class is Pregel:
        return DurableGraph
    return type(f"Durable{plain_class.__name__}", (DurableGraph, plain_class), {"__module__": __name__})
