"""The keys of a toolkit's tools that only read."""

from collections.abc import Callable
from typing import Any


def reading(*handlers: Callable[..., Any]) -> list[dict[str, Any]]:
    return [{"name": h.__name__.rstrip("_"), "handler": h, "role": "observer", "read_only": True} for h in handlers]
