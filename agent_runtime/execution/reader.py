"""Reading LangGraph's stream, to learn how a pass over the graph ends."""

from dataclasses import dataclass, field
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler, BaseCallbackManager
from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from agent_runtime.checkpointers.runs.states import AT_A_BREAKPOINT
from agent_runtime.compat.running_task import INTERRUPT
from agent_runtime.execution.progress import Emit, Progress, SubAgents


@dataclass(slots=True)
class Pass:
    """How one pass over the graph ended."""

    state: Any = None
    paused: bool = False
    interrupts: list[Interrupt[Any]] = field(default_factory=list)
    reason: str = AT_A_BREAKPOINT  # If it has paused, and waits for nothing.
    is_held_up: bool = False  # From now on a task may report work that is not saved. See `RunSaver.hold`.
    saved_state: Any = None  # The last one before that.

    def take(self, mode: str, data: Any) -> None:
        """A chunk of the root graph."""
        if mode == "values":
            self.state = data
            if not self.is_held_up:
                self.saved_state = data
        elif mode == "updates" and isinstance(data, dict) and INTERRUPT in data:
            self.paused = True
            self.interrupts += data[INTERRUPT]


class Reader:
    """With `emit`, what nodes and tools write to the custom stream is passed on."""

    def __init__(
        self,
        config: RunnableConfig,
        options: dict[str, Any],
        emit: Emit | None = None,
        sub_agents: SubAgents | None = None,
    ) -> None:
        self._config = config
        self._options = options
        self._emit = emit
        self._sub_agents = sub_agents or SubAgents()

    def begin_pass(self) -> dict[str, Any]:
        """The arguments for the graph's `stream`."""
        arguments = {"config": self._next_config(), "stream_mode": ["values", "updates"], **self._options}
        if self._emit is None:
            return arguments
        return arguments | {"stream_mode": ["values", "updates", "custom"], "subgraphs": True}

    async def take(self, chunk: Any, ended: Pass) -> None:
        if self._emit is None:
            ended.take(*chunk)
            return
        namespace, mode, data = chunk
        if mode == "custom":
            self._emit(Progress("custom", data=data, agent=self._sub_agents.name_of(namespace)))
        elif not namespace:
            ended.take(mode, data)

    def forget_unsaved(self, ended: Pass) -> None:
        """A task went on past a call that was held up, so what it has reported did not happen."""
        ended.state = ended.saved_state

    def _next_config(self) -> RunnableConfig:
        """A trace's id, and an earlier checkpoint to start from, are for the first pass alone."""
        config, self._config = self._config, without_start(self._config)
        return config


def without_start(config: RunnableConfig) -> RunnableConfig:
    rest = config.copy()
    rest.pop("run_id", None)
    where = {key: value for key, value in config["configurable"].items() if not key.startswith("checkpoint_")}
    return {**rest, "configurable": where}


def with_callbacks(config: RunnableConfig, ours: list[BaseCallbackHandler]) -> RunnableConfig:
    given = config.get("callbacks")
    if not isinstance(given, BaseCallbackManager):
        return {**config, "callbacks": [*ours, *(given or ())]}
    manager = given.copy()
    for handler in ours:
        manager.add_handler(handler, inherit=True)
    return {**config, "callbacks": manager}
