"""A private copy of a list's elements, to tell cheaply whether they are unchanged since the list was stored.

Identity will not do, since a message can be edited in place, and nor will `==`, to which 1 is True. The copy is bytes,
made in one pass that runs mostly in C. It is never stored or read back, only compared.
"""

from operator import is_
from typing import Any, NamedTuple, TypeAlias

import ormsgpack

from agent_runtime.checkpointers.codec import classes
from agent_runtime.checkpointers.codec.encoding import Arguments

EXACT = (
    ormsgpack.OPT_NON_STR_KEYS
    | ormsgpack.OPT_PASSTHROUGH_BIG_INT
    | ormsgpack.OPT_PASSTHROUGH_DATACLASS
    | ormsgpack.OPT_PASSTHROUGH_DATETIME
    | ormsgpack.OPT_PASSTHROUGH_ENUM
    | ormsgpack.OPT_PASSTHROUGH_SUBCLASS
    | ormsgpack.OPT_PASSTHROUGH_TUPLE
    | ormsgpack.OPT_PASSTHROUGH_UUID
)
_WHOLE_IN_REPR = ("datetime", "decimal", "pathlib", "uuid")


class Copy(NamedTuple):
    items: list[Any]  # The elements themselves.
    packed: memoryview  # Of those that `earlier` does not cover.
    earlier: "Parts" = None


Parts: TypeAlias = "tuple[Parts, memoryview] | None"


def take(items: list[Any]) -> Copy | None:
    """None if some element cannot be copied like this. Such a list is encoded whole and compared that way."""
    packed = _pack(items)
    return None if packed is None else Copy(items, packed)


def leads(earlier: Copy | None, live: Copy | None) -> bool:
    """Whether the list that `live` was just taken of starts with the elements of `earlier`, unchanged."""
    if earlier is None or live is None:
        return False
    parts, rest = [earlier.packed], earlier.earlier
    while rest:
        rest, part = rest
        parts.append(part)
    whole = live.packed.obj
    assert isinstance(whole, bytes)
    return whole.startswith(b"".join(reversed(parts)) if parts[1:] else parts[0], len(whole) - len(live.packed))


def extend(earlier: Copy | None, items: list[Any]) -> Copy | None:
    """For a list whose elements nobody can have edited: the copy, if it starts with the very same objects."""
    if earlier is None or len(items) < len(earlier.items) or not all(map(is_, items, earlier.items)):
        return None
    added = _pack(items[len(earlier.items) :])
    return None if added is None else Copy(items, added, (earlier.earlier, earlier.packed))


def _pack(items: list[Any]) -> memoryview | None:
    views = [[id(type(e)), e.__dict__, e.__pydantic_extra__] if classes.is_message(type(e)) else e for e in items]
    try:
        packed = ormsgpack.packb(views, default=_view, option=EXACT)
    except TypeError:
        return None
    # Without the array's header, the copy of a list that has only grown starts with the copy from before.
    return memoryview(packed)[1 if len(views) < 16 else 3 if len(views) < 2**16 else 5 :]


def _view(value: Any) -> Any:
    cls = type(value)
    if classes.is_allowed(cls):
        return [id(cls), classes.fields_of(value)]
    if cls is Arguments:
        return [id(cls), value.name, value.arguments]
    if cls in (tuple, set, frozenset):
        return [id(cls), list(value)]
    if cls is int or cls.__module__.partition(".")[0] in _WHOLE_IN_REPR:
        return [id(cls), repr(value)]
    raise TypeError
