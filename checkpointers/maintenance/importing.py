"""Copying threads in from another database. Each arrives in one transaction, so an import can be run again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from sqlalchemy import Connection, func, select

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import checkpoints
from agent_runtime.checkpointers.db.tables import threads as thread_rows
from agent_runtime.checkpointers.errors import StorageError, ThreadBusy, Unreadable, Unstorable
from agent_runtime.checkpointers.graph import threads
from agent_runtime.checkpointers.maintenance import bundles
from agent_runtime.checkpointers.maintenance.bundles import Bundle
from agent_runtime.checkpointers.runs import assistants, audit, limits, records, schedules, steering
from agent_runtime.checkpointers.runs.states import RunStatus

_TAKEN = "A thread with this id is already here, and did not come from this source. Delete it to import this one."
_DIVERGED = "It has gone on both here and in the source since it was imported. Delete it here to import it again."


@dataclass(frozen=True, slots=True)
class Imported:
    """The threads that were copied, those that were here already, and why each of the rest was not copied."""

    copied: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)


class Source(Protocol):
    def threads(self) -> dict[str, int]: ...

    def stamp(self, thread_id: str) -> str: ...

    def bundle(self, thread_id: str, on_checkpoint: Callable[[], None]) -> Bundle: ...


class _Ours:
    def __init__(self, database: Database) -> None:
        self._database = database

    def threads(self) -> dict[str, int]:
        count = select(func.count()).where(checkpoints.c.thread == thread_rows.c.key).scalar_subquery()
        query = select(thread_rows.c.thread_id, count).order_by(thread_rows.c.key)
        return {row[0]: row[1] for row in self._database.read(lambda connection: connection.execute(query).all())}

    def stamp(self, thread_id: str) -> str:
        database = self._database
        return database.read(lambda connection: bundles.stamp(connection, database, _key(connection, thread_id)))

    def bundle(self, thread_id: str, on_checkpoint: Callable[[], None]) -> Bundle:
        before = self.stamp(thread_id)
        bundle = self._database.read(
            lambda connection: bundles.read(connection, self._database, _key(connection, thread_id))
        )
        run = bundle.run
        is_running = (
            run
            and run["status"] == RunStatus.RUNNING
            and records.get(self._database, thread_id).status != RunStatus.CRASHED
        )
        if is_running or self.stamp(thread_id) != before:
            raise ThreadBusy("It is running in the source. Import again when it has stopped.")
        if run and run["status"] == RunStatus.RUNNING:
            run["lease_seconds"] = 0  # So that it is known to have crashed, on whatever machine it is looked at.
        bundle.drop_spare_pieces()
        return bundle


def _key(connection: Connection, thread_id: str) -> int:
    """0, which no thread has, if it is gone."""
    return threads.find(connection, thread_id) or 0


def import_threads(target: Database, source: Database, on_progress: Callable[[int, int], None]) -> Imported:
    """`on_progress` is told how many checkpoints are done, and of how many."""
    work = [(reader, *thread) for reader in _readers(target, source) for thread in reader.threads().items()]
    total = sum(count for *_, count in work)
    done = 0
    report = Imported()
    seen: set[str] = set()

    def advance() -> None:
        on_progress(next(steps, done), total)

    on_progress(0, total)
    for reader, thread_id, count in work:
        steps = iter(range(done + 1, done + count))
        done += count
        try:
            if thread_id not in seen:  # A source may hold an official thread, and our copy of it, which comes first.
                seen.add(thread_id)
                if _import(target, reader, thread_id, advance):
                    report.copied.append(thread_id)
                else:
                    report.skipped.append(thread_id)
        except (Unreadable, Unstorable, ThreadBusy, ValueError) as error:
            report.failed[thread_id] = str(error)
        on_progress(done, total)
    if source.location != target.location:
        for part in (schedules, assistants, limits, audit):
            part.copy_missing(source, target)
    return report


def copy_to_file(source: Database, thread_ids: Sequence[str], path: Path) -> None:
    """With the runs that they have started. No schedule, limit or audit entry goes with them."""
    target = source.with_same_key(path)
    if target.location == source.location:
        raise ValueError(f"{path} is the database that the runs are in. Give another file.")
    wanted, parents = dict.fromkeys(thread_ids), list(thread_ids)
    while parents:
        parents = [child for child in records.children_of(source, parents) if child not in wanted]
        wanted |= dict.fromkeys(parents)
    try:
        for thread_id in wanted:
            try:
                _import(target, _Ours(source), thread_id, lambda: None)
            except (ThreadBusy, ValueError) as error:
                raise ValueError(f"Thread {thread_id!r} cannot be saved to {path}. {error}") from None
    finally:
        target.close()


def _readers(target: Database, source: Database) -> list[Source]:
    from agent_runtime.checkpointers.maintenance import official  # It imports LangGraph.

    if not source.dialect.exists():
        raise StorageError(f"There is no file {source.location}. Give the path or URL of the database to copy from.")
    readers: list[Source] = []
    if source.location != target.location and source.exists():
        readers.append(_Ours(source))
    theirs = official.find(source)
    if theirs is not None:
        readers.append(theirs)
    if readers:
        return readers
    if source.exists():
        why = "it is the database that is imported into"
    else:
        why = "it has no saver's tables"
    raise StorageError(
        f"There is nothing to import in {source.location}: {why}. "
        "Give the database of an official SQLite or Postgres saver, or another of ours."
    )


def _import(target: Database, reader: Source, thread_id: str, on_checkpoint: Callable[[], None]) -> bool:
    """A thread's origin holds two stamps: of its source, and of the copy as it was made."""
    theirs = reader.stamp(thread_id)

    def is_due(connection: Connection, *, lock: bool = False) -> bool:
        key = threads.find(connection, thread_id, lock=lock)
        if key is None:
            return True
        was_theirs, _, was_ours = (bundles.origin(connection, thread_id) or "").partition(" ")
        if was_theirs == theirs:
            return False
        if lock:
            steering.idle_run(connection, key, thread_id)
        if was_ours != bundles.stamp(connection, target, key):
            raise ValueError(_DIVERGED if was_ours else _TAKEN)
        if lock:
            bundles.remove(connection, [key])
        return True

    def store(connection: Connection) -> None:
        if not is_due(connection, lock=True):
            return
        key = bundles.create(connection, target, thread_id, bundle, theirs)
        if key is None:
            is_due(connection)  # Another import has just brought it, or else this raises.
        else:
            bundles.set_origin(connection, key, f"{theirs} {bundles.stamp(connection, target, key)}")

    if not target.read(is_due):
        return False
    bundle = reader.bundle(thread_id, on_checkpoint)
    target.write(store)
    return True
