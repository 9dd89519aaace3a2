"""Checking the numbers that an agent or a workflow is given."""

import math
from typing import Any

from agent_runtime.registry.errors import DefinitionError


def at_least(name: str, value: Any, least: float) -> Any:
    """An option's value, checked. It must be whole if `least` is."""
    kind = "number" if isinstance(least, float) else "whole number"
    is_of_kind = isinstance(value, int | type(least)) and not isinstance(value, bool)
    if not is_of_kind or not least <= value < math.inf:
        raise DefinitionError(f"{name} must be a {kind}, {least} or more, not {value!r}.", key=name)
    return value
