"""A node catches the error of a subgraph, a task or an inner run, goes on, and later runs again."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import tenacity
from langgraph.func import task
from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt

from agent_runtime import RunFailed, Workflow
from agent_runtime.registry import ToolRegistry
from tests.runtime.test_ordinary_python import approved, fails_once
from tests.runtime.test_reruns import RETRY, subgraph
from tests.runtime.test_workflow import State, workflow
from tests.support import processes

PARTS = ["subgraph", "task", "inner run", "inner run in a subgraph"]


def pay(order: str):
    with Path("ledger").open("a") as ledger:
        ledger.write(f"{order}\n")
    return f"paid {order}"


def paid():
    return Path("ledger").read_text().split()


def paying(part, db, before, **keys):
    """A function that pays an order inside such a part, once `before` has returned."""
    tools = ToolRegistry([{"handler": pay, **keys}])

    def work(state):
        before(state)
        return {"log": [tools.call("pay", {"order": state["log"][0]})]}

    inner = Workflow(subgraph(work), checkpointer=db, name="inner")
    start = {
        "subgraph": subgraph(work).invoke,
        "task": lambda state: task(work)(state).result(),
        "inner run": lambda state: inner.run(state).output,
        "inner run in a subgraph": subgraph(lambda state: inner.run(state).output).invoke,
    }[part]
    return lambda order: start({"log": [order]})["log"][-1]


def retried(function):
    return tenacity.retry(stop=tenacity.stop_after_attempt(3), reraise=True)(function)


def answered(app, run):
    app.runs.decide(run.thread_id, run.pending[0].id, "answer", value=True)
    return app.resume(run.thread_id)


def killed_after_its_second_try(part, db, *, is_first_life):
    attempt = retried(paying(part, db, fails_once() if is_first_life else str))

    def node(state):
        receipt = attempt("A")
        if is_first_life:
            processes.die()
        return {"log": [receipt]}

    return workflow(node, db)


def first_life(part, db):
    killed_after_its_second_try(part, db, is_first_life=True).run({}, thread_id="t")


@pytest.mark.parametrize("part", PARTS)
def test_a_try_that_a_later_one_made_good_pays_nothing_after_a_crash(db, do, part):
    assert processes.in_process(first_life, part, db) == -9

    run = do(killed_after_its_second_try(part, db, is_first_life=False), "resume", "t")

    assert (run.output["log"], paid()) == (["paid A"], ["A"])


@pytest.mark.parametrize("part", PARTS)
def test_the_approval_of_a_later_try_is_asked_for_once(part):
    attempt = retried(paying(part, "runs.db", fails_once(), approval=True))
    app = workflow(lambda state: {"log": [attempt("A")]})

    run = approved(app, app.run({}))

    assert (run.output["log"], paid(), len(run.decisions)) == (["paid A"], ["A"], 1)


@pytest.mark.parametrize("part", PARTS)
def test_two_equal_instalments_are_both_paid(part):
    attempt = retried(paying(part, "runs.db", fails_once()))
    app = workflow(lambda state: {"log": [attempt("A"), interrupt("Go on?"), attempt("A"), interrupt("Done?")]})

    run = answered(app, answered(app, app.run({})))

    assert (run.status, paid()) == ("completed", ["A", "A"])


def falling_back(part, db, before, after):
    attempt, tools = paying(part, db, before), ToolRegistry([{"name": "transfer", "handler": pay}])

    def settle():
        try:
            receipt = attempt("by-card")
        except (ConnectionError, RunFailed):
            receipt = tools.call("transfer", {"order": "by-transfer"})
        after()
        return receipt

    return settle


def killed_after_its_fallback(part, db):
    settle = falling_back(part, db, fails_once(), processes.die)
    workflow(lambda state: {"log": [settle()]}, db).run({}, thread_id="t")


@pytest.mark.parametrize("part", PARTS)
def test_a_failed_part_does_not_pay_beside_its_fallback_after_a_crash(db, do, part):
    assert processes.in_process(killed_after_its_fallback, part, db) == -9
    settle = falling_back(part, db, str, str)

    run = do(workflow(lambda state: {"log": [settle()]}, db), "resume", "t")

    assert (run.output["log"], paid()) == (["paid by-transfer"], ["by-transfer"])


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("where", ["node", "handler"])
def test_a_failed_part_does_not_pay_beside_its_fallback_after_a_question(part, where):
    settle = falling_back(part, "runs.db", fails_once(), lambda: interrupt("Done?"))
    tools = ToolRegistry([settle])
    app = workflow(lambda state: {"log": [settle() if where == "node" else tools.call("settle")]})

    run = answered(app, app.run({}))

    assert (run.output["log"], paid()) == (["paid by-transfer"], ["by-transfer"])


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("orders", ["ABC", "ACB"])
def test_an_order_that_a_person_was_told_had_failed_is_not_paid_afterwards(part, orders):
    fail = fails_once()
    attempt = paying(part, "runs.db", lambda state: state["log"] == ["B"] and fail(state))

    def node(state):
        failed = []
        for order in orders:
            try:
                attempt(order)
            except (ConnectionError, RunFailed):
                failed.append(order)
        interrupt(f"Pay these by hand: {failed}")
        return {"log": failed}

    app = workflow(node)

    assert (answered(app, app.run({})).output["log"], paid()) == (["B"], ["A", "C"])


@pytest.mark.parametrize("part", PARTS)
def test_a_fallback_of_the_same_kind_stands_when_something_else_makes_its_node_retry(part):
    attempt, fail = paying(part, "runs.db", fails_once()), fails_once()

    def node(state):
        try:
            receipt = attempt("by-card")
        except (ConnectionError, RunFailed):
            receipt = attempt("by-transfer")
        return fail(state) | {"log": [receipt]}

    graph = StateGraph(State).add_node(node, retry_policy=RETRY).add_edge(START, "node")

    run = Workflow(graph, checkpointer="runs.db").run({})

    assert (run.output["log"], paid()) == (["paid by-transfer"], ["by-transfer"])


@pytest.mark.parametrize("part", ["subgraph", "task", "inner run"])
@pytest.mark.parametrize("fallback", ["a call", "the same kind"])
@pytest.mark.parametrize("is_gathered", [False, True])
def test_an_async_fallback_stands_when_something_else_makes_its_node_retry(do, part, fallback, is_gathered):
    tools, fail_in_part, fail_in_node = ToolRegistry([pay]), fails_once(), fails_once()
    (pay_tool,) = tools.as_tools()

    async def work(state):
        return fail_in_part(state) | {"log": [await pay_tool.ainvoke({"order": state["log"][0]})]}

    inner = Workflow(subgraph(work), checkpointer="runs.db", name="inner")
    start = {"subgraph": subgraph(work).ainvoke, "task": task(work), "inner run": inner.arun}[part]

    async def settle():
        try:
            await start({"log": ["by-card"]})
        except (ConnectionError, RunFailed):
            if fallback == "a call":
                await pay_tool.ainvoke({"order": "by-transfer"})
            else:
                await start({"log": ["by-transfer"]})

    async def node(state):
        await (asyncio.gather(settle()) if is_gathered else settle())
        return fail_in_node(state)

    graph = StateGraph(State).add_node(node, retry_policy=RETRY).add_edge(START, "node")

    run = do(Workflow(graph, checkpointer="runs.db"), "run", {})

    assert (run.status, paid()) == ("completed", ["by-transfer"])


def test_a_part_that_was_cancelled_asks_before_it_pays_beside_its_fallback():
    tools, limits = ToolRegistry([pay, {"name": "transfer", "handler": pay}]), []

    async def work(state):
        if len(limits) == 1:
            limits[0].reschedule(0)
            await asyncio.sleep(60)
        tools.call("pay", {"order": "by-card"})

    async def node(state):
        try:
            async with asyncio.timeout(None) as limit:
                limits.append(limit)
                await subgraph(work).ainvoke({})
        except TimeoutError:
            tools.call("transfer", {"order": "by-transfer"})
        interrupt("Done?")

    app = workflow(node)

    (doubt,) = answered(app, app.run({})).pending

    assert (doubt.kind, "failed before" in doubt.reason, paid()) == ("in_doubt", True, ["by-transfer"])


def test_subgraphs_in_a_plain_pool_pay_once_under_a_retry_policy():
    attempt, fail = paying("subgraph", "runs.db", str), fails_once()

    def node(state):
        with ThreadPoolExecutor() as pool:
            receipts = list(pool.map(attempt, "AB"))
        return fail(state) | {"log": receipts}

    graph = StateGraph(State).add_node(node, retry_policy=RETRY).add_edge(START, "node")

    run = Workflow(graph, checkpointer="runs.db").run({})

    assert (run.output["log"], sorted(paid())) == (["paid A", "paid B"], ["A", "B"])


def test_one_resume_carries_on_a_batch_of_tasks_of_which_many_failed():
    tools, outage = ToolRegistry([pay]), set("BDFH")

    @task
    def settle(order):
        if order in outage:
            raise ConnectionError("Not now.")
        return tools.call("pay", {"order": order})

    app = workflow(lambda state: {"log": [future.result() for future in [settle(order) for order in "ABCDEFGH"]]})
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")
    outage.clear()

    assert (app.resume("t").status, sorted(paid())) == ("completed", list("ABCDEFGH"))


@pytest.mark.parametrize("part", ["subgraph", "task"])
def test_a_try_that_timed_out_pays_nothing_later(part):
    tools, delays = ToolRegistry([pay]), [60]

    async def work(state):
        await asyncio.sleep(delays.pop() if delays else 0)
        return {"log": [tools.call("pay", {"order": "A"})]}

    start = subgraph(work).ainvoke if part == "subgraph" else task(work)

    async def node(state):
        first = asyncio.ensure_future(start({}))
        while delays:
            await asyncio.sleep(0.01)
        first.cancel()
        await asyncio.wait([first])
        await start({})
        interrupt("Done?")

    app = workflow(node)

    assert (answered(app, app.run({})).status, paid()) == ("completed", ["A"])


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("raises", ["the same error", "another error"])
def test_a_person_says_whether_a_part_goes_on_after_its_node_has_refunded_and_failed(part, raises):
    attempt, tools = paying(part, "runs.db", fails_once()), ToolRegistry([{"name": "refund", "handler": pay}])

    def node(state):
        try:
            return {"log": [attempt("A")]}
        except (ConnectionError, RunFailed):
            tools.call("refund", {"order": "refund"})
            if raises == "the same error":
                raise
        raise RuntimeError("It was refunded.")

    app = workflow(node)
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")
    depth = 2 if part == "inner run in a subgraph" else 1
    for _ in range(depth if raises == "another error" else 0):  # Each kept error is raised once more.
        with pytest.raises(RunFailed):
            app.resume("t")

    (doubt,) = app.resume("t").pending
    assert (doubt.kind, paid()) == ("in_doubt", ["refund"])
    app.runs.decide("t", doubt.id, "retry")
    assert (app.resume("t").output["log"], paid()) == (["paid A"], ["refund", "A"])


@pytest.mark.parametrize("part", PARTS)
def test_one_resume_carries_on_a_loop_that_had_used_up_its_tries(part):
    errors = [ConnectionError("Not now.") for _ in range(3)]

    def ask_the_model(state):
        if errors:
            raise errors.pop()

    attempt = retried(paying(part, "runs.db", ask_the_model))
    app = workflow(lambda state: {"log": [attempt("A")]})
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")

    assert (app.resume("t").output["log"], paid()) == (["paid A"], ["A"])


def test_a_fallback_that_paid_and_then_failed_is_not_joined_by_its_primary():
    tools = ToolRegistry([pay])
    fails_first, fails_later = fails_once(), fails_once()
    primary = subgraph(lambda state: fails_first(state) | {"log": [tools.call("pay", {"order": "by-card"})]})
    backup = subgraph(lambda state: {"log": [tools.call("pay", {"order": "by-transfer"})]} | fails_later(state))
    app = workflow(lambda state: primary.with_fallbacks([backup]).invoke(state))
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")

    assert ([pending.kind for pending in app.resume("t").pending], paid()) == (["in_doubt"], ["by-transfer"])


def test_one_resume_carries_on_the_inner_runs_of_a_pool():
    outage = [ConnectionError("Not now.")]

    def ask_the_model(state):
        if outage:
            raise outage[0]

    attempt = paying("inner run", "runs.db", ask_the_model)

    def node(state):
        with ThreadPoolExecutor(1) as pool:
            jobs = [pool.submit(attempt, order) for order in "ABC"]
        return {"log": [job.result() for job in jobs]}

    app = workflow(node)
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")
    outage.clear()

    assert (app.resume("t").status, paid()) == ("completed", ["A", "B", "C"])


@pytest.mark.parametrize("part", PARTS)
def test_one_resume_carries_on_every_part_that_an_outage_has_failed(part):
    outage = [ConnectionError("Not now.")]

    def ask_the_model(state):
        if outage:
            raise outage[0]

    attempt = paying(part, "runs.db", ask_the_model)
    graph = StateGraph(State).add_node("one", lambda state: {"log": [attempt(state["log"][0])]})
    graph.add_conditional_edges(START, lambda state: [Send("one", {"log": [order]}) for order in "ABC"])
    app = Workflow(graph, checkpointer="runs.db")
    with suppress(RunFailed):
        app.run({}, thread_id="t")
    outage.clear()

    assert (app.resume("t").status, sorted(paid())) == ("completed", ["A", "B", "C"])
