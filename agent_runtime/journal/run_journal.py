"""A run's journal: what every tool call made inside the run goes through."""

import threading
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, partial
from typing import Any, Literal, NoReturn

from langchain_core.messages import AIMessage
from langgraph.errors import GraphBubbleUp, GraphDrained, GraphInterrupt, ParentCommand
from langgraph.types import Interrupt

from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import calls, pending_records
from agent_runtime.checkpointers.runs.calls import CallRecord, digest
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingRecord
from agent_runtime.compat import branch_hooks, langgraph_hooks, retry_hooks
from agent_runtime.compat.branch_hooks import BranchStart, Numbered
from agent_runtime.context.control import Control
from agent_runtime.context.program import Program
from agent_runtime.errors import Abandoned
from agent_runtime.events import Event
from agent_runtime.journal import doubts, excerpts, remarks, retry_blocks
from agent_runtime.journal.branches import Branches
from agent_runtime.journal.call_machine import FINISHED, CallMachine
from agent_runtime.journal.families import MixedUp
from agent_runtime.journal.matching import Matcher
from agent_runtime.journal.recorded_outcomes import RecordedOutcomes
from agent_runtime.journal.repeats import Repeats
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.journal.scopes import CallRequest, Scope, Scopes, current_handlers
from agent_runtime.journal.tries import PASS, Tries
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.context import active_journal
from agent_runtime.registry.definition.definition import wire_name
from agent_runtime.registry.errors import InvalidArguments, OutcomeUnknown, ToolError
from agent_runtime.registry.schema import results
from agent_runtime.registry.schema.validation import as_data
from agent_runtime.run import as_call

_last_call: ContextVar[CallRecord | None] = ContextVar("agent_runtime_last_call", default=None)


class RunJournal:
    def __init__(
        self,
        lease: Lease,
        saver: RunSaver,
        control: Control,
        program: Program,
        variables: dict[str, Any],
        emit: Callable[[Event], None] | None,
    ) -> None:
        self.lease = lease
        self.control = control
        self.program = program
        self.variables = variables
        self.model = program.model
        self.definitions = program.definitions
        self.recorded_outcomes = RecordedOutcomes(lease) if lease.replay_of else None
        self.made_excerpt = False
        self.mangled: dict[str | None, Any] = {}  # What stands in for the arguments of these model calls.
        self.scopes = Scopes(lease, saver)
        self.raised: dict[str, PendingRecord] = {}  # The gates at which calls of this pass have stopped.
        self.repeats = Repeats(lease)
        self.is_mixed_up = False  # This pass gave a branch another's saved work, and must be made again.
        self._branches = Branches(lease, saver)
        self._matcher = Matcher(lease, self.scopes, self._branches, self._pause_in_match)
        self._tries = Tries()
        self._saver = saver
        self._emit = emit
        self._lock = threading.Lock()
        self._started: dict[str, int] = {}
        self._errors: list[tuple[ToolError, CallRecord]] = []
        saver.on_step = self._forget_step
        saver.is_left_over = lambda namespace: self._tries.is_over(namespace, current_handlers())

    def execute(self, invocation: Invocation) -> Any:
        _last_call.set(None)
        tool = invocation.definition.name
        if invocation.tool_call_id in self.mangled:
            invocation = replace(invocation, args=self.mangled[invocation.tool_call_id])
        with self.control.call_in_flight(), self.control.fatal_errors():
            args, read_only = as_data(tool, invocation.args), invocation.definition.read_only
            scope, record = self.claim(tool, args, invocation.tool_call_id, read_only=read_only)
            for cancelled in invocation.cancelled:
                cancelled.add_done_callback(lambda _, call_id=record.id: scope.unmeet(call_id))  # type: ignore[misc]
            with scope.serving(record.id):
                procedure = CallMachine(self, scope, scope.records[record.id], invocation)
                try:
                    record = procedure.run()
                except GraphBubbleUp as signal:
                    scope.held_calls[record.fingerprint] = signal
                    raise
        return self.replay(record, procedure.cause)

    def execute_missing(self, shown_name: str, args: Any, tool_call_id: str | None, why: str) -> Any:
        """Answer a call to a tool that does not exist, or no longer does: what it did before still stands."""
        with self.control.fatal_errors():
            in_scope = calls.in_scope(self.lease, self.scopes.current().key, lenient=True)
            recorded = [record for record in in_scope if wire_name(record.tool) == shown_name]
            record = recorded[-1] if recorded else self.claim(shown_name, args, tool_call_id)[1]
            if record.status not in FINISHED:
                record = self.commit(doubts.refused(record, why), "tool_finished")
        return self.replay(record)

    def replay(self, record: CallRecord, cause: BaseException | None = None) -> Any:
        """What a finished call gives its caller, the first time and every time after."""
        _last_call.set(record)
        if record.status in ("completed", "orphaned"):
            return record.result
        if record.status == "jumped":
            raise ParentCommand(record.result)
        kind = OutcomeUnknown if record.status == "unknown" else InvalidArguments if record.invalid else ToolError
        error = kind(record.note)
        self._errors.append((error, record))
        raise error from cause

    def is_step_open(self, *, even_if_paused: bool) -> bool:
        is_saved = self._saver.heads.get("", "") > langgraph_hooks.root_checkpoint_id()  # The ids are in time order.
        return not is_saved and (even_if_paused or not self._tries.is_over(PASS, ()))

    def excerpt(self, text: str) -> str:
        if len(text) <= self.program.max_result_chars:
            return text
        self.made_excerpt = True
        # Only an agent has the tool that reads on.
        record = _last_call.get()
        return excerpts.page(text, 0, self.program.max_result_chars, record.id if record and self.model else None)

    def remark(self) -> str | None:
        record = _last_call.get()
        if record is None:
            return None
        # A repeat stands on what the call before it had done, in an earlier step.
        where = {"turn": record.turn} if record.key else {"step": record.step}
        with self.control.fatal_errors():
            return remarks.about(record, self._calls_inside(record.idempotency_key, **where))

    def claim(
        self, tool: str, args: Any, tool_call_id: str | None, *, read_only: bool = False, variant: tuple[str, ...] = ()
    ) -> tuple[Scope, CallRecord]:
        scope = self.scopes.current()
        self._check_current()
        is_expected = cache(lambda: self._is_saved(scope, tool_call_id, args))
        request = CallRequest(tool, args, tool_call_id, read_only, is_expected, variant)
        signal = scope.held_calls.get(request.fingerprint)
        if signal is not None and tool_call_id is None and branch_hooks.current_lane() is None:
            raise signal  # A loop of retries took it for an error. A new call would ask a person once more.
        record = self._matcher.claim(scope, request)
        if not read_only:  # The next try may be waiting for what a look-up gives to change.
            retry_blocks.on_next_try(partial(scope.unmeet, record.id))
        return scope, record

    def start_branch(self, start: BranchStart) -> Numbered | None:
        """The number under which LangGraph is to save a task or subgraph."""
        self._check_current()
        if (place := self.scopes.place_of_branches()) is None:
            return None
        try:
            with self.control.fatal_errors():
                return self._branches.start(place, start)
        except MixedUp:
            self.is_mixed_up = True
            self._tries.end(PASS)
            self._saver.discard_pass()
            raise Abandoned from None

    def commit(
        self,
        record: CallRecord,
        event: Literal["tool_started", "tool_finished"] | None = None,
        check: Callable[[], None] | None = None,
    ) -> CallRecord:
        has_result = record.status == "completed" or record.hides_doubt
        if has_result and not record.diverged:  # A diverged look-up may be new after every crash.
            self.lease.count_progress()
        calls.put(self.lease, record, is_event=event is not None, substitute=results.stand_in, check=check)
        if scope := self.scopes.find(record.scope):
            scope.records[record.id] = record
        self.repeats.note(record)
        self._branches.note(record)
        if event and self._emit:
            self._emit(Event(event, self.lease.thread_id, call=as_call(record, live=True)))
        return record

    def decision(self, pending_id: str) -> DecisionRecord | None:
        pending = pending_records.find(self.lease.database, self.lease.key, pending_id)
        return pending.decision if pending else None

    def wait_at(self, scope: Scope, waits: Sequence[PendingRecord]) -> NoReturn:
        """Stop this call's task until a person decides. `interrupt()` would match the decision by position."""
        self.raised.update({pending.id: pending for pending in waits})
        self.hold(scope, GraphInterrupt([Interrupt({"kind": pending.kind}, pending.id) for pending in waits]))

    def hold(self, scope: Scope, signal: GraphBubbleUp) -> NoReturn:
        scope.signal = signal
        self._saver.hold(scope.place.task_ns, scope.place.checkpoint_id, signal)
        raise signal

    def before_other_run(self, name: str) -> None:
        """Its tools would be real, so a replay stops here."""
        if self.recorded_outcomes:
            why = f"The replay stopped where it started a run of {name}, whose calls were not recorded here."
            self.hold(self.scopes.current(), GraphDrained(why))

    def has_room(self, tool: str, limit: int, *, take: bool) -> bool:
        """Whether this turn may start one more call of the tool."""
        with self._lock:
            if tool not in self._started:
                self._started[tool] = calls.count_started(self.lease, tool)
            room = self._started[tool] < limit
            self._started[tool] += room and take
            return room

    def retry_task(self, where: dict[str, Any], error: BaseException | None) -> None:
        """Called in the context that the task's next try will have."""
        task_ns = where["checkpoint_ns"]
        self._tries.check(task_ns, current_handlers())
        self._tries.begin(task_ns)
        with self.control.fatal_errors():
            self.reopen_cause_of(error)
            self._branches.retry_task(task_ns)
        self.scopes.retry_task(task_ns, is_ours=where.get("thread_id") == self.lease.thread_id)

    def begin_handler(self, record: CallRecord) -> None:
        """Called in the context that the handler will have."""
        key = record.idempotency_key
        self._tries.begin(key)
        if record.key or record.attempts > 1:
            self._branches.retry_handler(key)
            self.scopes.retry_handler(key)

    def renew_calls_inside(self, key: str) -> None:
        """For a repeat of a failed call. What its handler paid then stands; what failed or only read is done anew."""
        for record in self._calls_inside(key, status=("failed", "completed")):
            if record.status == "failed" or record.read_only:
                self.commit(replace(record, reopened=True))

    def begin_retry_block(self) -> retry_hooks.Ending:
        block = retry_blocks.RetryBlock()

        def end(error: BaseException) -> None:
            if isinstance(error, GraphBubbleUp):  # An approval or a stop is no failure.
                raise error
            block.end()
            with self.control.fatal_errors():
                self.reopen_cause_of(error)

        return end

    def begin_pass(self) -> None:
        self.raised, self.is_mixed_up = {}, False
        self._tries.begin(PASS)
        self._forget_step()
        self._saver.begin_pass()

    def end_pass(self) -> None:
        """Whatever the graph has left running starts nothing more."""
        self._tries.begin(PASS)

    def reopen_cause_of(self, failure: BaseException | None) -> None:
        """A call whose error ended its caller gets another go. Replaying the error would only end the caller again."""
        while failure is not None:
            for error, record in self._errors:
                if error is failure:
                    self._reopen(record)
            failure = failure.__cause__ or failure.__context__

    def _calls_inside(self, key: str, **where: Any) -> list[CallRecord]:
        if not (calls.has_scope(self.lease, calls.scope_key(key)) or self._branches.were_started_by(key)):
            return []
        found = calls.of_thread(self.lease.database, self.lease.key, **where)
        return [record for record in found if key in record.handlers]

    def _reopen(self, record: CallRecord) -> None:
        if self.recorded_outcomes:
            return
        if record.status == "failed":
            self.commit(replace(record, reopened=True))
        elif record.status == "unknown":  # The caller cannot do without the outcome, so a person is asked for it.
            self.commit(replace(record, status="in_doubt", guarded=False, finished_at=None, rounds=record.rounds + 1))

    def _forget_step(self, next_checkpoint_id: str | None = None) -> None:
        self.scopes.clear()
        self._branches.keep_only(next_checkpoint_id)
        self._errors = []

    def _check_current(self) -> None:
        if self.control.abandoned.done():
            raise Abandoned
        self._tries.check(langgraph_hooks.task_namespace(), current_handlers())

    def _pause_in_match(self, seconds: float) -> None:
        try:
            self.control.pause(seconds)
        except GraphDrained as stop:
            self.hold(self.scopes.current(), stop)
        self._check_current()

    def _is_saved(self, scope: Scope, tool_call_id: str | None, args: Any) -> bool:
        """Whether a model's message in the task's own checkpoint asks for this call, as with a `ToolNode`.

        Such a call is no change of mind, in whatever order the node gets to it.
        """
        if tool_call_id is None:
            return False
        database, checkpoint_id = self.lease.database, scope.place.checkpoint_id
        return any(
            call["id"] == tool_call_id and digest(call["args"]) == digest(args)
            for header in checkpoints.headers(database, self.lease.thread_id, None, checkpoint_id=checkpoint_id)
            if (saved := checkpoints.read(database, header, Unpacker(lenient=True)))
            for value in saved.values.values()
            if isinstance(value, list)
            for message in [m for m in value if isinstance(m, AIMessage)][-1:]
            for call in message.tool_calls
        )


def this_journal() -> RunJournal:
    journal = active_journal.get()
    assert isinstance(journal, RunJournal)
    return journal
