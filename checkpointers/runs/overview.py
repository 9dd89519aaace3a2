"""What a console asks of many runs at once. None of it reads a run's messages or results."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db import migrations
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import audit, calls, gates, runs, threads
from agent_runtime.checkpointers.runs import records, unsettled
from agent_runtime.checkpointers.runs.pending_records import NEED_A_PERSON
from agent_runtime.checkpointers.runs.states import CallState, RunStatus

_WENT_WRONG = (CallState.FAILED, CallState.UNKNOWN, CallState.REJECTED)
_MOST_FORKS = 5000
_NAMED_RUNS = runs.join(threads, threads.c.key == runs.c.thread)


class Wait(NamedTuple):
    since: float
    thread_id: str
    pending_id: str
    size: int  # Of its request, which grows with each approval.
    updated_at: float


class Fork(NamedTuple):
    thread_id: str
    source: str
    step: int | None


def waits_for_people(database: Database, tenant: str | None) -> list[Wait]:
    """Oldest first. A nested run waits through its parent, unless it has ended."""

    def work(connection: Connection) -> list[Wait]:
        since: Any = runs.c.updated_at
        if migrations.has(gates.c.asked_at, database.format):
            since = func.coalesce(gates.c.asked_at, since)
        scope = _of_tenant(database, tenant)
        asked = select(since, threads.c.thread_id, gates.c.id, func.length(gates.c.request), runs.c.updated_at)
        asked = asked.select_from(_NAMED_RUNS.join(gates, gates.c.thread == runs.c.thread)).order_by(gates.c.seq)
        asked = asked.where(*scope, gates.c.open, gates.c.kind.in_(NEED_A_PERSON), gates.c.decision.is_(None))
        asked = asked.where(records.parent_column(database).is_(None), runs.c.status.not_in(unsettled.ENDED))
        found = [Wait(*row) for row in connection.execute(asked)]
        ended = select(runs.c.thread, threads.c.thread_id, runs.c.updated_at).select_from(_NAMED_RUNS)
        for key, thread_id, at in connection.execute(ended.where(*scope, unsettled.MAY_HOLD_ONE)).all():
            held = unsettled.pending_of(connection, key)
            found += [Wait(at, thread_id, pending.id, 0, at) for pending in held if pending.needs_a_person]
        return sorted(found, key=lambda wait: wait.since)

    return database.read(work) if database.exists() else []


def failures(database: Database, tenant: str | None, limit: int) -> tuple[int, list[str]]:
    """How many runs have failed, and the threads of those that failed last."""

    def work(connection: Connection) -> tuple[int, list[str]]:
        is_outermost = records.parent_column(database).is_(None)
        failed = (*_of_tenant(database, tenant), runs.c.status == RunStatus.FAILED, is_outermost)
        newest = select(threads.c.thread_id).select_from(_NAMED_RUNS).where(*failed).order_by(runs.c.updated_at.desc())
        total = connection.scalar(select(func.count()).select_from(runs).where(*failed))
        return total or 0, list(connection.scalars(newest.limit(limit)))

    return database.read(work) if database.exists() else (0, [])


def calls_that_went_wrong(database: Database, keys: Sequence[int]) -> dict[int, Counter[str]]:
    """Of each run's newest turn, by their status."""
    query = select(calls.c.thread, calls.c.status).join(runs, runs.c.thread == calls.c.thread)
    query = query.where(calls.c.thread.in_(keys), calls.c.turn == runs.c.turn, calls.c.status.in_(_WENT_WRONG))
    found: dict[int, Counter[str]] = defaultdict(Counter)
    for key, status in database.rows(calls, query):
        found[key][status] += 1
    return found


def is_cancelled(database: Database, key: int) -> bool:
    return bool(database.rows(runs, select(runs.c.thread).where(runs.c.thread == key, runs.c.cancelled)))


def forks(database: Database, tenant: str | None) -> list[Fork]:
    """The newest, as the audit trail has them."""
    query = _entries(tenant, audit.c.thread_id, audit.c.content).where(audit.c.action == "fork").limit(_MOST_FORKS)
    details = ((row.thread_id, load(row.content)[1]) for row in database.rows(audit, query))
    return [Fork(thread_id, about["source"], about["step"]) for thread_id, about in details]


def audit_page(database: Database, tenant: str | None, before_id: int | None, size: int) -> list[int]:
    """The ids of the newest entries, newest first."""
    query = _entries(tenant, audit.c.seq).limit(size)
    if before_id is not None:
        query = query.where(audit.c.seq < before_id)
    return [row.seq for row in database.rows(audit, query)]


def _entries(tenant: str | None, *columns: Any) -> Any:
    query = select(*columns).order_by(audit.c.seq.desc())
    return query if tenant is None else query.where(audit.c.tenant == tenant)


def _of_tenant(database: Database, tenant: str | None) -> list[Any]:
    if tenant is None:
        return []
    return [runs.c.tenant == tenant if migrations.has(runs.c.tenant, database.format) else runs.c.thread.is_(None)]
