"""The commands that keep running, and serve others."""

import ipaddress
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, redirect_stdout
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from agent_runtime.cli.options import DONE, Db, Json, WrongUse
from agent_runtime.cli.tools import Source

if TYPE_CHECKING:
    from agent_runtime import Agent, Workflow
    from agent_runtime.workers.polling import Poller
    from agent_runtime.workers.procrastinate_worker import Worker

CONCURRENCY = 16
DRAINING = "Draining: running tools are saved, and their runs are left queued. A second signal leaves now."

_log = logging.getLogger("agent_runtime")


def serve(
    app: Annotated[
        list[str] | None,
        typer.Argument(metavar="[APP]...", help="Apps, or a langgraph.json. Left out, runs can be seen and decided."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    concurrency: Annotated[
        int | None,
        typer.Option(
            min=0, max=1000, help=f"Runs at once for each app. 0 leaves them to workers. Default: {CONCURRENCY}."
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let pages of this origin call, as http://localhost:3000."),
    ] = None,
    allow_webhook_host: Annotated[
        list[str] | None, typer.Option(metavar="HOST", help="Let clients send a run's webhook to this host.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Serve the console and the HTTP API. Tokens come from $AGENT_RUNTIME_TOKENS, as name=role:token,..."""
    from agent_runtime import Runs
    from agent_runtime.app_loading import Loader
    from agent_runtime.cli import apps, output

    with _extra("server", "serve"):
        from agent_runtime.server import access, callers, serving
        from agent_runtime.server.host import Host
    if not app and concurrency is not None:
        raise WrongUse("--concurrency needs an APP to run.")
    with redirect_stdout(sys.stderr):
        loader = Loader(db)
        served = apps.load_all(loader, app or [])
        loaded = [one.app for one in served]
        allowed = callers.ByEnvironment(makes_a_token=True)  # After the apps, which may have read an env file.
        tokens = allowed.tokens
        os.environ.pop(access.VARIABLE, None)  # So that no tool hands it to another program.
        runs = loaded[0].runs if loaded else Runs(db)
        is_empty = not runs.list(limit=1)
        if concurrency is None:
            concurrency = CONCURRENCY
        origins = [*loader.origins, *(allow_origin or ())]
        held = Host(runs, served, concurrency, origins=origins, webhook_hosts=allow_webhook_host or ())
        server = serving.Server(held, allowed)
        listener = serving.listen(host, port)
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        if address.is_unspecified:
            url = f"http://localhost:{port}/"
        elif address.version == 6:
            url = f"http://[{bound}]:{port}/"
        else:
            url = f"http://{bound}:{port}/"
        os.environ.setdefault("AGENT_RUNTIME_CONSOLE_URL", url)  # For the links in notices.
        if as_json:
            output.print_json({"url": url, "token": tokens.made})
        else:
            if loaded:
                output.say(f"Serving {', '.join(repr(one.name) for one in loaded)} and the runs in {runs.location}")
            else:
                output.say(f"Serving the runs in {runs.location}")
            if tokens.made:
                output.say(f"Sign in: {url}#token={tokens.made}", "bold")
            else:
                output.say(f"Console: {url}", "bold")
            output.say(f"API:     {url}api/openapi.json")
            if loaded:
                output.say(f"LangGraph's clients: {url.rstrip('/')}, with a token as their API key")
        output.show_log(as_json=as_json)
        if is_empty and not loaded:
            _log.warning("That database has no runs yet. If you meant another, name it with --db.")
        if not address.is_loopback:
            _log.warning("This is plain HTTP. Put a proxy with TLS in front, or tokens can be overheard.")
        if tokens.are_short:
            _log.warning("A token of under %d characters can be guessed. Use longer ones.", access.SAFE_LENGTH)
        server.on_drain = lambda: _log.warning(DRAINING)
        server.run([listener])
    return DONE


def worker(
    app: Annotated[list[str], typer.Argument(metavar="APP...", help="As for serve.", show_default=False)],
    concurrency: Annotated[int, typer.Option(min=1, max=1000, help="Runs at once for each app.")] = CONCURRENCY,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Take the apps' queued, crashed and due runs, and fire their schedules. SIGTERM drains."""
    from agent_runtime.app_loading import Loader
    from agent_runtime.cli import apps, output
    from agent_runtime.workers.job import once_reachable

    with redirect_stdout(sys.stderr):
        with _extra("workers", "A worker on Postgres", brings="psycopg"):
            served = once_reachable(partial(apps.load_all, Loader(db), app))
        loaded = [one.app for one in served]
        takers = [once_reachable(partial(_taker, one, concurrency)) for one in loaded]
        signalled = threading.Event()

        def drain(number: int, frame: object) -> None:
            if signalled.is_set():  # All that counts is committed. Running calls are left in doubt.
                os._exit(128 + number)
            signalled.set()
            for taker in takers:
                taker.drain()
            threading.Thread(target=_log.warning, args=(DRAINING,)).start()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, drain)
        for one in loaded:
            if as_json:
                output.print_json({"name": one.name, "database": one.runs.location, "concurrency": concurrency})
            else:
                output.say(f"Taking the runs of {one.name!r} in {one.runs.location}, {concurrency} at a time")
        output.show_log(as_json=as_json)
        with ThreadPoolExecutor(len(takers)) as apart:  # So that the handler never runs inside a lock that it needs.
            working = [apart.submit(taker.run) for taker in takers]
            while not wait(working, 0.2).done:
                pass
            for taker in takers:  # If one has failed, the others must not go on as if all were well.
                taker.drain()
            while wait(working, 0.2).not_done:
                pass
        for one_taker in working:
            one_taker.result()
    return DONE


def _taker(app: "Agent | Workflow", concurrency: int) -> "Poller | Worker":
    from agent_runtime.workers.job import Job
    from agent_runtime.workers.polling import Poller

    taker: Poller | Worker = Poller(Job(app), concurrency)
    if app.runs.location.startswith("postgresql://"):
        with _extra("workers", "A worker on Postgres"):
            from agent_runtime.workers import procrastinate_worker
        taker = procrastinate_worker.Worker(Job(app), concurrency)
    app.runs.list(limit=1)  # A database that cannot be used is an error now, not a line in the log.
    return taker


def mcp(
    source: Source,
    role: Annotated[str, typer.Option(help="observer, operator, developer or admin.")] = "operator",
) -> int:
    """Offer tools to an MCP client, over standard input and output."""
    from agent_runtime.cli import apps

    with _extra("mcp", "mcp"):
        from agent_runtime.server import mcp_server
    with mcp_server.wire_kept_clean():
        tools = apps.load_tools(source)
        apps.warn_of_unset(tools)
    try:
        mcp_server.serve(tools, role)
    finally:
        tools.close()
    return DONE


@contextmanager
def _extra(name: str, command: str, *, brings: str | None = None) -> Iterator[None]:
    """With `brings`, it speaks only for that module, in place of the smaller extra which has it too."""
    try:
        yield
    except Exception as error:
        missing = error if brings is None else error.__context__
        if not isinstance(missing, ModuleNotFoundError) or (missing.name or "").startswith("agent_runtime"):
            raise
        if brings not in (None, missing.name):
            raise
        raise WrongUse(
            f'{command} needs the "{name}" extra. In agent-runtime\'s source folder, run: pip install ".[{name}]"'
        ) from None
