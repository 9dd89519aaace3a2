"""One statement on Postgres, always inside a transaction, with which all our settings end."""

from sqlalchemy import func, select

from agent_runtime.registry.classes.sql_connection import driver_error
from agent_runtime.registry.classes.sql_transaction import Transaction
from agent_runtime.registry.errors import ToolError

# The SQLSTATEs of trouble with the connection or the server, which may come after the commit is on disk.
_NOT_REFUSALS = ("08", "40003", "53", "57", "58", "XX")


class PostgresTransaction(Transaction):
    read_only_drivers = ("psycopg", "psycopg2")
    _had_autocommit = False

    def begin(self) -> None:
        self.commits_by_itself = False
        # psycopg2 sends several statements as one, and a second could end the read-only transaction.
        has_semicolon = ";" in self.query.rstrip("; \t\r\n")
        if self.settings.read_only and self.connection.dialect.driver == "psycopg2" and has_semicolon:
            raise ToolError("With psycopg2, a read-only query may not hold a semicolon. Pass that text as a value.")
        # On the driver, since SQLAlchemy would not put back an autocommit that came from connect_args.
        if getattr(self.driver, "autocommit", False) is True:
            self._had_autocommit = True
            self.driver.autocommit = False
        if self.settings.read_only:
            self.connection.exec_driver_sql("SET TRANSACTION READ ONLY")
        milliseconds = max(round(self.settings.timeout * 1000), 1)
        self.connection.execute(select(func.set_config("statement_timeout", str(milliseconds), True)))
        if self.settings.schema:
            quoted = self.connection.dialect.identifier_preparer.quote_identifier(self.settings.schema)
            path = f"{quoted}, " + func.current_setting("search_path")
            self.connection.execute(select(func.set_config("search_path", path, True)))

    def restore(self) -> None:
        self.connection.rollback()
        if self._had_autocommit:
            self.driver.autocommit = True

    def refused_commit(self, error: Exception) -> bool:
        cause = driver_error(error)
        state = getattr(cause, "sqlstate", None) or getattr(cause, "pgcode", None)
        if state is None or self.connection.invalidated:
            return super().refused_commit(error)
        return not state.startswith(_NOT_REFUSALS)
