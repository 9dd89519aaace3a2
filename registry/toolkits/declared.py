"""Toolkits as data, so that a file can ask for one: `{toolkit: calendar, only: [is_weekend]}`, or `mcpServers`."""

import difflib
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from agent_runtime.registry import toolkits
from agent_runtime.registry.definition import entries
from agent_runtime.registry.errors import DefinitionError, suggestion
from agent_runtime.registry.files.documents import located, path_from
from agent_runtime.registry.parsing import POLICY_KEYS
from agent_runtime.registry.schema.data import as_list
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits import mcp_kit

_SHAPING = ("toolkit", "only", "exclude", "configure", *POLICY_KEYS)


def toolkit_of(entry: Mapping[str, Any], resources: Mapping[str, Any], folder: Path) -> Toolkit:
    """A policy that stands in the entry, such as `approval`, holds for each of its tools."""
    if "read_only" in entry and "conf" not in entry:
        raise DefinitionError(
            "'read_only' says that a tool changes nothing; it does not hold one back. Leave out the tools that write "
            "with 'only' or 'exclude', or mark single tools under 'configure'.",
            key="read_only",
        )
    if entries.mcp_servers_in(entry) is entry:  # Each key is the name of a server.
        return mcp_kit.from_settings(entry, folder)
    own = []
    if entry.get("toolkit") == "sql":
        own.append("timeout")  # The statement's, which the database enforces.
    options = {key: value for key, value in entry.items() if key not in _SHAPING or key in own}
    if entries.mcp_servers_in(entry) is not None:
        # Other clients keep settings of their own beside it. Those pass, but not a slip in one of ours.
        for key in options:
            near = difflib.get_close_matches(key, _SHAPING, n=1, cutoff=0.75)
            if near:
                raise DefinitionError(f"unknown key {key!r}. Did you mean {near[0]!r}?", key=key)
    if "toolkit" not in entry or entry["toolkit"] == "mcp":
        toolkit = mcp_kit.from_entry(options, folder)
    else:
        toolkit = _built_in(entry["toolkit"], options, resources, folder)
    policies = {key: entry[key] for key in POLICY_KEYS if key in entry and key not in own}
    if policies:
        for tool in toolkit:
            toolkit = toolkit.configure(tool, **policies)
    return _shaped(toolkit, entry)


def _built_in(name: Any, options: dict[str, Any], resources: Mapping[str, Any], folder: Path) -> Toolkit:
    if name not in toolkits.__all__:
        raise DefinitionError(f"{name!r} is not a toolkit. {suggestion(name, toolkits.__all__)}", key="toolkit")
    make: Callable[..., Toolkit] = getattr(toolkits, name)
    try:
        inspect.signature(make).bind(**options)
    except TypeError as error:
        raise DefinitionError(f"Toolkit {name!r}: {error}.", key="toolkit") from None
    spec = options.get("spec")
    if isinstance(spec, str) and "://" not in spec:
        options["spec"] = resources.get(spec) or path_from(folder, spec)
    for key in options.keys() & {"url", "root"}:
        if isinstance(options[key], int | float | list | dict | None):
            raise DefinitionError(f"Toolkit {name!r}: {key!r} must be text, not {options[key]!r:.60}.", key=key)
        options[key] = resources.get(options[key]) or located(options[key], folder)
    return make(**options)


def _shaped(toolkit: Toolkit, entry: Mapping[str, Any]) -> Toolkit:
    if "only" in entry:
        toolkit = toolkit.only(*as_list(entry["only"]))
    if "exclude" in entry:
        toolkit = toolkit.exclude(*as_list(entry["exclude"]))
    changes = entry.get("configure") or {}
    if not isinstance(changes, Mapping) or not all(isinstance(keys, Mapping) for keys in changes.values()):
        raise DefinitionError(f"Toolkit {toolkit.name!r}: 'configure' maps a tool's name to its keys.", key="configure")
    for tool, keys in changes.items():
        toolkit = toolkit.configure(tool, **keys)
    return toolkit
