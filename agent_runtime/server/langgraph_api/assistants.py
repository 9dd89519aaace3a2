"""Assistants: named settings for a graph. Each graph has one of its own, which is not stored."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends
from langgraph.pregel import Pregel
from starlette.responses import Response

from agent_runtime import schedules
from agent_runtime.checkpointers.runs import assistants
from agent_runtime.checkpointers.runs.assistants import AssistantRecord
from agent_runtime.interface.settings import Settings
from agent_runtime.server.langgraph_api import checks, routing, shapes, threads
from agent_runtime.server.langgraph_api.routing import Api, TheApi, contains, reply
from agent_runtime.server.replies import Refused

routes = routing.router()

_MAX_VERSIONS = 1000


def find(api: Api, assistant_id: str) -> dict[str, Any]:
    """By its id, or by that of its graph."""
    return _shown(_record(api, assistant_id))


def _record(api: Api, assistant_id: str) -> AssistantRecord:
    for graph_id in api.host.graphs:
        if assistant_id in (graph_id, routing.assistant_id_of(graph_id)):
            return _of_graph(api, graph_id)
    for record in assistants.find(api.database, api.caller.tenant, assistant_id):
        return record
    raise Refused(
        404, f"There is no assistant or graph {assistant_id!r:.80}. The graphs are: {', '.join(api.host.graphs)}."
    )


def _of_graph(api: Api, graph_id: str) -> AssistantRecord:
    at = api.host.started_at.isoformat()
    version = {"graph_id": graph_id, "config": {}, "context": {}, "metadata": {"created_by": "system"}}
    version |= {"name": graph_id, "description": api.host.graphs[graph_id].description, "created_at": at}  # type: ignore[dict-item]
    content = {"versions": [version], "version": 1, "created_at": at, "updated_at": at, "role": None}
    return AssistantRecord(routing.assistant_id_of(graph_id), None, content)


def _shown(record: AssistantRecord) -> dict[str, Any]:
    content = record.content
    return _version(record, content["version"]) | {name: content[name] for name in ("created_at", "updated_at")}


def _version(record: AssistantRecord, number: int) -> dict[str, Any]:
    return {"assistant_id": record.id, "version": number, **record.content["versions"][number - 1]}


def _in_path(assistant_id: str, api: TheApi) -> AssistantRecord:
    return _record(api, unquote(assistant_id))


Assistant = Annotated[AssistantRecord, Depends(_in_path)]


@routes.post("/assistants")
def create_assistant(body: shapes.NewAssistant, api: TheApi) -> Response:
    api.require("operator", "Making an assistant")
    now = routing.now()
    version = {name: getattr(body, name) for name in shapes.AssistantChange.model_fields} | {"created_at": now}
    version["config"] = checks.config_of(api, body.graph_id, body.config, body.context)
    content = {"versions": [version], "version": 1, "created_at": now, "updated_at": now, "role": api.caller.role}
    record = AssistantRecord(body.assistant_id or str(uuid.uuid4()), api.caller.tenant, content)
    is_a_graphs = any(record.id in (one, routing.assistant_id_of(one)) for one in api.host.graphs)
    if not is_a_graphs and assistants.add(api.database, record):
        return reply(_shown(record))
    if body.if_exists == "raise":
        raise Refused(409, f"There is already an assistant {record.id!r}.")
    return reply(find(api, record.id))


@routes.post("/assistants/search")
def search_assistants(body: shapes.AssistantSearch, api: TheApi) -> Response:
    return routing.search_reply(_matching(api, body), body, body.sort_by)


@routes.post("/assistants/count")
def count_assistants(body: shapes.AssistantFilter, api: TheApi) -> Response:
    return reply(len(list(_matching(api, body))))


def _matching(api: Api, wanted: shapes.AssistantFilter) -> Iterator[dict[str, Any]]:
    own = [_of_graph(api, graph_id) for graph_id in api.host.graphs]
    for one in map(_shown, [*own, *assistants.find(api.database, api.caller.tenant)]):
        is_named_so = wanted.name.casefold() in one["name"].casefold()
        if is_named_so and wanted.graph_id in (None, one["graph_id"]) and contains(one["metadata"], wanted.metadata):
            yield one


@routes.get("/assistants/{assistant_id}")
def get_assistant(record: Assistant) -> Response:
    return reply(_shown(record))


@routes.patch("/assistants/{assistant_id}")
def update_assistant(record: Assistant, body: shapes.AssistantChange, api: TheApi) -> Response:
    def with_new_version(content: dict[str, Any]) -> dict[str, Any]:
        if len(content["versions"]) >= _MAX_VERSIONS:
            raise ValueError(f"An assistant has at most {_MAX_VERSIONS:,} versions. Make a new one.")
        current = content["versions"][content["version"] - 1]
        version = current | {name: getattr(body, name) for name in body.model_fields_set}
        version |= {"metadata": current["metadata"] | body.metadata, "created_at": routing.now()}
        config = shapes.Config.model_validate(version["config"])
        version["config"] = checks.config_of(api, version["graph_id"], config, version["context"])
        return {"versions": [*content["versions"], version], "version": len(content["versions"]) + 1}

    return reply(_changed(api, record, with_new_version))


@routes.post("/assistants/{assistant_id}/latest")
def choose_assistants_version(record: Assistant, body: shapes.Latest, api: TheApi) -> Response:
    if not 1 <= body.version <= len(record.content["versions"]):
        raise Refused(404, f"The assistant {record.id!r} has no version {body.version}.")
    return reply(_changed(api, record, lambda content: {"version": body.version}))


def _changed(api: Api, record: AssistantRecord, change: Callable[[dict[str, Any]], dict[str, Any]]) -> dict[str, Any]:
    _check_may_change(api, record)

    def work(connection: Any) -> AssistantRecord:
        content = assistants.locked(connection, record).content
        changed = replace(record, content=content | change(content) | {"updated_at": routing.now()})
        assistants.put(connection, changed)
        return changed

    return _shown(api.database.write(work))


def _check_may_change(api: Api, record: AssistantRecord) -> None:
    """Its settings reach the runs of whoever uses it."""
    api.require(record.content["role"] or "operator", "Changing this assistant")
    if record.content["role"] is None:
        raise Refused(409, "A graph's own assistant cannot be changed. Make one of your own for that graph.")


@routes.delete("/assistants/{assistant_id}")
def delete_assistant(record: Assistant, api: TheApi, delete_threads: bool = False) -> Response:
    _check_may_change(api, record)
    for schedule, cron_job in schedules.cron_jobs(api.database, record.tenant):
        if cron_job["settings"]["assistant_id"] == record.id and schedule.tenant == record.tenant:
            api.service.unschedule(schedule.name, schedule.app, schedule.tenant)
    if delete_threads:
        found = threads.matching(api, shapes.ThreadFilter(metadata={"assistant_id": record.id}))
        threads.delete_all(api, [one.thread_id for one in found if record.tenant in (None, one.tenant)])
    api.database.write(lambda connection: assistants.remove(connection, record))
    return routing.nothing()


@routes.post("/assistants/{assistant_id}/versions")
def list_assistants_versions(record: Assistant, body: shapes.Versions) -> Response:
    versions = (_version(record, number) for number in range(len(record.content["versions"]), 0, -1))
    return reply(*routing.page_of((one for one in versions if contains(one["metadata"], body.metadata)), body))


@routes.get("/assistants/{assistant_id}/graph")
def get_graph(record: Assistant, api: TheApi, xray: int | bool = False) -> Response:
    with api.program(_settings_of(record), "assistants.read") as program:
        return reply(program.graph.get_graph(xray=xray).to_json())


@routes.get("/assistants/{assistant_id}/schemas")
def get_schemas(record: Assistant, api: TheApi) -> Response:
    with api.program(_settings_of(record), "assistants.read") as program:
        return reply(_schemas_of(program.graph, _shown(record)["graph_id"]))


@routes.get("/assistants/{assistant_id}/subgraphs")
def get_subgraphs(record: Assistant, api: TheApi, recurse: bool = False) -> Response:
    return get_subgraphs_under(record, "", api, recurse)


@routes.get("/assistants/{assistant_id}/subgraphs/{namespace}")
def get_subgraphs_under(record: Assistant, namespace: str, api: TheApi, recurse: bool = False) -> Response:
    with api.program(_settings_of(record), "assistants.read") as program:
        found = program.graph.get_subgraphs(namespace=unquote(namespace) or None, recurse=recurse)
        return reply({name: _schemas_of(graph, name) for name, graph in found if isinstance(graph, Pregel)})


def _settings_of(record: AssistantRecord) -> Settings:
    shown = _shown(record)
    return Settings(shown["graph_id"], record.id, config=shown["config"], context=shown["context"])


def _schemas_of(graph: Pregel[Any, Any, Any, Any], graph_id: str) -> dict[str, Any]:
    whole_state = graph.copy({"output_channels": graph.stream_channels_asis})
    readers: dict[str, Callable[[], Any]] = {
        "input_schema": graph.get_input_jsonschema,
        "output_schema": graph.get_output_jsonschema,
        "state_schema": lambda: Pregel.get_output_jsonschema(whole_state),
        "config_schema": graph.get_context_jsonschema,
        "context_schema": graph.get_context_jsonschema,
    }
    schemas: dict[str, Any] = {"graph_id": graph_id, **dict.fromkeys(readers)}
    for name, read in readers.items():
        with suppress(Exception):  # A state may hold what JSON Schema cannot describe. Clients expect null then.
            schemas[name] = read()
    return schemas
