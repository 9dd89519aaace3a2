"""The states of a call and of a run, and the only ways from one to another. The manual draws both tables."""

from collections.abc import Set
from enum import Enum, StrEnum


class CallState(StrEnum):
    """The values are stored, except where a comment says otherwise."""

    NEW = "new"  # Matched to no recorded call. Never stored.
    AWAITING_APPROVAL = "waiting"
    READY = "suspended"  # It runs when its caller next reaches it: it was cleared to run, or was paused midway.
    BETWEEN_TRIES = "between_tries"  # Its last attempt failed, and another follows. Stored as READY, with the error.
    RUNNING = "running"
    UNANSWERED = "unanswered"  # An attempt is over, and nobody saw its outcome. Its policy decides next. Never stored.
    IN_DOUBT = "in_doubt"  # A person is asked.

    COMPLETED = "completed"
    JUMPED = "jumped"  # It completed by sending a command to its parent graph.
    UNHEARD = "orphaned"  # It completed, but its result never reached the thread's state.
    UNCONFIRMED = "unconfirmed"  # Its handler returned, though a write that it sent had no clear answer.
    FAILED = "failed"
    REJECTED = "rejected"
    UNKNOWN = "unknown"  # Its caller was told that it may or may not have taken effect.
    NOT_RUN = "not_run"

    # Rows of the journal that are no tool call.
    SPENT = "spent"  # A result that a fork was given, and that a call has taken. Stored as NESTED_RUN, with no attempt.
    NESTED_RUN = "nested"
    BRANCH = "branch"
    APP = "app"


MAY_START = frozenset({CallState.NEW, CallState.AWAITING_APPROVAL, CallState.READY, CallState.BETWEEN_TRIES})
OPEN = MAY_START | {CallState.RUNNING, CallState.UNANSWERED, CallState.IN_DOUBT}
HAS_RESULT = frozenset({CallState.COMPLETED, CallState.UNHEARD, CallState.UNCONFIRMED})
FINISHED = HAS_RESULT | {CallState.JUMPED, CallState.FAILED, CallState.REJECTED, CallState.UNKNOWN, CallState.NOT_RUN}
NOT_CALLS = frozenset({CallState.SPENT, CallState.NESTED_RUN, CallState.BRANCH, CallState.APP})


class CallMove(Enum):
    """Each is the states that it leaves, and the state that it reaches. `CallRecord` has a method of each name."""

    def __init__(self, sources: Set[CallState], target: CallState) -> None:
        self.sources = sources
        self.target = target

    AWAIT_APPROVAL = (MAY_START, CallState.AWAITING_APPROVAL)
    START = (MAY_START, CallState.RUNNING)
    PAUSE = ({CallState.RUNNING}, CallState.READY)
    FAIL_FOR_NOW = ({CallState.RUNNING}, CallState.BETWEEN_TRIES)
    LOSE_TRACK = ({CallState.RUNNING}, CallState.UNANSWERED)
    DOUBT = (OPEN | {CallState.UNKNOWN}, CallState.IN_DOUBT)
    CLEAR_TO_RUN = ({CallState.UNANSWERED, CallState.IN_DOUBT, CallState.COMPLETED}, CallState.READY)
    TRY_AGAIN = ({CallState.FAILED}, CallState.BETWEEN_TRIES)
    COMPLETE = (OPEN, CallState.COMPLETED)
    COMPLETE_UNCONFIRMED = ({CallState.RUNNING}, CallState.UNCONFIRMED)
    JUMP = ({CallState.RUNNING}, CallState.JUMPED)
    FAIL = (OPEN, CallState.FAILED)
    REJECT = (MAY_START, CallState.REJECTED)
    REPORT_UNKNOWN = (OPEN, CallState.UNKNOWN)
    SKIP = (OPEN, CallState.NOT_RUN)
    GO_UNHEARD = ({CallState.COMPLETED}, CallState.UNHEARD)
    SPEND = ({CallState.UNHEARD}, CallState.SPENT)
    START_NESTED_RUN = ({CallState.NEW}, CallState.NESTED_RUN)


class RunStatus(StrEnum):
    QUEUED = "queued"  # It waits for a worker.
    RUNNING = "running"
    WAITING = "waiting"  # It waits for a person, a signal or a time.
    CRASHED = "crashed"  # Never a run's stored status: it is RUNNING, with a dead owner or an expired lease.
    STOPPED = "stopped"
    FAILED = "failed"
    COMPLETED = "completed"


CANCELLED = "Cancelled."  # Reasons why a run is stopped.
STATE_UPDATED = "Its state was updated."
AT_A_BREAKPOINT = "It reached a breakpoint of its graph."

_AT_REST = frozenset({RunStatus.CRASHED, RunStatus.STOPPED, RunStatus.FAILED, RunStatus.COMPLETED})
_UNFINISHED = frozenset(RunStatus) - {RunStatus.RUNNING, RunStatus.COMPLETED}


class RunMove(Enum):
    """Each is the statuses that it leaves, and the status that it reaches."""

    def __init__(self, sources: Set[RunStatus], target: RunStatus) -> None:
        self.sources = sources
        self.target = target

    BEGIN_TURN = (_AT_REST, RunStatus.RUNNING)
    SUBMIT_TURN = (_AT_REST, RunStatus.QUEUED)
    DROP_WAITS = (_AT_REST | {RunStatus.WAITING}, RunStatus.RUNNING)
    REOPEN = (_UNFINISHED | {RunStatus.COMPLETED}, RunStatus.RUNNING)
    RESUME = (_UNFINISHED, RunStatus.RUNNING)
    QUEUE = (_UNFINISHED - {RunStatus.QUEUED}, RunStatus.QUEUED)
    QUEUE_AGAIN = (_AT_REST | {RunStatus.WAITING}, RunStatus.QUEUED)
    ROLL_BACK = (_AT_REST - {RunStatus.CRASHED}, RunStatus.COMPLETED)
    POSTPONE = ({RunStatus.QUEUED}, RunStatus.WAITING)
    CANCEL = (_UNFINISHED - {RunStatus.STOPPED}, RunStatus.STOPPED)
    WAIT = ({RunStatus.RUNNING}, RunStatus.WAITING)
    HAND_BACK = ({RunStatus.RUNNING}, RunStatus.QUEUED)
    STOP = ({RunStatus.RUNNING}, RunStatus.STOPPED)
    FAIL = ({RunStatus.RUNNING}, RunStatus.FAILED)
    COMPLETE = ({RunStatus.RUNNING}, RunStatus.COMPLETED)
    CRASH = ({RunStatus.RUNNING}, RunStatus.CRASHED)
