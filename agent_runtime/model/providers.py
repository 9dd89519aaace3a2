"""Whose rules a model's requests must keep, and which tools are a provider's own."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from langchain_core.language_models import BaseChatModel

from agent_runtime.compat import openai_parser


class Provider(StrEnum):
    CHAT_COMPLETIONS = "chat completions"  # OpenAI's, and those of every server that speaks its API.
    RESPONSES = "responses"
    ANTHROPIC = "anthropic"
    BEDROCK = "bedrock"
    GEMINI = "gemini"
    OTHER = "other"


OPENAI = (Provider.CHAT_COMPLETIONS, Provider.RESPONSES)

# By the `model_provider` that LangChain notes in a reply.
REPLIES_OF = {
    "openai": OPENAI,
    "anthropic": (Provider.ANTHROPIC,),
    "bedrock_converse": (Provider.BEDROCK,),
    "google_genai": (Provider.GEMINI,),
}

# By name, since their packages need not be installed.
_BY_CLASS = {
    "ChatAnthropic": Provider.ANTHROPIC,
    "ChatBedrockConverse": Provider.BEDROCK,
    "ChatGoogleGenerativeAI": Provider.GEMINI,
}

_OWN_TYPE = re.compile(
    r"\w+_\d{8}|mcp_toolset"  # Anthropic's have a date.
    r"|web_search\w*|file_search|code_interpreter|image_generation|mcp|tool_search\w*"
)
_OWN_KEYS = {
    "code_execution",
    "enterprise_web_search",
    "file_search",
    "google_maps",
    "google_search",
    "google_search_retrieval",
    "url_context",
}


def provider_of(model: BaseChatModel, tools: Sequence[Any], settings: Mapping[str, Any]) -> Provider:
    if openai_parser.is_openai(model):
        own_tools = [tool for tool in tools if isinstance(tool, dict) and "type" in tool]
        if openai_parser.uses_responses(model, {**settings, "tools": [{"type": "function"}, *own_tools]}):
            return Provider.RESPONSES
        return Provider.CHAT_COMPLETIONS
    for cls in type(model).__mro__:
        if cls.__name__ in _BY_CLASS:
            return _BY_CLASS[cls.__name__]
    return Provider.OTHER


def is_own_tool(tool: Any) -> bool:
    """Whether it is one that a provider runs itself, such as a web search, rather than a definition of ours."""
    if not isinstance(tool, dict) or "handler" in tool or "class" in tool:
        return False
    if isinstance(tool.get("type"), str):
        return bool(_OWN_TYPE.fullmatch(tool["type"]))
    if len(tool) != 1:
        return False
    ((key, options),) = tool.items()
    return key in _OWN_KEYS and isinstance(options, dict) and options.keys().isdisjoint(("handler", "class"))
