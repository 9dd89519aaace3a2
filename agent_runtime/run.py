"""A run as users see it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from agent_runtime import run_state
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import calls, enqueued, pending_records, records, signals, timeline, unsettled
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.pending_records import NEED_A_PERSON, DecisionRecord, PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.signals import SignalRecord
from agent_runtime.checkpointers.runs.states import CallState, RunStatus
from agent_runtime.checkpointers.runs.token_counts import PER_DOLLAR
from agent_runtime.display import hook as display
from agent_runtime.display.hook import CallList, CheckpointList, Comparison
from agent_runtime.principals import By, Principal, actor_of, principal_of
from agent_runtime.registry.notebook import kernel
from agent_runtime.values import ACTIONS, Call, Change, Checkpoint, Decision, Pending, RunSummary, Signal, Usage

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

STATUSES = tuple(status.value for status in RunStatus)

_SHOWN_AS = {
    CallState.READY: CallState.AWAITING_APPROVAL,
    CallState.BETWEEN_TRIES: CallState.AWAITING_APPROVAL,
    CallState.JUMPED: CallState.COMPLETED,
    CallState.UNHEARD: CallState.COMPLETED,
    CallState.UNCONFIRMED: CallState.COMPLETED,
}


@dataclass(frozen=True, eq=False, repr=False)
class Run(RunSummary):
    """A thread as it stood when this was fetched. Messages, calls, decisions and output are read on first use."""

    _record: RunRecord
    _database: Database
    _resume: "Callable[[str], Run] | None" = None

    @cached_property
    def pending(self) -> list[Pending]:
        """What it waits for, and any call of unknown outcome that it holds."""
        return [
            _as_pending(pending, self._record.read_at) for pending in self._record.open_pending if pending.is_waiting
        ]

    @cached_property
    def output(self) -> Any:
        """An agent's answer or a workflow's final state. None unless the latest turn is completed."""
        return records.output(self._database, self._record)

    @cached_property
    def messages(self) -> "list[BaseMessage]":
        """The whole conversation, with any message that was accepted but has not been acted on."""
        state = run_state.channels(self._database, self._record, ("messages", "__start__"))
        if "messages" not in state and "__start__" not in state:  # A channel that only its graph can rebuild.
            state = self.output if isinstance(self.output, dict) else {}
        unapplied = records.turns_of(self._database, self._record, self._record.applied_turn + 1)
        messages = [*_messages_in(state), *_messages_in(state.get("__start__"))]
        for turn in unapplied:
            messages += _messages_in(turn.input)
        return messages

    @cached_property
    def state(self) -> Any:
        """The graph's state at its newest checkpoint."""
        return run_state.whole(self._database, self._record)

    @cached_property
    def variables(self) -> dict[str, Any]:
        """Those of the latest turn."""
        turns = records.turns_of(self._database, self._record, max(self.turn, 1))
        return {name: value for turn in turns for name, value in turn.variables.items()}

    @cached_property
    def principal(self) -> Principal | None:
        """Who began the latest turn, if their name was checked."""
        turns = records.turns_of(self._database, self._record, max(self.turn, 1))
        return principal_of(turns[0].actor) if turns else None

    @cached_property
    def inputs(self) -> list[Any]:
        """What each turn was given, as its graph took it."""
        return [turn.input for turn in records.turns_of(self._database, self._record)]

    @cached_property
    def calls(self) -> CallList:
        """Every tool call of the thread, oldest first, with its whole result."""
        with self._database.about(self.thread_id):
            entries = calls.of_thread(self._database, self._record.key)
        live = self._record.status is RunStatus.RUNNING
        if self._record.status in unsettled.ENDED:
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
            _as_decision(pending, pending.decision)
            for pending in found
            if pending.decision and pending.kind in NEED_A_PERSON
        ]

    @cached_property
    def signals(self) -> list[Signal]:
        """Those that were sent to this thread, oldest first."""
        with self._database.about(self.thread_id):
            return [_as_signal(record) for record in signals.of_thread(self._database, self._record.key)]

    @cached_property
    def enqueued(self) -> list[Any]:
        """The inputs that wait for a turn of their own, in order, as its graph will take them."""
        with self._database.about(self.thread_id):
            return enqueued.inputs(self._database, self._record.key)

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
        with self._database.about(self.thread_id):
            return [
                Change(row.status, _time(row.at), row.turn, row.reason and load(row.reason))
                for row in rows
                if row.turn <= self.turn
            ]

    def compare(self, other: "Run | str") -> Comparison:
        """This run and another side by side, with the point where they part."""
        if isinstance(other, str):
            other = get_run(self._database, other)
        if not isinstance(other, Run):
            raise TypeError(f"compare takes a run or its thread id, not {type(other).__name__}.")
        return Comparison(self, other)

    def __repr__(self) -> str:
        waits = [f"{pending.kind} {pending.signal or pending.tool or ''}".strip() for pending in self.pending]
        more = ""
        if waits:
            more = f", pending={waits!r}"
        elif self.reason:
            more = f", reason={self.reason!r}"
        return f"Run(thread_id={self.thread_id!r}, name={self.name!r}, status={self.status!r}, turn={self.turn}{more})"

    def _repr_html_(self) -> str:
        return display.run_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        is_in_a_container = len(getattr(printer, "stack", ())) > 1
        if is_in_a_container:
            printer.text(repr(self))
        else:
            printer.text(display.run_text(self))

    def _ipython_display_(self) -> None:
        if not any(pending.actions for pending in self.pending) or not kernel.in_notebook():
            raise NotImplementedError  # IPython then uses the two methods above.
        decide_here = partial(decide, self._database, self.thread_id)
        fetch_again = partial(get_run, self._database, self.thread_id)
        display.show_buttons(self, decide_here, fetch_again, self._resume)


class RunFailed(Exception):
    """A run ended in an error. All that it had done is saved, and `resume` carries it on."""

    def __init__(self, run: Run) -> None:
        super().__init__(f"Thread {run.thread_id!r} failed: {run.reason}")
        self.run = run


def stored(run: Run) -> tuple[Database, RunRecord]:
    return run._database, run._record


def app_file_of(run: Run) -> str | None:
    """As the command line named the app for its latest turn."""
    turns = records.turns_of(run._database, run._record, max(run.turn, 1))
    return turns[0].actor.app_file if turns else None


def get_run(database: Database, thread_id: str) -> Run:
    return as_run(database, records.get(database, thread_id))


def get_run_for(database: Database, thread_id: str, actor: Actor) -> Run:
    return as_run(database, records.get_for(database, thread_id, actor))


def decide(database: Database, thread_id: str, pending_id: str, action: str, *, value: Any, by: By) -> Run:
    from agent_runtime import decisions  # It loads a schema validator, which listing runs has no need of.

    decisions.record(database, thread_id, pending_id, action, value, actor_of(by))
    return as_run(database, records.get(database, thread_id, defers_pending=True))


def as_run(database: Database, record: RunRecord, resume: Callable[[str], Run] | None = None) -> Run:
    """With `resume`, a notebook's buttons can carry the run on."""
    return Run(
        thread_id=record.thread_id,
        name=record.name,
        status=record.status.value,
        reason=record.reason,
        role=record.role,
        turn=record.turn,
        usage=_as_usage(record),
        created_at=_time(record.created_at),
        updated_at=_time(record.updated_at),
        replay_of=record.replay_of,
        parent=record.parent,
        submitted=record.submitted,
        last_event_id=record.last_event,
        tenant=record.tenant,
        labels=record.labels,
        _record=record,
        _database=database,
        _resume=resume,
    )


def as_call(record: CallRecord, *, live: bool) -> Call:
    state = record.state
    if state is CallState.RUNNING and not live:
        state = CallState.IN_DOUBT
    return Call(
        id=record.id,
        tool=record.tool,
        args=record.args,
        status=_SHOWN_AS.get(state, state).value,
        result=record.result,
        error=record.note,
        attempts=record.attempts,
        turn=record.turn,
        started_at=None if record.started_at is None else _time(record.started_at),
        finished_at=None if record.finished_at is None else _time(record.finished_at),
        step=record.step,
        tool_call_id=record.tool_call_id,
        idempotency_key=record.idempotency_key,
        asked_args=record.asked_args,
    )


def _as_usage(record: RunRecord) -> Usage:
    counts = record.usage
    thread_tokens, thread_cost = record.thread_usage
    tokens = {name: count for name, count in counts._asdict().items() if name.endswith("_tokens")}
    return Usage(
        **tokens,
        total_tokens=counts.tokens,
        model_calls=counts.model_calls,
        cost=None if counts.known_cost is None else counts.known_cost / PER_DOLLAR,
        thread_tokens=thread_tokens,
        thread_cost=None if thread_cost is None else thread_cost / PER_DOLLAR,
    )


def _as_pending(pending: PendingRecord, now: float) -> Pending:
    request = pending.request
    idempotency_key = None
    if pending.kind is PendingKind.IN_DOUBT:
        idempotency_key = request.get("key", request.get("call"))
    return Pending(
        id=pending.id,
        kind=pending.kind.value,
        tool=request.get("tool"),
        args=request.get("args"),
        question=request.get("question"),
        reason=request.get("reason"),
        actions=tuple(request.get("actions", ACTIONS[pending.kind])),
        call_id=request.get("call"),
        role=pending.role_at(now),
        idempotency_key=idempotency_key,
        due_at=None if pending.due_at is None else _time(pending.due_at),
        signal=request.get("signal"),
        approvals_needed=request.get("terms", {}).get("count", 1),
        approved_by=tuple(Actor(**one["by"]).shown or "" for one in request.get("approvals", ())),
        asked_args=request.get("asked_args"),
        escalates_at=request.get("escalates_at") and _time(request["escalates_at"]),
        schema=request.get("schema") if pending.kind is PendingKind.QUESTION else None,
    )


def _as_signal(record: SignalRecord) -> Signal:
    taken_at = None if record.taken_at is None else _time(record.taken_at)
    return Signal(record.name, record.value, record.by, _time(record.sent_at), taken_at)


def _as_decision(pending: PendingRecord, made: DecisionRecord) -> Decision:
    return Decision(
        id=pending.id,
        kind=pending.kind.value,
        tool=pending.request.get("tool"),
        action=made.action,
        value=made.value,
        by=made.by,
        at=_time(made.at),
        call_id=pending.request.get("call"),
        args=pending.request.get("asked_args", pending.request.get("args")),
        question=pending.request.get("question") if pending.kind is PendingKind.QUESTION else None,
    )


def _messages_in(state: Any) -> "list[BaseMessage]":
    from langchain_core.messages import convert_to_messages

    if isinstance(state, dict):
        found = state.get("messages")
    else:
        found = getattr(state, "messages", None)
    try:
        if isinstance(found, list):
            return convert_to_messages(found)
        if found:
            return convert_to_messages([found])
        return []
    except Exception:  # A workflow's "messages" may be anything.
        return []


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
