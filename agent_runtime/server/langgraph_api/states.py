"""A thread's state and its history: reading them, and editing them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Query
from langchain_core.runnables import RunnableConfig
from langgraph.types import PregelTask, StateSnapshot, StateUpdate
from starlette.responses import Response

from agent_runtime.checkpointers import StorageError
from agent_runtime.checkpointers.runs.thread_details import ThreadRecord
from agent_runtime.durable_graph import DurableGraph, made_durable
from agent_runtime.interface import submitting
from agent_runtime.interface.settings import Settings
from agent_runtime.runner import factory_of
from agent_runtime.server.langgraph_api import checks, routing, shapes
from agent_runtime.server.langgraph_api.routing import Api, TheApi, ThreadId, reply
from agent_runtime.server.replies import Refused

routes = routing.router()

Selected = Annotated[list[str] | None, Query()]


@routes.get("/threads/{thread_id}/state")
def get_state(thread_id: ThreadId, api: TheApi, subgraphs: bool = False, select: Selected = None) -> Response:
    return get_state_at(thread_id, shapes.StateAt(subgraphs=subgraphs, select=select), api)


@routes.get("/threads/{thread_id}/state/{checkpoint_id}")
def get_state_by_id(
    thread_id: ThreadId, checkpoint_id: str, api: TheApi, subgraphs: bool = False, select: Selected = None
) -> Response:
    checkpoint = shapes.Checkpoint(checkpoint_id=unquote(checkpoint_id))
    return get_state_at(thread_id, shapes.StateAt(checkpoint=checkpoint, subgraphs=subgraphs, select=select), api)


@routes.post("/threads/{thread_id}/state/checkpoint")
def get_state_at(thread_id: ThreadId, body: shapes.StateAt, api: TheApi) -> Response:
    where = checks.address_in(thread_id, body.checkpoint, None)
    state = read(api, api.thread(thread_id), where, subgraphs=body.subgraphs)
    if "checkpoint_id" in where and state["created_at"] is None:
        raise Refused(404, f"Thread {thread_id!r} has no checkpoint {where['checkpoint_id']!r:.80}.")
    return reply(_selected(state, body.select))


@routes.get("/threads/{thread_id}/history")
def get_history(thread_id: ThreadId, api: TheApi, limit: shapes.Limit = 10, before: str | None = None) -> Response:
    return search_history(thread_id, shapes.History(limit=limit, before=before), api)


@routes.post("/threads/{thread_id}/history")
def search_history(thread_id: ThreadId, body: shapes.History, api: TheApi) -> Response:
    thread = api.thread(thread_id)
    config = _config(thread, checks.address_in(thread_id, body.checkpoint, None))
    before: Any = body.before
    if isinstance(before, dict):  # A checkpoint, or a config.
        before = shapes.Checkpoint.model_validate(before.get("configurable", before)).checkpoint_id
    with _graph_of(api, thread) as graph:
        if graph is None:
            return reply([])
        options = {"limit": body.limit, "filter": body.metadata or None}
        states = graph.get_state_history(
            config, before=before and _config(thread, {"checkpoint_id": before}), **options
        )
        return reply([_selected(_as_data(state), body.select) for state in states])


@routes.post("/threads/{thread_id}/state")
def update_state(thread_id: ThreadId, body: shapes.StateChange, api: TheApi) -> Response:
    thread = api.steered(thread_id, "Editing its state")
    where = checks.address_in(thread_id, body.checkpoint, body.checkpoint_id)
    checkpoint = _checkpoint(edit(api, thread, where, [[StateUpdate(body.values, body.as_node)]]))
    return reply({"checkpoint": checkpoint, "configurable": checkpoint, **(checkpoint or {})})  # Clients differ.


def read(api: Api, thread: ThreadRecord, where: dict[str, Any], *, subgraphs: bool = False) -> dict[str, Any]:
    config = _config(thread, where)
    with _graph_of(api, thread) as graph:
        if graph is None:
            return _as_data(StateSnapshot({}, (), config, None, None, None, (), ()))
        try:
            return _as_data(graph.get_state(config, subgraphs=subgraphs))
        except StorageError:
            raise
        except Exception:  # A reducer refuses a write of the newest step, which is why that step has never ended.
            return _as_data(next(graph.get_state_history(config, limit=1)))


def edit(api: Api, thread: ThreadRecord, where: dict[str, Any], supersteps: list[list[StateUpdate]]) -> RunnableConfig:
    settings = _settings_of(api, thread)
    if settings is None:
        raise ValueError(
            f"Thread {thread.thread_id!r} has no graph yet. Run one on it, or give its metadata a graph_id."
        )
    config = settings.config_for(thread.thread_id)
    config["configurable"] |= where
    with api.program(settings, "threads.update", thread) as program:
        factory = replace(factory_of(api.app(settings.graph_id)), program=program)
        return submitting.update_state(factory, config, supersteps, api.caller)


def _settings_of(api: Api, thread: ThreadRecord) -> Settings | None:
    graph_id = api.graph_id_of(thread)
    if graph_id is None and thread.app is not None:
        raise Refused(409, f"Thread {thread.thread_id!r} belongs to {thread.app!r}, which this server does not run.")
    if graph_id is None and len(api.host.graphs) == 1:
        (graph_id,) = api.host.graphs
    if graph_id is None:
        return None
    if thread.settings is None:
        return Settings(graph_id, routing.assistant_id_of(graph_id))
    return replace(Settings(**thread.settings).carried_on(is_same_turn=False), graph_id=graph_id)


@contextmanager
def _graph_of(api: Api, thread: ThreadRecord) -> Iterator[DurableGraph | None]:
    settings = _settings_of(api, thread)
    if settings is None:
        yield None
        return
    app = api.app(settings.graph_id)
    with api.program(settings, "threads.read", thread) as program:
        yield made_durable(program.graph.copy({"checkpointer": app.checkpointer}), app)


def _config(thread: ThreadRecord, where: dict[str, Any]) -> RunnableConfig:
    return {"configurable": {"thread_id": thread.thread_id, **where}}


def _as_data(state: StateSnapshot) -> dict[str, Any]:
    checkpoint, parent = _checkpoint(state.config), _checkpoint(state.parent_config)
    return {
        "values": state.values,
        "next": state.next,
        "tasks": list(map(_task_as_data, state.tasks)),
        "metadata": state.metadata or {},
        "created_at": state.created_at,
        "checkpoint": checkpoint,
        "parent_checkpoint": parent,
        "interrupts": state.interrupts,
        "checkpoint_id": checkpoint and checkpoint["checkpoint_id"],
        "parent_checkpoint_id": parent and parent["checkpoint_id"],
    }


def _task_as_data(task: PregelTask) -> dict[str, Any]:
    own = {name: getattr(task, name) for name in ("id", "name", "path", "error", "interrupts", "result")}
    if isinstance(task.state, StateSnapshot):
        return own | {"checkpoint": None, "state": _as_data(task.state)}
    return own | {"checkpoint": _checkpoint(task.state), "state": None}


def _checkpoint(config: RunnableConfig | None) -> dict[str, Any] | None:
    if not config:
        return None
    where = config["configurable"]
    checkpoint = {name: where.get(name) for name in ("thread_id", "checkpoint_id", "checkpoint_map")}
    return checkpoint | {"checkpoint_ns": where.get("checkpoint_ns", "")}


def _selected(state: dict[str, Any], names: Sequence[str] | None) -> dict[str, Any]:
    """`values.KEY` names one key of the state."""
    names = [name for given in names or () for name in given.split(",")]
    keys = [name.removeprefix("values.") for name in names if name.startswith("values.")]
    if keys and "values" not in names and isinstance(state["values"], dict):
        state = state | {"values": {key: value for key, value in state["values"].items() if key in keys}}
    return routing.selected(state, [name.partition(".")[0] for name in names])
