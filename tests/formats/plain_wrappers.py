"""Plain tools around a registry tool, in nodes that have paid through them and now wait.

Release 0.1.0 wrote 1/plain-wrappers.db, with: python tests/formats/plain_wrappers.py plain-wrappers.db
"""

import operator
import sys
from typing import Annotated, TypedDict

from langchain_core.tools import tool
from langgraph.graph import START, StateGraph

from agent_runtime import Workflow
from agent_runtime.registry import ToolRegistry, current_call


class Receipts(TypedDict):
    receipts: Annotated[list, operator.add]


def shop(database, ledger, **options):
    def pay(order: str):
        ledger.append((order, current_call().idempotency_key))
        return f"paid {order}"

    tools = ToolRegistry([{"handler": pay, "approval": lambda args: args["order"] == "B"}])

    @tool
    def checkout(order: str) -> str:
        """Pay an order."""
        return tools.call("pay", {"order": order})

    def paying(*orders):
        return lambda state: {"receipts": [checkout.invoke({"order": order}) for order in orders]}

    graph = StateGraph(Receipts).add_sequence([("first", paying("A", "B")), ("second", paying("C"))])
    return Workflow(graph.add_edge(START, "first"), checkpointer=database, **options)


if __name__ == "__main__":
    shop(sys.argv[1], []).run({"receipts": []}, thread_id="t")
