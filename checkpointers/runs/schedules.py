"""Schedules. A firing moves its schedule on and queues its run in one transaction, so it happens once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Upsert
from agent_runtime.checkpointers.db.tables import runs, schedules, threads
from agent_runtime.checkpointers.runs import audit, claims, enqueued, waits
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.claims import Claim, Request

NextTime = Callable[[float], float]  # The first time of a schedule that is after the given one.

NEVER = 1e11  # The due time of one that is paused, or has ended.

_ADD = Upsert(schedules)
_ADD_ONE = Upsert(schedules, returning=("name",))
_ALL = select(schedules).order_by(schedules.c.name, schedules.c.app, schedules.c.tenant)
_DUE = _ALL.where(schedules.c.app == bindparam("wanted"), schedules.c.due_at <= select(Now()).scalar_subquery())


@dataclass(frozen=True, slots=True)
class ScheduleRecord:
    app: str
    tenant: str  # Empty for none.
    name: str
    cron: str
    timezone: str
    request: dict[str, Any]
    due_at: float
    last_at: float | None
    last_thread_id: str | None
    skipped: str | None


def put(
    database: Database,
    app: str,
    name: str,
    times: dict[str, str],
    request: dict[str, Any],
    next_time: NextTime,
    actor: Actor,
) -> ScheduleRecord:
    """With its times unchanged, it keeps the one that is due. So a program that defines it at each start loses none."""
    packed = dump(request | {"actor": actor.as_data()})
    key = {"app": app, "tenant": actor.tenant or "", "name": name}

    def work(connection: Connection) -> ScheduleRecord:
        timed = times | {"due_at": next_time(waits.now(connection))}
        is_new = connection.execute(database.dialect.upsert(_ADD_ONE), {**key, "request": packed, **timed}).first()
        before = connection.execute(select(schedules).filter_by(**key).with_for_update()).one()
        this = schedules.update().filter_by(**key)
        has_new_times = (before.cron, before.timezone) != (times["cron"], times["timezone"])
        if has_new_times:
            connection.execute(this.values(timed))
        if is_new or has_new_times or before.request != packed:
            audit.note(connection, "schedule", actor, None, actor.tenant, app=app, name=name, **times)
        return _as_record(connection.execute(this.values(request=packed).returning(schedules)).one())

    return database.write(work)


def remove(database: Database, schedule: ScheduleRecord, actor: Actor) -> None:
    def work(connection: Connection) -> None:
        if connection.execute(schedules.delete().where(_is(schedule))).rowcount:
            audit.note(
                connection, "unschedule", actor, None, schedule.tenant or None, app=schedule.app, name=schedule.name
            )

    database.write(work)


def every(database: Database, tenant: str | None) -> list[ScheduleRecord]:
    query = _ALL if tenant is None else _ALL.where(schedules.c.tenant == tenant)
    return [_as_record(row) for row in database.rows(schedules, query)]


def due(database: Database, app: str) -> list[ScheduleRecord]:
    return [_as_record(row) for row in database.rows(schedules, _DUE, {"wanted": app})]


def fire(schedule: ScheduleRecord, next_time: NextTime, claim: Claim, request: Request) -> None:
    """Does nothing if the schedule has fired or changed since it was read."""

    def work(connection: Connection) -> None:
        if not _is_as_read(connection, schedule):
            return
        last = schedule.last_thread_id
        if last is not None and not schedule.request["overlap"] and _is_unfinished(connection, last):
            _move_on(connection, schedule, next_time, skipped=dump(f"Its last run, {last!r}, was unfinished."))
            return
        claims.submit_in(connection, claim, request)
        _move_on(connection, schedule, next_time, skipped=None, last_at=Now(), last_thread_id=claim.thread_id)

    claim.database.write(work)


def skip(database: Database, schedule: ScheduleRecord, next_time: NextTime, why: str) -> None:
    def work(connection: Connection) -> None:
        if _is_as_read(connection, schedule):
            _move_on(connection, schedule, next_time, skipped=dump(why))

    database.write(work)


def copy_missing(source: Database, target: Database) -> None:
    target.insert_missing(_ADD, [row._asdict() for row in source.rows(schedules, _ALL)])


def _is_as_read(connection: Connection, schedule: ScheduleRecord) -> bool:
    """It is locked from here on."""
    times = select(schedules.c.cron, schedules.c.timezone, schedules.c.due_at)
    row = connection.execute(times.where(_is(schedule)).with_for_update()).first()
    return row is not None and tuple(row) == (schedule.cron, schedule.timezone, schedule.due_at)


def _move_on(connection: Connection, schedule: ScheduleRecord, next_time: NextTime, **values: Any) -> None:
    """From now, so that the times which were missed do not fire too."""
    due_at = next_time(max(waits.now(connection), schedule.due_at))
    connection.execute(schedules.update().where(_is(schedule)).values(due_at=due_at, **values))


def _is_unfinished(connection: Connection, thread_id: str) -> bool:
    query = select(runs.c.status).join(threads, threads.c.key == runs.c.thread).where(threads.c.thread_id == thread_id)
    return connection.scalar(query) not in (None, *enqueued.IDLE)


def _is(schedule: ScheduleRecord) -> Any:
    return (
        (schedules.c.app == schedule.app)
        & (schedules.c.tenant == schedule.tenant)
        & (schedules.c.name == schedule.name)
    )


def _as_record(row: Any) -> ScheduleRecord:
    unpacked = {"request": load(row.request), "skipped": load(row.skipped) if row.skipped else None}
    return ScheduleRecord(**row._asdict() | unpacked)
