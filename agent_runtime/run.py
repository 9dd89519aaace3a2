"""A run as users see it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any
from uuid import UUID

from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import calls, pending_records, records, timeline, unsettled
from agent_runtime.checkpointers.runs.calls import CallRecord
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.display import buttons, run_view
from agent_runtime.display.comparison import Comparison
from agent_runtime.display.lists import CallList, CheckpointList
from agent_runtime.registry.notebook import kernel

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

STATUSES = ("queued", "running", "waiting", "crashed", "stopped", "failed", "completed")
ACTIONS = {"approval": ("approve", "reject"), "in_doubt": ("retry", "resolve", "reject"), "question": ("answer",)}


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens as the provider counted them, over every model call of a turn, those made by tools too."""

    input_tokens: int
    output_tokens: int
    total_tokens: int
    model_calls: int


@dataclass(frozen=True, slots=True)
class Call:
    """A tool call in the journal.

    `status` is `running`, `waiting` (for a person, or for its next try), `in_doubt`, `completed`, `failed`,
    `rejected`, `unknown` or `not_run`.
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
    """Something that a run waits for. `actions` lists what `Runs.decide` takes for it."""

    id: str
    kind: str
    tool: str | None
    args: dict[str, Any] | None
    question: Any
    reason: str | None
    actions: tuple[str, ...]
    call_id: str | None
    role: str | None  # The lowest that may use its tool, and steer any nested run that asks.
    idempotency_key: str | None = None  # Of a call in doubt: what to look for at the receiver.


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


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A thread as it stood when this was fetched. Messages, calls, decisions and output are read on first use."""

    thread_id: str
    name: str
    status: str
    reason: str | None  # Why it stopped or failed.
    role: str
    turn: int
    usage: Usage
    pending: list[Pending]
    created_at: datetime
    updated_at: datetime
    replay_of: str | None  # The thread whose recorded outcomes stand in for its tools.
    parent: str | None  # The thread of the run whose handler or node started it.
    submitted: bool  # Whether workers run this turn, so that a decision queues it again.
    last_event_id: int  # For `Runs.events`, which gives what has happened since.
    _record: RunRecord
    _database: Database
    _resume: "Callable[[str], Run] | None" = None

    @cached_property
    def output(self) -> Any:
        """An agent's answer or a workflow's final state. None unless the latest turn is completed."""
        return records.output(self._database, self._record)

    @cached_property
    def messages(self) -> "list[BaseMessage]":
        """The whole conversation, with any message that was accepted but has not been acted on."""
        record = self._record
        state: dict[str, Any] = {}
        if record.head and (header := checkpoints.header(self._database, self.thread_id, "", record.head)):
            only = ("messages", "__start__")
            saved = checkpoints.read(self._database, header, Unpacker(lenient=True), only)
            state = saved.values if saved else {}
        if "messages" not in state and "__start__" not in state:  # A channel that only its graph can rebuild.
            state = self.output if isinstance(self.output, dict) else {}
        unapplied = records.turns_of(self._database, record, record.applied_turn + 1)
        parts = [state, state.get("__start__"), *(turn.input for turn in unapplied)]
        return [message for part in parts for message in _messages_in(part)]

    @cached_property
    def inputs(self) -> list[Any]:
        """What each turn was given, as its graph took it."""
        return [turn.input for turn in records.turns_of(self._database, self._record)]

    @cached_property
    def calls(self) -> CallList:
        """Every tool call of the thread, oldest first, with its whole result."""
        with self._database.about(self.thread_id):
            entries = calls.of_thread(self._database, self._record.key)
        live = self.status == "running"
        if self.status in unsettled.ENDED:
            entries = unsettled.as_decided(entries, self._record.open_pending)
        return CallList(as_call(entry, live=live) for entry in entries if entry.turn <= self.turn and entry.is_call)

    @cached_property
    def decisions(self) -> list[Decision]:
        """What people decided in this thread, with who and when."""
        with self._database.about(self.thread_id):
            found = self._database.read(
                lambda connection: pending_records.of_thread(connection, self._record.key, only_open=False)
            )
        return [
            Decision(
                pending.id, pending.kind, pending.request.get("tool"), made.action, made.value, made.by, _time(made.at)
            )
            for pending in found
            if (made := pending.decision)
        ]

    @cached_property
    def checkpoints(self) -> CheckpointList:
        """The thread's checkpoints, oldest first, without those of its subgraphs."""
        found: list[Checkpoint] = []
        for header in checkpoints.headers(self._database, self.thread_id, ""):
            if found or header.id == self._record.head:
                created_at = datetime.fromisoformat(header.fields["ts"])
                found.append(
                    Checkpoint(
                        header.id,
                        header.metadata["step"],
                        header.metadata.get("source", ""),
                        created_at,
                        checkpoints.next_nodes(self._database, header),
                    )
                )
        return CheckpointList(reversed(found))

    @cached_property
    def timeline(self) -> list[Change]:
        """Each change of status, oldest first. A crash appears once the run has been taken up again."""
        rows = timeline.changes(self._database, self._record.key)
        return [Change(row.status, _time(row.at), row.turn) for row in rows if row.turn <= self.turn]

    def compare(self, other: "Run | str") -> Comparison:
        """This run and another side by side, with the point where they part."""
        if isinstance(other, str):
            other = as_run(self._database, records.get(self._database, other))
        if not isinstance(other, Run):
            raise TypeError(f"compare takes a run or its thread id, not {type(other).__name__}.")
        return Comparison(self, other)

    def __repr__(self) -> str:
        waits = [f"{pending.kind} {pending.tool or ''}".strip() for pending in self.pending]
        more = f", pending={waits!r}" if waits else f", reason={self.reason!r}" if self.reason else ""
        return f"Run(thread_id={self.thread_id!r}, name={self.name!r}, status={self.status!r}, turn={self.turn}{more})"

    def _repr_html_(self) -> str:
        return run_view.run_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self) if len(getattr(printer, "stack", ())) > 1 else run_view.run_text(self))

    def _ipython_display_(self) -> None:
        if not self.pending or not kernel.in_notebook():
            raise NotImplementedError  # IPython then uses the two methods above.
        from agent_runtime.runs import Runs

        buttons.show(self, Runs(self._database), self._resume)


def thread_of(given: object) -> str:
    """A thread's id, from itself or its run. The repr of anything else would silently name a new thread."""
    if isinstance(given, Run):
        return given.thread_id
    if not isinstance(given, str | int | UUID):
        raise TypeError(f"A thread id is text, not {type(given).__name__}.")
    return str(given)


def as_run(database: Database, record: RunRecord) -> Run:
    input_tokens, output_tokens, model_calls = record.usage
    return Run(
        thread_id=record.thread_id,
        name=record.name,
        status=record.status,
        reason=record.reason,
        role=record.role,
        turn=record.turn,
        usage=Usage(input_tokens, output_tokens, input_tokens + output_tokens, model_calls),
        pending=[_as_pending(pending) for pending in record.open_pending if pending.decision is None],
        created_at=_time(record.created_at),
        updated_at=_time(record.updated_at),
        replay_of=record.replay_of,
        parent=record.parent,
        submitted=record.submitted,
        last_event_id=record.last_event,
        _record=record,
        _database=database,
    )


def as_call(entry: CallRecord, *, live: bool) -> Call:
    shown = {
        "running": "running" if live else "in_doubt",
        "suspended": "waiting",
        "jumped": "completed",
        "orphaned": "completed",
    }
    return Call(
        id=entry.id,
        tool=entry.tool,
        args=entry.args,
        status=shown.get(entry.status, entry.status),
        result=entry.result,
        error=entry.note,
        attempts=entry.attempts,
        turn=entry.turn,
        started_at=None if entry.started_at is None else _time(entry.started_at),
        finished_at=None if entry.finished_at is None else _time(entry.finished_at),
        step=entry.step,
        tool_call_id=entry.tool_call_id,
        idempotency_key=entry.idempotency_key,
        asked_args=entry.asked_args,
    )


def _as_pending(pending: PendingRecord) -> Pending:
    asked = pending.request.get
    return Pending(
        pending.id,
        pending.kind,
        asked("tool"),
        asked("args"),
        asked("question"),
        asked("reason"),
        ACTIONS[pending.kind],
        asked("call"),
        asked("role"),
        asked("key", asked("call")) if pending.kind == "in_doubt" else None,
    )


def _messages_in(state: Any) -> "list[BaseMessage]":
    from langchain_core.messages import convert_to_messages

    found = state.get("messages") if isinstance(state, dict) else getattr(state, "messages", None)
    try:
        return convert_to_messages(found if isinstance(found, list) else [found] if found else [])
    except Exception:  # A workflow's "messages" may be anything.
        return []


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
