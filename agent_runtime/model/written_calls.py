"""Tool calls that a model wrote as text, because its server did not parse them. They are recognised, and never run."""

import re
from collections.abc import Container

from agent_runtime.model.fragments import decode

_QUOTED = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_MARKUP = re.compile(
    r"<tool_call>|<function_calls?>|<function=|<invoke name=|\[TOOL_CALLS\]|<\|python_tag\|>|<\|tool_call"
    r"|<\uff5ctool\u2581call|\bto=functions\."
)
_WORD = re.compile(r"[\w-]+")
_AS_CODE = re.compile(
    r"(?:```\w*\s*)?\[?(?:print\()?(?:\w+\.)?([\w-]+)\((?:\w+ ?=.*|\{.*\})?\)\]?\s*(?:```)?", re.DOTALL
)
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")


def is_written_call(text: str, tools: Container[str | None]) -> bool:
    """Markup counts anywhere but in quoted code. JSON or code counts only if the text is nothing else."""
    text = text.strip()
    unquoted = _QUOTED.sub("", text)
    markup = _MARKUP.search(unquoted)
    if markup:
        return any(word in tools for word in _WORD.findall(unquoted, markup.end()))
    code = _AS_CODE.fullmatch(text)
    if code:
        return code[1] in tools
    call = decode(text) or {}
    if isinstance(call.get("function"), dict):
        call = call["function"]
    return isinstance(call.get("name"), str) and call["name"] in tools and not call.keys().isdisjoint(_ARGUMENT_KEYS)
