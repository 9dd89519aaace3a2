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
    if packed is None:
        return None
    return Copy(items, packed)


def leads(earlier: Copy | None, live: Copy | None) -> bool:
    """Whether the list that `live` was just taken of starts with the elements of `earlier`, unchanged."""
    if earlier is None or live is None:
        return False
    whole = live.packed.obj
    assert isinstance(whole, bytes)
    header_size = len(whole) - len(live.packed)
    return whole.startswith(_joined(earlier), header_size)


def extend(earlier: Copy | None, items: list[Any]) -> Copy | None:
    """For a list whose elements nobody can have edited: the copy, if it starts with the very same objects."""
    if earlier is None or len(items) < len(earlier.items) or not all(map(is_, items, earlier.items)):
        return None
    added = _pack(items[len(earlier.items) :])
    if added is None:
        return None
    return Copy(items, added, (earlier.earlier, earlier.packed))


def _joined(copy: Copy) -> bytes | memoryview:
    """The bytes of all its elements, oldest part first."""
    if copy.earlier is None:
        return copy.packed
    parts = [copy.packed]
    rest: Parts = copy.earlier
    while rest:
        rest, part = rest
        parts.append(part)
    return b"".join(reversed(parts))


def _pack(items: list[Any]) -> memoryview | None:
    views = list(items)
    for at, item in enumerate(views):
        cls = type(item)
        if classes.is_message(cls):
            views[at] = [id(cls), item.__dict__, item.__pydantic_extra__]
    try:
        packed = ormsgpack.packb(views, default=_view, option=EXACT)
    except TypeError:
        return None
    # Without the array's header, the copy of a list that has only grown starts with the copy from before.
    return memoryview(packed)[_array_header_size(len(views)) :]


def _array_header_size(count: int) -> int:
    """In msgpack, for an array of this many elements."""
    if count < 16:
        return 1
    if count < 2**16:
        return 3
    return 5


def _view(value: Any) -> Any:
    cls = type(value)
    if classes.is_model(cls):
        return [id(cls), classes.fields_of(value), len(value.__pydantic_fields_set__)]
    if classes.is_allowed(cls):
        return [id(cls), classes.fields_of(value)]
    if cls is Arguments:
        return [id(cls), value.name, value.arguments]
    if cls in (tuple, set, frozenset):
        return [id(cls), list(value)]
    if cls is int or cls.__module__.partition(".")[0] in _WHOLE_IN_REPR:
        return [id(cls), repr(value)]
    raise TypeError
