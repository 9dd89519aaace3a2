"""Storing a long text, or a long run of bytes, as its difference from an earlier one.

The piece keeps the digest of the whole, so nothing that points at it can tell how it is stored.
"""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from agent_runtime.checkpointers.codec.lists import Path
from agent_runtime.checkpointers.codec.pieces import DIGEST_BYTES, Piece
from agent_runtime.checkpointers.errors import DAMAGED_RECORD, Unreadable

LONG = 512  # A shorter one is always stored whole.

# What reading one more row costs, counted as bytes.
_ROW_COST = 512
_SPARE_COST = 16384
_GLANCE = 32


class StoredText(NamedTuple):
    """What is remembered of a stored text, to serve as the base of the next."""

    digest: bytes
    data: bytes
    chain: int  # The cost of reading it through the chain of differences.


def places_of(path: Path) -> tuple[Path, Path]:
    """A text is remembered by where it stands, and by its name alone, under which a write or a subgraph has it too."""
    return path, path[-1:]


def digest_of(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=DIGEST_BYTES).digest()


def store(data: bytes, bases: list[StoredText]) -> tuple[StoredText, Piece | None]:
    """The text, and its piece unless it is one of the bases."""
    for base in bases:
        if base.data == data:
            return base, None
    digest = digest_of(data)
    for base in bases:
        head, tail = _shared_ends(base.data, data)
        if head + tail < len(data) // 2:
            continue
        new = data[head : len(data) - tail]
        chain = base.chain + len(new) + _ROW_COST
        # A chain that has grown far beyond the text starts afresh, so reading stays in proportion to the text.
        if chain > 3 * len(data) + _SPARE_COST:
            break
        return StoredText(digest, data, chain), Piece([[head, len(base.data) - tail], new], [], base.digest)
    return StoredText(digest, data, len(data)), Piece(data, [])


def assemble(digest: bytes, pieces: Mapping[bytes, Piece]) -> StoredText:
    """Follow the chain back to a whole text. Each link replaces one stretch of its base."""
    links: list[Any] = []
    piece = pieces[digest]
    while piece.base is not None:
        if len(links) > len(pieces):
            raise Unreadable(DAMAGED_RECORD)
        links.append(piece.content)
        piece = pieces[piece.base]
    assert isinstance(piece.content, bytes)
    if not links:
        return StoredText(digest, piece.content, len(piece.content))
    data = bytearray(piece.content)
    chain = len(data)
    for (start, stop), new in reversed(links):
        data[start:stop] = new
        chain += len(new) + _ROW_COST
    return StoredText(digest, bytes(data), chain)


class RecentTexts:
    """The long texts that a thread has stored lately, by their places."""

    _MAX_PLACES = 256
    _MAX_BYTES = 32_000_000

    def __init__(self) -> None:
        self.by_place: dict[Path, StoredText] = {}
        self._bytes = 0

    def remember(self, texts: Iterable[tuple[Path, StoredText]]) -> None:
        for place, stored in texts:
            self._drop(place)
            self.by_place[place] = stored
            self._bytes += len(stored.data)
        # The last few stay whatever their size, since the largest texts are those that most need a base.
        while len(self.by_place) > self._MAX_PLACES or (self._bytes > self._MAX_BYTES and len(self.by_place) > 8):
            self._drop(next(iter(self.by_place)))

    def _drop(self, place: Path) -> None:
        if place in self.by_place:
            self._bytes -= len(self.by_place.pop(place).data)


def _shared_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """How many bytes the two have in common at their start, and then at their end."""
    if new.startswith(old):
        return len(old), 0
    if old[:_GLANCE] != new[:_GLANCE] and old[-_GLANCE:] != new[-_GLANCE:]:
        return 0, 0
    head = _shared_start(old, new)
    return head, _shared_start(old[head:][::-1], new[head:][::-1])


def _shared_start(old: bytes, new: bytes) -> int:
    same, at_most = 0, min(len(old), len(new))
    while same < at_most:
        middle = (same + at_most + 1) // 2
        if old[same:middle] == new[same:middle]:
            same = middle
        else:
            at_most = middle - 1
    return same
