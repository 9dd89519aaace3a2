"""Placeholders in an MCP server's settings, as its clients write them. One that cannot be filled is never sent."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, ToolError

# A shell's own forms, such as ${1} and ${name#prefix}, are not placeholders.
_PLACEHOLDER = re.compile(
    r"\$\{(?P<name>[A-Za-z_][\w.-]*|/)(?::(?P<rest>(?:[^{}]|\{[^{}]*\})*))?\}"
    r"|(?:^|(?<=^Bearer ))\$(?P<bare>[A-Z][A-Z0-9_]+)$"
    r"|\{\{\s*(?P<braced>[^\W\d][\w.-]*)\s*\}\}"
)
_WORKSPACE = ("workspaceFolder", "workspaceRoot", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR")


@dataclass(frozen=True, slots=True)
class Placeholders:
    workspace: Path
    input_defaults: Mapping[str, str] = field(default_factory=dict)  # Of VS Code's `inputs`, by id.

    def check(self, setting: Any) -> None:
        """Refuse now one that no environment could fill."""
        for found in _found_in(setting):
            rest = found["rest"]
            is_ours = found["braced"] is None or templates.has_placeholders(found[0])
            if not is_ours or (rest is not None and not rest.startswith("-") and found["name"] not in ("env", "input")):
                raise DefinitionError(
                    f"the placeholder {found[0]} cannot be filled here. Write its value, ${{NAME}} for an environment "
                    "variable, or {{sessionvariables.name}} for a variable of the run."
                )

    def needs_a_run(self, setting: Any) -> bool:
        return any(found["braced"] for found in _found_in(setting))

    def fill(self, setting: Any, variables: Mapping[str, Any]) -> Any:
        if isinstance(setting, Mapping):
            return {key: self.fill(part, variables) for key, part in setting.items()}
        if isinstance(setting, list):
            return [self.fill(part, variables) for part in setting]
        if isinstance(setting, str):
            return _PLACEHOLDER.sub(lambda found: self._value(found, variables), setting)
        return setting

    def _value(self, found: re.Match[str], variables: Mapping[str, Any]) -> str:
        if found["braced"]:
            if templates.fill_settings(found[0], variables) in (None, ""):
                raise ToolError(f"The placeholder {found[0]} has no value, since the run's variable is empty.")
            return templates.fill(found[0], variables)
        name, rest = found["name"] or found["bare"], found["rest"]
        if name == "input" and rest:
            return self._input(rest)
        if name == "env" and rest:
            name, has_default, default = rest.partition(":-")
            rest = f"-{default}" if has_default else None
        elif name in self._constants and name not in os.environ:
            return self._constants[name]
        if rest is not None and not os.environ.get(name):
            return str(self.fill(rest.removeprefix("-"), variables))
        return templates.environment(name)

    def _input(self, name: str) -> str:
        """An editor would ask a person for it."""
        variable = "INPUT_" + re.sub(r"\W", "_", name).upper()
        if variable in os.environ:
            return templates.environment(variable)
        if name in self.input_defaults:
            return self.input_defaults[name]
        raise ToolError(f"The placeholder ${{input:{name}}} has no value. Set the environment variable {variable}.")

    @property
    def _constants(self) -> dict[str, str]:
        others = {"workspaceFolderBasename": self.workspace.name, "userHome": os.path.expanduser("~")}
        return dict.fromkeys(_WORKSPACE, str(self.workspace)) | dict.fromkeys(("pathSeparator", "/"), os.sep) | others


def _found_in(setting: Any) -> list[re.Match[str]]:
    if isinstance(setting, Mapping):
        setting = list(setting.values())
    if isinstance(setting, list):
        return [found for part in setting for found in _found_in(part)]
    return list(_PLACEHOLDER.finditer(setting)) if isinstance(setting, str) else []
