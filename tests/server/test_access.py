import httpx
import pytest

from agent_runtime.registry import DefinitionError
from agent_runtime.server.access import Tokens
from tests.support.served import TOKENS, Served, call, ledger, steps


def routes(served):
    paths = served.http.get("/openapi.json").json()["paths"]
    api = [(method.upper(), path) for path, methods in paths.items() for method in methods if path != "/api/health"]
    console = [("POST", f"/console/{name}") for name in ("send", "decide", "resume", "cancel", "fork", "call")]
    return [*api, *console, ("GET", "/console/runs")]


@pytest.mark.parametrize("given", [None, "Bearer wrong", "Bearer", f"Basic {TOKENS['admin']}", "Bearer é".encode()])
def test_every_route_needs_a_token(served, given):
    headers = {"Authorization": given} if given else {}
    query = {"token": TOKENS["admin"], "access_token": TOKENS["admin"]}

    found = {
        served.http.request(m, served.url + p[1:], headers=headers, params=query).status_code for m, p in routes(served)
    }

    assert found == {401}
    assert not any(token in served.log() for token in TOKENS.values())


def test_an_observer_changes_nothing(served):
    run = served.settled(served.start(steps(call("ask", question="?"))))
    newest = served.runs.list(limit=1)[0].thread_id
    bodies = {
        "runs": {"input": "x"},
        "messages": {"input": "x"},
        "call": {"args": {"text": "x"}},
        "signals": {"name": "x"},
        "send": {"input": "x"},
    }
    bodies["decisions"] = {"pending_id": run.pending[0].id, "action": "answer", "value": 1}
    query = {"thread": run.thread_id, "pending": run.pending[0].id, "action": "answer", "name": "echo"}

    for method, path in routes(served):
        if method == "POST" and not path.endswith("validate"):
            body = {"text": "x"} if path == "/console/call" else bodies.get(path.rpartition("/")[2], {})
            url = served.url + path[1:].format(thread_id=run.thread_id, name="echo")
            response = served.http.post(url, json=body, params=query, headers=served.headers("observer"))
            assert response.status_code == 403, path

    assert served.runs.get(run.thread_id).last_event_id == run.last_event_id
    assert served.runs.list(limit=1)[0].thread_id == newest


def test_nobody_starts_a_run_above_their_role(served):
    assert served.post("/runs", {"input": "x", "role": "admin"}, "developer").status_code == 403
    assert served.post("/tools/wipe/call", {}, "developer").status_code == 403
    assert served.post("/tools/off/call", {}, "admin").status_code == 403

    run = served.settled(
        served.start(steps(call("wipe")), "admin")
    )  # An admin's run has the app's role unless it asks.

    assert (run.role, run.calls[0].status) == ("operator", "failed")


def test_an_app_whose_role_is_admin_does_not_lend_it(tmp_path):
    (tmp_path / "app.py").write_text("from tests.support.desk_app import make\nagent = make(role='admin')")
    with Served(tmp_path, "app.py") as served:
        run = served.settled(served.start(steps(call("wipe"))))

    assert (run.role, run.calls[0].status) == ("operator", "failed")


def test_nobody_steers_a_run_that_is_above_their_role(served):
    run = served.settled(served.start(steps(call("ask", question="?")), "admin", body={"role": "admin"}))
    path = f"/runs/{run.thread_id}"
    assert served.decide(run, "answer", "developer", value=1).status_code == 403
    assert served.post(f"{path}/cancel", None, "developer").status_code == 403
    served.post(f"{path}/cancel", None, "admin")

    tries = [
        served.post(f"{path}/resume", None, "developer"),
        served.post(f"{path}/fork", None, "developer"),
        served.post(f"{path}/messages", {"input": "x"}, "developer"),
        served.post(f"{path}/messages", {"input": "x", "role": "operator"}, "developer"),
        served.post("/runs", {"input": "x", "thread_id": run.thread_id}, "developer"),
    ]

    assert [(one.status_code, "needs the role admin" in one.text) for one in tries] == [(403, True)] * 5


def test_repeating_an_admins_key_does_not_restart_their_failed_run(served):
    body = {"input": "[not json", "role": "admin"}
    run = served.settled(served.post("/runs", body, "admin", key="theirs").json()["thread_id"])

    again = served.post("/runs", {"input": "[not json"}, key="theirs").json()

    assert (again["status"], again["last_event_id"]) == ("failed", run.last_event_id)


def test_an_inner_agents_approval_needs_the_role_of_its_tool(served):
    run = served.settled(served.start(steps(call("delegate"))))
    inner = served.runs.list(name="inner", limit=1)[0]
    assert (run.role, run.pending[0].role, inner.parent) == ("operator", "admin", run.thread_id)

    assert [served.decide(one, "approve").status_code for one in (run, inner)] == [403, 403]
    assert served.decide(inner, "approve", "admin").status_code == 200
    assert served.settled(run.thread_id).output == "Done: Wiped."


def test_a_direct_call_waits_for_its_approval_even_from_an_admin(served):
    response = served.post("/tools/pay/call", {"args": {"order": "asked", "amount": 500}}, "admin")
    assert (response.status_code, response.json()["status"], ledger(served.folder, "asked")) == (202, "waiting", [])
    run = served.runs.get(response.json()["run"]["thread_id"])
    assert served.post(f"/runs/{run.thread_id}/messages", {"input": "x"}).status_code == 409

    served.decide(run, "approve")

    assert served.settled(run.thread_id).calls[0].result == "paid 500 for asked"


def test_a_tool_does_not_inherit_the_tokens(served):
    result = served.post("/tools/look%2Faround/call", {"variables": {"a": 1}}).json()["result"]

    assert result == {"tokens": None, "variables": {"a": 1}}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://shop.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 202),
    ],
)
def test_a_request_from_another_site_is_refused_even_with_a_token(served, headers, status):
    response = served.http.post("/runs", json={"input": "x"}, headers=served.headers("admin", headers))

    assert (response.status_code, "access-control-allow-origin" in response.headers) == (status, False)


@pytest.mark.parametrize("path", ["", "api/runs", "static/console.js", "static/..%2Froutes.py"])
def test_every_reply_has_a_strict_policy_and_no_cookie(served, path):
    response = served.http.get(served.url + path)

    policy = response.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert ("set-cookie" in response.headers, "import hashlib" in response.text) == (False, False)


def test_with_no_tokens_it_makes_one_for_an_admin_on_loopback(tmp_path):
    with Served(tmp_path, tokens={}) as served:
        token = served.printed["token"]
        page = served.http.get(f"{served.url}console/runs", headers={"Authorization": f"Bearer {token}"})

        assert (page.json()["role"], httpx.URL(served.url).host, token in served.log()) == ("admin", "127.0.0.1", False)


@pytest.mark.parametrize(
    "text",
    ["admin:a:b,observer:c", " Admin : a:b , 0:c, ", '"admin:a:b,observer:c"', "\ufeffadmin:a:b\r\nobserver:c\r\n"],
)
def test_tokens_are_read_as_people_write_them(text):
    tokens = Tokens(text)

    assert [getattr(tokens.actor_of(one), "role", None) for one in ("a:b", "c", "a", "")] == [
        "admin",
        "observer",
        None,
        None,
    ]
    assert tokens.made is None


@pytest.mark.parametrize(
    "text",
    [
        "s3cret",
        "s3cret:admin",
        "admin:",
        "admin:s3cret x",
        "admin:s3cret,observer:s3cret",
        "admin:s3cret;observer:b",
        "admin:s3creté",
    ],
)
def test_wrong_tokens_are_refused_without_being_quoted(text):
    with pytest.raises(DefinitionError, match="AGENT_RUNTIME_TOKENS") as raised:
        Tokens(text)

    assert "s3cret" not in str(raised.value)


def test_a_direct_call_waits_for_a_tool_that_middleware_has_a_person_review(tmp_path):
    (tmp_path / "app.py").write_text(
        "from langchain.agents.middleware import HumanInTheLoopMiddleware\n"
        "from tests.support.desk_app import make\n"
        "agent = make(middleware=[HumanInTheLoopMiddleware({'pay': True, 'echo': False})])"
    )
    with Served(tmp_path, "app.py") as served:
        assert served.post("/tools/echo/call", {"args": {"text": "x"}}).status_code == 200
        run = served.runs.get(served.post("/tools/pay/call", {"args": {"order": "A"}}).json()["run"]["thread_id"])
        assert (run.status, ledger(tmp_path)) == ("waiting", [])

        served.decide(run, "approve")

        assert (served.settled(run.thread_id).status, ledger(tmp_path)) == ("completed", [("A", 1)])
