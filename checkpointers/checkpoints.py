"""Checkpoints and their pending writes, as rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ormsgpack
from sqlalchemy import Connection, Row, Select, bindparam, select

from agent_runtime.checkpointers.database import Database
from agent_runtime.checkpointers.errors import Unreadable
from agent_runtime.checkpointers.packer import Packer, dump
from agent_runtime.checkpointers.tables import checkpoints, threads, writes
from agent_runtime.checkpointers.threads import Thread, find
from agent_runtime.checkpointers.unpacker import Unpacker, load

_PAGE = 100

_ROWS = select(checkpoints, threads.c.thread_id).join(threads, threads.c.key == checkpoints.c.thread)
_THREAD_KEY = select(threads.c.key).where(threads.c.thread_id == bindparam("thread_id")).scalar_subquery()
_IN_NAMESPACE = _ROWS.where(checkpoints.c.thread == _THREAD_KEY.correlate(None), checkpoints.c.ns == bindparam("ns"))
_NEWEST = _IN_NAMESPACE.order_by(checkpoints.c.seq.desc()).limit(1)
_BY_ID = _IN_NAMESPACE.where(checkpoints.c.checkpoint_id == bindparam("checkpoint_id"))
_WRITES = (
    select(writes.c.data)
    .where(*(writes.c[name] == bindparam(name) for name in ("thread", "checkpoint_id", "ns")))
    .order_by(writes.c.seq)
)
_ADD_WRITES = writes.insert()


@dataclass(frozen=True, slots=True)
class Header:
    """A checkpoint whose channel values are still packed."""

    thread: int
    thread_id: str
    ns: str
    id: str
    parent_id: str | None
    seq: int
    fields: dict[str, Any]
    metadata: dict[str, Any]
    channels: dict[str, bytes]


@dataclass(frozen=True, slots=True)
class Saved:
    header: Header
    values: dict[str, Any]
    writes: list[tuple[str, str, Any]]


def put(
    thread: Thread,
    ns: str,
    parent_id: str | None,
    checkpoint: Mapping[str, Any],
    metadata: Mapping[str, Any],
    also: Callable[[Connection], None] | None = None,
) -> None:
    """Every channel is packed, changed or not, so an edit in place is stored even though no version shows it."""

    def pack(packer: Packer) -> bytes:
        fields = {name: value for name, value in checkpoint.items() if name not in ("id", "channel_values")}
        channels = {name: packer.pack(value, (ns, name)) for name, value in checkpoint["channel_values"].items()}
        return ormsgpack.packb([dump([fields, metadata]), channels])

    def insert(connection: Connection, key: int, data: bytes) -> None:
        row = {"thread": key, "ns": ns, "checkpoint_id": checkpoint["id"], "parent_id": parent_id, "data": data}
        connection.execute(
            thread.database.dialect.upsert(checkpoints, ("thread", "checkpoint_id", "ns"), ("data",)), row
        )
        if also:
            also(connection)

    if parent_id and not thread.knows_state:
        get(thread, ns, parent_id, lenient=True)
    thread.write(pack, insert)
    thread.knows_state = True


def put_writes(
    thread: Thread, ns: str, checkpoint_id: str, task_id: str, task_path: str, entries: Sequence[tuple[int, str, Any]]
) -> None:
    def pack(packer: Packer) -> bytes:
        packed = [[index, channel, packer.pack(value, (f"{ns} writes", channel))] for index, channel, value in entries]
        return ormsgpack.packb([task_path, task_id, packed])

    def insert(connection: Connection, key: int, data: bytes) -> None:
        connection.execute(_ADD_WRITES, {"thread": key, "ns": ns, "checkpoint_id": checkpoint_id, "data": data})

    thread.write(pack, insert)


def get(thread: Thread, ns: str, checkpoint_id: str | None, *, lenient: bool = False) -> Saved | None:
    """The checkpoint, or the newest. The thread remembers its lists, since the next write will build on them."""
    found = header(thread.database, thread.thread_id, ns, checkpoint_id)
    if found is None:
        return None
    unpacker = Unpacker(lenient=lenient)
    saved = read(thread.database, found, unpacker)
    thread.remember(found.thread, (p for name, v in saved.values.items() for p in unpacker.lists_in(v, (ns, name))))
    thread.knows_state = True
    return saved


def header(database: Database, thread_id: str, ns: str, checkpoint_id: str | None = None) -> Header | None:
    where = {"thread_id": thread_id, "ns": ns, "checkpoint_id": checkpoint_id}
    with database.about(thread_id):
        row = database.read(lambda connection: connection.execute(_BY_ID if checkpoint_id else _NEWEST, where).first())
        return _header(row) if row else None


def read(database: Database, found: Header, unpacker: Unpacker, only: Iterable[str] | None = None) -> Saved:
    """Unpack a checkpoint's values and pending writes, or those of `only` some channels."""
    wanted = None if only is None else set(only)
    channels = {name: packed for name, packed in found.channels.items() if wanted is None or name in wanted}

    def fetch(connection: Connection) -> list[tuple[str, str, bytes]]:
        batches = connection.scalars(_WRITES, {"thread": found.thread, "checkpoint_id": found.id, "ns": found.ns})
        pending = [write for write in _merged(batches) if wanted is None or write[1] in wanted]
        unpacker.fetch(connection, found.thread, [*channels.values(), *(packed for *_, packed in pending)])
        return pending

    with database.about(found.thread_id):
        pending = database.read(fetch)
        values = {name: unpacker.unpack(packed) for name, packed in channels.items()}
        return Saved(found, values, [(task, channel, unpacker.unpack(packed)) for task, channel, packed in pending])


def headers(
    database: Database,
    thread_id: str | None,
    ns: str | None,
    *,
    checkpoint_id: str | None = None,
    before: str | None = None,
) -> Iterator[Header]:
    """Newest first, a page at a time. Nothing is held between pages, so a reader may stop anywhere."""
    query: Select[*tuple[Any, ...]] = _ROWS.order_by(checkpoints.c.seq.desc())
    if thread_id is not None:
        query = query.where(checkpoints.c.thread == database.read(lambda connection: find(connection, thread_id)))
    if before is not None:
        # Looked for in every namespace: replaying a subgraph asks for what came before its parent's checkpoint.
        marks = _page(database, query.where(checkpoints.c.checkpoint_id == before))
        query = query.where(checkpoints.c.seq < marks[0].seq if marks else checkpoints.c.checkpoint_id < before)
    if ns is not None:
        query = query.where(checkpoints.c.ns == ns)
    if checkpoint_id is not None:
        query = query.where(checkpoints.c.checkpoint_id == checkpoint_id)
    page = _page(database, query)
    while page:
        yield from page
        page = _page(database, query.where(checkpoints.c.seq < page[-1].seq)) if len(page) == _PAGE else []


def _page(database: Database, query: Select[*tuple[Any, ...]]) -> list[Header]:
    return [_header(row) for row in database.read(lambda connection: connection.execute(query.limit(_PAGE)).all())]


def _header(row: Row[*tuple[Any, ...]]) -> Header:
    try:
        plain, channels = ormsgpack.unpackb(row.data)
    except (ValueError, TypeError):
        raise Unreadable("A checkpoint is damaged. Restore the database from a backup.") from None
    fields, metadata = load(plain)
    return Header(
        row.thread, row.thread_id, row.ns, row.checkpoint_id, row.parent_id, row.seq, fields, metadata, channels
    )


def _merged(batches: Iterable[bytes]) -> list[tuple[str, str, bytes]]:
    """LangGraph's rule: a task's first write at an index stands, but its special writes (negative) are replaced."""
    merged: dict[tuple[str, int], tuple[str, str, int, str, bytes]] = {}
    for batch in batches:
        task_path, task_id, entries = ormsgpack.unpackb(batch)
        for index, channel, packed in entries:
            if index < 0 or (task_id, index) not in merged:
                merged[task_id, index] = task_path, task_id, index, channel, packed
    return [(task_id, channel, packed) for _, task_id, _, channel, packed in sorted(merged.values())]
