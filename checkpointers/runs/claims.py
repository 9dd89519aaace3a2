"""Changes of a run's ownership. Each locks the run's row, so of several rivals exactly one wins."""

import uuid
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, literal, select, union_all

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import turns
from agent_runtime.checkpointers.errors import ThreadBusy
from agent_runtime.checkpointers.graph import plain_threads, threads, unimported
from agent_runtime.checkpointers.runs import (
    actors,
    app_traits,
    audit,
    enqueued,
    labels,
    lease,
    owners,
    pending_records,
    records,
    run_rows,
    steering,
    submissions,
    thread_details,
    timeline,
    token_counts,
    waits,
)
from agent_runtime.checkpointers.runs.actors import NOBODY, Actor
from agent_runtime.checkpointers.runs.app_traits import AppTraits
from agent_runtime.checkpointers.runs.enqueued import IfBusy
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.states import RunMove, RunStatus
from agent_runtime.checkpointers.runs.token_counts import NOTHING_COUNTED
from agent_runtime.checkpointers.runs.waits import When

_FRESH: dict[str, Any] = {"crashes": 0, **NOTHING_COUNTED}


@dataclass(frozen=True, slots=True)
class Claim:
    database: Database
    thread_id: str
    name: str
    lease_seconds: float
    default_role: str
    nodes: Collection[str]  # Those of the graph that would run it.
    traits: AppTraits | None = None  # Only of an app that has the default name.
    queues: bool = False  # The run is left for a worker, and no lease is taken.
    # As in LangGraph's own interface:
    drops_waits: bool = False  # A new turn may begin while the run waits.
    reopens: bool = False  # The run is carried on even if it is completed, or nothing has been decided.

    @property
    def new_turn(self) -> RunMove:
        if self.queues:
            return RunMove.SUBMIT_TURN
        if self.drops_waits:
            return RunMove.DROP_WAITS
        return RunMove.BEGIN_TURN

    @property
    def carrying_on(self) -> RunMove:
        if self.queues and self.reopens:
            return RunMove.QUEUE_AGAIN
        if self.queues:
            return RunMove.QUEUE
        if self.reopens:
            return RunMove.REOPEN
        return RunMove.RESUME

    @property
    def status(self) -> RunStatus:
        return self.new_turn.target


@dataclass(frozen=True, slots=True)
class Request:
    input: Any
    variables: dict[str, Any] | None  # None keeps those of the thread's last turn.
    role: str | None  # None keeps the thread's role, or on a new thread takes the default.
    id: str | None
    fingerprint: str
    parent: str | None = None  # A nested run's repeat carries on whatever `resume` would, even if it was stopped.
    trace: str | None = None  # The span of whoever submits it.
    replay: tuple[str, bytes] | None = None  # Makes a new thread a replay: its source's id, and the recorded outcomes.
    actor: Actor = NOBODY
    tenant: str | None = None  # That of a new thread. With one, no other tenant's thread is there.
    roles: Collection[str] | None = None  # Those of the threads that the actor may steer. None for all.
    labels: Mapping[str, str] = field(default_factory=dict)
    # Only of one that is submitted:
    at: When | None = None
    if_busy: IfBusy = IfBusy.REJECT
    submission: dict[str, Any] | None = None  # Its settings: see submissions.py.


class _Packed(NamedTuple):
    input: bytes
    variables: bytes | None


def begin_turn(claim: Claim, request: Request) -> Lease | None:
    """Commit a new input and take the lease. A repeated request is the same run: None if that needs no runner."""
    unimported.refuse(claim.database, claim.thread_id)
    packed = _packed(request)
    return _with_token(claim.database, lambda connection, token: _begin(connection, claim, request, packed, token))


def submit_in(connection: Connection, claim: Claim, request: Request) -> None:
    """`begin_turn` for a claim that queues, as a part of a larger transaction."""
    _begin(connection, claim, request, _packed(request), uuid.uuid4().hex)


def _packed(request: Request) -> _Packed:
    return _Packed(dump(request.input), None if request.variables is None else dump(request.variables))


def _begin(connection: Connection, claim: Claim, request: Request, packed: _Packed, token: str) -> Lease | None:
    key, run, is_thread_new = _lock_or_make_thread(connection, claim)
    if not is_thread_new:
        tenant, its_labels = thread_details.for_first_run(connection, key) if run is None else (run.tenant, {})
        if request.tenant not in (None, tenant):
            raise records.unknown(claim.database, claim.thread_id)
        request = replace(request, tenant=tenant, labels=its_labels | dict(request.labels))
    if request.replay and _is_taken(connection, key, run, token):
        raise ValueError(f"There is already a thread {claim.thread_id!r}. A replay needs a new one.")
    variables = packed.variables
    if run is None:
        run = _open_first_turn(connection, claim, request, key, token)
        _note_request(connection, claim, request, run)
    elif run.token == token:  # Our own commit went through unacknowledged.
        return _lease(claim, run, was=None)
    else:
        _check_name(claim, run)
        status = run_rows.status_of(run)
        earlier_turn = _earlier_turn(connection, run, request)
        carries_on = earlier_turn == run.turn and _repeat_carries_on(claim, request, status)
        if earlier_turn is not None and not carries_on:
            return None
        _check_role(claim, request, run)
        if carries_on:
            return _carry_on(connection, claim, run, token, is_nested=request.parent is not None)
        _note_request(connection, claim, request, run)
        if request.if_busy is not IfBusy.REJECT:
            _enqueue(connection, claim, request, packed, run)
            return None
        _leave_last_turn(connection, claim, run, status)
        variables = variables or run_rows.variables_of(connection, run)
        run = _open_next_turn(connection, claim, request, run, token)
    variables = variables or dump({})
    _store_turn(connection, claim, request, run, packed.input, variables)
    if request.at is not None:
        waits.postpone(connection, claim.database, run, request.at.as_time(connection))
    taken = _lease(claim, run, was=None)
    if taken is not None:
        taken.is_thread_new = is_thread_new
        taken.new_turn = (packed.input, variables, request.actor)
    return taken


def _check_role(claim: Claim, request: Request, run: Any) -> None:
    if request.roles is not None and run.role not in request.roles:
        raise PermissionError(
            f"Thread {claim.thread_id!r} has the role {run.role}, so sending it a message needs that."
        )


def _note_request(connection: Connection, claim: Claim, request: Request, run: Any) -> None:
    role = request.role or run.role
    about = (request.actor, claim.thread_id, run.tenant)
    audit.note(connection, "start", *about, app=claim.name, role=role, labels=dict(request.labels))
    if role != run.role:
        audit.note(connection, "role", *about, before=run.role, after=role)
    labels.add(connection, run, request.labels)
    if request.submission is not None and request.id is not None:
        submissions.add(connection, claim.database, run, request.id, request.submission)


def _enqueue(connection: Connection, claim: Claim, request: Request, packed: _Packed, run: Any) -> None:
    """If the thread is idle, or is made so, the message has its turn at once."""
    message = {
        "interrupts": request.if_busy is IfBusy.INTERRUPT,
        "role": request.role,
        "request_id": request.id,
        "fingerprint": request.fingerprint,
        "input": packed.input,
        "variables": packed.variables,
        "due_at": request.at.as_time(connection) if request.at else None,
        "trace": request.trace,
        "actors": actors.pack([request.actor]),
    }
    enqueued.add(connection, claim.thread_id, run.thread, message)
    if claim.traits is not None:
        app_traits.store(connection, claim.database, run.thread, claim.traits)
    if run.status in enqueued.IDLE:
        enqueued.begin_next(connection, claim.database, run.thread)
    elif request.if_busy is IfBusy.INTERRUPT:
        steering.cancel_in(connection, claim.database, claim.thread_id, request.actor)


def resume(claim: Claim, *, only: Collection[str] = (), as_worker: bool = False) -> Lease | None:
    """Take the lease on an unfinished run. None if there is nothing to do.

    With `only`, the run is taken only if it has one of those statuses, or is due.
    """

    def work(connection: Connection, token: str) -> Lease | None:
        key = threads.find(connection, claim.thread_id, lock=True)
        if key is None:
            raise records.unknown(claim.database, claim.thread_id)
        run = run_rows.lock(connection, key)
        if run is None:
            if only:
                return None
            return _adopt(connection, claim, key, token)
        if run.token == token:
            return _lease(claim, run, was=RunStatus.CRASHED)
        _check_name(claim, run)
        if only and run_rows.status_of(run) not in only and not records.is_due(run):
            return None
        if (as_worker or claim.queues) and not run.submitted:
            run_rows.update(connection, key, submitted=True)
        return _carry_on(connection, claim, run, token)

    run_rows.require_database(claim.database, claim.thread_id)
    return _with_token(claim.database, work)


def reopen(claim: Claim, *, may_create: bool) -> Lease:
    """Take the lease on any run that is not running. With `may_create`, a thread that has no run is given one."""
    claim = replace(claim, reopens=True)

    def work(connection: Connection, token: str) -> Lease | None:
        key, run, _ = _lock_or_make_thread(connection, claim)
        if run is None:
            return _open_run_with_no_input(connection, claim, key, token)
        return _take_up(connection, claim, run, token)

    if may_create:
        unimported.refuse(claim.database, claim.thread_id)
        taken = _with_token(claim.database, work)
    else:
        taken = resume(claim)
    assert taken is not None
    return taken


def queue_again(connection: Connection, claim: Claim) -> None:
    """`reopen`, which leaves the run to a worker."""
    claim = replace(claim, reopens=True, queues=True)
    key, run, _ = _lock_or_make_thread(connection, claim)
    if run is None and plain_threads.head(connection, key) is None:
        _open_run_with_no_input(connection, claim, key, uuid.uuid4().hex)
    else:
        resume(claim)


def _take_up(connection: Connection, claim: Claim, run: Any, token: str) -> Lease | None:
    if run.token == token:  # Our own commit went through unacknowledged.
        return _lease(claim, run, was=RunStatus.CRASHED)
    _check_name(claim, run)
    return _carry_on(connection, claim, run, token)


def _lock_or_make_thread(connection: Connection, claim: Claim) -> tuple[int, Any, bool]:
    """The thread's key, its run if it has one, and whether the thread was made just now."""
    made = threads.make(connection, claim.database, claim.thread_id)
    if made is not None:
        return made.key, None, True
    key = threads.hold(connection, claim.database, claim.thread_id, alone=True).key
    return key, run_rows.lock(connection, key), False


def _is_taken(connection: Connection, key: int, run: Any, token: str) -> bool:
    """Whether the thread holds someone else's run, or a graph's checkpoints."""
    if run is not None:
        return bool(run.token != token)
    return plain_threads.head(connection, key) is not None


def _repeat_carries_on(claim: Claim, request: Request, status: RunStatus) -> bool:
    """Whether a repeat of the newest turn's request takes the run up again."""
    if claim.queues:
        return False
    return request.parent is not None or status in (RunStatus.CRASHED, RunStatus.FAILED, RunStatus.QUEUED)


def _open_first_turn(connection: Connection, claim: Claim, request: Request, key: int, token: str) -> Any:
    values = _fresh_turn(claim, request) | {"tenant": request.tenant}
    if request.replay:
        source_id, outcomes = request.replay
        values["replay_of"] = source_id
        connection.execute(tables.recordings.insert(), {"thread": key, "data": outcomes})
    return _insert(connection, claim, key, token, role=request.role or claim.default_role, applied_turn=0, **values)


def _leave_last_turn(connection: Connection, claim: Claim, run: Any, status: RunStatus) -> None:
    """Note the start of the next turn, and close what was pending. Raises `ThreadBusy` if no turn may begin."""
    if status not in claim.new_turn.sources:
        raise ThreadBusy(f"{run_rows.busy(claim.thread_id, status)} Or have submit enqueue the message.")
    _note_start(connection, claim, run, status, run.turn + 1)
    pending_records.reopen(connection, claim.database, run.thread, ())


def _open_next_turn(connection: Connection, claim: Claim, request: Request, run: Any, token: str) -> Any:
    values = _fresh_turn(claim, request) | _owned(claim, token) | token_counts.for_next_turn(run)
    return run_rows.update(connection, run.thread, turn=run.turn + 1, role=request.role or run.role, **values)


def _fresh_turn(claim: Claim, request: Request) -> dict[str, Any]:
    return _FRESH | {"parent_id": request.parent, "submitted": claim.queues, "trace": request.trace}


def _store_turn(
    connection: Connection, claim: Claim, request: Request, run: Any, packed_input: bytes, packed_variables: bytes
) -> None:
    row = {
        "thread": run.thread,
        "turn": run.turn,
        "role": run.role,
        "input": packed_input,
        "request_id": request.id,
        "fingerprint": request.fingerprint,
        "variables": packed_variables,
        "actors": actors.pack([request.actor]),
    }
    connection.execute(turns.insert(), row)
    if claim.traits is not None:
        app_traits.store(connection, claim.database, run.thread, claim.traits)


def _adopt(connection: Connection, claim: Claim, key: int, token: str) -> Lease | None:
    """Make a run of a thread that has none, if no call of it can have been under way."""
    head = plain_threads.head(connection, key)
    if head is None:
        raise records.unknown(claim.database, claim.thread_id)
    if head.standing == "finished" and not claim.reopens:
        return None
    if head.standing == "midway":
        raise ValueError(
            f"Thread {claim.thread_id!r} stopped in the middle of a step that had no journal, so resuming could repeat "
            "a tool call. Send it a new message, or carry it on with its own graph."
        )
    missing = [node for node in head.nodes if node not in claim.nodes]
    if missing:
        raise ValueError(
            f"Thread {claim.thread_id!r} waits in the node {missing[0]!r}, which {claim.name!r} does not have. "
            "Resume it with the graph, or the middleware, that it was started with."
        )
    return _open_run_with_no_input(connection, claim, key, token)


def _open_run_with_no_input(connection: Connection, claim: Claim, key: int, token: str) -> Lease | None:
    tenant, its_labels = thread_details.for_first_run(connection, key)
    values = _FRESH | {"role": claim.default_role, "tenant": tenant, "submitted": claim.queues}
    run = _insert(connection, claim, key, token, applied_turn=1, **values)
    labels.add(connection, run, its_labels)
    row = {"thread": key, "turn": 1, "role": run.role, "fingerprint": "", "input": dump(None), "variables": dump({})}
    connection.execute(turns.insert(), row)
    return _lease(claim, run, was=RunStatus.STOPPED)


def _lease(claim: Claim, run: Any, *, was: RunStatus | None) -> Lease | None:
    if claim.queues:
        return None
    return Lease(claim.database, claim.thread_id, run, was=was)


def _insert(connection: Connection, claim: Claim, key: int, token: str, **values: Any) -> Any:
    values |= {"thread": key, "name": claim.name, "turn": 1, **_owned(claim, token)}
    timeline.note(connection, key, 1, claim.status)
    return run_rows.insert(connection, values)


def _with_token(database: Database, work: Callable[[Connection, str], Lease | None]) -> Lease | None:
    token = uuid.uuid4().hex
    lease.held.add(token)  # Before the commit, or another thread of this process could take the run for crashed.
    taken = None
    try:
        taken = database.write(lambda connection: work(connection, token))
    finally:
        if taken is None:
            lease.held.discard(token)
    return taken


def _carry_on(connection: Connection, claim: Claim, run: Any, token: str, *, is_nested: bool = False) -> Lease | None:
    was = run_rows.status_of(run)
    if was == RunStatus.RUNNING:
        raise run_rows.busy(claim.thread_id, was)
    open_pending = []
    if was in (RunStatus.WAITING, RunStatus.QUEUED):
        open_pending = pending_records.of_thread(connection, run.thread, only_open=True)
    decided = any(pending.decision for pending in open_pending)
    has_own_waits = any(pending.kind in pending_records.NEED_NOBODY for pending in open_pending)
    # Only a nested run's own code can tell whether its parent holds a signal for it.
    may_go_on = decided or claim.reopens or records.is_due(run) or (is_nested and has_own_waits)
    if was not in claim.carrying_on.sources or (was == RunStatus.WAITING and not may_go_on):
        return None
    if has_own_waits:
        pending_records.close_those_that_need_nobody(connection, run.thread)
    _note_start(connection, claim, run, was, run.turn)
    # A cancel that the dead runner never saw still stands.
    owned = _owned(claim, token) | {"cancelled": was in (RunStatus.CRASHED, RunStatus.QUEUED) and run.cancelled}
    if was == RunStatus.CRASHED and claim.queues:  # A decision that it may have handed over must not look new.
        pending_records.reopen(connection, claim.database, run.thread, ())
    crashes = run.crashes
    if was == RunStatus.CRASHED:
        crashes += 1
    taken = run_rows.update(connection, run.thread, crashes=crashes, **owned)
    if decided:
        return _lease(claim, taken, was=RunStatus.WAITING)
    return _lease(claim, taken, was=was)


def _note_start(connection: Connection, claim: Claim, run: Any, was: RunStatus, turn: int) -> None:
    run_rows.note_crash(connection, run, was)
    timeline.note(connection, run.thread, turn, claim.status)


def _owned(claim: Claim, token: str) -> dict[str, Any]:
    return {
        "status": claim.status,
        "token": token,
        "owner": owners.this_process(),
        "lease_seconds": claim.lease_seconds,
        "cancelled": False,
        "reason": None,
        "result": None,
        "wake_at": None,
        "is_indexed": False,
    }


def _earlier_turn(connection: Connection, run: Any, request: Request) -> int | None:
    """The turn that the same request began. A later one than the run's, if the request is still enqueued."""
    if request.id is None:
        return None
    found = (
        select(turn, table.c.fingerprint).where(table.c.thread == run.thread, table.c.request_id == request.id)
        for table, turn in ((turns, turns.c.turn), (tables.enqueued, literal(run.turn + 1)))
    )
    earlier = connection.execute(union_all(*found)).first()
    if earlier is None:
        return None
    if earlier.fingerprint != request.fingerprint:
        raise ValueError(
            f"The request id {request.id!r} was used for another input or variables. Give each request its own."
        )
    return int(earlier.turn)


def _check_name(claim: Claim, run: Any) -> None:
    if run.name != claim.name:
        raise ValueError(
            f"Thread {claim.thread_id!r} belongs to {run.name!r}, not to {claim.name!r}. "
            f"Carry it on with the agent or workflow that has name={run.name!r}."
        )
