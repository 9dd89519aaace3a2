"""What may keep a call from running: its role, its arguments, an earlier call like it, a limit, or a person.

Each method takes a call's record, commits what it decides, and returns the new record. Those that need a person raise
LangGraph's signal until that person has decided.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NoReturn

from langgraph.errors import GraphDrained
from langgraph.types import Interrupt

from agent_runtime.checkpointers.runs.approvals import EXPIRE
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.calls import pending_id
from agent_runtime.checkpointers.runs.limits import OverLimit
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.states import CallState
from agent_runtime.compat import running_task
from agent_runtime.context.stand_ins import StandIns
from agent_runtime.journal import asking, doubts
from agent_runtime.journal.call_book import CallBook
from agent_runtime.journal.scopes import DIVERGED, Scope
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.errors import InvalidArguments, ToolError


class Admission:
    def __init__(self, book: CallBook, scope: Scope, invocation: Invocation) -> None:
        self._book = book
        self._scope = scope
        self._invocation = invocation
        self._definition = invocation.definition

    def admit(self, call: CallRecord) -> CallRecord:
        call = self._take_up(call)
        if call.is_finished:
            return call
        is_new = call.state is CallState.NEW
        try:
            self._invocation.check_access(self._book.lease.role)
            invocation = self._invocation
            if not is_new:  # A recorded call keeps the arguments that it had, and that a person may have seen.
                invocation = replace(invocation, args=call.args)
            call = replace(call, args=invocation.accept())
        except ToolError as error:
            return self.refuse(call, error)
        if is_new and call.diverged and not call.read_only:
            call = self._book.commit(call.doubt(call.note or DIVERGED))
        elif is_new:
            call = self._look_for_repeat(call)
        stand_ins = self._book.stand_ins
        if stand_ins and not call.is_finished and not stand_ins.runs_for_real(call, self._invocation):
            return self._replay(call, stand_ins)
        return call

    def refuse(self, call: CallRecord, error: ToolError) -> CallRecord:
        call = replace(call, invalid=isinstance(error, InvalidArguments))
        return self._book.commit_end(doubts.refused(call, str(error)))

    def clear_first_attempt(self, call: CallRecord, *, needs_approval: bool) -> CallRecord:
        if not self._has_room(call, take=False):
            return self._over_limit(call)
        if needs_approval:
            call = self._ask_for_approval(call)
            if call.is_finished:
                return call
        if not self._has_room(call, take=True):
            return self._over_limit(call)
        if call.key is None:
            call = self._book.repeats.take_key(call)
        if call.key is not None:
            self._book.renew_calls_inside(call.key)
        return call

    def start_within_limits(self, call: CallRecord, check: Callable[[], None]) -> CallRecord:
        """Commit its start, which counts it against its tool's limits. Past one, a person is asked first."""
        started = self._start_or_ask(call, check)
        if call.retry_asked and not started.is_finished:
            self._lift_guards(call)
        return started

    def _start_or_ask(self, call: CallRecord, check: Callable[[], None]) -> CallRecord:
        book = self._book
        if call.buckets or not self._definition.limits:  # It was counted on an earlier attempt, or needs no count.
            return book.commit_start(call.start(), check)
        charges = asking.Charges(self._definition, self._args_to_count(call), book.lease.tenant)
        started = replace(call, buckets=charges.buckets).start()
        why = charges.why_uncountable()
        if call.over_limit is None and why is None:
            try:
                return book.commit_start(started, check, charges.uses(may_go_past=False))
            except OverLimit as over:
                why = charges.why_over(over.used)
        is_news = call.over_limit is None
        call = replace(call, over_limit=why or call.over_limit)
        decision = self._decision_on(
            call, self._pending(call, PendingKind.LIMIT, 0, reason=call.over_limit), is_news=is_news
        )
        refusal = asking.refusal_in(decision, call.over_limit)
        if refusal is None:
            return book.commit_start(started, check, charges.uses(may_go_past=True))
        return book.commit_end(doubts.rejected(call, refusal))

    def ask_about_doubt(self, call: CallRecord) -> CallRecord:
        book = self._book
        decision = doubts.decision_on(book, call)
        if decision is not None and decision.action == "retry" and self._retry_needs_approval(call):
            # That decision is used up. If the run ends before the approval comes, the doubt is pending again.
            call = book.commit(replace(call, rounds=call.rounds + 1, retry_asked=True))
            decision = None
        if decision is None and call.retry_asked:
            decision = self._approval_of_retry(call)
        if decision is None:
            details = {"reason": call.note, "key": call.idempotency_key}
            book.wait_for(self._scope, [self._pending(call, PendingKind.IN_DOUBT, call.attempts, **details)])
        call = replace(call, forked=False, guarded=False, sent_unanswered=False, retry_asked=False)
        if decision.action in ("reject", EXPIRE):
            why = " ".join(filter(None, [call.note, decision.value]))
            return book.commit_end(call.report_unknown(doubts.unknown(why), guards_repeat=True))
        if decision.action == "retry" and call.key and not call.attempts:
            # It may yet be refused or dropped. Until it starts, the call that it repeats still holds back the next.
            return replace(call, retry_asked=True).clear_to_run(may_have_happened=True)
        self._lift_guards(call)
        if decision.action == "resolve":
            return book.commit_end(call.complete(decision.value, at=decision.at))
        return call.clear_to_run(may_have_happened=bool(call.attempts or call.key))

    def ask_question(self, call: CallRecord, asked: Interrupt[Any], number: int) -> NoReturn:
        pending = self._pending(call, PendingKind.QUESTION, number, question=asked.value, schema=asked.response_schema)
        self._book.wait_for(self._scope, [pending])

    def answers(self, call: CallRecord) -> list[Any]:
        """To the questions that its handler asked on earlier attempts."""
        answers = list(call.inherited_answers)
        while call.attempts:
            decision = self._book.decision(pending_id(call, PendingKind.QUESTION, len(answers)))
            if decision is None:
                break
            answers.append(decision.value)
        return answers

    def _retry_needs_approval(self, call: CallRecord) -> bool:
        """It may take effect twice, so terms that held for its first attempt hold for this one."""
        if self._definition.terms is None or not call.attempts:
            return False
        return any(self._book.decision(pending_id(call, kind, 0)) for kind in (PendingKind.APPROVAL, PendingKind.LIMIT))

    def _approval_of_retry(self, call: CallRecord) -> DecisionRecord:
        asked = self._pending(call, PendingKind.APPROVAL, call.attempts, reason=doubts.RETRY_NEEDS_APPROVAL)
        pending = asking.under_terms(self._book, asked, self._definition.terms)
        if pending.decision is None:
            self._book.wait_for(self._scope, [pending])
        return pending.decision

    def _lift_guards(self, call: CallRecord) -> None:
        """A person has looked into the calls that this one repeats. A forked one may be under way beside it."""
        alike = [earlier for earlier in self._book.repeats.unknown_like(call) if not earlier.forked]
        undone = [earlier for earlier in alike if earlier.undone]
        # Two equal payments that were undone are two to ask about.
        for earlier in [*undone[-1:], *(earlier for earlier in alike if not earlier.undone)]:
            self._book.commit(replace(earlier, guarded=False))

    def _take_up(self, call: CallRecord) -> CallRecord:
        """Where a recorded call stands, now that its caller has come to it again."""
        if call.reopened and call.state is CallState.FAILED:
            call = replace(call, reopened=False).try_again()
        elif call.reopened:
            call = replace(call, reopened=False).clear_to_run(may_have_happened=False)
        elif call.has_stand_in and call.state is CallState.COMPLETED:
            return self._without_its_result(call)
        elif call.is_midway and call.state is CallState.READY and self._definition.on_crash != "retry":
            return self._book.commit(call.doubt(doubts.LEFT_MIDWAY))
        if call.is_unsettled and doubts.decision_on(self._book, call):
            return call.doubt(call.note)  # A person looked into it while the run was stopped.
        if call.state is CallState.RUNNING:
            return call.lose_track(doubts.INTERRUPTED)
        return call

    def _without_its_result(self, call: CallRecord) -> CallRecord:
        """Only running it again can give its caller what it gave."""
        call = call.clear_to_run(may_have_happened=not call.read_only)
        if self._definition.on_crash == "retry":
            return call
        running_task.keep_answers()  # Or its node would run once more to be given them, and come here again.
        return self._book.commit(call.doubt(doubts.RESULT_NOT_STORED))

    def _look_for_repeat(self, call: CallRecord) -> CallRecord:
        alike = self._book.repeats.unknown_like(call)
        # A fork takes a subgraph's steps anew, so a call that was given a result comes again as a new one.
        given = [like for like in alike if like.forked and like.state is CallState.UNHEARD]
        for like in given:
            if like.step == call.step:
                self._book.commit(like.spend())
                return self._book.commit_end(call.complete(like.result))
        if self._invocation.only_runs_a_graph:  # The calls inside it are asked about.
            return call
        asks = self._definition.on_crash == "ask"
        earlier = [like for like in alike if (asks or like.forked or like.undone) and like not in given]
        if not earlier or self._book.stand_ins:
            return call
        return self._book.commit(_as_repeat_of(earlier[-1], call).doubt(doubts.repeated(earlier[-1])))

    def _replay(self, call: CallRecord, outcomes: StandIns) -> CallRecord:
        if not self._has_room(call, take=True):
            return self._over_limit(call)
        call = self._book.commit_end(outcomes.answer(call))
        if call.state is CallState.NOT_RUN:
            self._book.hold(self._scope, GraphDrained(outcomes.why_stopped(call)))
        return call

    def _ask_for_approval(self, call: CallRecord) -> CallRecord:
        schema = self._definition.schema
        pending = self._pending(
            call,
            PendingKind.APPROVAL,
            0,
            schema=schema.json,
            options={"takes_others": schema.others != "none", "local_times": schema.local_times},
            fixed=list(self._definition.fixed),
            **({"reason": doubts.RETRY_NEEDS_APPROVAL} if call.doubted else {}),
        )
        decision = self._decision_on(call, pending)
        refusal = asking.refusal_in(decision)
        if refusal:
            return self._book.commit_end(doubts.rejected(call, refusal))
        if decision.value is None:
            return call
        try:
            return _edited(call, replace(self._invocation, args=decision.value, mend=False).accept())
        except InvalidArguments as error:
            return self._book.commit_end(call.fail(f"A person edited the arguments, but they no longer fit. {error}"))

    def _decision_on(self, call: CallRecord, pending: PendingRecord, *, is_news: bool = False) -> DecisionRecord:
        """Raises LangGraph's signal until there is one. With `is_news`, the record has changed since it was stored."""
        pending = asking.under_terms(self._book, pending, self._definition.terms)
        if pending.decision is None:
            if is_news or call.state is not CallState.AWAITING_APPROVAL:
                self._book.commit(call.await_approval())
            self._book.wait_for(self._scope, [pending])
        return pending.decision

    def _args_to_count(self, call: CallRecord) -> dict[str, Any] | None:
        """As the handler will get them, with their defaults and the fixed ones."""
        try:
            return self._invocation.args_for_rule(call.args, self._book.variables)
        except Exception:
            return None

    def _has_room(self, call: CallRecord, *, take: bool) -> bool:
        limit = self._definition.max_calls
        if limit is None or call.attempts:
            return True
        return self._book.has_room(call.tool, limit, take=take)

    def _over_limit(self, call: CallRecord) -> CallRecord:
        why = f"{call.tool} was not run: it has reached its limit of {self._definition.max_calls} calls in this run."
        return self._book.commit_end(call.fail(why))

    def _pending(self, call: CallRecord, kind: PendingKind, number: int, **details: Any) -> PendingRecord:
        request = {"tool": call.tool, "args": call.args, "role": self._definition.role, "call": call.id, **details}
        return PendingRecord(pending_id(call, kind, number), kind, request)


def _edited(call: CallRecord, args: dict[str, Any]) -> CallRecord:
    """With other arguments it repeats nothing, and must not carry an earlier call's key."""
    if args == call.args:
        return call
    asked_args = call.asked_args
    if asked_args is None:
        asked_args = call.args
    return replace(call, args=args, asked_args=asked_args, key=None, doubted=False, retry_asked=False)


def _as_repeat_of(earlier: CallRecord, call: CallRecord) -> CallRecord:
    """A person who lets the repeat of an unknown call run is retrying that call, with its key and its arguments."""
    is_unknown = earlier.state in (CallState.UNKNOWN, CallState.UNCONFIRMED, CallState.FAILED)
    has_used_key = earlier.attempts or earlier.key
    if not (is_unknown and has_used_key and call.args in (earlier.args, earlier.asked_args)):
        return call
    return replace(call, key=earlier.idempotency_key, args=earlier.args, asked_args=earlier.asked_args)
