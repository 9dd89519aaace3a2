"""200 clients follow runs over server-sent events at once, and drop their connections at random. Exits 1 on a loss."""

import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

import httpx

from tests.support.postgres import Postgres
from tests.support.processes import ROOT
from tests.support.served import Served, call, steps

CLIENTS = 200
CALLS = 5
CALL_SECONDS = 0.2
DROP_CHANCE = 0.1  # After each event.


async def follow(
    client: httpx.AsyncClient, thread: str, chance: random.Random, tally: Counter[str], delays: list[float]
) -> list[int]:
    seen: list[int] = []
    while True:
        tally["connections"] += 1
        headers = {"Last-Event-ID": str(seen[-1])} if seen else {}
        async with client.stream("GET", f"/runs/{thread}/events", headers=headers) as response:
            response.raise_for_status()
            if response.status_code == 204:
                return seen
            async for line in response.aiter_lines():
                if line.startswith("data: ") and "id" in (event := json.loads(line.removeprefix("data: "))):
                    seen.append(event["id"])
                    if event["kind"] == "tool_finished":
                        delays.append(time.time() - datetime.fromisoformat(event["call"]["finished_at"]).timestamp())
                    if chance.random() < DROP_CHANCE:
                        break


async def trial(served: Served, runs: int) -> tuple[str, int]:
    (hold := served.folder / "think").touch()  # The model waits until every client is there.
    message = steps(*[call("nap", seconds=CALL_SECONDS)] * CALLS)
    threads = [served.start(message) for _ in range(runs)]
    tally: Counter[str] = Counter()
    delays: list[float] = []
    # A client each, since one pool that holds 200 connections is slower than the server.
    options = {"base_url": f"{served.url}api", "headers": served.headers("observer"), "timeout": 120, "verify": False}
    clients = [httpx.AsyncClient(**options, trust_env=False) for _ in range(CLIENTS)]
    following = asyncio.gather(
        *(follow(one, threads[at % runs], random.Random(at), tally, delays) for at, one in enumerate(clients))
    )
    await asyncio.sleep(3)
    hold.unlink()
    began, seen = time.monotonic(), await following
    took = time.monotonic() - began
    await asyncio.gather(*(one.aclose() for one in clients))
    stored = {thread: [event.id for event in served.runs.events(thread)] for thread in threads}
    assert {len(ids) for ids in stored.values()} == {2 * CALLS + 3}
    wrong = sum(ids != stored[threads[at % runs]] for at, ids in enumerate(seen))
    median, worst = statistics.median(delays), statistics.quantiles(delays, n=100)[98]
    cells = [runs, f"{sum(map(len, seen)):,}", tally["connections"] - CLIENTS, wrong]
    return " | ".join(map(str, [*cells, f"{median * 1000:.0f}, {worst * 1000:.0f}", f"{took:.1f}"])), wrong


def main() -> int:
    os.environ["PYTHONPATH"] = str(ROOT)
    print("| Database | Runs | Events | Reconnections | Clients with a fault | Delay in ms: median, 99th | Seconds |")
    print("|---" * 7 + "|")
    faults = 0
    for name in ("SQLite", "Postgres"):
        with Postgres(fsync=True) if name == "Postgres" else nullcontext() as server:
            for runs in (10, CLIENTS):
                with (
                    tempfile.TemporaryDirectory() as folder,
                    Served(Path(folder), "app.py", db=server and server.new_database()) as served,
                ):
                    row, wrong = asyncio.run(trial(served, runs))
                print(f"| {name} | {row} |", flush=True)
                faults += wrong
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
