"""Checking a person's decision before it is stored. It needs none of the user's code."""

from typing import Any

from agent_runtime.checkpointers.runs.pending_records import Gate
from agent_runtime.checkpointers.runs.records import Record
from agent_runtime.errors import InvalidDecision
from agent_runtime.registry.errors import InvalidArguments, suggestion
from agent_runtime.registry.schema.data import NotData, plain
from agent_runtime.registry.schema.validation import (
    MAX_ARGUMENT_DEPTH,
    MAX_ARGUMENT_SIZE,
    compile_schema,
    faults_against,
)
from agent_runtime.run import ACTIONS


def refuse_if_decided(gate: Gate | None) -> None:
    if gate is not None and (made := gate.verdict):
        raise InvalidDecision(f"{gate.id} is already decided: {made.action}{f', by {made.by}' if made.by else ''}.")


def open_gate(record: Record, gate: Gate | None, pending_id: str) -> Gate:
    refuse_if_decided(gate)
    if gate is not None and gate.open:
        return gate
    waits = [other.id for other in record.open_gates if other.verdict is None]
    raise InvalidDecision(
        f"Thread {record.thread_id!r} does not wait for {pending_id!r}. "
        + (f"It waits for: {', '.join(waits)}." if waits else f"It is {record.status}, with nothing to decide.")
    )


def checked_value(gate: Gate, action: str, value: Any) -> Any:
    actions = ACTIONS[gate.kind]
    if action not in actions:
        hint = suggestion(action, actions)
        raise InvalidDecision(
            f"{action!r} is not an action for this {gate.kind}. {hint if hint.endswith('?') else ''} "
            f"Use one of: {', '.join(actions)}.".replace("  ", " ")
        )
    try:
        value = plain(value, max_depth=MAX_ARGUMENT_DEPTH, max_size=MAX_ARGUMENT_SIZE)
    except NotData as error:
        raise InvalidDecision(f"The value is {error}.") from None
    if action == "approve" and value is not None:
        _check_arguments(gate, value)
    elif action == "reject" and not isinstance(value, str | None):
        raise InvalidDecision("The value for reject is a note for the model, so it must be text.")
    elif action == "retry" and value is not None:
        raise InvalidDecision("retry takes no value. To give the result that you found, use resolve.")
    elif action == "answer" and (schema := gate.request.get("schema")) and (faults := faults_against(schema, value)):
        raise InvalidDecision(f"The answer does not fit the question's schema: {'; '.join(faults)}.")
    return value


def _check_arguments(gate: Gate, args: Any) -> None:
    request = gate.request
    if not isinstance(args, dict):
        raise InvalidDecision(
            "The value for approve is all of the call's arguments, as an object. Leave it out to keep them."
        )
    if fixed := [name for name in request["fixed"] if name in args]:
        raise InvalidDecision(f"The argument {fixed[0]!r} is fixed by the tool's definition, and cannot be edited.")
    try:
        compile_schema(request["schema"], **request["options"]).check(request["tool"], args)
    except InvalidArguments as error:
        raise InvalidDecision(str(error)) from None
