"""The way of one tool call inside a run: match, admit, commit, run, commit. Read `CallMachine.run` first.

It starts from whatever the journal holds for the call, so after a crash it picks up where the call was left. It is
written once: the driver decides whether a step blocks its caller's thread, or is awaited on its caller's loop.
"""

from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn, TypeVar

from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp, GraphInterrupt, ParentCommand

from agent_runtime.checkpointers.runs import calls, owners
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import CallState
from agent_runtime.compat import branch_hooks, running_task
from agent_runtime.compat.handler_task import HandlerTask
from agent_runtime.context import probe, run_context, tracing
from agent_runtime.context.place import HandlerPlace, RunningHandler
from agent_runtime.errors import Abandoned
from agent_runtime.journal import doubts, interrupts
from agent_runtime.journal.admission import Admission
from agent_runtime.journal.adoption import AdoptedCall
from agent_runtime.journal.branches import first_subgraph_of
from agent_runtime.journal.call_book import CallBook, as_stored
from agent_runtime.journal.scopes import CallRequest, Scope
from agent_runtime.journal.served_call import ServedCall
from agent_runtime.registry.calling import outcomes
from agent_runtime.registry.calling.attempts import Ending, StillRunning, backoff
from agent_runtime.registry.calling.drivers import Driver
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.context import Attempt
from agent_runtime.registry.errors import CannotWait, OutcomeUnknown, ReplyOverdue, SignalTimeout, ToolError
from agent_runtime.registry.schema.validation import as_data

T = TypeVar("T")

_TRIES_IN_DOUBT = 3  # How often a call whose outcome stays unknown is run without asking anyone.


class CallMachine:
    _scope: Scope
    _admission: Admission
    _task: HandlerTask  # Of the latest attempt.

    def __init__(self, book: CallBook, invocation: Invocation, driver: Driver) -> None:
        self.cause: BaseException | None = None  # What the handler raised, for a traceback.
        self._book = book
        self._invocation = invocation
        self._definition = invocation.definition
        self._is_adopted = isinstance(invocation, AdoptedCall)
        self._driver = driver
        self._doubts = 0  # How many attempts made here have ended with no known outcome.
        self._failures = 0  # How many have failed since the last of those.
        self._answers: list[Any] = []  # To the questions that the handler has asked.
        self.has_run = False  # Whether the handler has run here, and not only at some earlier time.

    async def run(self) -> CallRecord:
        """The call's record once it is finished. Raises LangGraph's signal if it is held up first."""
        call = await self._match()
        try:
            call = await self._off_loop(self._admission.admit, call)
            while not call.is_finished:
                if call.state is CallState.UNANSWERED:
                    call = await self._weigh_doubt(call)
                elif call.state is CallState.IN_DOUBT:
                    call = await self._off_loop(self._admission.ask_about_doubt, call)
                elif call.state is CallState.RUNNING:
                    ending = await self._run_handler(call)
                    call = await self._off_loop(self._commit_ending, call, ending)
                else:  # One of `MAY_START`.
                    call = await self._start_if_allowed(call)
        except GraphBubbleUp as signal:
            self._scope.held_calls[call.fingerprint] = signal
            if self._is_adopted and not interrupts.is_only_a_question(signal):
                self._book.cut_short.add(self._scope.place.name)
            raise
        finally:
            self._scope.end_serving(call.id)
        return call

    async def _match(self) -> CallRecord:
        """The recorded call that this one repeats, or a new record."""
        tool = self._definition
        invocation = self._invocation
        request = CallRequest(tool.name, as_data(tool.name, invocation.args), invocation.tool_call_id, tool.read_only)
        self._scope, call = await self._book.match(request, self._driver)
        self._admission = Admission(self._book, self._scope, invocation)
        for cancelled in self._driver.give_up:  # A caller that gave up, and asks again, is to get this same call.
            cancelled.listen(partial(self._scope.unmeet, call.id))
        may_have_run = self._is_adopted and await self._book.may_hold_calls_inside(tool.name, self._driver)
        call = await self._scope.begin_serving(call.id, self._driver)
        if may_have_run:
            return replace(call, diverged=True)
        return call

    async def _start_if_allowed(self, call: CallRecord) -> CallRecord:
        if self._failures:
            await self._book.pause(self._scope, self._driver, backoff(self._failures - 1))
        # Once a person has been asked, their word stands, whatever the tool's rule has become since.
        needs_approval = call.state is CallState.AWAITING_APPROVAL
        if call.over_limit is not None:
            needs_approval = False
        elif not call.attempts and not needs_approval:
            needs_approval = await self._invocation.needs_approval(
                call.args, ServedCall(self._book, call), self._driver
            )
        return await self._off_loop(self._commit_start, call, needs_approval)

    def _commit_start(self, call: CallRecord, needs_approval: bool) -> CallRecord:
        """Nothing is run before this commit, which also checks the lease, a cancel and the role."""
        if not call.attempts:
            call = self._admission.clear_first_attempt(call, needs_approval=needs_approval)
            if call.is_finished:
                return call
        try:
            if self._scope.signal is not None and self._invocation.tool_call_id is None:
                raise self._scope.signal  # The node has gone on past a call that was held up.
            self._answers = self._admission.answers(call)
            return self._admission.start_within_limits(call, self._check_start)
        except GraphBubbleUp as signal:
            self._book.hold(self._scope, signal)
        except ToolError as refusal:
            return self._admission.refuse(call, refusal)

    def _check_start(self) -> None:
        self._book.control.check()
        self._invocation.check_access(self._book.lease.role)

    async def _run_handler(self, call: CallRecord) -> Ending:
        handler = self._invocation.handler(call.args)
        attempt = Attempt(ServedCall(self._book, call))
        with tracing.tool_span(self._book.lease.thread_id, call) as endings:
            context = copy_context()
            context.run(self._enter_handler, call)
            probe.active.handler_begins(call, self._definition)
            ending = await handler.run(attempt, context, self._driver, [self._book.control.abandoned])
            endings.append(probe.active.handler_ended(call, ending))
        return endings[0]

    def _enter_handler(self, call: CallRecord) -> None:
        """Its place goes by the key, so a repeat of a failed call finds what that one had done."""
        place = self._scope.place
        key = call.idempotency_key
        self._book.begin_handler(call)
        function = self._definition.handler
        runs = function.name if isinstance(function, BaseTool) else None
        handler = HandlerPlace(running_task.namespace(), runs, self._is_adopted)
        place = replace(place, name=key, handlers=(*place.handlers, key), in_message=False, handler=handler)
        running = RunningHandler(call.tool, call.args, call.id, partial(self._may_start_again, call))
        run_context.change(place=place, running_handlers=(*run_context.get().running_handlers, running))
        self._task = HandlerTask(
            self._answers,
            first_subgraph_of(key),
            is_retry=call.attempts > 1 or call.key is not None,  # Middleware may repeat it in the same task.
            may_inherit=self._is_adopted and not self._scope.had_calls and branch_hooks.is_in_its_tasks_order(),
        )
        self.has_run = True

    def _may_start_again(self, call: CallRecord) -> bool:
        return self._is_safe_to_repeat() or calls.has_progress(self._book.lease, call)

    def _is_safe_to_repeat(self) -> bool:
        return self._definition.read_only or self._definition.on_crash == "retry"

    def _commit_ending(self, call: CallRecord, ending: Ending) -> CallRecord:
        """Nothing follows a call before this commit."""
        book = self._book
        error = ending.error
        may_have_given_up = isinstance(error, StillRunning) or (error is not None and call.read_only)
        if may_have_given_up and book.control.abandoned.is_set:
            raise Abandoned
        if isinstance(error, StillRunning):
            return self._lose_track(call, str(error))
        call = self._after_attempt(call, ending)
        # A handler may have caught the signal that held up a call of its own. It has not really finished.
        error = book.signal_inside(call.idempotency_key) or error
        has_hidden_doubt = call.sent_unanswered or outcomes.hides_doubt(ending.writes, follows_doubt=call.doubted)
        if error is None:
            result = as_stored(ending.result, is_plain_tool=self._is_adopted, is_for_code=call.tool_call_id is None)
            if has_hidden_doubt:
                return book.commit_end(call.complete_unconfirmed(result))
            return book.commit_end(call.complete(result))
        if isinstance(error, ParentCommand):
            return book.commit_end(call.jump(error.args[0]))
        if isinstance(error, GraphBubbleUp):
            self._pause_and_raise(book.commit(call.pause(has_hidden_doubt=has_hidden_doubt)), error)
        book.reopen_parts_behind(error)
        if isinstance(error, ReplyOverdue):
            call = replace(call, owners=tuple(dict.fromkeys([*call.owners, owners.RECEIVER])))
        if isinstance(error, OutcomeUnknown):
            return self._lose_track(call, str(error))
        return self._commit_failure(call, error)

    def _after_attempt(self, call: CallRecord, ending: Ending) -> CallRecord:
        return replace(
            call,
            owners=call.owners[:-1],  # The last is this attempt, which is over.
            raised=ending.raised,
            has_stand_in=ending.is_stand_in,
            is_midway=self._is_left_midway(call),
            state_writes=tuple(self._task.state_writes),
            inherited_answers=(*call.inherited_answers, *self._task.inherited),
        )

    def _is_left_midway(self, call: CallRecord) -> bool:
        """By a wait that whoever wrote its handler had no reason to expect."""
        if self._is_adopted and call.idempotency_key in self._book.cut_short:
            return True
        return call.idempotency_key in self._book.held_at_limit and not self._may_start_again(call)

    def _pause_and_raise(self, call: CallRecord, signal: GraphBubbleUp) -> NoReturn:
        if isinstance(signal, GraphInterrupt) and self._task.has_asked_one_more():
            self._admission.ask_question(call, signal.args[0][0], len(self._answers) + len(self._task.inherited))
        self._book.hold(self._scope, signal)

    def _commit_failure(self, call: CallRecord, error: ToolError) -> CallRecord:
        if self._failures < self._definition.retries and not isinstance(error.__cause__, CannotWait):
            self._failures += 1
            self._book.reopen_cause_of(error)
            return self._book.commit(call.fail_for_now(str(error)))  # So that a crash between tries leaves no doubt.
        if call.doubted and not call.read_only:
            return self._lose_track(call, doubts.still_in_doubt(error))
        self.cause = error.__cause__
        if isinstance(self.cause, CannotWait | SignalTimeout) and not self._is_safe_to_repeat():
            call = replace(call, guarded=True)  # It may have paid before its wait.
        return self._book.commit_end(call.fail(str(error)))

    def _lose_track(self, call: CallRecord, why: str) -> CallRecord:
        """Not committed: a call that is stored as running means the same."""
        self._doubts += 1
        self._failures = 0
        return call.lose_track(why)

    async def _weigh_doubt(self, call: CallRecord) -> CallRecord:
        book = self._book
        tool = self._definition
        finding = await doubts.reconcile(book, call, tool, self._driver)
        if finding.result is not None:
            return await self._off_loop(book.commit_end, call.complete(as_stored(finding.result)))
        has_tries_left = self._doubts < max(_TRIES_IN_DOUBT, tool.retries + 1)
        if has_tries_left and (finding.did_not_happen or tool.on_crash == "retry"):
            call = call.clear_to_run(may_have_happened=not finding.did_not_happen)
            if self._doubts:  # The receiver may still be busy with the last one.
                await self._off_loop(book.commit, call)
                await book.pause(self._scope, self._driver, backoff(self._doubts - 1))
            return call
        if tool.on_crash == "ask":
            return await self._off_loop(book.commit, call.doubt(call.note))
        call = call.report_unknown(doubts.unknown(call.note), guards_repeat=False)
        return await self._off_loop(book.commit_end, call)

    async def _off_loop(self, step: Callable[..., T], *args: Any) -> T:
        return await self._book.off_loop(self._driver, step, *args)
