"""The allow-list: which classes stored data may name, and how their instances are taken apart and rebuilt.

Allowed are pydantic models, dataclasses, enums and named tuples that the program has already imported, or that belong
to LangChain or LangGraph, and the program's own subclasses of the plain types. Stored data can therefore import no
other module and call no function of its choosing.
"""

import copy
import dataclasses
import inspect
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, lru_cache, partial, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

PLAIN_TYPES: tuple[type, ...] = (str, int, float, bytes, list, dict, tuple, set, frozenset)

_LIBRARIES = ("langchain_core.", "langchain.agents.", "langgraph.")
_SEND = "langgraph.types:Send"

# Classes met while storing. This is how one defined inside a function is found again.
_seen: weakref.WeakValueDictionary[str, type] = weakref.WeakValueDictionary()


def _remembered(test: Callable[[type], bool]) -> Callable[[type], bool]:
    return lru_cache(maxsize=256)(test)


@_remembered
def is_message(cls: type) -> bool:
    return cls.__module__.startswith("langchain_core.messages.") and is_model(cls)


@_remembered
def is_model(cls: type) -> bool:
    return hasattr(cls, "__pydantic_fields__") and not dataclasses.is_dataclass(cls)


@_remembered
def is_allowed(cls: type) -> bool:
    return (
        is_model(cls)
        or dataclasses.is_dataclass(cls)
        or issubclass(cls, Enum)
        or (issubclass(cls, tuple) and hasattr(cls, "_fields"))
        or _name(cls) == _SEND
    )


@_remembered
def is_loose_row(cls: type) -> bool:
    """Whether it is a plain named tuple that its module does not hold under its name."""
    if cls.__bases__ != (tuple,):
        return False
    holder: Any = sys.modules.get(cls.__module__)
    for name in cls.__qualname__.split("."):
        holder = inspect.getattr_static(holder, name, None)
    return holder is not cls


def is_of_library(module_name: str) -> bool:
    return module_name.startswith(_LIBRARIES)


def remember(cls: type) -> str:
    """The name under which instances of this class are stored."""
    name = _name(cls)
    _seen[name] = cls
    return name


def find(name: str) -> type | None:
    found = _look_up(name)
    if found is None and "[" in name:
        # A generic model that is stored by its name alone, as `Page[Item]`.
        origin = find(name.partition("[")[0])
        return origin and parametrized(origin, name.partition(":")[2])
    if found is not None and is_allowed(found):
        return found
    return None


def find_subclass(name: str) -> type | None:
    """`find`, for a subclass of a plain type."""
    found = _look_up(name)
    if found is not None and plain_base(found):
        return found
    return None


def plain_base(cls: type) -> type | None:
    """The plain type that this class only adds methods to. None if it may keep state in slots, or in C."""
    base = next((one for one in cls.__mro__ if one in PLAIN_TYPES), None)
    for one in cls.__mro__:
        if one in (base, object):
            continue
        slots = [member for member in vars(one).values() if inspect.ismemberdescriptor(member)]
        if slots or any(inspect.ismethoddescriptor(vars(one).get(name)) for name in ("__init__", "__repr__")):
            return None
    return base


def parametrized(origin: type, name: str) -> type:
    """The class of this name that the program has made from a generic model, or else that model."""
    subclasses: list[type] = origin.__subclasses__()
    return next((cls for cls in reversed(subclasses) if cls.__name__ == name), origin)


def not_imported(name: str) -> str:
    return (
        f"The stored state holds a {name}, but the program has imported no such pydantic model, dataclass, "
        "enum or named tuple. Import it before loading, or bring it back under that name."
    )


def _look_up(name: str) -> type | None:
    module_name, _, path = name.partition(":")
    module = sys.modules.get(module_name)
    if module is None and module_name in ("__main__", _script_name()):
        module = sys.modules["__main__"]
    # Another module's `__getattr__` is not asked, since it may import whatever it is asked for.
    attribute: Any = getattr if is_of_library(module_name) else inspect.getattr_static
    try:
        if module is None and is_of_library(module_name):
            module = import_module(module_name)
        found = None
        if module is sys.modules.get("__main__"):
            # A notebook's cell that runs again makes its classes anew, and the newest are meant.
            found = vars(module).get(path)
        found = found or _seen.get(name) or reduce(attribute, path.split("."), module)
    except ImportError:
        return None
    except AttributeError:
        found = module and _among_all_classes(module.__name__, path)
    if isinstance(found, type):
        return found
    return None


def _among_all_classes(module_name: str, path: str) -> type | None:
    """The newest class of this name, for one that its module does not hold, as when a function defines it."""
    found = None
    met = {id(object)}
    waiting = [object]
    for base in waiting:
        for cls in type.__subclasses__(base):
            if id(cls) in met:
                continue
            met.add(id(cls))
            waiting.append(cls)
            if cls.__qualname__ == path and cls.__module__ == module_name:
                found = cls
    if found is not None:
        remember(found)
    return found


def fields_of(value: Any) -> dict[str, Any]:
    cls = type(value)
    if isinstance(value, Enum):
        return {"value": value.value}
    if is_model(cls):
        known = cls.__pydantic_fields__
        if is_message(cls):  # Most of a message's fields are empty, and an empty one is its default.
            fields = {
                name: field
                for name, field in vars(value).items()
                if (field is not None or name == "id")  # An id's default is a new one.
                and name in known
                and (type(field) not in (dict, list) or field or name in ("content", "artifact"))
            }
        else:
            fields = {name: field for name, field in vars(value).items() if name in known}
        return fields | (value.__pydantic_extra__ or {})
    if dataclasses.is_dataclass(cls):
        return {
            field.name: getattr(value, field.name) for field in dataclasses.fields(cls) if hasattr(value, field.name)
        }
    return {name: getattr(value, name) for name in getattr(cls, "_fields", None) or cls.__slots__}


def undeclared_attributes(value: Any) -> list[str]:
    """Of a dataclass. They are not stored, since one may be a client or a key. A cached property is not counted."""
    cls = type(value)
    if not dataclasses.is_dataclass(cls):
        return []
    declared = {field.name for field in dataclasses.fields(cls)}
    others = [name for name in getattr(value, "__dict__", ()) if name not in declared and not name.startswith("_")]
    return [name for name in others if not isinstance(getattr(cls, name, None), cached_property)]


def unset_fields(model: Any) -> list[str]:
    """Those that hold their defaults because nobody gave them, which `model_dump(exclude_unset=True)` leaves out."""
    given = model.__pydantic_fields_set__
    return [name for name in type(model).__pydantic_fields__ if name not in given]


def rebuild(cls: Any, fields: dict[str, Any]) -> Any:
    """An instance with these fields. Validators and `__init__` do not run again, so the value comes back as it was."""
    if issubclass(cls, Enum):
        return cls(fields["value"])
    if is_model(cls):
        return cls.model_construct(**fields)
    if issubclass(cls, tuple):
        if tuple(fields) == getattr(cls, "_fields", None):
            return tuple.__new__(cls, fields.values())
        return cls(**fields)  # The class has changed since.
    instance = object.__new__(cls)
    if dataclasses.is_dataclass(cls):
        for field in dataclasses.fields(cls):
            if field.name in fields:
                continue
            # A field that the class has gained since takes its default.
            if field.default_factory is not dataclasses.MISSING:
                fields[field.name] = field.default_factory()
            elif field.default is not dataclasses.MISSING:
                fields[field.name] = field.default
    if hasattr(cls, "__post_init__") and cls.__post_init__.__code__.co_argcount == 1:
        # It may set attributes that are not fields. What it does to the fields it has done before, so that is undone.
        with suppress(Exception):  # One that parses a field, as text into a date, fails on its own result.
            _set(instance, {name: copy.copy(value) for name, value in fields.items()}).__post_init__()
    return _set(instance, fields)


def construct(cls: Any, arguments: dict[str, Any]) -> Any:
    """An instance from what the official savers keep of one. That has nested models as dicts, so it is validated."""
    if issubclass(cls, Enum):
        return cls(arguments["value"])
    if is_model(cls):
        fields = {name: value for name, value in arguments.items() if name not in cls.model_computed_fields}
        try:
            return cls.model_validate(fields, by_name=True)
        except ValueError:  # It was valid once. The official savers take it as it is too.
            return cls.model_construct(**fields)
    if dataclasses.is_dataclass(cls):
        return rebuild(cls, arguments)
    return cls(**arguments)


def rebuilder(cls: Any) -> Callable[[dict[str, Any]], Any]:
    """`rebuild` for one class. For messages it does by hand what `model_construct` does, in a tenth of the time."""
    if not is_message(cls) or cls.__pydantic_post_init__:
        return partial(rebuild, cls)
    return _message_rebuilder(cls)


@cache
def _message_rebuilder(cls: Any) -> Callable[[dict[str, Any]], Any]:
    required: set[str] = set()
    blank: dict[str, Any] = {}
    for name, field in cls.__pydantic_fields__.items():
        if field.is_required() or field.default_factory not in (None, dict, list):
            required.add(name)
            blank[name] = None
        else:
            blank[name] = field.get_default(call_default_factory=True)
    containers = [(name, value.copy) for name, value in blank.items() if isinstance(value, dict | list)]
    field_count = len(blank)
    new, put = object.__new__, object.__setattr__  # Looked up once, not for each message.

    def rebuild_message(fields: dict[str, Any]) -> Any:
        values = blank | fields
        given = set(fields)
        if len(values) != field_count or not required <= given:
            return cls.model_construct(**fields)
        for name, fresh in containers:
            if name not in given:
                values[name] = fresh()
        message = new(cls)
        put(message, "__dict__", values)
        put(message, "__pydantic_fields_set__", given)
        put(message, "__pydantic_extra__", {})
        put(message, "__pydantic_private__", None)
        return message

    return rebuild_message


def _set(instance: Any, fields: dict[str, Any]) -> Any:
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
    return instance


def _name(cls: type) -> str:
    module = cls.__module__
    if module == "__main__":
        # `python app.py` and `agent-runtime resume app.py` must agree on what a class in app.py is called.
        module = _script_name()
    return f"{module}:{cls.__qualname__}"


def _script_name() -> str:
    main = sys.modules.get("__main__")
    spec = getattr(main, "__spec__", None)
    if spec:
        return str(spec.name)
    return Path(getattr(main, "__file__", None) or "__main__").stem
