"""Generic pydantic models, such as `Page[Item]`. No module holds such a class, so it is stored as how to make it."""

import operator
import types
import typing
from datetime import date, datetime
from decimal import Decimal
from functools import reduce
from typing import Any
from uuid import UUID

from agent_runtime.checkpointers.codec import classes

_TYPES: dict[str, Any] = {cls.__name__: cls for cls in (*classes.PLAIN_TYPES, bool, date, datetime, Decimal, UUID)}
_TYPES |= {"None": types.NoneType, "Any": Any, "...": ...}
_NAMES = {id(meaning): name for name, meaning in _TYPES.items()}

Reference = str | list[Any]  # A class's name, or a generic model's origin, its own name and its arguments.


def reference_to(cls: Any) -> Reference:
    metadata = cls.__pydantic_generic_metadata__
    if metadata["origin"] is None:
        return classes.remember(cls)
    return [classes.remember(metadata["origin"]), cls.__name__, [_describe(one) for one in metadata["args"]]]


def find(reference: Reference) -> type | None:
    """Where an argument cannot be made again, the origin serves: nothing is validated, and pydantic finds it equal."""
    if isinstance(reference, str):
        return classes.find(reference)
    origin_name, name, described = reference
    origin: Any = classes.find(origin_name)
    if origin is None or not classes.is_model(origin):
        return None
    try:
        made: type = origin[tuple(map(_rebuild, described))]
    except (LookupError, TypeError):
        return classes.parametrized(origin, name)
    return made


def _describe(argument: Any) -> list[Any]:
    if id(argument) in _NAMES:
        return ["type", _NAMES[id(argument)]]
    origin, inner = typing.get_origin(argument), typing.get_args(argument)
    if origin in (typing.Union, types.UnionType):
        return ["union", [_describe(one) for one in inner]]
    if origin is typing.Literal and all(type(one) in (str, int, bool) for one in inner):
        return ["literal", list(inner)]
    if id(origin) in _NAMES:
        return ["alias", [_describe(one) for one in (origin, *inner)]]
    if isinstance(argument, type) and classes.is_model(argument):
        return ["class", reference_to(argument)]
    if isinstance(argument, type) and classes.is_allowed(argument):
        return ["class", classes.remember(argument)]
    return ["unknown", None]


def _rebuild(described: list[Any]) -> Any:
    """Never gives text, which pydantic would evaluate as a forward reference."""
    kind, detail = described
    if kind == "type":
        return _TYPES[detail]
    if kind == "union":
        return reduce(operator.or_, map(_rebuild, detail))
    if kind == "literal":
        return typing.Literal[tuple(detail)]
    if kind == "alias":
        origin, *inner = map(_rebuild, detail)
        return origin[tuple(inner)]
    if kind == "class":
        cls = find(detail)
        if cls is not None:
            return cls
    raise LookupError(kind)
