"""A run's labels. Its row holds them, and a table of their hashes finds them, also in an encrypted database."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, Select, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.checkpointers.db.tables import labels, runs
from agent_runtime.checkpointers.runs.calls import digest

MAX_LABELS = 50


def add(connection: Connection, run: Any, given: Mapping[str, str], instead_of: Collection[str] = ()) -> None:
    """A label that it has already takes the new value."""
    had = of_run(run)
    merged = {name: value for name, value in had.items() if name not in instead_of} | dict(given)
    if merged == had:
        return
    check_count(merged)
    connection.execute(runs.update().where(runs.c.thread == run.thread).values(labels=dump(merged)))
    if had:
        connection.execute(labels.delete().where(labels.c.thread == run.thread))
    rows = [{"thread": run.thread, "digest": digest(*pair)} for pair in merged.items()]
    if rows:
        connection.execute(labels.insert(), rows)


def check_count(given: Mapping[str, str]) -> None:
    if len(given) > MAX_LABELS:
        raise ValueError(f"A thread has at most {MAX_LABELS} labels, and this would give it {len(given)}.")


def of_run(run: Any) -> dict[str, str]:
    return dict(load(run.labels)) if run.labels else {}


def threads_with(name: str, value: str) -> Select[Any]:
    return select(labels.c.thread).where(labels.c.digest == digest(name, value))
