"""Checking labels, and what `Runs.list`, `Runs.audit` and `Runs.fork` are asked for."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from agent_runtime.checkpointers.runs.audit import AuditRecord
from agent_runtime.principals import checked_text
from agent_runtime.values import AuditEntry


def checked_labels(given: Any) -> dict[str, str]:
    """A whole number or a UUID is kept as its text, so that 7 is found by "7"."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise TypeError(f'labels must be a dict, as in {{"order": "7"}}, not {type(given).__name__}.')
    labels = {}
    for name, value in given.items():
        text = str(value) if type(value) is int or isinstance(value, UUID) else value
        labels[checked_text(name, "A label's name")] = str.__str__(checked_text(text, f"The label {name!r}"))
    return labels


def seconds_or_none(time: Any, what: str) -> float | None:
    if time is None:
        return None
    if not isinstance(time, datetime):
        raise TypeError(f"{what} must be a datetime with a time zone, not {type(time).__name__}.")
    if time.utcoffset() is None:
        raise ValueError(f"{what} is {time}, which has no time zone. Give it one, or in text an offset such as +01:00.")
    return time.timestamp()


def as_entry(record: AuditRecord) -> AuditEntry:
    actor = record.actor
    claimed = {"claimed_name": actor.claimed} if actor.claimed else {}
    return AuditEntry(
        id=record.seq,
        at=datetime.fromtimestamp(record.at, UTC),
        action=record.action,
        thread_id=record.thread_id,
        tenant=record.tenant,
        by=actor.name,
        checked=actor.is_checked,
        role=actor.role,
        details=record.details | claimed,
    )


def labels_in(pairs: Iterable[str]) -> dict[str, str]:
    """From a command line or a URL, where each is NAME=VALUE."""
    labels: dict[str, str] = {}
    for pair in pairs:
        name, has_value, value = pair.partition("=")
        if not has_value or labels.setdefault(name, value) != value:
            raise ValueError(f"{pair!r:.80} is no label. Write NAME=VALUE, with each name once.")
    return labels


def step_or_id(typed: str | None) -> int | str | None:
    """A checkpoint, as a person types it on a command line or in a form."""
    if typed and re.fullmatch(r"-?\d{1,9}", typed):
        return int(typed)
    return typed
