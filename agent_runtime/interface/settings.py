"""What a client of LangGraph's server API has asked of a run. It is stored, so that any worker can carry it out."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from langgraph.types import Command, Send
from pydantic import BaseModel


@dataclass(frozen=True, slots=True)
class Settings:
    graph_id: str
    assistant_id: str
    metadata: dict[str, Any] = field(default_factory=dict)
    config: dict[str, Any] = field(default_factory=dict)
    context: dict[str, Any] | None = None
    user: dict[str, str | None] | None = None  # The name and role of a sender whose name was checked.
    stream_mode: list[str] = field(default_factory=lambda: ["values"])
    stream_subgraphs: bool = False
    is_temporary: bool = False  # Its thread was made for it, and is deleted after it.
    # These hold until the turn is over.
    interrupt_before: list[str] | str | None = None
    interrupt_after: list[str] | str | None = None
    webhook: str | None = None
    # These are of one request.
    command: dict[str, Any] | None = None
    checkpoint: dict[str, Any] | None = None
    multitask_strategy: str = "enqueue"

    def as_data(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}

    def carried_on(self, *, is_same_turn: bool) -> "Settings":
        """For a run that goes on with no request, as after a timer or a decision in the console."""
        kept = dataclasses.replace(self, command=None, checkpoint=None)
        if is_same_turn:
            return kept
        return dataclasses.replace(
            kept, metadata={}, user=None, interrupt_before=None, interrupt_after=None, webhook=None
        )

    def config_for(self, thread_id: str | None, run_id: str | None = None) -> RunnableConfig:
        ids = {"graph_id": self.graph_id, "assistant_id": self.assistant_id, "thread_id": thread_id, "run_id": run_id}
        ids = {name: value for name, value in ids.items() if value is not None}
        configurable = {**(self.context or {}), **self.config.get("configurable", {}), **ids}
        if self.user:
            configurable["langgraph_auth_user_id"] = self.user["name"]
        metadata = {**self.config.get("metadata", {}), **self.metadata, **ids}
        return {**self.config, "configurable": configurable, "metadata": metadata}  # type: ignore[typeddict-item]

    def context_for(self, graph: Pregel[Any, Any, Any, Any]) -> dict[str, Any] | None:
        """Older clients send as `configurable` what a newer graph reads from its context."""
        given = {**self.config.get("configurable", {}), **(self.context or {})}
        schema = graph.context_schema
        if schema is None:
            return self.context
        if isinstance(schema, type) and issubclass(schema, BaseModel):
            names = set(schema.model_fields)
        elif dataclasses.is_dataclass(schema):
            names = {one.name for one in dataclasses.fields(schema)}
        else:
            names = set(getattr(schema, "__annotations__", ()))
        return {name: value for name, value in given.items() if name in names}


def as_command(given: dict[str, Any]) -> Command[Any]:
    goto = [one if isinstance(one, str) else Send(one["node"], one["input"]) for one in given["goto"]]
    update = given["update"]
    if isinstance(update, list):
        update = list(map(tuple, update))
    return Command(update=update, goto=goto, resume=given["resume"])
