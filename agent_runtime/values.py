"""The plain values that a run is described by."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

NEVER = datetime(9999, 12, 31, tzinfo=UTC)

ACTIONS: dict[str, tuple[str, ...]] = {
    "approval": ("approve", "reject"),
    "in_doubt": ("retry", "resolve", "reject"),
    "question": ("answer",),
    "limit": ("approve", "reject"),
    "timer": (),
    "signal": (),
}


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens as the provider counted them, over every model call of a turn, those of tools and nested runs too."""

    input_tokens: int
    output_tokens: int
    total_tokens: int
    model_calls: int
    cached_tokens: int = 0  # The part of `input_tokens` that was read from the provider's cache.
    cache_write_tokens: int = 0  # The part of `input_tokens` that was written to that cache.
    reasoning_tokens: int = 0  # The part of `output_tokens` that the model spent on thinking.
    cost: float | None = None  # In US dollars. None if the price of one of its models is not known.
    thread_tokens: int = 0  # Of all the thread's turns.
    thread_cost: float | None = None


@dataclass(frozen=True, slots=True)
class Call:
    """A tool call in the journal.

    `status` is `running`, `waiting` (for a person, a time, a signal or its next try), `in_doubt`, `completed`,
    `failed`, `rejected`, `unknown` or `not_run`.
    """

    id: str
    tool: str
    args: dict[str, Any]
    status: str
    result: Any
    error: str | None
    attempts: int
    turn: int
    started_at: datetime | None
    finished_at: datetime | None
    step: int  # That of the checkpoint which it followed.
    tool_call_id: str | None  # The id that a model's message gave it.
    idempotency_key: str = ""  # What its receiver was sent: its own id, or the key of an earlier call that it repeats.
    asked_args: dict[str, Any] | None = None  # What was asked for, if a person changed that to `args`.


@dataclass(frozen=True, slots=True)
class Pending:
    """Something that a run waits for. `actions` lists what `Runs.decide` takes for it.

    `kind` is `approval`, `limit`, `in_doubt` or `question`, or else `timer` or `signal`, which have no actions.
    """

    id: str
    kind: str
    tool: str | None
    args: dict[str, Any] | None
    question: Any
    reason: str | None
    actions: tuple[str, ...]
    call_id: str | None
    role: str | None  # The lowest that may decide it.
    idempotency_key: str | None = None  # Of a call in doubt: what to look for at the receiver.
    due_at: datetime | None = None  # When a timer ends, a wait for a signal times out, or an approval expires.
    signal: str | None = None  # The name of the signal.
    approvals_needed: int = 1
    approved_by: tuple[str, ...] = ()  # So far, since its arguments were last edited.
    asked_args: dict[str, Any] | None = None  # What was asked for, if an approver has changed that to `args`.
    escalates_at: datetime | None = None
    schema: dict[str, Any] | None = None  # The JSON schema that the answer to a question must fit.


@dataclass(frozen=True, slots=True)
class Signal:
    """One that was sent to a thread."""

    name: str
    value: Any
    by: str | None
    sent_at: datetime
    taken_at: datetime | None  # None while it is kept for a wait.


@dataclass(frozen=True, slots=True)
class Schedule:
    name: str
    app: str  # The name of the agent or workflow that it runs.
    cron: str
    timezone: str
    input: Any
    overlap: bool  # Whether it fires while its last run is unfinished.
    thread_id: str | None  # None if each firing has a thread of its own.
    variables: dict[str, Any] | None
    role: str | None
    labels: dict[str, str]
    tenant: str | None
    by: str | None  # Who defined it, and so asks for its runs.
    next_at: datetime  # NEVER for a cron job of LangGraph's server API that is paused, or has ended.
    last_at: datetime | None  # When it last started a run.
    last_thread_id: str | None
    skipped: str | None  # Why its latest time started no run.


@dataclass(frozen=True, slots=True)
class Notice:
    """Word that a run needs a person (`kind` is `waiting`, or later `escalated`), has `failed`, or is `completed`."""

    id: str  # The same on every try.
    kind: str
    thread_id: str
    name: str  # Of the agent or workflow.
    tenant: str | None
    turn: int
    at: datetime
    link: str  # To the run's page in the console.
    pending: list[dict[str, Any]]  # What newly needs a person: each has `id`, `kind`, and any `tool` and `role`.
    reason: str | None  # Why it failed. Only for a webhook that asks for arguments.
    to: str  # The function's name, or the webhook's host.
    attempts: int
    error: str | None  # Why its last try failed.
    next_try_at: datetime


@dataclass(frozen=True, slots=True)
class Decision:
    """What a person decided about something that was pending."""

    id: str
    kind: str
    tool: str | None
    action: str
    value: Any
    by: str | None
    at: datetime
    call_id: str | None = None
    args: dict[str, Any] | None = None  # As they were asked for.
    question: Any = None


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """Who did what, and when."""

    id: int
    at: datetime
    action: str
    thread_id: str | None
    tenant: str | None
    by: str | None
    checked: bool  # Whether that name came from a `Principal`, and is more than someone's word.
    role: str | None  # That of whoever did it.
    details: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Checkpoint:
    id: str
    step: int
    source: str
    created_at: datetime
    next: tuple[str, ...]  # The nodes that run after it.


@dataclass(frozen=True, slots=True)
class Change:
    """A run took this status. `forked` marks where a fork leaves its source."""

    status: str
    at: datetime
    turn: int
    reason: str | None = None  # Why it stopped or failed.


@dataclass(frozen=True, eq=False, repr=False)
class RunSummary:
    """The part of a `Run` that is read at once."""

    thread_id: str
    name: str
    status: str
    reason: str | None  # Why it stopped or failed.
    role: str
    turn: int
    usage: Usage
    created_at: datetime
    updated_at: datetime
    replay_of: str | None  # The thread whose recorded outcomes stand in for its tools.
    parent: str | None  # The thread of the run whose handler or node started it.
    submitted: bool  # Whether workers run this turn, so that a decision queues it again.
    last_event_id: int  # For `Runs.events`, which gives what has happened since.
    tenant: str | None
    labels: dict[str, str]


def thread_of(given: object) -> str:
    """A thread's id, from itself or its run. The repr of anything else would silently name a new thread."""
    if isinstance(given, RunSummary):
        return given.thread_id
    if not isinstance(given, str | int | UUID):
        raise TypeError(f"A thread id is text, not {type(given).__name__}.")
    return str(given)
