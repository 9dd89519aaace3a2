"""A request in the form that its provider accepts. Each one begins with the one before it, wherever that can be."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from langchain.agents.middleware import ModelRequest
from langchain.agents.structured_output import ToolStrategy
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langchain_core.tools import BaseTool

from agent_runtime.model import content, openai_replies, providers, remedies, server_tools, thinking, tool_forms
from agent_runtime.model.names import Names
from agent_runtime.model.providers import Provider
from agent_runtime.model.remedies import Remedy

ASKED_AGAIN = "asked_again"  # In a reply's metadata: what the model had said before it, and was told, in pairs.


@dataclass(frozen=True, slots=True)
class Sendable:
    request: ModelRequest[Any]
    names: Names
    notes: dict[str, Any]  # For the metadata of its reply.


def sendable(request: ModelRequest[Any], newest: Collection[Remedy], max_result_chars: int) -> Sendable:
    provider = providers.provider_of(request.model, request.tools, request.model_settings)
    names = Names(provider)
    has_format = request.response_format is not None and not isinstance(request.response_format, ToolStrategy)
    is_strict = provider is Provider.CHAT_COMPLETIONS and has_format
    if provider in providers.OPENAI and request.model_settings.get("strict"):
        is_strict = True
    tools = tool_forms.forms_of(request.tools, names, is_strict=is_strict)
    prompt = request.system_message and content.sendable(request.system_message, Provider.OTHER)
    messages = _with_askings(remedies.applied(request.messages, newest, max_result_chars))
    if provider is Provider.ANTHROPIC:
        messages = server_tools.in_pairs([server_tools.as_first_sent_back(message) for message in messages])
    messages = names.as_sent([content.sendable(message, provider) for message in messages])
    notes: dict[str, Any] = {}
    if newest:
        notes[remedies.REMEDIES] = sorted(map(str, newest))
    if thinking.is_bound(request.model, provider):
        opening = [thinking.as_read(prompt.content if prompt else ""), [_as_read(tool) for tool in tools]]
        messages, notes[thinking.REQUEST_DIGEST] = thinking.still_bound(opening, messages)
    model = request.model
    if provider in providers.OPENAI:
        model = openai_replies.tolerant(model)
    return Sendable(request.override(model=model, tools=tools, system_message=prompt, messages=messages), names, notes)


def asking(said: str, told: str) -> list[AnyMessage]:
    return [AIMessage(said.strip() or content.NO_REPLY), HumanMessage(told)]


def _with_askings(messages: list[AnyMessage]) -> list[AnyMessage]:
    """They are no part of the conversation that people read, but the model has seen them."""
    shown: list[AnyMessage] = []
    for message in messages:
        for said, told in message.response_metadata.get(ASKED_AGAIN, ()):
            shown += asking(said, told)
        shown.append(message)
    return shown


def _as_read(tool: Any) -> Any:
    if isinstance(tool, BaseTool):
        return [tool.name, tool.description, tool.args]
    return tool
