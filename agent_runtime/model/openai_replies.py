"""Making `ChatOpenAI` take what OpenAI-compatible servers really send, and send back what they need."""

import json
from functools import cache
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage

from agent_runtime.compat import openai_parser
from agent_runtime.compat.openai_parser import Parse
from agent_runtime.model.fragments import decode, new_call_id

_SEND_BACK = "send_back"  # In a reply's `additional_kwargs`, by the model's name: any other might refuse it.
_BLANKS = "send_blanks"
_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}  # From Gemini's docs.


def tolerant(model: BaseChatModel) -> BaseChatModel:
    copy: Any = model.model_copy()
    object.__setattr__(copy, "__class__", _tolerant_class(copy.__class__))
    return cast(BaseChatModel, copy)


def with_blank(message: AIMessage, field: str) -> AIMessage:
    """For a server that demands a field which was never kept, or which another model did not give."""
    blanks = [*message.additional_kwargs.get(_BLANKS, ()), field]
    return message.model_copy(update={"additional_kwargs": message.additional_kwargs | {_BLANKS: blanks}})


@cache
def _tolerant_class(base: Any) -> type:
    methods = openai_parser.hooked_methods(base, _on_whole, _on_chunk, _on_request)
    return type(base.__name__, (base,), {"__module__": base.__module__, **methods})


def _on_whole(model: Any, response: Any, parse: Parse) -> Any:
    messages = [_get(choice, "message") for choice in _get(response, "choices") or ()]
    for message in messages:
        for call in _get(message, "tool_calls") or ():
            _mend_call(call)
    result = parse()
    for message, generation in zip(messages, result.generations, strict=False):
        _keep_for_sending_back(model, message, generation.message)
    return result


def _on_chunk(model: Any, chunk: dict[str, Any], parse: Parse) -> Any:
    deltas = [
        choice.get("delta") or {} for choice in chunk.get("choices") or chunk.get("chunk", {}).get("choices") or ()
    ]
    for delta in deltas:
        for call in delta.get("tool_calls") or ():
            delta["role"] = "assistant"
            _mend_fragment(call)
    parsed = parse()
    if parsed is not None and deltas:
        _keep_for_sending_back(model, deltas[0], parsed.message)
        if deltas[0].get("refusal"):
            parsed.message.additional_kwargs["refusal"] = deltas[0]["refusal"]
    return parsed


def _keep_for_sending_back(model: Any, sent: Any, message: Any) -> None:
    """LangChain joins these texts and lists as it adds up a stream."""
    kept: dict[str, Any] = {}
    if isinstance(_get(sent, "reasoning_content"), str):
        kept["reasoning_content"] = _get(sent, "reasoning_content")
    for call in _get(sent, "tool_calls") or ():
        if _get(call, "extra_content"):
            kept.setdefault("calls", []).append([_get(call, "id"), _get(call, "extra_content")])
    if kept:
        message.additional_kwargs[_SEND_BACK] = {model.model_name: kept}


def _on_request(model: Any, messages: Any, payload: dict[str, Any]) -> None:
    if "messages" not in payload:  # The Responses API.
        return
    if isinstance(payload.get("response_format"), dict):
        # Where it sees this, the SDK refuses any tool that is not strict, and raises in place of a cut-off reply.
        payload["extra_body"] = {**payload.get("extra_body", {}), "response_format": payload.pop("response_format")}
    replies = [message for message in messages if isinstance(message, AIMessage)]
    sent_replies = [sent for sent in payload["messages"] if sent["role"] == "assistant"]
    for reply, sent in zip(replies, sent_replies, strict=False):
        _send_back(reply.additional_kwargs.get(_SEND_BACK, {}).get(model.model_name, {}), sent)
        blanks = reply.additional_kwargs.get(_BLANKS, ())
        if "reasoning_content" in blanks:
            sent.setdefault("reasoning_content", "")
        if "extra_content" in blanks and sent.get("tool_calls"):
            sent["tool_calls"][0].setdefault("extra_content", _NO_SIGNATURE)


def _send_back(kept: dict[str, Any], sent: dict[str, Any]) -> None:
    if "reasoning_content" in kept:
        sent["reasoning_content"] = kept["reasoning_content"]
    calls = sent.get("tool_calls") or []
    for call_id, extra_content in kept.get("calls", ()):
        # A call may have been given a new id. Gemini signs only the first of a reply.
        for call in [call for call in calls if call["id"] == call_id] or calls[:1]:
            call.setdefault("extra_content", extra_content)


def _mend_fragment(call: dict[str, Any]) -> None:
    function = call.get("function") or {}
    call["function"] = function | {"arguments": _as_text(function.get("arguments"))}
    if not isinstance(call.get("index"), int):
        call["index"] = None
    call["id"] = None if call.get("id") is None else str(call["id"])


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
