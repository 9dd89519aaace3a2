"""Plain JSON data from what callers pass, within limits of size and nesting."""

import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from itertools import islice
from numbers import Number
from typing import Any
from uuid import UUID


class NotData(ValueError):
    """A value is not JSON data, or is past a limit."""


def plain(value: Any, *, max_depth: int, max_size: int) -> Any:
    """A private copy made of JSON's types. Size counts the characters of texts, and 8 for each value."""
    size = 0
    path: list[str | int] = []  # Of the item at hand.

    def copy(item: Any) -> Any:
        nonlocal size
        cls = type(item)
        size += 8 + len(item) if cls is str else 8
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
        if cls is dict or (cls is not list and isinstance(item, Mapping)):
            by_key = {}
            for key, part in item.items():
                name = copy(str(key))
                path.append(name)
                by_key[name] = copy(part)
                path.pop()
            return by_key
        if isinstance(item, list | tuple):
            return copy_items(item)
        if isinstance(item, set | frozenset) and not all(_hashes_alike_everywhere(part) for part in item):
            # Its order differs from process to process, and a call is known by its arguments.
            return sorted(copy_items(item), key=repr)
        return copy(_jsonable(item, path))

    def copy_items(items: Iterable[Any]) -> list[Any]:
        copies = []
        path.append(0)
        for at, item in enumerate(items):
            path[-1] = at
            copies.append(copy(item))
        path.pop()
        return copies

    return copy(value)


def place(path: Sequence[str | int]) -> str:
    """A path as people write it: `items[0].price`."""
    text = ""
    for step in path:
        if isinstance(step, int):
            text += f"[{step}]"
        else:
            text += f".{step}"
    return text.removeprefix(".") or "the top level"


def short(text: str, limit: int = 240) -> str:
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]} ... {text[-limit // 2 :]}"


def shown(value: Any) -> str:
    """A value for a message. Only its beginning is looked at, however large it is."""

    def beginning(part: Any, depth: int) -> Any:
        if isinstance(part, str):
            return short(part, 120)
        if isinstance(part, dict | list) and depth == 0:
            return "..."
        if isinstance(part, dict):
            return {short(key, 120): beginning(inner, depth - 1) for key, inner in islice(part.items(), 12)}
        if isinstance(part, list):
            return [beginning(inner, depth - 1) for inner in part[:12]] + ["..."] * (len(part) > 12)
        return part

    return short(json.dumps(beginning(value, 3), ensure_ascii=False, default=str))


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
