"""A fingerprint of what a task or subgraph is given. It is the same in any process, and before and after storage.

Only the fingerprint is stored, since a task may be handed a secret.
"""

import dataclasses
import hashlib
import inspect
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

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.errors import Unstorable

_MAX_DEPTH = 40
_KNOWN_BY_TEXT = (str, Number, UUID, PurePath, date, time, timedelta, Enum)


def fingerprint(value: Any) -> bytes:
    return hashlib.blake2b(repr(_shape(value, (), package=None)).encode(), digest_size=8).digest()


def _shape(value: Any, around: tuple[int, ...], *, package: str | None) -> Any:
    """Nested lists of plain values.

    `around` holds the ids of the containers that `value` is in, and `package` is that of the object around it, if any.
    """
    if value is None or type(value) in (str, int, float, bool, bytes):
        return value
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).isoformat()
    if isinstance(value, _KNOWN_BY_TEXT):
        return str(value)
    if hasattr(type(value), "__array__"):
        return _whole_array(value)
    if id(value) in around or len(around) > _MAX_DEPTH or isinstance(value, Runnable | type):
        return type(value).__name__
    inside = (*around, id(value))

    def shape(part: Any) -> Any:
        return _shape(part, inside, package=package)

    if isinstance(value, BaseMessage):  # Without its id, which LangGraph fills in later, at random.
        calls = [[call["name"], call["args"]] for call in vars(value).get("tool_calls", ())]
        return [value.type, shape(value.content), shape(calls)]
    if isinstance(value, Mapping):
        pairs = [[repr(shape(key)), shape(item)] for key, item in list(value.items())]
        return sorted(pairs, key=lambda pair: pair[0])
    if isinstance(value, Set):
        return sorted(repr(shape(item)) for item in list(value))
    if isinstance(value, list | tuple | deque):
        return [shape(item) for item in list(value)]
    if isinstance(value, BaseModel):
        return shape({**dict(value), **(value.__pydantic_private__ or {})})
    if dataclasses.is_dataclass(value):
        return shape({field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)})
    own_package = type(value).__module__.partition(".")[0]
    # What an object holds of other libraries, such as a lock or a connection, changes from one time to the next.
    if callable(value) or package not in (None, own_package):
        return type(value).__name__
    attributes = _attributes(value)
    if not attributes and " at 0x" not in repr(value):
        return repr(value)
    return [type(value).__name__, _shape(attributes, inside, package=own_package)]


def _whole_array(value: Any) -> bytes | str:
    """The text of a large array or DataFrame shows only its ends."""
    try:
        return hashlib.blake2b(dump(value)).digest()
    except Unstorable:
        return str(value)


def _attributes(value: Any) -> dict[str, Any]:
    slots = [name for name, member in inspect.getmembers_static(type(value)) if inspect.ismemberdescriptor(member)]
    found = {name: getattr(value, name, None) for name in slots} | dict(getattr(value, "__dict__", {}))
    # A client's private attributes are its changing state. An order's are the order.
    is_resource = any(hasattr(type(value), name) for name in ("close", "aclose", "__enter__", "__aenter__"))
    hidden = "_" if is_resource else "__"
    return {name: item for name, item in found.items() if not name.startswith(hidden)}
