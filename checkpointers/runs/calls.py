"""The journal: one row for each tool call, committed before and after its handler runs."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, bindparam, func, select

from agent_runtime.checkpointers.codec.packer import Packer, dump
from agent_runtime.checkpointers.codec.unpacker import Unpacker, load
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import NewRow, Upsert
from agent_runtime.checkpointers.db.tables import calls
from agent_runtime.checkpointers.runs import timeline
from agent_runtime.checkpointers.runs.lease import Lease

NOT_CALLS = ("nested", "branch", "app")

_STATE = ("status", "attempts", "started_at", "finished_at")
_PLAIN = ("scope", "id", "turn", "step", "tool", *_STATE)
_PUT = Upsert(calls, ("thread", "scope", "id"), (*_STATE, "request", "result"))

_OF_THREAD = select(*(c for c in calls.c if c.name != "progress")).where(calls.c.thread == bindparam("thread"))
_SCOPES = select(calls.c.scope).where(calls.c.thread == bindparam("thread"))
_IN_SCOPE = _OF_THREAD.where(calls.c.scope == bindparam("scope")).order_by(calls.c.seq)


@dataclass(frozen=True, slots=True)
class CallRecord:
    scope: bytes  # The place in a model's message, or the task, that made the call.
    id: str
    turn: int
    tool: str
    fingerprint: bytes  # Of the tool and the arguments as the caller gave them.
    args: Any
    tool_call_id: str | None = None
    status: str = "new"
    attempts: int = 0
    started_at: float | None = None
    finished_at: float | None = None
    owners: tuple[str, ...] = ()  # The processes in which an attempt may still be running.
    result: Any = None
    note: str | None = None  # The error, or why the call is in doubt.
    invalid: bool = False  # It failed on its arguments.
    diverged: bool = False  # It was made in place of a recorded call, when its node ran again.
    guarded: bool = False  # Its outcome is unknown, and a repeat of it must wait for a person.
    reopened: bool = False  # Its error ended the node that called it, so it may be tried again.
    rounds: int = 0  # How often its unknown outcome has ended the node that called it.
    task: str = ""  # The end of the id of the root graph's task that it was made under.
    step: int = -1  # That of the root graph's checkpoint that it was made under.
    forked: bool = False  # The thread that this one was forked from had started it, and nobody has decided on it.
    key: str | None = None  # The idempotency key of an earlier call that this one repeats.
    asked_args: Any = None  # The arguments before a person edited them.
    doubted: bool = False  # An earlier attempt may have taken effect, so a later failure proves nothing.
    read_only: bool = False
    variant: tuple[str, ...] = ()  # Of a nested run: hashes of what it is given beside its input.
    handlers: tuple[str, ...] = ()  # The idempotency keys of the calls whose handlers made it, outermost first.
    branches: tuple[str, ...] = ()  # The ids of the tasks and subgraphs that it was made in, outermost first.

    @property
    def idempotency_key(self) -> str:
        return self.key or self.id

    @property
    def is_call(self) -> bool:
        """The journal also has rows for nested runs, for tasks and subgraphs, and for the app that runs the thread."""
        return self.status not in NOT_CALLS

    @property
    def hides_doubt(self) -> bool:
        """Its handler returned, though a write that it sent had no clear answer."""
        return self.status == "orphaned" and self.doubted and not self.forked

    @property
    def has_begun(self) -> bool:
        """Here, in the thread that this one was forked from, or by a person's word."""
        return bool(self.attempts or self.forked or self.status == "completed")

    @property
    def is_unsettled(self) -> bool:
        """Whether it may have taken effect, and has no outcome yet."""
        if self.read_only or self.forked:
            return False
        if self.status == "in_doubt":
            return bool(self.attempts or self.key)
        return self.status == "running" or (self.status == "suspended" and self.doubted)


_REQUEST = {field.name: field.default for field in fields(CallRecord) if field.name not in (*_PLAIN, "result")}


def digest(*parts: Any) -> bytes:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=16).digest()


def scope_key(name: str) -> bytes:
    """The scope inside a handler is named by the id of its call."""
    return digest(name)[:8]


def pending_id(record: CallRecord, kind: str, number: int) -> str:
    return digest(record.id, kind, number, record.rounds if kind == "in_doubt" else 0).hex()[:16]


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
) -> None:
    """`check` may raise to prevent the write. It sees the lease's role and cancel flag as of this very transaction."""

    def pack(packer: Packer) -> list[NewRow]:
        row = row_of(record, packer)
        event = timeline.of_call(last + 1, lease.turn, record.id, record.status, record.attempts)
        return [row, event] if is_event else [row]

    _scopes(lease).add(record.scope)
    with lease.lock:
        last = lease.last_event = lease.last_event or timeline.last_number(lease.database, lease.key)
        lease.add(pack, substitute=substitute, check=check)
        lease.last_event += is_event


def put_with_next_write(lease: Lease, record: CallRecord) -> None:
    """For a row that matters only once something else has been saved."""
    _scopes(lease).add(record.scope)
    lease.carry(lambda packer: [row_of(record, packer)])


def put_in_transaction(connection: Connection, database: Database, thread: int, record: CallRecord) -> None:
    """For a row with no result, written by someone who holds the run's row but no lease."""
    row = {name: getattr(record, name) for name in _PLAIN} | {"result": None, "request": dump(request_of(record))}
    connection.execute(database.dialect.upsert(_PUT), row | {"thread": thread})


def move(lease: Lease, record: CallRecord, old_scope: bytes) -> None:
    """Store a recorded call under the scope that it now has."""
    old_row = (calls.c.thread == lease.key) & (calls.c.scope == old_scope) & (calls.c.id == record.id)

    def update(connection: Connection, _: int, row: NewRow) -> None:
        connection.execute(calls.update().where(old_row).values(row.values))

    _scopes(lease).add(record.scope)
    lease.write(lambda packer: row_of(record, packer), update)


def row_of(record: CallRecord, packer: Packer) -> NewRow:
    row = {name: getattr(record, name) for name in _PLAIN}
    row["result"] = None if record.result is None else packer.pack(record.result, ("result",))
    row["request"] = packer.pack(request_of(record), ("request",))
    return NewRow(_PUT, row)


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
    return _entries(_fetch(connection, thread, _where(equal), unpacker, {}), unpacker)


def repeatable(lease: Lease) -> list[CallRecord]:
    """Those that a new call may be the repeat of: the guarded and unknown ones, and the failures of this turn."""
    if not _scopes(lease):
        return []
    may_be_guarded = calls.c.status.in_(("unknown", "orphaned", "in_doubt", "nested"))
    failed_in_turn = (calls.c.status == "failed") & (calls.c.turn == lease.turn)
    found = _read(lease.database, lease.key, _OF_THREAD.where(may_be_guarded | failed_in_turn).order_by(calls.c.seq))
    return [record for record in found if record.guarded or record.status in ("failed", "unknown")]


def count_started(lease: Lease, tool: str) -> int:
    query = select(func.count()).where(
        calls.c.thread == lease.key, calls.c.turn == lease.turn, calls.c.tool == tool, calls.c.attempts > 0
    )
    return lease.database.read(lambda connection: connection.execute(query).scalar_one())


def save_progress(lease: Lease, record: CallRecord, progress: Any) -> bool:
    """False if this attempt is over: a handler that outlives its time-out must not overwrite its successor."""
    this_attempt = _row(lease, record) & (calls.c.attempts == record.attempts) & (calls.c.status == "running")

    def save(connection: Connection, _: int, data: bytes) -> bool:
        if lease.crashes and data != connection.scalar(select(calls.c.progress).where(this_attempt)):
            lease.count_progress()
            lease.enter(connection)
        return connection.execute(calls.update().where(this_attempt).values(progress=data)).rowcount > 0

    return lease.write(lambda _: dump(progress), save)


def load_progress(lease: Lease, record: CallRecord) -> Any:
    data = lease.database.read(
        lambda connection: connection.scalar(select(calls.c.progress).where(_row(lease, record)))
    )
    return None if data is None else load(data)


def _scopes(lease: Lease) -> set[bytes]:
    """Only the lease's holder adds calls, so one read saves a look-up for each new call."""
    with lease.lock:
        if lease.scopes is None:
            lease.scopes = lease.database.read(lambda c: set(c.scalars(_SCOPES, {"thread": lease.key})))
        return lease.scopes


def _row(lease: Lease, record: CallRecord) -> ColumnElement[bool]:
    return (calls.c.thread == lease.key) & (calls.c.scope == record.scope) & (calls.c.id == record.id)


def _read(
    database: Database, thread: int, query: Executable, *, lenient: bool = True, **where: Any
) -> list[CallRecord]:
    unpacker = Unpacker(lenient=lenient)
    return _entries(database.read(lambda connection: _fetch(connection, thread, query, unpacker, where)), unpacker)


def _where(equal: dict[str, Any]) -> Executable:
    tests = (calls.c[name].in_(v) if isinstance(v, tuple) else calls.c[name] == v for name, v in equal.items())
    return _OF_THREAD.where(*tests).order_by(calls.c.seq)


def _fetch(connection: Connection, thread: int, query: Executable, unpacker: Unpacker, where: dict[str, Any]) -> Any:
    rows = connection.execute(query, {"thread": thread, **where}).all()
    unpacker.fetch(connection, thread, (data for row in rows for data in (row.request, row.result) if data))
    return rows


def _entries(rows: Any, unpacker: Unpacker) -> list[CallRecord]:
    return [
        CallRecord(
            **{name: getattr(row, name) for name in _PLAIN},
            **unpacker.unpack(row.request),
            result=unpacker.unpack(row.result) if row.result else None,
        )
        for row in rows
    ]
