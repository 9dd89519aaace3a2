"""The programs of the bank trials. Each pays its orders through a model that tries again when it hears of a failure.

A shape is built from a payment tool alone, so the same graph runs on the stock stack and as a `Workflow`.
"""

import asyncio
import json
import operator
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Annotated, Any, TypedDict

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Send

from agent_runtime.testing import ScriptedModel

MAX_TRIES = 4
_LATENCY_SECONDS = 0.06
_unseeded = random.SystemRandom()  # The order of side-by-side work must differ from one process to the next.


class State(TypedDict, total=False):
    orders: list[str]
    heard: Annotated[list[list[str]], operator.add]  # Each order, with the last result that its model was given.


def persistent_model(tool_name: str = "pay") -> ScriptedModel:
    """Its message lists the orders. It answers with what it last heard of each, as JSON."""

    def reply(messages: Sequence[BaseMessage]) -> Any:
        orders = next(message for message in messages if message.type == "human").text.split()
        order_of = {c["id"]: c["args"]["order"] for m in messages if isinstance(m, AIMessage) for c in m.tool_calls}
        results: dict[str, list[ToolMessage]] = {order: [] for order in orders}
        for message in messages:
            if isinstance(message, ToolMessage):
                results[order_of[message.tool_call_id]].append(message)
        unpaid = [
            o for o in orders if not results[o] or (results[o][-1].status == "error" and len(results[o]) < MAX_TRIES)
        ]
        if unpaid:
            return [{"name": tool_name, "args": {"order": order}} for order in unpaid]
        return json.dumps([[order, results[order][-1].text] for order in orders])

    return ScriptedModel(reply)


def heard_in(output: Any) -> dict[str, str]:
    if isinstance(output, dict) and "heard" in output:
        return dict(output["heard"])
    return dict(json.loads(output if isinstance(output, str) else output["messages"][-1].text))


def input_of(shape: str, orders: Sequence[str]) -> dict[str, Any]:
    return {"messages": [("user", " ".join(orders))]} if shape in CONVERSATIONS else {"orders": list(orders)}


def tool_node(pay: BaseTool) -> Any:
    model = persistent_model()
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", ToolNode([pay]))
    return graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")


def sends(pay: BaseTool) -> Any:
    agent = create_agent(persistent_model(), [pay])

    def one(order: str) -> State:
        time.sleep(_latency())
        return {"heard": list(map(list, heard_in(agent.invoke({"messages": [("user", order)]})).items()))}

    graph = StateGraph(State).add_node("one", one)
    return graph.add_conditional_edges(START, lambda state: [Send("one", order) for order in state["orders"]])


def gathered_tasks(pay: BaseTool) -> Any:
    @task
    async def look_up(order: str) -> str:
        await asyncio.sleep(_latency())
        return order

    @task
    async def settle(order: str) -> list[str]:
        for number in range(MAX_TRIES):
            result = await pay.ainvoke(
                {"type": "tool_call", "name": "pay", "args": {"order": order}, "id": f"c{number}"}
            )
            if result.status != "error":
                break
        return [order, result.text]

    async def handle(order: str) -> list[str]:
        found = await look_up(order)
        await asyncio.sleep(_latency())
        return [order, (await settle(found))[1]]

    async def main(state: State) -> State:
        return {"heard": await asyncio.gather(*map(handle, state["orders"]))}

    return entrypoint()(main)


def gathered_subgraphs(pay: BaseTool) -> Any:
    agent = create_agent(persistent_model(), [pay])

    async def handle(order: str) -> list[str]:
        await asyncio.sleep(_latency())
        return [order, *heard_in(await agent.ainvoke({"messages": [("user", order)]})).values()]

    async def node(state: State) -> State:
        return {"heard": await asyncio.gather(*map(handle, state["orders"]))}

    return StateGraph(State).add_node("all", node).add_edge(START, "all")


def threaded_subgraphs(pay: BaseTool) -> Any:
    agent = create_agent(persistent_model(), [pay])

    def handle(order: str) -> list[str]:
        time.sleep(_latency())
        return [order, *heard_in(agent.invoke({"messages": [("user", order)]})).values()]

    def node(state: State) -> State:
        with ThreadPoolExecutor() as pool:
            futures = [pool.submit(copy_context().run, handle, order) for order in state["orders"]]
        return {"heard": [future.result() for future in futures]}

    return StateGraph(State).add_node("all", node).add_edge(START, "all")


GRAPHS: dict[str, Callable[[BaseTool], Any]] = {
    "ToolNode": tool_node,
    "Send": sends,
    "gathered tasks": gathered_tasks,
    "gathered subgraphs": gathered_subgraphs,
    "subgraphs in threads": threaded_subgraphs,
}
CONVERSATIONS = ("agent", "agent in a handler", "ToolNode")
SHAPES = ("agent", "agent in a handler", *GRAPHS)


def _latency() -> float:
    return _unseeded.uniform(0, _LATENCY_SECONDS)
