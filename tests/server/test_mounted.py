"""`create_app` inside a program's own FastAPI app, under uvicorn."""

import csv
import socket
import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn
from fastapi import FastAPI
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from agent_runtime import Agent, Principal
from agent_runtime.registry import DefinitionError, OutcomeUnknown
from agent_runtime.server import connections, create_app, guard
from agent_runtime.testing import ScriptedModel
from tests.controls.programs import refunds, shop
from tests.support.ports import free_port
from tests.support.processes import wait_until
from tests.support.served import Served

PEOPLE = {name: Principal(name, role="admin", tenant="acme") for name in ("ann", "bob", "carol")}


def by_cookie(request):
    return PEOPLE.get(request.cookies.get("session"))


async def by_cookie_in_time(request):
    return by_cookie(request)


@contextmanager
def mounted(apps, *, auth=by_cookie, has_lifespan=True, http="auto", **options):
    """Gives a function from a person's name to their client."""
    agents = create_app(apps, auth=auth, **options)
    outer = FastAPI(lifespan=agents.lifespan if has_lifespan else None)
    outer.mount("/team/agents", agents)
    port = free_port()
    server = uvicorn.Server(uvicorn.Config(outer, port=port, log_config=None, ws="none", http=http))
    thread = threading.Thread(target=server.run)
    thread.start()

    def client(name):
        return httpx.Client(base_url=client.url, cookies={"session": name}, trust_env=False, timeout=60)

    client.url, client.port = f"http://127.0.0.1:{port}/team/agents/", port
    try:
        wait_until(lambda: server.started)
        yield client
    finally:
        server.should_exit = True
        thread.join()
        agents._host.drain()
        agents._host.join()


def start(http, text, **more):
    reply = http.post("api/runs", json={"input": text, **more})
    assert reply.status_code == 202, reply.text
    return reply.json()["thread_id"]


@pytest.mark.parametrize(("auth", "has_lifespan"), [(by_cookie, True), (by_cookie_in_time, False)])
def test_it_runs_the_work_of_several_apps_under_its_prefix(db, auth, has_lifespan):
    first, second = shop(db, paid := []), Agent(ScriptedModel(["Hello."]), checkpointer=db, name="second")

    with mounted([first, second], auth=auth, has_lifespan=has_lifespan) as client, client("ann") as http:
        reply = http.post("api/runs", json={"input": "Hi", "app": "second", "thread_id": "a/b"})
        run = first.runs.wait(start(http, refunds(5)), timeout=60)
        queued = first.runs.wait(first.submit(refunds(6)).thread_id, timeout=60)
        first.runs.wait("a/b", timeout=60)

        assert reply.headers["location"] == "/team/agents/api/runs/a%2Fb"
        assert http.get("api/runs/a%2Fb").json()["output"] == "Hello."
        assert (run.principal, run.tenant, queued.status, paid) == (PEOPLE["ann"], "acme", "completed", [5, 6])
        assert http.post("api/runs", json={"input": "Hi", "app": "third"}).status_code == 404
        assert client("nobody").get("api/runs").status_code == 401


def test_an_auth_function_that_fails_lets_nobody_in_and_its_words_are_not_shown(caplog):
    def auth(request):
        if request.cookies["session"] == "raises":
            raise RuntimeError("the-secret")
        return "admin"

    with mounted(shop("runs.db", []), auth=auth) as client:
        replies = [client(name).get("api/runs") for name in ("raises", "gives text")]

    assert [reply.status_code for reply in replies] == [500, 500]
    assert "the-secret" not in replies[0].text + caplog.text and "Principal" in replies[1].text


def test_apps_that_cannot_be_held_together_are_refused():
    for apps, cause in (
        ([shop("a.db", []), shop("b.db", [], name="other")], "one database"),
        ([shop("a.db", []), shop("a.db", [])], "name"),
        ([], "one or more"),
    ):
        with pytest.raises(DefinitionError, match=cause):
            create_app(apps, auth=by_cookie)


def test_two_people_approve_over_the_api_and_the_requester_cannot(db):
    agent = shop(db, paid := [], approval={"count": 2})
    with mounted(agent) as client:
        run = agent.runs.wait(start(client("ann"), refunds(500)), timeout=60)
        body = {"pending_id": run.pending[0].id, "action": "approve"}

        replies = [
            client(name).post(f"api/runs/{run.thread_id}/decisions", json=body) for name in ("ann", "bob", "bob")
        ]
        assert ([reply.status_code for reply in replies], paid) == ([403, 200, 403], [])
        assert replies[1].json()["pending"][0]["approved_by"] == ["bob"]
        client("carol").post(f"api/runs/{run.thread_id}/decisions", json=body).raise_for_status()

        assert (agent.runs.wait(run.thread_id, timeout=60).status, paid) == ("completed", [500])


def test_the_console_works_under_the_prefix_for_a_reader_who_is_known_by_a_cookie(browser):
    agent = shop("runs.db", paid := [], approval={"count": 2})
    with mounted(agent) as client, browser.new_context() as context:
        run = agent.runs.wait(start(client("ann"), refunds(500)), timeout=60)
        context.add_cookies([{"name": "session", "value": "bob", "url": client.url}])
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))

        page.goto(f"{client.url.rstrip('/')}#inbox")
        agent.runs.decide(run.thread_id, run.pending[0].id, "approve", by=PEOPLE["carol"])
        expect(page.locator("article")).to_contain_text("carol")
        page.get_by_role("button", name="Approve", exact=True).click()
        page.goto(f"{client.url}#run?thread={run.thread_id}")

        expect(page.locator(".heading .tag").first).to_have_text("completed")
        assert paid == [500] and all(url.startswith(client.url.rstrip("/")) for url in asked)


def test_the_console_does_not_approve_arguments_that_were_edited_unseen():
    agent = shop("runs.db", paid := [], approval={"count": 2})
    with mounted(agent) as client:
        run = agent.runs.wait(start(client("ann"), refunds(5)), timeout=60)
        saw = client("bob").get("console/inbox").text.partition("saw=")[2][:16]
        agent.runs.decide(run.thread_id, run.pending[0].id, "approve", value={"amount": 5000}, by=PEOPLE["carol"])

        where = {"thread": run.thread_id, "pending": run.pending[0].id, "action": "approve", "saw": saw}
        reply = client("bob").post("console/decide", params=where, json={})

    assert (reply.status_code, paid, agent.runs.get(run.thread_id).status) == (409, [], "waiting")


def test_runs_are_found_and_the_trail_is_exported(db):
    agent = shop(db, [])
    with mounted(agent) as client, client("ann") as http:
        threads = [start(http, refunds(1, customer=name), labels={"who": name}) for name in ("Zoë", "=1+1")]
        second = [agent.runs.wait(thread, timeout=60) for thread in threads][1]

        def found(**params):
            return [run["thread_id"] for run in http.get("api/runs", params=params).json()["runs"]]

        assert found(search="ZOE") == found(label="who=Zoë") == threads[:1]
        assert found(created_before=second.created_at.isoformat()) == threads[:1]
        assert found(label="who==1+1") == threads[1:]
        assert http.get("api/runs", params={"label": "who"}).status_code == 422
        page = http.get("api/audit", params={"limit": 1}).json()
        rest = http.get("api/audit", params={"after_id": page["next"]}).json()
        rows = csv.DictReader(http.get("api/audit?format=csv").content.decode("utf-8-sig").splitlines())

        assert [entry["thread_id"] for entry in page["entries"] + rest["entries"]] == threads
        assert [(row["action"], row["by"]) for row in rows] == [("start", "ann")] * 2


def test_metrics_count_what_the_database_holds(db, clock):
    def times_out():
        raise OutcomeUnknown("504")

    agent = shop(db, [], approval=lambda args: args["amount"] > 100)
    bank = Agent(ScriptedModel([{"name": "times_out"}, "Done."]), [times_out], checkpointer=db, name="bank")
    for amount in (1, 2, 500):
        agent.run(refunds(amount), by=PEOPLE["ann"])
    agent.submit(refunds(3), by=PEOPLE["ann"])
    bank.run("Pay.", by=PEOPLE["ann"])

    with mounted([agent, bank], concurrency=0) as client:
        text = client("ann").get("metrics").text

    figures = {
        (sample.name.removeprefix("agent_runtime_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert [figures["runs", "agent", status] for status in ("completed", "waiting", "queued", "failed")] == [2, 1, 1, 0]
    assert (figures["calls_in_doubt", "agent"], figures["calls_in_doubt", "bank"]) == (0, 1)
    assert figures["oldest_wait_seconds", "agent"] > figures["queue_delay_seconds", "agent"] > 0
    assert figures["queue_delay_seconds", "bank"] == 0


def test_half_sent_requests_are_closed_and_a_slow_reply_is_not(monkeypatch):
    monkeypatch.setattr(connections, "HEADER_SECONDS", 0.5)
    monkeypatch.setattr(guard, "BODY_PAUSE_SECONDS", 0.5)
    agent = shop("runs.db", [], approval=True)
    head = "POST /team/agents/api/runs HTTP/1.1\r\nHost: here\r\nCookie: session=ann\r\nContent-Length: 99\r\n"

    def all_that_comes(text):
        with socket.create_connection(("127.0.0.1", client.port), timeout=60) as connection:
            connection.sendall(text.encode())
            return connection.makefile("rb").read()

    with mounted(agent, http=connections.ClosesHalfSentRequests) as client:
        run = agent.runs.wait(start(client("ann"), refunds(5)), timeout=60)
        with client("ann").stream("GET", f"api/runs/{run.thread_id}/events") as events:
            assert all_that_comes("") == all_that_comes(head) == b""
            assert all_that_comes(head + "\r\n{").startswith(b"HTTP/1.1 408")
            decision = {"pending_id": run.pending[0].id, "action": "approve"}
            client("bob").post(f"api/runs/{run.thread_id}/decisions", json=decision)

            assert "event: done" in events.read().decode()


def test_serve_and_a_worker_each_hold_several_apps(tmp_path, db, worker):
    (tmp_path / "other.py").write_text(
        "from agent_runtime import Agent\nfrom agent_runtime.testing import ScriptedModel\n"
        "agent = Agent(ScriptedModel(['Other.']), name='other')\n"
    )
    with Served(tmp_path, "app.py", "other.py", "--concurrency", 0, db=db) as served:
        threads = [served.start("Hi"), served.start("Hi", app="other")]
        worker(db, "other.py")

        assert [served.settled(thread).output for thread in threads] == ["You said: Hi", "Other."]
