"""Filling a database with copies of a real run, since running each of 100,000 would take half an hour."""

from sqlalchemy import select, text, true

from agent_runtime.checkpointers.db import tables
from tests.support.databases import engine_for


def copy_the_only_run(db: str, total: int) -> None:
    threads = tables.threads
    with engine_for(db).begin() as connection:
        source = connection.scalar(select(threads.c.key))
        connection.execute(threads.insert(), [{"thread_id": f"copy-{number}"} for number in range(total - 1)])
        for table in tables.of_threads:
            columns = [column for column in table.c if column.name not in ("seq", "thread")]
            copies = select(threads.c.key, *columns).join(table, true())
            copies = copies.where(table.c.thread == source, threads.c.key != source)
            connection.execute(table.insert().from_select([table.c.thread, *columns], copies))
    analyze(db)


def analyze(db: str) -> None:
    """As autovacuum would have by then."""
    if "://" in db:
        with engine_for(db).begin() as connection:
            connection.execute(text("ANALYZE"))
