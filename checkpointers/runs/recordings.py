"""What a replay needs of another run: its inputs, and the outcomes of its calls.

A replay keeps its own copy of the outcomes, so it stays a replay after a crash, and when its source is gone.
"""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import recordings
from agent_runtime.checkpointers.runs import calls, records
from agent_runtime.checkpointers.runs.lease import Lease, Turn
from agent_runtime.checkpointers.runs.records import RunRecord

_HAS_OUTCOME = ("completed", "orphaned", "jumped", "failed", "rejected", "unknown")
_KEPT = ("tool", "fingerprint", "args", "asked_args", "status", "result", "note", "invalid")


@dataclass(frozen=True, slots=True)
class Recording:
    thread_id: str
    turns: list[Turn]
    outcomes: bytes


def make(database: Database, record: RunRecord) -> Recording:
    with database.about(record.thread_id):
        entries = calls.of_thread(database, record.key, status=_HAS_OUTCOME)
    return Recording(
        record.thread_id,
        records.turns_of(database, record),
        dump([{name: getattr(entry, name) for name in _KEPT} for entry in entries]),
    )


def outcomes(lease: Lease) -> list[dict[str, Any]]:
    query = select(recordings.c.data).where(recordings.c.thread == lease.key)
    with lease.database.about(lease.thread_id):
        return list(load(lease.database.read(lambda connection: connection.execute(query).scalar_one())))
