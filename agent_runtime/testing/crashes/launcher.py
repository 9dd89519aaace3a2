"""A process that has the libraries loaded, and forks one process for each job. Only those load the app."""

import gc
import os
import signal
import sys
import traceback
from contextlib import nullcontext, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

from langsmith import tracing_context

from agent_runtime.agent import Agent
from agent_runtime.checkpointers.db import scratch
from agent_runtime.testing.crashes import child
from agent_runtime.testing.crashes.protocol import Exited, Job, Started, receive, send
from agent_runtime.testing.scripted_model import ScriptedModel


def serve(connection: Connection) -> None:
    os.set_inheritable(connection.fileno(), False)
    is_warm = False
    while True:
        try:
            job = receive(connection)
        except EOFError:
            return
        if not isinstance(job, Job):  # The answer to a step of a process that has died meanwhile.
            continue
        if not is_warm:
            _warm_up(Path(job.empty_database))
            is_warm = True
        for name in job.libraries:
            with suppress(Exception):  # The app's process then imports it by itself.
                import_module(name)
        gc.freeze()  # A child's collector would otherwise touch, and so copy, every page.
        pid = os.fork()
        if pid == 0:
            _become_child(connection, job)
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)  # Until it is reaped, no other process can have its id.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)  # What it has started, such as an MCP server.
        send(connection, Exited(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))


def _warm_up(empty_database: Path) -> None:
    """Most of what a first run costs is the filling of caches, which every child then inherits."""
    scratch.active = scratch.Scratch(empty_database, nullcontext)
    model = ScriptedModel([{"name": "nothing"}, "Done."])
    agent = Agent(model, [{"name": "nothing", "handler": lambda: None, "approval": True}])
    with tracing_context(enabled=False):
        run = agent.run("Warm up.")
        agent.runs.decide(run.thread_id, run.pending[0].id, "approve")
        agent.resume(run.thread_id)
    agent.runs.delete(run.thread_id)
    agent.runs.close()


def _become_child(connection: Connection, job: Job) -> NoReturn:
    try:
        os.setsid()
        log = os.open(Path(job.folder, child.LOG), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(log, sys.stdout.fileno())
        os.dup2(log, sys.stderr.fileno())
        send(connection, Started(os.getpid()))
        child.do(job, connection)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
