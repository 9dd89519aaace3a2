"""Moves a database's own clock, for every process that uses it. The product knows nothing of this."""

import sqlite3
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Engine, event, text

from tests.support.databases import engine_for

_POSTGRES = """
CREATE SCHEMA test_clock;
CREATE TABLE test_clock.ahead AS SELECT 0::float AS seconds;
CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql
AS 'SELECT pg_catalog.clock_timestamp() + make_interval(secs => seconds) FROM test_clock.ahead';
DO $$ BEGIN
    EXECUTE 'ALTER DATABASE ' || quote_ident(current_database()) || ' SET search_path = public, pg_catalog';
END $$;
"""


class Clock:
    """Make it before anything connects to the database."""

    def __init__(self, db):
        self.db, self.ahead = db, 0.0
        if "://" in db:
            with engine_for(db).begin() as connection:
                connection.exec_driver_sql(_POSTGRES)
        self.move()

    @property
    def now(self):
        return datetime.now(UTC) + timedelta(seconds=self.ahead)

    def move_to(self, moment):
        self.move(seconds=(moment - self.now).total_seconds())

    def move(self, **length):
        self.ahead += timedelta(**length).total_seconds()
        if "://" in self.db:
            with engine_for(self.db).begin() as connection:
                connection.execute(text("UPDATE test_clock.ahead SET seconds = :ahead"), {"ahead": self.ahead})
        else:
            Path("new-clock").write_text(str(self.ahead))  # Each test, and each process of it, has its own folder.
            Path("new-clock").replace("clock")


@event.listens_for(Engine, "connect")
def _replace_sqlites_clock(connection, record):
    if isinstance(connection, sqlite3.Connection):
        ahead = Path("clock").absolute()
        if ahead.exists():
            connection.create_function(
                "julianday", 1, lambda _: (time.time() + float(ahead.read_text())) / 86400 + 2440587.5
            )
