"""A run's journal, as others see it. Tools hand it their calls, and LangGraph its tasks and retries."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from langgraph.errors import GraphBubbleUp, GraphDrained, ParentCommand
from langgraph.store.base import BaseStore

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import HAS_RESULT, CallState
from agent_runtime.compat import handler_task, running_task
from agent_runtime.compat.running_task import BranchStart, Numbered
from agent_runtime.compat.tool_hooks import ToolRun
from agent_runtime.context import run_context
from agent_runtime.context.policies import POLICIES, Policies
from agent_runtime.context.program import Program
from agent_runtime.context.retry_block import RetryBlock
from agent_runtime.context.run_context import RunContext
from agent_runtime.errors import Abandoned
from agent_runtime.journal import adoption, doubts, excerpts, remarks, waiting
from agent_runtime.journal.adoption import AdoptedCall
from agent_runtime.journal.call_book import CallBook
from agent_runtime.journal.call_machine import CallMachine
from agent_runtime.journal.families import MixedUp
from agent_runtime.journal.meter import Meter
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.journal.scopes import CallRequest
from agent_runtime.journal.scratch_store import ScratchStore
from agent_runtime.journal.spending import Spending
from agent_runtime.journal.tries import PASS
from agent_runtime.registry.calling.drivers import BLOCKING, Driver, run_blocking, run_on_loop
from agent_runtime.registry.calling.invocation import Answer, Invocation
from agent_runtime.registry.calling.waits import Wait
from agent_runtime.registry.definition.definition import wire_name
from agent_runtime.registry.errors import InvalidArguments, OutcomeUnknown, ToolError
from agent_runtime.tenant_store import TenantStore

_NOT_RUN_AGAIN = (
    "A retried node was given the saved result of %s. If that tool only reads, give it the policy read_only."
)

_log = logging.getLogger("agent_runtime")


class RunJournal:
    def __init__(self, book: CallBook, saver: RunSaver, program: Program, spending: Spending) -> None:
        self.book = book
        self.spending = spending
        self.meter = Meter(book, spending)
        self.lease = book.lease
        self.control = book.control
        self.program = program
        self.model = program.model
        self.definitions = program.definitions
        self.mangled: dict[str | None, Any] = {}  # What stands in for the arguments of these model calls.
        self.is_mixed_up = False  # This pass gave a branch another's saved work, and must be made again.
        self._saver = saver
        saver.on_step = book.forget_step
        saver.is_left_over = self._is_left_over

    async def serve(self, invocation: Invocation, driver: Driver) -> Answer:
        tool, policies = invocation.definition, self._policies()
        policy = policies.get(tool.name) or policies.get(tool.wire_name)
        if policy:
            invocation = replace(invocation, definition=replace(tool, **policy))
        _, answer = await self._finish(invocation, driver)
        return answer

    def wait(self, wait: Wait) -> Any:
        with self.control.fatal_errors():
            return waiting.serve(self.book, wait)

    def own_part_of(self, store: BaseStore) -> BaseStore:
        rehearsal = self.program.rehearsal
        if rehearsal is not None and not isinstance(store, ScratchStore | TenantStore):
            store = rehearsal.stores.setdefault(id(store), ScratchStore(store))
        if self.lease.tenant is None or isinstance(store, TenantStore):
            return store
        return TenantStore(store, self.lease.tenant)

    def run_tool(self, run: ToolRun) -> Any:
        """`BaseTool.run`, for a plain LangChain tool."""
        adopted = adoption.adopt(run, self._policies())
        if adopted is None or run_blocking(self._goes_on_unjournalled(adopted, BLOCKING)):
            return run.go_ahead()
        return self._own_outcome(adopted, *run_blocking(self._finish(adopted, BLOCKING)))

    async def arun_tool(self, run: ToolRun) -> Any:
        adopted = adoption.adopt(run, self._policies())
        if adopted is None or await run_on_loop(partial(self._goes_on_unjournalled, adopted)):
            return await run.go_ahead()
        return self._own_outcome(adopted, *await run_on_loop(partial(self._finish, adopted)))

    async def _goes_on_unjournalled(self, adopted: AdoptedCall, driver: Driver) -> bool:
        """A task that the first release began ends as it would have then, so that its calls are found again.

        A policy must hold all the same, so then a person is asked. See `CallMachine._match`.
        """
        name = adopted.definition.name
        with self.control.fatal_errors():
            return name not in self._policies() and await self.book.may_hold_calls_inside(name, driver)

    def _own_outcome(self, adopted: AdoptedCall, call: CallRecord, answer: Answer) -> Any:
        is_retried = running_task.namespace() in run_context.get().tries
        is_saved_result = call.state is CallState.COMPLETED and not adopted.live.has_output
        if is_retried and is_saved_result and not call.read_only and call.tool not in self._policies():
            _log.warning(_NOT_RUN_AGAIN, call.tool)
        error = adopted.own_error(call)
        if error is not None:
            self.book.note_error(error, call)
            raise error
        return adopted.output(call, answer)

    def _policies(self) -> Policies:
        """With those of a durable graph that is being run as a subgraph."""
        return {**self.program.policies, **running_task.configurable().get(POLICIES, {})}

    async def _finish(self, invocation: Invocation, driver: Driver) -> tuple[CallRecord, Answer]:
        if invocation.tool_call_id in self.mangled:
            invocation = replace(invocation, args=self.mangled[invocation.tool_call_id])
        with self.control.call_in_flight(), self.control.fatal_errors():
            machine = CallMachine(self.book, invocation, driver)
            call = await machine.run()
            inner: Sequence[CallRecord] = ()
            if invocation.tool_call_id is not None and self.book.has_calls_inside(call.idempotency_key):
                inner = await self.book.off_loop(driver, self._calls_inside, call)
        if call.state_writes and not machine.has_run:
            handler_task.write_again(call.state_writes)
        return call, self.answer(call, machine.cause, inner)

    async def serve_missing(self, request: CallRequest, why: str, driver: Driver) -> Answer:
        """Answer a call to a tool that does not exist, or no longer does: what it did before still stands."""
        book = self.book
        with self.control.fatal_errors():
            await book.scopes.wait_for_checkpoint(driver)
            read = partial(calls.in_scope, self.lease, book.scopes.current().key, lenient=True)
            recorded = [call for call in await book.off_loop(driver, read) if wire_name(call.tool) == request.tool]
            if recorded:
                call = recorded[-1]
            else:
                _, call = await book.match(request, driver)
            if not call.is_finished:
                call = await book.off_loop(driver, book.commit_end, doubts.refused(call, why))
        return self.answer(call)

    def answer(self, call: CallRecord, cause: BaseException | None = None, inner: Sequence[CallRecord] = ()) -> Answer:
        """What a finished call gives its caller, the first time and every time after."""
        if call.state is CallState.JUMPED:
            raise ParentCommand(call.result)
        excerpt = partial(self._excerpt, call.id)
        remark = remarks.about(call, inner)
        if call.state in HAS_RESULT:
            return Answer(call.result, None, excerpt, remark)
        error = ToolError(call.note)
        if call.state is CallState.UNKNOWN:
            error = OutcomeUnknown(call.note)
        elif call.invalid:
            error = InvalidArguments(call.note)
        error.__cause__ = cause
        self.book.note_error(error, call)
        return Answer(None, error, excerpt, remark)

    def begin_pass(self) -> None:
        self.book.waits = {}
        self.is_mixed_up = False
        self.book.tries.begin(PASS)
        self.book.forget_step()
        self._saver.begin_pass()

    def end_pass(self) -> None:
        """Whatever the graph has left running starts nothing more."""
        self.book.tries.begin(PASS)

    def before_other_run(self, name: str) -> None:
        """Its tools would be real, so a replay stops here."""
        if self.lease.replay_of:
            why = f"The replay stopped where it started a run of {name}, whose calls were not recorded here."
            self.book.hold(self.book.scopes.current(), GraphDrained(why))

    def is_step_open(self, context: RunContext) -> bool:
        """For a thread that a node has started: whether that node could run again, and make its calls again."""
        step = running_task.root_checkpoint_id(context.config_at_start or {})
        if self._saver.heads.get("", "") > step:  # The ids are in time order.
            return False
        return context.is_job or not self.book.tries.has_ended(context, PASS)

    def start_branch(self, start: BranchStart) -> Numbered | None:
        self.book.check_current()
        place = self.book.scopes.place_of_branches()
        if place is None:
            return None
        try:
            with self.control.fatal_errors():
                return self.book.branches.start(place, start)
        except MixedUp:
            self.is_mixed_up = True
            self.book.tries.end(PASS)
            self._saver.discard_pass()
            raise Abandoned from None

    def retry_task(self, where: dict[str, Any], error: BaseException | None) -> None:
        book = self.book
        task_ns = where["checkpoint_ns"]
        if self._is_left_over(task_ns):
            raise Abandoned
        book.tries.begin(task_ns)
        with self.control.fatal_errors():
            book.reopen_after_task(task_ns, error)
            book.branches.retry_task(task_ns)
        book.scopes.retry_task(task_ns, is_ours=where.get("thread_id") == self.lease.thread_id)

    def begin_retry_block(self) -> Callable[[BaseException], None]:
        block = RetryBlock()
        outer = run_context.get().retry_blocks
        run_context.change(retry_blocks=(*outer, block))

        def end(error: BaseException) -> None:
            if isinstance(error, GraphBubbleUp):  # An approval or a stop is no failure.
                raise error
            run_context.change(retry_blocks=outer)
            block.end()
            with self.control.fatal_errors():
                self.book.reopen_cause_of(error)

        return end

    def _is_left_over(self, namespace: str) -> bool:
        context = run_context.find()
        return context is not None and context.journal is self and self.book.tries.is_left_over(context, namespace)

    def _calls_inside(self, call: CallRecord) -> list[CallRecord]:
        if call.key:  # A repeat stands on what the call before it had done, in an earlier step.
            return self.book.calls_inside(call.idempotency_key, turn=call.turn)
        return self.book.calls_inside(call.idempotency_key, step=call.step)

    def _excerpt(self, call_id: str, text: str) -> str:
        if len(text) <= self.program.max_result_chars:
            return text
        result_id = call_id if self.model else None  # Only an agent has the tool that reads on.
        return excerpts.page(text, 0, self.program.max_result_chars, result_id)


def find_journal() -> RunJournal | None:
    """None outside a run."""
    context = run_context.find()
    if context and isinstance(context.journal, RunJournal):
        return context.journal
    return None


def this_journal() -> RunJournal:
    journal = run_context.get().journal
    assert isinstance(journal, RunJournal)
    return journal
