"""Chat models from names such as `openai:gpt-5`."""

import os
from typing import Any

from langchain_core.language_models import BaseChatModel

from agent_runtime.registry.errors import DefinitionError


def chat_model(model: object, **settings: Any) -> BaseChatModel:
    if isinstance(model, BaseChatModel):
        return model
    if not isinstance(model, str) or not all(model.partition(":")):
        hint = ""
        if hasattr(model, "bound"):
            hint = "Pass the model itself, before bind_tools. "
        raise DefinitionError(
            f"{model!r:.60} is not a model. {hint}Use a LangChain chat model, or text like 'openai:NAME'."
        )
    if model.startswith("openai:"):
        if not settings.get("api_key") and not os.environ.get("OPENAI_API_KEY", "").strip():
            raise DefinitionError(
                f"The model {model!r} needs an API key. Set OPENAI_API_KEY; for a local server, "
                "set it to any text and set OPENAI_BASE_URL too."
            )
        settings.setdefault("stream_usage", True)  # Off by default for other servers, which would leave usage at 0.
    from langchain.chat_models import init_chat_model

    try:
        made: BaseChatModel = init_chat_model(model, **settings)
    except (ImportError, ValueError, TypeError) as error:
        raise DefinitionError(f"Cannot set up the model {model!r}: {str(error).strip().splitlines()[0]}") from None
    return made
