"""Real processes, started quickly from a server that has the libraries loaded."""

import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload(["tests.support.preloaded"])


def start(function, *args, **options):
    process = context.Process(target=function, args=args, kwargs=options, daemon=True)
    process.start()
    return process


def finish(process, timeout=60):
    """The exit code. A process that overstays is killed, and the test fails."""
    process.join(timeout)
    if process.is_alive():
        process.kill()
        raise AssertionError("the process did not end")
    return process.exitcode


def in_process(function, *args, **options):
    return finish(start(function, *args, **options))


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_at_commit(number, when):
    """SIGKILL this process just "before" or "after" its nth commit, on any SQLAlchemy engine or by a short cut."""
    from sqlalchemy.engine.default import DefaultDialect

    from agent_runtime.checkpointers.db.database import Database

    count = itertools.count(1)

    def hooked(commit):
        def counted(*args):
            is_it = next(count) == number
            if is_it and when == "before":
                die()
            result = commit(*args)
            if is_it:
                die()
            return result

        return counted

    DefaultDialect.do_commit = hooked(DefaultDialect.do_commit)
    Database.append = hooked(Database.append)


def wait_until(ready, timeout=30):
    deadline = time.monotonic() + timeout
    while not (value := ready()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def cli_command(*words):
    return [sys.executable, "-m", "agent_runtime", *map(str, words)]


def cli(*words, **options):
    return subprocess.run(cli_command(*words), capture_output=True, text=True, timeout=150, **options)
