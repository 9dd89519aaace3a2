"""The console's own routes. They are for its script alone, and may change: programs use /api."""

import hashlib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from agent_runtime import Agent, Run
from agent_runtime.display.pending_view import pending_text
from agent_runtime.registry.notebook.fields import json_or_text
from agent_runtime.registry.notebook.markup import STYLE, clip, join, tag
from agent_runtime.server import shapes
from agent_runtime.server.api import Key, TheDesk
from agent_runtime.server.console import deciding, run_pages, tool_pages
from agent_runtime.server.console.parts import Page, address, link, pretty
from agent_runtime.server.replies import Refused, reply
from agent_runtime.server.run_service import outcome

_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_FILES = ("console.js", "morph.js", "token.js", "console.css", "icon.svg")
_MAX_SHOWN = 200_000

Typed = dict[str, str]  # A form's fields.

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


@routes.get("/console/{view}")
def page(
    view: str,
    service: TheDesk,
    seen: str = "",
    thread: str | None = None,
    whole: bool = False,
    status: shapes.Status | None = None,
    before: str | None = None,
    find: str = "",
    name: str = "",
    app: str | None = None,
) -> Response:
    """`seen` is the version that the reader has. A run that has not moved is not drawn again."""
    role = service.role
    service = service.of_tool(name, app) if view == "tool" else service.of_thread(thread)
    waiting = deciding.waiting(service)
    run = None if thread is None else service.runs.get(thread)
    pages: dict[str, Callable[[], Page]] = {
        "runs": lambda: run_pages.runs(service, status, before, waiting),
        "inbox": lambda: deciding.inbox(service, role, waiting),
        "chat": lambda: run_pages.chat(service, role, run),
        "tools": lambda: tool_pages.tools(service, find),
        "tool": lambda: tool_pages.tool(service, role, name),
    }
    if run:
        pages["run"] = lambda: run_pages.run(service, role, run, whole=whole)
    if view not in pages:
        raise Refused(404, "The console has no such page.")
    to_decide = sum(bool(pending.actions) for one in waiting for pending in one.pending)
    about = {"role": role, "name": service.caller.name, "app": ", ".join(service.apps) or None, "waiting": to_decide}
    version = None
    if run:
        arrivals = len(run.signals), len(run.enqueued)
        version = _hash(run.status, run.updated_at, run.last_event_id, run.role, run.pending, arrivals, role)
    if version == seen:
        return reply(about)
    made = pages[view]()
    version = version or _hash(made.html)
    if version == seen:
        return reply(about)
    return reply(about | {"version": version, "page": made})


@routes.post("/console/send")
def send(typed: Typed, service: TheDesk, thread: str | None = None, key: Key = None) -> Response:
    service = service.of_thread(thread, typed.get("app"))
    given: Any = typed.get("input", "")
    if not isinstance(service.app, Agent):
        given = json_or_text(given, "The input state")
    run_role = shapes.Message.model_validate({"input": None, "role": typed.get("role")}).role
    run = service.send(given, thread_id=thread, run_role=run_role, variables=_variables(typed), key=key)
    return reply({"go": address("chat", thread=run.thread_id), "clear": True})


@routes.post("/console/decide")
def decide(thread: str, pending: str, action: str, typed: Typed, service: TheDesk, saw: str | None = None) -> Response:
    """`saw` stands for the arguments that were on the reader's screen."""
    text = typed.get("value")
    value: Any = None
    if action == "reject":
        value = (text or "").strip() or None
    elif text is not None:
        value = json_or_text(text, "The text")
        if action == "approve" and not isinstance(value, dict):
            raise ValueError("Give all of the arguments, as a JSON object.")
        if not text.strip():
            raise ValueError("Type it first.")
    shown = next((one for one in service.runs.get(thread).pending if one.id == pending), None)
    if action == "approve" and shown and saw not in (None, deciding.version_of(shown)):
        raise Refused(409, "Someone has edited its arguments meanwhile. Look at them again.")
    if action == "approve" and shown and value is None and shown.approvals_needed > 1 and shown.kind == "approval":
        value = shown.args  # So that an edit in this very moment cannot be approved unseen.
    by = None if service.caller.is_checked else typed.get("by", "").strip()[:200]
    run = service.decide(thread, pending, action, value, by or None)
    return _said(f"Recorded: {action}. ", link("See the run", "run", thread=run.thread_id))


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
    run = service.fork(thread, _step_or_id(typed.get("at", "").strip()), None)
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


def _step_or_id(text: str) -> int | str | None:
    if text.removeprefix("-").isdecimal():
        return int(text)
    return text or None


def _variables(typed: Typed) -> Any:
    return json_or_text(typed.get("variables", "").strip() or "null", "The text of the variables")


def _outcome(run: Run) -> Response:
    ended = outcome(run)
    there = link("See the run", "run", thread=run.thread_id)
    if ended["status"] == "completed":
        return _output("good", join(["It returned this. ", there]), ended["result"])
    if run.pending:
        if not run.pending[0].actions:
            return _output("busy", join([f"{pending_text(run.pending[0])}. ", there]))
        if run.pending[0].kind == "approval":
            what = "It needs approval, and has not run. "
        else:
            what = "It waits for a person. "
        return _output("warn", join([what, link("Decide", "run", thread=run.thread_id)]))
    if run.status in ("queued", "running"):
        return _output("busy", join(["It is still going. ", there]))
    return _output("bad", join([clip(ended["error"] or f"It is {run.status}.", 5000), " ", there]))


def _output(tone: str, text: object, *values: object) -> Response:
    shown = (tag("pre", clip(pretty(value), _MAX_SHOWN), tabindex=0) for value in values)
    return reply({"output": tag("div", tag("div", text, kind="text"), *shown, kind=f"note {tone}")})


def _said(*text: object) -> Response:
    return reply({"said": join(text)})


def _file(name: str) -> bytes:
    return files(__package__).joinpath("static", name).read_bytes()


def _hash(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
