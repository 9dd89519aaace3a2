"""The commands that run an app."""

from typing import Annotated

import typer

from agent_runtime.cli.options import (
    DONE,
    FAILED,
    WAITING,
    App,
    By,
    Db,
    Json,
    Labels,
    Tenant,
    Thread,
    WrongUse,
    exit_code,
    parse_time,
)
from agent_runtime.display import data

Message = Annotated[str, typer.Argument(metavar="MESSAGE", help="Text, or for a workflow its input state as JSON.")]
NewThread = Annotated[
    str | None, typer.Option("--thread", metavar="ID", help="The thread to add to. Default: a new one.")
]
Role = Annotated[str | None, typer.Option(help="observer, operator, developer or admin. Default: the thread's.")]
Variables = Annotated[
    list[str] | None, typer.Option("--var", metavar="NAME=TEXT", help="A variable of the run. Repeatable.")
]


def run(
    app: App,
    message: Message,
    thread: NewThread = None,
    role: Role = None,
    var: Variables = None,
    by: By = None,
    tenant: Tenant = None,
    label: Labels = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Send one message and run the turn."""
    from agent_runtime.cli.session import opened

    with opened(app, db, as_json=as_json) as session:
        session.set_options(role, var, by, tenant, label)
        return exit_code(session.report(session.send(message, thread)).status)


def submit(
    app: App,
    message: Annotated[
        str | None, typer.Argument(metavar="[MESSAGE]", help="As for run. Left out, a resume of --thread is queued.")
    ] = None,
    thread: NewThread = None,
    wait: Annotated[
        float | None, typer.Option(min=0, metavar="SECONDS", help="Wait this long for the run, and print its answer.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Begin no sooner than this, as in 2030-01-07T09:00+01:00.")
    ] = None,
    if_busy: Annotated[str, typer.Option(metavar="WHAT", help="reject, enqueue or interrupt.")] = "reject",
    role: Role = None,
    var: Variables = None,
    by: By = None,
    tenant: Tenant = None,
    label: Labels = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Queue one message for a worker, and print its thread id."""
    from agent_runtime.cli import output
    from agent_runtime.cli.session import opened

    if message is None and (thread is None or role or var or by or tenant or label):
        raise WrongUse("Give a MESSAGE. To queue a resume instead, give --thread, and nothing else about the run.")
    time = parse_time(at, "--at")
    with opened(app, db, as_json=as_json, runs_tools=False) as session:
        session.set_options(role, var, by, tenant, label)
        queued = session.submit(message, thread, at=time, if_busy=if_busy)
        if wait is not None:
            return exit_code(session.report(session.app.runs.wait(queued.thread_id, timeout=wait)).status)
    if as_json:
        output.print_json(data.summary(queued))
    else:
        output.say(output.one_line(queued.thread_id, None))
    return DONE


def chat(
    app: App,
    thread: NewThread = None,
    role: Role = None,
    var: Variables = None,
    by: By = None,
    tenant: Tenant = None,
    label: Labels = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Talk with an agent, deciding its approvals as they come."""
    from agent_runtime.cli.conversation import converse
    from agent_runtime.cli.session import opened

    with opened(app, db, as_json=as_json) as session:
        session.set_options(role, var, by, tenant, label)
        return converse(session, thread)


def resume(app: App, thread: Thread, db: Db = None, as_json: Json = False) -> int:
    """Carry on a run that crashed, stopped, failed or waited."""
    from agent_runtime.cli.session import opened

    with opened(app, db, as_json=as_json) as session:
        return exit_code(session.report(session.send(None, thread)).status)


def recover(app: App, db: Db = None, as_json: Json = False) -> int:
    """Resume the app's crashed runs, and do all that is due: schedules, timers, signals, notices."""
    from agent_runtime.cli import output, reports
    from agent_runtime.cli.session import opened

    with opened(app, db, as_json=as_json) as session:
        recovered = session.app.recover()
    if as_json:
        output.print_json([data.result(run) for run in recovered])
    elif recovered:
        reports.table(recovered)
    else:
        output.say(f"Recovered no runs of {session.app.name!r} in {session.app.runs.location}.")
    codes = {exit_code(run.status) for run in recovered}
    if FAILED in codes:
        return FAILED
    if WAITING in codes:
        return WAITING
    return DONE
