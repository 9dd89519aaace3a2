"""A tool's policies as plain data."""

import copy
import dataclasses
from collections.abc import Sequence
from typing import Any

from agent_runtime.registry.definition import wire
from agent_runtime.registry.definition.definition import Definition

_MAX_TOOLS = 40


def describe(definition: Definition) -> dict[str, Any]:
    same = ("name", "description", "enabled", "role", "read_only", "on_crash", "timeout", "retries", "max_calls")
    source = definition.origin
    return {key: getattr(definition, key) for key in same} | {
        "display_name": str(source.tool.get("display_name") or source.tool.get("title") or definition.name),
        "approval": definition.approval if isinstance(definition.approval, bool) else "rule",
        "terms": dataclasses.asdict(definition.terms) if definition.terms else None,
        "limits": list(map(str, definition.limits)),
        "toolkit": source.toolkit[0] if source.toolkit else None,
        "shown": copy.deepcopy(wire.for_model(definition)["function"]),
    }


def first_of(definitions: Sequence[Definition]) -> list[dict[str, Any]]:
    """As many as a display shows."""
    return [describe(definition) for definition in definitions[:_MAX_TOOLS]]
