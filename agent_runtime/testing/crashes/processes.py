"""The caller's side of the launcher: one process of the app, from its start to its end."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from typing import Self

from agent_runtime.testing.crashes.protocol import Exited, Job, Refusal, Rest, Started, Step, receive, send

# The caller's own path, so that the app finds what its test or notebook would.
_LAUNCH = """
import json, sys
from multiprocessing.connection import Connection
sys.path[:] = json.loads(sys.argv[1])
from agent_runtime.testing.crashes import launcher
launcher.serve(Connection(int(sys.argv[2])))
"""


@dataclass(frozen=True, slots=True)
class Ended:
    rest: Rest | None  # None if it died first.
    code: int
    was_stuck: bool


class Processes:
    def __enter__(self) -> Self:
        self._connection, theirs = Pipe()
        self._pid: int | None = None
        command = [sys.executable, "-u", "-c", _LAUNCH, json.dumps(list(map(str, sys.path))), str(theirs.fileno())]
        with theirs:
            self._launcher = subprocess.Popen(
                command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL, start_new_session=True
            )
        return self

    def __exit__(self, *_: object) -> None:
        self._kill_child()
        self._launcher.kill()
        self._launcher.wait()
        self._connection.close()

    def run(self, job: Job, see: Callable[[Step], None], seconds: float | None) -> Ended:
        """A process that takes longer than `seconds` is killed."""
        send(self._connection, job)
        deadline = None if seconds is None else time.monotonic() + seconds
        rest: Rest | None = None
        was_stuck = False
        while True:
            if deadline is not None and not self._connection.poll(max(deadline - time.monotonic(), 0)):
                self._kill_child()
                deadline, was_stuck = None, True
            match receive(self._connection):
                case Started(pid):
                    self._pid = pid
                case Step() as step:
                    see(step)
                    send(self._connection, None)
                case Rest() as said:
                    rest = said
                case Refusal(why):
                    raise ValueError(why)
                case Exited(code):
                    self._pid = None
                    return Ended(rest, code, was_stuck)

    def _kill_child(self) -> None:
        if self._pid is not None:
            with suppress(ProcessLookupError):
                os.killpg(self._pid, signal.SIGKILL)
