"""Values as LangGraph's official savers store them, read without the user's code and without running any."""

import json
from typing import Any

import ormsgpack
from langgraph.types import Send

from agent_runtime.checkpointers.codec import classes
from agent_runtime.checkpointers.codec.encoding import CONTAINERS, Arguments, standard_serializer
from agent_runtime.checkpointers.compat.langgraph_values import delta_snapshot
from agent_runtime.checkpointers.errors import Unreadable

_ONE_ARGUMENT, _ARGUMENTS, _KEYWORDS, _METHOD, _PYDANTIC_1, _PYDANTIC_2, _ARRAY, _SNAPSHOT, _TRANSCRIPT = range(9)
_STANDARD = ("datetime", "decimal", "ipaddress", "pathlib", "re", "uuid", "zoneinfo")
_MAX_REMEMBERED_BYTES = 200_000_000


class Reader:
    """For one thread. Each checkpoint repeats every message, so each is decoded once and then given again."""

    def __init__(self) -> None:
        self._decoded: dict[tuple[int, bytes], Any] = {}
        self._bytes = 0
        self._failure: Exception | None = None

    def value(self, kind: str | None, data: bytes | None) -> Any:
        self._failure = None
        try:
            return self._value(kind, bytes(data or b""))
        except (ValueError, TypeError) as error:
            cause = self._failure or error
            if isinstance(cause, Unreadable):
                raise cause from None
            raise Unreadable(f"A stored value cannot be read: {type(cause).__name__}.") from None

    def _value(self, kind: str | None, data: bytes) -> Any:
        if kind == "msgpack":
            return self._unpack(data)
        if kind in ("null", "bytes", "bytearray"):
            return {"null": None, "bytes": data, "bytearray": bytearray(data)}[kind]
        if kind == "json":
            return json.loads(data, object_hook=_without_classes)
        raise Unreadable(
            f"It holds a value of type {kind!r}, from a serializer that is not read here: pickle, encryption or a "
            "custom one. Copy the thread in Python, with the old saver's list() and this one's put() and put_writes()."
        )

    def _unpack(self, data: bytes) -> Any:
        return ormsgpack.unpackb(data, ext_hook=self._remembered, option=ormsgpack.OPT_NON_STR_KEYS)

    def _remembered(self, code: int, data: bytes) -> Any:
        found = self._decoded.get((code, data))
        if found is not None:
            return found
        try:
            found = self._extension(code, data)
        except Exception as error:
            self._failure = self._failure or error  # ormsgpack replaces it with a ValueError that says nothing.
            raise
        self._bytes += len(data)
        if self._bytes > _MAX_REMEMBERED_BYTES:
            self._decoded = {}
            self._bytes = 0
        self._decoded[code, data] = found
        return found

    def _extension(self, code: int, data: bytes) -> Any:
        if code == _SNAPSHOT:
            return delta_snapshot(self._unpack(data))
        if code == _ARRAY:
            return _standard(code, data, "numpy")
        if code > _PYDANTIC_2:
            raise Unreadable("It holds a TranscriptChannel, or a newer kind of value, which cannot be imported.")
        module, name, content, *_ = self._unpack(data)
        if module.partition(".")[0] in _STANDARD:
            return _standard(code, data, module)
        if module in ("builtins", "collections") and name in CONTAINERS:
            return CONTAINERS[name](content)
        if (module, name) == ("langgraph.types", "Send"):
            timeout = content[2] if len(content) > 2 else None
            return Send(*content[:2], timeout=timeout)
        if module.startswith("pydantic") and name.startswith("Secret"):
            raise Unreadable("Its state holds a secret in clear text, and secrets are not stored here.")
        if code in (_ARGUMENTS, _METHOD, _PYDANTIC_1):
            raise Unreadable(f"It holds a {module}.{name}, which has no stored form here.")
        return _instance(code, module, name, content)


def _instance(code: int, module: str, name: str, content: Any) -> Any:
    """Only a library's class is called. For any other, the arguments are kept until the program reads them."""
    arguments = {"value": content} if code == _ONE_ARGUMENT else content
    cls: Any = None
    if classes.is_of_library(module):
        cls = classes.find(f"{module}:{name}")
    if cls is None:
        return Arguments(f"{module}:{name}", arguments)
    if code == _PYDANTIC_2:
        try:
            return cls(**arguments)
        except ValueError:  # As the official savers do.
            return cls.model_construct(**arguments)
    if code == _ONE_ARGUMENT:
        return cls(content)
    return cls(**arguments)


def _standard(code: int, data: bytes, module: str) -> Any:
    value = standard_serializer().loads_typed(("msgpack", ormsgpack.packb(ormsgpack.Ext(code, data))))
    if type(value).__module__.partition(".")[0] != module.partition(".")[0]:
        raise Unreadable(f"It holds a value from {module} that cannot be rebuilt. Check that {module} is installed.")
    return value


def _without_classes(value: dict[str, Any]) -> Any:
    if value.get("lc") in (1, 2) and value.get("type") == "constructor":
        raise Unreadable(
            "It holds objects in LangGraph's early JSON form. Copy the thread in Python, with the old saver's list() "
            "and this one's put() and put_writes()."
        )
    return value
