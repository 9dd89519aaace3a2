"""Notices that are not delivered yet. Each is stored in the transaction of the change that it tells of."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers.codec.packer import Packer, dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import notices, runs, threads
from agent_runtime.checkpointers.runs.pending_records import PendingRecord

_NOTICES = select(notices, threads.c.thread_id).join(threads, threads.c.key == notices.c.thread)
_FOR_RECIPIENT = notices.c.recipient == bindparam("key")
_SOONEST = select((notices.c.due_at - Now()).label("seconds")).where(_FOR_RECIPIENT).order_by(notices.c.due_at).limit(1)
_NEXT_DUE = (
    select(notices.c.seq)
    .where(_FOR_RECIPIENT, notices.c.due_at <= select(Now()).scalar_subquery())
    .order_by(notices.c.due_at, notices.c.seq)
    .limit(1)
    .with_for_update(skip_locked=True)
)


@dataclass(frozen=True, slots=True)
class Recipient:
    key: str
    label: str  # For people. It holds no secret.
    has_arguments: bool  # Whether it is told of arguments, questions and errors.
    notice_id: str | None = None  # Only of one that asks for one notice, however this stretch of the run ends.


@dataclass(frozen=True, slots=True)
class Change:
    """What a notice tells of."""

    app: str
    tenant: str | None
    turn: int
    kind: str
    reason: str | None
    pending: Sequence[PendingRecord]


@dataclass(frozen=True, slots=True)
class NoticeRecord:
    seq: int
    id: str
    thread_id: str
    content: dict[str, Any]
    created_at: float
    due_at: float
    attempts: int
    error: str | None


def store(connection: Connection, thread: int, recipients: Sequence[Recipient], change: Change) -> None:
    for recipient in recipients:
        content = Packer(substitute=repr).pack(_content(change, recipient))
        notice_id = recipient.notice_id or f"msg_{uuid.uuid4().hex}"
        row = {"thread": thread, "id": notice_id, "recipient": recipient.key, "content": content}
        connection.execute(notices.insert().values(**row, created_at=Now(), due_at=Now(), attempts=0))


def seconds_until_due(database: Database, recipient: Recipient) -> float | None:
    """None if there is no notice for it."""
    rows = database.rows(notices, _SOONEST, {"key": recipient.key})
    return rows[0].seconds if rows else None


def take(database: Database, recipient: Recipient, seconds: float) -> NoticeRecord | None:
    """The next that is due, for one try. If nothing is heard of that try in `seconds`, it is due again."""

    def work(connection: Connection) -> NoticeRecord | None:
        seq = connection.scalar(_NEXT_DUE, {"key": recipient.key})
        if seq is None:
            return None
        this = notices.c.seq == seq
        connection.execute(notices.update().where(this).values(due_at=Now() + seconds, attempts=notices.c.attempts + 1))
        return _as_record(connection.execute(_NOTICES.where(this)).one())

    return database.write(work)


def remove(database: Database, notice: NoticeRecord) -> None:
    database.write(lambda connection: connection.execute(notices.delete().where(_is(notice))).close())


def put_off(database: Database, notice: NoticeRecord, seconds: float, error: str | None) -> None:
    change = notices.update().where(_is(notice)).values(due_at=Now() + seconds, error=dump(error))
    database.write(lambda connection: connection.execute(change).close())


def undelivered(database: Database, thread_id: str | None, tenant: str | None, limit: int | None) -> list[NoticeRecord]:
    query = _NOTICES.order_by(notices.c.seq).limit(limit)
    if tenant is not None:
        query = query.join(runs, runs.c.thread == notices.c.thread).where(runs.c.tenant == tenant)
    if thread_id is not None:
        query = query.where(threads.c.thread_id == thread_id)
    return [_as_record(row) for row in database.rows(notices, query)]


def threads_with_any(database: Database, keys: Sequence[int]) -> list[int]:
    query = select(notices.c.thread).where(notices.c.thread.in_(keys)).distinct().order_by(notices.c.thread)
    return [row.thread for row in database.rows(notices, query)]


def _is(notice: NoticeRecord) -> Any:
    return (notices.c.seq == notice.seq) & (notices.c.id == notice.id)  # SQLite uses the number of a deleted row again.


def _content(change: Change, recipient: Recipient) -> dict[str, Any]:
    shown = ("tool", "role", "args", "question", "reason") if recipient.has_arguments else ("tool", "role")
    pending = [
        {"id": one.id, "kind": one.kind.value} | {name: one.request[name] for name in shown if name in one.request}
        for one in change.pending
    ]
    reason = change.reason if recipient.has_arguments else None
    about = {"kind": change.kind, "name": change.app, "turn": change.turn, "reason": reason, "pending": pending}
    return about | {"tenant": change.tenant, "to": recipient.label}


def _as_record(row: Any) -> NoticeRecord:
    error = load(row.error) if row.error else None
    content = load(row.content)
    return NoticeRecord(row.seq, row.id, row.thread_id, content, row.created_at, row.due_at, row.attempts, error)
