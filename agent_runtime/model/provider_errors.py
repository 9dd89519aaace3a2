"""A failed request to a model: whether to try again, how soon, and what to tell the user."""

import random

from langchain_core.exceptions import ContextOverflowError, ModelError
from langchain_core.language_models import BaseChatModel

from agent_runtime.registry.calling.retry_after import retry_after

MAX_TRIES = 5
_FIRST_PAUSE = 0.25
_LONGEST_RETRY_AFTER = 120.0

# By name, since each provider's SDK has classes of its own, and httpx has more than one package.
_DROPPED = {"APIConnectionError", "ConnectionError", "TimeoutError", "TransportError", "ModelConnectionError"}


def pause_before_retry(error: Exception, tries: int) -> float | None:
    """Seconds to wait, or None if trying again would not help."""
    if not _is_transient(error) or tries >= MAX_TRIES:
        return None
    if is_overflow(error) or "insufficient_quota" in _details(error):
        return None
    backoff = _FIRST_PAUSE * 2 ** (tries - 1) * random.uniform(1, 1.25)
    asked = _retry_after(error)
    if asked > _LONGEST_RETRY_AFTER:
        return None
    return float(max(asked, backoff))


def is_overflow(error: Exception) -> bool:
    words = ("exceed_context_size_error", "context_length_exceeded", "maximum context length")
    return isinstance(error, ContextOverflowError) or any(word in _details(error) for word in words)


def in_words(error: Exception, tries: int, model: BaseChatModel) -> str | None:
    """None for an error that is not the provider's, which is better shown as it is."""
    status = _status(error)
    said = _message(error)[:300].rstrip(".")
    after = f" after {tries} tries" if tries > 1 else ""
    if is_overflow(error):
        return (
            f"The conversation is too long for the model's context window ({said}). "
            "Set token_limit or message_limit on the Agent, or use a larger model, then resume."
        )
    if _dropped(error):
        address = getattr(getattr(model, "root_client", None), "base_url", None)
        at = f" at {str(address).partition('?')[0]}" if address else ""
        return f"The model{at} could not be reached{after} ({said}). Check the server and its address, then resume."
    if status in (401, 403):
        return f"The model's server refused the API key (HTTP {status}). Check the key, then resume."
    if status:
        words = f"The model's server answered HTTP {status}{after}: {said}."
        asked = _retry_after(error)
        if asked > 0:
            words += f" It asks for a wait of {asked:.0f} s."
        return words
    return None


def _is_transient(error: Exception) -> bool:
    status = _status(error)
    if isinstance(error, ModelError) and error.is_retryable:
        return True
    return status in (408, 429) or status >= 500 or _dropped(error)


def _message(error: Exception) -> str:
    body = getattr(error, "body", None)
    if isinstance(body, dict) and "message" in body:
        return str(body["message"])
    return str(error)


def _details(error: Exception) -> str:
    return f"{error} {getattr(error, 'body', '')}"


def _status(error: Exception) -> int:
    status = getattr(error, "status_code", None) or getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(status, int) and status >= 400:
        return status
    return 0


def _dropped(error: Exception) -> bool:
    if isinstance(error, RuntimeError) and str(error) == "Event loop is closed":
        return True  # The client kept a connection from an earlier asyncio.run, and has now let go of it.
    return any(cls.__name__ in _DROPPED for cls in type(error).__mro__)


def _retry_after(error: Exception) -> float:
    response = getattr(error, "response", None)
    headers = getattr(response, "headers", None) or {}
    return retry_after(headers) or 0
