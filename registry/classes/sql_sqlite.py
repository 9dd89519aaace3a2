"""One statement on SQLite, whose authorizer keeps it from writing."""

import re
import sqlite3
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import CursorResult, func, select

from agent_runtime.registry.classes.sql_connection import driver_error
from agent_runtime.registry.classes.sql_transaction import Transaction

_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_LOOKS = re.compile(r"table_x?info|table_list|index_(list|x?info)|foreign_key_list|data_version", re.IGNORECASE)
_REFUSALS = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_FULL}


class SqliteTransaction(Transaction):
    read_only_drivers = ("pysqlite",)

    def begin(self) -> None:
        self.commits_by_itself = False
        self.connection.begin()  # A user's Engine may send its own BEGIN here.
        if not self.settings.read_only and not self.driver.in_transaction:
            # The driver begins one only before some verbs, and never under autocommit.
            self.connection.exec_driver_sql("BEGIN")
        deadline = time.monotonic() + self.settings.timeout
        self.driver.set_authorizer(self._authorize)
        self.driver.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)

    def read_written(self, result: CursorResult[Any]) -> tuple[Sequence[Any], int]:
        rows, affected = super().read_written(result)
        if affected < 0:  # The driver counts only statements that begin with the verb.
            affected = self.connection.scalar(select(func.changes())) or 0
        return rows, affected

    def commit(self) -> None:
        self.connection.commit()
        if self.driver.in_transaction:  # With sqlite3's autocommit=True, its commit() and rollback() do nothing.
            self.driver.execute("COMMIT")

    def restore(self) -> None:
        self.driver.set_authorizer(None)
        self.driver.set_progress_handler(None, 0)
        self.connection.rollback()
        if self.driver.in_transaction and getattr(self.driver, "autocommit", None) is not False:
            self.driver.execute("ROLLBACK")

    def refused_commit(self, error: Exception) -> bool:
        extended_code = getattr(driver_error(error), "sqlite_errorcode", 0)
        return extended_code & 0xFF in _REFUSALS

    def _authorize(self, action: int, first: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_PRAGMA:
            allowed = bool(_LOOKS.fullmatch(first or ""))
        elif self.settings.read_only:
            # SQLite asks about its own catalogue when it sets up a table-valued function such as json_each.
            allowed = action in _READS or (action == sqlite3.SQLITE_UPDATE and first == "sqlite_master")
        else:
            allowed = action != sqlite3.SQLITE_ATTACH  # It could make or read any file.
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
