"""Servers that are killed, workers in other processes, and what outlasts a request."""

import json
import signal
import threading
from contextlib import contextmanager
from functools import partial
from itertools import count

import pytest
from langgraph_sdk.errors import PermissionDeniedError

from agent_runtime.app_loading import Loader
from agent_runtime.runner import tidy
from tests.support import processes
from tests.support.cli import Cli
from tests.support.project import APPROVE, Project, asks_for

MODES = ["messages-tuple", "updates", "values"]


@contextmanager
def a_worker(folder, db):
    process = Cli(folder, "worker-").start("worker", "langgraph.json", "--db", db)
    try:
        yield process
    finally:
        process.kill()
        process.join()


def in_the_background(function):
    results = []
    thread = threading.Thread(target=lambda: results.append(function()))
    thread.start()
    return lambda: thread.join() or results[0]


@pytest.mark.filterwarnings("ignore:Request failed, attempting reconnect")
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_clients_whose_server_is_stopped_get_the_rest_and_nothing_runs_twice(db, tmp_path, number):
    request = asks_for(("pay", {"order": "7"}), ("look", {"order": "held"}), ("pay", {"order": "8"}))
    with Project(tmp_path, db=db) as first:
        client, parts = first.client(), []
        thread = client.threads.create()["thread_id"]
        with first.holding("held") as until_held:
            streamed = in_the_background(
                lambda: [
                    parts.append(one) for one in client.runs.stream(thread, "shop", input=request, stream_mode=MODES)
                ]
            )
            until_held()
            processes.wait_until(lambda: parts)
            is_joined = threading.Event()
            path = f"/threads/{thread}/runs/{parts[0].data['run_id']}/join"
            joined = in_the_background(
                lambda: client.http.request_reconnect(path, "GET", on_response=lambda _: is_joined.set())
            )
            is_joined.wait()
            first.signal(number)
            processes.wait_until(lambda: number == signal.SIGKILL or "Draining" in first.log())
        first.process.join()

    with Project(tmp_path, db=db, port=first.port):
        streamed()
        assert joined() == parts[-1].data
        assert [run["status"] for run in client.runs.list(thread)] == ["success"]

    results = [
        one.data["tools"]["messages"][0]["content"] for one in parts if one.event == "updates" and "tools" in one.data
    ]
    assert list(dict.fromkeys(results)) == ["paid 7", "held is open", "paid 8"]
    assert [one.data["attempt"] for one in parts if one.event == "metadata"] == [1, 2]
    assert len({one.id for one in parts}) == len(parts)
    assert (first.made("7"), first.made("8")) == ([("pay", 1)], [("pay", 1)])


def test_a_payment_that_a_crash_cut_short_comes_to_the_client_as_an_interrupt(db, tmp_path):
    with Project(tmp_path, db=db) as first, first.holding("7") as until_held:
        run = first.client().runs.create(None, "shop", input=asks_for(("pay", {"order": "7"})))
        until_held()
        first.signal(signal.SIGKILL)
        first.process.join()

    with Project(tmp_path, db=db) as second:
        (doubt,) = second.client().runs.join(run["thread_id"], run["run_id"])["__interrupt__"]
        assert second.client().threads.count(status="interrupted") == 1

    assert doubt["value"]["review_configs"] == [
        {"action_name": "pay", "allowed_decisions": ["approve", "respond", "reject"]}
    ]
    assert first.made("7") == [("pay", 1)]


def advance(db, graph, thread, kill_at=None):
    app = Loader(db).app(f"langgraph.json:{graph}")
    if kill_at:
        processes.die_at_commit(*kill_at)
    app.advance(thread)


@pytest.mark.parametrize("request_is", ["an update", "an edit", "a regeneration"])
def test_a_request_is_acted_on_once_wherever_its_runner_is_killed(tmp_path, request_is):
    with Project(tmp_path, "--concurrency", 0) as project:
        client = project.client()
        for number in count(1):
            thread = client.threads.create()["thread_id"]
            client.runs.create(thread, "steps", input={}, interrupt_before=["last"])
            processes.in_process(advance, project.db, "steps", thread)
            before_first = client.threads.get_history(thread)[2]["checkpoint"]
            options, steps, more_checkpoints = {
                "an update": ({"command": {"update": {"steps": ["mine"]}}}, ["first", "mine", "last"], 1),
                "an edit": ({"input": {"steps": ["mine"]}, "checkpoint": before_first}, ["mine", "first", "last"], 5),
                "a regeneration": ({"checkpoint": before_first}, ["first", "last"], 4),
            }[request_is]
            run = client.runs.create(thread, "steps", **options)

            code = processes.finish(processes.start(advance, project.db, "steps", thread, (number, "after")))
            processes.in_process(advance, project.db, "steps", thread)

            assert client.runs.get(thread, run["run_id"])["status"] == "success"
            assert client.threads.get(thread)["values"]["steps"] == steps
            assert len(client.threads.get_history(thread, limit=100)) == 4 + more_checkpoints
            if code == 0:
                break
    assert number > 4


def test_a_workers_tokens_reach_both_apis_and_are_stored_encrypted(db, tmp_path, monkeypatch):
    monkeypatch.setenv("AGENT_RUNTIME_ENCRYPTION_KEY", "a key of sixteen characters or more")
    with Project(tmp_path, "--concurrency", 0, db=db) as project, a_worker(tmp_path, db):
        client = project.client()
        thread = client.threads.create(metadata={"about": "zebras"})["thread_id"]
        client.runs.wait(thread, "shop", input=asks_for(("refund", {"order": "zebras"})), context={"colour": "zebras"})
        parts = list(client.runs.stream(thread, "shop", command=APPROVE, stream_mode="messages-tuple"))
        with project.holding("hello") as until_held:
            events = project.events(project.start("hello", body={"app": "ours"}))
            until_held()
            assert [next(events)["kind"] for _ in range(2)] == ["queued", "started"]

        assert [(one["kind"], one.get("text")) for one in events] == [
            *[("token", "You "), ("token", "said "), ("token", "hello")],
            ("done", None),
        ]
        assert [one.data[0]["content"] for one in parts[1:5]] == ["refunded zebras", "Done: ", "refunded ", "zebras"]
        assert len(client.threads.search(metadata={"about": "zebras"})) == 1
        assert not any(b"zebras" in file.read_bytes() for file in tmp_path.glob("runs.db*"))


def test_the_store_is_in_the_same_database(db, tmp_path):
    with Project(tmp_path, "--concurrency", 0, db=db) as project, a_worker(tmp_path, db):
        project.client("dee").store.put_item(["people"], "ann", {"seat": "4A"})

        assert project.client("dee").runs.wait(None, "steps", input={"do": "recall"})["steps"][0] == {"seat": "4A"}


def test_a_webhook_is_sent_to_an_allowed_host_until_it_is_taken(db, tmp_path, web):
    web.answer = lambda request: (500 if len(web.requests) == 1 else 200, {}, {})
    with Project(tmp_path, "--allow-webhook-host", web.url.removeprefix("http://"), db=db) as project:
        run = project.client().runs.create(None, "steps", input={}, webhook=f"{web.url}/done?for=7")
        processes.wait_until(lambda: len(web.requests) == 2)

    told = json.loads(web.requests[1].body)
    assert {(one.path, one.headers["webhook-id"]) for one in web.requests} == {("/done?for=7", run["run_id"])}
    assert (told["status"], told["values"]["steps"]) == ("success", ["first", "last"])


def test_a_webhook_host_may_be_named_with_its_usual_port(tmp_path):
    with Project(tmp_path, "--allow-webhook-host", "localhost:443", "--concurrency", 0) as project:
        create = partial(project.client().runs.create, None, "steps", input={})

        assert create(webhook="https://localhost/done")["status"] == "pending"  # It never runs, so nothing is sent.
        with pytest.raises(PermissionDeniedError):
            create(webhook="http://localhost/done")


def test_a_cron_job_fires_with_its_settings_and_old_streams_and_threads_go(db, tmp_path, clock):
    with Project(tmp_path, "--concurrency", 0, db=db) as project:
        client, app = project.client(), Loader(db).app("langgraph.json:steps")
        thread = client.threads.create()["thread_id"]
        job = {"schedule": "0 2 * * *", "input": {"do": "tell"}, "context": {"colour": "red"}}
        cron = client.crons.create_for_thread(thread, "steps", **job)["cron_id"]
        client.crons.create("steps", **job)
        clock.move(days=1)

        assert [run.output["steps"][0][0] for run in app.recover()] == ["red", "red"]
        (run,) = client.runs.list(thread)
        assert (run["status"], run["metadata"]) == ("success", {"cron_id": cron})

        clock.move(minutes=11)
        tidy(app)
        assert [one.thread_id for one in app.runs.list()] == [thread]
        parts = list(client.runs.join_stream(thread, run["run_id"]))

    assert [one.event for one in parts] == ["metadata", "gap", "values"]
    assert parts[-1].data["steps"][-1] == "last"
