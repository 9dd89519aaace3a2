"""The apps that one server holds, and the workers inside it that run their queued work."""

import os
import threading
from collections.abc import Sequence

from agent_runtime import Agent, Runs, Workflow
from agent_runtime.direct_calls import DirectCalls
from agent_runtime.registry import DefinitionError
from agent_runtime.server.feed import Feed
from agent_runtime.workers.job import Job, check_names
from agent_runtime.workers.polling import Poller

_DIRECT_CALLS = 8  # At once. They have places of their own, so they never wait behind an agent's runs.


class Host:
    """With a `concurrency` of 0, the apps' runs are left to workers."""

    def __init__(self, runs: Runs, apps: Sequence[Agent | Workflow], concurrency: int) -> None:
        check_names(apps)
        for app in apps:
            if app.runs.location != runs.location:
                raise DefinitionError(
                    f"The app {app.name!r} keeps its runs in {app.runs.location}, and the first in {runs.location}. "
                    "A server shows one database, so give them all the same."
                )
        self.runs = runs
        self.apps = {app.name: app for app in apps}
        self.direct = {app.name: DirectCalls(app) for app in apps if isinstance(app, Agent)}
        self.feed = Feed(runs)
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
            self.feed, self.is_draining, self._pid = Feed(self.runs), False, None
        self.start()

    def wake(self) -> None:
        for poller in self._workers:
            poller.wake()

    def drain(self) -> None:
        self.is_draining = True
        self.feed.close()
        for poller in self._workers:
            poller.drain()

    def join(self) -> None:
        """Until the running tools are saved."""
        for worker in self._workers.values():
            while worker.is_alive():
                worker.join(0.1)
