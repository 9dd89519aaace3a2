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
from agent_runtime.checkpointers.runs.states import FINISHED, CallState

_HAS_OUTCOME = FINISHED - {CallState.NOT_RUN}
_KEPT = ("tool", "fingerprint", "args", "asked_args", "result", "note", "invalid")


@dataclass(frozen=True, slots=True)
class Recording:
    thread_id: str
    turns: list[Turn]
    outcomes: bytes


def make(database: Database, record: RunRecord) -> Recording:
    with database.about(record.thread_id):
        found = calls.of_thread(database, record.key, status=_HAS_OUTCOME)
    return Recording(
        record.thread_id,
        records.turns_of(database, record),
        dump([{name: getattr(call, name) for name in _KEPT} | {"status": call.state.value} for call in found]),
    )


def outcomes(lease: Lease) -> list[dict[str, Any]]:
    query = select(recordings.c.data).where(recordings.c.thread == lease.key)
    with lease.database.about(lease.thread_id):
        return list(load(lease.database.read(lambda connection: connection.execute(query).scalar_one())))
