"""The `params` list, turned into a JSON Schema."""

import datetime
import json
import logging
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.schema import spellings
from agent_runtime.registry.schema.subschemas import Json, walk
from agent_runtime.registry.schema.validation import Schema, standardize

_OWN_KEYS = ("name", "type", "description", "required", "default", "defaultValue", "display_name", "displayName")
_CONSTRAINTS = (  # noqa: SIM905
    "enum const format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf "
    "items prefixItems contains minContains maxContains minItems maxItems uniqueItems unevaluatedItems "
    "properties additionalProperties patternProperties propertyNames minProperties maxProperties "
    "dependentRequired dependentSchemas unevaluatedProperties allOf anyOf oneOf not if then else "
    "title example examples deprecated nullable readOnly writeOnly contentEncoding contentMediaType $comment $ref $defs"
).split()
_OTHER_KEYWORDS = ("type", "description", "required", "default", "definitions", "dependencies")
_WORDS = {"true": True, "false": False, "none": None, "null": None}

_log = logging.getLogger("agent_runtime.registry")


def schema_of(params: object) -> tuple[Json, dict[str, Callable[[Any], Any]]]:
    """The schema, and for each parameter that holds dates, the function that makes them from text."""
    if isinstance(params, Mapping):
        raise DefinitionError("it must be a list of parameters. Put a JSON Schema under 'parameters' instead.")
    if not isinstance(params, list | tuple):
        raise DefinitionError(f"it must be a list such as [{{'name': 'order', 'type': 'string'}}], not {params!r:.60}.")
    properties: Json = {}
    required = []
    converters: dict[str, Callable[[Any], Any]] = {}
    for at, param in enumerate(params):
        if not isinstance(param, Mapping) or not isinstance(param.get("name"), str):
            raise DefinitionError(f"entry {at + 1} must be a dict whose 'name' is text, not {param!r:.60}.")
        name = param["name"]
        if name in properties:
            raise DefinitionError(f"the parameter {name!r} is there twice. Remove or rename one.")
        spelling = param.get("type", "any")
        if spelling is None:
            spelling = "null"
        try:
            typed = spellings.schema_of(spelling)
            properties[name] = _property(param, typed)
            if _is_required(param):
                required.append(name)
        except DefinitionError as error:
            raise DefinitionError(f"parameter {name!r}: {error}", key=error.key) from None
        if any("format" in node for _, node in walk(typed)):
            converters[name] = partial(_with_dates, typed)
    schema = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return standardize(schema), converters


def of_schema_key(key: str, declared: Any) -> tuple[Json, dict[str, Callable[[Any], Any]]]:
    """What stands where a JSON Schema belongs. Read as one, anything else would declare nothing, and pass unseen."""
    if key != "parameters" and isinstance(declared, Mapping) and declared.keys() in ({"json"}, {"jsonSchema"}):
        (declared,) = declared.values()  # Bedrock's wrapper, or that of Vercel's SDK. It may hold JSON as text.
        with suppress(TypeError, ValueError, RecursionError):
            declared = json.loads(declared)
    if _is_by_name(declared) and (key == "parameters" or not any(map(_is_keyword, declared))):
        return schema_of([{"required": False, **param, "name": name} for name, param in declared.items()])
    for stray in _stray_arguments(declared):
        raise DefinitionError(
            f"this is no JSON Schema, since {stray!r} is not one of its keywords. "
            "Put the arguments under 'properties', each with its 'type'."
        )
    return standardize(declared or {"properties": {}}), {}


def require(schema: Json, names: object, *, replaces: bool) -> None:
    """For a list that stands beside the schema, and not in it."""
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise DefinitionError(f"it must be a list of the required parameters' names, not {names!r:.60}.")
    known = schema.get("properties", {})
    for name in names:
        if name not in known:
            raise DefinitionError(f"{name!r} is not a parameter. {suggestion(name, known)}")
    earlier = [] if replaces else schema.get("required", [])
    schema["required"] = list(dict.fromkeys([*earlier, *names]))


def _is_keyword(key: object) -> bool:
    return key in (*_CONSTRAINTS, *_OTHER_KEYWORDS) or str(key).startswith(("$", "x-"))


def _stray_arguments(declared: object) -> list[object]:
    """Keys that are no keywords, and that look like arguments, in a schema that declares none."""
    if not isinstance(declared, Mapping) or declared.get("properties"):
        return []
    unknown = [key for key in declared if not _is_keyword(key)]
    if "type" not in declared and not declared.keys() & {"properties", "$ref", "allOf", "anyOf", "oneOf"}:
        return unknown
    return [key for key in unknown if isinstance(declared[key], Mapping) and "type" in declared[key]]


def _is_by_name(parameters: object) -> bool:
    """Whether this is `{name: {type: ...}}`, which as a JSON Schema would declare nothing."""
    if not isinstance(parameters, Mapping) or not parameters or "properties" in parameters:
        return False
    return all(
        isinstance(param, Mapping) and ("type" in param or "description" in param) for param in parameters.values()
    )


def warn_of_broken_defaults(tool: str, schema: Schema) -> None:
    """Blank ones are how some editors write "no default", and pass without a word."""
    defaults = {
        name: child["default"] for name, child in schema.properties.items() if child.get("default") not in (None, "")
    }
    broken = {name for name, default in defaults.items() if schema.broken_keyword(name, default) is not None}
    for name in sorted(broken):
        _log.warning("Tool %r: the default of %r does not fit its type, so it is not filled in.", tool, name)


def _property(param: Mapping[str, Any], typed: Json) -> Json:
    for key in param:
        if key not in _OWN_KEYS and key not in _CONSTRAINTS and not str(key).startswith("x-"):
            raise DefinitionError(f"unknown key {key!r}. {suggestion(key, [*_OWN_KEYS, *_CONSTRAINTS])}", key=key)
    schema = typed | {key: value for key, value in param.items() if key in _CONSTRAINTS or key == "description"}
    if isinstance(param.get("required"), list):  # JSON Schema's meaning: the required keys of an object.
        schema["required"] = param["required"]
    for key in ("defaultValue", "default"):
        if key in param:
            schema["default"] = _default(param[key], typed)
    return schema


def _is_required(param: Mapping[str, Any]) -> bool:
    flag = param.get("required", True)
    if isinstance(flag, str):
        flag = _WORDS.get(flag.strip().lower(), flag)
    if not isinstance(flag, bool | list):
        raise DefinitionError(f"'required' must be true or false, not {flag!r:.60}.")
    defaults = [param[key] for key in ("default", "defaultValue") if key in param]
    # Editors write a blank default for every parameter, so it does not outweigh `required: true`.
    return flag is not False and (not defaults or ("required" in param and defaults[0] in (None, "")))


def _default(value: Any, typed: Json) -> Any:
    """Defaults are often written as text, whatever their type."""
    options = typed.get("anyOf", [typed])
    if not isinstance(value, str) or any("string" in option.get("type", "string") for option in options):
        return value
    if value.strip().lower() in _WORDS:
        return _WORDS[value.strip().lower()]
    if re.fullmatch(r"\s*[-+]?[0-9]{1,18}\s*", value):
        return int(value)
    for text in (value, value.replace("'", '"')):
        try:
            return json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            continue
    return value


def _with_dates(typed: Json, value: Any) -> Any:
    for option in typed.get("anyOf", [typed]):
        if isinstance(value, list) and option.get("type") == "array":
            items = option.get("prefixItems") or [option.get("items", {})] * len(value)
            return [_with_dates(item, part) for item, part in zip(items, value, strict=True)]
        if isinstance(value, dict) and "additionalProperties" in option:
            return {key: _with_dates(option["additionalProperties"], part) for key, part in value.items()}
        if isinstance(value, str) and "format" in option:
            try:
                if option["format"] == "date":
                    return datetime.date.fromisoformat(value.upper())
                return datetime.datetime.fromisoformat(value.upper())
            except ValueError:
                if "anyOf" not in typed:
                    raise
    return value
