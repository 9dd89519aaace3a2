"""A whole thread in memory, as its rows. Forking, pruning and importing work on that, outside any write lock."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from sqlalchemy import Connection, Table, func, select

from agent_runtime.checkpointers.codec import pieces
from agent_runtime.checkpointers.codec.encoding import parse, split
from agent_runtime.checkpointers.db import migrations, tables, word_index
from agent_runtime.checkpointers.db.columns import DAMAGED
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import calls, checkpoints, gates, runs, writes
from agent_runtime.checkpointers.errors import DAMAGED_RECORD, MISSING_PIECE, Unreadable
from agent_runtime.checkpointers.graph import threads
from agent_runtime.checkpointers.runs import pending_records

Row: TypeAlias = dict[str, Any]

_BATCH = 500


@dataclass
class Bundle:
    rows: dict[Table, list[Row]] = field(default_factory=lambda: {table: [] for table in tables.of_threads})

    @property
    def run(self) -> Row | None:
        return next(iter(self.rows[runs]), None)

    def needed_pieces(self) -> set[bytes]:
        """Those that some other row leads to."""
        stored = {row["digest"]: row for row in self.rows[tables.pieces]}
        needed: set[bytes] = set()
        wanted = [ref for packed in self._values() for ref in split(packed)[1]]
        while wanted:
            digest = wanted.pop()
            if digest in needed:
                continue
            if digest not in stored:
                raise Unreadable(MISSING_PIECE)
            needed.add(digest)
            piece = pieces.read(stored[digest]["data"], stored[digest]["base"])
            wanted += piece.refs
            if piece.base:
                wanted.append(piece.base)
        return needed

    def drop_spare_pieces(self) -> None:
        needed = self.needed_pieces()
        self.rows[tables.pieces] = [row for row in self.rows[tables.pieces] if row["digest"] in needed]

    def _values(self) -> Iterator[bytes]:
        for row in self.rows[checkpoints]:
            yield from parse(row["data"])[1].values()
        for row in self.rows[writes]:
            yield from (packed for *_, packed in parse(row["data"])[2])
        for row in self.rows[calls]:
            yield from filter(None, (row["request"], row["result"]))
        yield from (row["result"] for row in self.rows[runs] if row["result"])


def read(connection: Connection, database: Database, key: int) -> Bundle:
    """Pieces are read last, so all that the other rows point at is there even if the thread is being written to."""
    bundle = Bundle()
    for table in sorted(tables.of_threads, key=lambda table: table is tables.pieces):
        if not migrations.has(table, database.format):
            continue
        query = migrations.for_format(select(table), database.format).where(table.c.thread == key)
        bundle.rows[table] = [row._asdict() for row in connection.execute(query.order_by(*table.primary_key)).all()]
    for rows in bundle.rows.values():
        if any(value is DAMAGED for row in rows for value in row.values()):
            raise Unreadable(DAMAGED_RECORD)
    return bundle


def create(connection: Connection, database: Database, thread_id: str, bundle: Bundle, origin: str) -> int | None:
    """Store it as a new thread, and return its key. None if the id is taken."""
    key = threads.hold(connection, database, thread_id, alone=True).key
    for table in (runs, checkpoints, writes, tables.thread_details):
        if connection.scalar(select(table.c.thread).where(table.c.thread == key).limit(1)):
            return None
    for run in bundle.rows[runs]:
        run["is_indexed"] = False
    for table, rows in bundle.rows.items():
        for start in range(0, len(rows), _BATCH):
            batch = [_for_thread(row, key) for row in rows[start : start + _BATCH]]
            connection.execute(table.insert(), batch)
    set_origin(connection, key, origin)
    return key


def _for_thread(row: Row, key: int) -> Row:
    """Without its `seq`, which the database gives anew."""
    return {name: value for name, value in row.items() if name != "seq"} | {"thread": key}


def origin(connection: Connection, thread_id: str) -> str | None:
    found: str | None = connection.scalar(
        select(tables.threads.c.origin).where(tables.threads.c.thread_id == thread_id)
    )
    return found


def set_origin(connection: Connection, key: int, origin: str) -> None:
    connection.execute(tables.threads.update().where(tables.threads.c.key == key).values(origin=origin))


def remove(connection: Connection, keys: list[int]) -> None:
    for table in tables.of_threads:
        connection.execute(table.delete().where(table.c.thread.in_(keys)))
    ids = select(tables.threads.c.thread_id).where(tables.threads.c.key.in_(keys))
    connection.execute(tables.chunks.delete().where(tables.chunks.c.thread_id.in_(ids)))
    word_index.remove(connection, keys)
    connection.execute(tables.threads.delete().where(tables.threads.c.key.in_(keys)))


def stamp(connection: Connection, database: Database, key: int) -> str:
    """Differs once anything of the thread has changed."""
    queries: list[Any] = [
        select(func.count(), func.max(checkpoints.c.seq), func.sum(func.length(checkpoints.c.data))).where(
            checkpoints.c.thread == key
        ),
        select(func.count(), func.max(writes.c.seq)).where(writes.c.thread == key),
        select(func.count(), func.count(gates.c.decided_at)).where(gates.c.thread == key),
        select(runs.c.status, runs.c.updated_at, runs.c.token, runs.c.role).where(runs.c.thread == key),
    ]
    facts = [tuple(connection.execute(query).first() or ()) for query in queries]
    for table in (tables.signals, tables.enqueued):
        if migrations.has(table, database.format):
            count = connection.scalar(select(func.count()).where(table.c.thread == key))
            if count:  # So a thread that has none keeps the stamp that it had in format 1.
                facts.append((table.name, count))
    if migrations.has(tables.audit, database.format):
        # An approval that needs several people is undecided till the last.
        for pending in pending_records.of_thread(connection, key, only_open=True):
            facts += [(pending.id, one["nonce"]) for one in pending.request.get("approvals", ())]
    return stamp_of(facts)


def stamp_of(facts: object) -> str:
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()
