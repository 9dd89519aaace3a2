"""What LangGraph needs to rebuild a DeltaChannel: its last snapshot, and the writes since."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import writes
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.graph.checkpoints import Header

_BATCH = 1000


def history(
    database: Database, thread_id: str, ns: str, checkpoint_id: str | None, channels: Sequence[str]
) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {channel: {"writes": []} for channel in channels}
    line = _ancestors(database, thread_id, ns, checkpoint_id, set(channels))
    if not line:
        return found
    newest, _ = line[0]
    thread = newest.thread
    unpacker = Unpacker()
    seeds = {name: header.channels[name] for header, wanted in line for name in wanted & header.channels.keys()}

    def fetch(connection: Connection) -> list[tuple[str, str, bytes]]:
        batches: dict[str, list[bytes]] = {header.id: [] for header, _ in line}
        query = select(writes.c.checkpoint_id, writes.c.data).where(writes.c.thread == thread, writes.c.ns == ns)
        for start in range(0, len(line), _BATCH):
            some = writes.c.checkpoint_id.in_([header.id for header, _ in line[start : start + _BATCH]])
            for row in connection.execute(query.where(some).order_by(writes.c.seq)).all():
                batches[row.checkpoint_id].append(row.data)
        pending = []
        for header, wanted in reversed(line):
            for task, channel, packed in checkpoints.merged(batches[header.id]):
                if channel in wanted:
                    pending.append((task, channel, packed))
        unpacker.fetch(connection, thread, [*seeds.values(), *(packed for *_, packed in pending)])
        return pending

    with database.about(thread_id):
        for task, channel, packed in database.read(fetch):
            found[channel]["writes"].append((task, channel, unpacker.unpack(packed)))
        for channel, packed in seeds.items():
            found[channel]["seed"] = unpacker.unpack(packed)
    return found


def _ancestors(
    database: Database, thread_id: str, ns: str, checkpoint_id: str | None, wanted: set[str]
) -> list[tuple[Header, set[str]]]:
    """Newest first, each with the channels that no later one has a value of."""
    if not wanted:
        return []
    start = checkpoints.header(database, thread_id, ns, checkpoint_id)
    if start is None:
        return []
    older = checkpoints.headers(database, thread_id, ns, before=start.id)
    line: dict[str, tuple[Header, set[str]]] = {}
    parent_id = start.parent_id
    while wanted and parent_id and parent_id not in line:
        parent = next((header for header in older if header.id == parent_id), None)
        if parent is None:  # It may have been stored after its child.
            parent = checkpoints.header(database, thread_id, ns, parent_id)
        if parent is None:
            break
        line[parent.id] = (parent, wanted)
        wanted = wanted - parent.channels.keys()
        parent_id = parent.parent_id
    return list(line.values())
