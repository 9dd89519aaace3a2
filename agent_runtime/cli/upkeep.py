"""The commands that copy and remove threads."""

import os
import re
import shlex
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from agent_runtime.cli.inspecting import location_to_name, report
from agent_runtime.cli.options import DONE, FAILED, By, Db, Json, Thread, WrongUse, db_option
from agent_runtime.display import data, local

if TYPE_CHECKING:
    from agent_runtime import Runs

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_UNFINISHED = ("queued", "waiting", "crashed", "stopped", "failed")
_SHOWN = 20


def fork(
    source: Thread,
    at: Annotated[
        str | None,
        typer.Option(
            metavar="CHECKPOINT", help="An id or step from `show --checkpoints`. Default: the newest checkpoint."
        ),
    ] = None,
    thread: Annotated[str | None, typer.Option(metavar="ID", help="The new thread's id. Default: a new one.")] = None,
    by: By = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Start a new thread from a checkpoint of another."""
    from agent_runtime import Runs
    from agent_runtime.cli import output
    from agent_runtime.finding import step_or_id

    store = Runs(db)
    run = store.fork(source, at=step_or_id(at), thread_id=thread, by=by or local.user_name())
    return report(store, run, f"Made thread {output.one_line(run.thread_id, None)}.", as_json=as_json)


def delete(thread: Thread, by: By = None, db: Db = None, as_json: Json = False) -> int:
    """Remove all that is stored of a thread."""
    from agent_runtime import Runs
    from agent_runtime.cli import output

    Runs(db).delete(thread, by=by or local.user_name())
    if as_json:
        output.print_json({"deleted": thread})
    else:
        output.say(f"Deleted thread {output.one_line(thread, None)}.")
    return DONE


def prune(
    older_than: Annotated[
        str | None, typer.Option(metavar="AGE", help="Only threads idle for this long, such as 30d, 12h or 2w.")
    ] = None,
    keep_last: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Keep each thread, with its newest N checkpoints.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would go, and change nothing.")] = False,
    audit: Annotated[bool, typer.Option("--audit", help="Remove the audit trail of deleted threads too.")] = False,
    by: By = None,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Delete old finished threads, or their old checkpoints."""
    from agent_runtime import Runs
    from agent_runtime.cli import output

    if older_than is None and keep_last is None:
        raise WrongUse("Say what to prune: --older-than 30d, --keep-last 10, or both.")
    store = Runs(db)
    age = None if older_than is None else _age(older_than)
    pruned = store.prune(older_than=age, keep_last=keep_last, dry_run=dry_run, audit=audit, by=by or local.user_name())
    if as_json:
        output.print_json(data.plain(pruned) | {"dry_run": dry_run})
        return DONE
    threads = output.count(len(pruned.threads), "thread")
    checkpoints = output.count(pruned.checkpoints, "checkpoint")
    if not pruned.threads:
        output.say(f"Nothing to prune in {store.location}.")
    elif keep_last is None:
        verb = "Would delete" if dry_run else "Deleted"
        output.say(f"{verb} {threads}, with {checkpoints}: {_some(pruned.threads)}")
    else:
        verb = "Would remove" if dry_run else "Removed"
        output.say(f"{verb} {checkpoints} from {threads}: {_some(pruned.threads)}")
    if pruned.spared:
        output.say(f"Spared {output.count(len(pruned.spared), 'unfinished thread')}: {_some(pruned.spared)}")
    return DONE


def import_threads(
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="The SQLite path or postgresql:// URL to copy from.", show_default=False),
    ],
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Copy threads in from an official saver's database, or another of ours."""
    from agent_runtime import Runs
    from agent_runtime.cli import output
    from agent_runtime.display.progress import progress_of

    store = Runs(db)
    with progress_of("Importing", "checkpoint", is_shown=output.err.is_terminal) as advance:
        done = store.import_threads(source, source_key=os.environ.get("AGENT_RUNTIME_SOURCE_KEY"), on_progress=advance)
    code = FAILED if done.failed else DONE
    if as_json:
        output.print_json(done)
        return code
    summary = f"Copied {output.count(len(done.copied), 'thread')} into {store.location}"
    if done.copied:
        output.say(f"{summary}: {_some(done.copied)}")
    else:
        output.say(f"{summary}.")
    if done.skipped:
        output.say(f"Skipped {output.count(len(done.skipped), 'thread')} that had been copied before.")
    for thread_id, reason in done.failed.items():
        output.note(f"Not copied: {output.one_line(thread_id, None)}. {reason}", "red")
    unfinished = _unfinished_among(store, set(done.copied))
    if unfinished:
        output.note(
            f"Unfinished here and in the source: {_some(unfinished)}. If both go on, both make the next call, "
            "so delete each from the database that you leave.",
            "yellow",
        )
    if done.copied and not done.copied[-1].startswith("-"):
        where = db_option(location_to_name(store))
        if not store.list(limit=1):
            output.say("They have no journal, so `runs` lists one only once an Agent or Workflow has carried it on.")
        output.say("Look at one with:")
        output.say(f"  agent-runtime show {output.one_line(shlex.quote(done.copied[-1]), None)}{where}", "cyan")
    return code


def _unfinished_among(store: "Runs", thread_ids: set[str]) -> list[str]:
    if not thread_ids:
        return []
    unfinished = []
    for status in _UNFINISHED:
        unfinished += [run.thread_id for run in store.list(status=status) if run.thread_id in thread_ids]
    return unfinished


def _age(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([a-z]+)", text.strip().lower())
    if found:
        number, typed_unit = found.groups()
        unit = _UNITS.get(typed_unit[0], "")
        if unit.startswith(typed_unit) and typed_unit != "m":  # It could as well mean months.
            return timedelta(**{unit: float(number)})
    raise WrongUse(f"--older-than takes a number and a unit (s, min, h, d or w), such as 30d, not {text!r}.")


def _some(thread_ids: list[str]) -> str:
    from agent_runtime.cli.output import one_line

    text = ", ".join(one_line(thread_id, None) for thread_id in thread_ids[:_SHOWN])
    if len(thread_ids) > _SHOWN:
        text += f", and {len(thread_ids) - _SHOWN:,} more (--json lists all)"
    return text
