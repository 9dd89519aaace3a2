"""A preset: a whole agent in one YAML, JSON or TOML file."""

from pathlib import Path
from typing import Any

from agent_runtime.notices.webhook import Webhook
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.calling.chat_models import chat_model
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError, suggestion
from agent_runtime.registry.files import documents
from agent_runtime.registry.files.documents import FileError
from agent_runtime.registry.schema.data import as_list

_OPTIONS = (
    "name",
    "role",
    "max_steps",
    "lease_seconds",
    "message_limit",
    "token_limit",
    "max_result_chars",
    "max_cost",
    "max_tokens",
    "prices",
)
_KEYS = ("model", "prompt", "system_prompt", "tools", "resources", "notify", "description", "$schema", *_OPTIONS)


def read(path: Path) -> dict[str, Any]:
    """The arguments for `Agent`."""
    if path.suffix.lower() not in documents.SUFFIXES:
        raise FileError(path, None, f"a preset ends in one of {', '.join(documents.SUFFIXES)}.")
    found = documents.parse(path, documents.read_text(path))
    if len(found) != 1 or not isinstance(found[0], dict):
        raise DefinitionError("a preset is one mapping, with the keys model, prompt, tools and role.")
    preset = found[0]
    for key in preset:
        if key not in _KEYS and not key.startswith("x-"):
            raise DefinitionError(f"unknown key {key!r}. {suggestion(key, _KEYS)}", key=key)
    if "prompt" in preset and "system_prompt" in preset:
        raise DefinitionError("it has both 'prompt' and 'system_prompt'. Keep one.", key="system_prompt")
    if not isinstance(preset.get("model"), str | dict):
        raise DefinitionError("it needs a 'model', such as openai:NAME.", key="model")
    tools = ToolRegistry()
    tools.load(path)
    return {
        "name": path.stem,
        "model": _model(preset["model"]),
        "tools": tools,
        "system_prompt": preset.get("prompt", preset.get("system_prompt")),
        "notify": [_webhook(entry) for entry in as_list(preset.get("notify") or [])],
        **{key: preset[key] for key in _OPTIONS if preset.get(key) is not None},
    }


def located(path: Path, error: DefinitionError) -> DefinitionError:
    if isinstance(error, FileError) or error.key == "tools":
        return error
    line = None
    if error.key:
        line = documents.line_of(documents.read_text(path), None, error.key)
    return FileError(path, line, str(error))


def _webhook(entry: Any) -> Webhook:
    if not isinstance(entry, dict) or not {"url", "secret"} <= entry.keys() <= {"url", "secret", "arguments"}:
        raise DefinitionError("each entry of 'notify' has 'url' and 'secret', and may have 'arguments'.", key="notify")
    return Webhook(**entry)


def _model(setting: str | dict[str, Any]) -> Any:
    """Text, or a mapping of `name` and the model's own settings, such as `temperature` and `base_url`."""
    try:
        filled = templates.fill_settings(setting, {})
        if isinstance(filled, str):
            return filled
        settings = {key: value for key, value in filled.items() if key != "name"}
        return chat_model(filled.get("name"), **{"max_retries": 0, **settings})
    except (ToolError, DefinitionError) as error:
        raise DefinitionError(str(error), key="model") from None
