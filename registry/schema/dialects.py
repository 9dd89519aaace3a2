"""Schemas as providers accept them. Each is only what a model is shown, so it may allow more than the declared one."""

import copy
import json
from typing import Any

from agent_runtime.registry.schema.subschemas import Json, in_place, pointer, resolve, walk

_NOT_AT_THE_TOP = ("allOf", "anyOf", "oneOf", "not", "enum", "const", "if", "then", "else", "$ref")
_NOT_IN_STRICT_MODE = {
    "$dynamicRef",
    "allOf",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "maxProperties",
    "minProperties",
    "not",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "unevaluatedItems",
    "unevaluatedProperties",
    "uniqueItems",
}
_STRICT_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")


class NotStrict(Exception):
    """OpenAI's strict mode cannot express the schema."""


def with_items(schema: Json) -> Json:
    """OpenAI and Gemini refuse an array that does not say what it holds."""
    if not any(_lacks_items(node) for _, node in walk(schema)):
        return schema
    schema = copy.deepcopy(schema)
    for _, node in walk(schema):
        if _lacks_items(node):
            node["items"] = {}
    return schema


def as_one_object(schema: Json) -> Json:
    """Providers refuse a choice or a condition at the top. Its arguments are listed together, and its rule in words."""
    rules = {key: schema[key] for key in _NOT_AT_THE_TOP if key in schema}
    if not rules:
        return schema | {"type": "object"}
    choices: dict[str, list[Any]] = {}
    for node in in_place(schema):
        for name, child in node.get("properties", {}).items():
            if child not in choices.setdefault(name, []):
                choices[name].append(child)
    properties = {name: found[0] if len(found) == 1 else {"anyOf": found} for name, found in choices.items()}
    properties |= schema.get("properties", {})
    flat = {key: value for key, value in schema.items() if key not in rules}
    flat |= {"type": "object", "properties": properties, "required": list(dict.fromkeys(_required(schema, schema)))}
    rule = f"The arguments must also fit this JSON Schema: {json.dumps(rules, ensure_ascii=False)}"
    flat["description"] = " ".join(filter(None, [schema.get("description"), rule]))
    return _with_lost_targets(copy.deepcopy(flat), schema)


def strict(schema: Json) -> Json:
    """Strict mode demands every property, so an optional one may be null. Repair then drops the null."""
    schema = copy.deepcopy(schema)
    nodes = list(walk(schema))
    for path, node in nodes:
        fault = _why_not_strict(node)
        if fault:
            raise NotStrict(f"{pointer(path)} {fault}.")
    for _, node in nodes:
        if "oneOf" in node:
            node["anyOf"] = node.pop("oneOf")
            node.pop("discriminator", None)
        if "$ref" in node and len(node) > 1:  # Nothing may stand beside a reference.
            node["anyOf"] = [{"$ref": node.pop("$ref")}]
        if "format" in node and node["format"] not in _STRICT_FORMATS:
            del node["format"]
    for _, node in nodes:
        properties = node.get("properties")
        if isinstance(properties, dict):
            for name in properties.keys() - set(node.get("required", ())):
                properties[name] = _nullable(properties[name])
            node |= {"required": list(properties), "additionalProperties": False}
    return schema


def tells_null_from_absent(schema: Json) -> bool:
    """As an update does, in which null clears a field. Strict mode would have the model clear every other one."""
    for _, node in walk(schema):
        for name, child in node.get("properties", {}).items():
            is_optional = isinstance(child, dict) and name not in node.get("required", ()) and "default" not in child
            if is_optional and _takes_null(child):
                return True
    return False


def _takes_null(node: Json) -> bool:
    return "null" in node.get("type", ()) or {"type": "null"} in node.get("anyOf", ())


def _lacks_items(node: Json) -> bool:
    return "array" in node.get("type", ()) and "items" not in node


def _required(node: Any, root: Json, seen: tuple[int, ...] = ()) -> list[str]:
    """Whichever choice is taken."""
    if not isinstance(node, dict) or id(node) in seen:
        return []
    parts = list(node.get("allOf", ()))
    if isinstance(node.get("$ref"), str):
        parts.append(resolve(root, node["$ref"]))
    return [*node.get("required", ()), *(name for part in parts for name in _required(part, root, (*seen, id(node))))]


def _with_lost_targets(flat: Json, original: Json) -> Json:
    """A reference into a part that was taken away leads to a copy of that part."""
    moved: dict[str, str] = {}
    waiting = [flat]
    while waiting:
        for _, node in list(walk(waiting.pop())):
            ref = node.get("$ref")
            if not isinstance(ref, str) or resolve(flat, ref) is not None:
                continue
            if ref not in moved:
                name, target = f"moved_{len(moved)}", copy.deepcopy(resolve(original, ref))
                flat.setdefault("$defs", {})[name] = target
                moved[ref] = pointer(("$defs", name))
                waiting.append(target)
            node["$ref"] = moved[ref]
    return flat


def _why_not_strict(node: Json) -> str | None:
    refused = sorted(_NOT_IN_STRICT_MODE & node.keys())
    if refused:
        return f"uses {refused[0]}"
    if node.keys().isdisjoint(("type", "anyOf", "oneOf", "$ref")):
        return "may be of any type"
    if "object" in node.get("type", ()) and ("properties" not in node or node.get("additionalProperties")):
        return "is an object that takes any keys"
    if "$ref" in node and not node["$ref"].startswith(("#/$defs/", "#/definitions/")) and node["$ref"] != "#":
        return "refers to something outside $defs"
    children = [node.get("items", {}), *node.get("properties", {}).values()]
    if not all(isinstance(child, dict) for child in children) or {"anyOf", "oneOf"} <= node.keys():
        return "has a part that is not one schema"
    return None


def _nullable(child: Json) -> Json:
    if _takes_null(child):
        return child
    notes: Json = {keyword: child.pop(keyword) for keyword in ("description", "default") if keyword in child}
    choices = child["anyOf"] if child.keys() == {"anyOf"} else [child]
    return {"anyOf": [*choices, {"type": "null"}], **notes}
