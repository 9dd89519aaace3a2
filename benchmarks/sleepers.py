"""One worker beside 100,000 sleeping runs: its idle load, how soon it wakes a run, and 1,000 that are due together.

Exits 1 if a target is missed.
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path
from typing import TypedDict

import psutil
from langgraph.graph import START, StateGraph

from agent_runtime import Workflow, sleep
from benchmarks.copies import copy_the_only_run
from tests.support.cli import Cli
from tests.support.postgres import Postgres
from tests.support.processes import ROOT, wait_until

SLEEPERS = 100_000
TOGETHER = 1000
SINGLES = 30
IDLE_SECONDS = 60


class Alarm(TypedDict):
    due: float
    woke: float


def nap(alarm: Alarm) -> dict[str, float]:
    sleep(until=datetime.fromtimestamp(alarm["due"], UTC))
    return {"woke": time.time()}


def make(db: str | None = None) -> Workflow:
    graph = StateGraph(Alarm).add_node(nap).add_edge(START, "nap")
    return Workflow(graph, checkpointer=db, name="alarms", notify=lambda notice: None)


def idle_share(pid: int) -> float:
    process = psutil.Process(pid)
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    return (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS


def delays(app: Workflow, due_times: list[float]) -> list[float]:
    started = [app.run({"due": due}) for due in due_times]
    assert all(run.status == "waiting" for run in started), "They fell due before the last one was asleep."
    time.sleep(max(max(due_times) - time.time(), 0))
    found = []
    for run in started:
        while (now := app.runs.get(run.thread_id)).status != "completed":
            assert now.status != "failed" and time.time() < max(due_times) + 600, now
            time.sleep(0.5)
        found.append(now.output["woke"] - now.output["due"])
    return found


def measure(label: str, db: str, folder: Path) -> bool:
    app = make(db)
    app.run({"due": time.time() + 30 * 86400})
    copy_the_only_run(db, SLEEPERS)
    (folder / "app.py").write_text("from benchmarks.sleepers import make\n\napp = make()\n")
    cli = Cli(folder)
    cli.files[1].touch()
    worker = cli.start("worker", "app.py", "--db", db)
    try:
        wait_until(cli.files[1].read_text)
        time.sleep(5)
        idle = idle_share(worker.pid)
        singles = delays(app, [time.time() + 10 + 0.73 * number for number in range(SINGLES)])
        together = delays(app, [time.time() + 60] * TOGETHER)
    finally:
        worker.kill()
        worker.join()
    wakes = f"{statistics.median(singles):.2f}, {max(singles):.2f}"
    print(f"| {label} | {idle:.1%} | {wakes} | {len(together):,} in {max(together):.0f} s |", flush=True)
    return idle < 0.02 and min(singles + together) >= -0.01 and max(singles) < 2


def main() -> int:
    os.environ["PYTHONPATH"] = str(ROOT)
    print("| Database | Idle worker, of one core | Seconds to wake: median, longest | Due together, completed |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder), Postgres(fsync=True) as server:
        databases = {"SQLite": f"{folder}/runs.db", "Postgres": server.new_database()}
        is_met = [measure(label, db, Path(folder)) for label, db in databases.items()]
    return int(not all(is_met))


if __name__ == "__main__":
    sys.exit(main())
