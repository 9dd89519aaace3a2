"""Bytes back to values."""

import copy
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import ormsgpack
from sqlalchemy import Connection

from agent_runtime.checkpointers.codec import classes, generics, lists, pieces, splices
from agent_runtime.checkpointers.codec.encoding import CONTAINERS, Tag, split, standard_serializer
from agent_runtime.checkpointers.codec.forms import table
from agent_runtime.checkpointers.codec.lists import Path, StoredList
from agent_runtime.checkpointers.codec.pieces import Piece
from agent_runtime.checkpointers.codec.splices import StoredText
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import Unreadable

_OBJECT, _TEXT_PIECE = int(Tag.OBJECT), int(Tag.TEXT_PIECE)  # Most of what a long conversation holds.


class Unpacker:
    """Unpacks the values of one read: `fetch` their pieces inside the transaction, then `unpack` outside it.

    An instance of a class that is gone is an error, unless `lenient`, which gives its fields as a dict. So is a value
    whose library is not installed. That is for showing a run without the user's code; a graph never resumes from it.
    """

    def __init__(self, *, lenient: bool = False) -> None:
        self._lists: dict[int, tuple[Any, StoredList]] = {}  # By id; holding the value keeps its id from reuse.
        self._lenient = lenient
        self._pieces: dict[bytes, Piece] = {}
        self._rebuilders: dict[str, Callable[[dict[str, Any]], Any]] = {}
        self._failure: Exception | None = None

    def fetch(self, connection: Connection, thread: int, values: Iterable[bytes]) -> None:
        pieces.load(connection, thread, (ref for packed in values for ref in split(packed)[1]), self._pieces)

    def read_pieces(self, database: Database, thread: int, packed: bytes) -> None:
        """`fetch`, for a caller with no transaction. A value that is whole in itself needs none."""
        if split(packed)[1]:
            database.read(lambda connection: self.fetch(connection, thread, [packed]))

    def supply(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """In place of `fetch`, for pieces whose rows have been read already."""
        self._pieces |= {row["digest"]: pieces.read(row["data"], row["base"]) for row in rows}

    def unpack(self, packed: bytes) -> Any:
        self._failure = None
        try:
            return self._value(split(packed)[0])
        except (ValueError, TypeError) as error:
            if isinstance(self._failure, Unreadable):
                raise self._failure from None
            cause = self._failure or error
            raise Unreadable(f"A stored value cannot be rebuilt: {type(cause).__name__}: {cause}") from cause

    def lists_in(self, value: Any, path: Path) -> Iterator[tuple[Path, StoredList]]:
        """The stored lists in an unpacked value, by where they stand, as bases for the next write."""
        if id(value) in self._lists:
            yield path, self._lists[id(value)][1]
        parts = value
        if classes.is_allowed(type(value)):
            parts = classes.fields_of(value)
        if isinstance(parts, dict):
            for key, part in parts.items():
                yield from self.lists_in(part, (*path, str(key)))

    def texts_in(self, value: Any, path: Path) -> Iterator[tuple[Path, StoredText]]:
        """`lists_in`, for long texts. Of a list, only the last element is looked at, as the one that may be growing."""
        if type(value) in (str, bytes) and len(value) >= splices.LONG:
            data = value if type(value) is bytes else value.encode(errors="surrogatepass")
            digest = splices.digest_of(data)
            if digest in self._pieces:
                stored = splices.assemble(digest, self._pieces)
                yield from ((place, stored) for place in splices.places_of(path))
        elif type(value) is list and value:
            yield from self.texts_in(value[-1], (*path, len(value) - 1))
        elif classes.is_allowed(type(value)):
            yield from self.texts_in(classes.fields_of(value), path)
        elif isinstance(value, dict):
            for key, part in value.items():
                yield from self.texts_in(part, (*path, str(key)))

    def _value(self, body: bytes) -> Any:
        return ormsgpack.unpackb(body, ext_hook=self._guarded)

    def _guarded(self, tag: int, data: bytes) -> Any:
        try:
            if tag == _OBJECT:
                name, fields = ormsgpack.unpackb(data, ext_hook=self._guarded)
                return (self._rebuilders.get(name) or self._rebuilder(name))(fields)
            if tag == _TEXT_PIECE:
                text: Any = self._pieces[data].content
                if type(text) is not bytes:
                    text = splices.assemble(data, self._pieces).data
                return text.decode(errors="surrogatepass")
            return self._extension(tag, data)
        except Exception as error:
            self._failure = self._failure or error  # ormsgpack replaces it with a ValueError that says nothing.
            raise

    def _extension(self, tag: int, data: bytes) -> Any:
        if tag == Tag.VALUE_PIECE:
            return self._value(splices.assemble(data, self._pieces).data)
        if tag == Tag.MODEL:
            return self._model(*self._value(data))
        if tag == Tag.FORM:
            return self._form(*self._value(data))
        if tag == Tag.BYTES_PIECE:
            return splices.assemble(data, self._pieces).data
        if tag in (Tag.LIST_PIECE, Tag.DICT_PIECE):
            stored = lists.assemble(data, self._pieces)
            # 0xdd and a count open a msgpack array.
            items = self._value(b"".join([b"\xdd", len(stored.elements).to_bytes(4), *stored.elements]))
            value = items if tag == Tag.LIST_PIECE else self._container("dict", items)
            self._lists[id(value)] = value, stored
            return value
        if tag == Tag.LIST_END:
            elements = lists.assemble(data[:-4], self._pieces).elements
            return [self._value(element) for element in elements[-int.from_bytes(data[-4:]) :]]
        if tag == Tag.CONTAINER:
            return self._container(*self._value(data))
        if tag == Tag.TEXT:
            return data.decode(errors="surrogatepass")
        if tag == Tag.INTEGER:
            return int.from_bytes(data, signed=True)
        if tag == Tag.STANDARD:
            kind, content = ormsgpack.unpackb(data)
            value = standard_serializer().loads_typed((kind, content))
            if type(value).__module__ == "numpy":  # An array of format 1, which LangGraph gives read-only.
                return copy.copy(value)
            return value
        if tag == Tag.MODEL_JSON:
            name, text = self._value(data)
            cls = self._class(name)
            if not cls:
                return json.loads(text)
            return cls.model_validate_json(text)
        if tag == Tag.ARGUMENTS:
            name, arguments = self._value(data)
            cls = self._class(name)
            if not cls:
                return arguments
            return classes.construct(cls, arguments)
        raise ValueError(f"unknown tag {tag}")

    def _container(self, name: str, items: list[Any]) -> Any:
        try:
            return CONTAINERS[name](items)
        except TypeError:
            if not self._lenient:
                raise
        # A key's class is gone, and the dict of its fields cannot be a key.
        if name == "dict":
            return {str(key): value for key, value in items}
        return items

    def _model(self, reference: generics.Reference, fields: dict[str, Any], unset: list[str]) -> Any:
        if isinstance(reference, str):
            model = (self._rebuilders.get(reference) or self._rebuilder(reference))(fields)
        elif self._class(reference[0]):
            model = classes.rebuild(generics.find(reference) or self._class(reference[0]), fields)
        else:
            return fields
        if unset and classes.is_model(type(model)):
            model.__pydantic_fields_set__.difference_update(unset)
        return model

    def _form(self, name: str, header: Any, content: Any) -> Any:
        try:
            value = table.rebuild(name, header, content)
        except Unreadable:
            if not self._lenient:
                raise
            return content
        if id(content) in self._lists:
            self._lists[id(value)] = value, self._lists[id(content)][1]
        return value

    def _rebuilder(self, name: str) -> Callable[[dict[str, Any]], Any]:
        cls = self._class(name)
        self._rebuilders[name] = classes.rebuilder(cls) if cls else dict
        return self._rebuilders[name]

    def _class(self, name: str) -> Any:
        cls = classes.find(name)
        if cls is not None or self._lenient:
            return cls
        raise Unreadable(classes.not_imported(name))


def load(packed: bytes) -> Any:
    """A value that `packer.dump` packed."""
    return Unpacker(lenient=True).unpack(packed)
