"""Schemas that register are accepted by every provider, and calls are still checked against what was declared."""

import json
import sqlite3
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from agent_runtime import Agent
from agent_runtime.registry import toolkits
from tests.providers.standins import Anthropic, Bedrock, ChatCompletions, Gemini, call

TEXT = {"type": "string"}
TREE = {"type": "object", "properties": {"children": {"type": "array", "items": {"$ref": "#/$defs/Tree"}}}}

SCHEMAS = {
    "array": {
        "properties": {"tags": {"type": "array"}, "rows": {"type": "array", "items": {"type": ["array", "null"]}}}
    },
    "either": {"properties": {"a": TEXT, "b": TEXT}, "anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
    "both": {"allOf": [{"properties": {"a": TEXT}, "required": ["a"]}, {"properties": {"b": {"$ref": "#/allOf/0"}}}]},
    "choice": {"oneOf": [{"properties": {"kind": {"const": kind}}, "required": ["kind"]} for kind in ("a", "b")]},
    "enums": {"properties": {"number": {"enum": [1, 2]}, "word": {"enum": ["", "a", None]}, "flag": {"const": True}}},
    "mixed": {"properties": {"labels": {"type": "array", "items": {"oneOf": [TEXT, {"properties": {"name": TEXT}}]}}}},
    "update": {"properties": {"phone": {"type": ["string", "null"]}}},
    "recursive": {"properties": {"tree": {"$ref": "#/$defs/Tree"}}, "$defs": {"Tree": TREE}},
    "loose": {"properties": {"any": True, "map": {"type": "object"}, "pair": {"prefixItems": [TEXT, TEXT]}}},
    "2fa": {"properties": {"$filter": TEXT, "_filter": TEXT, "größe": TEXT}, "required": ["$filter"]},
}


class Answer(BaseModel):
    text: str


class Address(BaseModel):
    city: str


def tools_that_note(got):
    def handler(**args):
        got.append(args)

    return [
        {"name": name, "inputSchema": {"type": "object", **one}, "handler": handler} for name, one in SCHEMAS.items()
    ]


def test_every_tool_is_sent_and_a_wrong_call_is_still_refused(provider):
    got = []
    provider.script = [
        call("either"),
        call("enums", number=3),
        call("both", a="x"),
        call("loose", map='{"a": 1}'),
        "Done.",
    ]

    run = Agent(provider.model(), tools_that_note(got)).run("Go")

    assert (run.output, provider.refusals, got) == ("Done.", [], [{"a": "x"}, {"map": {"a": 1}}])
    assert all(f'{name}"' in provider.heard(0) for name in SCHEMAS)


def test_names_that_a_provider_refuses_differ_only_on_the_way(provider, turn):
    got = []
    name = "_2fa" if isinstance(provider, Gemini) else "2fa"
    argument = "_filter_2" if isinstance(provider, Anthropic | Bedrock | Gemini) else "$filter"
    provider.script = [call(name, **{argument: "x", "_filter": "y"}), "Done."]

    run = turn(Agent(provider.model(), tools_that_note(got)))

    assert (run.output, run.calls[0].tool, got) == ("Done.", "2fa", [{"$filter": "x", "_filter": "y"}])
    assert argument in json.dumps(provider.requests[1][provider.history]) and provider.refusals == []


def test_with_a_response_format_only_the_tools_that_can_be_strict_are(turn):
    def tagged(metadata: dict[str, str]): ...

    def ship(to: Annotated[Address, Field(description="Where to.")], note: str = ""): ...

    sqlite3.connect("shop.db").close()
    tools = [tagged, ship, toolkits.sql("shop.db"), toolkits.files("."), toolkits.calendar(), *tools_that_note([])]
    with ChatCompletions() as provider:
        provider.script = [call("ship", to={"city": "Oslo"}, note=None), '{"text": "Done."}']

        run = turn(Agent(provider.model(), tools, response_format=Answer))

    is_strict = {tool["function"]["name"]: tool["function"].get("strict") for tool in provider.requests[0]["tools"]}
    assert (run.output, run.calls[0].status, provider.refusals) == (Answer(text="Done."), "completed", [])
    assert is_strict["ship"] and not is_strict["tagged"] and not is_strict["update"]
    assert "response_format" in provider.requests[0]


def test_a_tool_that_asks_for_strict_mode_and_cannot_have_it_is_reported():
    def tagged(metadata: dict[str, str]): ...

    with (
        ChatCompletions() as provider,
        pytest.warns(UserWarning, match="'tagged' is not sent in strict mode.*any keys"),
    ):
        provider.script = ["Done."]
        Agent(provider.model(), [{"handler": tagged, "strict": True}]).run("Go")
