"""The console's own routes. They are for its script alone, and may change: programs use /api."""

import hashlib
import time
from collections.abc import Callable
from importlib.resources import files
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from agent_runtime import Agent, Run
from agent_runtime.display.answers import from_json
from agent_runtime.display.pending_view import pending_text
from agent_runtime.display.prose import prose_html
from agent_runtime.finding import step_or_id
from agent_runtime.registry.notebook.markup import STYLE, clip, join, tag
from agent_runtime.server import shapes
from agent_runtime.server.api import Key, TheDesk
from agent_runtime.server.console import chat, deciding, record_pages, run_list, run_page, summaries, tool_pages
from agent_runtime.server.console.parts import Page, address, button, link, pretty
from agent_runtime.server.replies import Refused, reply
from agent_runtime.server.run_service import RunService, outcome

_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_FILES = ("console.js", "cards.js", "forms.js", "morph.js", "token.js", "console.css", "icon.svg")
_MAX_SHOWN = 200_000
_REDRAW_SECONDS = 15

Typed = dict[str, str]  # A form's fields.


class Asked(run_list.Wanted):
    seen: str = ""  # The version that the reader has. What has not moved is not drawn again.
    thread: str | None = None
    whole: bool = False
    before: str | None = None
    before_id: int | None = Field(None, ge=0, lt=2**62)
    find: str = ""
    name: str = ""
    app: str | None = None


routes = APIRouter(include_in_schema=False)


@routes.get("/")
def shell(request: Request) -> Response:
    html = _file("index.html")
    if not request.app.state.needs_a_token:  # The program's own auth may know the reader by a cookie.
        html = html.replace(b"<body>", b'<body data-own-auth="yes">')
    return Response(html, media_type="text/html")


@routes.get("/static/{name}")
def static(name: str) -> Response:
    if name == "run.css":  # The same that a notebook shows a run with.
        return Response(STYLE, media_type="text/css")
    if name not in _FILES:
        raise Refused(404, "The console has no such file.")
    return Response(_file(name), media_type=_TYPES[name.partition(".")[2]])


@routes.get("/console/verdict")
def verdict(thread: str, pending: str, service: TheDesk) -> Response:
    """For a card that is still on the screen, though it is no longer among what waits."""
    run = service.runs.get(thread)
    made = next((one for one in run.decisions if one.id == pending), None)
    if made:
        return reply({"html": summaries.verdict(made)})
    if run.status in ("running", "queued") or any(one.id == pending for one in run.pending):
        return reply({"html": None})
    return reply({"html": join([tag("b", "Withdrawn"), f". Nobody decided it, and the run is {run.status}."])})


@routes.get("/console/outcome")
def outcome_so_far(thread: str, service: TheDesk) -> Response:
    return _outcome(service.runs.get(thread))


@routes.get("/console/{view}")
def page(view: str, service: TheDesk, asked: Annotated[Asked, Query()]) -> Response:
    service = service.of_tool(asked.name, asked.app) if view == "tool" else service.of_thread(asked.thread)
    run = None if asked.thread is None else service.runs.get(asked.thread)
    pages: dict[str, Callable[[], Page]] = {
        "runs": lambda: run_list.page(service, asked, asked.before),
        "inbox": lambda: deciding.inbox(service),
        "chat": lambda: chat.page(service, run),
        "tools": lambda: tool_pages.tools(service, asked.find),
        "tool": lambda: tool_pages.tool(service, asked.name),
        "schedules": lambda: record_pages.schedules(service),
        "audit": lambda: record_pages.audit(service, asked.before_id),
    }
    if run:
        pages["run"] = lambda: run_page.page(service, run, whole=asked.whole)
    if view not in pages:
        raise Refused(404, "The console has no such page.")
    about = {
        "role": service.role,
        "name": service.caller.name,
        "app": ", ".join(service.apps) or None,
        "waiting": len(service.overview.waits),
        "typing": prose_html(said) if run and (said := service.said_so_far(run)) else "",
    }
    version = _version_of(view, service, run)
    if version == asked.seen:
        return reply(about)
    made = pages[view]()
    version = version or _hash(made.html)
    if version == asked.seen:
        return reply(about)
    return reply(about | {"version": version, "page": made})


@routes.post("/console/send")
def send(typed: Typed, service: TheDesk, thread: str | None = None, key: Key = None) -> Response:
    service = service.of_thread(thread, typed.get("app"))
    given: Any = typed.get("input", "")
    if not isinstance(service.app, Agent):
        given = from_json(given, "The input state")
    run_role = shapes.Message.model_validate({"input": None, "role": typed.get("role")}).role
    run = service.send(given, thread_id=thread, run_role=run_role, variables=_variables(typed), key=key)
    return reply({"go": address("chat", thread=run.thread_id)})


@routes.post("/console/decide")
def decide(thread: str, pending: str, action: str, typed: Typed, service: TheDesk, saw: str | None = None) -> Response:
    run = service.steered(thread, "Deciding for it")
    shown = next((one for one in run.pending if one.id == pending), None)
    if shown is None:
        raise service.not_waiting(run, pending)
    value = deciding.value_for(run, shown, action, typed, saw)
    by = None if service.caller.is_checked else typed.get("by", "").strip()[:200]
    run = service.decide(thread, pending, action, value, by or None)
    left = next((one for one in run.pending if one.id == pending), None)
    more = f" It needs {left.approvals_needed - len(left.approved_by)} more." if left else ""
    there = link("See the run", "run", thread=run.thread_id)
    return _said(f"{summaries.confirmation(shown, action, value)}.{more} ", there)


@routes.post("/console/resume")
def resume(thread: str, service: TheDesk) -> Response:
    return _said(f"It is {service.resume(thread).status}.")


@routes.post("/console/cancel")
def cancel(thread: str, service: TheDesk) -> Response:
    status = service.cancel(thread).status
    if status == "running":
        return _said("It will stop once its running tools are saved.")
    return _said(f"It is {status}.")


@routes.post("/console/fork")
def fork(thread: str, typed: Typed, service: TheDesk) -> Response:
    run = service.fork(thread, step_or_id(typed.get("at", "").strip() or None), None)
    return reply({"go": address("run", thread=run.thread_id)})


@routes.post("/console/validate")
def validate(name: str, typed: Typed, service: TheDesk, app: str | None = None) -> Response:
    service = service.of_tool(name, app)
    args = service.validate(name, tool_pages.typed_arguments(service.describe(name), typed))
    return _output("good", "Valid. Nothing was run.", args)


@routes.post("/console/call")
async def call(name: str, typed: Typed, service: TheDesk, key: Key = None, app: str | None = None) -> Response:
    service = service.of_tool(name, app)
    run = await service.call(name, tool_pages.typed_arguments(service.describe(name), typed), _variables(typed), key)
    return await run_in_threadpool(_outcome, run)


def _variables(typed: Typed) -> Any:
    return from_json(typed.get("variables", "").strip() or "null", "The text of the variables")


def _version_of(view: str, service: RunService, run: Run | None) -> str | None:
    """None if only drawing the page can tell. An escalation, a notice or a fork shows within a few seconds."""
    lately = int(time.time() / _REDRAW_SECONDS)
    if run:
        moved = run.status, run.updated_at, run.last_event_id, run.role, run.pending, service.overview.is_stopping(run)
        return _hash(moved, len(run.signals), len(run.enqueued), service.role, lately)
    if view == "inbox":
        return _hash(service.overview.waits, service.role, lately)
    return None


def _outcome(run: Run) -> Response:
    """The script asks again at `watch` until the call is over."""
    ended = outcome(run)
    there = link("See the run", "run", thread=run.thread_id)
    again = button("Run it again", type="button", data_again="yes")
    if ended["status"] == "completed":
        return _output("good", join(["It returned this. ", there]), ended["result"], below=again)
    watch = address("outcome", thread=run.thread_id)
    if run.pending and not run.pending[0].actions:
        return _output("busy", join([f"{pending_text(run.pending[0])}. ", there]), watch=watch)
    if run.pending:
        what = (
            "It needs approval, and has not run. " if run.pending[0].kind == "approval" else "It waits for a person. "
        )
        return _output("warn", join([what, link("Decide", "run", thread=run.thread_id)]), watch=watch)
    if run.status in ("queued", "running", "waiting", "crashed"):
        return _output("busy", join(["It is still going. ", there]), watch=watch)
    return _output("bad", join([clip(ended["error"] or f"It is {run.status}.", 5000), " ", there]), below=again)


def _output(tone: str, text: object, *values: object, below: object = None, watch: str | None = None) -> Response:
    shown = (tag("pre", clip(pretty(value), _MAX_SHOWN), tabindex=0) for value in values)
    note = tag("div", tag("div", text, kind="text"), *shown, below, kind=f"note {tone}")
    return reply({"output": note, "watch": watch})


def _said(*text: object) -> Response:
    return reply({"said": join(text)})


def _file(name: str) -> bytes:
    return files(__package__).joinpath("static", name).read_bytes()


def _hash(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
