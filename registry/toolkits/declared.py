"""Toolkits as data, so that a file can ask for one: `{toolkit: calendar, only: [is_weekend]}`, or `mcpServers`."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agent_runtime.registry import toolkits
from agent_runtime.registry.documents import located
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits import mcp_kit

_SHAPING = ("toolkit", "only", "exclude", "configure")


def toolkit_of(entry: Mapping[str, Any], resources: Mapping[str, Any], folder: Path) -> Toolkit:
    if "toolkit" not in entry:
        return mcp_kit.from_entry(entry, folder)
    name = entry["toolkit"]
    if name not in toolkits.__all__:
        raise DefinitionError(f"{name!r} is not a toolkit. {suggestion(name, toolkits.__all__)}", key="toolkit")
    options = {key: value for key, value in entry.items() if key not in _SHAPING}
    if name == "mcp":
        toolkit = mcp_kit.from_settings(options, folder)
    else:
        make = getattr(toolkits, name)
        try:
            inspect.signature(make).bind(**options)
        except TypeError as error:
            raise DefinitionError(f"Toolkit {name!r}: {error}.", key="toolkit") from None
        for key in options.keys() & {"url", "root"}:
            options[key] = resources.get(options[key]) or located(options[key], folder)
        toolkit = make(**options)
    for key in ("only", "exclude"):
        if key in entry:
            toolkit = getattr(toolkit, key)(*(entry[key] if isinstance(entry[key], list) else [entry[key]]))
    changes = entry.get("configure") or {}
    if not isinstance(changes, Mapping) or not all(isinstance(keys, Mapping) for keys in changes.values()):
        raise DefinitionError(f"Toolkit {name!r}: 'configure' maps a tool's name to its keys.", key="configure")
    for tool, keys in changes.items():
        toolkit = toolkit.configure(tool, **keys)
    return toolkit
