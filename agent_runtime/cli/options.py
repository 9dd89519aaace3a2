"""Arguments, options and exit codes that commands share."""

import json
import shlex
from datetime import datetime
from typing import Annotated, Any

import typer

DONE, FAILED, WRONG_USE, WAITING = 0, 1, 2, 3

App = Annotated[
    str,
    typer.Argument(
        metavar="APP", help="file.py[:name], module:name, or a YAML, JSON or TOML preset.", show_default=False
    ),
]
Thread = Annotated[str, typer.Argument(metavar="THREAD", help="The thread id.", show_default=False)]
Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="DB",
        help="A SQLite path or a postgresql:// URL. Default: the app's, $AGENT_RUNTIME_DB or .agent_runtime/runs.db.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
By = Annotated[str | None, typer.Option("--by", metavar="NAME", help="Who does it. Default: your user name.")]
Tenant = Annotated[str | None, typer.Option("--tenant", metavar="NAME", help="The tenant that it is for.")]
Labels = Annotated[list[str] | None, typer.Option("--label", metavar="NAME=VALUE", help="A label. Repeatable.")]


class WrongUse(Exception):
    """The command line, or a file that it names, is wrong."""


def exit_code(status: str) -> int:
    return {"completed": DONE, "waiting": WAITING}.get(status, FAILED)


def db_option(location: str | None) -> str:
    """What to add to a suggested command, so that it uses that database."""
    if not location:
        return ""
    return f" --db {shlex.quote(location)}"


def parse_json(text: str, what: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise WrongUse(f"{what} is not JSON ({error}). Text needs its own quotes, as in '\"yes\"'.") from None


def parse_pairs(given: list[str] | None, form: str) -> dict[str, str]:
    if not all("=" in pair for pair in given or ()):
        raise WrongUse(form)
    return dict(pair.split("=", 1) for pair in given or ())


def parse_time(text: str | None, what: str) -> datetime | None:
    if text is None:
        return None
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        raise WrongUse(f"{what} is not a time. Write it with its offset, as in 2030-01-07T09:00+01:00.") from None
