"""Large results: the journal keeps them whole, and the model gets a marked excerpt and a tool for the rest."""

from typing import Any

from langchain_core.messages import ToolMessage

from agent_runtime.registry.calling import structured
from agent_runtime.registry.schema import results

READ_TOOL = "read_tool_result"
MIN_CHARS = 1000

_ROOM_FOR_MARK = 250


def page(text: str, offset: int, limit: int, call_id: str | None) -> str:
    """At most `limit` characters, the mark included."""
    end = min(offset + limit - _ROOM_FOR_MARK, len(text))
    if end == len(text):
        rest = "This is the end."
    elif call_id:
        rest = f'For more, call {READ_TOOL} with result_id "{call_id}" and offset {end}.'
    else:
        rest = "The rest is left out."
    return f"{text[offset:end]}\n[Excerpt: characters {offset:,} to {end:,} of {len(text):,}. {rest}]"


def whole_text(result: Any, error: str | None) -> str:
    if error is not None:
        return results.as_text(f"Error: {error}")
    content = result
    if isinstance(result, ToolMessage):
        content = result.content
    elif structured.is_command(result):
        content = max(structured.contents_in(result), key=lambda one: len(str(one)), default="")
    if results.is_content_blocks(content):
        content = results.text_of_blocks(content)
    return results.as_text(content)
