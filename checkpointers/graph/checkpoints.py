"""Checkpoints and their pending writes, as rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import ormsgpack
from sqlalchemy import Connection, Row, Select, bindparam, select

from agent_runtime.checkpointers.codec.encoding import parse
from agent_runtime.checkpointers.codec.packer import Packer, dump_quickly
from agent_runtime.checkpointers.codec.unpacker import Unpacker, load
from agent_runtime.checkpointers.compat.langgraph_values import transcript_change
from agent_runtime.checkpointers.db.columns import pack_id, unpack_id
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.migrations import for_format
from agent_runtime.checkpointers.db.statements import NewRow, Upsert
from agent_runtime.checkpointers.db.tables import checkpoints, threads, writes
from agent_runtime.checkpointers.errors import StorageError, Unreadable
from agent_runtime.checkpointers.graph import transcripts
from agent_runtime.checkpointers.graph.threads import Address, Thread, find

_PAGE = 100

_ROWS = select(checkpoints, threads.c.thread_id, threads.c.revision).join(
    threads, threads.c.key == checkpoints.c.thread
)
_THREAD_KEY = select(threads.c.key).where(threads.c.thread_id == bindparam("thread_id")).scalar_subquery()
_IN_NAMESPACE = _ROWS.where(checkpoints.c.thread == _THREAD_KEY.correlate(None), checkpoints.c.ns == bindparam("ns"))
_NEWEST = _IN_NAMESPACE.order_by(checkpoints.c.seq.desc()).limit(1)
_BY_ID = _IN_NAMESPACE.where(checkpoints.c.checkpoint_id == bindparam("checkpoint_id"))
_WRITES = (
    select(writes.c.data)
    .where(*(writes.c[name] == bindparam(name) for name in ("thread", "checkpoint_id", "ns")))
    .order_by(writes.c.seq)
)
_STILL_THERE = select(checkpoints.c.seq).where(
    *(checkpoints.c[name] == bindparam(name) for name in ("thread", "checkpoint_id", "ns"))
)
_ADD_WRITES = Upsert(writes)
_PUT = Upsert(checkpoints, ("thread", "checkpoint_id", "ns"), ("data",))


@dataclass(frozen=True, slots=True)
class Header:
    """A checkpoint whose channel values are still packed."""

    thread: int
    revision: int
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


class Writes(NamedTuple):
    """What one task wrote."""

    ns: str
    checkpoint_id: str
    task_id: str
    task_path: str
    entries: Sequence[tuple[int, str, Any]]

    def row(self, packer: Packer) -> NewRow:
        packed = [
            [at, name, packer.pack_update(value, (f"{self.ns} writes", name))] for at, name, value in self.entries
        ]
        data = ormsgpack.packb([self.task_path, pack_id(self.task_id), packed])
        return NewRow(_ADD_WRITES, {"ns": self.ns, "checkpoint_id": self.checkpoint_id, "data": data})


class Point(NamedTuple):
    """A checkpoint that is to be stored."""

    ns: str
    parent_id: str | None
    checkpoint: Mapping[str, Any]
    metadata: Mapping[str, Any]
    turn: int | None = None
    unedited: bool = False  # No code that could edit a stored message in place has run since the last one.

    def rows(self, batches: Sequence[Writes], packer: Packer) -> list[NewRow]:
        """Every channel is packed, changed or not, so an edit in place is stored even though no version shows it."""
        checkpoint = self.checkpoint
        packer.unedited = self.unedited
        fields = {name: value for name, value in checkpoint.items() if name not in ("id", "channel_values")}
        values = checkpoint["channel_values"]
        assert not any(map(transcript_change, values.values())), "Only `put` can store a TranscriptChannel."
        channels = {name: packer.pack_channel(value, (self.ns, name)) for name, value in values.items()}
        data = ormsgpack.packb([dump_quickly([fields, self.metadata]), channels])
        place = {"ns": self.ns, "checkpoint_id": checkpoint["id"], "parent_id": self.parent_id, "turn": self.turn}
        packer.unedited = False
        return [NewRow(_PUT, {**place, "data": data}), *(batch.row(packer) for batch in batches)]


def put(thread: Thread, point: Point, earlier: Sequence[Writes] = ()) -> None:
    """Commit a checkpoint, in one transaction with the `earlier` writes."""

    def check_parent(connection: Connection, key: int) -> None:
        if connection.scalar(_STILL_THERE, {"thread": key, "ns": point.ns, "checkpoint_id": point.parent_id}) is None:
            raise StorageError(
                f"Thread {thread.thread_id!r} was deleted while its graph was running, and its DeltaChannel cannot be "
                "stored without the earlier checkpoints."
            )

    deltas = point.metadata.get("counters_since_delta_snapshot") or ()
    needs_parent = point.parent_id and any(name in point.checkpoint["channel_versions"] for name in deltas)
    if point.parent_id and not thread.knows_state:
        get(thread, point.ns, point.parent_id, lenient=True)
    if_replaced = check_parent if needs_parent else None
    read_parent = partial(_value_in_parent, thread, point)
    whole = transcripts.with_whole_lists(thread, point.ns, point.parent_id, point.checkpoint, read_parent)
    thread.add(partial(point._replace(checkpoint=whole).rows, earlier), if_replaced=if_replaced)
    thread.knows_state = True


def _value_in_parent(thread: Thread, point: Point, channel: str) -> Any:
    if point.parent_id is None:
        return None
    parent = header(thread.database, thread.thread_id, point.ns, point.parent_id)
    if parent is None:
        return None
    saved = read(thread.database, parent, Unpacker(), only=[channel])
    if saved is None:
        return None
    return saved.values.get(channel)


def put_writes(thread: Thread, batch: Writes) -> None:
    thread.add(lambda packer: [batch.row(packer)])


def get(thread: Thread, ns: str, checkpoint_id: str | None, *, lenient: bool = False) -> Saved | None:
    """The checkpoint, or the newest. The thread remembers its lists and texts, since the next write builds on them."""
    while found := header(thread.database, thread.thread_id, ns, checkpoint_id):
        unpacker = Unpacker(lenient=lenient)
        saved = read(thread.database, found, unpacker)
        if saved is not None:
            lists = (pair for name, value in saved.values.items() for pair in unpacker.lists_in(value, (ns, name)))
            texts = (pair for name, value in saved.values.items() for pair in unpacker.texts_in(value, (ns, name)))
            with thread.lock:
                thread.remember(Address(found.thread, found.revision), lists)
                thread.texts.remember(texts)
            thread.knows_state = True
            return saved
    if not ns and checkpoint_id is None:
        thread.start_afresh()
    return None


def header(database: Database, thread_id: str, ns: str, checkpoint_id: str | None = None) -> Header | None:
    where = {"thread_id": thread_id, "ns": ns, "checkpoint_id": checkpoint_id}
    query = _BY_ID if checkpoint_id else _NEWEST
    row = database.read(lambda connection: connection.execute(for_format(query, database.format), where).first())
    if row is None:
        return None
    return _header(database, row)


def read(database: Database, found: Header, unpacker: Unpacker, only: Iterable[str] | None = None) -> Saved | None:
    """Unpack a checkpoint's values and pending writes, or those of `only` some channels. None if it has been pruned."""
    wanted = None if only is None else set(only)
    channels = {name: packed for name, packed in found.channels.items() if wanted is None or name in wanted}

    def fetch(connection: Connection) -> list[tuple[str, str, bytes]] | None:
        place = {"thread": found.thread, "checkpoint_id": found.id, "ns": found.ns}
        pending = merged(connection.scalars(_WRITES, place).all())
        if wanted is not None:
            pending = [(task, channel, packed) for task, channel, packed in pending if channel in wanted]
        try:
            unpacker.fetch(connection, found.thread, [*channels.values(), *(packed for *_, packed in pending)])
        except Unreadable:
            if connection.scalar(_STILL_THERE, place) is not None:
                raise
            return None
        return pending

    with database.about(found.thread_id):
        pending = database.read(fetch)
        if pending is None:
            return None
        values = {name: unpacker.unpack(packed) for name, packed in channels.items()}
        return Saved(found, values, [(task, channel, unpacker.unpack(packed)) for task, channel, packed in pending])


def next_nodes(database: Database, found: Header) -> tuple[str, ...]:
    """As far as a checkpoint shows them without its graph, which leaves out a node that waits for several others."""
    names = [name.removeprefix("branch:to:") for name in found.channels if name.startswith(("branch:to:", "__start__"))]
    packed = found.channels.get("__pregel_tasks")
    if packed:
        unpacker = Unpacker(lenient=True)
        with database.about(found.thread_id):
            unpacker.read_pieces(database, found.thread, packed)
            names += [send.node for send in unpacker.unpack(packed)]
    return tuple(dict.fromkeys(names))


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
        if marks:
            query = query.where(checkpoints.c.seq < marks[0].seq)
        else:
            query = query.where(checkpoints.c.checkpoint_id < before)
    if ns is not None:
        query = query.where(checkpoints.c.ns == ns)
    if checkpoint_id is not None:
        query = query.where(checkpoints.c.checkpoint_id == checkpoint_id)
    page = _page(database, query)
    while page:
        yield from page
        if len(page) < _PAGE:
            return
        page = _page(database, query.where(checkpoints.c.seq < page[-1].seq))


def _page(database: Database, query: Select[*tuple[Any, ...]]) -> list[Header]:
    page = query.limit(_PAGE)
    rows = database.read(lambda connection: connection.execute(for_format(page, database.format)).all())
    return [_header(database, row) for row in rows]


def _header(database: Database, row: Row[*tuple[Any, ...]]) -> Header:
    with database.about(row.thread_id):
        place = row.thread, row.revision, row.thread_id, row.ns, row.checkpoint_id, row.parent_id, row.seq
        return Header(*place, *contents(row.data))


def contents(data: bytes) -> tuple[dict[str, Any], dict[str, Any], dict[str, bytes]]:
    """A checkpoint's fields, its metadata, and its packed channels."""
    plain, channels = parse(data)
    fields, metadata = load(plain)
    return fields, metadata, channels


def merged(batches: Iterable[bytes]) -> list[tuple[str, str, bytes]]:
    """LangGraph's rule: a task's first write at an index stands, but its special writes (negative) are replaced."""
    kept: dict[tuple[str, int], tuple[str, str, int, str, bytes]] = {}
    for batch in batches:
        task_path, packed_id, entries = parse(batch)
        task_id = unpack_id(packed_id)
        for index, channel, packed in entries:
            if index < 0 or (task_id, index) not in kept:
                kept[task_id, index] = task_path, task_id, index, channel, packed
    return [(task_id, channel, packed) for _, task_id, _, channel, packed in sorted(kept.values())]
