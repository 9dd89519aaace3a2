"""The commands, and the one place where an error becomes a line and an exit code."""

import io
import logging
import os
import sys

import typer

from agent_runtime.cli import auditing, inspecting, proving, running, serving, timing, tools, upkeep
from agent_runtime.cli.options import FAILED, WRONG_USE, Json, WrongUse

app = typer.Typer(
    help="Run LangGraph agents that survive a crash, and never repeat a tool call silently.",
    epilog="Exit codes: 0 done, 1 failed, 2 wrong use, 3 waiting.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command()
def demo(as_json: Json = False) -> int:
    """Kill an agent midway through some refunds, then resume it."""
    from agent_runtime.demo.story import tell

    return tell(as_json=as_json)


for command in (
    running.run,
    running.chat,
    running.resume,
    running.recover,
    running.submit,
    serving.worker,
    serving.serve,
    serving.mcp,
    inspecting.runs,
    inspecting.show,
    inspecting.decide,
    timing.signal,
    inspecting.cancel,
    timing.notices,
    auditing.audit,
    upkeep.fork,
    upkeep.delete,
    upkeep.prune,
    proving.crash_test,
    proving.evaluate,
    proving.check,
):
    app.command()(command)
app.command("import")(upkeep.import_threads)
app.add_typer(timing.schedules, name="schedules")
app.add_typer(tools.app, name="tools")


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from agent_runtime.cli import output

        output.note(record.getMessage(), "yellow")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A model's text must not crash a terminal that cannot show it.
    logging.getLogger("agent_runtime").addHandler(_Warnings(logging.WARNING))
    try:
        code = app(sys.argv[1:] or ["--help"], prog_name="agent-runtime", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = FAILED
    except typer.Abort:
        code = 130
    except Exception as error:
        code = _report(error)
    sys.exit(code)


def _report(error: Exception) -> int:
    from agent_runtime import InvalidDecision, RunFailed, ThreadBusy, UnknownThread
    from agent_runtime.checkpointers import StorageError
    from agent_runtime.cli import output
    from agent_runtime.registry import DefinitionError, InvalidArguments, ToolError

    if os.environ.get("AGENT_RUNTIME_DEBUG"):
        raise error
    if hasattr(error, "format_message"):  # Typer's own.
        text = f"{error.format_message().rstrip('.')}. See --help.".replace("?.", "?")
        code = WRONG_USE
    elif isinstance(
        error, WrongUse | DefinitionError | InvalidArguments | InvalidDecision | UnknownThread | ValueError
    ):
        text = str(error)
        code = WRONG_USE
    elif isinstance(error, StorageError | ThreadBusy | RunFailed | ToolError | TimeoutError):
        text = str(error)
        code = FAILED
    else:
        text = f"{type(error).__name__}: {error}. Set AGENT_RUNTIME_DEBUG=1 for the traceback."
        code = FAILED
    if "--json" in sys.argv:
        output.print_json({"error": text})
    if isinstance(error, DefinitionError):
        lines = text.splitlines()
    else:
        lines = [" ".join(text.split())]
    for line in lines:
        output.note(f"Error: {line}", "red")
    return code
