"""Earlier calls that a new one may repeat: those that failed in this turn, and those whose outcome nobody heard."""

import threading
from dataclasses import replace

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.states import CallState


class Repeats:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._lock = threading.Lock()
        self._guarded: dict[str, CallRecord] = {}  # By id.
        self._open_keys: dict[str, CallRecord] = {}  # By key, the last call that carried it, if a repeat should too.
        self._is_loaded = False

    def note(self, record: CallRecord) -> None:
        """Keep up with a commit."""
        with self._lock:
            if self._is_loaded:
                self._keep(record)

    def unknown_like(self, record: CallRecord) -> list[CallRecord]:
        """Earlier calls with this tool and these arguments, whose outcome nobody knows or the thread never heard."""
        with self._lock:
            self._load()
            others = [one for one in self._guarded.values() if one.id != record.id and one.tool == record.tool]
        same = [earlier for earlier in others if record.args in (earlier.args, earlier.asked_args)]
        return same or [earlier for earlier in others if _is_made_again_as(earlier, record)]

    def take_key(self, record: CallRecord) -> CallRecord:
        """The call with the key of the one that it repeats, so that the receiver catches what we cannot see.

        Only one repeat gets the key. Two equal calls side by side are two payments.
        """
        with self._lock:
            self._load()
            for key, earlier in self._open_keys.items():
                is_same = (earlier.tool, earlier.args) == (record.tool, record.args) and earlier.id != record.id
                by_a_model = earlier.tool_call_id is not None and record.tool_call_id is not None
                if is_same and (by_a_model or earlier.state is not CallState.FAILED):
                    del self._open_keys[key]
                    return replace(record, key=key, doubted=earlier.state is not CallState.FAILED)
        return record

    def _load(self) -> None:
        if self._is_loaded:
            return
        found = calls.repeatable(self._lease)
        if any(map(self._passes_key_on, found)):  # A later call, of any status, may have taken its key.
            turns = tuple(range(min(record.turn for record in found), self._lease.turn + 1))
            tools = tuple({record.tool for record in found})
            found = calls.of_thread(self._lease.database, self._lease.key, turn=turns, tool=tools)
        for record in found:
            self._keep(record)
        self._is_loaded = True

    def _keep(self, record: CallRecord) -> None:
        self._guarded.pop(record.id, None)
        if record.state is CallState.UNCONFIRMED and record.turn < self._lease.turn - 1:
            return  # Nobody settles these, so they lapse.
        if record.guarded:
            self._guarded[record.id] = record
        if self._passes_key_on(record):
            self._open_keys[record.idempotency_key] = record
        elif record.attempts or record.state is CallState.COMPLETED:
            self._open_keys.pop(record.idempotency_key, None)

    def _passes_key_on(self, record: CallRecord) -> bool:
        if record.read_only or record.forked or record.undone or not (record.attempts or record.key):
            return False
        if record.state is CallState.FAILED:
            return record.turn == self._lease.turn and not record.reopened
        if record.state is CallState.UNKNOWN:  # The user hears of it at the end of its turn, and may say: try again.
            return record.guarded or record.turn >= self._lease.turn - 1
        return record.guarded and record.state in (CallState.UNHEARD, CallState.UNCONFIRMED)


def _is_made_again_as(earlier: CallRecord, record: CallRecord) -> bool:
    """The thread has gone back to the step that made it, whose arguments may have changed since."""
    return earlier.undone and earlier.tool_call_id == record.tool_call_id and earlier.turn == record.turn
