"""The right to run one thread. Every write checks it, in the same transaction."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers.codec.lists import Path, StoredList
from agent_runtime.checkpointers.codec.packer import Packer, dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Guard
from agent_runtime.checkpointers.db.tables import runs, turns
from agent_runtime.checkpointers.errors import LeaseLost, StorageError
from agent_runtime.checkpointers.graph.threads import Address, Thread
from agent_runtime.checkpointers.runs import pending_records, timeline
from agent_runtime.checkpointers.runs.pending_records import PendingRecord

_POLL_SECONDS = 0.5  # How soon a cancel is noticed while nothing is being written.

# The tokens that this process holds. A run that it owns with any other token has been left behind.
held: set[str] = set()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=held.clear)

_log = logging.getLogger("agent_runtime.checkpointers")

_COUNTS = ("input_tokens", "output_tokens", "model_calls", "crashes")  # They ride along with each write.
_MINE = (runs.c.thread == bindparam("key")) & (runs.c.token == bindparam("mine"))
_CHANGE = runs.update().where(_MINE)
_RENEW = _CHANGE.where(runs.c.status == "running").values(updated_at=Now()).returning(runs.c.cancelled, runs.c.role)
_RENEW_UNCHANGED = (
    _CHANGE.where(runs.c.status == "running", runs.c.role == bindparam("as"), runs.c.cancelled == bindparam("told"))
    .values(updated_at=Now(), **{name: bindparam(name) for name in _COUNTS})
    .returning(runs.c.thread)
)
_POLL = select(runs.c.cancelled, runs.c.role).where(_MINE, runs.c.status == "running")


@dataclass(frozen=True, slots=True)
class Turn:
    number: int
    input: Any
    variables: dict[str, Any]
    role: str


class _Decided(Exception):
    """A pending was decided before the run could wait at it."""


class Lease(Thread):
    """A thread that is leased is never pruned, so its epoch does not matter."""

    def __init__(self, database: Database, thread_id: str, run: Any, *, was: str | None) -> None:
        super().__init__(database, thread_id, Address(run.thread, 0))
        self.key: int = run.thread
        # Those that have calls in the journal, or None until they are read.
        self.scopes: set[bytes] | None = set() if was is None and run.turn == 1 else None
        self.last_event = 1 if was is None and run.turn == 1 else 0  # The number of the newest, or 0 until it is read.
        self.was = was  # The run's status before this lease; None for a new turn.
        self.turn: int = run.turn
        self.applied_turn: int = run.applied_turn
        self.role: str = run.role
        self.replay_of: str | None = run.replay_of
        self.trace: str | None = run.trace
        self.cancelled: bool = run.cancelled
        self._mine = {"key": run.thread, "mine": run.token}
        self._seconds: float = run.lease_seconds
        self._counts = {name: getattr(run, name) for name in _COUNTS}
        self._counts_lock = threading.Lock()
        self._renewed = time.monotonic()
        self._ended = threading.Event()
        self._on_cancel: Callable[[], None] = lambda: None

    @property
    def crashes(self) -> int:
        """How often the run has crashed since it last saved any work."""
        return int(self._counts["crashes"])

    def keep_alive(self, on_cancel: Callable[[], None], on_loss: Callable[[LeaseLost], None]) -> None:
        """Renew from a thread of its own, so that a tool which blocks does not lose the lease."""
        self._on_cancel = on_cancel
        if self.cancelled:
            on_cancel()
        threading.Thread(target=self._beat, args=(on_loss,), name="agent-runtime-heartbeat", daemon=True).start()

    def enter(self, connection: Connection) -> Address:
        self._note(connection.execute(_RENEW, self._mine | self._counts).first())
        self._renewed = time.monotonic()
        return Address(self.key, 0)

    def guard(self) -> Guard:
        return Guard(_RENEW_UNCHANGED, self._mine | self._counts | {"as": self.role, "told": self.cancelled})

    def start_afresh(self) -> None:
        """A leased thread cannot have been deleted."""

    def appended(self) -> None:
        self._renewed = time.monotonic()

    def remember(
        self, address: Address, lists: Iterable[tuple[Path, StoredList]], digests: Iterable[bytes] = ()
    ) -> None:
        super().remember(Address(address.key, 0), lists, digests)

    def add_usage(self, input_tokens: int, output_tokens: int) -> None:
        """Count a model call. The totals ride along with the next write."""
        with self._counts_lock:
            added = {"input_tokens": input_tokens, "output_tokens": output_tokens, "model_calls": 1}
            self._counts = {name: total + added.get(name, 0) for name, total in self._counts.items()}

    def count_progress(self) -> None:
        """The next write saves new work, so the run is not in a crash loop."""
        with self._counts_lock:
            self._counts = self._counts | {"crashes": 0}

    def turns(self) -> list[Turn]:
        """The current turn, after any earlier ones whose input never reached a checkpoint."""
        first = min(self.applied_turn + 1, self.turn)
        query = select(turns).where(turns.c.thread == self.key, turns.c.turn >= first).order_by(turns.c.turn)
        rows = self.database.read(lambda connection: connection.execute(query).all())
        with self.database.about(self.thread_id):
            return [Turn(row.turn, load(row.input), load(row.variables), row.role) for row in rows]

    def record_progress(self, connection: Connection, turn: int) -> None:
        """Note, in a checkpoint's transaction, that the checkpoint holds this turn's input."""
        connection.execute(_CHANGE, self._mine | {"applied_turn": turn})

    def keep_trace(self, trace: str | None) -> None:
        """So that whoever takes the run up next can link to this span, even after a crash."""
        self.database.write(lambda connection: connection.execute(_CHANGE, self._mine | {"trace": trace}).close())

    def release(
        self, status: str, *, reason: str | None = None, output: Any = None, waits: Sequence[PendingRecord] = ()
    ) -> bool:
        """End the lease. False, with nothing changed, if one of `waits` is decided already and the run can go on."""

        def pack(packer: Packer) -> bytes | None:
            return None if output is None else packer.pack(output, ("output",))

        def finish(connection: Connection, key: int, packed: bytes | None) -> None:
            values: dict[str, Any] = {"status": status, "reason": dump(reason), "output": packed, "crashes": 0}
            if status in ("waiting", "queued") and self.cancelled:
                values |= {"status": "stopped", "reason": dump("Cancelled.")}
            if pending_records.reopen(connection, self.database, key, waits if values["status"] == "waiting" else ()):
                raise _Decided
            connection.execute(_CHANGE, self._mine | values)
            timeline.note(connection, key, self.turn, values["status"])

        try:
            self.write(pack, finish, substitute=repr)
        except _Decided:
            return False
        except LeaseLost:
            # The commit may have gone through unacknowledged, in which case the token is still ours.
            if not self.database.read(lambda c: c.execute(select(runs.c.status).where(_MINE), self._mine).first()):
                raise
        self.abandon()
        return True

    def abandon(self) -> None:
        """Stop renewing. A run that is still marked as running then counts as crashed."""
        self._ended.set()
        held.discard(self._mine["mine"])

    def _note(self, row: Any) -> None:
        if row is None:
            raise LeaseLost(
                f"Thread {self.thread_id!r} was taken over by another runner after this one's lease ran out."
            )
        self.role = row.role
        if row.cancelled and not self.cancelled:
            self.cancelled = True
            self._on_cancel()

    def _beat(self, on_loss: Callable[[LeaseLost], None]) -> None:
        while not self._ended.wait(min(_POLL_SECONDS, self._seconds / 6)):
            try:
                if (quiet := time.monotonic() - self._renewed) > self._seconds / 3:
                    self.database.write(self.enter)
                elif quiet > _POLL_SECONDS / 2:
                    self._note(self.database.read(lambda connection: connection.execute(_POLL, self._mine).first()))
            except LeaseLost as lost:
                on_loss(lost)
                return
            except StorageError as error:
                _log.warning(
                    "Could not renew the lease on thread %r: %s",
                    self.thread_id,
                    error,
                    extra={"thread_id": self.thread_id},
                )
