"""Postgres through psycopg 3, with no prepared statements and no session state, so that poolers can sit between."""

import os
import re
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, bindparam, create_engine, func, inspect, literal_column, select
from sqlalchemy.dialects import postgresql
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg
from sqlalchemy.exc import DBAPIError, OperationalError, SQLAlchemyError
from sqlalchemy.schema import CreateSchema

from agent_runtime.checkpointers import tables
from agent_runtime.checkpointers.dialect import MAX_REWRITE_BYTES, Dialect
from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.checkpointers.statements import Compiled, Guard, NewRow, Upsert

_MIGRATION_LOCK = 0x6167656E745F7274  # "agent_rt"
_MAX_APPENDED = 7
_MAX_REWRITE_ROWS = 300_000

_DURABLE = "CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"
# The time-out ends the transaction of a frozen runner, whose row lock would otherwise block its successor.
_BEGIN_WRITE = f"SELECT set_config('idle_in_transaction_session_timeout', '5s', true), {_DURABLE}"

# SQLSTATE prefixes: connection, rollback (deadlock), resources (disk, connections), shutdown, idle time-out.
_TRANSIENT = ("08", "40", "53", "57P", "25P03", "55P03")


class Postgres(Dialect):
    def __init__(self, target: URL | Engine, schema: str | None = None) -> None:
        if isinstance(target, URL) and "schema" in target.query:
            if schema not in (None, target.query["schema"]):
                raise StorageError(f"The URL names another schema than {schema!r}. Name it in one place.")
            schema, target = str(target.query["schema"]), target.difference_update_query(["schema"])
        if schema is not None and not (
            isinstance(schema, str) and schema.isprintable() and 0 < len(schema.encode()) < 64
        ):
            raise StorageError(f"{schema!r} cannot name a schema. Give printable text of 1 to 63 bytes.")
        super().__init__(target)
        self.schema = schema
        url = self.engine.url
        self.location = URL.create(
            "postgresql", url.username, None, url.host, url.port, url.database, {"schema": schema} if schema else {}
        ).render_as_string()
        # A user's engine may be set to autocommit, which would part the lease check from its write.
        options: dict[str, Any] = {} if self.owns_engine else {"isolation_level": "READ COMMITTED"}
        if schema:
            options["schema_translate_map"] = {None: schema}
        self._engine = self.engine.execution_options(**options) if options else self.engine
        _open.add(self)

    def create_engine(self, url: URL) -> Engine:
        options: dict[str, Any] = {"prepare_threshold": None}
        if "connect_timeout" not in url.query:
            options["connect_timeout"] = 10
        try:
            return create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args=options,
                isolation_level="READ COMMITTED",
                pool_size=8,
                max_overflow=0,
                pool_use_lifo=True,
                hide_parameters=True,
            )
        except ImportError:
            raise StorageError(
                'Postgres needs the "postgres" extra. In agent-runtime\'s source folder, run: pip install ".[postgres]"'
            ) from None

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        with self._engine.begin() if write else self._engine.connect() as connection:
            if write:
                connection.exec_driver_sql(_BEGIN_WRITE)
            yield connection

    def append(self, guard: Guard, rows: Sequence[NewRow]) -> bool:
        """One statement, so one round trip, where a transaction would take five."""
        if not self.owns_engine or len(rows) > _MAX_APPENDED:
            return False
        import psycopg

        statement = _guarded(guard.statement, tuple((upsert, tuple(values)) for upsert, values in rows), self.schema)
        numbered = {f"{name}_{at}_": value for at, row in enumerate(rows) for name, value in row.values.items()}
        parameters = statement.parameters(guard.values | numbered)
        try:
            pooled = self.engine.raw_connection()
        except (SQLAlchemyError, psycopg.Error):
            return False
        try:
            driver = pooled.driver_connection
            assert isinstance(driver, psycopg.Connection)
            driver.autocommit = True
            held = driver.execute(statement.sql, parameters).rowcount > 0
            driver.autocommit = False
            return held
        except BaseException as error:
            pooled.invalidate()
            if isinstance(error, psycopg.Error):
                return False
            raise
        finally:
            pooled.close()

    def give_back_disk(self, *, thoroughly: bool) -> None:
        """VACUUM lets new rows use the room. Only rewriting a table, which CLUSTER does, gives it to the system."""
        quoting = self.engine.dialect.identifier_preparer
        for table in tables.of_threads if thoroughly else ():
            name = ".".join(quoting.quote_identifier(part) for part in (self.schema, table.name) if part)
            try:
                with self.transaction(write=True) as connection:
                    rewritten = self._is_mostly_empty(connection, table)
                    if rewritten:
                        # Unlike VACUUM FULL it runs in a transaction, where the wait for its lock can be limited.
                        connection.exec_driver_sql("SET LOCAL lock_timeout = '1s'")
                        connection.exec_driver_sql(f"CLUSTER {name} USING {table.name}_pkey")
            except DBAPIError as error:
                if _state(error) not in ("55P03", "42501"):  # In use, or not ours to rewrite.
                    raise
                rewritten = False
            if not rewritten:
                with self.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
                    connection.exec_driver_sql(f"VACUUM {name}")

    def _is_mostly_empty(self, connection: Connection, table: Table) -> bool:
        cells = [func.coalesce(func.pg_column_size(column), 0) for column in table.c]
        sizes = select(sum(cells, literal_column("32")).label("size")).limit(_MAX_REWRITE_ROWS).subquery()
        name = func.concat_ws(literal_column("'.'"), func.quote_ident(self.schema), func.quote_ident(table.name))
        taken = func.pg_table_size(name.cast(postgresql.REGCLASS))
        rows, used, size = connection.execute(select(func.count(), func.sum(sizes.c.size), taken)).one()
        return bool(rows < _MAX_REWRITE_ROWS and (used or 0) < min(0.7 * size, MAX_REWRITE_BYTES))

    @staticmethod
    def insert(table: Table) -> postgresql.Insert:
        return postgresql.insert(table)

    def lock_schema(self, connection: Connection) -> None:
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        # Asked first, since IF NOT EXISTS needs the right to create schemas even when this one exists.
        if self.schema and self.schema not in inspect(connection).get_schema_names():
            connection.execute(CreateSchema(self.schema))

    def is_transient(self, error: DBAPIError, *, reached: bool) -> bool:
        state = _state(error)
        if state:
            return state.startswith(_TRANSIENT)
        return error.connection_invalidated or (reached and isinstance(error, OperationalError))

    def advice(self, error: DBAPIError) -> str:
        if _state(error) == "42501":
            return "Grant this user the right to create and use tables, and to create the schema if it is not there."
        if re.search('database ".*" does not exist', str(error.orig)):  # A failure to connect has no code.
            return "Make it with createdb, or correct the URL. Its tables are then made for you."
        return "Check that the server is up and has room, and that the URL is right."


@lru_cache(maxsize=256)
def _guarded(guard: Any, inserts: tuple[tuple[Upsert, tuple[str, ...]], ...], schema: str | None) -> Compiled:
    held = guard.cte("held")
    statement: Any = select(literal_column(_DURABLE)).select_from(held)
    for at, (upsert, names) in enumerate(inserts):
        values = select(*(bindparam(f"{name}_{at}_", type_=upsert.table.c[name].type) for name in names))
        insert = postgresql.insert(upsert.table).from_select(names, values.select_from(held))
        statement = statement.add_cte(upsert.on_conflict(insert).cte(f"row_{at}"))
    options = {"schema_translate_map": {None: schema}, "render_schema_translate": True} if schema else {}
    return Compiled(statement, PGDialect_psycopg(paramstyle="pyformat"), **options)  # type: ignore[no-untyped-call]


def _state(error: DBAPIError) -> str:
    return str(getattr(error.orig, "sqlstate", None) or getattr(error.orig, "pgcode", None) or "")


_open: weakref.WeakSet[Postgres] = weakref.WeakSet()


def _forget_parents_connections() -> None:
    for dialect in _open:
        dialect.engine.dispose(close=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_connections)
