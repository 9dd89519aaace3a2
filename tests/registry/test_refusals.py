"""What a refusal says. Each of these would never end, or fill the memory, if its cost grew as it can."""

import random
from typing import Literal

import jsonschema_rs
import pytest
from pydantic import BaseModel, field_validator

from agent_runtime.registry import InvalidArguments, ToolRegistry


class And(BaseModel):
    op: Literal["and"]
    args: list["Filter"]


class Not(BaseModel):
    op: Literal["not"] = "not"
    args: list["Filter"]


class Is(BaseModel):
    op: Literal["is"]
    size: int

    @field_validator("size")
    @classmethod
    def _is_even(cls, size):
        assert size % 2 == 0, "must be even"
        return size


Filter = And | Not | Is | str
DEPTH = 30


def search(where: Filter):
    return where


def nested(leaf):
    for _ in range(DEPTH):
        leaf = {"args": [leaf], "op": "not"}
    return {"where": leaf}


def refusal(schema, args):
    (tool,) = ToolRegistry([{"name": "t", "inputSchema": schema, "handler": lambda **args: args}]).as_tools()
    with pytest.raises(InvalidArguments) as caught:
        tool.invoke(args)
    return str(caught.value).removeprefix("Invalid arguments for t: ")


@pytest.mark.parametrize(
    ("leaf", "said"),
    [
        (5, ': 5 is not of type "object", or else'),
        ({"op": "is", "size": "big"}, '.size: "big" is not of type "integer".'),
        ({"op": "nor", "args": []}, '.op: "and" was expected, or else'),
    ],
)
def test_one_wrong_leaf_of_a_recursive_filter_is_pointed_at(leaf, said):
    with pytest.raises(InvalidArguments) as caught:
        ToolRegistry([search]).as_tools()[0].invoke(nested(leaf))

    assert str(caught.value).startswith(f"Invalid arguments for search: where{'.args[0]' * DEPTH}{said}")
    assert len(str(caught.value)) < 1500


def test_a_deep_filter_is_mended_and_converted_and_its_own_validators_refuse_briefly():
    (tool,) = ToolRegistry([search]).as_tools()

    found = tool.invoke(nested({"op": "is", "size": "4"}))
    for _ in range(DEPTH):
        (found,) = found.args
    assert found == Is(op="is", size=4)
    with pytest.raises(InvalidArguments, match="must be even") as caught:
        tool.invoke(nested({"op": "is", "size": 3}))
    assert len(str(caught.value)) < 4200


@pytest.mark.parametrize(
    ("part", "value", "beginning"),
    [
        ({"items": {"type": "string"}}, list(range(500_000)), 'v[0]: 0 is not of type "string"; v[1]'),
        ({"additionalProperties": False}, dict.fromkeys(map(str, range(100_000)), 1), "v.0: is not allowed here"),
        ({"type": "string"}, list(range(500_000)), "v: [0, 1, 2,"),
        ({"enum": ["a"]}, "b" * 1_000_000, 'v: "bbb'),
        ({"additionalProperties": False}, {"k" * 1_000_000: 1}, "v.kkk"),
    ],
    ids=["items", "keys", "list", "text", "key"],
)
def test_a_huge_wrong_value_gets_a_short_message(part, value, beginning):
    said = refusal({"properties": {"v": part}}, {"v": value})

    assert (said[: len(beginning)], len(said) < 4400) == (beginning, True)


@pytest.mark.parametrize(
    ("part", "value", "said"),
    [
        ({"prefixItems": [{}], "items": False}, [1, 2], "v[1]: is not allowed here"),
        ({"patternProperties": {"^x": {"type": "integer"}}}, {"xa": []}, 'v.xa: [] is not of type "integer"'),
        ({"propertyNames": {"maxLength": 1}}, {"ab": 1}, "v.ab: is not a name that is allowed here"),
        ({"dependentRequired": {"a": ["b"]}}, {"a": 1}, "v.b: is required"),
        (
            {"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": False},
            {"a": 1, "b": 2},
            "v.b: is not allowed",
        ),
        ({"if": {"minimum": 5}, "then": {"multipleOf": 2}}, 7, "v: 7 is not a multiple of 2"),
        ({"oneOf": [{"minimum": 1}, {"minimum": 2}]}, 3, "v: 3 fits more than one of its choices"),
        ({"not": {"const": 3}}, 3, 'v: 3 must not fit {"const": 3}'),
        ({"contains": {"const": 3}}, [1], 'v: no item fits {"const": 3}'),
    ],
)
def test_each_keyword_is_told_by_its_place(part, value, said):
    assert refusal({"properties": {"v": part}}, {"v": value}).startswith(said)


def test_the_places_are_those_that_the_library_itself_finds():
    pick = random.Random(3)

    def schema(depth):
        if depth == 0 or pick.random() < 0.2:
            return pick.choice([{"type": "integer"}, {"maximum": 1}, {"enum": [0, True]}, {"type": "array"}, {}])
        inner = [schema(depth - 1) for _ in range(2)]
        return pick.choice([{"items": inner[0]}, {"allOf": inner}, {"properties": dict(zip("ab", inner, strict=True))}])

    def value(depth):
        if depth == 0 or pick.random() < 0.2:
            return pick.choice([0, 2, True, 1.5])
        inner = [value(depth - 1) for _ in range(2)]
        return pick.choice([inner, dict(zip("ab", inner, strict=True))])

    for _ in range(300):
        whole, args = {"properties": {"v": schema(3)}}, {"v": value(3)}
        paths = [error.instance_path for error in jsonschema_rs.iter_errors(whole, args)]
        expected = {
            "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:] for path in paths
        }
        if expected:
            assert {fault.partition(":")[0] for fault in refusal(whole, args).split("; ")} == expected
