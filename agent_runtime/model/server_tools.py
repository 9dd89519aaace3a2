"""Claude's own tools, whose call may stand in one reply and its result in the next. It refuses either one alone."""

from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

_CALLS = ("server_tool_use", "mcp_tool_use", "server_tool_call")


def in_pairs(messages: list[AnyMessage]) -> list[AnyMessage]:
    """Without those that have lost their other half. The newest reply's calls are still to be answered."""
    blocks = [block for message in messages for block in _blocks_of(message)]
    called = {block.get("id") for block in blocks if block.get("type") in _CALLS}
    answered = set(filter(None, map(_call_answered_by, blocks)))
    if called == answered:
        return messages
    newest = next(message for message in reversed(messages) if not isinstance(message, ToolMessage))
    answered.update(block.get("id") for block in _blocks_of(newest) if block.get("type") in _CALLS)
    return [_without(message, called ^ answered) for message in messages]


def as_first_sent_back(message: AnyMessage) -> AnyMessage:
    """LangChain strips a paused reply's closing space while it is the last message. It must not come back later."""
    if message.response_metadata.get("stop_reason") != "pause_turn" or not message.content:
        return message
    if isinstance(message.content, str):
        return message.model_copy(update={"content": message.content.rstrip()})
    *blocks, last = message.content
    if isinstance(last, str):
        last = last.rstrip()
    elif last.get("type") == "text":
        last = last | {"text": last["text"].rstrip()}
    return message.model_copy(update={"content": [*blocks, last]})


def _blocks_of(message: AnyMessage) -> list[dict[str, Any]]:
    if not isinstance(message, AIMessage) or isinstance(message.content, str):
        return []
    return [block for block in message.content if isinstance(block, dict)]


def _call_answered_by(block: dict[str, Any]) -> Any:
    if str(block.get("type")).endswith("_tool_result"):
        return block.get("tool_use_id") or block.get("tool_call_id")
    return None


def _without(message: AnyMessage, ids: set[Any]) -> AnyMessage:
    lone = [block for block in _blocks_of(message) if (_call_answered_by(block) or block.get("id")) in ids]
    if not lone:
        return message
    return message.model_copy(update={"content": [block for block in message.content if block not in lone]})
