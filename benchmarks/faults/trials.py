"""Each trial throws one kind of fault at jobs, carries them to their end, and counts what went wrong."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from agent_runtime import InvalidDecision, RunFailed, ThreadBusy
from agent_runtime.checkpointers import StorageError
from benchmarks.faults.job import Job, Ours
from tests.support import processes
from tests.support.postgres import Postgres

processes.context.set_forkserver_preload(["benchmarks.faults.trials", "sqlalchemy.dialects.postgresql.psycopg"])

RIVALS = 3
chance = random.Random(7)


def new_job(kind: type[Job], db: str, folder: Path, **options: Any) -> Any:
    return kind(db, folder / uuid.uuid4().hex, **options)


def kills(kind: type[Job], db: str, folder: Path, count: int) -> Counter[str]:
    """SIGKILL at a random moment, again and again until the job gets through."""
    tally: Counter[str] = Counter()
    span = _duration(new_job(kind, db, folder))
    while tally["trials"] < count:
        job, earlier = new_job(kind, db, folder), 0
        while earlier < 8:
            process = processes.start(_work, job, "finish")
            process.join(chance.uniform(0, span))
            process.kill()
            if processes.finish(process) != -signal.SIGKILL:
                break
            tally.update(trials=1, in_recovery=int(earlier > 0))
            earlier += 1
        tally.update(_settled(job))
    return tally


def races(kind: type[Job], db: str, folder: Path, count: int) -> Counter[str]:
    """Several processes at once approve one call or, every other time, resume one killed run."""
    tally: Counter[str] = Counter()
    for number in range(count):
        job = new_job(kind, db, folder, approval=True, steps=("A",)) if number % 2 else new_job(kind, db, folder)
        if job.approval:
            job.advance()
        else:
            first = processes.start(_work, job, "advance")
            processes.wait_until(job.paid)
            time.sleep(0.025)  # Past the bank's reply, so that the race is what is counted and not the kill.
            first.kill()
            processes.finish(first)
        barrier = processes.context.Barrier(RIVALS)
        verb = "approve_and_resume" if job.approval else "advance"
        for rival in [processes.start(_work, job, verb, barrier) for _ in range(RIVALS)]:
            processes.finish(rival)

        tally.update(_settled(job), trials=1)
    return tally


def freezes(db: str, folder: Path, count: int) -> Counter[str]:
    """SIGSTOP at a random moment, take over once the lease has run out, then SIGCONT."""
    tally: Counter[str] = Counter()
    while tally["trials"] < count:
        job = new_job(Ours, db, folder, lease_seconds=1)
        frozen = _midway(job)
        with suppress(ProcessLookupError):
            os.kill(frozen.pid, signal.SIGSTOP)
            processes.wait_until(lambda job=job: job.look().status != "running")  # type: ignore[misc]
            if job.look().status == "crashed":
                successor = processes.start(_work, job, "advance")
                successor.join(10)
                tally.update(trials=1, blocked_until_thaw=int(successor.is_alive()))
                os.kill(frozen.pid, signal.SIGCONT)
                processes.finish(successor)
            else:
                os.kill(frozen.pid, signal.SIGCONT)
        processes.finish(frozen)  # A person settles a doubt only once the frozen process is gone.
        tally.update(_settled(job))
    return tally


def restarts(server: Postgres, db: str, folder: Path, count: int) -> Counter[str]:
    def restart() -> None:
        server.stop()
        server.start()

    return _outages(db, folder, count, restart)


def locks(db: str, folder: Path, count: int) -> Counter[str]:
    def hold_the_write_lock() -> None:
        with closing(sqlite3.connect(db, timeout=30)) as other:
            other.execute("BEGIN IMMEDIATE")
            time.sleep(3)

    return _outages(db, folder, count, hold_the_write_lock)


def full_disks(
    new_db: Callable[[], str], disk: Path, folder: Path, count: int, server: Postgres | None = None
) -> Counter[str]:
    def fill() -> None:
        with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
            # Not all at once, since the job is still writing.
            os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free - 4_000_000)
            while filler.write(bytes(65536)):
                pass
        time.sleep(2)
        (disk / "filler").unlink(missing_ok=True)
        if server is not None and not (server.folder / "data" / "postmaster.pid").exists():
            server.start()  # Postgres shuts down when it cannot write its log.

    # A new database for each trial, since one that has been used has room to spare in its files.
    return sum((_outages(new_db(), folder, 1, fill) for _ in range(count)), Counter())


@contextmanager
def small_disk(path: Path) -> Iterator[Path | None]:
    """A real file system of 256 MB, or None where this user may not mount one."""
    path.mkdir()
    mounted = (
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", path], capture_output=True).returncode == 0
    )
    try:
        yield path if mounted else None
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", path], check=True)


def _outages(db: str, folder: Path, count: int, outage: Callable[[], None]) -> Counter[str]:
    """A trial counts only if the outage held the job up."""
    tally: Counter[str] = Counter()
    for _ in range(count * 5):
        job = new_job(Ours, db, folder, steps=tuple("ABCDEFGHIJKLMNOPQRST"))
        process = _midway(job)
        outage()
        if len(job.paid()) < len(job.steps):
            tally.update(trials=1)
        processes.finish(process, 120)
        tally.update(needed_a_resume=int(job.look().status != "completed"))
        tally.update(_settled(job))
        if tally["trials"] == count:
            break
    return tally


def _midway(job: Job) -> Any:
    process = processes.start(_work, job, "advance")
    processes.wait_until(job.paid)
    time.sleep(chance.uniform(0, 0.1))
    return process


def _work(job: Job, verb: str, barrier: Any = None) -> None:
    if barrier is not None:
        barrier.wait()
    with suppress(ThreadBusy, InvalidDecision, RunFailed, StorageError, sqlite3.OperationalError):
        getattr(job, verb)()


def _settled(job: Job) -> Counter[str]:
    for _ in range(2):  # The first try may only report that the run has crashed too often.
        with suppress(RunFailed):
            job.finish()
    return job.faults()


def _duration(job: Job) -> float:
    processes.in_process(int)
    started = time.monotonic()
    processes.in_process(_work, job, "finish")
    return time.monotonic() - started
