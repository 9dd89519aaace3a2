"""What a call waits for, as LangGraph's callers are shown it.

An approval or a doubt has the shape of LangChain's `HumanInTheLoopMiddleware`, which front ends already draw.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from langgraph.errors import GraphBubbleUp, GraphInterrupt
from langgraph.types import Interrupt

from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.pending_records import NEED_NOBODY, PendingKind, PendingRecord

ID_LENGTH = 16  # LangGraph's own have 32 characters.

# The action of ours that each of the middleware's decisions stands for.
ACTIONS = {
    PendingKind.APPROVAL: {"approve": "approve", "edit": "approve", "reject": "reject"},
    PendingKind.LIMIT: {"approve": "approve", "reject": "reject"},
    PendingKind.IN_DOUBT: {"approve": "retry", "respond": "resolve", "reject": "reject"},
}


def of(pending: PendingRecord) -> Interrupt[Any]:
    if pending.kind is PendingKind.QUESTION:
        request = pending.request
        return Interrupt(request["question"], pending.id[:ID_LENGTH], response_schema=request.get("schema"))
    if pending.kind in NEED_NOBODY:
        due_at = None if pending.due_at is None else datetime.fromtimestamp(pending.due_at, UTC).isoformat()
        return Interrupt(
            {"kind": pending.kind.value, "signal": pending.request.get("signal"), "due_at": due_at}, pending.id
        )
    return review_of([pending])


def review_of(waits: Sequence[PendingRecord]) -> Interrupt[Any]:
    """One request for them all, which takes one decision for each, in this order."""
    request = {
        "action_requests": [
            {"name": tool_of(pending), "args": pending.request.get("args", {}), "description": _description(pending)}
            for pending in waits
        ],
        "review_configs": [
            {"action_name": tool_of(pending), "allowed_decisions": list(ACTIONS[pending.kind])} for pending in waits
        ],
    }
    # An edit makes it another request, so that an answer by the old id cannot approve what its sender never saw.
    edits = [ascii(pending.request["args"]) for pending in waits if "asked_args" in pending.request]
    if len(waits) == 1 and not edits:
        return Interrupt(request, waits[0].id[:ID_LENGTH])
    return Interrupt(request, digest([*(pending.id for pending in waits), *edits]).hex()[:ID_LENGTH])


def tool_of(pending: PendingRecord) -> str:
    """A request to go past a budget is about no tool."""
    return str(pending.request.get("tool", "budget"))


def is_ours(interrupt: Interrupt[Any]) -> bool:
    return len(interrupt.id) == ID_LENGTH


def is_review(interrupt: Interrupt[Any]) -> bool:
    """Whether it asks about tool calls in the middleware's shape, whoever raised it."""
    return isinstance(interrupt.value, dict) and {"action_requests", "review_configs"} <= interrupt.value.keys()


def is_only_a_question(signal: GraphBubbleUp) -> bool:
    """Whether LangGraph alone would have raised it too."""
    return isinstance(signal, GraphInterrupt) and not any(is_ours(one) and is_review(one) for one in signal.args[0])


def _description(pending: PendingRecord) -> str:
    tool = tool_of(pending)
    if pending.kind is PendingKind.LIMIT:
        return f"{pending.request['reason']} Approve to go on all the same."
    if pending.kind is PendingKind.APPROVAL:
        return " ".join([f"{tool} needs approval before it runs.", *_progress_of(pending.request)])
    return (
        f"{tool} is in doubt: it may already have taken effect. {pending.request.get('reason') or ''} "
        "Approve to run it again, respond with its result if it did take effect, or reject to report it as unknown."
    )


def _progress_of(request: dict[str, Any]) -> Iterator[str]:
    if request.get("reason"):
        yield request["reason"]
    if "asked_args" in request:
        yield "A person has edited its arguments."
    needed = request.get("terms", {}).get("count", 1)
    if needed > 1:
        names = [str(Actor(**one["by"]).shown) for one in request.get("approvals", ())]
        yield f"It needs {needed} people. So far: {', '.join(names) or 'nobody'}."
