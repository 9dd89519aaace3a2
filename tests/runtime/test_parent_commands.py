"""Several commands for the parent graph, from one step."""

import operator
import time
from typing import Annotated

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.errors import ParentCommand
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command

from agent_runtime import Workflow
from agent_runtime.registry import ToolRegistry
from agent_runtime.testing import ScriptedModel

ASK = {"messages": [("user", "Go.")]}
STYLES = ["a task for each call", "one node for all calls"]


class Parent(MessagesState):
    log: Annotated[list[str], operator.add]
    last: str
    visited: Annotated[list[str], operator.add]


def handing_over(name, ran, *, raises=False):
    def hand_over():
        ran.append(name)
        time.sleep(0.02 if name == "a" else 0)  # The first call is the last to finish.
        command = Command(graph=Command.PARENT, update={"log": [name], "last": name}, goto=name)
        if raises:
            raise ParentCommand(command)
        return command

    return tool(name, description="Hand over.")(hand_over)


def parent_of(tools, style):
    model = ScriptedModel([[{"name": name, "args": {}} for name in "ab"]])
    if style == STYLES[0]:
        inner = create_agent(model, tools)
    else:
        builder = StateGraph(MessagesState).add_node("tools", ToolNode(tools))
        builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
        inner = builder.add_edge(START, "model").add_edge("model", "tools").compile()
    graph = StateGraph(Parent).add_node("inner", inner).add_edge(START, "inner")
    for name in "ab":
        graph.add_node(name, lambda state, name=name: {"visited": [name]})
    return graph


def outcome(run):
    return [run.output[key] for key in ("log", "last", "visited")]


@pytest.mark.parametrize("style", STYLES)
def test_stock_delivers_only_one(style):
    graph = parent_of([handing_over(name, []) for name in "ab"], style)

    assert len(graph.compile().invoke(ASK)["log"]) == 1


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("raises", [False, True])
def test_all_count_in_the_order_of_their_calls(do, style, raises):
    graph = parent_of([handing_over(name, [], raises=raises) for name in "ab"], style)

    assert outcome(do(Workflow(graph, checkpointer="runs.db"), "run", ASK)) == [["a", "b"], "b", ["a", "b"]]


@pytest.mark.parametrize("style", STYLES)
def test_one_that_waits_for_approval_is_not_left_behind(do, style):
    ran = []
    tools = ToolRegistry([handing_over("a", ran), {"handler": handing_over("b", ran), "approval": True}])
    workflow = Workflow(parent_of(tools.as_tools(), style), checkpointer="runs.db")

    (pending,) = do(workflow, "run", ASK, thread_id="t").pending
    workflow.runs.decide("t", pending.id, "approve")

    assert outcome(do(workflow, "resume", "t")) == [["a", "b"], "b", ["a", "b"]]
    assert ran == ["a", "b"]
