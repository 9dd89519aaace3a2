"""What a person has typed, as a value. It stays text unless a schema asks for something else, or they do."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from agent_runtime.registry.definition.controls import decimal_of
from agent_runtime.registry.notebook.markup import as_text

Schema = Mapping[str, Any]

_NO_NUMBER = "must be a number, such as 1250 or 19.99, with no commas"
_WORDS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


def plain_schema(node: Any, root: Schema) -> dict[str, Any]:
    """With a reference, a lone `allOf` or an `or null` looked through."""
    if not isinstance(node, Mapping):
        return {}
    found = dict(node)
    for key in ("anyOf", "oneOf", "allOf"):
        options = [one for one in found.get(key, ()) if one != {"type": "null"}]
        if len(options) == 1 and isinstance(options[0], Mapping):
            del found[key]
            found = {**options[0], **found}
    _, *steps = str(found.get("$ref", "")).split("/")
    target: Any = root if steps else None
    for step in steps:
        target = target.get(step) if isinstance(target, Mapping) else None
    return {**target, **found} if isinstance(target, Mapping) else found


def types_of(schema: Schema) -> set[str]:
    """Empty if it takes anything."""
    options = [schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())]
    found: set[str] = set()
    for option in filter(lambda one: isinstance(one, Mapping), options):
        kind = option.get("type") or ("object" if "properties" in option else [])
        found.update([kind] if isinstance(kind, str) else kind)
    return found - {"null"}


def choices_of(schema: Schema) -> list[tuple[str, Any]]:
    """The label and the value of each."""
    if isinstance(schema.get("enum"), list):
        return [(as_text(choice), choice) for choice in schema["enum"]]
    if types_of(schema) == {"boolean"}:
        return [("Yes", True), ("No", False)]
    return []


def takes_text(schema: Schema) -> bool:
    return not types_of(schema) or "string" in types_of(schema)


def value_of(typed: str, schema: Schema | None, name: str = "The answer") -> Any:
    """Raises `ValueError`."""
    schema = plain_schema(schema, schema or {})
    choices = choices_of(schema)
    if types_of(schema) == {"boolean"} and typed.strip().lower() in _WORDS:
        return _WORDS[typed.strip().lower()]
    if choices:
        exact = [value for label, value in choices if label == typed]
        alike = exact or [value for label, value in choices if label.casefold() == typed.strip().casefold()]
        if len(alike) != 1:
            raise ValueError(f"{name} must be one of: {', '.join(label for label, _ in choices)}.")
        return alike[0]
    if types_of(schema) == {"number", "string"} and decimal_of(typed) is None:  # That is the schema of a `Decimal`.
        raise ValueError(f"{name} {_NO_NUMBER}.")
    if takes_text(schema):
        return typed
    if types_of(schema) <= {"integer", "number"}:
        return _parsed(typed, name, _NO_NUMBER)
    return from_json(typed, name)


def from_json(typed: str, name: str) -> Any:
    return _parsed(typed, name, "is not valid JSON. Put names and text in double quotes")


def _parsed(typed: str, name: str, fault: str) -> Any:
    def exactly(digits: str) -> float:
        if Decimal(repr(float(digits))) != Decimal(digits):
            raise OverflowError
        return float(digits)

    def no_constant(word: str) -> None:
        raise ValueError

    try:
        return json.loads(typed, parse_float=exactly, parse_constant=no_constant)
    except ArithmeticError:
        raise ValueError(f"{name} has a number that cannot be kept exactly. Use at most 15 digits.") from None
    except (ValueError, RecursionError):
        raise ValueError(f"{name} {fault}.") from None
