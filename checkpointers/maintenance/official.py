"""The tables of LangGraph's official SQLite and Postgres savers, read as they lie. Their own classes would write."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from sqlalchemy import Column, Connection, MetaData, Table, func, inspect, select, tuple_

from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import Unreadable
from agent_runtime.checkpointers.graph import redaction
from agent_runtime.checkpointers.graph.checkpoints import Point, Writes
from agent_runtime.checkpointers.graph.threads import Thread
from agent_runtime.checkpointers.maintenance import bundles
from agent_runtime.checkpointers.maintenance.bundles import Bundle
from agent_runtime.checkpointers.maintenance.official_values import Reader

_TASKS = "__pregel_tasks"
_NEEDED = {"thread_id", "checkpoint_ns", "checkpoint_id", "parent_checkpoint_id", "checkpoint", "metadata"}


class Official:
    def __init__(self, database: Database, found: dict[str, Table]) -> None:
        self._database = database
        self._checkpoints = found["checkpoints"]
        self._blobs = found.get("checkpoint_blobs")  # Only on Postgres, which keeps each channel's value apart.
        self._writes = found[_name_of_writes(found)]

    def threads(self) -> dict[str, int]:
        """How many checkpoints each has, oldest thread first."""
        table = self._checkpoints.c
        query = select(table.thread_id, func.count()).group_by(table.thread_id).order_by(func.min(table.checkpoint_id))
        rows = self._database.look(lambda connection: connection.execute(query).all())
        return {str(thread_id): count for thread_id, count in rows}

    def stamp(self, thread_id: str) -> str:
        queries = [
            select(func.count(), func.max(table.c.checkpoint_id)).where(table.c.thread_id == thread_id)
            for table in (self._checkpoints, self._writes)
        ]
        # Questions, answers and errors are replaced in place.
        special = select(self._writes).where(self._writes.c.thread_id == thread_id, self._writes.c.idx < 0)

        def work(connection: Connection) -> list[Any]:
            return [row for query in (*queries, special) for row in connection.execute(query)]

        return bundles.stamp_of(sorted(repr(tuple(row)) for row in self._database.look(work)))

    def bundle(self, thread_id: str, on_checkpoint: Callable[[], None]) -> Bundle:
        def work(connection: Connection) -> Bundle:
            bundle = Bundle()
            thread = Thread(self._database, thread_id)
            reader = Reader()
            stored: set[bytes] = set()
            for point, batches in self._history(connection, thread_id, reader):
                for upsert, row in thread.draft(partial(point.rows, batches)):
                    if upsert.table is tables.pieces:
                        if row["digest"] in stored:
                            continue
                        stored.add(row["digest"])
                    bundle.rows[upsert.table].append(row)
                on_checkpoint()
            return bundle

        return self._database.look(work)

    def _history(self, connection: Connection, thread_id: str, reader: Reader) -> Iterator[tuple[Point, list[Writes]]]:
        table = self._checkpoints.c
        places = connection.execute(
            select(table.checkpoint_id, table.checkpoint_ns).where(table.thread_id == thread_id)
        )
        for checkpoint_id, ns in sorted(places.all()):  # Their ids are their order.
            row = connection.execute(_at(self._checkpoints, thread_id, ns, checkpoint_id)).first()
            if row is None:
                continue
            if self._blobs is None:
                checkpoint = reader.value(row.type, row.checkpoint)
            else:
                checkpoint = self._with_blobs(connection, self._blobs, row, reader)
            if not isinstance(checkpoint, dict) or not {"channel_versions", "channel_values"} <= checkpoint.keys():
                raise Unreadable(f"Its checkpoint {checkpoint_id} is damaged.")
            checkpoint |= {
                "id": checkpoint_id,
                "channel_versions": _numbered(checkpoint["channel_versions"]),
                "versions_seen": {node: _numbered(seen) for node, seen in checkpoint.get("versions_seen", {}).items()},
            }
            metadata = redaction.without_secrets(_json(row.metadata))
            point = Point(ns, row.parent_checkpoint_id, checkpoint, metadata, unedited=True)
            yield point, self._pending(connection, thread_id, ns, checkpoint_id, reader)

    def _with_blobs(self, connection: Connection, blobs: Table, row: Any, reader: Reader) -> dict[str, Any]:
        checkpoint: dict[str, Any] = _json(row.checkpoint)
        versions = checkpoint.get("channel_versions", {})
        query = select(blobs).where(
            blobs.c.thread_id == row.thread_id,
            blobs.c.checkpoint_ns == row.checkpoint_ns,
            tuple_(blobs.c.channel, blobs.c.version).in_([(name, str(version)) for name, version in versions.items()]),
        )
        values = {}
        if versions:
            found = connection.execute(query).all()
            values = {blob.channel: reader.value(blob.type, blob.blob) for blob in found if blob.type != "empty"}
        if checkpoint.get("v", 0) < 4 and row.parent_checkpoint_id:  # These kept their Sends in the parent's writes.
            before = self._pending(connection, row.thread_id, row.checkpoint_ns, row.parent_checkpoint_id, reader)
            sends = [value for batch in before for _, channel, value in batch.entries if channel == _TASKS]
            if sends:
                values[_TASKS] = sends
                versions[_TASKS] = max(versions.values(), default=1)
        return checkpoint | {"channel_values": (checkpoint.get("channel_values") or {}) | values}

    def _pending(
        self, connection: Connection, thread_id: str, ns: str, checkpoint_id: str, reader: Reader
    ) -> list[Writes]:
        rows = [row._asdict() for row in connection.execute(_at(self._writes, thread_id, ns, checkpoint_id))]

        def batch_of(row: dict[str, Any]) -> tuple[bool, str, str]:
            # Answers go last. Their rows keep no time, so an answered question must not pass for one that still stands.
            return row["channel"] == "__resume__", row.get("task_path") or "", row["task_id"]

        rows.sort(key=lambda row: (batch_of(row), row["idx"]))
        batches = []
        for (_, task_path, task_id), task_rows in groupby(rows, batch_of):
            entries = []
            for row in task_rows:
                data = row.get("blob", row.get("value"))
                entries.append((row["idx"], row["channel"], reader.value(row["type"], data)))
            batches.append(Writes(ns, checkpoint_id, task_id, task_path, entries))
        return batches


def find(database: Database) -> Official | None:
    """None if the database has no official saver's tables."""
    wanted = ("checkpoints", "writes", "checkpoint_blobs", "checkpoint_writes")

    def work(connection: Connection) -> dict[str, Table]:
        inspector = inspect(connection)
        schema = database.dialect.schema
        metadata = MetaData()
        return {
            name: Table(name, metadata, *(Column(column["name"]) for column in inspector.get_columns(name, schema)))
            for name in inspector.get_table_names(schema)
            if name in wanted
        }

    found = database.look(work)
    has_writes = _name_of_writes(found) in found
    has_checkpoints = "checkpoints" in found and set(found["checkpoints"].c.keys()) >= _NEEDED
    if has_writes and has_checkpoints:
        return Official(database, found)
    return None


def _name_of_writes(found: dict[str, Table]) -> str:
    """The Postgres saver, known by its table of blobs, names it otherwise than the SQLite one."""
    if "checkpoint_blobs" in found:
        return "checkpoint_writes"
    return "writes"


def _at(table: Table, thread_id: str, ns: str, checkpoint_id: str) -> Any:
    return select(table).where(
        table.c.thread_id == thread_id, table.c.checkpoint_ns == ns, table.c.checkpoint_id == checkpoint_id
    )


def _json(stored: Any) -> Any:
    if not isinstance(stored, str | bytes):
        return stored or {}
    try:
        return json.loads(stored)
    except ValueError:
        raise Unreadable("The metadata of one of its checkpoints is damaged.") from None


def _numbered(versions: dict[str, Any]) -> dict[str, int]:
    """An official version is a count, padded with zeros, then a random part that only names its blob."""
    try:
        return {name: int(str(version).partition(".")[0] or 0) for name, version in versions.items()}
    except ValueError:
        raise Unreadable("Its channels have versions of a custom kind.") from None
