"""A program in tests/others/programs, as a test sees it. Each step is a new process, on the thread "t"."""

import json
import os
import signal
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

APPROVE = {"type": "approve"}


def respond(message):
    return {"type": "respond", "message": message}


def paid():
    return Path("ledger").read_text().split() if Path("ledger").exists() else []


class Seen(SimpleNamespace):
    """What the driver reports of a step's output, and of `graph.runs.get("t")` after it."""

    @property
    def asked(self):
        return [(request["name"], request["args"]) for request in self.requests]

    @property
    def doubts(self):
        assert all("is in doubt" in request["description"] for request in self.requests)
        assert self.pending == [["in_doubt", request["name"]] for request in self.requests]
        return self.asked

    @property
    def answer(self):
        assert (self.status, self.requests, self.pending) == ("completed", [], [])
        assert self.output == self.messages
        return self.output[-1][1]

    @property
    def statuses(self):
        return [(call["tool"], call["status"]) for call in self.calls]


class Program:
    def __init__(self, driver, name, db, mode):
        self._driver = driver
        self._given = {"folder": str(Path.cwd()), "program": name, "db": db, "mode": mode}

    @contextmanager
    def process(self, verb, value=None):
        """Gives a function that waits for its exit code. If it is not waited for, it is killed."""
        print(json.dumps(self._given | {"verb": verb, "value": value}), file=self._driver.stdin, flush=True)
        pid, codes = int(self._driver.stdout.readline()), []

        def wait():
            codes.append(int(self._driver.stdout.readline()))
            return codes[0]

        try:
            yield wait
        finally:
            if not codes:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                wait()
            print(Path("log").read_text())

    def step(self, verb, value=None):
        with self.process(verb, value) as wait:
            assert wait() == 0
        seen = Seen(**json.loads(Path("seen.json").read_text()))
        assert seen.warnings == []
        return seen

    def killed(self, at, verb, value=None):
        """`at` is an order, or another name that the program gives to `die_if_marked`."""
        Path(f"die-{at}").touch()
        with self.process(verb, value) as wait:
            assert wait() == -signal.SIGKILL
