"""A model for testing agents offline."""

import json
import re
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolCall, UsageMetadata
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from pydantic import SkipValidation

_POSITION = "script_position"


class ScriptExhausted(AssertionError):
    """The model was asked for more replies than its script has."""


class ScriptedModel(BaseChatModel):
    """Gives the replies of a script in order.

    It finds its place from the conversation, not from a counter, so it carries on after a restart, and one model
    serves many threads. A reply is one of:

    - text;
    - a tool call, `{"name": "refund", "args": {"order": "7"}}`, or a list of them, which run in parallel;
    - an `AIMessage`;
    - a function that takes the messages and returns one of these.

    The script may also be one such function, which then gives every reply. Token usage is estimated from length.
    """

    script: SkipValidation[Sequence[Any] | Callable[[list[BaseMessage]], Any]]

    def __init__(self, script: Sequence[Any] | Callable[[list[BaseMessage]], Any], **options: Any) -> None:
        if not callable(script):
            if not isinstance(script, list | tuple):
                raise TypeError(f"A script is a list of replies, or a function of the messages, not {script!r:.60}.")
            for reply in script:
                if not callable(reply):
                    _as_message(reply)
        super().__init__(**{"script": script, **options})

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> "ScriptedModel":
        return self

    def _generate(self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **_: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self._reply(messages))])

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **_: Any
    ) -> Iterator[ChatGenerationChunk]:
        reply = self._reply(messages)
        if isinstance(reply.content, str):
            for word in re.findall(r"\S+\s*|\s+", reply.content):
                yield ChatGenerationChunk(message=AIMessageChunk(content=word))
        else:
            yield ChatGenerationChunk(message=AIMessageChunk(content=reply.content))
        calls = [(call["name"], json.dumps(call["args"]), call["id"]) for call in reply.tool_calls]
        calls += [(call["name"] or "", call["args"] or "", call["id"]) for call in reply.invalid_tool_calls]
        last = AIMessageChunk(
            content="",
            tool_call_chunks=[
                tool_call_chunk(name=name, args=args, id=call_id, index=index)
                for index, (name, args, call_id) in enumerate(calls)
            ],
            usage_metadata=reply.usage_metadata,
            response_metadata=reply.response_metadata,
            additional_kwargs=reply.additional_kwargs,
            chunk_position="last",
        )
        yield ChatGenerationChunk(message=last)

    def _reply(self, messages: list[BaseMessage]) -> AIMessage:
        position = _position(messages)
        if not callable(self.script) and position >= len(self.script):
            raise ScriptExhausted(
                f"The script has {len(self.script)} replies, and reply {position + 1} was asked for, "
                f"after the message {messages[-1].text[:200]!r}. Add a reply to the script."
            )
        reply = self.script if callable(self.script) else self.script[position]
        if callable(reply):
            reply = reply(messages)
        message = _as_message(reply)
        read = sum([len(earlier.content) for earlier in messages]) // 4 + 1
        written = len(f"{message.content}{message.tool_calls or ''}") // 4 + 1
        usage = UsageMetadata(input_tokens=read, output_tokens=written, total_tokens=read + written)
        metadata = message.response_metadata | {_POSITION: position}
        return message.model_copy(
            update={"usage_metadata": message.usage_metadata or usage, "response_metadata": metadata}
        )


def _position(messages: list[BaseMessage]) -> int:
    """Each reply notes its own place, so the count holds even when the history is trimmed."""
    unmarked = 0
    for message in reversed(messages):
        if isinstance(message, AIMessage):
            if _POSITION in message.response_metadata:
                return int(message.response_metadata[_POSITION]) + 1 + unmarked
            unmarked += 1
    return unmarked


def _as_message(reply: Any) -> AIMessage:
    if isinstance(reply, AIMessage):
        return reply.model_copy(deep=True)
    if isinstance(reply, str):
        return AIMessage(reply)
    calls = reply if isinstance(reply, list) else [reply]
    if not all(map(_is_call, calls)):
        raise TypeError(
            f"{reply!r:.80} is not a reply. Use text, a call such as {{'name': 'refund', 'args': {{...}}}}, "
            "a list of calls, an AIMessage, or a function of the messages."
        )
    return AIMessage("", tool_calls=[_as_tool_call(call) for call in calls])


def _is_call(value: Any) -> bool:
    return isinstance(value, Mapping) and "name" in value and value.keys() <= {"name", "args", "id", "type"}


def _as_tool_call(call: Mapping[str, Any]) -> ToolCall:
    call_id = call.get("id", f"call_{uuid.uuid4().hex[:12]}")
    return ToolCall(name=call["name"], args=dict(call.get("args", {})), id=call_id)
