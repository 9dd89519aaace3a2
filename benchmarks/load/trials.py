"""One measurement each. A trial has a process and an empty database of its own."""

import asyncio
import resource
import statistics
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from contextvars import Context
from itertools import islice, pairwise
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatResult
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from agent_runtime import Agent
from agent_runtime.testing import ScriptedModel
from benchmarks.storage.trials import Figures
from benchmarks.storage.work import contender, page, read_page
from tests.support.proxy import Proxy

_ONE_CALL = [{"name": "read_page", "args": {"number": 0}}, "Done."]
_TIMED_CALLS = 60


class SlowModel(ScriptedModel):
    seconds: float = 1
    awaiting: int = 0

    async def _agenerate(self, messages: list[BaseMessage], *args: Any, **options: Any) -> ChatResult:
        self.awaiting += 1
        await asyncio.sleep(self.seconds)
        return self._generate(messages)


def crowd(db: str, kind: str, runs: int) -> Figures:
    """Runs of one call and two model calls of 1 s, all started at once."""

    async def main() -> Figures:
        async with _async_contender(kind, db, SlowModel(_ONE_CALL)) as run:
            await run("warm")
            began, threads = time.perf_counter(), 0
            together = asyncio.gather(*(run(str(number)) for number in range(runs)))
            while not together.done():
                threads = max(threads, threading.active_count())
                await asyncio.wait([together], timeout=0.05)
            assert together.result() == ["Done."] * runs
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
            return {"seconds": time.perf_counter() - began, "threads": threads, "mb": peak_mb}

    return asyncio.run(main())


def idle(db: str, kind: str, runs: int) -> Figures:
    """The share of a core that is used while every run awaits its model. It spans a renewal of their leases."""

    async def main() -> Figures:
        model = SlowModel(["Done."], seconds=25)
        async with _async_contender(kind, db, model) as run:
            together = asyncio.gather(*(run(str(number)) for number in range(runs)))
            while model.awaiting < runs:
                await asyncio.sleep(0.1)
            began, used = time.perf_counter(), time.process_time()
            await asyncio.sleep(12)
            share = (time.process_time() - used) / (time.perf_counter() - began)
            assert not together.done()
            await together
            return {"percent": 100 * share}

    return asyncio.run(main())


def short_runs(db: str, kind: str, calls: int) -> Figures:
    with contender(kind, db, calls) as work:
        times = []
        for number in range(60):
            began = time.perf_counter()
            assert work.run(str(number)) == 2 * calls + 2
            times.append(time.perf_counter() - began)
    return {"ms": 1000 * statistics.median(times[10:])}


def round_trips(db: str, kind: str) -> Figures:
    """Counted on the wire, for a run of one call on connections that are open already."""
    with Proxy(db) as proxy, contender(kind, proxy.url, 1) as work:
        for number in range(10):
            work.run(f"warm {number}")
        before = proxy.round_trips
        work.run("counted")
        return {"trips": proxy.round_trips - before}


def late_calls(db: str, kind: str, earlier: int) -> Figures:
    """What we add to the time from one call to the next, in a thread that was given the messages of `earlier` calls.

    LangChain's own passes over the messages take most of that time, and vary by more than we add. So a graph with no
    checkpointer makes one call between each two of ours, on the very same message objects.
    """
    history: list[BaseMessage] = [HumanMessage("Read.")]
    for number in range(earlier):
        history += [AIMessage("", tool_calls=[_read(number) | {"id": f"call_{number}"}])]
        history += [ToolMessage(page(number), tool_call_id=f"call_{number}")]
    plain_graph = create_agent(ScriptedModel(lambda messages: _read(len(messages))), [read_page])
    plain_steps: Iterator[Any] = iter(())
    outside_the_run = Context()
    plain_calls: list[tuple[float, float]] = []  # When each began and ended.

    def reply(messages: list[BaseMessage]) -> Any:
        nonlocal plain_steps
        if not plain_calls:
            plain_steps = plain_graph.stream({"messages": messages}, {"recursion_limit": 1000})
        began = time.perf_counter()
        outside_the_run.run(list, islice(plain_steps, 2))  # The model's step and the tool's.
        plain_calls.append((began, time.perf_counter()))
        return _read(len(messages)) if len(plain_calls) <= _TIMED_CALLS else "Done."

    Agent(ScriptedModel(reply), [read_page], checkpointer=db).run(history)
    added = [(next_began - ended) - (ended - began) for (began, ended), (next_began, _) in pairwise(plain_calls[5:])]
    return {"ms": 1000 * statistics.median(added)}


def _read(number: int) -> dict[str, Any]:
    return {"name": "read_page", "args": {"number": number}}


def decisions(db: str, kind: str, pending: int) -> Figures:
    calls = [{"name": "read_page", "args": {"number": number}} for number in range(pending)]
    agent = Agent(ScriptedModel([calls]), {"read_page": {"handler": read_page, "approval": True}}, checkpointer=db)
    run, times = agent.run("Read."), []
    assert len(run.pending) == pending
    for one in run.pending[:15]:
        began = time.perf_counter()
        agent.runs.decide(run.thread_id, one.id, "approve")
        times.append(time.perf_counter() - began)
    return {"ms": 1000 * statistics.median(times)}


@asynccontextmanager
async def _async_contender(kind: str, db: str, model: SlowModel) -> AsyncIterator[Callable[[str], Awaitable[str]]]:
    if kind == "agent":
        agent = Agent(model, [read_page], checkpointer=db)

        async def ours(thread: str) -> str:
            return str((await agent.arun("Read.", thread_id=thread)).output)

        yield ours
        return
    async with _official_saver(db) as saver:
        await saver.setup()
        graph = create_agent(model, [read_page], checkpointer=saver)

        async def stock(thread: str) -> str:
            config: Any = {"configurable": {"thread_id": thread}}
            state = await graph.ainvoke({"messages": [("user", "Read.")]}, config, durability="sync")
            return str(state["messages"][-1].text)

        yield stock


@asynccontextmanager
async def _official_saver(db: str) -> AsyncIterator[Any]:
    if "://" not in db:
        async with AsyncSqliteSaver.from_conn_string(db) as saver:
            yield saver
        return
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}  # As its docs say.
    pool: Any = AsyncConnectionPool(db, min_size=1, max_size=8, kwargs=options, open=False)
    async with pool:
        yield AsyncPostgresSaver(pool)
