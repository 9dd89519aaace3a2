"""The values of a run's DeltaChannels where it came to rest, for readers that do not have its graph's reducers."""

from typing import Any

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.states import CallState

_SCOPE = calls.scope_key("kept values")


def keep(lease: Lease, checkpoint_id: str, step: int, values: dict[str, Any]) -> None:
    """They take a row of the thread's journal, which is committed with the next write."""
    record = CallRecord(_SCOPE, checkpoint_id, lease.turn, "", b"", {}, state=CallState.APP, result=values, step=step)
    calls.put_with_next_write(lease, record)


def at(database: Database, thread: int, checkpoint_id: str) -> dict[str, Any]:
    rows = calls.of_thread(database, thread, scope=_SCOPE, id=checkpoint_id)
    if not rows:
        return {}
    return dict(rows[0].result)
