"""The routes under /api."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, Header, Path, Query, Request, Security
from fastapi.security import HTTPBearer
from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event
from pydantic import AwareDatetime
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from agent_runtime import Event, Run, UnknownThread
from agent_runtime.checkpointers import StorageError
from agent_runtime.display import data
from agent_runtime.finding import labels_in
from agent_runtime.server import shapes
from agent_runtime.server.feed import Feed
from agent_runtime.server.replies import Refused, as_json, reply
from agent_runtime.server.run_service import RunService, outcome

_HEALTH_SECONDS = 3.0
_ERRORS = {
    401: "No valid token.",
    403: "Above the token's role, or from a page of another site.",
    404: "No such thread, app, tool or schedule.",
    408: "The rest of the request did not come in time.",
    409: "The thread is busy, the decision is already made, or this server does not run it.",
    413: "The body is too large.",
    422: "Bad input.",
    503: "The database cannot be used.",
}


async def _service(request: Request) -> Any:
    return RunService(request.app.state.host, request.state.caller)


async def _thread_id(thread_id: Annotated[str, Path(description="Percent-encoded, slashes too.")]) -> str:
    return unquote(thread_id, errors="surrogatepass")


async def _name(name: Annotated[str, Path()]) -> str:
    return unquote(name)


TheDesk = Annotated[RunService, Depends(_service)]
AppName = Annotated[str | None, Query(description="The name of one of the server's apps.")]
Thread = Annotated[str, Depends(_thread_id)]
Name = Annotated[str, Depends(_name)]
Key = Annotated[
    str | None,
    Header(alias="Idempotency-Key", min_length=1, max_length=256, description="A repeat returns the same run."),
]


def guarded_router() -> APIRouter:
    return APIRouter(
        prefix="/api",
        dependencies=[Security(HTTPBearer(auto_error=False))],  # For the specification. The guard has checked it.
        responses={status: {"model": shapes.Error, "description": text} for status, text in _ERRORS.items()},
    )


unguarded = APIRouter(prefix="/api")
routes = guarded_router()


@unguarded.get("/health", response_model=shapes.Health, responses={503: {"model": shapes.Error}})
async def health(request: Request) -> Response:
    """Whether the database answers. Needs no token."""

    def answers() -> bool:
        with suppress(StorageError):
            request.app.state.host.runs.list(limit=1)
            return True
        return False

    state = request.app.state  # One look at a time: a database that is down is tried again for a minute.
    if getattr(state, "look", None) is None or state.look.done():
        state.look = asyncio.ensure_future(run_in_threadpool(answers))
    look = state.look
    done, _ = await asyncio.wait([look], timeout=_HEALTH_SECONDS)
    if not done or not look.result():
        raise Refused(503, "The database does not answer.")
    return reply({"status": "ok"})


@routes.get("/runs", response_model=shapes.Runs)
def list_runs(
    service: TheDesk,
    status: shapes.Status | None = None,
    name: str | None = None,
    pending: Annotated[bool, Query(description="Only runs that have something to decide.")] = False,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    before: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
    label: Annotated[list[str] | None, Query(description="NAME=VALUE. Repeat it for more.")] = None,
    search: Annotated[str | None, Query(description="Words of its inputs, its calls' arguments or its labels.")] = None,
    tenant: str | None = None,
    created_after: AwareDatetime | None = None,
    created_before: AwareDatetime | None = None,
    updated_after: AwareDatetime | None = None,
    updated_before: AwareDatetime | None = None,
) -> Response:
    """Newest thread first."""
    found = service.runs.list(
        status=status,
        name=name,
        pending=pending,
        limit=limit + 1,
        before=before,
        labels=labels_in(label or ()),
        search=search,
        tenant=tenant,
        created_after=created_after,
        created_before=created_before,
        updated_after=updated_after,
        updated_before=updated_before,
    )
    following = found[limit - 1].thread_id if len(found) > limit else None
    return reply({"runs": list(map(data.summary, found[:limit])), "next": following})


@routes.post("/runs", response_model=shapes.Run, status_code=202)
def start_run(request: Request, body: shapes.NewRun, service: TheDesk, key: Key = None) -> Response:
    """Save the input and queue the run. Given the id of a thread that exists, it is a message to that thread."""
    service = service.of_thread(body.thread_id, body.app)
    return _located(request, service.send(body.input, thread_id=body.thread_id, **_options(body, key)), 202)


@routes.get("/runs/{thread_id}", response_model=shapes.RunInFull)
def get_run(thread_id: Thread, service: TheDesk) -> Response:
    return reply(data.in_full(service.runs.get(thread_id)))


@routes.post("/runs/{thread_id}/messages", response_model=shapes.Run, status_code=202)
def send_message(
    request: Request, thread_id: Thread, body: shapes.Message, service: TheDesk, key: Key = None
) -> Response:
    """Start the next turn of a thread that exists."""
    service.runs.get(thread_id)
    service = service.of_thread(thread_id)
    return _located(request, service.send(body.input, thread_id=thread_id, **_options(body, key)), 202)


@routes.post("/runs/{thread_id}/resume", response_model=shapes.Run, status_code=202)
def resume_run(request: Request, thread_id: Thread, service: TheDesk) -> Response:
    """Queue an unfinished run. One that is completed, or has no decision yet, is returned as it is."""
    return _located(request, service.resume(thread_id), 202)


@routes.post("/runs/{thread_id}/cancel", response_model=shapes.Run)
def cancel_run(thread_id: Thread, service: TheDesk) -> Response:
    """A running run stops once its running tools are saved."""
    return reply(data.summary(service.cancel(thread_id)))


@routes.post("/runs/{thread_id}/fork", response_model=shapes.Run, status_code=201)
def fork_run(request: Request, thread_id: Thread, service: TheDesk, body: shapes.Fork | None = None) -> Response:
    """A new thread that starts from a checkpoint. Resume it, or send it a message."""
    body = body or shapes.Fork()
    return _located(request, service.fork(thread_id, body.at, body.thread_id), 201)


@routes.post("/runs/{thread_id}/decisions", response_model=shapes.Run)
def decide(thread_id: Thread, body: shapes.NewDecision, service: TheDesk) -> Response:
    """Decide one of the run's `pending`. The run then goes on, if this server or a worker runs it."""
    if body.action in ("resolve", "answer") and "value" not in body.model_fields_set:
        raise ValueError(f"{body.action} needs a value. For none, send null.")
    return reply(data.summary(service.decide(thread_id, body.pending_id, body.action, body.value, body.by)))


@routes.get(
    "/runs/{thread_id}/events",
    response_class=Response,
    responses={200: {"content": {"text/event-stream": {}}}, 204: {"description": "It is over, with nothing new."}},
)
async def follow_run(
    thread_id: Thread,
    request: Request,
    service: TheDesk,
    after: Annotated[int, Query(ge=0, lt=2**31, description="For a first request, in place of the header.")] = 0,
    last: Annotated[int | None, Header(alias="Last-Event-ID", ge=0, lt=2**31)] = None,
) -> Response:
    """Server-sent events, from after that id until the run is completed, failed or stopped."""
    run = await run_in_threadpool(service.runs.get, thread_id)
    if last is not None:
        after = last
    if after > run.last_event_id:
        raise ValueError(f"This thread has no event {after}. Its newest is {run.last_event_id}.")
    is_over = run.status in ("completed", "failed", "stopped")
    if is_over and after == run.last_event_id:
        return Response(status_code=204)  # Which tells a browser's EventSource not to ask again.
    feed: Feed = request.app.state.host.feed

    async def lines() -> AsyncIterator[bytes]:
        yield format_sse_event(retry=1000)
        with suppress(UnknownThread, StorageError):  # The client asks again, and is then told why.
            async with aclosing(feed.follow(thread_id, after)) as events:
                async for event in events:
                    if event is not None and event.id and service.caller.tenant is not None:
                        await run_in_threadpool(service.runs.get, thread_id)  # Its id may have passed to another.
                    if event is None:
                        yield KEEPALIVE_COMMENT
                    elif event.run:  # Its output is read from the database.
                        yield await run_in_threadpool(_line, event)
                    else:
                        yield _line(event)

    return StreamingResponse(lines(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@routes.get("/tools", response_model=shapes.Tools)
def list_tools(service: TheDesk, app: AppName = None) -> Response:
    """Those of every app, unless one is named."""
    apps = map(service.of_app, service.apps if app is None else [app])
    return reply({"tools": [one.describe(name) for one in apps for name in one.tools]})


@routes.post("/tools/{name}/validate", response_model=shapes.Arguments)
def validate_arguments(name: Name, body: shapes.Arguments, service: TheDesk, app: AppName = None) -> Response:
    """The arguments with their defaults, or 422 with every fault. Runs nothing."""
    return reply({"args": service.of_tool(name, app).validate(name, body.args)})


@routes.post(
    "/tools/{name}/call",
    response_model=shapes.Outcome,
    responses={202: {"model": shapes.Outcome, "description": "It waits for a person, or is still going."}},
)
async def call_tool(
    name: Name, body: shapes.NewCall, service: TheDesk, key: Key = None, app: AppName = None
) -> Response:
    """Call a tool with no model, as a run of its own, so that its approval and the journal hold."""
    run = await service.of_tool(name, app).call(name, body.args, body.variables, key)
    status = 200 if run.status in ("completed", "failed", "stopped") else 202
    return reply(await run_in_threadpool(outcome, run) | {"run": data.summary(run)}, status)


def path_of(run: Run) -> str:
    return f"api/runs/{quote(run.thread_id, safe='', errors='surrogatepass')}"


def _options(body: shapes.Message, key: str | None) -> dict[str, Any]:
    given = {name: getattr(body, name) for name in ("variables", "at", "if_busy", "labels")}
    return given | {"run_role": body.role, "key": key}


def _located(request: Request, run: Run, status: int) -> Response:
    return reply(data.summary(run), status, {"Location": f"{request.scope['root_path']}/{path_of(run)}"})


def _line(event: Event) -> bytes:
    names = ("id", "kind", "thread_id", "text", "agent", "reply_id", "status", "call")
    fields = {name: getattr(event, name) or None for name in names}
    fields["data"] = event.data
    if event.run:
        fields["run"] = data.summary(event.run) | {"output": event.run.output}
    given = {name: value for name, value in fields.items() if value is not None}
    event_id = str(event.id) if event.id else None
    return format_sse_event(data_str=as_json(given), event=event.kind, id=event_id)
