"""Finding the runs whose time or signal has come. An index holds them in order, so those that sleep cost nothing."""

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import WAKES_BY_ITSELF, runs, threads
from agent_runtime.checkpointers.runs import timeline
from agent_runtime.checkpointers.runs.states import RunMove, RunStatus

_AT_ONCE = 50  # On Postgres each adds a job in a subtransaction, and it slows down for everyone past 64 of those.

# Postgres reads its clock anew for each row, and so uses no index, unless the time comes from a query of its own.
_IS_DUE = WAKES_BY_ITSELF & (runs.c.name == bindparam("app")) & (runs.c.wake_at <= select(Now()).scalar_subquery())
_STILL_WAITING = (
    select(runs.c.thread).where(_IS_DUE, runs.c.status == RunStatus.WAITING).order_by(runs.c.wake_at).limit(_AT_ONCE)
)
_QUEUE = runs.update().values(status=RunMove.QUEUE.target, submitted=True, updated_at=Now())
_NOT_TAKEN = (
    select(threads.c.thread_id)
    .join(runs, runs.c.thread == threads.c.key)
    .where(_IS_DUE, runs.c.status.in_((RunStatus.WAITING, RunStatus.QUEUED)))
    .order_by(runs.c.wake_at)
)


def queue_due(database: Database, app: str) -> None:
    """Hand this app's due runs to workers. While none is due, nothing is written."""

    def work(connection: Connection) -> int:
        keys = connection.scalars(_STILL_WAITING.with_for_update(skip_locked=True), {"app": app}).all()
        queued = _QUEUE.where(runs.c.thread.in_(keys)).returning(runs.c.thread, runs.c.turn)
        for run in connection.execute(queued).all():
            timeline.note(connection, run.thread, run.turn, RunMove.QUEUE.target)
        return len(keys)

    if database.rows(runs.c.wake_at, _STILL_WAITING, {"app": app}):
        while database.write(work) == _AT_ONCE:
            pass


def due(database: Database, app: str) -> list[str]:
    """The threads of this app's due runs, the longest due first."""
    return [row.thread_id for row in database.rows(runs.c.wake_at, _NOT_TAKEN, {"app": app})]
