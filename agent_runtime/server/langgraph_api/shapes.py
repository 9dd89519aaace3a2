"""What the routes take. An option that is not named here is refused."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from agent_runtime.server.run_service import check_size


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Json = dict[str, Any]
Id = Annotated[str, Field(min_length=1, max_length=256)]
StreamMode = Literal[
    "values",
    "messages",
    "messages-tuple",
    "updates",
    "events",
    "tasks",
    "checkpoints",
    "debug",
    "custom",
    "tools",
    "lifecycle",
]
Strategy = Literal["reject", "enqueue", "interrupt", "rollback"]
ThreadStreamMode = Literal["run_modes", "lifecycle", "state_update"]
ThreadStatus = Literal["idle", "busy", "interrupted", "error"]
RunStatus = Literal["pending", "running", "error", "success", "timeout", "interrupted"]
IfExists = Literal["raise", "do_nothing"]
Nodes = Literal["*"] | list[str]
Limit = Annotated[int, Field(ge=1, le=1000)]
Offset = Annotated[int, Field(ge=0, lt=2**31)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """Clients send null for an option that they leave out."""
        if not isinstance(given, dict):
            return given
        check_size("The request", given)
        return {name: value for name, value in given.items() if value is not None}


class Page(Body):
    limit: Limit = 10
    offset: Offset = 0


class Search(Page):
    sort_order: Literal["asc", "desc"] = "desc"
    select: list[str] | None = None


class Config(Body):
    tags: list[str] = []
    recursion_limit: Annotated[int, Field(ge=1)] | None = None
    configurable: Json = {}
    metadata: Json = {}
    run_name: str | None = None


class Checkpoint(Body):
    thread_id: str | None = None
    checkpoint_ns: str = ""
    checkpoint_id: str | None = None
    checkpoint_map: dict[str, str] = {}


class Send(Body):
    node: str
    input: Any = None


class Command(Body):
    resume: Any = None
    update: Json | list[tuple[str, Any]] | None = None
    goto: Annotated[list[str | Send], BeforeValidator(_as_list)] = []


class RunOptions(Body):
    """Those that a run and a cron job share."""

    input: Any = None
    metadata: Json = {}
    config: Config = Config()
    context: Json = {}
    stream_mode: Annotated[list[StreamMode], BeforeValidator(_as_list)] = ["values"]
    stream_subgraphs: bool = False
    stream_resumable: bool = False  # Every stream is.
    interrupt_before: Nodes | None = None
    interrupt_after: Nodes | None = None
    webhook: Annotated[str, Field(max_length=8000)] | None = None
    multitask_strategy: Strategy = "enqueue"
    durability: Literal["sync", "async"] = "sync"  # Every step is saved before the next, which meets both.
    checkpoint_during: Literal[True] = True


class NewRun(RunOptions):
    assistant_id: Id
    command: Command | None = None
    checkpoint: Checkpoint | None = None
    checkpoint_id: str | None = None
    if_not_exists: Literal["create", "reject"] = "reject"
    on_disconnect: Literal["cancel", "continue"] = "continue"
    on_completion: Literal["delete", "keep"] | None = None
    after_seconds: Annotated[float, Field(ge=0, le=1e9)] = 0
    strict_resume: bool = False


class RunOfBatch(NewRun):
    thread_id: Id | None = None


class Cancel(Body):
    thread_id: Id | None = None
    run_ids: list[Id] | None = None
    status: Literal["pending", "running", "all"] | None = None


class CronChange(RunOptions):
    schedule: str = ""
    timezone: str = "UTC"
    end_time: datetime | None = None
    enabled: bool = True
    on_run_completed: Literal["delete", "keep"] | None = None


class NewCron(CronChange):
    assistant_id: Id


class CronFilter(Body):
    assistant_id: str | None = None
    thread_id: str | None = None
    enabled: bool | None = None
    metadata: Json = {}


class CronSearch(CronFilter, Search):
    sort_by: Literal[
        "cron_id", "assistant_id", "thread_id", "created_at", "updated_at", "next_run_date", "end_time"
    ] = "created_at"


class AssistantChange(Body):
    graph_id: str | None = None
    config: Config = Config()
    context: Json = {}
    metadata: Json = {}
    name: str = "Untitled"
    description: str | None = None


class NewAssistant(AssistantChange):
    graph_id: str
    assistant_id: Id | None = None
    if_exists: IfExists = "raise"


class AssistantFilter(Body):
    metadata: Json = {}
    graph_id: str | None = None
    name: str = ""


class AssistantSearch(AssistantFilter, Search):
    sort_by: Literal["assistant_id", "graph_id", "name", "created_at", "updated_at"] = "created_at"


class Versions(Page):
    metadata: Json = {}


class Latest(Body):
    version: int


class Ttl(Body):
    ttl: Annotated[float, Field(gt=0, le=1e9)]  # Minutes.
    strategy: Literal["delete"] = "delete"


class Update(Body):
    values: Any = None
    command: Command | None = None
    as_node: str


class Superstep(Body):
    updates: list[Update]


class ThreadChange(Body):
    metadata: Json = {}
    ttl: Ttl | None = None


class NewThread(ThreadChange):
    thread_id: Id | None = None
    if_exists: IfExists = "raise"
    supersteps: list[Superstep] = []


class ThreadFilter(Body):
    metadata: Json = {}
    values: Json = {}
    ids: Annotated[list[str], Field(max_length=1000)] | None = None
    status: ThreadStatus | None = None


class ThreadSearch(ThreadFilter, Search):
    sort_by: Literal["thread_id", "status", "created_at", "updated_at", "state_updated_at"] = "created_at"
    extract: Annotated[dict[str, str], Field(max_length=10)] = {}


class Prune(Body):
    thread_ids: Annotated[list[Id], Field(max_length=1000)]
    strategy: Literal["delete", "keep_latest"] = "delete"


class StateAt(Body):
    checkpoint: Checkpoint = Checkpoint()
    subgraphs: bool = False
    select: list[str] | None = None


class StateChange(Body):
    values: Any = None
    as_node: str | None = None
    checkpoint: Checkpoint | None = None
    checkpoint_id: str | None = None


class History(Body):
    limit: Limit = 10
    before: str | Json | None = None
    metadata: Json = {}
    checkpoint: Checkpoint | None = None
    select: list[str] | None = None


class ItemAddress(Body):
    namespace: list[str]
    key: str


class NewItem(ItemAddress):
    value: Json
    index: Literal[False] | list[str] | None = None
    ttl: Annotated[float, Field(gt=0)] | None = None


class ItemSearch(Page):
    namespace_prefix: list[str] = []
    filter: Json | None = None
    query: str | None = None
    refresh_ttl: bool | None = None


class Namespaces(Page):
    limit: Limit = 100
    prefix: list[str] | None = None
    suffix: list[str] | None = None
    max_depth: Annotated[int, Field(ge=1, le=1000)] | None = None
