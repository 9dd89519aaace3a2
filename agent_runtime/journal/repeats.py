"""Earlier calls that a new one may repeat: those that failed in this turn, and those whose outcome nobody heard."""

import threading
from dataclasses import replace

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.calls import Entry
from agent_runtime.checkpointers.runs.lease import Lease


class Repeats:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._lock = threading.Lock()
        self._guarded: dict[str, Entry] = {}  # By id.
        self._open_keys: dict[str, Entry] = {}  # By key, the last call that carried it, if a repeat should too.
        self._is_loaded = False

    def note(self, entry: Entry) -> None:
        """Keep up with a commit."""
        with self._lock:
            if self._is_loaded:
                self._keep(entry)

    def unknown_like(self, entry: Entry) -> list[Entry]:
        """Earlier calls with this tool and these arguments, whose outcome nobody knows or the thread never heard."""
        with self._lock:
            self._load()
            return [
                earlier
                for earlier in self._guarded.values()
                if earlier.id != entry.id and earlier.tool == entry.tool and entry.args in _either_args(earlier)
            ]

    def take_key(self, entry: Entry) -> Entry:
        """The call with the key of the one that it repeats, so that the receiver catches what we cannot see.

        Only one repeat gets the key. Two equal calls side by side are two payments.
        """
        with self._lock:
            self._load()
            for key, earlier in self._open_keys.items():
                is_same = (earlier.tool, earlier.args) == (entry.tool, entry.args) and earlier.id != entry.id
                by_a_model = earlier.tool_call_id is not None and entry.tool_call_id is not None
                if is_same and (by_a_model or earlier.status != "failed"):
                    del self._open_keys[key]
                    return replace(entry, key=key, doubted=earlier.status != "failed")
        return entry

    def _load(self) -> None:
        if self._is_loaded:
            return
        found = calls.repeatable(self._lease)
        if any(map(self._passes_key_on, found)):  # A later call, of any status, may have taken its key.
            turns = tuple(range(min(entry.turn for entry in found), self._lease.turn + 1))
            tools = tuple({entry.tool for entry in found})
            found = calls.of_thread(self._lease.database, self._lease.key, turn=turns, tool=tools)
        for entry in found:
            self._keep(entry)
        self._is_loaded = True

    def _keep(self, entry: Entry) -> None:
        self._guarded.pop(entry.id, None)
        if entry.hides_doubt and entry.turn < self._lease.turn - 1:  # Nobody settles these, so they lapse.
            return
        if entry.guarded:
            self._guarded[entry.id] = entry
        if self._passes_key_on(entry):
            self._open_keys[entry.idempotency_key] = entry
        elif entry.attempts or entry.status == "completed":
            self._open_keys.pop(entry.idempotency_key, None)

    def _passes_key_on(self, entry: Entry) -> bool:
        if entry.read_only or entry.forked or not (entry.attempts or entry.key):
            return False
        if entry.status == "failed":
            return entry.turn == self._lease.turn and not entry.reopened
        if entry.status == "unknown":  # The user hears of it at the end of its turn, and may say: try again.
            return entry.guarded or entry.turn >= self._lease.turn - 1
        return entry.guarded and entry.status == "orphaned"


def _either_args(entry: Entry) -> list[object]:
    return [entry.args] if entry.asked_args is None else [entry.args, entry.asked_args]
