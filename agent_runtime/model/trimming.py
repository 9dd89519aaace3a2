"""Showing the model only the end of a long conversation."""

import math

from langchain_core.messages import AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.messages.utils import count_tokens_approximately


def trim(messages: list[AnyMessage], message_limit: int | None, token_limit: int | None) -> list[AnyMessage]:
    """The newest messages that fit. A call and its results go together.

    The user's latest message and the latest exchange are kept whatever the limits, since the model can do nothing
    without them. LangChain's `trim_messages` would drop the question of a long turn.
    """
    if (message_limit is None and token_limit is None) or not messages:
        return messages
    kept = _always_kept(messages)
    tokens = count_tokens_approximately([messages[at] for at in kept])
    end = len(messages)
    for start in reversed(range(len(messages))):
        if isinstance(messages[start], ToolMessage) and start:
            continue
        group = set(range(start, end)) - kept
        tokens += count_tokens_approximately([messages[at] for at in group])
        is_latest_exchange = end == len(messages)
        is_over_limit = len(kept) + len(group) > (message_limit or math.inf) or tokens > (token_limit or math.inf)
        if is_over_limit and not is_latest_exchange:
            break
        kept |= group
        end = start
    shown = [messages[at] for at in sorted(kept)]
    if end == 0:  # Nothing was left out.
        return shown
    return _opening_with_user(shown)


def _always_kept(messages: list[AnyMessage]) -> set[int]:
    """The positions of the user's latest message, and of a system message at the top."""
    kept = set()
    for at in reversed(range(len(messages))):
        if isinstance(messages[at], HumanMessage):
            kept.add(at)
            break
    if isinstance(messages[0], SystemMessage):
        kept.add(0)
    return kept


def _opening_with_user(messages: list[AnyMessage]) -> list[AnyMessage]:
    """Providers want a conversation to open with the user."""
    first = next((at for at, message in enumerate(messages) if isinstance(message, HumanMessage)), 0)
    return [message for message in messages[:first] if isinstance(message, SystemMessage)] + messages[first:]
