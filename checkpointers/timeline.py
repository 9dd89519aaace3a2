"""Each change of a run's status, with its time."""

from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from agent_runtime.checkpointers.columns import Now
from agent_runtime.checkpointers.database import Database
from agent_runtime.checkpointers.tables import changes

_ADD = changes.insert().values(at=func.coalesce(bindparam("when", type_=changes.c.at.type), Now()))


def note(connection: Connection, thread: int, turn: int, status: str, at: float | None = None) -> None:
    connection.execute(_ADD, {"thread": thread, "turn": turn, "status": status, "when": at})


def of_thread(database: Database, thread: int) -> list[Any]:
    query = select(changes).where(changes.c.thread == thread).order_by(changes.c.seq)
    return list(database.read(lambda connection: connection.execute(query).all()))
