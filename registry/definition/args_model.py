"""The pydantic model that stands as a tool's `args_schema`.

Its fields have real types and descriptions, but no translation of JSON Schema into pydantic is exact. So the exact
validator runs in front of the fields, and has the last word.
"""

import datetime
import keyword
import operator
from functools import reduce
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, WrapValidator, create_model, model_validator

from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.schema.subschemas import Json, resolve

_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float, "boolean": bool, "null": None}
_FORMATS = {"date": datetime.date, "date-time": datetime.datetime}
_TAKEN = {"runtime", "self", "register", "mro", *dir(BaseModel)}  # ToolNode injects into any field called `runtime`.
_MAX_DEPTH = 4


def args_model(definition: Definition) -> type[BaseModel]:
    schema = definition.schema
    required = schema.json.get("required", ())
    fields: dict[str, Any] = {}
    for at, (name, declared) in enumerate(schema.properties.items()):
        child = declared if isinstance(declared, dict) else {}
        field = name
        alias = None
        if not _is_safe(name):
            field = _spare_name(at, schema.properties)
            alias = name
        default = ... if name in required else child.get("default")
        annotation = _annotation(child, schema.json, dates=name in definition.converters, depth=0)
        fields[field] = (
            Annotated[annotation, WrapValidator(_as_given)],
            Field(default, alias=alias, description=child.get("description")),
        )

    def exactly(data: Any) -> Any:
        if isinstance(data, BaseModel):
            return data
        return definition.accept(data)

    config = ConfigDict(extra="allow", serialize_by_alias=True, defer_build=True)
    if schema.others == "none":
        config["extra"] = "forbid"
    return create_model(
        definition.wire_name,
        __doc__=definition.description,
        __config__=config,
        __validators__={"_exactly": model_validator(mode="before")(exactly)},  # type: ignore[dict-item]
        **fields,
    )


def _as_given(value: Any, typed: Any) -> Any:
    try:
        return typed(value)
    except ValidationError:
        return value


def _is_safe(name: str) -> bool:
    reserved = name.startswith(("_", "model_")) or name in _TAKEN or keyword.iskeyword(name)
    return name.isascii() and name.isidentifier() and not reserved


def _spare_name(position: int, taken: Json) -> str:
    name = f"field_{position}"
    while name in taken:
        name += "_"
    return name


def _annotation(node: Any, root: Json, *, dates: bool, depth: int) -> Any:
    def inner(child: Any) -> Any:
        return _annotation(child, root, dates=dates, depth=depth + 1)

    if not isinstance(node, dict) or depth > _MAX_DEPTH:
        return Any
    if "$ref" in node:
        return inner(resolve(root, node["$ref"]))
    if node.get("enum") and all(type(option) in (str, int, bool) for option in node["enum"]):
        return Literal[tuple(node["enum"])]
    branches = node.get("anyOf") or node.get("oneOf")
    if branches:
        return _union([inner(branch) for branch in branches[:20]])
    kind = node.get("type")
    if isinstance(kind, list):
        return _union([_annotation(node | {"type": one}, root, dates=dates, depth=depth) for one in kind])
    if kind == "array":
        return list[inner(node.get("items"))]  # type: ignore[misc]
    if kind == "object":
        return dict[str, Any]
    if dates and node.get("format") in _FORMATS:
        return _FORMATS[node["format"]]
    return _TYPES.get(kind or "", Any)


def _union(options: list[Any]) -> Any:
    if Any in options or not options:
        return Any
    return reduce(operator.or_, map(_as_type, options))


def _as_type(annotation: Any) -> Any:
    """`None | None` is an error, so None stands in a union as its type."""
    return type(None) if annotation is None else annotation
