"""Private copies of a list's elements, to tell cheaply which are unchanged since the list was stored.

Identity will not do, since a message can be edited in place. Copies share their strings with the original, so they
take little memory, and most of a comparison runs in C.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from agent_runtime.checkpointers import classes

_IMMUTABLE = (str, bytes, type(None))
_is_message: Callable[[type], bool] = lru_cache(maxsize=256)(classes.is_message)


class _Number:
    """Tells 1 from 1.0 and True, and 0.0 from -0.0, which `==` does not."""

    __slots__ = ("value",)

    def __init__(self, value: float) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return other is self.value or (type(other) is type(self.value) and repr(other) == repr(self.value))


class _Object:
    __slots__ = ("cls", "fields")

    def __init__(self, value: object) -> None:
        self.cls = type(value)
        self.fields = _copy(classes.fields_of(value))

    def __eq__(self, other: object) -> bool:
        return type(other) is self.cls and bool(self.fields == classes.fields_of(other))


class _Unknown:
    """Equal to nothing, so the element that holds it is encoded again and compared as bytes."""

    def __eq__(self, other: object) -> bool:
        return False


def views(elements: list[Any]) -> list[Any]:
    """The live elements, in the form that their copies have."""
    return [(type(e), e.__dict__, e.__pydantic_extra__) if _is_message(type(e)) else e for e in elements]


def copy(element: Any) -> Any:
    try:
        if _is_message(type(element)):
            return type(element), _copy(element.__dict__), _copy(element.__pydantic_extra__)
        return _copy(element)
    except RecursionError:  # The packer refuses it next, and says why.
        return _Unknown()


def lead(copies: list[Any], live: list[Any]) -> bool:
    """Whether the live list starts with just the elements that were copied."""
    try:
        return 0 < len(copies) <= len(live) and copies == live[: len(copies)]
    except (ValueError, TypeError):  # An array does not compare to a single truth value.
        return False


def _copy(value: Any) -> Any:
    cls = type(value)
    if cls in _IMMUTABLE:
        return value
    if cls is dict:
        return {key: _copy(item) for key, item in value.items()}
    if cls in (list, tuple):
        return cls(map(_copy, value))
    if cls in (int, float, bool):
        return _Number(value)
    return _Object(value) if classes.is_allowed(cls) else _Unknown()
