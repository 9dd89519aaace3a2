"""Checking and storing a person's decision. It needs none of the user's code."""

import json
from typing import Any

from agent_runtime import principals
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs import deciding, pending_records, records, unsettled
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.deciding import Choice
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.errors import InvalidDecision, NotAllowed
from agent_runtime.execution import reviews
from agent_runtime.registry.definition.roles import highest
from agent_runtime.registry.errors import InvalidArguments, suggestion
from agent_runtime.registry.schema.data import NotData, plain
from agent_runtime.registry.schema.validation import (
    MAX_ARGUMENT_DEPTH,
    MAX_ARGUMENT_SIZE,
    compile_schema,
    faults_against,
)
from agent_runtime.values import ACTIONS

_A_PRINCIPAL = "by=Principal(name, role=...), or on the command line --role"
_ARGUMENTS = "The value for approve is all of the call's arguments, as an object. Leave it out to keep them."


def record(database: Database, thread_id: str, pending_id: str, action: str, value: Any, actor: Actor) -> None:
    """Raises `InvalidDecision`."""
    run = records.get_for(database, thread_id, actor, defers_pending=True)
    has_ended = run.status in unsettled.ENDED
    derived: dict[str, PendingRecord] = {}
    if has_ended:
        derived = {one.id: one for one in run.open_pending}
    with database.about(thread_id):
        found = derived.get(str(pending_id)) or pending_records.find(database, run.key, str(pending_id))
    if found is not None and _has_this_answer(found, action, value):
        return
    pending = _undecided(run, found, pending_id)
    value = checked_value(pending, action, value)
    others = []
    if action == "answer":
        others = _rest_of_group(database, run, pending, value)

    def check(as_it_stands: PendingRecord, now: float) -> None:
        check_person(actor, run, as_it_stands, action, now)
        is_edit = value is not None and value != as_it_stands.request.get("args")
        so_far = [Actor(**one["by"]) for one in as_it_stands.request.get("approvals", ())]
        if action == "approve" and not is_edit and any(map(actor.may_be, so_far)):
            raise NotAllowed(f"{actor.shown} has approved this already. It needs another person.")

    if not deciding.decide(database, run, pending, Choice(action, value, actor), check):
        _refuse_if_decided(pending_records.find(database, run.key, pending.id))
        raise InvalidDecision(f"Thread {thread_id!r} moved on while {pending.id} was being decided. Look again.")
    for other in others:  # The first has settled it. These only stop being shown.
        pending_records.pass_on(database, run.key, other.id, DecisionRecord(action, value, actor.shown, run.read_at))


def check_person(actor: Actor, run: RunRecord, pending: PendingRecord, action: str, now: float) -> None:
    """Raises `InvalidDecision` unless this person may decide so now."""
    if pending.is_expired(now):
        raise InvalidDecision(f"{pending.id} has expired, and can no longer be decided. Its call will not be run.")
    role = highest(run.role, pending.role_at(now))
    principals.require(actor, role, f"Deciding on {pending.request.get('tool') or pending.id}")
    terms = pending.request.get("terms")
    if terms is None:
        return
    if actor.role is None and (terms["names_a_role"] or pending.has_escalated(now)):
        raise NotAllowed(f"Deciding on {pending.request['tool']} needs the role {role}, so it needs {_A_PRINCIPAL}.")
    if action != "approve":
        return
    if not actor.is_anybody and (terms["count"] > 1 or terms["askers"]):
        raise NotAllowed(f"An approval of {pending.request['tool']} must say whose it is. Give by=.")
    if any(actor.may_be(Actor(**asker)) for asker in terms["askers"]):
        raise NotAllowed(f"{actor.shown} asked for this, and so may not approve it. Another person must.")


def _has_this_answer(pending: PendingRecord, action: str, value: Any) -> bool:
    """A program may answer each call of a batch, though the first answer was for them all."""
    made = pending.decision
    if made is None or reviews.group_of(pending)[0] == pending.id:
        return False
    return action == made.action == "answer" and made.value == value


def _rest_of_group(database: Database, run: RunRecord, pending: PendingRecord, answer: Any) -> list[PendingRecord]:
    """Those that are undecided. An answer for them all must agree with what is decided already."""
    undecided = []
    for at, pending_id in enumerate(reviews.group_of(pending)):
        other = None
        if pending_id != pending.id:
            other = pending_records.find(database, run.key, pending_id)
        if other is None:
            continue
        if other.decision is None:
            undecided.append(other)
            continue
        if other.decision.action == "answer":
            _refuse_if_decided(other)
        made = reviews.as_decision(other.request["tool"], other.decision.action, other.decision.value)
        given = answer["decisions"][at]
        if (given["type"], given.get("edited_action")) != (made["type"], made.get("edited_action")):
            raise InvalidDecision(f"Call {at + 1} is already decided. Repeat that decision for it: {json.dumps(made)}")
    return undecided


def _refuse_if_decided(pending: PendingRecord | None) -> None:
    if pending is None or pending.decision is None:
        return
    message = f"{pending.id} is already decided: {pending.decision.action}"
    if pending.decision.by:
        message += f", by {pending.decision.by}"
    raise InvalidDecision(f"{message}.")


def _undecided(record: RunRecord, pending: PendingRecord | None, pending_id: str) -> PendingRecord:
    if pending is not None and pending.kind in pending_records.NEED_NOBODY:
        raise InvalidDecision(
            f"{pending_id} is a {pending.kind}, which nobody decides. Wait for it, signal it, or cancel the run."
        )
    _refuse_if_decided(pending)
    if pending is not None and pending.open:
        return pending
    waits = [other.id for other in record.open_pending if other.needs_a_person]
    if waits:
        instead = f"It waits for: {', '.join(waits)}."
    else:
        instead = f"It is {record.status}, with nothing to decide."
    raise InvalidDecision(f"Thread {record.thread_id!r} does not wait for {pending_id!r}. {instead}")


def checked_value(pending: PendingRecord, action: str, value: Any) -> Any:
    """The value as it is stored. Raises `InvalidDecision`."""
    actions = pending.request.get("actions", ACTIONS[pending.kind])
    if action not in actions:
        hint = suggestion(action, actions)
        if not hint.endswith("?"):  # It only lists the actions, as the message does anyway.
            hint = ""
        message = f"{action!r} is not an action for this {pending.kind}. {hint} Use one of: {', '.join(actions)}."
        raise InvalidDecision(message.replace("  ", " "))
    try:
        value = plain(value, max_depth=MAX_ARGUMENT_DEPTH, max_size=MAX_ARGUMENT_SIZE)
    except NotData as error:
        raise InvalidDecision(f"The value is {error}.") from None
    if action == "approve" and pending.kind is PendingKind.LIMIT:
        if value is not None:
            raise InvalidDecision("Going past a limit is approved as it is, with no value, or rejected.")
    elif action == "approve" and "review" in pending.request:
        _check_review(pending, value)
    elif action == "approve" and value is not None:
        _check_arguments(pending, value)
    elif action == "reject" and not isinstance(value, str | None):
        raise InvalidDecision("The value for reject is a note for the model, so it must be text.")
    elif action == "retry" and value is not None:
        raise InvalidDecision("retry takes no value. To give the result that you found, use resolve.")
    elif action == "answer":
        _check_answer(pending, value)
    return value


def _check_review(pending: PendingRecord, args: Any) -> None:
    tool, allowed = pending.request["tool"], pending.request["review"]["allowed"]
    if args is None and "approve" not in allowed:
        raise InvalidDecision(f"{tool} can be approved only with an edit. Give all of its arguments as the value.")
    if args is not None and "edit" not in allowed:
        raise InvalidDecision(f"The arguments of {tool} cannot be edited. Approve it with no value, or reject it.")
    if not isinstance(args, dict | None):
        raise InvalidDecision(_ARGUMENTS)
    if args is not None and reviews.is_about_one_call(pending.request["question"]):  # It says what an edit must fit.
        _check_answer(pending, reviews.as_decision(tool, "approve", args))


def _check_answer(pending: PendingRecord, answer: Any) -> None:
    schema = pending.request.get("schema")
    if not schema:
        return
    faults = faults_against(schema, answer)
    if faults:
        raise InvalidDecision(f"The answer does not fit the question's schema: {'; '.join(faults)}.")


def _check_arguments(pending: PendingRecord, args: Any) -> None:
    request = pending.request
    if not isinstance(args, dict):
        raise InvalidDecision(_ARGUMENTS)
    if "schema" not in request:
        if args != request["args"]:
            raise InvalidDecision("A retry keeps the arguments that the call had. Approve it as it is, or reject it.")
        return
    fixed = [name for name in request["fixed"] if name in args]
    if fixed:
        raise InvalidDecision(f"The argument {fixed[0]!r} is fixed by the tool's definition, and cannot be edited.")
    try:
        compile_schema(request["schema"], **request["options"]).check(request["tool"], args)
    except InvalidArguments as error:
        raise InvalidDecision(str(error)) from None
