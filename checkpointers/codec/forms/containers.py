"""The containers of `collections`, and subclasses of the plain types."""

from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from functools import lru_cache
from typing import Any

from agent_runtime.checkpointers.codec import classes
from agent_runtime.checkpointers.codec.forms import factories
from agent_runtime.checkpointers.codec.forms.form import Form, Loss

_OPAQUE_FACTORY = (
    "the factory of this defaultdict depends on code that is not stored, so it comes back as a plain dict. "
    "Use a type such as list, or a function that returns a constant, such as lambda: 0."
)


def take_apart(value: Any) -> Form | Loss | None:
    cls = type(value)
    if cls is Counter:
        return Form("Counter", None, dict(value))
    if cls is OrderedDict:
        return Form("OrderedDict", None, dict(value))
    if cls is deque:
        return Form("deque", value.maxlen, list(value))
    if cls is defaultdict:
        factory = factories.describe(value.default_factory)
        if factory is None:
            return Loss(_OPAQUE_FACTORY)
        return Form("defaultdict", factory, dict(value))
    return None


def take_row_apart(row: Any) -> Form:
    """For a named tuple whose class no module holds, such as a row from `DataFrame.itertuples()`."""
    return Form("namedtuple", [classes.remember(type(row)), type(row).__name__], classes.fields_of(row))


def take_subclass_apart(value: Any) -> Form | Loss | None:
    """Its attributes are never stored: an SDK's object that is a dict underneath may keep an API key in one."""
    cls = type(value)
    if cls in classes.PLAIN_TYPES or not isinstance(value, (*classes.PLAIN_TYPES, deque)):
        return None
    if classes.is_of_library(cls.__module__):  # Such as the text of a message, or a graph's output.
        return None
    base = classes.plain_base(cls)
    if base is None or getattr(value, "__dict__", None):
        return Loss(
            f"a {cls.__module__}.{cls.__qualname__} comes back as its plain built-in type, without its methods or "
            "attributes. Use a dataclass or a pydantic model."
        )
    return Form("subclass", classes.remember(cls), _as_base(base, value))


def _as_base(base: Any, value: Any) -> Any:
    """Through the built-in type's own methods, since a subclass may show something other than what it holds."""
    if base is dict:
        return dict(dict.items(value))
    if base in (list, tuple, set, frozenset):
        return base(base.__iter__(value))
    (plain,) = base.__getnewargs__(value)
    return plain


def _subclass(name: str, content: Any) -> Any:
    """No code of the class runs. If the program no longer has it, the plain value is all there is."""
    cls: Any = classes.find_subclass(name)
    base: Any = cls and classes.plain_base(cls)
    if base is None or not isinstance(content, base):
        return content
    if not issubclass(cls, dict | list | set):
        return base.__new__(cls, content)
    value = base.__new__(cls)
    base.__init__(value, content)
    return value


def _row(names: list[str], fields: dict[str, Any]) -> Any:
    stored_name, name = names
    cls: Any = classes.find(stored_name)
    if cls is None or getattr(cls, "_fields", None) != tuple(fields):
        cls = _row_class(stored_name, name, tuple(fields))
    return classes.rebuild(cls, fields)


@lru_cache(maxsize=256)
def _row_class(stored_name: str, name: str, fields: tuple[str, ...]) -> Any:
    """`namedtuple` takes only identifiers. The class keeps its stored name, so that a row is stored again as it was."""
    module, _, path = stored_name.partition(":")
    cls = namedtuple(name, fields, rename=True, module=module)  # type: ignore[misc]
    cls.__qualname__ = path
    return cls


REBUILDERS = {
    "Counter": lambda _, items: Counter(items),
    "OrderedDict": lambda _, items: OrderedDict(items),
    "deque": lambda maxlen, items: deque(items, maxlen),
    "defaultdict": lambda factory, items: defaultdict(factories.rebuild(factory), items),
    "subclass": _subclass,
    "namedtuple": _row,
}
