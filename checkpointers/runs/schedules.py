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
from agent_runtime.checkpointers.runs import claims, enqueued, waits
from agent_runtime.checkpointers.runs.claims import Claim, Request

NextTime = Callable[[float], float]  # The first time of a schedule that is after the given one.

_ADD = Upsert(schedules)
_ALL = select(schedules).order_by(schedules.c.name, schedules.c.app)
_DUE = _ALL.where(schedules.c.app == bindparam("wanted"), schedules.c.due_at <= select(Now()).scalar_subquery())


@dataclass(frozen=True, slots=True)
class ScheduleRecord:
    app: str
    name: str
    cron: str
    timezone: str
    request: dict[str, Any]
    due_at: float
    last_at: float | None
    last_thread_id: str | None
    skipped: str | None


def put(
    database: Database, app: str, name: str, cron: str, timezone: str, request: dict[str, Any], next_time: NextTime
) -> ScheduleRecord:
    """With its times unchanged, it keeps the one that is due. So a program that defines it at each start loses none."""
    packed = dump(request)
    times = {"cron": cron, "timezone": timezone}

    def work(connection: Connection) -> ScheduleRecord:
        timed = times | {"due_at": next_time(waits.now(connection))}
        connection.execute(database.dialect.upsert(_ADD), {"app": app, "name": name, "request": packed, **timed})
        this = schedules.update().where(_named(app, name))
        connection.execute(this.where((schedules.c.cron != cron) | (schedules.c.timezone != timezone)).values(timed))
        return _as_record(connection.execute(this.values(request=packed).returning(schedules)).one())

    return database.write(work)


def remove(database: Database, app: str, name: str) -> None:
    database.write(lambda connection: connection.execute(schedules.delete().where(_named(app, name))).close())


def every(database: Database) -> list[ScheduleRecord]:
    return [_as_record(row) for row in database.rows(schedules, _ALL)]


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
    rows = [row._asdict() for row in source.rows(schedules, _ALL)]
    if rows:
        target.write(lambda connection: connection.execute(target.dialect.upsert(_ADD), rows).close())


def _is_as_read(connection: Connection, schedule: ScheduleRecord) -> bool:
    """It is locked from here on."""
    times = select(schedules.c.cron, schedules.c.timezone, schedules.c.due_at)
    row = connection.execute(times.where(_named(schedule.app, schedule.name)).with_for_update()).first()
    return row is not None and tuple(row) == (schedule.cron, schedule.timezone, schedule.due_at)


def _move_on(connection: Connection, schedule: ScheduleRecord, next_time: NextTime, **values: Any) -> None:
    """From now, so that the times which were missed do not fire too."""
    due_at = next_time(max(waits.now(connection), schedule.due_at))
    connection.execute(schedules.update().where(_named(schedule.app, schedule.name)).values(due_at=due_at, **values))


def _is_unfinished(connection: Connection, thread_id: str) -> bool:
    query = select(runs.c.status).join(threads, threads.c.key == runs.c.thread).where(threads.c.thread_id == thread_id)
    return connection.scalar(query) not in (None, *enqueued.IDLE)


def _named(app: str, name: str) -> Any:
    return (schedules.c.app == app) & (schedules.c.name == name)


def _as_record(row: Any) -> ScheduleRecord:
    unpacked = {"request": load(row.request), "skipped": load(row.skipped) if row.skipped else None}
    return ScheduleRecord(**row._asdict() | unpacked)
