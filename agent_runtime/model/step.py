"""One step of an agent's model: what it is shown, and asking until there is a reply that can stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage, SystemMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp, GraphDrained

from agent_runtime.context import failures
from agent_runtime.errors import Failure
from agent_runtime.journal import excerpts
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.model import endings, replies, requests, trimming, verdicts
from agent_runtime.model.endings import Ending
from agent_runtime.model.providers import Provider
from agent_runtime.model.sending import Handler, Sender
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.calling.drivers import Driver
from agent_runtime.registry.calling.structured import RegistryTool
from agent_runtime.registry.definition import roles, templates
from agent_runtime.registry.definition.holders import usable_by
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.toolkit import guidelines_for

MAX_BAD_REPLIES = 3


@dataclass(frozen=True, slots=True)
class ModelSettings:
    max_steps: int
    message_limit: int | None
    token_limit: int | None
    middleware: Sequence[Any]


class _Exchange:
    """What has been said in one step, before its last reply."""

    def __init__(self, request: ModelRequest[Any]) -> None:
        self.request = request
        self.paused: list[AnyMessage] = []  # The parts of a turn that the provider paused. They are saved too.
        self.silence: ModelResponse[Any] | None = None  # An empty reply that stands if no better one comes.
        self._askings: list[list[str]] = []
        self._unsaved: list[AnyMessage] = []

    def next_request(self) -> ModelRequest[Any]:
        if not self.paused and not self._unsaved:
            return self.request
        return self.request.override(messages=[*self.request.messages, *self.paused, *self._unsaved])

    def noted(self, message: AIMessage, notes: dict[str, Any]) -> AIMessage:
        if self._askings:
            notes = notes | {requests.ASKED_AGAIN: list(self._askings)}
        return replies.with_notes(message, notes)

    def go_on_from(self, paused: AIMessage) -> None:
        self.paused.append(paused)
        self._askings, self._unsaved = [], []

    def tell(self, told: str, message: AIMessage, provider: Provider) -> None:
        said, answer = requests.asking(message.text, told)
        if provider is Provider.OTHER:  # A scripted model finds its place by its own notes.
            said.response_metadata = message.response_metadata
        self._askings.append([str(message.text), told])
        self._unsaved += [said, answer]


class ModelCalls:
    """The model calls of one execution."""

    def __init__(self, settings: ModelSettings, registry: ToolRegistry) -> None:
        self._registry = registry
        self._settings = settings
        self._steps = 0
        self._bad_replies = 0
        self._used_ids: set[str] | None = None

    async def make(
        self, journal: RunJournal, request: ModelRequest[Any], handler: Handler, driver: Driver
    ) -> ModelResponse[Any]:
        exchange = _Exchange(self._as_shown(journal, request))
        sender = Sender(journal, handler, driver, self._settings.middleware)
        known = {getattr(tool, "name", None) for tool in request.tools}
        try:
            response = None
            while response is None:
                if journal.spending.may_be_used_up():
                    await _check_budget(journal, driver)
                response = await self._ask(sender, exchange, known)
            return response
        except GraphDrained as stop:  # Middleware that catches every Exception must not turn a stop into an answer.
            await journal.book.scopes.wait_for_checkpoint(driver)
            journal.book.hold(journal.book.scopes.current(), stop)
        except GraphBubbleUp:
            raise
        except Exception:
            self._bad_replies = 0
            if exchange.silence is None:
                raise
            return exchange.silence

    async def _ask(self, sender: Sender, exchange: _Exchange, known: set[str | None]) -> ModelResponse[Any] | None:
        """None if the model is to be asked again."""
        request = exchange.request
        if self._steps >= self._settings.max_steps:
            raise GraphDrained(failures.out_of_steps(self._settings.max_steps))
        self._steps += 1
        if self._used_ids is None:
            self._used_ids = _ids_in(request.state["messages"])
        received = await sender.send(exchange.next_request())
        exchange.silence = None
        reply = replies.clean(received.response, received.fragments, self._used_ids, known, received.sent.names)
        message = exchange.noted(reply.message, received.sent.notes)
        ending = endings.ending_of(message)
        verdicts.raise_if_hopeless(message, ending)
        if ending is Ending.PAUSED and not message.tool_calls:
            exchange.go_on_from(message)
            return None
        response = ModelResponse([*exchange.paused, message, *reply.results], reply.structured)
        objection = verdicts.objection_to(reply, ending, known, request.response_format, received.error)
        if objection is None:
            self._count(reply.fault)
            return response
        if objection is verdicts.EMPTY and request.response_format is None and verdicts.is_work_done(request.messages):
            exchange.silence = response
        self._count(objection.fault)
        if objection.told:
            exchange.tell(objection.told, reply.message, received.sent.names.provider)
        elif self._bad_replies == MAX_BAD_REPLIES - 1:  # Some servers never say how a stream has ended.
            exchange.request = request.override(model=_without_streaming(request.model))
        return None

    def _count(self, fault: str | None) -> None:
        if fault is None:
            self._bad_replies = 0
            return
        self._bad_replies += 1
        if self._bad_replies >= MAX_BAD_REPLIES:
            raise Failure(f"The model gave {MAX_BAD_REPLIES} unusable replies in a row. The last: {fault}")

    def _as_shown(self, journal: RunJournal, request: ModelRequest[Any]) -> ModelRequest[Any]:
        guidelines = guidelines_for(usable_by(journal.lease.role, self._registry))
        return request.override(
            tools=_offered(request.tools, journal.lease.role),
            system_message=_filled(_with_guidelines(request.system_message, guidelines), journal.book.variables),
            messages=trimming.trim(request.messages, self._settings.message_limit, self._settings.token_limit),
        )


async def _check_budget(journal: RunJournal, driver: Driver) -> None:
    await journal.book.scopes.wait_for_checkpoint(driver)
    with journal.control.fatal_errors():
        await journal.book.off_loop(driver, journal.spending.check, journal.book)


def _without_streaming(model: BaseChatModel) -> BaseChatModel:
    settings = {"disable_streaming": True}
    if getattr(model, "streaming", False):
        settings["streaming"] = False
    return model.model_copy(update=settings)


def _offered(tools: list[Any], role: str) -> list[Any]:
    """Those that the role may use. Only beside another tool is there any need to read past an excerpt."""
    usable = [tool for tool in tools if not isinstance(tool, RegistryTool) or roles.allows(role, tool.definition.role)]
    if any(isinstance(tool, BaseTool) and tool.name != excerpts.READ_TOOL for tool in usable):
        return usable
    return [tool for tool in usable if not isinstance(tool, BaseTool)]


def _ids_in(history: list[AnyMessage]) -> set[str]:
    ids: set[str] = set()
    for message in history:
        if isinstance(message, AIMessage):
            ids.update([message.id or "", *(call["id"] or "" for call in message.tool_calls)])
    return ids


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
