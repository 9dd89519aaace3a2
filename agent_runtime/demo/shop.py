"""The demo's agent. Run as a module, it is the process that gets killed."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from agent_runtime import Agent, Event
from agent_runtime.demo import ledger
from agent_runtime.registry import current_call
from agent_runtime.testing import ScriptedModel

THREAD = "lost-parcels"
REQUEST = "Refund every order on the lost delivery van."
ORDERS = {"A-1001": 40.0, "A-1002": 125.5, "A-1003": 18.9}


def make_agent(folder: Path, *, stall_at: str | None = None) -> Agent:
    def refund(order: str, amount: float) -> str:
        ledger.pay(folder, order, amount, current_call().idempotency_key)
        if order == stall_at:
            sys.stdin.read()  # The money has moved, and the bank's reply is slow to come.
            sys.exit()
        return f"paid {amount:.2f}"

    def find_refund(call: Any, args: dict[str, Any]) -> str | None:
        paid = [payment for payment in ledger.payments(folder) if payment["key"] == call.idempotency_key]
        if not paid:
            return None
        return f"paid {paid[0]['amount']} (found in the ledger, not paid again)"

    tools = {
        "lost_orders": {
            "description": "List the orders on the lost van.",
            "handler": lambda: ORDERS,
            "on_crash": "retry",
        },
        "refund": {
            "description": "Refund an order.",
            "params": [{"name": "order", "type": "string"}, {"name": "amount", "type": "number"}],
            "handler": refund,
            "reconcile": find_refund,
        },
    }
    script = [
        {"name": "lost_orders"},
        *({"name": "refund", "args": {"order": order, "amount": amount}} for order, amount in ORDERS.items()),
        f"I refunded all {len(ORDERS)} orders, {sum(ORDERS.values()):.2f} in total.",
    ]
    return Agent(ScriptedModel(script), tools, checkpointer=folder / "runs.db", name="refunds")


def progress(events: Iterable[Event]) -> Iterator[dict[str, Any]]:
    for event in events:
        call = event.call
        if call:
            yield {"kind": event.kind, "tool": call.tool, "args": call.args, "result": call.result}


if __name__ == "__main__":
    for step in progress(make_agent(Path(sys.argv[1]), stall_at=sys.argv[2]).stream(REQUEST, thread_id=THREAD)):
        print(json.dumps(step), flush=True)
