"""Whether a node is due after a checkpoint, told without its graph, in each layout that LangGraph has stored.

Where a checkpoint cannot tell, a node is taken to be due, since a thread that passes for finished may be pruned.
"""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Row, select

from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.db.tables import checkpoints
from agent_runtime.checkpointers.graph.checkpoints import contents

_START = "__start__"
_SENDS = "__pregel_tasks"
_EDGES_NAME_THEIR_TARGET = 3  # From this checkpoint version on. Before it, a plain edge left only its source's name.
_MAX_LOOKED_BACK = 500


def named_nodes(channels: dict[str, bytes]) -> list[str]:
    """The due nodes whose names the channels give: `branch:to:NODE`, or the older `start:` and `branch:A:B:` forms."""
    edges = [name for name in channels if name.startswith(("branch:", "start:")) and not name.endswith("::then")]
    return [name.rpartition(":")[2] for name in edges]


def may_be_due(connection: Connection, row: Row[*tuple[Any, ...]]) -> bool:
    fields, _, channels = contents(row.data)
    if _START in channels or named_nodes(channels) or fields.get("pending_sends"):
        return True
    if any(_holds_work(connection, row.thread, name, packed) for name, packed in channels.items()):
        return True
    seen = fields.get("versions_seen") or {}
    if "__input__" in seen and _START not in fields.get("channel_versions", {}):
        return True  # A bare Pregel, in which any channel may start a node.
    if fields.get("v", _EDGES_NAME_THEIR_TARGET) >= _EDGES_NAME_THEIR_TARGET:
        return False
    just_ran = {name for name in channels if name in seen}
    return not _lead_nowhere(connection, row, just_ran, seen)


def _holds_work(connection: Connection, thread: int, name: str, packed: bytes) -> bool:
    """For the channels that keep a value even when they start nothing."""
    if name != _SENDS and not name.startswith(("join:", "branch:")):
        return False
    unpacker = Unpacker(lenient=True)
    unpacker.fetch(connection, thread, [packed])
    value = unpacker.unpack(packed)
    if name == _SENDS:
        return bool(value)
    if isinstance(value, list | tuple) and len(value) == 2:
        value = value[0]  # For a deferred join, who has arrived. For a branch's `then`, who is awaited.
    if name.startswith("branch:"):
        return bool(value)
    # The name is `join:A+B:NODE`. A graph can end with only some of A and B having arrived.
    awaited = set(name.split(":")[1].split("+"))
    arrived = {part for node in value or () for part in str(node).split("+")}
    return awaited <= arrived


def _lead_nowhere(connection: Connection, row: Row[*tuple[Any, ...]], nodes: set[str], seen: dict[str, Any]) -> bool:
    """Whether the thread's history shows that no plain edge leaves these nodes.

    In the old layout, a pause before a plain edge looks just like the end. But had there been an edge, then the
    last time that the graph went on from its source, its target would have been noted as having seen that source.
    """
    if any(node in triggers for reader, triggers in seen.items() if reader != "__interrupt__" for node in nodes):
        return False
    unproved = set(nodes)
    steps = _earlier_steps(connection, row)
    while unproved:
        channels = next(steps, None)
        if channels is None:
            return False
        unproved -= channels
    return True


def _earlier_steps(connection: Connection, row: Row[*tuple[Any, ...]]) -> Iterator[set[str]]:
    """The channels of each ancestor that the graph itself went on from, newest first. An edit starts no nodes."""
    root = select(checkpoints).where(checkpoints.c.thread == row.thread, checkpoints.c.ns == "")
    metadata = contents(row.data)[1]
    for _step in range(_MAX_LOOKED_BACK):
        if row.parent_id is None:
            return
        parent = connection.execute(root.where(checkpoints.c.checkpoint_id == row.parent_id)).first()
        if parent is None:
            return
        went_on = metadata.get("source") in ("loop", "input")
        _, metadata, channels = contents(parent.data)
        if went_on:
            yield set(channels)
        row = parent
