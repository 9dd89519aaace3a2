"""Who did what, and when. Each entry is stored in the transaction of what it tells of, and outlives its thread."""

import uuid
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from agent_runtime.checkpointers.codec.packer import Packer
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import ROUNDING, Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Upsert
from agent_runtime.checkpointers.db.tables import audit, threads
from agent_runtime.checkpointers.runs.actors import Actor

_ADD = Upsert(audit)
_NOTE = audit.insert().values(at=Now()).inline()
_PAGE = 1000


@dataclass(frozen=True, slots=True)
class AuditRecord:
    seq: int
    at: float
    action: str
    thread_id: str | None
    tenant: str | None
    actor: Actor
    details: dict[str, Any]


def note(
    connection: Connection, action: str, actor: Actor, thread_id: str | None, tenant: str | None, /, **details: Any
) -> None:
    content = Packer(substitute=repr).pack([actor.as_data(), details])
    row = {"id": uuid.uuid4().hex, "action": action, "thread_id": thread_id, "tenant": tenant, "content": content}
    connection.execute(_NOTE, row)


def find(
    database: Database,
    *,
    after_seq: int | None,
    after: float | None,
    before: float | None,
    thread_id: str | None,
    tenant: str | None,
    limit: int | None,
) -> list[AuditRecord]:
    query = select(audit).order_by(audit.c.seq).limit(limit)
    if after_seq is not None:
        query = query.where(audit.c.seq > after_seq)
    if after is not None:
        query = query.where(audit.c.at > after + ROUNDING)
    if before is not None:
        query = query.where(audit.c.at < before - ROUNDING)
    if thread_id is not None:
        query = query.where(audit.c.thread_id == thread_id)
    if tenant is not None:
        query = query.where(audit.c.tenant == tenant)
    return [_as_record(row) for row in database.rows(audit, query)]


def prune(database: Database, age: float, actor: Actor) -> None:
    """Remove the entries that are this old, unless their thread is still there. That is itself recorded."""
    has_thread = select(threads.c.key).where(threads.c.thread_id == audit.c.thread_id).exists()

    def work(connection: Connection) -> None:
        count = connection.execute(audit.delete().where(audit.c.at < Now() - age, ~has_thread)).rowcount
        if count:
            note(connection, "prune", actor, None, None, entries=count)

    if database.exists():
        database.write(work)


def copy_missing(source: Database, target: Database) -> None:
    last = 0
    while rows := source.rows(audit, select(audit).where(audit.c.seq > last).order_by(audit.c.seq).limit(_PAGE)):
        last = rows[-1].seq
        target.insert_missing(
            _ADD, [{name: value for name, value in row._asdict().items() if name != "seq"} for row in rows]
        )


def _as_record(row: Any) -> AuditRecord:
    actor, details = load(row.content)
    return AuditRecord(row.seq, row.at, row.action, row.thread_id, row.tenant, Actor(**actor), details)
