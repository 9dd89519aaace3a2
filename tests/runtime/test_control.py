"""Toolkits, roles, fixed arguments, variables, and search among many tools."""

import json
import traceback

import pytest

from agent_runtime import Agent, RunFailed, Runs, Workflow
from agent_runtime.registry import DefinitionError, InvalidArguments, ToolError, Toolkit, ToolRegistry
from agent_runtime.testing import ScriptedModel
from tests.support.databases import readable
from tests.support.openai_server import call, calls
from tests.support.shop import Shop, pay, recap, tool_node_graph


def names(request):
    return [shown["function"]["name"] for shown in request.get("tools", ())]


@pytest.fixture
def kit():
    return Toolkit("shop", {name: lambda: "ran" for name in "abcd"}, guidelines="Be careful.")


def test_a_toolkit_is_narrowed_without_being_changed_and_exclude_wins(kit):
    assert [list(kit.only("a", "b").exclude("b")), list(kit.exclude("b").only("a", "b")), len(kit)] == [["a"], ["a"], 4]
    assert kit.configure("a", fixed={"x": 1}).configure("a", fixed={"y": 2})["a"]["fixed"] == {"x": 1, "y": 2}
    for narrow in (kit.only, kit.exclude, kit.configure):
        with pytest.raises(DefinitionError, match="Toolkit 'shop' has no tool 'aa'"):
            narrow("aa")
    with pytest.raises(DefinitionError, match="Did you mean 'max_calls'"):
        ToolRegistry(kit.configure("a", max_call=1))


def test_guidelines_and_the_remaining_names_enter_the_prompt_and_no_other_tool_runs(server, kit):
    server.script = [calls(*(call(name, "{}", name) for name in "abcd")), "ok"]
    narrowed = kit.exclude("b").configure("c", role="admin").configure("d", enabled=False)

    run = Agent(server.model(), [narrowed], system_prompt="Hello.").run("Go")

    assert server.requests[0]["messages"][0]["content"] == "Hello.\n\n## Toolkit: shop\nBe careful.\nTools: a"
    assert names(server.requests[0]) == ["a", "read_tool_result"]
    assert [message.status for message in run.messages[2:6]] == ["success", "error", "error", "error"]


def test_a_role_is_stored_with_the_run_and_changed_by_set_role(db, tmp_path, do):
    shop = Shop(db, tmp_path, keys={"role": "admin"})
    model = ScriptedModel([pay("A"), pay("B"), pay("C"), recap])

    def agent(role):
        return Agent(model, shop.tools(), checkpointer=db, role=role, max_steps=1)

    assert do(agent("admin"), "run", "Go", thread_id="t", role=0).role == "observer"
    do(agent("admin"), "resume", "t")
    assert Runs(db).set_role("t", "Admin").role == "admin"
    do(agent("observer"), "resume", "t")

    assert shop.paid() == ["C"]
    assert "needs the role admin, and this run has observer" in Runs(db).get("t").calls[0].error


def test_a_role_taken_away_holds_for_the_very_next_call(db, tmp_path):
    def demote(args):
        Runs(db).set_role("t", "observer")

    shop = Shop(db, tmp_path, keys={"approval": demote, "retries": 2}, script=[pay("A"), recap])

    assert ("needs the role operator" in shop.run().output, shop.paid()) == (True, [])


def test_a_workflows_role_is_enforced_too(tmp_path):
    shop = Shop("runs.db", tmp_path)

    run = Workflow(tool_node_graph(ScriptedModel([pay("A"), recap]), shop.tools()), role="observer").run("Go")

    assert ([made.status for made in run.calls], shop.paid()) == (["failed"], [])


def test_a_disabled_tool_cannot_be_called_by_hand():
    with pytest.raises(ToolError, match="switched off"):
        ToolRegistry({"t": {"handler": lambda: 1, "enabled": False}}).call("t")


def test_a_fixed_argument_is_hidden_and_cannot_be_overridden():
    client = object()
    schema = {
        "properties": {"to": {}, "currency": {"enum": ["EUR"]}},
        "required": ["to", "currency"],
        "additionalProperties": True,
    }
    tool = {"name": "t", "inputSchema": schema, "handler": dict, "fixed": {"currency": "EUR", "client": client}}
    tools = ToolRegistry([tool])

    assert "currency" not in json.dumps(tools.describe("t"))
    assert tools.call("t", {"to": 1}) == {"to": 1, "currency": "EUR", "client": client}
    with pytest.raises(InvalidArguments, match="currency: is not yours to set"):
        tools.call("t", {"to": 1, "currency": "EUR"})
    with pytest.raises(DefinitionError, match="key 'fixed': the value of 'currency'"):
        ToolRegistry([tool | {"fixed": {"currency": "USD"}}])


def test_a_misspelt_fixed_argument_is_not_left_to_the_model():
    with pytest.raises(DefinitionError, match="Did you mean 'tenant'"):
        ToolRegistry([{"name": "t", "params": [{"name": "tenant"}], "handler": dict, "fixed": {"tennant": "a"}}])


@pytest.mark.parametrize("params", [None, [{"name": "live", "type": "bool"}, {"name": "n", "type": "int"}]])
def test_a_fixed_value_from_the_environment_gets_its_parameters_type(monkeypatch, params):
    def send(live: bool, n: int):
        return live, n

    tools = ToolRegistry([{"handler": send, "params": params, "fixed": {"live": "${LIVE}", "n": "${N}"}}])
    monkeypatch.setenv("LIVE", "false")
    monkeypatch.setenv("N", "5")
    assert tools.call("send") == (False, 5)

    monkeypatch.setenv("N", "many")
    with pytest.raises(ToolError, match="set up wrongly"):
        tools.call("send")


def test_variables_fill_prompts_and_settings_and_stay_with_the_thread(db, monkeypatch):
    monkeypatch.setenv("SECRET", "leaked")
    tool = {
        "name": "who",
        "handler": lambda user, note: [user, note],
        "fixed": {"user": "{{sessionvariables.id}}", "note": "for {{ sessionVariables.name }}"},
    }
    model = ScriptedModel(lambda messages: {"name": "who"} if messages[-1].type == "human" else messages[0].text)
    agent = Agent(model, [tool], checkpointer=db, system_prompt="Serve {{sessionvariables.name}}. ${SECRET} {x}")

    agent.run("Go", thread_id="t", variables={"id": 7, "name": "${SECRET}"})
    run = agent.run("Again", thread_id="t")

    assert (run.output, run.calls[1].result) == ("Serve ${SECRET}. ${SECRET} {x}", [7, "for ${SECRET}"])
    with pytest.raises(RunFailed, match="no variable 'name'"):
        agent.run("Go")


def test_the_environment_is_read_at_call_time_and_never_stored_or_shown(db, monkeypatch):
    seen = []

    def send(key):
        seen.append(key)
        raise ValueError(f"{key} was refused")

    tools = ToolRegistry([{"handler": send, "fixed": {"key": "Bearer ${BANK}"}}])
    with pytest.raises(ToolError, match="BANK is not set"):
        tools.call("send")
    monkeypatch.setenv("BANK", "hunter2")

    run = Agent(ScriptedModel([{"name": "send"}, recap]), tools, checkpointer=db).run("Go")
    with pytest.raises(ToolError) as caught:
        tools.call("send")

    assert (seen[0], run.output) == ("Bearer hunter2", "Error: ValueError: Bearer ${BANK} was refused")
    shown = [
        tools["send"],
        tools.validate("send"),
        tools.describe("send"),
        traceback.format_exception(caught.value),
        readable(db),
    ]
    assert "hunter2" not in repr(shown)


def crowd():
    tools = {
        f"filler_{n}": {
            "description": f"Does chore number {n} of group g{'abcdefghijklmnopqrstuvwxyz'[n % 26]}x{n // 5}.",
            "handler": lambda: 0,
        }
        for n in range(200)
    }
    return ToolRegistry(
        tools
        | {
            "refund": {"description": "Refund an order.", "handler": lambda: "refunded", "approval": True},
            "refund_all": {"description": "Refund every order.", "handler": lambda: "oops", "role": "admin"},
            "weather": {"description": "查询城市的天气预报", "handler": lambda: "晴", "role": "observer"},
        }
    )


def search(query):
    return calls(call("tool_search", json.dumps({"query": query})))


def test_with_too_many_tools_the_model_searches_and_what_it_found_survives_a_resume(server, db, do):
    server.script = [search("refund"), calls(call("refund", "{}")), search("今天天气"), "Done."]

    (pending,) = do(Agent(server.model(), crowd(), checkpointer=db), "run", "Go", thread_id="t").pending
    Runs(db).decide("t", pending.id, "approve")
    run = Agent(server.model(), crowd(), checkpointer=db).resume("t")

    assert [names(request) for request in server.requests] == [
        ["tool_search", "read_tool_result"],
        ["tool_search", "read_tool_result", "refund"],
        ["tool_search", "read_tool_result", "refund"],
        ["tool_search", "read_tool_result", "refund", "weather"],
    ]
    assert (run.output, "refund_all" in recap(run.messages)) == ("Done.", False)


def test_a_role_with_few_tools_is_shown_them_without_search(server):
    server.script = ["Done."]
    Agent(server.model(), crowd(), role="observer").run("Go")

    assert names(server.requests[0]) == ["weather", "read_tool_result"]


def test_searches_never_add_up_to_more_tools_than_a_provider_takes(server):
    queries = [" ".join(str(n) for n in range(at, at + 5)) for at in range(45, 200, 5)]
    many = calls(*(call("tool_search", json.dumps({"query": query}), query) for query in queries))
    server.script = [search("refund"), many, search("refund"), "Done."]

    Agent(server.model(), crowd()).run("Go")

    assert [len(names(request)) for request in server.requests[2:]] == [126, 126]
    assert ["refund" in names(request) for request in server.requests[1:]] == [True, False, True]
