"""Finding runs by their tenant, labels, dates and words.

A run's commits only mark it as changed. Its words are indexed later, with those of many others: now and then as runs
end, and before each search. So a search misses nothing, and the runs of an older format need no step of their own.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, false, select

from agent_runtime.checkpointers.codec.unpacker import Unpacker, load
from agent_runtime.checkpointers.db import migrations, tables, word_index
from agent_runtime.checkpointers.db.columns import ROUNDING
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.tables import calls, enqueued, runs, turns
from agent_runtime.checkpointers.errors import StorageError, Unreadable
from agent_runtime.checkpointers.runs import labels, words
from agent_runtime.checkpointers.runs.states import NOT_CALLS, RunStatus

MAX_WORDS = 20_000  # Of one run. With them its entry stays below Postgres's limit of 1 MB.
MAX_QUERY = 1000

_MAX_BYTES = 700_000
_EVERY = 50  # The end of every so-many-th new run does the indexing.
_AT_ONCE = 200

_CHANGED = select(runs.c.thread).where(tables.IS_UNINDEXED).order_by(runs.c.thread).limit(_AT_ONCE)


@dataclass(frozen=True, slots=True)
class Filter:
    tenant: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    text: str | None = None
    created_after: float | None = None
    created_before: float | None = None
    updated_after: float | None = None
    updated_before: float | None = None


def conditions(database: Database, wanted: Filter) -> list[ColumnElement[bool]]:
    if not database.exists():
        return []
    found: list[ColumnElement[bool]] = []
    for column, after, before in (
        (runs.c.created_at, wanted.created_after, wanted.created_before),
        (runs.c.updated_at, wanted.updated_after, wanted.updated_before),
    ):
        if after is not None:
            found.append(column > after + ROUNDING)
        if before is not None:
            found.append(column < before - ROUNDING)
    key: ColumnElement[int] = runs.c.thread
    if wanted.tenant is not None and database.dialect.engine.dialect.name == "sqlite":
        key = key + 0  # Or it would look up every run that has a common word, and sort those of the tenant.
    if wanted.text is not None:
        found.append(key.in_(_threads_with(database, wanted.text)))
    if wanted.tenant is None and not wanted.labels:
        return found
    if not database.read(lambda _: migrations.has(tables.labels, database.format)):
        return [false()]
    if wanted.tenant is not None:
        found.append(runs.c.tenant == wanted.tenant)
    return found + [key.in_(labels.threads_with(name, value)) for name, value in wanted.labels.items()]


def index_now_and_then(database: Database, new_thread: int) -> None:
    if new_thread % _EVERY == 0 and not database.is_encrypted:
        with suppress(StorageError):  # The next search does it, or says why it cannot.
            database.write(partial(_index_some, after=0))


def _threads_with(database: Database, text: str) -> Select[Any]:
    if database.is_encrypted:
        raise ValueError(
            f"{database.location} is encrypted, and an index of its words would give them away, so it has none. "
            "Give your runs labels, and find them by those."
        )
    wanted = words.to_find(text) if len(text) <= MAX_QUERY else []
    if not wanted:
        raise ValueError(f"A search needs a word or a number, and has at most {MAX_QUERY:,} characters.")
    has_changes = not migrations.has(runs.c.is_indexed, database.format) or database.rows(runs, _CHANGED.limit(1))
    last = 0 if has_changes else None
    while last is not None:
        last = database.write(partial(_index_some, after=last))
    return word_index.threads_with(database.dialect.engine.dialect.name, wanted)


def _index_some(connection: Connection, after: int) -> int | None:
    """Returns the last thread of them, if there may be more."""
    threads = connection.scalars(_CHANGED.where(runs.c.thread > after).with_for_update()).all()
    if not threads:
        return None
    values = _values_of(connection, threads)
    word_index.put(connection, {thread: _within_limits(values[thread]) for thread in threads})
    at_rest = runs.update().where(runs.c.thread.in_(threads), runs.c.status != RunStatus.RUNNING)
    connection.execute(at_rest.values(is_indexed=True))
    return threads[-1] if len(threads) == _AT_ONCE else None


def _values_of(connection: Connection, threads: Sequence[int]) -> dict[int, list[Any]]:
    """What is damaged is left out, so that it keeps no other run from being found."""
    values: dict[int, list[Any]] = defaultdict(list)
    for column in (runs.c.labels, turns.c.input, enqueued.c.input):
        query = select(column.table.c.thread, column).where(column.table.c.thread.in_(threads), column.is_not(None))
        for thread, packed in connection.execute(query).all():
            with suppress(Unreadable):
                values[thread].append(load(packed))
    query = select(calls.c.thread, calls.c.request).where(calls.c.thread.in_(threads), calls.c.status.not_in(NOT_CALLS))
    for thread, packed in connection.execute(query).all():
        with suppress(Unreadable):
            unpacker = Unpacker(lenient=True)
            unpacker.fetch(connection, thread, [packed])
            request = unpacker.unpack(packed)
            values[thread] += [request.get("args"), request.get("asked_args")]
    return values


def _within_limits(values: list[Any]) -> list[str]:
    kept = []
    size = 0
    for word in islice(dict.fromkeys(words.to_index(values)), MAX_WORDS):
        size += len(word)
        if size <= _MAX_BYTES:
            kept.append(word)
    return kept
