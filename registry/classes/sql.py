"""SQLTool: a query that the developer wrote, with the model's arguments as bound parameters."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import URL, Engine, TextClause, bindparam, text
from sqlalchemy.types import NullType

from agent_runtime.registry.classes import sql_connection, sql_database, sql_text
from agent_runtime.registry.classes.base import ToolClass, check_keys, check_placeholders, flag, positive
from agent_runtime.registry.classes.sql_transaction import Settings
from agent_runtime.registry.context import current_call
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError
from agent_runtime.registry.schema.data import as_list

_KEYS = ("query", "url", "catalogKey", "schemaKey", "isRowLimitEnabled", "maxRows", "timeout", "read_only")
_SLOT = templates.SLOT
_IN_A_LIST = re.compile(r"\bIN\s*\((?!\s*SELECT\b)[^()]*\Z", re.IGNORECASE)


class SQLTool(ToolClass):
    def check(self, parameters: Mapping[str, Any]) -> None:
        conf = self.conf
        check_keys(conf, _KEYS, required=["query"])
        self.read_only = flag(conf, "read_only", True)
        max_rows = sql_database.MAX_ROWS
        if flag(conf, "isRowLimitEnabled", True):
            max_rows = positive(conf, "maxRows", sql_database.MAX_ROWS)
        timeout = positive(conf, "timeout", sql_database.TIMEOUT)
        self._target, schema = self._find_database()
        self._settings = Settings(self.read_only, max_rows, timeout, schema)
        self._parameters = parameters
        dialect = _dialect_of(self._target)
        try:
            self._check_query(dialect or "standard")
        except DefinitionError:
            if dialect is not None:
                raise
            self._check_query("mysql")  # It may turn out to be MySQL, which has other quotes and comments.

    def run(self, args: dict[str, Any]) -> dict[str, Any]:
        target = templates.fill_settings(self._target, current_call().variables)
        engine = sql_connection.engine_for(target, self.folder, self._settings.timeout)
        if _dialect_of(self._target) is None:
            self._check_query(engine.name)
        return sql_database.run(engine, _bound(self.conf["query"], args, engine.name), self._settings)

    def _check_query(self, dialect: str) -> None:
        query = self.conf["query"]
        if not sql_text.is_one_statement(query, dialect):
            raise DefinitionError("'query' must be one statement.", key="query")
        for part in _parts(dialect).finditer(query):
            inert = part["inert"]
            if inert and not inert.startswith(("--", "/*", "#")) and re.search(_SLOT, inert):
                raise DefinitionError(
                    f"'query' has a placeholder inside quotes, in {inert}. A value is bound, not pasted, so leave the "
                    "quotes off. For a pattern, write '%' || {{name}} || '%', or on MySQL CONCAT('%', {{name}}, '%').",
                    key="query",
                )
            check_placeholders("query", templates.slot_names(part["listed"] or part["single"] or ""), self._parameters)

    def _find_database(self) -> tuple[Any, str | None]:
        url = self.conf.get("url") or None
        catalog = self.conf.get("catalogKey") or None
        schema = self.conf.get("schemaKey") or None
        if (url is None) == (catalog is None):
            raise DefinitionError("give either 'url' or 'catalogKey'.")
        if catalog is None:
            return url, schema
        if f"{catalog}.{schema}" in self.resources:
            return self.resources[f"{catalog}.{schema}"], None
        if catalog not in self.resources:
            raise DefinitionError(
                f"the catalog {catalog!r} is not known. Add it to the registry: resources={{{catalog!r}: 'sqlite:///...'}}.",
                key="catalogKey",
            )
        return self.resources[catalog], schema


def _dialect_of(target: Any) -> str | None:
    """None if only the call can tell, since a placeholder stands for the URL."""
    if isinstance(target, Engine):
        return target.name
    if isinstance(target, URL):
        return target.get_backend_name()
    scheme = re.match(r"(\w+)(\+\w+)?://", str(target))
    if scheme:
        return scheme[1]
    if templates.has_placeholders(target):
        return None
    return "sqlite"


def _parts(dialect: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<inert>{sql_text.inert(dialect)})"
        rf"|(?P<test>\b(?:NOT\s+)?IN)\s*\(\s*(?P<listed>{_SLOT})\s*\)"
        rf"|(?P<single>{_SLOT})(?P<is_null>(?=\s+IS\s+(?:NOT\s+)?NULL\b))?"
        r"|:",
        re.DOTALL | re.IGNORECASE,
    )


def _for_driver(value: Any, dialect: str) -> Any:
    if isinstance(value, dict) or (isinstance(value, list) and dialect != "postgresql"):
        return json.dumps(value, default=str)
    if dialect != "sqlite" or isinstance(value, str | int | float | bytes | None):
        return value
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)  # As SQLite's own datetime() writes it.
    return str(value)  # Dates and decimals, which SQLite keeps as text.


def _bound(query: str, args: Mapping[str, Any], dialect: str) -> TextClause:
    values: dict[str, Any] = {}

    def bind(value: Any) -> str:
        name = f"p{len(values)}"
        values[name] = _for_driver(value, dialect)
        return f" :{name} "

    def replace(part: re.Match[str]) -> str:
        slot = part["listed"] or part["single"]
        if slot is None:
            return part[0].replace(":", r"\:")
        value = templates.slot_value(slot, args, current_call().variables)
        if part["single"] and isinstance(value, list) and _IN_A_LIST.search(query, 0, part.start()):
            if not value:
                raise ToolError("The list may not be empty.")
            return ",".join(map(bind, value))
        if part["single"]:
            if part["is_null"] is None:
                return bind(value)
            # Postgres cannot tell the type of a parameter that is only tested for null.
            return " NULL " if value is None else " 1 "
        items = [] if value is None else as_list(value)
        if not items and dialect == "postgresql":
            if part["test"].upper().startswith("NOT"):
                return "<> ALL('{}')"
            return "= ANY('{}')"
        if not items and dialect in sql_text.MYSQL:
            return f"{part['test']} (SELECT NULL FROM DUAL WHERE FALSE)"
        return f"{part['test']} ({', '.join(map(bind, items))})"

    statement = text(_parts(dialect).sub(replace, query))
    # With no type, so that the database reads text as whatever the column holds: a date, a UUID, an enum.
    return statement.bindparams(*(bindparam(name, value, type_=NullType()) for name, value in values.items()))
