"""The inbox, and the card on which one thing is decided. Each action has its own form, so Enter never picks another."""

import hashlib
from datetime import UTC, datetime
from typing import Any

from agent_runtime import Pending, Run
from agent_runtime.display import answers
from agent_runtime.display.pending_view import pending_html
from agent_runtime.overview import editable_schema
from agent_runtime.registry.definition.roles import allows
from agent_runtime.registry.notebook.markup import Html, count, dim, join, one_line, tag
from agent_runtime.server.console import forms, summaries
from agent_runtime.server.console.parts import Page, address, button, empty, form, heading, labelled, link, when
from agent_runtime.server.replies import Refused
from agent_runtime.server.run_service import RunService

MOST = 100

_MOST_BUTTONS = 6
_ARGUMENTS, _ANSWER, _RESULT = "Arguments", "Your answer", "It did happen. The result that you found"


def inbox(service: RunService) -> Page:
    waits = service.overview.waits
    runs = {run.thread_id: run for run in service.overview.runs_of([wait.thread_id for wait in waits[:MOST]])}
    cards = []
    for wait in waits[:MOST]:
        run = runs.get(wait.thread_id)
        pending = next((one for one in run.pending if one.id == wait.pending_id), None) if run else None
        if run and pending:
            cards.append(card(service, run, pending, _context(run, wait.since)))
    name = tag("input", data_name="yes", maxlength=200, autocomplete="name", placeholder="Recorded with your decisions")
    asks_name = allows(service.role, "operator") and not service.caller.is_checked
    body = [
        heading("Inbox", tag("span", f"{count(len(waits), 'thing')} to decide, oldest first", kind="dim")),
        tag("div", labelled("Your name", name), kind="name", data_key="name") if asks_name else None,
        tag("div", *cards, kind="cards", data_key="cards"),
    ]
    if not waits:
        body.append(empty("Nothing needs you.", "Approvals, questions and calls in doubt appear here as they come."))
    if len(waits) > MOST:
        body.append(dim(f"{len(waits) - MOST:,} more appear here as these are decided."))
    return Page("Inbox", "inbox", join(body))


def card(service: RunService, run: Run, pending: Pending, context: Html | None = None) -> Html:
    needed = service.needed_role(run, pending)
    if not pending.actions:
        controls = []
    elif allows(service.role, needed):
        controls = _controls(run, pending)
    else:
        controls = [dim(f"Deciding this needs the role {needed}.")]
    return tag(
        "article",
        tag("div", context, pending_html(pending), *summaries.warnings_of_forks(service, run, pending)),
        tag("div", *controls, kind="actions", data_key="controls"),
        tag("div", kind="verdict", role="status", data_key="verdict"),
        data_key=address("pending", thread=run.thread_id, id=pending.id),
        data_verdict=address("verdict", thread=run.thread_id, pending=pending.id) if pending.actions else None,
        data_version=version_of(pending),
    )


def version_of(pending: Pending) -> str:
    return hashlib.sha256(ascii(pending.args).encode()).hexdigest()[:16]


def value_for(run: Run, pending: Pending, action: str, typed: forms.Typed, saw: str | None) -> Any:
    """What a card's form has sent. `saw` stands for the arguments that were on the reader's screen."""
    if action == "reject":
        return typed.get("note", "").strip() or None
    if action == "approve" and saw not in (None, version_of(pending)):
        raise Refused(409, "Someone has edited its arguments meanwhile. Look at them again.")
    if action == "approve" and "edited" in typed:
        edited = forms.value_in(typed, editable_schema(run, pending) or {}, _ARGUMENTS, pending.args)
        if not isinstance(edited, dict):
            raise ValueError("Give all of the arguments, as a JSON object.")
        return edited
    if action == "approve" and pending.approvals_needed > 1 and pending.kind == "approval":
        return pending.args  # So that an edit in this very moment cannot be approved unseen.
    if action not in ("answer", "resolve"):
        return None
    value = forms.value_in(typed, pending.schema or {}, _ANSWER if action == "answer" else "The result")
    if value is forms.ABSENT:
        raise ValueError("Type it first.")
    return value


def _controls(run: Run, pending: Pending) -> list[Html]:
    def deciding(action: str, *children: object, kind: str = "") -> Html:
        saw = version_of(pending) if action == "approve" else None
        where = address("decide", thread=run.thread_id, pending=pending.id, action=action, saw=saw)
        return form(where, *children, kind=kind)

    def folded(summary: str, action: str, *children: object) -> Html:
        return tag("details", tag("summary", summary), deciding(action, *children, kind="stack"))

    note = labelled("A note for the model, if you like", tag("textarea", name="note", rows=2))
    if pending.kind == "question":
        schema = pending.schema or {}
        choices = answers.choices_of(answers.plain_schema(schema, schema))
        if 0 < len(choices) <= _MOST_BUTTONS:
            buttons = [button(one_line(label, 60), name="v", value=str(at)) for at, (label, _) in enumerate(choices)]
            return [deciding("answer", *buttons, kind="choices")]
        return [deciding("answer", forms.fields(schema, _ANSWER), button("Answer", "main"), kind="stack")]
    if pending.kind == "in_doubt":
        twice = tag("p", "It runs again. If it did happen, it may happen twice.")
        unknown = tag("p", "The model hears that the outcome is unknown.")
        return [
            folded("Resolve…", "resolve", forms.fields({}, _RESULT), button("Resolve", "main")),
            folded("Retry…", "retry", twice, button("Retry", "danger")),
            folded("Reject…", "reject", unknown, note, button("Reject", "danger")),
        ]
    controls = [deciding("approve", button("Approve", "main"))]
    editable = editable_schema(run, pending)
    if editable is not None:
        mark = tag("input", type="hidden", name="edited", value="yes")
        edit = forms.fields(editable, _ARGUMENTS, pending.args)
        controls.append(folded("Edit…", "approve", mark, edit, button("Approve as edited", "main")))
    if "reject" in pending.actions:
        controls.append(folded("Reject…", "reject", note, button("Reject", "danger")))
    return controls


def _context(run: Run, since: float) -> Html:
    facts = [
        link(one_line(run.thread_id, 60), "run", thread=run.thread_id),
        one_line(run.name, 60),
        run.principal and f"asked by {one_line(run.principal.name, 60)}",
        join(["waiting since ", when(datetime.fromtimestamp(since, UTC))]),
    ]
    if run.reason:
        facts.append(f"the run is {run.status}, and stays so until it is resumed")
    return join([dim(*facts), summaries.last_said(run)])
