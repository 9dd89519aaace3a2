"""An MCP result as LangChain's content blocks, with nothing of it dropped."""

import json
from typing import Any

Block = dict[str, Any]


def blocks_of(result: Any) -> list[Block]:
    blocks = [block for part in result.content for block in _blocks(part)]
    structured = result.structured_content
    if structured is not None and not _is_said_in(blocks, structured):
        blocks.append(_text(json.dumps(structured, ensure_ascii=False)))
    return blocks


def _blocks(part: Any) -> list[Block]:
    if part.type == "text":
        return [_text(part.text)]
    if part.type in ("image", "audio"):
        return [{"type": part.type, "base64": part.data, "mime_type": part.mime_type}]
    if part.type == "resource_link":
        details = [part.title, part.description, part.mime_type]
        if part.size is not None:
            details.append(f"{part.size:,} bytes")
        return [_text("; ".join(filter(None, [f"{part.name}: {part.uri}", *details])))]
    resource = part.resource
    if hasattr(resource, "text"):
        return [_text(f"{resource.uri}:\n{resource.text}")]
    file = {"type": "file", "base64": resource.blob, "mime_type": resource.mime_type or "application/octet-stream"}
    return [_text(f"{resource.uri}:"), file]


def _text(text: str) -> Block:
    return {"type": "text", "text": text}


def _is_said_in(blocks: list[Block], structured: Any) -> bool:
    """Most servers say it twice. The official SDK wraps a bare value as `result`, and gives a list item by item."""
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    values = [structured]
    if isinstance(structured, dict) and structured.keys() == {"result"}:
        values.append(structured["result"])
    for value in values:
        if any(_says(text, value) for text in texts):
            return True
        if isinstance(value, list) and len(value) == len(texts) > 0 and all(map(_says, texts, value)):
            return True
    return False


def _says(text: str, value: Any) -> bool:
    try:
        return bool(text == value or json.loads(text) == value)
    except (ValueError, RecursionError):
        return False
