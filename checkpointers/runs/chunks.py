"""What runs are streaming, on its way to readers in any process.

These rows are no part of a run's record. They are written in batches, with no sync to disk, and are soon deleted.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import chunks

KEEP_SECONDS = 600.0
PAGE = 1000

_ROWS = select(*chunks.c["seq", "thread_id", "submission", "batch", "data"]).order_by(chunks.c.seq)
_AFTER = (
    select(*chunks.c["seq", "thread_id", "batch"])
    .where(chunks.c.seq > bindparam("after"))
    .order_by(chunks.c.seq)
    .limit(PAGE)
)
_NUMBERED = _ROWS.where(chunks.c.seq.in_(bindparam("numbers")))
_ADD = chunks.insert().values(at=Now())


class ChunkRow(NamedTuple):
    seq: int  # Rows are committed in this order.
    thread_id: str
    submission: str | None  # None for a run that was not started through LangGraph's server API.
    batch: str
    data: bytes


def add(database: Database, batch: str, data: Mapping[tuple[str, str | None], bytes]) -> None:
    """By thread and submission."""
    rows = [{"thread_id": key[0], "submission": key[1], "batch": batch, "data": one} for key, one in data.items()]
    tries: list[None] = []

    def work(connection: Connection) -> None:
        tries.append(None)
        if len(tries) == 1 or not connection.scalar(select(func.count()).where(chunks.c.batch == batch)):
            connection.execute(_ADD, rows)

    database.write_in_line(work)


def newest_number(database: Database) -> int:
    return sum(row[0] or 0 for row in database.rows(chunks, select(func.max(chunks.c.seq))))


def news(database: Database, after: int, is_wanted: Callable[[str, str], bool]) -> tuple[int, list[ChunkRow]]:
    """The number that has been reached, and the rows that are wanted, by their thread and their batch."""
    found = database.rows(chunks, _AFTER, {"after": after})
    numbers = [row.seq for row in found if is_wanted(row.thread_id, row.batch)]
    rows = database.rows(chunks, _NUMBERED, {"numbers": numbers}) if numbers else []
    return found[-1].seq if found else after, list(map(ChunkRow._make, rows))


def of_thread(database: Database, thread_id: str, submission: str | None, after: int) -> list[ChunkRow]:
    """One page. With no submission, those of them all."""
    which = chunks.c.submission.is_not(None) if submission is None else chunks.c.submission == submission
    query = _ROWS.where(chunks.c.thread_id == thread_id, which, chunks.c.seq > after).limit(PAGE)
    return list(map(ChunkRow._make, database.rows(chunks, query)))


def newest(database: Database, thread_id: str, submission: str | None, count: int) -> list[ChunkRow]:
    """Oldest first. With no submission, any of the thread's."""
    query = _ROWS.where(chunks.c.thread_id == thread_id)
    if submission is not None:
        query = query.where(chunks.c.submission == submission)
    rows = database.rows(chunks, query.order_by(None).order_by(chunks.c.seq.desc()).limit(count))
    return list(map(ChunkRow._make, reversed(rows)))


def expire(database: Database) -> None:
    oldest = select(*chunks.c["seq", "at"]).order_by(chunks.c.seq).limit(5 * PAGE).subquery()
    last_expired = select(func.max(oldest.c.seq)).where(oldest.c.at < Now() - KEEP_SECONDS)
    while last := sum(row[0] or 0 for row in database.rows(chunks, last_expired)):
        remove = chunks.delete().where(chunks.c.seq <= last)
        database.write_in_line(lambda connection, remove=remove: connection.execute(remove).close())  # type: ignore[misc]
