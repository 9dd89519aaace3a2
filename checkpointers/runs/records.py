"""Reading runs. "Crashed" is never stored: it is a running run whose owner is dead or whose lease has expired."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select, union

from agent_runtime.checkpointers.codec.unpacker import Unpacker, load
from agent_runtime.checkpointers.db import migrations, tables
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import checkpoints, events, runs, threads, turns
from agent_runtime.checkpointers.errors import UnknownThread, Unreadable
from agent_runtime.checkpointers.graph import plain_threads, unimported
from agent_runtime.checkpointers.graph.threads import find
from agent_runtime.checkpointers.runs import labels, lease, owners, pending_records, token_counts, unsettled
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.lease import Turn
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.checkpointers.runs.token_counts import TokenCounts

_ReadPending = Callable[[], list[PendingRecord]]

_PAGE = 500

_HEAD = (
    select(checkpoints.c.checkpoint_id)
    .where(checkpoints.c.thread == runs.c.thread, checkpoints.c.ns == "")
    .order_by(checkpoints.c.seq.desc())
    .limit(1)
    .scalar_subquery()
)
_LAST_EVENT = select(func.max(events.c.number)).where(events.c.thread == runs.c.thread).scalar_subquery()
_GATED = select(tables.gates.c.seq).where(tables.gates.c.thread == runs.c.thread, tables.gates.c.open).limit(1)
_RUNS = select(
    runs,
    threads.c.thread_id,
    Now().label("now"),
    _HEAD.label("head"),
    _LAST_EVENT.label("last_event"),
    _GATED.scalar_subquery().label("gated"),
    unsettled.MAY_HOLD_ONE.label("unsettled"),
).join(threads, threads.c.key == runs.c.thread)
# Found by their own indexes, since any number of runs may wait for a time.
_MAY_NEED_A_PERSON = union(
    select(tables.gates.c.thread).where(
        tables.gates.c.open, tables.gates.c.kind.in_(pending_records.NEED_A_PERSON), tables.gates.c.decision.is_(None)
    ),
    select(runs.c.thread).where(unsettled.MAY_HOLD_ONE).correlate(None),
)
_ONE_RUN = _RUNS.where(threads.c.thread_id == bindparam("wanted"))


@dataclass(frozen=True)
class RunRecord:
    """A run at one moment."""

    key: int
    thread_id: str
    name: str
    status: RunStatus
    parent: str | None
    replay_of: str | None
    role: str
    turn: int
    applied_turn: int
    head: str | None  # The newest checkpoint.
    last_event: int
    submitted: bool
    tenant: str | None
    labels: dict[str, str]
    usage: TokenCounts
    thread_usage: tuple[int, int | None]  # Tokens and cost.
    read_at: float
    created_at: float
    updated_at: float
    reason: str | None
    is_due: bool  # Its time or its signal has come, and no runner has taken it yet.
    output: bytes | None
    read_pending: Callable[[], list[PendingRecord]]

    @cached_property
    def open_pending(self) -> list[PendingRecord]:
        return self.read_pending()


class _Found(NamedTuple):
    """A run's row, with what was read for it in the same transaction."""

    run: Any
    reason: str | None
    labels: dict[str, str]
    read_pending: _ReadPending


def has_crashed(run: Any) -> bool:
    if run.status != RunStatus.RUNNING:
        return False
    if run.now > run.updated_at + run.lease_seconds:
        return True
    if run.owner == owners.this_process():
        return run.token not in lease.held
    return owners.is_dead(run.owner)


def is_due(run: Any) -> bool:
    return run.wake_at is not None and run.wake_at <= run.now


def unknown(database: Database, thread_id: str) -> UnknownThread:
    return UnknownThread(
        f"There is no run with thread id {thread_id!r} in {database.location}. Check the id and the database."
    )


def get(database: Database, thread_id: str, *, defers_pending: bool = False) -> RunRecord:
    """With `defers_pending`, what is pending is only noted now, and is read when it is first used."""
    found = _select(database, _ONE_RUN, {"wanted": thread_id}, alone=True, defers_pending=defers_pending)
    if found:
        return found[0]
    with database.about(thread_id):
        if database.exists():
            plain = database.read(lambda connection: _plain(connection, thread_id))
            if plain is not None:
                return plain
    why = unimported.reason(database, thread_id)
    if why:
        raise UnknownThread(why)
    raise unknown(database, thread_id)


def get_for(database: Database, thread_id: str, actor: Actor, *, defers_pending: bool = False) -> RunRecord:
    """Another tenant's thread is as unknown as one that is not there."""
    try:
        record = get(database, thread_id, defers_pending=defers_pending)
    except UnknownThread:
        if actor.tenant is None:
            raise
        record = None
    if record is None or not actor.may_see(record.tenant):
        raise unknown(database, thread_id)
    return record


def in_transaction(connection: Connection, database: Database, thread_id: str) -> RunRecord:
    """Of a run that this transaction has brought to rest."""
    run = connection.execute(_ONE_RUN, {"wanted": thread_id}).one()
    return _as_record(_with_details(connection, database, run, alone=True, defers_pending=False), is_crashed=False)


def in_order(
    database: Database,
    *,
    status: str | None,
    name: str | None,
    before: int | None = None,
    page: int | None = None,
    oldest_first: bool = False,
    pending: bool = False,
    where: Sequence[ColumnElement[bool]] = (),
) -> Iterator[RunRecord]:
    size = min(page or _PAGE, _PAGE)
    key = runs.c.thread
    order = key if oldest_first else key.desc()
    query = _RUNS.where(*where).order_by(order).limit(size)
    if status == RunStatus.CRASHED:
        query = query.where(runs.c.status == RunStatus.RUNNING)
    elif status is not None:
        query = query.where(runs.c.status == status)
    if name is not None:
        query = query.where(runs.c.name == name)
    if pending:
        query = query.where(key.in_(_MAY_NEED_A_PERSON))
    if before is not None:
        query = query.where(key < before)
    rest = query
    while True:
        found = _select(database, rest, {})
        for record in found:
            needs_a_person = any(pending.needs_a_person for pending in record.open_pending)
            if status in (None, record.status) and (needs_a_person or not pending):
                yield record
        if len(found) < size:
            return
        if oldest_first:
            rest = query.where(key > found[-1].key)
        else:
            rest = query.where(key < found[-1].key)


def output(database: Database, record: RunRecord) -> Any:
    packed = record.output
    if packed is None:
        return None
    unpacker = Unpacker(lenient=True)
    with database.about(record.thread_id):
        unpacker.read_pieces(database, record.key, packed)
        return unpacker.unpack(packed)


def turns_of(database: Database, record: RunRecord, first: int = 1) -> list[Turn]:
    if first > record.turn:
        return []
    query = select(turns).where(turns.c.thread == record.key, turns.c.turn.between(first, record.turn))
    with database.about(record.thread_id):
        rows = database.rows(turns, query.order_by(turns.c.turn))
        return [Turn.of_row(row) for row in rows]


def inputs_not_taken_in(database: Database, record: RunRecord) -> list[bytes]:
    """Still packed."""
    query = select(turns.c.input).where(turns.c.thread == record.key, turns.c.turn > record.applied_turn)
    return [row.input for row in database.rows(turns, query)]


def turn_of_request(database: Database, record: RunRecord, request_id: str | None) -> int:
    """The turn that a request began, or else the newest."""
    if not request_id:
        return record.turn
    query = select(turns.c.turn).where(turns.c.thread == record.key, turns.c.request_id == request_id)
    found: int | None = database.read(lambda connection: connection.scalar(query))
    return found or record.turn


def started_by_request(database: Database, parent: str, request_id: str) -> list[tuple[RunRecord, int]]:
    """The nested run that a request of this parent began a turn of, with that turn. None is in another database."""
    query = select(threads.c.thread_id, turns.c.turn).join(turns, turns.c.thread == threads.c.key)
    query = query.join(runs, runs.c.thread == threads.c.key)
    query = query.where(parent_column(database) == parent, turns.c.request_id == request_id)
    # Its thread has the request's id, unless it was given one. Only then are all the runs looked through.
    rows = database.rows(turns, query.where(threads.c.thread_id == request_id)) or database.rows(turns, query)
    return [(get(database, row.thread_id), row.turn) for row in rows]


def parent_column(database: Database) -> ColumnElement[Any]:
    return migrations.as_named_in(database.format, runs.c.parent_id)


def children_of(database: Database, parents: Sequence[str]) -> list[str]:
    query = select(threads.c.thread_id).join(runs, runs.c.thread == threads.c.key)
    parent = parent_column(database)
    batches = (parents[start : start + _PAGE] for start in range(0, len(parents), _PAGE))
    return [row.thread_id for some in batches for row in database.rows(runs, query.where(parent.in_(some)))]


def _plain(connection: Connection, thread_id: str) -> RunRecord | None:
    """A thread that has no run, as far as its checkpoints tell."""
    key = find(connection, thread_id)
    if key is None:
        return None
    head = plain_threads.head(connection, key)
    if head is None:
        return None
    status = RunStatus.COMPLETED if head.standing == "finished" else RunStatus.STOPPED
    reasons = {
        "interrupted": "Its graph stands at an interrupt.",
        "midway": "Its graph is in the middle of a step, or its checkpoints do not show that it ended.",
    }
    return RunRecord(
        key=key,
        thread_id=thread_id,
        name="",
        status=status,
        parent=None,
        replay_of=None,
        role="",
        turn=0,
        applied_turn=0,
        head=head.id,
        last_event=0,
        submitted=False,
        tenant=None,
        labels={},
        usage=TokenCounts(),
        thread_usage=(0, None),
        read_at=0,
        created_at=plain_threads.saved_at(connection, key, last=False) or 0,
        updated_at=plain_threads.saved_at(connection, key, last=True) or 0,
        reason=reasons.get(head.standing),
        is_due=False,
        output=None,
        read_pending=_nothing_pending,
    )


def _select(
    database: Database,
    query: Select[*tuple[Any, ...]],
    where: dict[str, Any],
    *,
    alone: bool = False,
    defers_pending: bool = False,
) -> list[RunRecord]:
    def read(connection: Connection) -> list[_Found]:
        rows = connection.execute(migrations.for_format(query, database.format), where).all()
        return [_with_details(connection, database, run, alone=alone, defers_pending=defers_pending) for run in rows]

    if not database.exists():  # Looking must not leave an empty database behind.
        return []
    found = database.read(read)
    crashed = {(one.run.token, one.run.updated_at) for one in found if has_crashed(one.run)}
    if crashed:  # An owner may have finished and left between the read and the look at its process.
        found = database.read(read)

    def is_crashed(run: Any) -> bool:
        return run.status == RunStatus.RUNNING and (run.token, run.updated_at) in crashed

    return [_as_record(one, is_crashed=is_crashed(one.run)) for one in found]


def _with_details(connection: Connection, database: Database, run: Any, *, alone: bool, defers_pending: bool) -> _Found:
    try:
        with database.about(run.thread_id):
            reason = load(run.reason) if run.reason else None
            return _Found(
                run, reason, labels.of_run(run), _pending_reader(connection, database, run, defers=defers_pending)
            )
    except Unreadable as error:
        if alone:
            raise
        return _Found(run, str(error), {}, _nothing_pending)  # The others must still be listed.


def _pending_reader(connection: Connection, database: Database, run: Any, *, defers: bool) -> _ReadPending:
    if run.unsettled:
        return unsettled.pending_of(connection, run.thread).copy
    if not run.gated:  # Not by its status: a run that one decision has set going may still wait for others.
        return _nothing_pending
    if defers:
        numbers = pending_records.undecided_numbers(connection, run.thread)
        return partial(pending_records.numbered, database, numbers)
    return pending_records.of_thread(connection, run.thread, only_open=True).copy


def _nothing_pending() -> list[PendingRecord]:
    return []


def _as_record(found: _Found, *, is_crashed: bool) -> RunRecord:
    run = found.run
    status = RunStatus(run.status)
    read_pending = found.read_pending
    if is_crashed:
        status = RunStatus.CRASHED
        read_pending = _nothing_pending
    return RunRecord(
        key=run.thread,
        thread_id=run.thread_id,
        name=run.name,
        status=status,
        parent=run.parent_id,
        replay_of=run.replay_of,
        role=run.role,
        turn=run.turn,
        applied_turn=run.applied_turn,
        head=run.head,
        last_event=run.last_event,
        submitted=run.submitted,
        tenant=run.tenant,
        labels=found.labels,
        usage=token_counts.of_turn(run),
        thread_usage=token_counts.of_thread(run),
        read_at=run.now,
        created_at=run.created_at,
        updated_at=run.updated_at,
        reason=found.reason,
        is_due=is_due(run),
        output=run.result,
        read_pending=read_pending,
    )
