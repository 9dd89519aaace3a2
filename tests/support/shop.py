"""A small shop whose payments land in a ledger file, as an agent and as workflows. Any process can build it."""

import asyncio
import json
import operator
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypedDict

from langchain_core.messages import ToolMessage
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from agent_runtime import Agent, UnknownThread, Workflow
from agent_runtime.registry import ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel
from tests.support import processes

KINDS = ("agent", "tool_node", "nodes", "functional")


def pay(order):
    return {"name": "pay", "args": {"order": order}}


def recap(messages):
    return "; ".join(message.text for message in messages if isinstance(message, ToolMessage))


class Paid(TypedDict):
    orders: list
    paid: Annotated[list, operator.add]


@dataclass
class Shop:
    """Pays A, then B and C (in parallel where the kind allows). Files in `folder` make a payment die or stall."""

    db: str
    folder: Path
    kind: str = "agent"
    keys: dict = field(default_factory=dict)  # More keys for the `pay` tool.
    reconciles: bool = False
    lease_seconds: float = 30
    script: list | None = None

    def ledger(self):
        path = self.folder / "ledger"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def paid(self):
        return sorted(entry["order"] for entry in self.ledger())

    def arm(self, what, order):
        """`what` is die-before, die-after, die-always or stall."""
        (self.folder / f"{what}-{order}").touch()
        return self

    def disarm(self, what, order):
        (self.folder / f"{what}-{order}").unlink()

    def tools(self):
        def trips(what, order):
            if (self.folder / f"{what}-{order}").exists():
                self.disarm(what, order)
                processes.die()

        def handler(order):
            trips("die-before", order)
            call = current_call()
            with (self.folder / "ledger").open("a") as ledger:
                ledger.write(json.dumps({"order": order, "key": call.idempotency_key, "attempt": call.attempt}) + "\n")
            trips("die-after", order)
            if (self.folder / f"die-always-{order}").exists():
                processes.die()
            while (self.folder / f"stall-{order}").exists():
                time.sleep(0.01)
            return f"paid {order}"

        def reconcile(call, args):
            return f"paid {args['order']}" if any(e["key"] == call.idempotency_key for e in self.ledger()) else None

        tool = {"params": [{"name": "order", "type": "string"}], "handler": handler, **self.keys}
        return ToolRegistry({"pay": tool | ({"reconcile": reconcile} if self.reconciles else {})})

    def app(self):
        tools = self.tools()
        model = ScriptedModel(self.script or [pay("A"), [pay("B"), pay("C")], recap, recap, recap])
        options = {"checkpointer": self.db, "lease_seconds": self.lease_seconds}
        if self.kind == "agent":
            return Agent(model, tools, **options)
        return Workflow(
            {"tool_node": tool_node_graph, "nodes": _nodes, "functional": _functional}[self.kind](model, tools),
            **options,
        )

    @property
    def input(self):
        return "Pay them all." if self.kind in ("agent", "tool_node") else {"orders": ["A", "B", "C"]}

    def answer(self, run):
        """What the run came to, in the same words for every kind."""
        if self.kind == "agent":
            return run.output
        return run.output["messages"][-1].text if self.kind == "tool_node" else "; ".join(run.output["paid"])

    def run(self, mode="sync", crash=None):
        """Start the thread, or carry it on if it is there."""
        if crash:
            processes.die_at_commit(*crash)
        app = self.app()
        try:
            app.runs.get("t")
        except UnknownThread:
            return (
                asyncio.run(app.arun(self.input, thread_id="t"))
                if mode == "async"
                else app.run(self.input, thread_id="t")
            )
        return asyncio.run(app.aresume("t")) if mode == "async" else app.resume("t")

    def crash(self, what, order, mode="sync"):
        self.arm(what, order)
        assert processes.in_process(self.run, mode) == -9
        return self.app().runs.get("t")

    def decide_as_a_person(self, run):
        """Approve, and settle a doubt by looking in the ledger."""
        runs = self.app().runs
        for pending in run.pending:
            order = pending.args["order"]
            if pending.kind == "approval":
                runs.decide(run.thread_id, pending.id, "approve")
            elif order in self.paid():
                runs.decide(run.thread_id, pending.id, "resolve", value=f"paid {order}")
            else:
                runs.decide(run.thread_id, pending.id, "retry")

    def run_to_the_end(self, mode="sync", crash=None):
        run = self.run(mode, crash)
        while run.status == "waiting":
            self.decide_as_a_person(run)
            run = self.run(mode)
        return run


def tool_node_graph(model, tools):
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", ToolNode(tools.as_tools()))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return graph


def _nodes(model, tools):
    """`tools.call` in a node, then `tool.invoke` twice in one node of a subgraph."""
    (tool,) = tools.as_tools()
    inner = StateGraph(Paid)
    inner.add_node("rest", lambda state: {"paid": [tool.invoke({"order": order}) for order in state["orders"]]})
    subgraph = inner.add_edge(START, "rest").compile()
    graph = StateGraph(Paid)
    graph.add_node("first", lambda state: {"paid": [tools.call("pay", {"order": state["orders"][0]})]})
    graph.add_node("others", lambda state: {"paid": subgraph.invoke({"orders": state["orders"][1:]})["paid"]})
    return graph.add_edge(START, "first").add_edge("first", "others")


def _functional(model, tools):
    @task
    def one(order):
        return tools.call("pay", {"order": order})

    @entrypoint()
    def main(state):
        first, *rest = state["orders"]
        paid = [tools.call("pay", {"order": first})]
        return {"paid": paid + [future.result() for future in [one(order) for order in rest]]}

    return main
