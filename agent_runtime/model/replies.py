"""Cleaning a model's reply before it is saved, so that no mangled call runs and the history stays acceptable."""

import json
import uuid
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from langchain.agents.middleware import ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolCallChunk, ToolMessage

from agent_runtime.model.fragments import RawCall, assemble, decode
from agent_runtime.registry.definition.definition import wire_name
from agent_runtime.registry.errors import InvalidArguments
from agent_runtime.registry.schema.validation import as_data

M = TypeVar("M", bound=BaseMessage)

MADE_UP = "unknown_tools"  # In a reply's metadata: the names that it called and the agent did not have.
STRUCTURED = "gave_structured_response"

_CUT_OFF = "its arguments were cut off before their end"
_CALL_BLOCKS = ("tool_use", "tool_call", "tool_call_chunk", "invalid_tool_call", "function_call")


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
    structured, fault = response.structured_response, None
    calls: list[ToolCall] = []
    results: list[BaseMessage] = []
    for raw, args, problem in examine(message, fragments):
        call_id = raw.id if raw.id and raw.id not in used_ids else f"call_{uuid.uuid4().hex[:24]}"
        used_ids.add(call_id)
        name = wire_name(raw.name or "unnamed")
        calls.append(ToolCall(name=name, args=args, id=call_id, type="tool_call"))
        answer = answered.get((raw.id or "", raw.name))
        if problem:
            fault, structured = f"in its call of {name}, {problem}.", None if answer else structured
            text = f"Error: this call was not run, because {problem}. Send it again, with one JSON object as arguments."
            results.append(ToolMessage(text, tool_call_id=call_id, name=name, status="error"))
        elif answer:
            results.append(answer.model_copy(update={"tool_call_id": call_id}))
    # The id is what a call is known by in the journal, and some servers give every reply the same one.
    update: dict[str, Any] = {"id": str(uuid.uuid4()), "tool_calls": calls, "invalid_tool_calls": []}
    if calls != message.tool_calls or message.invalid_tool_calls:  # The provider's own copies would contradict ours.
        update["additional_kwargs"] = {k: v for k, v in message.additional_kwargs.items() if k != "tool_calls"}
        if isinstance(message.content, list):
            update["content"] = [
                b for b in message.content if not isinstance(b, dict) or b.get("type") not in _CALL_BLOCKS
            ]
    notes = {MADE_UP: [call["name"] for call in calls if call["name"] not in known], STRUCTURED: structured is not None}
    update["response_metadata"] = message.response_metadata | {key: note for key, note in notes.items() if note}
    if not message.content and (refusal := message.additional_kwargs.get("refusal")):
        update["content"] = refusal
    message = sendable(message.model_copy(update=update))
    is_empty = not calls and structured is None and not _has_content(message)
    if is_empty:
        fault = "it was cut off by the token limit before any text." if _hit_limit(message) else "it was empty."
    return Reply(ModelResponse([message, *results], structured), fault, is_empty)


def sendable(message: M) -> M:
    """A copy with an id, and without the lone surrogates that would make every later request fail."""
    content = message.content.encode(errors="replace").decode() if isinstance(message.content, str) else message.content
    return message.model_copy(update={"content": content, "id": message.id or str(uuid.uuid4())})


def examine(message: AIMessage, fragments: list[ToolCallChunk]) -> Iterator[tuple[RawCall, dict[str, Any], str | None]]:
    """Each call as it was sent, its arguments, and why it must not run, if so."""
    raws = assemble(fragments) or [
        *(
            RawCall(c["name"], c["id"], text=json.dumps(c["args"], default=str) if c["args"] else "")
            for c in message.tool_calls
        ),
        *(RawCall(c["name"] or "", c["id"], text=c["args"] or "") for c in message.invalid_tool_calls),
    ]
    decoded = [decode(raw.text) for raw in raws]
    ended = any(message.response_metadata.get(key) for key in ("finish_reason", "stop_reason", "done_reason", "status"))
    for raw, args in zip(raws, decoded, strict=True):
        problem = None
        if raw.tangled or (fragments and not raw.text and None in decoded):
            problem = "its arguments arrived mixed up with those of another call"
        elif _hit_limit(message) and (args is None or (raw is raws[-1] and not (fragments and raw.text))):
            problem = f"{_CUT_OFF} by the token limit"  # Without the raw text, a guessed ending cannot be ruled out.
        elif fragments and raw is raws[-1] and not ended and (args is None or not raw.text):
            problem = _CUT_OFF
        elif args is None:
            problem = f"its arguments are not one JSON object: {raw.text[:200]!a}"
        else:
            try:
                as_data(wire_name(raw.name), args)
            except InvalidArguments as error:
                problem = f"its arguments {str(error).partition(': they ')[2].rstrip('.')}"
        yield raw, {} if problem or args is None else args, problem


def _hit_limit(message: AIMessage) -> bool:
    metadata = message.response_metadata
    reasons = {str(metadata.get(key)).lower() for key in ("finish_reason", "stop_reason", "done_reason", "status")}
    return not reasons.isdisjoint(("length", "max_tokens", "incomplete"))


def _has_content(message: AIMessage) -> bool:
    if message.text.strip() or "audio" in message.additional_kwargs:
        return True
    return any(block["type"] not in ("text", "reasoning", "non_standard") for block in message.content_blocks)
