import datetime
import json
import subprocess
import sys
from typing import Annotated

import pytest
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool, InjectedToolCallId, Tool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState, ToolNode, ToolRuntime
from langgraph.types import Command
from pydantic import BaseModel

from agent_runtime import Agent
from agent_runtime.registry import DefinitionError, InvalidArguments, ToolRegistry, create_langgraph_tool
from agent_runtime.testing import ScriptedModel
from tests.support.openai_server import call, calls
from tests.support.processes import ROOT
from tests.support.shop import recap


def echo(**args):
    return args


def registry(schema, **keys):
    key = "params" if isinstance(schema, list) else "inputSchema"
    return ToolRegistry([{"name": "t", key: schema, "handler": echo, **keys}])


def test_the_corpus_of_real_definitions_passes():
    script = ROOT.parent / "shared" / "check_corpus.py"
    if not script.exists():
        pytest.skip("the corpus of other people's definitions is not beside this checkout")

    done = subprocess.run([sys.executable, script], capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (0, ""), done.stdout


@pytest.mark.parametrize(
    ("spellings", "good", "bad"),
    [
        ("str STRING", "a", 1),
        ("int Integer", 1, 1.5),
        ("float double number numeric", 1.5, "1.5"),
        ("bool boolean", True, 1),
        ("list array sequence set tuple", [1], {}),
        ("dict dictionary map mapping object", {"a": 1}, []),
        ("none null", None, 0),
        ("list[int] List[Integer] int[] array<int> tuple[int,...]", [1], ["1"]),
        ("dict[str,list[int]]", {"a": [1]}, {"a": 1}),
        ("tuple[int,str]", [1, "a"], [1]),
        ("set[int]", [1, 2], [1, 1]),
        ("Optional[int] int|None Union[int,None]", None, "a"),
    ],
)
def test_every_type_spelling(spellings, good, bad):
    for spelling in spellings.split():
        tools = registry([{"name": "v", "type": spelling}])

        assert tools.validate("t", {"v": good}) == {"v": good}
        with pytest.raises(InvalidArguments):
            tools.validate("t", {"v": bad})


def test_a_date_arrives_as_a_date():
    tools = registry(
        [{"name": "a", "type": "date", "default": datetime.date(2020, 1, 1)}, {"name": "b", "type": "list[date]"}]
    )

    assert tools.call("t", {"b": ["2024-02-29"]}) == {"a": datetime.date(2020, 1, 1), "b": [datetime.date(2024, 2, 29)]}
    with pytest.raises(InvalidArguments, match=r"b\[0\]"):
        tools.validate("t", {"b": ["2023-02-29"]})


@pytest.mark.parametrize(
    ("kind", "written", "filled"),
    [
        ("int", "5", {"v": 5}),
        ("int", "007", {"v": 7}),
        ("float", "0.5", {"v": 0.5}),
        ("bool", "False", {"v": False}),
        ("list[str]", "['a']", {"v": ["a"]}),
        ("str", "5", {"v": "5"}),
        ("int", "", {}),
        ("int", "many", {}),
        ("str", None, {}),
    ],
)
def test_a_default_may_be_text_and_one_that_breaks_its_schema_is_not_filled_in(kind, written, filled, caplog):
    assert registry([{"name": "v", "type": kind, "defaultValue": written}]).validate("t", {}) == filled
    assert ("is not filled in" in caplog.text) == (written == "many")


def test_a_blank_default_does_not_make_a_required_argument_optional():
    with pytest.raises(InvalidArguments, match="v: is required"):
        registry([{"name": "v", "type": "str", "required": True, "defaultValue": ""}]).validate("t", {})


def test_a_python_datetime_needs_no_offset_but_json_schemas_does():
    def when(at: datetime.datetime):
        return at.hour

    assert ToolRegistry([when]).call("when", {"at": "2024-01-01T10:00:00"}) == 10
    with pytest.raises(InvalidArguments):
        registry({"properties": {"at": {"format": "date-time"}}}).call("t", {"at": "2024-01-01T10:00:00"})


def test_absent_null_and_default_are_three_things_and_a_default_is_never_shared():
    tools = registry(
        [{"name": "a", "type": "str|None", "required": False}, {"name": "b", "type": "list|None", "default": []}]
    )

    tools.call("t", {})["b"].append("changed")

    assert [tools.call("t", args) for args in ({}, {"a": None, "b": None})] == [{"b": []}, {"a": None, "b": None}]


NAMES = [
    "config",
    "run_manager",
    "_id",
    "self",
    "runtime",
    "model_config",
    "from",
    "x-y",
    "callbacks",
    "title",
    "名",
    "",
    "field_0",
]


def test_any_property_name_is_shown_checked_and_delivered(do):
    wrapped = create_langgraph_tool(
        {"name": "t", "params": [{"name": n, "type": "int"} for n in NAMES], "handler": echo}
    )
    args = {name: number for number, name in enumerate(NAMES)}
    graph = StateGraph(MessagesState).add_node("tools", ToolNode([wrapped])).add_edge(START, "tools").compile()

    state = do(graph, "invoke", {"messages": [AIMessage("", tool_calls=[{"name": "t", "args": args, "id": "1"}])]})

    assert json.loads(state["messages"][-1].content) == args == wrapped.args_schema.model_validate(args).model_dump()
    assert list(convert_to_openai_tool(wrapped)["function"]["parameters"]["properties"]) == NAMES
    with pytest.raises(InvalidArguments, match="self"):
        wrapped.invoke(args | {"self": "x"})


def test_an_error_lists_every_bad_argument_by_its_path():
    item = {"type": "object", "properties": {"price": {"type": "number", "minimum": 0}}, "required": ["sku"]}
    properties = {
        "items": {"type": "array", "items": item},
        "email": {"format": "email"},
        "size": {"enum": ["S", "M", "L", "XL"]},
        "note": {"anyOf": [{"type": "string", "maxLength": 2}, {"type": "null"}]},
    }

    with pytest.raises(InvalidArguments) as caught:
        registry({"properties": properties}).validate(
            "t", {"items": [{"price": -1}], "email": "x", "size": "s", "note": "long"}
        )

    assert sorted(str(caught.value).removeprefix("Invalid arguments for t: ").rstrip(".").split("; ")) == [
        'email: "x" is not a "email"',
        "items[0].price: -1 is less than the minimum of 0",
        "items[0].sku: is required",
        'note: "long" is longer than 2 characters',
        "size: 's' is not one of ['S', 'M', 'L', 'XL']",
    ]


def test_a_misspelt_argument_is_refused_unless_the_schema_welcomes_others():
    schema = {"type": "object", "properties": {"amount": {"type": "number", "default": 5}}}

    with pytest.raises(InvalidArguments, match="Did you mean 'amount'"):
        registry(schema).validate("t", {"amuont": 1})
    assert registry(schema).validate("t", {"memo": 1}) == {"memo": 1, "amount": 5}
    assert registry(schema | {"additionalProperties": True}).validate("t", {"amuont": 1})["amuont"] == 1


def test_a_handlers_undeclared_parameter_is_out_of_the_models_reach():
    tools = registry({"properties": {"a": {}}}, handler=lambda a=0, admin=False, **rest: admin)

    with pytest.raises(InvalidArguments, match="admin"):
        tools.call("t", {"admin": True})


def test_validation_is_exact_and_repair_comes_before_it_for_a_model():
    inner = {"anyOf": [{"type": "object", "properties": {"n": {"type": "integer"}}}, {"type": "null"}]}
    tools = registry({"properties": {"a": inner, "b": {"type": ["string", "integer"]}, "c": {"type": "integer"}}})
    (wrapped,) = tools.as_tools()

    assert wrapped.invoke({"a": '{"n": "2"}', "b": "3", "c": None}) == {"a": {"n": 2}, "b": "3"}
    for refuse in (lambda: tools.validate("t", {"c": "1"}), lambda: wrapped.invoke({"c": '"1"'})):
        with pytest.raises(InvalidArguments):
            refuse()


@pytest.mark.parametrize(
    "definition",
    [
        {
            "type": "function",
            "function": {"name": "t", "strict": True, "parameters": {"properties": {"v": {"type": "integer"}}}},
        },
        {"name": "t", "input_schema": {"type": "dict", "properties": {"v": {"type": "int"}}}, "cache_control": {}},
        {
            "name": "t",
            "title": "T",
            "annotations": {},
            "outputSchema": {},
            "inputSchema": {"properties": {"v": {"type": "integer", "nullable": True}}},
        },
        {
            "name": "t",
            "parameters": {
                "$schema": "http://json-schema.org/draft-07/schema#",
                "properties": {"v": {"$ref": "#/definitions/n"}},
                "definitions": {"n": {"type": "integer"}},
            },
        },
        {
            "name": "t",
            "parameters": {
                "properties": {"v": {"type": "integer", "required": True}, "w": {"items": [{"type": "any"}]}}
            },
        },
        {"name": "t", "parameters": {"v": {"type": "integer", "required": True}}},
        {"name": "t", "parameters": {"allOf": [{"properties": {"v": {"type": "integer"}}}]}},
    ],
    ids=["OpenAI", "Anthropic", "MCP", "draft 7", "older drafts", "by name", "combined"],
)
def test_other_formats_work_unchanged(definition):
    tools = ToolRegistry([definition | {"handler": echo}])

    assert tools.call("t", {"v": 1}) == {"v": 1}
    with pytest.raises(InvalidArguments):
        tools.call("t", {"v": "x"})


def test_a_ref_is_never_fetched(server, tmp_path):
    (tmp_path / "schema.json").write_text("{}")

    for ref in (f"{server.url}/schema.json", (tmp_path / "schema.json").as_uri(), "#/$defs/gone"):
        with pytest.raises(DefinitionError, match=r"at properties\.v, the \$ref .* leads nowhere"):
            registry({"properties": {"v": {"$ref": ref}}})
    assert server.requests == []


TREE = {
    "type": "object",
    "properties": {"root": {"$ref": "#node"}},
    "$defs": {"n": {"$anchor": "node", "type": "object", "properties": {"kids": {"items": {"$ref": "#/$defs/n"}}}}},
}


def test_the_model_gets_refs_as_declared(server):
    seen = []

    class Other(ScriptedModel):
        def bind_tools(self, tools, **options):
            seen.extend(map(convert_to_openai_tool, tools))
            return self

    server.script = ["ok"]
    for model in (server.model(), Other(["ok"])):
        Agent(model, registry(TREE)).run("Go")

    assert [shown["function"]["parameters"] for shown in (server.requests[0]["tools"][0], seen[0])] == [TREE, TREE]
    assert "kids" in str(convert_to_openai_tool(registry(TREE).as_tools()[0]))  # LangChain's converter does not crash.


class Answer(BaseModel):
    text: str


@pytest.mark.parametrize("how", ["the tool's key", "the response format"])
def test_in_strict_mode_an_optional_argument_is_nullable_on_the_wire_and_mapped_back(server, how):
    from langchain.agents.structured_output import ProviderStrategy

    params = [
        {"name": "a", "type": "str"},
        {"name": "b", "type": "int", "default": 5},
        {"name": "c", "type": "str", "required": False},
    ]
    server.script = [calls(call("t", '{"a": "x", "b": null, "c": null}')), '{"text": "ok"}']
    by_key = how == "the tool's key"

    run = Agent(
        server.model(), registry(params, strict=by_key), response_format=None if by_key else ProviderStrategy(Answer)
    ).run("Go")

    shown = server.requests[0]["tools"][0]["function"]
    assert (shown["strict"], shown["parameters"]["required"]) == (True, ["a", "b", "c"])
    assert {"type": "null"} in shown["parameters"]["properties"]["c"]["anyOf"]
    assert run.calls[0].result == {"a": "x", "b": 5}


def test_a_name_that_providers_refuse_gets_a_stable_safe_one():
    names = ["a.b", "a_b", "a b", "查询", "天气", "x" * 70, "x" * 71]
    tools = ToolRegistry({name: lambda: "ran" for name in names})
    shown = [wrapped.name for wrapped in tools.as_tools()]

    run = Agent(ScriptedModel([[{"name": shown[0]}, {"name": "a.b"}], recap]), tools).run("Go")

    assert (len(set(shown)), max(map(len, shown)), shown[:2]) == (7, 64, ["a_b_2e7336dc", "a_b"])
    assert (run.output, [made.tool for made in run.calls]) == ("ran; ran", ["a.b", "a.b"])


def nested(depth, wrap):
    value = {}
    for _ in range(depth):
        value = wrap(value)
    return value


def test_what_is_past_a_limit_is_refused():
    tools = registry([{"name": "v"}])
    doubled = nested(40, lambda inner: {"allOf": [inner, inner]} if "allOf" in inner or not inner else inner)

    assert tools.validate("t", {"v": nested(60, lambda inner: [inner])})
    for value, said in [
        (nested(5000, lambda inner: [inner]), "64 levels"),
        ("x" * 10_000_001, "10,000,000"),
        (object(), "not JSON"),
    ]:
        with pytest.raises(InvalidArguments, match=said):
            tools.validate("t", {"v": value})
    for schema, said in [(nested(5000, lambda inner: {"items": inner}), "64 levels"), (doubled, "limit")]:
        with pytest.raises(DefinitionError, match=said):
            registry(schema)


@tool(response_format="content_and_artifact")
def count(word: str, state: Annotated[dict, InjectedState], runtime: ToolRuntime):
    """Count the messages."""
    return f"{word} {len(state['messages'])} {bool(runtime.tool_call_id)}", {"rows": [1, 2]}


@tool
async def note(text: str, call_id: Annotated[str, InjectedToolCallId]):
    """Leave a note."""
    return Command(update={"messages": [ToolMessage(f"noted {text}", tool_call_id=call_id)]})


class Shout(BaseTool):
    name: str = "shout"
    description: str = "Shout."
    return_direct: bool = True

    def _run(self, text: str) -> str:
        return text.upper()


def test_a_langchain_tool_keeps_its_ways_and_takes_our_keys(db, do):
    def plain(runtime: ToolRuntime):
        return len(runtime.state["messages"])

    tools = ToolRegistry(
        [{"handler": count, "approval": True}, note, plain, Tool("old", lambda text: text * 2, "Old."), Shout]
    )
    first = [
        ("count", {"word": "n", "state": "forged"}),
        ("note", {"text": "a"}),
        ("plain", {}),
        ("old", {"__arg1": "x"}),
    ]
    script = [[{"name": name, "args": args} for name, args in first], {"name": "shout", "args": {"text": "bye"}}]
    agent = Agent(ScriptedModel(script), tools, checkpointer=db)

    (pending,) = do(agent, "run", "Go", thread_id="t").pending
    agent.runs.decide("t", pending.id, "approve")
    run = do(agent, "resume", "t")

    assert (pending.args, list(tools.describe("count")["shown"]["parameters"]["properties"])) == (
        {"word": "n"},
        ["word"],
    )
    assert (recap(run.messages), run.output) == ("n 2 True; noted a; 2; xx; BYE", "BYE")
    assert run.messages[2].artifact == {"rows": [1, 2]}


def test_our_own_structured_tools_keep_their_policies_in_another_registry():
    again = ToolRegistry(registry([], approval=True).as_tools())

    assert again.describe("t")["approval"] is True
