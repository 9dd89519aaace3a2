"""The sql toolkit: a model writes its own queries."""

import os
import re
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, Inspector, bindparam, inspect, text
from sqlalchemy.types import NullType

from agent_runtime.registry.classes import sql_connection, sql_database, sql_text
from agent_runtime.registry.classes.base import positive
from agent_runtime.registry.classes.sql_transaction import Settings
from agent_runtime.registry.context import current_call
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import ToolError, suggestion
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits.reading import reading

_GUIDELINES = (
    "Call sql_schema before you write a query: it gives the dialect, the tables and their keys. Send one statement at "
    "a time. Put every value in parameters and refer to it as :name; for a list, write IN :name. Ask only for the "
    "columns and rows that you need."
)


def sql(url: str | os.PathLike[str] | URL | Engine, *, max_rows: int = 1000, timeout: float = 30) -> Toolkit:
    """`sql_schema`, `sql_select` and `sql_write`, which needs approval, on SQLite, Postgres, MySQL or MariaDB."""
    given = {"max_rows": max_rows, "timeout": timeout}
    max_rows = positive(given, "max_rows", 1)
    timeout = positive(given, "timeout", 1.0)
    folder = Path.cwd()

    def engine() -> Engine:
        return sql_connection.engine_for(templates.fill_settings(url, current_call().variables), folder, timeout)

    def execute(query: str, parameters: dict[str, Any] | None, *, read_only: bool) -> dict[str, Any]:
        database = engine()
        if not sql_text.is_one_statement(query, database.name):
            raise ToolError("Send one statement at a time.")
        inert = sql_text.inert(database.name)
        statement = text(re.sub(inert, lambda part: part[0].replace(":", r"\:"), query, flags=re.DOTALL))
        named = statement.compile().params
        parameters = parameters or {}
        for name in named:
            if name not in parameters:
                raise ToolError(f"The query uses :{name}, which is not in parameters.")
        values = {name: value for name, value in parameters.items() if name in named}
        bound = [
            bindparam(name, value, NullType(), expanding=isinstance(value, list)) for name, value in values.items()
        ]
        return sql_database.run(database, statement.bindparams(*bound), Settings(read_only, max_rows, timeout))

    def sql_schema(tables: list[str] | None = None) -> dict[str, Any]:
        """Describe the database's tables and views: columns, keys and indexes.

        Args:
            tables: Only these. Left out, all of them.
        """
        with sql_connection.connected(engine(), timeout) as connection:
            inspector = inspect(connection)
            names = [*inspector.get_table_names(), *inspector.get_view_names()]
            for name in set(tables or ()) - set(names):
                raise ToolError(f"There is no table {name!r}. {suggestion(name, names)}")
            return {
                "dialect": connection.dialect.name,
                "tables": {name: _table(inspector, name) for name in tables or names},
            }

    def sql_select(query: str, parameters: dict[str, Any] | None = None) -> dict[str, Any]:
        """Run one query that only reads.

        Args:
            query: A SELECT, with :name for each value.
            parameters: The values by name.
        """
        return execute(query, parameters, read_only=True)

    def sql_write(query: str, parameters: dict[str, Any] | None = None) -> dict[str, Any]:
        """Run one statement that changes the database, and commit it.

        Args:
            query: An INSERT, UPDATE, DELETE or the like, with :name for each value.
            parameters: The values by name.
        """
        return execute(query, parameters, read_only=False)

    return Toolkit(
        "sql", [*reading(sql_schema, sql_select), {"handler": sql_write, "approval": True}], guidelines=_GUIDELINES
    )


def _table(inspector: Inspector, name: str) -> dict[str, Any]:
    return {
        "columns": [
            {"name": column["name"], "type": str(column["type"]), "nullable": column["nullable"]}
            for column in inspector.get_columns(name)
        ],
        "primary_key": inspector.get_pk_constraint(name)["constrained_columns"],
        "foreign_keys": [
            {
                "columns": key["constrained_columns"],
                "table": key["referred_table"],
                "references": key["referred_columns"],
            }
            for key in inspector.get_foreign_keys(name)
        ],
        "indexes": [
            {"name": index["name"], "columns": index["column_names"], "unique": bool(index["unique"])}
            for index in inspector.get_indexes(name)
        ],
    }
