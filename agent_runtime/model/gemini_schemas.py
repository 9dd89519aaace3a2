"""A schema in the small part of JSON Schema that Gemini's LangChain class passes on. Other rules are put in words."""

import json
from typing import Any

from agent_runtime.registry.schema.subschemas import Json, resolve

_UNDERSTOOD = ("type", "description", "properties", "required", "items", "enum", "anyOf", "oneOf", "allOf", "$ref")
_OF_NO_USE = ("title", "definitions", "additionalProperties", "const", "default")
_MAX_REFS = 4  # Inside one another. References are written out, and may go round in a circle.


def simplified(schema: Json) -> Json:
    return _simplified(schema, schema, 0) | {"type": "object"}


def _simplified(node: Any, root: Json, refs: int) -> Json:
    node, refs = _in_one_piece(node, root, refs)
    choices = _choices(node)
    if choices:
        return _one_of([_simplified(choice, root, refs) for choice in choices], node)
    values = [node["const"]] if "const" in node else node.get("enum", [])
    simple: Json = {"type": node.get("type") or _implied_type(node, values)}
    rules = {key: rule for key, rule in node.items() if key not in (*_UNDERSTOOD, *_OF_NO_USE) and key[:1] != "$"}
    if node.get("default") is not None:
        rules["default"] = node["default"]
    if values and simple["type"] == "string" and all(isinstance(value, str) and value for value in values):
        simple["enum"] = values
    elif values:
        rules["enum"] = values
    if simple["type"] == "array":
        simple["items"] = _first_choice(_simplified(node.get("items"), root, refs))
    elif simple["type"] == "object":
        simple |= _properties(node, root, refs)
    words = [node.get("description"), json.dumps(rules, ensure_ascii=False) if rules else None]
    if simple["type"] == "object" and not simple["properties"] and node is not root:
        # Gemini refuses an object with no properties. The text is decoded again before the call is checked.
        simple = {"type": "string"}
        words.append("A JSON object, written as text.")
    if any(words):
        simple["description"] = " ".join(filter(None, words))
    return simple


def _in_one_piece(node: Any, root: Json, refs: int) -> tuple[Json, int]:
    """With what its `$ref` and its `allOf` say."""
    if not isinstance(node, dict):
        return {}, refs
    if "$ref" not in node and "allOf" not in node:
        return node, refs
    parts = list(node.get("allOf", ()))
    if isinstance(node.get("$ref"), str) and refs < _MAX_REFS:
        refs += 1
        parts.append(resolve(root, node["$ref"]))
    elif "$ref" in node:
        parts.append({"type": "object"})
    own = {key: value for key, value in node.items() if key not in ("$ref", "allOf")}
    whole: Json = {}
    deepest = refs
    for part, its_refs in [*(_in_one_piece(part, root, refs) for part in parts), (own, refs)]:
        deepest = max(deepest, its_refs)
        properties = whole.get("properties", {}) | part.get("properties", {})
        required = [*whole.get("required", ()), *part.get("required", ())]
        whole |= part
        if properties:
            whole |= {"properties": properties, "required": required}
    return whole, deepest


def _choices(node: Json) -> list[Any]:
    if isinstance(node.get("type"), list):
        own = {key: value for key, value in node.items() if key != "description"}
        return [own | {"type": kind} for kind in node["type"]]
    if "type" in node or "properties" in node:
        return []
    return list(node.get("anyOf") or node.get("oneOf") or ())


def _one_of(choices: list[Json], node: Json) -> Json:
    """Null is not offered. A model can leave the argument out."""
    flat = [inner for choice in choices for inner in choice.get("anyOf", [choice]) if inner["type"] != "null"]
    simple: Json = {"anyOf": flat}
    if len(flat) < 2:
        simple = next(iter(flat), {"type": "string"})
    words = " ".join(filter(None, [node.get("description"), simple.get("description")]))
    if words:
        return simple | {"description": words}
    return simple


def _first_choice(items: Json) -> Json:
    """LangChain loses a choice between kinds of item."""
    if "anyOf" not in items:
        return items
    first, *others = items["anyOf"]
    words = [items.get("description"), first.get("description"), f"Or: {json.dumps(others, ensure_ascii=False)}"]
    return dict(first, description=" ".join(filter(None, words)))


def _properties(node: Json, root: Json, refs: int) -> Json:
    properties = {name: _simplified(child, root, refs) for name, child in node.get("properties", {}).items()}
    if node is not root:
        properties.pop("$ref", None)  # LangChain would take it for a reference.
    required = [name for name in properties if name in node.get("required", ())]
    for name in properties.keys() - required:
        properties[name]["default"] = None  # LangChain takes an inner property with no default as required.
    return {"properties": properties, "required": required}


def _implied_type(node: Json, values: list[Any]) -> str:
    if "properties" in node:
        return "object"
    if "items" in node or "prefixItems" in node:
        return "array"
    kinds = {type(value) for value in values if value is not None}
    for kind, classes in (("boolean", {bool}), ("integer", {int}), ("number", {int, float})):
        if kinds and kinds <= classes:
            return kind
    return "string"
