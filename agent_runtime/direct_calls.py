"""A call of one of an agent's tools with no model, as a run of its own. Role, approval and the journal all hold."""

from dataclasses import replace
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph

from agent_runtime.agent import Agent, direct_tools
from agent_runtime.registry import ToolError
from agent_runtime.run import Run
from agent_runtime.runner import budget_of, lease_seconds_of, notify_of, program_of
from agent_runtime.workflow import Workflow


class _State(TypedDict, total=False):
    tool: str
    args: dict[str, Any]
    error: str | None


class DirectCalls(Workflow):
    """Its input is `tool` and `args`. The outcome is that of the run's first call, or else its output's `error`."""

    def __init__(self, agent: Agent) -> None:
        def call(state: _State) -> _State:
            try:
                self.tools.call(state["tool"], state["args"])
            except ToolError as error:
                return {"error": str(error)}
            return {}

        its = program_of(agent)  # A tool may use the agent's model, or look at its other tools.
        graph = StateGraph(_State).add_node("call", call).add_edge(START, "call")
        super().__init__(
            graph,
            checkpointer=agent.checkpointer,
            name=f"{agent.name}.tools",
            role=agent.role,
            lease_seconds=lease_seconds_of(agent),
            store=its.graph.store,
            notify=notify_of(agent),
        )
        self._budget = budget_of(agent)
        self.tools = direct_tools(agent)
        self._built = replace(
            self._built, model=its.model, definitions=its.definitions, find_tool=its.find_tool, traits=its.traits
        )

    def _lacks(self, run: Run) -> list[str]:
        return [given["tool"] for given in run.inputs[-1:] if given["tool"] not in self.tools]
