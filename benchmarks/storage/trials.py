"""One measurement each. A trial has a process and an empty database of its own."""

import gc
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import text

from agent_runtime import Runs
from benchmarks.storage.work import contender, page
from tests.support.databases import disk_bytes, engine_for
from tests.support.postgres import Postgres

Figures = dict[str, float]

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__])


def run(trial: Callable[..., Figures], server: Postgres | None, *args: Any) -> Figures:
    with _database(server) as db, _database(server) as spare, ProcessPoolExecutor(1, _processes) as process:
        return process.submit(_warmed, trial, db, spare, *args).result()


def one_thread(db: str, kind: str, calls: int) -> Figures:
    for number in range(calls):
        page(number)
    memory = _peak_mb()
    with contender(kind, db, calls) as work:
        seconds = _timed(lambda: work.run("t"), 2 * calls + 2)
    figures = {"ms": seconds * 1000 / calls, "memory": _peak_mb() - memory}
    if kind == "floor":
        return figures
    loads = []
    for _ in range(3):
        with contender(kind, db, calls) as work:  # A new saver, which remembers nothing.
            loads.append(_timed(lambda: work.load("t"), 2 * calls + 2))
    return figures | {"load": sorted(loads)[1] * 1000, "mb": disk_bytes(db) / 1e6}


def many_threads(db: str, kind: str, threads: int, calls: int) -> Figures:
    with contender(kind, db, calls) as work, ThreadPoolExecutor(threads) as pool:
        seconds = _timed(lambda: sum(pool.map(work.run, map(str, range(threads)))), threads * (2 * calls + 2))
    return {"rate": threads * calls / seconds}


def many_runs(db: str, kind: str, count: int) -> Figures:
    """One real run, whose rows are then copied. One run in 10,000 is marked as failed."""
    with contender(kind, db, 1) as work:
        work.run("t")
    with engine_for(db).begin() as connection:
        numbers = f"WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < {count}) "
        changed = {"thread": "i", "key": "i", "thread_id": "'t' || i"}
        for table in ("threads", "runs", "turns", "checkpoints"):
            names = [n for n in connection.execute(text(f"SELECT * FROM agent_runtime_{table}")).keys() if n != "seq"]  # noqa: SIM118
            values = ", ".join(changed.get(name, name) for name in names)
            into = f"INSERT INTO agent_runtime_{table} ({', '.join(names)})"
            connection.execute(text(f"{into} {numbers} SELECT {values} FROM n, agent_runtime_{table}"))
        connection.execute(text("UPDATE agent_runtime_runs SET status = 'failed' WHERE thread % 10000 = 0"))
    runs = Runs(db)
    pages: dict[str, Callable[[], int]] = {
        "newest": lambda: len(runs.list(limit=100)),
        "middle": lambda: len(runs.list(limit=100, before=f"t{count // 2}")),
        "failed": lambda: 100 * len(runs.list(limit=100, status="failed")) // (count // 10_000),
    }
    return {name: sorted(_timed(read, 100) for _ in range(5))[2] * 1000 for name, read in pages.items()}


def _warmed(trial: Callable[..., Figures], db: str, spare: str, kind: str, *args: Any) -> Figures:
    with contender(kind, spare, 10) as work:
        work.run("warm")
    return trial(db, kind, *args)


def _timed(work: Callable[[], int], expected: int) -> float:
    gc.collect()
    started = time.perf_counter()
    found = work()
    seconds = time.perf_counter() - started
    assert found == expected, (found, expected)
    return seconds


def _peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


@contextmanager
def _database(server: Postgres | None) -> Iterator[str]:
    if server is None:
        with tempfile.TemporaryDirectory() as folder:
            yield str(Path(folder, "runs.db"))
        return
    url = server.new_database()
    try:
        yield url
    finally:
        server.drop_database(url)
