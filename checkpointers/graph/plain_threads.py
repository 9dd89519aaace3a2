"""Threads that a graph wrote through the saver alone, or that were imported from an official one. They have no run."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, func, select

from agent_runtime.checkpointers.codec.encoding import parse
from agent_runtime.checkpointers.db.tables import checkpoints, writes
from agent_runtime.checkpointers.graph import triggers
from agent_runtime.checkpointers.graph.checkpoints import contents, merged


@dataclass(frozen=True, slots=True)
class Head:
    """A thread's newest root checkpoint."""

    id: str
    turn: int | None  # None unless a run wrote it.
    nodes: list[str]  # Those that run next, as far as its channels name them.
    standing: Literal["finished", "interrupted", "midway"]  # Midway too when it cannot be told.


def head(connection: Connection, key: int) -> Head | None:
    root = select(checkpoints).where(checkpoints.c.thread == key, checkpoints.c.ns == "")
    row = connection.execute(root.order_by(checkpoints.c.seq.desc()).limit(1)).first()
    if row is None:
        return None
    query = select(writes.c.data).where(writes.c.thread == key, writes.c.checkpoint_id == row.checkpoint_id)
    batches = connection.scalars(query.where(writes.c.ns == "").order_by(writes.c.seq)).all()
    _, _, channels = contents(row.data)
    nodes = triggers.named_nodes(channels)
    if batches and _ends_in_questions(list(batches)):
        return Head(row.checkpoint_id, row.turn, nodes, "interrupted")
    if batches or triggers.may_be_due(connection, row):
        return Head(row.checkpoint_id, row.turn, nodes, "midway")
    return Head(row.checkpoint_id, row.turn, nodes, "finished")


def saved_at(connection: Connection, key: int, *, last: bool) -> float | None:
    """When its first or last checkpoint was made, by its writer's clock."""
    extreme = func.max if last else func.min
    # The sum keeps Postgres from looking for it along the whole table's primary key.
    seq = select(extreme(checkpoints.c.seq + 0)).where(checkpoints.c.thread == key).correlate(None)
    data = connection.scalar(select(checkpoints.c.data).where(checkpoints.c.seq == seq.scalar_subquery()))
    if data is None:
        return None
    try:
        fields, _, _ = contents(data)
        return datetime.fromisoformat(fields["ts"]).timestamp()
    except (KeyError, ValueError, TypeError):
        return None


def _ends_in_questions(batches: list[bytes]) -> bool:
    """A question's write stays after it is answered, so it counts only if no answer was handed in after it."""
    last = {channel: at for at, batch in enumerate(batches) for _, channel, _ in parse(batch)[2]}
    failed = any(channel == "__error__" for _, channel, _ in merged(batches))
    return not failed and last.get("__interrupt__", -1) >= last.get("__resume__", 0)
