"""Where one of LangGraph's own savers keeps its threads, so that a durable graph can keep its runs beside them."""

import sqlite3
from typing import Any

from sqlalchemy import URL

from agent_runtime.registry.errors import DefinitionError


def location_of(saver: object) -> str | URL | None:
    """None for a database in memory."""
    connection: Any = getattr(saver, "conn", None)
    if isinstance(connection, sqlite3.Connection):
        _, _, path = connection.execute("PRAGMA database_list").fetchone()
        return str(path) or None
    if type(connection).__module__.startswith("psycopg"):
        return _postgres_url(connection)
    raise DefinitionError(
        f"durable cannot tell where a {type(saver).__name__} keeps its threads. Give it a path or a postgresql:// URL, "
        'as in durable(graph, checkpointer="runs.db").'
    )


def _postgres_url(connection: Any) -> URL:
    from psycopg.conninfo import conninfo_to_dict

    if hasattr(connection, "conninfo"):  # A pool.
        settings: dict[str, Any] = conninfo_to_dict(connection.conninfo)
    else:
        settings = connection.info.get_parameters() | {"password": connection.info.password or None}
    return URL.create(
        "postgresql",
        username=settings.pop("user", None),
        password=settings.pop("password", None),
        database=settings.pop("dbname", None),
        query=settings,
    )
