"""A user's own LangGraph graph, run with a lease and a journal."""

import os
import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

from langchain_core.tools import BaseTool
from langgraph.graph import START, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel
from langgraph.store.base import BaseStore
from langgraph.types import Command

from agent_runtime.checkpointers.runs.app_traits import AppTraits
from agent_runtime.context import budget
from agent_runtime.context.program import Program, has_async_nodes, nodes_of
from agent_runtime.execution import tool_finding
from agent_runtime.notices.recipients import Notify
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.runner import Runner
from agent_runtime.runs import Storage
from agent_runtime.stores import open_store


class _Default(int):
    """Tells an option that was left out from one that was given the same value."""


_MAX_STEPS = _Default(10_000)


class Workflow(Runner):
    """Runs a `StateGraph`, compiled or not. Every tool that its nodes call, in any way, is journalled.

    `run` takes the input state, and `run.output` is the final state. `max_steps` counts the graph's steps, afresh on
    each run or resume; left out, a `recursion_limit` that the graph has stands. `policies` gives tools their keys by
    name, as in `{"pay": {"approval": True}}`. The other options are those of `Agent`.
    """

    def __init__(
        self,
        state_graph: StateGraph[Any, Any, Any, Any] | Pregel[Any, Any, Any, Any],
        *,
        checkpointer: Storage = None,
        name: str = "workflow",
        role: str | int = "operator",
        max_steps: int = _MAX_STEPS,
        lease_seconds: float = 30,
        store: BaseStore | str | os.PathLike[str] | None = None,
        max_result_chars: int = 16_000,
        policies: Mapping[str, Mapping[str, Any]] | None = None,
        context: Any = None,
        notify: Notify = None,
        max_cost: float | None = None,
        max_tokens: int | None = None,
        prices: Mapping[str, Mapping[str, float]] | None = None,
    ) -> None:
        graph = state_graph
        if isinstance(graph, StateGraph):
            graph = graph.compile()
        if not isinstance(graph, Pregel):
            raise DefinitionError(f"A Workflow takes a LangGraph StateGraph, not {type(state_graph).__name__}.")
        if checkpointer is None and not isinstance(graph.checkpointer, bool):
            checkpointer = graph.checkpointer  # type: ignore[assignment]
        if max_steps is _MAX_STEPS:
            max_steps = (graph.config or {}).get("recursion_limit", max_steps)
        super().__init__(
            checkpointer,
            name,
            role,
            lease_seconds,
            max_steps,
            max_result_chars,
            context,
            notify,
            budget.read(max_cost, max_tokens, prices),
        )
        self._graph: Pregel[Any, Any, Any, Any] = graph
        if store is not None:
            self._graph = graph.copy({"store": open_store(store)})
        for tool in filter(tool_finding.passes_the_journal_by, _listed_tools(graph)):
            warnings.warn(f"A crash can repeat a call of {tool.name!r}. {tool_finding.PASSES_BY}", stacklevel=2)
        needs_loop = has_async_nodes(graph)
        traits = _traits(graph) if name == "workflow" else None
        self._built = Program(
            self._graph,
            recursion_limit=max_steps,
            max_result_chars=max_result_chars,
            output=lambda state: state,
            find_tool=partial(tool_finding.only_one_named, graph=self._graph),
            needs_loop=needs_loop,
            needs_thread=not needs_loop,
            traits=traits,
            policies=tool_finding.checked_policies(policies, graph),
        )
        self._check_prices()

    _repr_pretty_ = Runner._repr_pretty_  # IPython would otherwise prefer this class's own repr.

    def __repr__(self) -> str:
        return f"Workflow(name={self.name!r}, checkpointer={self._database.location!r})"

    def _about(self) -> tuple[str, str, list[str], Any, None]:
        return "Workflow", self.name, [f"role {self.role}"], self._graph.get_graph(), None

    def _program(self) -> Program:
        return self._built

    def _graph_input(self, input: Any) -> Any:
        if isinstance(input, Command):
            raise TypeError("A Workflow takes a state, not a Command. Answer a question with runs.decide, then resume.")
        channels = self._graph.channels
        if isinstance(input, str) and "messages" in channels:
            return {"messages": [{"role": "user", "content": input}]}
        takes_dict = hasattr(self._graph, "builder") and "__root__" not in channels
        if takes_dict and isinstance(input, str | int | float | list):
            raise TypeError(f"This workflow takes its input state as a dict (a JSON object), not {input!r:.60}.")
        return input


def _listed_tools(graph: Pregel[Any, Any, Any, Any]) -> list[BaseTool]:
    tools: list[BaseTool] = []
    for node in nodes_of(graph):
        if isinstance(node, ToolNode):
            tools += node.tools_by_name.values()
    return tools


def _traits(graph: Pregel[Any, Any, Any, Any]) -> AppTraits:
    nodes = tuple(name for name in graph.nodes if name != START)
    return AppTraits(tools=tuple(tool.name for tool in _listed_tools(graph)), nodes=nodes)


def tools_of(workflow: Workflow) -> dict[str, str]:
    """The description of each that its nodes can reach, by name."""
    return tool_finding.descriptions_in(workflow._program().graph)
