"""For a process under a crash test: one SQLite file in place of every database, whose commits can be watched."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, event

from agent_runtime.checkpointers.db.sqlite import Sqlite
from agent_runtime.checkpointers.db.statements import Guard, NewRow

_EPOCH_AS_JULIAN_DAY = 2440587.5


@dataclass(slots=True)
class Scratch:
    path: Path
    around_commit: Callable[[], AbstractContextManager[None]]
    seconds_ahead: float = 0  # How far its clock has been moved on, so that nobody waits for a timer.


active: Scratch | None = None


class ScratchSqlite(Sqlite):
    def __init__(self, scratch: Scratch) -> None:
        super().__init__(URL.create("sqlite", database=str(scratch.path)))
        self._scratch = scratch

        def julian_day(_: str) -> float:
            return (time.time() + scratch.seconds_ahead) / 86400 + _EPOCH_AS_JULIAN_DAY

        @event.listens_for(self.engine, "connect")
        def replace_clock(driver: sqlite3.Connection, _: object) -> None:
            driver.create_function("julianday", 1, julian_day)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        if not write:
            with super().transaction(write=False) as connection:
                yield connection
            return
        with self.lock, self._scratch.around_commit(), super().transaction(write=True) as connection:
            yield connection

    def append(self, guard: Guard, rows: Sequence[NewRow]) -> bool:
        """The short cut would go unwatched."""
        return False
