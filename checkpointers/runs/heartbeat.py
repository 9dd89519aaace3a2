"""One heartbeat for all of a process's leases. It beats on a thread, so a tool that blocks does not lose its lease.

A beat costs a database one read and at most one write, however many runs there are.
"""

import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import runs
from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.checkpointers.runs.states import RunStatus

POLL_SECONDS = 0.5  # How soon a cancel is noticed while nothing is being written.

_MAX_IN_STATEMENT = 1000
_IS_RUNNING = runs.c.status == RunStatus.RUNNING
_OWNED = select(runs.c.token, runs.c.cancelled, runs.c.role).where(_IS_RUNNING, runs.c.owner.in_(bindparam("owners")))
# A locked row is being written, which renews it. Waiting for it would put every other lease at risk.
_UNLOCKED = (
    select(runs.c.thread)
    .where(runs.c.thread.in_(bindparam("keys")), runs.c.token.in_(bindparam("tokens")), _IS_RUNNING)
    .with_for_update(skip_locked=True)
)
_RENEW = runs.update().where(runs.c.thread.in_(_UNLOCKED)).values(updated_at=Now()).returning(runs.c.token)

_log = logging.getLogger("agent_runtime.checkpointers")


class Beating(Protocol):
    """What the heartbeat needs of a lease."""

    database: Database
    thread_id: str
    key: int
    token: str
    owner: str
    seconds: float
    renewed_at: float  # By `time.monotonic`.

    def note(self, *, cancelled: bool, role: str) -> None: ...

    def lose(self) -> None: ...

    def lapse_if_stranded(self) -> bool: ...


class Heartbeat:
    def __init__(self) -> None:
        self.forget_all()

    def forget_all(self) -> None:
        """A forked child has none of its parent's leases, nor its thread."""
        self._leases: set[Beating] = set()
        self._busy: set[Database] = set()
        self._changed = threading.Condition()
        self._next_beat: float | None = None  # None while there is no thread.

    def add(self, lease: Beating) -> None:
        due = time.monotonic() + _interval(lease)
        with self._changed:
            self._leases.add(lease)
            if self._next_beat is None:
                threading.Thread(target=self._keep_time, name="agent-runtime-heartbeat", daemon=True).start()
                self._next_beat = due
            elif due < self._next_beat:
                self._next_beat = due
                self._changed.notify()

    def remove(self, lease: Beating) -> None:
        with self._changed:
            self._leases.discard(lease)

    def _keep_time(self) -> None:
        with self._changed:
            while self._next_beat is not None:
                if time.monotonic() < self._next_beat:
                    self._changed.wait(self._next_beat - time.monotonic())
                elif self._leases:
                    self._next_beat = time.monotonic() + min(map(_interval, self._leases))
                    self._start_beats()
                else:
                    self._next_beat = None

    def _start_beats(self) -> None:
        """Each on a thread, so that one database which hangs does not cost the leases in another."""
        quiet: dict[Database, list[Beating]] = defaultdict(list)
        for lease in self._leases:
            if lease.database not in self._busy and time.monotonic() - lease.renewed_at > _interval(lease) / 2:
                quiet[lease.database].append(lease)
        for database, leases in quiet.items():
            self._busy.add(database)
            beat = threading.Thread(target=self._beat, args=(database, leases), name="agent-runtime-beat", daemon=True)
            try:
                beat.start()
            except RuntimeError:  # The system has no thread to give. The next beat tries again.
                self._busy.discard(database)

    def _beat(self, database: Database, leases: Sequence[Beating]) -> None:
        try:
            leases = [lease for lease in leases if not lease.lapse_if_stranded()]
            _renew(database, [lease for lease in leases if time.monotonic() - lease.renewed_at > lease.seconds / 3])
            self._poll(database, leases)
        except StorageError as error:
            for lease in leases:
                about = {"thread_id": lease.thread_id}
                _log.warning("Could not renew the lease on thread %r: %s", lease.thread_id, error, extra=about)
        finally:
            self._busy.discard(database)

    def _poll(self, database: Database, leases: Sequence[Beating]) -> None:
        where = {"owners": list({lease.owner for lease in leases})}
        rows = {row.token: row for row in database.read(lambda connection: connection.execute(_OWNED, where).all())}
        for lease in leases:
            row = rows.get(lease.token)
            if row is not None:
                lease.note(cancelled=row.cancelled, role=row.role)
            elif lease in self._leases:
                self.remove(lease)
                lease.lose()


def _interval(lease: Beating) -> float:
    return min(POLL_SECONDS, lease.seconds / 6)


def _renew(database: Database, leases: Sequence[Beating]) -> None:
    def update(connection: Connection) -> set[str]:
        renewed: set[str] = set()
        for start in range(0, len(leases), _MAX_IN_STATEMENT):
            some = leases[start : start + _MAX_IN_STATEMENT]
            where = {"keys": [lease.key for lease in some], "tokens": [lease.token for lease in some]}
            renewed.update(connection.scalars(_RENEW, where))
        return renewed

    if not leases:
        return
    renewed = database.write(update)
    for lease in leases:
        if lease.token in renewed:
            lease.renewed_at = time.monotonic()


heartbeat = Heartbeat()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=heartbeat.forget_all)
