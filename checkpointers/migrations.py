"""Numbered migrations. Format N is what the first N of them make."""

from collections.abc import Callable

from sqlalchemy import Connection, func, inspect, select

from agent_runtime.checkpointers import tables
from agent_runtime.checkpointers.dialect import Dialect
from agent_runtime.checkpointers.errors import StorageError


def _create_tables(connection: Connection) -> None:
    tables.metadata.create_all(connection, checkfirst=False)


MIGRATIONS: list[Callable[[Connection], None]] = [_create_tables]


def apply(connection: Connection, dialect: Dialect, proof: bytes | None) -> None:
    """`proof` makes a new database an encrypted one."""
    dialect.lock_schema(connection)
    found = version(connection, dialect)  # Read under the lock: another process may have migrated meanwhile.
    for done in range(found, len(MIGRATIONS)):
        MIGRATIONS[done](connection)
        connection.execute(tables.format_version.insert().values(version=done + 1))
    if proof and not found:
        connection.execute(tables.encryption.insert().values(proof=proof))


def version(connection: Connection, dialect: Dialect) -> int:
    """0 if our tables are not there."""
    # Listed rather than looked up by name: Postgres may answer a look-up from a cache that predates the lock.
    if tables.format_version.name not in inspect(connection).get_table_names(dialect.schema):
        return 0
    found: int = connection.scalar(select(func.max(tables.format_version.c.version))) or 0
    if found > len(MIGRATIONS):
        raise StorageError(
            f"The database {dialect.location} is in storage format {found}, and this version of agent-runtime reads "
            f"up to format {len(MIGRATIONS)}. Upgrade agent-runtime to open it."
        )
    return found
