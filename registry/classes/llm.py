"""A `conf`'s `llm` setting: a chat model, a name in `resources`, `openai:NAME`, or a dict with a `model_id`."""

from collections.abc import Mapping
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable

from agent_runtime.registry.calling.chat_models import chat_model
from agent_runtime.registry.calling.invocation import current_journal
from agent_runtime.registry.context import current_call
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, suggestion

# The last four address Oracle's own service. The model in `resources` stands in for it, so they have no use here.
_KEYS = ("model_id", "model_args", "endpoint", "model_provider", "compartment_id", "auth_type", "auth_profile")


class Llm:
    def __init__(self, setting: Any, resources: Mapping[str, Any]) -> None:
        if isinstance(setting, Mapping):
            self._options = dict(setting)
        else:
            self._options = {"model_id": setting}
        for key in self._options:
            if key not in _KEYS:
                raise DefinitionError(f"'llm' has an unknown key {key!r}. {suggestion(key, _KEYS)}")
        if not isinstance(self._options.get("model_args") or {}, Mapping):
            raise DefinitionError("'model_args' must be a dict, such as {'temperature': 0}.")
        self._resources = resources
        self._made: tuple[Any, BaseChatModel] | None = None
        model = self._options.get("model_id")
        if model is not None and not (isinstance(model, str) and templates.has_placeholders(model)):
            self._resolve(model)

    def get(self) -> Runnable[Any, Any] | None:
        """None if no model is set and no agent is lending its own."""
        options = templates.fill_settings(self._options, current_call().variables)
        model = self._model(options.get("model_id"), options.get("endpoint"))
        if model and options.get("model_args"):
            return model.bind(**options["model_args"])
        return model

    def _model(self, name: Any, endpoint: str | None) -> BaseChatModel | None:
        if name is None:
            journal = current_journal()
            return journal.model if journal else None
        model = self._resolve(name)
        settings = {}
        if endpoint and model is name:
            settings["base_url"] = endpoint
        if self._made is None or self._made[0] != (model, settings):
            self._made = (model, settings), chat_model(model, **settings)
        return self._made[1]

    def _resolve(self, name: Any) -> Any:
        model = name
        if isinstance(name, str):
            model = self._resources.get(name, name)
        if not isinstance(model, BaseChatModel) and not (isinstance(model, str) and ":" in model):
            raise DefinitionError(
                f"the model {name!r:.80} is not known. Add it to the registry's resources, as a chat model or as "
                "'openai:NAME', or leave 'llm' out to use the agent's model."
            )
        return model
