import json
import re
from pathlib import Path

import pytest
from pydantic import BaseModel

from agent_runtime.registry import DefinitionError, InvalidArguments, ToolRegistry

CITY = {"type": "object", "properties": {"city": {"type": "string"}, "unit": {"type": "string"}}}
NEEDS_CITY = CITY | {"required": ["city"]}


def echo(**args):
    return args


@pytest.mark.parametrize(
    "tool",
    [
        {"name": "t", "inputSchema": {"json": NEEDS_CITY}},
        {"toolSpec": {"name": "t", "inputSchema": {"json": json.dumps(NEEDS_CITY)}}},
        {"name": "t", "inputSchema": {"city": {"type": "string", "required": True}, "unit": {"type": "string"}}},
        {"name": "t", "parameters": CITY, "required": ["city"]},
        {"name": "t", "parameters": CITY["properties"], "required": ["city"]},
        {"name": "t", "params": [{"name": "city"}, {"name": "unit"}], "required": ["city"]},
    ],
)
def test_each_spelling_has_its_parameters(tool):
    tools = ToolRegistry([tool | {"handler": echo}])

    shown = tools.describe("t")["shown"]["parameters"]
    assert (list(shown["properties"]), shown["required"]) == (["city", "unit"], ["city"])


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"inputSchema": {"city": "string"}}, "no JSON Schema, since 'city'"),
        ({"parameters": CITY, "required": ["town"]}, "'town' is not a parameter"),
        ({"parameters": CITY, "required": True}, "must be a list"),
    ],
)
def test_what_would_be_misread_is_refused(keys, said):
    with pytest.raises(DefinitionError, match=said):
        ToolRegistry([{"name": "t", "handler": echo, **keys}])


def test_a_class_whose_method_would_never_run_is_refused_but_a_model_of_data_is_not():
    class Refund:
        tool_name = "refund"

        def execute(self, order): ...

    class Answer(BaseModel):
        text: str

    with pytest.raises(DefinitionError, match="Refund has a method 'execute', but is not a tool class"):
        ToolRegistry([Refund])
    assert ToolRegistry([Answer]).call("Answer", {"text": "Hi"}) == Answer(text="Hi")


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"^{[a-z]+}$", "{a}", "a"),
        (r"^\<[a-z]+\>$", "<a>", "a"),
        (r"^[[\]&&~~]{2}$", "[&", "a&"),
        (r"^a{}\_\ \é]$", "a{}_ é]", "a"),
    ],
)
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_pattern_means_what_it_does_in_python_and_javascript(pattern, good, bad):
    assert (bool(re.search(pattern, good)), bool(re.search(pattern, bad))) == (True, False)
    tools = ToolRegistry([{"name": "t", "params": [{"name": "s", "pattern": pattern}], "handler": echo}])

    assert tools.call("t", {"s": good}) == {"s": good}
    assert tools.describe("t")["shown"]["parameters"]["properties"]["s"]["pattern"] == pattern
    with pytest.raises(InvalidArguments):
        tools.call("t", {"s": bad})


@pytest.mark.parametrize(
    ("document", "name"),
    [
        ({"swagger": "2.0", "info": {}, "paths": {}}, "Swagger 2.0"),
        ({"info": {"name": "Shop"}, "item": []}, "Postman collection"),
        ({"name": "Flow", "nodes": [], "connections": {}}, "n8n workflow"),
        ({"context_servers": {"a": {"command": "x"}}}, "Zed's settings"),
        ({"name": "shop", "description": "A shop.", "packages": []}, "server.json"),
    ],
)
def test_a_format_that_is_not_taken_is_refused_by_its_name(document, name):
    Path("tools.json").write_text(json.dumps(document))

    with pytest.raises(DefinitionError, match=f"^tools.json, line 1: this is .*{name}"):
        ToolRegistry("tools.json")


@pytest.mark.parametrize(
    "definition",
    [
        {"parameters": {"city": "string", "format": "string"}},
        {"parameters": {"type": "object", "city": {"type": "string"}}},
        {"type": "bash_20250124"},
    ],
)
def test_a_definition_that_would_lose_its_arguments_is_refused(definition):
    with pytest.raises(DefinitionError, match=r"'city' is not one of its keywords|only Anthropic knows"):
        ToolRegistry([{"name": "weather", "handler": echo, **definition}])
