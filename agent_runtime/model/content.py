"""A message as it can be sent: with no block or character that its provider refuses. What is stored stays as it is."""

from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from agent_runtime.model import media, thinking
from agent_runtime.model.providers import REPLIES_OF, Provider
from agent_runtime.registry.schema import results

M = TypeVar("M", bound=BaseMessage)

NO_REPLY = "(no reply)"

# Beside text and media. Any other dict in a result is data.
_RESULT_BLOCKS = {
    Provider.RESPONSES: (
        "computer_call_output",
        "custom_tool_call_output",
        "input_file",
        "input_image",
        "input_text",
        "non_standard",
    ),
    Provider.ANTHROPIC: ("search_result", "text-plain", "tool_reference", "tool_result"),
    Provider.BEDROCK: ("json", "non_standard", "search_result"),
}


def sendable(message: M, provider: Provider) -> M:
    content = message.content
    if type(content) is str and content.isascii() and content[:1] > " ":  # Nearly every message.
        return message
    if provider is not Provider.OTHER:
        if isinstance(message, AIMessage):
            message = _as_reply(message, provider)  # type: ignore[assignment]
        elif isinstance(content, list):
            message = message.model_copy(update={"content": _blocks(message, provider)})
        if not has_content(message):
            message = _with_placeholder(message)
    content = whole_characters(message.content)
    if content == message.content:
        return message
    return message.model_copy(update={"content": content})


def whole_characters(value: Any) -> Any:
    """Half an emoji cannot be encoded, so every request that held it would fail."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list):
        return [whole_characters(item) for item in value]
    if isinstance(value, dict):
        return {whole_characters(key): whole_characters(item) for key, item in value.items()}
    return value


def has_content(message: BaseMessage) -> bool:
    if getattr(message, "tool_calls", None) or message.text.strip() or "audio" in message.additional_kwargs:
        return True
    if not isinstance(message, AIMessage):
        return any(isinstance(block, dict) and block.get("type") != "text" for block in message.content)
    return any(block["type"] not in ("text", "reasoning", "non_standard") for block in message.content_blocks)


def _as_reply(message: AIMessage, provider: Provider) -> AIMessage:
    if isinstance(message.content, str):
        return message
    can_read = REPLIES_OF.get(message.response_metadata.get("model_provider", ""), [provider])
    if provider not in can_read or provider is Provider.CHAT_COMPLETIONS:
        # It is from before a fallback or a change of model. Only its text and its calls mean anything here.
        metadata = {key: value for key, value in message.response_metadata.items() if key != "output_version"}
        return message.model_copy(update={"content": str(message.text), "response_metadata": metadata})
    if provider is Provider.RESPONSES:
        return thinking.without_orphans(message)
    if "" in message.content:  # LangChain leaves it in a stream that it has added up, and would send it as a block.
        return message.model_copy(update={"content": [block for block in message.content if block != ""]})
    return message


def _with_placeholder(message: M) -> M:
    if isinstance(message, ToolMessage) and message.status != "error":
        return message.model_copy(update={"content": ""})
    text = NO_REPLY if isinstance(message, AIMessage) else "(empty)"
    if isinstance(message.content, str):
        return message.model_copy(update={"content": text})
    return message.model_copy(update={"content": [{"type": "text", "text": text}]})


def _blocks(message: BaseMessage, provider: Provider) -> str | list[Any]:
    if not isinstance(message, ToolMessage):
        return [media.for_provider(block, provider) if media.is_medium(block) else block for block in message.content]
    blocks = [_result_block(block, provider) for block in message.content]
    if provider is Provider.CHAT_COMPLETIONS:
        return results.text_of_blocks(blocks)
    return blocks


def _result_block(block: Any, provider: Provider) -> dict[str, Any]:
    if media.is_medium(block) and provider is Provider.CHAT_COMPLETIONS:  # It takes only text from a tool.
        return media.left_out(block)
    if media.is_medium(block):
        return media.for_provider(block, provider)
    if isinstance(block, dict) and block.get("type") == "text" and isinstance(block.get("text"), str):
        return {key: block[key] for key in ("type", "text", "cache_control") if key in block}
    if isinstance(block, dict) and (block.get("type") in _RESULT_BLOCKS.get(provider, ()) or "cachePoint" in block):
        return block
    return {"type": "text", "text": results.as_text(block)}
