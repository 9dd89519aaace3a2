"""One step of an agent's model: what it is shown, trying again, and what is kept of its reply."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolCallChunk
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
            self._call_ids = {call["id"] or "" for m in history if isinstance(m, AIMessage) for call in m.tool_calls}
            self._has_excerpts = any(map(excerpts.offers_more, history))
        known = {getattr(tool, "name", None) for tool in request.tools}
        request = self._as_shown(journal, request)
        while True:
            if self._steps >= self._settings.max_steps:
                raise GraphDrained(failures.out_of_steps(self._settings.max_steps))
            self._steps += 1
            response, fragments = await self._send(journal, request, handler, driver)
            reply = replies.clean(response, fragments, self._call_ids, known)
            self._bad_replies = self._bad_replies + 1 if reply.fault else 0
            if self._bad_replies >= MAX_BAD_REPLIES:
                self._bad_replies = 0
                raise Failure(f"The model gave {MAX_BAD_REPLIES} unusable replies in a row. The last: {reply.fault}")
            if not reply.is_empty:
                return reply.response
            # Told in this request only: providers refuse a history that holds an empty message.
            empty = AIMessage("(no reply)", response_metadata=reply.response.result[0].response_metadata)
            request = request.override(messages=[*request.messages, empty, HumanMessage(_NUDGE)])

    def _as_shown(self, journal: RunJournal, request: ModelRequest[Any]) -> ModelRequest[Any]:
        hidden = None if self._has_excerpts or journal.made_excerpt else excerpts.READ_TOOL
        tools = [
            tool
            for tool in request.tools
            if not isinstance(tool, RegistryTool)
            or (tool.name != hidden and roles.allows(journal.lease.role, tool.definition.role))
        ]
        guidelines = guidelines_for(usable_by(journal.lease.role, self._registry))
        model = openai_replies.tolerant(request.model)
        messages = trimming.trim(request.messages, self._settings.message_limit, self._settings.token_limit)
        if model is not request.model:
            messages = openai_replies.text_results(model, messages)
        else:
            tools = [wire.for_model(t.definition) if isinstance(t, RegistryTool) and not t.extras else t for t in tools]
        return request.override(
            model=model,
            tools=tools,
            system_message=_filled(_with_guidelines(request.system_message, guidelines), journal.book.variables),
            messages=messages,
        )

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
                if (pause := provider_errors.pause_before_retry(error, tries)) is None:
                    failures.explain(error, provider_errors.in_words(error, tries, request.model))
                    raise  # As it is, for middleware that falls back or summarises on some kinds of error.
            await journal.control.pause(driver, pause)


def _with_guidelines(prompt: SystemMessage | None, guidelines: str) -> SystemMessage | None:
    if prompt is None or not guidelines:
        return SystemMessage(guidelines) if guidelines else prompt
    old = prompt.content
    new = f"{old}\n\n{guidelines}" if isinstance(old, str) else [*old, {"type": "text", "text": guidelines}]
    return prompt.model_copy(update={"content": new})


def _filled(prompt: SystemMessage | None, variables: dict[str, Any]) -> SystemMessage | None:
    if prompt is None or "{{" not in prompt.text:
        return prompt

    def fill(part: Any) -> Any:
        if isinstance(part, dict) and "text" in part:
            return part | {"text": fill(part["text"])}
        return templates.fill(part, variables, env=False) if isinstance(part, str) else part

    try:
        content = fill(prompt.content) if isinstance(prompt.content, str) else list(map(fill, prompt.content))
    except ToolError as error:
        raise Failure(f"The system prompt cannot be filled in. {error}") from None
    return prompt.model_copy(update={"content": content})
