"""Why a run failed or stopped, in one line that is safe to store."""

import os
import re

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.errors import Failure

_MAX_LENGTH = 1000
_SHORTEST_SECRET = 8
_WORDS = "agent_runtime_reason"
_REPR = "agent_runtime_repr"
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^/\s@]+@")


def explain(error: Exception, words: str | None, model: BaseChatModel | None = None) -> None:
    """Attach the words to use if this error, which must travel on unchanged, comes to end the run.

    `model` is the one that raised it, which after a fallback is not the agent's.
    """
    vars(error)[_WORDS] = without_secrets(words or f"{type(error).__name__}: {error}", model)
    vars(error)[_REPR] = without_secrets(repr(error), model)


def as_stored(error: BaseException, model: BaseChatModel | None) -> str:
    return without_secrets(vars(error).get(_REPR) or repr(error), model)


def in_words(error: Exception, model: BaseChatModel | None) -> str:
    return " ".join(without_secrets(_described(error), model).split())[:_MAX_LENGTH]


def _described(error: Exception) -> str:
    if _WORDS in vars(error):
        return str(vars(error)[_WORDS])
    if isinstance(error, Failure | StorageError):
        return str(error)
    if isinstance(error, ExceptionGroup):  # Its own text only counts its members.
        members = "; ".join(dict.fromkeys(map(_described, error.exceptions)))
        return f"{type(error).__name__}: {error.message}: {members}"
    return f"{type(error).__name__}: {error}"


def without_secrets(text: str, model: BaseChatModel | None) -> str:
    """A provider may quote the key that it refuses, and a client the URL that it could not reach."""
    secrets = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    if model:
        secrets += [value.get_secret_value() for value in vars(model).values() if isinstance(value, SecretStr)]
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "***")
    return _URL_PASSWORD.sub(r"\1***@", text)


def out_of_steps(limit: int) -> str:
    return f"It used up its {limit} steps (max_steps). Resume it for as many again."
