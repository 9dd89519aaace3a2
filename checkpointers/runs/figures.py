"""Figures about all runs, by their app, for monitoring."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, func, select

from agent_runtime.checkpointers.db import migrations
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import gates, notices, runs
from agent_runtime.checkpointers.runs import records, unsettled, waits
from agent_runtime.checkpointers.runs.pending_records import NEED_A_PERSON, PendingKind
from agent_runtime.checkpointers.runs.states import RunStatus


@dataclass(slots=True)
class Figures:
    runs: Counter[tuple[str, str]] = field(default_factory=Counter)  # By app and status.
    calls_in_doubt: Counter[str] = field(default_factory=Counter)
    undelivered_notices: Counter[str] = field(default_factory=Counter)
    oldest_wait: dict[str, float] = field(default_factory=dict)  # Seconds, for a person.
    queue_delay: dict[str, float] = field(default_factory=dict)  # Seconds, of the run that has been queued longest.


def read(database: Database, tenant: str | None) -> Figures:
    def work(connection: Connection) -> Figures:
        figures = Figures()
        is_old = not migrations.has(runs.c.tenant, database.format)
        if is_old and tenant is not None:
            return figures
        scope = [] if tenant is None else [runs.c.tenant == tenant]
        now = waits.now(connection)
        _count_runs(connection, figures, scope, now)
        since = runs.c.updated_at if is_old else func.coalesce(gates.c.asked_at, runs.c.updated_at)
        asked = select(runs.c.name, gates.c.kind, gates.c.id, since).join(gates, gates.c.thread == runs.c.thread)
        asked = asked.where(*scope, gates.c.open, gates.c.kind.in_(NEED_A_PERSON), gates.c.decision.is_(None))
        # A nested run's stands on its parents too. The outermost run has the lowest key, and so comes last.
        by_id = {row.id: row for row in connection.execute(asked.order_by(runs.c.thread.desc()))}
        for app, kind, _, asked_at in by_id.values():
            figures.oldest_wait[app] = max(figures.oldest_wait.get(app, 0), now - asked_at)
            figures.calls_in_doubt[app] += kind == PendingKind.IN_DOUBT
        ended = select(runs.c.name, runs.c.thread).where(*scope, unsettled.MAY_HOLD_ONE)
        for app, thread in connection.execute(ended).all():
            figures.calls_in_doubt[app] += sum(one.needs_a_person for one in unsettled.pending_of(connection, thread))
        if not is_old:
            waiting = select(runs.c.name, func.count()).join(notices, notices.c.thread == runs.c.thread).where(*scope)
            figures.undelivered_notices.update(dict(connection.execute(waiting.group_by(runs.c.name)).all()))
        return figures

    if not database.exists():
        return Figures()
    return database.read(work)


def _count_runs(connection: Connection, figures: Figures, scope: list[Any], now: float) -> None:
    groups = select(runs.c.name, runs.c.status, func.count(), func.min(runs.c.updated_at)).where(*scope)
    for app, status, count, oldest in connection.execute(groups.group_by(runs.c.name, runs.c.status)):
        if status != RunStatus.RUNNING:
            figures.runs[app, status] = count
        if status == RunStatus.QUEUED:
            figures.queue_delay[app] = max(now - oldest, 0)
    lease = (runs.c[name] for name in ("name", "status", "updated_at", "lease_seconds", "owner", "token"))
    for run in connection.execute(select(*lease, Now().label("now")).where(*scope, runs.c.status == RunStatus.RUNNING)):
        figures.runs[run.name, RunStatus.CRASHED if records.has_crashed(run) else RunStatus.RUNNING] += 1
