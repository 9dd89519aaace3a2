"""The command that reads and exports the audit trail."""

from functools import partial
from typing import Annotated

import typer

from agent_runtime.cli.options import DONE, Db, Json, Tenant, WrongUse, parse_time


def audit(
    after: Annotated[str | None, typer.Option(metavar="TIME", help="As in 2030-01-07T09:00+01:00.")] = None,
    before: Annotated[str | None, typer.Option(metavar="TIME")] = None,
    thread: Annotated[str | None, typer.Option(metavar="ID", help="Only this thread's, even if it is deleted.")] = None,
    tenant: Tenant = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The most entries. Default: all.")] = None,
    format: Annotated[str | None, typer.Option(metavar="FORMAT", help="jsonl or csv. Default: a table.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Show who did what, oldest first, or export it."""
    from agent_runtime import Runs
    from agent_runtime.cli import output, reports
    from agent_runtime.display import exports

    writers = {"jsonl": exports.as_json_lines, "csv": exports.as_csv}
    if format is not None and (format not in writers or as_json):
        raise WrongUse("--format takes jsonl or csv, and goes without --json.")
    store = Runs(db)
    since, until = parse_time(after, "--after"), parse_time(before, "--before")
    entries = exports.in_pages(partial(store.audit, after=since, before=until, thread_id=thread, tenant=tenant), limit)
    if format is not None:
        output.write_file(writers[format](entries))
    elif as_json:
        output.print_json(list(entries))
    elif found := list(entries):
        reports.audit(found)
    else:
        output.say(f"No such entries in {store.location}.")
    return DONE
