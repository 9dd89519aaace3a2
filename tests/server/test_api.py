import signal
import socket
from itertools import islice, takewhile

import pytest

from agent_runtime import Runs
from tests.support import desk_app
from tests.support.cli import Cli
from tests.support.processes import wait_until
from tests.support.served import Served, call, ledger, steps


def test_a_run_is_started_read_and_given_another_message(served):
    started = served.post("/runs", {"input": steps(call("echo", text="hi"))})
    thread = started.json()["thread_id"]
    assert (started.status_code, started.headers["location"]) == (202, f"/api/runs/{thread}")
    served.settled(thread)

    assert served.post(f"/runs/{thread}/messages", {"input": "Thanks"}).status_code == 202
    served.settled(thread)

    run = served.get(f"/runs/{thread}").json()
    assert (run["status"], run["turn"], run["output"]) == ("completed", 2, "You said: Thanks")
    assert [(one["tool"], one["result"]) for one in run["calls"]] == [("echo", {"said": "hi", "tags": None})]
    assert [message["type"] for message in run["messages"]] == ["human", "ai", "tool", "ai", "human", "ai"]


def test_runs_are_listed_by_status_in_pages(tmp_path):
    agent = desk_app.make(checkpointer="runs.db")
    for number in range(5):
        agent.run(steps(call("ask", question="?")) if number % 2 == 0 else "hello", thread_id=f"t/{number}")

    with Served(tmp_path) as served:
        first = served.get("/runs", status="waiting", limit=2).json()
        second = served.get("/runs", status="waiting", limit=2, before=first["next"]).json()
        assert len(served.get("/runs", pending=True).json()["runs"]) == 3
        assert served.get("/runs", name="another").json() == {"runs": [], "next": None}

    assert [[run["thread_id"] for run in page["runs"]] for page in (first, second)] == [["t/4", "t/2"], ["t/0"]]
    assert second["next"] is None


@pytest.mark.parametrize("thread", ["a/b/events", "100%2F ?#", "名前\n", "x/../y", "\x00"])
def test_any_thread_id_fits_in_a_url(served, thread):
    path = served.post("/runs", {"input": "hello", "thread_id": thread}).headers["location"].removeprefix("/api")

    assert list(served.events(thread))[-1]["run"]["output"] == "You said: hello"
    assert served.get(path).json()["thread_id"] == thread


def test_a_repeated_key_is_the_same_run_and_pays_once(served):
    body = {"input": steps(call("pay", order="keyed"))}
    threads = {served.post("/runs", body, key="k1").json()["thread_id"] for _ in range(3)}
    served.settled(thread := threads.pop())

    assert served.post("/runs", body, key="k1").json()["status"] == "completed"
    assert (threads, served.runs.get(thread).turn, len(ledger(served.folder, "keyed"))) == (set(), 1, 1)
    other = served.post("/runs", {"input": "other"}, key="k1")
    assert (other.status_code, "another input" in other.text) == (422, True)


def test_a_busy_thread_is_409_and_can_be_cancelled_resumed_and_forked(served):
    (stall := served.folder / "stall-busy").touch()
    thread = served.start(steps(call("pay", order="busy"), call("echo", text="after")))
    wait_until(lambda: ledger(served.folder, "busy"))

    assert served.post(f"/runs/{thread}/messages", {"input": "more"}).status_code == 409
    assert served.post(f"/runs/{thread}/resume").status_code == 409
    assert served.post(f"/runs/{thread}/cancel").json()["status"] == "running"
    stall.unlink()
    assert [one.tool for one in served.settled(thread).calls] == ["pay"]

    assert served.post(f"/runs/{thread}/resume").status_code == 202
    assert served.settled(thread).status == "completed"
    fork = served.post(f"/runs/{thread}/fork", {"at": 2, "thread_id": "the fork"})
    assert (fork.status_code, fork.json()["status"]) == (201, "stopped")
    served.post("/runs/the fork/resume")
    assert (served.settled("the fork").status, len(ledger(served.folder, "busy"))) == ("completed", 1)


def test_a_decision_is_checked_recorded_and_acted_on_once(served):
    run = served.settled(served.start(steps(call("pay", order="big", amount=500))))

    assert served.decide(run, "approve", value={"order": "big", "amount": "all"}).status_code == 422
    assert served.decide(run, "answer").status_code == 422
    assert served.decide(run, "approve", value={"order": "big", "amount": 2**70}, by="night shift").status_code == 200
    again = served.decide(run, "reject")

    assert (again.status_code, "approve, by night shift (operator)" in again.text) == (409, True)
    assert (served.settled(run.thread_id).status, ledger(served.folder, "big")) == ("completed", [("big", 2**70)])


def test_a_decision_from_another_process_sets_the_run_going(served):
    run = served.settled(served.start(steps(call("ask", question="Sure?"))))

    Runs(served.db).decide(run.thread_id, run.pending[0].id, "answer", value=None)

    assert served.settled(run.thread_id).calls[0].result == {"answer": None}


def test_a_run_that_a_script_left_waiting_goes_on_after_a_decision_here(served):
    run = desk_app.make(checkpointer=served.db).run(steps(call("ask", question="Sure?")))

    served.decide(run, "answer", value="yes")

    assert served.settled(run.thread_id).status == "completed"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("GET", "/runs/nobody", None, 404, "no run with thread id 'nobody'"),
        ("GET", "/runs/nobody/events", None, 404, "nobody"),
        ("POST", "/runs/nobody/messages", '{"input": "x"}', 404, "nobody"),
        ("POST", "/runs/nobody/resume", None, 404, "nobody"),
        ("GET", "/nothing", None, 404, "openapi.json"),
        ("POST", "/tools/ech/call", "{}", 404, "Did you mean 'echo'"),
        ("GET", "/runs?status=wating", None, 422, "'waiting'"),
        ("POST", "/runs", '{"input": " "}', 422, "empty"),
        ("POST", "/runs", '{"input": {"messages": []}}', 422, "as text"),
        ("POST", "/runs", '{"input": "x", "thread": "t"}', 422, "thread: Extra"),
        ("POST", "/runs", '{"input": "x", "thread_id": ".."}', 422, "Choose another"),
        ("POST", "/runs", '{"input": "\\ud800"}', 422, "not valid Unicode"),
        ("POST", "/runs", '{"input": "x", "variables": {"a": NaN}}', 422, "finite"),
        ("POST", "/runs", '{"input": ', 422, "not JSON"),
        ("POST", "/runs", b'{"input": "\xff"}', 422, "UTF-8"),
        pytest.param("POST", "/runs", "[" * 100_000, 422, "nested too deeply", id="deep"),
        pytest.param("POST", "/runs", " " * 10_000_001, 413, "10,000,000 bytes", id="large"),
        pytest.param("POST", "/runs", [b" " * 1_000_000] * 11, 413, "10,000,000 bytes", id="chunked"),
    ],
)
def test_a_wrong_request_is_told_why(served, method, path, body, status, words):
    headers = served.headers("operator", {"Content-Type": "application/json"})

    response = served.http.request(method, path, content=body, headers=headers)

    assert (response.status_code, words in response.json()["error"]) == (status, True), response.text


def test_tools_are_listed_validated_and_called(served):
    listed = served.get("/tools")
    assert {tool["name"]: tool["approval"] for tool in listed.json()["tools"]}["pay"] == "rule"
    valid = served.post("/tools/pay/validate", {"args": {"order": "direct"}}, "observer")
    assert (valid.json(), "hidden-account" in listed.text) == ({"args": {"order": "direct", "amount": 1}}, False)
    for route in ("validate", "call"):
        assert served.post(f"/tools/pay/{route}", {"args": {"order": "direct", "account": "mine"}}).status_code == 422

    results = [served.post("/tools/pay/call", {"args": {"order": "direct"}}, key="once").json() for _ in range(2)]

    assert [(one["status"], one["result"]) for one in results] == [("completed", "paid 1 for direct")] * 2
    assert len(ledger(served.folder, "direct")) == 1
    failed = served.post("/tools/echo/call", {"args": {"text": "fail"}}).json()
    assert (failed["status"], failed["error"]) == ("failed", "It cannot be said.")
    assert served.post("/tools/muse/call", {}).json()["result"] == "You said: a thought"  # On the agent's model.


def test_a_client_that_drops_its_stream_after_every_event_misses_none(served):
    thread = served.start(steps(*(call("echo", text=str(number)) for number in range(5))))
    seen = []

    while new := list(islice((e for e in served.events(thread, len(seen)) if e["kind"] != "token"), 1)):
        seen += new

    assert [event["id"] for event in seen] == list(range(1, 14))
    assert [event["kind"] for event in seen] == ["queued", "started", *["tool_started", "tool_finished"] * 5, "done"]
    assert served.get(f"/runs/{thread}/events", after=13).status_code == 204
    assert served.get(f"/runs/{thread}/events", after=14).status_code == 422


def test_a_stream_stays_open_while_a_run_waits_and_brings_its_tokens(served):
    run = served.settled(served.start(steps(call("pay", order="followed", amount=500))))
    events = served.events(run.thread_id)
    assert [event["kind"] for event in islice(events, 3)] == ["queued", "started", "waiting"]

    served.decide(run, "approve")

    rest = list(events)
    kinds = [event["kind"] for event in rest]
    assert kinds == ["queued", "started", "tool_started", "tool_finished", *["token"] * 5, "done"]
    assert (
        "".join(event.get("text", "") for event in rest) == rest[-1]["run"]["output"] == "Done: paid 500 for followed"
    )


def test_a_stream_brings_custom_data(served):
    run = served.settled(served.start(steps(call("pay", order="reported", amount=500))))
    events = served.events(run.thread_id)
    assert [event["kind"] for event in islice(events, 3)] == ["queued", "started", "waiting"]

    served.decide(run, "approve")

    assert [event["data"] for event in events if event["kind"] == "custom"] == [{"percent": 0}]


def test_a_killed_server_finishes_its_runs_when_it_is_back(tmp_path, db):
    (tmp_path / "stall-B").touch()
    with Served(tmp_path, "app.py", "--concurrency", 1, db=db) as served:
        served.start(steps(call("pay", order="A"), call("pay", order="B")), thread_id="cut")
        served.start(steps(call("pay", order="C")), thread_id="behind")
        seen = list(
            takewhile(
                lambda event: event.get("call", {}).get("args") != {"order": "B", "amount": 1}, served.events("cut")
            )
        )
        wait_until(lambda: ledger(tmp_path, "B"))
    assert [served.runs.get(thread).status for thread in ("cut", "behind")] == ["crashed", "queued"]

    with Served(tmp_path, "app.py", db=db) as served:
        run = served.settled("cut")
        assert (run.pending[0].kind, run.pending[0].call_id) == ("in_doubt", run.calls[1].id)
        served.decide(run, "resolve", value="found it")
        seen += served.events("cut", seen[-1]["id"])

        assert seen[-1]["run"]["output"] == "Done: paid 1 for A; found it"
        assert served.settled("behind").status == "completed"
    stored = [event for event in seen if "id" in event]
    assert [event["id"] for event in stored] == list(range(1, 13))
    assert "crashed" in [event["kind"] for event in stored]
    assert sorted(ledger(tmp_path)) == [("A", 1), ("B", 1), ("C", 1)]


def test_sigterm_saves_the_running_tool_and_leaves_the_run_queued(tmp_path):
    (stall := tmp_path / "stall-A").touch()
    with Served(tmp_path, "app.py") as served:
        served.start(steps(call("pay", order="A"), call("pay", order="B")), thread_id="t")
        events = served.events("t")
        assert [event["kind"] for event in islice(events, 3)][-1] == "tool_started"

        served.signal(signal.SIGTERM)
        assert list(events) == []  # The stream ends cleanly.
        (tmp_path / "think").touch()
        stall.unlink()

        assert served.cli.finish(served.process).code == 0
        run = served.runs.get("t")
        assert (run.status, [one.status for one in run.calls]) == ("queued", ["completed"])
    (tmp_path / "think").unlink()
    with Served(tmp_path, "app.py") as served:
        assert (served.settled("t").status, ledger(tmp_path)) == ("completed", [("A", 1), ("B", 1)])


def test_a_second_signal_leaves_at_once(tmp_path):
    (tmp_path / "stall-A").touch()
    with Served(tmp_path, "app.py") as served:
        served.start(steps(call("pay", order="A")), thread_id="t")
        wait_until(lambda: ledger(tmp_path))
        served.signal(signal.SIGINT)
        wait_until(lambda: "Draining" in served.log())
        served.signal(signal.SIGINT)

        assert (served.cli.finish(served.process).code, served.runs.get("t").status) == (130, "crashed")


def test_with_only_a_database_it_shows_runs_and_takes_decisions(tmp_path):
    agent = desk_app.make(checkpointer="runs.db")
    run = agent.run(steps(call("pay", order="A", amount=500)))

    with Served(tmp_path) as served:
        assert served.get("/tools").json() == {"tools": []}
        assert served.post("/runs", {"input": "x"}).status_code == 409
        assert served.decide(run, "approve").json()["pending"] == []
        assert served.post(f"/runs/{run.thread_id}/resume").status_code == 409

    assert agent.resume(run.thread_id).output == "Done: paid 500 for A"


def test_a_workflow_takes_its_state_as_json(tmp_path):
    (tmp_path / "app.py").write_text(
        "from typing import TypedDict\nfrom langgraph.graph import START, StateGraph\n"
        "State = TypedDict('State', {'n': int})\n"
        "graph = StateGraph(State).add_node('double', lambda s: {'n': s['n'] * 2}).add_edge(START, 'double')\n"
    )
    with Served(tmp_path, "app.py") as served:
        assert served.settled(served.start({"n": 21})).output == {"n": 42}
        assert served.post("/runs", {"input": 21}).status_code == 422


def test_health_needs_no_token_and_follows_the_database(tmp_path, postgres, postgres_url):
    with Served(tmp_path, db=postgres_url) as served:
        assert served.http.get("/health").json() == {"status": "ok"}
        postgres.drop_database(postgres_url)

        assert served.http.get("/health").status_code == 503


def test_a_port_that_is_taken_is_a_clear_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = Cli(tmp_path)("serve", "--port", taken.getsockname()[1])

    assert (done.code, "Address already in use. Choose another" in done.err) == (2, True)
