"""The list of runs, one run, and the chat."""

import shlex

from agent_runtime import Agent, Run
from agent_runtime.display import run_view
from agent_runtime.display.lists import note_on
from agent_runtime.display.run_view import Reach, status_badge
from agent_runtime.registry.definition.roles import ROLES, allows
from agent_runtime.registry.notebook.markup import Html, as_text, dim, join, one_line, part, row, table, tag
from agent_runtime.run import STATUSES
from agent_runtime.server.api import path_of
from agent_runtime.server.console import deciding
from agent_runtime.server.console.parts import (
    Page,
    address,
    button,
    empty,
    form,
    heading,
    labelled,
    link,
    section,
    when,
)
from agent_runtime.server.run_service import RunService

_PAGE = 50
_ON_TOP = 10
_UNFINISHED = ("queued", "running", "waiting", "crashed")
_NO_APP = empty("This server runs no agent.", "Start it as ", tag("code", "agent-runtime serve APP"), ".")


def runs(service: RunService, status: str | None, before: str | None, waiting: list[Run]) -> Page:
    found = service.runs.list(status=status, limit=_PAGE + 1, before=before)
    urgent: list[Run] = []
    if status is None and before is None:
        urgent += waiting[:_ON_TOP]
        idle = [run for run in service.runs.list(status="waiting", limit=_PAGE) if not run.pending][:_ON_TOP]
        idle += [run for one in ("crashed", "failed") for run in service.runs.list(status=one, limit=_ON_TOP)]
        urgent += [run for run in idle if not run.parent]
    tabs = [
        tag("a", one or "all", href=f"#{address('runs', status=one)}", aria_current="true" if one == status else None)
        for one in (None, *STATUSES)
    ]
    if found:
        listed = _list(found[:_PAGE])
    elif status or before:
        listed = empty(
            f"No {'older ' if before else ''}{f'{status} ' if status else ''}runs.", link("See all runs", "runs")
        )
    else:
        start = link("Start one in the chat.", "chat") if service.app else "If you expected some, check --db."
        listed = empty("No runs yet.", f"They are kept in {service.runs.location}. ", start)
    older = (
        link("Older runs", "runs", kind="button", status=status, before=found[-2].thread_id) if found[_PAGE:] else None
    )
    search = tag("input", name="thread", required=True, placeholder="Open a thread by its id", aria_label="Thread id")
    body = [
        heading("Runs", tag("form", search, data_go="run", role="search")),
        section("Need a person", _list(urgent)) if urgent else None,
        section("Newest first", tag("nav", *tabs, kind="tabs", aria_label="Status"), listed, older),
    ]
    return Page("Runs", "runs", join(body))


def run(service: RunService, role: str, run: Run, *, whole: bool) -> Page:
    everything = link("Show them all", "run", thread=run.thread_id, whole=1)
    reach = Reach(10**9, 0, 100_000, 50) if whole else Reach(10, 50, 20_000, 6, everything)
    parent = join(["part of ", link(one_line(run.parent, 60), "run", thread=run.parent)]) if run.parent else None
    body = [
        heading(one_line(run.thread_id, 256), status_badge(run.status)),
        dim(run.role and f"role {run.role}", join(["updated ", when(run.updated_at)]), parent),
        run_view.about_html(run),
        tag("div", *_actions(service, role, run), kind="actions", data_key="actions"),
        _stands_still(service, run),
        *_pending(service, role, run),
        tag("div", run_view.story_html(run, reach), kind="story", data_key="story"),
        _typing(run),
        tag("div", run_view.timeline_html(run), kind="timeline", data_key="timeline"),
        _decisions(run),
    ]
    return Page(one_line(run.thread_id, 60), "runs", join(body), _follow(run))


def chat(service: RunService, role: str, run: Run | None) -> Page:
    if service.app is None:
        return Page("Chat", "chat", join([heading("Chat"), _NO_APP]))
    if run is None:
        start = empty(f"A new thread with {one_line(service.app.name, 60)}.", "It is saved, and goes on if you leave.")
        return Page("Chat", "chat", join([heading("Chat"), start, _composer(service, role, None)]))
    details = link("Details", "run", kind="button", thread=run.thread_id)
    reach = Reach(2, 60, 20_000, 6, link("Show them all", "run", thread=run.thread_id, whole=1))
    may_resume = run.reason and service.runner_of(run) and allows(role, service.needed_role(run))
    body = [
        heading("Chat", status_badge(run.status), details, link("New chat", "chat", kind="button")),
        tag("div", run_view.story_html(run, reach), kind="story", data_key="story"),
        _typing(run),
        tag("div", run.reason, kind="note text warn") if run.reason else None,
        form(address("resume", thread=run.thread_id), button("Resume")) if may_resume else None,
        *_pending(service, role, run),
        _composer(service, role, run),
    ]
    return Page("Chat", "chat", join(body), _follow(run))


def _list(runs: list[Run]) -> Html:
    items = (
        tag(
            "li",
            link(one_line(run.thread_id, 60), "run", thread=run.thread_id),
            tag("span", status_badge(run.status)),
            tag("span", one_line(run.name, 40), kind="dim"),
            tag("span", one_line(note_on(run), 100), kind="about"),
            when(run.updated_at),
            data_key=address("run", thread=run.thread_id),
        )
        for run in runs
    )
    return tag("ul", *items, kind="list runs")


def _actions(service: RunService, role: str, run: Run) -> list[Html | None]:
    download = button("Download JSON", type="button", data_download=path_of(run))
    if not allows(role, service.needed_role(run)):
        return [download]
    thread, runner = run.thread_id, service.runner_of(run)
    is_idle = run.status in ("crashed", "stopped", "failed") or (run.status == "waiting" and not run.pending)
    step = labelled("From step", tag("input", name="at", inputmode="numeric"), "Left empty, from the newest.")
    return [
        form(address("resume", thread=thread), button("Resume", "main"))
        if is_idle and runner and not run.parent
        else None,
        link("Open in chat", "chat", kind="button", thread=thread) if runner and runner is service.app else None,
        form(address("cancel", thread=thread), button("Cancel run"))
        if run.status in (*_UNFINISHED, "failed")
        else None,
        download,
        tag(
            "details", tag("summary", "Fork…"), form(address("fork", thread=thread), step, button("Fork"), kind="stack")
        ),
    ]


def _stands_still(service: RunService, run: Run) -> Html | None:
    if service.runner_of(run) or run.parent or run.pending or run.status in ("running", "completed"):
        return None
    command = (
        "worker APP"
        if run.status == "queued" or (run.submitted and run.status == "crashed")
        else f"resume APP {shlex.quote(run.thread_id)}"
    )
    text = f"This server does not run {one_line(run.name, 60) or 'it'}. It goes on with "
    then = ". A call in doubt can be decided after that." if run.status == "crashed" else None
    return tag("div", text, tag("code", f"agent-runtime {command}"), then, kind="note")


def _pending(service: RunService, role: str, run: Run) -> list[Html]:
    return [deciding.card(service, role, run, pending) for pending in run.pending[: deciding.MOST]]


def _decisions(run: Run) -> Html:
    rows = [
        row(
            when(made.at),
            join([tag("b", made.action), tag("code", made.tool or made.kind), made.by and f"by {made.by}"], " "),
            None if made.value is None else tag("code", one_line(as_text(made.value), 2000)),
        )
        for made in run.decisions
    ]
    return join([part("Decisions"), table((), rows)] if rows else ())


def _typing(run: Run) -> Html | None:
    """The script fills it with tokens."""
    return tag("div", kind="typing text", data_key="typing") if run.status in ("queued", "running") else None


def _composer(service: RunService, role: str, run: Run | None) -> Html:
    assert service.app is not None
    if run and service.runner_of(run) is not service.app:
        return dim(f"This thread belongs to {one_line(run.name, 60)}, and takes no messages here.")
    if not allows(role, needed := service.needed_role(run) if run else "operator"):
        return dim(f"Sending a message needs the role {needed}.")
    is_agent = isinstance(service.app, Agent)
    text = tag("textarea", name="input", rows=3, required=True, data_enter_sends=is_agent or None)
    roles = [
        tag("option", one, selected=one == min(role, service.app.role, key=ROLES.index) or None)
        for one in ROLES
        if allows(role, one)
    ]
    is_busy = run is not None and run.status in ("queued", "running", "waiting")
    controls = [
        button("Send", "main", disabled=is_busy or None),
        button("Stop", data_post=address("cancel", thread=run.thread_id), formnovalidate=True)
        if run and is_busy
        else None,
        None if run else labelled("as", tag("select", *roles, name="role", aria_label="Role of the run")),
    ]
    hint = "Enter sends. Shift+Enter starts a new line." if is_agent else None
    variables = labelled(
        "As a JSON object", tag("textarea", name="variables", rows=2), "Left empty, the thread keeps those that it has."
    )
    sending = form(
        address("send", thread=run and run.thread_id),
        labelled("Message" if is_agent else "Input state, as JSON", text, hint),
        tag("div", *controls, kind="actions"),
        tag("details", tag("summary", "Variables"), variables),
        kind="stack",
    )
    return tag("div", sending, kind="composer", data_key="composer")


def _follow(run: Run) -> str | None:
    return address(f"{path_of(run)}/events", after=run.last_event_id) if run.status in _UNFINISHED else None
