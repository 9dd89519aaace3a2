"""One statement on MySQL or MariaDB, where settings outlast a transaction and many statements commit at once."""

import math
import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, CursorResult, bindparam, text

from agent_runtime.registry.classes import sql_text
from agent_runtime.registry.classes.sql_connection import driver_error
from agent_runtime.registry.classes.sql_transaction import Settings, Transaction
from agent_runtime.registry.errors import ToolError

_QUERIES = {"SELECT", "WITH", "TABLE", "VALUES", "SHOW", "EXPLAIN", "DESCRIBE", "DESC"}
# No trigger or function of these can commit.
_ROW_CHANGES = {"INSERT", "UPDATE", "DELETE", "REPLACE", "SELECT", "WITH"}
_DEFINITIONS = {"CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE", "GRANT", "REVOKE"}
_EXECUTABLE_COMMENT = re.compile(r"/\*M?!")
_TO_FILE = re.compile(r"INTO\s+(OUTFILE|DUMPFILE)", re.IGNORECASE)
_IN_STEPS = re.compile(r"\s*(DROP\b.*,|CREATE\s+OR\s+REPLACE\s+TABLE\b)", re.IGNORECASE | re.DOTALL)
_OTHER_QUOTING = re.compile(r"ANSI_QUOTES|NO_BACKSLASH_ESCAPES")
_LOOKALIKES = re.compile(r"TiDB|Vitess|OceanBase|SingleStore|MemSQL|Doris|StarRocks|Dolt", re.IGNORECASE)

_LOST = {1053, 1927, 4031, *range(2000, 3000)}  # A shutdown, a kill, an idle limit, and the driver's own errors.
_COMMIT_REFUSALS = {1205, 1213, 1290, 3101}  # A lock's timeout, a deadlock, a read-only server, a group's conflict.
_NOT_ROLLED_BACK = 1196
_IN_TRANSACTION = 1

_TABLE_WITHOUT_TRANSACTIONS = text(
    "SELECT 1 FROM information_schema.tables WHERE (table_schema = DATABASE() OR table_schema IN :named) "
    "AND engine IN (SELECT engine FROM information_schema.engines WHERE transactions <> 'YES') LIMIT 1"
).bindparams(bindparam("named", expanding=True))


class MySqlTransaction(Transaction):
    read_only_drivers = ("pymysql",)

    def __init__(self, connection: Connection, query: str, settings: Settings) -> None:
        super().__init__(connection, query, settings)
        self._bare = sql_text.bare(query, "mysql")
        first_word = re.match(r"[\s(]*(\w+)", self._bare)
        self._verb = first_word[1].upper() if first_word else ""
        self._earlier: dict[str, Any] = {}
        self._is_committed = False

    def begin(self) -> None:
        if self.settings.read_only:
            self._check_only_reads()
        wanted = self._variables()
        names = ", ".join(f"@@{name}" for name in ["version", "version_comment", "sql_mode", "autocommit", *wanted])
        version, maker, mode, autocommit, *earlier = self.connection.exec_driver_sql(f"SELECT {names} LIMIT 1").one()
        if self.settings.read_only and _LOOKALIKES.search(f"{version} {maker}"):
            raise ToolError(
                f"Read-only is not known to hold on this server ({version}), so the query was not run. Use an account "
                "that cannot write, in a SQLTool with read_only: false."
            )
        if _OTHER_QUOTING.search(mode) and re.search(r"\\['\"]", self.query):
            raise ToolError("Under this sql_mode, a backslash before a quote is ambiguous. Pass that text as a value.")
        self._earlier = dict(zip(wanted, earlier, strict=True))
        self._set(wanted)
        if self.settings.read_only:
            self._roll_back()  # Starting a transaction would commit one that is open.
            self.connection.exec_driver_sql("START TRANSACTION READ ONLY")
        else:
            self._begin_write(bool(autocommit))

    def read_written(self, result: CursorResult[Any]) -> tuple[Sequence[Any], int]:
        if not result.returns_rows:
            status = getattr(self.driver, "server_status", _IN_TRANSACTION)  # PyMySQL's, from the server's last OK.
            self._is_committed = self.commits_by_itself and not status & _IN_TRANSACTION
            return [], result.rowcount
        # A procedure may fail after it has sent rows. SQLAlchemy would meet that error while closing, and only log it.
        rows = result.cursor.fetchall()
        while result.cursor.nextset():
            pass
        return rows, len(rows)

    def commit(self) -> None:
        if not self._is_committed:  # A needless commit that got lost would put a known outcome in doubt.
            self.connection.commit()

    def restore(self) -> None:
        self._roll_back()
        if self._earlier:
            self._set(self._earlier)

    def may_have_written(self, error: Exception) -> bool:
        code = _code_of(error)
        if code is None or code in _LOST or self.connection.invalidated:
            return self.commits_by_itself
        try:
            return self._left_something_behind()
        except Exception:
            return self.commits_by_itself

    def refused_commit(self, error: Exception) -> bool:
        return not self.commits_by_itself and _code_of(error) in _COMMIT_REFUSALS

    def _check_only_reads(self) -> None:
        """A read-only session still writes files, obeys SET GLOBAL, and lets a procedure or SET STATEMENT undo it."""
        if _EXECUTABLE_COMMENT.search(self._bare):
            raise ToolError("This tool only reads, so it takes no /*! */ comment. Write the query without it.")
        if self._verb not in _QUERIES:
            raise ToolError(
                "This tool only reads. Send a SELECT, SHOW, DESCRIBE or EXPLAIN, or use a tool that writes."
            )
        if _TO_FILE.search(self._bare):
            raise ToolError("This tool only reads, so it cannot write a file. Leave out the INTO clause.")

    def _begin_write(self, has_autocommit: bool) -> None:
        changes_rows = self._verb in _ROW_CHANGES
        may_lack_transactions = changes_rows and self._may_lack_transactions()
        self.commits_by_itself = has_autocommit or not changes_rows or may_lack_transactions
        if has_autocommit and may_lack_transactions:
            self.connection.exec_driver_sql("START TRANSACTION")  # Only a rollback tells of changes that it left.
        if not changes_rows:
            self.connection.exec_driver_sql("SAVEPOINT agent_runtime")  # Any commit will remove it.

    def _roll_back(self) -> None:
        self.connection.rollback()
        self.connection.exec_driver_sql("ROLLBACK")  # An Engine under autocommit may skip the one above.

    def _variables(self) -> dict[str, Any]:
        dialect: Any = self.connection.dialect
        timeout = self.settings.timeout
        wanted: dict[str, Any] = dict.fromkeys(["lock_wait_timeout", "innodb_lock_wait_timeout"], math.ceil(timeout))
        if dialect.is_mariadb:
            wanted["max_statement_time"] = timeout
        else:
            wanted["max_execution_time"] = math.ceil(timeout * 1000)  # It holds only for a SELECT.
        if self.settings.read_only:
            # For the whole session, since a statement such as DROP first ends the transaction, and then runs.
            if dialect.is_mariadb and dialect.server_version_info < (11, 1):
                wanted["tx_read_only"] = 1
            else:
                wanted["transaction_read_only"] = 1
            wanted["sql_select_limit"] = self.settings.max_rows + 1  # Or the driver would read every row, to close.
        return wanted

    def _set(self, variables: dict[str, Any]) -> None:
        assignments = ", ".join(f"SESSION {name} = :{name}" for name in variables)
        self.connection.execute(text(f"SET {assignments}"), variables)

    def _may_lack_transactions(self) -> bool:
        """Whether there is a table such as MyISAM's, where each change lasts at once, within the statement's reach."""
        qualifiers = re.findall(r"([\w$-]+)[`\"]?\s*\.", self.query)
        return self.connection.scalar(_TABLE_WITHOUT_TRANSACTIONS, {"named": sorted({"", *qualifiers})}) is not None

    def _left_something_behind(self) -> bool:
        """Asks the server, after it has answered the statement with an error."""
        is_all_or_nothing = self._verb in _ROW_CHANGES | _DEFINITIONS and not _IN_STEPS.match(self._bare)
        if not is_all_or_nothing:
            self.connection.exec_driver_sql("RELEASE SAVEPOINT agent_runtime")  # Raises if there has been a commit.
        self.connection.exec_driver_sql("ROLLBACK")
        return any(code == _NOT_ROLLED_BACK for _, code, _ in self.connection.exec_driver_sql("SHOW WARNINGS").all())


def _code_of(error: Exception) -> int | None:
    code = next(iter(driver_error(error).args), None)
    if isinstance(code, int) and code > 0:
        return code
    return None
