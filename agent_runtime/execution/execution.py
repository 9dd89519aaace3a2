"""One stretch of a run under one lease, from the claim to the status that it leaves behind.

It is blocking code on a thread of its own, for sync and async callers alike. The caller only watches (see
supervision.py), which is what lets Ctrl-C or a cancelled task stop a run without tearing through a tool.
"""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config
from langgraph.errors import GraphDrained, GraphRecursionError

from agent_runtime import logs
from agent_runtime.checkpointers.errors import LeaseLost, StorageError, ThreadBusy, Unreadable, Unstorable
from agent_runtime.checkpointers.runs import records
from agent_runtime.checkpointers.runs.claims import Claim
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.compat import branch_hooks, langgraph_hooks, retry_hooks
from agent_runtime.context import failures, tracing
from agent_runtime.context.control import Control
from agent_runtime.context.program import Program
from agent_runtime.errors import Failure, RunFailed
from agent_runtime.events import Event
from agent_runtime.execution.graph_driver import GraphDriver
from agent_runtime.execution.observer import Observer, StreamingObserver, fragments
from agent_runtime.journal import retry_blocks, settling
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.journal.scopes import narrower_place
from agent_runtime.registry.calling import sent_requests
from agent_runtime.registry.compat import user_threads
from agent_runtime.registry.context import active_call, active_journal, open_replays
from agent_runtime.run import Run, as_run

MAX_CRASHES = 4

_log = logging.getLogger("agent_runtime")


class Execution:
    def __init__(
        self,
        program: Program,
        claim: Claim,
        take_lease: Callable[[Control], Lease | None],
        *,
        drain: threading.Event | None = None,
    ) -> None:
        """A worker gives `drain`. Then a run that is told to stop by anything but a cancel is left queued."""
        self._hands_back = drain is not None
        self.control = Control(drain)
        self.thread_id = claim.thread_id
        self.ran = False  # False if there was nothing to do.
        self._program = program
        self._claim = claim
        self._take_lease = take_lease
        self._lease: Lease | None = None
        self._journal: RunJournal | None = None
        self._ending = threading.Lock()
        self._ended: str | None = None  # The status that it was left in.

    def run(self, emit: Callable[[Event], None] | None, loop: asyncio.AbstractEventLoop | None) -> Run:
        """Blocks until the run ends, waits or stops. Without `emit`, models are not asked to stream."""
        logs.running_thread.set(self.thread_id)
        self._lease = lease = self._take_lease(self.control)
        failure = None
        if lease is not None:
            self.ran = True
            span = tracing.RunSpan(lease, self._claim.name, is_agent=self._program.is_agent)
            try:
                how = "had crashed, and is taken up again" if lease.was == "crashed" else "is running"
                _log.info("Thread %r %s.", self.thread_id, how)
                if lease.replay_of and self._program.shares_state:
                    open_replays.add(self)
                lease.keep_alive(lambda: self.control.stop("Cancelled."), self.control.abandon)
                span.enter()
                self._advance(lease, emit, loop, span)
            except BaseException as error:
                failure = self._end_in(self.control.cause or error)
            finally:
                open_replays.discard(self)
                lease.abandon()
                span.end(self._ended, failure if self._ended else self.control.cause)
        run = as_run(self._claim.database, records.get(self._claim.database, self.thread_id))
        if failure is not None:
            raise RunFailed(run) from failure
        return run

    def leave(self, cause: BaseException) -> None:
        """Free the thread now, without waiting for running tools. Their calls are left in doubt."""
        self.control.abandon(cause)
        with suppress(StorageError, LeaseLost):
            self._stop("Interrupted while work was still running.")

    def _advance(
        self,
        lease: Lease,
        emit: Callable[[Event], None] | None,
        loop: asyncio.AbstractEventLoop | None,
        span: tracing.RunSpan,
    ) -> None:
        program, control = self._program, self.control
        if emit:
            emit(Event("started", self.thread_id))
        if lease.crashes >= MAX_CRASHES:
            raise Failure(
                f"Its process died {lease.crashes} times in a row with no work saved in between, so it was not "
                "tried again. Fix the tool or node that was running, then resume."
            )
        turns = lease.turns()
        saver = RunSaver(lease, control, program)
        observer = self._observer(lease, emit)
        self._journal = journal = RunJournal(lease, saver, control, program, turns[-1].variables, emit)
        journal.mangled = observer.mangled
        # This may be inside another run, whose graph and call must not show through.
        for variable in (var_child_runnable_config, active_call, narrower_place, fragments):
            variable.set(None)
        retry_blocks.forget()
        sent_requests.look_away()
        user_threads.forget()
        active_journal.set(journal)
        retry_hooks.on_try.set(journal.begin_retry_block)
        langgraph_hooks.on_retry.set(journal.retry_task)
        branch_hooks.choose_number.set(journal.start_branch)
        passes = GraphDriver(program, journal, saver, [observer, *span.callbacks], loop)
        ended = passes.first(turns)
        while waits := passes.waits(ended):
            if control.stopping.done():
                raise GraphDrained(control.graph.drain_reason or "Stopped.")
            if self._release("waiting", waits=waits):
                return
            ended = passes.carry_on(waits)
        if ended.paused:
            self._release("stopped", reason="It reached a breakpoint of its graph.")
            return
        if lease.was is not None:  # A node that ran again may have left out a call that it had begun.
            settling.settle_calls(journal, program.find_tool, loop)
        self._release("completed", output=program.output(ended.state))

    def _observer(self, lease: Lease, emit: Callable[[Event], None] | None) -> Observer:
        if emit is None:
            return Observer(lease)
        return StreamingObserver(
            lease,
            lambda text: emit(Event("token", self.thread_id, text=text)),
            only_own_model=self._program.model is not None,
        )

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
                self._release("stopped", reason=failures.out_of_steps(self._program.recursion_limit))
            elif isinstance(error, Exception):
                if self._journal is not None:
                    self._journal.reopen_cause_of(error)
                reason = failures.in_words(error, self._program.model)
                self._release("failed", reason=reason)
                return error
            else:
                self._stop("Interrupted.")
                raise error
        except LeaseLost as lost:
            raise ThreadBusy(f"{lost} Nothing more was written or started here.") from None
        return None

    def _stop(self, reason: str) -> None:
        if self._hands_back and self.control.stopping.done():
            self._release("queued")
        else:
            self._release("stopped", reason=reason)

    def _release(self, status: str, **details: Any) -> bool:
        with self._ending:
            if self._lease is not None and not self._ended and self._lease.release(status, **details):
                self._ended = "stopped" if self._lease.cancelled and status in ("waiting", "queued") else status
                why = f": {details['reason']}" if "reason" in details else "."
                _log.info("Thread %r is %s%s", self.thread_id, self._ended, why, extra={"thread_id": self.thread_id})
            return self._ended is not None
