"""`sleep`, and the rule that keeps a wait from being a new way to pay twice."""

import asyncio
import random
from datetime import UTC, datetime, timedelta

import pytest
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.func import entrypoint, task
from langgraph.types import RetryPolicy, interrupt

from agent_runtime import InvalidDecision, RunFailed, ThreadBusy, Workflow, sleep, wait_for_signal
from agent_runtime.registry import DefinitionError, ToolRegistry, current_call, toolkits
from tests.waits.programs import DAY, calling, logging, near, side_by_side, workflow


def test_a_run_sleeps_by_the_databases_clock_and_repeats_no_call(db, clock, do):
    paid = []

    @tool
    def pay(order: str) -> str:
        """Pay."""
        paid.append(order)
        return order

    app = workflow(db, lambda: [pay.invoke({"order": "A"}), sleep(timedelta(days=3)), pay.invoke({"order": "B"})])
    clock.move(days=100)

    run = do(app, "run", {}, thread_id="t")
    (timer,) = run.pending
    assert (run.status, timer.kind, timer.actions, paid) == ("waiting", "timer", (), ["A"])
    assert near(timer.due_at, clock.now + timedelta(days=3)) and app.runs.list(pending=True) == []
    with pytest.raises(InvalidDecision, match="nobody decides"):
        app.runs.decide("t", timer.id, "approve")
    with pytest.raises(ThreadBusy, match="enqueue"):
        app.run({}, thread_id="t")

    clock.move(days=2.9)
    assert do(app, "resume", "t").last_event_id == app.advance("t").last_event_id == run.last_event_id
    assert do(app, "recover") == []
    clock.move(days=0.1)
    (done,) = do(app, "recover")
    assert (done.output, paid, done.decisions, done.pending) == ({"log": [["A", None, "B"]]}, ["A", "B"], [], [])


@pytest.mark.parametrize("verb", ["resume", "advance"])
def test_each_sleep_of_a_node_has_its_own_time(db, clock, verb):
    app = workflow(db, lambda: [sleep(DAY) for _ in range(3)])
    statuses = [app.run({}, thread_id="t").status]

    for _ in range(3):
        clock.move(days=5)
        statuses.append(getattr(app, verb)("t").status)

    assert statuses == ["waiting"] * 3 + ["completed"]


@pytest.mark.parametrize(
    "nap", [lambda: sleep(DAY + random.random()), lambda: sleep(until=datetime.now(UTC) + timedelta(days=1))]
)
def test_the_due_time_is_not_begun_again_when_the_node_runs_again(db, clock, nap):
    app = workflow(db, nap, lambda: interrupt("Well?"))
    before = {pending.kind: pending for pending in app.run({}, thread_id="t").pending}
    clock.move(hours=12)

    app.runs.decide("t", before["question"].id, "answer", value="Yes.")
    assert app.resume("t").pending == [before["timer"]]
    assert app.runs.cancel("t").pending == []
    assert app.resume("t").pending == [before["timer"]]
    clock.move(hours=13)
    assert app.resume("t").output == {"log": [None, "Yes."]}


def test_a_deploy_that_moves_or_lengthens_a_sleep_keeps_its_time(db, clock):
    def changed():
        length = 5 * DAY
        return sleep(length)

    workflow(db, lambda: sleep(DAY)).run({}, thread_id="t")
    clock.move(days=1)

    assert workflow(db, changed).resume("t").status == "completed"


@pytest.mark.parametrize("how", ["policy", "with_retry"])
def test_a_retry_does_not_sleep_again(db, clock, how):
    errors = [ConnectionError(), ConnectionError()]

    def flaky(state):
        sleep(DAY)
        if errors:
            raise errors.pop()

    if how == "policy":
        graph = side_by_side(flaky, retry_policy=RetryPolicy(initial_interval=0.001, jitter=False))
    else:
        graph = side_by_side(RunnableLambda(flaky).with_retry(wait_exponential_jitter=False))
    app = Workflow(graph, checkpointer=db)
    assert app.run({}, thread_id="t").status == "waiting"
    clock.move(days=1)

    assert (app.resume("t").status, errors) == ("completed", [])


def test_a_stopped_run_is_not_woken(db, clock):
    app = workflow(db, lambda: sleep(DAY))
    app.run({}, thread_id="t")
    app.runs.cancel("t")
    clock.move(days=2)

    assert (app.recover(), app.advance("t").status) == ([], "stopped")


@pytest.mark.parametrize(
    "nap", [lambda: sleep(0), lambda: sleep(-5), lambda: sleep(until=datetime.now(UTC) - timedelta(1))]
)
def test_a_time_that_is_past_is_over_at_once(nap):
    assert workflow("runs.db", nap).run({}).status == "completed"


def test_a_node_that_catches_everything_cannot_skip_its_sleep(db, clock):
    def stubborn():
        for _ in range(3):
            try:
                return sleep(DAY) or "woke"
            except Exception:
                continue
        return "gave up"

    app = workflow(db, stubborn)
    assert len(app.run({}, thread_id="t").pending) == 1
    clock.move(days=1)
    assert app.resume("t").output == {"log": ["woke"]}


def test_gathered_sleeps_run_side_by_side_in_any_order(db, clock):
    lengths = [1, 3]

    async def nap(days):
        sleep(days * DAY)
        return days

    async def node(state):
        lengths.reverse()
        return {"log": sorted(await asyncio.gather(*map(nap, lengths)))}

    app = Workflow(side_by_side(node), checkpointer=db)
    timers = sorted(app.run({}, thread_id="t").pending, key=lambda timer: timer.due_at)
    clock.move(days=1)
    assert app.resume("t").pending == timers[1:]
    clock.move(days=2)
    assert app.resume("t").output == {"log": [1, 3]}


def test_tasks_and_subgraphs_sleep(db, clock, do):
    inner = side_by_side(logging(lambda: sleep(2 * DAY) or "inner")).compile()

    @task
    def nap(days):
        return sleep(days * DAY) or days

    @entrypoint()
    def main(_):
        return [one.result() for one in [nap(1), nap(2)]] + inner.invoke({})["log"]

    app = Workflow(main, checkpointer=db)
    left = [len(do(app, "run", {}, thread_id="t").pending)]
    for _ in range(4):
        clock.move(days=1)
        left.append(len(do(app, "resume", "t").pending))

    assert (left, app.runs.get("t").output) == ([2, 1, 1, 1, 0], [1, 2, "inner"])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: sleep(), TypeError, "either a duration"),
        (lambda: sleep(1, until=datetime.now(UTC)), TypeError, "either a duration"),
        (lambda: sleep("3d"), TypeError, "timedelta or a number of seconds"),
        (lambda: sleep(float("nan")), ValueError, "100 years"),
        (lambda: sleep(10**400), ValueError, "100 years"),
        (lambda: sleep(until=datetime.max.replace(tzinfo=UTC)), ValueError, "100 years"),
        (lambda: sleep(until=datetime(2030, 1, 1)), ValueError, "no time zone"),
        (lambda: wait_for_signal(" "), ValueError, "1 to 200 characters"),
        (lambda: wait_for_signal("x", timeout=True), TypeError, "timeout must be"),
    ],
)
def test_a_bad_wait_is_a_clear_error(call, error, words):
    with pytest.raises(RunFailed, match=words) as failed:
        workflow("runs.db", call).run({})

    assert (type(failed.value.__cause__), failed.value.run.pending) == (error, [])


def test_outside_a_run_a_wait_says_where_it_works():
    with pytest.raises(RuntimeError, match="only in a node or a handler of a run"):
        sleep(1)


@pytest.mark.parametrize("wait", [lambda: sleep(DAY), lambda: sleep(0), lambda: wait_for_signal("x")])
def test_a_handler_that_may_not_start_again_is_refused_and_not_retried(db, do, wait):
    paid = []
    pay = {"name": "pay", "handler": lambda: [paid.append(1), wait()], "retries": 2}

    run = do(calling(db, pay, {"name": "pay"}), "run", "Pay.")

    assert (run.status, run.calls[0].status, paid) == ("completed", "failed", [1])
    assert all(words in run.output for words in ("pay cannot wait", "read_only", "on_crash: retry", "save"))


@pytest.mark.parametrize("keys", [{"read_only": True}, {"on_crash": "retry"}, {}])
def test_a_handler_waits_if_it_is_safe_to_repeat_or_has_saved(db, clock, do, keys):
    keys_sent = set()

    def pay():
        call = current_call()
        keys_sent.add(call.idempotency_key)
        if not keys and call.load() is None:
            call.save("paid")
        return sleep(DAY) or call.attempt

    agent = calling(db, {"handler": pay, **keys}, {"name": "pay"})
    run = do(agent, "run", "Pay.", thread_id="t")
    assert (run.pending[0].tool, run.pending[0].call_id, run.calls[0].status) == ("pay", run.calls[0].id, "waiting")
    clock.move(days=1)

    assert (do(agent, "resume", "t").output, len(keys_sent)) == ("2", 1)


def test_a_handler_that_skips_a_wait_by_its_progress_does_not_lose_the_next(db, clock):
    def ship():
        call = current_call()
        if call.load() is None:
            call.save("paid")
            sleep(DAY)
        sleep(DAY)

    agent = calling(db, {"handler": ship}, {"name": "ship"})
    agent.run("Ship.", thread_id="t")
    clock.move(days=1)

    assert near(agent.resume("t").pending[0].due_at, clock.now + timedelta(days=1))


@pytest.mark.parametrize("inside", ["tool", "run"])
@pytest.mark.parametrize("is_safe", [False, True])
def test_each_handler_around_a_wait_must_be_safe(db, clock, inside, is_safe):
    tools = ToolRegistry([toolkits.waiting()])
    inner = calling(db, toolkits.waiting(), {"name": "sleep", "args": {"seconds": DAY}}, name="inner")

    def outer():
        return tools.call("sleep", {"seconds": DAY}) if inside == "tool" else inner.run("Wait.").output

    agent = calling(db, {"handler": outer, "on_crash": "retry" if is_safe else "ask"}, {"name": "outer"})
    run = agent.run("Go.", thread_id="t")

    if is_safe:
        assert run.pending[0].kind == "timer"
        clock.move(days=1)
        assert inner.recover() == []
        assert "The wait is over" in agent.recover()[0].output
    else:
        assert "outer cannot wait" in run.output


@pytest.mark.parametrize("policies", [None, {"nap": {"read_only": True}}])
def test_a_plain_tool_waits_only_with_a_policy(policies):
    @tool
    def nap() -> str:
        """Nap."""
        return sleep(DAY)

    app = workflow("runs.db", lambda: nap.invoke({}), policies=policies)

    if policies:
        assert app.run({}).pending[0].tool == "nap"
    else:
        with pytest.raises(RunFailed, match="nap cannot wait"):
            app.run({})


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ({"seconds": 3 * DAY}, "at most 2 days"),
        ({"until": "2099-01-01T00:00:00Z"}, "at most 2 days"),
        ({"until": "2030-01-01T09:00:00"}, "not a time with an offset"),
        ({}, "either seconds or until"),
    ],
)
def test_a_model_is_told_what_is_wrong_with_its_wait(args, words):
    assert words in calling("runs.db", toolkits.waiting(max_days=2), {"name": "sleep", "args": args}).run("Go.").output


def test_a_model_waits_for_a_signal_and_never_for_ever(db, clock):
    wait = {"name": "wait_for_signal", "args": {"name": "paid"}}
    agent = calling(db, {"toolkit": "waiting", "max_days": 2}, wait, wait)
    agent.run("Go.", thread_id="t")
    agent.runs.signal("t", "paid", 7)
    agent.resume("t")
    clock.move(days=2)

    first, second = agent.resume("t").calls
    assert (first.result, second.result["received"]) == ({"received": True, "value": 7}, False)
    with pytest.raises(DefinitionError, match="max_days"):
        toolkits.waiting(max_days="2")


@pytest.mark.parametrize("is_jittered", [False, True])
def test_a_member_that_comes_first_this_time_does_not_take_anothers_timer(db, clock, is_jittered):
    woke = []

    @tool
    async def due_in(invoice: str) -> int:
        """Look it up."""
        await asyncio.sleep(0.3 if invoice == "late" else 0)
        return {"late": 30 * DAY, "soon": DAY}[invoice]

    async def member(invoice):
        sleep(await due_in.ainvoke({"invoice": invoice}) + is_jittered * random.random())
        woke.append(invoice)

    async def node(state):
        await asyncio.gather(member("late"), member("soon"))

    app = Workflow(side_by_side(node), checkpointer=db)
    app.run({}, thread_id="t")
    for _ in range(3):
        clock.move(days=2)
        app.resume("t")
    assert "late" not in woke
    clock.move(days=30)
    assert app.resume("t").status == "completed"


@pytest.mark.parametrize("has_saved", [False, True])
@pytest.mark.parametrize("by", ["model", "policy", "resume"])
def test_the_repeat_of_a_call_that_failed_at_a_wait_needs_a_person(db, by, has_saved):
    paid = []

    @tool
    def pay() -> str:
        """Pay."""
        paid.append(1)
        if has_saved:
            current_call().save("paid")
        return wait_for_signal("settled", timeout=0)

    if by == "model":
        run = calling(db, pay, {"name": "pay"}, {"name": "pay"}).run("Pay.")
    elif by == "policy":
        policy = RetryPolicy(initial_interval=0.001, jitter=False, retry_on=Exception)
        run = Workflow(side_by_side(logging(lambda: pay.invoke({})), retry_policy=policy), checkpointer=db).run({})
    else:
        app = workflow(db, lambda: pay.invoke({}))
        with pytest.raises(RunFailed):
            app.run({}, thread_id="t")
        run = app.resume("t")

    assert (run.pending[0].kind, "failed at a wait" in run.pending[0].reason, paid) == ("in_doubt", True, [1])
