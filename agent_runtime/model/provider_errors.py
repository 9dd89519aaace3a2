"""A failed request to a model: whether to try again, how soon, and what to tell the user."""

import random
import re
from typing import Any

from langchain_core.exceptions import ContextOverflowError, ModelError
from langchain_core.language_models import BaseChatModel

from agent_runtime.registry.calling.retry_after import retry_after

MAX_TRIES = 5
_FIRST_PAUSE = 0.25
_LONGEST_RETRY_AFTER = 120.0

# By name, since each provider's SDK has classes of its own, and httpx has more than one package.
_DROPPED = {
    "APIConnectionError",
    "ClientConnectionError",
    "ClientPayloadError",
    "ConnectionError",
    "HTTPClientError",
    "IncompleteReadError",
    "IncompleteStreamError",
    "ModelConnectionError",
    "ProtocolError",
    "TimeoutError",
    "TransportError",
}
_EMPTY_STREAM = ("No generations found in stream", "No generation chunks were returned")
# Providers' names for the errors that they send once the status has gone out as 200.
_STATUS_NAMES = re.compile(
    r"\b(?:(?P<as_429>rate_limit_error|rate_limit_exceeded|throttlingException)"
    r"|(?P<as_503>overloaded_error|serviceUnavailableException)"
    r"|(?P<as_500>api_error|server_error|timeout_error|internalServerException|modelStreamErrorException)"
    r"|(?P<as_400>invalid_request_error|validationException))\b",
    re.IGNORECASE,
)


def pause_before_retry(error: Exception, tries: int) -> float | None:
    """Seconds to wait, or None if trying again would not help."""
    if not is_transient(error) or tries >= MAX_TRIES:
        return None
    if is_overflow(error) or "insufficient_quota" in _details(error):
        return None
    backoff = _FIRST_PAUSE * 2 ** (tries - 1) * random.uniform(1, 1.25)
    asked = _retry_after(error)
    if asked > _LONGEST_RETRY_AFTER:
        return None
    return float(max(asked, backoff))


def is_overflow(error: Exception) -> bool:
    words = ("exceed_context_size_error", "context_length_exceeded", "maximum context length", "is too long for")
    return isinstance(error, ContextOverflowError) or any(word in _details(error) for word in words)


def in_words(error: Exception, tries: int, model: BaseChatModel) -> str | None:
    """None for an error that is not the provider's, which is better shown as it is."""
    status = status_of(error)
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


def status_of(error: Exception) -> int:
    """The HTTP status, or the one that an error inside a 200 or a stream stands for. 0 if there is none."""
    for one in _with_cause(error):
        response = getattr(one, "response", None)
        body = _body(one)
        statuses = [getattr(one, "status_code", None), getattr(response, "status_code", None)]
        if isinstance(response, dict):  # Bedrock's.
            statuses.append(response.get("ResponseMetadata", {}).get("HTTPStatusCode"))
        for status in [*statuses, getattr(one, "code", None), body.get("code")]:
            if str(status).isdecimal() and 400 <= int(str(status)) < 600:
                return int(str(status))
    named = _STATUS_NAMES.search(_details(error))
    if named and named.lastgroup:
        return int(named.lastgroup.removeprefix("as_"))
    return 0


def is_transient(error: Exception) -> bool:
    status = status_of(error)
    if isinstance(error, ModelError) and error.is_retryable:
        return True
    return status in (408, 424, 429) or status >= 500 or _dropped(error)


def _with_cause(error: BaseException) -> list[BaseException]:
    """Gemini's LangChain class raises an error of its own from the SDK's."""
    if error.__cause__ is None:
        return [error]
    return [error, error.__cause__]


def _body(error: BaseException) -> dict[str, Any]:
    """`ChatOpenAI` raises a `ValueError` that holds the error which came inside a 200."""
    for body in (getattr(error, "body", None), *error.args[:1]):
        if isinstance(body, dict):
            inner = body.get("error")
            return inner if isinstance(inner, dict) else body
    return {}


def _message(error: Exception) -> str:
    return str(_body(error).get("message", error))


def _details(error: Exception) -> str:
    return f"{error} {getattr(error, 'body', '')}"


def _dropped(error: Exception) -> bool:
    if isinstance(error, RuntimeError) and str(error) == "Event loop is closed":
        return True  # The client kept a connection from an earlier asyncio.run, and has now let go of it.
    if isinstance(error, ValueError) and str(error).startswith(_EMPTY_STREAM):
        return True
    return any(cls.__name__ in _DROPPED for cls in type(error).__mro__)


def _retry_after(error: Exception) -> float:
    for one in _with_cause(error):
        response = getattr(one, "response", None)
        headers = getattr(response, "headers", None)
        if isinstance(response, dict):
            headers = response.get("ResponseMetadata", {}).get("HTTPHeaders")
        if headers:
            return retry_after(headers) or 0
    return 0
