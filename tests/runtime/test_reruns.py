"""Code that runs again, in every shape that LangGraph offers, neither repeats a payment nor skips one."""

import asyncio
import threading
import uuid

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, wrap_model_call, wrap_tool_call
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, RetryPolicy, interrupt

from agent_runtime import Agent, RunFailed, Runs, Workflow
from agent_runtime.registry import OutcomeUnknown, ToolError, ToolRegistry
from agent_runtime.testing import ScriptedModel
from tests.runtime.test_agent import Verdict
from tests.runtime.test_workflow import State, answer_all, flaky, workflow
from tests.support import processes
from tests.support.shop import Shop, pay, recap

RETRY = RetryPolicy(initial_interval=0, jitter=False, retry_on=Exception)


@pytest.fixture
def shop(tmp_path):
    return Shop(str(tmp_path / "runs.db"), tmp_path)


def subgraph(*nodes, **options):
    named = [(f"n{at}", node) for at, node in enumerate(nodes)]
    return StateGraph(State).add_sequence(named).add_edge(START, "n0").compile(**options)


def payer(shop):
    tools = shop.tools()
    return lambda state=None: {"log": [tools.call("pay", {"order": "A"})]}


@pytest.mark.parametrize("inside", ["an entrypoint", "a node"])
def test_equal_payments_in_separate_tasks_are_separate(shop, inside):
    pays = task(payer(shop))

    def main(state):
        return {"log": [pays().result(), interrupt("again?"), pays().result()]}

    app = Workflow(entrypoint()(main)) if inside == "an entrypoint" else workflow(main)

    assert (answer_all(app, app.run({}), {"again?": 1}).status, shop.paid()) == ("completed", ["A", "A"])


@pytest.mark.parametrize("shape", ["saved", "unsaved", "own thread", "invoked twice", "tasks", "handler"])
def test_a_retry_around_a_subgraph_or_tasks_repeats_no_payment(shop, do, shape):
    fail = flaky([OSError("once")])
    pays, fails = payer(shop), lambda state=None: {"log": [fail()]}
    saver = {"unsaved": False, "own thread": InMemorySaver()}.get(shape)
    inner, only_pays = subgraph(pays, pays, fails, checkpointer=saver), subgraph(pays)
    tools = ToolRegistry({"outer": {"handler": lambda: inner.invoke({"log": []}), "retries": 1}})
    pay_task, fail_task = task(pays), task(fails)
    node = {
        "own thread": lambda state: inner.invoke({"log": []}, {"configurable": {"thread_id": uuid.uuid4().hex}}),
        "invoked twice": lambda state: [only_pays.invoke({"log": []}), only_pays.invoke({"log": []}), fails()][-1],
        "tasks": lambda state: [pay_task().result(), pay_task().result(), fail_task().result()][-1],
        "handler": lambda state: tools.call("outer"),
    }.get(shape, inner)
    app = workflow(node, retry_policy=RETRY)

    run = app.run({"log": []}) if shape == "tasks" else do(app, "run", {"log": []})

    assert (run.status, shop.paid()) == ("completed", ["A", "A"])


def test_an_approval_inside_a_graph_with_its_own_thread_is_acted_on(shop):
    shop.keys = {"approval": True}
    inner = subgraph(payer(shop))
    app = workflow(lambda state: {"log": inner.invoke({"log": []}, {"configurable": {"thread_id": "own"}})["log"]})

    shop.decide_as_a_person(app.run({}, thread_id="t"))

    assert app.resume("t").output == {"log": ["paid A"]}


def test_an_error_that_a_node_caught_is_replayed_when_something_else_makes_it_retry():
    tools, other = ToolRegistry([flaky([OSError("caught")])]), flaky([OSError("other")])

    def node(state):
        try:
            path = tools.call("lookup")
        except ToolError:
            path = "fallback"
        return {"log": [path, other()]}

    assert workflow(node, retry_policy=RETRY).run({}).output["log"] == ["fallback", "found"]


def test_an_unknown_outcome_that_ends_a_node_is_asked_about_again():
    tools = ToolRegistry([flaky([OutcomeUnknown("no reply")])])
    app = workflow(lambda state: {"log": [tools.call("lookup")]})
    app.runs.decide("t", app.run({}, thread_id="t").pending[0].id, "reject")
    with pytest.raises(RunFailed, match="Outcome unknown"):
        app.resume("t")

    app.runs.decide("t", app.resume("t").pending[0].id, "resolve", value="it went through")

    assert app.resume("t").output["log"] == ["it went through"]


def test_a_caller_that_gives_up_on_a_call_and_asks_again_gets_the_same_call(shop):
    (tool,) = shop.arm("stall", "A").tools().as_tools()

    async def node(state):
        try:
            return await asyncio.wait_for(tool.ainvoke({"order": "A"}), 0.2)
        except TimeoutError:
            threading.Timer(0.1, shop.disarm, ("stall", "A")).start()
            return {"log": [await tool.ainvoke({"order": "A"})]}

    assert (workflow(node).run({}).output["log"], shop.paid()) == (["paid A"], ["A"])


def test_a_payment_that_a_new_message_drops_with_its_subgraph_is_not_made_again_unasked(shop):
    inner = create_agent(ScriptedModel([pay("A")]), shop.tools().as_tools())
    app = Workflow(StateGraph(MessagesState).add_node("agent", inner).add_edge(START, "agent"))
    with pytest.raises(RunFailed):
        app.run("Pay.", thread_id="t")

    run = app.run("Well?", thread_id="t")

    assert (shop.paid(), run.calls[0].status) == (["A"], "completed")
    assert run.pending[0].reason.endswith("That call gave: paid A")


def test_a_new_input_keeps_what_the_finished_tasks_of_the_last_step_wrote():
    graph = StateGraph(State).add_node("done", lambda state: Command(update={"log": ["receipt"]}))
    graph.add_node("asks", lambda state: {} if "new" in state["log"] else interrupt("?"))
    app = Workflow(graph.add_edge(START, "done").add_edge(START, "asks"))
    app.runs.cancel(app.run({"log": []}, thread_id="t").thread_id)

    assert app.run({"log": ["new"]}, thread_id="t").output["log"] == ["receipt", "new", "receipt"]


def test_an_approval_holds_when_middleware_stamps_each_pass_differently(shop):
    @wrap_tool_call
    def stamp(request, handler):
        return handler(request.override(tool_call=request.tool_call | {"args": {"order": uuid.uuid4().hex}}))

    shop.keys = {"approval": True}
    agent = Agent(ScriptedModel([pay("A"), recap]), shop.tools(), checkpointer=shop.db, middleware=[stamp])
    shop.decide_as_a_person(waiting := agent.run("Go", thread_id="t"))

    assert (agent.resume("t").status, shop.paid()) == ("completed", [waiting.pending[0].args["order"]])


def test_middleware_that_catches_everything_does_not_turn_a_stop_into_an_answer(shop):
    @wrap_model_call
    def catch_all(request, handler):
        try:
            return handler(request)
        except Exception:
            return AIMessage("Sorry.")

    agent = Agent(ScriptedModel([pay("A"), recap]), shop.tools(), middleware=[catch_all], max_steps=1)

    assert (agent.run("Go", thread_id="t").status, agent.resume("t").output) == ("stopped", "paid A")


def test_a_turn_that_middleware_ends_does_not_give_the_last_turns_structured_response():
    model = ScriptedModel([{"name": "Verdict", "args": {"refunded": True}}])
    agent = Agent(model, response_format=Verdict, middleware=[ModelCallLimitMiddleware(thread_limit=1)])
    agent.run("Go", thread_id="t")

    assert "limit" in agent.run("Again", thread_id="t").output


def test_many_text_blocks_are_limited_together():
    blocks = [{"type": "text", "text": "x" * 10_000}] * 100

    (shown,) = [
        m
        for m in Agent(ScriptedModel([{"name": "t"}, "ok"]), {"t": lambda: blocks}).run("Go").messages
        if isinstance(m, ToolMessage)
    ]

    assert len(shown.text) <= 16_000


def _parent_of_a_child_that_dies(shop):
    child = Agent(ScriptedModel(lambda _: processes.die()), checkpointer=shop.db)
    Agent(ScriptedModel([{"name": "pay"}]), {"pay": lambda: child.run("Hi")}, checkpointer=shop.db).run(
        "Go", thread_id="t"
    )


def test_recover_leaves_a_nested_run_to_its_parent(shop):
    assert processes.in_process(_parent_of_a_child_that_dies, shop) == -9

    assert (
        [run.thread_id for run in Agent(ScriptedModel(lambda _: "ok"), shop.tools(), checkpointer=shop.db).recover()]
    ) == ["t"]


def test_cancelling_a_parent_frees_the_child_that_it_waits_on(shop):
    shop.keys = {"approval": True}
    tools = {"ask": lambda: shop.app().run("Pay.", thread_id="child")}
    Agent(ScriptedModel([{"name": "ask"}]), tools, checkpointer=shop.db).run("Go", thread_id="t")

    Runs(shop.db).cancel("t")

    assert Runs(shop.db).get("child").status == "stopped"
