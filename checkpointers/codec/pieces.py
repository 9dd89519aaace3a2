"""Pieces: the parts of values that are stored once a thread, under the hash of their content.

A piece is a long text, a large value, or a list. A list or a text is stored as its difference from an earlier one, its
`base`, which is what keeps a growing conversation linear. A piece is never changed once written.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import ormsgpack
from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Integer,
    LargeBinary,
    bindparam,
    func,
    literal_column,
    select,
)

from agent_runtime.checkpointers.codec.encoding import parse
from agent_runtime.checkpointers.db import encryption
from agent_runtime.checkpointers.db.statements import NewRow, Upsert
from agent_runtime.checkpointers.db.tables import pieces
from agent_runtime.checkpointers.errors import MISSING_PIECE, Unreadable

DIGEST_BYTES = 16

_BATCH = 5000
_NEW = Upsert(pieces)

Step = bytes | list[int]  # One new element, or the [start, stop] of a stretch of the base's elements.


class Piece(NamedTuple):
    content: bytes | list[Step]  # For a text with a base: the stretch that is replaced, and what replaces it.
    refs: list[bytes]  # The pieces that the content points at.
    base: bytes | None = None


def rows(new: Mapping[bytes, Piece]) -> list[NewRow]:
    return [
        NewRow(_NEW, {"digest": digest, "base": piece.base, "data": ormsgpack.packb([piece.content, piece.refs])})
        for digest, piece in new.items()
    ]


def load(connection: Connection, thread: int, digests: Iterable[bytes], into: dict[bytes, Piece]) -> None:
    """Add these pieces to `into`, with all that they depend on."""
    wanted = list(set(digests) - into.keys())
    query = _WITH_BASES
    while wanted:
        found = _fetch(connection, thread, query, wanted)
        if not all(digest in found for digest in wanted):
            raise Unreadable(MISSING_PIECE)
        into.update(found)
        bases = {piece.base for piece in found.values() if piece.base and piece.base not in into}
        refs = (ref for piece in found.values() for ref in piece.refs if ref not in into)
        wanted = list({*bases, *refs})
        query = _WITH_BASES if bases else _ALONE


def _fetch(connection: Connection, thread: int, query: Executable, digests: list[bytes]) -> dict[bytes, Piece]:
    found = {}
    for start in range(0, len(digests), _BATCH):
        where = {"thread": thread, **_among(query, digests[start : start + _BATCH])}
        for digest, base, data in connection.execute(query, where).all():
            if data is not None:
                found[digest] = read(data, base)
    return found


def _among(query: Executable, digests: list[bytes]) -> dict[str, Any]:
    if query is _WITH_BASES:
        return {"digests": digests}
    cipher = encryption.active.get()
    if cipher:
        digests = [cipher.hide(digest) for digest in digests]
    width = len(digests[0])
    return {"joined": b"".join(digests), "width": width, "last": width * (len(digests) - 1)}


def read(data: bytes, base: bytes | None) -> Piece:
    content, refs = parse(data)
    return Piece(content, refs, base)


def _with_bases() -> Executable:
    def column_of(digest: ColumnElement[bytes], name: str) -> ColumnElement[bytes]:
        # A look-up for each row rather than a join, which Postgres may plan as a scan of the thread for each link.
        piece = pieces.alias()
        return select(piece.c[name]).where(piece.c.thread == thread, piece.c.digest == digest).scalar_subquery()

    thread = bindparam("thread", type_=pieces.c.thread.type)
    chain = (
        select(pieces.c.digest, pieces.c.base)
        .where(pieces.c.thread == thread, pieces.c.digest.in_(bindparam("digests", expanding=True)))
        .cte(recursive=True)
    )
    chain = chain.union(select(chain.c.base, column_of(chain.c.base, "base")).where(chain.c.base.is_not(None)))
    return select(chain.c.digest, chain.c.base, column_of(chain.c.digest, "data"))


def _alone() -> Executable:
    """The digests come as one value, which is cut up here: a parameter for each costs more than the look-up."""
    width = bindparam("width", type_=Integer)
    places = select(literal_column("0", Integer).label("at")).cte(recursive=True)
    places = places.union_all(select(places.c.at + width).where(places.c.at < bindparam("last", type_=Integer)))
    digests = select(func.substr(bindparam("joined", type_=LargeBinary), places.c.at + 1, width))
    return select(pieces.c.digest, pieces.c.base, pieces.c.data).where(
        pieces.c.thread == bindparam("thread"), pieces.c.digest.in_(digests)
    )


_WITH_BASES = _with_bases()
_ALONE = _alone()
