"""The commands that try an app before it is trusted: crash-test, evaluate and check."""

import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer

from agent_runtime.cli.options import DONE, FAILED, App, Db, Json, Labels, WrongUse, parse_json, parse_pairs
from agent_runtime.cli.running import Message, Role, Variables

_FUNCTION = "NAME in the app's file, or file.py:NAME."


def crash_test(
    app: App,
    message: Message,
    effects: Annotated[str, typer.Option(metavar="FUNCTION", help=f"Reads what the app has done. {_FUNCTION}")],
    reset: Annotated[str, typer.Option(metavar="FUNCTION", help=f"Undoes what the app has done. {_FUNCTION}")],
    sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="Try only this many points.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Chooses the points of a sample.")] = None,
    only: Annotated[str | None, typer.Option(metavar="POINT", help="Try only this point.")] = None,
    answer: Annotated[
        list[str] | None, typer.Option(metavar="JSON", help="The answer to the run's next question. Repeatable.")
    ] = None,
    signal: Annotated[
        list[str] | None, typer.Option(metavar="NAME=JSON", help="A signal that the run waits for. Repeatable.")
    ] = None,
    replies: Annotated[
        str | None, typer.Option(metavar="FILE", help="Keeps the replies of models for the next crash test.")
    ] = None,
    role: Role = None,
    var: Variables = None,
    as_json: Json = False,
) -> int:
    """Kill the app at every point of one run, and report what is repeated or lost. Its tools really run."""
    from agent_runtime import testing
    from agent_runtime.cli import apps, output
    from agent_runtime.display.crash_report import report_text

    signals = parse_pairs(signal, "--signal takes NAME=JSON.")
    with apps.only_to_look(None) as loader:
        report = testing.crash_test(
            app,
            apps.input_for(loader.app(app), message),
            effects=apps.function(loader, effects, app),
            reset=apps.function(loader, reset, app),
            sample=sample,
            seed=seed,
            only=only,
            answers=[parse_json(text, "--answer") for text in answer or ()],
            signals={name: parse_json(text, "The value of --signal") for name, text in signals.items()},
            replies=replies,
            variables=parse_pairs(var, "--var takes NAME=TEXT.") or None,
            role=role,
        )
    if as_json:
        output.print_json({"ok": report.ok, "trials": report.rows(), "notes": report.notes})
    else:
        output.say(report_text(report, "--only {}"))
    return DONE if report.ok else FAILED


def evaluate(
    app: App,
    suite: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="Runs saved by runs --save. Default: the app's newest.")
    ] = None,
    thread: Annotated[list[str] | None, typer.Option(metavar="ID", help="A run to evaluate. Repeatable.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many of the newest. Default: 50.")] = None,
    label: Labels = None,
    check: Annotated[
        list[str] | None, typer.Option(metavar="FUNCTION", help=f"Judges each new run. {_FUNCTION} Repeatable.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="TOOL.ARGUMENT", help="An argument that only holds words. Repeatable.")
    ] = None,
    live_reads: Annotated[
        bool, typer.Option("--live-reads", help="Let a read_only tool run where no such call was recorded.")
    ] = False,
    concurrency: Annotated[int, typer.Option(min=1, metavar="N", help="How many runs go side by side.")] = 8,
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Give recorded runs to the app, and exit 1 if it would write differently. No tool that writes is run."""
    from agent_runtime.cli import apps, output
    from agent_runtime.display.evaluation_report import evaluation_text
    from agent_runtime.finding import labels_in

    if sum(map(bool, (suite, thread, limit or label))) > 1 or (suite and db):
        raise WrongUse(
            "Choose the runs in one way: by a FILE, or from a database by --thread or by --limit and --label."
        )
    with apps.only_to_look(db) as loader:
        candidate = loader.app(app)
        checks = {name.rpartition(":")[2]: apps.function(loader, name, app) for name in check or ()}
    if len(checks) < len(check or ()):
        raise WrongUse("Two checks have the same name. Rename one.")
    runs: Any = suite or thread
    if not runs:
        wanted = labels_in(label or ())
        runs = candidate.runs.list(status="completed", name=candidate.name, labels=wanted, limit=limit or 50)
        if not runs:
            raise WrongUse(f"{candidate.runs.location} has no such completed runs of {candidate.name!r} to evaluate.")
    with redirect_stdout(sys.stderr):
        result = candidate.evaluate(
            runs, checks=checks, ignore=ignore or (), live_reads=live_reads, concurrency=concurrency
        )
    if as_json:
        output.print_json({"ok": result.ok, "counts": result.counts, "runs": result.rows()})
    else:
        output.say(evaluation_text(result, None))
    return DONE if result.ok else FAILED


def check(
    app: Annotated[list[str], typer.Argument(metavar="APP...", help="The code that is to be deployed.")],
    db: Db = None,
    as_json: Json = False,
) -> int:
    """Say which unfinished runs could not go on under this code, and exit 1 if there are any. It changes nothing."""
    from agent_runtime import deploy_check
    from agent_runtime.cli import apps, output

    with apps.only_to_look(db) as loader:
        loaded = [one.app for reference in app for one in loader.served(reference)]
    with redirect_stdout(sys.stderr):
        found = deploy_check.check(loaded)
    if as_json:
        output.print_json(found)
        return FAILED if found.blocked else DONE
    for run in found.blocked:
        output.say(f"Thread {output.one_line(run.thread_id, None)} ({output.one_line(run.name)}, {run.status})", "bold")
        for problem in run.problems:
            output.say(f"  {output.one_line(problem, 1000)}")
    runs = f"{output.count(found.checked, 'unfinished run')} in {loaded[0].runs.location}"
    if found.blocked:
        output.say(f"Of {runs}, {len(found.blocked):,} could not go on under this code.", "red")
    else:
        output.say(f"Checked {runs}. None is held up by this code.", "green")
    for name, number in found.of_other_apps.items():
        output.note(
            f"Not checked: {output.count(number, 'unfinished run')} of {name!r}. Give that app too, unless it "
            "is made inside a handler. If it has been renamed, they go on only under their old name.",
            "yellow",
        )
    return FAILED if found.blocked else DONE
