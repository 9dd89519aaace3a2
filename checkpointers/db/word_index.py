"""The full-text index: FTS5 on SQLite, and a tsvector under GIN on Postgres. It has one entry for each run.

The words come ready, in ASCII letters and digits, so neither database's own idea of a word or a language matters.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Index,
    MetaData,
    Select,
    Table,
    Text,
    bindparam,
    cast,
    column,
    select,
)
from sqlalchemy.dialects.postgresql import TSQUERY, TSVECTOR

_NAME = "agent_runtime_words"
_ON_SQLITE = Table(_NAME, MetaData(), Column("rowid", BigInteger), Column("words", Text))
_ON_POSTGRES = Table(
    _NAME,
    MetaData(),
    Column("rowid", BigInteger, primary_key=True, autoincrement=False),  # The thread's key, named as SQLite names it.
    Column("words", TSVECTOR, nullable=False),
    Index("agent_runtime_words_by_word", "words", postgresql_using="gin"),
)


def create(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"CREATE VIRTUAL TABLE {_NAME} USING fts5(words, tokenize='ascii', detail=none)")
    else:
        _ON_POSTGRES.create(connection)


def put(connection: Connection, words: Mapping[int, Sequence[str]]) -> None:
    """In place of the words that these threads had."""
    remove(connection, list(words))
    insert = _ON_SQLITE.insert()
    if connection.dialect.name != "sqlite":
        insert = _ON_POSTGRES.insert().values(words=cast(bindparam("words", type_=Text), TSVECTOR))
    connection.execute(insert, [{"rowid": thread, "words": " ".join(some)} for thread, some in words.items()])


def remove(connection: Connection, threads: Sequence[int]) -> None:
    table = _ON_SQLITE if connection.dialect.name == "sqlite" else _ON_POSTGRES
    connection.execute(table.delete().where(table.c.rowid.in_(threads)))


def threads_with(dialect_name: str, words: Sequence[str]) -> Select[Any]:
    """Those that have them all."""
    if dialect_name == "sqlite":
        return select(_ON_SQLITE.c.rowid).where(column(_NAME).op("MATCH")(" ".join(f'"{one}"' for one in words)))
    wanted = cast(bindparam("words", " & ".join(words), Text), TSQUERY)
    return select(_ON_POSTGRES.c.rowid).where(_ON_POSTGRES.c.words.op("@@")(wanted))


def drop_removed_words(connection: Connection) -> None:
    """FTS5 only marks a removed entry's words, and keeps them until it next merges that part of the index."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"INSERT INTO {_NAME}({_NAME}) VALUES ('optimize')")
