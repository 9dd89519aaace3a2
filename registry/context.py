"""How a tool finds the run that it is called in, and how a handler finds its call."""

import uuid
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from agent_runtime.registry.calling.invocation import Invocation
    from agent_runtime.registry.definition.definition import Definition


class Call:
    """The call that a handler is serving. Outside a run, its key is new each time and nothing outlives the process."""

    idempotency_key: str
    """The same on every attempt, and on a model's repeat of a failed call. Send it to whatever moves the money."""

    attempt: int
    """Counts from 1, across retries, crashes and questions."""

    thread_id: str | None
    variables: Mapping[str, Any]

    def __init__(self) -> None:
        self.idempotency_key, self.attempt, self.thread_id, self.variables = uuid.uuid4().hex, 0, None, {}
        self._progress: Any = None

    def save(self, progress: Any) -> None:
        """Commit this call's own progress."""
        self._progress = progress

    def load(self) -> Any:
        """What `save` last committed, on this attempt or an earlier one, or None."""
        return self._progress


class Journal(Protocol):
    """What a runtime supplies, so that every call made inside one of its runs goes through it."""

    @property
    def model(self) -> "BaseChatModel | None":
        """The agent's model, for a tool that names none."""

    @property
    def definitions(self) -> "Sequence[Definition]":
        """The agent's tools. A workflow does not know its own."""

    def execute(self, invocation: "Invocation") -> Any:
        """The call's result, whether recorded or new. Blocks, and raises `ToolError` as the call does."""

    def is_step_open(self, *, even_if_paused: bool) -> bool:
        """Whether the graph's step that this context is in has not been saved yet, so that it could run again."""

    def excerpt(self, text: str) -> str:
        """What the model is shown of the result that `execute` just gave."""

    def remark(self) -> str | None:
        """What else the model must hear about that call, such as that a person changed its arguments."""


active_journal: ContextVar[Journal | None] = ContextVar("agent_runtime_journal", default=None)
active_call: ContextVar[Call | None] = ContextVar("agent_runtime_call", default=None)
# Set while serving a caller who has this role and no run. What a handler calls for them must not exceed it.
served_role: ContextVar[str | None] = ContextVar("agent_runtime_role", default=None)

# The replays under way in which a user's code runs. A thread that serves such code has no journal to stop its calls.
open_replays: set[object] = set()


def current_call() -> Call:
    """The call that this handler is serving."""
    if (call := active_call.get()) is None:
        raise RuntimeError(
            "current_call() works only inside a tool's handler. In a thread of your own, "
            "pass the call in, or start the thread with contextvars.copy_context().run."
        )
    return call
