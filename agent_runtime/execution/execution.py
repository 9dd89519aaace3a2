"""One stretch of a run under one lease, from the claim to the status that it leaves behind.

For a sync caller it runs on a thread of its own, and for an async one as a task on that caller's loop. The caller only
watches (see supervision.py), which is what lets Ctrl-C or a cancel stop a run without tearing through a tool.
"""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Literal, TypeVar

from langchain_core.runnables.config import var_child_runnable_config
from langgraph.errors import GraphDrained, GraphRecursionError

from agent_runtime.checkpointers.errors import LeaseLost, StorageError, ThreadBusy, Unreadable, Unstorable
from agent_runtime.checkpointers.runs import endings, records
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.claims import Claim
from agent_runtime.checkpointers.runs.endings import Ending
from agent_runtime.checkpointers.runs.lease import Lease, Turn
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.states import CANCELLED, RunMove, RunStatus
from agent_runtime.context import failures, tracing
from agent_runtime.context.control import Control
from agent_runtime.context.program import Program
from agent_runtime.context.run_context import RunContext
from agent_runtime.errors import Failure
from agent_runtime.execution.graph_driver import GraphDriver, Parts
from agent_runtime.execution.nesting import Nesting
from agent_runtime.execution.progress import Emit, Progress
from agent_runtime.journal import settling
from agent_runtime.journal.call_book import CallBook
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.journal.spending import Spending
from agent_runtime.notices import courier
from agent_runtime.registry.calling.drivers import Driver
from agent_runtime.registry.calling.flags import Flag
from agent_runtime.registry.context import active_attempt, active_run

T = TypeVar("T")

MAX_CRASHES = 4

_LEASE_POLL_SECONDS = 0.2
_STARTS_AT_ONCE = 6

_log = logging.getLogger("agent_runtime")


class Execution:
    """Nothing is claimed until it runs."""

    def __init__(
        self,
        program: Program,
        claim: Claim,
        take_lease: Callable[[], Lease | None],
        *,
        nesting: Nesting | None = None,
        is_drained: Callable[[], bool] | None = None,
        make_driver: Callable[[Parts], GraphDriver] = GraphDriver,
    ) -> None:
        """A worker gives `is_drained`. Then a run that is told to stop by anything but a cancel is left queued."""
        self.control = Control(is_drained)
        self.thread_id = claim.thread_id
        self.database = claim.database
        self.nesting = nesting
        self.has_let_go = Flag()  # Of the lease that it took.
        self.ran = False  # False if there was nothing to do.
        self.error: BaseException | None = None  # What it ended in, even if that only stopped the run.
        self.failure: BaseException | None = None  # The same, if the run failed.
        self._make_driver = make_driver
        self._hands_back = is_drained is not None
        self.program = program
        self._claim = claim
        self._take_lease = take_lease
        self._lease: Lease | None = None
        self._journal: RunJournal | None = None
        self._ending = threading.Lock()
        self._ended: RunStatus | None = None  # What it was left as.
        self._reason: str | None = None
        self.ended_turn: RunRecord | None = None  # Only if an enqueued message has begun the next one.

    async def run(self, driver: Driver, emit: Emit | None) -> RunRecord:
        """Until the run ends, waits or stops. Without `emit`, models are not asked to stream."""
        self._lease = lease = await self._wait_for_lease(driver)
        if lease is not None:
            self.ran = True
            span = tracing.RunSpan(lease, self._claim.name, is_agent=self.program.is_agent)
            try:
                self._say_begun(lease)
                lease.keep_alive(lambda: self.control.stop(CANCELLED), self.control.abandon, driver.has_closed)
                await self._advance(lease, driver, emit, span)
            except BaseException as error:
                self.error = self.control.cause or error
                self.failure = await self._off_loop(driver, self._end_in, self.error)
            finally:
                lease.abandon()
                self.has_let_go.set()
                span.end(self._ended, self.failure if self._ended else self.control.cause)
        return self.ended_turn or await self._off_loop(driver, records.get, self.database, self.thread_id)

    def leave(self, cause: BaseException) -> None:
        """Free the thread now, without waiting for running tools. Their calls are left in doubt."""
        self.control.abandon(cause)
        with suppress(StorageError, LeaseLost):
            self._stop("Interrupted while work was still running.")

    async def _wait_for_lease(self, driver: Driver) -> Lease | None:
        # New runs start only as fast as the loop comes round to them, so those under way are served first. A nested
        # run is the work of one that is under way, and so has a line of its own.
        line = (self.database, self.nesting is None)
        while True:
            try:
                async with driver.turn(line, _STARTS_AT_ONCE):
                    return await self._off_loop(driver, self._take_lease)
            except ThreadBusy:
                if self.nesting is None or not self.nesting.waits_for(self.thread_id):
                    raise
            await self.control.pause(driver, _LEASE_POLL_SECONDS)

    async def _advance(self, lease: Lease, driver: Driver, emit: Emit | None, span: tracing.RunSpan) -> None:
        trace = span.enter()
        if trace:
            await self._off_loop(driver, lease.keep_trace, trace)
        if emit:
            emit(Progress("started"))
        if lease.crashes >= MAX_CRASHES:
            raise Failure(
                f"Its process died {lease.crashes} times in a row with no work saved in between, so it was not "
                "tried again. Fix the tool or node that was running, then resume."
            )
        context = await self._context(driver)
        saver = RunSaver(lease, self.control, self.program)
        turns, journal = await self._off_loop(driver, self._open_journal, lease, saver, emit)
        # This may be inside another run, whose graph and call must not show through.
        var_child_runnable_config.set(None)
        active_attempt.set(None)
        active_run.set(RunContext(self.thread_id, journal, self.nesting.parent_context if self.nesting else None))
        graph = self._make_driver(Parts(journal, saver, driver, span.callbacks, emit, context))
        ended = await graph.first(turns)
        await graph.come_to_rest(ended)
        while waits := await graph.waits(ended):
            if self.control.stopping.is_set:
                raise GraphDrained(self.control.graph.drain_reason or "Stopped.")
            await self._off_loop(driver, journal.book.keep_failures_before_wait)
            if await self._off_loop(driver, partial(self._release, RunMove.WAIT, waits=waits)):
                return
            ended = await graph.carry_on(waits)
            await graph.come_to_rest(ended)
        if ended.paused:
            await self._off_loop(driver, partial(self._release, RunMove.STOP, reason=ended.reason))
            return
        if lease.was is not None:  # A node that ran again may have left out a call that it had begun.
            await settling.settle_calls(journal, driver)
        await self._off_loop(driver, partial(self._release, RunMove.COMPLETE, output=graph.output(ended)))

    def _open_journal(self, lease: Lease, saver: RunSaver, emit: Emit | None) -> tuple[list[Turn], RunJournal]:
        turns = lease.turns()

        def on_call(kind: Literal["tool_started", "tool_finished"], call: CallRecord) -> None:
            if emit:
                emit(Progress(kind, call=call))

        book = CallBook(lease, saver, self.control, turns[-1], on_call, self.program.rehearsal)
        spending = Spending(lease, self.program.budget, self.nesting.parent_spending if self.nesting else None)
        self._journal = RunJournal(book, saver, self.program, spending)
        return turns, self._journal

    async def _context(self, driver: Driver) -> Any:
        program = self.program
        if program.context is not None or program.find_context is None:
            return program.context
        find = partial(program.find_context, self.database, self.thread_id)
        found = await driver.call(find, give_up=[self.control.abandoned])
        return found.result()

    def _end_in(self, error: BaseException) -> BaseException | None:
        """Leave the status that an error calls for. Returns the error if the run failed."""
        try:
            if isinstance(error, LeaseLost):
                raise error
            if isinstance(error, StorageError) and not isinstance(error, Unstorable | Unreadable):
                raise error  # Nothing can be written. The run counts as crashed, and loses nothing by it.
            if isinstance(error, GraphDrained):
                self._stop(error.reason)
            elif isinstance(error, GraphRecursionError):
                limit = self.program.config.get("recursion_limit", self.program.recursion_limit)
                self._release(RunMove.STOP, reason=failures.out_of_steps(limit))
            elif isinstance(error, Exception):
                if self._journal is not None:
                    self._journal.book.reopen_after_task("", error)
                self._release(RunMove.FAIL, reason=failures.in_words(error, self.program.model))
                return error
            else:
                self._stop("Interrupted.")
                raise error
        except LeaseLost as lost:
            raise ThreadBusy(f"{lost} Nothing more was written or started here.") from None
        return None

    def _stop(self, reason: str) -> None:
        if self._hands_back and self.control.stopping.is_set:
            self._release(RunMove.HAND_BACK)
        else:
            self._release(RunMove.STOP, reason=reason)

    def _release(self, move: RunMove, **details: Any) -> bool:
        """False if the run can go on, since what it would wait for is over already."""
        routes = self.program.routes
        ending = Ending(move, **details)
        with self._ending:
            if self._lease is None or self._ended is not None:
                return self._ended is not None
            released = endings.release(self._lease, ending, self._claim.name, [route.recipient for route in routes])
            if released is None:
                return False
            self._ended, self.ended_turn = released.status, released.record
            self._reason = ending.reason
        if ending.reason is None:
            self._say(f"is {self._ended}.")
        else:
            self._say(f"is {self._ended}: {ending.reason}")
        courier.wake(self.database, routes)
        return True

    def _say_begun(self, lease: Lease) -> None:
        if lease.was is RunStatus.CRASHED:
            self._say("had crashed, and is taken up again.")
        else:
            self._say("is running.")

    def _say(self, what: str) -> None:
        _log.info("Thread %r %s", self.thread_id, what, extra={"thread_id": self.thread_id})

    async def _off_loop(self, driver: Driver, step: Callable[..., T], *args: Any) -> T:
        return await driver.blocking(self.database.executor, step, *args)
