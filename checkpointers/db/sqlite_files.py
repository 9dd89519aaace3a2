"""A SQLite database's three files, watched so that no commit is acknowledged into one that is gone.

SQLite goes on writing to a database or a log that has been removed, and reports success.
"""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from agent_runtime.checkpointers.db import sqlite_contents, sqlite_locks
from agent_runtime.checkpointers.db.sqlite_locks import (
    CONNECTED,
    INDEX_IN_USE,
    WRITING,
    Handle,
    Identity,
    identity,
    status_of,
)
from agent_runtime.checkpointers.errors import StorageError, TryAgain

BUSY_SECONDS = 1.0
BUSY_ADVICE = "Another process holds the file's write lock: end its transaction, then try again."
_LONGEST_POLL = 0.02
_RESTART = (
    "Nothing more is saved through this saver. Stop every process that uses the database, put it back together with "
    "its -wal file or restore a backup, and start again. Keep it out of folders that are cleaned or synced."
)

_log = logging.getLogger("agent_runtime.checkpointers")


class _StaleConnection(TryAgain):
    """A connection lost its log before we came to use it."""


class Files:
    """One for each database in a process, since SQLite's connections to it share their locks and the log's index."""

    def __init__(self, path: str, opened: Identity) -> None:
        self.path = path
        self.identity = opened
        self.lock = threading.RLock()
        self.users: list[Callable[[], None]] = []  # Each closes one saver's connections.
        self.lost: str | None = None  # What happened, once the database cannot be used any more.
        self._log_path, self._index_path = f"{path}-wal", f"{path}-shm"
        self._reserved = sqlite_locks.reserve_identity(path) if sqlite_locks.AVAILABLE else None
        # A connection that keeps the log in place while an engine's connections come and go.
        self._keeper: sqlite3.Connection | None = None
        self._log: Identity | None = None
        self._index: Identity | None = None
        self._database_handle: Handle | None = None
        self._index_handle: Handle | None = None
        self._contents: sqlite_contents.Contents | None = None
        self._modified = 0  # When the database last changed, as seen while the log was still in place.

    @contextmanager
    def using(self, *, write: bool) -> Iterator[None]:
        """Around a transaction. If the block ends with no error, what it wrote is in the files that have the names."""
        with self.lock:
            if write:
                self._wait_to_write()
            try:
                if not self._are_in_place():
                    self._mend()
                    raise TryAgain("its log was removed", _RESTART)
                yield
                if write and not self._are_in_place():
                    self._mend()
                    raise TryAgain("its log was removed during a commit", _RESTART)
            except _StaleConnection:
                self._close_without_folding()  # Only here, where the connection is back in its pool.
                raise
            finally:
                if write and self._database_handle:
                    self._database_handle.release(WRITING)

    @property
    def holds_log(self) -> bool:
        return self._keeper is not None

    def hold_log(self) -> None:
        """Keep other processes from removing the log. Only for a database that is in WAL mode."""
        try:
            self._hold_log()
        except (sqlite3.Error, OSError) as error:
            raise TryAgain(str(error), "Check that this process may open more files, and may write there.") from None

    def settle(self) -> None:
        """Deal with any file that is gone, without raising."""
        if self.lost is None and not self._are_in_place():
            try:
                self._mend()
            except TryAgain as error:
                self._give_up(error.cause)
            except StorageError:
                pass

    def disconnect(self) -> None:
        """Our locks go first, so that the last connection to close folds the log into the database."""
        self.settle()
        self._let_go()
        self._close_keeper()

    def close(self) -> None:
        with self.lock:  # At exit, a daemon thread may be in a transaction.
            self.disconnect()
            self._unreserve()
            self.lost = self.lost or "it has been closed"

    def _hold_log(self) -> None:
        if sqlite_locks.AVAILABLE:
            if not self._handle().share(CONNECTED):
                raise TryAgain("database is locked", BUSY_ADVICE)
            if sqlite_locks.has_removed_log_open(self.path):
                raise _StaleConnection(
                    "a connection in this process has a log open that was removed",
                    "Close the process's other connections to the file, or start it again.",
                )
        keeper = sqlite3.connect(
            f"{Path(self.path).as_uri()}?mode=rw", timeout=BUSY_SECONDS, check_same_thread=False, uri=True
        )
        try:
            keeper.execute("PRAGMA schema_version").fetchall()  # The first read opens the log.
            # Not before that: the first user after a crash must find no lock here, so that it rebuilds the index.
            if sqlite_locks.AVAILABLE:
                self._index_handle = self._index_handle or Handle(self._index_path)
                if not self._index_handle.share(INDEX_IN_USE):
                    raise TryAgain("database is locked", BUSY_ADVICE)
        except BaseException:
            keeper.close()
            raise
        self._keeper, self._log, self._index = keeper, identity(self._log_path), identity(self._index_path)
        self._contents, self._modified = self._read_contents(), os.stat(self.path).st_mtime_ns

    def _handle(self) -> Handle:
        if self._database_handle is None:
            self._database_handle = Handle(f"/proc/self/fd/{self._reserved}")
        return self._database_handle

    def _wait_to_write(self) -> None:
        if self.lost or not sqlite_locks.AVAILABLE:
            return
        deadline, pause = time.monotonic() + BUSY_SECONDS, 0.0005
        while not self._handle().take(WRITING):
            if time.monotonic() > deadline:
                raise TryAgain("database is locked", BUSY_ADVICE)
            time.sleep(pause)
            pause = min(pause * 2, _LONGEST_POLL)

    def _are_in_place(self) -> bool:
        status = status_of(self.path)
        if self.lost or status is None or (status.st_dev, status.st_ino) != self.identity:
            return False
        if self._keeper is None:
            return True
        if identity(self._log_path) != self._log or identity(self._index_path) != self._index:
            return False
        self._modified = status.st_mtime_ns
        contents = self._read_contents()
        if contents is not None:
            if self._contents and not contents.can_follow(self._contents):
                self._give_up("its files were written over while they were in use")
                return False
            self._contents = contents
        return True

    def _read_contents(self) -> sqlite_contents.Contents | None:
        if self._database_handle is None or self._index_handle is None:
            return None
        return sqlite_contents.read(self._database_handle, self._index_handle, path=self.path, log_path=self._log_path)

    def _mend(self) -> None:
        """Close every connection, so that the next one opens the right files. Raises if a commit may have been lost."""
        if self.lost is None and identity(self.path) != self.identity:
            self._give_up("the file was deleted, moved or replaced while it was in use")
        if self.lost is None and identity(self._log_path) != self._log:
            self._rescue_log()
        if self.lost is not None:
            raise StorageError(f"Cannot use the database {self.path}: {self.lost}. {_RESTART}")
        self._close_without_folding()
        _log.warning("The -wal or -shm file of %s was removed while in use. Nothing was lost.", self.path)

    def _rescue_log(self) -> None:
        """The removed log is still open here, so its commits can go into the database, unless that has moved on."""
        assert self._keeper is not None
        self._wait_to_write()
        try:
            if self._has_been_written_through_another_log():
                self._give_up("its -wal file was removed or replaced, so commits may be missing")
                return
            self._keeper.execute("PRAGMA synchronous=FULL")
            self._keeper.execute("PRAGMA fullfsync=ON")
            is_blocked = self._keeper.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]
        except sqlite3.Error as error:
            self._give_up(f"its -wal file was removed, and the commits in it could not be saved ({error})")
            return
        finally:
            if self._database_handle:
                self._database_handle.release(WRITING)
        if is_blocked:
            raise TryAgain("its -wal file was removed, and another connection keeps it from being saved", _RESTART)

    def _has_been_written_through_another_log(self) -> bool:
        log, database = status_of(self._log_path), status_of(self.path)
        if log is None:
            return False
        return log.st_size > 0 or database is None or database.st_mtime_ns != self._modified

    def _give_up(self, cause: str) -> None:
        self.lost = cause
        _log.error("The database %s is out of use: %s.", self.path, cause)
        self._close_without_folding()
        self._unreserve()

    def _close_without_folding(self) -> None:
        """Under our lock no connection passes for the last, which would fold a stale log and remove a current one."""
        for close_connections in list(self.users):
            close_connections()
        if self._keeper is not None:
            self._keeper.close()
        self._let_go()
        self._close_keeper()

    def _let_go(self) -> None:
        for handle in (self._database_handle, self._index_handle):
            if handle is not None:
                handle.put_away()
        self._database_handle = self._index_handle = self._contents = None

    def _close_keeper(self) -> None:
        if self._keeper is not None:
            self._keeper.close()
            self._keeper = None
        sqlite_locks.close_spares()

    def _unreserve(self) -> None:
        if self._reserved is not None:
            os.close(self._reserved)
            self._reserved = None


_in_use: list[Files] = []
in_use_lock = threading.RLock()


def join(path: str, close_connections: Callable[[], None]) -> Files:
    """Begin to use the database that SQLite has just opened at this path."""
    opened = identity(path)
    if opened is None:
        close_connections()
        raise TryAgain("the file was deleted or moved", _RESTART)
    # Our lock on an earlier database's index would keep SQLite from emptying it for this one.
    for earlier in list(_in_use):
        if earlier.path == path and earlier.identity != opened:
            with earlier.lock:
                earlier.settle()
    with in_use_lock:
        files = next((files for files in _in_use if files.identity == opened and files.lost is None), None)
        if files is None:
            files = Files(path, opened)
            _in_use.append(files)
        files.users.append(close_connections)
    return files


def leave(files: Files, close_connections: Callable[[], None], *, owns_them: bool) -> None:
    with in_use_lock:
        is_last = len(files.users) == 1
        if is_last:
            with files.lock:
                files.settle()
        if owns_them:
            close_connections()
        files.users.remove(close_connections)
        if is_last:
            _in_use.remove(files)
            files.close()
