import json

import pytest

from agent_runtime import Agent, Runs
from agent_runtime.testing import ScriptedModel
from benchmarks.fleet import trials
from tests.conftest import need
from tests.support import desk_app, processes
from tests.support.cli import Cli
from tests.support.postgres import Postgres, pgbouncer, pgbouncer_binary
from tests.support.processes import wait_until
from tests.support.served import Served, call, ledger, steps, write_app


def jobs(postgres, url):
    return postgres.execute("SELECT status, args FROM procrastinate_jobs", url)


def test_a_waiting_run_holds_no_worker_and_a_decision_from_anywhere_queues_it(db, worker, tmp_path):
    cli, runs = Cli(tmp_path), Runs(db)
    thread = cli("submit", "app.py", steps(call("pay", order="A", amount=500)), "--db", db).out.strip()
    other = Agent(ScriptedModel(["No."]), checkpointer=db, name="other").submit("Not for this worker.")

    process = worker(db, "--concurrency", 1)  # The run was queued before any worker had made the job table.

    pending = runs.wait(thread, timeout=30).pending[0]
    assert cli("submit", "app.py", "hello", "--wait", 30, "--db", db).out == "You said: hello\n"
    assert "agent-runtime worker app.py" in cli("decide", thread, pending.id, "approve", "--db", db).out
    assert (runs.wait(thread, timeout=30).status, ledger(tmp_path)) == ("completed", [("A", 500)])
    assert runs.get(other.thread_id).status == "queued"
    wait_until(lambda: f"Thread '{thread}' is completed." in process.log())


def test_sigterm_drains_and_another_worker_carries_on_with_no_repeat(db, worker, tmp_path):
    (stall := tmp_path / "stall-A").touch()
    agent, first = desk_app.make(checkpointer=db), worker(db)
    agent.submit(steps(call("pay", order="A"), call("pay", order="B")), thread_id="t")
    wait_until(lambda: ledger(tmp_path))

    first.terminate()
    wait_until(lambda: "Draining" in first.log())
    stall.unlink()

    assert (processes.finish(first), agent.runs.get("t").status, ledger(tmp_path)) == (0, "queued", [("A", 1)])
    worker(db)
    assert (agent.runs.wait("t", timeout=30).status, ledger(tmp_path)) == ("completed", [("A", 1), ("B", 1)])


def test_as_many_runs_go_at_once_as_the_concurrency_says_and_a_killed_workers_are_swept_up(db, worker, tmp_path):
    (tmp_path / "stall-A").touch()
    agent, first = desk_app.make(checkpointer=db), worker(db, "--concurrency", 9)
    threads = [agent.submit(steps(call("pay", order="A"))).thread_id for _ in range(10)]
    wait_until(lambda: len(ledger(tmp_path)) == 9)
    assert len(agent.runs.list(status="queued")) == 1

    first.kill()
    first.join()
    (tmp_path / "stall-A").unlink()
    worker(db)

    statuses = sorted(agent.runs.wait(thread, timeout=30).status for thread in threads)
    assert (statuses, len(ledger(tmp_path))) == (["completed", *["waiting"] * 9], 10)


def test_a_job_commits_with_its_run_and_none_is_left_behind(postgres, postgres_url, worker, tmp_path):
    agent, process = desk_app.make(checkpointer=postgres_url), worker(postgres_url)
    process.terminate()
    processes.finish(process)

    agent.submit("secret words", thread_id="t")
    assert jobs(postgres, postgres_url) == [("todo", {"thread_id": "t"})]
    agent.submit("x", thread_id="lost\x00")
    postgres.execute("UPDATE procrastinate_jobs SET status = 'doing' WHERE id = 2", postgres_url)  # Its worker died.
    Agent(ScriptedModel([]), checkpointer=postgres_url, name="other").submit("x", thread_id="cancelled")
    agent.runs.cancel("cancelled")
    worker(postgres_url)

    assert [agent.runs.wait(thread, timeout=30).status for thread in ("t", "lost\x00")] == ["completed"] * 2
    wait_until(lambda: not jobs(postgres, postgres_url))
    assert postgres.execute("SELECT count(*) FROM procrastinate_events", postgres_url) == [(0,)]


def test_a_broken_queue_does_not_keep_a_run_from_being_saved(postgres, postgres_url, worker):
    worker(postgres_url).kill()
    postgres.execute("DROP TABLE procrastinate_jobs CASCADE", postgres_url)

    assert desk_app.make(checkpointer=postgres_url).submit("x").status == "queued"


def test_workers_keep_to_their_schema_in_an_encrypted_database(postgres, postgres_url, worker, monkeypatch):
    monkeypatch.setenv("AGENT_RUNTIME_ENCRYPTION_KEY", "a key of more than thirty-two characters")
    db = f"{postgres_url}?schema=My%20runs"
    agent = desk_app.make(checkpointer=db)
    worker(db)

    run = agent.runs.wait(agent.submit(steps(call("pay", order="A", amount=500))).thread_id, timeout=30)
    agent.runs.decide(run.thread_id, run.pending[0].id, "approve")

    assert agent.runs.wait(run.thread_id, timeout=30).output == "Done: paid 500 for A"
    schemas = postgres.execute(
        "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename ~ '^(proc|agent_)'", postgres_url
    )
    assert schemas == [("My runs",)]


def test_a_worker_works_behind_pgbouncer(postgres, postgres_url, worker):
    need(pgbouncer_binary(), "PgBouncer")
    with pgbouncer(postgres, postgres_url) as url:
        agent, process = desk_app.make(checkpointer=url), worker(url)

        threads = [agent.submit(str(number)).thread_id for number in range(8)]

        assert {agent.runs.wait(thread, timeout=30).status for thread in threads} == {"completed"}
        process.kill()


def test_a_server_can_leave_its_runs_to_workers(postgres_url, worker, tmp_path):
    with Served(tmp_path, "app.py", "--concurrency", 0, db=postgres_url) as served:
        thread = served.start(steps(call("echo", text="far")))
        assert served.post("/tools/echo/call", {"args": {"text": "near"}}).json()["status"] == "completed"
        assert served.runs.get(thread).status == "queued"

        process = worker(postgres_url, "--json")

        kinds = [event["kind"] for event in served.events(thread) if event["kind"] != "token"]
    assert kinds == ["queued", "started", "tool_started", "tool_finished", "done"]
    process.terminate()
    process.join(30)
    assert {json.loads(line)["thread_id"] for line in process.log().splitlines()} == {thread, None}  # None: draining.


def test_submit_says_when_nobody_takes_the_run(tmp_path):
    write_app(tmp_path)

    done = Cli(tmp_path)("submit", "app.py", "hello", "--thread", "t", "--wait", 0.1)

    assert (done.code, "'t' is still queued after 0.1 s. Is a worker" in done.err) == (1, True)


@pytest.mark.parametrize("keyed", [True, False])
def test_nothing_is_repeated_or_lost_while_workers_die_and_freeze_and_postgres_restarts(postgres, tmp_path, keyed):
    with (
        Postgres() as server,
        trials.Fleet(server, tmp_path, 6, keyed=keyed, model_seconds=0.02, lease_seconds=2) as fleet,
    ):
        found = trials.under_faults(fleet, runs=50, calls=2, workers=2, pause=0.3, freeze=3.5)

        assert "Traceback" not in fleet.logs()
    assert (found.repeated, found.lost, found.faults["restart"]) == (0, 0, 1)
    assert found.failovers and found.faults["kill"] and found.faults["freeze"]
    assert found.statuses == {"completed": 50} if keyed else found.statuses["waiting"] == found.doubts


def test_a_worker_that_starts_before_its_database_waits_for_it(postgres, tmp_path):
    write_app(tmp_path)
    cli = Cli(tmp_path)
    cli.files[2].touch()
    with Postgres() as server:
        thread = desk_app.make(checkpointer=server.url()).submit("hello").thread_id
        server.stop()
        process = cli.start("worker", "app.py", "--db", server.url())
        try:
            wait_until(lambda: "Waiting for the database" in cli.files[2].read_text())
            server.start()

            assert Runs(server.url()).wait(thread, timeout=30).output == "You said: hello"
        finally:
            process.kill()
            process.join()


def test_a_worker_whose_database_does_not_exist_says_so_and_exits(postgres, tmp_path):
    write_app(tmp_path)

    done = Cli(tmp_path)("worker", "app.py", "--db", postgres.url("missing"))

    assert (done.code, "does not exist" in done.err) == (1, True)
