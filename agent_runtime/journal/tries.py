"""Shuts out code that an earlier try left running.

When one member of an `asyncio.gather` raises, the others go on. If their node is then tried again, the old and the new
would each make the same payment. So every try of a pass, task or handler is counted, and code carries its own count.
"""

from collections.abc import Callable

from agent_runtime.context import run_context
from agent_runtime.context.run_context import RunContext

PASS = ""  # The namespace of the root graph, which holds every task.


class Tries:
    def __init__(self) -> None:
        self._latest: dict[str, int] = {}

    def begin(self, name: str) -> None:
        """This context starts a new try. `name` is `PASS`, a task's namespace, or the key of a handler's call."""
        self.end(name)
        run_context.change(tries={**run_context.get().tries, name: self._latest[name]})

    def end(self, name: str) -> None:
        self._latest[name] = self._latest.get(name, 0) + 1

    def has_ended(self, context: RunContext, name: str) -> bool:
        return name in self._latest and context.tries.get(name, 0) != self._latest[name]

    def is_left_over(self, context: RunContext, namespace: str) -> bool:
        """Whether the context belongs to any try that has ended."""
        parts = namespace.split("|")
        tasks_around = ["|".join(parts[:length]) for length in range(len(parts) + 1)]
        if any(block.is_over for block in context.retry_blocks):
            return True
        return any(self.has_ended(context, name) for name in (*tasks_around, *context.handlers))


def on_next_try(give_back: Callable[[], None]) -> None:
    """Call this if a `with_retry` around this context tries again."""
    for block in run_context.get().retry_blocks:
        block.give_backs.append(give_back)
