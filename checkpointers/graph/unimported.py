"""Threads that an official saver left in this same database. Ours must not start blank under one of their ids."""

import shlex

from sqlalchemy import Connection, column, inspect, select, table

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import threads as ours
from agent_runtime.checkpointers.graph import threads

_THEIRS = "checkpoints"
_THEIR_COLUMNS = {"thread_id", "checkpoint_ns", "parent_checkpoint_id"}
_IMPORTED = select(ours.c.key).where(ours.c.origin.contains(" ")).limit(1)  # Two stamps, where a fork has one.


def refuse(database: Database, thread_id: str) -> None:
    why = reason(database, thread_id)
    if why:
        raise ValueError(why)


def reason(database: Database, thread_id: str) -> str | None:
    """None too once anything has been imported here, since a thread may then have been deleted on purpose."""
    if not database.may_hold_unimported or not database.dialect.exists():
        return None
    schema = database.dialect.schema
    theirs = table(_THEIRS, column("thread_id"), schema=schema)

    def is_there(connection: Connection) -> bool:
        inspector = inspect(connection)
        names = inspector.get_table_names(schema)
        has_theirs = False
        if _THEIRS in names:
            columns = {one["name"] for one in inspector.get_columns(_THEIRS, schema)}
            has_theirs = columns >= _THEIR_COLUMNS
        has_ours = ours.name in names
        if not has_theirs or (has_ours and connection.scalar(_IMPORTED)):
            database.may_hold_unimported = False
            return False
        if not thread_id.isprintable() or (has_ours and threads.find(connection, thread_id) is not None):
            return False
        return connection.scalar(select(theirs).where(theirs.c.thread_id == thread_id).limit(1)) is not None

    if not database.look(is_there):
        return None
    place = shlex.quote(database.location)
    return (
        f"Thread {thread_id!r} is in the official saver's tables, and has not been imported. "
        f"Run once: agent-runtime import {place} --db {place}"
    )
