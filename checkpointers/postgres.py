"""Postgres through psycopg 3, with no prepared statements and no session state, so that poolers can sit between."""

import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, create_engine, func, select
from sqlalchemy.dialects import postgresql
from sqlalchemy.exc import DBAPIError, OperationalError

from agent_runtime.checkpointers.dialect import Dialect
from agent_runtime.checkpointers.errors import StorageError

_MIGRATION_LOCK = 0x6167656E745F7274  # "agent_rt"

# The time-out ends the transaction of a frozen runner, whose row lock would otherwise block its successor.
_BEGIN_WRITE = (
    "SELECT set_config('idle_in_transaction_session_timeout', '5s', true),"
    " CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"
)

# SQLSTATE prefixes: connection, rollback (deadlock), resources (disk, connections), shutdown, idle time-out.
_TRANSIENT = ("08", "40", "53", "57P", "25P03", "55P03")


class Postgres(Dialect):
    def __init__(self, target: URL | Engine) -> None:
        super().__init__(target)
        url = self.engine.url
        self.location = URL.create(
            "postgresql", url.username, None, url.host, url.port, url.database
        ).render_as_string()
        # A user's engine may be set to autocommit, which would part the lease check from its write.
        self._engine = (
            self.engine if self.owns_engine else self.engine.execution_options(isolation_level="READ COMMITTED")
        )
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
                'Postgres needs the "postgres" extra. In the project\'s folder, run: pip install ".[postgres]"'
            ) from None

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        with self._engine.begin() if write else self._engine.connect() as connection:
            if write:
                connection.exec_driver_sql(_BEGIN_WRITE)
            yield connection

    def insert(self, table: Table) -> postgresql.Insert:
        return postgresql.insert(table)

    def lock_schema(self, connection: Connection) -> None:
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))

    def is_transient(self, error: DBAPIError, *, reached: bool) -> bool:
        state = _state(error)
        if state:
            return state.startswith(_TRANSIENT)
        return error.connection_invalidated or (reached and isinstance(error, OperationalError))

    def advice(self, error: DBAPIError) -> str:
        if _state(error) == "42501":
            return "Grant this user the right to create and use tables."
        return "Check that the server is up and has room, and that the URL is right."


def _state(error: DBAPIError) -> str:
    return str(getattr(error.orig, "sqlstate", None) or getattr(error.orig, "pgcode", None) or "")


_open: weakref.WeakSet[Postgres] = weakref.WeakSet()


def _forget_parents_connections() -> None:
    for dialect in _open:
        dialect.engine.dispose(close=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_connections)
