"""The base of every tool class."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from agent_runtime.registry.context import current_call
from agent_runtime.registry.definition import templates
from agent_runtime.registry.errors import DefinitionError, suggestion


class ToolClass:
    """Subclass this and write `run`, to make a kind of tool that dicts configure through `conf`.

    One instance is made for each tool, at registration, and serves all of its calls.
    """

    read_only: bool = False
    """Whether a call changes nothing. It is the default of the tool's `read_only` key."""

    defaults: Mapping[str, Any] = {}
    """Keys for a tool that leaves them out, such as its `description` or `params`."""

    def __init__(self, tool: Mapping[str, Any], resources: Mapping[str, Any], folder: Path) -> None:
        self.tool = tool
        self.conf: Mapping[str, Any] = tool.get("conf") or {}
        self.resources = resources
        self.folder = folder  # Of the file that defines the tool, or else the working folder.

    def check(self, parameters: Mapping[str, Any]) -> None:
        """Raise `DefinitionError` if `conf` is wrong. `parameters` holds each argument's schema by name."""

    def run(self, args: dict[str, Any]) -> Any:
        """Serve one call, sync or async. A dict with an `error` key is an error."""
        raise NotImplementedError

    def close(self) -> None:
        """Let go of connections and processes, when the registry is closed. A later call may open them again."""

    def setting(self, key: str, default: Any = None) -> Any:
        """Inside `run`: a value of `conf`, with the run's variables and the environment filled in."""
        return templates.fill_settings(self.conf.get(key, default), current_call().variables)


def check_keys(conf: Mapping[str, Any], known: Iterable[str], *, required: Iterable[str] = ()) -> None:
    known = list(known)
    for key in conf:
        if key not in known:
            raise DefinitionError(f"unknown setting {key!r}. {suggestion(key, known)}", key=key)
    for key in required:
        if not isinstance(conf.get(key), str) or not conf[key].strip():
            raise DefinitionError(f"the setting {key!r} is missing, or is not text.", key=key)


def check_placeholders(setting: str, names: Iterable[str], parameters: Mapping[str, Any]) -> None:
    for name in names:
        if name not in parameters:
            raise DefinitionError(
                f"{setting!r} has a placeholder for {name!r}, which is not a parameter. {suggestion(name, parameters)}",
                key=setting,
            )


def positive(conf: Mapping[str, Any], key: str, default: Any) -> Any:
    """A number above 0, of the default's type. It may be written as text."""
    value = conf.get(key)
    try:
        if value in (None, ""):
            number = default
        else:
            number = type(default)(str(value))
    except ValueError:
        number = 0
    if not 0 < number < float("inf"):
        raise DefinitionError(f"the setting {key!r} must be a number above 0, not {value!r:.60}.", key=key)
    return number


def flag(conf: Mapping[str, Any], key: str, default: bool) -> bool:
    if conf.get(key) is None:
        return default
    word = str(conf[key]).lower()
    if word not in ("true", "false"):
        raise DefinitionError(f"the setting {key!r} must be true or false, not {conf[key]!r:.60}.", key=key)
    return word == "true"


def needs_extra(what: str, extra: str) -> str:
    return f'{what} needs the "{extra}" extra. In agent-runtime\'s source folder, run: pip install ".[{extra}]"'
