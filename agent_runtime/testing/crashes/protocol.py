"""What the caller, the launcher and the app's process say to each other."""

from dataclasses import dataclass
from enum import StrEnum
from multiprocessing.connection import Connection
from typing import Any

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load


class Trouble(StrEnum):
    BEFORE_COMMIT = "before-commit"
    AFTER_COMMIT = "after-commit"
    AFTER_HANDLER = "after-handler"
    LOST_REPLY = "lost-reply"  # The handler returns, and the journal is told that its outcome is not known.
    LOST_HTTP_REPLY = "lost-http-reply"  # The handler's own client is told that the connection broke.

    @property
    def kills(self) -> bool:
        return self not in (Trouble.LOST_REPLY, Trouble.LOST_HTTP_REPLY)


@dataclass(frozen=True, slots=True)
class Point:
    """A moment at which the app can be disturbed."""

    trouble: Trouble
    number: int  # Counts from 1, for each trouble and tool.
    tool: str = ""

    @property
    def name(self) -> str:
        return ":".join(filter(None, [self.trouble, self.tool, str(self.number)]))


class CodeKind(StrEnum):
    TOOL = "tool"
    NODE = "node"
    IMPORT = "import"  # What the app's file does as it is loaded.


@dataclass(frozen=True, slots=True)
class Code:
    """A piece of the user's program."""

    kind: CodeKind
    name: str
    task: str = ""  # The same when a node starts again from its top.
    read_only: bool = False
    on_crash: str = ""


class Did(StrEnum):
    BEGAN = "began"
    ENDED = "ended"
    PASSED = "passed"  # A point.
    WAS_DISTURBED = "was disturbed"
    FOUND_IT_DONE = "found it done"  # Said of a tool's `reconcile`, as is the next.
    FOUND_NOTHING = "found nothing"


@dataclass(frozen=True, slots=True)
class Step:
    """The app's process waits until the caller has seen it."""

    did: Did
    inside: tuple[Code, ...]  # The innermost code that is running from now on. There may be several side by side.
    code: Code | None = None
    point: Point | None = None


@dataclass(frozen=True, slots=True)
class Rest:
    """How the run stood when nothing more could be done for it."""

    status: str
    reason: str | None
    output: Any
    doubts: tuple[str, ...]  # The tools that have a call of unknown outcome.
    diverged: tuple[str, ...]  # Those of them whose node came back with other arguments.
    failures: tuple[str, ...]  # Of calls.
    libraries: tuple[str, ...]  # The modules that the launcher may load once for all.


@dataclass(frozen=True, slots=True)
class Refusal:
    """The app cannot be tested as it was given."""

    why: str


@dataclass(frozen=True, slots=True)
class Job:
    """For one process. It begins the run, or carries it on if the scratch database has it."""

    app: str
    request: bytes  # A packed `Request`, which may name classes that only the app defines.
    folder: str  # Of this trial.
    empty_database: str  # The launcher makes it, and each trial starts from a copy.
    thread_id: str
    replies: str
    may_ask_models: bool
    point: Point | None
    libraries: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Request:
    input: Any
    options: dict[str, Any]  # Of `run`.
    given: dict[str, Any]  # Of `run` and `resume`.
    answers: list[Any]
    signals: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Started:
    pid: int


@dataclass(frozen=True, slots=True)
class Exited:
    code: int


def send(connection: Connection, message: object) -> None:
    """Not `Connection.send`, which would pickle it."""
    connection.send_bytes(dump(message))


def receive(connection: Connection) -> Any:
    return load(connection.recv_bytes())
