"""Numbered migrations. A new database gets the tables as they are declared, and an older one is brought up to them."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import DDL, Column, Connection, Select, func, inspect, literal, select
from sqlalchemy.schema import CreateColumn

from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.dialect import Dialect
from agent_runtime.checkpointers.errors import StorageError

FORMAT = 2

_COUNTS_ADDED_IN_2 = (tables.runs.c.cached_tokens, tables.runs.c.cache_write_tokens, tables.runs.c.reasoning_tokens)

# Older formats that are upgraded only by the first write. Until then every read must work on them: see `for_format`.
# That is how a backup is imported, and why a look at the runs does not lock the previous release out.
READ_AS_THEY_ARE = (1,)


def _to_format_2(connection: Connection) -> None:
    """Values have new forms too, but the old ones still load, so none is rewritten."""
    for column in _COUNTS_ADDED_IN_2:
        _add_column(connection, column)


UPGRADES: dict[int, Callable[[Connection], None]] = {2: _to_format_2}  # Each makes its format from the one before.


def for_format(query: Select[*tuple[Any, ...]], found: int) -> Select[*tuple[Any, ...]]:
    """The query for a database of the format `found`, in which a count that has no column yet reads as 0."""
    if found >= 2:
        return query
    missing = {column: literal(0).label(column.name) for column in _COUNTS_ADDED_IN_2}
    columns: list[Any] = list(query.selected_columns)
    return query.with_only_columns(*(missing.get(column, column) for column in columns))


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


def _add_column(connection: Connection, column: Column[Any]) -> None:
    definition = CreateColumn(column).compile(dialect=connection.dialect)
    connection.execute(DDL(f"ALTER TABLE %(fullname)s ADD COLUMN {definition}").against(column.table))  # type: ignore[no-untyped-call]
