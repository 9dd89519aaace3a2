"""Plain JSON data from what callers pass, within limits of size and nesting."""

import math
import sys
from collections.abc import Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from numbers import Number
from typing import Any
from uuid import UUID


class NotData(ValueError):
    """A value is not JSON data, or is past a limit."""


def plain(value: Any, *, max_depth: int, max_size: int) -> Any:
    """A private copy made of JSON's types. Size counts the characters of texts, and 8 for each value."""
    size = 0

    def copy(item: Any, path: tuple[str | int, ...]) -> Any:
        nonlocal size
        cls = type(item)
        size += 8
        if cls is str:
            size += len(item)
        if size > max_size:
            raise NotData(f"larger than the limit of {max_size:,} characters")
        if cls is str:
            if not item.isascii() and item != item.encode(errors="ignore").decode():
                raise NotData(f"not valid Unicode at {place(path)}")
            return item
        if item is None or cls is bool or cls is int:
            return item
        if cls is float or cls is Decimal:
            if not math.isfinite(item):
                raise NotData(f"not a finite number at {place(path)}")
            return item
        if len(path) >= max_depth:
            raise NotData(f"nested deeper than the limit of {max_depth} levels")
        if isinstance(item, Mapping):
            return {copy(str(key), path): copy(part, (*path, str(key))) for key, part in item.items()}
        if isinstance(item, list | tuple):
            return [copy(part, (*path, at)) for at, part in enumerate(item)]
        if isinstance(item, set | frozenset) and not all(_hashes_alike_everywhere(part) for part in item):
            # Its order differs from process to process, and a call is known by its arguments.
            return sorted((copy(part, (*path, at)) for at, part in enumerate(item)), key=repr)
        return copy(_jsonable(item, path), path)

    return copy(value, ())


def place(path: Sequence[str | int]) -> str:
    """A path as people write it: `items[0].price`."""
    text = ""
    for step in path:
        if isinstance(step, int):
            text += f"[{step}]"
        else:
            text += f".{step}"
    return text.removeprefix(".") or "the top level"


def as_list(value: Any) -> list[Any]:
    """For a place that takes one value or a list of them."""
    if isinstance(value, list):
        return value
    return [value]


def _hashes_alike_everywhere(item: Any) -> bool:
    """Sets of these, filled alike, have one order. They are not sorted, since 0.1.0 recorded calls in that order."""
    if isinstance(item, tuple | frozenset):
        return all(_hashes_alike_everywhere(part) for part in item)
    return isinstance(item, Number | UUID | timedelta)


def _jsonable(item: Any, path: Sequence[str | int]) -> Any:
    from pydantic_core import to_jsonable_python

    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(item, numpy.generic) and item.dtype.kind in "biuf":
        converted = item.item()
        if type(converted) is not type(item):  # Python has nothing for a long double.
            return converted
    try:
        converted = to_jsonable_python(item)
    except ValueError:
        converted = item
    if type(converted) is type(item):
        raise NotData(f"not JSON data at {place(path)}, which holds a {type(item).__name__}")
    return converted
