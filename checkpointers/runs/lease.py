"""The right to run one thread. Every write checks it, in the same transaction."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, exists, select

from agent_runtime.checkpointers.codec.lists import Path, StoredList
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Guard
from agent_runtime.checkpointers.db.tables import enqueued, runs, turns
from agent_runtime.checkpointers.errors import LeaseLost
from agent_runtime.checkpointers.graph.threads import Address, Thread
from agent_runtime.checkpointers.runs import actors
from agent_runtime.checkpointers.runs.actors import NOBODY, Actor
from agent_runtime.checkpointers.runs.heartbeat import heartbeat
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.checkpointers.runs.token_counts import TokenCounts

# The tokens that this process holds. A run that it owns with any other token has been left behind.
held: set[str] = set()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=held.clear)

_COUNTS = (*TokenCounts._fields, "crashes", "applied_turn")  # They ride with each write.
_MINE = (runs.c.thread == bindparam("key")) & (runs.c.token == bindparam("mine"))
_CHANGE = runs.update().where(_MINE)
_END = _CHANGE.returning(exists().where(enqueued.c.thread == bindparam("key")))
_WHILE_RUNNING = _CHANGE.where(runs.c.status == RunStatus.RUNNING)
_RENEW = _WHILE_RUNNING.values(updated_at=Now()).returning(runs.c.cancelled, runs.c.role)
_RENEW_UNCHANGED = (
    _WHILE_RUNNING.where(runs.c.role == bindparam("as"), runs.c.cancelled == bindparam("told"))
    .values(updated_at=Now(), **{name: bindparam(name) for name in _COUNTS})
    .returning(runs.c.thread)
)


@dataclass(frozen=True, slots=True)
class Turn:
    number: int
    input: Any
    variables: dict[str, Any]
    role: str
    due_at: float | None = None
    actor: Actor = NOBODY

    @staticmethod
    def of_row(row: Any) -> "Turn":
        return Turn(row.turn, load(row.input), load(row.variables), row.role, row.due_at, actors.unpack(row.actors)[0])


class Lease(Thread):
    """A thread that is leased is never pruned, so its revision does not matter."""

    def __init__(self, database: Database, thread_id: str, run: Any, *, was: RunStatus | None) -> None:
        super().__init__(database, thread_id, Address(run.thread, 0))
        is_new_run = was is None and run.turn == 1
        self.key: int = run.thread
        self.token: str = run.token
        self.owner: str = run.owner
        self.seconds: float = run.lease_seconds
        self.renewed_at = time.monotonic()
        self.was = was  # The run's status before this lease; None for a new turn.
        self.turn: int = run.turn
        self.applied_turn: int = run.applied_turn  # As the lease was taken.
        self.role: str = run.role
        self.tenant: str | None = run.tenant
        self.replay_of: str | None = run.replay_of
        self.trace: str | None = run.trace
        self.cancelled: bool = run.cancelled
        # What the claim knows, so that it need not be read.
        self.is_thread_new = False
        self.new_turn: tuple[bytes, bytes, Actor] | None = None  # Its packed input and variables, and its sender.
        self.scopes: set[bytes] | None = set() if is_new_run else None  # Those with calls. None until they are read.
        self.last_event = 1 if is_new_run else 0  # The number of the newest, or 0 until it is read.
        self._mine = {"key": run.thread, "mine": run.token}
        self._counts = {name: getattr(run, name) for name in _COUNTS}
        self._counts_lock = threading.Lock()
        self._on_cancel: Callable[[], None] = lambda: None
        self._on_loss: Callable[[LeaseLost], None] = lambda lost: None
        self._is_stranded: Callable[[], bool] = lambda: False

    @property
    def crashes(self) -> int:
        """How often the run has crashed since it last saved any work."""
        return int(self._counts["crashes"])

    @property
    def usage(self) -> TokenCounts:
        return TokenCounts(*(self._counts[name] for name in TokenCounts._fields))

    def keep_alive(
        self, on_cancel: Callable[[], None], on_loss: Callable[[LeaseLost], None], is_stranded: Callable[[], bool]
    ) -> None:
        """`is_stranded` says that its runner can never go on, though the process lives."""
        self._is_stranded = is_stranded
        self._on_cancel, self._on_loss = on_cancel, on_loss
        if self.cancelled:
            on_cancel()
        heartbeat.add(self)

    def note(self, *, cancelled: bool, role: str) -> None:
        """Take in what others may have changed in the run's row."""
        self.role = role
        if cancelled and not self.cancelled:
            self.cancelled = True
            self._on_cancel()

    def lose(self) -> None:
        self._on_loss(self._lost())

    def lapse_if_stranded(self) -> bool:
        if not self._is_stranded():
            return False
        self.lose()
        self.abandon()
        return True

    def enter(self, connection: Connection) -> Address:
        row = connection.execute(_RENEW, self._mine | self._counts).first()
        if row is None:
            raise self._lost()
        self.note(cancelled=row.cancelled, role=row.role)
        self.renewed_at = time.monotonic()
        return Address(self.key, 0)

    def guard(self) -> Guard:
        return Guard(_RENEW_UNCHANGED, self._mine | self._counts | {"as": self.role, "told": self.cancelled})

    def start_afresh(self) -> None:
        """A leased thread cannot have been deleted."""

    def appended(self) -> None:
        self.renewed_at = time.monotonic()

    def remember(
        self, address: Address, lists: Iterable[tuple[Path, StoredList]], digests: Iterable[bytes] = ()
    ) -> None:
        super().remember(Address(address.key, 0), lists, digests)

    def add_usage(self, counts: TokenCounts) -> None:
        """Count a model call. The totals ride along with the next write."""
        with self._counts_lock:
            added = counts._asdict()
            self._counts = {name: total + added.get(name, 0) for name, total in self._counts.items()}

    def save_usage(self) -> None:
        self.add(lambda packer: [])

    def count_progress(self) -> None:
        """The next write saves new work, so the run is not in a crash loop."""
        self._set_count("crashes", 0)

    def has_applied(self, turn: int) -> bool:
        return bool(self._counts["applied_turn"] == turn)

    @contextmanager
    def applying(self, turn: int) -> Iterator[None]:
        """Around the write of a checkpoint that holds this turn's input. No other write can come between."""
        with self.lock:
            before = self._counts["applied_turn"]
            self._set_count("applied_turn", turn)
            try:
                yield
            except BaseException:
                self._set_count("applied_turn", before)
                raise

    def turns(self) -> list[Turn]:
        """The current turn, after any earlier ones whose input never reached a checkpoint.

        An earlier one that was to begin at a time of its own is withdrawn. It must not take effect now.
        """
        first = min(self.applied_turn + 1, self.turn)
        with self.database.about(self.thread_id):
            if first == self.turn and self.new_turn is not None:
                packed_input, packed_variables, actor = self.new_turn
                return [Turn(self.turn, load(packed_input), load(packed_variables), self.role, actor=actor)]
            query = select(turns).where(turns.c.thread == self.key, turns.c.turn >= first).order_by(turns.c.turn)
            rows = self.database.read(lambda connection: connection.execute(query).all())
            return [Turn.of_row(row) for row in rows if row.due_at is None or row.turn == self.turn]

    def keep_trace(self, trace: str | None) -> None:
        """So that whoever takes the run up next can link to this span, even after a crash."""
        self.database.write(lambda connection: connection.execute(_CHANGE, self._mine | {"trace": trace}).close())

    def end(self, connection: Connection, **values: Any) -> bool:
        """Leave the run's row at rest. Returns whether a message is enqueued for its thread."""
        return bool(connection.scalar(_END, self._mine | values | {"crashes": 0}))

    def status_left(self) -> RunStatus | None:
        """The run's stored status, if nobody else has taken the run since."""
        stored = self.database.read(
            lambda connection: connection.scalar(select(runs.c.status).where(_MINE), self._mine)
        )
        return None if stored is None else RunStatus(stored)

    def abandon(self) -> None:
        """Stop renewing. A run that is still marked as running then counts as crashed."""
        heartbeat.remove(self)
        held.discard(self.token)

    def _set_count(self, name: str, value: int) -> None:
        with self._counts_lock:
            self._counts = self._counts | {name: value}

    def _lost(self) -> LeaseLost:
        return LeaseLost(f"Thread {self.thread_id!r} was taken over by another runner after this one's lease ran out.")
