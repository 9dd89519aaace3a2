"""Cron jobs. Each is a schedule whose name is its id."""

import uuid
from collections.abc import Iterator
from datetime import UTC
from typing import Any

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from agent_runtime import schedules
from agent_runtime.checkpointers.runs import thread_details
from agent_runtime.interface.outcomes import as_time
from agent_runtime.runner import factory_of
from agent_runtime.server.langgraph_api import assistants, checks, routing, shapes
from agent_runtime.server.langgraph_api.routing import Api, TheApi, ThreadId, contains, reply
from agent_runtime.server.replies import Refused
from agent_runtime.values import NEVER, Schedule

routes = routing.router()

_OF_THE_JOB = {"schedule", "timezone", "end_time", "enabled", "on_run_completed"}


@routes.post("/runs/crons")
def create_cron(body: shapes.NewCron, api: TheApi) -> Response:
    return reply(_define(api, str(uuid.uuid4()), None, body, routing.now()))


@routes.post("/threads/{thread_id}/runs/crons")
def create_cron_for_thread(thread_id: ThreadId, body: shapes.NewCron, api: TheApi) -> Response:
    return reply(_define(api, str(uuid.uuid4()), thread_id, body, routing.now()))


@routes.post("/runs/crons/search")
def search_crons(body: shapes.CronSearch, api: TheApi) -> Response:
    return routing.search_reply(_matching(api, body), body, body.sort_by)


@routes.post("/runs/crons/count")
def count_crons(body: shapes.CronFilter, api: TheApi) -> Response:
    return reply(len(list(_matching(api, body))))


@routes.patch("/runs/crons/{cron_id}")
async def update_cron(cron_id: str, body: shapes.CronChange, request: Request, api: TheApi) -> Response:
    changes = body.model_dump(mode="json", include=body.model_fields_set)
    if "end_time" in await request.json():  # Here null takes it away.
        changes.setdefault("end_time", None)

    def work(connection: Any) -> dict[str, Any]:
        schedule, job = _find(api, cron_id)
        if schedule.tenant != api.caller.tenant:
            raise Refused(403, "A tenant's cron job is changed only by a principal of that tenant.")
        changes["metadata"] = job["request"].get("metadata", {}) | body.metadata
        api.service.unschedule(schedule.name, schedule.app, schedule.tenant)
        whole = shapes.NewCron.model_validate(job["request"] | changes)
        return _define(api, cron_id, schedule.thread_id, whole, job["created_at"])

    return reply(await run_in_threadpool(api.database.atomically, work))


@routes.delete("/runs/crons/{cron_id}")
def delete_cron(cron_id: str, api: TheApi) -> Response:
    schedule, _ = _find(api, cron_id)
    api.service.unschedule(schedule.name, schedule.app, schedule.tenant)
    return routing.nothing()


def _define(api: Api, cron_id: str, thread_id: str | None, body: shapes.NewCron, created_at: str) -> dict[str, Any]:
    api.require("operator", "Making a cron job")
    if thread_id is not None:
        api.steered(thread_id, "Giving it a cron job")
    if body.multitask_strategy == "rollback":
        raise ValueError("multitask_strategy: rollback is not supported for a cron job.")
    if thread_id is not None and body.on_run_completed == "delete":
        raise ValueError("on_run_completed: delete is supported only for a cron job that names no thread.")
    is_temporary = thread_id is None and body.on_run_completed != "keep"
    settings = checks.settings_for(api, assistants.find(api, body.assistant_id), body, is_temporary=is_temporary)
    metadata = body.metadata | {"cron_id": cron_id}
    ends_at = body.end_time and body.end_time.replace(tzinfo=body.end_time.tzinfo or UTC).timestamp()
    job = {"settings": settings.as_data() | {"metadata": metadata}, "enabled": body.enabled, "ends_at": ends_at}
    job |= {
        "request": body.model_dump(mode="json", exclude_unset=True),
        "created_at": created_at,
        "updated_at": routing.now(),
    }
    app = api.app(settings.graph_id)
    try:
        schedule = schedules.define(
            factory_of(app),
            cron_id,
            body.schedule,
            {} if body.input is None else body.input,
            timezone=body.timezone,
            overlap=body.multitask_strategy != "reject",
            thread_id=thread_id,
            variables=None,
            role=None,
            labels=None if thread_id else thread_details.labels_in(metadata),
            actor=api.caller,
            cron_job=job,
        )
    except TypeError as error:
        raise ValueError(str(error)) from None
    return _shown(schedule, job)


def _find(api: Api, cron_id: str) -> tuple[Schedule, dict[str, Any]]:
    for schedule, job in schedules.cron_jobs(api.database, api.caller.tenant):
        if schedule.name == cron_id:
            return schedule, job
    raise Refused(404, f"There is no cron job {cron_id!r:.80}.")


def _matching(api: Api, wanted: shapes.CronFilter) -> Iterator[dict[str, Any]]:
    equal = wanted.model_dump(include={"assistant_id", "thread_id", "enabled"}, exclude_none=True)
    if wanted.assistant_id in api.host.graphs:
        equal["assistant_id"] = routing.assistant_id_of(wanted.assistant_id)
    for schedule, job in schedules.cron_jobs(api.database, api.caller.tenant):
        one = _shown(schedule, job)
        if contains(one, equal | {"metadata": wanted.metadata}):
            yield one


def _shown(schedule: Schedule, job: dict[str, Any]) -> dict[str, Any]:
    request = job["request"]
    return {
        "cron_id": schedule.name,
        "assistant_id": job["settings"]["assistant_id"],
        "thread_id": schedule.thread_id,
        "on_run_completed": None if schedule.thread_id else request.get("on_run_completed", "delete"),
        "end_time": job["ends_at"] and as_time(job["ends_at"]),
        "schedule": schedule.cron,
        "timezone": schedule.timezone,
        "created_at": job["created_at"],
        "updated_at": job["updated_at"],
        "payload": {name: value for name, value in request.items() if name not in (*_OF_THE_JOB, "webhook")},
        "user_id": schedule.by,
        "next_run_date": None if schedule.next_at == NEVER else schedule.next_at.isoformat(),
        "metadata": request.get("metadata", {}),
        "enabled": job["enabled"],
        "now": routing.now(),
    }
