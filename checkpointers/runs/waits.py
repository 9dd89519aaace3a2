"""Timers and waits for signals, by the database's clock.

Only the run's own code ends such a wait, when it comes to it under the lease. So a signal and its time-out cannot both
win. The time and a signal do no more than wake the run: see waking.py and signals.py.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, select

from agent_runtime.checkpointers.codec.packer import Packer
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import gates, turns
from agent_runtime.checkpointers.runs import calls, pending_records, run_rows, signals, timeline
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.states import RunMove

_NOW = select(Now())


class Ended(StrEnum):
    """How a wait has ended. It is stored as the action of its decision."""

    BY_TIME = "time"
    BY_SIGNAL = "signal"


@dataclass(frozen=True, slots=True)
class When:
    """Seconds since the epoch, or seconds from now."""

    seconds: float
    is_from_now: bool

    def as_time(self, connection: Connection) -> float:
        if self.is_from_now:
            return now(connection) + max(self.seconds, 0)
        return self.seconds


def now(connection: Connection) -> float:
    return float(connection.execute(_NOW).scalar_one())


def reach(
    lease: Lease, scope: bytes, wait: PendingRecord, until: When | None, *, given: DecisionRecord | None, may_end: bool
) -> PendingRecord:
    """Store the wait if it is new, and end it if it is over. Returns it as it then stands.

    `given` is an ending that it has been given elsewhere. Unless `may_end`, it takes no signal and does not time out.
    """

    def work(connection: Connection, key: int, _: None) -> PendingRecord:
        stored = pending_records.find_in(connection, key, wait.id) or _store(connection, key, scope, wait, until)
        if stored.decision is not None or not may_end:
            return stored
        ending = given or _ending_of(connection, key, stored)
        if ending is None:
            return stored
        decision = pending_records.pack_decision(ending.action, ending.value, ending.by)
        this = (gates.c.thread == key) & (gates.c.id == wait.id)
        connection.execute(gates.update().where(this).values(decision=decision, decided_at=ending.at))
        return replace(stored, decision=ending)

    return lease.write(lambda packer: None, work)


def take_for_nested_run(lease: Lease, wait: PendingRecord) -> DecisionRecord | None:
    """A signal that was sent to this lease's thread, for a wait of a run inside it."""
    return lease.write(lambda packer: None, lambda connection, key, _: _signal_for(connection, key, wait))


def postpone(connection: Connection, database: Database, run: Any, due_at: float) -> None:
    """Keep a turn that has just been queued from beginning before its time."""
    run_rows.update(connection, run.thread, wake_at=due_at)
    if due_at <= now(connection):
        return
    connection.execute(turns.update().where(turns.c.thread == run.thread, turns.c.turn == run.turn), {"due_at": due_at})
    pending_records.reopen(connection, database, run.thread, [for_start(run.thread, run.turn, due_at)])
    run_rows.update(connection, run.thread, status=RunMove.POSTPONE.target)
    timeline.note(connection, run.thread, run.turn, RunMove.POSTPONE.target)


def for_start(thread: int, turn: int, due_at: float) -> PendingRecord:
    """What is pending for a turn that may not begin yet."""
    return PendingRecord(calls.digest("start", thread, turn, due_at).hex()[:16], PendingKind.TIMER, {"due_at": due_at})


def _store(connection: Connection, thread: int, scope: bytes, wait: PendingRecord, until: When | None) -> PendingRecord:
    request = wait.request | {"due_at": until.as_time(connection) if until else None}
    row = {"thread": thread, "id": wait.id, "kind": wait.kind, "open": False, "scope": scope}
    connection.execute(gates.insert(), row | {"request": Packer(substitute=repr).pack(request)})
    return replace(wait, request=request)


def _ending_of(connection: Connection, thread: int, wait: PendingRecord) -> DecisionRecord | None:
    if wait.kind is PendingKind.SIGNAL:
        ending = _signal_for(connection, thread, wait)
        if ending is not None:
            return ending
    if wait.due_at is not None and wait.due_at <= now(connection):
        return DecisionRecord(Ended.BY_TIME, None, None, wait.due_at)
    return None


def _signal_for(connection: Connection, thread: int, wait: PendingRecord) -> DecisionRecord | None:
    signal = signals.take(connection, thread, wait)
    if signal is None:
        return None
    return DecisionRecord(Ended.BY_SIGNAL, signal.value, signal.by, signal.sent_at)
