"""Mending a model's near misses, as a step before exact validation.

Two kinds are mended. A number, list or object sent as text is decoded, once, where the schema cannot take the text.
A null for an optional argument that cannot be null, which strict mode forces a model to send, is dropped.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from jsonschema_rs import ValidationError, ValidationErrorKind

from agent_runtime.registry.errors import InvalidArguments
from agent_runtime.registry.schema.subschemas import Json, Path
from agent_runtime.registry.schema.validation import Schema, as_data

_ROUNDS = 4  # Decoding an object can lay bare near misses inside it.
_MAX_MENDS = 200  # Each costs a validation.
_NOT_JSON = object()


def repair(schema: Schema, args: Json) -> Json:
    """Changes `args`, which must be the caller's own copy."""
    decoded: set[Path] = set()
    for _ in range(_ROUNDS):
        if schema.validator.is_valid(args):
            break
        misses = {tuple(error.instance_path) for error in _wrong_types(schema.validator.iter_errors(args))}
        places = sorted(misses - decoded - {()}, key=len, reverse=True)[:_MAX_MENDS]
        if not [path for path in places if _mend(schema, args, path)]:
            break
        decoded.update(places)
    return args


def _wrong_types(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    kinds = ValidationErrorKind
    for error in errors:
        if isinstance(error.kind, kinds.AnyOf | kinds.OneOfNotValid):
            yield from _wrong_types(inner for branch in error.kind.context for inner in branch)
        elif isinstance(error.kind, kinds.Type | kinds.Enum | kinds.Constant):
            yield error


def _mend(schema: Schema, args: Json, path: Path) -> bool:
    """Try the one change that fits this place, and undo it unless the place is then free of faults."""
    holder: Any = args
    for step in path[:-1]:
        holder = holder[_key_in(holder, step)]
    key = _key_in(holder, path[-1])
    value = holder[key]
    if value is None and isinstance(holder, dict):
        del holder[key]
        if not any(_misses(error, path) for error in schema.validator.iter_errors(args)):
            return True
    elif isinstance(value, str):
        meant = _decode(value)
        if meant is _NOT_JSON:
            return False
        holder[key] = meant
        if not _refuses_type(schema.validator.iter_errors(args), path):
            return True
    holder[key] = value
    return False


def _key_in(holder: Any, step: str | int) -> str | int:
    if isinstance(holder, list):
        return step
    return str(step)


def _misses(error: ValidationError, path: Path) -> bool:
    required = isinstance(error.kind, ValidationErrorKind.Required)
    return required and (*error.instance_path, getattr(error.kind, "property", None)) == path


def _refuses_type(errors: Iterable[ValidationError], path: Path) -> bool:
    for error in errors:
        if isinstance(error.kind, ValidationErrorKind.AnyOf | ValidationErrorKind.OneOfNotValid):
            if all(_refuses_type(branch, path) for branch in error.kind.context):
                return True
        elif tuple(error.instance_path) == path and any(_wrong_types([error])):
            return True
    return False


def _decode(text: str) -> Any:
    try:
        value = json.loads({"True": "true", "False": "false"}.get(text, text))
        if isinstance(value, str):
            return _NOT_JSON
        return as_data("", {"value": value})["value"]
    except (ValueError, RecursionError, InvalidArguments):
        return _NOT_JSON
