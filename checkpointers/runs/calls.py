"""The journal: one row for each tool call, committed before and after its handler runs."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, bindparam, func, select

from agent_runtime.checkpointers.codec.packer import Packer, dump
from agent_runtime.checkpointers.codec.unpacker import Unpacker, load
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import NewRow, Upsert
from agent_runtime.checkpointers.db.tables import calls
from agent_runtime.checkpointers.runs import timeline
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.pending_records import PendingKind
from agent_runtime.checkpointers.runs.states import CallState

_CHANGING = ("attempts", "started_at", "finished_at")
_PLAIN = ("scope", "id", "turn", "step", "tool", *_CHANGING)  # The fields that are stored as they are.
_PUT = Upsert(calls, ("thread", "scope", "id"), ("status", *_CHANGING, "request", "result"))
_STORED_AS = {CallState.BETWEEN_TRIES: CallState.READY, CallState.SPENT: CallState.NESTED_RUN}
_MAY_BE_REPEATED = (
    CallState.UNKNOWN,
    CallState.UNHEARD,
    CallState.UNCONFIRMED,
    CallState.IN_DOUBT,
    CallState.NESTED_RUN,
)

_OF_THREAD = select(*(c for c in calls.c if c.name != "progress")).where(calls.c.thread == bindparam("thread"))
_SCOPES = select(calls.c.scope).where(calls.c.thread == bindparam("thread"))
_IN_SCOPE = _OF_THREAD.where(calls.c.scope == bindparam("scope")).order_by(calls.c.seq)


_REQUEST = {field.name: field.default for field in fields(CallRecord) if field.name not in (*_PLAIN, "state", "result")}


def digest(*parts: Any) -> bytes:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=16).digest()


def scope_key(name: str) -> bytes:
    """The scope inside a handler is named by the id of its call."""
    return digest(name)[:8]


def pending_id(record: CallRecord, kind: PendingKind, number: int) -> str:
    is_of_a_retry = kind is PendingKind.APPROVAL and number > 0
    rounds = record.rounds if kind is PendingKind.IN_DOUBT or is_of_a_retry else 0
    return digest(record.id, kind, number, rounds).hex()[:16]


def request_of(record: CallRecord) -> dict[str, Any]:
    """The fields that have no column of their own, where they are not at their defaults."""
    values = ((name, getattr(record, name), default) for name, default in _REQUEST.items())
    return {name: value for name, value, default in values if default is MISSING or value != default}


def put(
    lease: Lease,
    record: CallRecord,
    *,
    is_event: bool,
    substitute: Callable[[Any], Any],
    check: Callable[[], None] | None,
    also: Callable[[Connection], None] | None = None,
) -> None:
    """`check` may raise to prevent the write. It sees the lease's role and cancel flag as of this very transaction."""

    def pack(packer: Packer) -> list[NewRow]:
        row = row_of(record, packer)
        event = timeline.of_call(last + 1, lease.turn, record.id, record.state, record.attempts)
        if is_event:
            return [row, event]
        return [row]

    _scopes(lease).add(record.scope)
    with lease.lock:
        last = lease.last_event or timeline.last_number(lease.database, lease.key)
        lease.last_event = last
        lease.add(pack, substitute=substitute, check=check, also=also)
        if is_event:
            lease.last_event += 1


def put_with_next_write(lease: Lease, record: CallRecord) -> None:
    """For a row that matters only once something else has been saved."""
    _scopes(lease).add(record.scope)
    lease.carry(lambda packer: [row_of(record, packer)])


def put_in_transaction(connection: Connection, database: Database, thread: int, record: CallRecord) -> None:
    """For a row with no result, written by someone who holds the run's row but no lease."""
    row = _columns_of(record) | {"result": None, "request": dump(request_of(record))}
    connection.execute(database.dialect.upsert(_PUT), row | {"thread": thread})


def move(lease: Lease, record: CallRecord, old_scope: bytes) -> None:
    """Store a recorded call under the scope that it now has."""
    old_row = (calls.c.thread == lease.key) & (calls.c.scope == old_scope) & (calls.c.id == record.id)

    def update(connection: Connection, _: int, row: NewRow) -> None:
        connection.execute(calls.update().where(old_row).values(row.values))

    _scopes(lease).add(record.scope)
    lease.write(lambda packer: row_of(record, packer), update)


def row_of(record: CallRecord, packer: Packer) -> NewRow:
    row = _columns_of(record)
    row["result"] = None if record.result is None else packer.pack(record.result, ("result",))
    row["request"] = packer.pack(request_of(record), ("request",))
    return NewRow(_PUT, row)


def load_scopes(lease: Lease) -> None:
    """After this, `has_scope` reads nothing."""
    _scopes(lease)


def has_scope(lease: Lease, scope: bytes) -> bool:
    return scope in _scopes(lease)


def in_scope(lease: Lease, scope: bytes, *, lenient: bool) -> list[CallRecord]:
    if scope not in _scopes(lease):
        return []
    with lease.database.about(lease.thread_id):
        return _read(lease.database, lease.key, _IN_SCOPE, lenient=lenient, scope=scope)


def of_thread(database: Database, thread: int, **equal: Any) -> list[CallRecord]:
    """In the order in which they were first recorded. Each keyword is a column, and its value or values."""
    return _read(database, thread, _where(equal))


def in_transaction(connection: Connection, thread: int, **equal: Any) -> list[CallRecord]:
    """`of_thread`, for a caller that has a transaction open."""
    unpacker = Unpacker(lenient=True)
    return _records_of(_fetch(connection, thread, _where(equal), unpacker, {}), unpacker)


def repeatable(lease: Lease) -> list[CallRecord]:
    """Those that a new call may be the repeat of: the guarded and unknown ones, and the latest failures."""
    if not _scopes(lease):
        return []
    may_be_guarded = calls.c.status.in_(_MAY_BE_REPEATED)
    failed_in_turn = (calls.c.status == CallState.FAILED) & (calls.c.turn >= lease.turn - 1)
    found = _read(lease.database, lease.key, _OF_THREAD.where(may_be_guarded | failed_in_turn).order_by(calls.c.seq))
    return [record for record in found if record.guarded or record.state in (CallState.FAILED, CallState.UNKNOWN)]


def since_step(lease: Lease, step: int) -> list[CallRecord]:
    """Those of this step of the root graph, and of every later one."""
    return _read(lease.database, lease.key, _OF_THREAD.where(calls.c.step >= step).order_by(calls.c.seq))


def as_resumed(database: Database, thread: int, step: int) -> list[CallRecord]:
    """`since_step`, read as a graph would read them. Raises `Unreadable` for a result whose class is gone."""
    return _read(database, thread, _OF_THREAD.where(calls.c.step >= step), lenient=False)


def count_started(lease: Lease, tool: str) -> int:
    query = select(func.count()).where(
        calls.c.thread == lease.key, calls.c.turn == lease.turn, calls.c.tool == tool, calls.c.attempts > 0
    )
    return lease.database.read(lambda connection: connection.execute(query).scalar_one())


def save_progress(lease: Lease, record: CallRecord, progress: Any) -> bool:
    """False if this attempt is over: a handler that outlives its time-out must not overwrite its successor."""
    this_attempt = _row(lease, record) & (calls.c.attempts == record.attempts) & (calls.c.status == CallState.RUNNING)

    def save(connection: Connection, _: int, data: bytes) -> bool:
        if lease.crashes and data != connection.scalar(select(calls.c.progress).where(this_attempt)):
            lease.count_progress()
            lease.enter(connection)
        return connection.execute(calls.update().where(this_attempt).values(progress=data)).rowcount > 0

    return lease.write(lambda _: dump(progress), save)


def has_progress(lease: Lease, record: CallRecord) -> bool:
    query = select(calls.c.seq).where(_row(lease, record), calls.c.progress.is_not(None))
    return lease.database.read(lambda connection: connection.scalar(query)) is not None


def load_progress(lease: Lease, record: CallRecord) -> Any:
    data = lease.database.read(
        lambda connection: connection.scalar(select(calls.c.progress).where(_row(lease, record)))
    )
    return None if data is None else load(data)


def _scopes(lease: Lease) -> set[bytes]:
    """Only the lease's holder adds calls, so one read saves a look-up for each new call."""
    if lease.scopes is None:
        lease.scopes = lease.database.read(lambda connection: set(connection.scalars(_SCOPES, {"thread": lease.key})))
    return lease.scopes


def _columns_of(record: CallRecord) -> dict[str, Any]:
    assert record.state not in (CallState.NEW, CallState.UNANSWERED)
    return {name: getattr(record, name) for name in _PLAIN} | {"status": _STORED_AS.get(record.state, record.state)}


def _row(lease: Lease, record: CallRecord) -> ColumnElement[bool]:
    return (calls.c.thread == lease.key) & (calls.c.scope == record.scope) & (calls.c.id == record.id)


def _read(
    database: Database, thread: int, query: Executable, *, lenient: bool = True, **where: Any
) -> list[CallRecord]:
    unpacker = Unpacker(lenient=lenient)
    return _records_of(database.read(lambda connection: _fetch(connection, thread, query, unpacker, where)), unpacker)


def _where(equal: dict[str, Any]) -> Executable:
    tests: list[ColumnElement[bool]] = []
    for name, wanted in equal.items():
        if isinstance(wanted, tuple | frozenset):
            tests.append(calls.c[name].in_(list(wanted)))
        else:
            tests.append(calls.c[name] == wanted)
    return _OF_THREAD.where(*tests).order_by(calls.c.seq)


def _fetch(connection: Connection, thread: int, query: Executable, unpacker: Unpacker, where: dict[str, Any]) -> Any:
    rows = connection.execute(query, {"thread": thread, **where}).all()
    unpacker.fetch(connection, thread, (data for row in rows for data in (row.request, row.result) if data))
    return rows


def _records_of(rows: Any, unpacker: Unpacker) -> list[CallRecord]:
    return [_record_of(row, unpacker) for row in rows]


def _record_of(row: Any, unpacker: Unpacker) -> CallRecord:
    request = unpacker.unpack(row.request)
    state = CallState(row.status)
    if state is CallState.READY and request.get("note"):
        state = CallState.BETWEEN_TRIES
    elif state is CallState.NESTED_RUN and not row.attempts:
        state = CallState.SPENT
    result = unpacker.unpack(row.result) if row.result else None
    return CallRecord(**{name: getattr(row, name) for name in _PLAIN}, **request, state=state, result=result)
