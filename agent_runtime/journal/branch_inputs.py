"""A fingerprint of what a task or subgraph is given. It is the same in any process, and before and after storage.

Only the fingerprint is stored, since a task may be handed a secret.
"""

import dataclasses
import hashlib
from collections import deque
from collections.abc import Mapping, Set
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum
from numbers import Number
from pathlib import PurePath
from typing import Any
from uuid import UUID

from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable
from pydantic import BaseModel

_MAX_DEPTH = 40
_KNOWN_BY_TEXT = (str, Number, UUID, PurePath, date, time, timedelta, Enum)


def fingerprint(value: Any) -> bytes:
    return hashlib.blake2b(repr(_shape(value, (), in_object=False)).encode(), digest_size=8).digest()


def _shape(value: Any, around: tuple[int, ...], *, in_object: bool) -> Any:
    """Nested lists of plain values. `around` holds the ids of the containers that `value` is in."""
    if value is None or type(value) in (str, int, float, bool, bytes):
        return value
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).isoformat()
    if isinstance(value, _KNOWN_BY_TEXT) or hasattr(type(value), "__array__"):
        return str(value)
    if id(value) in around or len(around) > _MAX_DEPTH or isinstance(value, Runnable | type):
        return type(value).__name__
    inside = (*around, id(value))

    def shape(part: Any) -> Any:
        return _shape(part, inside, in_object=in_object)

    if isinstance(value, BaseMessage):  # Without its id, which LangGraph fills in later, at random.
        calls = [[call["name"], call["args"]] for call in vars(value).get("tool_calls", ())]
        return [value.type, shape(value.content), shape(calls)]
    if isinstance(value, Mapping):
        return sorted(([repr(shape(key)), shape(item)] for key, item in list(value.items())), key=lambda pair: pair[0])
    if isinstance(value, Set):
        return sorted(repr(shape(item)) for item in list(value))
    if isinstance(value, list | tuple | deque):
        return [shape(item) for item in list(value)]
    if isinstance(value, BaseModel):
        return shape(dict(value))
    if dataclasses.is_dataclass(value):
        return shape({field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)})
    if in_object or callable(value):
        return type(value).__name__
    # An order is told apart by its public attributes. The objects inside a client are left alone, since they change.
    public = {name: item for name, item in list(getattr(value, "__dict__", {}).items()) if not name.startswith("_")}
    return [type(value).__name__, _shape(public, inside, in_object=True)]
