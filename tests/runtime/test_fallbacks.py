"""A fallback has paid, and its node runs again. The part that it replaced does not pay too, unless a person says so."""

import asyncio
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import task
from langgraph.types import interrupt

from agent_runtime import RunFailed, Workflow
from agent_runtime.journal import matching
from agent_runtime.registry import OutcomeUnknown, ToolRegistry
from tests.runtime.test_caught_errors import PARTS, answered, paid, pay, paying
from tests.runtime.test_ordinary_python import fails_once
from tests.runtime.test_reruns import subgraph
from tests.runtime.test_workflow import workflow
from tests.support import processes

TOOLS = ToolRegistry([{"name": "card", "handler": pay}, {"name": "transfer", "handler": pay}])


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(matching, "PATIENCE_SECONDS", 0.5)


def paying_by(tool, outage=(), **options):
    def work(state):
        order = state["log"][0]
        if order in outage:
            raise ConnectionError("Not now.")
        return {"log": [TOOLS.call(tool, {"order": f"{order}-by-{tool}"})]}

    return subgraph(work, **options)


def with_every_doubt_rejected(app, run):
    while run.status == "waiting":
        assert {pending.kind for pending in run.pending} == {"in_doubt"}
        for pending in run.pending:
            app.runs.decide(run.thread_id, pending.id, "reject")
        run = app.resume(run.thread_id)
    return run


@pytest.mark.parametrize("failing", ["B", "BC"])
def test_a_batch_whose_fallback_has_the_same_nodes_pays_each_order_once(failing):
    outage = set(failing)
    rail = paying_by("card", outage).with_fallbacks([paying_by("transfer")])

    def node(state):
        receipts = rail.batch([{"log": [order]} for order in "ABC"])
        interrupt("Done?")
        return {"log": [receipt["log"][-1] for receipt in receipts]}

    app = workflow(node)
    run = app.run({})
    outage.clear()

    run = answered(app, run)
    if len(failing) > 1:  # Then the fallbacks ran side by side, and cannot be told from what they replaced.
        run = with_every_doubt_rejected(app, run)

    payments = [f"{order}-by-{'transfer' if order in failing else 'card'}" for order in "ABC"]
    assert (run.output["log"], sorted(paid())) == ([f"paid {payment}" for payment in payments], payments)


def test_a_gathered_part_with_a_new_input_asks_before_it_pays_beside_its_fallback():
    outage = {"B"}

    async def settle(order):
        try:
            await paying_by("card", outage).ainvoke({"log": [order, str(time.time())]})
        except (ConnectionError, OutcomeUnknown):
            TOOLS.call("transfer", {"order": f"{order}-by-transfer"})

    async def node(state):
        await asyncio.gather(settle("A"), settle("B"))
        interrupt("Done?")

    app = workflow(node)
    run = app.run({})
    outage.clear()

    run = answered(app, run)

    (doubt,) = run.pending
    assert (doubt.args, "transfer" in doubt.reason) == ({"order": "B-by-card"}, True)
    assert (with_every_doubt_rejected(app, run).status, sorted(paid())) == ("completed", ["A-by-card", "B-by-transfer"])


def with_a_separate_graph(how, db, *, is_first_life):
    graph = paying_by(
        "card", "A" if is_first_life else "", checkpointer=InMemorySaver() if how == "own saver" else None
    )

    def node(state):
        try:
            if how == "plain pool":
                with ThreadPoolExecutor() as pool:
                    pool.submit(graph.invoke, {"log": ["A"]}).result()
            else:
                graph.invoke({"log": ["A"]}, {"configurable": {"thread_id": str(uuid.uuid4())}})
        except ConnectionError:
            TOOLS.call("transfer", {"order": "A-by-transfer"})
        if is_first_life:
            processes.die()

    return workflow(node, db)


def first_life(how, db):
    with_a_separate_graph(how, db, is_first_life=True).run({}, thread_id="t")


@pytest.mark.parametrize("how", ["own thread id", "own saver", "plain pool"])
def test_a_graph_that_saves_nothing_in_the_run_stays_failed_after_a_crash(db, do, how):
    assert processes.in_process(first_life, how, db) == -9

    run = do(with_a_separate_graph(how, db, is_first_life=False), "resume", "t")

    assert (run.status, paid()) == ("completed", ["A-by-transfer"])


@pytest.mark.parametrize("part", ["subgraph", "task", "inner run"])
@pytest.mark.parametrize("fallback", ["a call", "a person"])
def test_a_part_that_timed_out_asks_before_it_pays(part, fallback):
    limits = []

    async def work(state):
        if len(limits) == 1:
            limits[0].reschedule(0)
            await asyncio.sleep(60)
        TOOLS.call("card", {"order": "by-card"})

    inner = Workflow(subgraph(work), checkpointer="runs.db", name="inner")
    start = {"subgraph": subgraph(work).ainvoke, "task": task(work), "inner run": inner.arun}[part]

    async def node(state):
        try:
            async with asyncio.timeout(None) as limit:
                limits.append(limit)
                await start({})
        except (TimeoutError, OutcomeUnknown):
            if fallback == "a call":
                TOOLS.call("transfer", {"order": "by-transfer"})
            interrupt("Has it been paid in another way?")

    app = workflow(node)

    run = answered(app, app.run({}))

    assert [(doubt.kind, "failed before" in doubt.reason) for doubt in run.pending] == [("in_doubt", True)]
    run = with_every_doubt_rejected(app, run)
    assert (run.status, [call.tool for call in run.calls if call.status == "completed"]) == (
        "completed",
        ["transfer"] if fallback == "a call" else [],
    )


@pytest.mark.parametrize("part", PARTS)
def test_a_replaced_part_stays_failed_when_another_task_fails_its_node(part):
    attempt, fail = paying(part, "runs.db", fails_once()), fails_once()

    @task
    def send_receipt():
        fail({})

    def node(state):
        try:
            receipt = attempt("by-card")
        except (ConnectionError, RunFailed):
            receipt = TOOLS.call("transfer", {"order": "by-transfer"})
        send_receipt().result()
        return {"log": [receipt]}

    app = workflow(node)
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")

    assert (app.resume("t").output["log"], paid()) == (["paid by-transfer"], ["by-transfer"])


def test_a_group_of_errors_is_raised_again_with_its_members():
    caught = []

    def look_up(state):
        raise ExceptionGroup("Rates", [ConnectionError("Not now."), ExceptionGroup("Fees", [KeyError("EUR")])])

    def node(state):
        try:
            subgraph(look_up).invoke({})
        except ExceptionGroup as group:
            caught.append(repr(group))
        interrupt("Done?")

    app = workflow(node)

    assert (answered(app, app.run({})).status, caught) == ("completed", [caught[0]] * 2)


def test_a_batch_that_raises_its_errors_as_a_group_pays_the_rest_on_resume():
    outage = {"B", "C"}

    def card(order: str):
        if order in outage:
            raise ValueError("Declined.")
        return pay(order)

    tools = ToolRegistry([card])

    def node(state):
        errors = []
        for order in "ABCD":
            try:
                tools.call("card", {"order": order})
            except Exception as error:
                errors.append(error)
        if errors:
            raise ExceptionGroup("Some orders were not paid.", errors)

    app = workflow(node)
    with suppress(RunFailed):
        app.run({}, thread_id="t")
    outage.clear()

    assert (app.resume("t").status, paid()) == ("completed", ["A", "D", "B", "C"])
