"""Making `ChatOpenAI` take what OpenAI-compatible servers really send."""

import json
import sys
import uuid
from functools import cache
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AnyMessage

from agent_runtime.compat import openai_parser
from agent_runtime.model.fragments import decode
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

    def as_text(message: Any) -> AnyMessage:
        notes = [f"[{b['type']} left out]" for b in message.content if isinstance(b, dict) and b.get("type") != "text"]
        return cast(AnyMessage, message.model_copy(update={"content": "\n".join(filter(None, [message.text, *notes]))}))

    if model.use_responses_api:
        return messages
    return [as_text(m) if isinstance(m.content, list) and m.type == "tool" else m for m in messages]


@cache
def _tolerant_class(base: Any) -> type:
    def bind_tools(self: Any, tools: Any, **options: Any) -> Any:
        strict = bool(options.get("strict") or (options.get("strict") is None and options.get("response_format")))
        shown = [wire.for_model(t.definition, strict=strict) if isinstance(t, RegistryTool) else t for t in tools]
        for tool, entry in zip(tools, shown, strict=True):
            if isinstance(tool, RegistryTool) and "defer_loading" in (tool.extras or ()):
                entry["defer_loading"] = (tool.extras or {})["defer_loading"]
        return base.bind_tools(self, shown, **options)

    methods = openai_parser.mending_methods(base, _mend_whole, _mend_chunk)
    return type(base.__name__, (base,), {"__module__": base.__module__, "bind_tools": bind_tools, **methods})


def _mend_chunk(chunk: dict[str, Any]) -> None:
    for choice in chunk.get("choices") or chunk.get("chunk", {}).get("choices") or ():
        delta = choice.get("delta") or {}
        for call in delta.get("tool_calls") or ():
            delta["role"] = "assistant"
            function = call.get("function") or {}
            call["function"] = function | {"arguments": _as_text(function.get("arguments"))}
            call["index"] = call["index"] if isinstance(call.get("index"), int) else None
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
    # The mark makes it invalid JSON, which the parser sets aside rather than raising on.
    _set(function, "arguments", f"<{text}>" if args is None else json.dumps(args))
    _set(function, "name", str(_get(function, "name") or ""))
    _set(call, "id", str(_get(call, "id") or f"call_{uuid.uuid4().hex[:24]}"))


def _as_text(arguments: Any) -> str:
    return arguments if isinstance(arguments, str) else "" if arguments is None else json.dumps(arguments)


def _get(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else getattr(holder, name, None)


def _set(holder: Any, name: str, value: Any) -> None:
    if isinstance(holder, dict):
        holder[name] = value
    else:
        setattr(holder, name, value)
