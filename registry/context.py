"""How a tool finds the run that it is called in, and how a handler finds its call."""

import uuid
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Protocol


class Call:
    """The call that a handler is serving. Outside a run, its key is new each time and nothing outlives the process."""

    idempotency_key: str
    """The same on every attempt, and on a model's repeat of a failed call. Send it to whatever moves the money."""

    attempt: int
    """Counts from 1, across retries, crashes and questions."""

    thread_id: str | None
    variables: Mapping[str, Any]

    principal: Any
    """The `Principal` who began this turn, or None if nobody whose name was checked did."""

    tenant: str | None
    """The tenant that the run belongs to."""

    def __init__(self) -> None:
        self.idempotency_key = uuid.uuid4().hex
        self.attempt = 0
        self.thread_id = None
        self.variables = {}
        self.principal = None
        self.tenant = None
        self._progress: Any = None

    def save(self, progress: Any) -> None:
        """Commit this call's own progress."""
        self._progress = progress

    def load(self) -> Any:
        """What `save` last committed, on this attempt or an earlier one, or None."""
        return self._progress


@dataclass(slots=True)
class Write:
    """An HTTP request that may change something. It has no status until its reply comes."""

    target: str  # Its method and address. It is only compared, never stored or shown.
    status: int | None = None
    has_retry_after: bool = False
    error: BaseException | None = None  # What came in place of a reply.
    is_cut: bool = False  # The body of its reply broke off.
    page: "Write | None" = None  # After a 302 or a 303, the request for the page that it led to.


@dataclass(slots=True)
class Attempt:
    """One run of a handler, and what has been learnt during it."""

    call: Call
    served_role: str | None = None  # That of a caller who has no run. What the handler calls must not exceed it.
    secrets: dict[str, str] = field(default_factory=dict)  # The environment's values that it read, with their names.
    writes: list[Write] = field(default_factory=list)
    notes_writes: bool = True


class ActiveRun(Protocol):
    """What a runtime supplies, so that every call made inside one of its runs goes through it."""

    @property
    def thread_id(self) -> str: ...

    @property
    def journal(self) -> Any:
        """A `calling.invocation.Journal`."""

    def is_live(self) -> bool:
        """False in a thread that has outlived the step which started it."""

    def for_thread(self, *, is_job: bool) -> "ActiveRun":
        """For a thread, or a job in a pool, that this context starts."""


active_run: ContextVar[ActiveRun | None] = ContextVar("agent_runtime_run", default=None)
active_attempt: ContextVar[Attempt | None] = ContextVar("agent_runtime_attempt", default=None)


def current_run() -> ActiveRun | None:
    run = active_run.get()
    if run is not None and run.is_live():
        return run
    return None


def current_call() -> Call:
    """The call that this handler is serving."""
    attempt = active_attempt.get()
    if attempt is None:
        raise RuntimeError(
            "current_call() works only inside a tool's handler, and in threads that it starts. "
            "Pass the call to any other thread."
        )
    return attempt.call
