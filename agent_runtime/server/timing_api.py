"""The routes under /api for signals, schedules and notices."""

from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from agent_runtime.display import data
from agent_runtime.server import shapes
from agent_runtime.server.api import Key, Name, TheDesk, Thread, guarded_router
from agent_runtime.server.replies import reply

routes = guarded_router()


@routes.post("/runs/{thread_id}/signals", response_model=shapes.Run, status_code=202)
def send_signal(thread_id: Thread, body: shapes.NewSignal, service: TheDesk, key: Key = None) -> Response:
    """The thread keeps it until a wait takes it. A repeat of its name and its Idempotency-Key counts once."""
    if None not in (key, body.request_id) and key != body.request_id:
        raise ValueError("request_id and the Idempotency-Key header differ. Give one of them.")
    run = service.signal(thread_id, body.name, body.value, key or body.request_id, body.by)
    return reply(data.summary(run), 202)


@routes.get("/schedules", response_model=shapes.Schedules)
def list_schedules(service: TheDesk) -> Response:
    """Those of every app in the database."""
    return reply({"schedules": service.runs.schedules()})


@routes.put("/schedules/{name}", response_model=shapes.Schedule)
def put_schedule(name: Name, body: shapes.NewSchedule, service: TheDesk) -> Response:
    """Define a schedule of one of this server's apps, or change the one of that name."""
    options = {key: value for key, value in body if key != "app"}
    return reply(service.of_thread(body.thread_id, body.app).schedule(name, **options))


@routes.delete("/schedules/{name}", status_code=204)
def delete_schedule(
    name: Name,
    service: TheDesk,
    app: Annotated[str | None, Query(description="The app's name. Left out, this server's.")] = None,
    tenant: Annotated[str | None, Query(description="Only if several have one of this name.")] = None,
) -> Response:
    """Its runs stay."""
    service.unschedule(name, app, tenant)
    return Response(status_code=204)


@routes.get("/notices", response_model=shapes.Notices)
def list_notices(service: TheDesk, limit: Annotated[int, Query(ge=1, le=1000)] = 100) -> Response:
    """Those that are not delivered yet, oldest first."""
    return reply({"notices": service.runs.notices(limit=limit)})
