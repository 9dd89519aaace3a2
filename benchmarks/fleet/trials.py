"""Real worker processes, and what is done to them."""

import os
import random
import signal
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any, Self

from benchmarks.fleet import app
from tests.support.cli import Cli
from tests.support.postgres import Postgres
from tests.support.processes import wait_until


class Fleet:
    def __init__(self, server: Postgres, folder: Path, concurrency: int, **options: Any) -> None:
        self.server, self.db = server, server.new_database()
        self.agent = app.make(db=self.db, **options)
        self.workers: list[Any] = []
        self._folder, self._concurrency, self._added = folder, concurrency, 0
        (folder / "effects").mkdir()
        source = f"from benchmarks.fleet import app\napp.on_its_own_machine()\nagent = app.make(**{options!r})\n"
        (folder / "served.py").write_text(source)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self.workers:
            worker.kill()
            worker.join()
        self.agent.runs.close()
        self.server.drop_database(self.db)

    def add_worker(self) -> None:
        self._added += 1
        cli = Cli(self._folder, f"{self._added}-")
        self.workers.append(cli.start("worker", "served.py", "--db", self.db, "--concurrency", self._concurrency))

    def submit(self, runs: int, calls: int, prefix: str = "o") -> None:
        for number in range(runs):
            self.agent.submit(f"{prefix}{number} {calls}", thread_id=f"{prefix}{number}")

    def one(self, sql: str) -> Any:
        return self.server.execute(sql, self.db)[0][0]

    def unfinished(self) -> int:
        return int(self.one("SELECT count(*) FROM agent_runtime_runs WHERE status IN ('queued', 'running')"))

    def have_all_started(self) -> bool:
        return bool((self.one("SELECT max(id) FROM procrastinate_workers") or 0) >= self._added)

    def holding_runs(self, workers: list[Any]) -> list[Any]:
        owners = self.server.execute("SELECT owner FROM agent_runtime_runs WHERE status = 'running'", self.db)
        return [worker for worker in workers if any(f"|{worker.pid}|" in owner for (owner,) in owners)]

    def finish(self, timeout: float = 300) -> None:
        wait_until(lambda: time.sleep(0.2) or not self.unfinished(), timeout)

    def effects(self) -> Counter[str]:
        return Counter(path.name.partition(".")[0] for path in (self._folder / "effects").iterdir())

    def logs(self) -> str:
        return "".join(path.read_text() for path in self._folder.glob(".*-err"))


@dataclass
class Outcome:
    faults: Counter[str] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)  # Before any person has decided.
    doubts: int = 0
    failovers: list[float] = field(default_factory=list)  # Seconds from a run's last sign of life to its takeover.
    repeated: int = 0
    lost: int = 0  # Once the calls in doubt have been settled.


def under_faults(fleet: Fleet, *, runs: int, calls: int, workers: int, pause: float, freeze: float) -> Outcome:
    """Every `pause` seconds a busy worker is killed and replaced, or frozen. Postgres stops abruptly once, halfway."""
    outcome, chance, thaws = Outcome(), random.Random(0), {}
    fleet.submit(runs, calls)
    for _ in range(workers):
        fleet.add_worker()
    wait_until(fleet.effects, 60)
    faults, due = cycle(["kill", "freeze"]), time.monotonic()
    while (left := fleet.unfinished()) or thaws:
        now, awake = time.monotonic(), [worker for worker in fleet.workers if worker not in thaws]
        for worker in [worker for worker, at in thaws.items() if at < now]:
            os.kill(worker.pid, signal.SIGCONT)
            del thaws[worker]
        if left < runs / 2 and not outcome.faults["restart"]:
            outcome.faults["restart"] += 1
            wait_until(fleet.have_all_started, 60)  # A worker that cannot reach its database as it starts exits.
            fleet.server.stop()
            fleet.server.start()
        elif now > due and len(awake) > 1 and left > runs / 10 and (busy := fleet.holding_runs(awake)):
            victim, due = chance.choice(busy), now + pause
            outcome.faults[fault := next(faults)] += 1
            if fault == "kill":
                victim.kill()
                victim.join()
                fleet.workers.remove(victim)
                fleet.add_worker()
            else:
                os.kill(victim.pid, signal.SIGSTOP)
                thaws[victim] = now + freeze
        time.sleep(0.1)
    time.sleep(1)  # A thawed handler may still act, and a person should see that before deciding.
    fleet.finish()
    _settle(fleet, outcome)
    effects = fleet.effects()
    outcome.repeated = effects.total() - len(effects)
    outcome.lost = runs * calls - len(effects) + runs - len(fleet.agent.runs.list(status="completed"))
    assert all(worker.is_alive() for worker in fleet.workers), fleet.logs()[-3000:]
    return outcome


def _settle(fleet: Fleet, outcome: Outcome) -> None:
    store, paid = fleet.agent.runs, fleet.effects()
    for run in store.list():
        outcome.statuses[run.status] += 1
        changes = pairwise(run.timeline)
        outcome.failovers += [(then.at - one.at).total_seconds() for one, then in changes if one.status == "crashed"]
        for pending in run.pending:
            assert pending.kind == "in_doubt" and pending.args
            outcome.doubts += 1
            was_paid = pending.args["order"] in paid
            store.decide(
                run.thread_id, pending.id, "resolve" if was_paid else "retry", value="paid" if was_paid else None
            )
    fleet.finish()


def speed(fleet: Fleet, *, runs: int, workers: int) -> dict[str, float]:
    """Of runs with one tool call and two model calls, all queued beforehand. The first and last tenth are not timed."""
    fleet.submit(runs, 1)
    for _ in range(workers):
        fleet.add_worker()
    wait_until(lambda: time.sleep(0.2) or fleet.unfinished() < 0.9 * runs, 120)
    began, (busy, total) = time.time(), _processor_ticks()
    wait_until(lambda: time.sleep(0.5) or fleet.unfinished() < 0.1 * runs, 600)
    ended, (busy_after, total_after) = time.time(), _processor_ticks()
    fleet.agent.runs.close()
    connections = fleet.one("SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()")
    fleet.finish()
    done = sum(began < run.updated_at.timestamp() <= ended for run in fleet.agent.runs.list(status="completed"))
    return {
        "rate": done / (ended - began),
        "busy": (busy_after - busy) / (total_after - total),
        "connections": connections / workers,
    }


def commits(fleet: Fleet) -> tuple[float, float]:
    """Transaction ids used for a run, and for each call in it, from runs of 1 and of 11 calls."""
    fleet.add_worker()
    used = []
    for calls, prefix in ((1, "warm"), (1, "short"), (11, "long")):
        before = fleet.one("SELECT txid_current()")
        fleet.submit(20, calls, prefix)
        fleet.finish()
        used.append((fleet.one("SELECT txid_current()") - before) / 20)
    each_call = (used[2] - used[1]) / 10
    return used[1] - each_call, each_call


def _processor_ticks() -> tuple[int, int]:
    ticks = [int(one) for one in Path("/proc/stat").read_text().split("\n")[0].split()[1:9]]
    return sum(ticks) - ticks[3] - ticks[4], sum(ticks)
