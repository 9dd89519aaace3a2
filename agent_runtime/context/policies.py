"""A tool's keys, given by its name: `policies={"pay": {"approval": True}}`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agent_runtime.registry import parsing
from agent_runtime.registry.definition.definition import Definition, Origin
from agent_runtime.registry.errors import DefinitionError, suggestion

Policy = Mapping[str, Any]  # Checked values, by their fields in a `Definition`.
Policies = Mapping[str, Policy]

POLICIES = "__agent_runtime_policies"  # In a config: those of the durable graphs that its task is in.

# `fixed` hides an argument from the model, and a plain tool shows its own schema.
_KEYS = tuple(key for key in parsing.POLICY_KEYS if key != "fixed")


def checked(given: object) -> Policies:
    """Raises `DefinitionError`."""
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(isinstance(keys, Mapping) for keys in given.values()):
        raise DefinitionError("policies maps a tool's name to its keys, as in {'pay': {'approval': True}}.")
    return {name: _policy(name, keys) for name, keys in given.items()}


def blank_definition(name: str, keys: Mapping[str, Any]) -> Definition:
    """That of a tool with these keys, which takes any arguments and does nothing."""
    tool = {"name": name, "handler": lambda **args: None, "inputSchema": {"additionalProperties": True}, **keys}
    return parsing.parse(Origin(tool, {}, Path.cwd()))


def _policy(name: object, keys: Mapping[str, Any]) -> Policy:
    if not isinstance(name, str):
        raise DefinitionError(f"policies takes tools by their names, not as {type(name).__name__}. Use tool.name.")
    for key in keys:
        if key == "fixed":
            raise DefinitionError(f"Tool {name!r}: 'fixed' is no policy. Put the tool in a ToolRegistry to fix values.")
        if key not in _KEYS:
            raise DefinitionError(f"Tool {name!r}: {key!r} is not a policy. {suggestion(key, _KEYS)}", key=key)
    definition = blank_definition(name, keys)
    fields = set(keys)
    if "read_only" in fields:
        fields.add("on_crash")  # Its default follows.
    if "approval" in fields:
        fields.add("terms")
    return {field: getattr(definition, field) for field in fields}
