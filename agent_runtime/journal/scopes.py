"""Which call is this? A call is known by where it was made (its scope), its tool, its arguments and its occurrence.

The scope is a place in a model's message, the handler of another call, or else a task of the graph. It is never the
provider's call id, which some servers repeat or leave out.
"""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage, ToolCall
from langgraph.errors import GraphBubbleUp

from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.db import migrations
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.checkpointers.runs.states import CallState
from agent_runtime.compat import branch_hooks, running_task
from agent_runtime.context import run_context
from agent_runtime.context.place import Place
from agent_runtime.journal import first_release
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.registry.calling.drivers import BLOCKING, Driver, run_blocking
from agent_runtime.registry.calling.flags import Flag

DIVERGED = "This step ran before and called this tool with other arguments, so this call may repeat that one's effect."


@dataclass(frozen=True)
class CallRequest:
    """A call as its caller makes it, before it is matched."""

    tool: str
    args: Any
    tool_call_id: str | None
    read_only: bool
    variant: tuple[str, ...] = ()  # Of a nested run. Its last part may change when the program is upgraded.
    graph: str | None = None  # See `CallRecord.graph`.

    def has_the_maker_of(self, record: CallRecord) -> bool:
        """A node shares its scope with the graphs in it that save nothing, and none may take another's call."""
        return record.graph == self.graph or not record.says_its_graph

    @cached_property
    def fingerprint(self) -> bytes:
        return digest(self.tool, self.args, *self.variant)[:8]

    def repeats(self, record: CallRecord) -> bool:
        if self.variant and not record.variant:  # The first release knew a nested run by its input alone.
            return bool(record.args == self.args)
        return record.fingerprint == self.fingerprint

    def repeats_after_upgrade(self, record: CallRecord) -> bool:
        """Believed only once the recorded run has had its time to come again as it was."""
        return bool(self.variant) and record.args == self.args and tuple(record.variant[:-1]) == self.variant[:-1]


class Scope:
    """The calls recorded in one place, and which of them the code there has made since it last began."""

    def __init__(self, lease: Lease, place: Place, step: int) -> None:
        self.place = place
        self.key = key_of(place)
        self.signal: GraphBubbleUp | None = None  # What a call here was held up by.
        self.held_calls: dict[bytes, GraphBubbleUp] = {}  # The same, by the fingerprint of each such call.
        self.records: dict[str, CallRecord] = {}
        self.waits: dict[str, PendingRecord] = {}  # Its timers and waits for signals: see waiting.py.
        self.met_waits: dict[str, str] = {}  # The innermost task that came to each.
        self.held_lanes: list[object] = []  # The threads and asyncio tasks that one of those has held up.
        self.had_calls = calls.has_scope(lease, self.key)  # From before this pass.
        self._lease = lease
        self._step = step
        self._loaded = False
        self._met: dict[str, str] = {}  # The innermost task that made each, saved or not.
        self._looks: set[str] = set()  # Calls of tools that are `read_only` now, whatever they were.
        self._serving: dict[str, Flag] = {}
        self._asked_for: set[tuple[str | None, bytes]] | None = None
        self.lock = threading.RLock()

    def has_unmet_like(self, request: CallRequest) -> bool:
        with self.lock:
            return any(map(request.repeats, self._unmet(request)))

    def would_diverge(self, request: CallRequest) -> bool:
        """Whether a new call would come before recorded calls of its tool, which it might stand for."""
        with self.lock:
            has_begun = any(record.has_begun for record in self._unmet(request))
        return has_begun and not self._is_asked_for(request)

    def claim(self, request: CallRequest, *, doubt: str | None = None) -> CallRecord:
        """The recorded call that this one repeats, or a new record.

        A node that runs again may make a call that it did not make before. Matched by order, that could skip a
        payment, and taken as new, it could pay twice. So it is marked as diverged, and a person decides.
        `doubt` is another reason to mark a new record so.
        """
        with self.lock:
            unmet = self._unmet(request)
            unmet.sort(key=lambda recorded: recorded.tool_call_id != request.tool_call_id)  # Of equals, its own first.
            record = self._first_that_stands(list(filter(request.repeats, unmet)))
            if record is None:
                record = next(filter(request.repeats_after_upgrade, unmet), None)
            if record is None:
                doubt = DIVERGED if self.would_diverge(request) else doubt
                record = self._asked_about(unmet, request, doubt is not None) or self._new_record(request, doubt)
            self._met[record.id] = running_task.namespace()
            if request.read_only:
                self._looks.add(record.id)
            return record

    def adopt(self, record: CallRecord) -> None:
        """Take in a call that was recorded in another scope."""
        with self.lock:
            self.records[record.id] = record
            self._met[record.id] = running_task.namespace()

    def _unmet(self, request: CallRequest) -> list[CallRecord]:
        if not self._loaded:
            # A model reads a result as text, so for its calls it does not matter if the result's class is gone.
            recorded = calls.in_scope(self._lease, self.key, lenient=request.tool_call_id is not None)
            self.records = {record.id: record for record in recorded}
            self._loaded = True
        records = [one for one in list(self.records.values()) if not one.was_dropped_before(self._lease.turn)]
        records = list(filter(request.has_the_maker_of, records))
        return [record for record in records if record.tool == request.tool and record.id not in self._met]

    def _first_that_stands(self, equals: list[CallRecord]) -> CallRecord | None:
        followed = first_release.tries_that_were_followed(equals)  # To take up one of these would pay again.
        for record in followed:
            self._met[record.id] = running_task.namespace()
        return equals[len(followed)] if equals else None

    def _asked_about(self, unmet: list[CallRecord], request: CallRequest, diverged: bool) -> CallRecord | None:
        """The one that a person is asked about stands, even if its arguments come out different again.

        It does not if the model's message has itself been edited, as by `update_state`.
        """
        if diverged and not request.read_only:
            return next((record for record in unmet if record.diverged), None)
        waiting = [record for record in unmet if record.state is CallState.AWAITING_APPROVAL]
        if waiting and self.place.in_message and not self._is_asked_for(request):
            return waiting[0]
        return None

    def _new_record(self, request: CallRequest, doubt: str | None) -> CallRecord:
        occurrence = sum(earlier.fingerprint == request.fingerprint for earlier in list(self.records.values()))
        record = CallRecord(
            scope=self.key,
            id=digest(self._lease.thread_id, self.place.name, request.fingerprint.hex(), occurrence).hex(),
            turn=self._lease.turn,
            tool=request.tool,
            fingerprint=request.fingerprint,
            args=request.args,
            tool_call_id=request.tool_call_id,
            diverged=doubt is not None,
            note=doubt,
            task=self.place.root_task,
            step=self._step,
            format=migrations.FORMAT,
            read_only=request.read_only,
            variant=request.variant,
            handlers=self.place.handlers,
            branches=branch_hooks.current_branches(),
            graph=request.graph,
        )
        self.records[record.id] = record
        return record

    async def begin_serving(self, call_id: str, driver: Driver) -> CallRecord:
        """One caller is served at a time. One that gave up on a call and asks again waits here for the same result."""
        mine = Flag()
        while (served := self._serving.setdefault(call_id, mine)) is not mine:
            await driver.wait([served])
        return self.records[call_id]

    def end_serving(self, call_id: str) -> None:
        self._serving.pop(call_id).set()

    def has_met(self, call_id: str) -> bool:
        return call_id in self._met

    def is_serving(self, call_id: str) -> bool:
        return call_id in self._serving

    def _is_asked_for(self, request: CallRequest) -> bool:
        """Whether a model's message in the task's own checkpoint asks for this call, as with a `ToolNode`.

        Such a call is no change of mind, in whatever order the node gets to it.
        """
        if request.tool_call_id is None:
            return False
        if self._asked_for is None:
            self._asked_for = {(call["id"], digest(call["args"])) for call in _last_calls(self._lease, self.place)}
        return (request.tool_call_id, digest(request.args)) in self._asked_for

    def unmeet(self, call_id: str) -> None:
        with self.lock:
            self._met.pop(call_id, None)
            self.met_waits.pop(call_id, None)

    def begin_again(self, task_ns: str = "", *, looks_afresh: bool = False) -> None:
        """Let the calls and waits that were made under this task be matched again."""
        if self.place.task_ns.startswith(task_ns):  # A graph that a plain thread runs has a namespace of its own.
            task_ns = ""
        with self.lock:
            self.met_waits = {wait_id: ns for wait_id, ns in self.met_waits.items() if not ns.startswith(task_ns)}
            for call_id, ns in list(self._met.items()):
                call = self.records[call_id]
                is_old_look = looks_afresh and call_id in self._looks and call.state is CallState.COMPLETED
                if ns.startswith(task_ns) and not is_old_look:
                    del self._met[call_id]


class Scopes:
    def __init__(self, lease: Lease, saver: RunSaver) -> None:
        self._lease = lease
        self._saver = saver
        self._scopes: dict[bytes, Scope] = {}
        self._are_of_first_release: dict[bytes, bool] = {}  # By the key of a scope.

    def current(self) -> Scope:
        run_blocking(self.wait_for_checkpoint(BLOCKING))
        return self.here()

    def here(self) -> Scope:
        """`current`, whether or not its checkpoint is committed yet."""
        place = self.place()
        return self._scopes.setdefault(key_of(place), Scope(self._lease, place, self._saver.step))

    async def wait_for_checkpoint(self, driver: Driver) -> None:
        """A task's id comes from its checkpoint's, so its calls can be found again only once that is committed,
        or is sure to be committed with them."""
        task = self._saved_task()
        if task is not None:
            await self._saver.wait_for(task.checkpoint_id, driver)

    def is_checkpoint_committed(self) -> bool:
        task = self._saved_task()
        return task is None or self._saver.is_committed(task.checkpoint_id)

    def find(self, key: bytes) -> Scope | None:
        return self._scopes.get(key)

    def clear(self) -> None:
        self._scopes = {}
        self._are_of_first_release = {}

    def retry_task(self, task_ns: str, *, is_ours: bool) -> None:
        for scope in list(self._scopes.values()):
            if is_ours and not scope.place.task_ns:
                scope.begin_again(looks_afresh=True)
            else:
                scope.begin_again(task_ns, looks_afresh=True)

    def retry_handler(self, key: str) -> None:
        for scope in list(self._scopes.values()):
            if key in scope.place.handlers:
                scope.begin_again()

    def place(self) -> Place:
        task = self._saved_task()
        if task is not None and not running_task.is_in_a_separate_graph():
            return _narrowed(task)
        head = self._saver.heads.get("", "")
        with_no_task = run_context.get().place or Place(head, "", head)
        # The first release could not see the task around a graph with its own thread id. Its calls must be found again.
        if task is None or self._has_calls_of_first_release(key_of(with_no_task)):
            return with_no_task
        return _narrowed(task)

    def place_of_branches(self) -> Place | None:
        """None where tasks and subgraphs are not saved."""
        task = self._saved_task()
        if task is None or task.task_ns != running_task.namespace():
            return None
        return _narrowed(task)

    def _has_calls_of_first_release(self, key: bytes) -> bool:
        if key not in self._are_of_first_release:
            recorded = calls.in_scope(self._lease, key, lenient=True)
            self._are_of_first_release[key] = any(call.is_of_first_release for call in recorded)
        return self._are_of_first_release[key]

    def _saved_task(self) -> Place | None:
        """The tasks of a subgraph that saves no checkpoints get new ids each time, so the task around it stands in."""
        running = running_task.task_of(self._saver)
        if running is None:
            return None
        task, graphs = running
        around = ""
        for ns, checkpoint_id in graphs.items():
            # A functional @task is listed too, with its caller's checkpoint. It is no graph, and it is saved.
            if ns not in self._saver.heads and checkpoint_id != around:
                task_ns = re.sub(r"\|\d+$", "", ns)
                return Place(task_ns, task_ns, around)
            around = checkpoint_id
        return Place(task.checkpoint_ns, task.checkpoint_ns, task.checkpoint_id)


def _narrowed(task: Place) -> Place:
    narrower = run_context.get().place
    if narrower is None:
        return task
    if narrower.task_ns == task.task_ns:
        return narrower
    return replace(task, handlers=narrower.handlers)


def _last_calls(lease: Lease, place: Place) -> Iterator[ToolCall]:
    """Those of the last model message in each list of the place's checkpoint."""
    for header in checkpoints.headers(lease.database, lease.thread_id, None, checkpoint_id=place.checkpoint_id):
        saved = checkpoints.read(lease.database, header, Unpacker(lenient=True))
        if not saved:
            continue
        for value in saved.values.values():
            if not isinstance(value, list):
                continue
            replies = [one for one in value if isinstance(one, AIMessage)]
            if replies:
                yield from replies[-1].tool_calls


def key_of(place: Place) -> bytes:
    return calls.scope_key(place.name)
