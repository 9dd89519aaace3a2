"""Finding what is wrong with a value that a schema has refused, at a cost that the value cannot drive up.

The library's own list of errors is made whole before it gives the first, and has every branch of every choice. For a
recursive schema that is exponential. Its yes or no is quick, so we ask that of each part, and go down where it says no.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice
from typing import Any
from urllib.parse import quote

import jsonschema_rs
from jsonschema_rs import Validator

from agent_runtime.registry.schema import subschemas
from agent_runtime.registry.schema.data import short, shown
from agent_runtime.registry.schema.subschemas import Json, Path

MakeValidator = Callable[..., Validator]

_SECONDS = 0.2  # Of the processor, for one search. Past them, a fault is told by the place that has been reached.
_LARGE = 10_000
_ROOT = "urn:agent-runtime:schema"
_OF_THE_VALUE_ITSELF = (  # noqa: SIM905
    "enum const format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf "
    "minItems maxItems uniqueItems minProperties maxProperties dependentRequired contentEncoding contentMediaType"
).split()


@dataclass(frozen=True, slots=True, eq=False)
class Fault:
    path: Path
    keyword: str
    problem: str
    choices: tuple[list["Fault"], ...] = ()  # Of an anyOf or a oneOf: the faults under each.


class Parts:
    """A validator for each part of one schema, made when it is first needed."""

    def __init__(self, root: Json, make: MakeValidator, draft: int) -> None:
        self.root = root
        self.reads_beside_a_ref = draft not in (jsonschema_rs.Draft4, jsonschema_rs.Draft6, jsonschema_rs.Draft7)
        self._make = make
        self._draft = draft
        self._made: dict[object, Validator] = {id(root): make(root)}

    def whole(self, node: Json) -> Validator:
        if id(node) not in self._made:
            reference = _ROOT + quote(subschemas.pointer(self._paths[id(node)]), safe="#/~$")
            self._made[id(node)] = self._make({"$ref": reference}, registry=self._registry)
        return self._made[id(node)]

    def only(self, node: Json, keywords: Iterable[str]) -> Validator:
        kept = {keyword: node[keyword] for keyword in keywords if keyword in node}
        key = (id(node), *kept)
        if key not in self._made:
            self._made[key] = self._make(kept)
        return self._made[key]

    def matches(self, pattern: str, name: str) -> bool:
        if pattern not in self._made:
            self._made[pattern] = self._make({"pattern": pattern})
        return self._made[pattern].is_valid(name)

    def has(self, node: Any) -> bool:
        return node is self.root or id(node) in self._paths

    @cached_property
    def _registry(self) -> jsonschema_rs.Registry:
        return jsonschema_rs.Registry([(_ROOT, self.root)], draft=self._draft, retriever=_never_fetch)

    @cached_property
    def _paths(self) -> dict[int, Path]:
        return dict(_objects_in(self.root, ()))


class Search:
    """It may be asked again after a change to the value. Its time is for all of its answers together."""

    def __init__(self, parts: Parts, most: int) -> None:
        self._parts = parts
        self._most = most  # Faults under one part of the schema.
        self._deadline = time.thread_time() + _SECONDS
        self._found: dict[tuple[int, Path], list[Fault]] = {}

    def faults_in(self, value: Any) -> list[Fault]:
        self._found = {}
        return self._faults(self._parts.root, value, ())

    def _faults(self, node: Any, value: Any, path: Path) -> list[Fault]:
        key = (id(node), path)
        is_the_whole = node is self._parts.root and not path  # That alone decides, and so is tested however late.
        if key not in self._found:
            self._found[key] = []  # A schema may lead back to itself without going into the value.
            if (is_the_whole or not self._is_late()) and not self._test_for(node)(value):
                found = list(islice(self._causes(node, value, path), self._most))
                self._found[key] = found or [Fault(path, "", f"{shown(value)} does not fit its schema")]
        return self._found[key]

    def _test_for(self, node: Any) -> Callable[[Any], bool]:
        if not self._parts.has(node):
            return lambda value: node is not False
        began = time.thread_time()
        validator = self._parts.whole(node)
        self._deadline += time.thread_time() - began  # Making it is no cost of this value.
        return validator.is_valid

    def _is_late(self) -> bool:
        return time.thread_time() > self._deadline

    def _causes(self, node: Any, value: Any, path: Path) -> Iterator[Fault]:
        if node is False:
            yield Fault(path, "false", "is not allowed here")
            return
        if self._is_late():
            return
        if isinstance(node.get("$ref"), str):
            yield from self._faults(subschemas.resolve(self._parts.root, node["$ref"]), value, path)
            if not self._parts.reads_beside_a_ref:
                return
        yield from self._of_the_value_itself(node, value, path)
        if isinstance(value, dict):
            yield from self._in_properties(node, value, path)
        elif isinstance(value, list):
            yield from self._in_items(node, value, path)
        yield from self._in_branches(node, value, path)

    def _of_the_value_itself(self, node: Json, value: Any, path: Path) -> Iterator[Fault]:
        hollow = type(value)() if isinstance(value, str | list | dict) else value  # An error would copy all of it.
        for error in self._parts.only(node, ["type"]).iter_errors(hollow):
            yield Fault(path, "type", f"{shown(value)} {error.message.partition(' ')[2]}")
            return
        validator = self._parts.only(node, _OF_THE_VALUE_ITSELF)
        if validator.is_valid(value):
            return
        if isinstance(value, str | list | dict) and len(value) > _LARGE:
            for keyword in _OF_THE_VALUE_ITSELF:
                if keyword in node and not self._parts.only(node, [keyword]).is_valid(value):
                    yield Fault(path, keyword, f"{shown(value)} breaks the rule {keyword}: {shown(node[keyword])}")
            return
        for error in validator.iter_errors(value):
            keyword = str(error.schema_path[0])
            if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Required):
                yield Fault((*path, str(error.kind.property)), "required", "is required")
            elif keyword == "enum":
                given = repr(short(value)) if isinstance(value, str) else shown(value)
                yield Fault(path, keyword, f"{given} is not one of {short(repr(node['enum']), 600)}")
            else:
                yield Fault(path, keyword, short(error.message))

    def _in_properties(self, node: Json, value: Json, path: Path) -> Iterator[Fault]:
        required = list(node.get("required", ()))
        for keyword in ("dependentSchemas", "dependencies"):
            for name, needs in node.get(keyword, {}).items():
                if name in value and isinstance(needs, list):
                    required += needs
                elif name in value:
                    yield from self._faults(needs, value, path)
        yield from (Fault((*path, name), "required", "is required") for name in required if name not in value)
        named, patterns = node.get("properties", {}), node.get("patternProperties", {})
        for name, child in named.items():
            if name in value:
                yield from self._faults(child, value[name], (*path, name))
        others = node.get("additionalProperties", True)
        if "unevaluatedProperties" in node and "additionalProperties" not in node:
            others = node["unevaluatedProperties"]
            named = {
                name for part in subschemas.in_place(self._parts.root, node) for name in part.get("properties", ())
            }
        if others is True and not patterns and "propertyNames" not in node:
            return
        fits_others, is_good_name = self._test_for(others), self._test_for(node.get("propertyNames"))
        for name, part in value.items():
            if self._is_late():
                return
            if not is_good_name(name):
                yield Fault((*path, name), "propertyNames", "is not a name that is allowed here")
            children = [child for pattern, child in patterns.items() if self._parts.matches(pattern, name)]
            if not children and name not in named and not fits_others(part):
                children = [others]
            for child in children:
                yield from self._faults(child, part, (*path, name))

    def _in_items(self, node: Json, value: list[Any], path: Path) -> Iterator[Fault]:
        first, rest = node.get("prefixItems", []), node.get("items", True)
        if isinstance(rest, list):
            first, rest = rest, node.get("additionalItems", True)
        for at, (child, item) in enumerate(zip(first, value, strict=False)):
            yield from self._faults(child, item, (*path, at))
        fits = self._test_for(rest)
        for at in filterfalse(lambda at: fits(value[at]), range(len(first), len(value))):
            yield from self._faults(rest, value[at], (*path, at))
            if self._is_late():
                return
        if "contains" in node and not any(map(self._test_for(node["contains"]), value)):
            yield Fault(path, "contains", f"no item fits {shown(node['contains'])}")

    def _in_branches(self, node: Json, value: Any, path: Path) -> Iterator[Fault]:
        for branch in node.get("allOf", ()):
            yield from self._faults(branch, value, path)
        for keyword in sorted(node.keys() & {"anyOf", "oneOf"}):
            choices = tuple(self._faults(branch, value, path) for branch in node[keyword])
            if self._is_late():  # Some were not tried.
                yield from (fault for choice in choices for fault in choice[:1])
            elif all(choices):
                yield Fault(path, keyword, f"{shown(value)} fits none of its choices", choices)
            elif keyword == "oneOf" and choices.count([]) > 1:
                yield Fault(path, keyword, f"{shown(value)} fits more than one of its choices")
        if "if" in node:
            yield from self._faults(node.get("then" if self._test_for(node["if"])(value) else "else"), value, path)
        if "not" in node and self._test_for(node["not"])(value):
            yield Fault(path, "not", f"{shown(value)} must not fit {shown(node['not'])}")


def _never_fetch(uri: str) -> Any:
    raise LookupError(uri)


def _objects_in(value: Any, path: Path) -> Iterator[tuple[int, Path]]:
    """All of them, since a `$ref` may lead anywhere."""
    if isinstance(value, dict):
        yield id(value), path
    if isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _objects_in(part, (*path, step))
