"""The chat: a thread with an app, and the earlier ones."""

from collections.abc import Iterator

from agent_runtime import Agent, Run
from agent_runtime.display.item_view import item_html
from agent_runtime.display.run_view import questions_html
from agent_runtime.display.story import Item, story
from agent_runtime.registry.definition.roles import ROLES, allows
from agent_runtime.registry.notebook.markup import Html, count, dim, join, one_line, tag
from agent_runtime.server.console import run_page, summaries
from agent_runtime.server.console.parts import Page, address, button, empty, form, heading, labelled, link, section
from agent_runtime.server.run_service import RunService

_MOST_ITEMS = 200
_MOST_CHATS = 20
_NO_APP = empty("This server runs no agent.", "Name one, as in ", tag("code", "agent-runtime serve app.py"), ".")


def page(service: RunService, run: Run | None) -> Page:
    if service.app is None:
        return Page("Chat", "chat", join([heading("Chat"), _NO_APP]))
    if run is None:
        apps = one_line(" or ".join(service.apps), 200)
        start = empty(f"A new thread with {apps}.", "It is saved, and goes on if you leave.")
        return Page("Chat", "chat", join([heading("Chat"), start, _composer(service, None), _earlier(service)]))
    details = link("Details", "run", kind="button", thread=run.thread_id)
    (went_wrong,) = service.overview.calls_that_went_wrong([run])
    has_cards = run.pending or run.status in ("queued", "running", "waiting")  # Decided ones stay until the turn ends.
    may_resume = run.reason and service.runner_of(run) and allows(service.role, service.needed_role(run))
    body = [
        heading("Chat", *summaries.badges(run, went_wrong), details, link("New chat", "chat", kind="button")),
        summaries.origin_of(service, run),
        tag("div", *_conversation(run), questions_html(run), kind="story chat", data_key="story"),
        run_page.typing(run),
        run_page.stopping(service, run),
        tag("div", run.reason, kind="note text warn") if run.reason else None,
        form(address("resume", thread=run.thread_id), button("Resume")) if may_resume else None,
        tag("div", *run_page.cards(service, run), kind="cards", data_key="cards") if has_cards else None,
        _composer(service, run),
    ]
    return Page("Chat", "chat", join(body), run_page.events_of(run), is_read_from_end=True)


def _conversation(run: Run) -> Iterator[Html]:
    items = _with_stops(run, story(run))
    if len(items) > _MOST_ITEMS:
        everything = link("Show them all", "run", thread=run.thread_id, whole=1)
        yield dim(count(len(items) - _MOST_ITEMS, "earlier item"), everything)
    for at, item in list(enumerate(items))[-_MOST_ITEMS:]:
        said = item_html(item, images=at >= len(items) - 6, most=20_000, whole=item.who == "model")
        speaker = tag("span", f"{item.who}: ", kind="unseen") if item.who in ("user", "model") else None
        yield tag("div", speaker, said, kind=f"from-{item.who}", data_key=str(at))


def _with_stops(run: Run, items: list[Item]) -> list[Item]:
    """A turn that was cut short says so, also once another has followed it."""
    starts = [at for at, item in enumerate(items) if item.who in ("user", "input")]
    if len(starts) != run.turn:  # Then its messages do not tell where a turn begins.
        return items
    endings = {change.turn: change for change in run.timeline if change.turn < run.turn}
    for turn, change in sorted(endings.items(), reverse=True):
        if change.status in ("stopped", "failed"):
            items.insert(starts[turn], Item("note", f"This turn {change.status}. {change.reason or ''}"))
    return items


def _earlier(service: RunService) -> Html | None:
    runs = [run for name in service.apps for run in service.runs.list(name=name, limit=_MOST_CHATS) if not run.parent]
    newest = sorted(runs, key=lambda run: run.updated_at, reverse=True)[:_MOST_CHATS]
    return section("Earlier chats", summaries.list_of(service, newest, "chat")) if newest else None


def _composer(service: RunService, run: Run | None) -> Html:
    assert service.app is not None
    role = service.role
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
        tag("div", *controls, kind="actions", data_key="send"),
        tag("details", tag("summary", "Variables"), variables),
        kind="stack",
        key="message",
    )
    return tag("div", sending, kind="composer", data_key="composer")


def _input_field(*, is_agent: bool) -> Html:
    text = tag("textarea", name="input", rows=3, data_draft="yes", required=True, data_enter_sends=is_agent or None)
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
