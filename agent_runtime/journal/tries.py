"""Shuts out code that an earlier try left running.

When one member of an `asyncio.gather` raises, the others go on. If their node is then tried again, the old and the new
would each make the same payment. So every try of a pass, task or handler is counted, and code carries its own count.
"""

from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from types import MappingProxyType

from agent_runtime.errors import Abandoned
from agent_runtime.journal import retry_blocks

PASS = ""  # The namespace of the root graph, which holds every task.

_own_tries: ContextVar[Mapping[str, int]] = ContextVar("agent_runtime_tries", default=MappingProxyType({}))


class Tries:
    def __init__(self) -> None:
        self._latest: dict[str, int] = {}

    def begin(self, name: str) -> None:
        """This context starts a new try. `name` is `PASS`, a task's namespace, or the key of a handler's call."""
        self.end(name)
        _own_tries.set({**_own_tries.get(), name: self._latest[name]})

    def end(self, name: str) -> None:
        self._latest[name] = self._latest.get(name, 0) + 1

    def is_over(self, namespace: str, handlers: Iterable[str]) -> bool:
        """Whether this context belongs to a try that has ended."""
        parts = namespace.split("|")
        tasks_around = ("|".join(parts[:length]) for length in range(len(parts) + 1))
        own = _own_tries.get()
        return retry_blocks.is_left_over() or any(
            own.get(name, 0) != self._latest[name] for name in (*tasks_around, *handlers) if name in self._latest
        )

    def check(self, namespace: str, handlers: Iterable[str]) -> None:
        if self.is_over(namespace, handlers):
            raise Abandoned
