"""An app whose model is the real `ChatOpenAI`, at the address in the file `model-url`. Its bank is at `bank-url`."""

from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Literal

import httpx
from langchain_openai import ChatOpenAI
from langgraph.types import interrupt
from pydantic import BaseModel

from agent_runtime import Agent
from agent_runtime.registry import OutcomeUnknown, ToolError, ToolRegistry, current_call

tools = ToolRegistry()


class Line(BaseModel):
    item: str
    price: Decimal


class Address(BaseModel):
    city: str
    zip: str


@tools.tool(approval=True)
def refund(order: str, amount: float):
    """Refund an order."""
    headers = {"Idempotency-Key": current_call().idempotency_key}
    body = {"order": order, "amount": amount}
    reply = httpx.post(Path("bank-url").read_text(), json=body, headers=headers, trust_env=False)
    if reply.status_code == 504:
        raise OutcomeUnknown("The bank did not answer.")
    if reply.is_error:
        raise ToolError("The card has expired.")
    return "refunded"


@tools.tool(approval=True)
def ship(to: Address, lines: list[Line], on: date, speed: Literal["post", "courier"] = "post", note: str = ""):
    """Ship an order."""
    return f"{to.city} {to.zip} {[(line.item, str(line.price)) for line in lines]} {on} {speed} {note!r}"


@tools.tool(read_only=True)
def ask(question: str, kind: Literal["text", "boolean", "integer"] = "text"):
    """Ask a person."""
    return repr(interrupt(question, response_schema=None if kind == "text" else {"type": kind}))


def make(**options):
    model = ChatOpenAI(model="any", base_url=Path("model-url").read_text(), api_key="none")
    return Agent(model, tools, name="refunds", **options)
