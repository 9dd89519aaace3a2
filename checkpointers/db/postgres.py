"""Postgres through psycopg 3, with no prepared statements and no session state, so that poolers can sit between."""

import os
import re
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Table,
    bindparam,
    create_engine,
    event,
    func,
    inspect,
    literal_column,
    select,
)
from sqlalchemy.dialects import postgresql
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg
from sqlalchemy.exc import DBAPIError, OperationalError, SQLAlchemyError
from sqlalchemy.schema import CreateSchema

from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.dialect import MAX_REWRITE_BYTES, Dialect
from agent_runtime.checkpointers.db.statements import Compiled, Guard, NewRow, Upsert
from agent_runtime.checkpointers.errors import StorageError, TryAgain

if TYPE_CHECKING:
    from agent_runtime.checkpointers.compat.postgres_silence import Watch

_MIGRATION_LOCK = 0x6167656E745F7274  # "agent_rt"
_MAX_APPENDED = 7
_POOL_SECONDS = 5
_MAX_PATIENCE = 8
_MAX_REWRITE_ROWS = 300_000

_DURABLE = "CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"
# The time-out ends the transaction of a frozen runner, whose row lock would otherwise block its successor.
_SET_UP_WRITE = f"SELECT set_config('idle_in_transaction_session_timeout', '5s', true), {_DURABLE}"
_BEGIN_WRITE = f"BEGIN ISOLATION LEVEL READ COMMITTED; {_SET_UP_WRITE}"
_IN_LINE = f"SELECT set_config('synchronous_commit', 'off', true), pg_advisory_xact_lock({_MIGRATION_LOCK + 1})"

# SQLSTATE prefixes: connection, rollback (deadlock), resources (disk, connections), shutdown, idle time-out.
_TRANSIENT = ("08", "40", "53", "57P", "25P03", "55P03")
_READ_ONLY = "25006"  # A standby, which may be about to be promoted.
# A failure to connect has no code. These come from a server that is there, and may soon take us.
_NOT_YET = re.compile(
    "session is read-only|hot standby mode|the database system is|too many clients|too many connections"
    "|connection slots are reserved"
)
_REFUSES_US = re.compile("authentication|password|pg_hba|does not exist|permission denied|certificate|invalid", re.I)
_USE_UTF8 = "Use a database that was made with ENCODING 'UTF8', and connect with client_encoding=utf8."


class Postgres(Dialect):
    def __init__(self, target: URL | Engine, schema: str | None = None) -> None:
        if isinstance(target, URL) and "schema" in target.query:
            if schema not in (None, target.query["schema"]):
                raise StorageError(f"The URL names another schema than {schema!r}. Name it in one place.")
            schema = str(target.query["schema"])
            target = target.difference_update_query(["schema"])
        if schema is not None and not _is_schema_name(schema):
            raise StorageError(f"{schema!r} cannot name a schema. Give printable text of 1 to 63 bytes.")
        super().__init__(target)
        self.schema = schema
        self.location = _location(self.engine.url, schema)
        options: dict[str, Any] = {}
        if not self.owns_engine:
            # A user's engine may be set to autocommit, which would part the lease check from its write.
            options["isolation_level"] = "READ COMMITTED"
        if schema:
            options["schema_translate_map"] = {None: schema}
        self._engine = self.engine.execution_options(**options) if options else self.engine
        self._is_psycopg = self.engine.dialect.driver == "psycopg"
        if self._is_psycopg and not event.contains(self.engine, "do_connect", _add_defaults):
            event.listen(self.engine, "do_connect", _add_defaults)
        self._thread = threading.local()
        _open.add(self)

    def create_engine(self, url: URL) -> Engine:
        try:
            return create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args={"prepare_threshold": None},
                isolation_level="AUTOCOMMIT",  # A read is then one round trip. A write begins its own transaction.
                pool_size=8,
                max_overflow=0,
                pool_timeout=_POOL_SECONDS,
                pool_use_lifo=True,
                hide_parameters=True,
            )
        except ImportError:
            raise StorageError(
                'Postgres needs the "postgres" extra. In agent-runtime\'s source folder, run: pip install ".[postgres]"'
            ) from None

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        with self._connection(self._engine) as connection:
            if write:
                with connection.begin():
                    connection.exec_driver_sql(_BEGIN_WRITE if self.owns_engine else _SET_UP_WRITE)
                    yield connection
            else:
                yield connection

    @contextmanager
    def transaction_in_line(self) -> Iterator[Connection]:
        with self.transaction(write=True) as connection:
            connection.exec_driver_sql(_IN_LINE)
            yield connection

    @contextmanager
    def _connection(self, engine: Engine) -> Iterator[Connection]:
        with self._watching() as watch:
            try:
                with self._connect(engine) as connection:
                    if watch is not None:
                        watch.only = connection.connection.driver_connection
                    yield connection
            except DBAPIError as error:
                if watch is not None and watch.has_cut:
                    raise TryAgain("the server has gone silent", self.advice(error)) from None
                if _state(error) == _READ_ONLY:
                    self.engine.dispose()  # The address may lead to the new primary by now.
                raise
            except UnicodeEncodeError as error:
                if error.encoding == "utf-8":
                    raise
                raise StorageError(f"{self.location} cannot hold text outside {error.encoding}. {_USE_UTF8}") from None

    def _connect(self, engine: Engine) -> Connection:
        try:
            return engine.connect()
        except TypeError as error:
            if "bytes-like" not in str(error):
                raise
            raise StorageError(f"The connection to {self.location} is in SQL_ASCII. {_USE_UTF8}") from None

    @contextmanager
    def _watching(self) -> "Iterator[Watch | None]":
        """Limit each wait for the server. None with another driver than psycopg, whose waits are out of reach."""
        if not self._is_psycopg:
            yield None
            return
        from agent_runtime.checkpointers.compat import postgres_silence

        watch = postgres_silence.Watch(self.location)
        watch.patience = getattr(self._thread, "patience", watch.patience)
        try:
            with postgres_silence.watching(watch):
                yield watch
        except BaseException:
            if watch.was_unsure:  # The statement may only have been slow, so its next try is given longer.
                self._thread.patience = min(watch.patience * 2, _MAX_PATIENCE)
            raise
        else:
            vars(self._thread).clear()
        finally:
            if watch.has_cut:
                self.engine.dispose()  # The other pooled connections took the same way.

    def append(self, guard: Guard, rows: Sequence[NewRow]) -> bool:
        """One statement, so one round trip, where a transaction would take five."""
        if not self.owns_engine or len(rows) > _MAX_APPENDED:
            return False
        import psycopg

        inserts = tuple((row.upsert, tuple(row.values)) for row in rows)
        statement = _guarded(guard.statement, inserts, self.schema)
        numbered = {f"{name}_{at}_": value for at, row in enumerate(rows) for name, value in row.values.items()}
        parameters = statement.parameters(guard.values | numbered)
        try:
            with self._watching():
                return self._commit_alone(statement.sql, parameters)
        except (SQLAlchemyError, psycopg.Error, UnicodeEncodeError):
            return False

    def _commit_alone(self, sql: str, parameters: dict[str, Any]) -> bool:
        """Whether the statement gave a row."""
        pooled = self.engine.raw_connection()
        try:
            driver: Any = pooled.driver_connection
            count: int = driver.execute(sql, parameters).rowcount
            return count > 0
        except BaseException:
            pooled.invalidate()
            raise
        finally:
            pooled.close()

    def give_back_disk(self, *, thoroughly: bool) -> None:
        """VACUUM lets new rows use the room. Only rewriting a table, which CLUSTER does, gives it to the system."""
        if not thoroughly:
            return
        quoting = self.engine.dialect.identifier_preparer
        for table in tables.of_threads:
            name = ".".join(quoting.quote_identifier(part) for part in (self.schema, table.name) if part)
            if not self._rewrite_if_mostly_empty(table, name):
                with self._connection(self.engine.execution_options(isolation_level="AUTOCOMMIT")) as connection:
                    connection.exec_driver_sql(f"VACUUM {name}")

    def _rewrite_if_mostly_empty(self, table: Table, quoted_name: str) -> bool:
        """Whether it was rewritten."""
        try:
            with self.transaction(write=True) as connection:
                if not self._is_mostly_empty(connection, table):
                    return False
                # Unlike VACUUM FULL it runs in a transaction, where the wait for its lock can be limited.
                connection.exec_driver_sql("SET LOCAL lock_timeout = '1s'")
                connection.exec_driver_sql(f"CLUSTER {quoted_name} USING {table.name}_pkey")
        except DBAPIError as error:
            if _state(error) not in ("55P03", "42501"):  # In use, or not ours to rewrite.
                raise
            return False
        return True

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
            return state == _READ_ONLY or state.startswith(_TRANSIENT)
        if _NOT_YET.search(str(error.orig)):
            return True
        return error.connection_invalidated or (reached and isinstance(error, OperationalError))

    def is_down(self, error: DBAPIError) -> bool:
        said = str(error.orig)
        return isinstance(error, OperationalError) and not _state(error) and not _REFUSES_US.search(said)

    def advice(self, error: DBAPIError) -> str:
        if _state(error) == "42501":
            return "Grant this user the right to create and use tables, and to create the schema if it is not there."
        if _state(error) == _READ_ONLY:
            return "Point the URL at the primary, or list every host in it, so that the one that takes writes is found."
        if _state(error) == "22P05":  # A character that the database's encoding lacks.
            return _USE_UTF8
        if re.search('database ".*" does not exist', str(error.orig)):  # A failure to connect has no code.
            return "Make it with createdb, or correct the URL. Its tables are then made for you."
        return "Check that the server is up and has room, and that the URL is right."


def _is_schema_name(schema: object) -> bool:
    return isinstance(schema, str) and schema.isprintable() and 0 < len(schema.encode()) < 64


def _location(url: URL, schema: str | None) -> str:
    """The URL without its password and options."""
    query = {"schema": schema} if schema else {}
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database, query).render_as_string()


def with_defaults(given: Mapping[str, Any]) -> dict[str, Any]:
    """psycopg's options for a connection, with ours for those that the user has left open."""
    # In a SQL_ASCII database, text would otherwise come back as bytes.
    defaults = {"connect_timeout": 10, "client_encoding": "utf8"}
    hosts = given.get("host") or given.get("hostaddr") or os.environ.get("PGHOST", "")
    if "," in str(hosts) and "PGTARGETSESSIONATTRS" not in os.environ:
        defaults["target_session_attrs"] = "read-write"  # Or a standby that is listed first is chosen every time.
    return {**defaults, **given}


def _add_defaults(dialect: object, record: object, arguments: list[Any], options: dict[str, Any]) -> None:
    from agent_runtime.checkpointers.compat import postgres_silence

    if postgres_silence.is_watching():  # The connections that a user's engine makes for the user are left alone.
        options.update(with_defaults(options))


@lru_cache(maxsize=256)
def _guarded(guard: Any, inserts: tuple[tuple[Upsert, tuple[str, ...]], ...], schema: str | None) -> Compiled:
    held = guard.cte("held")
    statement: Any = select(literal_column(_DURABLE)).select_from(held)
    for at, (upsert, names) in enumerate(inserts):
        values = select(*(bindparam(f"{name}_{at}_", type_=upsert.table.c[name].type) for name in names))
        insert = postgresql.insert(upsert.table).from_select(names, values.select_from(held))
        statement = statement.add_cte(upsert.on_conflict(insert).cte(f"row_{at}"))
    options: dict[str, Any] = {}
    if schema:
        options = {"schema_translate_map": {None: schema}, "render_schema_translate": True}
    return Compiled(statement, PGDialect_psycopg(paramstyle="pyformat"), **options)  # type: ignore[no-untyped-call]


def _state(error: DBAPIError) -> str:
    return str(getattr(error.orig, "sqlstate", None) or getattr(error.orig, "pgcode", None) or "")


_open: weakref.WeakSet[Postgres] = weakref.WeakSet()


def _forget_parents_connections() -> None:
    for dialect in _open:
        dialect.engine.dispose(close=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_connections)
