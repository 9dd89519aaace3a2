"""SQLite: one file, WAL, and a sync to disk at every commit."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, ClauseElement, Connection, Engine, StaticPool, Table, create_engine, event
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError

from agent_runtime.checkpointers.db import sqlite_files, sqlite_locks
from agent_runtime.checkpointers.db.dialect import MAX_REWRITE_BYTES, Dialect
from agent_runtime.checkpointers.db.sqlite_files import BUSY_ADVICE, BUSY_SECONDS, Files
from agent_runtime.checkpointers.db.statements import Compiled, Guard, NewRow, Upsert
from agent_runtime.checkpointers.errors import StorageError, TryAgain

_BUSY = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL}
_NO_ROOM = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}
_SETTINGS = ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON")
_CHECK_PATH = "Check that the path names a file that you may read and write."
_ADVICE = {
    sqlite3.SQLITE_NOTADB: "Give the path of a SQLite database, or of a file that does not exist yet.",
    sqlite3.SQLITE_CORRUPT: "The file is damaged: restore it from a backup.",
    **dict.fromkeys(_BUSY, BUSY_ADVICE),
    **dict.fromkeys(_NO_ROOM, "Check that the disk has free space, then try again."),
}


@dataclass(eq=False, slots=True)
class _Append:
    statements: list[tuple[str, dict[str, Any]]]  # The guard, then the inserts.
    committed: bool = False


class Sqlite(Dialect):
    def __init__(self, target: URL | Engine) -> None:
        if sqlite3.sqlite_version_info < (3, 35):
            raise StorageError(f"SQLite {sqlite3.sqlite_version} is too old. Use a Python with 3.35 or newer.")
        url = target if isinstance(target, URL) else target.url
        name = url.database or ":memory:"
        self.path: Path | None = None
        if name != ":memory:" and not name.startswith("file:"):
            # Made absolute now, so that a later chdir cannot move a run to another file.
            self.path = Path(name).expanduser().absolute()
        self.location = str(self.path or name)
        # SQLite has one writer at a time, and its own waiting polls. Threads queue on this lock instead.
        self.lock = threading.RLock()
        self.driver: sqlite3.Connection | None = None  # Our own engine's connection, once it is set up for writing.
        self.waiting: list[_Append] = []
        self.files: Files | None = None  # None until first use, and for a database in memory or only copied from.
        self._may_have_files = True
        self._membership: weakref.finalize[..., Sqlite] | None = None  # Calling it leaves the files.
        super().__init__(target)
        _open.add(self)

    def create_engine(self, url: URL) -> Engine:
        engine = create_engine(
            url.set(drivername="sqlite", database=self.location),
            poolclass=StaticPool,
            connect_args={"check_same_thread": False, "timeout": BUSY_SECONDS},
            hide_parameters=True,
        )
        owner = weakref.ref(self)

        @event.listens_for(engine, "do_connect")
        def leave_untouched(dialect: object, record: object, arguments: list[str], options: dict[str, Any]) -> None:
            this = owner()
            if this is not None and this.read_only and this.path is not None:
                arguments[0] = f"{this.path.as_uri()}{_untouched(this.path)}"
                options["uri"] = True

        return engine

    def exists(self) -> bool:
        return self.path is None or self.files is not None or self.path.exists()

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        with self.lock, self._watching(write=write), self._connection(write=write) as connection:
            yield connection

    @contextmanager
    def transaction_in_line(self) -> Iterator[Connection]:
        with self.lock, self._watching(write=True), self._connection(write=True) as connection:
            driver: Any = connection.connection.driver_connection
            driver.rollback()  # The setting can change only between transactions.
            try:
                driver.execute("PRAGMA synchronous=NORMAL")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
                connection.exec_driver_sql("COMMIT")
            finally:
                driver.rollback()
                driver.execute("PRAGMA synchronous=FULL")

    def _watching(self, *, write: bool) -> AbstractContextManager[None]:
        has_joined = self._membership is not None and self._membership.alive
        if not has_joined and self._may_have_files and not self.read_only:
            self._join_files()
        if self.files is None:
            return nullcontext()
        return self.files.using(write=write)

    def _join_files(self) -> None:
        with self.engine.connect() as connection:
            path = _file_of(connection)
        if not path:
            self._may_have_files = False
            return
        dispose = self.engine.dispose
        try:
            self.files = sqlite_files.join(path, dispose)
        except OSError as error:
            raise TryAgain(str(error), _CHECK_PATH) from None
        self._membership = weakref.finalize(self, sqlite_files.leave, self.files, dispose, owns_them=self.owns_engine)

    def _check_file(self, connection: Connection, files: Files) -> None:
        """A pool may hold a connection to a file that had this name before, and a link may come to lead elsewhere."""
        if "agent_runtime_file" not in connection.info:
            connection.info["agent_runtime_file"] = sqlite_locks.identity(_file_of(connection))
        if connection.info["agent_runtime_file"] != files.identity:
            connection.invalidate()
            raise TryAgain("its name has come to stand for another file", "Put the file back, or start again.")

    @contextmanager
    def _connection(self, *, write: bool) -> Iterator[Connection]:
        connect = self.engine.begin if write else self.engine.connect
        with connect() as connection:
            driver = connection.connection.driver_connection
            assert isinstance(driver, sqlite3.Connection)
            if self.files is not None:
                self._check_file(connection, self.files)
            if driver.in_transaction:  # A user's engine may begin by itself, without the write lock.
                connection.exec_driver_sql("ROLLBACK")
            if write and not connection.info.get("agent_runtime_ready"):
                _apply_settings(connection)
                connection.info["agent_runtime_ready"] = True
                self.driver = driver if self.owns_engine else None
            if self.files is not None and not self.files.holds_log and _shares_a_log(connection):
                self.files.hold_log()
            # IMMEDIATE takes the write lock first, so what the transaction reads cannot go stale.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def append(self, guard: Guard, rows: Sequence[NewRow]) -> bool:
        """Whoever gets the lock commits for all who are waiting, so that they share one sync to disk."""
        if self.driver is None:
            return False
        steps = [(_compiled(guard.statement), guard.values)]
        steps += [(_inserting(row.upsert, tuple(row.values)), row.values) for row in rows]
        mine = _Append([(statement.sql, statement.parameters(values)) for statement, values in steps])
        self.waiting.append(mine)
        try:
            with self.lock:
                if mine in self.waiting:
                    self._commit([self.waiting.pop(0) for _ in range(len(self.waiting))])
        except BaseException:
            with suppress(ValueError):
                self.waiting.remove(mine)
            raise
        return mine.committed

    def _commit(self, appends: list[_Append]) -> None:
        driver = self.driver
        if driver is None:
            return
        try:
            with self._watching(write=True):
                if self.files is not None and not self.files.holds_log:
                    return
                held = _commit_those_that_hold(driver, appends)
        except (sqlite3.Error, TryAgain, StorageError):
            return
        for one in held:
            one.committed = True

    def give_back_disk(self, *, thoroughly: bool) -> None:
        """A file that we made shrinks at each commit. One that was there before is rebuilt once, and then does too."""
        with self.lock, self._watching(write=True), self._connection(write=False) as connection:
            connection.exec_driver_sql("ROLLBACK")
            mode, pages, free, size = (
                connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
                for name in ("auto_vacuum", "page_count", "freelist_count", "page_size")
            )
            if thoroughly and mode != 1 and free and (pages - free) * size <= MAX_REWRITE_BYTES:
                connection.exec_driver_sql("PRAGMA auto_vacuum=FULL")
                connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()

    @staticmethod
    def insert(table: Table) -> sqlite.Insert:
        return sqlite.insert(table)

    def lock_schema(self, connection: Connection) -> None:
        """A write transaction already excludes every other writer."""

    def is_transient(self, error: DBAPIError, *, reached: bool) -> bool:
        return _code(error) in _BUSY or (reached and _code(error) in _NO_ROOM)

    def advice(self, error: DBAPIError) -> str:
        return _ADVICE.get(_code(error), _CHECK_PATH)

    def make_folder(self) -> None:
        if self.path is not None:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StorageError(f"Cannot make the folder for {self.path}: {error}. Choose another path.") from None

    def close(self) -> None:
        with self.lock:
            if self._membership is not None:
                self._membership()
            self.files = None
            if self.path is not None:  # A database in memory would vanish with its connection.
                self.driver = None
                super().close()


def _apply_settings(connection: Connection) -> None:
    is_empty = not connection.exec_driver_sql("PRAGMA page_count").scalar()
    if is_empty:  # auto_vacuum takes effect only in a file that is still empty, so it comes first.
        connection.exec_driver_sql("PRAGMA auto_vacuum=FULL").close()
    for pragma in _SETTINGS:
        connection.exec_driver_sql(f"PRAGMA {pragma}").close()


def _file_of(connection: Connection) -> str:
    """Empty in memory. SQLite is asked, since an engine may open a URI, a link, or whatever its creator likes."""
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    factory = driver.text_factory
    driver.text_factory = os.fsdecode  # A path need not be UTF-8.
    try:
        return str(connection.exec_driver_sql("PRAGMA database_list").all()[0].file)
    finally:
        driver.text_factory = factory


def _shares_a_log(connection: Connection) -> bool:
    modes = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "locking_mode")]
    return modes == ["wal", "normal"]


def _commit_those_that_hold(driver: sqlite3.Connection, appends: list[_Append]) -> list[_Append]:
    held = []
    try:
        driver.execute("BEGIN IMMEDIATE")
        for one in appends:
            guard, *inserts = one.statements
            if driver.execute(*guard).fetchall():
                held.append(one)
                for insert in inserts:
                    driver.execute(*insert)
        driver.commit()
    except BaseException:
        with suppress(sqlite3.Error):
            driver.rollback()
        raise
    return held


@cache
def _compiled(statement: ClauseElement) -> Compiled:
    return Compiled(statement, sqlite.dialect(paramstyle="named"))


@cache
def _inserting(upsert: Upsert, columns: tuple[str, ...]) -> Compiled:
    statement = upsert.on_conflict(sqlite.insert(upsert.table).inline())
    return Compiled(statement, sqlite.dialect(paramstyle="named"), column_keys=columns)


def _untouched(path: Path) -> str:
    """How to open a file so that it stays as it is, with nothing left beside it."""
    if Path(f"{path}-wal").exists():
        return "?mode=ro"  # Any other connection would fold the log into the file when it closes.
    if os.access(path.parent, os.W_OK) and os.access(path, os.W_OK):
        return "?mode=rw"
    return "?immutable=1"


def _code(error: DBAPIError) -> int:
    return int(getattr(error.orig, "sqlite_errorcode", 0)) & 0xFF


_open: weakref.WeakSet[Sqlite] = weakref.WeakSet()
_forking = threading.local()


def _before_fork() -> None:
    # A child that inherits an open connection believes that it holds the parent's file locks, even on new
    # connections, and can lose commits. So nothing stays open across a fork.
    _forking.held = sorted(_open, key=id)
    for dialect in _forking.held:
        dialect.lock.acquire()
    sqlite_files.in_use_lock.acquire()
    in_use = {dialect.files for dialect in _forking.held if dialect.files is not None}
    for files in in_use:
        files.settle()
    for dialect in _forking.held:
        if dialect.path is not None or dialect.files is not None:
            dialect.driver = None
            dialect.engine.dispose()
    for files in in_use:
        files.disconnect()


def _after_fork() -> None:
    sqlite_files.in_use_lock.release()
    for dialect in _forking.held:
        dialect.lock.release()
    _forking.held = []


def _in_child() -> None:
    for dialect in _forking.held:
        dialect.waiting.clear()  # The parent commits these.
    sqlite_locks.forget_spares()
    _after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_child)
