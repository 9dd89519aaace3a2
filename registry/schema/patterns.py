"""Patterns as JavaScript and Python both read them, in the stricter form that the validator needs.

Both take a brace that counts nothing for a brace, and `\\<` for `<`. The validator refuses the first, and takes the
second for the start of a word.
"""

import copy
import re
from functools import lru_cache

import jsonschema_rs

from agent_runtime.registry.schema.subschemas import Json, walk

_ESCAPE = r"\\[pPux]\{[^}]*\}|\\."
_OUTSIDE_A_SET = re.compile(
    rf"{_ESCAPE}|(?P<set>\[\^?(?:\[:\w+:\]|\\.|[^\]\\])*+\])|\{{\d*,?\d*\}}(?<!\{{\}})|[{{}}\]]", re.DOTALL
)
_INSIDE_A_SET = re.compile(rf"\\[dDsSwW]-|-\\[dDsSwW]|\[:\w+:\]|{_ESCAPE}|[\[&~]|(?<=-)-", re.DOTALL)
_MEANS_SOMETHING = r"\^$.|?*+()[]{}-"


def made_strict(schema: Json) -> Json:
    """The schema itself, if none of its patterns needs a change."""
    if all(_strict(pattern) == pattern for _, node in walk(schema) for pattern in _patterns_of(node)):
        return schema
    schema = copy.deepcopy(schema)
    for _, node in walk(schema):
        if isinstance(node.get("pattern"), str):
            node["pattern"] = _strict(node["pattern"])
        if isinstance(node.get("patternProperties"), dict):
            node["patternProperties"] = {_strict(key): child for key, child in node["patternProperties"].items()}
    return schema


@lru_cache(maxsize=1000)
def is_usable(pattern: str) -> bool:
    try:
        jsonschema_rs.Draft202012Validator({"pattern": _strict(pattern)})
    except ValueError:
        return False
    return True


def _patterns_of(node: Json) -> list[str]:
    by_pattern = node.get("patternProperties")
    found = [node.get("pattern"), *(by_pattern if isinstance(by_pattern, dict) else ())]
    return [pattern for pattern in found if isinstance(pattern, str)]


def _strict(pattern: str) -> str:
    return _OUTSIDE_A_SET.sub(_outside_a_set, pattern)


def _outside_a_set(part: re.Match[str]) -> str:
    if part["set"]:
        return f"[{_INSIDE_A_SET.sub(_inside_a_set, part[0][1:])}"
    return _literal(part[0])


def _inside_a_set(part: re.Match[str]) -> str:
    text = part[0]
    if len(text) == 3 and "-" in text:  # No range begins or ends at \w, so this hyphen is a hyphen.
        return text.replace("-", r"\x2d")
    if text == r"\b":
        return r"\x08"
    if len(text) == 1:  # Doubled, these would join or subtract sets.
        return rf"\x{ord(text):02x}"
    return _literal(text)


def _literal(text: str) -> str:
    if len(text) == 1:
        return f"\\{text}"
    is_sign = len(text) == 2 and not (text[1].isascii() and text[1].isalnum())
    if is_sign and text[1] not in _MEANS_SOMETHING:
        return rf"\x{ord(text[1]):02x}" if text[1].isascii() else text[1]
    return text
