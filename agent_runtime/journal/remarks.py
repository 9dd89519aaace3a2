"""What a model must hear beside a call's result, so that it does not tell the user something untrue."""

import json
from collections.abc import Sequence
from typing import Any

from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import HAS_RESULT, OPEN, CallState

_MAX_SHOWN = 2000  # Characters of each value.
_MAX_CALLS = 20
_UNANSWERED = (
    "[A request that this call sent had no clear answer, so it may have taken effect, whatever the result says. "
    "Check before you try it again.]"
)


def about(record: CallRecord, inner: Sequence[CallRecord]) -> str | None:
    """`inner` holds the calls that its handler made."""
    remarks = []
    if record.asked_args is not None:
        remarks.append(f"[A person changed the arguments of this call before it ran: {_changes(record)}.]")
    edited = [call for call in inner if call.asked_args is not None]
    for call in edited[:_MAX_CALLS]:
        remarks.append(f"[This call used {call.tool}, and a person changed those arguments first: {_changes(call)}.]")
    if any(call.state is CallState.UNCONFIRMED for call in [record, *inner]):
        remarks.append(_UNANSWERED)
    done = [call for call in inner if call.state in HAS_RESULT and not call.read_only]
    left = [call for call in inner if call.state in OPEN and not call.read_only]
    if done and record.state in (CallState.FAILED, CallState.UNKNOWN):
        remarks.append(f"[Before its error, this call had completed these, which stand: {_listed(done)}.]")
    elif left and record.state in HAS_RESULT:  # Its handler started again, and took another way, as after a deploy.
        remarks.append(f"[This call left these unfinished. Check before you try them again: {_listed(left)}.]")
        if done:
            remarks.append(f"[It had completed these, which stand: {_listed(done)}.]")
    return "\n".join(remarks) or None


def _listed(calls: Sequence[CallRecord]) -> str:
    listed = "; ".join(f"{call.tool} with {_shown(call.args)}" for call in calls[:_MAX_CALLS])
    if len(calls) > _MAX_CALLS:
        listed += f"; and {len(calls) - _MAX_CALLS} more"
    return listed


def _changes(record: CallRecord) -> str:
    asked, approved = record.asked_args, record.args
    return "; ".join(
        f"{name} is {_value(approved, name)} instead of {_value(asked, name)}"
        for name in {**asked, **approved}
        if name not in asked or name not in approved or asked[name] != approved[name]
    )


def _value(args: dict[str, Any], name: str) -> str:
    if name not in args:
        return "absent"
    return _shown(args[name])


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace").decode()
    if len(text) <= _MAX_SHOWN:
        return text
    return f"{text[:_MAX_SHOWN]}..."
