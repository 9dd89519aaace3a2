"""The factory of a `defaultdict`. No code is stored: only the name of a type, or the value that it always returns."""

import builtins
import collections
import copy
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from agent_runtime.checkpointers.codec import classes
from agent_runtime.checkpointers.errors import Unreadable

_SCALARS = (bool, int, float, str, bytes, Decimal)
_SEQUENCES = (list, tuple, set, frozenset, collections.deque)
_MAPPINGS = (dict, collections.Counter, collections.OrderedDict, collections.defaultdict)
_TYPES: dict[str, type] = {cls.__name__: cls for cls in (*_SCALARS, *_SEQUENCES, *_MAPPINGS)}


class Constant:
    """A factory that gives a fresh copy of one value."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __call__(self) -> Any:
        return copy.deepcopy(self.value)

    def __repr__(self) -> str:
        return f"lambda: {self.value!r}"


def describe(factory: Any) -> list[Any] | None:
    """None if what it returns may depend on something that is not stored."""
    if factory is None:
        return ["none", None]
    if _is_known_type(factory):
        return ["type", factory.__name__]
    if isinstance(factory, type) and classes.is_allowed(factory):
        return ["class", classes.remember(factory)]
    if not _is_constant(factory):
        return None
    try:
        value = factory()
    except Exception:
        return None
    if not _is_plain(value):
        return None
    return ["constant", value]


def rebuild(description: list[Any]) -> Callable[[], Any] | None:
    kind, detail = description
    if kind == "none":
        return None
    if kind == "type":
        return _TYPES[detail]
    if kind == "constant":
        return Constant(detail)
    cls = classes.find(detail)
    if cls is None:
        raise Unreadable(classes.not_imported(detail))
    return cls


def _is_constant(factory: Any) -> bool:
    """Whether calling it has no effect, and always gives the same."""
    if type(factory) is Constant:
        return True
    if type(factory) is partial:
        arguments = [*factory.args, *factory.keywords.values()]
        return _is_known_type(factory.func) and all(_is_known_type(one) or _is_plain(one) for one in arguments)
    if type(factory) is not FunctionType or factory.__closure__ or factory.__defaults__ or factory.__kwdefaults__:
        return False
    return _names_only_types(factory.__code__, factory.__globals__)


def _names_only_types(code: CodeType, scope: dict[str, Any]) -> bool:
    """`co_names` has every global, attribute and import that the code uses."""
    for name in code.co_names:
        # A name that is not a global or a built-in is an attribute, as in `collections.Counter`.
        meaning = scope.get(name, getattr(builtins, name, _TYPES.get(name)))
        if meaning is not collections and (name not in _TYPES or meaning is not _TYPES[name]):
            return False
    return all(_names_only_types(inner, scope) for inner in code.co_consts if isinstance(inner, CodeType))


def _is_known_type(value: Any) -> bool:
    return any(value is cls for cls in _TYPES.values())


def _is_plain(value: Any) -> bool:
    cls = type(value)
    if cls in _MAPPINGS:
        return all(map(_is_plain, value.items()))
    if cls in _SEQUENCES:
        return all(map(_is_plain, value))
    return value is None or cls in _SCALARS
