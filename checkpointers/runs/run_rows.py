"""A run's row, as a claim locks and changes it."""

from typing import Any

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import runs, turns
from agent_runtime.checkpointers.errors import ThreadBusy, UnknownThread
from agent_runtime.checkpointers.graph import threads
from agent_runtime.checkpointers.runs import records, timeline
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.states import RunStatus

_LOCK = select(runs, Now().label("now")).where(runs.c.thread == bindparam("key")).with_for_update()
_INSERT = runs.insert().values(created_at=Now(), updated_at=Now()).returning(runs)
_CHANGE = runs.update().where(runs.c.thread == bindparam("key")).returning(runs)
_CHANGE_OWNER = _CHANGE.values(updated_at=Now())
_WHAT_TO_DO = {
    RunStatus.RUNNING: "Wait for it to finish, or cancel it.",
    RunStatus.QUEUED: "Wait for a worker to take it, or cancel it.",
    RunStatus.WAITING: "Resume it once what it waits for is decided or has come, or cancel it.",
}


def lock(connection: Connection, key: int) -> Any:
    """The row, or None if the thread has no run."""
    return connection.execute(_LOCK, {"key": key}).first()


def lock_existing(connection: Connection, database: Database, thread_id: str, actor: Actor) -> Any:
    """The row. Raises `UnknownThread` if there is none that the actor may see."""
    key = threads.find(connection, thread_id)
    if key is None:
        raise records.unknown(database, thread_id)
    run = lock(connection, key)
    if not actor.may_see(run and run.tenant):
        raise records.unknown(database, thread_id)
    if run is None:
        raise UnknownThread(f"Thread {thread_id!r} was saved by a graph on its own, so it has no run to change.")
    return run


def insert(connection: Connection, values: dict[str, Any]) -> Any:
    return connection.execute(_INSERT, values).one()


def update(connection: Connection, key: int, **values: Any) -> Any:
    """A new token comes with a new time, from which its lease is counted."""
    statement = _CHANGE_OWNER if "token" in values else _CHANGE
    return connection.execute(statement, {"key": key, **values}).one()


def status_of(run: Any) -> RunStatus:
    if records.has_crashed(run):
        return RunStatus.CRASHED
    return RunStatus(run.status)


def busy(thread_id: str, status: RunStatus) -> ThreadBusy:
    return ThreadBusy(f"Thread {thread_id!r} is {status}. {_WHAT_TO_DO[status]}")


def note_crash(connection: Connection, run: Any, was: RunStatus) -> None:
    """Nobody records a crash as it happens. Its time is that of the run's last sign of life."""
    if was == RunStatus.CRASHED:
        timeline.note(connection, run.thread, run.turn, RunStatus.CRASHED, run.updated_at)


def require_database(database: Database, thread_id: str) -> None:
    if not database.exists():
        raise records.unknown(database, thread_id)


def variables_of(connection: Connection, run: Any) -> bytes | None:
    """Those of its latest turn, packed."""
    query = select(turns.c.variables).where(turns.c.thread == run.thread, turns.c.turn == run.turn)
    packed: bytes | None = connection.scalar(query)
    return packed
