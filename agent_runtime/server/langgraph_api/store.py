"""The long-term memory that the graphs share. A tenant reaches only its own part."""

from typing import Any

from langgraph.store.base import BaseStore
from starlette.responses import Response

from agent_runtime import stores
from agent_runtime.runner import factory_of
from agent_runtime.server.langgraph_api import routing, shapes
from agent_runtime.server.langgraph_api.routing import Api, TheApi, reply

routes = routing.router()


def _whole_store(api: Api) -> BaseStore:
    """That of the first graph which has one."""
    own = (factory_of(one.app).program.graph.store for one in api.host.graphs.values())
    return next((store for store in own if store is not None), stores.beside(api.database))


def _store(api: Api) -> BaseStore:
    return stores.for_tenant(_whole_store(api), api.caller.tenant)


def _check_has_index(api: Api, option: str) -> None:
    if not getattr(_whole_store(api), "index_config", None):
        raise ValueError(f"{option} is not supported by this store, which has no index. Give the graph one that has.")


@routes.put("/store/items")
def put_item(body: shapes.NewItem, api: TheApi) -> Response:
    api.require("operator", "Changing the store")
    store = _store(api)
    if body.index:
        _check_has_index(api, "index")
    if body.ttl is not None and not store.supports_ttl:
        raise ValueError("ttl is not supported by this store. Give the graph one that has it.")
    ttl: dict[str, Any] = {} if body.ttl is None else {"ttl": body.ttl}
    store.put(tuple(body.namespace), body.key, body.value, body.index, **ttl)
    return routing.nothing()


@routes.get("/store/items")
def get_item(key: str, namespace: str, api: TheApi, refresh_ttl: bool | None = None) -> Response:
    item = _store(api).get(tuple(namespace.split(".")), key, refresh_ttl=refresh_ttl)
    return reply(item and item.dict())


@routes.delete("/store/items")
def delete_item(body: shapes.ItemAddress, api: TheApi) -> Response:
    api.require("operator", "Changing the store")
    _store(api).delete(tuple(body.namespace), body.key)
    return routing.nothing()


@routes.post("/store/items/search")
def search_items(body: shapes.ItemSearch, api: TheApi) -> Response:
    if body.query:
        _check_has_index(api, "query")
    found = _store(api).search(tuple(body.namespace_prefix), **body.model_dump(exclude={"namespace_prefix"}))
    return reply({"items": [item.dict() for item in found]})


@routes.post("/store/namespaces")
def list_namespaces(body: shapes.Namespaces, api: TheApi) -> Response:
    ends: dict[str, Any] = {name: tuple(getattr(body, name) or ()) or None for name in ("prefix", "suffix")}
    found = _store(api).list_namespaces(**ends, max_depth=body.max_depth, limit=body.limit, offset=body.offset)
    return reply({"namespaces": found})
