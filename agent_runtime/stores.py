"""Long-term memory from a path or a URL: LangGraph's own stores, on the checkpointer's kind of connection.

Those connections are what make a store safe across threads and forks, and able to share a file with a checkpointer.
"""

import asyncio
import os
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

from langgraph.store.base import BaseStore, Op, PutOp, Result
from langgraph.store.memory import InMemoryStore
from sqlalchemy import URL, Connection, func, inspect, select, text
from sqlalchemy.exc import DBAPIError

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.sqlite import Sqlite
from agent_runtime.checkpointers.errors import StorageError, Unstorable
from agent_runtime.registry.classes.base import needs_extra
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.tenant_store import TenantStore


def open_store(store: BaseStore | str | os.PathLike[str] | None) -> BaseStore | None:
    """The store for a path, or a sqlite or postgresql URL. A store of your own, or None, is returned as it is."""
    if store is None or isinstance(store, BaseStore):
        return store
    if not isinstance(store, str | os.PathLike):
        raise DefinitionError(
            'store takes a path such as "memory.db", a sqlite:/// or postgresql:// URL, or a LangGraph store such as '
            f"InMemoryStore(), not {type(store).__name__}."
        )
    try:
        return DatabaseStore(store)
    except StorageError as error:
        raise DefinitionError(f"The store cannot be opened. {error}") from None


class DatabaseStore(BaseStore):
    """One object serves sync and async callers, threads and forked processes. Tables are made on first use."""

    def __init__(self, target: str | os.PathLike[str]) -> None:
        self._database = _StoreDatabase(target)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self._database.batch(list(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.get_running_loop().run_in_executor(self._database.executor, self.batch, list(ops))

    def close(self) -> None:
        """Close the connections. The next use opens them again."""
        self._database.close()

    def __repr__(self) -> str:
        return f"DatabaseStore({self._database.location!r})"


class _StoreBeside(DatabaseStore):
    """It is opened when it is first used, so a server whose graphs keep no memory needs no extra for it."""

    def __init__(self, url: URL) -> None:
        self._url = url

    @cached_property
    def _database(self) -> "_StoreDatabase":  # type: ignore[override]
        return _StoreDatabase(self._url)


_stores_beside: WeakKeyDictionary[Database, BaseStore] = WeakKeyDictionary()


def beside(database: Database) -> BaseStore:
    """A server's own store, in the database of its runs."""
    if database not in _stores_beside:
        dialect = database.dialect
        url = dialect.engine.url.update_query_dict({"schema": dialect.schema} if dialect.schema else {})
        is_in_memory = isinstance(dialect, Sqlite) and dialect.path is None
        _stores_beside[database] = InMemoryStore() if is_in_memory else _StoreBeside(url)
    return _stores_beside[database]


def for_tenant(store: BaseStore, tenant: str | None) -> BaseStore:
    return store if tenant is None else TenantStore(store, tenant)


class _StoreDatabase(Database):
    """Holds LangGraph's tables in place of ours."""

    def __init__(self, target: str | os.PathLike[str] | URL) -> None:
        super().__init__(target)
        self._is_sqlite = isinstance(self.dialect, Sqlite)
        self._store_class = _store_class(is_sqlite=self._is_sqlite)

    def batch(self, ops: list[Op]) -> list[Result]:
        work = partial(self._apply, ops)
        if self._is_sqlite and not any(isinstance(op, PutOp) for op in ops):
            return self.read(work)
        return self.write(work)  # On Postgres only a write has a transaction, which the choice of schema needs.

    def _apply(self, ops: list[Op], connection: Connection) -> list[Result]:
        store = self._store_class(connection.connection.driver_connection)
        if self._is_sqlite:
            store.is_setup = True
            connection.exec_driver_sql("ROLLBACK")  # It begins a transaction of its own.
        self._enter_schema(connection)
        driver = connection.dialect.loaded_dbapi
        try:
            results: list[Result] = store.batch(ops)
        except driver.DataError as error:
            cause = str(error).partition("\n")[0]  # The other lines quote the value.
            raise Unstorable(f"The store {self.location} cannot take this key or value: {cause}.") from None
        except driver.Error as error:
            # As SQLAlchemy would have raised it, so that it is tried again or explained like any other.
            raise DBAPIError.instance(None, None, error, driver.Error) from None
        return results

    def _prepare(self) -> None:
        if not self._ready:
            self.dialect.make_folder()
            self._run(self._migrate, write=True)
            self._ready = True

    def _migrate(self, connection: Connection) -> None:
        """What the store's `setup` does, but in one transaction under a lock, since processes may start together."""
        self.dialect.lock_schema(connection)
        self._enter_schema(connection)
        if "store_migrations" not in inspect(connection).get_table_names(self.dialect.schema):
            connection.exec_driver_sql("CREATE TABLE store_migrations (v INTEGER PRIMARY KEY)")
        newest = connection.exec_driver_sql("SELECT coalesce(max(v), -1) FROM store_migrations").scalar_one()
        for version, statement in enumerate(self._store_class.MIGRATIONS):
            if version > newest:
                connection.exec_driver_sql(statement.replace(" CONCURRENTLY", ""))  # A transaction does not allow it.
                connection.execute(text("INSERT INTO store_migrations (v) VALUES (:v)"), {"v": version})

    def _enter_schema(self, connection: Connection) -> None:
        """LangGraph's statements name no schema. It is set for one transaction, so that a pooler can sit between."""
        if self.dialect.schema:
            connection.execute(select(func.set_config("search_path", func.quote_ident(self.dialect.schema), True)))


def _store_class(*, is_sqlite: bool) -> Any:
    try:
        if is_sqlite:
            from langgraph.store.sqlite import SqliteStore

            return SqliteStore
        from langgraph.store.postgres import PostgresStore

        return PostgresStore
    except ImportError:
        raise DefinitionError(needs_extra("A store on a path or a URL", "store")) from None
