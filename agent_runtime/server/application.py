"""The HTTP API and the console as an ASGI app, alone or inside another."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from agent_runtime import Agent, Workflow
from agent_runtime.app_loading import Loader, Served
from agent_runtime.durable_graph import DurableGraph, app_of
from agent_runtime.options import at_least
from agent_runtime.projects import config as projects
from agent_runtime.registry import DefinitionError
from agent_runtime.server import api, records_api, replies, timing_api
from agent_runtime.server.callers import Auth, ByEnvironment, ByFunction, Callers
from agent_runtime.server.console import routes as console
from agent_runtime.server.guard import Guard
from agent_runtime.server.host import Host
from agent_runtime.server.langgraph_api import about, assistants, crons, runs, states, store, threads

Servable = Agent | Workflow | DurableGraph | str | os.PathLike[str]

_SHOWN_TO_PAGES = ("Location", "Content-Location", "X-Pagination-Next")

_log = logging.getLogger("agent_runtime.server")


def create_app(
    apps: Servable | Sequence[Servable],
    *,
    auth: Auth | None = None,
    concurrency: int = 16,
    allow_origins: Sequence[str] = (),
    allow_webhook_hosts: Sequence[str] = (),
) -> "Application":
    """The HTTP API and the console for these apps, which share one database. It runs their queued and due work too.

    Args:
        apps: Agents, workflows and durable graphs, or the path of a `langgraph.json`.
            The first takes a request that names none.
        auth: A function, sync or async, from a Starlette `Request` to its `Principal`, or None to refuse it.
            Left out, $AGENT_RUNTIME_TOKENS and $AGENT_RUNTIME_JWT_ISSUER say who is let in.
        concurrency: Runs at once for each app. 0 leaves them to workers.
        allow_origins: Those of other sites whose pages may call, such as "http://localhost:3000".
        allow_webhook_hosts: Those to which a client of LangGraph's API may have a run's webhook sent.
    """
    given = list(apps) if isinstance(apps, list | tuple) else [apps]
    loader = Loader()
    served = [one for app in given or [None] for one in _served(app, loader)]
    if isinstance(allow_origins, str) or isinstance(allow_webhook_hosts, str):
        raise DefinitionError("allow_origins and allow_webhook_hosts are lists.")
    if auth is not None and not callable(auth):
        raise DefinitionError("auth must be a function from a request to a Principal or None.")
    callers: Callers = ByEnvironment(makes_a_token=False) if auth is None else ByFunction(auth)
    if isinstance(callers, ByEnvironment) and callers.lets_nobody_in:
        _log.warning("Every request will be refused. Give create_app an auth=, or set AGENT_RUNTIME_TOKENS.")
    size, origins = at_least("concurrency", concurrency, 0), [*loader.origins, *allow_origins]
    host = Host(served[0].app.runs, served, size, origins=origins, webhook_hosts=allow_webhook_hosts)
    with suppress(RuntimeError):  # A server is loading it. A script that only imports its module must run no work.
        asyncio.get_running_loop().call_soon(host.start)
    return Application(host, callers)


def _served(app: Any, loader: Loader) -> list[Served]:
    if isinstance(app, DurableGraph):
        app = app_of(app)
    if isinstance(app, Agent | Workflow):
        return [Served(app.name, app)]
    if isinstance(app, str | os.PathLike) and projects.is_one(str(app)):
        return loader.served(str(app))
    raise DefinitionError("create_app takes one or more of Agent, Workflow and durable(graph), or a langgraph.json.")


class Application:
    """An ASGI app. Its workers start with its lifespan, or at the latest with its first request."""

    def __init__(self, host: Host, callers: Callers) -> None:
        self._host = host
        self._routes = FastAPI(
            title="agent-runtime",
            version=version("durable-agent-runtime"),
            openapi_url="/api/openapi.json",
            docs_url=None,  # Its pages load their scripts from elsewhere.
            redoc_url=None,
            redirect_slashes=False,
            generate_unique_id_function=lambda route: route.name,
            max_body_size=replies.MAX_BODY_BYTES,
            exception_handlers=dict.fromkeys((*replies.EXPECTED, Exception), replies.for_error),
            telemetry={"logs": False},  # They would quote what a request held.
            lifespan=self.lifespan,
        )
        self._routes.state.host = host
        self._routes.state.needs_a_token = isinstance(callers, ByEnvironment)
        for router in (
            api.unguarded,
            api.routes,
            timing_api.routes,
            records_api.routes,
            records_api.scraped,
            console.routes,
            *(part.routes for part in (about, assistants, crons, runs, states, store, threads)),
        ):
            self._routes.include_router(router)
        self._guard: ASGIApp = Guard(self._routes, callers, host.origins)
        if host.origins:
            self._guard = CORSMiddleware(
                self._guard, host.origins, allow_methods=["*"], allow_headers=["*"], expose_headers=_SHOWN_TO_PAGES
            )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            self._host.start()
            await self._guard(scope, receive, send)
        elif scope["type"] == "lifespan":
            await self._routes(scope, receive, send)
        else:
            await send({"type": "websocket.close"})

    @asynccontextmanager
    async def lifespan(self, app: object = None) -> AsyncIterator[None]:
        """Starts the workers, and at the end lets running tools be saved. FastAPI runs none for a mounted app, so give
        this to the outer one, as in `FastAPI(lifespan=agents.lifespan)`."""
        self._host.start_again()
        try:
            yield
        finally:
            self._host.drain()
            await asyncio.to_thread(self._host.join)
