"""Small graphs around one function."""

import operator
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph

from agent_runtime import Agent, Workflow
from agent_runtime.testing import ScriptedModel

DAY = 86400


class Log(TypedDict):
    log: Annotated[list, operator.add]


def side_by_side(*nodes, **options):
    graph = StateGraph(Log)
    for number, node in enumerate(nodes):
        graph.add_node(f"node{number}", node, **options).add_edge(START, f"node{number}")
    return graph


def logging(function):
    return lambda state: {"log": [function()]}


def workflow(db, *functions, **options):
    """Each function is a node that logs what it returns."""
    return Workflow(side_by_side(*map(logging, functions)), checkpointer=db, **options)


def calling(db, tool, *calls, **options):
    """An agent that makes these calls in turn, and then repeats the last result."""
    return Agent(ScriptedModel([*calls, lambda messages: messages[-1].text]), [tool], checkpointer=db, **options)


def near(moment, expected):
    return abs((moment - expected).total_seconds()) < 60
