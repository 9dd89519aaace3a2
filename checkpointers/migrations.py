"""Numbered migrations. Format N is what the first N of them make."""

from collections.abc import Callable

from sqlalchemy import Connection, func, inspect, select

from agent_runtime.checkpointers import tables
from agent_runtime.checkpointers.dialect import Dialect
from agent_runtime.checkpointers.errors import StorageError


def _create_tables(connection: Connection) -> None:
    tables.metadata.create_all(connection, checkfirst=False)


MIGRATIONS: list[Callable[[Connection], None]] = [_create_tables]


def are_due(connection: Connection, location: str) -> bool:
    return _version(connection, location) < len(MIGRATIONS)


def apply(connection: Connection, dialect: Dialect) -> None:
    dialect.lock_schema(connection)
    # Read under the lock: another process may have migrated while this one waited.
    for done in range(_version(connection, dialect.location), len(MIGRATIONS)):
        MIGRATIONS[done](connection)
        connection.execute(tables.format_version.insert().values(version=done + 1))


def _version(connection: Connection, location: str) -> int:
    # Listed rather than looked up by name: Postgres may answer a look-up from a cache that predates the lock.
    if tables.format_version.name not in inspect(connection).get_table_names():
        return 0
    version: int = connection.scalar(select(func.max(tables.format_version.c.version))) or 0
    if version > len(MIGRATIONS):
        raise StorageError(
            f"The database {location} is in storage format {version}, and this version of agent-runtime reads "
            f"up to format {len(MIGRATIONS)}. Upgrade agent-runtime to open it."
        )
    return version
