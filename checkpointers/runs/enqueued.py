"""Messages to a busy thread. Each gets a turn of its own, in the transaction that ends the turn before it."""

from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, func, select

from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import enqueued, runs, turns
from agent_runtime.checkpointers.errors import ThreadBusy
from agent_runtime.checkpointers.runs import run_rows, timeline, token_counts, waits
from agent_runtime.checkpointers.runs.states import RunMove, RunStatus

MAX_HELD = 1000
IDLE = (RunStatus.COMPLETED, RunStatus.FAILED, RunStatus.STOPPED)

_IN_ORDER = select(enqueued).order_by(enqueued.c.interrupts.desc(), enqueued.c.seq)


class IfBusy(StrEnum):
    REJECT = "reject"
    ENQUEUE = "enqueue"
    INTERRUPT = "interrupt"  # It stops the turn, and goes ahead of those that are enqueued.


def add(connection: Connection, thread_id: str, thread: int, message: dict[str, Any]) -> None:
    if connection.execute(select(func.count()).where(enqueued.c.thread == thread)).scalar_one() >= MAX_HELD:
        raise ThreadBusy(
            f"Thread {thread_id!r} holds {MAX_HELD:,} messages that wait for their turn, which is the limit. "
            "Let its turn finish, or cancel it."
        )
    connection.execute(enqueued.insert().values(thread=thread, **message))
    run_rows.update(connection, thread, is_indexed=False)


def begin_next(connection: Connection, database: Database, thread: int) -> None:
    """Queue the next message, if there is one, as the turn of a run that is idle.

    Of several that interrupt, only the last is acted on. The others are put into the state before it.
    """
    here = _IN_ORDER.where(enqueued.c.thread == thread)
    messages = connection.execute(here.where(enqueued.c.interrupts)).all() or connection.execute(here.limit(1)).all()
    if not messages:
        return
    run = run_rows.lock(connection, thread)
    for message in messages:
        run = _as_turn(connection, run, message)
    timeline.note(connection, thread, run.turn, RunMove.SUBMIT_TURN.target)
    waits.postpone(connection, database, run, messages[-1].due_at or waits.now(connection))


def set_role(connection: Connection, thread: int, role: str) -> None:
    connection.execute(enqueued.update().where(enqueued.c.thread == thread).values(role=role))


def inputs(database: Database, thread: int) -> list[Any]:
    return list(map(load, packed_inputs(database, thread)))


def packed_inputs(database: Database, thread: int) -> list[bytes]:
    query = _IN_ORDER.with_only_columns(enqueued.c.input).where(enqueued.c.thread == thread)
    return [row.input for row in database.rows(enqueued, query)]


def _as_turn(connection: Connection, run: Any, message: Any) -> Any:
    turn = {"turn": run.turn + 1, "role": message.role or run.role}
    given = {name: getattr(message, name) for name in ("input", "request_id", "fingerprint", "actors")}
    variables = message.variables or run_rows.variables_of(connection, run)
    connection.execute(turns.insert(), {"thread": run.thread, "variables": variables, **turn, **given})
    connection.execute(enqueued.delete().where(enqueued.c.seq == message.seq))
    fresh = {"crashes": 0, "cancelled": False, "parent_id": None, "reason": None, "result": None}
    fresh |= token_counts.for_next_turn(run)
    queued = {"status": RunMove.SUBMIT_TURN.target, "submitted": True, "trace": message.trace, "updated_at": Now()}
    change = runs.update().where(runs.c.thread == run.thread).values(**turn, **fresh, **queued)
    return connection.execute(change.returning(runs)).one()
