"""What each database must supply. Everything else is written once."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache

from sqlalchemy import URL, Connection, Engine, Table
from sqlalchemy.exc import DBAPIError

from agent_runtime.checkpointers.db.statements import AnyInsert, Guard, NewRow, SharedCache, Upsert

# Giving disk back may mean rewriting what is left, which holds up every writer. Past this size it is not done.
MAX_REWRITE_BYTES = 100_000_000

_compiled = SharedCache()


class Dialect(ABC):
    """One database's engine, and its way of doing the few things that differ."""

    engine: Engine
    location: str  # For messages: never holds a password.
    schema: str | None = None
    read_only = False  # Set before the first connection, for a database that is only copied from.

    def __init__(self, target: URL | Engine) -> None:
        self.owns_engine = isinstance(target, URL)
        if isinstance(target, URL):
            self.engine = self.create_engine(target)
            self.engine.update_execution_options(compiled_cache=_compiled)
            weakref.finalize(self, self.engine.dispose)
        else:
            self.engine = target

    @abstractmethod
    def create_engine(self, url: URL) -> Engine: ...

    @abstractmethod
    def transaction(self, *, write: bool) -> AbstractContextManager[Connection]:
        """A connection in a transaction. A write is durable once the block ends."""

    @abstractmethod
    def transaction_in_line(self) -> AbstractContextManager[Connection]:
        """A write that does not wait for the disk. These take turns, so rows are numbered as they commit."""

    @abstractmethod
    def append(self, guard: Guard, rows: Sequence[NewRow]) -> bool:
        """A short cut for the usual write: commit the rows if the guard holds, straight on the driver.

        False in every other case, errors included. The caller then takes the long way, which knows what to do.
        """

    @abstractmethod
    def give_back_disk(self, *, thoroughly: bool) -> None:
        """After rows were deleted. Unless `thoroughly`, only what takes no time in proportion to the database."""

    @staticmethod
    @abstractmethod
    def insert(table: Table) -> AnyInsert:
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

    def is_down(self, error: DBAPIError) -> bool:
        """Whether no server is there to refuse us."""
        return False

    def upsert(self, upsert: Upsert) -> AnyInsert:
        return _upsert(self.insert, upsert)

    def exists(self) -> bool:
        return True

    def make_folder(self) -> None:
        """Prepare the place where the database will be made."""
        return

    def close(self) -> None:
        if self.owns_engine:
            self.engine.dispose()


@cache  # Building a statement costs more than running it.
def _upsert(insert: Callable[[Table], AnyInsert], upsert: Upsert) -> AnyInsert:
    return upsert.on_conflict(insert(upsert.table))
