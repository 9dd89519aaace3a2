"""The server as a process: its socket, the workers inside it, and its draining."""

import os
import socket
import threading
from collections.abc import Callable
from importlib.metadata import version
from types import FrameType

import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp

from agent_runtime import Agent, Runs, Workflow
from agent_runtime.server import api, replies, timing_api
from agent_runtime.server.access import Tokens
from agent_runtime.server.console import routes as console
from agent_runtime.server.feed import Feed
from agent_runtime.server.guard import Guard
from agent_runtime.server.run_service import RunService
from agent_runtime.workers.job import Job
from agent_runtime.workers.polling import Poller

_DIRECT_CALLS = 8  # At once. They have places of their own, so they never wait behind an agent's runs.
_LAST_REQUESTS_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET
        if ":" in host:
            family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "no such host"
        raise ValueError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio does it only for sockets of its own.
    return listener


class Server(uvicorn.Server):
    """With a `concurrency` of 0, the app's runs are left to workers."""

    def __init__(self, runs: Runs, app: Agent | Workflow | None, tokens: Tokens, concurrency: int) -> None:
        self._service = RunService(runs, app)
        self._feed = Feed(runs)
        sizes = [(app, concurrency), (self._service.direct, _DIRECT_CALLS)]
        self._pollers = [Poller(Job(one, self._feed.publish), size) for one, size in sizes if one and size]
        self._service.on_queued = self._wake
        self.on_drain: Callable[[], None] = lambda: None
        super().__init__(
            uvicorn.Config(
                _application(self._service, self._feed, tokens),
                log_config=None,
                access_log=False,  # A client may put its token in a URL, where it is not taken but would be logged.
                server_header=False,
                lifespan="off",
                ws="none",
                timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
            )
        )

    async def main_loop(self) -> None:
        """The workers start once signals are ours, so that SIGTERM can never cut a tool short."""
        self._workers = [threading.Thread(target=poller.run, daemon=True) for poller in self._pollers]
        for worker in self._workers:
            worker.start()
        try:
            await super().main_loop()
        finally:
            self.on_drain()
            self._service.is_draining = True
            self._feed.close()
            for poller in self._pollers:
                poller.drain()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        for worker in getattr(self, "_workers", ()):
            while worker.is_alive():
                worker.join(0.1)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self.should_exit:  # All that counts is committed. Running calls are left in doubt.
            os._exit(128 + sig)
        self.should_exit = True

    def _wake(self) -> None:
        for poller in self._pollers:
            poller.wake()


def _application(service: RunService, feed: Feed, tokens: Tokens) -> ASGIApp:
    app = FastAPI(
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
    )
    app.state.service = service
    app.state.feed = feed
    for router in (api.unguarded, api.routes, timing_api.routes, console.routes):
        app.include_router(router)
    return Guard(app, tokens)
