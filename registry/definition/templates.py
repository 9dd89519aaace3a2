"""Placeholders in prompts and settings: `{name}`, `{{name}}`, `{{sessionvariables.name}}` and `${ENV_NAME}`.

Text is filled in one pass, so a value that looks like a placeholder stays as it is.
"""

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from agent_runtime.registry.context import active_attempt
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.schema.results import as_text

_NAME = r"[^\W\d][\w.-]*"
_PLACEHOLDER = re.compile(
    rf"\$\{{(?P<env>[A-Za-z_]\w*)\}}"
    rf"|\{{\{{\s*(?i:sessionvariables)\.(?P<variable>[\w.-]+)\s*\}}\}}"
    rf"|\{{\{{\s*(?P<double>{_NAME})\s*\}}\}}|\{{(?P<single>{_NAME})\}}"
)

# In SQL and HTTP settings, where single braces have uses of their own.
SLOT = rf"\{{\{{\s*{_NAME}\s*\}}\}}|\$\{{[A-Za-z_]\w*\}}"


def argument_names(template: str, parameters: Mapping[str, Any]) -> list[str]:
    names = [_argument(found, parameters) for found in _PLACEHOLDER.finditer(template)]
    return [name for name in names if name]


def slot_names(text: str) -> list[str]:
    """The arguments that the `SLOT`s in a text stand for."""
    return [found["double"] for found in _PLACEHOLDER.finditer(text) if found["double"]]


def slot_value(slot: str, args: Mapping[str, Any], variables: Mapping[str, Any]) -> Any:
    names = slot_names(slot)
    if names:
        return args.get(names[0])
    return fill_settings(slot, variables)


def keep_secret(name: str, value: str) -> None:
    attempt = active_attempt.get()
    if value and attempt is not None:
        attempt.secrets[value] = name


def has_read_secrets() -> bool:
    attempt = active_attempt.get()
    return attempt is not None and bool(attempt.secrets)


def without_secrets(text: str, *, min_length: int = 1) -> str:
    """The text with each secret of the current call replaced by its placeholder."""
    attempt = active_attempt.get()
    if attempt is None:
        return text
    longest_first = sorted(attempt.secrets.items(), key=lambda secret: -len(secret[0]))
    for value, name in longest_first:
        if len(value) < min_length:
            continue
        for form in {value, quote(value, safe=""), quote_plus(value)}:
            text = text.replace(form, f"${{{name}}}")
    return text


def environment_names(setting: Any) -> set[str]:
    if isinstance(setting, str):
        return {found["env"] for found in _PLACEHOLDER.finditer(setting) if found["env"]}
    if type(setting) is dict:
        return environment_names(list(setting.values()))
    if type(setting) is list:
        return {name for part in setting for name in environment_names(part)}
    return set()


def variable_names(text: str) -> set[str]:
    return {found["variable"] for found in _PLACEHOLDER.finditer(text) if found["variable"]}


def has_placeholders(value: Any) -> bool:
    return any(found["env"] or found["variable"] for found in _PLACEHOLDER.finditer(repr(value)))


def fill(
    template: str, variables: Mapping[str, Any], args: Mapping[str, Any] | None = None, *, env: bool = True
) -> str:
    """With no `args`, placeholders for arguments are left alone, as are those for the environment without `env`."""

    def value(found: re.Match[str]) -> str:
        if found["variable"]:
            return as_text(_variable(found["variable"], variables))
        if args is not None:
            name = _argument(found, args)
            if name:
                text = "" if args.get(name) is None else as_text(args[name])
                if found["env"]:
                    return f"${text}"
                return text
        if env and found["env"]:
            return environment(found["env"])
        return found[0]

    return _PLACEHOLDER.sub(value, template)


def fill_settings(setting: Any, variables: Mapping[str, Any]) -> Any:
    """A setting with its variables and environment filled in. One that is just a variable keeps that value's type."""
    if isinstance(setting, str):
        whole = _PLACEHOLDER.fullmatch(setting)
        if whole and whole["variable"]:
            return _variable(whole["variable"], variables)
        return fill(setting, variables)
    if type(setting) is dict and has_placeholders(setting):
        return {key: fill_settings(part, variables) for key, part in setting.items()}
    if type(setting) is list and has_placeholders(setting):
        return [fill_settings(part, variables) for part in setting]
    return setting


def _argument(found: re.Match[str], parameters: Mapping[str, Any]) -> str | None:
    if found["env"] and found["env"] in parameters:  # In "It costs ${price}", the dollar sign is only a dollar sign.
        return found["env"]
    return found["double"] or found["single"]


def _variable(name: str, variables: Mapping[str, Any]) -> Any:
    if name not in variables:
        raise ToolError(
            f"The run has no variable {name!r}. Send the message again with variables={{{name!r}: ...}}, "
            f"or on the command line --var {name}=TEXT."
        )
    return variables[name]


def environment(name: str) -> str:
    """Its value, which is kept out of the current call's errors."""
    if name not in os.environ:
        raise ToolError(f"The environment variable {name} is not set. Set it where the tool runs.")
    keep_secret(name, os.environ[name])
    return os.environ[name]
