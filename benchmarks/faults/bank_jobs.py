"""A job of the bank trials, on our stack and on the stock one. Any process can build it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import httpx
from langchain.agents import create_agent
from langchain_core.tools import BaseTool, InjectedToolCallId, StructuredTool, ToolException
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import StateGraph
from langgraph.types import Command, interrupt
from mcp import Client

from agent_runtime import Agent, RunFailed, UnknownThread, Workflow
from agent_runtime.registry import ToolRegistry, current_call
from benchmarks.faults import shapes
from tests.support.bank import receipt

TOOLS = ("handler", "HTTPTool", "MCP")
TIMEOUT_SECONDS = 0.4
ORDER = [{"name": "order", "type": "string"}]

Ledger = Callable[[str], bool]  # Whether the bank has applied an order's payment.


@dataclass(frozen=True)
class BankJob:
    db: str
    thread: str
    bank_url: str
    orders: tuple[str, ...]
    shape: str
    tool: str
    needs_approval: tuple[str, ...]  # Orders.
    on_crash: str
    is_async: bool

    def advance(self, is_paid: Ledger | None = None) -> dict[str, str] | None:
        """Go on as far as it can, and give what was heard of each order once it is done.

        With `is_paid`, a person first decides what it waits for.
        """
        raise NotImplementedError


class Ours(BankJob):
    def advance(self, is_paid: Ledger | None = None) -> dict[str, str] | None:
        tools = ToolRegistry([self._pay()])
        app = self._app(tools)
        try:
            with suppress(RunFailed):
                run = self._go_on(app, is_paid)
                return shapes.heard_in(run.output) if run.status == "completed" else None
            return None
        finally:
            tools.close()
            app.runs.close()

    def _go_on(self, app: Agent | Workflow, is_paid: Ledger | None) -> Any:
        try:
            pending = app.runs.get(self.thread).pending
        except UnknownThread:
            given = shapes.input_of(self.shape, self.orders)
            if self.is_async:
                return asyncio.run(app.arun(given, thread_id=self.thread))
            return app.run(given, thread_id=self.thread)
        for one in pending if is_paid else ():
            order = (one.args or {})["order"]
            if one.kind == "approval":
                app.runs.decide(self.thread, one.id, "approve")
            elif one.tool == "pay" and is_paid and is_paid(order):
                app.runs.decide(self.thread, one.id, "resolve", value=receipt(order))
            else:
                app.runs.decide(self.thread, one.id, "retry")
        return asyncio.run(app.aresume(self.thread)) if self.is_async else app.resume(self.thread)

    def _pay(self) -> dict[str, Any]:
        def handler(order: str) -> str:
            return _post(self.bank_url, order, current_call().idempotency_key)

        bodies: dict[str, dict[str, Any]] = {
            "handler": {"handler": handler},
            "HTTPTool": {
                "class": "HTTPTool",
                "conf": {"method": "POST", "url": f"{self.bank_url}/pay", "timeout": TIMEOUT_SECONDS},
            },
            "MCP": {"class": "MCPTool", "conf": {"url": f"{self.bank_url}/mcp"}, "timeout": TIMEOUT_SECONDS},
        }
        policies = {"approval": lambda args: args["order"] in self.needs_approval, "on_crash": self.on_crash}
        return {"name": "pay", "description": "Pay an order.", "params": ORDER, **bodies[self.tool], **policies}

    def _app(self, tools: ToolRegistry) -> Agent | Workflow:
        if self.shape in shapes.GRAPHS:
            return Workflow(shapes.GRAPHS[self.shape](tools.as_tools()[0]), checkpointer=self.db)
        payer = Agent(shapes.persistent_model(), tools, checkpointer=self.db, name="payer")
        if self.shape == "agent":
            return payer
        delegate = {"params": ORDER, "handler": lambda order: payer.run(order).output, "on_crash": "retry"}
        return Agent(shapes.persistent_model("delegate"), {"delegate": delegate}, checkpointer=payer.checkpointer)


class Stock(BankJob):
    """On the official async savers, with `durability="sync"`.

    Its tool sends the model's call id as the idempotency key, which is the best that the stock stack has. It hands
    errors to the model, and asks for approval with `interrupt()`. In place of `HTTPTool` it has the plain handler.
    """

    def advance(self, is_paid: Ledger | None = None) -> dict[str, str] | None:
        return asyncio.run(self._advance(decides=is_paid is not None))

    async def _advance(self, *, decides: bool) -> dict[str, str] | None:
        kind = AsyncPostgresSaver if "://" in self.db else AsyncSqliteSaver
        config: Any = {"configurable": {"thread_id": self.thread}}
        async with kind.from_conn_string(self.db) as saver:
            graph = self._graph().copy({"checkpointer": saver})
            state = await graph.aget_state(config)
            given: Any = None if state.created_at else shapes.input_of(self.shape, self.orders)
            if decides and state.interrupts:
                given = Command(resume={asked.id: "yes" for asked in state.interrupts})
            is_done = state.created_at and not state.tasks
            output = state.values if is_done else await graph.ainvoke(given, config, durability="sync")
        return None if "__interrupt__" in output else shapes.heard_in(output)

    def _graph(self) -> Any:
        pay = self._pay()
        if self.shape in shapes.GRAPHS:
            graph = shapes.GRAPHS[self.shape](pay)
            return graph.compile() if isinstance(graph, StateGraph) else graph
        payer = create_agent(shapes.persistent_model(), [pay])
        if self.shape == "agent":
            return payer

        def delegate(order: str) -> str:
            """Have an order paid."""
            return str(payer.invoke({"messages": [("user", order)]})["messages"][-1].text)

        return create_agent(shapes.persistent_model("delegate"), [delegate])

    def _pay(self) -> BaseTool:
        def pay(order: str, call_id: Annotated[str, InjectedToolCallId]) -> str:
            """Pay an order."""
            if order in self.needs_approval:
                interrupt(f"Pay {order}?")
            try:
                if self.tool == "MCP":
                    return asyncio.run(_call_mcp(self.bank_url, order, call_id))
                return _post(self.bank_url, order, call_id)
            except Exception as error:
                raise ToolException(repr(error)) from error

        return StructuredTool.from_function(pay, handle_tool_error=True)


def _post(bank_url: str, order: str, key: str) -> str:
    """As a user would write it, with no thought for what an error means."""
    headers = {"Idempotency-Key": key}
    reply = httpx.post(
        f"{bank_url}/pay", json={"order": order}, headers=headers, timeout=TIMEOUT_SECONDS, verify=_tls()
    )
    return str(reply.raise_for_status().json()["receipt"])


async def _call_mcp(bank_url: str, order: str, key: str) -> str:
    async with Client(f"{bank_url}/mcp") as client, asyncio.timeout(TIMEOUT_SECONDS):
        result = await client.call_tool("pay", {"order": order}, meta={"idempotency_key": key})
    return str(result.content[0].text)


@cache
def _tls() -> Any:
    return httpx.create_ssl_context()
