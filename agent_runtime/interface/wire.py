"""LangGraph's values as JSON text."""

import base64
import dataclasses
import json
from typing import Any

from langchain_core.callbacks import BaseCallbackManager
from langgraph.types import Send
from pydantic import BaseModel

from agent_runtime.context import failures
from agent_runtime.display.data import plain


def as_json(value: Any) -> str:
    """With no lone surrogate, which LangGraph's clients cannot read."""
    try:
        text = json.dumps(value, default=_as_data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError):  # It holds a NaN, or a key that is no text.
        text = json.dumps(_as_strict_data(value), ensure_ascii=False)
    return text.encode(errors="replace").decode()


def _as_strict_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_strict_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_strict_data(item) for item in value]
    if isinstance(value, str | int | float | None):
        return plain(value)
    return _as_strict_data(_as_data(value))


def _as_data(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return dict(iter(value))  # Given the model itself, `dict` would look for its keys, which is slow.
    if isinstance(value, Send):
        return {"node": value.node, "input": value.arg}
    if isinstance(value, BaseException):
        return failures.as_stored(value, None)
    if isinstance(value, BaseCallbackManager):
        return None
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {one.name: getattr(value, one.name) for one in dataclasses.fields(value)}
    return plain(value)
