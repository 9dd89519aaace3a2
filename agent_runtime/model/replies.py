"""Cleaning a model's reply before it is saved, so that no mangled call runs and the history stays acceptable."""

import json
import uuid
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from langchain.agents.middleware import ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolCallChunk, ToolMessage

from agent_runtime.model.fragments import RawCall, assemble, decode, new_call_id
from agent_runtime.registry.definition.definition import wire_name
from agent_runtime.registry.errors import InvalidArguments
from agent_runtime.registry.schema.validation import as_data

M = TypeVar("M", bound=BaseMessage)

MADE_UP = "unknown_tools"  # In a reply's metadata: the names that it called and the agent did not have.
STRUCTURED = "gave_structured_response"

_CUT_OFF = "its arguments were cut off before their end"
_CALL_BLOCKS = ("tool_use", "tool_call", "tool_call_chunk", "invalid_tool_call", "function_call")
_END_REASON_KEYS = ("finish_reason", "stop_reason", "done_reason", "status")


@dataclass(frozen=True, slots=True)
class Reply:
    response: ModelResponse[Any]
    fault: str | None
    is_empty: bool


def clean(
    response: ModelResponse[Any], fragments: list[ToolCallChunk], used_ids: set[str], known: Container[str | None]
) -> Reply:
    """A call that is unusable stays in the reply, with no arguments, and is answered at once with an error."""
    message, *others = response.result
    assert isinstance(message, AIMessage)
    # LangChain has already answered a call that carries the structured response.
    answered = {(other.tool_call_id, other.name): other for other in others if isinstance(other, ToolMessage)}
    structured = response.structured_response
    fault = None
    calls: list[ToolCall] = []
    results: list[BaseMessage] = []
    for raw, args, problem in examine(message, fragments):
        call_id = raw.id
        if not call_id or call_id in used_ids:
            call_id = new_call_id()
        used_ids.add(call_id)
        name = wire_name(raw.name or "unnamed")
        calls.append(ToolCall(name=name, args=args, id=call_id, type="tool_call"))
        answer = answered.get((raw.id or "", raw.name))
        if problem:
            fault = f"in its call of {name}, {problem}."
            if answer:
                structured = None
            text = f"Error: this call was not run, because {problem}. Send it again, with one JSON object as arguments."
            results.append(ToolMessage(text, tool_call_id=call_id, name=name, status="error"))
        elif answer:
            results.append(answer.model_copy(update={"tool_call_id": call_id}))
    notes: dict[str, Any] = {}
    made_up = [call["name"] for call in calls if call["name"] not in known]
    if made_up:
        notes[MADE_UP] = made_up
    if structured is not None:
        notes[STRUCTURED] = True
    message = sendable(_rewritten(message, calls, notes))
    is_empty = not calls and structured is None and not _has_content(message)
    if is_empty and _hit_limit(message):
        fault = "it was cut off by the token limit before any text."
    elif is_empty:
        fault = "it was empty."
    return Reply(ModelResponse([message, *results], structured), fault, is_empty)


def _rewritten(message: AIMessage, calls: list[ToolCall], notes: dict[str, Any]) -> AIMessage:
    """A copy that has these calls in place of its own, and `notes` in its metadata."""
    # The id is what a call is known by in the journal, and some servers give every reply the same one.
    update: dict[str, Any] = {"id": str(uuid.uuid4()), "tool_calls": calls, "invalid_tool_calls": []}
    if calls != message.tool_calls or message.invalid_tool_calls:  # The provider's own copies would contradict ours.
        update["additional_kwargs"] = {k: v for k, v in message.additional_kwargs.items() if k != "tool_calls"}
        if isinstance(message.content, list):
            update["content"] = [block for block in message.content if not _is_call_block(block)]
    update["response_metadata"] = message.response_metadata | notes
    refusal = message.additional_kwargs.get("refusal")
    if not message.content and refusal:
        update["content"] = refusal
    return message.model_copy(update=update)


def _is_call_block(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") in _CALL_BLOCKS


def sendable(message: M) -> M:
    """A copy with an id, and without the lone surrogates that would make every later request fail."""
    content = message.content
    if isinstance(content, str):
        content = content.encode(errors="replace").decode()
    return message.model_copy(update={"content": content, "id": message.id or str(uuid.uuid4())})


def examine(message: AIMessage, fragments: list[ToolCallChunk]) -> Iterator[tuple[RawCall, dict[str, Any], str | None]]:
    """Each call as it was sent, its arguments, and why it must not run, if so."""
    raws = assemble(fragments) or _parsed_calls(message)
    decoded = [decode(raw.text) for raw in raws]
    ended = any(message.response_metadata.get(key) for key in _END_REASON_KEYS)
    for raw, args in zip(raws, decoded, strict=True):
        is_last = raw is raws[-1]
        has_raw_text = fragments and raw.text
        problem = None
        if raw.tangled or (fragments and not raw.text and None in decoded):
            problem = "its arguments arrived mixed up with those of another call"
        elif _hit_limit(message) and (args is None or (is_last and not has_raw_text)):
            problem = f"{_CUT_OFF} by the token limit"  # Without the raw text, a guessed ending cannot be ruled out.
        elif fragments and is_last and not ended and (args is None or not raw.text):
            problem = _CUT_OFF
        elif args is None:
            problem = f"its arguments are not one JSON object: {raw.text[:200]!a}"
        else:
            try:
                as_data(wire_name(raw.name), args)
            except InvalidArguments as error:
                problem = f"its arguments {str(error).partition(': they ')[2].rstrip('.')}"
        if problem or args is None:
            args = {}
        yield raw, args, problem


def _parsed_calls(message: AIMessage) -> list[RawCall]:
    """For a reply that was not streamed, LangChain's reading of the calls is all that there is."""
    raws = []
    for call in message.tool_calls:
        raw = RawCall(call["name"], call["id"])
        if call["args"]:
            raw.text = json.dumps(call["args"], default=str)
        raws.append(raw)
    for invalid in message.invalid_tool_calls:
        raws.append(RawCall(invalid["name"] or "", invalid["id"], text=invalid["args"] or ""))
    return raws


def _hit_limit(message: AIMessage) -> bool:
    metadata = message.response_metadata
    reasons = {str(metadata.get(key)).lower() for key in _END_REASON_KEYS}
    return not reasons.isdisjoint(("length", "max_tokens", "incomplete"))


def _has_content(message: AIMessage) -> bool:
    if message.text.strip() or "audio" in message.additional_kwargs:
        return True
    return any(block["type"] not in ("text", "reasoning", "non_standard") for block in message.content_blocks)
