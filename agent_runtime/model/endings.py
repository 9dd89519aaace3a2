"""How a reply ended. Each provider has its own words for it."""

from enum import Enum

from langchain_core.messages import AIMessage, BaseMessage

from agent_runtime.model.providers import REPLIES_OF


class Ending(Enum):
    """Each value finishes the sentence "The reply ..."."""

    WHOLE = "is whole"
    PAUSED = "was paused by the provider"
    CUT_OFF = "was cut off by the token limit"
    NO_ROOM = "was cut off by the end of the context window"
    REFUSED = "was refused or filtered"
    VOID = "was marked as malformed or failed"
    BROKEN = "broke off in mid-stream"


_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")

# The first that fits counts. A word need only begin so, since a stream that says it twice has it joined.
_WORDS = {
    Ending.REFUSED: (
        "blocked",
        "blocklist",
        "content_filter",
        "escalation",
        "guardrail_intervened",
        "image_prohibited_content",
        "image_recitation",
        "image_safety",
        "language",
        "model_armor",
        "prohibited_content",
        "pup_limited_disabled",
        "recitation",
        "refusal",
        "safety",
        "spii",
    ),
    Ending.NO_ROOM: ("model_context_window_exceeded", "model_length"),
    Ending.VOID: (
        "abort",
        "cancelled",
        "error",
        "failed",
        "image_other",
        "insufficient_system_resource",
        "malformed",
        "missing_thought_signature",
        "no_image",
        "other",
        "schema_enforcement_failed",
        "too_many_tool_calls",
        "unexpected_tool_call",
    ),
    Ending.CUT_OFF: ("continuation", "incomplete", "length", "max_output_tokens", "max_tokens"),
    Ending.PAUSED: ("compaction", "pause_turn"),
}


def ending_of(message: AIMessage) -> Ending:
    words = words_of(message)
    for ending, beginnings in _WORDS.items():
        if any(word.startswith(beginnings) for word in words):
            return ending
    metadata = message.response_metadata
    # A reply that was not streamed has one of these keys, even where the server left its value out.
    if metadata.get("model_provider") in REPLIES_OF and metadata.keys().isdisjoint(_KEYS):
        return Ending.BROKEN
    return Ending.WHOLE


def is_paused(message: BaseMessage) -> bool:
    """Then the next reply is the rest of it."""
    return isinstance(message, AIMessage) and ending_of(message) is Ending.PAUSED


def words_of(message: AIMessage) -> list[str]:
    """All that the provider said of the ending, in lower case."""
    metadata = message.response_metadata
    words = [metadata.get(key) for key in _KEYS]
    words.append((metadata.get("incomplete_details") or {}).get("reason"))
    if (metadata.get("prompt_feedback") or {}).get("block_reason"):
        words.append("blocked")
    if _own_refusal(message):
        words.append("refusal")
    return list(dict.fromkeys(str(word).lower() for word in words if word))


def refusal_in_words(message: AIMessage) -> str:
    details = message.response_metadata.get("stop_details") or {}
    said = _own_refusal(message) or details.get("explanation") or message.text
    words = f"The model's reply was refused or filtered ({', '.join(words_of(message))})."
    if said:
        words += f" It said: {said[:300]!r}."
    return f"{words} Send another message, or resume with another model."


def _own_refusal(message: AIMessage) -> str:
    if message.additional_kwargs.get("refusal"):
        return str(message.additional_kwargs["refusal"])
    if isinstance(message.content, str):
        return ""
    refusals = [block for block in message.content if isinstance(block, dict) and block.get("type") == "refusal"]
    return " ".join(block.get("refusal") or "" for block in refusals)
