"""What a run waits for, and how each wait has ended. Their table is named `gates`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, bindparam, case, select

from agent_runtime.checkpointers.codec.packer import Packer, dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Upsert
from agent_runtime.checkpointers.db.tables import gates, runs
from agent_runtime.checkpointers.runs import timeline
from agent_runtime.checkpointers.runs.states import RunMove, RunStatus

_REOPEN = Upsert(gates, ("id", "thread"), ("open",))
# The columns that every format has.
_GATES = select(*gates.c["seq", "thread", "id", "kind", "open", "request", "decision", "decided_at"])
_IS_OPEN_HERE = (gates.c.thread == bindparam("key")) & gates.c.open
_UNDECIDED = select(gates.c.seq).where(_IS_OPEN_HERE, gates.c.decided_at.is_(None))
_FORGET_SIGNAL = case((gates.c.decision.is_not(None), gates.c.decided_at))
_CLOSE = gates.update().where(_IS_OPEN_HERE).values(open=False, decided_at=_FORGET_SIGNAL)


class PendingKind(StrEnum):
    APPROVAL = "approval"
    IN_DOUBT = "in_doubt"
    QUESTION = "question"
    LIMIT = "limit"
    TIMER = "timer"
    SIGNAL = "signal"


NEED_NOBODY = (PendingKind.TIMER, PendingKind.SIGNAL)
NEED_A_PERSON = tuple(kind for kind in PendingKind if kind not in NEED_NOBODY)


@dataclass(frozen=True, slots=True)
class DecisionRecord:
    action: str
    value: Any
    by: str | None
    at: float
    nonce: str = ""


@dataclass(frozen=True, slots=True)
class PendingRecord:
    id: str
    kind: PendingKind
    request: dict[str, Any] = field(default_factory=dict)  # All that deciding needs, so that it needs no user code.
    decision: DecisionRecord | None = None
    open: bool = True
    is_signalled: bool = False  # Its signal has come, and the run has yet to take it.

    @property
    def is_waiting(self) -> bool:
        return self.decision is None and not self.is_signalled

    @property
    def needs_a_person(self) -> bool:
        return self.decision is None and self.kind in NEED_A_PERSON

    @property
    def due_at(self) -> float | None:
        """When a timer ends, a wait for a signal times out, or an approval expires."""
        return self.request.get("due_at")

    def is_expired(self, now: float) -> bool:
        return self.kind in NEED_A_PERSON and self.due_at is not None and self.due_at <= now

    def has_escalated(self, now: float) -> bool:
        escalates_at = self.request.get("escalates_at")
        return escalates_at is not None and escalates_at <= now

    def role_at(self, now: float) -> str | None:
        """The lowest that may decide it."""
        role: str | None = self.request.get("escalated_role" if self.has_escalated(now) else "role")
        return role

    def as_of(self, now: float) -> "PendingRecord":
        """With the role that may decide it by then, for a notice."""
        if not self.has_escalated(now):
            return self
        return replace(self, request=self.request | {"role": self.role_at(now)})


def of_thread(connection: Connection, thread: int, *, only_open: bool) -> list[PendingRecord]:
    query = _GATES.where(gates.c.thread == thread).order_by(gates.c.seq)
    if only_open:
        query = query.where(gates.c.open)
    return [_as_record(row) for row in connection.execute(query)]


def undecided_numbers(connection: Connection, thread: int) -> list[int]:
    """What `numbered` takes. Reading these is cheap, however much is pending."""
    return list(connection.scalars(_UNDECIDED, {"key": thread}))


def numbered(database: Database, numbers: Sequence[int]) -> list[PendingRecord]:
    """As they were while they were open and undecided."""
    if not numbers:
        return []
    query = _GATES.where(gates.c.seq.in_(numbers)).order_by(gates.c.seq)
    rows = database.read(lambda connection: connection.execute(query).all())
    return [PendingRecord(row.id, PendingKind(row.kind), load(row.request)) for row in rows]


def find(database: Database, thread: int, pending_id: str) -> PendingRecord | None:
    return database.read(lambda connection: find_in(connection, thread, pending_id))


def find_in(connection: Connection, thread: int, pending_id: str) -> PendingRecord | None:
    row = connection.execute(_GATES.where(gates.c.thread == thread, gates.c.id == pending_id)).first()
    return _as_record(row) if row else None


def reopen(connection: Connection, database: Database, thread: int, waits: Sequence[PendingRecord]) -> bool:
    """Make `waits` the thread's only open ones. Returns whether one of them is decided already.

    One that a nested run has passed up may have been decided there, while this run was busy with other calls.
    """
    connection.execute(_CLOSE, {"key": thread})
    if not waits:
        return False
    store(connection, database, thread, [replace(pending, open=True) for pending in waits])
    asked_in = {pending.id: pending.request.get("asked_in") for pending in waits}
    return any(
        pending.decision and pending.request.get("asked_in") == asked_in[pending.id]
        for pending in locked(connection, asked_in)
    )


def store(connection: Connection, database: Database, thread: int, waits: Sequence[PendingRecord]) -> None:
    """Of one that is stored already, only whether it is open is changed."""
    now = connection.scalar(select(Now()))
    rows = []
    for pending in waits:
        row = {"thread": thread, "id": pending.id, "kind": pending.kind, "open": pending.open, "asked_at": now}
        request = Packer(substitute=repr).pack(pending.request)
        rows.append(row | {"request": request, "escalates_at": pending.request.get("escalates_at")})
    connection.execute(database.dialect.upsert(_REOPEN), rows)


def close_those_that_need_nobody(connection: Connection, thread: int) -> None:
    """For a run that goes on. Its code comes to each of them again, and finds out whether it is over."""
    connection.execute(_CLOSE.where(gates.c.kind.in_(NEED_NOBODY)), {"key": thread})


def in_scope(database: Database, thread: int, scope: bytes) -> list[PendingRecord]:
    query = _GATES.where(gates.c.thread == thread, gates.c.scope == scope).order_by(gates.c.seq)
    return [_as_record(row) for row in database.read(lambda connection: connection.execute(query).all())]


def pass_on(database: Database, thread: int, pending_id: str, decision: DecisionRecord) -> None:
    """Record here what has been decided elsewhere, unless this is closed or decided."""

    def work(connection: Connection) -> None:
        lock_all_at(connection, thread, pending_id)
        pending = find_in(connection, thread, pending_id)
        if pending is not None and pending.open:
            settle(connection, thread, pending, pack_decision(decision.action, decision.value, decision.by))

    database.write(work)


def lock_all_at(connection: Connection, thread: int, pending_id: str) -> None:
    """The runs' rows are locked as a runner locks them, so a run cannot begin to wait at a pending being decided."""
    sharing = {thread, *connection.scalars(select(gates.c.thread).where(gates.c.id == pending_id))}
    connection.execute(
        select(runs.c.thread).where(runs.c.thread.in_(sharing)).order_by(runs.c.thread).with_for_update()
    )
    locked(connection, [pending_id])  # A parent that is taking its copy now either sees this decision, or is seen.


def settle(connection: Connection, thread: int, pending: PendingRecord, decision: bytes) -> None:
    """A nested agent's pending stands on its parent too, under the same id, and is decided on both at once.

    A run that was submitted is queued again in the same transaction.
    """
    # A question's id comes from its checkpoint, so a fork can wait at the same id. That is another question.
    same = connection.execute(select(gates.c.seq, gates.c.request).where(gates.c.id == pending.id)).all()
    shared = [row.seq for row in same if load(row.request).get("asked_in") == pending.request.get("asked_in")]
    is_open = gates.c.open | (gates.c.thread == thread)  # That of a stopped run's call is stored as closed.
    undecided = gates.update().where(gates.c.seq.in_(shared), is_open, gates.c.decision.is_(None))
    decided = undecided.values(decision=decision, decided_at=Now(), escalates_at=None).returning(gates.c.thread)
    queue_submitted(connection, connection.scalars(decided).all())


def pack_decision(action: str, value: Any, by: str | None, nonce: str = "") -> bytes:
    return dump([action, value, by, nonce])


def queue_submitted(connection: Connection, keys: Sequence[int]) -> None:
    """Of these threads' runs, queue again those that were submitted and are waiting."""
    due = runs.update().where(runs.c.thread.in_(keys), runs.c.submitted, runs.c.status == RunStatus.WAITING)
    queued = due.values(status=RunMove.QUEUE.target, updated_at=Now(), wake_at=Now()).returning(
        runs.c.thread, runs.c.turn
    )
    for run in connection.execute(queued).all():
        timeline.note(connection, run.thread, run.turn, RunMove.QUEUE.target)


def locked(connection: Connection, ids: Iterable[str]) -> list[PendingRecord]:
    """The open ones with these ids, on any thread."""
    query = _GATES.where(gates.c.id.in_(list(ids)), gates.c.open).order_by(gates.c.seq).with_for_update()
    return [_as_record(row) for row in connection.execute(query).all()]


def _as_record(row: Row[*tuple[Any, ...]]) -> PendingRecord:
    decision = None
    if row.decision is not None:
        action, value, by, nonce = load(row.decision)
        decision = DecisionRecord(action, value, by, row.decided_at, nonce)
    is_signalled = decision is None and row.decided_at is not None
    return PendingRecord(row.id, PendingKind(row.kind), load(row.request), decision, row.open, is_signalled)
