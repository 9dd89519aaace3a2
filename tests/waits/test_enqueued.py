"""`submit` with `at` and `if_busy`."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from agent_runtime import Agent, RunFailed, ThreadBusy, durable
from agent_runtime.checkpointers.runs import enqueued
from agent_runtime.checkpointers.runs.states import RunMove
from agent_runtime.registry import toolkits
from agent_runtime.testing import ScriptedModel
from tests.support.processes import wait_until
from tests.support.shop import Shop, pay
from tests.waits.programs import DAY, logging, near, side_by_side, workflow


def reply(messages):
    last = messages[-1]
    if last.type == "tool":
        return f"Told: {last.text}"
    if last.text == "fail":
        raise ValueError("No.")
    calls = {"pay": pay("A"), "sleep": {"name": "sleep", "args": {"seconds": DAY}}}
    return calls.get(last.text, f"Re: {last.text}")


def said(run):
    return [message.text for message in run.messages if message.text and message.type != "tool"]


@pytest.fixture
def paid():
    return []


@pytest.fixture
def agent(db, clock, paid):
    tool = {"name": "pay", "params": [{"name": "order", "type": "string"}], "approval": True}
    tool["handler"] = lambda order: paid.append(order) or "paid"
    return Agent(ScriptedModel(reply), [tool, toolkits.waiting()], checkpointer=db)


@pytest.mark.parametrize("as_time", [True, False])
def test_a_turn_begins_no_sooner_than_its_time(agent, clock, do, as_time):
    at = clock.now + timedelta(days=3) if as_time else timedelta(days=3)

    run = do(agent, "submit", "Chase it.", thread_id="t", at=at, request_id="r")
    (timer,) = run.pending
    assert (run.status, timer.kind, said(run)) == ("waiting", "timer", ["Chase it."])
    assert near(timer.due_at, clock.now + timedelta(days=3))
    assert agent.submit("Chase it.", thread_id="t", at=at, request_id="r").pending == [timer]
    assert agent.advance("t").pending == agent.runs.wait("t").pending == [timer]
    agent.runs.cancel("t")
    assert do(agent, "resume", "t").pending == [timer]
    clock.move(days=3)
    assert [run.output for run in do(agent, "recover")] == ["Re: Chase it."]


def test_a_time_that_is_past_queues_it_and_recover_takes_it(agent):
    assert agent.submit("Now.", at=datetime.now(UTC) - timedelta(days=1)).status == "queued"
    assert agent.recover()[0].output == "Re: Now."


def test_a_durable_graph_cannot_be_started_early(db, clock):
    graph, config = durable(side_by_side(logging(lambda: "ran")), checkpointer=db), {"configurable": {"thread_id": "t"}}
    graph.submit({"log": []}, thread_id="t", at=timedelta(days=1))

    assert graph.invoke(None, config)["__interrupt__"][0].value["kind"] == "timer"
    clock.move(days=1)
    assert graph.invoke(None, config) == {"log": ["ran"]}


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"at": datetime(2030, 1, 1)}, ValueError, "no time zone"),
        ({"at": "tomorrow"}, TypeError, "datetime with a time zone"),
        ({"if_busy": "queue"}, ValueError, "reject, enqueue, interrupt"),
    ],
)
def test_bad_options_store_nothing(options, error, words):
    app = workflow("runs.db", str)
    with pytest.raises(error, match=words):
        app.submit({}, **options)
    assert app.runs.list() == []


def test_enqueued_messages_have_their_turns_in_order(agent, paid, do):
    waiting = agent.run("pay", thread_id="t", variables={"customer": "c1"})
    for text in ("one", "two", "one", "three"):
        run = do(agent, "submit", text, thread_id="t", if_busy="enqueue", request_id=text)
    assert (run.pending, len(run.enqueued), said(run)) == (waiting.pending, 3, ["pay"])
    with pytest.raises(ValueError, match="another input"):
        agent.submit("four", thread_id="t", if_busy="enqueue", request_id="one")

    agent.runs.decide("t", waiting.pending[0].id, "approve")
    own = do(agent, "resume", "t")
    assert (own.status, own.turn, own.output, said(own)) == ("completed", 1, "Told: paid", ["pay", "Told: paid"])
    assert agent.runs.get("t").status == "queued"

    run = agent.advance("t")
    assert said(run)[2:] == ["one", "Re: one", "two", "Re: two", "three", "Re: three"]
    assert (paid, run.enqueued, run.variables, run.usage.model_calls) == (["A"], [], {"customer": "c1"}, 1)


@pytest.mark.parametrize("if_busy", ["enqueue", "interrupt"])
def test_an_idle_or_new_thread_takes_the_message_at_once(agent, if_busy):
    for text in ("one", "two"):
        assert agent.submit(text, thread_id="t", if_busy=if_busy).enqueued == []
        assert agent.advance("t").output == f"Re: {text}"


def test_a_failure_or_a_cancel_does_not_strand_them(agent, clock):
    agent.submit("fail", thread_id="t")
    for text, at in (("pay", None), ("later", timedelta(days=1))):
        agent.submit(text, thread_id="t", if_busy="enqueue", at=at)

    with pytest.raises(RunFailed) as failed:
        agent.resume("t")
    assert (failed.value.run.status, failed.value.run.turn) == ("failed", 1)
    assert failed.value.run.reason in [change.reason for change in agent.runs.get("t").timeline]
    assert agent.recover()[0].pending[0].kind == "approval"
    assert agent.runs.cancel("t").pending[0].kind == "timer"
    clock.move(days=1)
    (run,) = agent.recover()
    assert (run.output, run.calls[0].status) == ("Re: later", "not_run")
    history = [change.status for change in run.timeline]
    assert all(any(a in move.sources and b == move.target for move in RunMove) for a, b in pairwise(history))


@pytest.mark.parametrize("first", ["pay", "sleep"])
def test_an_interruption_settles_what_waits_and_goes_ahead_of_the_rest(agent, clock, paid, first):
    agent.run(first, thread_id="t")
    agent.submit("patient", thread_id="t", if_busy="enqueue")

    assert agent.submit("stop", thread_id="t", if_busy="interrupt").pending == []

    run = agent.advance("t")
    clock.move(days=2)
    assert said(run) == [first, "stop", "Re: stop", "patient", "Re: patient"]
    assert (paid, run.messages[2].status, agent.recover()) == ([], "error", [])


def test_an_interruption_lets_a_running_payment_be_saved_and_starts_no_other(db, tmp_path):
    shop = Shop(db, tmp_path, script=lambda messages: "Stopped." if messages[-1].text == "Really." else pay("A"))
    agent = shop.arm("stall", "A").app()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(agent.run, "Pay.", thread_id="t")
        wait_until(shop.paid)
        for text in ("Stop.", "Really."):
            agent.submit(text, thread_id="t", if_busy="interrupt")
        shop.disarm("stall", "A")

    assert (running.result().status, running.result().turn) == ("stopped", 1)
    run = agent.advance("t")
    assert (said(run), shop.paid()) == (["Pay.", "Stop.", "Really.", "Stopped."], ["A"])
    assert run.messages[2].text == "paid A"


@pytest.mark.parametrize(("if_busy", "outcome"), [("enqueue", "in_doubt"), ("interrupt", "unknown")])
def test_a_crashed_turn_is_finished_first_unless_it_is_interrupted(db, tmp_path, if_busy, outcome):
    shop = Shop(db, tmp_path, script=[pay("A"), "Noted."])
    shop.crash("die-after", "A")
    agent = shop.app()

    agent.submit("Any news?", thread_id="t", if_busy=if_busy)

    assert (agent.advance("t").calls[0].status, shop.paid()) == (outcome, ["A"])


def test_messages_that_race_a_runner_are_each_answered_once(agent):
    def send(number):
        agent.submit(str(number), thread_id="t", if_busy="enqueue")
        agent.advance("t")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, range(16)))

    texts = said(agent.runs.get("t"))
    assert sorted(map(int, texts[::2])) == list(range(16)) and texts[1::2] == [f"Re: {text}" for text in texts[::2]]


def test_a_lowered_role_holds_for_messages_that_are_enqueued_and_a_full_thread_refuses(agent, monkeypatch):
    monkeypatch.setattr(enqueued, "MAX_HELD", 1)
    agent.submit("one", thread_id="t")
    agent.submit("two", thread_id="t", if_busy="enqueue", role="admin")
    with pytest.raises(ThreadBusy, match="holds 1 messages"):
        agent.submit("three", thread_id="t", if_busy="enqueue")

    agent.runs.set_role("t", "observer")

    run = agent.advance("t")
    assert (run.role, run.output) == ("observer", "Re: two")


@pytest.mark.parametrize("how", ["cancel", "interrupt"])
def test_an_input_for_later_is_withdrawn_when_another_turn_takes_its_place(agent, how):
    agent.submit("pay", thread_id="t", at=timedelta(days=30))
    if how == "cancel":
        agent.runs.cancel("t")

    agent.submit("Hello.", thread_id="t", if_busy="interrupt")

    assert said(agent.advance("t")) == ["Hello.", "Re: Hello."]


def test_recover_finishes_a_run_that_it_began_once_a_person_has_decided(agent, paid):
    agent.submit("pay", thread_id="t", at=timedelta())
    agent.submit("For a worker.")
    (run,) = agent.recover()

    agent.runs.decide("t", run.pending[0].id, "approve")

    assert ([run.output for run in agent.recover()], paid) == (["Told: paid"], ["A"])
