"""A payment inside a graph with its own thread id, in a node that now waits.

Release 0.1.0 wrote 1/separate-graphs.db, with: python tests/formats/separate_graphs.py separate-graphs.db
"""

import sys
from typing import TypedDict

from langgraph.graph import START, StateGraph

from agent_runtime import Workflow
from agent_runtime.registry import ToolRegistry

CALLERS = ("a node", "a subgraph", "a handler", "a subgraph in a handler")


class Order(TypedDict):
    order: str


def graph_of(node):
    return StateGraph(Order).add_node("node", node).add_edge(START, "node")


def shop(database, ledger, caller):
    def pay(order: str):
        ledger.append(order)

    def ship(order: str):
        return "shipped"

    separate = graph_of(lambda state: tools.call("pay", state)).compile()

    def in_a_separate_graph(state):
        separate.invoke(state, {"configurable": {"thread_id": "its own"}})
        tools.call("ship", state)

    start = graph_of(in_a_separate_graph).compile().invoke if "subgraph" in caller else in_a_separate_graph

    def buy(order: str):
        start({"order": order})

    def checkout(state):
        return tools.call("buy", state) if "handler" in caller else start(state)

    tools = ToolRegistry([pay, {"handler": ship, "approval": True}, {"handler": buy, "on_crash": "retry"}])
    return Workflow(graph_of(checkout), checkpointer=database, name=caller)


if __name__ == "__main__":
    for caller in CALLERS:
        shop(sys.argv[1], [], caller).run({"order": "A"}, thread_id=caller)
