"""One step of an agent's model: what it is shown, trying again, and what is kept of its reply."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolCallChunk
from langgraph.errors import GraphBubbleUp, GraphDrained

from agent_runtime.context import failures, run_context
from agent_runtime.errors import Abandoned, Failure
from agent_runtime.journal import excerpts
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.model import openai_replies, provider_errors, replies, trimming
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.calling.drivers import Driver, GaveUp
from agent_runtime.registry.calling.structured import RegistryTool
from agent_runtime.registry.definition import roles, templates, wire
from agent_runtime.registry.definition.holders import usable_by
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.toolkit import guidelines_for

Handler = Callable[[ModelRequest[Any]], Any]

MAX_BAD_REPLIES = 3

_NUDGE = "Your last reply was empty. Reply with an answer, or with a tool call."


@dataclass(frozen=True, slots=True)
class ModelSettings:
    max_steps: int
    message_limit: int | None
    token_limit: int | None


class ModelCalls:
    """The model calls of one execution."""

    def __init__(self, settings: ModelSettings, registry: ToolRegistry) -> None:
        self._registry = registry
        self._settings = settings
        self._steps = 0
        self._bad_replies = 0
        self._call_ids: set[str] | None = None
        self._has_excerpts = False

    async def make(
        self, journal: RunJournal, request: ModelRequest[Any], handler: Handler, driver: Driver
    ) -> ModelResponse[Any]:
        try:
            return await self._make(journal, request, handler, driver)
        except GraphDrained as stop:  # Middleware that catches every Exception must not turn a stop into an answer.
            await journal.book.scopes.wait_for_checkpoint(driver)
            journal.book.hold(journal.book.scopes.current(), stop)

    async def _make(
        self, journal: RunJournal, request: ModelRequest[Any], handler: Handler, driver: Driver
    ) -> ModelResponse[Any]:
        if self._call_ids is None:
            history = request.state["messages"]
            self._call_ids = _call_ids_in(history)
            self._has_excerpts = any(map(excerpts.offers_more, history))
        known = {getattr(tool, "name", None) for tool in request.tools}
        request = self._as_shown(journal, request)
        while True:
            if self._steps >= self._settings.max_steps:
                raise GraphDrained(failures.out_of_steps(self._settings.max_steps))
            self._steps += 1
            response, fragments = await self._send(journal, request, handler, driver)
            reply = replies.clean(response, fragments, self._call_ids, known)
            if reply.fault:
                self._bad_replies += 1
            else:
                self._bad_replies = 0
            if self._bad_replies >= MAX_BAD_REPLIES:
                self._bad_replies = 0
                raise Failure(f"The model gave {MAX_BAD_REPLIES} unusable replies in a row. The last: {reply.fault}")
            if not reply.is_empty:
                return reply.response
            # Told in this request only: providers refuse a history that holds an empty message.
            empty = AIMessage("(no reply)", response_metadata=reply.response.result[0].response_metadata)
            request = request.override(messages=[*request.messages, empty, HumanMessage(_NUDGE)])

    def _as_shown(self, journal: RunJournal, request: ModelRequest[Any]) -> ModelRequest[Any]:
        tools = self._offered_tools(journal, request.tools)
        guidelines = guidelines_for(usable_by(journal.lease.role, self._registry))
        model = openai_replies.tolerant(request.model)
        messages = trimming.trim(request.messages, self._settings.message_limit, self._settings.token_limit)
        if model is not request.model:
            messages = openai_replies.text_results(model, messages)
        else:
            tools = [_as_schema(tool) for tool in tools]
        return request.override(
            model=model,
            tools=tools,
            system_message=_filled(_with_guidelines(request.system_message, guidelines), journal.book.variables),
            messages=messages,
        )

    def _offered_tools(self, journal: RunJournal, tools: list[Any]) -> list[Any]:
        """Those that the role may use. The tool that reads past an excerpt is offered only once there is one."""
        has_excerpts = self._has_excerpts or journal.made_excerpt

        def is_offered(tool: Any) -> bool:
            if not isinstance(tool, RegistryTool):
                return True
            if tool.name == excerpts.READ_TOOL and not has_excerpts:
                return False
            return roles.allows(journal.lease.role, tool.definition.role)

        return [tool for tool in tools if is_offered(tool)]

    async def _send(
        self, journal: RunJournal, request: ModelRequest[Any], handler: Handler, driver: Driver
    ) -> tuple[ModelResponse[Any], list[ToolCallChunk]]:
        tries = 0
        while True:
            journal.control.check()
            fragments: list[ToolCallChunk] = []
            with run_context.changed(fragments=fragments):
                # A stop does not wait for a model: asking again later loses nothing.
                give_up = [journal.control.stopping, *driver.give_up]
                sent = await driver.call(partial(handler, request), is_async=driver.loop is not None, give_up=give_up)
            try:
                return sent.result(), fragments
            except GaveUp:
                journal.control.check()
                raise Abandoned from None
            except GraphBubbleUp:
                raise
            except Exception as error:
                tries += 1
                pause = provider_errors.pause_before_retry(error, tries)
                if pause is None:
                    failures.explain(error, provider_errors.in_words(error, tries, request.model))
                    raise  # As it is, for middleware that falls back or summarises on some kinds of error.
            await journal.control.pause(driver, pause)


def _call_ids_in(history: list[AnyMessage]) -> set[str]:
    ids: set[str] = set()
    for message in history:
        if isinstance(message, AIMessage):
            ids.update(call["id"] or "" for call in message.tool_calls)
    return ids


def _as_schema(tool: Any) -> Any:
    if isinstance(tool, RegistryTool) and not tool.extras:
        return wire.for_model(tool.definition)
    return tool


def _with_guidelines(prompt: SystemMessage | None, guidelines: str) -> SystemMessage | None:
    if not guidelines:
        return prompt
    if prompt is None:
        return SystemMessage(guidelines)
    if isinstance(prompt.content, str):
        return prompt.model_copy(update={"content": f"{prompt.content}\n\n{guidelines}"})
    return prompt.model_copy(update={"content": [*prompt.content, {"type": "text", "text": guidelines}]})


def _filled(prompt: SystemMessage | None, variables: dict[str, Any]) -> SystemMessage | None:
    if prompt is None or "{{" not in prompt.text:
        return prompt

    def fill(part: Any) -> Any:
        if isinstance(part, dict) and "text" in part:
            return part | {"text": fill(part["text"])}
        if isinstance(part, str):
            return templates.fill(part, variables, env=False)
        return part

    try:
        if isinstance(prompt.content, str):
            content = fill(prompt.content)
        else:
            content = [fill(part) for part in prompt.content]
    except ToolError as error:
        raise Failure(f"The system prompt cannot be filled in. {error}") from None
    return prompt.model_copy(update={"content": content})
