"""How far a long job has come: in a notebook's cell, on a terminal, or as a few lines in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agent_runtime.display.live import display
from agent_runtime.registry.notebook import kernel
from agent_runtime.registry.notebook.markup import bare, count, dim, tag

Show = Callable[[int, int], None]  # Given how many are done, and of how many.

_LINES_IN_A_LOG = 4


@contextmanager
def progress_of(job: str, unit: str, *, note: str = "", is_shown: bool = True) -> Iterator[Show]:
    if not is_shown:
        yield lambda done, total: None
    elif kernel.in_notebook():
        yield from _in_a_cell(job, unit, note)
    else:
        if note:
            print(note, file=sys.stderr, flush=True)
        if sys.stderr.isatty():
            yield from _on_a_terminal(job, unit)
        else:
            yield _in_a_log(job, unit)


def _in_words(job: str, unit: str, done: int, total: int) -> str:
    return f"{job}: {done:,} of {count(total, unit)}"


def _in_a_cell(job: str, unit: str, note: str) -> Iterator[Show]:
    def bundle(text: str, bar: object = None) -> dict[str, str]:
        warning = tag("div", note, kind="note warn") if note else None
        return {"text/html": bare(warning, bar, dim(text)), "text/plain": f"{text} {note}".strip()}

    def show(done: int, total: int) -> None:
        bar = tag("progress", value=str(done), max=str(total))
        handle.update(bundle(_in_words(job, unit, done, total), bar), raw=True)

    handle = display(bundle(f"{job}: starting"), raw=True, display_id=True)
    try:
        yield show
    finally:
        handle.update({"text/html": "", "text/plain": ""}, raw=True)


def _on_a_terminal(job: str, unit: str) -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (job, BarColumn(), MofNCompleteColumn(), f"{unit}s", TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _in_a_log(job: str, unit: str) -> Show:
    def show(done: int, total: int) -> None:
        if done < total and done % -(-total // _LINES_IN_A_LOG) == 0:
            print(_in_words(job, unit, done, total), file=sys.stderr, flush=True)

    return show
