"""Writing to one thread: its key, and what this process remembers having stored in it."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from sqlalchemy import Connection, bindparam, select

from agent_runtime.checkpointers import pieces
from agent_runtime.checkpointers.database import Database
from agent_runtime.checkpointers.lists import Path, StoredList
from agent_runtime.checkpointers.packer import Packer
from agent_runtime.checkpointers.tables import threads

T = TypeVar("T")
P = TypeVar("P")

MAX_ID_LENGTH = 256

_MAX_THREADS = 64
_MAX_LISTS = 256
_MAX_DIGESTS = 1024

_KEY = select(threads.c.key).where(threads.c.thread_id == bindparam("thread_id"))


class _Replaced(Exception):
    """The thread was deleted since this process last wrote to it."""


class Thread:
    """What is remembered here only saves work: any of it can be forgotten at any time."""

    def __init__(self, database: Database, thread_id: str, key: int | None = None) -> None:
        self.database = database
        self.thread_id = thread_id
        self.key = key
        self.knows_state = False  # Whether the lists of a checkpoint have been seen.
        self._lists: dict[Path, StoredList] = {}
        self._digests: dict[bytes, None] = {}
        self._lock = threading.RLock()

    def write(
        self,
        pack: Callable[[Packer], P],
        insert: Callable[[Connection, int, P], T],
        *,
        substitute: Callable[[Any], Any] | None = None,
    ) -> T:
        """Pack values, then commit their new pieces in one transaction with the rows that point at them."""

        def work(connection: Connection) -> tuple[int, T]:
            key = self.enter(connection)
            pieces.save(connection, self.database.dialect, key, new)
            return key, insert(connection, key, packed)

        with self._lock:
            while True:
                packer = Packer(self._lists, substitute=substitute)
                packed = pack(packer)
                new = {digest: piece for digest, piece in packer.needed_pieces().items() if digest not in self._digests}
                try:
                    key, result = self.database.write(work)
                except _Replaced:
                    self._forget()
                    continue
                self.remember(key, packer.lists.items(), new)
                return result

    def enter(self, connection: Connection) -> int:
        """Begin a write: the thread's key, held against deletion until the transaction ends."""
        key = hold(connection, self.database, self.thread_id, alone=False)
        if self.key not in (None, key):
            raise _Replaced
        return key

    def remember(self, key: int, lists: Iterable[tuple[Path, StoredList]], digests: Iterable[bytes] = ()) -> None:
        with self._lock:
            if key != self.key:
                self._forget()
                self.key = key
            for path, stored in lists:
                earlier = self._lists.pop(path, None)
                # The earlier one may have its copy, which a list just read from the database has not.
                self._lists[path] = earlier if earlier and earlier.digest == stored.digest and earlier.copy else stored
            if len(self._lists) > _MAX_LISTS:
                for path in sorted(self._lists, key=len, reverse=True)[: len(self._lists) - _MAX_LISTS]:
                    del self._lists[path]  # The deepest go first, and of those the oldest.
            if len(self._digests) > _MAX_DIGESTS:
                self._digests.clear()
            self._digests.update(dict.fromkeys(digests))

    def _forget(self) -> None:
        self.key, self.knows_state, self._lists, self._digests = None, False, {}, {}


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
    key: int | None = connection.scalar(_KEY.with_for_update() if lock else _KEY, {"thread_id": thread_id})
    return key


def hold(connection: Connection, database: Database, thread_id: str, *, alone: bool) -> int:
    """Lock the thread's row, making it if need be. `alone` also keeps other holders out."""
    if not 0 < len(thread_id) <= MAX_ID_LENGTH:
        raise ValueError(f"A thread id has 1 to {MAX_ID_LENGTH} characters, and this one has {len(thread_id)}.")
    statement = _KEY.with_for_update(read=not alone, key_share=not alone)
    while (key := connection.scalar(statement, {"thread_id": thread_id})) is None:
        connection.execute(database.dialect.upsert(threads), {"thread_id": thread_id})
    return int(key)
