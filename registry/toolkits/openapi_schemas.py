"""OpenAPI's schemas as plain JSON Schema, for what a request may hold."""

import json
import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from agent_runtime.registry.errors import DefinitionError
from agent_runtime.registry.schema import patterns
from agent_runtime.registry.schema.subschemas import Json, walk
from agent_runtime.registry.toolkits.openapi_document import Document

# Of one tool's components, each written out wherever it is used, as LangChain's converter and some providers do.
MAX_COMPONENT_CHARACTERS = 50_000

_DEFINITIONS = "#/$defs/"
_AS_THEY_ARE = set(
    "type description default enum const format minLength maxLength minimum maximum exclusiveMinimum "  # noqa: SIM905
    "exclusiveMaximum multipleOf minItems maxItems uniqueItems minProperties maxProperties dependentRequired".split()
)
_ONE_SCHEMA = {"items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames"}
_SCHEMAS = {"anyOf", "oneOf", "prefixItems"}


@dataclass(frozen=True, slots=True)
class _Component:
    schema: Any
    characters: int
    uses: list[str]  # The names of components, once for each `$ref`.


class Schemas:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._names: dict[str, str] = {}  # By their references in the document.
        self._references: dict[str, str] = {}
        self._components: dict[str, _Component] = {}

    def converted(self, node: Any, read_only: frozenset[str] = frozenset()) -> Any:
        """Its `$ref`s lead to what `with_components` adds. `read_only` is of an `allOf` that it is a part of."""
        if isinstance(node, bool):
            return node
        if not isinstance(node, dict):
            raise DefinitionError(f"{node!r:.60} stands where a schema belongs.")
        schema: Json = {}
        for keyword, value in node.items():
            if keyword in _AS_THEY_ARE and (value is not None or keyword == "const"):
                schema[keyword] = value
            elif keyword in _ONE_SCHEMA:
                schema[keyword] = self.converted(value)
            elif keyword == "allOf":
                schema[keyword] = [self.converted(part, read_only | self._read_only_in(node)) for part in value]
            elif keyword in _SCHEMAS:
                schema[keyword] = [self.converted(part) for part in value]
            elif keyword == "pattern" and patterns.is_usable(str(value)):
                schema[keyword] = str(value)
            elif keyword == "patternProperties":
                schema[keyword] = {pattern: self.converted(part) for pattern, part in value.items()}
            elif keyword == "$ref":
                schema[keyword] = _DEFINITIONS + self._name_of(value)
        schema |= self._properties_of(node, read_only)
        _loosen_one_of(schema)
        _in_newer_words(schema)
        return _or_null(schema) if node.get("nullable") is True else schema

    def opened(self, schema: Any) -> Json:
        """With what its own `$ref` and `allOf` say written into it, where that says the same."""
        opened: Json = dict(schema) if isinstance(schema, dict) else {}
        for _ in range(20):
            parts = [
                {keyword: value for keyword, value in opened.items() if keyword != "allOf"},
                *opened.get("allOf", ()),
            ]
            if len(parts) == 1 and "$ref" not in opened:
                break
            merged = _merged([piece for part in parts for piece in self._with_its_target(part)])
            if merged is None:
                break
            opened = merged
        return opened

    def with_components(self, schema: Json) -> Json:
        """The nearest first. Those for which there is no room are only named, and their server checks them."""
        direct = _uses_in(schema)
        names = list(dict.fromkeys(direct))
        characters = at = 0
        while at < len(names) and characters <= MAX_COMPONENT_CHARACTERS:
            component = self._component(names[at])
            names += [used for used in dict.fromkeys(component.uses) if used not in names]
            characters += component.characters
            at += 1
        count = len(names)
        if self._is_too_large(direct, names):
            count = bisect_left(range(len(names) + 1), True, key=lambda n: self._is_too_large(direct, names[:n])) - 1
        definitions = {name: self._component(name).schema for name in names[:count]}
        for name in [*direct, *(used for kept in names[:count] for used in self._component(kept).uses)]:
            definitions.setdefault(name, self._in_short(name))
        return schema | {"$defs": definitions} if definitions else schema

    def _with_its_target(self, schema: Any) -> list[Any]:
        if not isinstance(schema, dict) or "$ref" not in schema:
            return [schema]
        beside = {keyword: value for keyword, value in schema.items() if keyword != "$ref"}
        return [beside, self._component(schema["$ref"].removeprefix(_DEFINITIONS)).schema]

    def _is_too_large(self, direct: list[str], names: list[str]) -> bool:
        kept, characters = set(names), 0
        waiting: list[tuple[str, tuple[str, ...]]] = [(name, ()) for name in direct]
        while waiting and characters <= MAX_COMPONENT_CHARACTERS:
            name, around = waiting.pop()
            if name in kept and name not in around:
                characters += self._component(name).characters
                waiting += [(used, (*around, name)) for used in self._component(name).uses]
        return characters > MAX_COMPONENT_CHARACTERS

    def _in_short(self, name: str) -> Json:
        whole = self._component(name).schema
        kind = {"type": whole["type"]} if isinstance(whole, dict) and "type" in whole else {}
        return kind | {"description": f"A {name}."}

    def _properties_of(self, node: Json, of_its_whole: frozenset[str]) -> Json:
        """Without those that only a response has."""
        given = node.get("properties") or {}
        hidden = self._read_only_in(node) | of_its_whole
        found: Json = {}
        if "properties" in node:
            found["properties"] = {name: self.converted(part) for name, part in given.items() if name not in hidden}
        required = node["required"] if isinstance(node.get("required"), list) else []
        required = [
            *required,
            *(name for name, part in given.items() if isinstance(part, dict) and part.get("required") is True),
        ]
        if set(required) - hidden:
            found["required"] = [str(name) for name in dict.fromkeys(required) if name not in hidden]
        return found

    def _read_only_in(self, node: Json) -> frozenset[str]:
        parts = [node]
        for whole in parts:  # It grows, with the parts of each part.
            inner = [self._document.followed(part) for part in whole.get("allOf", ()) if isinstance(part, dict)]
            parts += [part for part in inner if part not in parts]
        properties = [pair for part in parts for pair in (part.get("properties") or {}).items()]
        return frozenset(name for name, schema in properties if self._is_read_only(schema))

    def _is_read_only(self, node: Any) -> bool:
        if isinstance(node, dict) and "$ref" in node and "readOnly" not in node:
            node = self._document.target(node["$ref"])
        return isinstance(node, dict) and node.get("readOnly") is True

    def _name_of(self, reference: str) -> str:
        if reference not in self._names:
            name = re.sub(r"[^A-Za-z0-9_.-]", "_", str(reference).rpartition("/")[2])
            while name in self._references:
                name += "_"
            self._names[reference], self._references[name] = name, reference
        return self._names[reference]

    def _component(self, name: str) -> _Component:
        if name not in self._components:
            schema = self.converted(self._document.target(self._references[name]))
            self._components[name] = _Component(schema, len(json.dumps(schema, default=str)), _uses_in(schema))
        return self._components[name]


def _uses_in(schema: Any) -> list[str]:
    return [node["$ref"].removeprefix(_DEFINITIONS) for _, node in walk(schema) if "$ref" in node]


def _loosen_one_of(schema: Json) -> None:
    """The choices of many a oneOf overlap, which would refuse what its server takes."""
    if "oneOf" in schema and "anyOf" in schema:
        schema.setdefault("allOf", []).append({"anyOf": schema.pop("oneOf")})
    elif "oneOf" in schema:
        schema["anyOf"] = schema.pop("oneOf")


def _in_newer_words(schema: Json) -> None:
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(schema.get(exclusive), bool) and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)
    if schema.get("type") == "string" and isinstance(schema.get("enum"), list):  # YAML reads 1 and true as no texts.
        schema["enum"] = [
            one if isinstance(one, str | None) else json.dumps(one, default=str) for one in schema["enum"]
        ]


def _or_null(schema: Json) -> Json:
    if schema.keys() & {"$ref", "allOf", "anyOf"}:
        notes: Json = {keyword: schema.pop(keyword) for keyword in ("description", "default") if keyword in schema}
        return {"anyOf": [schema, {"type": "null"}], **notes}
    if isinstance(schema.get("type"), str):
        schema["type"] = [schema["type"], "null"]
    if "enum" in schema and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    return schema


def _merged(parts: list[Any]) -> Json | None:
    """None if two of them say different things by one keyword."""
    merged: Json = {}
    for part in parts:
        if not isinstance(part, dict):
            return None
        for keyword, value in part.items():
            if keyword == "$ref":
                keyword, value = "allOf", [{"$ref": value}]
            if keyword not in merged:
                merged[keyword] = value
            elif keyword == "properties":
                both = {
                    name: {"allOf": [merged[keyword][name], value[name]]} for name in value if name in merged[keyword]
                }
                merged[keyword] = merged[keyword] | value | both
            elif keyword in ("required", "allOf"):
                merged[keyword] = [*merged[keyword], *(one for one in value if one not in merged[keyword])]
            elif keyword not in ("description", "default") and merged[keyword] != value:
                return None
    return merged
