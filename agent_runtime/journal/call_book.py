"""What the calls of one execution share: their commits, their scopes, and what they are held up by."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NoReturn, TypeVar

from langchain_core.messages.tool import ToolOutputMixin
from langgraph.errors import GraphBubbleUp, GraphInterrupt

from agent_runtime.checkpointers.codec.packer import storable
from agent_runtime.checkpointers.runs import calls, limits, pending_records
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease, Turn
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.states import HAS_RESULT, CallState
from agent_runtime.compat import branch_hooks, running_task
from agent_runtime.context import run_context
from agent_runtime.context.control import Control
from agent_runtime.context.stand_ins import Rehearsal, StandIns
from agent_runtime.context.tracebacks import errors_behind
from agent_runtime.errors import Abandoned
from agent_runtime.journal import first_release, interrupts, tries
from agent_runtime.journal.branches import Branches
from agent_runtime.journal.matching import Matcher
from agent_runtime.journal.recorded_outcomes import RecordedOutcomes
from agent_runtime.journal.repeats import Repeats
from agent_runtime.journal.run_failures import RunFailures
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.journal.scopes import CallRequest, Scope, Scopes
from agent_runtime.registry.calling.drivers import Driver
from agent_runtime.registry.schema import results

T = TypeVar("T")
OnCall = Callable[[Literal["tool_started", "tool_finished"], CallRecord], None]

_POLL_SECONDS = 0.02
_FAILED_AT_A_WAIT = "Its handler failed at a wait, and may have taken effect before that."


class CallBook:
    def __init__(
        self,
        lease: Lease,
        saver: RunSaver,
        control: Control,
        turn: Turn,
        on_call: OnCall | None,
        rehearsal: Rehearsal | None,
    ) -> None:
        calls.load_scopes(lease)
        self.lease = lease
        self.control = control
        self.variables = turn.variables
        self.actor = turn.actor
        self.stand_ins: StandIns | None = None
        if rehearsal is not None:
            self.stand_ins = rehearsal.stand_ins
        elif lease.replay_of:
            self.stand_ins = RecordedOutcomes(lease)
        self.scopes = Scopes(lease, saver)
        self.branches = Branches(lease, saver)
        self.repeats = Repeats(lease)
        self.tries = tries.Tries()
        self.waits: dict[str, PendingRecord] = {}  # What the calls of this pass have stopped for.
        self._saver = saver
        self._matcher = Matcher(lease, self.scopes, self.branches)
        self._on_call = on_call
        self._lock = threading.Lock()
        self._started: dict[str, int] = {}  # By tool, in this turn.
        self._errors: list[tuple[BaseException, str]] = []  # Those given to callers in this step, with the call's id.
        self._failed: dict[str, CallRecord] = {}  # Their calls as they stand now. A later try may have paid.
        self.run_failures = RunFailures(self.commit)
        self.cut_short: set[str] = set()  # The keys of handlers whose call of a plain tool is held up.
        self.held_at_limit: set[str] = set()  # The keys of handlers inside which a limit or a budget has been met.
        self._held_inside: dict[str, GraphBubbleUp] = {}  # By the key of each handler around a call that is held up.

    async def off_loop(self, driver: Driver, step: Callable[..., T], *args: Any) -> T:
        """For a step that may use the database."""
        return await driver.blocking(self.lease.database.executor, step, *args)

    async def match(self, request: CallRequest, driver: Driver) -> tuple[Scope, CallRecord]:
        await self.scopes.wait_for_checkpoint(driver)
        scope = self.scopes.current()
        began = time.monotonic()
        while True:
            self.check_current()
            if self.branches.is_left_behind(scope.place):  # Its node may be paying in another way by now.
                raise Abandoned
            waited = time.monotonic() - began
            call = await self.off_loop(driver, self._matcher.claim, scope, request, waited)
            if call:
                if not request.read_only:  # The next try may be waiting for what a look-up gives to change.
                    tries.on_next_try(partial(scope.unmeet, call.id))
                await self._note_going_on(scope, call, driver)
                return scope, call
            await self.pause(scope, driver, max(_POLL_SECONDS, waited / 10))

    async def _note_going_on(self, scope: Scope, call: CallRecord, driver: Driver) -> None:
        """A new call that may write may do the work of a branch or a nested run that has failed before it."""
        self.run_failures.forget(call.id)
        if call.state is not CallState.NEW or call.read_only:
            return
        self.branches.keep_failures_before_call(scope.place)
        if self.run_failures:
            is_in_a_pool = run_context.get().is_job and branch_hooks.current_lane() is not None
            await self.off_loop(driver, self.run_failures.keep_before_call, call, is_in_a_pool)

    async def may_hold_calls_inside(self, plain_tool: str, driver: Driver) -> bool:
        await self.scopes.wait_for_checkpoint(driver)
        scope = self.scopes.current()
        if not scope.had_calls:
            return False
        return await self.off_loop(driver, first_release.may_hold_calls_inside, self.lease, scope.key, plain_tool)

    def check_current(self) -> None:
        if self.control.abandoned.is_set or self.tries.is_left_over(run_context.get(), running_task.namespace()):
            raise Abandoned

    def commit(self, call: CallRecord) -> CallRecord:
        return self._put(call, None, None)

    def commit_start(self, call: CallRecord, check: Callable[[], None], uses: Sequence[limits.Use] = ()) -> CallRecord:
        """`check` may raise to prevent it. It sees the lease's role and cancel flag as of this very transaction.

        Raises `OverLimit` if one of `uses` finds no room.
        """
        take = partial(limits.take, database=self.lease.database, call_key=call.idempotency_key, wanted=uses)
        return self._put(call, "tool_started", check, take if uses else None)

    def commit_end(self, call: CallRecord) -> CallRecord:
        if call.state in HAS_RESULT and not call.diverged:  # A diverged look-up may be new after every crash.
            self.lease.count_progress()
        has_had_no_effect = call.state in (CallState.FAILED, CallState.NOT_RUN) and not call.guarded
        if not (call.buckets and has_had_no_effect):
            return self._put(call, "tool_finished", None)
        give_back = partial(
            limits.give_back, database=self.lease.database, call_key=call.idempotency_key, bucket_ids=call.buckets
        )
        return self._put(replace(call, buckets=()), "tool_finished", None, give_back)

    def decision(self, pending_id: str) -> DecisionRecord | None:
        pending = pending_records.find(self.lease.database, self.lease.key, pending_id)
        if pending is None:
            return None
        return pending.decision

    def wait_for(self, scope: Scope, waits: Sequence[PendingRecord]) -> NoReturn:
        """Stop this call's task until these are over. `interrupt()` would match their answers by position."""
        self.waits.update({pending.id: pending for pending in waits})
        if any(pending.kind is PendingKind.LIMIT for pending in waits):
            self.held_at_limit.update(scope.place.handlers)
        self.hold(scope, GraphInterrupt(tuple(map(interrupts.of, waits))))

    def hold(self, scope: Scope, signal: GraphBubbleUp) -> NoReturn:
        scope.signal = signal
        self._held_inside |= dict.fromkeys(scope.place.handlers, signal)
        self.branches.hold(branch_hooks.current_branches(), signal)
        self._saver.hold(scope.place.task_ns, scope.place.checkpoint_id, signal)
        raise signal

    async def pause(self, scope: Scope, driver: Driver, seconds: float) -> None:
        try:
            await self.control.pause(driver, seconds)
        except GraphBubbleUp as stop:
            self.hold(scope, stop)

    def signal_inside(self, key: str) -> GraphBubbleUp | None:
        return self._held_inside.get(key)

    def has_room(self, tool: str, limit: int, *, take: bool) -> bool:
        """Whether this turn may start one more call of the tool."""
        with self._lock:
            if tool not in self._started:
                self._started[tool] = calls.count_started(self.lease, tool)
            has_room = self._started[tool] < limit
            if has_room and take:
                self._started[tool] += 1
            return has_room

    def begin_handler(self, call: CallRecord) -> None:
        """Called in the context that the handler will have."""
        key = call.idempotency_key
        self.tries.begin(key)
        if call.key or call.attempts > 1:
            self.branches.retry_handler(key)
            self.scopes.retry_handler(key)

    def has_calls_inside(self, key: str) -> bool:
        return calls.has_scope(self.lease, calls.scope_key(key)) or self.branches.were_started_by(key)

    def calls_inside(self, key: str, **where: Any) -> list[CallRecord]:
        """Those that the handler of the call with this key has made, at any depth."""
        if not self.has_calls_inside(key):
            return []
        return [call for call in calls.of_thread(self.lease.database, self.lease.key, **where) if key in call.handlers]

    def renew_calls_inside(self, key: str) -> None:
        """For a repeat of a failed call. What its handler paid then stands; what failed or only read is done anew."""
        for call in self.calls_inside(key, status=(CallState.FAILED, CallState.COMPLETED, CallState.NESTED_RUN)):
            if call.state is CallState.FAILED or call.read_only:
                self.commit(replace(call, reopened=True))
            elif call.state is CallState.NESTED_RUN and call.raised is not None:
                self.commit(replace(call, raised=None))

    def note_error(self, error: BaseException, call: CallRecord) -> None:
        self._failed[call.id] = call
        self._errors.append((error, call.id))

    def keep_failures_before_wait(self) -> None:
        self.branches.keep_failures_before_wait(self.scopes)
        self.run_failures.keep_before_wait()

    def reopen_parts_behind(self, failure: BaseException) -> None:
        """A branch or a nested run whose error ended its caller carries on when that caller runs again."""
        self.branches.reopen(failure)
        self.run_failures.reopen_if_behind(failure)

    def reopen_after_task(self, task_ns: str, failure: BaseException | None) -> None:
        """This task has failed, or with an empty name the whole pass."""
        if failure is None or not self.run_failures.reopen_if_behind(failure):
            self.run_failures.reopen_replayed(task_ns)
        if failure is not None:
            self.branches.reopen(failure)
            self._reopen_calls_behind(failure)
        self.branches.reopen_replayed(task_ns)

    def reopen_cause_of(self, failure: BaseException) -> None:
        self.reopen_parts_behind(failure)
        self._reopen_calls_behind(failure)

    def _reopen_calls_behind(self, failure: BaseException) -> None:
        """A call whose error ended its caller gets another go. Replaying the error would only end the caller again."""
        if self.stand_ins:
            return
        behind = errors_behind(failure)
        causes = {call_id for error, call_id in self._errors if id(error) in behind}
        for call in [call for call in list(self._failed.values()) if call.id in causes]:
            if call.state is CallState.FAILED and call.guarded:
                self.commit(replace(call, guarded=False).try_again().doubt(f"{_FAILED_AT_A_WAIT} {call.note}"))
            elif call.state is CallState.FAILED:
                self.commit(replace(call, reopened=True))
            elif call.state is CallState.UNKNOWN:
                # The caller cannot do without the outcome, so a person is asked for it.
                self.commit(replace(call, guarded=False, rounds=call.rounds + 1).doubt(call.note))

    def forget_step(self, next_checkpoint_id: str | None = None) -> None:
        self.scopes.clear()
        self.branches.keep_only(next_checkpoint_id)
        self._errors = []
        self._failed = {}
        self.run_failures = RunFailures(self.commit)
        self._held_inside = {}
        self.cut_short = set()
        self.held_at_limit = set()

    def _put(
        self,
        call: CallRecord,
        event: Literal["tool_started", "tool_finished"] | None,
        check: Callable[[], None] | None,
        also: Callable[[Any], None] | None = None,
    ) -> CallRecord:
        calls.put(self.lease, call, is_event=event is not None, substitute=results.stand_in, check=check, also=also)
        scope = self.scopes.find(call.scope)
        if scope:
            scope.records[call.id] = call
        if call.id in self._failed:
            self._failed[call.id] = call
        self.repeats.note(call)
        self.branches.note(call)
        if event and self._on_call:
            self._on_call(event, call)
        return call


def as_stored(result: Any, *, is_plain_tool: bool = False, is_for_code: bool = False) -> Any:
    """A caller gets the result as it is stored, so a live run and a resumed one see the same value."""
    parts = result if isinstance(result, list) else [result]
    is_for_the_state = any(isinstance(part, ToolOutputMixin) for part in parts)  # A command, or a message.
    is_exact = is_for_the_state or is_plain_tool  # A plain tool's live caller gets the very object.
    stand_in = results.stand_in_for_code if is_for_code else results.stand_in
    return storable(result, stand_in, results.describe, is_result=not is_exact)
