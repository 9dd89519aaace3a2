"""The agent's own middleware. It comes after the user's, so it sees exactly what goes to the model and to a tool."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool

from agent_runtime.context import run_context
from agent_runtime.journal import known_tools
from agent_runtime.journal.run_journal import RunJournal, this_journal
from agent_runtime.journal.scopes import CallRequest
from agent_runtime.model.step import ModelCalls, ModelSettings
from agent_runtime.registry import ToolRegistry, create_langgraph_tool
from agent_runtime.registry.calling.drivers import BLOCKING, Driver, run_blocking, run_on_loop
from agent_runtime.registry.calling.structured import RegistryTool, as_reply
from agent_runtime.registry.definition.definition import wire_name
from agent_runtime.registry.definition.holders import usable_by
from agent_runtime.registry.errors import suggestion


class DurableMiddleware(AgentMiddleware[Any, Any, Any]):
    def __init__(self, registry: ToolRegistry, settings: ModelSettings) -> None:
        self._registry = registry
        self._settings = settings
        self._model_calls: WeakKeyDictionary[RunJournal, ModelCalls] = WeakKeyDictionary()
        self._adopted: dict[str, tuple[BaseTool, BaseTool]] = {}

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        journal = this_journal()
        return run_blocking(self._calls_of(journal).make(journal, request, handler, BLOCKING))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        journal = this_journal()
        return await run_on_loop(partial(self._calls_of(journal).make, journal, request, handler))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        with _in_message(request):
            if request.tool is None:
                return run_blocking(self._missing(request, BLOCKING))
            return handler(self._journalled(request, request.tool))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Any]]
    ) -> Any:
        with _in_message(request):
            if request.tool is None:
                return await run_on_loop(partial(self._missing, request))
            return await handler(self._journalled(request, request.tool))

    def _calls_of(self, journal: RunJournal) -> ModelCalls:
        if journal not in self._model_calls:
            self._model_calls[journal] = ModelCalls(self._settings, self._registry)
        return self._model_calls[journal]

    def _journalled(self, request: ToolCallRequest, tool: BaseTool) -> ToolCallRequest:
        """A tool that other middleware brought goes through the journal too."""
        if isinstance(tool, RegistryTool):
            return request
        adopted = self._adopted.get(tool.name)
        if adopted is None or adopted[0] is not tool:
            keys = {"handler": tool, "role": "observer", **known_tools.policy_of(tool)}
            adopted = self._adopted[tool.name] = tool, create_langgraph_tool(keys)
        return request.override(tool=adopted[1])

    async def _missing(self, request: ToolCallRequest, driver: Driver) -> Any:
        journal, call = this_journal(), request.tool_call
        usable = [definition.wire_name for definition in usable_by(journal.lease.role, self._registry)]
        why = f"There is no tool {call['name']!r}. {suggestion(call['name'], usable)}"
        answer = await journal.serve_missing(CallRequest(call["name"], call["args"], call["id"], False), why, driver)
        return as_reply(answer, wire_name(call["name"]), call["id"] or "")


@contextmanager
def _in_message(request: ToolCallRequest) -> Iterator[None]:
    """Make the call's place in the model's message its scope."""
    journal = this_journal()
    place = journal.book.scopes.place()
    message = next((m for m in reversed(request.state["messages"]) if isinstance(m, AIMessage)), None)
    if message is not None:
        ids = [call["id"] for call in message.tool_calls]
        if ids.count(request.runtime.tool_call_id) == 1:
            position = ids.index(request.runtime.tool_call_id)
            place = replace(place, name=f"{journal.lease.turn} {message.id} {position}", in_message=True)
    with run_context.changed(place=place):
        yield
