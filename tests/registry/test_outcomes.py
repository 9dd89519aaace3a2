"""What a handler's error proves, for each HTTP client, against a real server."""

import asyncio
import json
import socket
import subprocess
import sys
import time
import urllib.request

import aiohttp
import httpx
import httpx2
import openai
import pytest
import requests
from langchain_core.tools import StructuredTool, ToolException
from langchain_openai import ChatOpenAI

from agent_runtime.registry import DefinitionError, OutcomeUnknown, ToolError, ToolRegistry
from tests.support.ports import free_port
from tests.support.web import HANG_UP

TIMEOUT = 5
TLS = httpx.create_ssl_context()


def with_httpx(method, url, timeout=TIMEOUT):
    return httpx.request(method, url, timeout=timeout, follow_redirects=True, verify=TLS).raise_for_status().json()


def with_httpx2(method, url, timeout=TIMEOUT):
    return httpx2.request(method, url, timeout=timeout, follow_redirects=True, verify=TLS).raise_for_status().json()


async def with_async_httpx(method, url, timeout=TIMEOUT):
    async with httpx.AsyncClient(follow_redirects=True, verify=TLS) as client, asyncio.timeout(timeout):
        return (await client.request(method, url)).raise_for_status().json()


def with_requests(method, url, timeout=TIMEOUT):
    response = requests.request(method, url, timeout=timeout)
    response.raise_for_status()
    return response.json()


def with_urllib(method, url, timeout=TIMEOUT):
    with urllib.request.urlopen(urllib.request.Request(url, method=method), timeout=timeout) as response:
        return json.load(response)


async def with_aiohttp(method, url, timeout=TIMEOUT):
    async with aiohttp.request(method, url, timeout=aiohttp.ClientTimeout(timeout), raise_for_status=True) as response:
        return await response.json()


def with_http_tool(method, url, timeout=TIMEOUT):
    return {"class": "HTTPTool", "conf": {"method": method, "url": url, "timeout": timeout}}


CLIENTS = [with_httpx, with_httpx2, with_async_httpx, with_requests, with_urllib, with_aiohttp, with_http_tool]
every_client = pytest.mark.parametrize("client", CLIENTS)


def outcome(tool, **keys):
    tool = tool if isinstance(tool, dict) else {"handler": tool}
    try:
        ToolRegistry({"pay": tool | keys}).call("pay")
    except OutcomeUnknown:
        return "in doubt"
    except ToolError:
        return "failed"
    return "completed"


def outcome_of_request(client, *request, **keys):
    return outcome(client(*request) if client is with_http_tool else lambda: client(*request), **keys)


REPLIES = {
    "failed": [(status, b"No.", {}) for status in (400, 402, 404, 409, 429, 501)] + [(503, b"", {"Retry-After": "99"})],
    "in doubt": [(status, b"Oops.", {}) for status in (408, 500, 502, 503, 504)]
    + [HANG_UP, (200, b"{", {"Content-Length": "99", "Content-Type": "application/json"})],
}


@every_client
@pytest.mark.parametrize("expected", REPLIES)
def test_a_write_is_judged_by_its_reply_and_a_read_only_fails(web, client, expected):
    for reply in REPLIES[expected]:
        web.answer = lambda request, reply=reply: reply

        assert outcome_of_request(client, "POST", web.url) == expected, reply
        assert outcome_of_request(client, "GET", web.url) == "failed", reply
        assert outcome_of_request(client, "POST", web.url, read_only=True) == "failed", reply


@every_client
def test_a_write_that_times_out_after_sending_is_in_doubt(web, client):
    web.answer = lambda request: time.sleep(3)

    assert outcome_of_request(client, "POST", web.url, 0.3) == "in doubt"
    assert outcome_of_request(client, "GET", web.url, 0.1) == "failed"


@every_client
def test_a_write_that_never_left_has_failed(client, monkeypatch):
    assert outcome_of_request(client, "POST", f"http://127.0.0.1:{free_port()}") == "failed"

    def not_found(*args, **options):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", not_found)
    assert outcome_of_request(client, "POST", "http://bank.invalid") == "failed"


@every_client
@pytest.mark.parametrize("page", [(500, b"", {}), (404, b"", {}), HANG_UP])
@pytest.mark.parametrize(("redirect", "expected"), [(303, "completed"), (302, "in doubt")])
def test_a_write_whose_page_fails_is_not_sent_again(web, client, page, redirect, expected):
    web.answer = lambda request: (redirect, b"", {"Location": "/receipt"}) if request.method == "POST" else page

    assert outcome_of_request(client, "POST", web.url) == expected
    assert [request.method for request in web.requests].count("POST") == 1


@pytest.mark.parametrize("client", CLIENTS[:-1])
def test_a_successful_reply_that_is_not_json_is_in_doubt(web, client):
    web.answer = lambda request: (200, b"<html>", {"Content-Type": "text/html"})

    assert outcome_of_request(client, "POST", web.url) == "in doubt"


class BankError(Exception):
    pass


@pytest.mark.parametrize("client", [with_httpx, with_requests, with_urllib])
@pytest.mark.parametrize("style", ["from error", "from None", "plain", "ToolError", "group"])
@pytest.mark.parametrize(("reply", "expected"), [(HANG_UP, "in doubt"), ((402, b"", {}), "failed")])
def test_an_sdks_own_error_counts_by_its_cause(web, client, style, reply, expected):
    web.answer = lambda request: reply

    def handler():
        try:
            client("POST", web.url)
        except Exception as error:
            if style == "plain":
                raise BankError  # noqa: B904
            if style == "group":
                raise ExceptionGroup("several", [ValueError(), error]) from None
            raise (ToolError if style == "ToolError" else BankError)("No.") from (
                None if style == "from None" else error
            )

    assert outcome(handler) == expected


@pytest.mark.parametrize(
    ("reply", "expected"), [((504, {}, {}), "in doubt"), ((402, {}, {}), "failed"), ({"other": 1}, "in doubt")]
)
def test_a_handler_that_reads_the_reply_itself(web, reply, expected):
    web.answer = lambda request: reply

    def handler():
        response = requests.post(web.url, timeout=TIMEOUT)
        if not response.ok:
            raise RuntimeError("The payment failed.")
        return response.json()["receipt"]

    assert outcome(handler) == expected


@pytest.mark.parametrize("reply", [(500, {}, {}), HANG_UP])
def test_a_real_sdks_write_is_in_doubt_but_a_chat_models_failure_is_not(web, reply):
    web.answer = lambda request: reply
    settings = {"base_url": web.url, "api_key": "dummy", "max_retries": 0}

    assert outcome(lambda: openai.OpenAI(**settings).vector_stores.create(name="x")) == "in doubt"
    assert outcome(lambda: ChatOpenAI(model="m", **settings).invoke("Hello")) == "failed"


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (TimeoutError(), "in doubt"),
        (ConnectionResetError(), "in doubt"),
        (ConnectionRefusedError(), "failed"),
        (ValueError("No such order."), "failed"),
    ],
)
def test_errors_of_the_standard_library(error, expected):
    def handler():
        raise error

    assert outcome(handler) == expected


def test_an_error_that_the_caller_is_handling_is_not_the_handlers():
    try:
        raise TimeoutError
    except TimeoutError:
        assert outcome(lambda: 1 / 0) == "failed"


@pytest.mark.parametrize(("status", "expected"), [(504, "in doubt"), (402, "completed")])
def test_handle_tool_error_words_a_failure_but_hides_no_doubt(web, status, expected):
    web.answer = lambda request: (status, b"", {})

    def pay():
        """Pay."""
        try:
            with_httpx("POST", web.url)
        except httpx.HTTPError as error:
            raise ToolException("Try again.") from error

    assert outcome(StructuredTool.from_function(pay, handle_tool_error=True)) == expected


def test_retries_follow_a_failure_and_never_a_doubt(web):
    replies = [(429, b"", {}), (504, b"", {}), {}]
    web.answer = lambda request: replies.pop(0)

    assert outcome_of_request(with_httpx, "POST", web.url, retries=5) == "in doubt"
    assert len(web.requests) == 2


def test_a_write_does_not_follow_a_redirect_that_would_drop_it(web):
    web.answer = lambda request: (301, b"", {"Location": "/new"}) if request.path == "/" else {}

    assert outcome_of_request(with_http_tool, "POST", web.url) == "failed"


def test_read_only_makes_retry_the_default_and_must_agree_with_the_class():
    tools = ToolRegistry({"look": {"handler": lambda: 1, "read_only": True}, "pay": {"handler": lambda: 1}})

    assert [(tools.describe(name)["read_only"], tools.describe(name)["on_crash"]) for name in ("look", "pay")] == [
        (True, "retry"),
        (False, "ask"),
    ]
    with pytest.raises(DefinitionError, match="read_only"):
        ToolRegistry({"t": {"class": "HTTPTool", "read_only": True, "conf": {"url": "http://x", "read_only": False}}})
    with pytest.raises(DefinitionError, match="read_only"):
        ToolRegistry({"t": {"handler": lambda: 1, "read_only": "maybe"}})


def test_judging_an_error_imports_no_client():
    program = """
import sys
from agent_runtime.registry import OutcomeUnknown, ToolRegistry
def pay(): raise TimeoutError
tools = ToolRegistry([pay])
before = set(sys.modules)
try: tools.call("pay")
except OutcomeUnknown: print({"aiohttp", "requests", "httpx", "httpx2", "urllib3"} & set(sys.modules) - before)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
