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
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^/\s@]+@")


def explain(error: Exception, words: str | None) -> None:
    """Attach the words to use if this error, which must travel on unchanged, comes to end the run."""
    vars(error)[_WORDS] = words


def in_words(error: Exception, model: BaseChatModel | None) -> str:
    if isinstance(error, Failure | StorageError):
        plain = str(error)
    else:
        plain = f"{type(error).__name__}: {error}"
    text = vars(error).get(_WORDS) or plain
    return " ".join(without_secrets(text, model).split())[:_MAX_LENGTH]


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
