"""The HTTP API and the console. They need the "server" extra."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from agent_runtime.server.application import create_app

__all__ = ["create_app"]


def __getattr__(name: str) -> Any:
    """Imported when first used, since the MCP server beside it needs none of that extra."""
    if name != "create_app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return import_module(".application", __name__).create_app
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("agent_runtime"):
            raise
        hint = 'In agent-runtime\'s source folder, run: pip install ".[server]"'
        raise ImportError(f'create_app needs the "server" extra. {hint}') from None
