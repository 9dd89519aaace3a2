"""What a replay needs of another run: its inputs, and the outcomes of its calls and of its waits for signals.

A replay keeps its own copy of the outcomes, so it stays a replay after a crash, and when its source is gone.
"""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import recordings
from agent_runtime.checkpointers.runs import calls, pending_records, records
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease, Turn
from agent_runtime.checkpointers.runs.pending_records import PendingKind
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.states import FINISHED, CallState

_HAS_OUTCOME = FINISHED - {CallState.NOT_RUN}
_KEPT = ("tool", "fingerprint", "args", "asked_args", "result", "note", "invalid")


@dataclass(frozen=True, slots=True)
class Recording:
    thread_id: str
    turns: list[Turn]
    outcomes: bytes
    tenant: str | None


def make(database: Database, record: RunRecord) -> Recording:
    with database.about(record.thread_id):
        found = calls.of_thread(database, record.key, status=_HAS_OUTCOME)
        waits = waits_for_signals(database, record.key)
    of_calls = map(outcome_of, found)
    return Recording(record.thread_id, records.turns_of(database, record), dump([*of_calls, *waits]), record.tenant)


def outcome_of(call: CallRecord) -> dict[str, Any]:
    return {name: getattr(call, name) for name in _KEPT} | {"status": call.state.value}


def waits_for_signals(database: Database, thread: int) -> list[dict[str, Any]]:
    """How each that a node made has ended. A replay runs no handler, and so comes to no other."""
    waits = database.read(lambda connection: pending_records.of_thread(connection, thread, only_open=False))
    return [
        {"signal": wait.request["signal"], "action": wait.decision.action, "value": wait.decision.value}
        for wait in waits
        if wait.kind is PendingKind.SIGNAL and wait.decision and "call" not in wait.request
    ]


def outcomes(lease: Lease) -> list[dict[str, Any]]:
    query = select(recordings.c.data).where(recordings.c.thread == lease.key)
    with lease.database.about(lease.thread_id):
        return list(load(lease.database.read(lambda connection: connection.execute(query).scalar_one())))
