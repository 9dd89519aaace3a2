"""What the API takes and gives, as OpenAPI shows it."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

from agent_runtime.values import AuditEntry, Call, Checkpoint, Decision, Notice, Pending, Signal, Usage
from agent_runtime.values import Schedule as Schedule

Status = Literal["queued", "running", "waiting", "crashed", "stopped", "failed", "completed"]
Role = Literal["observer", "operator", "developer", "admin"]
NewId = Annotated[str | None, Field(min_length=1, max_length=256, description="Left out, one is made.")]
App = Annotated[str | None, Field(description="Its name. Left out, that of the thread, or else the server's first.")]
Variables = Annotated[dict[str, Any] | None, Field(description="They fill {{sessionvariables.x}}.")]


def _from_text(value: Any) -> Any:
    return datetime.fromisoformat(value) if isinstance(value, str) else value


class Body(BaseModel):
    """A key that is misspelt is refused, not dropped."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Input(Body):
    input: Any = Field(description="Text for an agent, and the state for a workflow.", examples=["Refund order 7"])
    role: Role | None = Field(None, description="Left out, the thread's, or else the app's. Never above the token's.")
    variables: Variables = None
    labels: dict[str, str] | None = Field(None, description="They are added to those of the thread.")


class Message(Input):
    at: Annotated[AwareDatetime, BeforeValidator(_from_text)] | None = Field(
        None, description="The turn begins no sooner. With an offset, as in 2030-01-07T09:00:00+01:00."
    )
    if_busy: Literal["reject", "enqueue", "interrupt"] = "reject"


class NewSchedule(Input):
    app: App = None
    cron: str = Field(examples=["0 2 * * *"])
    timezone: str = Field("UTC", max_length=200)
    overlap: bool = Field(False, description="Fire even while the last run is unfinished.")
    thread_id: Annotated[
        str | None, Field(min_length=1, max_length=256, description="Left out, a new one each time.")
    ] = None


class NewSignal(Body):
    name: str = Field(min_length=1, max_length=200)
    value: Any = None
    request_id: str | None = Field(None, min_length=1, max_length=256, description="As the Idempotency-Key header.")
    by: str | None = Field(None, max_length=200, description="A name, for a token that has none of its own.")


class NewRun(Message):
    app: App = None
    thread_id: NewId = None


class Fork(Body):
    at: str | int | None = Field(default=None, description="A checkpoint's id or step. Left out, the newest.")
    thread_id: NewId = None


class NewDecision(Body):
    pending_id: str
    action: Literal["approve", "reject", "retry", "resolve", "answer"]
    value: Any = Field(None, description="Edited arguments, a note, the result that was found, or the answer.")
    by: str | None = Field(None, max_length=200, description="A name, for a token that has none of its own.")


class Arguments(Body):
    args: dict[str, Any] = {}


class NewCall(Arguments):
    variables: Variables = None


class Error(BaseModel):
    error: str


class Health(BaseModel):
    status: Literal["ok"]


class Run(BaseModel):
    thread_id: str
    name: str
    status: Status
    reason: str | None
    role: str
    turn: int
    usage: Usage
    pending: list[Pending]
    created_at: datetime
    updated_at: datetime
    parent: str | None
    tenant: str | None = None
    labels: dict[str, str] = {}
    last_event_id: int = Field(description="Follow from here to see only what happens next.")


class RunInFull(Run):
    output: Any
    calls: list[Call]
    messages: list[dict[str, Any]]
    decisions: list[Decision]
    checkpoints: list[Checkpoint]
    signals: list[Signal]
    enqueued: list[Any] = Field(description="The inputs that wait for a turn of their own.")


class Schedules(BaseModel):
    schedules: list[Schedule]


class Audit(BaseModel):
    entries: list[AuditEntry]
    next: int | None = Field(description="Pass it as `after_id` for the next page.")


class Notices(BaseModel):
    notices: list[Notice]


class Runs(BaseModel):
    runs: list[Run]
    next: str | None = Field(description="Pass it as `before` for the next page.")


class Tool(BaseModel):
    name: str
    display_name: str
    description: str
    enabled: bool
    role: Role
    approval: bool | Literal["rule"]
    read_only: bool
    on_crash: str
    timeout: float | None
    retries: int
    max_calls: int | None
    toolkit: str | None
    app: str | None = None
    terms: dict[str, Any] | None = Field(None, description="Of its approval, with times in seconds.")
    limits: list[str] = []
    shown: dict[str, Any] = Field(description="What a model is sent: the name, description and parameters.")


class Tools(BaseModel):
    tools: list[Tool]


class Outcome(BaseModel):
    status: str = Field(description="The call's once it has ended, and until then its run's.")
    result: Any
    error: str | None
    run: Run
