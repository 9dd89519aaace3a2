"""The page of one run."""

import shlex

from agent_runtime import Run
from agent_runtime.display import run_view
from agent_runtime.display.run_view import Reach
from agent_runtime.display.story import arguments
from agent_runtime.registry.definition.roles import allows
from agent_runtime.registry.notebook.markup import Html, as_text, dim, join, one_line, part, row, table, tag
from agent_runtime.server.api import path_of
from agent_runtime.server.console import deciding, record_pages, summaries
from agent_runtime.server.console.parts import Page, address, button, form, heading, labelled, link, when
from agent_runtime.server.run_service import RunService

_UNFINISHED = ("queued", "running", "waiting", "crashed")
_MOST_ENTRIES = 200


def page(service: RunService, run: Run, *, whole: bool) -> Page:
    everything = link("Show them all", "run", thread=run.thread_id, whole=1)
    if whole:
        reach = Reach(first=10**9, last=0, characters=100_000, images=50)
    else:
        reach = Reach(first=10, last=50, characters=20_000, images=6, rest=everything)
    facts = [
        tag("code", one_line(run.thread_id, 256)),
        run.principal and f"asked by {one_line(run.principal.name, 60)}",
        run.role and f"role {run.role}",
        join(["updated ", when(run.updated_at)]),
        run.parent and join(["part of ", link(one_line(run.parent, 60), "run", thread=run.parent)]),
    ]
    (went_wrong,) = service.overview.calls_that_went_wrong([run])
    notices = [notice for notice in service.runs.notices(run.thread_id) if notice.error]
    trail = service.runs.audit(thread_id=run.thread_id)[-_MOST_ENTRIES:]
    body = [
        heading(one_line(summaries.about(run), 80), *summaries.badges(run, went_wrong)),
        dim(*facts),
        summaries.origin_of(service, run),
        tag("div", *cards(service, run), kind="cards", data_key="cards"),
        run_view.about_html(run),
        stopping(service, run),
        tag("div", *_actions(service, run), kind="actions", data_key="actions"),
        _stands_still(service, run),
        tag("div", run_view.story_html(run, reach), kind="story", data_key="story"),
        typing(run),
        tag("div", run_view.timeline_html(run), kind="timeline", data_key="timeline"),
        _titled("Decisions", _decisions(run)),
        run_view.arrivals_html(run),
        _titled("Undelivered notices", record_pages.notices_html(notices)),
        _titled("Audit trail", record_pages.audit_html(trail, with_threads=False)),
    ]
    return Page(one_line(summaries.about(run), 60), "runs", join(body), events_of(run))


def cards(service: RunService, run: Run) -> list[Html]:
    return [deciding.card(service, run, pending) for pending in run.pending[: deciding.MOST]]


def typing(run: Run) -> Html | None:
    """The script fills it with what the model has said so far."""
    if run.status not in ("queued", "running"):
        return None
    return tag("div", kind="typing", data_key="typing")


def stopping(service: RunService, run: Run) -> Html | None:
    if not service.overview.is_stopping(run):
        return None
    return tag("div", "Stopping. It stops once its running tools are saved.", kind="note warn")


def events_of(run: Run) -> str | None:
    if run.status not in _UNFINISHED:
        return None
    return address(f"{path_of(run)}/events", after=run.last_event_id)


def _actions(service: RunService, run: Run) -> list[Html]:
    download = button("Download JSON", type="button", data_download=path_of(run), data_file="run.json")
    if not allows(service.role, service.needed_role(run)):
        return [download]
    thread = run.thread_id
    runner = service.runner_of(run)
    is_idle = run.status in ("crashed", "stopped", "failed") or (run.status == "waiting" and not run.pending)
    actions = []
    if is_idle and runner and not run.parent:
        actions.append(form(address("resume", thread=thread), button("Resume", "main")))
    if runner and runner is service.app:
        actions.append(link("Open in chat", "chat", kind="button", thread=thread))
    if run.status in (*_UNFINISHED, "failed"):
        effect = tag("p", "It stops, and what it waits for is withdrawn. Calls that it has made are not undone.")
        cancel = form(address("cancel", thread=thread), effect, button("Cancel run", "danger"), kind="stack")
        actions.append(tag("details", tag("summary", "Cancel…"), cancel, data_key="cancel"))
    about = tag("p", "A fork is a second run that goes on from here. Its calls are real.")
    step = labelled("From step", tag("input", name="at", inputmode="numeric"), "Left empty, from the newest.")
    fork = form(address("fork", thread=thread), about, step, button("Fork"), kind="stack")
    return [*actions, download, tag("details", tag("summary", "Fork…"), fork, data_key="fork")]


def _stands_still(service: RunService, run: Run) -> Html | None:
    if service.runner_of(run) or run.parent or run.pending or run.status in ("running", "completed"):
        return None
    if run.status == "queued" or (run.submitted and run.status == "crashed"):
        command = "worker app.py"
    else:
        command = f"resume app.py {shlex.quote(run.thread_id)}"
    text = f"This server does not run {one_line(run.name, 60) or 'it'}. It goes on with "
    then = ", with its own file in place of app.py."
    if run.status == "crashed":
        then += " A call in doubt can be decided after that."
    return tag("div", text, tag("code", f"agent-runtime {command}"), then, kind="note")


def _titled(title: str, content: Html | None) -> Html | None:
    return content and tag("div", part(title), content, data_key=title)


def _decisions(run: Run) -> Html | None:
    rows = []
    for made in run.decisions:
        subject = f"{made.tool}({arguments(made.args)})" if made.tool else made.kind
        if made.question is not None:
            subject = as_text(made.question)
        rows.append(row(tag("code", one_line(subject, 400)), summaries.verdict(made)))
    return tag("div", table((), rows), kind="records") if rows else None
