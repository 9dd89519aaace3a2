"""What the runtime raises."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agent_runtime.run import Run


class RunFailed(Exception):
    """A run ended in an error. All that it had done is saved, and `resume` carries it on."""

    def __init__(self, run: "Run") -> None:
        super().__init__(f"Thread {run.thread_id!r} failed: {run.reason}")
        self.run = run


class InvalidDecision(ValueError):
    """A decision was refused, and nothing changed."""


class Failure(Exception):
    """Ends a run as failed, for a reason that is already in plain words."""


class Abandoned(BaseException):
    """Unwinds the graph of a run that is over. Not an `Exception`, so that no tool or node can swallow it."""
