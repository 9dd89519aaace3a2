"""The commands for signals, schedules and notices."""

from typing import Annotated

import typer

from agent_runtime.cli.inspecting import report
from agent_runtime.cli.options import DONE, App, By, Db, Json, Labels, Tenant, Thread, parse_json
from agent_runtime.cli.running import Message, Role, Variables
from agent_runtime.display import local

schedules = typer.Typer(help="List schedules, or add or remove one.", rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]


def signal(
    thread: Thread,
    name: Name,
    value: Annotated[str | None, typer.Option(metavar="JSON", help="What wait_for_signal returns.")] = None,
    request_id: Annotated[str | None, typer.Option(metavar="ID", help="A repeat of it counts once.")] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who sends it. Default: your user name.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Send a signal to a thread, which keeps it until a wait takes it."""
    from agent_runtime import Runs

    store = Runs(db)
    parsed = None if value is None else parse_json(value, "--value")
    run = store.signal(thread, name, parsed, request_id=request_id, by=by or local.user_name())
    return report(store, run, "The thread has the signal.", as_json=as_json)


@schedules.callback(invoke_without_command=True)
def list_schedules(context: typer.Context, tenant: Tenant = None, db: Db = None, as_json: Json = False) -> int:
    from agent_runtime import Runs
    from agent_runtime.cli import output, reports
    from agent_runtime.cli.options import WrongUse

    if context.invoked_subcommand is not None:
        if db is not None or tenant is not None or as_json:
            raise WrongUse(f"Write the options after {context.invoked_subcommand}.")
        return DONE
    store = Runs(db)
    found = store.schedules(tenant=tenant)
    if as_json:
        output.print_json(found)
    elif found:
        reports.schedules(found)
    else:
        output.say(f"No schedules in {store.location}.")
    return DONE


@schedules.command()
def add(
    app: App,
    name: Name,
    cron: Annotated[str, typer.Argument(metavar="CRON", help="Five fields, as in '0 2 * * *'.")],
    message: Message,
    timezone: Annotated[str, typer.Option(metavar="ZONE", help="Such as Europe/Berlin.")] = "UTC",
    overlap: Annotated[bool, typer.Option("--overlap", help="Fire even while the last run is unfinished.")] = False,
    thread: Annotated[
        str | None, typer.Option("--thread", metavar="ID", help="The thread to add to. Default: a new one each time.")
    ] = None,
    role: Role = None,
    var: Variables = None,
    by: By = None,
    tenant: Tenant = None,
    label: Labels = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Define a schedule, or change the one of that name."""
    from agent_runtime.cli import output, reports
    from agent_runtime.cli.session import opened

    with opened(app, db, as_json=as_json, runs_tools=False) as session:
        session.set_options(role, var, by, tenant, label)
        schedule = session.schedule(name, cron, message, timezone=timezone, overlap=overlap, thread_id=thread)
    if as_json:
        output.print_json(schedule)
    else:
        reports.schedules([schedule])
        output.note("A worker, a server or `recover` fires it.")
    return DONE


@schedules.command()
def remove(
    name: Name,
    app: Annotated[
        str | None, typer.Option(metavar="NAME", help="The app's name, if several have this schedule.")
    ] = None,
    tenant: Tenant = None,
    by: By = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Remove a schedule. Its runs stay."""
    from agent_runtime import Runs
    from agent_runtime.cli import output

    Runs(db).unschedule(name, app=app, tenant=tenant, by=by or local.user_name())
    if as_json:
        output.print_json({"removed": name})
    else:
        output.say(f"Removed the schedule {output.one_line(name, None)}.")
    return DONE


def notices(
    limit: Annotated[int, typer.Option(min=1, help="The most notices to list.")] = 100,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """List the notices that are not delivered yet, oldest first."""
    from agent_runtime import Runs
    from agent_runtime.cli import output, reports

    store = Runs(db)
    found = store.notices(limit=limit + 1)
    if as_json:
        output.print_json(found[:limit])
    elif found:
        reports.notices(found[:limit])
    else:
        output.say(f"No undelivered notices in {store.location}.")
    if len(found) > limit:
        output.note("There are more. Add a larger --limit.")
    return DONE
