"""Numbered migrations. A new database gets the tables as they are declared, and an older one is brought up to them."""

from collections.abc import Callable

from sqlalchemy import Connection, func, inspect, select

from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.dialect import Dialect
from agent_runtime.checkpointers.errors import StorageError

FORMAT = 1
UPGRADES: dict[int, Callable[[Connection], None]] = {}  # Each makes its format from the one before.


def create(connection: Connection, dialect: Dialect, proof: bytes | None) -> int:
    """Make the tables, unless another process was quicker, and return their format. `proof` makes them encrypted."""
    dialect.lock_schema(connection)
    found = version(connection, dialect)
    if found:
        return found
    tables.metadata.create_all(connection, checkfirst=False)
    if proof:
        connection.execute(tables.encryption.insert().values(proof=proof))
    connection.execute(tables.format_version.insert(), [{"version": number} for number in range(1, FORMAT + 1)])
    return FORMAT


def upgrade(connection: Connection, dialect: Dialect) -> None:
    """All or nothing. The database's cipher must be in force."""
    dialect.lock_schema(connection)
    found = version(connection, dialect)  # Read under the lock: another process may have migrated meanwhile.
    for number in range(found + 1, FORMAT + 1):
        UPGRADES[number](connection)
        connection.execute(tables.format_version.insert().values(version=number))


def version(connection: Connection, dialect: Dialect) -> int:
    """0 if our tables are not there."""
    # Listed rather than looked up by name: Postgres may answer a look-up from a cache that predates the lock.
    if tables.format_version.name not in inspect(connection).get_table_names(dialect.schema):
        return 0
    found: int = connection.scalar(select(func.max(tables.format_version.c.version))) or 0
    if found > FORMAT:
        raise StorageError(
            f"The database {dialect.location} is in storage format {found}, and this version of agent-runtime reads "
            f"up to format {FORMAT}. Upgrade agent-runtime to open it."
        )
    return found
