import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_runtime import Agent, InvalidDecision, Runs, ThreadBusy
from agent_runtime.checkpointers import StorageError
from agent_runtime.checkpointers.db import database
from agent_runtime.checkpointers.runs import owners
from agent_runtime.registry import current_call
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.processes import wait_until
from tests.support.shop import Shop, pay, recap

REFUSED = 42


def _race(barrier, act, *args):
    barrier.wait()
    try:
        act(*args)
    except (ThreadBusy, InvalidDecision):
        sys.exit(REFUSED)


def race(count, act, *args):
    barrier = processes.context.Barrier(count + 1)
    rivals = [processes.start(_race, barrier, act, *args) for _ in range(count)]
    barrier.wait()
    return rivals


def _say(shop):
    shop.app().run("Pay.", thread_id="t")


def _approve(shop, pending_id):
    Runs(shop.db).decide("t", pending_id, "approve")


@pytest.mark.parametrize("act", [_say, Shop.run])
def test_of_several_processes_one_runs_and_the_rest_are_told(db, tmp_path, act):
    shop = Shop(db, tmp_path, reconciles=True)
    if act is Shop.run:
        shop.crash("die-before", "A")
    rivals = race(4, act, shop.arm("stall", "A"))

    wait_until(lambda: sum(rival.is_alive() for rival in rivals) == 1)
    shop.disarm("stall", "A")

    assert sorted(map(processes.finish, rivals)) == [0, REFUSED, REFUSED, REFUSED]
    assert (shop.paid(), Runs(db).get("t").turn) == (["A", "B", "C"], 1)


def test_of_several_approvers_one_wins(db, tmp_path):
    shop = Shop(db, tmp_path, keys={"approval": True})

    rivals = race(4, _approve, shop, shop.run().pending[0].id)

    assert sorted(map(processes.finish, rivals)) == [0, REFUSED, REFUSED, REFUSED]


def test_a_tool_that_blocks_for_longer_than_the_lease_keeps_it(db, tmp_path, mode):
    shop = Shop(db, tmp_path, lease_seconds=1).arm("stall", "A")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(shop.run, mode)
        wait_until(shop.paid)
        time.sleep(1.5)
        try:
            assert Runs(db).get("t").status == "running"
            with pytest.raises(ThreadBusy, match="is running"):
                shop.run()
        finally:
            shop.disarm("stall", "A")

    assert running.result().status == "completed"


def _freezes(shop, mode):
    """Frozen inside its first payment. On waking it tries to swallow the loss, write, and pay again."""
    pay_order = shop.tools()["pay"]["handler"]

    def handler(order):
        if order == "A":
            signal.raise_signal(signal.SIGSTOP)
            try:
                current_call().save("from the past")
            except Exception:
                pay_order("swallowed")
        return pay_order(order)

    shop.keys = {"handler": handler}
    with pytest.raises(ThreadBusy, match="taken over"):
        shop.run(mode)


def test_a_frozen_runner_that_wakes_after_a_takeover_does_nothing_more(db, tmp_path, mode):
    shop = Shop(db, tmp_path, lease_seconds=1, reconciles=True)
    frozen = processes.start(_freezes, shop, mode)
    try:
        wait_until(lambda: Runs(db).list(status="crashed"))
        waiting = shop.run()  # The ledger shows no payment, but the frozen attempt is not dead.
        assert [pending.kind for pending in waiting.pending] == ["in_doubt"]
        done = shop.run_to_the_end()
    finally:
        os.kill(frozen.pid, signal.SIGCONT)

    assert processes.finish(frozen) == 0
    after = Runs(db).get("t")
    assert (shop.paid(), after.updated_at, after.checkpoints) == (["A", "B", "C"], done.updated_at, done.checkpoints)


def test_a_killed_process_is_dead_even_before_it_is_reaped():
    code = "from agent_runtime.checkpointers.runs import owners; print(owners.this_process(), flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        owner = child.stdout.readline().strip()
        assert not owners.is_dead(owner)
        child.kill()
        wait_until(lambda: owners.is_dead(owner))


@pytest.mark.skipif(not shutil.which("unshare"), reason="making a pid namespace needs unshare")
def test_a_process_in_another_pid_namespace_is_never_taken_for_dead():
    code = "from agent_runtime.checkpointers.runs import owners; print(owners.this_process())"
    command = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", sys.executable, "-c", code]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        pytest.skip(f"this machine makes no namespaces: {done.stderr.strip()}")

    # It was pid 1 there. Here, pid 1 is another process with another start time, which looks like a reused pid.
    assert not owners.is_dead(done.stdout.strip())


def _forks(shop):
    """As gunicorn does: the agent is made and used, and then the process forks."""
    agent = shop.app()
    agent.run("Pay.", thread_id="before")
    shop.arm("die-after", "A")
    if (child := os.fork()) == 0:
        agent.run("Pay.", thread_id="t")
        os._exit(0)
    os.waitpid(child, 0)
    assert agent.runs.get("t").status == "crashed"
    assert agent.resume("t").status == "completed"


def test_a_forked_child_is_an_owner_of_its_own(db, tmp_path):
    shop = Shop(db, tmp_path, reconciles=True)

    assert processes.in_process(_forks, shop) == 0
    assert shop.paid() == sorted("ABC" * 2)


def locking_agent(calls, seconds):
    def handler():
        calls.append("ran")
        other = sqlite3.connect("runs.db", check_same_thread=False)
        other.execute("BEGIN IMMEDIATE")
        threading.Timer(seconds, other.close).start()
        return "paid"

    return Agent(ScriptedModel([{"name": "handler"}, recap]), [handler], checkpointer="runs.db")


def test_when_the_database_is_locked_the_write_is_retried_not_the_tool():
    calls = []

    assert (locking_agent(calls, 1.5).run("Go").output, calls) == ("paid", ["ran"])


def test_when_the_database_stays_locked_the_run_counts_as_crashed(monkeypatch):
    monkeypatch.setattr(database, "RETRY_SECONDS", 0)
    calls = []
    agent = locking_agent(calls, 3)

    with pytest.raises(StorageError, match="locked"):
        agent.run("Go", thread_id="t")
    monkeypatch.undo()

    assert agent.runs.get("t").status == "crashed"
    assert ([pending.kind for pending in agent.resume("t").pending], calls) == (["in_doubt"], ["ran"])


def test_a_commit_whose_acknowledgement_is_lost_is_safe_to_repeat(tmp_path, monkeypatch):
    from sqlalchemy.engine.default import DefaultDialect

    commit, repeat = DefaultDialect.do_commit, threading.local()

    def unacknowledged(dialect, connection):
        commit(dialect, connection)
        repeat.done = not getattr(repeat, "done", False)
        if repeat.done:
            error = sqlite3.OperationalError("database is locked")
            error.sqlite_errorcode = sqlite3.SQLITE_BUSY
            raise error

    monkeypatch.setattr(DefaultDialect, "do_commit", unacknowledged)
    shop = Shop("runs.db", tmp_path, keys={"approval": True}, script=[pay("A"), recap])

    run = shop.run_to_the_end()

    assert (run.output, run.turn, shop.paid(), run.calls[0].attempts) == ("paid A", 1, ["A"], 1)
