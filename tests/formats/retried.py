"""A payment that went through on the second try, in a node that now waits. Also some finished runs.

Release 0.1.0 wrote 1/retried.db, with: python tests/formats/retried.py retried.db
"""

import sys
from typing import TypedDict

from langchain_core.messages import AIMessage
from langgraph.graph import START, StateGraph
from langgraph.types import RetryPolicy

from agent_runtime import Agent, Workflow
from agent_runtime.registry import ToolError, ToolRegistry
from agent_runtime.testing import ScriptedModel

USAGE = {"input_tokens": 10, "output_tokens": 0, "total_tokens": 10}


class Order(TypedDict):
    order: str


def shop(database, ledger, refusals, retried="tool"):
    def pay(order: str):
        if refusals:
            raise ToolError(refusals.pop())
        ledger.append(order)

    def ship(order: str):
        return "shipped"

    tools = ToolRegistry([pay, {"handler": ship, "approval": True}])

    subgraph = (
        StateGraph(Order).add_node("pay", lambda state: tools.call("pay", state)).add_edge(START, "pay").compile()
    )
    payment = {
        "tool": tools.as_tools()[0].with_retry(wait_exponential_jitter=False),
        "subgraph": subgraph.with_retry(wait_exponential_jitter=False),
        "node": subgraph,
    }[retried]

    def checkout(state):
        payment.invoke(state)
        tools.call("ship", state)

    policy = RetryPolicy(initial_interval=0, jitter=False, retry_on=ToolError) if retried == "node" else None
    graph = StateGraph(Order).add_node(checkout, retry_policy=policy).add_edge(START, "checkout")
    return Workflow(graph, checkpointer=database, name=retried)


def desk(database):
    clerk = Agent(ScriptedModel(["Noted."]), checkpointer=database, name="clerk")

    def book(amount: int):
        return "booked"

    def refund(amount: int):
        return tools.call("book", {"amount": amount}) + clerk.run("Note it.").output

    tools = ToolRegistry([book, {"handler": refund, "approval": True}])
    replies = [AIMessage(text, usage_metadata=USAGE) for text in ("Refunded.", "You are welcome.")]
    model = ScriptedModel([{"name": "refund", "args": {"amount": 300}}, *replies])
    return Agent(model, tools, checkpointer=database, name="desk")


if __name__ == "__main__":
    for retried in ("tool", "subgraph", "node"):
        shop(sys.argv[1], [], ["busy"], retried).run({"order": "A"}, thread_id=retried)
    agent = desk(sys.argv[1])
    agent.runs.decide("edited", agent.run("Refund.", thread_id="edited").pending[0].id, "approve", value={"amount": 30})
    agent.resume("edited")
    agent.run("Thanks.", thread_id="edited")
