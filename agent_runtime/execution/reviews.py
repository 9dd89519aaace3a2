"""LangChain's `HumanInTheLoopMiddleware`, which asks its questions outside our own approvals."""

from collections.abc import Iterable
from typing import Any

_NEEDS = {"edit": "edited_action", "respond": "message"}


def reviewed_tools(middleware: Iterable[Any]) -> set[str]:
    """By the names that a model knows them by."""
    return {name for one in middleware for name in getattr(one, "interrupt_on", ())}


def answer_schema(question: Any) -> dict[str, Any] | None:
    """It gives none for a batch, and an answer that it cannot read would fail the run at every resume."""
    try:
        allowed = [list(config["allowed_decisions"]) for config in question["review_configs"]]
        if len(allowed) != len(question["action_requests"]):
            return None
    except (TypeError, KeyError, IndexError):
        return None
    decisions = {
        "type": "array",
        "prefixItems": list(map(_decision, allowed)),
        "minItems": len(allowed),
        "items": False,
    }
    return {"type": "object", "required": ["decisions"], "properties": {"decisions": decisions}}


def _decision(allowed: list[str]) -> dict[str, Any]:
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
