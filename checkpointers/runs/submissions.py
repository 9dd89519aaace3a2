"""One request to run a thread, with its settings: what LangGraph's server API calls a run.

One that brings an input is the turn with its id as the request id. Any other carries the thread's present turn on.
No status is stored. It is read from the thread's events, so it is right whoever has run or stopped the thread.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import enqueued, events, submissions, threads, turns
from agent_runtime.checkpointers.runs import chunks, thread_details, timeline
from agent_runtime.checkpointers.runs.states import RunStatus

_ENDS = (RunStatus.WAITING, RunStatus.STOPPED, RunStatus.FAILED, RunStatus.COMPLETED)
_OWN_TURN = select(turns.c.turn).where(turns.c.thread == submissions.c.thread, turns.c.request_id == submissions.c.id)
_TURN = func.coalesce(submissions.c.turn, _OWN_TURN.scalar_subquery())
_IS_ENQUEUED = select(enqueued.c.seq).where(
    enqueued.c.thread == submissions.c.thread, enqueued.c.request_id == submissions.c.id
)
_SUBMISSIONS = (
    select(submissions, threads.c.thread_id, _TURN.label("its_turn"), _IS_ENQUEUED.exists().label("is_enqueued"))
    .join(threads, threads.c.key == submissions.c.thread)
    .where(threads.c.thread_id == bindparam("thread_id"))
)
_ONE = _SUBMISSIONS.where(submissions.c.id == bindparam("wanted"))
_NEWEST_FIRST = _SUBMISSIONS.order_by(submissions.c.seq.desc())
_NEWEST_BEGUN = _SUBMISSIONS.where(_TURN.is_not(None)).order_by(_TURN.desc(), submissions.c.seq.desc()).limit(1)
_CHANGES = (
    select(events)
    .where(events.c.thread == bindparam("key"), events.c.turn >= bindparam("since"), events.c.call.is_(None))
    .order_by(events.c.number)
)


@dataclass(frozen=True, slots=True)
class Submission:
    id: str
    thread_id: str
    settings: dict[str, Any]
    has_input: bool
    turn: int | None  # None while it is enqueued, and if it was withdrawn from there.
    attempts: int  # How often a runner has taken it up.
    ending: RunStatus | None
    reason: str | None
    start: list[Any] | None  # Where the thread stood when a runner first took it up.
    created_at: float
    updated_at: float


def add(connection: Connection, database: Database, run: Any, id: str, settings: dict[str, Any]) -> None:
    """For an input that this transaction gives to the run."""
    add_to(connection, database, run.thread, run.tenant, id, settings, turn=None)


def add_to(
    connection: Connection,
    database: Database,
    thread: int,
    tenant: str | None,
    id: str,
    settings: dict[str, Any],
    *,
    turn: int | None,
    events_so_far: int = 0,
) -> None:
    """`events_so_far` is how many of the thread's newest events are of this submission."""
    after = 0
    if turn is not None:
        after = timeline.last_number_in(connection, thread) - events_so_far
    row = {"thread": thread, "id": id, "settings": dump(settings), "turn": turn, "after_event": after}
    connection.execute(submissions.insert().values(**row, created_at=Now()))
    thread_details.ensure(connection, database, thread, tenant=tenant, metadata=settings["metadata"])
    columns: dict[str, Any] = {"settings": row["settings"]}
    if settings["is_temporary"]:  # It is kept for as long as a client may come back for the stream.
        columns |= {"is_temporary": True, "keep_seconds": chunks.KEEP_SECONDS}
    thread_details.change_in(connection, thread, {key: settings[key] for key in thread_details.SET_BY_RUNS}, **columns)


def note_start(connection: Connection, thread: int, id: str, start: list[Any]) -> None:
    connection.execute(submissions.update().filter_by(thread=thread, id=id).values(start=dump(start)))


def withdraw(connection: Connection, thread: int, id: str | None) -> None:
    """Take an enqueued one's input back. With no id, every input that is enqueued."""
    these = enqueued.delete().filter_by(thread=thread)
    connection.execute(these if id is None else these.filter_by(request_id=id))


def remove(connection: Connection, thread: int, id: str) -> None:
    connection.execute(submissions.delete().filter_by(thread=thread, id=id))


def get(database: Database, thread_id: str, id: str) -> Submission | None:
    return next(iter(_read(database, _ONE, thread_id=thread_id, wanted=id)), None)


def of_thread(database: Database, thread_id: str) -> list[Submission]:
    """Newest first."""
    return _read(database, _NEWEST_FIRST, thread_id=thread_id)


def newest_begun(database: Database, thread_id: str) -> Submission | None:
    return next(iter(_read(database, _NEWEST_BEGUN, thread_id=thread_id)), None)


def _read(database: Database, query: Any, **where: str) -> list[Submission]:
    rows = database.rows(submissions, query, where)
    begun = [row.its_turn for row in rows if row.its_turn is not None]
    changes = database.rows(events, _CHANGES, {"key": rows[0].thread, "since": min(begun)}) if begun else []
    with database.about(where["thread_id"]):
        return [_as_submission(row, changes) for row in rows]


def _as_submission(row: Any, changes: Sequence[Any]) -> Submission:
    attempts, updated_at = 0, row.created_at
    ending = reason = None
    if row.its_turn is None:
        changes = ()
        ending = None if row.is_enqueued else RunStatus.STOPPED
    for change in changes:
        if change.number <= row.after_event or change.turn < row.its_turn:
            continue
        updated_at = change.at
        is_postponed = change.status == RunStatus.WAITING and not attempts
        if change.turn > row.its_turn:  # A newer message has taken its place.
            ending = RunStatus.STOPPED
        elif change.status in _ENDS and not is_postponed:
            ending, reason = RunStatus(change.status), change.reason and load(change.reason)
        elif change.status == RunStatus.RUNNING:
            attempts += 1
        if ending is not None:
            break
    return Submission(
        id=row.id,
        thread_id=row.thread_id,
        settings=load(row.settings),
        has_input=row.turn is None,
        turn=row.its_turn,
        attempts=attempts,
        ending=ending,
        reason=reason,
        start=load(row.start) if row.start else None,
        created_at=row.created_at,
        updated_at=updated_at,
    )
