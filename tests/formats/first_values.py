"""The program whose run `1/values.db` holds. The first release wrote it, by calling `fill`.

Its values have other forms since format 2. Its node had passed them to a nested run, which waited for an approval.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from datetime import datetime
from typing import Any, Generic, TypedDict, TypeVar
from zoneinfo import ZoneInfo

import numpy as np
from langgraph.graph import START, StateGraph
from pydantic import BaseModel

from agent_runtime import Workflow
from agent_runtime.checkpointers.runs import owners
from agent_runtime.registry import ToolRegistry, current_call

T = TypeVar("T")


class Item(BaseModel):
    name: str
    note: str = ""


class Page(BaseModel, Generic[T]):
    first: T


class State(TypedDict, total=False):
    value: Any
    page: Any
    paid: str


def given():
    value = {
        "at": datetime(2026, 3, 28, 9, tzinfo=ZoneInfo("Europe/Berlin")),
        "containers": [Counter("aab"), OrderedDict(b=1, a=2), defaultdict(list, a=[1]), deque([1], maxlen=2)],
        "array": np.arange(3),
        "mean": np.float64(1.5),
        "item": Item(name="tea"),
    }
    return {"value": value}


def workflow(db, ledger):
    def pay():
        ledger.append(current_call().idempotency_key)
        return "paid"

    tools = ToolRegistry([{"handler": pay, "approval": True}])
    inner = StateGraph(State).add_node("pay", lambda state: {"paid": tools.call("pay", {})}).add_edge(START, "pay")
    paying = Workflow(inner, checkpointer=db, name="paying")

    builder = StateGraph(State).add_node("fetch", lambda state: {"page": Page[Item](first=Item(name="tea"))})
    builder.add_node("nest", lambda state: {"paid": paying.run(given()).output["paid"]})
    return Workflow(builder.add_edge(START, "fetch").add_edge("fetch", "nest"), checkpointer=db, name="values")


def fill(db):
    owners._identity = lambda pid: "|1|"  # Nothing of this machine is kept.
    app = workflow(db, [])
    assert app.run(given(), thread_id="t", request_id="r1").status == "waiting"
    app.runs.close()
