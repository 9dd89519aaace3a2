import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from agent_runtime import Agent, cron, wait_for_signal
from agent_runtime.testing import ScriptedModel
from tests.waits.programs import workflow

BERLIN = ZoneInfo("Europe/Berlin")


def echo(db, **options):
    return Agent(ScriptedModel(lambda messages: f"Re: {messages[-1].text}"), checkpointer=db, **options)


def times(line, zone, after, count):
    schedule, moment, found = cron.read(line, zone), datetime.fromisoformat(after).timestamp(), []
    for _ in range(count):
        moment = schedule.next_after(moment)
        found.append(f"{datetime.fromtimestamp(moment, schedule.zone):%d %H:%M%z}")
    return found


@pytest.mark.parametrize(
    ("line", "zone", "after", "expected"),
    [
        ("30 2 * * *", "Europe/Berlin", "2030-03-30T00:00Z", ["30 02:30+0100", "31 03:30+0200", "01 02:30+0200"]),
        ("30 2 * * *", "Europe/Berlin", "2030-10-26T00:00Z", ["26 02:30+0200", "27 02:30+0200", "28 02:30+0100"]),
        ("0 2,3 * * *", "Europe/Berlin", "2030-03-31T00:00Z", ["31 03:00+0200", "01 02:00+0200"]),
        ("0 9 * * *", "America/New_York", "2030-03-09T00:00Z", ["09 09:00-0500", "10 09:00-0400"]),
        ("30 * * * *", "Europe/Berlin", "2030-03-31T00:00Z", ["31 01:30+0100", "31 03:30+0200", "31 04:30+0200"]),
        ("@hourly", "Europe/Berlin", "2030-10-26T23:30Z", ["27 02:00+0200", "27 02:00+0100", "27 03:00+0100"]),
        ("0 0 * * *", "America/Santiago", "2030-09-07T12:00Z", ["08 01:00-0300", "09 00:00-0300"]),
        ("15 2 * * *", "Australia/Lord_Howe", "2030-10-05T00:00Z", ["06 02:45+1100", "07 02:15+1100"]),
        ("0-0 9-09 * * fri-fri", "UTC", "2030-01-01T00:00Z", ["04 09:00+0000", "11 09:00+0000"]),
        ("0 1-11 * * *", "UTC", "2030-01-01T00:00Z", ["01 01:00+0000", "01 02:00+0000"]),
        ("0 9 L * *", "asia/kolkata", "2032-02-01T00:00Z", ["29 09:00+0530", "31 09:00+0530"]),
        (" 0  9 * MAR THU,fri\n", "UTC", "2030-01-01T00:00Z", ["01 09:00+0000", "07 09:00+0000"]),
    ],
)
def test_times_across_clock_changes(line, zone, after, expected):
    assert times(line, zone, after, len(expected)) == expected


@pytest.mark.parametrize("change", ["2030-03-31T01:00Z", "2030-10-27T01:00Z"])
def test_a_line_for_every_hour_keeps_real_time_from_any_moment(change):
    schedule, chance = cron.read("*/15 * * * *", "Europe/Berlin"), random.Random(0)
    for _ in range(100):
        moment = datetime.fromisoformat(change).timestamp() + chance.uniform(-3 * 3600, 3 * 3600)
        assert schedule.next_after(moment) == (moment // 900 + 1) * 900


def test_it_fires_at_its_time_and_once_after_downtime(db, clock, do):
    agent = echo(db)
    made = agent.schedule("nightly", "0 2 * * *", "Go.", timezone="Europe/Berlin", variables={"a": 1}, role="admin")
    assert made.next_at.astimezone(BERLIN).hour in (2, 3) and agent.runs.schedules() == [made]
    clock.move_to(made.next_at - timedelta(minutes=1))
    assert do(agent, "recover") == []

    clock.move(minutes=1)
    (run,) = do(agent, "recover")
    assert (run.output, run.variables, run.role) == ("Re: Go.", {"a": 1}, "admin")
    clock.move(days=10)
    assert len(agent.recover() + agent.recover()) == 1

    (after,) = agent.runs.schedules()
    assert after.last_thread_id == agent.runs.list()[0].thread_id and len(agent.runs.list()) == 2
    assert timedelta() < after.next_at - clock.now <= timedelta(hours=25)


def test_rivals_start_one_run(db, clock):
    echo(db).schedule("nightly", "@daily", "Go.", overlap=True)
    rivals = [echo(db) for _ in range(4)]

    for day in (1, 2, 3):
        clock.move(days=1)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(Agent.recover, rivals))
        assert [run.turn for run in rivals[0].runs.list(status="completed")] == [1] * day


@pytest.mark.parametrize("overlap", [False, True])
def test_a_time_is_skipped_while_the_last_run_is_unfinished(db, clock, overlap):
    app = workflow(db, lambda: wait_for_signal("x"))
    app.schedule("nightly", "@daily", {}, overlap=overlap)
    for _ in range(2):
        clock.move(days=1)
        app.recover()
    (schedule,) = app.runs.schedules()
    assert (len(app.runs.list()), "unfinished" in (schedule.skipped or "")) == (1 + overlap, not overlap)

    app.runs.cancel(schedule.last_thread_id)
    clock.move(days=1)

    assert (len(app.recover()), app.runs.schedules()[0].skipped) == (1, None)


def test_defining_it_again_changes_it_and_loses_no_time_that_is_due(db, clock):
    agent = echo(db)
    agent.schedule("nightly", "@daily", "Old.")
    clock.move(days=1)

    agent.schedule("nightly", "@daily", "New.")
    assert [run.output for run in agent.recover()] == ["Re: New."]
    clock.move(days=1)
    yearly = agent.schedule("nightly", "0 0 1 1 *", "New.")
    assert (agent.recover(), agent.runs.schedules(), yearly.next_at.month) == ([], [yearly], 1)

    agent.runs.unschedule("nightly")
    clock.move(days=400)
    assert (agent.recover(), agent.runs.schedules(), len(agent.runs.list())) == ([], [], 1)


def test_firings_on_one_thread_add_to_its_conversation(db, clock):
    agent = echo(db)
    agent.schedule("nightly", "@daily", "Go.", thread_id="t")
    for _ in range(2):
        clock.move(days=1)
        (run,) = agent.recover()

    assert [message.text for message in run.messages] == ["Go.", "Re: Go."] * 2


def test_one_that_cannot_start_its_run_says_why_and_holds_up_no_other(db, clock):
    agent = echo(db)
    agent.schedule("a", "@daily", "Go.", thread_id="t")
    agent.schedule("b", "@daily", "Go.")
    echo(db, name="other").run("Mine.", thread_id="t")
    clock.move(days=1)

    assert len(agent.recover()) == 1
    assert "belongs to 'other'" in agent.runs.schedules()[0].skipped


def test_each_app_has_its_own(db, clock):
    first, second = echo(db, name="first"), echo(db, name="second")
    for agent in (first, second):
        agent.schedule("nightly", "@daily", agent.name)
    clock.move(days=1)

    assert [run.output for run in first.recover() + second.recover()] == ["Re: first", "Re: second"]
    with pytest.raises(ValueError, match="Several apps"):
        first.runs.unschedule("nightly")
    with pytest.raises(LookupError, match="Did you mean 'nightly'"):
        first.runs.unschedule("nightli")
    first.runs.unschedule("nightly", app="first")
    assert [schedule.app for schedule in first.runs.schedules()] == ["second"]


def test_another_app_with_the_default_name_does_not_fire_it(db, clock):
    ours, theirs = (
        Agent(ScriptedModel([name]), [{"name": name, "handler": lambda: 1}], checkpointer=db) for name in "ab"
    )
    ours.schedule("nightly", "@daily", "Go.")
    clock.move(days=1)

    assert (theirs.recover(), ours.recover()[0].output) == ([], "a")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        *(({"cron": line}, "not a cron line") for line in ("", "nightly", "61 * * * *", "0 0 2 * * *", "@reboot")),
        *(({"cron": line}, "not a cron line") for line in ("0 0 31 2 *", "R 2 * * *", "*/0 * * * *", "٣ ² * * *")),
        ({"cron": "0," * 1000}, "at most 1,000"),
        ({"timezone": "Europe/Berln"}, "Did you mean 'Europe/Berlin'"),
        ({"timezone": "../../etc/passwd"}, "not a time zone"),
        ({"name": ""}, "1 to 200"),
        ({"input": " "}, "message is empty"),
        ({"role": "boss"}, "boss"),
        ({"thread_id": ""}, "1 to 256"),
    ],
)
def test_a_bad_schedule_is_refused_and_the_good_one_stays(changes, words):
    agent, good = echo("runs.db"), {"name": "nightly", "cron": "@daily", "input": "Go."}
    before = agent.schedule(**good)

    with pytest.raises(ValueError, match=words):
        agent.schedule(**good | changes)

    assert agent.runs.schedules() == [before]


def test_a_zone_may_be_given_as_an_object():
    assert echo("runs.db").schedule("n", "@daily", "Go.", timezone=BERLIN).timezone == "Europe/Berlin"
    assert echo("runs.db").schedule("n", "@daily", "Go.", timezone=UTC).timezone == "UTC"
