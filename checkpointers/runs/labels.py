"""A run's labels. Its row holds them, and a table of their hashes finds them, also in an encrypted database."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, Select, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.tables import labels, runs
from agent_runtime.checkpointers.runs.calls import digest

MAX_LABELS = 50


def add(connection: Connection, run: Any, given: Mapping[str, str]) -> None:
    """A label that it has already takes the new value."""
    had = of_run(run)
    merged = had | dict(given)
    if merged == had:
        return
    if len(merged) > MAX_LABELS:
        raise ValueError(f"A thread has at most {MAX_LABELS} labels, and this would give it {len(merged)}.")
    connection.execute(runs.update().where(runs.c.thread == run.thread).values(labels=dump(merged)))
    if had:
        connection.execute(labels.delete().where(labels.c.thread == run.thread))
    connection.execute(labels.insert(), [{"thread": run.thread, "digest": digest(*pair)} for pair in merged.items()])


def of_run(run: Any) -> dict[str, str]:
    return dict(load(run.labels)) if run.labels else {}


def threads_with(name: str, value: str) -> Select[Any]:
    return select(labels.c.thread).where(labels.c.digest == digest(name, value))
