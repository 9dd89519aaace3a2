import asyncio
import datetime
import enum
from typing import Annotated, Literal

import pytest
from langchain_core.tools import StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.graph import START, MessagesState, StateGraph
from pydantic import BaseModel, Field, ValidationError

from agent_runtime.registry import (
    DefinitionError,
    InvalidArguments,
    OutcomeUnknown,
    ToolError,
    ToolRegistry,
    create_langgraph_tool,
    current_call,
)
from agent_runtime.testing import ScriptedModel


def echo(**args):
    return args


REFUND = {
    "name": "refund",
    "description": "Refund an order.",
    "params": [
        {"name": "order", "type": "string", "description": "Order number"},
        {"name": "amount", "type": "number", "minimum": 0, "default": 5},
        {"name": "tags", "type": "list[str]", "required": False},
    ],
    "handler": echo,
}


def test_a_dict_becomes_a_structured_tool_with_a_typed_schema():
    tool = create_langgraph_tool(REFUND)
    fields = tool.args_schema.model_fields

    assert isinstance(tool, StructuredTool) and (tool.name, tool.description) == ("refund", "Refund an order.")
    assert {name: field.annotation for name, field in fields.items()} == {
        "order": str,
        "amount": float,
        "tags": list[str],
    }
    assert (fields["order"].description, fields["order"].is_required(), fields["amount"].default) == (
        "Order number",
        True,
        5,
    )
    assert tool.args_schema(order="7").amount == 5
    with pytest.raises(ValidationError, match="minimum"):
        tool.args_schema(order="7", amount=-1)


@pytest.mark.parametrize("is_async", [False, True])
def test_sync_and_async_handlers_work_under_invoke_and_ainvoke(do, is_async):
    async def aecho(**args):
        await asyncio.sleep(0)
        return args

    tool = create_langgraph_tool(REFUND | {"handler": aecho if is_async else echo})

    assert do(tool, "invoke", {"order": "7"}) == {"order": "7", "amount": 5}
    reply = do(tool, "invoke", {"type": "tool_call", "name": "refund", "id": "1", "args": {}})
    assert (reply.status, reply.content) == ("error", "Error: Invalid arguments for refund: order: is required.")


async def test_an_async_handler_runs_on_its_callers_loop_or_always_on_the_same_one():
    async def where():
        return asyncio.get_running_loop()

    tool = create_langgraph_tool(where)

    assert await tool.ainvoke({}) is asyncio.get_running_loop()
    assert tool.invoke({}) is tool.invoke({})


def test_an_async_handler_may_block_to_call_another():
    async def inner():
        return "inner"

    async def outer():
        return tools.call("inner")

    tools = ToolRegistry([inner, outer])

    assert tools.call("outer") == "inner"


class Speed(enum.Enum):
    SLOW = "slow"


class Address(BaseModel):
    city: str


def ship(
    to: Address,
    day: "datetime.date",
    boxes: Annotated[int, Field(gt=0)],
    speed: Speed = Speed.SLOW,
    unit: Literal["kg"] = "kg",
):
    """Ship an order.

    Args:
        to: Where it goes,
            in full.
        day (date): When.
    """
    return to, day, boxes, speed


def test_an_annotated_function_describes_itself_and_gets_its_own_types():
    tools = ToolRegistry([ship])
    shown = convert_to_openai_tool(tools.as_tools()[0])["function"]
    args = {"to": {"city": "Oslo"}, "day": "2024-02-29", "boxes": 2.0}

    assert (shown["description"], shown["parameters"]["required"]) == ("Ship an order.", ["to", "day", "boxes"])
    assert [shown["parameters"]["properties"][name]["description"] for name in ("to", "day")] == [
        "Where it goes, in full.",
        "When.",
    ]
    assert repr(tools.call("ship", args)) == repr((Address(city="Oslo"), datetime.date(2024, 2, 29), 2, Speed.SLOW))
    with pytest.raises(InvalidArguments, match="boxes: 0"):
        tools.validate("ship", args | {"boxes": 0})


def test_the_decorator_registers_a_function_and_leaves_it_a_function():
    tools = ToolRegistry()

    @tools.tool
    def plain(a: int):
        return a

    @tools.tool(name="guarded", approval=True)
    def other():
        return 2

    assert (list(tools), plain(1), other(), tools["guarded"]["approval"]) == (["plain", "guarded"], 1, 2, True)


def test_the_registry_is_a_mapping_and_the_key_may_be_the_name():
    tools = ToolRegistry({"back": {key: value for key, value in REFUND.items() if key != "name"}})

    assert (dict(tools), tools.get("other")) == ({"back": REFUND | {"name": "back"}}, None)
    with pytest.raises(ToolError, match="Did you mean 'back'"):
        tools.call("bak")


def test_a_handler_may_be_named_by_text(tmp_path):
    (tmp_path / "refund.py").write_text("def run(order: str):\n    return order * 2\n")
    tools = ToolRegistry({"file": {"handler": "refund.py:run"}, "module": {"handler": "textwrap:dedent"}})

    assert (tools.call("file", {"order": "7"}), tools.call("module", {"text": "  a"})) == ("77", "a")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"aproval": True}, "unknown key 'aproval'. Did you mean 'approval'"),
        ({"approval": "yes"}, "key 'approval': it must be true, false, a function"),
        ({"approval": lambda: True}, r"key 'approval': it must be a function of \(args\)"),
        ({"reconcile": lambda call: 1}, r"a function of \(call, args\)"),
        ({"on_crash": "ignore"}, "key 'on_crash'"),
        ({"timeout": 0}, "key 'timeout'"),
        ({"retries": True}, "key 'retries'"),
        ({"enabled": "false"}, "key 'enabled'"),
        ({"role": "root"}, "key 'role'"),
        ({"description": 7}, "key 'description'"),
        ({"handler": None}, "has no 'handler'"),
        ({"handler": 7}, "key 'handler'"),
        ({"handler": "no_such_module:f"}, "key 'handler': cannot import"),
        ({"handler": lambda order: 1}, "key 'handler': it takes no keyword argument 'amount'"),
        ({"handler": lambda user, **rest: 1}, "it needs 'user'"),
        ({"class": "PromptTool"}, "both 'handler' and 'class'"),
        ({"conf": {"a": 1}}, "'conf' is for a 'class'"),
        ({"inputSchema": {}}, "both 'params' and 'inputSchema'"),
        ({"params": "order"}, "key 'params': it must be a list"),
        ({"params": [{"type": "string"}]}, "entry 1"),
        ({"params": [{"name": "a", "type": "strng"}]}, "parameter 'a': 'strng' is not a type. Did you mean 'string'"),
        ({"params": [{"name": "a", "requierd": False}]}, "Did you mean 'required'"),
        ({"params": [{"name": "a"}, {"name": "a"}]}, "twice"),
        ({"params": [{"name": "a", "minimum": "low"}]}, "properties.a.minimum"),
    ],
)
def test_a_malformed_dict_is_refused_by_tool_and_key(change, said):
    with pytest.raises(DefinitionError, match=f"^Tool 'refund'.*{said}"):
        ToolRegistry([REFUND | change])


def test_two_tools_with_one_name_are_refused_and_nothing_is_added():
    tools = ToolRegistry([REFUND])

    with pytest.raises(DefinitionError, match="already a tool named 'refund'"):
        tools.register([ship, REFUND])
    assert list(tools) == ["refund"]


def test_outside_a_run_errors_retries_and_timeouts_still_apply():
    def flaky():
        call = current_call()
        call.save((call.load() or 0) + 1)
        return 1 / (call.load() - 1)

    async def slow():
        await asyncio.sleep(60)

    tools = ToolRegistry(
        {"once": flaky, "twice": {"handler": flaky, "retries": 1}, "slow": {"handler": slow, "timeout": 0.01}}
    )

    assert tools.call("twice") == 1
    with pytest.raises(ToolError, match="ZeroDivisionError") as caught:
        tools.call("once")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    with pytest.raises(OutcomeUnknown, match="timed out"):
        tools.call("slow")
    with pytest.raises(RuntimeError, match="only inside"):
        current_call()


def test_a_graph_that_cannot_ask_for_approval_does_not_get_round_it():
    tool = create_langgraph_tool(REFUND | {"approval": True})
    graph = (
        StateGraph(MessagesState).add_node("node", lambda state: tool.invoke({"order": "7"})).add_edge(START, "node")
    )

    with pytest.raises(ToolError, match="needs a person's approval"):
        graph.compile().invoke({"messages": []})


def prompt_tool(**conf):
    return {"name": "ideas", "tool_class": "PromptTool", "conf": conf, "params": [{"name": "topic", "type": "string"}]}


PARROT = ScriptedModel(lambda messages: messages[-1].text)


@pytest.mark.parametrize("llm", [PARROT, "parrot", {"model_id": "parrot", "model_provider": "generic"}])
def test_a_prompt_tool_fills_its_template_once_and_asks_its_model(llm):
    tools = ToolRegistry(
        [prompt_tool(prompt_template='{topic}, {{topic}}, ${topic} as {"a": 1}', llm=llm)], resources={"parrot": PARROT}
    )

    assert tools.call("ideas", {"topic": "${HOME}"}) == '${HOME}, ${HOME}, $${HOME} as {"a": 1}'


def test_a_prompt_tools_model_arguments_and_endpoint_reach_the_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "any")
    server.script = ["Tea."]
    llm = {"model_id": "openai:small", "endpoint": server.url, "model_args": {"temperature": 0.25}}

    assert ToolRegistry([prompt_tool(prompt_template="{topic}", llm=llm)]).call("ideas", {"topic": "x"}) == "Tea."
    assert server.requests[0]["temperature"] == 0.25


@pytest.mark.parametrize(
    ("conf", "said"),
    [
        ({}, "'prompt_template' is missing"),
        ({"prompt_template": "{topc}"}, "placeholder for 'topc'.*Did you mean 'topic'"),
        ({"prompt_template": "a", "lmm": 1}, "Did you mean 'llm'"),
        ({"prompt_template": "a", "llm": {"model_id": "xai.grok"}}, "'xai.grok' is not known.*resources"),
    ],
)
def test_a_prompt_tools_conf_is_checked_at_registration(conf, said):
    with pytest.raises(DefinitionError, match=f"Tool 'ideas', key 'conf': .*{said}"):
        ToolRegistry([prompt_tool(**conf)])


def test_a_prompt_tool_with_no_model_at_hand_says_so():
    with pytest.raises(ToolError, match="no 'llm'"):
        ToolRegistry([prompt_tool(prompt_template="a")]).call("ideas", {"topic": "x"})
