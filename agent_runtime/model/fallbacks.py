"""Models that take over when one fails."""

from collections.abc import Sequence
from typing import Any

from langchain.agents.middleware import ModelFallbackMiddleware
from langchain.agents.middleware.model_fallback import should_fallback_on
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableWithFallbacks

from agent_runtime.registry.calling.chat_models import chat_model
from agent_runtime.registry.errors import DefinitionError


class OwnFallbacks(ModelFallbackMiddleware[Any, Any]):
    """A class of its own, since an agent takes only one middleware of each."""


def split(model: RunnableWithFallbacks[Any, Any]) -> tuple[BaseChatModel, list[OwnFallbacks]]:
    """As middleware, each model's requests are made in the form that its own provider accepts."""
    if model.exception_key:
        raise DefinitionError("A chat model takes no exception_key. Leave it out of with_fallbacks.")
    first, *spares = _models_in(model)
    if not spares:
        return first, []
    errors: Any = tuple(model.exceptions_to_handle)
    return first, [OwnFallbacks(*spares, fallback_on=errors)]


def has_spare(model: BaseChatModel, error: Exception, middleware: Sequence[Any]) -> bool:
    fallbacks = [one for one in middleware if isinstance(one, ModelFallbackMiddleware)]
    return any(model is not one.models[-1] and should_fallback_on(error, one.fallback_on) for one in fallbacks)


def _models_in(model: Any) -> list[BaseChatModel]:
    if isinstance(model, RunnableWithFallbacks):
        return [inner for one in model.runnables for inner in _models_in(one)]
    return [chat_model(model)]
