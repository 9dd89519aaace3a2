"""Graphs for a langgraph.json. Their agents make the calls that a message lists as JSON, and echo any other."""

import asyncio
import json
import operator
import os
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.config import get_config, get_stream_writer
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt

from agent_runtime import Agent, durable, sleep
from agent_runtime.testing import ScriptedModel


def note(*entry):
    with Path("ledger").open("a") as ledger:
        ledger.write(json.dumps(entry) + "\n")


def hold(name):
    """For as long as the test keeps a file of that name."""
    while Path(f"hold-{name}").exists():
        Path(f"held-{name}").touch()
        time.sleep(0.02)


def reply(messages):
    at = max(at for at, message in enumerate(messages) if message.type == "human")
    text, made = messages[at].text, sum(message.type == "ai" for message in messages[at:])
    if not text.startswith("["):
        hold(text)
        return f"You said {text}"
    calls = json.loads(text)
    return calls[made] if made < len(calls) else f"Done: {messages[-1].text}"


@tool
def pay(order: str, amount: int = 1) -> str:
    """Pay."""
    note(order, "pay", amount)
    hold(order)
    return f"paid {order}"


@tool
async def refund(order: str, amount: int = 1) -> str:
    """Refund."""
    note(order, "refund", amount)
    return f"refunded {order}"


@tool
def transfer(order: str, amount: int = 1) -> str:
    """Transfer."""
    note(order, "transfer", amount)
    return f"transferred {order}"


@tool
def wipe(order: str) -> str:
    """Wipe."""
    note(order, "wipe", 0)
    return "wiped"


@tool
def look(order: str) -> str:
    """Look."""
    hold(order)
    return f"{order} is open"


POLICIES = {
    "refund": {"approval": True},
    "transfer": {"approval": {"count": 2}},
    "wipe": {"role": "admin"},
    "look": {"read_only": True},
    "pay": {"limits": [{"sum": "amount", "max": 1000, "per": "24h", "by": "order"}]},
}
shop = durable(create_agent(ScriptedModel(reply), [pay, refund, transfer, wipe, look]), policies=POLICIES)
reviewed = create_agent(ScriptedModel(reply), [pay], middleware=[HumanInTheLoopMiddleware({"pay": True})])
ours = Agent(ScriptedModel(reply), [pay], context={"limit": 5})


class State(TypedDict, total=False):
    do: str
    steps: Annotated[list[Any], operator.add]


@dataclass
class Context:
    colour: str = "none"


def first(state: State, runtime: Runtime[Context]):
    get_stream_writer()({"at": "first"})
    hold(state.get("do"))
    do, step = state.get("do"), "first"
    if do == "fail":
        raise RuntimeError("It broke.")
    if do == "ask":
        step = interrupt("Which seat?")
    if do == "sleep":
        sleep(1)
    if do in ("tell", "sleep"):
        step = [runtime.context.colour, get_config()["configurable"].get("size"), os.environ.get("SHOP_NAME")]
    if do == "recall":
        step = runtime.store.get(("people",), "ann").value
    return {"steps": [step]}


def inner(state: State):
    get_stream_writer()({"at": "inner"})
    hold(f"{state.get('do')}-inner")
    return {"do": interrupt("Which seat?") if state.get("do") == "ask inside" else "done"}


class Inner(TypedDict, total=False):
    do: str


part = StateGraph(Inner).add_node("inner", inner, input_schema=Inner).add_edge(START, "inner").compile()
steps = StateGraph(State, context_schema=Context).add_sequence(
    [("first", first), ("part", part), ("last", lambda state: {"steps": ["last"]})]
)
steps = steps.add_edge(START, "first").compile()


@asynccontextmanager
async def made(config, runtime):
    task, word = asyncio.current_task(), config["configurable"].get("word", "none")
    user = runtime.user and runtime.user.identity
    graph = StateGraph(State).add_node("say", lambda state: {"steps": [[word, runtime.access_context, user]]})
    yield graph.add_edge(START, "say")
    note(word, "left", asyncio.current_task() is task)


def only(state: State):
    hold(state["do"])
    if state["do"].startswith("fail"):
        raise RuntimeError("It broke.")
    return {"steps": [state["do"]]}


single = StateGraph(State).add_node(only).add_edge(START, "only").compile()
