"""One try of code under LangChain's `with_retry`. The next try meets the same calls and branches again."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class RetryBlock:
    is_over: bool = False
    give_backs: list[Callable[[], None]] = field(default_factory=list)

    def end(self) -> None:
        """The try has failed, and another follows."""
        self.is_over = True
        for give_back in self.give_backs:
            give_back()
