"""LangChain's `HumanInTheLoopMiddleware`, which asks through `interrupt()`.

Each call that it asks about is pending as an approval. It takes one answer for them all, which is put together from
the decisions once there is one for each. A whole answer in its own form decides them all at once.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingKind, PendingRecord

FindDecision = Callable[[str], DecisionRecord | None]

_NEEDS = {"edit": "edited_action", "respond": "message"}


def reviewed_tools(middleware: Iterable[Any]) -> set[str]:
    """By the names that a model knows them by."""
    return {name for one in middleware for name in getattr(one, "interrupt_on", ())}


def waits_of(interrupt_id: str, question: Any, schema: Any, thread_id: str) -> list[PendingRecord]:
    """What is pending for one `interrupt()`. The first has that interrupt's id."""
    asked = {"question": question, "schema": schema or _answer_schema(question), "asked_in": thread_id}
    calls = _calls_in(question, asked["schema"])
    if not calls or not all("approve" in allowed or "edit" in allowed for *_, allowed in calls):
        return [PendingRecord(interrupt_id, PendingKind.QUESTION, asked)]
    ids = [interrupt_id, *(digest(interrupt_id, at).hex() for at in range(1, len(calls)))]
    waits = []
    for pending_id, (tool, args, allowed) in zip(ids, calls, strict=True):
        actions = ["approve", "reject", "answer"] if "reject" in allowed else ["approve", "answer"]
        review = {"ids": ids, "allowed": allowed, "tools": [call[0] for call in calls]}
        request = asked | {"tool": tool, "args": args, "actions": actions, "review": review}
        waits.append(PendingRecord(pending_id, PendingKind.APPROVAL, request))
    return waits


def group_of(pending: PendingRecord) -> list[str]:
    """The ids of all that is pending for the same interrupt, with the interrupt's own first."""
    return list(pending.request.get("review", {}).get("ids", [pending.id]))


def still_open(waits: Sequence[PendingRecord], find: FindDecision) -> list[PendingRecord]:
    """Without those that are decided but wait for the rest of their group. Nothing can be done with them yet."""
    return [one for one in waits if len(group_of(one)) == 1 or not find(one.id) or answers([one], find)]


def answers(waits: Sequence[PendingRecord], find: FindDecision) -> dict[str, Any]:
    """By the id of each interrupt that has one."""
    found = {}
    for interrupt_id, pending in {group_of(pending)[0]: pending for pending in waits}.items():
        made = [find(pending_id) for pending_id in group_of(pending)]
        whole = next((one for one in made if one and one.action == "answer"), None)
        if whole is not None and all(one is None or one.action == "answer" for one in made):
            found[interrupt_id] = whole.value
        elif whole is not None or all(made):
            found[interrupt_id] = _put_together(pending, made, whole)
    return found


def as_decision(tool: str, action: str, value: Any) -> dict[str, Any]:
    """Our `approve` or `reject`, in the middleware's words."""
    if action == "reject" and value:
        return {"type": "reject", "message": value}
    if action == "reject":
        return {"type": "reject"}
    if value is None:
        return {"type": "approve"}
    return {"type": "edit", "edited_action": {"name": tool, "args": value}}


def _put_together(pending: PendingRecord, made: Sequence[DecisionRecord | None], whole: DecisionRecord | None) -> Any:
    decisions = []
    for at, (tool, one) in enumerate(zip(pending.request["review"]["tools"], made, strict=True)):
        if one is not None and one.action != "answer":
            decisions.append(as_decision(tool, one.action, one.value))
        elif whole is not None:
            decisions.append(whole.value["decisions"][at])
    if is_about_one_call(pending.request["question"]):
        return decisions[0]
    return {"decisions": decisions}


def is_about_one_call(question: Any) -> bool:
    """As the middleware asks with `interrupt_mode="per_call"`."""
    return isinstance(question, dict) and question.get("type") == "tool_approval"


def _calls_in(question: Any, schema: Any) -> list[tuple[str, dict[str, Any], list[str]]]:
    """The tool, the arguments and the allowed decisions of each. Empty for any other question."""
    try:
        if is_about_one_call(question):
            return [(str(question["name"]), dict(question["args"]), _types_in(schema))]
        both = zip(question["action_requests"], question["review_configs"], strict=True)
        return [(str(call["name"]), dict(call["args"]), list(config["allowed_decisions"])) for call, config in both]
    except (TypeError, KeyError, IndexError, ValueError):
        return []


def _types_in(schema: Any) -> list[str]:
    choices = [schema, *schema["$defs"].values()] if "$defs" in schema else [schema]
    kinds = [choice.get("properties", {}).get("type", {}).get("const") for choice in choices]
    return [kind for kind in kinds if kind in ("approve", "edit", "reject", "respond")]


def _answer_schema(question: Any) -> dict[str, Any] | None:
    """It gives none for a batch, and an answer that it cannot read would fail the run at every resume."""
    try:
        allowed = [list(config["allowed_decisions"]) for config in question["review_configs"]]
        if len(allowed) != len(question["action_requests"]):
            return None
    except (TypeError, KeyError, IndexError):
        return None
    return decisions_schema(allowed)


def decisions_schema(allowed: Sequence[Sequence[str]]) -> dict[str, Any]:
    """That of an answer with one decision for each call, of a type that is allowed for it."""
    decisions = {
        "type": "array",
        "prefixItems": [_decision_schema(list(types)) for types in allowed],
        "minItems": len(allowed),
        "items": False,
    }
    return {"type": "object", "required": ["decisions"], "properties": {"decisions": decisions}}


def _decision_schema(allowed: list[str]) -> dict[str, Any]:
    action = {
        "type": "object",
        "required": ["name", "args"],
        "properties": {"name": {"type": "string"}, "args": {"type": "object"}},
    }
    return {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": allowed}, "edited_action": action, "message": {"type": "string"}},
        "allOf": [
            {"if": {"required": ["type"], "properties": {"type": {"const": kind}}}, "then": {"required": [key]}}
            for kind, key in _NEEDS.items()
        ],
    }
