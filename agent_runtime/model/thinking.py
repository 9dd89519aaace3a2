"""A model's thinking is sent back only while it still binds.

Claude refuses a thinking block if the system prompt, the tools or an earlier message have changed since it was made.
So each reply notes a digest of the request that it answered.
"""

import hashlib
import json
import re
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage

from agent_runtime.model.providers import Provider

REQUEST_DIGEST = "request_digest"  # In a reply's metadata.

_BLOCKS = ("thinking", "redacted_thinking", "reasoning_content", "reasoning")
# These check nothing before a block, and may refuse a turn whose thinking is gone.
_OLDER_CLAUDE = re.compile(r"claude-(3|[a-z]+-4)")


def is_bound(model: BaseChatModel, provider: Provider) -> bool:
    name = str(getattr(model, "model_id", None) or getattr(model, "model", ""))
    return provider in (Provider.ANTHROPIC, Provider.BEDROCK) and "claude" in name and not _OLDER_CLAUDE.search(name)


def still_bound(opening: Any, messages: list[AnyMessage]) -> tuple[list[AnyMessage], str]:
    """The messages with only the thinking that binds, and the request's digest. `opening` is its prompt and tools."""
    digest = hashlib.blake2b(_as_bytes(opening), digest_size=8)
    kept = []
    for message in messages:
        if message.response_metadata.get(REQUEST_DIGEST) not in (None, digest.hexdigest()):
            message = left_out(message)
        calls = getattr(message, "tool_calls", None)
        digest.update(_as_bytes([message.type, as_read(message.content), calls]))
        kept.append(message)
    return kept, digest.hexdigest()


def as_read(content: str | list[Any]) -> list[Any]:
    """Without the marks for a prompt cache, which may move from one request to the next."""
    if isinstance(content, str):
        content = [content]
    blocks = []
    for block in content:
        if isinstance(block, str):
            block = {"type": "text", "text": block}
        if "cachePoint" not in block:
            blocks.append({key: value for key, value in block.items() if key != "cache_control"})
    return blocks


def left_out(message: AnyMessage) -> AnyMessage:
    if not isinstance(message, AIMessage) or not any(map(_is_thinking, message.content)):
        return message
    content = [_untied(block) for block in message.content if not _is_thinking(block)]
    return message.model_copy(update={"content": content})


def without_orphans(message: AIMessage) -> AIMessage:
    """The Responses API takes a reasoning item only with the item that followed it. The first release lost some."""
    if isinstance(message.content, list) and message.content and _is_thinking(message.content[-1]):
        content = list(message.content)
        while content and _is_thinking(content[-1]):
            content.pop()
        return message.model_copy(update={"content": content})
    return message


def _is_thinking(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") in _BLOCKS


def _untied(block: Any) -> Any:
    """The Responses API would ask for the reasoning of an item that it knows by its id."""
    if isinstance(block, dict) and block.get("type") in ("text", "function_call"):
        return {key: value for key, value in block.items() if key != "id"}
    return block


def _as_bytes(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, default=str).encode()
