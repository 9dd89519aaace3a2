"""Looking at runs and steering them, from any process."""

import builtins
import os
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from sqlalchemy import URL, Engine

from agent_runtime import events, principals, schedules
from agent_runtime.checkpointers.db.database import Database, HasDatabase, Target, database_of
from agent_runtime.checkpointers.maintenance import forks, importing, pruning
from agent_runtime.checkpointers.maintenance.importing import Imported
from agent_runtime.checkpointers.maintenance.pruning import Pruned
from agent_runtime.checkpointers.runs import audit as audit_trail
from agent_runtime.checkpointers.runs import figures, notices, records, signals, steering
from agent_runtime.checkpointers.runs import schedules as schedule_records
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.search import Filter, conditions
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.display.hook import RunList
from agent_runtime.errors import NotAllowed
from agent_runtime.events import Event
from agent_runtime.finding import as_entry, checked_labels, seconds_or_none
from agent_runtime.notices.notice import as_notice
from agent_runtime.principals import By, actor_of
from agent_runtime.registry.calling.waits import checked_name
from agent_runtime.registry.definition.roles import role_name
from agent_runtime.registry.schema.data import NotData, plain
from agent_runtime.run import STATUSES, Run, as_run, decide, get_run, stored
from agent_runtime.values import AuditEntry, Checkpoint, Notice, Schedule, thread_of

if TYPE_CHECKING:
    from agent_runtime.checkpointers.saver import Checkpointer

Storage: TypeAlias = "Checkpointer | Database | Target | None"

MAX_SIGNAL_SIZE = 1_000_000
MAX_SIGNAL_DEPTH = 64


class Runs(HasDatabase):
    """The runs in a database. Needs none of the code that made them.

    `checkpointer` is a saver, a path, a URL or an Engine. Left out, it is $AGENT_RUNTIME_DB or .agent_runtime/runs.db.
    """

    def __init__(self, checkpointer: Storage = None) -> None:
        self._database = database_of(checkpointer)

    @property
    def location(self) -> str:
        """The database's path or URL, without its password."""
        return self._database.location

    def list(
        self,
        *,
        status: str | None = None,
        name: str | None = None,
        pending: bool = False,
        limit: int | None = None,
        before: Run | str | None = None,
        oldest_first: bool = False,
        labels: Mapping[str, str] | None = None,
        search: str | None = None,
        tenant: str | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        updated_after: datetime | None = None,
        updated_before: datetime | None = None,
    ) -> RunList[Run]:
        """Newest thread first. For the next page, pass the last run of this one, or its thread id, as `before`.

        `pending` keeps only the runs that have something to decide. That includes a stopped or failed run
        that holds a call of unknown outcome, but no run that waits only for a time or a signal.

        `search` keeps those that have all of its words in their inputs, their calls' arguments or their labels.
        """
        if status is not None and status not in STATUSES:
            raise ValueError(f"{status!r} is not a status. Use one of: {', '.join(STATUSES)}.")
        if limit is not None and limit < 0:
            raise ValueError(f"The limit must be 0 or more, not {limit}.")
        if isinstance(before, str):
            before = self.get(before)
        before_key = None
        if before:
            _, before_record = stored(before)
            before_key = before_record.key
        if not isinstance(search, str | None):
            raise TypeError(f"search takes words as text, not {type(search).__name__}.")
        wanted = Filter(
            tenant=_checked_tenant(tenant),
            labels=checked_labels(labels),
            text=search,
            created_after=seconds_or_none(created_after, "created_after"),
            created_before=seconds_or_none(created_before, "created_before"),
            updated_after=seconds_or_none(updated_after, "updated_after"),
            updated_before=seconds_or_none(updated_before, "updated_before"),
        )
        found = records.in_order(
            self._database,
            status=status,
            name=name,
            before=before_key,
            page=limit,
            oldest_first=oldest_first,
            pending=pending,
            where=conditions(self._database, wanted),
        )
        return RunList(as_run(self._database, record) for record in islice(found, limit))

    def get(self, thread_id: str) -> Run:
        """The thread's run. Raises `UnknownThread`."""
        return get_run(self._database, thread_of(thread_id))

    def events(self, thread_id: str, *, after: int | None = None, limit: int | None = None) -> builtins.list[Event]:
        """The thread's stored events, oldest first: all but tokens. Their ids count from 1, with no gaps."""
        _check_counts(after=after, limit=limit)
        return events.stored(self._database, thread_of(thread_id), after or 0, limit)

    def wait(self, thread_id: str, *, timeout: float | None = None) -> Run:
        """The run, once it needs no runner: it is completed, failed or stopped, or waits for something yet to come.

        A crashed run is returned too, unless it was submitted, in which case a worker will take it up.
        Raises `TimeoutError` after `timeout` seconds, and the run goes on.
        """
        began = time.monotonic()
        pause = 0.01
        while True:
            run = self.get(thread_id)
            is_due = run.status == RunStatus.CRASHED or stored(run)[1].is_due
            awaits_a_worker = run.status == RunStatus.QUEUED or (is_due and run.submitted)
            if run.status != RunStatus.RUNNING and not awaits_a_worker:
                return run
            left = pause
            if timeout is not None:
                left = began + timeout - time.monotonic()
            if left <= 0:
                message = f"Thread {run.thread_id!r} is still {run.status} after {timeout:g} s."
                if awaits_a_worker:
                    message += " Is a worker or a server running for it?"
                raise TimeoutError(message)
            time.sleep(min(pause, left))
            pause = min(pause * 1.5, 0.5)

    def decide(self, thread_id: str, pending_id: str, action: str, *, value: Any = None, by: By = None) -> Run:
        """Record a decision on one of `run.pending`. Raises `InvalidDecision`.

        `resume` then acts on it. A run that was submitted is queued again.
        """
        return decide(self._database, thread_of(thread_id), pending_id, action, value=value, by=by)

    def signal(
        self, thread_id: str, name: str, value: Any = None, *, request_id: str | None = None, by: By = None
    ) -> Run:
        """Send a signal, whose value is JSON data. The thread keeps it until a `wait_for_signal` of that name takes it.

        A repeat of a name and a request id counts once. A worker then carries the run on, and so does `resume`.
        """
        try:
            value = plain(value, max_depth=MAX_SIGNAL_DEPTH, max_size=MAX_SIGNAL_SIZE)
        except NotData as error:
            raise ValueError(f"The signal's value is {error}. Send JSON data, or a reference to it.") from None
        # With an id, a commit that is repeated because its acknowledgement was lost cannot add a second signal.
        request_id = uuid.uuid4().hex if request_id is None else str(request_id)
        if not request_id:
            raise ValueError("The request id is empty, so every signal would be a repeat. Give one, or None.")
        actor = self._steering(thread_id, by, "Sending it a signal")
        signals.send(self._database, thread_of(thread_id), checked_name(name, "signal"), value, request_id, actor)
        return self.get(thread_id)

    def schedules(self, *, tenant: str | None = None) -> builtins.list[Schedule]:
        """Those of every app, by name."""
        return [
            schedules.as_schedule(record) for record in schedule_records.every(self._database, _checked_tenant(tenant))
        ]

    def unschedule(self, name: str, *, app: str | None = None, tenant: str | None = None, by: By = None) -> None:
        """Remove a schedule. Its runs stay. `app` and `tenant` are needed only if several have one of this name."""
        schedules.remove(self._database, checked_name(name, "schedule"), app, _checked_tenant(tenant), actor_of(by))

    def notices(
        self, thread_id: str | None = None, *, tenant: str | None = None, limit: int | None = None
    ) -> builtins.list[Notice]:
        """Those that are not delivered yet, oldest first, each with the cause of its last failure."""
        if limit is not None and limit < 0:
            raise ValueError(f"The limit must be 0 or more, not {limit}.")
        thread = None if thread_id is None else self.get(thread_id).thread_id
        return [
            as_notice(record) for record in notices.undelivered(self._database, thread, _checked_tenant(tenant), limit)
        ]

    def audit(
        self,
        *,
        after: datetime | None = None,
        before: datetime | None = None,
        thread_id: str | None = None,
        tenant: str | None = None,
        after_id: int | None = None,
        limit: int | None = None,
    ) -> builtins.list[AuditEntry]:
        """Who did what, oldest first. For the next page, pass the last entry's id as `after_id`."""
        _check_counts(after_id=after_id, limit=limit)
        found = audit_trail.find(
            self._database,
            after_seq=after_id,
            after=seconds_or_none(after, "after"),
            before=seconds_or_none(before, "before"),
            thread_id=None if thread_id is None else thread_of(thread_id),
            tenant=_checked_tenant(tenant),
            limit=limit,
        )
        return list(map(as_entry, found))

    def cancel(self, thread_id: str, *, by: By = None) -> Run:
        """Stop a run, wherever it is. A live runner first lets its running tools finish.

        If a message is enqueued, it has its turn next.
        """
        steering.cancel(self._database, thread_of(thread_id), self._steering(thread_id, by, "Cancelling it"))
        return self.get(thread_id)

    def set_role(self, thread_id: str, role: str | int, *, by: By = None) -> Run:
        """Change the role of a thread. It holds for every call that starts after this, even in a live run."""
        actor = self._steering(thread_id, by, "Changing its role")
        principals.require(actor, role_name(role), f"Giving it the role {role_name(role)}")
        steering.set_role(self._database, thread_of(thread_id), role_name(role), actor)
        return self.get(thread_id)

    def fork(
        self,
        source: Run | str,
        *,
        at: Checkpoint | str | int | None = None,
        thread_id: str | None = None,
        results: Mapping[str, Any] | None = None,
        by: By = None,
    ) -> Run:
        """A new thread that starts from a checkpoint, given also by its id or step, or else from the newest.

        Resume the fork, or send it a message. A call that the source had started in that step waits as in doubt.
        `results` maps ids of calls to the results that they are to have instead; the fork then starts at their step.
        """
        if thread_id is None:
            thread_id = uuid.uuid4().hex[:16]
        new = thread_of(thread_id)
        if results is not None and not (isinstance(results, Mapping) and all(isinstance(key, str) for key in results)):
            raise TypeError("results maps a call's id to a result, as in {run.calls[0].id: 'Out of stock.'}.")
        source = thread_of(source)
        if isinstance(at, Checkpoint):
            at = at.id
        forks.fork(self._database, source, at, new, results or {}, self._steering(source, by, "Forking it"))
        return self.get(new)

    def delete(self, thread_id: str, *, by: By = None) -> None:
        """Remove all that is stored of a thread. Raises `ThreadBusy` if it is running."""
        if not pruning.delete(self._database, thread_of(thread_id), self._steering(thread_id, by, "Deleting it")):
            raise records.unknown(self._database, thread_of(thread_id))

    def prune(
        self,
        *,
        older_than: timedelta | None = None,
        keep_last: int | None = None,
        dry_run: bool = False,
        audit: bool = False,
        by: By = None,
    ) -> Pruned:
        """Delete the finished threads that have been idle for `older_than`, and give the disk back.

        With `keep_last`, finished threads are not deleted, but cut down to that many of their newest checkpoints.
        The audit trail stays. With `audit`, its entries of that age go too, unless their thread is still there.
        """
        if older_than is None and keep_last is None:
            raise ValueError("Say what to prune: older_than, keep_last, or both.")
        if older_than is not None and not (isinstance(older_than, timedelta) and older_than >= timedelta()):
            raise ValueError(f"older_than must be a timedelta of zero or more, not {older_than!r}.")
        if keep_last is not None and not (type(keep_last) is int and keep_last >= 1):
            raise ValueError(f"keep_last must be a whole number, 1 or more, not {keep_last!r}.")
        age = None if older_than is None else older_than.total_seconds()
        if audit and (age is None or keep_last is not None):
            raise ValueError("The audit trail is pruned with older_than alone, since it stays while its thread does.")
        actor = actor_of(by)
        principals.require(actor, "admin", "Pruning")
        if actor.tenant is not None:
            raise NotAllowed("Pruning covers every tenant, so it needs a principal who has none.")
        pruned = pruning.prune(self._database, age=age, keep=keep_last, dry_run=dry_run, actor=actor)
        if audit and age is not None and not dry_run:
            audit_trail.prune(self._database, age, actor)
        return pruned

    def import_threads(
        self,
        source: "Checkpointer | Target",
        *,
        source_key: str | bytes | None = None,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Imported:
        """Copy every thread from the database of an official SQLite or Postgres saver, or from another of ours.

        The source is only read, and an import can be run again. `source_key` is for a source that is encrypted with
        another key than this database. `on_progress` is told how many checkpoints are done, and of how many.
        """
        if not isinstance(source, str | os.PathLike | URL | Engine | HasDatabase):
            raise TypeError(f"Give the path or URL of the database to copy from, not {type(source).__name__}.")
        opened = self._database.as_source(source, source_key)
        try:
            return importing.import_threads(self._database, opened, on_progress or (lambda done, total: None))
        finally:
            opened.close()

    def save(self, runs: Iterable[Run | str], path: str | os.PathLike[str]) -> None:
        """Copy runs, with those that they started, into a file that `evaluate` takes. One that is there is added to.

        The file is a SQLite database like any other of ours, and is encrypted if this one is.
        """
        if isinstance(runs, str | os.PathLike | Run):
            raise TypeError(
                'save takes a list of runs and then a path, as in runs.save(runs.list(limit=50), "suite.db").'
            )
        thread_ids = [self.get(thread_of(run)).thread_id for run in runs]
        if not thread_ids:
            raise ValueError("There are no runs to save.")
        importing.copy_to_file(self._database, thread_ids, Path(path).expanduser())

    def close(self) -> None:
        """Close the connections. They open again when needed."""
        self._database.close()

    def _steering(self, thread_id: str, by: By, what: str) -> Actor:
        actor = actor_of(by)
        if actor.role is not None:
            principals.steered(self._database, thread_of(thread_id), actor, what)
        return actor

    def _repr_html_(self) -> str:
        return self.list(limit=20)._repr_html_()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        self.list(limit=20)._repr_pretty_(printer, cycle)

    def __repr__(self) -> str:
        return f"Runs({self.location!r})"


def saved_runs(path: str | os.PathLike[str], own: Runs) -> RunList[Run]:
    """Those in a file that `Runs.save` has written, oldest first. The file is only read."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise ValueError(f"There is no file {path}. Give one that runs.save has written, or a list of runs.")
    source, in_memory = own._database.as_source(file, None), Database(":memory:")
    try:  # A run reads its parts on first use, which would keep the file open.
        failed = importing.import_threads(in_memory, source, lambda done, total: None).failed
    finally:
        source.close()
    for thread_id, why in failed.items():
        raise ValueError(f"Thread {thread_id!r} cannot be read from {path}. {why}")
    return Runs(in_memory).list(oldest_first=True)


def figures_of(runs: Runs, tenant: str | None) -> figures.Figures:
    return figures.read(runs._database, tenant)


def _checked_tenant(tenant: str | None) -> str | None:
    """An empty one must not stand for them all."""
    return None if tenant is None else principals.checked_text(tenant, "A tenant")


def _check_counts(**options: int | None) -> None:
    for option, value in options.items():
        if value is not None and not (type(value) is int and 0 <= value < 2**62):
            raise ValueError(f"{option} must be a whole number, 0 or more, not {value!r:.40}.")
