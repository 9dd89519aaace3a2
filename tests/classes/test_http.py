import base64
import json
import logging
import threading
import time
from urllib.parse import parse_qs

import pytest

from agent_runtime import Agent
from agent_runtime.registry import DefinitionError, OutcomeUnknown, ToolError, ToolRegistry
from agent_runtime.testing import ScriptedModel
from tests.support.databases import readable
from tests.support.ports import free_port
from tests.support.shop import recap
from tests.support.web import HANG_UP, Web

NASTY = 'a/../b?c=d&e#f "é" {{v}} ${HOME}@x'


def tool(url, names="", **conf):
    params = [{"name": name, "required": False} for name in names.split()]
    return ToolRegistry([{"name": "t", "class": "HTTPTool", "params": params, "conf": {"url": url, **conf}}])


def test_each_value_is_encoded_for_its_place(web):
    body = {"text": "<{{v}}>", "typed": "{{n}}", "gone": "{{absent}}"}
    conf = {"params": {"p": "{{v}}", "n": "{{n}}", "gone": "{{absent}}"}, "headers": {"X-V": "{{v}}"}, "body": body}
    tools = tool(web.url + "/a/{{v}}?q={{v}}", "v n absent extra", method="post", **conf)

    assert tools.call("t", {"v": NASTY, "n": [1, True], "extra": 2}) == {"status": 200, "body": {"ok": True}}

    (request,) = web.requests
    path, _, query = request.path.partition("?")
    assert path == "/a/a%2F..%2Fb%3Fc%3Dd%26e%23f%20%22%C3%A9%22%20%7B%7Bv%7D%7D%20%24%7BHOME%7D%40x"
    assert parse_qs(query) == {"q": [NASTY], "p": [NASTY], "n": ["1", "true"]}
    assert request.headers["X-V"].encode("latin-1").decode() == NASTY
    assert json.loads(request.body) == {"text": f"<{NASTY}>", "typed": [1, True], "extra": 2}


@pytest.mark.parametrize(
    ("body", "kind", "sent"),
    [
        ('{"a": "x{{v}}", "b": {{v}}}', None, '{"a": "x\\"&<", "b": "\\"&<"}'),
        ({"a": "{{v}}"}, "application/x-www-form-urlencoded", "a=%22%26%3C"),
        ("<a>{{v}}</a>", "text/xml", "<a>&quot;&amp;&lt;</a>"),
    ],
)
def test_a_body_is_escaped_by_its_type(web, body, kind, sent):
    tool(web.url, "v", method="PUT", body=body, headers={"Content-Type": kind}).call("t", {"v": '"&<'})

    assert web.requests[0].body.decode() == sent


def test_an_argument_cannot_leave_its_place(web, monkeypatch):
    monkeypatch.setenv("BASE", web.url)
    for url in ("http://{{v}}/a", "http://localhost:{{v}}", "{{v}}", "${BASE}{{v}}", "http://localhost{{v}}/a"):
        with pytest.raises(DefinitionError, match="may not stand in the host"):
            tool(url, "v")
    for value in ("..", ".", ""):
        with pytest.raises(ToolError, match="in the URL's path"):
            tool("${BASE}/orders/{{v}}", "v", method="DELETE").call("t", {"v": value})
    with pytest.raises(ToolError, match="line break"):
        tool(web.url, "v", headers={"X": "{{v}}"}).call("t", {"v": "a\r\nAdmin: 1"})

    assert web.requests == []


def test_credentials_never_follow_a_redirect_to_another_origin(web):
    with Web() as other:
        web.answer = lambda request: (307, b"", {"Location": "/moved" if request.path == "/" else other.url})
        conf = {"headers": {"X-Key": "k"}, "auth": {"authType": "BASIC", "username": "u", "password": "p"}}

        assert tool(web.url, **conf).call("t")["body"] == {"ok": True}
        with pytest.raises(ToolError, match="HTTP 307"):
            tool(web.url, method="POST", body={"key": "k"}, **conf).call("t")

    assert [(request.headers["X-Key"], request.headers["Authorization"]) for request in web.requests[:2]] == [
        ("k", "Basic dTpw")
    ] * 2
    assert [(request.headers["X-Key"], request.headers["Authorization"]) for request in other.requests] == [
        (None, None)
    ]


def test_an_oauth_token_is_fetched_once_and_again_when_it_is_refused(web):
    tokens, valid = iter(["first-token", "second-token"]), ["first-token"]

    def answer(request):
        if request.path == "/token":
            return {"access_token": next(tokens), "expires_in": 3600}
        return (200 if request.headers["Authorization"] == f"Bearer {valid[-1]}" else 401, {}, {})

    web.answer = answer
    auth = {
        "authType": "OAUTH",
        "clientId": "u",
        "clientSecret": "p",
        "issuerIdpEndpoint": f"{web.url}/token",
        "scopes": ["a", "b"],
    }
    tools = tool(f"{web.url}/api", auth=auth)
    tools.call("t"), tools.call("t"), valid.append("second-token"), tools.call("t")

    assert [request.path for request in web.requests] == ["/token", "/api", "/api", "/api", "/token", "/api"]
    assert (web.requests[0].body, web.requests[0].headers["Authorization"]) == (
        b"grant_type=client_credentials&scope=a+b",
        "Basic dTpw",
    )


def test_a_write_sends_its_calls_key_waits_as_asked_and_keeps_its_secret(web, monkeypatch, caplog):
    monkeypatch.setenv("KEY", "hunter2/hunter2")
    answers = iter([(429, {}, {"Retry-After": "0.3"})])
    web.answer = lambda request: next(answers, {"echo": [request.path, request.headers["Authorization"]]})
    tools = tool(web.url + "?key=${KEY}", method="POST", auth={"authType": "BEARER_TOKEN", "token": "${KEY}"})
    started = time.monotonic()

    with caplog.at_level(logging.INFO):
        run = Agent(ScriptedModel([{"name": "t"}, recap]), tools, checkpointer="runs.db").run("Go")

    assert time.monotonic() - started >= 0.3
    assert [request.headers["Idempotency-Key"] for request in web.requests] == [run.calls[0].id] * 2
    assert (b"hunter2" in readable("runs.db"), "hunter2" in caplog.text, run.calls[0].status) == (
        False,
        False,
        "completed",
    )


def test_an_http_error_is_a_result_and_a_large_reply_is_cut(web):
    web.answer = lambda request: {
        "/no": (404, b"No such order.", {}),
        "/later": (503, b"", {"Retry-After": "900"}),
    }.get(request.path, "x" * 5000)

    assert (
        Agent(ScriptedModel([{"name": "t"}, recap]), tool(f"{web.url}/no")).run("Go").output
        == "Error: HTTP 404 Not Found. No such order."
    )
    assert tool(web.url, max_bytes=10).call("t") == {"status": 200, "body": '"' + "x" * 9, "truncated": True}
    with pytest.raises(ToolError, match="Try again in 900 s"):
        tool(f"{web.url}/later").call("t")
    assert "Idempotency-Key" not in web.requests[0].headers


@pytest.mark.parametrize("trouble", ["hangs up", "is slow"])
def test_a_write_that_was_sent_and_gets_no_reply_is_unknown(web, trouble):
    web.answer = lambda request: HANG_UP if trouble == "hangs up" else threading.Event().wait(2)

    for url, method, kind in [
        (web.url, "POST", OutcomeUnknown),
        (web.url, "GET", ToolError),
        (f"http://127.0.0.1:{free_port()}", "POST", ToolError),
    ]:
        with pytest.raises(ToolError) as caught:
            tool(url, method=method, timeout=0.3).call("t")
        assert type(caught.value) is kind


@pytest.mark.parametrize(
    ("url", "conf", "said"),
    [
        ("http://localhost/{{w}}", {}, "placeholder for 'w'"),
        ("http://localhost/{v}", {}, "as {{v}}"),
        ("file:///etc/hosts", {}, "must start with http"),
        ("http://localhost", {"body": {"a": ["{{w}}"]}}, "'body' has a placeholder"),
        ("http://localhost", {"method": "FETCH"}, "not an HTTP method"),
        ("http://localhost", {"auth": {"authType": "OAUTH"}}, "'clientId' is missing"),
        ("http://localhost", {"auth": {"token": "t"}}, "unknown setting 'token'"),
    ],
)
def test_conf_is_checked_at_registration(url, conf, said):
    with pytest.raises(DefinitionError, match=said):
        tool(url, "v", **conf)


def _with_oauth(web, secret):
    auth = {"authType": "OAUTH", "clientId": "a b", "clientSecret": secret, "issuerIdpEndpoint": f"{web.url}/token"}
    return ToolRegistry([{"name": "t", "class": "HTTPTool", "conf": {"url": web.url, "auth": auth}}])


@pytest.mark.parametrize(("secret", "expected"), [("x+y/=", b"a+b:x%2By%2F%3D"), ("x+z/=", b"a b:x+z/=")])
def test_a_clients_secret_is_form_encoded_or_else_sent_as_it_is(web, secret, expected):
    def answer(request):
        is_refused = request.path == "/token" and base64.b64decode(request.headers["Authorization"][6:]) != expected
        return (401, {"error": "invalid_client"}, {}) if is_refused else {"access_token": "t0k", "expires_in": None}

    web.answer = answer

    assert _with_oauth(web, secret).call("t")["status"] == 200


def test_the_oauth_servers_own_words_are_shown_without_the_secret(web):
    web.answer = lambda request: (400, {"error": "invalid_scope", "error_description": "Not for hunter2"}, {})

    with pytest.raises(ToolError, match=r"HTTP 400, invalid_scope, Not for \$\{AUTH\}"):
        _with_oauth(web, "hunter2").call("t")


def test_xml_is_read_in_its_own_encoding_and_an_asctime_date_is_waited_for(web):
    xml = '<?xml version="1.0" encoding="ISO-8859-1"?><a>Müller</a>'
    answers = [(429, b"", {"Retry-After": "Sun Nov  6 08:49:37 1994"}), (200, xml.encode("latin-1"), {})]
    web.answer = lambda request: answers.pop(0)

    assert ToolRegistry([{"name": "t", "class": "HTTPTool", "conf": {"url": web.url}}]).call("t")["body"] == xml
