"""The server as a process: its socket, and its draining."""

import os
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn

from agent_runtime.server.application import Application
from agent_runtime.server.callers import Callers
from agent_runtime.server.connections import ClosesHalfSentRequests
from agent_runtime.server.host import Host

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
    def __init__(self, host: Host, callers: Callers) -> None:
        self._host = host
        self.on_drain: Callable[[], None] = lambda: None
        super().__init__(
            uvicorn.Config(
                Application(host, callers),
                http=ClosesHalfSentRequests,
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
        self._host.start()
        try:
            await super().main_loop()
        finally:
            self.on_drain()
            self._host.drain()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        self._host.join()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self.should_exit:  # All that counts is committed. Running calls are left in doubt.
            os._exit(128 + sig)
        self.should_exit = True
