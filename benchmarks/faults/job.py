"""The job that faults are thrown at: a few payments into a ledger that never refuses a repeat."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from agent_runtime import Agent, Run, UnknownThread
from agent_runtime.testing import ScriptedModel

STEPS = ("A", "BC", "D", "E")  # The letters of one step are paid in parallel.
BANK_SECONDS = 0.015  # Each way.


@dataclass(frozen=True)
class Job:
    db: str
    ledger: Path
    steps: tuple[str, ...] = STEPS
    approval: bool = False
    lease_seconds: float = 30

    @property
    def thread(self) -> str:
        return self.ledger.name

    def paid(self) -> str:
        return self.ledger.read_text() if self.ledger.exists() else ""

    def faults(self) -> Counter[str]:
        """Counted once the job has been carried to its end."""
        paid, heard, orders = self.paid(), self.results(), "".join(self.steps)
        return Counter(
            repeated=len(paid) - len(set(paid)),
            lost=sum(order not in paid or f"paid {order}" not in heard for order in orders),
            stuck=int("Done." not in heard),
        )

    def parts(self) -> tuple[ScriptedModel, list[Any]]:
        def pay(order: str) -> str:
            """Pay an order."""
            time.sleep(BANK_SECONDS)
            with self.ledger.open("a") as file:
                file.write(order)
            time.sleep(BANK_SECONDS)
            return f"paid {order}"

        calls = [[{"name": "pay", "args": {"order": order}} for order in step] for step in self.steps]
        return ScriptedModel([*calls, "Done."]), [pay]

    def advance(self) -> bool:
        """Start the job or carry it on, as far as it goes without a person. True once it is done."""
        raise NotImplementedError

    def decide(self) -> None:
        """Do what a person would about whatever the job waits for."""

    def approve_and_resume(self) -> None:
        raise NotImplementedError

    def results(self) -> list[str]:
        raise NotImplementedError

    def finish(self) -> None:
        for _ in range(10):
            if self.advance():
                return
            self.decide()


class Ours(Job):
    """With the default policy and no `reconcile`. A call in doubt is settled by looking in the ledger."""

    def agent(self) -> Agent:
        model, (pay,) = self.parts()
        tools = [{"handler": pay, "approval": self.approval}]
        return Agent(model, tools, checkpointer=self.db, lease_seconds=self.lease_seconds)

    def look(self) -> Run | None:
        try:
            return self.agent().runs.get(self.thread)
        except UnknownThread:
            return None

    def advance(self) -> bool:
        agent = self.agent()
        try:
            run = agent.resume(self.thread)
        except UnknownThread:
            run = agent.run("Pay them.", thread_id=self.thread)
        return run.status == "completed"

    def decide(self) -> None:
        runs = self.agent().runs
        for pending in runs.get(self.thread).pending:
            order = (pending.args or {})["order"]
            if pending.kind == "approval":
                runs.decide(self.thread, pending.id, "approve")
            elif order in self.paid():
                runs.decide(self.thread, pending.id, "resolve", value=f"paid {order}")
            else:
                runs.decide(self.thread, pending.id, "retry")

    def approve_and_resume(self) -> None:
        self.decide()
        self.advance()

    def results(self) -> list[str]:
        return [message.text for message in self.agent().runs.get(self.thread).messages]


class Stock(Job):
    """`create_agent` on the official savers, with `durability="sync"`."""

    @contextmanager
    def graph(self) -> Iterator[Any]:
        with official_saver(self.db) as saver:
            middleware = [HumanInTheLoopMiddleware({"pay": True})] if self.approval else []
            graph = create_agent(*self.parts(), middleware=middleware, checkpointer=saver)
            yield graph.with_config(configurable={"thread_id": self.thread})

    def advance(self) -> bool:
        with self.graph() as graph:
            begun = graph.get_state(graph.config).created_at
            return "__interrupt__" not in graph.invoke(
                None if begun else {"messages": ["Pay them."]}, durability="sync"
            )

    def approve_and_resume(self) -> None:
        with self.graph() as graph:
            graph.invoke(Command(resume={"decisions": [{"type": "approve"}]}), durability="sync")

    def results(self) -> list[str]:
        with self.graph() as graph:
            return [message.text for message in graph.get_state(graph.config).values["messages"]]


def official_saver(db: str) -> Any:
    return (PostgresSaver if "://" in db else SqliteSaver).from_conn_string(db)
