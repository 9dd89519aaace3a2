"""A private copy of a list's elements, to tell cheaply whether they are unchanged since the list was stored.

Identity will not do, since a message can be edited in place, and nor will `==`, to which 1 is True. The copy is bytes,
made in one pass that runs mostly in C. It is never stored or read back, only compared.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import ormsgpack

from agent_runtime.checkpointers import classes

_EXACT = (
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
_is_message: Callable[[type], bool] = lru_cache(maxsize=256)(classes.is_message)


def take(elements: list[Any]) -> memoryview | None:
    """None if some element cannot be copied like this. Such a list is encoded whole and compared that way."""
    views = [[id(type(e)), e.__dict__, e.__pydantic_extra__] if _is_message(type(e)) else e for e in elements]
    try:
        packed = ormsgpack.packb(views, default=_view, option=_EXACT)
    except TypeError:
        return None
    # Without the array's header, the copy of a list that has only grown starts with the copy from before.
    return memoryview(packed)[1 if len(views) < 16 else 3 if len(views) < 2**16 else 5 :]


def leads(earlier: memoryview | None, live: memoryview | None) -> bool:
    if earlier is None or live is None:
        return False
    whole = live.obj
    assert isinstance(whole, bytes)
    return whole.startswith(earlier, len(whole) - len(live))


def _view(value: Any) -> Any:
    cls = type(value)
    if classes.is_allowed(cls):
        return [id(cls), classes.fields_of(value)]
    if cls in (tuple, set, frozenset):
        return [id(cls), list(value)]
    if cls is int or cls.__module__.partition(".")[0] in _WHOLE_IN_REPR:
        return [id(cls), repr(value)]
    raise TypeError
