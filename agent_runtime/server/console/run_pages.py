"""The list of runs, one run, and the chat."""

import shlex

from agent_runtime import Agent, Run
from agent_runtime.display import run_view
from agent_runtime.display.item_view import status_badge
from agent_runtime.display.lists import note_on
from agent_runtime.display.run_view import Reach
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
    urgent = []
    if status is None and before is None:
        urgent = _need_a_person(service, waiting)
    tabs = [_tab(one, is_current=one == status) for one in (None, *STATUSES)]
    if found:
        listed = _list(found[:_PAGE])
    else:
        listed = _no_runs(service, status, before)
    older = None
    if len(found) > _PAGE:
        older = link("Older runs", "runs", kind="button", status=status, before=found[-2].thread_id)
    search = tag("input", name="thread", required=True, placeholder="Open a thread by its id", aria_label="Thread id")
    body = [heading("Runs", tag("form", search, data_go="run", role="search"))]
    if urgent:
        body.append(section("Need a person", _list(urgent)))
    body.append(section("Newest first", tag("nav", *tabs, kind="tabs", aria_label="Status"), listed, older))
    return Page("Runs", "runs", join(body))


def run(service: RunService, role: str, run: Run, *, whole: bool) -> Page:
    everything = link("Show them all", "run", thread=run.thread_id, whole=1)
    if whole:
        reach = Reach(first=10**9, last=0, characters=100_000, images=50)
    else:
        reach = Reach(first=10, last=50, characters=20_000, images=6, rest=everything)
    parent = None
    if run.parent:
        parent = join(["part of ", link(one_line(run.parent, 60), "run", thread=run.parent)])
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
        run_view.arrivals_html(run),
    ]
    return Page(one_line(run.thread_id, 60), "runs", join(body), _follow(run))


def chat(service: RunService, role: str, run: Run | None) -> Page:
    if service.app is None:
        return Page("Chat", "chat", join([heading("Chat"), _NO_APP]))
    if run is None:
        start = empty(
            f"A new thread with {one_line(' or '.join(service.apps), 200)}.", "It is saved, and goes on if you leave."
        )
        return Page("Chat", "chat", join([heading("Chat"), start, _composer(service, role, None)]))
    details = link("Details", "run", kind="button", thread=run.thread_id)
    everything = link("Show them all", "run", thread=run.thread_id, whole=1)
    reach = Reach(first=2, last=60, characters=20_000, images=6, rest=everything)
    may_resume = run.reason and service.runner_of(run) and allows(role, service.needed_role(run))
    body = [
        heading("Chat", status_badge(run.status), details, link("New chat", "chat", kind="button")),
        tag("div", run_view.story_html(run, reach), kind="story", data_key="story"),
        _typing(run),
    ]
    if run.reason:
        body.append(tag("div", run.reason, kind="note text warn"))
    if may_resume:
        body.append(form(address("resume", thread=run.thread_id), button("Resume")))
    body += _pending(service, role, run)
    body.append(_composer(service, role, run))
    return Page("Chat", "chat", join(body), _follow(run))


def _need_a_person(service: RunService, waiting: list[Run]) -> list[Run]:
    idle = [run for run in service.runs.list(status="waiting", limit=_PAGE) if not run.pending][:_ON_TOP]
    for status in ("crashed", "failed"):
        idle += service.runs.list(status=status, limit=_ON_TOP)
    return waiting[:_ON_TOP] + [run for run in idle if not run.parent]


def _tab(status: str | None, *, is_current: bool) -> Html:
    current = "true" if is_current else None
    return tag("a", status or "all", href=f"#{address('runs', status=status)}", aria_current=current)


def _no_runs(service: RunService, status: str | None, before: str | None) -> Html:
    if status or before:
        what = "runs"
        if status:
            what = f"{status} {what}"
        if before:
            what = f"older {what}"
        return empty(f"No {what}.", link("See all runs", "runs"))
    where = "" if service.caller.tenant else f"They are kept in {service.runs.location}. "
    if service.app:
        return empty("No runs yet.", where, link("Start one in the chat.", "chat"))
    return empty("No runs yet.", where, "If you expected some, check --db.")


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


def _actions(service: RunService, role: str, run: Run) -> list[Html]:
    download = button("Download JSON", type="button", data_download=path_of(run))
    if not allows(role, service.needed_role(run)):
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
        actions.append(form(address("cancel", thread=thread), button("Cancel run")))
    step = labelled("From step", tag("input", name="at", inputmode="numeric"), "Left empty, from the newest.")
    fork = form(address("fork", thread=thread), step, button("Fork"), kind="stack")
    return [*actions, download, tag("details", tag("summary", "Fork…"), fork)]


def _stands_still(service: RunService, run: Run) -> Html | None:
    if service.runner_of(run) or run.parent or run.pending or run.status in ("running", "completed"):
        return None
    if run.status == "queued" or (run.submitted and run.status == "crashed"):
        command = "worker APP"
    else:
        command = f"resume APP {shlex.quote(run.thread_id)}"
    text = f"This server does not run {one_line(run.name, 60) or 'it'}. It goes on with "
    then = ". A call in doubt can be decided after that." if run.status == "crashed" else None
    return tag("div", text, tag("code", f"agent-runtime {command}"), then, kind="note")


def _pending(service: RunService, role: str, run: Run) -> list[Html]:
    return [deciding.card(service, role, run, pending) for pending in run.pending[: deciding.MOST]]


def _decisions(run: Run) -> Html:
    rows = []
    for made in run.decisions:
        what = join([tag("b", made.action), tag("code", made.tool or made.kind), made.by and f"by {made.by}"], " ")
        value = None
        if made.value is not None:
            value = tag("code", one_line(as_text(made.value), 2000))
        rows.append(row(when(made.at), what, value))
    if not rows:
        return Html()
    return join([part("Decisions"), table((), rows)])


def _typing(run: Run) -> Html | None:
    """The script fills it with tokens."""
    if run.status not in ("queued", "running"):
        return None
    return tag("div", kind="typing text", data_key="typing")


def _composer(service: RunService, role: str, run: Run | None) -> Html:
    assert service.app is not None
    if run and service.runner_of(run) is not service.app:
        return dim(f"This thread belongs to {one_line(run.name, 60)}, and takes no messages here.")
    needed = service.needed_role(run) if run else "operator"
    if not allows(role, needed):
        return dim(f"Sending a message needs the role {needed}.")
    is_busy = run is not None and run.status in ("queued", "running", "waiting")
    controls = [button("Send", "main", disabled=is_busy or None)]
    if run is None:
        controls.append(_role_choice(role, service.app.role) if len(service.apps) == 1 else _app_choice(service))
    elif is_busy:
        controls.append(button("Stop", data_post=address("cancel", thread=run.thread_id), formnovalidate=True))
    variables = labelled(
        "As a JSON object", tag("textarea", name="variables", rows=2), "Left empty, the thread keeps those that it has."
    )
    sending = form(
        address("send", thread=run and run.thread_id),
        _input_field(is_agent=isinstance(service.app, Agent)),
        tag("div", *controls, kind="actions"),
        tag("details", tag("summary", "Variables"), variables),
        kind="stack",
    )
    return tag("div", sending, kind="composer", data_key="composer")


def _input_field(*, is_agent: bool) -> Html:
    text = tag("textarea", name="input", rows=3, required=True, data_enter_sends=is_agent or None)
    if is_agent:
        return labelled("Message", text, "Enter sends. Shift+Enter starts a new line.")
    return labelled("Input state, as JSON", text)


def _app_choice(service: RunService) -> Html:
    options = [tag("option", name, value=name) for name in service.apps]
    return labelled("to", tag("select", *options, name="app", aria_label="App"))


def _role_choice(role: str, app_role: str) -> Html:
    default = min(role, app_role, key=ROLES.index)
    options = [tag("option", one, selected=one == default or None) for one in ROLES if allows(role, one)]
    return labelled("as", tag("select", *options, name="role", aria_label="Role of the run"))


def _follow(run: Run) -> str | None:
    if run.status not in _UNFINISHED:
        return None
    return address(f"{path_of(run)}/events", after=run.last_event_id)
