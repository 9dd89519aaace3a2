"""A tool's JSON Schema, checked and compiled."""

import datetime
import difflib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest
from typing import Any, Literal

import jsonschema_rs

from agent_runtime.registry.errors import DefinitionError, InvalidArguments, suggestion
from agent_runtime.registry.schema import patterns, spellings, subschemas, wording
from agent_runtime.registry.schema.data import NotData, as_list, place, plain, short
from agent_runtime.registry.schema.faults import Parts, Search
from agent_runtime.registry.schema.subschemas import Json

MAX_SCHEMA_DEPTH = 64
MAX_SCHEMA_SIZE = 2_000_000
MAX_ARGUMENT_DEPTH = 64
MAX_ARGUMENT_SIZE = 10_000_000

_JSON_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_OPENERS = ("additionalProperties", "patternProperties", "unevaluatedProperties")
_MAX_HINTS = 5  # Each costs a comparison with every argument's name.
_MAX_FAULTS = 50
_MAX_SPELLINGS = 200  # Of names that are looked at for a slip.
_DRAFTS: dict[str, tuple[Any, int]] = {
    "2020-12": (jsonschema_rs.Draft202012Validator, jsonschema_rs.Draft202012),
    "2019-09": (jsonschema_rs.Draft201909Validator, jsonschema_rs.Draft201909),
    "draft-07": (jsonschema_rs.Draft7Validator, jsonschema_rs.Draft7),
    "draft-06": (jsonschema_rs.Draft6Validator, jsonschema_rs.Draft6),
    "draft-04": (jsonschema_rs.Draft4Validator, jsonschema_rs.Draft4),
}


def _parses(kind: type[datetime.datetime | datetime.time], text: str) -> bool:
    try:
        kind.fromisoformat(text.upper())
    except ValueError:
        return False
    return True


_LOCAL_TIMES: dict[str, Callable[[str], bool]] = {
    "date-time": partial(_parses, datetime.datetime),
    "time": partial(_parses, datetime.time),
}


@dataclass(frozen=True, slots=True)
class Schema:
    json: Json
    validator: jsonschema_rs.Validator
    parts: Parts
    properties: dict[str, Any]  # Of the root and its branches.
    # Which names beyond `properties` pass. A schema that is silent on this lets them all through, but a misspelt
    # argument must not pass like that, leaving its default to apply.
    others: Literal["none", "unless misspelt", "by the schema"]
    local_times: bool

    def faults(self, args: Json) -> list[str]:
        """What is wrong with the arguments, each by its path."""
        unknown = self._unknown_among(args)
        hints = [suggestion(name, self.properties) for name in unknown[:_MAX_HINTS]]
        found = [
            f"{name[:100]}: there is no such argument. {hint}".strip()
            for name, hint in zip_longest(unknown[:_MAX_FAULTS], hints, fillvalue="")
        ]
        if unknown:
            args = {name: args[name] for name in self.properties if name in args}
        found += wording.in_words(Search(self.parts, _MAX_FAULTS + 1).faults_in(args))
        return wording.within_bounds(found)

    def broken_keyword(self, name: str, value: Any) -> str | None:
        """Of one argument, whatever the others are."""
        faults = Search(self.parts, _MAX_FAULTS + len(self.properties)).faults_in({name: value})
        return next((fault.keyword or "schema" for fault in faults if fault.path[:1] == (name,)), None)

    def _unknown_among(self, args: Json) -> list[str]:
        if self.others == "by the schema":
            return []
        others = list(islice((name for name in args if name not in self.properties), _MAX_SPELLINGS))
        if self.others == "none":
            return others
        absent = [known.lower() for known in self.properties if known not in args]
        return [name for name in others if difflib.get_close_matches(name[:100].lower(), absent, n=1, cutoff=0.75)]

    def check(self, tool: str, args: Json) -> None:
        faults = self.faults(args)
        if not faults:
            return
        listed = "; ".join(fault.rstrip(".") for fault in faults)
        if not listed.endswith("?"):
            listed += "."
        raise InvalidArguments(f"Invalid arguments for {tool}: {listed}")


def as_data(tool: str, args: object) -> Json:
    """A private copy of a call's arguments, as JSON data within the limits."""
    try:
        data = plain(args, max_depth=MAX_ARGUMENT_DEPTH, max_size=MAX_ARGUMENT_SIZE)
    except NotData as error:
        raise InvalidArguments(f"Invalid arguments for {tool}: they are {error}.") from None
    if not isinstance(data, dict):
        raise InvalidArguments(f"Invalid arguments for {tool}: give an object of names and values, not {data!r:.60}.")
    return data


def faults_against(schema: Json, value: Any) -> list[str]:
    """What is wrong with any value, by a schema for that value."""
    _, parts = _validator(schema)
    return wording.within_bounds(wording.in_words(Search(parts, _MAX_FAULTS).faults_in(value)))


def standardize(declared: object) -> Json:
    """A private copy, with the loose spellings of real definitions made standard."""
    try:
        schema = plain(declared, max_depth=MAX_SCHEMA_DEPTH, max_size=MAX_SCHEMA_SIZE)
    except NotData as error:
        raise DefinitionError(f"the schema is {error}.") from None
    if not isinstance(schema, dict):
        raise DefinitionError(f"the schema must be a JSON Schema object, not {declared!r:.60}.")
    for path, node in subschemas.walk(schema):
        try:
            _standardize(node)
        except DefinitionError as error:
            raise DefinitionError(f"at {place(path)}, {error}") from None
    return schema


def compile_schema(schema: Json, *, takes_others: bool, local_times: bool = False) -> Schema:
    """`takes_others` says whether the handler could be given arguments that the schema does not name.

    `local_times` lets a time go without its offset, as Python's own types do and JSON Schema's formats do not.
    """
    if "object" not in schema.setdefault("type", "object"):
        raise DefinitionError(f"the schema must describe an object of arguments, but its type is {schema['type']!r}.")
    formats = _LOCAL_TIMES if local_times else None
    validator, of_parts = _validator(schema, formats)
    parts = subschemas.in_place(schema)
    properties: dict[str, Any] = {}
    for part in parts:
        for name, child in part.get("properties", {}).items():
            properties.setdefault(name, child)
    for part in parts:
        properties |= {name: {} for name in part.get("required", ()) if name not in properties}
    opened = any(part.get(keyword, False) is not False for part in parts for keyword in _OPENERS)
    if opened or not any("properties" in part for part in parts):
        return Schema(schema, validator, of_parts, properties, "by the schema", local_times)
    if schema.get("additionalProperties") is False or not takes_others:
        return Schema(schema, validator, of_parts, properties, "none", local_times)
    return Schema(schema, validator, of_parts, properties, "unless misspelt", local_times)


def _standardize(node: Json) -> None:
    for keyword in ("properties", "required", "description"):
        if keyword in node and node[keyword] is None:
            del node[keyword]
    if node.get("properties") == []:
        del node["properties"]
    declared = node.get("type", "null")
    if any(name not in _JSON_TYPES for name in as_list(declared)):
        del node["type"]
        node.update({**spellings.schema_of(declared or "any"), **node})
    if node.get("nullable") is True and "type" in node:  # OpenAPI's way to say it.
        node["type"] = list(dict.fromkeys([*as_list(node["type"]), "null"]))
    if isinstance(node.get("required"), bool):
        del node["required"]
    properties = node.get("properties")
    if isinstance(properties, dict):  # Draft 3 marked each property.
        marked = [
            name for name, child in properties.items() if isinstance(child, dict) and child.get("required") is True
        ]
        if marked and isinstance(node.get("required", []), list):
            node["required"] = list(dict.fromkeys([*node.get("required", []), *marked]))


def _validator(
    schema: Json, formats: dict[str, Callable[[str], bool]] | None = None
) -> tuple[jsonschema_rs.Validator, Parts]:
    named = [draft for name, draft in _DRAFTS.items() if name in str(schema.get("$schema"))]
    unlabelled = patterns.made_strict({keyword: value for keyword, value in schema.items() if keyword != "$schema"})
    errors = []
    for kind, draft in named or _DRAFTS.values():  # With no draft named, it is the newest that the schema fits.
        make = partial(kind, formats=formats, validate_formats=True, offline=True)
        try:
            parts = Parts(unlabelled, make, draft)
            return parts.whole(unlabelled), parts
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            errors.append(error)
    for path, node in subschemas.walk(schema):
        ref = node.get("$ref")
        if isinstance(ref, str) and subschemas.resolve(schema, ref) is None:
            raise DefinitionError(
                f"at {place(path)}, the $ref {ref!r} leads nowhere in this schema. "
                "Other documents are never fetched: put the target under $defs."
            )
    first = errors[0]
    where = []
    why = str(first)
    if isinstance(first, jsonschema_rs.ValidationError):
        where = first.instance_path
        why = first.message
    raise DefinitionError(f"the schema is not valid JSON Schema at {place(where)}: {short(why)}.")
