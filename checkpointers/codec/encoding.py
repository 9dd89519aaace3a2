"""The tags of the stored form: msgpack, with an extension type for all that msgpack cannot say."""

from collections import deque
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, Any

import ormsgpack

from agent_runtime.checkpointers.errors import DAMAGED_RECORD, Unreadable

if TYPE_CHECKING:
    from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer


class Tag(IntEnum):
    TEXT_PIECE = 0  # These four hold a piece's digest.
    VALUE_PIECE = 1
    LIST_PIECE = 2
    DICT_PIECE = 3
    TEXT = 4  # UTF-8 that holds a lone surrogate.
    INTEGER = 5  # Beyond 64 bits.
    CONTAINER = 6  # [a name in CONTAINERS, the items]
    OBJECT = 7  # [class name, fields]
    MODEL_JSON = 8  # [class name, pydantic's JSON], for a model with a field that only pydantic can write.
    STANDARD = 9  # [type, bytes] from LangGraph's serializer: dates, decimals, UUIDs, paths...
    ARGUMENTS = 10  # [class name, arguments], for an instance that was imported from an official saver.
    LIST_END = 11  # A list's digest, then how many of its last elements.
    # Since format 2:
    FORM = 12  # [name, header, content]: see forms/table.py.
    MODEL = 13  # [class reference, fields, those that were not set], where OBJECT would lose something.
    BYTES_PIECE = 14  # A piece's digest.


class Arguments:
    """An imported instance of a class that is not at hand, as its class's name and the arguments that make it."""

    def __init__(self, name: str, arguments: dict[str, Any]) -> None:
        self.name = name
        self.arguments = arguments

    def __repr__(self) -> str:
        return f"{self.name}({self.arguments!r})"


CONTAINERS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "deque": deque, "dict": dict}


def join(body: bytes, refs: list[bytes]) -> bytes:
    """A packed value: its msgpack, and the digests of the pieces that it points at."""
    return ormsgpack.packb([body, list(dict.fromkeys(refs))])


def parse(record: bytes) -> Any:
    try:
        return ormsgpack.unpackb(record)
    except (ValueError, TypeError):
        raise Unreadable(DAMAGED_RECORD) from None


def split(packed: bytes) -> tuple[bytes, list[bytes]]:
    body, refs = parse(packed)
    return body, refs


@cache
def standard_serializer() -> "JsonPlusSerializer":
    from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

    return JsonPlusSerializer(allowed_msgpack_modules=None)  # Only LangGraph's own list of safe types.
