"""Cleaning a model's reply before it is saved, so that no mangled call runs and the history stays acceptable."""

import json
import uuid
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from langchain.agents.middleware import ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolCallChunk, ToolMessage
from langchain_core.utils.utils import LC_ID_PREFIX

from agent_runtime.model import content, endings
from agent_runtime.model.call_blocks import with_calls
from agent_runtime.model.endings import Ending
from agent_runtime.model.fragments import RawCall, assemble, decode, new_call_id
from agent_runtime.model.names import Names
from agent_runtime.registry.definition.definition import wire_name
from agent_runtime.registry.errors import InvalidArguments
from agent_runtime.registry.schema.validation import as_data

M = TypeVar("M", bound=BaseMessage)

MADE_UP = "unknown_tools"  # In a reply's metadata: the names that it called and the agent did not have.
STRUCTURED = "gave_structured_response"

_RUNS_NOTHING = (Ending.CUT_OFF, Ending.NO_ROOM, Ending.REFUSED, Ending.VOID)


@dataclass(frozen=True, slots=True)
class Reply:
    message: AIMessage
    results: list[BaseMessage]  # Of the calls that are answered already.
    structured: Any
    fault: str | None  # Why one of its calls is unusable.


def clean(
    response: ModelResponse[Any],
    fragments: list[ToolCallChunk],
    used_ids: set[str],
    known: Container[str | None],
    names: Names,
) -> Reply:
    """A call that is unusable stays in the reply, with no arguments, and is answered at once with an error."""
    message, *others = response.result
    assert isinstance(message, AIMessage)
    # LangChain has already answered a call that carries the structured response.
    answered = {(other.tool_call_id, other.name): other for other in others if isinstance(other, ToolMessage)}
    structured = response.structured_response
    fault = None
    old_ids: list[str | None] = []
    calls: list[ToolCall] = []
    results: list[BaseMessage] = []
    for raw, args, problem in examine(message, fragments):
        call_id = raw.id
        if not call_id or call_id in used_ids:
            call_id = new_call_id()
        used_ids.add(call_id)
        name, args = names.as_meant(wire_name(raw.name or "unnamed"), args)
        old_ids.append(raw.id)
        calls.append(ToolCall(name=name, args=args, id=call_id, type="tool_call"))
        answer = answered.get((raw.id or "", raw.name))
        if problem:
            fault = f"in its call of {name}, {problem}."
            if answer:
                structured = None
            text = f"Error: this call was not run, because {problem}. Send it again, with one JSON object as arguments."
            results.append(ToolMessage(text, tool_call_id=call_id, name=name, status="error"))
        elif answer:
            # LangChain ends the turn at any answer to that call which is not marked as an error.
            status = "error" if response.structured_response is None else answer.status
            results.append(answer.model_copy(update={"tool_call_id": call_id, "status": status}))
    notes: dict[str, Any] = {}
    made_up = [call["name"] for call in calls if call["name"] not in known]
    if made_up:
        notes[MADE_UP] = made_up
    if structured is not None:
        notes[STRUCTURED] = True
    message = with_notes(with_calls(message, old_ids, calls), notes)
    # The id is what a call is known by in the journal, and some servers give every reply the same one. Where it can,
    # a reply keeps the id that its tokens were streamed under, or a front end would show it twice.
    if message.id in used_ids or (calls and not str(message.id).startswith(LC_ID_PREFIX)):
        message.id = None
    used_ids.add(message.id or "")
    return Reply(storable(message), results, structured, fault)


def with_notes(message: AIMessage, notes: dict[str, Any]) -> AIMessage:
    return message.model_copy(update={"response_metadata": message.response_metadata | notes})


def storable(message: M) -> M:
    """A copy with an id, and without lone surrogates."""
    update = {"content": content.whole_characters(message.content), "id": message.id or str(uuid.uuid4())}
    return message.model_copy(update=update)


def examine(message: AIMessage, fragments: list[ToolCallChunk]) -> Iterator[tuple[RawCall, dict[str, Any], str | None]]:
    """Each call as it was sent, its arguments, and why it must not run, if so."""
    raws = assemble(fragments) or _parsed_calls(message)
    decoded = [decode(raw.text) for raw in raws]
    ending = endings.ending_of(message)
    for raw, args in zip(raws, decoded, strict=True):
        may_be_unfinished = fragments and raw is raws[-1] and not endings.words_of(message)
        problem = None
        if ending in _RUNS_NOTHING:
            problem = f"the reply that held it {ending.value}"
        elif raw.tangled or (fragments and not raw.text and None in decoded):
            problem = "its arguments arrived mixed up with those of another call"
        elif may_be_unfinished and (args is None or not raw.text):
            problem = "its arguments were cut off before their end"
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
