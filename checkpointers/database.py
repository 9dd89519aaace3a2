"""Transactions on either database: tables on first use, retries, and errors that a user can act on."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

from sqlalchemy import URL, Connection, Engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from agent_runtime.checkpointers import migrations
from agent_runtime.checkpointers.dialect import Dialect
from agent_runtime.checkpointers.errors import StorageError, Unreadable
from agent_runtime.checkpointers.postgres import Postgres
from agent_runtime.checkpointers.sqlite import Sqlite

T = TypeVar("T")
Target: TypeAlias = str | os.PathLike[str] | URL | Engine

RETRY_SECONDS = 60.0

_DIALECTS: dict[str, type[Dialect]] = {"sqlite": Sqlite, "postgresql": Postgres, "postgres": Postgres}
_log = logging.getLogger("agent_runtime.checkpointers")


class Database:
    """Nothing is opened or made until the first transaction.

    `work` may run more than once, even after a commit whose acknowledgement was lost, so it must be safe to repeat.
    """

    def __init__(self, target: Target | None) -> None:
        if target is None:
            target = os.environ.get("AGENT_RUNTIME_DB") or os.path.join(".agent_runtime", "runs.db")
        resolved = target if isinstance(target, Engine | URL) else _url(target)
        backend = (resolved.url if isinstance(resolved, Engine) else resolved).get_backend_name()
        if backend not in _DIALECTS:
            raise StorageError(f"{backend!r} databases are not supported. Use a SQLite path or a postgresql:// URL.")
        self.dialect = _DIALECTS[backend](resolved)
        self._ready = False

    @property
    def location(self) -> str:
        return self.dialect.location

    def read(self, work: Callable[[Connection], T]) -> T:
        self._prepare()
        return self._run(work, write=False)

    def write(self, work: Callable[[Connection], T]) -> T:
        self._prepare()
        return self._run(work, write=True)

    def close(self) -> None:
        self.dialect.close()
        self._ready = False

    @contextmanager
    def about(self, thread_id: str) -> Iterator[None]:
        """Name the thread in an error about its stored data."""
        try:
            yield
        except Unreadable as error:
            raise StorageError(f"Cannot load thread {thread_id!r} from {self.location}. {error}") from error.__cause__

    def _prepare(self) -> None:
        if self._ready:
            return
        self.dialect.make_folder()
        if self._run(lambda connection: migrations.are_due(connection, self.location), write=False):
            self._run(lambda connection: migrations.apply(connection, self.dialect), write=True)
        self._ready = True

    def _run(self, work: Callable[[Connection], T], *, write: bool) -> T:
        deadline = time.monotonic() + RETRY_SECONDS
        pause = 0.01
        while True:
            try:
                with self.dialect.transaction(write=write) as connection:
                    return work(connection)
            except PoolTimeout:
                raise StorageError(
                    f"No connection to {self.location} came free. Pass an Engine with a larger pool."
                ) from None
            except DBAPIError as error:
                cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
                if time.monotonic() > deadline or not self.dialect.is_transient(error, reached=self._ready):
                    # Not chained: a driver's error can quote the values that were being written.
                    raise StorageError(
                        f"Cannot use the database {self.location}: {cause}. {self.dialect.advice(error)}"
                    ) from None
                _log.info("Trying %s again: %s", self.location, cause)
            time.sleep(pause)
            pause = min(pause * 2, 0.5)


def _url(target: object) -> URL:
    text = os.fspath(target) if isinstance(target, str | os.PathLike) else None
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
