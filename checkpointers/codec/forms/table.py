"""Which form a value takes, and what rebuilds each. Stored data chooses among these rebuilders, and no other code."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from agent_runtime.checkpointers.codec.forms import arrays, columns, containers, frames, times
from agent_runtime.checkpointers.codec.forms.form import Form, Loss
from agent_runtime.checkpointers.errors import Unreadable

TakeApart = Callable[[Any], Form | Loss | None]  # None if the value has no form here. It may raise `NoForm`.

_REBUILDERS: dict[str, Any] = {
    **containers.REBUILDERS,
    **times.REBUILDERS,
    **arrays.REBUILDERS,
    **columns.REBUILDERS,
    **frames.REBUILDERS,
}


def exact(value: Any) -> Form | Loss | None:
    library = _library_of(value.__class__)
    if library == "pandas":
        return frames.take_apart(value)
    if library == "numpy":
        return arrays.take_apart(value)
    return containers.take_apart(value) or times.take_apart(value) or containers.take_subclass_apart(value)


def for_result(value: Any) -> Form | Loss | None:
    """A tool's caller gets plain data for NumPy's scalars and pandas' values, which it can pass on as JSON."""
    library = _library_of(value.__class__)
    if library is None:
        return containers.take_apart(value) or times.take_apart(value)
    if library == "numpy" and arrays.is_plain_array(value):
        return arrays.take_apart(value)
    return None


def rebuild(name: str, header: Any, content: Any) -> Any:
    try:
        return _REBUILDERS[name](header, content)
    except ImportError as error:
        raise Unreadable(
            f"The stored state holds a value ({name}) that needs a library which is not installed here: {error}. "
            "Install it, as in the program that stored the value."
        ) from None


@lru_cache(maxsize=256)
def _library_of(cls: type) -> str | None:
    packages = {base.__module__.partition(".")[0] for base in cls.__mro__}
    for library in ("pandas", "numpy"):
        if library in packages:
            return library
    return None
