"""What LangGraph keeps in the config of the task that is running, and the run that the patches here report to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, cast

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.runtime import ExecutionInfo
from langgraph.store.base import BaseStore

from agent_runtime.registry.compat import checks
from agent_runtime.registry.context import current_run

_CONSTANTS = "langgraph._internal._constants"
CALL: str = checks.need(_CONSTANTS, "CONFIG_KEY_CALL")
CHECKPOINTER: str = checks.need(_CONSTANTS, "CONFIG_KEY_CHECKPOINTER")
DURABILITY: str = checks.need(_CONSTANTS, "CONFIG_KEY_DURABILITY")
RESUMING: str = checks.need(_CONSTANTS, "CONFIG_KEY_RESUMING")
RUNTIME: str = checks.need(_CONSTANTS, "CONFIG_KEY_RUNTIME")
SCRATCHPAD: str = checks.need(_CONSTANTS, "CONFIG_KEY_SCRATCHPAD")
SEND: str = checks.need(_CONSTANTS, "CONFIG_KEY_SEND")
ERROR: str = checks.need(_CONSTANTS, "ERROR")
INTERRUPT: str = checks.need(_CONSTANTS, "INTERRUPT")
NULL_TASK_ID: str = checks.need(_CONSTANTS, "NULL_TASK_ID")  # Under which a command's writes are saved.
RESUME: str = checks.need(_CONSTANTS, "RESUME")
SENDS: str = checks.need(_CONSTANTS, "TASKS")  # The channel that holds a step's `Send`s.
_NO_TASK: str = checks.need(_CONSTANTS, "NULL_TASK_ID")
_ensure_config = checks.need("langgraph._internal._config", "ensure_config")
checks.need(
    "langgraph._internal._scratchpad",
    "PregelScratchpad",
    takes=("interrupt_counter", "subgraph_counter", "call_counter", "resume", "get_null_resume"),
)

AROUND = "__agent_runtime_around"  # In `configurable` of a graph with its own thread id: that of its caller.


@dataclass(frozen=True, slots=True)
class BranchStart:
    """A task or a subgraph that is being started."""

    kind: str  # "task" or "subgraph", which LangGraph counts each by itself. Or "separate graph", which it does not.
    name: str
    input: Any  # All that may tell it from another of its name.
    lane: object  # The thread or asyncio task that starts it. None for that of the node or handler itself.
    is_saved: bool = True
    keeps_history: bool = False  # A subgraph with checkpointer=True, whose number also chooses its history.


@dataclass(frozen=True, slots=True)
class Numbered:
    number: int
    branches: tuple[str, ...]
    carries_on: bool  # It was started before in this very try of its node, so LangGraph would start it afresh.
    note_error: Callable[[BaseException], None]  # To be called if it ends in any, a signal to wait included.
    error: Exception | None  # It failed before, and its node went on. So it is not run, and this is raised again.


class Hooks(Protocol):
    """Each is called in the context of the code that it is about."""

    @property
    def meter(self) -> BaseCallbackHandler:
        """What counts the run's model calls."""

    def own_part_of(self, store: BaseStore) -> BaseStore:
        """That which the run's tenant may reach."""

    def start_branch(self, start: BranchStart) -> Numbered | None:
        """The number under which LangGraph is to save a task or subgraph. None where nothing is saved."""

    def retry_task(self, where: dict[str, Any], error: BaseException | None) -> None:
        """A `RetryPolicy` is about to run a task again."""

    def begin_retry_block(self) -> Callable[[BaseException], None]:
        """A try under `with_retry` begins. Returns what to call with its error, if another try follows."""


class _HookedRun(Protocol):
    journal: Hooks
    config_at_start: RunnableConfig | None


def hooks() -> Hooks | None:
    """None outside a run, where no patch does anything."""
    run = cast(_HookedRun | None, current_run())
    return run.journal if run else None


def config() -> RunnableConfig:
    """In a thread that a node has started, LangGraph has no config, so the node's stands in."""
    own = var_child_runnable_config.get() or {}
    if own.get("configurable"):
        return own
    return _config_at_start() or own


def configurable() -> dict[str, Any]:
    return config().get("configurable", {})


def config_for_thread(at_start: RunnableConfig | None) -> RunnableConfig:
    """What a thread that is started here should go by. A graph that knows nothing of the run must not hide its task."""
    own = var_child_runnable_config.get() or {}
    if at_start is None or _saver_in(own) is _saver_in(at_start):
        return own
    return at_start


def task_of(saver: object) -> tuple[ExecutionInfo, dict[str, str]] | None:
    """The task of this context, if it belongs to this saver's run.

    With it come the graphs around it, outermost first, as the checkpoint id of each by its namespace.
    """
    for candidate in (config(), _config_at_start() or {}):
        where = candidate.get("configurable", {})
        while AROUND in where and where.get(CHECKPOINTER) is not saver:
            where = where[AROUND]
        if where.get(CHECKPOINTER) is saver and where.get(DURABILITY) != "exit":
            return where[RUNTIME].execution_info, where["checkpoint_map"]
    return None


def is_in_a_separate_graph() -> bool:
    return AROUND in configurable()


def namespace() -> str:
    return str(configurable().get("checkpoint_ns", ""))


def root_checkpoint_id(of: RunnableConfig) -> str:
    """That of the root graph's step."""
    return str(of.get("configurable", {}).get("checkpoint_map", {}).get("", ""))


def as_langgraph_sees(given: RunnableConfig | None) -> RunnableConfig:
    """With all that it inherits from this context, but no default that would override a graph's own."""
    whole: RunnableConfig = _ensure_config(given)
    if not any((one or {}).get("recursion_limit") for one in (given, var_child_runnable_config.get())):
        del whole["recursion_limit"]
    return whole


def is_of_a_task(of: RunnableConfig) -> bool:
    return SCRATCHPAD in of["configurable"]


def next_subgraph_number(where: dict[str, Any]) -> int:
    return int(where[SCRATCHPAD].subgraph_counter())


def context_in(where: dict[str, Any]) -> Any:
    return where[RUNTIME].context


def keep_answers() -> None:
    """LangGraph saves an answer only once `interrupt()` has taken it. This task is about to stop short of that."""
    where = configurable()
    if SCRATCHPAD in where and where[SCRATCHPAD].resume:
        where[SEND]([(RESUME, where[SCRATCHPAD].resume)])


def forget_bare_answer() -> None:
    """LangGraph keeps a `Command(resume=value)` until its step ends, and gives it again to a later question."""
    where = configurable()
    root = {"thread_id": where["thread_id"], "checkpoint_ns": "", "checkpoint_id": where["checkpoint_map"][""]}
    where[CHECKPOINTER].put_writes({"configurable": root}, [(RESUME, None)], _NO_TASK)


def skip_answer() -> bool:
    """Pass over the running task's next answer, which has been used. True if the task had lost it in a crash."""
    where = configurable()
    scratchpad = where[SCRATCHPAD]
    was_lost: bool = scratchpad.interrupt_counter() >= len(scratchpad.resume)
    if was_lost:
        scratchpad.resume.append(scratchpad.get_null_resume(True))
    where[SEND]([(RESUME, scratchpad.resume)])
    return was_lost


def _config_at_start() -> RunnableConfig | None:
    run = cast(_HookedRun | None, current_run())
    return run.config_at_start if run else None


def _saver_in(config: RunnableConfig) -> object:
    return config.get("configurable", {}).get(CHECKPOINTER)
