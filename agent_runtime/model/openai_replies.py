"""Making `ChatOpenAI` take what OpenAI-compatible servers really send."""

import json
import sys
from functools import cache
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AnyMessage

from agent_runtime.compat import openai_parser
from agent_runtime.model.fragments import decode, new_call_id
from agent_runtime.registry.calling.structured import RegistryTool
from agent_runtime.registry.definition import wire


def tolerant(model: BaseChatModel) -> BaseChatModel:
    """A tolerant copy of an OpenAI model. Any other model is returned as it is."""
    module = sys.modules.get(openai_parser.MODULE)
    if module is None or not isinstance(model, module.BaseChatOpenAI):
        return model
    copy: Any = model.model_copy()
    object.__setattr__(copy, "__class__", _tolerant_class(copy.__class__))
    return cast(BaseChatModel, copy)


def text_results(model: Any, messages: list[AnyMessage]) -> list[AnyMessage]:
    """OpenAI's chat completions take only text from a tool, and would refuse every request that holds an image."""
    if model.use_responses_api:
        return messages
    return [_with_text_result(message) for message in messages]


def _with_text_result(message: AnyMessage) -> AnyMessage:
    if not isinstance(message.content, list) or message.type != "tool":
        return message
    lines: list[str] = []
    if message.text:
        lines.append(message.text)
    for block in message.content:
        if isinstance(block, dict) and block.get("type") != "text":
            lines.append(f"[{block['type']} left out]")
    return message.model_copy(update={"content": "\n".join(lines)})


@cache
def _tolerant_class(base: Any) -> type:
    def bind_tools(self: Any, tools: Any, **options: Any) -> Any:
        strict = options.get("strict")
        if strict is None:
            strict = options.get("response_format")
        shown = [_as_shown(tool, strict=bool(strict)) for tool in tools]
        return base.bind_tools(self, shown, **options)

    methods = openai_parser.mending_methods(base, _mend_whole, _mend_chunk)
    return type(base.__name__, (base,), {"__module__": base.__module__, "bind_tools": bind_tools, **methods})


def _as_shown(tool: Any, *, strict: bool) -> Any:
    if not isinstance(tool, RegistryTool):
        return tool
    shown = wire.for_model(tool.definition, strict=strict)
    if tool.extras and "defer_loading" in tool.extras:
        shown["defer_loading"] = tool.extras["defer_loading"]
    return shown


def _mend_chunk(chunk: dict[str, Any]) -> None:
    for choice in chunk.get("choices") or chunk.get("chunk", {}).get("choices") or ():
        delta = choice.get("delta") or {}
        for call in delta.get("tool_calls") or ():
            delta["role"] = "assistant"
            function = call.get("function") or {}
            call["function"] = function | {"arguments": _as_text(function.get("arguments"))}
            if not isinstance(call.get("index"), int):
                call["index"] = None
            call["id"] = None if call.get("id") is None else str(call["id"])


def _mend_whole(response: Any) -> None:
    for choice in _get(response, "choices") or ():
        for call in _get(_get(choice, "message"), "tool_calls") or ():
            _mend_call(call)


def _mend_call(call: Any) -> None:
    function = _get(call, "function")
    if function is None:
        return
    text = _as_text(_get(function, "arguments"))
    args = decode(text)
    if args is None:
        # The mark makes it invalid JSON, which the parser sets aside rather than raising on.
        _set(function, "arguments", f"<{text}>")
    else:
        _set(function, "arguments", json.dumps(args))
    _set(function, "name", str(_get(function, "name") or ""))
    _set(call, "id", str(_get(call, "id") or new_call_id()))


def _as_text(arguments: Any) -> str:
    if isinstance(arguments, str):
        return arguments
    if arguments is None:
        return ""
    return json.dumps(arguments)


def _get(holder: Any, name: str) -> Any:
    if isinstance(holder, dict):
        return holder.get(name)
    return getattr(holder, name, None)


def _set(holder: Any, name: str, value: Any) -> None:
    if isinstance(holder, dict):
        holder[name] = value
    else:
        setattr(holder, name, value)
