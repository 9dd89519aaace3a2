"""200 clients of LangGraph's SDK each stream a reply at once. Exits 1 on a lost token or a missed target."""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langgraph_sdk import get_client

from agent_runtime.testing import ScriptedModel
from tests.support.cli import Cli
from tests.support.postgres import Postgres
from tests.support.served import TOKENS, Served

CLIENTS = 200
TOKENS_A_REPLY = 100
TOKEN_SECONDS = 0.1
TARGETS = {"the server": 0.1, "a worker": 0.25}


class Clock(ScriptedModel):
    """Each token says which it is, and when it was made. No reply begins until all of them can."""

    async def _astream(self, *args: Any, **options: Any) -> AsyncIterator[ChatGenerationChunk]:
        waiting.append(None)
        place = len(waiting) / CLIENTS
        if place == 1:
            all_are_there.set()
        await all_are_there.wait()
        began = time.time() + place * TOKEN_SECONDS
        for number in range(TOKENS_A_REPLY):
            due = began + number * TOKEN_SECONDS  # Not when it is yielded, which would hide a busy process.
            await asyncio.sleep(due - time.time())
            yield ChatGenerationChunk(message=AIMessageChunk(content=f"{number}:{due} "))


waiting: list[None] = []
all_are_there = asyncio.Event()
graph = create_agent(Clock(["unused"]))


async def follow(url: str, delays: list[float]) -> bool:
    """Whether it was given each token once, in order."""
    numbers = []
    async with get_client(url=url, api_key=TOKENS["operator"]) as client:
        async for part in client.runs.stream(None, "clock", input={"messages": ["Go."]}, stream_mode="messages-tuple"):
            if part.event == "messages" and part.data[0]["content"]:
                number, due = part.data[0]["content"].split(":")
                delays.append(time.time() - float(due))
                numbers.append(int(number))
    return numbers == list(range(TOKENS_A_REPLY))


async def follow_all(url: str, delays: list[float]) -> list[bool]:
    return await asyncio.gather(*(follow(url, delays) for _ in range(CLIENTS)))


def trial(database: str, db: str | None, runner: str) -> bool:
    delays: list[float] = []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "langgraph.json").write_text('{"graphs": {"clock": "benchmarks.streams:graph"}}')
        size = CLIENTS if runner == "the server" else 0
        served = stack.enter_context(Served(folder, "langgraph.json", "--concurrency", size, db=db))
        if not size:
            worker = Cli(folder).start("worker", "langgraph.json", "--db", served.db, "--concurrency", CLIENTS)
            stack.callback(worker.kill)
        wrong = asyncio.run(follow_all(served.url, delays)).count(False)
    median, worst = statistics.median(delays), statistics.quantiles(delays, n=100)[98]
    print(
        f"| {database} | {runner.capitalize()} | {len(delays):,} | {wrong} | {median * 1000:.0f}, {worst * 1000:.0f} |"
    )
    return not wrong and median < TARGETS[runner]


def main() -> int:
    print("| Database | Run by | Tokens | Streams with a fault | Delay in ms: median, 99th |\n" + "|---" * 5 + "|")
    met = [trial("SQLite", None, runner) for runner in TARGETS]
    with Postgres(fsync=True) as postgres:
        met += [trial("Postgres", postgres.new_database(), runner) for runner in TARGETS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
