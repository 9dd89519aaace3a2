"""Keeping the runs of an app out of its real database, during an evaluation or while an app is only looked at."""

from collections.abc import Iterator
from contextlib import contextmanager

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.context.stand_ins import Rehearsal
from agent_runtime.journal.run_journal import find_journal

_for_this_process: list[Database] = []


def current() -> Rehearsal | None:
    journal = find_journal()
    return journal.program.rehearsal if journal else None


def scratch_database() -> Database | None:
    """That which every app is to use here, in place of its own."""
    journal = find_journal()
    if journal and journal.program.rehearsal:
        return journal.lease.database
    return next(iter(_for_this_process), None)


@contextmanager
def writing_nothing() -> Iterator[None]:
    """Around the loading of an app's file, which may define schedules."""
    _for_this_process.append(Database(":memory:"))
    try:
        yield
    finally:
        _for_this_process.pop()
