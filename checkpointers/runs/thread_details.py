"""What LangGraph's server API keeps of a thread beside its run. Such a thread can be there before it has a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, case, func, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Upsert
from agent_runtime.checkpointers.db.tables import runs, thread_details, threads
from agent_runtime.checkpointers.graph.threads import hold
from agent_runtime.checkpointers.runs import labels, run_rows, waits
from agent_runtime.checkpointers.runs.states import RunStatus

SET_BY_RUNS = ("graph_id", "assistant_id")  # Keys of the metadata.

_MAX_LABEL_LENGTH = 256
_PAGE = 200
_ADD = Upsert(thread_details, returning=("thread",))
_STATUS = case(
    (runs.c.status.in_((RunStatus.QUEUED, RunStatus.RUNNING)), "busy"),
    ((runs.c.status == RunStatus.WAITING) & (runs.c.applied_turn < runs.c.turn), "busy"),  # Its turn is to begin later.
    (runs.c.status.in_((RunStatus.WAITING, RunStatus.STOPPED)), "interrupted"),
    (runs.c.status == RunStatus.FAILED, "error"),
    else_="idle",
)
_TENANT = func.coalesce(runs.c.tenant, thread_details.c.tenant)
_UPDATED_AT = case(
    (runs.c.updated_at > thread_details.c.updated_at, runs.c.updated_at),
    else_=func.coalesce(thread_details.c.updated_at, runs.c.updated_at, 0),
)
_ORDERS: dict[str, Any] = {
    "thread_id": threads.c.thread_id,
    "status": _STATUS,
    "created_at": threads.c.key,
    "updated_at": _UPDATED_AT,
    "state_updated_at": func.coalesce(runs.c.updated_at, 0),
}
_THREADS = (
    select(
        *threads.c["key", "thread_id"],
        *runs.c["name", "labels"],
        *thread_details.c["metadata", "settings", "is_edited", "keep_seconds"],
        _STATUS.label("status"),
        _TENANT.label("tenant"),
        func.coalesce(thread_details.c.created_at, runs.c.created_at, 0).label("created_at"),
        _UPDATED_AT.label("updated_at"),
    )
    .outerjoin(runs, runs.c.thread == threads.c.key)
    .outerjoin(thread_details, thread_details.c.thread == threads.c.key)
)
_ONE = _THREADS.where(threads.c.thread_id == bindparam("wanted"))
_OUTLIVED = _THREADS.with_only_columns(threads.c.thread_id).where(
    thread_details.c.keep_seconds.is_not(None), _UPDATED_AT + thread_details.c.keep_seconds < Now(), _STATUS == "idle"
)


@dataclass(frozen=True, slots=True)
class ThreadRecord:
    key: int
    thread_id: str
    app: str | None  # None while it has no run.
    tenant: str | None
    status: str  # In that API's words.
    metadata: dict[str, Any]  # With the run's labels.
    settings: dict[str, Any] | None  # Of its newest submission.
    is_edited: bool  # Whether a client has changed its conversation, or where its graph goes next.
    keep_seconds: float | None  # Once it is finished, and has been idle for this long, it is deleted.
    created_at: float
    updated_at: float


@dataclass(frozen=True, slots=True)
class Wanted:
    tenant: str | None
    apps: Sequence[str]
    ids: Sequence[str] | None = None
    status: str | None = None
    labels: Mapping[str, str] | None = None  # A thread that has no run has none, and is found whatever they are.


def create(database: Database, thread_id: str, tenant: str | None, metadata: dict[str, Any]) -> bool:
    """False if the id is taken."""

    def work(connection: Connection) -> bool:
        is_taken = get(database, thread_id) is not None
        key = hold(connection, database, thread_id, alone=True).key
        labels.check_count(labels_in(metadata))
        return not is_taken and ensure(connection, database, key, tenant=tenant, metadata=metadata)

    return database.atomically(work)


def ensure(
    connection: Connection,
    database: Database,
    key: int,
    *,
    tenant: str | None,
    metadata: Mapping[str, Any] | None = None,
) -> bool:
    """Whether the thread had no details, and has been given these."""
    now = waits.now(connection)
    row: dict[str, Any] = {"thread": key, "tenant": tenant, "metadata": dump(dict(metadata or {}))}
    row |= {"is_edited": False, "is_temporary": False, "created_at": now, "updated_at": now}
    return connection.execute(database.dialect.upsert(_ADD), row).first() is not None


def change(database: Database, thread: ThreadRecord, metadata: Mapping[str, Any] | None = None, **columns: Any) -> None:
    """`metadata` is added to what it has."""

    def work(connection: Connection) -> None:
        if hold(connection, database, thread.thread_id, alone=True).key != thread.key:
            raise ValueError(f"Thread {thread.thread_id!r} has been deleted.")
        ensure(connection, database, thread.key, tenant=thread.tenant)
        change_in(connection, thread.key, metadata or {}, **columns)

    database.write(work)


def change_in(connection: Connection, key: int, metadata: Mapping[str, Any], **columns: Any) -> None:
    this = thread_details.c.thread == key
    merged = load(connection.execute(select(thread_details.c.metadata).where(this)).scalar_one()) | dict(metadata)
    labels.check_count(labels_in(merged))
    connection.execute(thread_details.update().where(this).values(metadata=dump(merged), updated_at=Now(), **columns))
    given = [name for name in metadata if name not in SET_BY_RUNS]
    if given and (run := run_rows.lock(connection, key)) is not None:
        labels.add(connection, run, labels_in(metadata), instead_of=given)
        run_rows.update(connection, key, is_indexed=False)


def for_first_run(connection: Connection, key: int) -> tuple[str | None, dict[str, str]]:
    """The tenant and the labels that the thread gives to its run."""
    row = connection.execute(select(thread_details).where(thread_details.c.thread == key)).first()
    if row is None:
        return None, {}
    return row.tenant, labels_in(load(row.metadata))


def labels_in(metadata: Mapping[str, Any]) -> dict[str, str]:
    """Its short texts."""

    def fits(text: object) -> bool:
        return isinstance(text, str) and bool(text.strip()) and len(text) <= _MAX_LABEL_LENGTH

    return {name: value for name, value in metadata.items() if fits(name) and fits(value) and name not in SET_BY_RUNS}


def get(database: Database, thread_id: str) -> ThreadRecord | None:
    database.upgrade_if_older()
    rows = database.rows(thread_details, _ONE, {"wanted": thread_id})
    with database.about(thread_id):
        return _as_record(rows[0]) if rows else None


def find(database: Database, wanted: Wanted, sort_by: str, *, descending: bool) -> Iterator[ThreadRecord]:
    database.upgrade_if_older()
    order = [column.desc() if descending else column for column in (_ORDERS[sort_by], threads.c.key)]
    query = _THREADS.where(*_conditions(wanted)).order_by(*order)
    skipped, size = 0, _PAGE
    while rows := database.rows(thread_details, query.offset(skipped).limit(size)):
        yield from map(_as_record, rows)
        if len(rows) < size:
            return
        skipped, size = skipped + size, min(size * 2, 5000)


def count(database: Database, wanted: Wanted) -> int:
    database.upgrade_if_older()
    query = _THREADS.with_only_columns(func.count(threads.c.key)).where(*_conditions(wanted))
    return sum(row[0] for row in database.rows(thread_details, query))


def outlived(database: Database) -> list[str]:
    return [row.thread_id for row in database.rows(thread_details, _OUTLIVED.limit(5000))]


def has_outlived(connection: Connection, key: int) -> bool:
    return connection.execute(_OUTLIVED.where(threads.c.key == key)).first() is not None


def _conditions(wanted: Wanted) -> Iterator[ColumnElement[bool]]:
    has_no_run = runs.c.thread.is_(None)
    yield (runs.c.name.in_(wanted.apps) & runs.c.parent_id.is_(None)) | (
        has_no_run & thread_details.c.thread.is_not(None)
    )
    yield thread_details.c.is_temporary.is_not(True) | (_STATUS != "idle")
    if wanted.tenant is not None:
        yield (runs.c.tenant == wanted.tenant) | (has_no_run & (thread_details.c.tenant == wanted.tenant))
    if wanted.ids is not None:
        yield threads.c.thread_id.in_(wanted.ids)
    if wanted.status is not None:
        yield _STATUS == wanted.status  # noqa: SIM300
    for name, value in (wanted.labels or {}).items():
        yield has_no_run | threads.c.key.in_(labels.threads_with(name, value))


def _as_record(row: Any) -> ThreadRecord:
    return ThreadRecord(
        key=row.key,
        thread_id=row.thread_id,
        app=row.name,
        tenant=row.tenant,
        status=row.status,
        metadata=(load(row.metadata) if row.metadata else {}) | labels.of_run(row),
        settings=load(row.settings) if row.settings else None,
        is_edited=bool(row.is_edited),
        keep_seconds=row.keep_seconds,
        created_at=row.created_at,
        updated_at=row.updated_at,
    )
