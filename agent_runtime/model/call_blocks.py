"""A reply holds each call twice: as LangChain's `tool_calls`, and in the provider's own form. They must agree."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, ToolCall

_WITH_ARGS = ("tool_call", "tool_call_chunk", "invalid_tool_call")
_CALL_BLOCKS = ("tool_use", "function_call", *_WITH_ARGS)
_BY_CALL_ID = ("__gemini_function_call_thought_signatures__", "__openai_function_call_ids__")


def with_calls(message: AIMessage, old_ids: Sequence[str | None], calls: list[ToolCall]) -> AIMessage:
    """A copy in which each call takes the place of the one that had its old id.

    The provider's own form is changed and not dropped, since a signature or a reasoning item may be tied to it.
    """
    if calls == message.tool_calls and not message.invalid_tool_calls:
        return message
    unplaced = list(zip(old_ids, calls, strict=True))
    extra = {
        key: value for key, value in message.additional_kwargs.items() if key not in ("tool_calls", "function_call")
    }
    for key in extra.keys() & _BY_CALL_ID:
        extra[key] = {call["id"]: extra[key][old_id] for old_id, call in unplaced if old_id in extra[key]}
    content = message.content
    if isinstance(content, list):
        content = [new for block in content for new in _replaced(block, unplaced)]
    update = {"content": content, "additional_kwargs": extra, "tool_calls": calls, "invalid_tool_calls": []}
    return message.model_copy(update=update)


def _replaced(block: Any, unplaced: list[tuple[str | None, ToolCall]]) -> list[Any]:
    if not isinstance(block, dict) or block.get("type") not in _CALL_BLOCKS:
        return [block]
    for at, (old_id, call) in enumerate(unplaced):
        if old_id == block.get("call_id", block.get("id")):
            del unplaced[at]
            return [_as_block(call, block)]
    return []


def _as_block(call: ToolCall, old: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in old.items() if key not in ("partial_json", "status", "error")}
    if old["type"] == "function_call":  # Its `id` is that of the item, which the reasoning before it needs.
        return kept | {"call_id": call["id"], "name": call["name"], "arguments": json.dumps(call["args"])}
    if old["type"] == "tool_use":
        return kept | {"id": call["id"], "name": call["name"], "input": call["args"]}
    return kept | {"type": "tool_call", "id": call["id"], "name": call["name"], "args": call["args"]}
