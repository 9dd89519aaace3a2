"""A pydantic validator that passes over the members of a union which a value's tag rules out.

Pydantic tries every member to its end, even after its `Literal` field has failed. For a recursive union, such as a
filter of and, or and not, that is exponential in the value's depth.
"""

from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import core_schema

from agent_runtime.registry.compat import checks

Node = dict[str, Any]

_UNTAGGED = 0  # Tags are texts.
_Validator = checks.need("pydantic_core", "SchemaValidator", takes=("_use_prebuilt",))


def validator_for(annotation: Any) -> Callable[[Any], Any]:
    adapter: TypeAdapter[Any] = TypeAdapter(annotation)
    schema: Any = adapter.core_schema
    if schema["type"] != "definitions":  # Nothing in it is used twice, so nothing is recursive.
        return adapter.validate_python
    by_reference = {definition["ref"]: definition for definition in schema["definitions"]}
    # A model's own validator would otherwise be used in place of the changed one.
    validate: Callable[[Any], Any] = _Validator(_tagged(schema, by_reference), _use_prebuilt=False).validate_python
    return validate


def _tagged(node: Any, by_reference: dict[str, Node]) -> Any:
    if type(node) is list:
        return [_tagged(part, by_reference) for part in node]
    if type(node) is not dict:
        return node
    is_schema = isinstance(node.get("type"), str)
    kept = ("default", "expected", "metadata") if is_schema else ()  # These hold the user's data.
    node = {key: part if key in kept else _tagged(part, by_reference) for key, part in node.items()}
    if node.get("type") != "union":
        return node
    tags = [_tags_of(choice, by_reference) for choice in node["choices"]]
    fields = [field for of_one in tags for field in of_one]
    field = max(fields, key=fields.count, default=None)
    if field is None or fields.count(field) < 2:
        return node
    union = {key: part for key, part in node.items() if key != "ref"}
    choices: dict[Any, Any] = {_UNTAGGED: union}
    for tag in {tag for of_one in tags for tag in of_one.get(field, ())}:
        members = zip(node["choices"], tags, strict=True)
        choices[tag] = union | {"choices": [choice for choice, its in members if tag in its.get(field, [tag])]}

    def tag_of(value: Any) -> Any:
        tag = value.get(field) if isinstance(value, dict) else None
        return tag if isinstance(tag, str) and tag in choices else _UNTAGGED

    return core_schema.tagged_union_schema(choices, tag_of, ref=node.get("ref"))


def _tags_of(choice: Any, by_reference: dict[str, Node]) -> dict[str, list[str]]:
    """The values that each `Literal` field of a model, a dataclass or a TypedDict may have."""
    node: Any = choice[0] if isinstance(choice, tuple) else choice
    node = by_reference.get(node.get("schema_ref"), node)
    while node["type"] in ("function-after", "model", "dataclass"):
        node = node["schema"]
    fields = node.get("fields", {})
    if isinstance(fields, list):
        fields = {field["name"]: field for field in fields}
    tags = {}
    for name, field in fields.items():
        schema = field["schema"]["schema"] if field["schema"]["type"] == "default" else field["schema"]
        key = field.get("validation_alias", name)
        if schema["type"] == "literal" and all(isinstance(text, str) for text in [key, *schema["expected"]]):
            tags[key] = schema["expected"]
    return tags
