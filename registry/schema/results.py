"""A handler's result, as a model reads it."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from agent_runtime.registry.schema import frames

_BLOCKS = ("text", "image", "image_url", "audio", "file")
_TEXT_BLOCK_KEYS = {"type", "text", "id", "annotations", "extras", "cache_control"}


def as_text(result: Any) -> str:
    """Text as it is, and anything else as JSON."""
    if not isinstance(result, str):
        try:
            text = to_json(result, fallback=stand_in, bytes_mode="base64", inf_nan_mode="strings").decode()
            is_one_string = text.startswith('"')
            result = json.loads(text) if is_one_string else text
        except (ValueError, RecursionError):
            result = describe(result)
    return str(result).encode(errors="replace").decode()  # A lone surrogate cannot be sent.


def is_content_blocks(result: Any) -> bool:
    """Whether a result is LangChain's list of text, image and file blocks, rather than rows that have a `type`."""
    return isinstance(result, list) and bool(result) and all(map(_is_block, result))


def text_of_blocks(blocks: list[dict[str, Any]]) -> str:
    return "\n".join(block["text"] for block in blocks if block["type"] == "text")


def stand_in(value: Any) -> Any:
    """Plain data for a value that has no stored form."""
    if isinstance(value, Mapping):
        return dict(value)
    try:
        if frames.is_table(value):
            return frames.as_data(value, stand_in)
        if frames.is_missing(value):
            return None
        if hasattr(value, "tolist"):  # NumPy.
            return value.tolist()
        if hasattr(value, "to_dict"):  # The objects of many SDKs.
            return value.to_dict()
        data = to_jsonable_python(value, fallback=describe)
    except Exception:
        return describe(value)
    if type(data) is type(value):
        return describe(value)
    return data


def stand_in_for_code(value: Any) -> Any:
    """A model needs the labels of a Series. Code gets the list of its values, and so can still sum it."""
    if frames.is_series(value):
        value = value.reset_index(drop=True)
    return stand_in(value)


def describe(value: Any) -> str:
    try:
        return str(value)
    except Exception:
        return f"<{type(value).__name__}>"


def _is_block(block: Any) -> bool:
    if not isinstance(block, dict) or block.get("type") not in _BLOCKS:
        return False
    if block["type"] == "text":
        return isinstance(block.get("text"), str) and block.keys() <= _TEXT_BLOCK_KEYS
    return (
        "image_url" in block or "source" in block or ("mime_type" in block and ("base64" in block or "data" in block))
    )
