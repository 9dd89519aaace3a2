import asyncio
import logging
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_runtime import Agent, Runs
from agent_runtime.execution import supervision
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.processes import wait_until
from tests.support.shop import Shop, recap


def _interruptible(shop, mode):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        shop.run(mode)
    except KeyboardInterrupt:
        sys.exit(130)


def stalled(shop, mode):
    process = processes.start(_interruptible, shop.arm("stall", "A"), mode)
    wait_until(shop.paid)
    return process


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)])
@pytest.mark.parametrize(("db", "kind"), [("postgres", "agent"), ("sqlite", "functional")], indirect=["db"])
def test_a_signal_lets_the_running_tool_finish_and_be_saved(db, tmp_path, mode, kind, number, code):
    shop = Shop(db, tmp_path, kind)
    process = stalled(shop, mode)

    os.kill(process.pid, number)
    time.sleep(0.6)
    assert process.is_alive()
    shop.disarm("stall", "A")

    assert processes.finish(process) == code
    run = Runs(db).get("t")
    assert (run.status, [call.status for call in run.calls]) == ("stopped", ["completed"])
    assert (shop.run().status, shop.paid()) == ("completed", ["A", "B", "C"])


def _interrupted_again_as_it_says_so(shop, mode):
    class Impatient(logging.Handler):
        def emit(self, record):
            if "Ctrl-C again" in record.getMessage():
                raise KeyboardInterrupt

    logging.getLogger("agent_runtime").addHandler(Impatient())
    _interruptible(shop, mode)


def test_a_second_ctrl_c_that_comes_while_the_first_is_announced_leaves_too(tmp_path, mode):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path)
    process = processes.start(_interrupted_again_as_it_says_so, shop.arm("stall", "A"), mode)
    wait_until(shop.paid)

    os.kill(process.pid, signal.SIGINT)

    assert processes.finish(process) == 130
    assert Runs(shop.db).get("t").status == "stopped"


def test_a_second_ctrl_c_leaves_at_once_with_the_call_in_doubt(tmp_path, mode):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path)
    process = stalled(shop, mode)

    for _ in range(2):
        os.kill(process.pid, signal.SIGINT)
        time.sleep(0.5)

    assert processes.finish(process) == 130
    assert Runs(shop.db).get("t").status == "stopped"
    assert ([pending.kind for pending in shop.run().pending], shop.paid()) == (["in_doubt"], ["A"])


def test_the_programs_signal_handlers_are_as_they_were_after_a_run(do):
    before = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]

    do(Agent(ScriptedModel(["a"])), "run", "Go")

    assert [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)] == before


def test_cancel_from_another_process_starts_no_further_tool(db, tmp_path, mode):
    shop = Shop(db, tmp_path)
    process = stalled(shop, mode)

    assert Runs(db).cancel("t").status == "running"
    shop.disarm("stall", "A")

    assert processes.finish(process) == 0
    run = Runs(db).get("t")
    assert (run.status, run.reason, shop.paid(), run.calls[0].status) == ("stopped", "Cancelled.", ["A"], "completed")
    assert shop.run().status == "completed"


def test_a_cancel_that_a_killed_runner_never_acted_on_still_stands(tmp_path):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path, reconciles=True)
    process = stalled(shop, "sync")
    Runs(shop.db).cancel("t")
    process.kill()
    processes.finish(process)

    assert ([run.status for run in shop.app().recover()], shop.paid()) == (["stopped"], ["A"])


def test_a_stop_does_not_wait_for_the_model(do):
    asked, released = threading.Event(), threading.Event()
    agent = Agent(ScriptedModel(lambda messages: (asked.set(), released.wait(), "late")[-1]))

    def run():
        result = do(agent, "run", "Go", thread_id="t")
        return result.status, len(result.messages)

    with ThreadPoolExecutor() as pool:
        running = pool.submit(run)
        asked.wait(30)
        agent.runs.cancel("t")
        try:
            wait_until(lambda: agent.runs.get("t").status == "stopped")
        finally:
            released.set()
    assert running.result() == ("stopped", 1)


async def test_cancelling_the_task_saves_a_tool_that_finishes_soon(db, tmp_path):
    shop = Shop(db, tmp_path).arm("stall", "A")
    agent = shop.app()
    task = asyncio.create_task(agent.arun("Pay.", thread_id="t"))
    await asyncio.to_thread(wait_until, shop.paid)

    task.cancel()
    await asyncio.sleep(0.05)
    shop.disarm("stall", "A")
    with pytest.raises(asyncio.CancelledError):
        await task

    assert (agent.runs.get("t").status, shop.paid()) == ("stopped", ["A"])
    assert (await agent.aresume("t")).output == "paid A; paid B; paid C"


async def test_cancelling_the_task_frees_the_thread_even_if_a_tool_never_ends(monkeypatch):
    monkeypatch.setattr(supervision, "CANCEL_GRACE_SECONDS", 0.1)
    started, ended = asyncio.Event(), asyncio.Event()

    async def forever():
        started.set()
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    agent = Agent(ScriptedModel([{"name": "forever"}, recap]), [forever])
    task = asyncio.create_task(agent.arun("Go", thread_id="t"))
    await started.wait()

    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task

    await ended.wait()
    assert [pending.kind for pending in (await agent.aresume("t")).pending] == ["in_doubt"]


def test_dropping_a_stream_half_read_frees_the_thread(db, tmp_path, mode):
    shop = Shop(db, tmp_path).arm("stall", "A")
    agent = shop.app()
    unstall = threading.Timer(0.3, shop.disarm, ("stall", "A"))

    async def read():
        async for event in agent.astream("Pay.", thread_id="t"):
            if event.kind == "tool_started":
                unstall.start()
                break
        await asyncio.to_thread(wait_until, lambda: agent.runs.get("t").status != "running")

    if mode == "async":
        asyncio.run(read())
    else:
        next(
            event
            for event in agent.stream("Pay.", thread_id="t")
            if event.kind == "tool_started" and not unstall.start()
        )

    assert (agent.runs.get("t").status, shop.paid()) == ("stopped", ["A"])
    assert agent.resume("t").output == "paid A; paid B; paid C"


def test_a_keyboard_interrupt_raised_by_a_handler_stops_the_run(do):
    def interrupted():
        raise KeyboardInterrupt

    agent = Agent(ScriptedModel([{"name": "interrupted"}]), [interrupted])
    with pytest.raises(KeyboardInterrupt):
        do(agent, "run", "Go", thread_id="t")

    run = agent.runs.get("t")
    assert (run.status, run.calls[0].status) == ("stopped", "in_doubt")
