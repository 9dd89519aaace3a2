"""Type names as people write them: `int`, `Dictionary`, `list[date]`, `str | None`."""

import re
from typing import Any
from unicodedata import normalize

from agent_runtime.registry.errors import DefinitionError, suggestion

_SPELLINGS: dict[str, dict[str, Any]] = {
    "str string text char": {"type": "string"},
    "int integer long short byte bigint": {"type": "integer"},
    "float double number numeric decimal": {"type": "number"},
    "bool boolean": {"type": "boolean"},
    "list array sequence tuple arraylist": {"type": "array"},
    "set": {"type": "array", "uniqueItems": True},
    "dict dictionary map mapping object hashmap": {"type": "object"},
    "none null nonetype": {"type": "null"},
    "date": {"type": "string", "format": "date"},
    "datetime": {"type": "string", "format": "date-time"},
    "any": {},
}
_NAMES = {name: schema for names, schema in _SPELLINGS.items() for name in names.split()}
_GENERIC = re.compile(r"([\w.]+)\s*[\[<](.+)[\]>]", re.DOTALL)
_MAX_LENGTH = 200


def schema_of(spelling: object) -> dict[str, Any]:
    """The JSON Schema for a type name, a list of them, or a Python type."""
    if isinstance(spelling, list):
        return _either([schema_of(part) for part in spelling])
    written = spelling.__name__ if isinstance(spelling, type) else str(spelling)
    text = normalize("NFKC", written).strip().lower()
    if len(text) > _MAX_LENGTH:
        raise DefinitionError(f"a type name has at most {_MAX_LENGTH} characters. Use a JSON Schema instead.")
    options = _split(text, "|")
    if len(options) > 1:
        return schema_of(options)
    if text.endswith("[]"):
        return {"type": "array", "items": schema_of(text[:-2])}
    name, parts = _name_and_parts(text)
    if parts and name == "optional":
        return schema_of([*parts, "null"])
    if parts and name == "union":
        return schema_of(parts)
    if name not in _NAMES:
        raise DefinitionError(f"{spelling!r} is not a type. {suggestion(name, _NAMES)}")
    schema = dict(_NAMES[name])
    if not parts:
        return schema
    if name == "tuple" and parts[-1] != "...":
        return schema | {"prefixItems": list(map(schema_of, parts)), "minItems": len(parts), "maxItems": len(parts)}
    if schema.get("type") == "array":
        return schema | {"items": schema_of(parts[0])}
    if schema.get("type") == "object":
        return schema | {"additionalProperties": schema_of(parts[-1])}
    raise DefinitionError(f"{spelling!r} is not a type: {name} takes nothing in brackets.")


def _name_and_parts(text: str) -> tuple[str, list[str]]:
    """`typing.dict[str, int]` has the name `dict`, and the parts `str` and `int`."""
    name = text
    parts = []
    generic = _GENERIC.fullmatch(text)
    if generic:
        name = generic[1]
        parts = _split(generic[2], ",")
    return name.rpartition(".")[2], parts


def _either(options: list[dict[str, Any]]) -> dict[str, Any]:
    if {} in options:
        return {}
    if len(options) == 1:
        return options[0]
    if all(option.keys() == {"type"} and isinstance(option["type"], str) for option in options):
        return {"type": list(dict.fromkeys(option["type"] for option in options))}
    return {"anyOf": options}


def _split(text: str, separator: str) -> list[str]:
    """Split outside brackets."""
    parts = [""]
    depth = 0
    for character in text:
        if character in "[<":
            depth += 1
        elif character in "]>":
            depth -= 1
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]
