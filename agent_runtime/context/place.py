"""Where in a run a call is made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class HandlerPlace:
    namespace: str  # Of the task that it runs in, saved or not.
    runs: str | None  # The name of the LangChain tool that it is.
    is_adopted: bool  # Whether that tool was called as it is, not through a registry.


@dataclass(frozen=True, slots=True)
class RunningHandler:
    tool: str
    args: Any
    call_id: str
    may_start_again: Callable[[], bool]  # From its top, as it would after a wait.


@dataclass(frozen=True, slots=True)
class Place:
    """The name of a call's scope, and the saved task around it."""

    name: str
    task_ns: str  # Empty where the task cannot be seen: see `Scopes.place`.
    checkpoint_id: str
    handlers: tuple[str, ...] = ()  # The idempotency keys of the calls whose handlers it is inside.
    in_message: bool = False
    handler: HandlerPlace | None = None  # If this is the place of a handler.

    @property
    def root_task(self) -> str:
        """The end of the id of the root graph's task around it."""
        return self.task_ns.partition("|")[0].rpartition(":")[2][-12:]
