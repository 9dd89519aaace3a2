"""Transactions on either database: tables on first use, retries, and errors that a user can act on."""

import copy
import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import URL, Column, Connection, Engine, Select, Table, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from agent_runtime.checkpointers.db import encryption, migrations, scratch, tables
from agent_runtime.checkpointers.db.dialect import Dialect
from agent_runtime.checkpointers.db.encryption import Cipher
from agent_runtime.checkpointers.db.postgres import Postgres
from agent_runtime.checkpointers.db.sqlite import Sqlite
from agent_runtime.checkpointers.db.statements import Guard, NewRow, Upsert
from agent_runtime.checkpointers.errors import StorageError, TryAgain, Unreachable, Unreadable

T = TypeVar("T")
Target: TypeAlias = str | os.PathLike[str] | URL | Engine

RETRY_SECONDS = 60.0
_FIRST_PAUSE = 0.01
_THREADS = 6  # Fewer than the connections to Postgres, so that the heartbeat finds one free.

_log = logging.getLogger("agent_runtime.checkpointers")

_joined: ContextVar["tuple[Database, Connection] | None"] = ContextVar("agent_runtime_transaction", default=None)


class Database:
    """Nothing is opened or made until the first transaction.

    `work` may run more than once, even after a commit whose acknowledgement was lost, so it must be safe to repeat.
    """

    def __init__(self, target: Target | None, *, schema: str | None = None, key: str | bytes | None = None) -> None:
        if target is None:
            target = os.environ.get("AGENT_RUNTIME_DB") or os.path.join(".agent_runtime", "runs.db")
        if not isinstance(target, Engine | URL):
            target = _url(target)
        self.dialect: Dialect
        if scratch.active is None:
            self.dialect = _dialect(target, schema)
        else:
            self.dialect = scratch.ScratchSqlite(scratch.active)
        self.may_hold_unimported = True
        self.format = migrations.FORMAT  # As of the latest transaction.
        # One scratch file stands for databases that may have different keys.
        self._key = encryption.checked_key(key) if scratch.active is None else None
        self._cipher: Cipher | None = None
        self._ready = False
        self._is_source = False
        self._spare_key: bytes | None = None
        self._executors: dict[int, Executor] = {}  # By pid, since threads do not survive a fork.

    @property
    def location(self) -> str:
        return self.dialect.location

    @property
    def is_encrypted(self) -> bool:
        self._prepare()
        return self._cipher is not None

    @property
    def executor(self) -> Executor:
        """The threads on which async callers use this database. Past their number, work waits its turn.

        They are not the loop's own, which sync nodes can fill while they wait for a commit.
        """
        if os.getpid() not in self._executors:
            self._executors.setdefault(os.getpid(), ThreadPoolExecutor(_THREADS, "agent-runtime-database"))
        return self._executors[os.getpid()]

    def exists(self) -> bool:
        """Whether our tables are there. Code that only looks asks this first, so as to leave nothing behind."""
        return self._ready or (self.dialect.exists() and self._version() > 0)

    def read(self, work: Callable[[Connection], T]) -> T:
        self._prepare()
        if self.format == migrations.FORMAT:
            return self._run(work, write=False)
        # Another process may have upgraded it, or may do so just now.
        self.format = before = self._version()
        try:
            return self._run(work, write=False)
        except StorageError:
            if self._version() == before:
                raise
        return self.read(work)

    def rows(
        self, needs: Table | Column[Any], query: Select[*tuple[Any, ...]], values: Mapping[str, Any] | None = None
    ) -> list[Any]:
        """Those of a query. There are none while the table or column that it `needs` is not there."""

        def work(connection: Connection) -> list[Any]:
            if not migrations.has(needs, self.format):
                return []
            return list(connection.execute(migrations.for_format(query, self.format), values))

        if not self.exists():
            return []
        return self.read(work)

    def look(self, work: Callable[[Connection], T]) -> T:
        """`read`, for tables that are not ours."""
        return self._run(work, write=False)

    def as_source(self, target: "Target | HasDatabase | Database", key: str | bytes | None) -> "Database":
        """A database to copy from, which nothing is written to. If it is encrypted, its key is `key` or else ours."""
        if isinstance(target, HasDatabase):
            target = database_of(target)
        if isinstance(target, Database):
            source = copy.copy(target)
        else:
            source = Database(target)
            source._key = None  # The environment's key is not taken for the source's.
            if source.dialect.owns_engine:
                source.dialect.read_only = True
        source._is_source = True
        if key is not None:
            source._key = encryption.checked_key(key)
            source._ready = False
        source._spare_key = self._key
        return source

    def with_same_key(self, target: Target) -> "Database":
        """Another database, which is encrypted if and only if this one is."""
        other = Database(target)
        other._key = (self._key or self._spare_key) if self.is_encrypted else None
        return other

    def write(self, work: Callable[[Connection], T]) -> T:
        self._prepare()
        if self.format < migrations.FORMAT:
            self._upgrade()
        return self._run(work, write=True)

    def atomically(self, work: Callable[[Connection], T]) -> T:
        """`write`, in which each read and write of this database is a part of that one transaction."""

        def joined(connection: Connection) -> T:
            token = _joined.set((self, connection))
            try:
                return work(connection)
            finally:
                _joined.reset(token)

        return self.write(joined)

    def write_in_line(self, work: Callable[[Connection], T]) -> T:
        """See `Dialect.transaction_in_line`. It outlives the process, but perhaps not the machine."""
        self._prepare()
        self.upgrade_if_older()
        return self._run(work, write=True, in_line=True)

    def upgrade_if_older(self) -> None:
        if self.exists():
            self._prepare()
            if self.format < migrations.FORMAT:
                self._upgrade()

    def insert_missing(self, upsert: Upsert, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.write(lambda connection: connection.execute(self.dialect.upsert(upsert), rows).close())

    def append(self, guard: Guard, rows: Sequence[NewRow]) -> bool:
        """See `Dialect.append`."""
        token = encryption.active.set(self._cipher)
        try:
            return self._ready and self.format == migrations.FORMAT and self.dialect.append(guard, rows)
        finally:
            encryption.active.reset(token)

    def give_back_disk(self, *, thoroughly: bool) -> None:
        if self.exists():
            self._persist(lambda: self.dialect.give_back_disk(thoroughly=thoroughly))

    def close(self) -> None:
        self.dialect.close()
        self._ready = False

    @contextmanager
    def about(self, thread_id: str) -> Iterator[None]:
        """Name the thread in an error about its stored data."""
        try:
            yield
        except Unreadable as error:
            if error.names_thread:
                raise
            named = Unreadable(f"Cannot load thread {thread_id!r} from {self.location}. {error}")
            named.names_thread = True
            raise named from error.__cause__

    def _prepare(self) -> None:
        if self._ready:
            return
        self.dialect.make_folder()
        version = self._version()
        is_readable = version in (migrations.FORMAT, *migrations.READ_AS_THEY_ARE)
        if self._is_source and not is_readable:
            raise StorageError(f"{self.location} is in an older format. Open it once with this version first.")
        if not version:
            proof = encryption.new_proof(self._key) if self._key else None
            version = self._run(lambda connection: migrations.create(connection, self.dialect, proof), write=True)
        self._unlock()  # Before any upgrade, which reads and writes data through the cipher.
        self.format = version
        if version < migrations.FORMAT and not is_readable:
            self._upgrade()
        self._ready = True

    def _upgrade(self) -> None:
        self._run(lambda connection: migrations.upgrade(connection, self.dialect), write=True)
        self.format = migrations.FORMAT

    def _unlock(self) -> None:
        proof = self._run(lambda connection: connection.scalar(select(tables.encryption.c.proof)), write=False)
        try:
            self._cipher = encryption.cipher_for(self._key or (proof and self._spare_key), proof, self.location)
        except StorageError:
            if not (self._is_source and proof):
                raise
            raise StorageError(
                f"The source {self.location} is encrypted, and its key is wrong or missing. "
                "Give it as source_key, or to the command as $AGENT_RUNTIME_SOURCE_KEY."
            ) from None

    def _version(self) -> int:
        return self._run(lambda connection: migrations.version(connection, self.dialect), write=False)

    def _run(self, work: Callable[[Connection], T], *, write: bool, in_line: bool = False) -> T:
        joined = _joined.get()
        if joined is not None and joined[0] is self:
            return work(joined[1])

        def attempt() -> T:
            transaction = self.dialect.transaction_in_line() if in_line else self.dialect.transaction(write=write)
            with transaction as connection:
                return work(connection)

        token = encryption.active.set(self._cipher)
        try:
            return self._persist(attempt)
        finally:
            encryption.active.reset(token)

    def _persist(self, attempt: Callable[[], T]) -> T:
        deadline = None
        pause = _FIRST_PAUSE
        while True:
            kind = StorageError
            try:
                return attempt()
            except TryAgain as error:
                cause = error.cause
                advice = error.advice
                may_pass = True
            except PoolTimeout:
                cause = "no connection came free"
                advice = "Pass an Engine with a larger pool."
                may_pass = True
            except DBAPIError as error:
                cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
                advice = self.dialect.advice(error)
                may_pass = self.dialect.is_transient(error, reached=self._ready)
                if self.dialect.is_down(error):
                    kind = Unreachable
            if deadline is None:  # Counted from the first failure, since the work itself may have taken longer.
                deadline = time.monotonic() + RETRY_SECONDS
            if not may_pass or time.monotonic() >= deadline:
                # Not chained: a driver's error can quote the values that were being written.
                raise kind(f"Cannot use the database {self.location}: {cause}. {advice}") from None
            if pause == _FIRST_PAUSE:
                _log.info("Trying %s again, for up to %g s: %s", self.location, RETRY_SECONDS, cause)
            time.sleep(pause)
            pause = min(pause * 2, 0.5)


class HasDatabase:
    """A saver, or the runs in one. Its database is no part of its public face."""

    _database: Database


def database_of(storage: HasDatabase | Database | Target | None) -> Database:
    """A saver's own database, or the one that a path, URL or Engine names, or the default."""
    if isinstance(storage, HasDatabase):
        return storage._database
    if isinstance(storage, Database):
        return storage
    return Database(storage)


def _dialect(target: URL | Engine, schema: str | None) -> Dialect:
    url = target.url if isinstance(target, Engine) else target
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return Postgres(target, schema)
    if backend != "sqlite":
        raise StorageError(f"{backend!r} databases are not supported. Use a SQLite path or a postgresql:// URL.")
    if schema is not None or "schema" in url.query:
        raise StorageError("SQLite has no schemas. Leave the schema out, or use Postgres.")
    return Sqlite(target)


def _url(target: object) -> URL:
    text = target
    if isinstance(target, str | os.PathLike):
        text = os.fspath(target)
    if not isinstance(text, str):
        raise TypeError(
            "A checkpointer is a path, a sqlite or postgresql URL, a SQLAlchemy Engine, or a saver from "
            f"agent_runtime.checkpointers, not {type(target).__name__}."
        )
    text = text.strip()
    if not text or "\0" in text:
        raise StorageError("The database path is empty or holds a NUL. Give a path such as runs.db, or a URL.")
    if "://" in text:
        try:
            return make_url(text)
        except (ArgumentError, ValueError):
            pass
    elif not text.startswith(("postgres:", "postgresql:", "sqlite:", "host=", "dbname=")):
        return URL.create("sqlite", database=text)
    # The text is not quoted back, since it may hold a password.
    raise StorageError("The database URL is malformed. Write postgresql://user:password@host:5432/name, or a path.")
