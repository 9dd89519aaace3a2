"""Which call is this? A call is known by where it was made (its scope), its tool, its arguments and its occurrence.

The scope is a place in a model's message, the handler of another call, or else a task of the graph. It is never the
provider's call id, which some servers repeat or leave out.
"""

import hashlib
import json
import threading
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from langgraph.errors import GraphBubbleUp

from agent_runtime.checkpointers import calls
from agent_runtime.checkpointers.calls import Entry
from agent_runtime.checkpointers.lease import Lease
from agent_runtime.engine import langgraph_hooks
from agent_runtime.engine.run_saver import RunSaver


@dataclass(frozen=True, slots=True)
class Place:
    """A scope's name, and the task and the try of that task (or handler) in which it is current."""

    name: str
    task_ns: str
    checkpoint_id: str
    attempt: object


# Set by the agent around a model's call, and by the journal around a handler.
narrower_place: ContextVar[Place | None] = ContextVar("agent_runtime_place", default=None)


class Scope:
    """The calls recorded in one place, and which of them this try has met."""

    def __init__(self, lease: Lease, place: Place) -> None:
        self.place = place
        self.key = digest(place.name)[:8]
        self.signal: GraphBubbleUp | None = None  # What a call here was held up by.
        self.last: Entry | None = None
        self._lease = lease
        self._entries: list[Entry] | None = None
        self._met: set[str] = set()
        self._lock = threading.Lock()

    def claim(self, tool: str, args: Any, tool_call_id: str | None, *, is_expected: Callable[[], bool]) -> Entry:
        """The recorded call that this one repeats, or a new entry.

        A node that runs again may make a call that it did not make before. Matched by order, that could skip a
        payment, and taken as new, it could pay twice. So it is marked as diverged, and a person decides.
        """
        fingerprint = digest(tool, args)[:8]
        with self._lock:
            if self._entries is None:
                self._entries = calls.in_scope(self._lease, self.key)
            unmet = [entry for entry in self._entries if entry.tool == tool and entry.id not in self._met]
            entry = next((entry for entry in unmet if entry.fingerprint == fingerprint), None)
            if entry is None:
                diverged = any(e.attempts or e.status == "completed" for e in unmet) and not is_expected()
                # The one that a person is asked about stands, even if the node changes its arguments again.
                entry = next((entry for entry in unmet if diverged and entry.diverged), None)
            if entry is None:
                occurrence = sum(earlier.fingerprint == fingerprint for earlier in self._entries)
                call_id = digest(self._lease.thread_id, self.place.name, fingerprint.hex(), occurrence).hex()
                entry = Entry(
                    self.key, call_id, self._lease.turn, tool, fingerprint, args, tool_call_id, diverged=diverged
                )
                self._entries.append(entry)
            self._met.add(entry.id)
            return entry


class Scopes:
    def __init__(self, lease: Lease, saver: RunSaver) -> None:
        self._lease = lease
        self._saver = saver
        self._scopes: dict[str, Scope] = {}
        self._lock = threading.Lock()

    def current(self) -> tuple[Scope, Scope | None]:
        """The scope of a call made here, and its previous try if a new one has just begun."""
        place = self.place()
        with self._lock:
            earlier = self._scopes.get(place.name)
            if earlier is not None and earlier.place.attempt == place.attempt:
                return earlier, None
            scope = self._scopes[place.name] = Scope(self._lease, place)
            return scope, earlier

    def find(self, place: Place) -> Scope | None:
        scope = self._scopes.get(place.name)
        return scope if scope and scope.place.attempt == place.attempt else None

    def clear(self) -> None:
        self._scopes = {}

    def place(self) -> Place:
        narrower = narrower_place.get()
        task = self._saved_task()
        if task is None:
            head = self._saver.heads.get("", "")
            return narrower or Place(head, "", head, None)
        self._saver.wait_for(task.checkpoint_id)
        return narrower if narrower is not None and narrower.checkpoint_id == task.checkpoint_id else task

    def _saved_task(self) -> Place | None:
        """The tasks of a subgraph that saves no checkpoints get new ids each time, so the task around it stands in."""
        running = langgraph_hooks.running_task(self._saver)
        if running is None:
            return None
        task, graphs = running
        around = ""
        for ns, checkpoint_id in graphs.items():
            if ns not in self._saver.heads:
                return Place(f"{ns} unsaved", ns, around, None)
            around = checkpoint_id
        attempt = task.node_first_attempt_time, task.node_attempt
        return Place(task.checkpoint_ns, task.checkpoint_ns, task.checkpoint_id, attempt)


def within(place: Place, name: str, attempt: object = None) -> Place:
    """A narrower scope in the same task."""
    return replace(place, name=name, attempt=(place.attempt, attempt))


def digest(*parts: Any) -> bytes:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=16).digest()
