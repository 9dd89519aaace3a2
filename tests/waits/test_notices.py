import asyncio
import json
import logging
import subprocess
import sys
import threading
from datetime import timedelta
from pathlib import Path

import pytest
import standardwebhooks
from langgraph.types import interrupt

from agent_runtime import Agent, RunFailed, Webhook, durable, sleep
from agent_runtime.notices import courier
from agent_runtime.registry import DefinitionError
from agent_runtime.testing import ScriptedModel
from tests.support.databases import readable
from tests.support.processes import wait_until
from tests.support.shop import pay
from tests.support.web import HANG_UP
from tests.waits.programs import DAY, side_by_side, workflow
from tests.waits.programs import logging as logged

SECRET = "whsec_dGhlIHNlY3JldCBvZiB0aGUgdGVzdHM="
PAY = {
    "name": "pay",
    "params": [{"name": "order", "type": "string"}],
    "handler": lambda order: "paid",
    "approval": True,
}


def shop(db, notify):
    return Agent(ScriptedModel([pay("ORDER-7"), "Paid."]), [PAY], checkpointer=db, notify=notify)


def verified(request):
    return standardwebhooks.Webhook(SECRET).verify(request.body, dict(request.headers))


def test_a_function_is_told_of_a_person_needed_a_completion_and_a_failure(db, do, monkeypatch):
    monkeypatch.setenv("AGENT_RUNTIME_CONSOLE_URL", "https://agents.example/console/")
    told, told_async = [], []

    async def tell(notice):
        await asyncio.sleep(0)
        told_async.append(notice.kind)

    agent = shop(db, [told.append, tell])
    run = do(agent, "run", "Pay.", thread_id="a b&c")
    agent.runs.decide(run.thread_id, run.pending[0].id, "approve")
    do(agent, "resume", run.thread_id)
    with pytest.raises(RunFailed):
        do(agent, "run", "The script is over.", thread_id=run.thread_id)
    wait_until(lambda: not agent.runs.notices())

    assert [notice.kind for notice in told] == told_async == ["waiting", "completed", "failed"]
    assert told[0].pending == [{"id": run.pending[0].id, "kind": "approval", "tool": "pay", "role": "operator"}]
    assert told[0].link == "https://agents.example/console/#run?thread=a%20b%26c"
    assert ([notice.turn for notice in told], told[2].reason) == ([1, 1, 2], None)


def test_each_thing_is_told_once_and_a_timer_or_a_replay_not_at_all(db, clock):
    told = []
    nodes = map(logged, [lambda: [sleep(DAY), sleep(DAY)], lambda: interrupt("Well?")])
    graph, config = (
        durable(side_by_side(*nodes), checkpointer=db, notify=told.append),
        {"configurable": {"thread_id": "t"}},
    )
    graph.invoke({"log": []}, config)
    for _ in range(2):
        clock.move(days=1)
        (run,) = graph.recover()
    graph.runs.decide("t", run.pending[0].id, "answer", value="Yes.")
    for _ in range(2):
        graph.invoke(None, config)
    other = workflow(db, str, name="other", notify=told.append)
    other.replay(other.run({}, thread_id="source"))
    wait_until(lambda: not graph.runs.notices())

    assert sorted((one.thread_id, one.kind) for one in told) == [
        ("source", "completed"),
        ("t", "completed"),
        ("t", "waiting"),
    ]


@pytest.mark.parametrize("arguments", [False, True])
def test_a_webhook_is_signed_and_has_arguments_only_if_asked(db, web, arguments):
    run = shop(db, Webhook(web.url, secret=SECRET, arguments=arguments)).run("Pay.")

    (request,) = wait_until(lambda: web.requests)
    event = verified(request)
    assert (event["type"], event["data"]["thread_id"]) == ("run.waiting", run.thread_id)
    assert event["data"]["pending"][0].get("args") == ({"order": "ORDER-7"} if arguments else None)
    assert (b"ORDER-7" in request.body) is arguments


def test_a_failed_try_stays_visible_and_is_repeated_with_backoff_under_its_id(db, clock, web, monkeypatch, caplog):
    monkeypatch.setattr(courier, "_FIRST_PAUSE", 100)
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    caplog.set_level(logging.DEBUG)
    answers = [(500, b"", {}), HANG_UP, (302, b"", {"Location": "/elsewhere"}), (204, b"", {})]
    web.answer = lambda request: answers[len(web.requests) - 1]
    app = workflow(db, str, notify=Webhook(f"{web.url}/TOKEN-IN-PATH", secret="${HOOK_SECRET}"))
    assert app.run({}, thread_id="t").status == "completed"

    for attempt, words in enumerate(["answered 500", "did not answer", "answered 302"], 1):
        app.recover()
        (notice,) = app.runs.notices("t")
        pause = (notice.next_try_at - clock.now).total_seconds() / 2 ** (attempt - 1)
        assert (notice.attempts, words in notice.error, 60 < pause <= 100) == (attempt, True, True)
        assert app.runs.prune(older_than=timedelta()).spared == ["t"]
        assert not any(secret in readable(db) + caplog.text.encode() for secret in (b"TOKEN-IN-PATH", SECRET.encode()))
        clock.move_to(notice.next_try_at)
    app.recover()

    assert (app.runs.notices(), len(web.requests)) == ([], 4)
    assert {(one.headers["webhook-id"], verified(one)["type"]) for one in web.requests} == {
        (notice.id, "run.completed")
    }


def test_a_recipient_that_hangs_holds_up_no_run_and_no_other_recipient(db):
    let_go, told = threading.Event(), []
    app = workflow(db, str, notify=[lambda notice: let_go.wait(), lambda notice: told.append(notice)])

    assert [app.run({}).status for _ in range(3)] == ["completed"] * 3

    wait_until(lambda: len(told) == len(app.runs.notices()) == 3)
    let_go.set()
    wait_until(lambda: not app.runs.notices())


def test_a_slow_function_is_not_called_again_meanwhile(db, clock, monkeypatch):
    monkeypatch.setattr(courier, "_TRY_SECONDS", 0.6)
    let_go, told = threading.Event(), []
    app = workflow(db, str, notify=lambda notice: [told.append(notice), let_go.wait()])
    app.run({})
    (first,) = wait_until(lambda: told)

    wait_until(lambda: app.runs.notices()[0].next_try_at > first.next_try_at)
    let_go.set()
    wait_until(lambda: not app.runs.notices())
    assert len(told) == 1


def test_a_secret_that_is_not_set_is_named_and_deleting_the_thread_removes_its_notice(web):
    app = workflow("runs.db", str, notify=Webhook(web.url, secret="${NO_SUCH_SECRET}"))
    app.run({}, thread_id="t")
    wait_until(lambda: "NO_SUCH_SECRET is not set" in (app.runs.notices()[0].error or ""))

    app.runs.delete("t")

    assert (app.runs.notices(), web.requests) == ([], [])


def test_a_script_that_ends_at_once_has_sent_its_notice(web):
    program = f"workflow('runs.db', str, notify=Webhook({web.url!r}, secret={SECRET!r})).run({{}})"
    imports = "from agent_runtime import Webhook; from tests.waits.programs import workflow"

    subprocess.run([sys.executable, "-c", f"{imports}; {program}"], check=True)

    assert [verified(request)["type"] for request in web.requests] == ["run.completed"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Webhook("shop.example/TOKEN", secret=SECRET), "https://"),
        (lambda: Webhook("https://shop.example/TOKEN", secret=""), "base64"),
        (lambda: Webhook("https://shop.example/TOKEN", secret=None), "are text"),
        (lambda: shop("runs.db", ["https://shop.example/TOKEN"]), r"Webhook\(url"),
    ],
)
def test_a_bad_recipient_is_refused_at_once(make, words):
    with pytest.raises(DefinitionError, match=words) as refused:
        make()
    assert "TOKEN" not in str(refused.value) + repr(Webhook("https://me:TOKEN@shop.example/TOKEN", secret=SECRET))


def test_a_preset_names_its_webhooks(server, web, monkeypatch):
    monkeypatch.setenv("HOOK_URL", web.url)
    preset = f"model: {{name: 'openai:any', base_url: '{server.url}', api_key: any}}\n"
    Path("shop.yaml").write_text(preset + f"notify:\n  - {{url: '${{HOOK_URL}}', secret: '{SECRET}'}}\n")
    server.script = ["Hello."]

    Agent.from_preset("shop.yaml").run("Hi.")

    assert verified(wait_until(lambda: web.requests)[0])["data"]["name"] == "shop"
    Path("shop.yaml").write_text(preset + "notify:\n  - {url: 'https://shop.example'}\n")
    with pytest.raises(DefinitionError, match=r"line 2.*'secret'"):
        Agent.from_preset("shop.yaml")


def test_any_question_makes_a_body_of_strict_json(web):
    question = {"score": float("nan"), "tags": {1}, "file": b"\xff", "text": "\ud800"}
    workflow("runs.db", lambda: interrupt(question), notify=Webhook(web.url, secret=SECRET, arguments=True)).run({})

    event = json.loads(wait_until(lambda: web.requests)[0].body, parse_constant=pytest.fail)
    assert event["data"]["pending"][0]["question"] == {"score": None, "tags": [1], "file": "_w==", "text": "\ud800"}
