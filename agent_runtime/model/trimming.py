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
    question = next((at for at in reversed(range(len(messages))) if isinstance(messages[at], HumanMessage)), None)
    kept = {at for at in (question, 0 if isinstance(messages[0], SystemMessage) else None) if at is not None}
    tokens = count_tokens_approximately([messages[at] for at in kept])
    end = len(messages)
    for start in reversed(range(len(messages))):
        if isinstance(messages[start], ToolMessage) and start:
            continue
        group = set(range(start, end)) - kept
        tokens += count_tokens_approximately([messages[at] for at in group])
        if end < len(messages) and (
            len(kept) + len(group) > (message_limit or math.inf) or tokens > (token_limit or math.inf)
        ):
            break
        kept |= group
        end = start
    shown = [messages[at] for at in sorted(kept)]
    # Providers want a conversation to open with the user.
    first = next((at for at, message in enumerate(shown) if isinstance(message, HumanMessage)), 0) if end else 0
    return [message for message in shown[:first] if isinstance(message, SystemMessage)] + shown[first:]
