"""Removing threads, and old checkpoints of threads. A thread changes in one transaction, or not at all."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection, func, select

from agent_runtime.checkpointers.db import word_index
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.migrations import for_format
from agent_runtime.checkpointers.db.tables import checkpoints, pieces, runs, threads, writes
from agent_runtime.checkpointers.errors import ThreadBusy, Unreadable
from agent_runtime.checkpointers.graph import plain_threads
from agent_runtime.checkpointers.graph.threads import find
from agent_runtime.checkpointers.maintenance import bundles
from agent_runtime.checkpointers.maintenance.lineage import Lineage, Node
from agent_runtime.checkpointers.runs import audit, limits, notices, run_rows, steering, thread_details, timeline
from agent_runtime.checkpointers.runs.actors import NOBODY, Actor
from agent_runtime.checkpointers.runs.states import RunMove, RunStatus

Choice = Callable[[Lineage], set[Node]]  # The checkpoints to keep.

_THREADS_AT_ONCE = 25
_ROWS_AT_ONCE = 2000
_PAUSE_SECONDS = 0.01  # Between transactions, so that another process's run gets SQLite's lock.
_TRIES = 5

_log = logging.getLogger("agent_runtime.checkpointers")

_THREADS = (
    select(threads.c.key, threads.c.thread_id, runs.c.status, runs.c.parent_id, runs.c.updated_at, Now().label("now"))
    .outerjoin(runs, runs.c.thread == threads.c.key)
    .order_by(threads.c.key)
)


@dataclass(frozen=True, slots=True)
class Pruned:
    """The threads that were deleted or shortened, the checkpoints that went, and the threads left as unfinished."""

    threads: list[str]
    checkpoints: int
    spared: list[str]


def delete(database: Database, thread_id: str, actor: Actor = NOBODY, *, if_outlived: bool = False) -> bool:
    """False if there is no such thread, or if it was to have outlived its time, and has been used since."""
    seen = []

    def work(connection: Connection) -> None:
        key = find(connection, thread_id, lock=True)
        if key is None:
            return
        if actor.tenant is not None and thread_details.for_first_run(connection, key)[0] != actor.tenant:
            run_rows.lock_existing(connection, database, thread_id, actor)
        run = steering.idle_run(connection, key, thread_id)
        if if_outlived and not thread_details.has_outlived(connection, key):
            return
        seen.append(key)
        if run is not None:
            parent = _unfinished_ancestor(connection, database, run.parent_id)
            if parent is not None:
                raise ThreadBusy(
                    f"Thread {thread_id!r} was started by {parent!r}, which is unfinished and would start it again. "
                    "Finish or delete that one first."
                )
            audit.note(connection, "delete", actor, thread_id, run.tenant)
        bundles.remove(connection, [key])
        word_index.drop_removed_words(connection)

    if database.exists():
        database.write(work)
    if seen and not if_outlived:
        database.give_back_disk(thoroughly=False)
    return bool(seen)


def prune(database: Database, *, age: float | None, keep: int | None, dry_run: bool, actor: Actor) -> Pruned:
    """Finished threads that have been idle for `age` seconds are deleted, or with `keep` shortened."""
    pruned: list[str] = []
    spared: list[str] = []
    removed = 0
    for keys in _pages(database):
        due, unfinished = database.read(partial(_survey, database=database, keys=keys, age=age))
        spared += unfinished
        if keep is None:
            spared += [due.pop(key) for key in notices.threads_with_any(database, list(due))]
            counts = _delete_all(database, due, age, dry_run, actor)
        else:
            counts = _shorten_all(database, due, keep, age, dry_run)
        pruned += counts
        removed += sum(counts.values())
        if counts and not dry_run:
            time.sleep(_PAUSE_SECONDS)
    if not dry_run:  # Even if nothing went: an earlier prune may have been killed before this.
        limits.prune(database)
        if database.exists():
            database.write(word_index.drop_removed_words)
        database.give_back_disk(thoroughly=True)
    return Pruned(pruned, removed, spared)


def shorten(database: Database, thread_id: str, choose: Choice) -> None:
    """Remove checkpoints from any thread that is not running."""
    for _ in range(_TRIES):
        key = database.read(lambda connection: find(connection, thread_id))
        if key is None:
            return
        with database.about(thread_id):
            plan = _Plan(database, key, choose)
        if not plan.checkpoints or database.write(partial(plan.apply, thread_id=thread_id)):
            return
    raise ThreadBusy(f"Thread {thread_id!r} is being written to. Prune it when its graph has stopped.")


def roll_back(connection: Connection, database: Database, thread_id: str, turn: int, actor: Actor) -> None:
    """Take the newest turn out of a cancelled run's state. It may have come to its end before it could stop.

    `connection` is that of `Database.atomically`.
    """
    run = run_rows.lock_existing(connection, database, thread_id, actor)
    if run.turn != turn or run.status not in RunMove.ROLL_BACK.sources:
        raise ThreadBusy(f"Thread {thread_id!r} has gone on since, so that run cannot be rolled back.")
    earlier = [change for change in timeline.changes(database, run.thread) if change.turn < turn]
    shorten(database, thread_id, lambda lineage: {node for node in lineage.nodes if (node.row["turn"] or 0) < turn})
    run_rows.update(connection, run.thread, applied_turn=turn, result=None)
    audit.note(connection, "roll_back", actor, thread_id, run.tenant, turn=turn)
    if not earlier or earlier[-1].status == RunStatus.COMPLETED:
        run_rows.update(connection, run.thread, status=RunMove.ROLL_BACK.target, reason=None)
        timeline.note(connection, run.thread, turn, RunMove.ROLL_BACK.target)


class _Plan:
    """What to remove from a thread. It is worked out with no lock held, and applied only if nothing has changed."""

    def __init__(self, database: Database, key: int, choose: Choice) -> None:
        self._database = database
        self._key = key
        self._stamp, bundle = database.read(
            lambda connection: (bundles.stamp(connection, database, key), bundles.read(connection, database, key))
        )
        lineage = Lineage(bundle.rows[checkpoints])
        kept = lineage.with_needs(choose(lineage))
        gone = {node.place for node in lineage.nodes if node not in kept}
        self.checkpoints = [node.row["seq"] for node in lineage.nodes if node not in kept]
        self._orphans = [node.row["seq"] for node in kept if (node.row["ns"], node.row["parent_id"]) in gone]
        self._writes = [row["seq"] for row in bundle.rows[writes] if (row["ns"], row["checkpoint_id"]) in gone]
        bundle.rows[checkpoints] = [node.row for node in kept]
        bundle.rows[writes] = [row for row in bundle.rows[writes] if (row["ns"], row["checkpoint_id"]) not in gone]
        self._pieces: list[bytes] = []
        if gone:
            stored = {row["digest"] for row in bundle.rows[pieces]}
            self._pieces = list(stored - bundle.needed_pieces())

    def apply(self, connection: Connection, thread_id: str) -> bool:
        key = self._key
        if find(connection, thread_id, lock=True) != key:
            return False
        run = steering.idle_run(connection, key, thread_id)
        if bundles.stamp(connection, self._database, key) != self._stamp:
            return False
        for column, values in (
            (checkpoints.c.seq, self.checkpoints),
            (writes.c.seq, self._writes),
            (pieces.c.digest, self._pieces),
        ):
            for some in _in_batches(values):
                connection.execute(column.table.delete().where(column.table.c.thread == key, column.in_(some)))
        for some in _in_batches(self._orphans):
            connection.execute(checkpoints.update().where(checkpoints.c.seq.in_(some)).values(parent_id=None))
        # Whoever remembers having stored a piece must not point at it now: a saver, or a frozen runner that wakes.
        connection.execute(threads.update().where(threads.c.key == key).values(revision=threads.c.revision + 1))
        if run is not None:
            connection.execute(runs.update().where(runs.c.thread == key).values(token=""))
        return True


def _delete_all(
    database: Database, due: dict[int, str], age: float | None, dry_run: bool, actor: Actor
) -> dict[str, int]:
    """How many checkpoints each deleted thread had, by its id."""
    if not due:
        return {}
    work = partial(_delete_due, database=database, keys=list(due), age=age, dry_run=dry_run, actor=actor)
    if dry_run:
        return database.read(work)
    return database.write(work)


def _shorten_all(
    database: Database, due: dict[int, str], keep: int, age: float | None, dry_run: bool
) -> dict[str, int]:
    """How many checkpoints each shortened thread lost, by its id."""
    counts = {}
    for key, thread_id in due.items():
        try:
            count = _shorten(database, key, thread_id, lambda lineage: lineage.newest(keep), age, dry_run)
        except Unreadable as error:
            _log.warning("Thread %r was not pruned: %s", thread_id, error, extra={"thread_id": thread_id})
            continue
        if count:
            counts[thread_id] = count
    return counts


def _shorten(database: Database, key: int, thread_id: str, choose: Choice, age: float | None, dry_run: bool) -> int:
    def work(connection: Connection) -> bool:
        return bool(_lock_due(connection, database, [key], age)) and plan.apply(connection, thread_id)

    plan = _Plan(database, key, choose)
    if not plan.checkpoints:
        return 0
    if dry_run or database.write(work):
        return len(plan.checkpoints)
    return 0


def _pages(database: Database) -> Iterator[list[int]]:
    query = select(threads.c.key).order_by(threads.c.key).limit(_THREADS_AT_ONCE)

    def after(key: int) -> list[int]:
        return database.read(lambda connection: list(connection.scalars(query.where(threads.c.key > key))))

    if not database.exists():
        return
    keys = after(0)
    while keys:
        yield keys
        keys = after(keys[-1])


def _survey(
    connection: Connection, database: Database, keys: list[int], age: float | None
) -> tuple[dict[int, str], list[str]]:
    """Of the threads that are old enough, those that are finished, by key, and the ids of the rest."""
    due: dict[int, str] = {}
    unfinished: list[str] = []
    for row in connection.execute(for_format(_THREADS, database.format).where(threads.c.key.in_(keys))).all():
        try:
            if age is not None and not _is_older(connection, row, row.now - age):
                continue
            if _is_finished(connection, database, row):
                due[row.key] = row.thread_id
            else:
                unfinished.append(row.thread_id)
        except Unreadable as error:
            _log.warning("Thread %r was not pruned: %s", row.thread_id, error, extra={"thread_id": row.thread_id})
    return due, unfinished


def _is_older(connection: Connection, row: Any, limit: float) -> bool:
    if row.status is not None and row.updated_at > limit:
        return False
    saved_at = plain_threads.saved_at(connection, row.key, last=True)  # A graph may have gone on without the run.
    if saved_at is None:
        return row.status is not None
    return saved_at <= limit


def _is_finished(connection: Connection, database: Database, row: Any) -> bool:
    if (
        row.status not in (None, RunStatus.COMPLETED)
        or _unfinished_ancestor(connection, database, row.parent_id) is not None
    ):
        return False
    head = plain_threads.head(connection, row.key)  # A graph may have gone on without the run.
    return head is None or head.turn is not None or head.standing == "finished"


def _unfinished_ancestor(connection: Connection, database: Database, thread_id: str | None) -> str | None:
    """A run that is carried on looks for the runs that it had started, and starts anew any that are gone."""
    seen = set()
    while thread_id is not None and thread_id not in seen:
        seen.add(thread_id)
        row = connection.execute(for_format(_THREADS, database.format).where(threads.c.thread_id == thread_id)).first()
        if row is None:
            return None
        if row.status not in (None, RunStatus.COMPLETED):
            return thread_id
        thread_id = row.parent_id
    return None


def _lock_due(connection: Connection, database: Database, keys: list[int], age: float | None) -> dict[int, str]:
    """Looked at again under their locks, since a thread may have been taken up meanwhile."""
    connection.execute(select(threads.c.key).where(threads.c.key.in_(keys)).order_by(threads.c.key).with_for_update())
    connection.execute(select(runs.c.thread).where(runs.c.thread.in_(keys)).order_by(runs.c.thread).with_for_update())
    due, _ = _survey(connection, database, keys, age)
    return due


def _delete_due(
    connection: Connection, database: Database, keys: list[int], age: float | None, dry_run: bool, actor: Actor
) -> dict[str, int]:
    if dry_run:
        due, _ = _survey(connection, database, keys, age)
    else:
        due = _lock_due(connection, database, keys, age)
    query = select(checkpoints.c.thread, func.count()).where(checkpoints.c.thread.in_(due))
    counts = {key: count for key, count in connection.execute(query.group_by(checkpoints.c.thread))}  # noqa: C416
    if not dry_run:
        for key, tenant in connection.execute(select(runs.c.thread, runs.c.tenant).where(runs.c.thread.in_(due))).all():
            audit.note(connection, "delete", actor, due[key], tenant, pruned=True)
        bundles.remove(connection, list(due))
    return {thread_id: counts.get(key, 0) for key, thread_id in due.items()}


def _in_batches(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (values[start : start + _ROWS_AT_ONCE] for start in range(0, len(values), _ROWS_AT_ONCE))
