"""What a waiting run shows a caller under `__interrupt__`, and what it makes of that caller's `Command(resume=...)`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from langgraph.types import Command, Interrupt, StateSnapshot

from agent_runtime import decisions
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs.pending_records import NEED_NOBODY, PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.errors import InvalidDecision
from agent_runtime.execution import reviews
from agent_runtime.journal import interrupts
from agent_runtime.principals import By, actor_of
from agent_runtime.registry.schema.validation import faults_against

WAITS = (RunStatus.WAITING, RunStatus.QUEUED)

_ID = re.compile("[0-9a-f]{16}|[0-9a-f]{32}")


@dataclass(frozen=True, slots=True)
class Request:
    """One interrupt, and all that is pending for it."""

    interrupt: Interrupt[Any]
    waits: Sequence[PendingRecord]

    @property
    def needs_a_person(self) -> bool:
        return self.waits[0].needs_a_person


class _Decision(NamedTuple):
    pending: PendingRecord
    action: str
    value: Any


def open_in(run: RunRecord) -> list[Request]:
    """Approvals and doubts make one request, as the calls of one reply do with LangChain's middleware."""
    if run.status not in WAITS:
        return []
    requests: dict[str, Request] = {}
    reviewed = []
    for pending in run.open_pending:
        if not pending.is_waiting:
            continue
        if pending.request.get("asked_in") == run.thread_id:
            asked = Interrupt(pending.request["question"], reviews.group_of(pending)[0])
            requests.setdefault(asked.id, Request(asked, [pending]))
        elif pending.kind in (PendingKind.QUESTION, *NEED_NOBODY):
            requests[pending.id] = Request(interrupts.of(pending), [pending])
        else:
            reviewed.append(pending)
    if reviewed:
        return [Request(interrupts.review_of(reviewed), reviewed), *requests.values()]
    return list(requests.values())


def of_calls(run: RunRecord) -> list[Interrupt[Any]]:
    """Those that the journal has raised. LangGraph shows its own."""
    return [request.interrupt for request in open_in(run) if interrupts.is_ours(request.interrupt)]


def shown_in(state: StateSnapshot, run: RunRecord) -> StateSnapshot:
    """The newest state, with what is still undecided in place of what its tasks raised."""
    unplaced = {interrupt.id: interrupt for interrupt in of_calls(run)}
    tasks = []
    for task in state.tasks:
        if task.result is not None:  # A history tells what a finished task had asked.
            tasks.append(task)
            continue
        kept = [unplaced.pop(one.id, None) if interrupts.is_ours(one) else one for one in task.interrupts]
        if run.status in (RunStatus.CRASHED, RunStatus.RUNNING):  # Those calls were decided, and may have been made.
            kept = [one for one in kept if one and not interrupts.is_review(one)]
        tasks.append(task._replace(interrupts=tuple(filter(None, kept))))
    if unplaced and tasks:
        has_raised = [any(map(interrupts.is_ours, task.interrupts)) for task in state.tasks]
        at = has_raised.index(True) if True in has_raised else 0
        tasks[at] = tasks[at]._replace(interrupts=(*unplaced.values(), *tasks[at].interrupts))
    return state._replace(tasks=tuple(tasks), interrupts=tuple(one for task in tasks for one in task.interrupts))


def take_resume(database: Database, run: RunRecord, resume: Any, by: By, *, records_all: bool = False) -> Any:
    """Record the decisions in a resume value, and return the part of it that is LangGraph's to take, or None.

    Raises `InvalidDecision`, with nothing recorded.
    """
    if run.status in (RunStatus.CRASHED, RunStatus.RUNNING):
        return None  # It was meant for something that has been decided. Whatever is asked next, nobody has seen.
    if run.status not in WAITS and is_by_id(resume):
        return {key: value for key, value in resume.items() if len(key) != interrupts.ID_LENGTH} or None
    if run.status not in WAITS:
        return resume
    requests = {request.interrupt.id: request for request in open_in(run) if request.needs_a_person}
    if not requests and open_in(run):
        raise InvalidDecision(
            f"Thread {run.thread_id!r} waits for a time or a signal, and takes no answer. "
            "Send a signal with graph.runs.signal, and carry the thread on with None as the input."
        )
    values = _by_interrupt(run, resume, list(requests))
    made: list[_Decision] = []
    passed_on = {}
    for interrupt_id, value in values.items():
        request = requests.get(interrupt_id)
        if request is None:
            passed_on[interrupt_id] = value
        elif _is_plain_question(request) and not records_all:
            passed_on[interrupt_id] = value
            with suppress(InvalidDecision):  # LangGraph takes more than JSON, and has its own way to refuse.
                made.append(_checked(_Decision(request.waits[0], "answer", value)))
        else:
            made += map(_checked, _decisions_in(request, value))
    for decision in made:
        decisions.check_person(actor_of(by), run, decision.pending, decision.action, run.read_at)
    for decision in made:
        decisions.record(database, run.thread_id, decision.pending.id, decision.action, decision.value, actor_of(by))
    return passed_on or None


def is_by_id(resume: Any) -> bool:
    return isinstance(resume, dict) and bool(resume) and all(_ID.fullmatch(str(key)) for key in resume)


def with_resume(command: Command[Any], resume: Any) -> Command[Any] | None:
    """None if nothing is then left of it."""
    if resume is None and not (command.update or command.goto):
        return None
    return replace(command, resume=resume)


def _by_interrupt(run: RunRecord, resume: Any, open_ids: list[str]) -> dict[str, Any]:
    if not open_ids:
        raise InvalidDecision(
            f"All that thread {run.thread_id!r} waits for is decided already. Carry it on with None as the input."
        )
    if is_by_id(resume):
        stale = [key for key in resume if len(key) == interrupts.ID_LENGTH and key not in open_ids]
        if stale:
            raise InvalidDecision(f"Thread {run.thread_id!r} does not wait for {stale[0]!r}. Read its state again.")
        return dict(resume)
    if len(open_ids) > 1:
        raise RuntimeError(
            "When there are multiple pending interrupts, you must specify the interrupt id when resuming, as in "
            f"Command(resume={{{open_ids[0]!r}: ...}})."
        )
    return {open_ids[0]: resume}


def _is_plain_question(request: Request) -> bool:
    """One that a node has asked, rather than a call or LangChain's middleware."""
    is_review = interrupts.is_review(request.interrupt) or reviews.is_about_one_call(request.interrupt.value)
    return not interrupts.is_ours(request.interrupt) and not is_review


def _decisions_in(request: Request, value: Any) -> list[_Decision]:
    first = request.waits[0]
    if first.kind is PendingKind.QUESTION or not interrupts.is_ours(request.interrupt):
        return [_Decision(first, "answer", value)]
    allowed = [list(interrupts.ACTIONS[pending.kind]) for pending in request.waits]
    faults = _faults(reviews.decisions_schema(allowed), value)
    if faults:
        tools = ", ".join(map(interrupts.tool_of, request.waits))
        raise InvalidDecision(
            f"The resume value is no decision on {tools}: {'; '.join(faults)}. Give one for each call, as in "
            'Command(resume={"decisions": [{"type": "approve"}]}).'
        )
    return [_as_ours(pending, given) for pending, given in zip(request.waits, value["decisions"], strict=True)]


def _faults(schema: dict[str, Any], value: Any) -> list[str]:
    try:
        return faults_against(schema, value)
    except ValueError:
        return ["it is not JSON data"]


def _as_ours(pending: PendingRecord, given: dict[str, Any]) -> _Decision:
    decision = _Decision(pending, interrupts.ACTIONS[pending.kind][given["type"]], None)
    if given["type"] == "approve":
        return decision
    if given["type"] != "edit":
        return decision._replace(value=given.get("message"))
    if given["edited_action"]["name"] != pending.request["tool"]:
        raise InvalidDecision(f"An edit can change the arguments of {pending.request['tool']}, but not the tool.")
    return decision._replace(value=given["edited_action"]["args"])


def _checked(decision: _Decision) -> _Decision:
    return decision._replace(value=decisions.checked_value(*decision))
