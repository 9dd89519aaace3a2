"""What is done about a history that a provider has refused, where only the provider could know.

The next reply notes each remedy, so that it holds for the same messages in every later request.
"""

import re
from collections.abc import Collection
from enum import StrEnum

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

from agent_runtime.journal import excerpts
from agent_runtime.model import media, openai_replies, provider_errors, thinking

REMEDIES = "remedies"  # In a reply's metadata.


class Remedy(StrEnum):
    NO_THINKING = "no thinking"
    NO_MEDIA = "no media"
    SHORT_RESULTS = "short results"
    BLANK_SIGNATURES = "blank signatures"
    BLANK_REASONING = "blank reasoning"


_COMPLAINTS = {
    Remedy.BLANK_SIGNATURES: "thought.signature",
    Remedy.BLANK_REASONING: "reasoning_content",
    Remedy.NO_THINKING: r"thinking(` block|\.signature)|'reasoning'|'rs_\w+'|encrypted.content",
    Remedy.NO_MEDIA: r"image|\bpdf\b|document|audio|video|media.type|mime|file.data|base64|download|too large",
}


def for_error(error: Exception) -> list[Remedy]:
    if provider_errors.is_overflow(error):
        return [Remedy.SHORT_RESULTS]
    status = provider_errors.status_of(error)
    if not status and isinstance(error, ValueError | TypeError | KeyError) and not provider_errors.is_transient(error):
        return [Remedy.NO_MEDIA]  # LangChain may have failed to convert one.
    if status not in (400, 404, 413, 415, 422):
        return []
    return [remedy for remedy, words in _COMPLAINTS.items() if re.search(words, str(error), re.IGNORECASE)]


def applied(messages: list[AnyMessage], newest: Collection[Remedy], max_result_chars: int) -> list[AnyMessage]:
    """`newest` are for all of the messages."""
    in_force: set[str] = set(newest)
    remedied = []
    for message in reversed(messages):
        if in_force:
            remedied.append(_remedied(message, in_force, max_result_chars))
        else:
            remedied.append(message)
        if REMEDIES in message.response_metadata:
            in_force.update(message.response_metadata[REMEDIES])
    return remedied[::-1]


def _remedied(message: AnyMessage, remedies: set[str], max_result_chars: int) -> AnyMessage:
    if Remedy.NO_THINKING in remedies:
        message = thinking.left_out(message)
    if Remedy.NO_MEDIA in remedies and isinstance(message.content, list):
        content = [media.left_out(block) if media.is_medium(block) else block for block in message.content]
        message = message.model_copy(update={"content": content})
    if Remedy.SHORT_RESULTS in remedies and isinstance(message, ToolMessage) and len(message.text) > max_result_chars:
        message = message.model_copy(update={"content": excerpts.page(message.text, 0, max_result_chars, None)})
    if Remedy.BLANK_SIGNATURES in remedies and isinstance(message, AIMessage):
        message = openai_replies.with_blank(message, "extra_content")
    if Remedy.BLANK_REASONING in remedies and isinstance(message, AIMessage):
        message = openai_replies.with_blank(message, "reasoning_content")
    return message
