"""In a replay no handler runs. The outcomes that another run recorded stand in, each for one call."""

import threading
from dataclasses import replace
from typing import Any

from langchain_core.messages import ToolMessage
from langgraph.types import Command

from agent_runtime.checkpointers.runs import calls, recordings
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.states import CallState
from agent_runtime.journal import excerpts
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.calling.structured import addressed_to
from agent_runtime.registry.notebook.markup import as_text, one_line

_NOT_RECORDED = "It was not run: this is a replay, and no such call was recorded."


class RecordedOutcomes:
    def __init__(self, lease: Lease) -> None:
        self._source = lease.replay_of
        self._lock = threading.Lock()
        recorded = recordings.outcomes(lease)
        self._unused = [(outcome, digest(outcome["args"])) for outcome in recorded if "tool" in outcome]
        self._signals = [outcome for outcome in recorded if "signal" in outcome]
        for used in recordings.waits_for_signals(lease.database, lease.key):
            self.take_signal(used["signal"])
        for record in calls.of_thread(lease.database, lease.key):
            if record.attempts:
                self._take(record)

    def runs_for_real(self, record: CallRecord, invocation: Invocation) -> bool:
        return record.tool == excerpts.READ_TOOL

    def answer(self, record: CallRecord) -> CallRecord:
        """The call as finished. If nothing was recorded for it, it is not run."""
        outcome = self._take(record)
        if outcome is None:
            return record.skip(_NOT_RECORDED)
        return with_outcome(record, outcome)

    def take_signal(self, name: str) -> dict[str, Any] | None:
        """How the source's next wait for this signal ended."""
        with self._lock:
            for at, outcome in enumerate(self._signals):
                if outcome["signal"] == name:
                    return self._signals.pop(at)
        return None

    def why_stopped(self, record: CallRecord) -> str:
        call = f"{record.tool} with {one_line(as_text(record.args), 300)}"
        return f"The replay stopped at {call}: that call was not recorded in thread {self._source!r}, and was not run."

    def _take(self, record: CallRecord) -> dict[str, Any] | None:
        """Matched by the arguments that it ran with, or by those that it was asked for, before a person's edit."""
        args_digest = digest(record.args)
        with self._lock:
            for at, (outcome, recorded_digest) in enumerate(self._unused):
                if outcome["tool"] != record.tool:
                    continue
                if recorded_digest == args_digest or outcome["fingerprint"] == record.fingerprint:
                    del self._unused[at]
                    return outcome
        return None


def with_outcome(record: CallRecord, outcome: dict[str, Any]) -> CallRecord:
    """The call, finished as a recorded one was."""
    if record.state is CallState.IN_DOUBT:
        record = record.clear_to_run(may_have_happened=False)
    asked_args = None
    if record.args != outcome["args"]:
        asked_args = outcome.get("asked_args")
    record = replace(record, args=outcome["args"], asked_args=asked_args, invalid=outcome["invalid"])
    result = addressed(outcome["result"], record.tool_call_id)
    note = outcome["note"]
    match CallState(outcome["status"]):
        case CallState.REJECTED:
            record = record.reject(note)
        case CallState.FAILED:
            record = record.fail(note)
        case CallState.UNKNOWN:
            record = record.report_unknown(note, guards_repeat=False)
        case CallState.JUMPED:
            record = record.start().jump(result)
        case _:
            record = record.complete(result)
    return replace(record, attempts=1, owners=(), started_at=record.finished_at)


def addressed(result: Any, tool_call_id: str | None) -> Any:
    """A command carries its own reply, which names the call that it answered then."""
    if isinstance(result, list):
        return [addressed(part, tool_call_id) for part in result]
    if isinstance(result, ToolMessage) and tool_call_id:
        return addressed_to(tool_call_id, result)
    if isinstance(result, Command) and isinstance(result.update, dict) and "messages" in result.update:
        return replace(result, update=result.update | {"messages": addressed(result.update["messages"], tool_call_id)})
    return result
