"""In a replay no handler runs. The outcomes that another run recorded stand in, each for one call."""

import threading
import time
from dataclasses import replace
from typing import Any

from langchain_core.messages import ToolMessage
from langgraph.types import Command

from agent_runtime.checkpointers.runs import calls, recordings
from agent_runtime.checkpointers.runs.calls import CallRecord, digest
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.registry.notebook.markup import as_text, one_line

_NOT_RECORDED = "It was not run: this is a replay, and no such call was recorded."


class RecordedOutcomes:
    def __init__(self, lease: Lease) -> None:
        self._source = lease.replay_of
        self._lock = threading.Lock()
        self._unused = [(outcome, digest(outcome["args"])) for outcome in recordings.outcomes(lease)]
        for record in calls.of_thread(lease.database, lease.key):
            if record.attempts:
                self._take(record)

    def answer(self, record: CallRecord) -> CallRecord:
        """The call as finished. If nothing was recorded for it, its status is `not_run`."""
        now = time.time()
        if (outcome := self._take(record)) is None:
            return replace(
                record,
                status="not_run",
                finished_at=now,
                note=_NOT_RECORDED,
            )
        return replace(
            record,
            status="completed" if outcome["status"] == "orphaned" else outcome["status"],
            args=outcome["args"],
            asked_args=outcome.get("asked_args") if record.args != outcome["args"] else None,
            result=addressed(outcome["result"], record.tool_call_id),
            note=outcome["note"],
            invalid=outcome["invalid"],
            attempts=1,
            started_at=now,
            finished_at=now,
        )

    def why_stopped(self, record: CallRecord) -> str:
        call = f"{record.tool} with {one_line(as_text(record.args), 300)}"
        return f"The replay stopped at {call}: that call was not recorded in thread {self._source!r}, and was not run."

    def _take(self, record: CallRecord) -> dict[str, Any] | None:
        """Matched by the arguments that it ran with, or by those that it was asked for, before a person's edit."""
        args = digest(record.args)
        with self._lock:
            for at, (outcome, recorded) in enumerate(self._unused):
                if outcome["tool"] == record.tool and (
                    recorded == args or outcome["fingerprint"] == record.fingerprint
                ):
                    return self._unused.pop(at)[0]
        return None


def addressed(result: Any, tool_call_id: str | None) -> Any:
    """A command carries its own reply, which names the call that it answered then."""
    if isinstance(result, list):
        return [addressed(part, tool_call_id) for part in result]
    if isinstance(result, ToolMessage) and tool_call_id:
        return result.model_copy(update={"tool_call_id": tool_call_id})
    if isinstance(result, Command) and isinstance(result.update, dict) and "messages" in result.update:
        return replace(result, update=result.update | {"messages": addressed(result.update["messages"], tool_call_id)})
    return result
