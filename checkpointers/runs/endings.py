"""The end of a lease. One transaction holds the run's new status, its waits, its notices and its next message."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from agent_runtime.checkpointers.codec.packer import Packer, dump
from agent_runtime.checkpointers.errors import LeaseLost
from agent_runtime.checkpointers.runs import (
    enqueued,
    notices,
    pending_records,
    records,
    search,
    signals,
    timeline,
    unsettled,
)
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.notices import Recipient
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.states import CANCELLED, RunMove, RunStatus
from agent_runtime.checkpointers.runs.waits import now


@dataclass(frozen=True, slots=True)
class Ending:
    move: RunMove
    reason: str | None = None
    output: Any = None
    waits: Sequence[PendingRecord] = ()


@dataclass(frozen=True, slots=True)
class Released:
    status: RunStatus
    record: RunRecord | None = None  # The run as its turn ended, if an enqueued message has begun the next.


class _CanGoOn(Exception):
    """A decision or a signal came before the run could wait for it."""


def release(lease: Lease, ending: Ending, app: str, recipients: Sequence[Recipient]) -> Released | None:
    """None, with nothing changed, if one of the waits is over already and the run can go on."""
    last_try = Released(ending.move.target)

    def pack(packer: Packer) -> bytes | None:
        if ending.output is None:
            return None
        return packer.pack(ending.output, ("output",))

    def work(connection: Connection, key: int, output: bytes | None) -> Released:
        nonlocal last_try
        last_try = _finish(connection, lease, _as_cancelled(lease, ending), output, app, recipients)
        return last_try

    try:
        lease.write(pack, work, substitute=repr)
    except _CanGoOn:
        return None
    except LeaseLost:
        # The commit may have gone through unacknowledged, in which case the token is still ours.
        if lease.status_left() is None:
            raise
    lease.abandon()
    if lease.turn == 1:
        search.index_now_and_then(lease.database, lease.key)
    return last_try


def _as_cancelled(lease: Lease, ending: Ending) -> Ending:
    if lease.cancelled and ending.move in (RunMove.WAIT, RunMove.HAND_BACK):
        return replace(ending, move=RunMove.STOP, reason=CANCELLED, waits=())
    return ending


def _finish(
    connection: Connection,
    lease: Lease,
    ending: Ending,
    output: bytes | None,
    app: str,
    recipients: Sequence[Recipient],
) -> Released:
    status = ending.move.target
    if recipients and not lease.replay_of:
        _store_notice(connection, lease, ending, app, recipients)
    _open_waits(connection, lease, ending.waits)
    wake_at = min((wait.due_at for wait in ending.waits if wait.due_at is not None), default=None)
    has_messages = lease.end(connection, status=status, reason=dump(ending.reason), result=output, wake_at=wake_at)
    timeline.note(connection, lease.key, lease.turn, status, reason=ending.reason)
    # A turn that Ctrl-C, a breakpoint or its limit of steps has stopped is there to be resumed.
    is_over = status in (RunStatus.COMPLETED, RunStatus.FAILED) or (status is RunStatus.STOPPED and lease.cancelled)
    if not (has_messages and is_over):
        return Released(status)
    record = records.in_transaction(connection, lease.database, lease.thread_id)
    enqueued.begin_next(connection, lease.database, lease.key)
    return Released(status, record)


def _open_waits(connection: Connection, lease: Lease, waits: Sequence[PendingRecord]) -> None:
    may_have_open = lease.was is not None  # A new turn has closed them.
    if (waits or may_have_open) and pending_records.reopen(connection, lease.database, lease.key, waits):
        raise _CanGoOn
    if signals.has_come(connection, waits):
        raise _CanGoOn


def _store_notice(
    connection: Connection, lease: Lease, ending: Ending, app: str, recipients: Sequence[Recipient]
) -> None:
    """Before the waits are opened, so that those which were open already are known, and are not told of again."""
    status = ending.move.target
    if status is not RunStatus.QUEUED:
        always = [one for one in recipients if one.notice_id]
        notices.store(
            connection, lease.key, always, notices.Change(app, lease.tenant, lease.turn, status.value, None, ())
        )
    recipients = [one for one in recipients if not one.notice_id]
    if status is RunStatus.COMPLETED and lease.was is RunStatus.COMPLETED:  # As by `invoke(None)` or `update_state`.
        return
    if status in unsettled.ENDED:
        pending = unsettled.pending_of(connection, lease.key)
    else:
        told = {one.id for one in pending_records.of_thread(connection, lease.key, only_open=True)}
        pending = [wait for wait in ending.waits if wait.id not in told]
    pending = [one for one in pending if one.needs_a_person]
    if pending:
        moment = now(connection)
        pending = [one.as_of(moment) for one in pending]
    if status in (RunStatus.COMPLETED, RunStatus.FAILED):
        kind = status.value
    elif pending:
        kind = RunStatus.WAITING.value
    else:
        return
    notices.store(
        connection, lease.key, recipients, notices.Change(app, lease.tenant, lease.turn, kind, ending.reason, pending)
    )
