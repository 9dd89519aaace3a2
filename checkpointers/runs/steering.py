"""Changes to a run by someone who does not hold its lease."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import runs
from agent_runtime.checkpointers.runs import audit, enqueued, pending_records, run_rows, timeline
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.states import CANCELLED, RunMove, RunStatus


def cancel(database: Database, thread_id: str, actor: Actor) -> None:
    """Ask a live runner to stop. Any other unfinished run is stopped here and now."""
    turns_seen = []

    def work(connection: Connection) -> None:
        run = run_rows.lock_existing(connection, database, thread_id, actor)
        turns_seen.append(run.turn)
        if run.turn == turns_seen[0]:  # A repeat of this transaction must not stop the turn that the first one began.
            cancel_in(connection, database, thread_id, actor)

    run_rows.require_database(database, thread_id)
    database.write(work)


def cancel_in(connection: Connection, database: Database, thread_id: str, actor: Actor) -> None:
    run = run_rows.lock_existing(connection, database, thread_id, actor)
    status = run_rows.status_of(run)
    if status in RunMove.CANCEL.sources or (status == RunStatus.RUNNING and not run.cancelled):
        audit.note(connection, "cancel", actor, thread_id, run.tenant, was=status.value)
    if status == RunStatus.RUNNING:
        run_rows.update(connection, run.thread, cancelled=True)
    elif status in RunMove.CANCEL.sources:
        run_rows.note_crash(connection, run, status)
        timeline.note(connection, run.thread, run.turn, RunStatus.STOPPED, reason=CANCELLED)
        pending_records.reopen(connection, database, run.thread, ())
        # The token goes too, so a frozen owner that wakes can write nothing.
        stopped = {"status": RunStatus.STOPPED, "reason": dump(CANCELLED), "token": "", "wake_at": None}
        run_rows.update(connection, run.thread, **stopped)
        waiting = select(runs.c.thread).where(runs.c.status == RunStatus.WAITING, runs.c.parent_id == thread_id)
        children = select(tables.threads.c.thread_id).where(tables.threads.c.key.in_(waiting))
        for child in connection.scalars(children).all():
            cancel_in(connection, database, child, replace(actor, tenant=None))
        enqueued.begin_next(connection, database, run.thread)


def set_role(database: Database, thread_id: str, role: str, actor: Actor) -> None:
    """A live runner reads the role at each of its writes."""

    def work(connection: Connection) -> None:
        run = run_rows.lock_existing(connection, database, thread_id, actor)
        if role != run.role:
            audit.note(connection, "role", actor, thread_id, run.tenant, before=run.role, after=role)
        run_rows.update(connection, run.thread, role=role)
        enqueued.set_role(connection, run.thread, role)

    run_rows.require_database(database, thread_id)
    database.write(work)


def idle_run(connection: Connection, key: int, thread_id: str) -> Any:
    """Lock the thread's run, if it has one. Raises `ThreadBusy` if it is running."""
    run = run_rows.lock(connection, key)
    if run is not None and run_rows.status_of(run) == RunStatus.RUNNING:
        raise run_rows.busy(thread_id, RunStatus.RUNNING)
    return run
