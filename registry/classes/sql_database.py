"""Running one statement on a user's database, and telling truly what became of it."""

import datetime
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from sqlalchemy import Engine, TextClause

from agent_runtime.registry.classes import sql_text
from agent_runtime.registry.classes.sql_connection import connected, discard, words_of
from agent_runtime.registry.classes.sql_mysql import MySqlTransaction
from agent_runtime.registry.classes.sql_postgres import PostgresTransaction
from agent_runtime.registry.classes.sql_sqlite import SqliteTransaction
from agent_runtime.registry.classes.sql_transaction import Settings, Transaction
from agent_runtime.registry.errors import OutcomeUnknown, ToolError

MAX_ROWS = 1000
TIMEOUT = 30.0


def run(engine: Engine, statement: TextClause, settings: Settings) -> dict[str, Any]:
    with _transaction(engine, statement.text, settings) as transaction:
        if settings.read_only:
            return _read(transaction, statement)
        return _write(transaction, statement)


def _kind_of(engine: Engine) -> type[Transaction]:
    if engine.name == "sqlite" and engine.driver == "pysqlite":
        return SqliteTransaction
    if engine.name == "postgresql":
        return PostgresTransaction
    if engine.name in sql_text.MYSQL:
        return MySqlTransaction
    return Transaction


@contextmanager
def _transaction(engine: Engine, query: str, settings: Settings) -> Iterator[Transaction]:
    kind = _kind_of(engine)
    if settings.read_only and engine.driver not in kind.read_only_drivers:
        raise ToolError(
            f"Read-only is not known to hold on {engine.name}+{engine.driver}, so the query was not run. Connect with "
            "sqlite, postgresql+psycopg or mysql+pymysql, or use an account that cannot write, in a SQLTool with "
            "read_only: false."
        )
    with connected(engine, settings.timeout) as connection:
        transaction = kind(connection, query, settings)
        try:
            transaction.begin()
            yield transaction
        finally:
            try:
                if not connection.invalidated:  # Or using it would connect again.
                    transaction.restore()
            except BaseException as error:
                discard(connection)
                if not isinstance(error, Exception):  # A failed clean-up does not change the outcome.
                    raise


def _read(transaction: Transaction, statement: TextClause) -> dict[str, Any]:
    max_rows = transaction.settings.max_rows
    # On Postgres this is a cursor in the server, which takes one query only and sends just the rows asked for.
    with transaction.connection.execute(statement, execution_options={"stream_results": True}) as result:
        if not result.returns_rows:
            return _answer([], [], max_rows)
        return _answer(list(result.keys()), result.fetchmany(max_rows + 1), max_rows)


def _write(transaction: Transaction, statement: TextClause) -> dict[str, Any]:
    try:
        with transaction.connection.execute(statement) as result:
            names = list(result.keys()) if result.returns_rows else []
            rows, affected = transaction.read_written(result)
        answer = _answer(names, rows, transaction.settings.max_rows)
    except Exception as error:
        if transaction.may_have_written(error):
            raise OutcomeUnknown(
                f"The statement may have taken effect, in whole or in part, before this error: {words_of(error)}."
            ) from None
        raise
    try:
        transaction.commit()
    except Exception as error:
        if transaction.refused_commit(error):
            raise
        raise OutcomeUnknown(f"The commit was sent, but not confirmed: {words_of(error)}.") from None
    return answer | {"rows_affected": max(affected, 0)}


def _answer(columns: list[str], rows: Sequence[Any], max_rows: int) -> dict[str, Any]:
    names = _distinct(columns)
    return {
        "rows": [dict(zip(names, map(_readable, row), strict=True)) for row in rows[:max_rows]],
        "truncated": len(rows) > max_rows,
    }


def _distinct(names: list[str]) -> list[str]:
    """A join may give two columns one name, and a dict would keep only the last."""
    found: list[str] = []
    for name in names:
        free_name = name
        number = 2
        while free_name in found:
            free_name = f"{name}_{number}"
            number += 1
        found.append(free_name)
    return found


def _readable(value: Any) -> Any:
    if isinstance(value, bytes | memoryview):
        text = bytes(value).decode(errors="replace")
        if "\ufffd" not in text and "".join(text.split()).isprintable():
            return text
        return f"0x{bytes(value).hex()}"
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, list):
        return list(map(_readable, value))
    if isinstance(value, uuid.UUID | datetime.timedelta):
        return str(value)
    return value
