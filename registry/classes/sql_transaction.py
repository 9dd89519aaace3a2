"""The transaction around one statement. Each kind of database that we know has a subclass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlalchemy import Connection, CursorResult
from sqlalchemy.exc import DBAPIError, IntegrityError


@dataclass(frozen=True)
class Settings:
    read_only: bool
    max_rows: int
    timeout: float
    schema: str | None = None


class Transaction:
    """As it stands, this serves a database of which we know nothing, so it assumes the worst."""

    # The drivers with which read-only is known to hold. Others may, for one, let a second statement through.
    read_only_drivers: ClassVar[tuple[str, ...]] = ()

    def __init__(self, connection: Connection, query: str, settings: Settings) -> None:
        self.connection = connection
        self.driver: Any = connection.connection.driver_connection
        self.query = query
        self.settings = settings
        self.commits_by_itself = True  # Whether the statement's effect may last with no commit from us.

    def begin(self) -> None:
        """Puts the settings in force, or raises."""

    def read_written(self, result: CursorResult[Any]) -> tuple[Sequence[Any], int]:
        """A write's first rows, and the number that it affected. It is read to its end, where an error may wait."""
        if not result.returns_rows:
            return [], result.rowcount
        rows = result.fetchmany(self.settings.max_rows + 1)
        return rows, len(rows) + sum(1 for _ in result)

    def commit(self) -> None:
        self.connection.commit()

    def restore(self) -> None:
        """Rolls back what is not committed, and leaves the connection as it was found."""
        self.connection.rollback()

    def may_have_written(self, error: Exception) -> bool:
        """Whether some of the statement's effect may last, though it ended in this error."""
        is_refusal = isinstance(error, DBAPIError) and not error.connection_invalidated
        return self.commits_by_itself and not is_refusal

    def refused_commit(self, error: Exception) -> bool:
        """Whether this error of the commit proves that nothing was committed."""
        return isinstance(error, IntegrityError)
