"""The apps that one server holds, and the workers inside it that run their queued work."""

import os
import re
import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from agent_runtime import Agent, Runs
from agent_runtime.app_loading import Served
from agent_runtime.direct_calls import DirectCalls
from agent_runtime.registry import DefinitionError
from agent_runtime.server.feed import Feed
from agent_runtime.server.tail import Tail
from agent_runtime.workers.job import Job, apps_of
from agent_runtime.workers.polling import Poller

_DIRECT_CALLS = 8  # At once. They have places of their own, so they never wait behind an agent's runs.


class Host:
    """With a `concurrency` of 0, the apps' runs are left to workers."""

    def __init__(
        self,
        runs: Runs,
        served: Sequence[Served],
        concurrency: int,
        *,
        origins: Sequence[str] = (),
        webhook_hosts: Sequence[str] = (),
    ) -> None:
        apps = apps_of(served)
        for app in apps:
            if app.runs.location != runs.location:
                raise DefinitionError(
                    f"The app {app.name!r} keeps its runs in {app.runs.location}, and the first in {runs.location}. "
                    "A server shows one database, so give them all the same."
                )
        self.runs = runs
        self.apps = {app.name: app for app in apps}
        self.direct = {app.name: DirectCalls(app) for app in apps if isinstance(app, Agent)}
        self.graphs = {one.graph_id: one for one in served}
        self.origins = [_checked_origin(origin) for origin in origins]
        self.webhook_hosts = [_checked_host(host) for host in webhook_hosts]
        self.started_at = datetime.now(UTC)
        self.tail = Tail(runs)
        self.feed = Feed(runs, self.tail)
        self.on_drain: set[Callable[[], None]] = set()
        self.is_draining = False
        self._sizes = [(app, concurrency) for app in apps] + [(one, _DIRECT_CALLS) for one in self.direct.values()]
        self._workers: dict[Poller, threading.Thread] = {}
        self._pid: int | None = None  # That of the process in which the workers run.
        self._lock = threading.Lock()

    def start(self) -> None:
        """Does nothing if they run already, or have been drained."""
        with self._lock:
            if self._pid == os.getpid() or self.is_draining:
                return
            self._pid = os.getpid()
            pollers = [Poller(Job(app, self.feed.publish), size) for app, size in self._sizes if size]
            self._workers = {poller: threading.Thread(target=poller.run, daemon=True) for poller in pollers}
            for worker in self._workers.values():
                worker.start()

    def start_again(self) -> None:
        if self.is_draining:
            self.feed, self.is_draining, self._pid = Feed(self.runs, self.tail), False, None
        self.start()

    def wake(self) -> None:
        for poller in self._workers:
            poller.wake()

    def drain(self) -> None:
        self.is_draining = True
        self.feed.close()
        for listener in list(self.on_drain):
            listener()
        for poller in self._workers:
            poller.drain()

    def join(self) -> None:
        """Until the running tools are saved."""
        for worker in self._workers.values():
            while worker.is_alive():
                worker.join(0.1)


def _checked_origin(origin: str) -> str:
    """As a browser sends it."""
    if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*\s]+/?", str(origin).lower()):
        raise DefinitionError(f"{origin!r:.100} is no origin. Name each one in full, as in http://localhost:3000.")
    origin = origin.lower().removesuffix("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _checked_host(host: str) -> str:
    if not re.fullmatch(r"[^/*@\s]+", str(host)):
        raise DefinitionError(
            f"{host!r:.100} is no host. Write it as hooks.example.com, or with a port as localhost:9000."
        )
    return host.lower()
