"""One try of code under LangChain's `with_retry`. The next try meets the same calls and branches again."""

from collections.abc import Callable
from contextvars import ContextVar

_around: ContextVar[tuple["RetryBlock", ...]] = ContextVar("agent_runtime_retry_blocks", default=())


class RetryBlock:
    def __init__(self) -> None:
        """Begins the try, in this context."""
        self.is_over = False
        self.give_backs: list[Callable[[], None]] = []
        self._outer = _around.get()
        _around.set((*self._outer, self))

    def end(self) -> None:
        """The try has failed, and another follows."""
        self.is_over = True
        _around.set(self._outer)
        for give_back in self.give_backs:
            give_back()


def on_next_try(give_back: Callable[[], None]) -> None:
    for block in _around.get():
        block.give_backs.append(give_back)


def is_left_over() -> bool:
    """Whether this context belongs to a try that has ended."""
    return any(block.is_over for block in _around.get())


def forget() -> None:
    """For a run inside another, whose tries are not its own."""
    _around.set(())
