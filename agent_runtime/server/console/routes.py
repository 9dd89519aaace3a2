"""The console's own routes. They are for its script alone, and may change: programs use /api."""

import hashlib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from agent_runtime import Agent, Run
from agent_runtime.display.pending_view import pending_text
from agent_runtime.registry.notebook.fields import json_or_text
from agent_runtime.registry.notebook.markup import STYLE, clip, join, tag
from agent_runtime.server import shapes
from agent_runtime.server.api import Key, Role, TheDesk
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
def shell() -> Response:
    return Response(_file("index.html"), media_type="text/html")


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
    role: Role,
    seen: str = "",
    thread: str | None = None,
    whole: bool = False,
    status: shapes.Status | None = None,
    before: str | None = None,
    find: str = "",
    name: str = "",
) -> Response:
    """`seen` is the version that the reader has. A run that has not moved is not drawn again."""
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
    about = {"role": role, "app": service.app and service.app.name, "waiting": to_decide}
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
def send(typed: Typed, service: TheDesk, role: Role, thread: str | None = None, key: Key = None) -> Response:
    given: Any = typed.get("input", "")
    if not isinstance(service.app, Agent):
        given = json_or_text(given, "The input state")
    run_role = shapes.Message.model_validate({"input": None, "role": typed.get("role")}).role
    run = service.send(role, given, thread_id=thread, run_role=run_role, variables=_variables(typed), key=key)
    return reply({"go": address("chat", thread=run.thread_id), "clear": True})


@routes.post("/console/decide")
def decide(thread: str, pending: str, action: str, typed: Typed, service: TheDesk, role: Role) -> Response:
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
    run = service.decide(role, thread, pending, action, value, typed.get("by", "").strip()[:200] or None)
    return _said(f"Recorded: {action}. ", link("See the run", "run", thread=run.thread_id))


@routes.post("/console/resume")
def resume(thread: str, service: TheDesk, role: Role) -> Response:
    return _said(f"It is {service.resume(role, thread).status}.")


@routes.post("/console/cancel")
def cancel(thread: str, service: TheDesk, role: Role) -> Response:
    status = service.cancel(role, thread).status
    if status == "running":
        return _said("It will stop once its running tools are saved.")
    return _said(f"It is {status}.")


@routes.post("/console/fork")
def fork(thread: str, typed: Typed, service: TheDesk, role: Role) -> Response:
    run = service.fork(role, thread, _step_or_id(typed.get("at", "").strip()), None)
    return reply({"go": address("run", thread=run.thread_id)})


@routes.post("/console/validate")
def validate(name: str, typed: Typed, service: TheDesk) -> Response:
    args = service.validate(name, tool_pages.typed_arguments(service.describe(name), typed))
    return _output("good", "Valid. Nothing was run.", args)


@routes.post("/console/call")
async def call(name: str, typed: Typed, service: TheDesk, role: Role, key: Key = None) -> Response:
    run = await service.call(
        role, name, tool_pages.typed_arguments(service.describe(name), typed), _variables(typed), key
    )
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
