"""Handlers as people write them, whose errors and results say nothing of the 504 that they met."""

import asyncio
import contextlib
import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import httpx
import httpx2
import pytest
import requests
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.types import interrupt
from pydantic import BaseModel
from urllib3 import Retry

from agent_runtime import Agent
from agent_runtime.registry import ToolError, current_call
from agent_runtime.testing import ScriptedModel
from tests.registry.test_outcomes import CLIENTS, TLS, outcome
from tests.runtime.test_doubts import ORDER
from tests.support.bank import Bank, receipt
from tests.support.ports import free_port
from tests.support.shop import pay, recap
from tests.support.web import HANG_UP


@pytest.fixture
def bank():
    with Bank() as running:
        yield running


def in_one_line_of_requests(method, url):
    return requests.request(method, url, timeout=5).json()["receipt"]


def in_one_line_of_httpx(method, url):
    return httpx.request(method, url, verify=TLS).json()["receipt"]


async def in_one_line_of_httpx2(method, url):
    async with httpx2.AsyncClient(verify=TLS) as client:
        return (await client.request(method, url)).json()["receipt"]


async def in_a_helper_with_aiohttp(method, url):
    async def fetch():
        async with aiohttp.request(method, url) as response:
            return await response.json()

    return (await fetch())["receipt"]


def in_a_pool(method, url):
    with ThreadPoolExecutor() as pool:
        return pool.submit(lambda: requests.request(method, url, timeout=5).json()).result()["receipt"]


@pytest.mark.parametrize(
    "handler",
    [in_one_line_of_requests, in_one_line_of_httpx, in_one_line_of_httpx2, in_a_helper_with_aiohttp, in_a_pool],
)
@pytest.mark.parametrize(("status", "expected"), [(504, "in doubt"), (200, "in doubt"), (402, "failed")])
def test_a_key_error_counts_by_the_reply_behind_it(web, handler, status, expected):
    web.answer = lambda request: (status, {"error": "no receipt"}, {})

    assert outcome(lambda: handler("POST", web.url)) == expected
    assert outcome(lambda: handler("GET", web.url)) == "failed"
    assert outcome(lambda: handler("POST", web.url), read_only=True) == "failed"


def retried_by_the_client(url):
    with requests.Session() as session:
        retry = Retry(1, status_forcelist=[504, 429], allowed_methods=None, raise_on_status=False)
        session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))
        session.post(url, timeout=5).raise_for_status()


def retried_in_a_loop(url):
    for _ in range(2):
        with contextlib.suppress(OSError), urllib.request.urlopen(url, b"", timeout=5) as response:
            return json.load(response)
    raise RuntimeError("The payment failed.")


@pytest.mark.parametrize("handler", [retried_by_the_client, retried_in_a_loop])
@pytest.mark.parametrize(
    ("first", "expected"), [((504, b"", {}), "in doubt"), (HANG_UP, "in doubt"), ((429, b"", {}), "failed")]
)
def test_a_refusal_does_not_hide_the_try_before_it(web, handler, first, expected):
    replies = [first, (409, b"", {})]
    web.answer = lambda request: replies.pop(0)

    assert (outcome(lambda: handler(web.url)), replies) == (expected, [])


def test_a_swallowed_error_of_a_request_that_never_left_is_no_doubt():
    def handler():
        with contextlib.suppress(httpx.ConnectError):
            httpx.post(f"http://127.0.0.1:{free_port()}", verify=TLS)
        raise ToolError("The bank is closed.")

    assert outcome(handler) == "failed"


def test_a_swallowed_error_of_a_chat_model_is_no_doubt(web):
    web.answer = lambda request: (500, {}, {})
    model = ChatOpenAI(model="m", base_url=web.url, api_key="dummy", max_retries=0)

    async def handler():
        await asyncio.gather(model.ainvoke("Hello"), asyncio.to_thread(model.invoke, "Hello"), return_exceptions=True)
        raise ToolError("There is no summary.")

    assert (outcome(handler), len(web.requests)) == ("failed", 2)


def test_a_payment_that_a_failing_sibling_cancels_is_in_doubt(bank):
    bank.troubles["A"] = ["late"]

    async def fail_once_it_is_paid():
        while not bank.payments["A"]:
            await asyncio.sleep(0.01)
        raise ValueError("No such customer.")

    async def handler():
        async with httpx.AsyncClient(verify=TLS) as client, asyncio.TaskGroup() as group:
            group.create_task(client.post(f"{bank.url}/pay", json={"order": "A"}))
            group.create_task(fail_once_it_is_paid())

    assert outcome(handler) == "in doubt"


class Receipt(BaseModel):
    number: int


@pytest.mark.parametrize(("status", "expected"), [(200, "in doubt"), (402, "completed")])
def test_handle_validation_error_hides_no_reply_that_could_not_be_read(web, status, expected):
    web.answer = lambda request: (status, {}, {})

    def pay():
        """Pay."""
        return Receipt(**httpx.post(web.url, verify=TLS).json())

    assert outcome(StructuredTool.from_function(pay, handle_validation_error=True)) == expected


def forgiving(bank, script, db="runs.db", *, tries=1, **keys):
    """An agent whose tool gives its errors as text."""

    def handler(order):
        headers = {"Idempotency-Key": current_call().idempotency_key}
        for _ in range(tries):
            try:
                reply = httpx.post(f"{bank.url}/pay", json={"order": order}, headers=headers, verify=TLS)
                return reply.raise_for_status().json()
            except httpx.HTTPError:
                continue
        return "It failed."

    return Agent(ScriptedModel(script), {"pay": {"params": ORDER, "handler": handler, **keys}}, checkpointer=db)


@pytest.mark.parametrize("trouble", ["504", "hang up"])
def test_the_repeat_of_a_call_that_gave_its_doubt_as_text_waits_for_a_person(bank, db, do, trouble):
    bank.troubles["A"], bank.honours_keys = [trouble], {"A"}
    agent = forgiving(bank, [pay("A"), pay("A"), recap], db)

    run = do(agent, "run", "Pay A.")

    assert (run.calls[0].status, run.calls[0].result, run.pending[0].kind) == ("completed", "It failed.", "in_doubt")
    assert "may have taken effect" in run.messages[2].text
    agent.runs.decide(run.thread_id, run.pending[0].id, "retry")
    assert receipt("A") in do(agent, "resume", run.thread_id).output
    assert bank.payments["A"] == [run.calls[0].idempotency_key]


def test_such_repeats_carry_the_key_until_one_succeeds(bank):
    bank.troubles["A"], bank.honours_keys = ["504", "409 first"], {"A"}

    run = forgiving(bank, [*[pay("A")] * 4, recap], on_crash="retry").run("Pay A, and then once more.")

    assert bank.payments["A"] == [run.calls[0].id, run.calls[3].id]


def test_a_handler_whose_own_retry_succeeded_holds_nothing_back(bank):
    bank.troubles["A"] = ["502 first"]

    run = forgiving(bank, [pay("A"), pay("A"), recap], tries=2).run("Pay A twice.")

    assert (run.status, len(set(bank.payments["A"]))) == ("completed", 2) and "may have" not in run.output


@pytest.mark.parametrize(("turns_between", "status"), [(0, "waiting"), (1, "completed")])
def test_it_holds_a_repeat_back_until_the_end_of_the_next_turn(bank, turns_between, status):
    bank.troubles["A"] = ["504"]
    agent = forgiving(bank, [pay("A"), "It failed.", *["Hello."] * turns_between, pay("A"), "Done."])

    for _ in range(turns_between + 2):
        run = agent.run("Go on.", thread_id="t")

    assert run.status == status


def swallowing(client, url):
    """Gives every error as text."""

    async def handler():
        try:
            if asyncio.iscoroutinefunction(client):
                return await client("POST", url)
            return await asyncio.to_thread(client, "POST", url)
        except Exception:
            return "It failed."

    return Agent(ScriptedModel([{"name": "handler"}] * 2 + ["Done."]), [handler])


@pytest.mark.parametrize("client", CLIENTS[:-1])
@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ((200, b"{", {"Content-Length": "99", "Content-Type": "application/json"}), "waiting"),
        ((303, b"", {"Location": "/receipt"}), "waiting"),
        ({"receipt": 1}, "completed"),
    ],
    ids=["cut body", "failing page", "success"],
)
def test_a_reply_that_breaks_after_its_status_holds_a_repeat_back(web, client, reply, status):
    web.answer = lambda request: reply if request.method == "POST" else (404, b"", {})

    assert swallowing(client, web.url).run("Pay.").status == status


def test_an_unclear_write_is_remembered_across_a_question(web):
    web.answer = lambda request: (504, {}, {})

    def handler():
        if current_call().load() is None:
            current_call().save(httpx.post(web.url, verify=TLS).json())
        interrupt("Send the receipt?")
        return current_call().load()["receipt"]

    agent = Agent(ScriptedModel([{"name": "handler"}] * 2 + ["Done."]), [handler])
    run = agent.run("Pay.")
    agent.runs.decide(run.thread_id, run.pending[0].id, "answer", value=True)

    assert ([pending.kind for pending in agent.resume(run.thread_id).pending], len(web.requests)) == (["in_doubt"], 1)


def test_an_inner_agents_unclear_write_holds_back_the_repeat_of_the_outer_call(bank):
    bank.troubles["A"] = ["504"]
    inner = forgiving(bank, [pay("A"), "The payment failed."])
    outer = Agent(
        ScriptedModel([{"name": "ask"}] * 2 + ["Done."]), {"ask": {"handler": lambda: inner.run("Pay A.").output}}
    )

    assert (outer.run("Pay A.").status, len(bank.payments["A"])) == ("waiting", 1)
