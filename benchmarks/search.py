"""The time for a page of 100 among 100,000 runs, by each kind of filter. Exits 1 if one takes over 100 ms."""

import random
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime
from typing import Any

from langchain_core.messages import HumanMessage
from sqlalchemy import bindparam, select

from agent_runtime import Agent
from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.db.tables import labels, runs, turns
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.testing import ScriptedModel
from benchmarks.copies import analyze, copy_the_only_run
from tests.support.databases import engine_for
from tests.support.postgres import Postgres

RUNS = 100_000
TARGET_MS = 100
FIRST_AT = time.time() - RUNS * 300  # One run every five minutes.


def time_of(number: int) -> datetime:
    return datetime.fromtimestamp(FIRST_AT + number * 300, UTC)


FILTERS: dict[str, dict[str, Any]] = {
    "None": {},
    "A label of one run": {"labels": {"order": "500"}},
    "A label of every run": {"labels": {"desk": "refunds"}},
    "A word of one run": {"search": "ord-500"},
    "A word of every run": {"search": "refund"},
    "Two words, of one run in ten each": {"search": "customer3 退款"},
    "A tenant, of 100": {"tenant": "tenant7"},
    "A day, long ago": {"created_after": time_of(500), "created_before": time_of(788)},
    "Updated long ago": {"updated_before": time_of(500)},
    "A tenant, a common label and a common word": {
        "tenant": "tenant7",
        "labels": {"desk": "refunds"},
        "search": "refund",
    },
}


def refund(order: str) -> str:
    return "refunded"


def vary_the_copies(db: str) -> None:
    """Each gets a message of about 20 words, labels, a tenant and a time of its own."""
    pick = random.Random(1)
    run_rows, turn_rows, label_rows = [], [], []
    with engine_for(db).begin() as connection:
        for number, key in enumerate(connection.scalars(select(runs.c.thread).order_by(runs.c.thread)).all()):
            named = {"order": str(number), "desk": "refunds"}
            words = [f"word{pick.randrange(20_000)}" for _ in range(15)] + ["退款"] * (pick.random() < 0.1)
            message = HumanMessage(f"Refund ORD-{number} for customer{number % 10}: {' '.join(words)}")
            at = time_of(number).timestamp()
            own = {"tenant": f"tenant{number % 100}", "labels": dump(named), "created_at": at, "updated_at": at}
            run_rows.append({"key": key, **own})
            turn_rows.append({"key": key, "input": dump({"messages": [message]})})
            label_rows += [{"thread": key, "digest": digest(*pair)} for pair in named.items()]
        connection.execute(runs.update().where(runs.c.thread == bindparam("key")), run_rows)
        connection.execute(turns.update().where(turns.c.thread == bindparam("key")), turn_rows)
        connection.execute(labels.insert(), label_rows)
    analyze(db)


def milliseconds(work: Any, *args: Any, **options: Any) -> float:
    began = time.perf_counter()
    work(*args, **options)
    return 1000 * (time.perf_counter() - began)


def measure(db: str) -> dict[str, float]:
    agent = Agent(ScriptedModel([{"name": "refund", "args": {"order": "7"}}, "Done."]), [refund], checkpointer=db)
    first = agent.run("Refund it.")
    copy_the_only_run(db, RUNS)
    vary_the_copies(db)
    figures = {"The first search, which indexes them all": milliseconds(agent.runs.list, search="refund", limit=100)}
    analyze(db)
    for name, wanted in FILTERS.items():
        assert agent.runs.list(limit=100, **wanted), name
        figures[name] = statistics.median(milliseconds(agent.runs.list, limit=100, **wanted) for _ in range(15))
    return figures | {"Deleting a run": milliseconds(agent.runs.delete, first.thread_id)}


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, Postgres(fsync=True) as server:
        on_sqlite, on_postgres = measure(f"{folder}/runs.db"), measure(server.new_database())
    print("| Milliseconds | SQLite | Postgres |\n|---|---|---|")
    for name in on_sqlite:
        print(f"| {name} | {on_sqlite[name]:,.0f} | {on_postgres[name]:,.0f} |")
    return int(any(figures[name] > TARGET_MS for figures in (on_sqlite, on_postgres) for name in FILTERS))


if __name__ == "__main__":
    sys.exit(main())
