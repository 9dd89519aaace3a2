"""What the journal holds of one call. Its state changes only through the methods here, one for each `CallMove`."""

import time
from dataclasses import dataclass, replace
from typing import Any, Self

from agent_runtime.checkpointers.runs import owners
from agent_runtime.checkpointers.runs.states import FINISHED, NOT_CALLS, CallMove, CallState


@dataclass(frozen=True, slots=True)
class CallRecord:
    scope: bytes  # The place in a model's message, or the task, that made the call.
    id: str
    turn: int
    tool: str
    fingerprint: bytes  # Of the tool and the arguments as the caller gave them.
    args: Any
    tool_call_id: str | None = None
    state: CallState = CallState.NEW
    attempts: int = 0
    started_at: float | None = None
    finished_at: float | None = None
    owners: tuple[str, ...] = ()  # The processes in which an attempt may still be running.
    result: Any = None
    note: str | None = None  # The error, or why the call is in doubt.
    invalid: bool = False  # It failed on its arguments.
    diverged: bool = False  # It was made in place of a recorded call, when its node ran again.
    guarded: bool = False  # Its outcome is unknown, and a repeat of it must wait for a person.
    reopened: bool = False  # Its error ended the node that called it, so it may be tried again.
    rounds: int = 0  # How often a decision on its doubt has been used up, and left it in doubt.
    retry_asked: bool = False  # A person wants it tried again, and that waits for approval.
    task: str = ""  # The end of the id of the root graph's task that it was made under.
    step: int = -1  # That of the root graph's checkpoint that it was made under.
    forked: bool = False  # The thread that this one was forked from had started it, and nobody has decided on it.
    key: str | None = None  # The idempotency key of an earlier call that this one repeats.
    asked_args: Any = None  # The arguments before a person edited them.
    doubted: bool = False  # An earlier attempt may have taken effect, so a later failure proves nothing.
    sent_unanswered: bool = False  # Before its handler paused, it sent a write that had no clear answer.
    undone: bool = False  # The thread has gone back to before it, so a repeat of it waits whatever its policy is.
    raised: Any = None  # How a plain tool failed: its exception's parts, or its message. Or why a nested run did.
    has_stand_in: bool = False  # What a plain tool gave could not be stored, so `result` cannot be given in its place.
    is_midway: bool = False  # A plain tool was left halfway, so that a call inside it could wait.
    state_writes: tuple[Any, ...] = ()  # What its handler wrote straight to the graph's state.
    inherited_answers: tuple[Any, ...] = ()  # To questions that a plain tool had asked before it was journalled.
    format: int = 1  # The storage format that it was first written in. Format 1 did not say.
    read_only: bool = False
    buckets: tuple[str, ...] = ()  # Those of its tool's limits that it counts in.
    over_limit: str | None = None  # Why a person was asked to let it go past a limit. Any approval came before that.
    variant: tuple[str, ...] = ()  # Of a nested run: hashes of what it is given beside its input.
    handlers: tuple[str, ...] = ()  # The idempotency keys of the calls whose handlers made it, outermost first.
    branches: tuple[str, ...] = ()  # The ids of the tasks and subgraphs that it was made in, outermost first.
    graph: str | None = None  # The last of those, if that is a graph that saves nothing, and so has no scope.

    @property
    def idempotency_key(self) -> str:
        return self.key or self.id

    @property
    def is_of_first_release(self) -> bool:
        return self.format == 1

    @property
    def says_its_graph(self) -> bool:
        """The first release stored none. Nor does a fork, whose copies of calls have no format either."""
        return self.graph is not None or not self.is_of_first_release

    @property
    def is_call(self) -> bool:
        return self.state not in NOT_CALLS

    @property
    def is_finished(self) -> bool:
        return self.state in FINISHED

    @property
    def ended_in_error(self) -> bool:
        """Of equal calls, such a one may be a try that another has made good."""
        return self.state in (CallState.FAILED, CallState.UNKNOWN)

    @property
    def has_begun(self) -> bool:
        """Here, in the thread that this one was forked from, or by a person's word."""
        return bool(self.attempts or self.forked or self.state is CallState.COMPLETED)

    @property
    def is_unsettled(self) -> bool:
        """Whether it may have taken effect, and has no outcome yet."""
        if self.read_only or self.forked:
            return False
        if self.state is CallState.IN_DOUBT:
            return bool(self.attempts or self.key)
        if self.state in (CallState.READY, CallState.BETWEEN_TRIES):
            return self.doubted
        return self.state is CallState.RUNNING

    def was_dropped_before(self, turn: int) -> bool:
        """An earlier turn ended without it. To ask for it now is a new call."""
        return self.state is CallState.NOT_RUN and self.turn < turn

    def await_approval(self) -> Self:
        return self._after(CallMove.AWAIT_APPROVAL)

    def start(self) -> Self:
        still_alive = [owner for owner in self.owners if not owners.is_dead(owner)]
        return self._after(
            CallMove.START,
            note=None,
            retry_asked=False,
            attempts=self.attempts + 1,
            started_at=self.started_at or time.time(),
            owners=(*still_alive, owners.this_process()),
        )

    def pause(self, *, has_hidden_doubt: bool) -> Self:
        """Its handler has asked a question, or a call inside it is held up."""
        return self._after(CallMove.PAUSE, sent_unanswered=has_hidden_doubt, doubted=self.doubted or has_hidden_doubt)

    def fail_for_now(self, error: str) -> Self:
        return self._after(CallMove.FAIL_FOR_NOW, note=error)

    def lose_track(self, why: str) -> Self:
        return self._after(CallMove.LOSE_TRACK, note=why)

    def doubt(self, why: str | None) -> Self:
        return self._after(CallMove.DOUBT, note=why, finished_at=None)

    def clear_to_run(self, *, may_have_happened: bool) -> Self:
        cleared = replace(
            self, note=None, result=None, has_stand_in=False, is_midway=False, state_writes=(), finished_at=None
        )
        return cleared._after(CallMove.CLEAR_TO_RUN, doubted=may_have_happened)

    def try_again(self) -> Self:
        return self._after(CallMove.TRY_AGAIN, invalid=False, raised=None, finished_at=None)

    def complete(self, result: Any, *, at: float | None = None) -> Self:
        return self._after(CallMove.COMPLETE, result=result, note=None, doubted=False, finished_at=at or time.time())

    def complete_unconfirmed(self, result: Any) -> Self:
        """The result may say "it failed", so a repeat is held back as that of an unknown call is."""
        return self._after(CallMove.COMPLETE_UNCONFIRMED, result=result, guarded=True, finished_at=time.time())

    def jump(self, command: Any) -> Self:
        return self._after(CallMove.JUMP, result=command, finished_at=time.time())

    def fail(self, error: str) -> Self:
        return self._after(CallMove.FAIL, note=error, finished_at=time.time())

    def reject(self, why: str) -> Self:
        return self._after(CallMove.REJECT, note=why, finished_at=time.time())

    def report_unknown(self, why: str | None, *, guards_repeat: bool) -> Self:
        return self._after(CallMove.REPORT_UNKNOWN, note=why, guarded=guards_repeat, finished_at=time.time())

    def skip(self, why: str) -> Self:
        return self._after(CallMove.SKIP, note=why, finished_at=time.time())

    def go_unheard(self) -> Self:
        return self._after(CallMove.GO_UNHEARD, guarded=True)

    def spend(self) -> Self:
        return self._after(CallMove.SPEND, guarded=False, attempts=0)

    def start_nested_run(self) -> Self:
        return self._after(CallMove.START_NESTED_RUN, attempts=1)

    def _after(self, move: CallMove, **changes: Any) -> Self:
        if self.state not in move.sources:
            raise RuntimeError(f"Call {self.id} of {self.tool} cannot {move.name} while it is {self.state.name}.")
        return replace(self, state=move.target, **changes)
