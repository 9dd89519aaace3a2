"""`agent-runtime tools`: look at tools and try them, with no model."""

import json
import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent_runtime.cli.options import DONE, Json, WrongUse, parse_json
from agent_runtime.display import data

if TYPE_CHECKING:
    from agent_runtime.registry import ToolRegistry

app = typer.Typer(help="List, show, validate and call tools, with no model.", rich_markup_mode=None)

Source = Annotated[str, typer.Argument(metavar="SOURCE", help="A tool file or folder, a preset, or an APP.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The tool.")]
AnyName = Annotated[str | None, typer.Argument(metavar="[NAME]", help="The tool. Default: all of them.")]
Args = Annotated[str | None, typer.Option("--args", metavar="JSON", help="The arguments, as a JSON object.")]


@app.command("list")
def list_tools(source: Source, as_json: Json = False) -> int:
    """List the tools, with their roles and policies."""
    from agent_runtime.cli import output, reports

    tools = _load(source)
    described = [tools.describe(name) for name in tools]
    if as_json:
        output.print_json(described)
    elif described:
        reports.columns(("NAME", "ROLE", "APPROVAL", "ON CRASH", "DESCRIPTION"), list(map(_row, described)))
    else:
        output.say(f"There are no tools in {source}.")
    return DONE


@app.command()
def show(source: Source, name: AnyName = None, as_json: Json = False) -> int:
    """Print a tool as the model will see it."""
    from agent_runtime.cli import output

    tools = _load(source)
    if name:
        shown = tools.describe(_known(tools, name))["shown"]
    else:
        shown = [tools.describe(one)["shown"] for one in tools]
    if as_json:
        output.print_json(shown)
    else:
        output.say(json.dumps(data.plain(shown), indent=2, ensure_ascii=False))
    return DONE


@app.command()
def validate(source: Source, name: AnyName = None, args: Args = None, as_json: Json = False) -> int:
    """Check the definitions or, with NAME, arguments for one tool. Runs no handler."""
    from agent_runtime.cli import apps, output

    if name is None and args is not None:
        raise WrongUse("--args needs the NAME of a tool.")
    tools = _load(source)
    result: dict[str, Any]
    if name is None:
        apps.warn_of_unset(tools)
        result = {"tools": list(tools)}
    else:
        result = tools.validate(_known(tools, name), _arguments(args))
    if as_json:
        output.print_json(result)
    elif name:
        output.say(output.as_text(result))
    else:
        output.say(f"No faults in {output.count(len(tools), 'tool')}.")
    return DONE


@app.command()
def call(source: Source, name: Name, args: Args = None, as_json: Json = False) -> int:
    """Run a tool for real and print its result. You are its approver, and nothing is journalled."""
    from agent_runtime.cli import output

    tools = _load(source)
    with redirect_stdout(sys.stderr):
        result = tools.call(_known(tools, name), _arguments(args))
    if as_json:
        output.print_json(result)
    else:
        output.say(output.as_text(result))
    return DONE


def _load(source: str) -> "ToolRegistry":
    from agent_runtime.cli import apps

    with redirect_stdout(sys.stderr):
        return apps.load_tools(source)


def _known(tools: "ToolRegistry", name: str) -> str:
    try:
        tools[name]
    except KeyError as error:
        raise WrongUse(str(error)) from None
    return name


def _arguments(text: str | None) -> Any:
    if text is None:
        return {}
    return parse_json(text, "--args")


def _row(tool: dict[str, Any]) -> tuple[str, ...]:
    from agent_runtime.cli.output import one_line

    approval = {True: "always", False: "no"}.get(tool["approval"], "by rule")
    summary = one_line(tool["description"].strip().partition("\n")[0], 60)
    role = tool["role"] if tool["enabled"] else "disabled"
    return tool["name"], role, approval, tool["on_crash"], summary
