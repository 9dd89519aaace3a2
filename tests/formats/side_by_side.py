"""The program whose runs `1/side-by-side.db` holds. The first release wrote it, by calling `fill`.

Each run had paid A, and waited for the approval of B, which its node had started second.
"""

import asyncio
from typing import TypedDict

from langgraph.func import task
from langgraph.graph import START, StateGraph

from agent_runtime import Workflow
from agent_runtime.checkpointers.runs import owners
from agent_runtime.registry import ToolRegistry, current_call

PARTS = ("task", "subgraph")


class State(TypedDict, total=False):
    order: str
    receipts: list[str]


def workflow(db, part, sequence, ledger):
    def pay(order: str):
        ledger.append((order, current_call().idempotency_key))
        return f"paid {order}"

    tools = ToolRegistry([{"handler": pay, "approval": lambda args: args["order"] == "B"}])

    @task
    def settle(order):
        return tools.call("pay", {"order": order})

    inner = StateGraph(State).add_node(
        "pay", lambda state: {"receipts": [tools.call("pay", {"order": state["order"]})]}
    )
    subgraph = inner.add_edge(START, "pay").compile()

    async def handle(order):
        await asyncio.sleep(0.2 * sequence.index(order))
        return await settle(order) if part == "task" else (await subgraph.ainvoke({"order": order}))["receipts"][0]

    async def both(state):
        return {"receipts": await asyncio.gather(handle("A"), handle("B"))}

    return Workflow(StateGraph(State).add_node("both", both).add_edge(START, "both"), checkpointer=db, name=part)


def fill(db):
    owners._identity = lambda pid: "|1|"  # Nothing of this machine is kept.
    for part in PARTS:
        app = workflow(db, part, "AB", [])
        assert app.run({}, thread_id=part).status == "waiting"
        app.runs.close()
