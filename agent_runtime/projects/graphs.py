"""Making an app of whatever `langgraph.json` points at: a graph, an app of ours, or a function that makes one."""

import asyncio
import inspect
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from dataclasses import dataclass
from typing import Any

from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.pregel import Pregel

from agent_runtime import stores
from agent_runtime.agent import Agent
from agent_runtime.checkpointers.db.database import database_of
from agent_runtime.checkpointers.saver import Checkpointer
from agent_runtime.compat import server_runtime
from agent_runtime.context.program import Access, Program
from agent_runtime.durability import durable
from agent_runtime.durable_graph import DurableGraph, app_of
from agent_runtime.errors import CannotLoad
from agent_runtime.registry.calling import threads
from agent_runtime.runner import Runner, copy_of, factory_of, host, program_of
from agent_runtime.workflow import Workflow

_KINDS = (Agent, Workflow, StateGraph, Pregel)
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)

_log = logging.getLogger("agent_runtime")


@dataclass(frozen=True, slots=True)
class AppMaker:
    graph_id: str
    checkpointer: Checkpointer
    moves_every_app: bool  # To that checkpointer, even one that names its own.

    def app_for(self, found: Any) -> Runner:
        if isinstance(found, _KINDS):
            return self._of_graph(found)
        if not callable(found):
            raise CannotLoad(f"The graph {self.graph_id!r} is a {type(found).__name__}, not a graph or a function.")
        _arguments_of(found, None, None)

        @contextmanager
        def make_anew(access: Access) -> Iterator[Program]:
            with self._made_by(found, access) as made:
                yield factory_of(copy_of(self._of_graph(made), name=app.name, checkpointer=app.checkpointer)).program

        app = self._of_graph(self._first_made_by(found))
        host(app, make_anew=make_anew, needs_loop=True, needs_thread=False)
        return app

    def _first_made_by(self, make: Callable[..., Any]) -> Any:
        try:
            with self._made_by(make, Access("assistants.read", {"configurable": {}})) as made:
                return made
        except Exception as error:  # It may need the config or the user of a request.
            _log.warning(
                "The function for %r raised %s when it was given no config.", self.graph_id, type(error).__name__
            )
            return StateGraph(MessagesState).add_edge(START, END)

    def _of_graph(self, found: Any) -> Runner:
        if not isinstance(found, _KINDS):
            raise CannotLoad(f"The function for {self.graph_id!r} gave a {type(found).__name__}, not a graph.")
        if isinstance(found, DurableGraph):
            found = app_of(found)
        elif not isinstance(found, Runner):
            has_saver = isinstance(getattr(found, "checkpointer", None), Checkpointer)
            found = app_of(durable(found, name=self.graph_id, checkpointer=None if has_saver else self.checkpointer))
        app: Runner = copy_of(found, name=self.graph_id if found.name in ("agent", "workflow") else found.name)
        if self.moves_every_app or app.runs.location == database_of(self.checkpointer).location:
            app.checkpointer = self.checkpointer
        if program_of(app).graph.store is None:
            host(app, store=stores.beside(database_of(app.checkpointer)))
        if isinstance(app, Workflow):  # As on LangGraph's server, so its tools and nodes may be async only.
            host(app, needs_loop=True, needs_thread=False)
        return app

    @contextmanager
    def _made_by(self, make: Callable[..., Any], access: Access) -> Iterator[Any]:
        """It is entered and left by one task, on the loop that runs the graph, as a client that it opens may need."""
        store = stores.beside(database_of(self.checkpointer))
        runtime = server_runtime.of(access, stores.for_tenant(store, access.tenant))
        made: Future[Any] = Future()
        may_leave: Future[None] = Future()

        async def hold() -> None:
            try:
                async with _entered(make, _arguments_of(make, access.config, runtime)) as graph:
                    made.set_result(graph)
                    await asyncio.wrap_future(may_leave)
            except BaseException as error:
                if made.done():
                    _log.warning("The function for %r raised %s as it was left.", self.graph_id, type(error).__name__)
                else:
                    made.set_exception(error)

        holding = asyncio.run_coroutine_threadsafe(hold(), threads.background_loop(0))
        try:
            yield made.result()
        finally:
            may_leave.set_result(None)
            holding.result()


@asynccontextmanager
async def _entered(make: Callable[..., Any], arguments: dict[str, Any]) -> AsyncIterator[Any]:
    if inspect.isasyncgenfunction(make):
        make = asynccontextmanager(make)
    made = await asyncio.to_thread(make, **arguments)
    async with AsyncExitStack() as stack:
        if inspect.isawaitable(made):
            made = await made
        if isinstance(made, AbstractAsyncContextManager):
            made = await stack.enter_async_context(made)
        elif isinstance(made, AbstractContextManager):
            made = stack.enter_context(made)
        yield made


def _arguments_of(make: Callable[..., Any], config: Any, runtime: Any) -> dict[str, Any]:
    arguments = {}
    has_config = False
    for name, parameter in inspect.signature(make).parameters.items():
        is_required = parameter.default is parameter.empty and parameter.kind not in _VARIADIC
        if name == "runtime" or "ServerRuntime" in str(parameter.annotation):
            arguments[name] = runtime
        elif name == "config" or "RunnableConfig" in str(parameter.annotation) or (is_required and not has_config):
            arguments[name] = config
            has_config = True
        elif is_required:
            raise CannotLoad(f"A function that makes a graph takes a config, a runtime or both, and not {name!r}.")
    return arguments
