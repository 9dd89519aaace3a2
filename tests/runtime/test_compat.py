"""Why each patch is needed, shown in the stock stack, and what happens when a library moves a hook.

If one of the stock faults is gone after an upgrade, its patch can go too.
"""

import asyncio
import itertools
import subprocess
import sys
import time

import pytest
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt

from agent_runtime.compat import langgraph_patches
from agent_runtime.registry.compat import checks
from tests.runtime.test_reruns import RETRY, subgraph
from tests.runtime.test_workflow import State
from tests.support import openai_server

THREAD = {"configurable": {"thread_id": "t"}}


def stock(node, state=State, **options):
    return StateGraph(state).add_node("node", node, **options).add_edge(START, "node").compile(InMemorySaver())


def fails_once():
    tries = itertools.count()
    return lambda state: {"log": [1 // next(tries)]}


def test_stock_gives_gathered_tasks_each_others_results_after_a_pause():
    sequence, echo = ["A", "B"], task(lambda order: order)

    async def settle(order):
        await asyncio.sleep(0.05 * sequence.index(order))
        return await echo(order)

    async def node(state):
        results = await asyncio.gather(settle("A"), settle("B"))
        interrupt("Go on?")
        return {"log": results}

    graph = stock(node)
    asyncio.run(graph.ainvoke({}, THREAD))
    sequence.reverse()

    assert asyncio.run(graph.ainvoke(Command(resume=True), THREAD))["log"] == ["B", "A"]


def test_stock_runs_a_plain_tool_again_when_its_node_runs_again():
    paid = []
    pay = tool("pay", description="Pay.")(lambda order: paid.append(order))
    graph = stock(lambda state: {"log": [pay.invoke({"order": "A"}), interrupt("Go on?")]})

    graph.invoke({}, THREAD)
    graph.invoke(Command(resume=True), THREAD)

    assert paid == ["A", "A"]


def test_stock_starts_a_retried_nodes_subgraph_afresh():
    paid = []
    inner = subgraph(lambda state: paid.append("A"), fails_once())

    stock(lambda state: inner.invoke({}), retry_policy=RETRY).invoke({}, THREAD)

    assert paid == ["A", "A"]


def test_stock_with_retry_repeats_what_had_succeeded():
    paid = []

    (RunnableLambda(paid.append) | fails_once()).with_retry(wait_exponential_jitter=False).invoke("A")

    assert paid == ["A", "A"]


def test_stock_drops_the_input_of_a_subgraph_that_keeps_its_history():
    inner = subgraph(lambda state: {}, checkpointer=True)

    def node(state):
        interrupt("Go on?")
        return {"log": [inner.invoke({"log": [state["log"][-1]]})["log"][-1]]}

    graph = stock(node)
    for order in "AB":
        graph.invoke({"log": [order]}, THREAD)
        last = graph.invoke(Command(resume=True), THREAD)["log"][-1]

    assert last == "A"


def test_stock_tool_node_drops_calls_that_had_not_begun_when_one_waits():
    begun = []

    @tool
    def pay(order: int):
        """Pay."""
        begun.append(order)
        time.sleep(0.05)
        interrupt("Pay?")

    calls = [{"name": "pay", "args": {"order": order}, "id": str(order)} for order in range(20)]
    stock(ToolNode([pay]), MessagesState).invoke(
        {"messages": [AIMessage("", tool_calls=calls)]}, {**THREAD, "max_concurrency": 1}
    )

    assert 0 < len(begun) < 20


def test_stock_cannot_wait_for_the_save_of_a_subgraph_that_saves_nothing(monkeypatch):
    monkeypatch.delattr(langgraph_patches._PregelLoop, "_put_checkpoint_fut")

    with pytest.raises(AttributeError, match="_put_checkpoint_fut"):
        stock(subgraph(lambda state: {}, checkpointer=False)).invoke({}, THREAD, durability="sync")


def test_stock_chat_openai_raises_on_arguments_that_are_a_list(server):
    server.script = [openai_server.calls(openai_server.call("pay", '[{"order": "A"}]'))]

    with pytest.raises(ValueError, match="args"):
        ChatOpenAI(model="m", base_url=server.url, api_key="dummy").invoke("Pay.")


@pytest.mark.parametrize(
    "change",
    [
        "from langgraph.pregel import _retry; del _retry._reset_interrupt_counter",
        "from langgraph.pregel import _runner; _runner.PregelRunner.tick = lambda self: None",
    ],
    ids=["renamed", "no longer used"],
)
def test_a_hook_that_has_moved_is_an_error_that_names_the_versions_to_install(change):
    done = subprocess.run(
        [sys.executable, "-c", f"{change}\nfrom agent_runtime import Agent"], capture_output=True, text=True
    )

    last = done.stderr.splitlines()[-1]
    assert "UnsupportedVersion" in last and "pip install" in last and "langgraph<1.4" in last


def test_a_hook_whose_parameters_have_changed_is_refused():
    with pytest.raises(checks.UnsupportedVersion, match="no parameter 'gone'"):
        checks.need("langchain_core.tools", "BaseTool._to_args_and_kwargs", takes=("gone",))
