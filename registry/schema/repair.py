"""Mending a model's near misses, as a step before exact validation.

Two kinds are mended. A number, list or object sent as text is decoded, once, where the schema cannot take the text.
A null for an optional argument that cannot be null, which strict mode forces a model to send, is dropped.
"""

import json
from collections.abc import Iterator
from typing import Any

from agent_runtime.registry.errors import InvalidArguments
from agent_runtime.registry.schema.faults import Fault, Search
from agent_runtime.registry.schema.subschemas import Json, Path
from agent_runtime.registry.schema.validation import Schema, as_data

_ROUNDS = 4  # Decoding an object can lay bare near misses inside it.
_MAX_FAULTS = 1000
_WRONG_TYPE = ("type", "enum", "const")
_NOT_JSON = object()


def repair(schema: Schema, args: Json) -> Json:
    """Changes `args`, which must be the caller's own copy."""
    search = Search(schema.parts, _MAX_FAULTS)
    tried: set[Path] = {()}
    for _ in range(_ROUNDS):
        misses = {fault.path for fault in _within(search.faults_in(args), set()) if fault.keyword in _WRONG_TYPE}
        earlier = {path: _holder_of(args, path)[path[-1]] for path in misses - tried}
        mended = [path for path in earlier if _mend(args, path)]
        if not mended:
            break
        tried |= misses
        still_wrong = _wrong_under_every_choice(search.faults_in(args), {})
        for path in still_wrong.intersection(mended):
            _holder_of(args, path)[path[-1]] = earlier[path]
    return args


def _within(faults: list[Fault], seen: set[Fault]) -> Iterator[Fault]:
    """Choices share their faults, so each is visited once."""
    for fault in faults:
        if fault not in seen:
            seen.add(fault)
            yield fault
            for choice in fault.choices:
                yield from _within(choice, seen)


def _wrong_under_every_choice(faults: list[Fault], known: dict[Fault, set[Path]]) -> set[Path]:
    """The places that have the wrong type, or lack a value."""
    places = set()
    for fault in faults:
        if fault.choices:
            if fault not in known:
                known[fault] = set.intersection(*(_wrong_under_every_choice(one, known) for one in fault.choices))
            places |= known[fault]
        elif fault.keyword in (*_WRONG_TYPE, "required"):
            places.add(fault.path)
    return places


def _holder_of(args: Json, path: Path) -> Any:
    holder: Any = args
    for step in path[:-1]:
        holder = holder[step]
    return holder


def _mend(args: Json, path: Path) -> bool:
    """Make the one change that fits this place, if there is one."""
    holder, key = _holder_of(args, path), path[-1]
    if holder[key] is None and isinstance(holder, dict):
        del holder[key]
        return True
    meant = _decode(holder[key]) if isinstance(holder[key], str) else _NOT_JSON
    if meant is _NOT_JSON:
        return False
    holder[key] = meant
    return True


def _decode(text: str) -> Any:
    try:
        value = json.loads({"True": "true", "False": "false"}.get(text, text))
        if isinstance(value, str):
            return _NOT_JSON
        return as_data("", {"value": value})["value"]
    except (ValueError, RecursionError, InvalidArguments):
        return _NOT_JSON
