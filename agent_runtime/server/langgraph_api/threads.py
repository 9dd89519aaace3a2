"""Threads: making, finding, copying and deleting them."""

import json
import re
import time
import uuid
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from fastapi import Header, Query
from langgraph.types import StateUpdate
from starlette.responses import Response

from agent_runtime import ThreadBusy, UnknownThread, schedules
from agent_runtime.checkpointers.runs import thread_details
from agent_runtime.checkpointers.runs.thread_details import ThreadRecord, Wanted
from agent_runtime.interface import submitting
from agent_runtime.interface.outcomes import as_time
from agent_runtime.interface.settings import as_command
from agent_runtime.interface.wire import as_json
from agent_runtime.run import stored
from agent_runtime.server.langgraph_api import routing, shapes, states
from agent_runtime.server.langgraph_api.routing import Api, TheApi, ThreadId, contains, reply
from agent_runtime.server.replies import Refused
from agent_runtime.server.run_service import check_new_id

STOP_SECONDS = 30.0  # How long a request waits for the running tools of a run that it has cancelled.

routes = routing.router()

_PATH = re.compile(r"(values|metadata|config|interrupts)(\.[^.\[\]]+|\[-?\d{1,9}\])*")


@routes.post("/threads")
def create_thread(api: TheApi, body: shapes.NewThread = shapes.NewThread()) -> Response:  # noqa: B008
    thread_id = body.thread_id or str(uuid.uuid4())
    if not create(api, thread_id, body.metadata):
        thread = api.thread(thread_id)
        if body.if_exists == "raise":
            raise Refused(409, f"There is already a thread {thread_id!r}.")
        return reply(shown(api, thread))
    try:
        if body.ttl is not None:
            thread_details.change(api.database, api.thread(thread_id), keep_seconds=body.ttl.ttl * 60)
        if body.supersteps:
            supersteps = [list(map(_as_update, one.updates)) for one in body.supersteps]
            states.edit(api, api.thread(thread_id), {}, supersteps)
    except Exception:
        submitting.delete(api.database, thread_id, api.caller)
        raise
    return reply(shown(api, api.thread(thread_id)))


def create(api: Api, thread_id: str, metadata: dict[str, Any]) -> bool:
    api.require("operator", "Making a thread")
    check_new_id(thread_id)
    return thread_details.create(api.database, thread_id, api.caller.tenant, metadata)


def _as_update(update: shapes.Update) -> StateUpdate:
    values: Any = as_command(update.command.model_dump()) if update.command else update.values
    return StateUpdate(values, update.as_node)


@routes.post("/threads/search")
def search_threads(body: shapes.ThreadSearch, api: TheApi) -> Response:
    for path in body.extract.values():
        if not _PATH.fullmatch(path):
            raise ValueError(f"extract: {path!r:.80} is no path such as values.messages[-1].content.")
    some, headers = routing.page_of(matching(api, body, body.sort_by, descending=body.sort_order == "desc"), body)
    needs_state = bool(body.extract) or not body.select or not {"values", "interrupts"}.isdisjoint(body.select)
    found = []
    for thread in some:
        whole = shown(api, thread, with_state=needs_state)
        found.append(routing.selected(whole, body.select))
        if body.extract:
            data = json.loads(as_json(whole))
            found[-1]["extracted"] = {alias: _at(data, path) for alias, path in body.extract.items()}
    return reply(found, headers)


@routes.post("/threads/count")
def count_threads(body: shapes.ThreadFilter, api: TheApi) -> Response:
    if body.metadata or body.values:
        return reply(sum(1 for _ in matching(api, body)))
    return reply(thread_details.count(api.database, _wanted(api, body)))


def matching(
    api: Api, wanted: shapes.ThreadFilter, sort_by: str = "created_at", *, descending: bool = True
) -> Iterator[ThreadRecord]:
    for thread in thread_details.find(api.database, _wanted(api, wanted), sort_by, descending=descending):
        if not contains(_metadata_of(api, thread), wanted.metadata):
            continue
        if not wanted.values or contains(json.loads(as_json(_values_of(api, thread))), wanted.values):
            yield thread


def _wanted(api: Api, given: shapes.ThreadFilter) -> Wanted:
    """What an index can find. The rest is tested on each of those."""
    graphs = api.host.graphs
    apps = [one.app.name for graph_id, one in graphs.items() if given.metadata.get("graph_id") in (None, graph_id)]
    return Wanted(api.caller.tenant, apps, given.ids, given.status, thread_details.labels_in(given.metadata))


@routes.post("/threads/prune")
def prune_threads(body: shapes.Prune, api: TheApi) -> Response:
    api.require("operator", "Pruning threads")
    wanted = shapes.ThreadFilter(ids=body.thread_ids)
    thread_ids = [thread.thread_id for thread in matching(api, wanted)]
    if body.strategy == "delete":
        delete_all(api, thread_ids)
    else:
        for thread in [api.steered(thread_id, "Pruning it") for thread_id in thread_ids]:
            submitting.keep_latest(api.database, thread.thread_id)
    return reply({"pruned_count": len(thread_ids)})


@routes.get("/threads/{thread_id}")
def get_thread(
    thread_id: ThreadId, api: TheApi, include: Annotated[str | None, Query(pattern="^ttl$")] = None
) -> Response:
    thread = api.thread(thread_id)
    found = shown(api, thread)
    if include and thread.keep_seconds is not None:
        expires_at = as_time(thread.updated_at + thread.keep_seconds)
        found["ttl"] = {"strategy": "delete", "ttl_minutes": thread.keep_seconds / 60, "expires_at": expires_at}
    return reply(found)


@routes.patch("/threads/{thread_id}")
def update_thread(
    thread_id: ThreadId, body: shapes.ThreadChange, api: TheApi, prefer: Annotated[str, Header()] = ""
) -> Response:
    columns = {} if body.ttl is None else {"keep_seconds": body.ttl.ttl * 60}
    thread_details.change(api.database, api.steered(thread_id, "Changing it"), body.metadata, **columns)
    return routing.nothing() if "return=minimal" in prefer else reply(shown(api, api.thread(thread_id)))


@routes.post("/threads/{thread_id}/copy")
def copy_thread(thread_id: ThreadId, api: TheApi) -> Response:
    thread, copy_id = api.steered(thread_id, "Copying it"), str(uuid.uuid4())
    if _values_of(api, thread) is None:
        thread_details.create(api.database, copy_id, thread.tenant, thread.metadata)
    else:
        api.service.fork(thread_id, None, copy_id)
    return reply(shown(api, api.thread(copy_id)))


@routes.delete("/threads/{thread_id}")
def delete_thread(thread_id: ThreadId, api: TheApi) -> Response:
    delete_all(api, [thread_id])
    return routing.nothing()


def delete_all(api: Api, thread_ids: Sequence[str]) -> None:
    """With their cron jobs. Their runs are cancelled, and any running tools finish first."""
    for thread_id in thread_ids:
        api.steered(thread_id, "Deleting it")
    for schedule, _ in schedules.cron_jobs(api.database, api.caller.tenant):
        if schedule.thread_id in thread_ids:
            api.service.unschedule(schedule.name, schedule.app, schedule.tenant)
    deadline = time.monotonic() + STOP_SECONDS
    for thread_id in thread_ids:
        while not _is_deleted(api, thread_id, may_wait=time.monotonic() < deadline):
            time.sleep(0.1)


def _is_deleted(api: Api, thread_id: str, *, may_wait: bool) -> bool:
    submitting.cancel_all(api.database, thread_id, api.caller)
    try:
        submitting.delete(api.database, thread_id, api.caller)
    except ThreadBusy:
        if may_wait:
            return False
        raise
    return True


def shown(api: Api, thread: ThreadRecord, *, with_state: bool = True) -> dict[str, Any]:
    interrupts = {}
    if with_state and thread.status == "interrupted" and api.graph_id_of(thread):
        interrupts = {
            task["id"]: task["interrupts"] for task in states.read(api, thread, {})["tasks"] if task["interrupts"]
        }
    return {
        "thread_id": thread.thread_id,
        "created_at": as_time(thread.created_at),
        "updated_at": as_time(thread.updated_at),
        "metadata": _metadata_of(api, thread),
        "status": thread.status,
        "config": thread.settings["config"] if thread.settings else {},
        "context": (thread.settings and thread.settings["context"]) or {},
        "values": _values_of(api, thread) if with_state else None,
        "interrupts": interrupts,
    }


def _metadata_of(api: Api, thread: ThreadRecord) -> dict[str, Any]:
    graph_id = api.graph_id_of(thread)
    if thread.app is None or graph_id is None:
        return thread.metadata
    return {"assistant_id": routing.assistant_id_of(graph_id), **thread.metadata, "graph_id": graph_id}


def _values_of(api: Api, thread: ThreadRecord) -> Any:
    """They are read without its graph, which a factory may take long to make."""
    try:
        run = api.service.runs.get(thread.thread_id)
    except UnknownThread:
        return None
    return run.state if stored(run)[1].head else None


def _at(data: Any, path: str) -> Any:
    for key, index in re.findall(r"([^.\[\]]+)|\[(-?\d+)\]", path):
        try:
            data = data[key or int(index)]
        except (LookupError, TypeError):
            return None
    return data
