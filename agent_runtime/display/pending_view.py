"""What a run waits for, as HTML and as text."""

from typing import Any

from agent_runtime.display import local
from agent_runtime.display.item_view import MAX_CHARACTERS
from agent_runtime.display.story import arguments
from agent_runtime.registry.notebook.markup import Html, as_text, clip, dim, join, one_line, tag
from agent_runtime.values import Pending, Signal

_HEADINGS = {
    "approval": "Approval needed",
    "in_doubt": "In doubt",
    "question": "Question",
    "limit": "Past a limit",
    "timer": "Sleeping",
    "signal": "Waiting for a signal",
}


def pending_html(pending: Pending) -> Html:
    """Arguments are never shortened here: a person is about to vouch for them."""
    if not pending.actions:
        return tag("div", tag("b", _HEADINGS[pending.kind]), f": {subject_of(pending)}", kind="note")
    head = [tag("b", _HEADINGS[pending.kind])]
    if pending.tool:
        head.append(tag("code", pending.tool))

    parts = [tag("div", join(head, ": "))]
    if pending.kind == "question":
        parts.append(tag("div", as_text(pending.question), kind="text"))
    for name, value in (pending.args or {}).items():
        parts.append(tag("div", tag("span", f"{name}: ", kind="dim"), tag("code", _exactly(value))))
    if pending.reason:
        parts.append(tag("div", clip(pending.reason, MAX_CHARACTERS), kind="text"))
    parts += [dim(fact) for fact in terms_of(pending)]
    if pending.idempotency_key:
        parts.append(dim(join(["Its idempotency key is ", tag("code", pending.idempotency_key)])))
    return tag("div", *parts, kind="note warn")


def pending_text(pending: Pending) -> str:
    return f"{_HEADINGS[pending.kind]}: {one_line(' '.join([subject_of(pending), *terms_of(pending)]), 500)}"


def subject_of(pending: Pending) -> str:
    if pending.kind == "question":
        return as_text(pending.question)
    if not pending.actions:
        return ", ".join(
            filter(None, [pending.signal, until(pending) or "with no time-out", pending.tool and f"in {pending.tool}"])
        )
    if pending.tool is None:
        return pending.reason or ""
    return f"{pending.tool}({arguments(pending.args)})"


def terms_of(pending: Pending) -> list[str]:
    """Sentences about an approval that several must give, or that has a deadline."""
    facts = []
    if pending.asked_args is not None:
        facts.append(f"An approver has edited it. It was asked for as: {as_text(pending.asked_args)}.")
    if pending.approvals_needed > 1:
        so_far = f": {', '.join(pending.approved_by)}" if pending.approved_by else ""
        facts.append(f"It has {len(pending.approved_by)} of {pending.approvals_needed} approvals{so_far}.")
    if pending.escalates_at is not None:
        facts.append(f"It escalates at {local.zoned(pending.escalates_at)}.")
    if pending.due_at is not None and pending.actions:
        facts.append(f"It expires at {local.zoned(pending.due_at)}.")
    return facts


def until(pending: Pending) -> str:
    if pending.due_at is None:
        return ""
    return f"until {local.zoned(pending.due_at)}"


def signal_text(signal: Signal) -> str:
    text = f"{local.time(signal.sent_at)}  {signal.name}"
    if signal.by:
        text += f" from {signal.by}"
    text += " (kept for a wait)" if signal.taken_at is None else " (taken)"
    if signal.value is not None:
        text += f": {as_text(signal.value)}"
    return text


def input_text(given: Any) -> str:
    """An agent's input is its messages, and a workflow's may be anything."""
    messages = given.get("messages") if isinstance(given, dict) else None
    if isinstance(messages, list) and messages and hasattr(messages[-1], "text"):
        return str(messages[-1].text)
    return as_text(given)


def _exactly(value: Any) -> str:
    """Text of several lines is shown as it is, and all else as JSON, so that "7" is not taken for 7."""
    if isinstance(value, str) and "\n" in value.strip():
        return f"\n{value}"
    return as_text([value])[1:-1]
