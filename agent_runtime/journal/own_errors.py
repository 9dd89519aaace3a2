"""The exception of a plain tool or a branch, kept so that a node which runs again catches it, and takes the same path.

It comes back with its class, its arguments and its plain attributes. None of its class's code is run, and nothing is
imported for it.
"""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pydantic_core import InitErrorDetails, PydanticCustomError, ValidationError

from agent_runtime.context import failures
from agent_runtime.registry.schema.results import describe

_SCALARS = (bool, int, float, Decimal, type(None))
_MAX_FAULTS = 100


def kept(error: BaseException) -> dict[str, Any]:
    if isinstance(error, ValidationError):
        # Not their inputs, which hold the injected arguments too.
        faults = [[fault["type"], list(fault["loc"]), _plain(fault["msg"])] for fault in error.errors()[:_MAX_FAULTS]]
        return {"title": error.title, "faults": faults}
    attributes = {name: value for name, value in vars(error).items() if isinstance(value, (str, *_SCALARS))}
    stored: dict[str, Any] = {
        "classes": [_name(cls) for cls in type(error).__mro__ if issubclass(cls, Exception)],
        "args": [_plain(argument) for argument in error.args],
        "attributes": {name: _plain(value) for name, value in attributes.items()},
    }
    if isinstance(error, ExceptionGroup):
        stored |= {"args": [_plain(error.message)], "members": list(map(kept, error.exceptions[:_MAX_FAULTS]))}
    return stored


def rebuilt(stored: dict[str, Any]) -> Exception | None:
    """As the nearest of its classes that the program has now. None if there is none."""
    if "faults" in stored:
        faults = [
            InitErrorDetails(type=PydanticCustomError(kind, message), loc=tuple(place), input=None)
            for kind, place, message in stored["faults"]
        ]
        return ValidationError.from_exception_data(stored["title"], faults)
    known = {_name(cls): cls for cls in _descendants(Exception)}
    args = tuple(stored["args"])
    if "members" in stored:
        args += (list(map(rebuilt, stored["members"])),)
    for cls in (known[name] for name in stored["classes"] if name in known):
        base: Any = next(base for base in (OSError, ExceptionGroup, Exception) if issubclass(cls, base))
        with suppress(TypeError):  # A class that is written in C may have to be made in its own way.
            error: Exception = base.__new__(cls, *args)
            error.args = args
            vars(error).update(stored["attributes"])
            return error
    return None


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if type(value) is dict and all(type(key) is str for key in value):
        return {key: _plain(item) for key, item in value.items() if isinstance(item, (str, *_SCALARS))}
    return failures.without_secrets(describe(value), None)


def _name(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def _descendants(cls: type[Exception]) -> Iterator[type[Exception]]:
    """A class that was defined again, as in a notebook, comes after its older self."""
    yield cls
    for child in type.__subclasses__(cls):
        yield from _descendants(child)
