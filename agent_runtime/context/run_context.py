"""All that code inside a run needs to know of where it is. It is one value, in one context variable."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from langchain_core.messages import ToolCallChunk
from langchain_core.runnables import RunnableConfig

from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.compat import running_task
from agent_runtime.context.place import Place, RunningHandler
from agent_runtime.context.retry_block import RetryBlock
from agent_runtime.registry.context import active_run, current_run


class Steps(Protocol):
    lease: Lease

    def is_step_open(self, context: "RunContext") -> bool: ...


@dataclass(frozen=True, slots=True)
class RunContext:
    thread_id: str
    journal: Steps  # The `RunJournal`.
    parent: "RunContext | None" = None  # Of a nested run: that of the code which started it.
    running_handlers: tuple[RunningHandler, ...] = ()  # Those that it is inside, outermost first.
    place: Place | None = None  # Narrower than the task: a model's call in its message, or a handler.
    tries: Mapping[str, int] = field(default_factory=dict)  # Which try of each pass, task and handler around it.
    retry_blocks: tuple[RetryBlock, ...] = ()
    # Around an agent's own model call. LangChain completes cut-off arguments by guessing, so only these fragments
    # show what the model really sent.
    fragments: list[ToolCallChunk] | None = None
    # In a thread that a node or a handler has started.
    config_at_start: RunnableConfig | None = None
    is_job: bool = False  # A job in a pool is one piece of its node's work. A thread may be a service that lives on.

    @property
    def handlers(self) -> tuple[str, ...]:
        return self.place.handlers if self.place else ()

    def with_parents(self) -> Iterator["RunContext"]:
        """Itself, and then that of each run which its run is part of."""
        yield self
        if self.parent is not None:
            yield from self.parent.with_parents()

    def is_live(self) -> bool:
        return self.config_at_start is None or self.journal.is_step_open(self)

    def for_thread(self, *, is_job: bool) -> "RunContext":
        return replace(self, config_at_start=running_task.config_for_thread(self.config_at_start), is_job=is_job)


def find() -> RunContext | None:
    """None outside a run."""
    run = current_run()
    if isinstance(run, RunContext):
        return run
    return None


def get() -> RunContext:
    run = active_run.get()
    assert isinstance(run, RunContext)
    return run


def change(**changes: Any) -> None:
    """For the rest of this context."""
    active_run.set(replace(get(), **changes))


@contextmanager
def changed(**changes: Any) -> Iterator[None]:
    token = active_run.set(replace(get(), **changes))
    try:
        yield
    finally:
        active_run.reset(token)
