"""Numbered migrations. A new database gets the tables as they are declared, and an older one is brought up to them."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import (
    DDL,
    Column,
    ColumnElement,
    Connection,
    Select,
    Table,
    func,
    inspect,
    literal,
    literal_column,
    null,
    select,
)
from sqlalchemy.schema import CreateColumn

from agent_runtime.checkpointers.db import tables, word_index
from agent_runtime.checkpointers.db.dialect import Dialect
from agent_runtime.checkpointers.errors import StorageError

FORMAT = 2

_COUNTS_ADDED_IN_2 = tuple(
    tables.runs.c[
        "cached_tokens",
        "cache_write_tokens",
        "reasoning_tokens",
        "cost",
        "priced_calls",
        "earlier_tokens",
        "is_indexed",
    ]
)
_OTHERS_ADDED_IN_2 = (
    *tables.runs.c["wake_at", "earlier_cost", "tenant", "labels"],
    *tables.turns.c["due_at", "actors"],
    *tables.gates.c["scope", "asked_at", "escalates_at"],
    tables.events.c.reason,
)
_TABLES_ADDED_IN_2 = (
    tables.enqueued,
    tables.signals,
    tables.notices,
    tables.schedules,
    tables.labels,
    tables.limit_buckets,
    tables.limit_uses,
    tables.audit,
    tables.thread_details,
    tables.submissions,
    tables.assistants,
    tables.chunks,
)
_INDEXES_ADDED_IN_2 = (
    tables.runs_by_wake,
    tables.runs_by_tenant,
    tables.runs_to_index,
    tables.gates_that_are_open,
    tables.gates_to_escalate,
)
# A process of format 1 checks the format only when it opens the database. These new names shut out one that is still
# running: it can then take or change no thread, end no run, and prune nothing. It can still save the result of a
# call that it has under way, which would otherwise be left in doubt.
_RENAMED_IN_2 = {tables.threads.c.revision: "epoch", tables.runs.c.result: "output", tables.runs.c.parent_id: "parent"}

# Older formats that are upgraded only by the first write. Until then every read must work on them: see `for_format`.
# That is how a backup is imported, and why a look at the runs does not lock the previous release out.
READ_AS_THEY_ARE = (1,)


def _to_format_2(connection: Connection) -> None:
    """Values have new forms too, but the old ones still load, so none is rewritten."""
    for column, old_name in _RENAMED_IN_2.items():
        _alter(connection, column.table, f"RENAME COLUMN {old_name} TO {column.name}")
    for column in (*_COUNTS_ADDED_IN_2, *_OTHERS_ADDED_IN_2):
        _alter(connection, column.table, f"ADD COLUMN {CreateColumn(column).compile(dialect=connection.dialect)}")
    for index in _INDEXES_ADDED_IN_2:
        index.create(connection)
    for table in _TABLES_ADDED_IN_2:
        table.create(connection)
    word_index.create(connection)


UPGRADES: dict[int, Callable[[Connection], None]] = {2: _to_format_2}  # Each makes its format from the one before.


def for_format(query: Select[*tuple[Any, ...]], found: int) -> Select[*tuple[Any, ...]]:
    """The query for a database of the format `found`. A column that it does not have yet reads as 0 or NULL."""
    if found >= 2:
        return query
    stand_ins: dict[Column[Any], Any] = dict.fromkeys(_COUNTS_ADDED_IN_2, literal(0))
    stand_ins |= dict.fromkeys(_OTHERS_ADDED_IN_2, null())
    stand_ins |= {column: literal_column(old_name, column.type) for column, old_name in _RENAMED_IN_2.items()}
    labelled = {column: stand_in.label(column.name) for column, stand_in in stand_ins.items()}
    columns: list[Any] = list(query.selected_columns)
    return query.with_only_columns(*(labelled.get(column, column) for column in columns))


def as_named_in(found: int, column: Column[Any]) -> ColumnElement[Any]:
    """For a condition on a column that was renamed since the format `found`."""
    return column if found >= 2 else literal_column(_RENAMED_IN_2[column], column.type)


def has(part: Table | Column[Any], found: int) -> bool:
    """Whether a database of the format `found` has this table or column."""
    return found >= 2 or part not in {*_TABLES_ADDED_IN_2, *_COUNTS_ADDED_IN_2, *_OTHERS_ADDED_IN_2}


def create(connection: Connection, dialect: Dialect, proof: bytes | None) -> int:
    """Make the tables, unless another process was quicker, and return their format. `proof` makes them encrypted."""
    dialect.lock_schema(connection)
    found = version(connection, dialect)
    if found:
        return found
    tables.metadata.create_all(connection, checkfirst=False)
    word_index.create(connection)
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


def _alter(connection: Connection, table: Table, change: str) -> None:
    connection.execute(DDL(f"ALTER TABLE %(fullname)s {change}").against(table))  # type: ignore[no-untyped-call]
