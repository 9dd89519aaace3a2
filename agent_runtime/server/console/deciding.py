"""What a run waits for, and the forms that decide it. Each action has its own, so Enter never picks another."""

import hashlib

from agent_runtime import Pending, Run
from agent_runtime.checkpointers import StorageError
from agent_runtime.display.pending_view import pending_html
from agent_runtime.registry.definition.roles import allows
from agent_runtime.registry.notebook.markup import Html, dim, join, one_line, tag
from agent_runtime.server.console.parts import (
    Page,
    address,
    button,
    empty,
    form,
    heading,
    labelled,
    link,
    pretty,
    when,
)
from agent_runtime.server.run_service import RunService

MOST = 100
_AS_JSON = "Read as JSON if it is JSON, and else as text."


def waiting(service: RunService) -> list[Run]:
    """Oldest first, so that a new one moves nothing under a reader's hand. A nested run waits through its parent."""
    found = service.runs.list(pending=True, limit=2 * MOST, oldest_first=True)
    return [run for run in found if not run.parent or run.status in ("stopped", "failed")]


def inbox(service: RunService, role: str, runs: list[Run]) -> Page:
    items = [(run, pending) for run in runs for pending in run.pending if pending.actions]
    cards = [card(service, role, run, pending, _context(run)) for run, pending in items[:MOST]]
    name = tag("input", data_name="yes", maxlength=200, autocomplete="name", placeholder="Recorded with your decisions")
    body = [heading("Inbox")]
    if cards and allows(role, "operator") and not service.caller.is_checked:
        body.append(tag("div", labelled("Your name", name), kind="name"))
    body += cards or [empty("Nothing needs you.", "Approvals, questions and calls in doubt appear here as they come.")]
    if len(items) > MOST:
        body.append(dim(link("There are more, among the waiting runs.", "runs", status="waiting")))
    return Page("Inbox", "inbox", join(body))


def card(service: RunService, role: str, run: Run, pending: Pending, context: Html | None = None) -> Html:
    needed = service.needed_role(run, pending)
    if not pending.actions:
        controls = []
    elif allows(role, needed):
        controls = _controls(run, pending)
    else:
        controls = [dim(f"Deciding this needs the role {needed}.")]
    key = address("pending", thread=run.thread_id, id=pending.id)
    return tag("article", context, pending_html(pending), tag("div", *controls, kind="actions"), data_key=key)


def version_of(pending: Pending) -> str:
    return hashlib.sha256(ascii(pending.args).encode()).hexdigest()[:16]


def _controls(run: Run, pending: Pending) -> list[Html]:
    def deciding(action: str, *children: object, kind: str = "") -> Html:
        where = address("decide", thread=run.thread_id, pending=pending.id, action=action, saw=version_of(pending))
        return form(where, *children, kind=kind)

    def folded(summary: str, action: str, field: Html, submit: Html) -> Html:
        return tag("details", tag("summary", summary), deciding(action, field, submit, kind="stack"))

    def text(content: str = "", *, rows: int = 2, required: bool = True) -> Html:
        return tag("textarea", content, name="value", rows=rows, spellcheck="false", required=required or None)

    note = labelled("A note for the model, if you like", text(required=False))
    if pending.kind == "question":
        return [deciding("answer", labelled("Your answer", text(), _AS_JSON), button("Answer", "main"), kind="stack")]
    if pending.kind == "limit":
        return [
            deciding("approve", button("Approve", "main")),
            folded("Reject…", "reject", note, button("Reject", "danger")),
        ]
    if pending.kind == "approval":
        args = pretty(pending.args)
        edited = labelled("Arguments, as JSON", text(args, rows=min(args.count("\n") + 1, 16)))
        return [
            deciding("approve", button("Approve", "main")),
            folded("Edit…", "approve", edited, button("Approve as edited", "main")),
            folded("Reject…", "reject", note, button("Reject", "danger")),
        ]
    found = labelled("It did happen. The result that you found", text(), _AS_JSON)
    return [
        folded("Resolve…", "resolve", found, button("Resolve", "main")),
        folded(
            "Retry…",
            "retry",
            tag("p", "It runs again. If it did happen, it may happen twice."),
            button("Retry", "danger"),
        ),
        folded(
            "Reject…",
            "reject",
            join([tag("p", "The model hears that the outcome is unknown."), note]),
            button("Reject", "danger"),
        ),
    ]


def _context(run: Run) -> Html:
    asked = _last_asked(run)
    thread = link(one_line(run.thread_id, 60), "run", thread=run.thread_id)
    facts = [thread, one_line(run.name, 60), when(run.updated_at)]
    if run.reason:
        facts.append(f"the run is {run.status}, and stays so until it is resumed")
    if isinstance(asked, str) and asked:
        return join([dim(*facts), tag("q", one_line(asked, 300))])
    return dim(*facts)


def _last_asked(run: Run) -> object:
    """The text of the last message in the run's newest input. A workflow's input may hold anything, or none."""
    try:
        given = run.inputs[-1]
    except (StorageError, IndexError):
        return None
    if not isinstance(given, dict):
        return None
    messages = given.get("messages")
    if not isinstance(messages, list) or not messages:
        return None
    return getattr(messages[-1], "text", None)
