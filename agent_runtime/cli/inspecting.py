"""The commands that need only the database."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent_runtime.cli.options import DONE, By, Db, Json, Labels, Tenant, Thread, parse_json, parse_time
from agent_runtime.display import data, local

if TYPE_CHECKING:
    from agent_runtime import Run, Runs

Time = Annotated[str | None, typer.Option(metavar="TIME", help="As in 2030-01-07T09:00+01:00.")]


def runs(
    status: Annotated[
        str | None, typer.Option(help="queued, running, waiting, crashed, stopped, failed or completed.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most runs to list.")] = 100,
    before: Annotated[str | None, typer.Option(metavar="THREAD", help="List the runs older than this one.")] = None,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Words of its messages, arguments or labels.")
    ] = None,
    label: Labels = None,
    tenant: Tenant = None,
    created_after: Time = None,
    created_before: Time = None,
    updated_after: Time = None,
    updated_before: Time = None,
    save: Annotated[str | None, typer.Option(metavar="FILE", help="Also copy them into a file, for evaluate.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """List runs, newest first."""
    from agent_runtime import Runs
    from agent_runtime.cli import output, reports
    from agent_runtime.finding import labels_in

    store = Runs(db)
    wanted: dict[str, Any] = {
        "search": search,
        "labels": labels_in(label or ()),
        "tenant": tenant,
        "created_after": parse_time(created_after, "--created-after"),
        "created_before": parse_time(created_before, "--created-before"),
        "updated_after": parse_time(updated_after, "--updated-after"),
        "updated_before": parse_time(updated_before, "--updated-before"),
    }
    found = store.list(status=status, limit=limit + 1, before=before, **wanted)
    if as_json:
        output.print_json([data.summary(run) for run in found[:limit]])
    elif found:
        reports.table(found[:limit])
    elif any(wanted.values()):
        output.say(f"No run in {store.location} matches.")
    elif status:
        output.say(f"No {status} runs in {store.location}.")
    else:
        output.say(f"No runs in {store.location}.")
    if save is not None:
        store.save(found[:limit], save)
        output.note(f"Saved {len(found[:limit])} to {save}.")
    if len(found) > limit:
        output.note(f"There are more. Add --before {found[limit - 1].thread_id}, or a larger --limit.")
    return DONE


def show(
    thread: Thread,
    checkpoints: Annotated[
        bool, typer.Option("--checkpoints", help="List its checkpoints instead, to fork from one.")
    ] = False,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Show a run, what it waits for, and how to move it on."""
    from agent_runtime import Runs
    from agent_runtime.cli import output, reports

    store = Runs(db)
    run = store.get(thread)
    if as_json:
        output.print_json(data.in_full(run))
        return DONE
    if checkpoints:
        reports.checkpoints(run)
        return DONE
    reports.in_full(run)
    if run.status not in ("completed", "running"):
        output.say("")
        reports.next_steps(run, output.say, app=None, location=location_to_name(store))
    return DONE


def decide(
    thread: Thread,
    pending: Annotated[str, typer.Argument(metavar="PENDING", help="The id that `show` prints.")],
    action: Annotated[str, typer.Argument(metavar="ACTION", help="approve, reject, retry, resolve or answer.")],
    value: Annotated[
        str | None,
        typer.Option(metavar="JSON", help="Edited arguments, a note, the result that you found, or the answer."),
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who decides. Default: your user name.")] = None,
    role: Annotated[str | None, typer.Option(help="Your role, for an approval that asks for one.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Approve, reject, settle or answer what a run waits for."""
    from agent_runtime import Runs
    from agent_runtime.cli.options import WrongUse
    from agent_runtime.principals import unchecked

    if value is None and action in ("resolve", "answer"):
        raise WrongUse(f"{action} needs --value, as JSON. For no value, write --value null.")
    store = Runs(db)
    parsed = None if value is None else parse_json(value, "--value")
    run = store.decide(thread, pending, action, value=parsed, by=unchecked(by or local.user_name(), role=role))
    return report(store, run, f"Recorded: {action}.", as_json=as_json)


def cancel(thread: Thread, by: By = None, db: Db = None, as_json: Json = False) -> int:
    """Stop a run, wherever it is running."""
    from agent_runtime import Runs

    store = Runs(db)
    turn = store.get(thread).turn
    run = store.cancel(thread, by=by or local.user_name())
    if run.turn > turn:
        return report(store, run, "It is stopped, and an enqueued message has the next turn.", as_json=as_json)
    said = {"running": "It will stop once its running tools are saved.", "completed": "It is already completed."}
    return report(store, run, said.get(run.status, "It is stopped."), as_json=as_json)


def location_to_name(store: "Runs") -> str | None:
    """The database for a suggested command, unless it is the one that the command would use anyway."""
    from agent_runtime import Runs
    from agent_runtime.checkpointers import StorageError

    try:
        default = Runs().location
    except StorageError:
        return store.location
    if store.location == default:
        return None
    return store.location


def report(store: "Runs", run: "Run", text: str, *, as_json: bool) -> int:
    from agent_runtime.cli import output, reports

    if as_json:
        output.print_json(data.summary(run))
    else:
        output.say(text)
        reports.next_steps(run, output.say, app=None, location=location_to_name(store))
    return DONE
