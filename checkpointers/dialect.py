"""What each database must supply. Everything else is written once."""

import weakref
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager

from sqlalchemy import URL, Connection, Engine, Executable, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError


class Dialect(ABC):
    """One database's engine, and its way of doing the few things that differ."""

    engine: Engine
    location: str  # For messages: never holds a password.

    def __init__(self, target: URL | Engine) -> None:
        self.owns_engine = isinstance(target, URL)
        self.engine = self.create_engine(target) if isinstance(target, URL) else target
        if self.owns_engine:
            weakref.finalize(self, self.engine.dispose)
        self._upserts: dict[tuple[Table, tuple[str, ...]], Executable] = {}

    @abstractmethod
    def create_engine(self, url: URL) -> Engine: ...

    @abstractmethod
    def transaction(self, *, write: bool) -> AbstractContextManager[Connection]:
        """A connection in a transaction. A write is durable once the block ends."""

    @abstractmethod
    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that takes ON CONFLICT."""

    @abstractmethod
    def lock_schema(self, connection: Connection) -> None:
        """Keep other processes from migrating until this write transaction ends."""

    @abstractmethod
    def is_transient(self, error: DBAPIError, *, reached: bool) -> bool:
        """Whether trying again may work. `reached` says that this database has answered before."""

    @abstractmethod
    def advice(self, error: DBAPIError) -> str:
        """What a user can do about an error."""

    def upsert(self, table: Table, key: tuple[str, ...] = (), update: tuple[str, ...] = ()) -> Executable:
        """An INSERT that, where the row exists, changes only the `update` columns."""
        if (table, update) not in self._upserts:  # Building a statement costs more than running it.
            insert = self.insert(table)
            self._upserts[table, update] = (
                insert.on_conflict_do_update(index_elements=key, set_={name: insert.excluded[name] for name in update})
                if update
                else insert.on_conflict_do_nothing()
            )
        return self._upserts[table, update]

    def exists(self) -> bool:
        return True

    def make_folder(self) -> None:
        """Prepare the place where the database will be made."""
        return

    def close(self) -> None:
        if self.owns_engine:
            self.engine.dispose()
