"""No route or page tells one tenant of another's things, or lets it touch them."""

import json
import re

import pytest

from tests.support.served import Served, call, ledger, steps

PEOPLE = {
    "acme/ann=admin": "the-token-of-ann",
    "globex/gil=admin": "the-token-of-gil",
    "root=admin": "the-token-of-root",
}
ANN, GIL, ROOT = ({"Authorization": f"Bearer {token}"} for token in PEOPLE.values())
THEIRS, UNKNOWN = "hush-thread", "none-thread"
SCHEDULE = {"cron": "0 0 1 1 *", "input": "hello"}
# A good request to each route that takes a body. A new route must be given one here.
BODIES = {
    "POST /api/runs": {"input": "hello"},
    "POST /api/runs/{thread_id}/messages": {"input": "hello", "if_busy": "interrupt"},
    "POST /api/runs/{thread_id}/signals": {"name": "go"},
    "POST /api/runs/{thread_id}/fork": {},
    "POST /api/runs/{thread_id}/decisions": {"action": "approve"},
    "PUT /api/schedules/{name}": SCHEDULE,
    "POST /api/tools/{name}/validate": {"args": {"text": "a"}},
    "POST /api/tools/{name}/call": {"args": {"text": "a"}},
}


@pytest.fixture
def shared(tmp_path, db, web):
    """A server on which acme has one of everything, each with "hush" in it."""
    web.answer = lambda request: (500, {}, {})
    (tmp_path / "app.py").write_text(
        "from agent_runtime import Webhook\nfrom tests.support.desk_app import make\n"
        f"agent = make(notify=Webhook({web.url!r}, secret='whsec_{'a' * 32}'))\n"
    )
    with Served(tmp_path, "app.py", db=db, tokens=PEOPLE) as served:
        asked = {"input": steps(call("pay", order="hush", amount=500)), "thread_id": THEIRS, "labels": {"hush": "hush"}}
        served.http.post("/runs", json=asked, headers=ANN | {"Idempotency-Key": "k"}).raise_for_status()
        served.settled(THEIRS)
        served.http.put("/schedules/nightly", json=SCHEDULE | {"input": "hush"}, headers=ANN).raise_for_status()
        served.http.post("/tools/echo/call", json={"args": {"text": "hush"}}, headers=ANN | {"Idempotency-Key": "k"})
        yield served
        assert "Traceback" not in served.log()


def what_acme_has(served):
    run = served.runs.get(THEIRS)
    schedules = [(one.name, one.input) for one in served.runs.schedules(tenant="acme")]
    threads = [one.thread_id for one in served.runs.list(tenant="acme")]
    return run.status, run.last_event_id, run.pending, run.signals, schedules, threads, served.runs.audit(tenant="acme")


def test_every_route_in_the_specification_keeps_tenants_apart(shared):
    before, pending = what_acme_has(shared), shared.runs.get(THEIRS).pending[0].id
    paths = shared.http.get("/openapi.json").json()["paths"]
    routes = [(method.upper(), path, about) for path in paths for method, about in paths[path].items()]

    def ask(method, path, about, thread):
        body = BODIES[f"{method} {path}"] if "requestBody" in about else None
        if path.endswith("/decisions"):
            body = body | {"pending_id": pending}
        where = path.format(thread_id=thread, name="nightly" if "schedules" in path else "echo").removeprefix("/api")
        reply = shared.http.request(method, where, json=body, headers=GIL | {"Idempotency-Key": "k"})
        return reply.status_code, reply.text.replace(thread, "THREAD")

    for method, path, about in routes:
        status, text = ask(method, path, about, THEIRS)
        assert "hush" not in text and "acme" not in text and shared.runs.location not in text, (method, path)
        if "{thread_id}" in path:
            assert (status, text) == ask(method, path, about, UNKNOWN) and status == 404, (method, path)
        else:
            assert status < 300, (method, path, text)

    assert len(routes) >= 20
    assert (what_acme_has(shared), ledger(shared.folder)) == (before, [])


def test_no_option_reaches_another_tenant(shared):
    before = what_acme_has(shared)
    for path, params in (
        ("/runs", {"tenant": "acme"}),
        ("/runs", {"search": "hush"}),
        ("/runs", {"label": "hush=hush"}),
        ("/runs", {"pending": True}),
        ("/audit", {"tenant": "acme"}),
        ("/audit", {"thread_id": THEIRS}),
        ("/audit", {"format": "csv"}),
        ("/audit", {"format": "jsonl", "tenant": "acme"}),
    ):
        assert THEIRS in shared.http.get(path, params=params, headers=ANN).text
        assert THEIRS in shared.http.get(path, params=params, headers=ROOT).text
        assert "hush" not in shared.http.get(path, params=params, headers=GIL).text, (path, params)
    paging = [shared.http.get("/runs", params={"before": thread}, headers=GIL) for thread in (THEIRS, UNKNOWN)]
    mine = shared.http.post("/runs", json={"input": "hello"}, headers=GIL).json()["thread_id"]
    shared.settled(mine)

    taking = [
        shared.http.post("/runs", json={"input": "hello", "thread_id": THEIRS, "if_busy": "interrupt"}, headers=GIL),
        shared.http.post(f"/runs/{mine}/fork", json={"thread_id": THEIRS}, headers=GIL),
        shared.http.put("/schedules/mine", json=SCHEDULE | {"thread_id": THEIRS}, headers=GIL),
        shared.http.delete("/schedules/nightly", params={"tenant": "acme"}, headers=GIL),
    ]

    assert paging[0].text.replace(THEIRS, UNKNOWN) == paging[1].text
    assert all(400 <= reply.status_code < 500 for reply in taking), [reply.text for reply in taking]
    assert what_acme_has(shared) == before


def test_the_console_and_the_metrics_keep_tenants_apart(shared):
    before, pending = what_acme_has(shared), shared.runs.get(THEIRS).pending[0].id

    def ask(method, path, who, **params):
        typed = {"input": "hello"} if method == "POST" else None
        return shared.http.request(method, f"{shared.url}{path}", params=params, json=typed, headers=who)

    for view in ("runs", "inbox", "audit", "chat", "schedules"):
        assert "hush" in ask("GET", f"console/{view}", ANN).text
        seen = ask("GET", f"console/{view}", GIL)
        assert ("hush" in seen.text, seen.json()["waiting"]) == (False, 0)
    views = [("GET", view) for view in ("run", "chat", "runs", "verdict", "outcome")]
    for method, name in views + [("POST", name) for name in ("decide", "resume", "cancel", "fork")]:
        theirs, unknown = (
            ask(method, f"console/{name}", GIL, thread=thread, pending=pending, action="approve")
            for thread in (THEIRS, UNKNOWN)
        )
        assert (theirs.status_code, theirs.text.replace(THEIRS, UNKNOWN)) == (404, unknown.text), name
    assert ask("POST", "console/send", GIL, thread=THEIRS).status_code in (404, 409)

    def figures(who):
        return {float(value) for value in re.findall(r"^agent_runtime.* (\S+)$", ask("GET", "metrics", who).text, re.M)}

    assert figures(GIL) == {0} != figures(ANN)
    assert what_acme_has(shared) == before


def test_a_named_token_is_recorded_as_checked_whatever_name_it_gives(shared):
    pending = shared.runs.get(THEIRS).pending[0].id
    body = {"pending_id": pending, "action": "approve", "by": "the CFO"}

    shared.http.post(f"/runs/{THEIRS}/decisions", json=body, headers=ROOT)
    shared.http.post(f"/runs/{THEIRS}/decisions", json=body | {"by": None}, headers=ROOT)

    lines = shared.http.get("/audit", params={"thread_id": THEIRS, "format": "jsonl"}, headers=ANN).text.splitlines()
    entries = [(entry["action"], entry["by"], entry["checked"], entry["tenant"]) for entry in map(json.loads, lines)]
    assert entries == [("start", "ann", True, "acme"), ("decision", "root", True, "acme")]
    assert shared.settled(THEIRS).decisions[0].by == "root"
