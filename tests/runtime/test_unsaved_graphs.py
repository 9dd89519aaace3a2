"""A graph that saves nothing in the run keeps its calls apart from those around it, as a saved subgraph does."""

import asyncio
import itertools
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from langgraph.types import interrupt

from agent_runtime import RunFailed, wait_for_signal
from agent_runtime.journal import matching
from agent_runtime.registry import OutcomeUnknown, ToolError, ToolRegistry
from tests.runtime.test_caught_errors import answered, paid, pay
from tests.runtime.test_fallbacks import with_every_doubt_rejected
from tests.runtime.test_ordinary_python import approved, fails_once
from tests.runtime.test_reruns import subgraph
from tests.runtime.test_workflow import workflow
from tests.support import processes

UNSAVED = ["checkpointer=False", "own thread id", "plain pool", "own thread id, twice over"]
KINDS = ["saved", *UNSAVED]


def charge(amount: int):
    pay("charge")
    return f"receipt {paid().count('charge')}"


TOOLS = ToolRegistry([{"handler": charge}, {"name": "card", "handler": pay}, {"name": "transfer", "handler": pay}])


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(matching, "PATIENCE_SECONDS", 0.5)


def started_as(kind, work):
    """A function that gives an order to `work`, inside a graph of this kind."""
    if kind == "own thread id, twice over":
        return started_as("own thread id", started_as("own thread id", work))
    graph = subgraph(
        lambda state: {"log": [work(state["log"][0])]}, checkpointer=False if kind == "checkpointer=False" else None
    )

    def start(order, *more):
        state = {"log": [order, *more]}
        if kind == "plain pool":
            with ThreadPoolExecutor() as pool:
                return pool.submit(graph.invoke, state).result()["log"][-1]
        config = {"configurable": {"thread_id": str(uuid.uuid4())}} if kind == "own thread id" else None
        return graph.invoke(state, config)["log"][-1]

    return start


def charge_unless_sold_out(order):
    receipt = TOOLS.call("charge", {"amount": 5})
    if order == "A":
        raise LookupError("Sold out.")
    return receipt


def shop(kind, db, between):
    """A is charged, found to be sold out, and refunded. B costs the same."""
    sell = started_as(kind, charge_unless_sold_out)

    def node(state):
        try:
            sell("A")
        except LookupError:
            TOOLS.call("transfer", {"order": "refund"})
        between()
        return {"log": [sell("B")]}

    return workflow(node, db)


def first_life(kind, db):
    shop(kind, db, processes.die).run({}, thread_id="t")


@pytest.mark.parametrize("kind", KINDS)
def test_the_next_start_is_not_given_the_receipt_of_one_that_failed(db, do, kind):
    assert processes.in_process(first_life, kind, db) == -9

    run = do(shop(kind, db, between=str), "resume", "t")

    assert (run.output["log"], paid()) == (["receipt 2"], ["charge", "refund", "charge"])


@pytest.mark.parametrize("kind", UNSAVED)
def test_nor_is_it_in_a_fork(kind):
    app = shop(kind, "runs.db", between=lambda: interrupt("Go on?"))
    app.run({}, thread_id="t")

    run = app.resume(app.runs.fork("t").thread_id)
    while run.status == "waiting":
        if run.pending[0].kind == "question":
            run = answered(app, run)
        else:
            app.runs.decide(run.thread_id, run.pending[0].id, "retry")
            run = app.resume(run.thread_id)

    assert (run.output["log"], paid()) == (["receipt 3"], ["charge", "refund", "charge", "refund", "charge"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("second_try", ["the graph", "the node"])
def test_a_second_try_is_not_given_the_refusal_of_the_first(kind, second_try):
    declines = [ToolError("Declined.")]

    def card(order: str):
        if declines:
            raise declines.pop()
        return pay(order)

    tools = ToolRegistry([{"handler": card}])

    def by_card(order):
        return tools.call("card", {"order": order})

    in_a_graph = started_as(kind, by_card)

    def node(state):
        try:
            receipt = in_a_graph("A")
        except ToolError:
            receipt = in_a_graph("A") if second_try == "the graph" else by_card("A")
        interrupt("Done?")
        return {"log": [receipt]}

    app = workflow(node)

    assert (answered(app, app.run({})).output["log"], paid()) == (["paid A"], ["A"])


@pytest.mark.parametrize("kind", KINDS[:3])
def test_gathered_starts_keep_their_own_outcomes_in_another_order(kind):
    sell = started_as(kind, charge_unless_sold_out)
    orders = ["A", "B", "C"]

    async def node(state):
        turn = asyncio.Lock()

        async def sell_or_refund(order):
            async with turn:
                try:
                    return f"{order}: {await asyncio.to_thread(sell, order)}"
                except LookupError:
                    return TOOLS.call("transfer", {"order": f"refund-{order}"})

        outcomes = await asyncio.gather(*map(sell_or_refund, orders))
        interrupt("Done?")
        return {"log": sorted(outcomes)}

    app = workflow(node)
    run = app.run({})
    orders.reverse()

    assert answered(app, run).output["log"] == ["B: receipt 2", "C: receipt 3", "paid refund-A"]
    assert paid() == ["charge", "refund-A", "charge", "charge"]


@pytest.mark.parametrize("kind", KINDS[:4])
@pytest.mark.parametrize("caller", ["a node", "a handler"])
def test_one_whose_input_is_new_each_time_pays_once(kind, caller):
    sell = started_as(kind, charge_unless_sold_out)

    def sell_two():
        receipts = [sell(order, str(time.time_ns())) for order in "BC"]
        interrupt("Sure?")
        interrupt("Quite sure?")
        return receipts

    tools = ToolRegistry([{"handler": sell_two, "on_crash": "retry"}])
    app = workflow(lambda state: {"log": sell_two() if caller == "a node" else tools.call("sell_two", {})})

    run = answered(app, answered(app, app.run({})))

    assert (run.output["log"], paid()) == (["receipt 1", "receipt 2"], ["charge", "charge"])


@pytest.mark.parametrize("kind", KINDS)
def test_one_that_was_replaced_asks_before_it_pays_beside_its_fallback(kind):
    outage = {"A", "B"}

    def work(order):
        if order in outage:
            raise ConnectionError("Not now.")
        return TOOLS.call("card", {"order": f"{order}-by-card"})

    by_card = started_as(kind, work)

    def node(state):
        try:
            by_card("A")
        except (ConnectionError, OutcomeUnknown):
            TOOLS.call("transfer", {"order": "A-by-transfer"})
        by_card("B")

    app = workflow(node)
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")
    outage.clear()

    run = app.resume("t")

    assert [doubt.args for doubt in run.pending] == [{"order": "A-by-card"}]
    assert (with_every_doubt_rejected(app, run).status, paid()) == ("completed", ["A-by-transfer", "B-by-card"])


@pytest.mark.parametrize("kind", KINDS)
def test_the_next_start_is_not_given_the_signal_of_one_that_failed(kind):
    def await_parcel(order):
        state = wait_for_signal("parcel")
        if state == "broken":
            raise ValueError(state)
        return state

    receive = started_as(kind, await_parcel)

    def node(state):
        for order in "AB":
            try:
                receive(order)
            except ValueError:
                TOOLS.call("transfer", {"order": f"refund-{order}"})

    app = workflow(node)
    app.run({}, thread_id="t")
    for state in ("broken", "whole"):
        app.runs.signal("t", "parcel", state)
        run = app.resume("t")

    assert (run.status, paid()) == ("completed", ["refund-A"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("caller", ["a node", "a handler"])
def test_a_saved_subgraph_around_it_waits_for_its_approval(db, kind, caller):
    tools = ToolRegistry([{"handler": pay, "approval": True}])
    inner = started_as(kind, lambda order: tools.call("pay", {"order": order}))
    outer = started_as("saved", inner)
    tools.register({"name": "buy", "handler": lambda: outer("A"), "on_crash": "retry"})
    app = workflow(lambda state: {"log": [outer("A") if caller == "a node" else tools.call("buy", {})]}, db)

    run = approved(app, app.run({}))

    assert (run.output["log"], paid()) == (["paid A"], ["A"])


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_input_asks_before_it_repeats_a_payment_that_was_cut_off(kind):
    sell = started_as(kind, charge_unless_sold_out)
    afterwards = fails_once()
    app = workflow(lambda state: afterwards(sell("B")))
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")

    run = app.run({}, thread_id="t")

    assert ([pending.kind for pending in run.pending], paid()) == (["in_doubt"], ["charge"])


@pytest.mark.parametrize(("before", "after"), list(itertools.permutations(KINDS[:4], 2)))
def test_a_deploy_that_changes_its_kind_pays_nothing_again(before, after):
    def deployed(kind):
        sell = started_as(kind, charge_unless_sold_out)
        return workflow(lambda state: {"log": [sell("B"), interrupt("Done?")]})

    run = answered(deployed(after), deployed(before).run({}))

    assert (run.output["log"], paid()) == (["receipt 1", True], ["charge"])


@pytest.mark.parametrize("kind", KINDS[:3])
def test_a_thread_that_outlives_its_cancelled_graph_starts_no_call(kind):
    has_begun, may_go_on, has_ended = threading.Event(), threading.Event(), threading.Event()

    def slow(state):
        has_begun.set()
        may_go_on.wait()
        try:
            TOOLS.call("card", {"order": "by-card"})
        finally:
            has_ended.set()

    graph = subgraph(slow, checkpointer=False if kind == "checkpointer=False" else None)
    config = {"configurable": {"thread_id": "its own"}} if kind == "own thread id" else None

    async def node(state):
        by_card = asyncio.create_task(graph.ainvoke({}, config))
        await asyncio.to_thread(has_begun.wait)
        by_card.cancel()
        with suppress(asyncio.CancelledError):
            await by_card
        TOOLS.call("transfer", {"order": "by-transfer"})
        may_go_on.set()
        await asyncio.to_thread(has_ended.wait)

    assert (workflow(node).run({}).status, paid()) == ("completed", ["by-transfer"])
