"""A run started inside another run's handler or node.

Its thread comes from the place that started it, so running that place again resumes it. What it waits for, its
parent waits for too.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from langgraph.errors import GraphBubbleUp, GraphDrained

from agent_runtime.checkpointers.codec.packer import dump, storable
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import UnknownThread
from agent_runtime.checkpointers.runs import calls, claims, pending_records, records
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.claims import Claim, Request
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.states import CallState, RunStatus
from agent_runtime.context import run_context
from agent_runtime.journal import doubts, spending
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.journal.scopes import DIVERGED, CallRequest
from agent_runtime.registry.calling.drivers import BLOCKING, run_blocking
from agent_runtime.registry.context import Write, active_attempt
from agent_runtime.registry.definition.roles import highest
from agent_runtime.registry.errors import OutcomeUnknown
from agent_runtime.registry.schema import results


class Nesting:
    def __init__(self, parent: RunJournal, name: str, fingerprint: str, variant: tuple[str, str], preview: str) -> None:
        self.parent_thread = parent.lease.thread_id
        self.parent_context = run_context.get()
        self.parent_spending = parent.spending
        self.actor = parent.book.actor
        self.tenant = parent.lease.tenant
        self._book = parent.book
        self._attempt = active_attempt.get()
        self._request_id: str | None = None
        parent.before_other_run(name)
        with parent.control.fatal_errors():
            request = CallRequest(f"run {name}", fingerprint, None, read_only=False, variant=variant)
            self._scope, self._record = run_blocking(self._book.match(request, BLOCKING))
            if self._record.state is CallState.NEW:
                self._record = self._book.commit(self._as_started(self._record))
            if self._record.diverged:
                self._ask_whether_to_start(name, preview)
        self.key = self._record.id
        if self._attempt is not None:
            self.key = f"{self._attempt.call.idempotency_key}-{self._record.id[:8]}"

    @property
    def has_failed(self) -> bool:
        """Whether it failed at an earlier time, and its caller went on to other calls. It must then fail again."""
        return self._record.raised is not None

    def take_lease(self, claim: Claim, request: Request) -> Lease | None:
        self._request_id = request.id
        if self.has_failed:
            return None
        self._pass_down(claim.database, claim.thread_id)
        return claims.begin_turn(claim, request)

    def waits_for(self, thread_id: str) -> bool:
        """A child that still looks alive is waited for: after a crash, its lease may outlast its parent's."""
        return thread_id == self.key and not self._book.control.abandoned.is_set

    def conclude(self, database: Database, child: RunRecord) -> RunRecord:
        """The child as this start left it. Raises LangGraph's signal if it waits."""
        turn = child.turn
        if turn != 1:
            turn = records.turn_of_request(database, child, self._request_id)
        if self.has_failed:
            child = replace(child, status=RunStatus.FAILED, reason=self._record.raised, turn=turn, read_pending=list)
        elif turn < child.turn:  # The code that runs again had gone on to send it more.
            output = None if self._record.result is None else dump(self._record.result)
            child = replace(child, status=RunStatus.COMPLETED, reason=None, turn=turn, output=output, read_pending=list)
        elif child.status is RunStatus.WAITING:
            self._wait_for([_needing(child.role, pending) for pending in child.open_pending])
        elif child.status is RunStatus.STOPPED and str(child.reason).endswith(spending.REFUSED):
            self._stop_too(GraphDrained(str(child.reason)))
        elif child.status is RunStatus.COMPLETED and self._record.result is None:
            result = storable(records.output(database, child), results.stand_in, results.describe)
            self._record = replace(self._record, result=result)
            self._scope.records[self._record.id] = self._record
            calls.put_with_next_write(self._book.lease, self._record)
        if self._attempt is not None and _hides_doubt(database, child):
            self._attempt.writes.append(Write(f"run {child.thread_id}"))
        return child

    def note_failure(self, error: BaseException, reason: str | None) -> None:
        self._book.run_failures.note(error, reason or "", self._scope, self._record)

    def _as_started(self, record: CallRecord) -> CallRecord:
        earlier = self._book.repeats.unknown_like(record)
        if earlier:
            record = replace(record, diverged=True, note=earlier[-1].note or doubts.STARTED_BEFORE)
        return record.start_nested_run()

    def _ask_whether_to_start(self, name: str, preview: str) -> None:
        book, record = self._book, self._record
        about = {"tool": name, "args": {"input": preview}, "reason": record.note or DIVERGED}
        pending = PendingRecord(calls.pending_id(record, PendingKind.IN_DOUBT, 0), PendingKind.IN_DOUBT, about)
        decision = book.decision(pending.id)
        if decision is None:
            self._wait_for([pending])
        if decision.action != "retry":
            raise OutcomeUnknown(doubts.unknown(_not_started(name, decision)))
        for like in book.repeats.unknown_like(record):
            book.commit(replace(like, guarded=False))
        if record.guarded:
            self._record = book.commit(replace(record, guarded=False))

    def _wait_for(self, waits: Sequence[PendingRecord]) -> NoReturn:
        try:
            self._book.wait_for(self._scope, waits)
        except GraphBubbleUp as signal:
            self._scope.held_calls[self._record.fingerprint] = signal
            raise

    def _stop_too(self, stop: GraphDrained) -> NoReturn:
        self._scope.held_calls[self._record.fingerprint] = stop
        self._book.held_at_limit.update(self._scope.place.handlers)
        self._book.hold(self._scope, stop)

    def _pass_down(self, database: Database, thread_id: str) -> None:
        """Hand the parent's decisions to a child that is kept in another database."""
        try:
            child = records.get(database, thread_id)
        except UnknownThread:
            return
        for pending in child.open_pending:
            if not pending.needs_a_person:
                continue
            decision = self._book.decision(pending.id)
            if decision is not None:
                pending_records.pass_on(database, child.key, pending.id, decision)


def _not_started(name: str, decision: DecisionRecord) -> str:
    return f"A person chose not to start {name} again. {decision.value or ''}".strip()


def _hides_doubt(database: Database, child: RunRecord) -> bool:
    """Whether a call of its turn may have taken effect, though its answer may say otherwise."""
    doubtful = (CallState.UNKNOWN, CallState.UNCONFIRMED)
    found = calls.of_thread(database, child.key, turn=child.turn, status=doubtful)
    if not found:
        return False
    of_turn = calls.of_thread(database, child.key, turn=child.turn)
    last_with_key = {call.idempotency_key: call for call in of_turn}
    return any(last_with_key[call.idempotency_key].state in doubtful for call in found if not call.read_only)


def _needing(role: str, pending: PendingRecord) -> PendingRecord:
    """Whoever decides on the parent steers the child, which may have the higher role."""
    needed = {key: highest(role, pending.request.get(key)) for key in ("role", "escalated_role")}
    return replace(pending, request=pending.request | needed)
