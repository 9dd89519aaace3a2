"""timeout, retries, max_calls, and outcomes that a handler does not know."""

import asyncio
import threading

import pytest

from agent_runtime import Agent
from agent_runtime.registry import OutcomeUnknown, current_call
from agent_runtime.testing import ScriptedModel
from tests.support.shop import Shop, pay, recap


def agent_with(handler, **keys):
    return Agent(ScriptedModel([{"name": "tool"}, recap]), {"tool": {"handler": handler, **keys}})


@pytest.fixture
def released():
    event = threading.Event()
    yield event
    event.set()


@pytest.mark.parametrize("is_async", [False, True])
def test_a_call_that_timed_out_is_in_doubt_and_is_not_retried(do, released, is_async):
    async def slow():
        await asyncio.sleep(60)

    run = do(agent_with(slow if is_async else lambda: released.wait(), timeout=0.05, retries=3), "run", "Go")

    assert [(pending.kind, pending.reason) for pending in run.pending] == [("in_doubt", "tool timed out after 0.05 s.")]
    assert run.calls[0].attempts == 1


def test_reconciles_no_is_not_trusted_while_the_handler_may_still_act(released):
    assert (
        agent_with(lambda: released.wait(), timeout=0.05, reconcile=lambda call, args: None).run("Go").status
        == "waiting"
    )


def test_reconciles_yes_is_trusted_after_a_timeout(released):
    async def reconcile(call, args):
        return "it happened"

    assert agent_with(lambda: released.wait(), timeout=0.3, reconcile=reconcile).run("Go").output == "it happened"


def test_a_retry_tool_that_always_times_out_ends_as_unknown(released):
    run = agent_with(lambda: released.wait(), timeout=0.02, on_crash="retry").run("Go")

    assert (run.calls[0].attempts, run.calls[0].status) == (3, "unknown")


def lost_reply():
    if current_call().attempt == 1:
        raise OutcomeUnknown("No reply came.")
    return "second try"


@pytest.mark.parametrize(
    ("keys", "status", "heard"),
    [
        ({}, "in_doubt", None),
        ({"on_crash": "report"}, "unknown", "No reply came."),
        ({"on_crash": "retry"}, "completed", "second try"),
        ({"reconcile": lambda call, args: None}, "completed", "second try"),
    ],
)
def test_a_handler_may_say_that_it_does_not_know(keys, status, heard):
    run = agent_with(lost_reply, **keys).run("Go")

    assert run.calls[0].status == status
    assert heard in run.output if heard else run.status == "waiting"


@pytest.mark.parametrize(("retries", "heard"), [(1, "Error: OSError: try 2"), (2, "worked")])
def test_retries_follow_an_exception_under_one_key(do, retries, heard):
    keys = set()

    def flaky():
        call = current_call()
        keys.add(call.idempotency_key)
        if call.attempt < 3:
            raise OSError(f"try {call.attempt}")
        return "worked"

    run = do(agent_with(flaky, retries=retries), "run", "Go")

    assert (run.output, keys, run.calls[0].attempts) == (heard, {run.calls[0].id}, retries + 1)


def test_max_calls_holds_among_parallel_calls_across_a_resume_and_anew_each_turn(db, tmp_path, do):
    script = [pay("A"), [pay(order) for order in "BCDE"], "done", pay("F"), "done"]
    shop = Shop(db, tmp_path, keys={"max_calls": 2})
    agent = Agent(ScriptedModel(script), shop.tools(), checkpointer=db, max_steps=1)

    run = do(agent, "run", "Go", thread_id="t")
    while run.status == "stopped":
        run = do(agent, "resume", "t")
    assert (len(shop.paid()), recap(run.messages).count("limit of 2 calls")) == (2, 3)

    do(agent, "run", "Again", thread_id="t")
    assert shop.paid()[-1] == "F"
