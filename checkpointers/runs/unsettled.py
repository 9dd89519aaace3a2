"""Calls of unknown outcome in a run that has stopped or failed. Each needs a person, though no runner asks for one.

What is pending for them is derived from the journal, so it does not matter how the run ended. It is stored only with
its decision, under the id that a runner would have given it, and so the next runner finds it.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import runs
from agent_runtime.checkpointers.runs import calls, pending_records
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.pending_records import PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.states import OPEN, CallState, RunStatus

ENDED = (RunStatus.STOPPED, RunStatus.FAILED)

_OPEN = tuple(sorted(OPEN - {CallState.AWAITING_APPROVAL}))
_CUT_SHORT = "The call was running when its run ended, and no result was saved."
_OPEN_CALLS = select(tables.calls.c.seq).where(tables.calls.c.thread == runs.c.thread, tables.calls.c.status.in_(_OPEN))

MAY_HOLD_ONE = runs.c.status.in_(ENDED) & _OPEN_CALLS.exists()


def pending_of(connection: Connection, thread: int) -> list[PendingRecord]:
    stored = {pending.id: pending for pending in pending_records.of_thread(connection, thread, only_open=False)}
    derived = [
        _as_record(record) for record in calls.in_transaction(connection, thread, status=_OPEN) if record.is_unsettled
    ]
    return [replace(stored.get(pending.id, pending), open=True) for pending in derived]


def store_if_open(connection: Connection, database: Database, thread: int, pending: PendingRecord) -> bool:
    """So that it can be decided. False if the run has gone on."""
    status = connection.scalar(select(runs.c.status).where(runs.c.thread == thread))
    if status not in ENDED or all(other.id != pending.id for other in pending_of(connection, thread)):
        return False
    pending_records.store(connection, database, thread, [replace(pending, open=False)])
    return True


def as_decided(records: Sequence[CallRecord], open_pending: Sequence[PendingRecord]) -> list[CallRecord]:
    """The run may never go on, so what a person found is shown before any runner has acted on it."""
    decisions = {pending.request["call"]: pending.decision for pending in open_pending if pending.decision}
    shown = []
    for record in records:
        decision = decisions.get(record.id) if record.state in OPEN else None
        if decision is not None and decision.action == "resolve":
            record = record.complete(decision.value, at=decision.at)
        elif decision is not None and decision.action == "reject":
            record = record.report_unknown(record.note, guards_repeat=True)
        shown.append(record)
    return shown


def _as_record(record: CallRecord) -> PendingRecord:
    request = {"tool": record.tool, "args": record.args, "call": record.id, "key": record.idempotency_key}
    return PendingRecord(
        calls.pending_id(record, PendingKind.IN_DOUBT, record.attempts),
        PendingKind.IN_DOUBT,
        request | {"reason": record.note or _CUT_SHORT},
    )
