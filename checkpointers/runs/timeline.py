"""A run's events: each change of its status, and each start and end of a call.

They are numbered from 1 in each thread. Whoever adds one holds the run's row, so the numbers commit in order.
"""

from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import NewRow, Upsert
from agent_runtime.checkpointers.db.tables import events, threads

_LAST = select(func.coalesce(func.max(events.c.number), 0)).where(events.c.thread == bindparam("key"))
_NOTE = events.insert().values(
    thread=bindparam("key"),
    number=_LAST.scalar_subquery() + 1,
    at=func.coalesce(bindparam("when", type_=events.c.at.type), Now()),
)
_ADD = Upsert(events)
_AFTER = (
    select(events)
    .join(threads, threads.c.key == events.c.thread)
    .where(
        threads.c.thread_id == bindparam("thread_id"),
        events.c.number > bindparam("after", type_=events.c.thread.type),
    )
    .order_by(events.c.number)
)


def note(
    connection: Connection, thread: int, turn: int, status: str, at: float | None = None, *, reason: str | None = None
) -> None:
    packed = None if reason is None else dump(reason)
    connection.execute(_NOTE.inline(), {"key": thread, "turn": turn, "status": status, "when": at, "reason": packed})


def of_call(number: int, turn: int, call_id: str, status: str, attempt: int) -> NewRow:
    """The lease's holder numbers these itself, so a write that is repeated adds nothing."""
    return NewRow(_ADD, {"number": number, "turn": turn, "status": status, "call": call_id, "attempt": attempt})


def last_number(database: Database, thread: int) -> int:
    return database.read(lambda connection: last_number_in(connection, thread))


def last_number_in(connection: Connection, thread: int) -> int:
    return int(connection.execute(_LAST, {"key": thread}).scalar_one())


def changes(database: Database, thread: int) -> list[Any]:
    query = select(events).where(events.c.thread == thread, events.c.call.is_(None)).order_by(events.c.number)
    return database.rows(events, query)


def after(database: Database, thread_id: str, number: int, limit: int) -> list[Any]:
    return database.rows(events, _AFTER.limit(limit), {"thread_id": thread_id, "after": number})
