"""Keeping `astream_events` whole when chunks are held back."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig

_ENDINGS = ("on_chain_end", "on_chain_error")


@asynccontextmanager
async def ending_last(config: RunnableConfig) -> AsyncIterator[None]:
    """Put off the graph's last event. LangChain makes no events of a stream whose first chunk comes after its end."""
    run_id = config.get("run_id")
    put_off: list[Callable[[], Awaitable[None]]] = []

    async def on_ending(tell: Callable[..., Awaitable[None]], *args: Any, **details: Any) -> None:
        if details["run_id"] == run_id:
            put_off.append(partial(tell, *args, **details))
        else:
            await tell(*args, **details)

    callbacks: Any = config.get("callbacks") or []
    for handler in getattr(callbacks, "handlers", callbacks):
        if run_id in getattr(handler, "is_tapped", ()):  # Then `astream_events` has made it for this call alone.
            for name in _ENDINGS:
                setattr(handler, name, partial(on_ending, getattr(handler, name)))
    try:
        yield
    finally:
        for tell in put_off:
            await tell()
