"""Running one statement on a user's database: read-only by the database's own means, with limits of time and rows."""

import datetime
import os
import re
import sqlite3
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Executable, NullPool, create_engine, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from agent_runtime.registry.classes.base import needs_extra
from agent_runtime.registry.errors import OutcomeUnknown, ToolError

MAX_ROWS = 1000
TIMEOUT = 30.0

# The parts of a statement that are not SQL: quoted text and names, and comments.
INERT = "|".join(
    [
        r"\b[eE]'(?:[^'\\]|\\.|'')*'",
        r"'(?:[^']|'')*'",
        r'"(?:[^"]|"")*"',
        r"`[^`]*`",
        r"(?<![\w$])\$(?P<tag>\w*)\$.*?\$(?P=tag)\$",
        r"--[^\n]*",
        r"/\*.*?\*/",
    ]
)

_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_LOOKS = re.compile(r"table_x?info|table_list|index_(list|x?info)|foreign_key_list|data_version", re.IGNORECASE)


@lru_cache(maxsize=64)
def _engine(url: URL) -> Engine:
    return create_engine(url, poolclass=NullPool)  # Each call connects anew, so none inherits a setting or a fork.


def engine_for(target: Any, folder: Path) -> Engine:
    """`target` is an Engine, a URL, or the path of a SQLite file."""
    if isinstance(target, Engine):
        return target
    text = target.render_as_string(hide_password=False) if isinstance(target, URL) else os.fspath(target)
    try:
        url = make_url(text) if "://" in text else URL.create("sqlite", database=text)
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg").update_query_dict({"connect_timeout": "10", **url.query})
        elif url.get_backend_name() == "sqlite" and url.database and not url.database.startswith((":", "file:")):
            url = url.set(database=str(path := folder / Path(url.database).expanduser()))
            if not path.is_file():  # Connecting would make an empty one.
                raise ToolError(f"The database file {path} does not exist.")
        return _engine(url)
    except (ArgumentError, ValueError):
        raise ToolError("The database URL is malformed, or names a kind of database that SQLAlchemy lacks.") from None
    except ImportError as error:
        raise ToolError(needs_extra("Postgres", "postgres") if "psycopg" in str(error) else str(error)) from None


def is_one_statement(query: str) -> bool:
    bare = re.sub(INERT, " ", query, flags=re.DOTALL).strip().rstrip("; \n\t")
    return ";" not in bare


@contextmanager
def connected(engine: Engine) -> Iterator[Connection]:
    """Whatever is not committed is rolled back. The database's own words become the error."""
    try:
        with engine.connect() as connection:
            yield connection
    except SQLAlchemyError as error:
        said = str(getattr(error, "orig", None) or error.args[0]).strip().partition("\n")[0]
        hints = {"interrupted": "the statement ran past its timeout", "not authorized": "this tool may not do that"}
        raise ToolError(f"The database refused: {hints.get(said, said).rstrip('.')}.") from None


def run(
    engine: Engine,
    statement: Executable,
    *,
    read_only: bool,
    max_rows: int,
    timeout: float,
    schema: str | None = None,
) -> dict[str, Any]:
    with connected(engine) as connection, _guarded(connection, read_only, timeout, schema):
        # On Postgres this is a cursor in the server, which takes one query only and sends just the rows asked for.
        with connection.execute(statement, execution_options={"stream_results": read_only}) as result:
            rows = result.fetchmany(max_rows + 1) if result.returns_rows else []
            names = _distinct(list(result.keys())) if result.returns_rows else []
            affected = result.rowcount
            if result.returns_rows and not read_only:
                affected = len(rows) + sum(1 for _ in result)
        answer = {
            "rows": [dict(zip(names, map(_readable, row), strict=True)) for row in rows[:max_rows]],
            "truncated": len(rows) > max_rows,
        }
        if read_only:
            return answer
        if (
            affected < 0 and connection.dialect.name == "sqlite"
        ):  # The driver counts only statements that begin with the verb.
            affected = connection.scalar(select(func.changes())) or 0
        try:
            connection.commit()
        except DBAPIError as error:
            if error.connection_invalidated:
                raise OutcomeUnknown("The connection was lost during the commit.") from None
            raise
        return answer | {"rows_affected": max(affected, 0)}


@contextmanager
def _guarded(connection: Connection, read_only: bool, timeout: float, schema: str | None) -> Iterator[None]:
    driver = connection.connection.driver_connection
    if isinstance(driver, sqlite3.Connection):
        with _guarded_sqlite(driver, read_only, timeout):
            yield
        return
    if getattr(driver, "autocommit", False) is True:  # The settings below would end with their own statements.
        connection.execution_options(isolation_level="READ COMMITTED")
    if read_only:  # Standard SQL. A database that lacks it refuses here, and the query does not run.
        connection.exec_driver_sql("SET TRANSACTION READ ONLY")
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.set_config("statement_timeout", str(max(round(timeout * 1000), 1)), True)))
        if schema:
            quoted = connection.dialect.identifier_preparer.quote_identifier(schema)
            connection.execute(
                select(func.set_config("search_path", f"{quoted}, " + func.current_setting("search_path"), True))
            )
    yield


@contextmanager
def _guarded_sqlite(driver: sqlite3.Connection, read_only: bool, timeout: float) -> Iterator[None]:
    def authorize(action: int, first: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_PRAGMA:
            allowed = bool(_LOOKS.fullmatch(first or ""))
        elif read_only:
            # SQLite asks about its own catalogue when it sets up a table-valued function such as json_each.
            allowed = action in _READS or (action == sqlite3.SQLITE_UPDATE and first == "sqlite_master")
        else:
            allowed = action != sqlite3.SQLITE_ATTACH  # It could make or read any file.
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    deadline = time.monotonic() + timeout
    driver.set_authorizer(authorize)
    driver.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    try:
        yield
    finally:
        driver.set_authorizer(None)
        driver.set_progress_handler(None, 0)


def _distinct(names: list[str]) -> list[str]:
    """A join may give two columns one name, and a dict would keep only the last."""
    found: list[str] = []
    for name in names:
        options = (name, *(f"{name}_{number}" for number in range(2, 2 * len(names) + 2))) if name in found else (name,)
        found.append(next(option for option in options if option not in found))
    return found


def _readable(value: Any) -> Any:
    if isinstance(value, bytes | memoryview):
        text = bytes(value).decode(errors="replace")
        return text if "\ufffd" not in text and "".join(text.split()).isprintable() else f"0x{bytes(value).hex()}"
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, list):
        return list(map(_readable, value))
    return str(value) if isinstance(value, uuid.UUID | datetime.timedelta) else value
