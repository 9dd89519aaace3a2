"""Runs as JSON data, the same for the command line and the HTTP API."""

import dataclasses
import math
from collections import deque
from datetime import date, timedelta
from typing import Any

from agent_runtime.display.shown import ShownRun
from agent_runtime.registry.schema import frames, results

_SUMMARY = (
    "thread_id name status reason role turn usage pending created_at updated_at parent last_event_id tenant labels"
)


def plain(value: Any) -> Any:
    """JSON data for anything that a run may hold."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset | deque):
        return [plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        return plain(value.model_dump())
    if frames.is_missing(value):
        return None
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if hasattr(value, "__array__"):  # NumPy and pandas.
        return plain(results.stand_in(value))
    if isinstance(value, timedelta):
        return str(value)
    return str(getattr(value, "value", value))


def summary(run: ShownRun) -> dict[str, Any]:
    return {name: getattr(run, name) for name in _SUMMARY.split()}


def result(run: ShownRun) -> dict[str, Any]:
    return summary(run) | {"output": run.output, "calls": run.calls}


def in_full(run: ShownRun) -> dict[str, Any]:
    more = ("messages", "decisions", "checkpoints", "signals", "enqueued")
    return result(run) | {name: getattr(run, name) for name in more}
