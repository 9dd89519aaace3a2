import asyncio
import operator
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from decimal import Decimal
from typing import Annotated, TypedDict

import httpx
import pytest
from langgraph.graph import END, START, StateGraph
from langgraph.types import RetryPolicy, Send, interrupt
from pydantic import BaseModel

from agent_runtime import RunFailed, Runs, Workflow
from agent_runtime.registry import ToolError, ToolRegistry
from tests.support import processes
from tests.support.shop import KINDS, Shop


class State(TypedDict, total=False):
    log: Annotated[list, operator.add]


def workflow(node, db="runs.db", **options):
    return Workflow(StateGraph(State).add_node("node", node, **options).add_edge(START, "node"), checkpointer=db)


def answer_all(app, run, answers):
    for pending in run.pending:
        app.runs.decide(run.thread_id, pending.id, "answer", value=answers[pending.question])
    return app.resume(run.thread_id)


@pytest.mark.parametrize("kind", KINDS)
def test_every_way_of_calling_a_tool_is_journalled(db, tmp_path, mode, kind):
    shop = Shop(db, tmp_path, kind)

    run = shop.run(mode)

    assert shop.answer(run) == "paid A; paid B; paid C"
    assert sorted(call.id for call in run.calls) == sorted(entry["key"] for entry in shop.ledger())


class Order(BaseModel):
    total: Decimal


class Typed(BaseModel):
    order: Order


def test_a_users_own_state_types_go_in_and_come_out(db):
    graph = StateGraph(Typed).add_node("tax", lambda state: {"order": Order(total=state.order.total * 2)})

    run = Workflow(graph.add_edge(START, "tax"), checkpointer=db).run(Typed(order=Order(total="1.10")))

    assert run.output == {"order": Order(total="2.20")}


def test_an_async_node_runs_under_either_verb(do):
    async def node(state):
        await asyncio.sleep(0)
        return {"log": ["ran"]}

    assert do(workflow(node), "run", {"log": []}).output == {"log": ["ran"]}


def test_the_same_call_twice_in_a_node_is_two_calls_and_both_replay(tmp_path):
    shop = Shop("runs.db", tmp_path)
    tools = shop.tools()
    app = workflow(lambda state: {"log": [tools.call("pay", {"order": "A"}) for _ in range(2)] + [interrupt("ok?")]})

    run = answer_all(app, app.run({}), {"ok?": "yes"})

    assert (run.output["log"], shop.paid()) == (["paid A", "paid A", "yes"], ["A", "A"])


def test_a_live_run_and_a_replay_see_the_same_result():
    tools, seen = (
        ToolRegistry({"get": lambda: {"url": httpx.URL("https://example.com"), "n": (2**70, Decimal("1.0"))}}),
        [],
    )
    app = workflow(lambda state: {"log": [seen.append(tools.call("get")), interrupt("ok?")]})

    answer_all(app, app.run({}), {"ok?": 1})

    assert seen == [{"url": "https://example.com", "n": (2**70, Decimal("1.0"))}] * 2


@pytest.mark.parametrize(("action", "value", "payments"), [("retry", None, 2), ("resolve", "paid before", 1)])
def test_a_node_that_changes_its_arguments_waits_for_a_person(db, tmp_path, action, value, payments):
    shop = Shop(db, tmp_path)
    tools = shop.tools()
    app = workflow(lambda state: {"log": [tools.call("pay", {"order": uuid.uuid4().hex}), interrupt("ok?")]}, db)

    (doubt,) = answer_all(app, app.run({}, thread_id="t"), {"ok?": "yes"}).pending
    assert (doubt.kind, len(shop.paid())) == ("in_doubt", 1)
    app.runs.decide("t", doubt.id, action, value=value)
    run = app.resume("t")

    assert (run.output["log"], len(shop.paid())) == ([value or f"paid {doubt.args['order']}", "yes"], payments)


def test_recorded_calls_may_replay_in_another_order(tmp_path):
    shop = Shop("runs.db", tmp_path)
    tools, orders = shop.tools(), ["A", "B"]

    def node(state):
        paid = {order: tools.call("pay", {"order": order}) for order in orders}
        orders.reverse()
        return {"log": [paid, interrupt("ok?"), tools.call("pay", {"order": "C"})]}

    app = workflow(node)
    run = answer_all(app, app.run({}), {"ok?": "yes"})

    assert (run.output["log"][0], shop.paid()) == ({"A": "paid A", "B": "paid B"}, ["A", "B", "C"])


def test_sends_and_threads_make_calls_of_their_own(tmp_path):
    shop = Shop("runs.db", tmp_path)
    tools = shop.tools()

    def twice(order):
        with ThreadPoolExecutor() as pool:
            return {
                "log": [pool.submit(copy_context().run, tools.call, "pay", {"order": order}).result() for _ in "12"]
            }

    graph = StateGraph(State).add_node("twice", twice).add_conditional_edges(START, lambda _: [Send("twice", "A")] * 2)

    assert len({call.id for call in Workflow(graph).run({"log": []}).calls}) == len(shop.paid()) == 4


def flaky(failures):
    def lookup():
        if failures:
            raise failures.pop()
        return "found"

    return lookup


def test_a_nodes_retry_policy_replays_what_worked_and_retries_what_failed(tmp_path, do):
    shop = Shop("runs.db", tmp_path)
    tools = ToolRegistry([shop.tools(), flaky([OSError("down")])])
    policy = RetryPolicy(initial_interval=0, jitter=False, retry_on=ToolError)
    app = workflow(
        lambda state: {"log": [tools.call("pay", {"order": "A"}), tools.call("lookup")]}, retry_policy=policy
    )

    assert (do(app, "run", {}).output["log"], shop.paid()) == (["paid A", "found"], ["A"])


def test_resume_retries_the_call_whose_error_failed_the_run_but_replays_one_that_was_caught():
    tools = ToolRegistry({"caught": flaky([OSError("first")]), "fatal": flaky([OSError("second")])})

    def node(state):
        try:
            path = tools.call("caught")
        except ToolError:
            path = "fallback"
        return {"log": [path, tools.call("fatal")]}

    app = workflow(node)
    with pytest.raises(RunFailed, match="second"):
        app.run({}, thread_id="t")

    assert app.resume("t").output["log"] == ["fallback", "found"]


def test_a_node_that_swallows_a_gate_still_waits_and_pays_no_other_way(db, tmp_path, do):
    shop = Shop(db, tmp_path, keys={"approval": lambda args: args["order"] == "A"})
    tools = shop.tools()

    def node(state):
        for order in "AB":
            try:
                return {"log": [tools.call("pay", {"order": order})]}
            except Exception:
                continue
        return {"log": ["gave up"]}

    app = workflow(node, db)
    run = do(app, "run", {}, thread_id="t")
    assert (run.status, shop.paid()) == ("waiting", [])

    shop.decide_as_a_person(run)
    assert do(app, "resume", "t").output["log"] == ["paid A"]


def _in_unsaved_subgraph(shop, mode):
    tools = shop.tools()
    inner = StateGraph(State).add_node(
        "pay", lambda _: {"log": [tools.call("pay", {"order": order}) for order in "AB"]}
    )
    app = workflow(inner.add_edge(START, "pay").compile(checkpointer=False), shop.db)
    if mode == "async":
        return asyncio.run(app.arun({"log": []}, request_id="once"))
    return app.run({"log": []}, request_id="once")


def test_calls_in_a_subgraph_with_no_checkpoints_are_found_again(tmp_path, mode):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path, reconciles=True).arm("die-after", "B")
    assert processes.in_process(_in_unsaved_subgraph, shop, mode) == -9

    assert (_in_unsaved_subgraph(shop, mode).output["log"], shop.paid()) == (["paid A", "paid B"], ["A", "B"])


def test_an_answer_never_goes_to_the_next_question_after_a_failure(db):
    failures = [RuntimeError("once")]

    def node(state):
        first = interrupt("first?")
        if failures:
            raise failures.pop()
        return {"log": [first, interrupt("second?")]}

    app = workflow(node, db)
    with pytest.raises(RunFailed):
        answer_all(app, app.run({}, thread_id="t"), {"first?": 1})

    assert answer_all(app, app.resume("t"), {"second?": None}).output["log"] == [1, None]


def test_a_loop_stops_at_max_steps_and_a_breakpoint_stops_too():
    graph = StateGraph(State).add_node("a", lambda state: {"log": [1]}).add_edge(START, "a")
    graph.add_conditional_edges("a", lambda state: "a" if len(state["log"]) < 5 else END)
    limited = Workflow(graph, max_steps=3)
    paused = Workflow(graph.compile(interrupt_before=["a"]))

    assert limited.run({"log": []}, thread_id="t").status == "stopped"
    assert limited.resume("t").output == {"log": [1] * 5}
    assert "breakpoint" in paused.run({"log": [0] * 4}, thread_id="p").reason
    assert paused.resume("p").status == "completed"


def test_state_that_cannot_be_stored_fails_the_run_and_names_its_place():
    with pytest.raises(RunFailed, match=r"Cannot store 'log\.0'"):
        workflow(lambda state: {"log": [object()]}).run({}, thread_id="t")

    assert workflow(lambda state: {"log": ["mended"]}).resume("t").output == {"log": ["mended"]}


def test_an_input_that_the_graph_refuses_does_not_block_the_thread():
    app = workflow(lambda state: {"log": ["ran"]})
    with pytest.raises(RunFailed):
        app.run({"log": 7}, thread_id="t")

    assert app.run({"log": ["good"]}, thread_id="t").output == {"log": ["good", "ran"]}
    assert Runs("runs.db").get("t").messages == []


def test_a_subgraph_that_remembers_takes_its_input_when_a_run_resumes_just_before_it(do):
    class Order(TypedDict):
        order: str
        paid: str

    inner = StateGraph(Order).add_node("pay", lambda state: {"paid": state["order"]}).add_edge(START, "pay")
    graph = StateGraph(Order).add_sequence([("look", lambda state: {}), ("inner", inner.compile(checkpointer=True))])
    graph.add_edge(START, "look")
    do(Workflow(graph), "run", {"order": "A"}, thread_id="t")
    assert do(Workflow(graph, max_steps=1), "run", {"order": "B"}, thread_id="t").status == "stopped"

    assert do(Workflow(graph), "resume", "t").output == {"order": "B", "paid": "B"}
