"""Real processes, killed with SIGKILL."""

import itertools
import logging

import pytest

from agent_runtime import Agent, RunFailed, Runs
from agent_runtime.registry import current_call
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.shop import KINDS, Shop, pay, recap

ALL_PAID = "paid A; paid B; paid C"


@pytest.mark.parametrize(
    ("db", "mode", "kind", "keys"),
    [
        ("sqlite", "sync", "agent", {"approval": True}),
        ("postgres", "async", "agent", {}),
        ("sqlite", "async", "tool_node", {}),
        ("postgres", "sync", "nodes", {}),
        ("sqlite", "sync", "functional", {}),
    ],
    indirect=["db"],
)
def test_a_crash_before_or_after_any_commit_changes_nothing(db, tmp_path, mode, kind, keys):
    """With approvals, a person also settles the doubts. Without them, `reconcile` does."""
    saver = Shop(db, tmp_path).app().checkpointer

    def story(name, crash):
        saver.delete_thread("t")
        (folder := tmp_path / name).mkdir()
        shop = Shop(db, folder, kind, keys, reconciles=not keys)
        code = processes.in_process(shop.run_to_the_end, mode, crash) if crash else 0
        run = shop.run_to_the_end(mode)
        assert code in (0, -9)
        return code, {
            "status": (run.status, run.turn),
            "answer": shop.answer(run),
            "ledger": shop.paid(),
            "calls": sorted((call.args["order"], call.status, call.result) for call in run.calls),
            "messages": [(message.type, message.text) for message in run.messages],
        }

    _, expected = story("whole", None)
    assert (expected["answer"], expected["ledger"]) == (ALL_PAID, ["A", "B", "C"])
    for number in itertools.count(1):
        for when in ("before", "after"):
            code, outcome = story(f"{when}-{number}", (number, when))
            assert outcome == expected, f"killed {when} commit {number}"
        if code == 0:
            break
    assert number > 10


def test_a_message_is_saved_before_anything_runs(db, tmp_path):
    shop = Shop(db, tmp_path)
    shop.app().checkpointer.load()
    assert processes.in_process(shop.run, "sync", (1, "after")) == -9

    run = Runs(db).get("t")

    assert (run.status, run.checkpoints, [m.text for m in run.messages]) == ("crashed", [], ["Pay them all."])


@pytest.mark.parametrize("commits", [1, 2])
def test_a_saved_message_is_kept_when_a_new_one_follows(db, tmp_path, commits):
    shop = Shop(db, tmp_path, script=["Both heard."])
    shop.app().checkpointer.load()
    assert processes.in_process(shop.run, "sync", (commits, "after")) == -9

    run = shop.app().run("And this.", thread_id="t")

    assert [message.text for message in run.messages] == ["Pay them all.", "And this.", "Both heard."]


@pytest.mark.parametrize("kind", KINDS)
def test_by_default_a_call_in_flight_waits_for_a_person(db, tmp_path, mode, kind):
    shop = Shop(db, tmp_path, kind)
    crashed = shop.crash("die-after", "A", mode)
    assert (crashed.status, [call.status for call in crashed.calls]) == ("crashed", ["in_doubt"])

    run = shop.run(mode)

    assert (run.status, shop.paid()) == ("waiting", ["A"])
    assert [(p.kind, p.tool, p.args) for p in run.pending] == [("in_doubt", "pay", {"order": "A"})]
    assert shop.run(mode).updated_at == run.updated_at  # Resuming a run that still waits does nothing.


@pytest.mark.parametrize(
    ("action", "value", "paid", "heard"),
    [
        ("retry", None, ["A", "A"], "paid A"),
        ("resolve", {"receipt": 7}, ["A"], '{"receipt":7}'),
        ("reject", "Bank is closed.", ["A"], "Outcome unknown"),
    ],
)
def test_a_person_settles_a_call_in_doubt(db, tmp_path, action, value, paid, heard):
    shop = Shop(db, tmp_path, script=[pay("A"), recap])
    shop.crash("die-after", "A")

    Runs(db).decide("t", shop.run().pending[0].id, action, value=value)
    run = shop.run()

    assert (run.status, shop.paid()) == ("completed", paid)
    assert heard in run.output


def test_a_decision_to_retry_applies_once(db, tmp_path):
    shop = Shop(db, tmp_path)
    shop.crash("die-after", "A")
    first = shop.run().pending[0]
    Runs(db).decide("t", first.id, "retry")

    shop.crash("die-after", "A")

    assert shop.run().pending[0].id != first.id
    assert shop.paid() == ["A", "A"]


def test_retry_runs_it_again_under_the_same_key(db, tmp_path, mode):
    shop = Shop(db, tmp_path, keys={"on_crash": "retry"})
    shop.crash("die-after", "A", mode)

    assert shop.run(mode).output == ALL_PAID

    first, again, *others = shop.ledger()
    assert (first["key"], first["attempt"], again["attempt"]) == (again["key"], 1, 2)
    assert len({entry["key"] for entry in [first, *others]}) == 3


def test_report_tells_the_model_that_the_outcome_is_unknown(db, tmp_path):
    shop = Shop(db, tmp_path, keys={"on_crash": "report"})
    shop.crash("die-after", "A")

    run = shop.run()

    assert run.output.startswith("Error: Outcome unknown")
    assert (shop.paid(), run.calls[0].status) == (["A", "B", "C"], "unknown")


@pytest.mark.parametrize("when", ["die-before", "die-after"])
def test_reconcile_settles_it_with_no_person(db, tmp_path, when):
    shop = Shop(db, tmp_path, reconciles=True)
    shop.crash(when, "A")

    assert (shop.run().output, shop.paid()) == (ALL_PAID, ["A", "B", "C"])


def test_when_reconcile_raises_on_crash_decides(db, tmp_path):
    Shop(db, tmp_path).crash("die-before", "A")
    shop = Shop(db, tmp_path, keys={"reconcile": lambda call, args: 1 / 0})

    assert (shop.run().status, shop.paid()) == ("waiting", [])


def test_a_tool_that_always_kills_its_process_ends_as_a_failed_run(db, tmp_path):
    shop = Shop(db, tmp_path, keys={"on_crash": "retry"})
    for _ in range(4):
        shop.crash("die-always", "A")

    with pytest.raises(RunFailed, match="died 4 times"):
        shop.run()

    assert shop.app().recover() == []
    shop.disarm("die-always", "A")
    assert shop.run().output == ALL_PAID


def _long_job(db, log):
    def export():
        call = current_call()
        for page in range(call.load() or 0, 4):
            with log.open("a") as file:
                file.write(str(page))
            call.save(page + 1)
            if page == 1:
                processes.die()
        return "exported"

    tools = [{"handler": export, "on_crash": "retry"}]
    return Agent(ScriptedModel([{"name": "export"}, recap]), tools, checkpointer=db).run("Go", request_id="once")


def test_a_long_tool_carries_on_from_its_own_progress(db, tmp_path):
    assert processes.in_process(_long_job, db, tmp_path / "log") == -9

    assert _long_job(db, tmp_path / "log").output == "exported"
    assert (tmp_path / "log").read_text() == "0123"


@pytest.mark.parametrize("kind", ["agent", "tool_node"])
def test_a_new_message_after_a_crash_first_settles_the_open_calls(db, tmp_path, mode, do, kind):
    shop = Shop(db, tmp_path, kind, script=[[pay("A"), pay("B")], recap])
    shop.arm("stall", "B")
    process = processes.start(shop.run, mode)
    processes.wait_until(lambda: len(shop.paid()) == 2 and "completed" in [c.status for c in Runs(db).get("t").calls])
    process.kill()
    processes.finish(process)

    run = do(shop.app(), "run", "What happened?", thread_id="t")

    assert [message.type for message in run.messages] == ["human", "ai", "tool", "tool", "human", "ai"]
    assert shop.answer(run).startswith("paid A; Error: Outcome unknown")
    assert sorted(call.status for call in run.calls) == ["completed", "unknown"]


@pytest.mark.parametrize("kind", ["agent", "tool_node"])
@pytest.mark.parametrize(("when", "heard"), [("die-after", "paid A"), ("die-before", "had no effect")])
def test_settling_tries_reconcile_first(tmp_path, kind, when, heard):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path, kind, {"name": "pay"}, reconciles=True, script=[pay("A"), recap])
    shop.crash(when, "A")

    assert processes.in_process(_ask_again, shop) == 0

    assert heard in shop.answer(Runs(shop.db).get("t"))


def _ask_again(shop):
    shop.app().run("Well?", thread_id="t")


def test_the_models_repeat_of_an_unknown_call_waits_for_a_person(db, tmp_path):
    shop = Shop(db, tmp_path, script=[pay("A"), pay("B"), pay("A"), pay("A"), recap])
    shop.crash("die-after", "A")

    run = shop.app().run("Try again.", thread_id="t")
    assert ([(p.kind, p.args) for p in run.pending], shop.paid()) == ([("in_doubt", {"order": "A"})], ["A", "B"])

    Runs(db).decide("t", run.pending[0].id, "resolve", value="it was paid")
    assert shop.run().status == "completed"  # Once a person has looked, a further call is a new payment.
    assert shop.paid() == ["A", "A", "B"]


def test_recover_resumes_only_its_own_crashed_runs(db, tmp_path, do, caplog):
    shop = Shop(db, tmp_path, reconciles=True)
    shop.crash("die-after", "A")
    model = ScriptedModel(["hello"])
    Agent(model, checkpointer=db).run("A finished run.")

    assert do(Agent(model, shop.tools(), checkpointer=db, name="other"), "recover") == []
    with caplog.at_level(logging.WARNING):
        assert do(Agent(model, checkpointer=db), "recover") == []
    assert "'t' was not taken up: this agent has no tool pay" in caplog.text
    assert [(run.thread_id, run.output) for run in do(shop.app(), "recover")] == [("t", ALL_PAID)]


def test_recover_returns_a_run_that_fails(tmp_path):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path, reconciles=True, script=[pay("A")])
    shop.crash("die-after", "A")

    assert [run.status for run in shop.app().recover()] == ["failed"]


@pytest.mark.parametrize(
    "tools", [[], [{"name": "pay", "params": [{"name": "order", "type": "int"}], "handler": dict}]]
)
def test_a_call_in_flight_whose_tool_has_changed_is_unknown_not_failed(tmp_path, tools):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path, script=[pay("A"), recap])
    shop.crash("die-after", "A")

    run = Agent(ScriptedModel(shop.script), tools, checkpointer=shop.db).resume("t")

    assert run.output.startswith("Error: Outcome unknown")
