"""Workers, the server, the command line and the displays."""

import json
from datetime import timedelta

import pytest

from agent_runtime import Runs, sleep, wait_for_signal
from tests.support.cli import Cli
from tests.support.processes import wait_until
from tests.support.served import Served
from tests.waits.programs import workflow

APP = """
from pathlib import Path
from agent_runtime import Agent
from agent_runtime.registry import toolkits
from agent_runtime.testing import ScriptedModel

def reply(messages):
    last = messages[-1]
    waits = {"sleep": {"seconds": 86400}, "wait_for_signal": {"name": "<b>parcel"}}
    return {"name": last.text, "args": waits[last.text]} if last.text in waits else f"Re: {last.text}"

def tell(notice):
    if Path("down").exists():
        raise ConnectionError("a secret")
    Path(f"told-{notice.thread_id}").write_text(notice.link)

agent = Agent(ScriptedModel(reply), [toolkits.waiting()], name="shop", notify=tell)
"""


@pytest.fixture
def cli(tmp_path, db, clock, worker, monkeypatch):
    (tmp_path / "app.py").write_text(APP)
    monkeypatch.setenv("AGENT_RUNTIME_DB", db)
    return Cli(tmp_path)


def completed(runs):
    return {run.thread_id for run in runs.list(status="completed")}


def test_workers_wake_fire_and_deliver(worker, cli, db, clock, tmp_path):
    runs = Runs(db)
    (tmp_path / "down").touch()
    assert cli("run", "app.py", "hello", "--thread", "earlier").code == 0
    cli("run", "app.py", "sleep", "--thread", "sleeper")
    cli("run", "app.py", "wait_for_signal", "--thread", "waiter")
    cli("submit", "app.py", "later", "--thread", "later", "--at", (clock.now + timedelta(hours=20)).isoformat())
    cli("submit", "app.py", "Any news?", "--thread", "sleeper", "--if-busy", "enqueue")
    clock_time = clock.now + timedelta(hours=12)
    cli("schedules", "add", "app.py", "nightly", f"{clock_time:%M %H} * * *", "Go.")
    (tmp_path / "down").unlink()
    for _ in range(2):
        worker(db)

    cli("signal", "waiter", "<b>parcel", "--value", '{"at": "door"}')
    wait_until(lambda: completed(runs) == {"earlier", "waiter"})
    clock.move(days=1)
    wait_until(lambda: len(completed(runs)) == len(list(tmp_path.glob("told-*"))) == 5)

    assert (len(runs.list()), runs.get("sleeper").output) == (5, "Re: Any news?")
    assert "door" in runs.get("waiter").output


def test_the_commands_say_what_a_run_waits_for_and_until_when(cli, db, clock, tmp_path):
    slept = cli("run", "app.py", "sleep", "--thread", "s")
    until = f"until {Runs(db).get('s').pending[0].due_at.astimezone():%Y-%m-%d %H:%M}"
    assert slept.code == 3 and f"Sleeping: {until}" in slept.err and "agent-runtime resume app.py s" in slept.err
    assert until in cli("runs").out and cli("resume", "app.py", "s").code == 3
    chat = cli("chat", "app.py", "--thread", "s", typed="Hello?\n/resume\n")
    assert chat.code == 3 and "is waiting" in chat.err and until in chat.err

    assert "agent-runtime signal w '<b>parcel'" in cli("run", "app.py", "wait_for_signal", "--thread", "w").err
    cli("signal", "w", "early", "--value", "7", "--by", "the bank")
    cli("submit", "app.py", "Any news?", "--thread", "w", "--if-busy", "enqueue")
    shown = cli("show", "w").out
    assert all(words in shown for words in ("early from the bank (kept for a wait): 7", "Enqueued\n  Any news?"))

    (tmp_path / "down").touch()
    clock.move(days=1)
    assert [run["thread_id"] for run in json.loads(cli("recover", "app.py", "--json").out)] == ["s"]
    assert "It raised ConnectionError." in cli("notices").out and "secret" not in cli("notices", "--json").out


def test_the_commands_for_schedules_and_their_errors(cli):
    assert "No schedules" in cli("schedules").out
    assert cli("schedules", "add", "app.py", "nightly", "0 2 * * *", "Go.", "--timezone", "Europe/Berlin").code == 0
    (listed,) = json.loads(cli("schedules", "--json").out)
    assert (listed["app"], listed["timezone"]) == ("shop", "Europe/Berlin") and "0 2 * * *" in cli("schedules").out

    for words, said in [
        (("schedules", "add", "app.py", "n", "0 2 * *", "Go."), "not a cron line"),
        (("schedules", "remove", "nightli"), "Did you mean"),
        (("submit", "app.py", "Go.", "--at", "2030-01-01T09:00"), "no time zone"),
        (("submit", "app.py", "Go.", "--at", "monday"), "--at is not a time"),
        (("signal", "nobody", "x"), "no run with thread id"),
    ]:
        done = cli(*words)
        assert (done.code, said in done.err) == (2, True), done.err
    assert (cli("schedules", "remove", "nightly").code, cli("schedules", "--json").out) == (0, "[]\n")
    assert cli("runs", "--json").out == "[]\n"


def test_the_api(cli, db, clock, tmp_path):
    with Served(tmp_path, "app.py", db=db) as served:
        thread = served.start("wait_for_signal", "admin", body={"role": "developer"})
        later = served.start("later", at=(clock.now + timedelta(hours=20)).isoformat())
        served.settled(thread)
        (pending,) = served.get(f"/runs/{thread}").json()["pending"]
        assert (pending["kind"], pending["signal"], pending["actions"]) == ("signal", "<b>parcel", [])
        assert served.get("/runs", pending=True).json()["runs"] == []

        def post(path, body, role="developer", key=None):
            return served.post(f"/runs/{thread}/{path}", body, role, key).status_code

        assert post("messages", {"input": "Any news?"}) == 409
        assert post("messages", {"input": "Any news?", "if_busy": "enqueue"}) == 202
        assert post("messages", {"input": "Any news?", "at": "2030-01-01T09:00"}) == 422
        assert post("signals", {"name": "<b>parcel"}, "operator") == 403
        assert post("signals", {"name": "<b>parcel", "value": "a" * 1_000_001}) == 422
        assert served.post("/runs/nobody/signals", {"name": "x"}).status_code == 404
        assert [post("signals", {"name": "<b>parcel", "by": "dhl"}, key="e1") for _ in range(2)] == [202, 202]
        assert list(served.events(thread))[-1]["run"]["output"] == "Re: Any news?"
        assert [one["by"] for one in served.get(f"/runs/{thread}").json()["signals"]] == ["dhl (developer)"]

        def change(method, role, **body):
            return served.http.request(method, "/schedules/a%2Fb", json=body, headers=served.headers(role)).status_code

        nightly = {"cron": f"{clock.now + timedelta(hours=12):%M %H} * * *", "input": "Go."}
        assert change("PUT", "observer", **nightly) == 403 and change("PUT", "operator", cron="x", input="Go.") == 422
        assert served.http.put(
            "/schedules/a%2Fb", json=nightly | {"role": "admin"}, headers=served.headers("admin")
        ).is_success
        assert change("PUT", "operator", **nightly) == change("DELETE", "operator") == 403
        clock.move(days=1)
        wait_until(lambda: len(completed(served.runs)) == 3)
        (schedule,) = served.get("/schedules").json()["schedules"]
        assert served.runs.get(schedule["last_thread_id"]).role == "admin"
        assert (change("DELETE", "admin"), change("DELETE", "admin")) == (204, 404)
        wait_until((tmp_path / f"told-{later}").exists)
        assert wait_until((tmp_path / f"told-{later}").read_text) == f"{served.url}#run?thread={later}"
        assert "notices" in served.get("/notices").json()


def test_a_display_shows_timers_signals_and_messages_as_text():
    app = workflow("runs.db", lambda: sleep(86400), lambda: wait_for_signal("<b>parcel"))
    app.run({}, thread_id="t")
    app.runs.signal("t", "other", "<script>")
    run = app.submit({"log": ["<img>"]}, thread_id="t", if_busy="enqueue")

    html = run._repr_html_()
    assert all(
        words in html for words in ("Sleeping", "&lt;b&gt;parcel, with no time-out", "&lt;script&gt;", "&lt;img&gt;")
    )
    assert "timer until" in app.runs._repr_html_()
