import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint
from langgraph.types import Command, interrupt

from agent_runtime import InvalidDecision, Runs, ThreadBusy, UnknownThread, Workflow, durable, sleep, wait_for_signal
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.checkpointers.runs import signals
from tests.support.clock import Clock
from tests.support.databases import readable
from tests.waits.programs import DAY, calling, logging, near, side_by_side, workflow


def or_late(name="x", timeout=DAY):
    try:
        return wait_for_signal(name, timeout=timeout)
    except TimeoutError:
        return "late"


def test_signals_are_kept_and_taken_in_order_once_each(db, do):
    app = workflow(db, lambda: [wait_for_signal("x") for _ in range(3)] + [wait_for_signal("y")])
    app.submit({}, thread_id="t")
    app.runs.signal("t", "y", "other", request_id="e1")
    for value, request_id in ((1, "e1"), ("repeat", "e1"), (None, None)):
        app.runs.signal("t", "x", value, request_id=request_id, by="the bank")

    run = do(app, "resume", "t")
    assert [(one.kind, one.signal, one.due_at) for one in run.pending] == [("signal", "x", None)]
    assert app.runs.signal("t", "x", "repeat", request_id="e1").pending == run.pending
    woken = app.runs.signal("t", "x", 3)
    app.runs.signal("t", "x", "for the next turn")

    assert (woken.status, woken.pending) == ("queued", [])
    run = do(app, "resume", "t")
    assert run.output == {"log": [[1, None, 3, "other"]]}
    assert [one.value for one in run.signals if one.taken_at is None] == ["for the next turn"]
    assert run.signals[1].by == "the bank"


def test_a_signal_to_an_idle_thread_is_kept_for_its_next_turn(db):
    app = workflow(db, lambda: wait_for_signal("x", timeout=0) if app.runs.get("t").turn > 1 else "first")
    app.run({}, thread_id="t")

    assert app.runs.signal("t", "x", "early").status == "completed"
    assert app.run({}, thread_id="t").output == {"log": ["first", "early"]}


def test_a_signal_that_comes_while_a_node_beside_it_works_is_not_missed(db):
    is_waiting = threading.Event()

    def wait():
        try:
            return wait_for_signal("x")
        finally:
            is_waiting.set()

    def send():
        is_waiting.wait()
        Runs(db).signal("t", "x", "in time")

    assert workflow(db, wait, send).run({}, thread_id="t").output == {"log": ["in time", None]}


def test_two_waits_of_one_name_get_one_signal_each(db):
    app = workflow(db, lambda: wait_for_signal("x"), lambda: wait_for_signal("x"))
    app.run({}, thread_id="t")

    assert len(app.runs.signal("t", "x", 1).pending) == len(app.resume("t").pending) == 1
    app.runs.signal("t", "x", 2)
    assert sorted(app.resume("t").output["log"]) == [1, 2]


@pytest.mark.parametrize(("days_late", "outcome"), [(-0.1, ["parcel", "late"]), (0.1, ["late", "parcel"])])
def test_the_time_of_its_coming_decides_however_late_the_run_is_woken(db, clock, days_late, outcome):
    app = workflow(db, lambda: [or_late(), or_late(timeout=0)])
    assert near(app.run({}, thread_id="t").pending[0].due_at, clock.now + timedelta(days=1))
    clock.move(days=1 + days_late)
    app.runs.signal("t", "x", "parcel")
    clock.move(days=9)

    assert app.resume("t").output == {"log": [outcome]}


def test_a_signal_that_races_its_time_out_has_one_winner(db, clock):
    app = workflow(db, or_late)
    threads = [app.run({}).thread_id for _ in range(12)]
    clock.move_to(app.runs.get(threads[6]).pending[0].due_at - timedelta(seconds=0.1))

    with ThreadPoolExecutor(4) as pool:
        for thread in threads:
            both = [pool.submit(Runs(db).signal, thread, "x", "parcel"), pool.submit(app.advance, thread)]
            [one.result() for one in both]

    for run in map(app.advance, threads):
        assert run.output == {"log": ["parcel" if run.signals[0].taken_at else "late"]}


def test_a_signal_that_the_code_never_saw_outlives_a_cancel(db):
    app = workflow(db, lambda: wait_for_signal("x"))
    app.run({}, thread_id="t")
    app.runs.signal("t", "x", "kept")
    app.runs.cancel("t")

    assert app.run({}, thread_id="t").output == {"log": ["kept"]}


def test_a_time_out_in_a_handler_is_a_failure_and_a_repeat_waits_anew(db, clock):
    pay = {"name": "pay", "handler": lambda: wait_for_signal("x", timeout=DAY), "on_crash": "retry"}
    agent = calling(db, pay, {"name": "pay"}, {"name": "pay"})
    agent.run("Pay.", thread_id="t")
    clock.move(days=1)

    run = agent.resume("t")
    assert [call.status for call in run.calls] == ["failed", "waiting"] and "No signal 'x'" in run.calls[0].error
    agent.runs.signal("t", "x", "settled")
    assert agent.resume("t").output == "settled"


def test_an_async_entrypoint_takes_an_early_signal_in_its_first_line(db):
    @entrypoint()
    async def main(_):
        return wait_for_signal("x", timeout=0)

    app = Workflow(main, checkpointer=db)
    for number in range(5):
        thread = app.submit({}).thread_id
        app.runs.signal(thread, "x", number)
        assert asyncio.run(app.aresume(thread)).output == number


@pytest.mark.parametrize("case", ["parent", "early", "child", "another database", "time-out"])
def test_a_nested_run_is_woken_through_its_parent(db, clock, case):
    child = workflow("other.db" if case == "another database" else db, or_late, name="child")
    parent = workflow(db, lambda: child.run({}, thread_id="c").output["log"][0])
    parent.submit({}, thread_id="p")
    if case == "early":
        parent.runs.signal("p", "x", "parcel")
    else:
        assert parent.advance("p").pending[0].id == child.runs.get("c").pending[0].id
    if case == "time-out":
        clock.move(days=1)
    elif case != "early":
        parent.runs.signal("c" if case == "child" else "p", "x", "parcel")

    assert parent.advance("p").output == {"log": ["late" if case == "time-out" else "parcel"]}


def test_a_durable_graph_shows_a_wait_and_takes_no_answer_for_it(db, clock):
    nodes = map(logging, [lambda: [sleep(DAY), wait_for_signal("x")], lambda: interrupt("Well?")])
    graph, config = durable(side_by_side(*nodes), checkpointer=db), {"configurable": {"thread_id": "t"}}
    assert len(graph.invoke({"log": []}, config)["__interrupt__"]) == 2

    (timer,) = graph.invoke(Command(resume="Yes."), config)["__interrupt__"]
    assert timer.value == {"kind": "timer", "signal": None, "due_at": graph.runs.get("t").pending[0].due_at.isoformat()}
    assert graph.get_state(config).interrupts == (timer,) and graph.invoke(None, config)["__interrupt__"] == [timer]
    with pytest.raises(InvalidDecision, match="takes no answer"):
        graph.invoke(Command(resume="Wake up."), config)
    clock.move(days=1)
    assert graph.recover()[0].pending[0].signal == "x"
    graph.runs.signal("t", "x", "parcel")
    assert asyncio.run(graph.ainvoke(None, config)) == {"log": [[None, "parcel"], "Yes."]}


def test_a_durable_graph_waits_inside_one_that_is_not(db, clock):
    inner = durable(side_by_side(logging(lambda: [wait_for_signal("x"), interrupt("Well?")])), checkpointer=db)
    outer, config = side_by_side(inner).compile(InMemorySaver()), {"configurable": {"thread_id": "t"}}

    (wait,) = outer.invoke({"log": []}, config)["__interrupt__"]
    inner.runs.signal(wait.value["thread_id"], "x", "parcel")

    assert outer.invoke(None, config)["__interrupt__"][0].value == "Well?"
    assert outer.invoke(Command(resume="Yes."), config) == {"log": [["parcel", "Yes."]]}


def test_a_fork_waits_anew_a_replay_does_not_wait_and_an_import_goes_on(db, clock):
    app = workflow(db, lambda: [sleep(DAY), or_late(), or_late(), or_late()])
    app.run({}, thread_id="t")
    for _ in range(2):
        clock.move(days=1)
        app.resume("t")
    app.runs.signal("t", "x", "first")
    app.resume("t")
    assert "was not recorded" in app.replay("t").reason
    app.runs.signal("t", "x", "second", request_id="e2")
    app.submit({}, thread_id="t", if_busy="enqueue")
    app.schedule("nightly", "@daily", {})
    target = "moved.db"
    if "://" in db:
        Clock(target).move_to(clock.now)
    moved = workflow(target, lambda: [sleep(DAY), or_late(), or_late(), or_late()])
    moved.runs.import_threads(db)
    fork = app.runs.fork("t")

    assert (fork.signals, fork.enqueued, app.resume(fork.thread_id).pending[0].kind) == ([], [], "timer")
    assert len(moved.runs.signal("t", "x", request_id="e2").signals) == 2
    assert moved.runs.schedules() == app.runs.schedules()
    outcome = {"log": [[None, "late", "first", "second"]]}
    assert moved.resume("t").output == outcome and moved.runs.get("t").turn == 2
    assert app.replay(app.resume("t")).output == outcome


def test_an_encrypted_database_holds_none_of_it_in_the_clear(db):
    def never(notice):
        raise ConnectionError

    saver = open_checkpointer(db, encryption_key="a key of at least sixteen characters")
    app = workflow(saver, lambda: [wait_for_signal("SECRET name"), interrupt("SECRET question")], notify=never)
    app.run({}, thread_id="t")
    app.runs.signal("t", "SECRET name", "SECRET value", request_id="SECRET id", by="SECRET sender")
    app.submit({"log": ["SECRET message"]}, thread_id="t", if_busy="enqueue", variables={"a": "SECRET"})
    app.schedule("nightly", "@daily", {"log": ["SECRET input"]})

    run = app.resume("t")
    assert (run.signals[0].name, run.enqueued, len(app.runs.notices())) == (
        "SECRET name",
        [{"log": ["SECRET message"]}],
        1,
    )
    assert b"SECRET" not in readable(db)


def test_bad_signals_are_refused_and_store_nothing(db, monkeypatch):
    app = workflow(db, lambda: wait_for_signal("x"))
    with pytest.raises(UnknownThread):
        app.runs.signal("t", "x")
    app.run({}, thread_id="t")
    endless = []
    endless.append(endless)

    for arguments, error, words in [
        (("typo", "x"), UnknownThread, "typo"),
        (("t", "x", "a" * 1_000_001), ValueError, "1,000,000"),
        (("t", "x", endless), ValueError, "64 levels"),
        (("t", "x", object()), ValueError, "signal's value"),
        (("t", ""), ValueError, "1 to 200"),
        (("t", {"at": "door"}), TypeError, "is text"),
    ]:
        with pytest.raises(error, match=words):
            app.runs.signal(*arguments)
    assert app.runs.get("t").signals == []

    monkeypatch.setattr(signals, "MAX_HELD", 2)
    for request_id in ("a", "b", "b"):
        app.runs.signal("t", "odd\0'\ud800", request_id=request_id)
    with pytest.raises(ThreadBusy, match="holds 2 signals"):
        app.runs.signal("t", "other")
    assert [one.name for one in app.runs.get("t").signals] == ["odd\0'\ud800"] * 2


def test_a_thread_that_is_full_still_takes_the_signal_that_it_waits_for(db, monkeypatch):
    monkeypatch.setattr(signals, "MAX_HELD", 1)
    app = workflow(db, lambda: wait_for_signal("x"))
    app.run({}, thread_id="t")
    app.runs.signal("t", "noise")

    app.runs.signal("t", "x", "wanted")

    assert app.resume("t").output == {"log": ["wanted"]}
