"""`submit`, `advance`, `wait` and stored events, with no worker process."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from agent_runtime import Agent, Runs, ThreadBusy, UnknownThread
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.testing import ScriptedModel
from agent_runtime.workers.job import Job
from tests.support import processes
from tests.support.shop import KINDS, Shop, pay, recap


@pytest.fixture
def shop(db, tmp_path):
    return Shop(db, tmp_path)


def kinds(app, **options):
    return [event.kind for event in app.runs.events("t", **options)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_submitted_run_is_saved_and_each_decision_queues_it_again(shop, kind):
    shop.kind, shop.keys = kind, {"approval": True}
    app = shop.app()
    run = app.submit(shop.input, thread_id="t")
    assert (run.status, shop.paid()) == ("queued", [])
    with pytest.raises(ThreadBusy, match="queued"):
        app.submit(shop.input, thread_id="t")

    while (run := app.advance("t")).status == "waiting":
        assert app.advance("t").last_event_id == run.last_event_id
        decided = Runs(shop.db).decide("t", run.pending[0].id, "approve")
        assert (decided.status, decided.pending) == ("queued", run.pending[1:])

    assert (shop.answer(run), shop.paid()) == ("paid A; paid B; paid C", ["A", "B", "C"])


def test_advance_takes_only_queued_and_crashed_runs(shop):
    app = shop.app()
    app.submit(shop.input, thread_id="t")
    assert (app.runs.cancel("t").status, app.advance("t").status, shop.paid()) == ("stopped", "stopped", [])

    assert app.submit(None, thread_id="t").status == "queued"
    shop.arm("die-after", "A")
    assert processes.in_process(shop.run) == -9

    assert [pending.kind for pending in app.advance("t").pending] == ["in_doubt"]
    with pytest.raises(UnknownThread):
        app.advance("nobody")


def test_advance_returns_a_failed_run_and_leaves_one_whose_tool_it_lacks(tmp_path, caplog):
    empty = Agent(ScriptedModel([]), checkpointer="runs.db")
    empty.submit("Hello.", thread_id="fails")
    assert empty.advance("fails").status == "failed"

    shop = Shop("runs.db", tmp_path, keys={"approval": True})
    shop.app().submit(shop.input, thread_id="t")
    shop.decide_as_a_person(shop.app().advance("t"))

    assert (empty.advance("t").status, "has no tool pay" in caplog.text) == ("queued", True)


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_drained_run_is_queued_unless_it_was_cancelled(shop, cancelled):
    drain, app = threading.Event(), shop.arm("stall", "A").app()
    app.submit(shop.input, thread_id="t")
    advancing = ThreadPoolExecutor().submit(lambda: app.advance("t", drain=drain))
    processes.wait_until(shop.paid)
    if cancelled:
        app.runs.cancel("t")

    drain.set()
    shop.disarm("stall", "A")

    assert (advancing.result(30).status, shop.paid()) == ("stopped" if cancelled else "queued", ["A"])
    assert app.advance("t", drain=drain).status != "completed"
    assert (app.resume("t").status, shop.paid()) == ("completed", ["A", "B", "C"])


def test_queueing_a_crashed_run_counts_the_crash(tmp_path):
    shop = Shop("runs.db", tmp_path, keys={"on_crash": "retry"}).arm("die-always", "A")
    app = shop.app()
    app.submit(shop.input, thread_id="t")

    while processes.in_process(shop.run) == -9:
        assert app.submit(None, thread_id="t").status == "queued"

    assert (app.runs.get("t").status, shop.paid()) == ("failed", ["A"] * 4)


def test_a_handler_that_runs_again_submits_once(tmp_path):
    inner = Agent(ScriptedModel(["Done."]), checkpointer="runs.db", name="inner")
    threads = []

    def hand_over():
        threads.append(inner.submit("Go.").thread_id)
        if len(threads) == 1:
            raise ConnectionError

    model = ScriptedModel([{"name": "hand_over"}, "Handed over."])
    Agent(model, [{"handler": hand_over, "retries": 1}], checkpointer="runs.db").run("Go.")

    assert [run.thread_id for run in inner.runs.list(name="inner")] * 2 == threads
    assert inner.advance(threads[0]).output == "Done."


def test_wait_returns_once_a_run_needs_no_runner_and_else_times_out(tmp_path):
    shop = Shop("runs.db", tmp_path)
    app = shop.app()
    app.submit(shop.input, thread_id="t")
    with pytest.raises(TimeoutError, match=r"still queued after 0.05 s. Is a worker"):
        app.runs.wait("t", timeout=0.05)

    ThreadPoolExecutor().submit(lambda: app.advance("t"))

    assert app.runs.wait("t", timeout=30).status == "completed"


def test_stored_events_are_those_of_the_stream_numbered_without_gaps(shop):
    shop.script = [pay("A"), pay("B"), recap]
    app = shop.app()

    live = [event for event in app.stream(shop.input, thread_id="t") if event.kind != "token"]

    stored = app.runs.events("t")
    assert [(e.kind, e.call, e.status) for e in stored] == [(e.kind, e.call, e.status) for e in live]
    assert [event.id for event in stored] == [1, 2, 3, 4, 5, 6]
    assert (stored[-1].run.output, stored[-1].run.last_event_id) == ("paid A; paid B", 6)
    assert (kinds(app, after=3, limit=2), kinds(app, after=6)) == (["tool_started", "tool_finished"], [])
    fork = app.runs.fork("t", at=3, thread_id="f")
    assert [(e.id, e.kind) for e in app.runs.events("f")][-2:] == [(3, "tool_finished"), (fork.last_event_id, "forked")]
    with pytest.raises(UnknownThread):
        app.runs.events("nobody")


def test_each_attempt_has_its_events_and_a_crash_loses_none(shop):
    shop.keys, shop.script = {"on_crash": "retry"}, [pay("A"), recap]
    shop.crash("die-after", "A")

    events = shop.app().runs.events(shop.run().thread_id)

    assert [(event.kind, event.call and (event.call.attempts, event.call.result)) for event in events] == [
        ("started", None),
        ("tool_started", (1, None)),
        ("crashed", None),
        ("started", None),
        ("tool_started", (2, None)),
        ("tool_finished", (2, "paid A")),
        ("done", None),
    ]


def test_a_commit_that_is_made_twice_adds_no_event_or_turn(shop, monkeypatch):
    """As when its acknowledgement is lost."""
    append, write = Database.append, Database.write
    shop.script = [pay("A"), recap]
    app = shop.app()
    with monkeypatch.context() as twice:
        twice.setattr(Database, "write", lambda self, work: [write(self, work), write(self, work)][1])
        app.submit(shop.input, thread_id="t")
    monkeypatch.setattr(Database, "append", lambda *args: append(*args) and False)

    assert app.advance("t").turn == 1
    assert kinds(app) == ["queued", "started", "tool_started", "tool_finished", "done"]


def test_a_run_that_cannot_be_read_is_put_off(tmp_path):
    shop = Shop("runs.db", tmp_path)
    job = Job(shop.app())
    job.app.submit(shop.input, thread_id="t")
    with closing(sqlite3.connect("runs.db")) as connection, connection:
        connection.execute("UPDATE agent_runtime_runs SET reason = x'0102030405060708'")

    job.start("t").result()

    assert job.is_put_off(*job.app.runs.list(status="queued"))
