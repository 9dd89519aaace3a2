"""What calls have used of their tools' limits, across all runs.

A bucket holds the total for one tenant, limit and value of its `by`. It is changed only under its row's lock, in the
transaction that starts or ends a call. Uses leave it as they grow older than the window, so a call costs the same
however many came before it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal

from sqlalchemy import ColumnElement, Connection, func, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Upsert
from agent_runtime.checkpointers.db.tables import limit_buckets as buckets
from agent_runtime.checkpointers.db.tables import limit_uses as uses
from agent_runtime.checkpointers.runs import waits

_EXACT = Context(prec=1000)  # Amounts have far fewer digits, so nothing is rounded.
_LOCK_BUCKET = Upsert(buckets, ("id",), ("id",), returning=("total",))


@dataclass(frozen=True, slots=True)
class Use:
    bucket: str
    amount: Decimal
    most: Decimal | None  # None if a person has let the call go past it.
    seconds: float


class OverLimit(Exception):
    """Ends the transaction, so the call has not started and has used nothing."""

    def __init__(self, used: dict[str, Decimal]) -> None:
        self.used = used  # Of each bucket that has no room.


def take(connection: Connection, database: Database, call_key: str, wanted: Sequence[Use]) -> None:
    """A call with this key counts once, however often it comes."""
    full = {}
    for use in sorted(wanted, key=lambda use: use.bucket):  # In one order, so that two calls cannot lock each other.
        total = _lock(connection, database, use.bucket)
        now = waits.now(connection)
        total = _without(connection, total, (uses.c.bucket == use.bucket) & (uses.c.ends_at <= now))
        if not connection.scalar(select(uses.c.ends_at).where(uses.c.bucket == use.bucket, uses.c.call == call_key)):
            if use.most is not None and use.amount and _EXACT.add(total, use.amount) > use.most:
                full[use.bucket] = total
            row = {"bucket": use.bucket, "call": call_key, "amount": dump(use.amount), "ends_at": now + use.seconds}
            connection.execute(uses.insert().values(row))
            total = _EXACT.add(total, use.amount)
        # An imported use may end before those that are here.
        last_end = select(func.max(uses.c.ends_at)).where(uses.c.bucket == use.bucket).scalar_subquery()
        connection.execute(
            buckets.update().where(buckets.c.id == use.bucket).values(total=dump(total), ends_at=last_end)
        )
    if full:
        raise OverLimit(full)


def give_back(connection: Connection, database: Database, call_key: str, bucket_ids: Sequence[str]) -> None:
    for bucket in sorted(bucket_ids):
        total = _lock(connection, database, bucket)
        total = _without(connection, total, (uses.c.bucket == bucket) & (uses.c.call == call_key))
        connection.execute(buckets.update().where(buckets.c.id == bucket).values(total=dump(total)))


def prune(database: Database) -> None:
    """Remove the buckets whose every use is over."""
    over = select(buckets.c.id).where(buckets.c.ends_at < Now()).limit(500)

    def work(connection: Connection) -> None:
        ids = connection.scalars(over.with_for_update(skip_locked=True)).all()
        connection.execute(uses.delete().where(uses.c.bucket.in_(ids)))
        connection.execute(buckets.delete().where(buckets.c.id.in_(ids)))

    while database.rows(buckets, over):
        database.write(work)


def copy_missing(source: Database, target: Database) -> None:
    rows = source.rows(uses, select(uses).where(uses.c.ends_at > Now()))

    def work(connection: Connection) -> None:
        now = waits.now(connection)
        for row in sorted(rows, key=lambda row: (row.bucket, row.ends_at)):
            take(connection, target, row.call, [Use(row.bucket, load(row.amount), None, row.ends_at - now)])

    if rows:
        target.write(work)


def _lock(connection: Connection, database: Database, bucket: str) -> Decimal:
    empty = {"id": bucket, "total": dump(Decimal()), "ends_at": 0}
    return Decimal(load(connection.execute(database.dialect.upsert(_LOCK_BUCKET), empty).scalar_one()))


def _without(connection: Connection, total: Decimal, which: ColumnElement[bool]) -> Decimal:
    for amount in connection.scalars(uses.delete().where(which).returning(uses.c.amount)).all():
        total = _EXACT.subtract(total, load(amount))
    return total
