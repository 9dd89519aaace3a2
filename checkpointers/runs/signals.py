"""A thread's signals. Each is kept until a wait takes it, oldest first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import gates, runs, signals
from agent_runtime.checkpointers.errors import ThreadBusy
from agent_runtime.checkpointers.runs import audit, calls, pending_records, run_rows
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.pending_records import PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.states import RunStatus

MAX_HELD = 1000

_IS_HELD = signals.c.taken_by.is_(None)


@dataclass(frozen=True, slots=True)
class SignalRecord:
    name: str
    value: Any
    by: str | None
    sent_at: float
    taken_at: float | None


def send(database: Database, thread_id: str, name: str, value: Any, request_id: str, actor: Actor) -> None:
    """Store it, unless it is a repeat, and wake the run that waits for it."""
    signal_id = calls.digest(name, request_id).hex()
    content = dump([value, actor.shown])

    def work(connection: Connection) -> None:
        run = run_rows.lock_existing(connection, database, thread_id, actor)
        here = signals.c.thread == run.thread
        if connection.scalar(select(signals.c.seq).where(here, signals.c.id == signal_id)):
            return
        row = {"thread": run.thread, "id": signal_id, "name": name, "content": content, "sent_at": Now()}
        connection.execute(signals.insert().values(row))
        audit.note(connection, "signal", actor, thread_id, run.tenant, name=name)
        for wait in pending_records.of_thread(connection, run.thread, only_open=True):
            is_for_it = wait.kind is PendingKind.SIGNAL and wait.request["signal"] == name
            if is_for_it and wait.is_waiting and has_come(connection, [wait]):
                _wake_all_at(connection, wait)
                return  # However many others it holds.
        if connection.execute(select(func.count()).where(here, _IS_HELD)).scalar_one() > MAX_HELD:
            raise ThreadBusy(
                f"Thread {thread_id!r} holds {MAX_HELD:,} signals that no wait has taken, which is the limit. "
                "Check their names against those that it waits for."
            )

    run_rows.require_database(database, thread_id)
    database.write(work)


def take(connection: Connection, thread: int, wait: PendingRecord) -> SignalRecord | None:
    """The oldest signal that the wait may have. Asked again for the same wait, it gives the same one."""
    here = select(signals).where(signals.c.thread == thread).order_by(signals.c.seq).limit(1)
    row = connection.execute(here.where(signals.c.taken_by == wait.id)).first()
    if row is None:
        row = connection.execute(here.where(_fits(wait))).first()
    if row is None:
        return None
    connection.execute(signals.update().where(signals.c.seq == row.seq).values(taken_by=wait.id, taken_at=Now()))
    return _as_record(row)


def has_come(connection: Connection, waits: Sequence[PendingRecord]) -> bool:
    """Whether a signal is held for one of these stored waits, by the thread whose code waits or by one around it."""
    return any(
        connection.scalar(select(signals.c.seq).where(signals.c.thread.in_(_threads_at(wait)), _fits(wait)).limit(1))
        for wait in waits
        if wait.kind is PendingKind.SIGNAL
    )


def of_thread(database: Database, thread: int) -> list[SignalRecord]:
    query = select(signals).where(signals.c.thread == thread).order_by(signals.c.seq)
    return [_as_record(row) for row in database.rows(signals, query)]


def _fits(wait: PendingRecord) -> ColumnElement[bool]:
    """One that came after the time-out is left for a later wait, however late the run is woken."""
    fits: ColumnElement[bool] = _IS_HELD & (signals.c.name == wait.request["signal"])
    if wait.due_at is not None:
        fits &= signals.c.sent_at <= wait.due_at
    return fits


def _threads_at(wait: PendingRecord) -> Select[int]:
    """A nested run's wait stands on its parents too, under the same id."""
    return select(gates.c.thread).where(gates.c.id == wait.id)


def _wake_all_at(connection: Connection, wait: PendingRecord) -> None:
    pending_records.locked(connection, [wait.id])  # A parent that is taking its copy now sees the signal, or is seen.
    copies = gates.update().where(gates.c.id == wait.id, gates.c.open).values(decided_at=Now())
    threads = connection.scalars(copies.returning(gates.c.thread)).all()
    at_rest = runs.c.status.in_((RunStatus.WAITING, RunStatus.QUEUED))
    connection.execute(runs.update().where(runs.c.thread.in_(threads), at_rest).values(wake_at=Now()))
    pending_records.queue_submitted(connection, threads)


def _as_record(row: Any) -> SignalRecord:
    value, by = load(row.content)
    return SignalRecord(row.name, value, by, row.sent_at, row.taken_at)
