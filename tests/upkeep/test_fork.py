import pytest
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt

from agent_runtime import Agent, Runs, UnknownThread, Workflow
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.testing import ScriptedModel
from tests.support import stories
from tests.support.databases import cells
from tests.support.shop import KINDS, Shop, pay, recap


def finish(app, thread, action="retry"):
    """Resume a thread, deciding whatever it waits for. Returns the run, and what was in doubt."""
    doubted = []
    while (run := app.resume(thread)).status == "waiting":
        for pending in run.pending:
            doubted.append(pending.args["order"])
            app.runs.decide(thread, pending.id, action, value="found" if action == "resolve" else None)
    return run, sorted(doubted)


def before_tools(run, nth=0):
    return [point.id for point in run.checkpoints if point.next == ("tools",)][nth]


@pytest.mark.parametrize("kind", KINDS)
def test_a_fork_from_every_checkpoint_finishes_with_keys_of_its_own(db, tmp_path, kind):
    shop = Shop(db, tmp_path, kind, keys={"on_crash": "retry"})
    source, app = shop.run(), shop.app()
    before = (source.output, source.calls, source.checkpoints, source.updated_at)
    doubts = []

    for point in source.checkpoints:
        paid = len(shop.ledger())
        fork = app.runs.fork("t", at=point.id)
        assert fork.checkpoints == source.checkpoints[: source.checkpoints.index(point) + 1]
        run, doubted = finish(app, fork.thread_id)
        assert shop.answer(run) == "paid A; paid B; paid C"
        assert set(doubted) <= {entry["order"] for entry in shop.ledger()[paid:]}
        doubts += doubted

    assert sorted(doubts) == ["A", "B", "C"]  # Each in the fork of its own step, whatever its policy.
    assert len({entry["key"] for entry in shop.ledger()}) == len(shop.ledger())
    after = app.runs.get("t")
    assert (after.output, after.calls, after.checkpoints, after.updated_at) == before


def test_a_person_can_give_the_fork_another_result(db, tmp_path):
    shop = Shop(db, tmp_path, reconciles=True)
    app = shop.app()
    fork = app.runs.fork("t", at=before_tools(shop.run(), 1), thread_id="t2")
    assert (fork.status, [call.status for call in fork.calls]) == ("stopped", ["completed", "in_doubt", "in_doubt"])
    assert 'forked from, had started this call. There it gave: "paid' in app.resume("t2").pending[0].reason

    run, _ = finish(app, "t2", "resolve")

    assert (run.output, shop.paid()) == ("paid A; found; found", ["A", "B", "C"])


def test_a_fork_of_a_crashed_run_does_not_repeat_its_call_or_settle_it_for_the_source(db, tmp_path):
    shop = Shop(db, tmp_path)
    shop.crash("die-after", "A")
    app = shop.app()
    app.runs.fork("t", thread_id="t2")
    waiting = app.resume("t")

    assert finish(app, "t2", "resolve")[1] == ["A"]
    assert shop.paid() == ["A", "B", "C"]
    assert app.runs.get("t").pending == waiting.pending != []


def test_a_new_message_to_a_fork_reports_the_started_call_as_unknown_and_guards_its_repeat(tmp_path):
    shop = Shop("runs.db", tmp_path, reconciles=True, script=[pay("A"), lambda m: "Done." if len(m) == 3 else pay("A")])
    app = shop.app()
    app.runs.fork("t", at=before_tools(shop.run()), thread_id="t2")

    run = app.run("Again.", thread_id="t2")

    assert "Outcome unknown" in run.messages[2].text
    assert ([pending.kind for pending in run.pending], shop.paid()) == (["in_doubt"], ["A"])


def test_a_call_that_the_source_never_started_needs_only_its_approval(tmp_path):
    shop = Shop("runs.db", tmp_path, keys={"approval": True}, script=[pay("A"), recap])
    source, app = shop.run(), shop.app()
    app.runs.fork("t", thread_id="t2")

    (asked,) = app.resume("t2").pending

    assert asked.kind == "approval" and asked.id != source.pending[0].id


def test_a_question_is_answered_on_one_thread_only(db):
    graph = StateGraph(MessagesState).add_node("ask", lambda state: {"messages": [interrupt("Which?")]})
    app = Workflow(graph.add_edge(START, "ask"), checkpointer=db)
    app.run({"messages": []}, thread_id="t")
    app.runs.fork("t", thread_id="t2")

    app.runs.decide("t2", app.resume("t2").pending[0].id, "answer", value="this")

    assert app.resume("t2").messages[-1].text == "this"
    assert app.resume("t").status == "waiting"


def test_a_run_started_by_a_node_is_not_started_again_unasked(tmp_path):
    shop = Shop("runs.db", tmp_path)
    graph = StateGraph(MessagesState).add_node("n", lambda state: {"messages": [shop.app().run("Pay.").output]})
    app = Workflow(graph.add_edge(START, "n"), checkpointer="runs.db")
    source = app.run({"messages": []}, thread_id="t")

    app.runs.fork("t", at=source.checkpoints[-2].id, thread_id="t2")

    assert "forked from" in app.resume("t2").pending[0].reason
    assert shop.paid() == ["A", "B", "C"]


def test_a_fork_has_the_turn_and_variables_of_its_checkpoint_and_outlives_its_source(db):
    agent = Agent(
        ScriptedModel(lambda m: m[0].text * 30), system_prompt="I am {{sessionvariables.who}}.", checkpointer=db
    )
    first = agent.run("One.", thread_id="t", variables={"who": "old"}, role="admin")
    last = agent.run("Two.", thread_id="t", variables={"who": "new"})
    whole = agent.runs.fork("t")
    agent.runs.fork("t", at=first.checkpoints[-1].id, thread_id="t2")
    expected = (last.output, "completed")
    agent.runs.delete("t")

    run = agent.run("Other.", thread_id="t2")

    assert (whole.output, whole.status) == expected
    assert ([m.text[:9] for m in run.messages], run.turn, run.role) == (
        ["One.", "I am old.", "Other.", "I am old."],
        2,
        "admin",
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_thread_of_the_saver_alone_forks_at_any_checkpoint(seed):
    saver = open_checkpointer("runs.db")
    stories.play(seed, lambda: saver, range(4))
    graph = stories.random_graph(seed).compile(checkpointer=saver)

    for point in Runs(saver).get("t").checkpoints:
        fork = Runs(saver).fork("t", at=point.id)

        there = graph.get_state({"configurable": {"thread_id": "t", "checkpoint_id": point.id}})
        assert graph.get_state({"configurable": {"thread_id": fork.thread_id}}).values == there.values


def test_a_wrong_fork_changes_nothing(db, tmp_path):
    Shop(db, tmp_path).run()
    runs, before = Runs(db), cells(db)

    with pytest.raises(UnknownThread):
        runs.fork("nobody")
    with pytest.raises(ValueError, match="no checkpoint 'x'"):
        runs.fork("t", at="x")
    with pytest.raises(ValueError, match="already a thread 't'"):
        runs.fork("t", thread_id="t")
    with pytest.raises(ValueError, match="1 to 256"):
        runs.fork("t", thread_id="")
    assert cells(db) == before


def test_a_fork_of_a_fork_is_in_doubt_too(tmp_path):
    shop = Shop("runs.db", tmp_path)
    app = shop.app()
    app.runs.fork("t", at=before_tools(shop.run()), thread_id="t2")
    app.runs.fork("t2", thread_id="t3")

    assert ([pending.kind for pending in app.resume("t3").pending], len(shop.ledger())) == (["in_doubt"], 3)


def test_a_new_message_to_a_fork_does_not_start_its_inner_run_again_unasked(tmp_path):
    shop = Shop("runs.db", tmp_path)
    graph = StateGraph(MessagesState).add_node("n", lambda state: {"messages": [shop.app().run("Pay.").output]})
    app = Workflow(graph.add_edge(START, "n"), checkpointer="runs.db")
    app.run({"messages": []}, thread_id="t")
    app.runs.fork("t", at=0, thread_id="t2")

    (asked,) = app.run({"messages": ["Again."]}, thread_id="t2").pending
    assert len(shop.ledger()) == 3
    app.runs.decide("t2", asked.id, "retry")

    assert (app.resume("t2").status, len(shop.ledger())) == ("completed", 6)


def test_a_fork_of_a_thread_with_no_journal_keeps_its_finished_tasks():
    paid = []
    builder = StateGraph(MessagesState).add_node("pay", lambda state: paid.append(1)).add_edge(START, "pay")
    builder.add_node("ask", lambda state: {"messages": [interrupt("?")]}).add_edge(START, "ask")
    builder.compile(checkpointer=open_checkpointer("runs.db")).invoke({"messages": []}, stories.THREAD)
    app = Workflow(builder, checkpointer="runs.db")
    app.runs.fork("t", thread_id="t2")

    app.runs.decide("t2", app.resume("t2").pending[0].id, "answer", value="yes")

    assert (app.resume("t2").status, paid) == ("completed", [1])


@pytest.mark.parametrize("kind", KINDS)
def test_one_result_can_be_changed_and_nothing_of_its_step_runs_again(db, tmp_path, kind):
    shop = Shop(db, tmp_path, kind)
    (call,) = [call for call in shop.run().calls if call.args == {"order": "B"}]

    shop.app().runs.fork("t", results={call.id: "declined"}, thread_id="t2")
    run = shop.app().resume("t2")

    assert (shop.answer(run), shop.paid()) == ("paid A; declined; paid C", ["A", "B", "C"])
    assert sorted(call.result for call in run.calls) == ["declined", "paid A", "paid C"]


def test_results_for_calls_that_are_not_of_the_forks_step_are_refused(tmp_path):
    first, _, last = Shop("runs.db", tmp_path).run().calls

    for options, said in [
        ({"results": {"nope": 1}}, "no call 'nope'"),
        ({"results": {first.id: 1, last.id: 2}}, "starts at step 1, and a call is of step 3"),
        ({"results": {first.id: 1}, "at": 0}, "starts at step 0"),
        ({"at": 99}, "a step from -1 to 5"),
    ]:
        with pytest.raises(ValueError, match=said):
            Runs("runs.db").fork("t", **options)
