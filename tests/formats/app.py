"""The program whose runs the stored databases hold. They name its classes and tools, so it must not change."""

import operator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from agent_runtime import Agent, Workflow
from agent_runtime.registry import ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel
from tests.support import processes

KEY = "the key of the stored test databases"
PAGE = "A long page, 长页. " * 200

tools = ToolRegistry()


@tools.tool(approval=lambda args: args["order"] == "waiting")
def pay(order: str):
    with open("ledger", "a") as ledger:
        ledger.write(f"{order}\n")
    current_call().save({"sent": order})
    if Path("die").exists():
        processes.die()
    return {"paid": order, "amount": Decimal("12.50"), "on": date(2026, 1, 2)}


@tools.tool
def read():
    return PAGE


def agent(saver):
    def paying(messages):
        return {"name": "pay", "args": {"order": messages[0].text}}

    return Agent(ScriptedModel([{"name": "read"}, paying, "Paid.", "You are welcome."]), tools, checkpointer=saver)


@dataclass
class Line:
    order: str


class State(TypedDict):
    lines: Annotated[list[Line], operator.add]


def graph():
    def first(state):
        return {"lines": [Line(tools.call("pay", {"order": "in a node"})["paid"])]}

    inner = StateGraph(State).add_node("ask", lambda state: {"lines": [Line(interrupt("Which?"))]})
    builder = StateGraph(State).add_node("first", first).add_node("inner", inner.add_edge(START, "ask").compile())
    return builder.add_edge(START, "first").add_edge("first", "inner")


def workflow(saver):
    return Workflow(graph(), checkpointer=saver)
