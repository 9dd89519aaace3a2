"""Writing to one thread: its key, and what this process remembers having stored in it."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers.codec import pieces
from agent_runtime.checkpointers.codec.lists import Path, StoredList
from agent_runtime.checkpointers.codec.packer import Packer
from agent_runtime.checkpointers.codec.pieces import Piece
from agent_runtime.checkpointers.codec.splices import RecentTexts
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Guard, NewRow, Upsert
from agent_runtime.checkpointers.db.tables import threads

T = TypeVar("T")
P = TypeVar("P")

MAX_ID_LENGTH = 256

_MAX_THREADS = 64
_MAX_LISTS = 256
_MAX_DIGESTS = 1024
_MAX_TRANSCRIPTS = 64

_KEY = select(threads.c.key).where(threads.c.thread_id == bindparam("thread_id"))
_ADDRESS = _KEY.add_columns(threads.c.revision)
_SHARED = _ADDRESS.with_for_update(read=True)
_ALONE = _ADDRESS.with_for_update()
_UNCHANGED = (
    select(threads.c.key)
    .where(threads.c.key == bindparam("key"), threads.c.revision == bindparam("revision"))
    .with_for_update(read=True)
)
_NEW = Upsert(threads, returning=("key", "revision"))


class Address(NamedTuple):
    """Which thread's pieces, and since when none of them has been removed."""

    key: int
    revision: int


class Transcript(NamedTuple):
    """What a TranscriptChannel holds in one checkpoint."""

    checkpoint_id: str
    messages: list[Any]


class _Replaced(Exception):
    """The thread was deleted or pruned since this process last wrote to it."""


class Thread:
    """What is remembered here only saves work: any of it can be forgotten at any time."""

    def __init__(self, database: Database, thread_id: str, address: Address | None = None) -> None:
        self.database = database
        self.thread_id = thread_id
        self.address = address
        self.was_replaced = False  # Whether it was deleted or pruned between a read and a write of ours.
        self.knows_state = False  # Whether the lists of a checkpoint have been seen.
        self.texts = RecentTexts()  # Changed only under `lock`.
        self._lists: dict[Path, StoredList] = {}
        self._digests: dict[bytes, None] = {}
        self._transcripts: OrderedDict[tuple[str, str], Transcript] = OrderedDict()  # By namespace and channel.
        self._carried: list[NewRow] = []
        self.lock = threading.RLock()

    def add(
        self,
        pack: Callable[[Packer], list[NewRow]],
        *,
        substitute: Callable[[Any], Any] | None = None,
        check: Callable[[], None] | None = None,
        if_replaced: Callable[[Connection, int], None] | None = None,
        also: Callable[[Connection], None] | None = None,
    ) -> None:
        """`write`, for rows to add. `also` is done in the same transaction. Each function may raise to prevent it."""

        def insert(connection: Connection, key: int, rows: list[NewRow]) -> None:
            if check:
                check()
            if if_replaced and self.was_replaced:
                if_replaced(connection, key)
            if also:
                also(connection)
            insert_rows(connection, self.database, key, rows)

        with self.lock:
            first = self._pack(pack, substitute)
            packer, rows, new = first
            if self.address is not None and also is None and not (if_replaced and self.was_replaced):
                guard = self.guard()  # Taken first: it holds only if things still are as the check then saw them.
                if check:
                    check()
                if self.database.append(guard, _owned(self.address.key, [*self._carried, *pieces.rows(new), *rows])):
                    self._carried = []
                    self.appended()
                    self._remember_write(self.address, packer, new)
                    return
            self._write(pack, insert, substitute, first)

    def write(
        self,
        pack: Callable[[Packer], P],
        insert: Callable[[Connection, int, P], T],
        *,
        substitute: Callable[[Any], Any] | None = None,
    ) -> T:
        """Pack values, then commit their new pieces in one transaction with the rows that point at them."""
        with self.lock:
            return self._write(pack, insert, substitute, self._pack(pack, substitute))

    def draft(self, pack: Callable[[Packer], list[NewRow]]) -> list[NewRow]:
        """Rows and their pieces, which are taken to be stored from now on. The caller stores them later."""
        with self.lock:
            packer, rows, new = self._pack(pack, None)
            self._remember_write(self.address or Address(0, 0), packer, new)
            return [*pieces.rows(new), *rows]

    def carry(self, pack: Callable[[Packer], list[NewRow]]) -> None:
        """Add rows in the transaction of the next write. Only for a thread that cannot be pruned meanwhile."""
        with self.lock:
            self._carried += self.draft(pack)

    @property
    def is_carrying(self) -> bool:
        return bool(self._carried)

    def flush(self) -> None:
        """Commit what is being carried."""
        if self._carried:
            self.add(lambda _: [])

    def enter(self, connection: Connection) -> Address:
        """Begin a write. The thread is held against deletion and pruning until the transaction ends."""
        address = hold(connection, self.database, self.thread_id, alone=False)
        if self.address not in (None, address):
            raise _Replaced
        return address

    def guard(self) -> Guard:
        """What `enter` does, for the case that nothing has changed."""
        assert self.address is not None
        return Guard(_UNCHANGED, self.address._asdict())

    def appended(self) -> None:
        """The guard held, and its transaction is committed."""

    def _pack(
        self, pack: Callable[[Packer], P], substitute: Callable[[Any], Any] | None
    ) -> tuple[Packer, P, dict[bytes, Piece]]:
        packer = Packer(self._lists, self.texts.by_place, substitute=substitute)
        packed = pack(packer)
        new = {digest: piece for digest, piece in packer.needed_pieces().items() if digest not in self._digests}
        return packer, packed, new

    def _write(
        self,
        pack: Callable[[Packer], P],
        insert: Callable[[Connection, int, P], T],
        substitute: Callable[[Any], Any] | None,
        first: tuple[Packer, P, dict[bytes, Piece]],
    ) -> T:
        def work(connection: Connection) -> tuple[Address, T]:
            address = self.enter(connection)
            insert_rows(connection, self.database, address.key, [*self._carried, *pieces.rows(new)])
            return address, insert(connection, address.key, packed)

        packer, packed, new = first
        while True:
            try:
                address, result = self.database.write(work)
            except _Replaced:
                self._forget()
                self.was_replaced = True
                packer, packed, new = self._pack(pack, substitute)
                continue
            self._carried = []
            self._remember_write(address, packer, new)
            return result

    def _remember_write(self, address: Address, packer: Packer, new: Iterable[bytes]) -> None:
        self.remember(address, packer.lists.items(), new)
        self.texts.remember(packer.stored_texts())

    def remember(
        self, address: Address, lists: Iterable[tuple[Path, StoredList]], digests: Iterable[bytes] = ()
    ) -> None:
        with self.lock:
            if address != self.address:
                self._forget()
                self.address = address
            for path, stored in lists:
                earlier = self._lists.pop(path, None)
                # The earlier one may have its copy, which a list just read from the database has not.
                if earlier and earlier.digest == stored.digest and not stored.copy:
                    self._lists[path] = earlier
                else:
                    self._lists[path] = stored
            if len(self._lists) > _MAX_LISTS:
                for path in sorted(self._lists, key=len, reverse=True)[: len(self._lists) - _MAX_LISTS]:
                    del self._lists[path]  # The deepest go first, and of those the oldest.
            if len(self._digests) > _MAX_DIGESTS:
                self._digests.clear()
            self._digests.update(dict.fromkeys(digests))

    def remember_transcript(self, ns: str, channel: str, transcript: Transcript) -> None:
        """It points at nothing stored, so it stays true when the thread is deleted or pruned."""
        with self.lock:
            self._transcripts[ns, channel] = transcript
            self._transcripts.move_to_end((ns, channel))
            if len(self._transcripts) > _MAX_TRANSCRIPTS:
                self._transcripts.popitem(last=False)

    def last_transcript(self, ns: str, channel: str) -> Transcript | None:
        return self._transcripts.get((ns, channel))

    def start_afresh(self) -> None:
        """Its graph has found it empty, and so builds on nothing that was there."""
        with self.lock:
            self._forget()
            self.was_replaced = False

    def _forget(self) -> None:
        self.address = None
        self.knows_state = False
        self.texts = RecentTexts()
        self._lists = {}
        self._digests = {}


class RecentThreads:
    """The threads that a saver has used lately."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._reset()

    def get(self, thread_id: str) -> Thread:
        if self._pid != os.getpid():  # Locks may have been held at the moment of the fork.
            self._reset()
        with self._lock:
            thread = self._threads.pop(thread_id, None) or Thread(self._database, thread_id)
            self._threads[thread_id] = thread
            if len(self._threads) > _MAX_THREADS:
                self._threads.popitem(last=False)
            return thread

    def _reset(self) -> None:
        self._threads: OrderedDict[str, Thread] = OrderedDict()
        self._lock = threading.Lock()
        self._pid = os.getpid()


def find(connection: Connection, thread_id: str, *, lock: bool = False) -> int | None:
    query = _ALONE if lock else _KEY
    key: int | None = connection.scalar(query, {"thread_id": thread_id})
    return key


def hold(connection: Connection, database: Database, thread_id: str, *, alone: bool) -> Address:
    """Lock the thread's row, making it if need be. `alone` also keeps other holders out."""
    query = _ALONE if alone else _SHARED
    while True:
        row = connection.execute(query, {"thread_id": thread_id}).first()
        if row is not None:
            return Address(*row)
        made = make(connection, database, thread_id)
        if made is not None:
            return made


def make(connection: Connection, database: Database, thread_id: str) -> Address | None:
    """None if the thread is there already."""
    if not 0 < len(thread_id) <= MAX_ID_LENGTH:
        raise ValueError(f"A thread id has 1 to {MAX_ID_LENGTH} characters, and this one has {len(thread_id)}.")
    row = connection.execute(database.dialect.upsert(_NEW), {"thread_id": thread_id}).first()
    return Address(*row) if row else None


def insert_rows(connection: Connection, database: Database, key: int, rows: list[NewRow]) -> None:
    for upsert, alike in groupby(_owned(key, rows), lambda row: row.upsert):
        connection.execute(database.dialect.upsert(upsert), [row.values for row in alike])


def _owned(key: int, rows: list[NewRow]) -> list[NewRow]:
    for row in rows:
        row.values["thread"] = key
    return rows
