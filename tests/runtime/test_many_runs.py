"""Many runs in one process: what they hold while they wait, and what they ask of the database."""

import asyncio
import subprocess
import sys
import threading

import pytest
from langchain.agents.middleware import ToolRetryMiddleware
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool

from agent_runtime import Agent
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.testing import ScriptedModel
from agent_runtime.workers.job import Job
from tests.support.processes import wait_until
from tests.support.proxy import Proxy

RUNS = 80
SCRIPT = [{"name": "work"}, "Done."]


class Crowd:
    """An agent whose runs all stay in their tool until they are let go."""

    def __init__(self, db, **options):
        self.inside, self.may_go = 0, False

        async def work():
            self.inside += 1
            while not self.may_go:
                await asyncio.sleep(0.05)

        self.agent = Agent(ScriptedModel(SCRIPT), [work], checkpointer=db, **options)

    async def gathered(self):
        self.runs = asyncio.gather(*(self.agent.arun("Go.", thread_id=str(number)) for number in range(RUNS)))
        await asyncio.to_thread(wait_until, lambda: self.inside == RUNS)

    async def statuses(self):
        self.may_go = True
        return [run.status for run in await self.runs]


async def test_async_runs_that_await_hold_no_threads(db):
    crowd, before = Crowd(db), threading.active_count()

    await crowd.gathered()

    assert threading.active_count() - before < RUNS / 2
    assert await crowd.statuses() == ["completed"] * RUNS


def test_nor_do_a_workers(db):
    crowd, before = Crowd(db), threading.active_count()
    job = Job(crowd.agent)

    started = [job.start(crowd.agent.submit("Go.").thread_id) for _ in range(RUNS)]
    wait_until(lambda: crowd.inside == RUNS)

    assert threading.active_count() - before < RUNS / 2
    job.drain()
    crowd.may_go = True
    assert [one.result() for one in started] == [None] * RUNS
    assert {(run.status, run.calls[0].status) for run in crowd.agent.runs.list()} == {("queued", "completed")}


async def test_one_heartbeat_renews_every_lease_and_passes_on_a_cancel(db, monkeypatch):
    crowd = Crowd(db, lease_seconds=6)
    await crowd.gathered()
    newest, writes, write = max(run.updated_at for run in crowd.agent.runs.list()), [], Database.write
    monkeypatch.setattr(Database, "write", lambda *args: writes.append(1) or write(*args))

    await asyncio.to_thread(wait_until, lambda: all(run.updated_at > newest for run in crowd.agent.runs.list()))

    assert len(writes) < RUNS / 4
    crowd.agent.runs.cancel("0")
    assert await crowd.statuses() == ["stopped", *["completed"] * (RUNS - 1)]


async def test_runs_under_way_go_before_new_ones(db):
    """So a burst is not all in memory at once, and a payment's commit does not wait behind every start."""
    begun_when_called = []

    async def work():
        begun_when_called.append(len(begun))

    agent, begun = Agent(ScriptedModel(SCRIPT), [work], checkpointer=db), []

    async def run():
        async for event in agent.astream("Go."):
            if event.kind == "started":
                begun.append(event.thread_id)
        return event.status

    assert await asyncio.gather(*(run() for _ in range(120))) == ["completed"] * 120
    assert begun_when_called[0] < 120


def test_a_short_output_is_had_without_the_database(db, monkeypatch):
    """Reading it on an event loop would stop that loop behind other runs' commits."""
    run = Agent(ScriptedModel(["Done."]), checkpointer=db).run("Go.")
    monkeypatch.delattr(Database, "read")

    assert run.output == "Done."


STRANDS_A_RUN = """
import asyncio, os, sys
from tests.runtime.test_many_runs import Crowd
from tests.support.processes import wait_until

crowd, loop = Crowd(sys.argv[1], lease_seconds=1), asyncio.new_event_loop()
run = loop.create_task(crowd.agent.arun("Go.", thread_id="t"))
loop.run_until_complete(asyncio.to_thread(wait_until, lambda: crowd.inside))
loop.close()
wait_until(lambda: crowd.agent.runs.get("t").status == "crashed")
print(crowd.agent.resume("t").pending[0].kind, flush=True)
os._exit(0)
"""


def test_a_run_whose_loop_is_closed_under_it_counts_as_crashed():
    done = subprocess.run([sys.executable, "-c", STRANDS_A_RUN, "runs.db"], capture_output=True, text=True)

    assert done.stdout == "in_doubt\n", done.stderr


async def test_sync_handlers_that_wait_for_each_other_all_get_a_thread():
    everyone = threading.Barrier(40, timeout=60)
    agent = Agent(ScriptedModel(SCRIPT), {"work": {"handler": lambda: everyone.wait()}})

    runs = await asyncio.gather(*(agent.arun("Go.") for _ in range(40)))

    assert sorted(run.calls[0].result for run in runs) == list(range(40))


class Cap(ToolRetryMiddleware):
    """It inherits an async form that has no cap."""

    def wrap_tool_call(self, request, handler):
        return ToolMessage("Over the cap.", tool_call_id=request.tool_call["id"])


class SyncOnlyTool(BaseTool):
    name: str = "work"
    description: str = "Work."

    def _run(self):
        return "Worked."

    async def _arun(self):
        raise NotImplementedError


class SyncOnlyModel(ScriptedModel):
    async def _agenerate(self, *args, **options):
        raise NotImplementedError


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"middleware": [Cap()]}, "Over the cap."),
        ({"tools": [SyncOnlyTool()]}, "Worked."),
        ({"model": SyncOnlyModel(SCRIPT)}, "Paid."),
    ],
    ids=["middleware", "tool", "model"],
)
def test_a_worker_does_what_run_does(options, expected):
    agent = Agent(**{"model": ScriptedModel(SCRIPT), "tools": {"work": {"handler": lambda: "Paid."}}} | options)

    Job(agent).start(agent.submit("Go.", thread_id="t").thread_id).result()

    assert [message.text for message in agent.runs.get("t").messages[2:]] == [expected, "Done."]


@pytest.mark.parametrize("how", ["dropped stream", "forgotten task"])
def test_a_sync_payment_is_saved_when_its_loop_is_shut_down(how):
    begun, may_end = threading.Event(), threading.Event()
    agent = Agent(ScriptedModel(SCRIPT), {"work": {"handler": lambda: begun.set() or may_end.wait(60)}})
    kept = []

    async def main():
        if how == "dropped stream":
            kept.append(agent.astream("Go.", thread_id="t"))
            await anext(kept[0])
        else:
            kept.append(asyncio.create_task(agent.arun("Go.", thread_id="t")))
        await asyncio.to_thread(begun.wait)
        threading.Timer(0.3, may_end.set).start()

    asyncio.run(main())

    run = agent.runs.get("t")
    assert (run.status, run.calls[0].status) == ("stopped", "completed")


def test_a_run_of_one_call_takes_at_most_20_round_trips_to_postgres(postgres_url):
    with Proxy(postgres_url) as proxy:
        agent = Agent(ScriptedModel(SCRIPT), {"work": {"handler": lambda: 1}}, checkpointer=proxy.url)
        counts = []
        for _ in range(5):  # The fewest, since a connection may be opened or the heartbeat may come between.
            before = proxy.round_trips
            agent.run("Go.")
            counts.append(proxy.round_trips - before)
        agent.checkpointer.close()

    assert 0 < min(counts) <= 20


def test_what_decide_returns_stays_as_it_was_then(db):
    agent = Agent(
        ScriptedModel([[{"name": "work"}] * 3]), {"work": {"handler": lambda: 1, "approval": True}}, checkpointer=db
    )
    run = agent.run("Go.")

    after_the_first = agent.runs.decide(run.thread_id, run.pending[0].id, "approve")
    agent.runs.cancel(run.thread_id)

    assert after_the_first.pending == run.pending[1:]


def test_the_shared_loop_outlives_a_task_that_exits():
    async def exits():
        raise SystemExit(2)

    async def work():
        await asyncio.gather(exits())

    agent = Agent(ScriptedModel(SCRIPT), [work])

    assert [agent.run("Go.").calls[0].status for _ in range(2)] == ["failed", "failed"]


def test_the_heartbeat_outlives_a_shortage_of_threads(monkeypatch):
    refused, start = [], threading.Thread.start

    def refuse_one_beat(thread):
        if thread.name == "agent-runtime-beat" and not refused:
            refused.append(thread)
            raise RuntimeError("can't start new thread")
        start(thread)

    def work():
        began = agent.runs.get("t").updated_at
        wait_until(lambda: refused and agent.runs.get("t").updated_at > began)

    monkeypatch.setattr(threading.Thread, "start", refuse_one_beat)
    agent = Agent(ScriptedModel(SCRIPT), [work], lease_seconds=3)

    assert agent.run("Go.", thread_id="t").calls[0].status == "completed"
