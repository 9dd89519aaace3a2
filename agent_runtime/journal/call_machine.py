"""The way of one tool call inside a run:

    role -> repair and validate -> doubt -> approval -> commit "running" -> handler -> commit the result

It starts from whatever the journal holds for the call, so after a crash it picks up where the call was left.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from langgraph.errors import GraphBubbleUp, GraphDrained, GraphInterrupt, ParentCommand

from agent_runtime.checkpointers.codec.packer import storable
from agent_runtime.checkpointers.runs import owners, unsettled
from agent_runtime.checkpointers.runs.calls import CallRecord, pending_id
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.compat import langgraph_hooks
from agent_runtime.context import tracing
from agent_runtime.errors import Abandoned
from agent_runtime.journal import doubts, excerpts
from agent_runtime.journal.branches import first_subgraph_of
from agent_runtime.journal.recorded_outcomes import RecordedOutcomes
from agent_runtime.journal.scopes import Place, Scope, key_of, narrower_place
from agent_runtime.journal.served_call import ServedCall
from agent_runtime.registry.calling import outcomes
from agent_runtime.registry.calling.invocation import Invocation, Returned, StillRunning, backoff
from agent_runtime.registry.errors import InvalidArguments, OutcomeUnknown, ReplyOverdue, ToolError
from agent_runtime.registry.schema import results

if TYPE_CHECKING:
    from agent_runtime.journal.run_journal import RunJournal

FINISHED = ("completed", "orphaned", "jumped", "failed", "rejected", "unknown", "not_run")
_TRIES_IN_DOUBT = 3  # How often a call whose outcome stays unknown is run without asking anyone.


class CallMachine:
    def __init__(self, journal: "RunJournal", scope: Scope, record: CallRecord, invocation: Invocation) -> None:
        self.cause: BaseException | None = None  # What the handler raised, for a traceback.
        self._journal = journal
        self._scope = scope
        self._record = record
        self._invocation = invocation
        self._definition = invocation.definition
        self._is_new = record.status == "new"
        self._tries = 0
        self._asked: Callable[[], bool] = lambda: False

    @property
    def _inside(self) -> Place:
        """The handler's own place. It goes by the key, so a repeat of a failed call finds what that one had done."""
        place, key = self._scope.place, self._record.idempotency_key
        return replace(place, name=key, handlers=(*place.handlers, key), in_message=False)

    def run(self) -> CallRecord:
        """The call's record once it is finished. Raises LangGraph's signal if it is held up first."""
        if self._record.reopened:
            self._update(status="suspended", reopened=False, invalid=False, result=None, finished_at=None)
        if self._record.is_unsettled and doubts.decision_on(self._journal, self._record):
            self._update(status="in_doubt")  # A person looked into it while the run was stopped.
        if self._record.status not in FINISHED:
            self._admit()
        if (
            self._journal.recorded_outcomes
            and self._record.status not in FINISHED
            and self._record.tool != excerpts.READ_TOOL
        ):
            self._stand_in(self._journal.recorded_outcomes)
        while self._record.status not in FINISHED:
            if self._record.status == "running":
                self._weigh_doubt()
            elif self._record.status == "in_doubt":
                self._ask_about_doubt()
            elif self._record.attempts or (self._has_room(take=False) and self._is_approved()):
                self._attempt()
        return self._record

    def _admit(self) -> None:
        try:
            self._invocation.check_access(self._journal.lease.role)
            # A recorded call keeps the arguments that it had, and that a person may have seen.
            accepted = (
                self._invocation if self._is_new else replace(self._invocation, args=self._record.args)
            ).accept()
        except ToolError as error:
            self._refuse(error)
            return
        self._update(args=accepted)
        if not self._is_new:
            return
        if self._record.diverged and not self._record.read_only:
            self._commit(status="in_doubt", note=doubts.DIVERGED)
        else:
            self._look_for_repeat()

    def _look_for_repeat(self) -> None:
        alike = self._journal.repeats.unknown_like(self._record)
        # A fork takes a subgraph's steps anew, so a call that was given a result comes again as a new one.
        given = [like for like in alike if like.forked and like.status == "orphaned"]
        if this_step := [like for like in given if like.step == self._record.step]:
            self._journal.commit(replace(this_step[0], status="nested", guarded=False, attempts=0))
            self._complete(this_step[0].result)
        elif not self._journal.lease.replay_of:
            asks = self._definition.on_crash == "ask"
            if earlier := [like for like in alike if (asks or like.forked) and like not in given]:
                self._commit(status="in_doubt", note=doubts.repeated(earlier[-1]), **_as_repeat_of(earlier[-1]))

    def _stand_in(self, recorded_outcomes: RecordedOutcomes) -> None:
        if self._has_room(take=True):
            self._record = self._journal.commit(recorded_outcomes.answer(self._record), "tool_finished")
            if self._record.status == "not_run":
                self._journal.hold(self._scope, GraphDrained(recorded_outcomes.why_stopped(self._record)))

    def _weigh_doubt(self) -> None:
        """An attempt began, and nobody saw how it ended."""
        note = self._record.note or doubts.INTERRUPTED
        finding = doubts.reconcile(self._journal, self._record, self._invocation)
        policy = self._definition.on_crash
        if finding.result is not None:
            self._complete(finding.result)
        elif (finding.did_not_happen or policy == "retry") and self._tries < max(
            _TRIES_IN_DOUBT, self._definition.retries + 1
        ):
            self._update(status="suspended", note=None, doubted=not finding.did_not_happen)
            if self._tries:
                self._wait_before_next_try()
        elif policy == "ask":
            self._commit(status="in_doubt", note=note)
        else:
            self._finish(status="unknown", note=doubts.unknown(note))

    def _wait_before_next_try(self) -> None:
        """The receiver may still be busy with the last one."""
        self._commit()
        try:
            self._journal.control.pause(backoff(self._tries - 1))
        except GraphBubbleUp as stop:
            self._journal.hold(self._scope, stop)

    def _ask_about_doubt(self) -> None:
        record = self._record
        pending = self._gate("in_doubt", record.attempts, reason=record.note, key=record.idempotency_key)
        decision = self._journal.decision(pending.id)
        if decision is None:
            self._journal.wait_at(self._scope, [pending])
        self._update(forked=False, guarded=False)
        if decision.action == "reject":
            note = doubts.unknown(" ".join(filter(None, [record.note, decision.value])))
            self._finish(status="unknown", note=note, guarded=True)
            return
        for earlier in self._journal.repeats.unknown_like(record):  # A person has looked into it now.
            if not earlier.forked:  # Such a call may be under way beside this one.
                self._journal.commit(replace(earlier, guarded=False))
        if decision.action == "resolve":
            self._record = self._journal.commit(unsettled.resolved(self._record, decision), "tool_finished")
        else:
            self._update(status="suspended", note=None, doubted=bool(record.attempts or record.key))

    def _is_approved(self) -> bool:
        # Once a person has been asked, their word stands, whatever the tool's rule has become since.
        if self._record.status != "waiting" and not self._invocation.needs_approval(
            self._record.args, self._journal.variables
        ):
            return True
        schema = self._definition.schema
        pending = self._gate(
            "approval",
            0,
            schema=schema.json,
            options={"takes_others": schema.others != "none", "local_times": schema.local_times},
            fixed=list(self._definition.fixed),
        )
        decision = self._journal.decision(pending.id)
        if decision is None:
            self._commit(status="waiting")
            self._journal.wait_at(self._scope, [pending])
        if decision.action == "reject":
            note = f" Their note: {decision.value}" if decision.value else ""
            self._finish(status="rejected", note=f"A person rejected this call, so it was not run.{note}")
        elif decision.value is not None:
            try:
                self._take_edit(replace(self._invocation, args=decision.value, mend=False).accept())
            except InvalidArguments as error:
                self._finish(status="failed", note=f"A person edited the arguments, but they no longer fit. {error}")
        return self._record.status not in FINISHED

    def _take_edit(self, args: dict[str, Any]) -> None:
        record = self._record
        if args != record.args:  # With other arguments it repeats nothing, and must not carry an earlier call's key.
            asked_args = record.args if record.asked_args is None else record.asked_args
            self._update(args=args, asked_args=asked_args, key=None, doubted=False)

    def _has_room(self, *, take: bool) -> bool:
        limit = self._definition.max_calls
        if limit is None or self._record.attempts or self._journal.has_room(self._record.tool, limit, take=take):
            return True
        self._finish(
            status="failed",
            note=f"{self._record.tool} was not run: it has reached its limit of {limit} calls in this run.",
        )
        return False

    def _attempt(self) -> None:
        if not self._has_room(take=True):
            return
        if not self._record.attempts:
            self._take_key_of_repeated_call()
        self._tries += 1
        control = self._journal.control
        returned = Returned(None)
        error: Exception | None = None
        try:
            with tracing.tool_span(self._journal.lease.thread_id, self._record) as traced:
                returned = self._invocation.run(self._record.args, self._begin, self._pause, [control.abandoned])
                traced.append(returned.result)
        except (ToolError, GraphBubbleUp) as raised:
            error = raised
        if control.abandoned.done() and isinstance(error, StillRunning):
            raise Abandoned
        if self._record.status == "running" and not isinstance(error, StillRunning):
            self._update(owners=self._record.owners[:-1])
        # A handler may have caught the signal that held up a call of its own. It has not really finished.
        inner = self._journal.scopes.find(key_of(self._inside))
        error = inner.signal if inner and inner.signal and not isinstance(error, StillRunning) else error
        if isinstance(error, ParentCommand):
            self._finish(status="jumped", result=error.args[0])
        elif isinstance(error, GraphBubbleUp):
            self._suspend(error)
        elif isinstance(error, ReplyOverdue):
            self._update(note=str(error), owners=tuple(dict.fromkeys([*self._record.owners, owners.RECEIVER])))
        elif isinstance(error, OutcomeUnknown):
            self._update(note=str(error))
        elif error is not None and self._record.status != "running":  # Refused at its start: the role has changed.
            self._refuse(error)
        elif error is not None and self._record.doubted and not self._record.read_only:
            self._update(note=doubts.still_in_doubt(error))
        elif error is not None:
            self._finish(status="failed", note=str(error))
            self.cause = error.__cause__
        else:
            hides_doubt = outcomes.hides_doubt(returned.writes, follows_doubt=self._record.doubted)
            self._complete(returned.result, hides_doubt=hides_doubt)

    def _take_key_of_repeated_call(self) -> None:
        if self._record.key is None:
            self._record = self._journal.repeats.take_key(self._record)
        if self._record.key is not None:
            self._journal.renew_calls_inside(self._record.key)

    def _begin(self) -> ServedCall:
        """Commit the start of an attempt. This runs in the context that the handler will have."""
        if self._scope.signal is not None and self._invocation.tool_call_id is None:
            raise self._scope.signal  # The node has gone on past a call that was held up.
        self._journal.control.check()
        record = self._record
        running = replace(
            record,
            status="running",
            note=None,
            attempts=record.attempts + 1,
            started_at=record.started_at or time.time(),
            owners=(*(owner for owner in record.owners if not owners.is_dead(owner)), owners.this_process()),
        )
        self._record = self._journal.commit(running, "tool_started", self._check_start)
        self._journal.begin_handler(running)
        narrower_place.set(self._inside)
        self._asked = langgraph_hooks.bind_questions(
            self._answers(), first_subgraph_of(record.idempotency_key), is_retry=record.attempts > 0
        )
        return ServedCall(self._journal, running)

    def _check_start(self) -> None:
        self._journal.control.check()
        self._invocation.check_access(self._journal.lease.role)

    def _pause(self, error: ToolError, seconds: float) -> None:
        self._journal.reopen_cause_of(error)
        # Committed, so that a crash between tries leaves no doubt.
        self._commit(status="suspended", note=str(error), owners=self._record.owners[:-1])
        self._journal.control.pause(seconds)

    def _suspend(self, signal: GraphBubbleUp) -> None:
        if self._record.status == "running":
            self._commit(status="suspended")
        if isinstance(signal, GraphInterrupt) and self._asked():
            asked = signal.args[0][0]
            pending = self._gate("question", len(self._answers()), question=asked.value, schema=asked.response_schema)
            self._journal.wait_at(self._scope, [pending])
        self._journal.hold(self._scope, signal)

    def _answers(self) -> list[Any]:
        answers: list[Any] = []
        while not self._is_new and (
            decision := self._journal.decision(pending_id(self._record, "question", len(answers)))
        ):
            answers.append(decision.value)
        return answers

    def _gate(self, kind: str, number: int, **request: Any) -> PendingRecord:
        record = self._record
        return PendingRecord(
            pending_id(record, kind, number),
            kind,
            {"tool": record.tool, "args": record.args, "role": self._definition.role, "call": record.id, **request},
        )

    def _complete(self, result: Any, *, hides_doubt: bool = False) -> None:
        # The caller gets the result as it is stored, so a live run and a resumed one see the same value.
        stored = storable(result, results.stand_in, results.describe)
        if hides_doubt:  # The result may say "it failed", so a repeat is held as that of an unknown call is.
            self._finish(status="orphaned", note=None, doubted=True, guarded=True, result=stored)
        else:
            self._finish(status="completed", note=None, doubted=False, result=stored)

    def _refuse(self, error: Exception) -> None:
        record = replace(self._record, invalid=isinstance(error, InvalidArguments))
        self._record = self._journal.commit(doubts.refused(record, str(error)), "tool_finished")

    def _finish(self, **changes: Any) -> None:
        self._record = self._journal.commit(replace(self._record, finished_at=time.time(), **changes), "tool_finished")

    def _commit(self, **changes: Any) -> None:
        self._record = self._journal.commit(replace(self._record, **changes))

    def _update(self, **changes: Any) -> None:
        self._record = replace(self._record, **changes)


def _as_repeat_of(earlier: CallRecord) -> dict[str, Any]:
    """A person who lets the repeat of an unknown call run is retrying that call, with its key and its arguments."""
    is_unknown = earlier.status == "unknown" or earlier.hides_doubt
    if not is_unknown or not (earlier.attempts or earlier.key):
        return {}
    return {"key": earlier.idempotency_key, "args": earlier.args, "asked_args": earlier.asked_args}
