"""What the routes share: who is calling, what they may reach, and how lists are cut."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Request
from starlette.responses import Response

from agent_runtime import Agent, UnknownThread, Workflow, principals
from agent_runtime.checkpointers.db.database import database_of
from agent_runtime.checkpointers.runs import thread_details
from agent_runtime.checkpointers.runs.thread_details import ThreadRecord
from agent_runtime.context.program import Access, Program
from agent_runtime.interface.settings import Settings
from agent_runtime.interface.wire import as_json
from agent_runtime.registry.errors import suggestion
from agent_runtime.runner import factory_of
from agent_runtime.server.host import Host
from agent_runtime.server.langgraph_api import shapes
from agent_runtime.server.replies import Refused
from agent_runtime.server.run_service import RunService

_ASSISTANTS = uuid.UUID("6ba7b821-9dad-11d1-80b4-00c04fd430c8")


class Api:
    """For one request of one caller."""

    def __init__(self, host: Host, caller: principals.Actor) -> None:
        self.host = host
        self.caller = caller
        self.database = database_of(host.runs)
        self.service = RunService(host, caller)

    @property
    def user(self) -> dict[str, str | None] | None:
        return {"name": self.caller.name, "role": self.caller.role} if self.caller.is_checked else None

    def require(self, role: str, what: str) -> None:
        principals.require(self.caller, role, what)

    def app(self, graph_id: str) -> Agent | Workflow:
        if graph_id not in self.host.graphs:
            raise Refused(404, f"This server has no graph {graph_id!r:.80}. {suggestion(graph_id, self.host.graphs)}")
        return self.host.graphs[graph_id].app

    def graph_id_of(self, thread: ThreadRecord) -> str | None:
        """None if this server does not run it, or if nothing says which graph it is for."""
        named = thread.metadata.get("graph_id")
        fitting = [graph_id for graph_id, one in self.host.graphs.items() if thread.app in (None, one.app.name)]
        if named in fitting:
            return str(named)
        return next(iter(fitting), None) if thread.app else None

    def thread(self, thread_id: str) -> ThreadRecord:
        found = thread_details.get(self.database, thread_id)
        if found is None or not self.caller.may_see(found.tenant):
            raise Refused(404, f"There is no thread {thread_id!r:.300}.")
        return found

    def steered(self, thread_id: str, what: str) -> ThreadRecord:
        self.require("operator", what)
        thread = self.thread(thread_id)
        try:
            parent = self.service.steered(thread_id, what).parent
        except UnknownThread:  # It has no run yet.
            return thread
        if parent:
            raise Refused(409, f"Thread {thread_id!r} is part of the run {parent!r}. Steer that one.")
        return thread

    @contextmanager
    def program(self, settings: Settings, purpose: str, thread: ThreadRecord | None = None) -> Iterator[Program]:
        """With a graph of its own, if a factory makes it."""
        program = factory_of(self.app(settings.graph_id)).program
        if program.make_anew is None:
            yield program
            return
        config = settings.config_for(thread.thread_id if thread else None)
        tenant = thread.tenant if thread else self.caller.tenant
        with program.make_anew(Access(purpose, config, settings.context, self.user, tenant)) as made:
            yield made


async def _api(request: Request) -> Api:
    known = {parameter.alias for parameter in request.scope["route"].dependant.query_params}
    for name in request.query_params.keys() - known:
        raise ValueError(f"The query parameter {name!r:.80} is not supported.")
    return Api(request.app.state.host, request.state.caller)


async def _thread_id(thread_id: str) -> str:
    return unquote(thread_id, errors="surrogatepass")


TheApi = Annotated[Api, Depends(_api)]
ThreadId = Annotated[str, Depends(_thread_id)]


def now() -> str:
    return datetime.now(UTC).isoformat()


def assistant_id_of(graph_id: str) -> str:
    """That of the graph's own assistant."""
    return str(uuid.uuid5(_ASSISTANTS, graph_id))


def router() -> APIRouter:
    """The SDK is the specification of these routes, so they are left out of ours."""
    return APIRouter(include_in_schema=False)


def reply(value: Any, headers: Mapping[str, str] | None = None) -> Response:
    return Response(as_json(value), headers=headers, media_type="application/json")


def nothing() -> Response:
    return Response(status_code=204)


def contains(whole: Any, part: Any) -> bool:
    """As Postgres's `@>` has it for JSON, by which clients expect filters to go."""
    if isinstance(whole, dict) and isinstance(part, dict):
        return all(key in whole and contains(whole[key], value) for key, value in part.items())
    if isinstance(whole, list) and isinstance(part, list):
        return all(any(contains(one, wanted) for one in whole) for wanted in part)
    return isinstance(whole, bool) == isinstance(part, bool) and bool(whole == part)


def page_of(found: Iterable[Any], page: shapes.Page) -> tuple[list[Any], dict[str, str]]:
    """With the header that says where the next one begins."""
    end = page.offset + page.limit
    some = list(islice(found, page.offset, end + 1))
    return some[: page.limit], {"X-Pagination-Next": str(end)} if len(some) > page.limit else {}


def search_reply(found: Iterable[dict[str, Any]], search: shapes.Search, sort_by: str) -> Response:
    in_order = sorted(found, key=lambda one: one[sort_by] or "", reverse=search.sort_order == "desc")
    some, headers = page_of(in_order, search)
    return reply([selected(one, search.select) for one in some], headers)


def selected(whole: dict[str, Any], names: Sequence[str] | None) -> dict[str, Any]:
    for name in names or ():
        if name not in whole:
            raise ValueError(f"select: {name!r:.80} is not supported. {suggestion(name, whole)}")
    return {name: whole[name] for name in names} if names else whole
