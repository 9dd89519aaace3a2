"""A process is killed at each of its commits. No timer, signal, firing, message or notice is lost or acts twice."""

from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest

from agent_runtime import Runs, sleep, wait_for_signal
from agent_runtime.notices import courier
from agent_runtime.registry import ToolRegistry, current_call
from tests.support import processes
from tests.waits.programs import DAY, near, workflow

tools = ToolRegistry()


@tools.tool(on_crash="retry")
def pay(order: str):
    """The bank keeps one payment for each key."""
    Path(f"paid {order} {current_call().idempotency_key}").touch()
    return order


def tell(notice):
    Path(f"told {notice.kind} {notice.turn} {notice.id}").touch()


def nap():
    return sleep(DAY)


def parcels():
    return [tools.call("pay", {"order": wait_for_signal("x", timeout=9 * DAY)}) for _ in range(2)]


def sleeping(db):
    app = workflow(db, nap)
    app.submit({}, thread_id="t", request_id="r")
    app.advance("t")


def waking(db):
    app = workflow(db, nap)
    app.recover()
    app.advance("t")


def signalling(db):
    app = workflow(db, parcels)
    for order in "AB":
        app.runs.signal("t", "x", order, request_id=order)
        app.advance("t")


def firing(db):
    workflow(db, lambda: tools.call("pay", {"order": "nightly"})).recover()


def messaging(db):
    app = workflow(db, lambda: "ran")
    app.submit({"log": ["second"]}, thread_id="t", if_busy="enqueue", request_id="second")
    app.advance("t")


def notifying(db):
    app = workflow(db, str, notify=tell)
    app.advance("t")
    courier.finish()
    app.recover()


def killed(story, db, number, when):
    processes.die_at_commit(number, when)
    story(db)


def effects(kind):
    return sorted(path.name.rpartition(" ")[0] for path in Path().glob(f"{kind} *"))


@pytest.fixture(params=["before", "after"])
def at_every_commit(request, db, clock):
    """Gives a function: for each commit in turn, prepare, be killed in the story, tell the story again, and check."""

    def go(prepare, story, check):
        runs = Runs(db)
        for number in count(1):
            prepare()
            code = processes.in_process(killed, story, db, number, request.param)
            clock.move(seconds=15)  # Past the time for which a dead process holds a notice.
            story(db)
            check(runs)
            for run in runs.list():
                runs.delete(run.thread_id)
            for path in [*Path().glob("paid *"), *Path().glob("told *")]:
                path.unlink()
            if code == 0:
                assert number > 3
                return
            assert code == -9

    return go


def test_a_timer_is_set_once(db, clock, at_every_commit):
    def check(runs):
        (timer,) = runs.get("t").pending
        assert near(timer.due_at, clock.now + timedelta(days=1))

    at_every_commit(lambda: workflow(db, nap).runs.list(), sleeping, check)


def test_a_timer_that_is_due_is_not_begun_again(db, clock, at_every_commit):
    def check(runs):
        assert runs.get("t").output == {"log": [None]}

    at_every_commit(lambda: [sleeping(db), clock.move(days=1)], waking, check)


def test_each_signal_is_taken_once_and_in_order(db, at_every_commit):
    def check(runs):
        run = runs.get("t")
        assert (run.output, len(run.signals), effects("paid")) == ({"log": [["A", "B"]]}, 2, ["paid A", "paid B"])

    at_every_commit(lambda: workflow(db, parcels).run({}, thread_id="t"), signalling, check)


def test_a_firing_starts_one_run(db, clock, at_every_commit):
    schedule = workflow(db, str).schedule("nightly", "0 12 * * *", {})

    def check(runs):
        assert ([run.status for run in runs.list()], effects("paid")) == (["completed"], ["paid nightly"])

    at_every_commit(lambda: clock.move_to(Runs(db).schedules()[0].next_at), firing, check)
    assert schedule.next_at < Runs(db).schedules()[0].next_at


def test_an_enqueued_message_has_one_turn(db, at_every_commit):
    def check(runs):
        assert runs.get("t").output == {"log": ["first", "ran", "second", "ran"]}

    at_every_commit(lambda: workflow(db, str).submit({"log": ["first"]}, thread_id="t"), messaging, check)


def test_a_notice_arrives_under_one_id(db, at_every_commit):
    def check(runs):
        assert (effects("told"), runs.notices()) == (["told completed 1"], [])

    at_every_commit(lambda: workflow(db, str).submit({}, thread_id="t"), notifying, check)
