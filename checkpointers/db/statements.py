"""Statements that are compiled once a process. SQLAlchemy's work for each execution costs more than the database's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, Dialect, Table, TypeDecorator
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.sql.compiler import SQLCompiler

AnyInsert = sqlite.Insert | postgresql.Insert


@dataclass(frozen=True, eq=False)
class Upsert:
    """An INSERT that, where a row with this `key` exists, changes only its `update` columns."""

    table: Table
    key: tuple[str, ...] = ()
    update: tuple[str, ...] = ()
    returning: tuple[str, ...] = ()

    def on_conflict(self, insert: AnyInsert) -> AnyInsert:
        if self.returning:
            insert = insert.returning(*(self.table.c[name] for name in self.returning))  # type: ignore[assignment]
        if not self.update:
            return insert.on_conflict_do_nothing()
        changes = {name: insert.excluded[name] for name in self.update}
        return insert.on_conflict_do_update(index_elements=self.key, set_=changes)


class NewRow(NamedTuple):
    upsert: Upsert
    values: dict[str, Any]


class Guard(NamedTuple):
    """A statement that returns, and locks, one row if a write may go ahead."""

    statement: ClauseElement
    values: dict[str, Any]


class Compiled:
    """A statement as the driver takes it, with named parameters."""

    def __init__(self, statement: ClauseElement, dialect: Dialect, **options: Any) -> None:
        compiled = statement.compile(dialect=dialect, **options)
        assert isinstance(compiled, SQLCompiler)
        self.sql = compiled.string
        self._dialect = dialect
        self._constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
        self._converters: list[tuple[str, Callable[[Any, Dialect], Any]]] = [
            (name, bind.type.process_bind_param)
            for bind, name in compiled.bind_names.items()
            if isinstance(bind.type, TypeDecorator)
        ]

    def parameters(self, values: Mapping[str, Any]) -> dict[str, Any]:
        given = {**self._constants, **values}
        for name, convert in self._converters:
            given[name] = convert(given[name], self._dialect)
        return given


class SharedCache(dict[Any, Any]):
    """SQLAlchemy's `compiled_cache`, shared by the engines of one kind, so that a new saver starts warm."""

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(_for_any_engine(key), default)

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(_for_any_engine(key), value)


def _for_any_engine(key: tuple[Any, ...]) -> tuple[Any, ...]:
    parts = list(key)
    for at, part in enumerate(key):
        if isinstance(part, Dialect):
            parts[at] = type(part)
    return tuple(parts)
