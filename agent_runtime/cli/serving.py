"""The commands that keep running, and serve others."""

import ipaddress
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated

import typer

from agent_runtime.cli.options import DONE, Db, Json, WrongUse
from agent_runtime.cli.tools import Source

CONCURRENCY = 16
DRAINING = "Draining: running tools are saved, and their runs are left queued. A second signal leaves now."


def serve(
    app: Annotated[
        str | None,
        typer.Argument(metavar="[APP]", help="The agent or workflow. Left out, runs can be seen and decided."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    concurrency: Annotated[
        int | None,
        typer.Option(
            min=0, max=1000, help=f"Runs at once in this process. 0 leaves them to workers. Default: {CONCURRENCY}."
        ),
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Serve the console and the HTTP API. Tokens come from $AGENT_RUNTIME_TOKENS, as role:token,role:token."""
    from agent_runtime import Runs
    from agent_runtime.cli import apps, output

    with _extra("server", "serve"):
        from agent_runtime.server import access, serving
    if app is None and concurrency is not None:
        raise WrongUse("--concurrency needs an APP to run.")
    with redirect_stdout(sys.stderr):
        loaded = None if app is None else apps.load(app, db)
        # After the app, which may have read an env file. Taken out, so that no tool hands it to another program.
        tokens = access.Tokens(os.environ.pop(access.VARIABLE, ""))
        runs = loaded.runs if loaded else Runs(db)
        is_empty = not runs.list(limit=1)
        server = serving.Server(runs, loaded, tokens, CONCURRENCY if concurrency is None else concurrency)
        listener = serving.listen(host, port)
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        shown = "localhost" if address.is_unspecified else f"[{bound}]" if address.version == 6 else bound
        url = f"http://{shown}:{port}/"
        if as_json:
            output.print_json({"url": url, "token": tokens.made})
        else:
            output.say(f"Serving {f'{loaded.name!r} and ' if loaded else ''}the runs in {runs.location}")
            output.say(f"Sign in: {url}#token={tokens.made}" if tokens.made else f"Console: {url}", "bold")
            output.say(f"API:     {url}api/openapi.json")
        if is_empty and not loaded:
            output.note("That database has no runs yet. If you meant another, name it with --db.", "yellow")
        if not address.is_loopback:
            output.note("This is plain HTTP. Put a proxy with TLS in front, or tokens can be overheard.", "yellow")
        if tokens.are_short:
            output.note(f"A token of under {access.SAFE_LENGTH} characters can be guessed. Use longer ones.", "yellow")
        output.show_log(as_json=as_json)
        server.on_drain = lambda: output.note(DRAINING)
        server.run([listener])
    return DONE


def mcp(
    source: Source,
    role: Annotated[str, typer.Option(help="observer, operator, developer or admin.")] = "operator",
) -> int:
    """Offer tools to an MCP client, over standard input and output."""
    from agent_runtime.cli import apps

    with _extra("mcp", "mcp"):
        from agent_runtime import mcp_server
    with mcp_server.wire_kept_clean():
        tools = apps.load_tools(source)
    try:
        mcp_server.serve(tools, role)
    finally:
        tools.close()
    return DONE


@contextmanager
def _extra(name: str, command: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("agent_runtime"):
            raise
        raise WrongUse(
            f'{command} needs the "{name}" extra. In the project\'s folder, run: pip install ".[{name}]"'
        ) from None
