"""LangGraph checkpointers on SQLite and Postgres, with linear storage and no set-up."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agent_runtime.checkpointers.errors import StorageError

if TYPE_CHECKING:
    from agent_runtime.checkpointers.saver import PostgresCheckpointer, SqliteCheckpointer, open_checkpointer

__all__ = ["PostgresCheckpointer", "SqliteCheckpointer", "StorageError", "open_checkpointer"]


def __getattr__(name: str) -> Any:
    # The savers import LangGraph, which listing runs has no need of.
    if name in __all__:
        return getattr(import_module(".saver", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
