"""Approvals that have terms: several people, a deadline, an escalation. The terms stand in what is pending."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers.codec.packer import Packer
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import gates, runs, threads
from agent_runtime.checkpointers.runs import audit, notices, pending_records, run_rows, waits
from agent_runtime.checkpointers.runs.actors import NOBODY
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.notices import Recipient
from agent_runtime.checkpointers.runs.pending_records import PendingRecord

EXPIRE = "expire"  # The action of the decision that the deadline makes.

_TO_ESCALATE = (
    select(gates.c.thread, gates.c.id, threads.c.thread_id)
    .join(runs, runs.c.thread == gates.c.thread)
    .join(threads, threads.c.key == gates.c.thread)
    .where(gates.c.escalates_at.is_not(None), gates.c.escalates_at <= select(Now()).scalar_subquery())
    .where(gates.c.open, gates.c.decision.is_(None), runs.c.name == bindparam("app"))
)


def reach(lease: Lease, pending: PendingRecord, *, expires: float | None, escalates: float | None) -> PendingRecord:
    """Store it if it is new, which fixes its times, and let it expire if it is late. Returns it as it then stands."""

    def work(connection: Connection, key: int, _: None) -> PendingRecord:
        now = waits.now(connection)
        stored = pending_records.find_in(connection, key, pending.id)
        if stored is None:
            times = {"due_at": expires and now + expires, "escalates_at": escalates and now + escalates}
            stored = replace(pending, request=pending.request | times, open=False)
            pending_records.store(connection, lease.database, key, [stored])
        if stored.decision is not None or stored.due_at is None or now < stored.due_at:
            return stored
        this = gates.update().where(gates.c.thread == key, gates.c.id == pending.id)
        connection.execute(
            this.values(decision=pending_records.pack_decision(EXPIRE, None, None), decided_at=Now(), escalates_at=None)
        )
        audit.note(connection, "decision", NOBODY, lease.thread_id, lease.tenant, decision=EXPIRE, **about(stored))
        return pending_records.find_in(connection, key, pending.id) or stored

    return lease.write(lambda packer: None, work)


def change_request(connection: Connection, pending: PendingRecord, **changes: Any) -> None:
    """On each thread where it stands. A parent's copy may need a higher role, so each keeps the rest of its own."""
    for thread in connection.scalars(select(gates.c.thread).where(gates.c.id == pending.id)).all():
        copy = pending_records.find_in(connection, thread, pending.id) or pending
        request = Packer(substitute=repr).pack(copy.request | changes)
        connection.execute(
            gates.update().where(gates.c.thread == thread, gates.c.id == pending.id).values(request=request)
        )


def escalate_due(database: Database, app: str, recipients: Sequence[Recipient]) -> None:
    """Tell of each that has waited too long. Who may decide it follows from the time alone, so its run is not woken."""

    def work(connection: Connection) -> None:
        for row in connection.execute(_TO_ESCALATE.order_by(gates.c.thread).limit(100), {"app": app}).all():
            run = run_rows.lock(connection, row.thread)
            this = gates.update().where(gates.c.thread == row.thread, gates.c.id == row.id, gates.c.decision.is_(None))
            if not connection.execute(this.where(gates.c.escalates_at.is_not(None)).values(escalates_at=None)).rowcount:
                continue  # Another worker was quicker, or a person.
            pending = pending_records.find_in(connection, row.thread, row.id)
            assert pending is not None
            if pending.is_expired(run.now):
                continue
            role = pending.role_at(run.now)
            audit.note(connection, "escalation", NOBODY, row.thread_id, run.tenant, role=role, **about(pending))
            change = notices.Change(app, run.tenant, run.turn, "escalated", None, [pending.as_of(run.now)])
            notices.store(connection, row.thread, recipients, change)

    while database.rows(gates.c.escalates_at, _TO_ESCALATE.limit(1), {"app": app}):
        database.write(work)


def about(pending: PendingRecord) -> dict[str, Any]:
    """For the audit trail."""
    details: dict[str, Any] = {
        name: pending.request[name] for name in ("tool", "args", "question") if name in pending.request
    }
    return {"pending": pending.id, "kind": pending.kind.value, **details}
