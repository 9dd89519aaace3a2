import json
from pathlib import Path

import pytest

from tests.support.openai_server import call, calls

TOOLS = """
refund:
  description: Refund an order.
  params: [{name: order, type: string}, {name: day, type: date, default: 2024-01-02}]
  fixed: {key: "${BANK_KEY}"}
  handler: shop.py:refund
  approval: true
"""
PRESET = """
model: {name: "openai:small", base_url: "${MODEL_URL}", api_key: none, temperature: 0}
prompt: You serve {{sessionvariables.user}}.
role: developer
tools:
  - tools
  - {name: inline, handler: "tools/shop.py:ping", role: developer}
"""


@pytest.fixture(autouse=True)
def _files(monkeypatch, _own_folder_and_environment):
    monkeypatch.setenv("BANK_KEY", "hunter2")
    Path("shop/tools").mkdir(parents=True)
    Path("shop/tools/refund.yaml").write_text(TOOLS)
    Path("shop/tools/shop.py").write_text(
        "def refund(order, day, key):\n    print('noise')\n    return [order, day, len(key)]\ndef ping(): return 'pong'"
    )
    Path("shop/support.yaml").write_text(PRESET)


def test_list_show_validate_and_call(cli):
    args = ("refund", "--args", '{"order": "7"}')

    assert cli("tools", "list", "shop/tools").out.splitlines()[1].split()[:4] == ["refund", "operator", "always", "ask"]
    assert list(json.loads(cli("tools", "show", "shop/tools", "refund").out)["parameters"]["properties"]) == [
        "order",
        "day",
    ]
    assert cli("tools", "validate", "shop/support.yaml").out == "No faults in 2 tools.\n"
    assert json.loads(cli("tools", "validate", "shop/tools", *args).out) == {
        "order": "7",
        "day": "2024-01-02",
        "key": "${BANK_KEY}",
    }
    assert json.loads(cli("tools", "call", "shop/tools", *args, "--json").out) == ["7", "2024-01-02", 7]


@pytest.mark.parametrize("source", ["app.py", "app.py:agent", "app:tools"])
def test_an_app_is_a_source_too(cli, source):
    assert [tool["name"] for tool in json.loads(cli("tools", "list", source, "--json").out)] == ["refund"]


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        ("call shop/tools refnd", 2, "Did you mean 'refund'"),
        ("validate shop/tools refund", 2, "order: is required"),
        ("call shop/tools refund --args []", 2, "give an object"),
        ('call shop/tools refund --args {"order":"7"}', 1, "BANK_KEY is not set"),
        ("list nowhere", 2, "no such file"),
    ],
)
def test_bad_input_gets_one_clear_line(cli, monkeypatch, words, code, said):
    monkeypatch.delenv("BANK_KEY")

    done = cli("tools", *words.split())

    assert (done.code, done.out, done.err.count("\n"), said in done.err) == (code, "", 1, True), done.err


def test_a_preset_is_a_whole_agent(cli, server, monkeypatch):
    monkeypatch.setenv("MODEL_URL", server.url)
    server.script = [calls(call("inline", "{}")), "Done."]

    done = cli("run", "shop/support.yaml", "Hi", "--var", "user=u=1", "--json")

    run, request = json.loads(done.out), server.requests[0]
    assert (run["name"], run["role"], run["output"], run["calls"][0]["result"]) == (
        "support",
        "developer",
        "Done.",
        "pong",
    )
    assert (request["messages"][0]["content"], request["temperature"], len(request["tools"])) == (
        "You serve u=1.",
        0,
        3,  # Its own two, and read_tool_result.
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("model: openai:x\npromt: Hi", "p.yaml, line 2: unknown key 'promt'. Did you mean 'prompt'"),
        ("model: openai:x\n\nrole: root", "p.yaml, line 3: 'root' is not a role"),
        ("prompt: Hi", "needs a 'model'"),
        ("model: openai:x", "OPENAI_API_KEY"),
        ("model: ${UNSET}", "p.yaml, line 1: The environment variable UNSET"),
        ("model: openai:x\ntools: [gone.yaml]", "gone.yaml: there is no such file"),
        ("- a", "one mapping"),
    ],
)
def test_a_broken_preset_gets_one_clear_line(cli, text, said):
    Path("p.yaml").write_text(text)

    done = cli("run", "p.yaml", "Hi")

    assert (done.code, done.err.count("\n"), said in done.err) == (2, 1, True), done.err
