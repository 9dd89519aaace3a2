"""The compressor's dictionary: the shapes that most records share, so that a small record shrinks too.

It is part of the storage format. Changing one byte of it would make every stored record unreadable.
"""

from typing import Any

from ormsgpack import Ext, packb

_WORDS = (
    "The this that with from have which would there their about could should will your you are was not and for "
    "please information because error result status value message order customer amount description"
)


def _object(name: str, /, **fields: Any) -> Ext:
    return Ext(7, packb([name, fields]))


def _value(value: Any, *refs: bytes) -> bytes:
    return packb([packb(value), refs])


def _shapes() -> list[Any]:
    call = {"name": "", "args": {}, "id": "call_", "type": "tool_call"}
    tokens = {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0}
    details = {"input_token_details": {"audio": 0, "cache_read": 0}, "output_token_details": {"reasoning": 0}}
    provider = {
        "token_usage": {
            "completion_tokens": 0,
            "prompt_tokens": 0,
            "total_tokens": 0,
            "completion_tokens_details": {"accepted_prediction_tokens": 0, "audio_tokens": 0, "reasoning_tokens": 0},
            "prompt_tokens_details": {"audio_tokens": 0, "cached_tokens": 0},
        },
        "model_provider": "openai",
        "model_name": "",
        "system_fingerprint": "fp_",
        "id": "chatcmpl-",
        "service_tier": "default",
        "finish_reason": "tool_calls",
        "logprobs": None,
    }
    messages, reply = "langchain_core.messages", "langchain_core.messages.ai:AIMessage"
    said = _object(f"{messages}.human:HumanMessage", content="", type="human", id="lc_run--")
    rich = _object(reply, additional_kwargs={"refusal": None}, response_metadata=provider, usage_metadata=details)
    asked = _object(reply, content="", response_metadata={}, type="ai", id="", tool_calls=[call], usage_metadata=tokens)
    text, chain = Ext(0, bytes(16)), Ext(2, bytes(16))
    result = _object(
        f"{messages}.tool:ToolMessage",
        content=text,
        type="tool",
        name="",
        id="lc_",
        tool_call_id="call_",
        status="success",
    )
    added = _value(Ext(11, bytes(19) + b"\1"), bytes(16))
    sent = _object("langgraph.types:Send", node="tools", arg=[call], timeout=None)
    model, tasks = "branch:to:model", "__pregel_tasks"

    def checkpoint(updated: str, channels: dict[str, Any]) -> bytes:
        fields = {
            "v": 4,
            "ts": "2027-01-01T00:00:00.000000+00:00",
            "channel_versions": {"__start__": 2, "messages": 256, model: 256, tasks: 256},
            "versions_seen": {"__input__": {}, "__start__": {"__start__": 1}, "model": {model: 256}, "tools": {}},
            "updated_channels": [updated, "messages"],
        }
        metadata = {"source": "loop", "step": 256, "parents": {}, "ls_integration": "langchain_create_agent"}
        values = {"messages": _value(chain, bytes(16)), **{name: _value(value) for name, value in channels.items()}}
        return packb([_value([fields, metadata]), values])

    return [
        [_WORDS, said, rich, "__interrupt__", "__resume__", "counters_since_delta_snapshot", "structured_response"],
        _value({"fingerprint": bytes(8), "args": {}, "tool_call_id": "call_", "owners": "", "note": "", "task": ""}),
        [[[0, 256], packb(asked), packb(result)], [bytes(16)]],
        ["~__pregel_pull, model", b"u" * 17, [[0, "messages", added], [1, tasks, _value(sent)]]],
        ["~__pregel_push, 0000000000, 0000000000", b"u" * 17, [[0, "messages", added], [1, model, _value(None)]]],
        checkpoint(tasks, {tasks: [sent]}),
        checkpoint(model, {tasks: [], model: None}),
    ]


DICTIONARY = packb(_shapes())
