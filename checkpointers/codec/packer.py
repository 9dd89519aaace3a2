"""Values to bytes, with long texts and lists set aside as pieces."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

import ormsgpack

from agent_runtime.checkpointers.codec import change_detection, classes, generics, lists, splices
from agent_runtime.checkpointers.codec.change_detection import Copy
from agent_runtime.checkpointers.codec.encoding import CONTAINERS, Arguments, Tag, join, standard_serializer
from agent_runtime.checkpointers.codec.forms import containers, table
from agent_runtime.checkpointers.codec.forms.form import Form, Loss, NoForm
from agent_runtime.checkpointers.codec.lists import Path, StoredList
from agent_runtime.checkpointers.codec.pieces import Piece
from agent_runtime.checkpointers.codec.splices import StoredText
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.errors import Unstorable

MAX_DEPTH = 100
_LONG_TEXT = 200
_LARGE_VALUE = 400
_LONG_LIST = 8
_LARGE_DICT = 16
_OTHER_BASES = 3
_PLAIN: tuple[Any, ...] = (str, int, float, bytes, list, dict)  # An instance of a subclass is stored as one of these.
_STANDARD_MODULES = {
    "builtins",
    "datetime",
    "decimal",
    "ipaddress",
    "langgraph",
    "numpy",
    "pathlib",
    "re",
    "uuid",
    "zoneinfo",
}


class Packer:
    """Packs the values of one write.

    `known` and `known_texts` hold what the thread has stored, by where it stood. `lists`, `stored_texts` and
    `needed_pieces` then give what this write adds. Without `known`, nothing is set aside and a packed value is whole.
    """

    def __init__(
        self,
        known: Mapping[Path, StoredList] | None = None,
        known_texts: Mapping[Path, StoredText] | None = None,
        *,
        substitute: Callable[[Any], Any] | None = None,
        take_apart: table.TakeApart = table.exact,
    ) -> None:
        self.lists: dict[Path, StoredList] = {}
        self.unedited = False  # Set by a caller who knows that no stored element has been edited in place.
        self._known = known
        self._known_texts = known_texts or {}
        self._texts: dict[Path, StoredText] = {}
        self._substitute = substitute
        self._take_apart = take_apart
        self._pieces: dict[bytes, Piece] = {}
        self._refs: list[bytes] = []
        self._roots: list[bytes] = []
        # The lists that grew in this write, by the ids of their new elements, which are held so as to keep their ids.
        self._ends: dict[tuple[int, ...], tuple[bytes, list[Any]]] = {}

    def pack(self, value: Any, path: Path = ()) -> bytes:
        body, refs = self._bytes(value, path, 0)
        if self._known is not None and len(body) > _LARGE_VALUE:
            body = ormsgpack.packb(self._set_aside(Tag.VALUE_PIECE, body, refs))
            refs = self._refs[-1:]
        self._roots += refs
        return join(body, refs)

    def pack_channel(self, value: Any, path: Path) -> bytes:
        """`pack`, for a checkpoint's value. A conversation will grow, so even a short one is stored as a list."""
        if type(value) is not list or not value or not classes.is_message(type(value[0])):
            return self.pack(value, path)
        body = ormsgpack.packb(self._list(Tag.LIST_PIECE, list(value), path, 0))
        return join(body, [self._refs.pop()])

    def pack_update(self, value: Any, path: Path) -> bytes:
        """`pack`, for what a task wrote. If that is what a list in this same write has gained, it is stored once."""
        if type(value) is list:
            end = self._ends.get(tuple(map(id, value)))
            if end is not None:
                digest, _ = end
                pointer = ormsgpack.Ext(Tag.LIST_END, digest + len(value).to_bytes(4))
                return join(ormsgpack.packb(pointer), [digest])
        return self.pack(value, path)

    def needed_pieces(self) -> dict[bytes, Piece]:
        """Leaves out the pieces of elements that turned out to be stored already."""
        needed: dict[bytes, Piece] = {}
        wanted = [*self._roots, *(stored.digest for stored in self.lists.values())]
        while wanted:
            digest = wanted.pop()
            if digest in needed or digest not in self._pieces:
                continue
            piece = self._pieces[digest]
            needed[digest] = piece
            wanted += piece.refs
            if piece.base:
                wanted.append(piece.base)
        return needed

    def stored_texts(self) -> list[tuple[Path, StoredText]]:
        """Those that are sure to be stored once `needed_pieces` are."""
        if not self._texts:
            return []
        left_out = self._pieces.keys() - self.needed_pieces().keys()
        return [(place, stored) for place, stored in self._texts.items() if stored.digest not in left_out]

    def _bytes(self, value: Any, path: Path, depth: int) -> tuple[bytes, list[bytes]]:
        outer = self._refs
        self._refs = []
        try:
            return ormsgpack.packb(self._node(value, path, depth)), self._refs
        finally:
            self._refs = outer

    def _node(self, value: Any, path: Path, depth: int) -> Any:
        cls = type(value)
        if cls is str:
            return self._text(value, path)
        if value is None or cls in (bool, float):
            return value
        if cls is int:
            if -(2**63) <= value < 2**64:
                return value
            return ormsgpack.Ext(Tag.INTEGER, value.to_bytes(value.bit_length() // 8 + 1, signed=True))
        if cls is bytes:
            if self._known is not None and len(value) >= splices.LONG:
                return self._spliced(Tag.BYTES_PIECE, value, path)
            return value
        if depth >= MAX_DEPTH:
            raise Unstorable(f"Cannot store {_place(path[:4])}: it holds itself, or nests over {MAX_DEPTH} deep.")
        if cls is list:
            if self._known is not None and len(value) >= _LONG_LIST:
                return self._list(Tag.LIST_PIECE, list(value), path, depth)
            return [self._node(item, (*path, at), depth + 1) for at, item in enumerate(value)]
        if cls is dict:
            return self._dict(value, path, depth)
        return self._other(value, path, depth)

    def _text(self, text: str, path: Path) -> Any:
        if self._known is not None and len(text) >= _LONG_TEXT:
            data = text.encode(errors="surrogatepass")
            if len(data) >= splices.LONG:
                return self._spliced(Tag.TEXT_PIECE, data, path)
            return self._set_aside(Tag.TEXT_PIECE, data, [])
        if _is_unicode(text):
            return text
        return ormsgpack.Ext(Tag.TEXT, text.encode(errors="surrogatepass"))

    def _dict(self, value: dict[Any, Any], path: Path, depth: int) -> Any:
        if self._known is not None and len(value) >= _LARGE_DICT:
            return self._list(Tag.DICT_PIECE, [[key, item] for key, item in value.items()], path, depth)
        for key in value:
            if type(key) is not str or not (key.isascii() or _is_unicode(key)):
                self._check_keys(value, path)
                return self._tagged(Tag.CONTAINER, "dict", [[key, item] for key, item in value.items()], path, depth)
        nodes = {}
        for key, item in value.items():
            if type(item) is str and len(item) < _LONG_TEXT and item.isascii():
                nodes[key] = item  # The commonest case, which is spared two calls.
            else:
                nodes[key] = self._node(item, (*path, key), depth + 1)
        return nodes

    def _other(self, value: Any, path: Path, depth: int) -> Any:
        cls = type(value)
        if classes.is_allowed(cls):
            try:
                return self._object(value, path, depth)
            except Unstorable:
                text = _model_json(value)
                if text is None:
                    raise
                return self._tagged(Tag.MODEL_JSON, classes.remember(cls), text, path, depth)
        if cls is Arguments:
            return self._tagged(Tag.ARGUMENTS, value.name, value.arguments, path, depth)
        form = self._form_of(value, path)
        if form is not None:
            return self._packed_form(form, path, depth)
        if isinstance(value, tuple | set | frozenset | deque):
            name = next(name for name, container in CONTAINERS.items() if isinstance(value, container))
            items = list(value)
            if "set" in name:  # Its order differs from process to process, and equal values must give equal bytes.
                items.sort(key=repr)
                self._check_keys(items, path)
            return self._tagged(Tag.CONTAINER, name, items, path, depth)
        for plain in _PLAIN:
            if isinstance(value, plain):
                return self._node(plain(value), path, depth)
        if isinstance(value, BaseException):
            return self._text(repr(value), path)
        standard = _standard(value)
        if standard is not None:
            return ormsgpack.Ext(Tag.STANDARD, ormsgpack.packb(standard))
        if self._substitute is not None:
            return self._node(self._substitute(value), path, depth + 1)
        if hasattr(value, "get_secret_value"):
            raise Unstorable(f"Cannot store {_place(path)}: it is a secret. Keep secrets out of the graph's state.")
        raise Unstorable(
            f"Cannot store {_place(path)}: {cls.__module__}.{cls.__qualname__} has no stored form. "
            "Use plain data, a dataclass or a pydantic model."
        )

    def _object(self, value: Any, path: Path, depth: int) -> Any:
        cls = type(value)
        if not classes.is_message(cls) and classes.is_model(cls):
            fields = self._node(classes.fields_of(value), path, depth + 1)
            parts = [generics.reference_to(cls), fields, classes.unset_fields(value)]
            return ormsgpack.Ext(Tag.MODEL, ormsgpack.packb(parts))
        if isinstance(value, tuple) and classes.is_loose_row(cls):
            return self._packed_form(containers.take_row_apart(value), path, depth)
        undeclared = classes.undeclared_attributes(value)
        if undeclared and self._known is not None:
            _warn_once(
                _place(path[:2]),
                f"{cls.__qualname__}.{undeclared[0]} is no field, so it is not stored, and only __post_init__ can set "
                "it again. If it changes, declare it with field(init=False).",
            )
        return self._tagged(Tag.OBJECT, classes.remember(cls), classes.fields_of(value), path, depth)

    def _form_of(self, value: Any, path: Path) -> Form | None:
        try:
            form = self._take_apart(value)
        except NoForm as cause:
            if self._substitute is not None:
                return None
            raise Unstorable(f"Cannot store {_place(path)}: {cause}") from None
        if not isinstance(form, Loss):
            return form
        if self._known is not None:
            _warn_once(_place(path[:2]), form.cause_and_fix)
        return None

    def _check_keys(self, keys: Iterable[Any], path: Path) -> None:
        """A key that came back as a plain dict, list or set would make the whole state unloadable."""
        for key in keys:
            if isinstance(key, tuple | frozenset):
                self._check_keys(key, path)
            elif isinstance(key, dict | list | set) and not isinstance(self._take_apart(key), Form):
                raise Unstorable(
                    f"Cannot store {_place(path)}: a {type(key).__qualname__} is a key or a member of a set there, and "
                    "would come back unhashable. Use a tuple or a frozen dataclass."
                )

    def _packed_form(self, form: Form, path: Path, depth: int) -> ormsgpack.Ext:
        known, self._known = self._known, None  # Nothing of the header is set aside, since the path is the content's.
        try:
            header = self._node(form.header, path, depth + 1)
        finally:
            self._known = known
        content = self._node(form.content, path, depth + 1)
        return ormsgpack.Ext(Tag.FORM, ormsgpack.packb([form.name, header, content]))

    def _tagged(self, tag: Tag, name: str, content: Any, path: Path, depth: int) -> ormsgpack.Ext:
        return ormsgpack.Ext(tag, ormsgpack.packb([name, self._node(content, path, depth + 1)]))

    def _set_aside(self, tag: Tag, content: bytes, refs: list[bytes]) -> ormsgpack.Ext:
        digest = splices.digest_of(content)
        self._pieces[digest] = Piece(content, list(dict.fromkeys(refs)))
        self._refs.append(digest)
        return ormsgpack.Ext(tag, digest)

    def _spliced(self, tag: Tag, data: bytes, path: Path) -> ormsgpack.Ext:
        places = splices.places_of(path)
        found = [self._texts.get(place) or self._known_texts.get(place) for place in places]
        stored, piece = splices.store(data, [base for base in found if base is not None])
        if piece is not None:
            self._pieces.setdefault(stored.digest, piece)
        self._texts.update(dict.fromkeys(places, stored))
        self._refs.append(stored.digest)
        return ormsgpack.Ext(tag, stored.digest)

    def _list(self, tag: Tag, items: list[Any], path: Path, depth: int) -> ormsgpack.Ext:
        bases = self._bases(path)
        # Copied before it is encoded: if another thread edits an element meanwhile, the next write still notices.
        copy, grown = self._copy_and_compare(items, bases)
        start = grown.count if grown else 0
        encoded = [self._element(tag, items[at], path, at, depth + 1) for at in range(start, len(items))]
        if grown:
            stored, piece = lists.extend(grown, encoded, copy)
        else:
            stored, piece = lists.differ(encoded, copy, bases)
        if piece is not None:
            self._pieces.setdefault(stored.digest, piece)
        if grown and encoded and tag is Tag.LIST_PIECE and not depth:
            self._ends[tuple(map(id, items[start:]))] = stored.digest, items
        self.lists[path] = stored
        self._refs.append(stored.digest)
        return ormsgpack.Ext(tag, stored.digest)

    def _copy_and_compare(self, items: list[Any], bases: list[StoredList]) -> tuple[Copy | None, StoredList | None]:
        """A copy of the items, and the largest base from which they have only grown."""
        if self.unedited and bases:
            copy = change_detection.extend(bases[0].copy, items)
            if copy is not None:
                return copy, bases[0]
        copy = change_detection.take(items)
        unchanged = [base for base in bases if change_detection.leads(base.copy, copy)]
        return copy, max(unchanged, key=lambda base: base.size, default=None)

    def _element(self, tag: Tag, item: Any, path: Path, at: int, depth: int) -> tuple[bytes, list[bytes]]:
        if tag is Tag.LIST_PIECE:
            return self._bytes(item, (*path, at), depth)
        if type(item[0]) is not str:
            self._check_keys(item[:1], path)
        key, key_refs = self._bytes(item[0], path, depth)
        value, value_refs = self._bytes(item[1], (*path, str(item[0])), depth)
        return b"\x92" + key + value, key_refs + value_refs  # 0x92 opens a msgpack array of two.

    def _bases(self, path: Path) -> list[StoredList]:
        """The list that stood here, and the latest that went by the same name elsewhere, as in a subgraph's input."""
        assert self._known is not None
        others = [stored for where, stored in self._known.items() if where[-1:] == path[-1:] and where != path]
        latest_others = list(reversed(others[-_OTHER_BASES:]))
        here = self._known.get(path)
        if here is None:
            return latest_others
        return [here, *latest_others]


def dump(value: Any) -> bytes:
    """A value packed whole, with no pieces."""
    return Packer().pack(value)


def dump_quickly(value: Any) -> bytes:
    """`dump`, for a value that is nearly always plain data."""
    try:
        return join(ormsgpack.packb(value, option=change_detection.EXACT & ~ormsgpack.OPT_NON_STR_KEYS), [])
    except TypeError:
        return dump(value)


def storable(
    value: Any, substitute: Callable[[Any], Any], last_resort: Callable[[Any], Any], *, is_result: bool = False
) -> Any:
    """The value as it will read back, with a substitute for each part that has no stored form.

    `is_result` is for what a tool gives its caller: see `table.for_result`.
    """
    if value is None or type(value) is str:
        return value
    packer = Packer(substitute=substitute, take_apart=table.for_result if is_result else table.exact)
    try:
        # Packed inside a few lists, to leave room for the levels that a graph's state will put round it.
        return load(packer.pack([[[[value]]]]))[0][0][0][0]
    except Exception:
        return last_resort(value)


@lru_cache(maxsize=256)
def _warn_once(place: str, cause_and_fix: str) -> None:
    warnings.warn(f"After a resume, something in {place} will differ: {cause_and_fix}", stacklevel=1)


def _is_unicode(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def _standard(value: Any) -> tuple[str, bytes] | None:
    """The value as LangGraph's serializer writes it, if that would read back as the same type."""
    if type(value).__module__.partition(".")[0] not in _STANDARD_MODULES:
        return None
    serializer = standard_serializer()
    try:
        data = serializer.dumps_typed(value)
    except TypeError:
        return None
    if type(serializer.loads_typed(data)) is not type(value):
        return None
    return data


def _model_json(value: Any) -> str | None:
    """Pydantic's JSON for a model, if it reads back equal: a masked secret, for one, does not."""
    try:
        text: str = value.model_dump_json(by_alias=True, round_trip=True)
        if type(value).model_validate_json(text) == value:
            return text
        return None
    except (AttributeError, ValueError, TypeError, RecursionError):
        return None


def _place(path: Path) -> str:
    if len(path) <= 1:
        return "the value"
    return repr(".".join(map(str, path[1:])))
