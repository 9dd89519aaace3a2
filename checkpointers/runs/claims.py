"""Changes of a run's ownership. Each locks the run's row, so of several rivals exactly one wins."""

import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import turns
from agent_runtime.checkpointers.graph import plain_threads, threads, unimported
from agent_runtime.checkpointers.runs import app_traits, lease, owners, pending_records, records, run_rows, timeline
from agent_runtime.checkpointers.runs.app_traits import AppTraits
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.states import RunMove, RunStatus
from agent_runtime.checkpointers.runs.token_counts import NOTHING_COUNTED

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


def begin_turn(claim: Claim, request: Request) -> Lease | None:
    """Commit a new input and take the lease. A repeated request is the same run: None if that needs no runner."""
    unimported.refuse(claim.database, claim.thread_id)
    packed_input = dump(request.input)
    packed_variables = None if request.variables is None else dump(request.variables)

    def work(connection: Connection, token: str) -> Lease | None:
        key, run, is_thread_new = _lock_or_make_thread(connection, claim)
        if request.replay and _is_taken(connection, key, run, token):
            raise ValueError(f"There is already a thread {claim.thread_id!r}. A replay needs a new one.")
        variables = packed_variables
        if run is None:
            run = _open_first_turn(connection, claim, request, key, token)
        elif run.token == token:  # Our own commit went through unacknowledged.
            return _lease(claim, run, was=None)
        else:
            _check_name(claim, run)
            status = run_rows.status_of(run)
            earlier_turn = _earlier_turn(connection, key, request)
            if earlier_turn is not None:
                if earlier_turn == run.turn and _repeat_carries_on(claim, request, status):
                    return _carry_on(connection, claim, run, token)
                return None
            _leave_last_turn(connection, claim, run, status)
            variables = variables or _last_variables(connection, run)
            run = _open_next_turn(connection, claim, request, run, token)
        variables = variables or dump({})
        _store_turn(connection, claim, request, run, packed_input, variables)
        taken = _lease(claim, run, was=None)
        if taken is not None:
            taken.is_thread_new = is_thread_new
            taken.new_turn = (packed_input, variables)
        return taken

    return _with_token(claim.database, work)


def resume(claim: Claim, *, only: Collection[str] = (), as_worker: bool = False) -> Lease | None:
    """Take the lease on an unfinished run. None if there is nothing to do, or its status is not one of `only`."""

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
        if only and run_rows.status_of(run) not in only:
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
    values = _fresh_turn(claim, request)
    if request.replay:
        source_id, outcomes = request.replay
        values["replay_of"] = source_id
        connection.execute(tables.recordings.insert(), {"thread": key, "data": outcomes})
    return _insert(connection, claim, key, token, role=request.role or claim.default_role, applied_turn=0, **values)


def _leave_last_turn(connection: Connection, claim: Claim, run: Any, status: RunStatus) -> None:
    """Note the start of the next turn, and close what was pending. Raises `ThreadBusy` if no turn may begin."""
    if status not in claim.new_turn.sources:
        raise run_rows.busy(claim.thread_id, status)
    _note_start(connection, claim, run, status, run.turn + 1)
    pending_records.reopen(connection, claim.database, run.thread, ())


def _last_variables(connection: Connection, run: Any) -> bytes | None:
    query = select(turns.c.variables).where(turns.c.thread == run.thread, turns.c.turn == run.turn)
    packed: bytes | None = connection.scalar(query)
    return packed


def _open_next_turn(connection: Connection, claim: Claim, request: Request, run: Any, token: str) -> Any:
    values = _fresh_turn(claim, request) | _owned(claim, token)
    return run_rows.update(connection, run.thread, turn=run.turn + 1, role=request.role or run.role, **values)


def _fresh_turn(claim: Claim, request: Request) -> dict[str, Any]:
    return _FRESH | {"parent": request.parent, "submitted": claim.queues, "trace": request.trace}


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
    run = _insert(
        connection, claim, key, token, role=claim.default_role, applied_turn=1, submitted=claim.queues, **_FRESH
    )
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


def _carry_on(connection: Connection, claim: Claim, run: Any, token: str) -> Lease | None:
    was = run_rows.status_of(run)
    if was == RunStatus.RUNNING:
        raise run_rows.busy(claim.thread_id, was)
    decided = was in (RunStatus.WAITING, RunStatus.QUEUED) and any(
        pending.decision for pending in pending_records.of_thread(connection, run.thread, only_open=True)
    )
    if was not in claim.carrying_on.sources or (was == RunStatus.WAITING and not (decided or claim.reopens)):
        return None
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
        "output": None,
    }


def _earlier_turn(connection: Connection, key: int, request: Request) -> int | None:
    if request.id is None:
        return None
    query = select(turns.c.turn, turns.c.fingerprint).where(turns.c.thread == key, turns.c.request_id == request.id)
    earlier = connection.execute(query).first()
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
