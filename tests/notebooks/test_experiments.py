from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

import pytest
from langchain.agents.middleware import TodoListMiddleware
from langgraph.graph import START, MessagesState, StateGraph

from agent_runtime import Agent, RunFailed, Runs, Workflow
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.shop import KINDS, Shop, pay, recap


@pytest.mark.parametrize("kind", KINDS)
def test_a_replay_gives_the_same_run_with_no_tool_run_and_nobody_asked(db, tmp_path, kind, do):
    shop = Shop(db, tmp_path, kind, keys={"approval": True})
    source = shop.run_to_the_end()

    run = do(shop.app(), "replay", "t")

    assert (run.status, shop.answer(run), run.replay_of) == ("completed", shop.answer(source), "t")
    assert (shop.paid(), run.decisions) == (["A", "B", "C"], [])
    assert source.compare(run).same


@pytest.mark.parametrize("extra", ["Z", "A"], ids=["other arguments", "once too often"])
def test_a_call_that_was_not_recorded_stops_the_replay_for_good(db, tmp_path, extra):
    Shop(db, tmp_path).run()
    shop = Shop(db, tmp_path, script=[pay("A"), pay(extra), recap, pay("Y")])
    app = shop.app()

    run = app.replay("t", thread_id="r")
    app.runs.delete("t")

    assert run.status == "stopped" and f'pay with {{"order": "{extra}"}}: that call was not recorded' in run.reason
    app.runs.fork("r", results={run.calls[-1].id: "made up"}, thread_id="r2")
    assert app.resume("r2").output == "paid A; made up"
    assert "no such call was recorded" in app.resume("r").output
    assert [app.run("More.", thread_id=thread).status for thread in ("r", "r2")] == ["stopped"] * 2
    assert shop.paid() == ["A", "B", "C"]


def _replay_and_die(shop, number):
    processes.die_at_commit(number, "after")
    shop.app().replay("t", thread_id=f"r{number}")


def test_a_replay_that_crashes_resumes_as_a_replay(tmp_path):
    shop = Shop("runs.db", tmp_path, script=[pay("A"), pay("A"), recap])
    source = shop.run()

    for number in (1, 4, 5, 6):
        assert processes.in_process(_replay_and_die, shop, number) == -9
        assert shop.app().resume(f"r{number}").output == source.output
    assert shop.paid() == ["A", "A"]


def test_a_replay_takes_every_turn_with_its_variables_errors_edits_and_rejections():
    ran = []

    def divide(by: int):
        ran.append(by)
        return 10 // by

    def agent(prompt, db):
        def reply(messages):
            last = messages[-1]
            return (
                {"name": "divide", "args": {"by": int(last.text)}}
                if last.type == "human"
                else f"{messages[0].text} {last.text}"
            )

        tool = {"handler": divide, "approval": lambda args: args["by"] > 2}
        return Agent(ScriptedModel(reply), [tool], system_prompt=prompt, checkpointer=db)

    old = agent("Old.", "production.db")
    for by, decision in [("0", None), ("3", ("approve", {"by": 5})), ("4", ("reject", "No."))]:
        source = old.run(by, thread_id="t", variables={"n": by})
        if decision:
            old.runs.decide("t", source.pending[0].id, decision[0], value=decision[1])
            source = old.resume("t")

    run = agent("New {{sessionvariables.n}}.", "laptop.db").replay(source)

    assert [(c.status, c.result, c.error) for c in run.calls] == [(c.status, c.result, c.error) for c in source.calls]
    assert [message.text[:6] for message in run.messages[3::4]] == ["New 0.", "New 3.", "New 4."]
    assert (ran, source.compare(run).shared) == ([0, 5], 2)


def test_a_replay_serves_commands_and_reads_long_results():
    def reply(messages):
        if messages[-1].type == "human":
            return [{"name": "write_todos", "args": {"todos": []}}, {"name": "long", "args": {}}]
        if messages[-1].name == "long":
            return {"name": "read_tool_result", "args": {"result_id": messages[-1].text.split('"')[-2], "offset": 1990}}
        return messages[-1].text[:10]

    tools = {"long": {"handler": lambda: "x" * 1990 + "the ending"}}
    agent = Agent(ScriptedModel(reply), tools, middleware=[TodoListMiddleware()], max_result_chars=1000)

    assert agent.replay(agent.run("Go.")).output == "the ending"


def test_a_replay_starts_no_inner_run(tmp_path):
    shop = Shop("runs.db", tmp_path)
    graph = StateGraph(MessagesState).add_node("n", lambda state: {"messages": [shop.app().run("Pay.").output]})
    app = Workflow(graph.add_edge(START, "n"), checkpointer="runs.db")

    run = app.replay(app.run("Go."))

    assert (run.status, shop.paid()) == ("stopped", ["A", "B", "C"]) and "started a run of agent" in run.reason


def test_a_replay_needs_a_new_thread(tmp_path):
    shop = Shop("runs.db", tmp_path)
    shop.run()

    with pytest.raises(ValueError, match="needs a new one"):
        shop.app().replay("t", thread_id="t")
    assert Runs("runs.db").get("t").turn == 1


def test_a_comparison_finds_where_two_runs_part(tmp_path):
    source = Shop("runs.db", tmp_path).run()
    other = Shop("runs.db", tmp_path, script=["unused", pay("D"), "Stop."]).app()
    other.runs.fork("t", at=2, thread_id="t2")
    prefix = other.runs.get("t2")
    assert (source.compare(prefix).shared, "only one goes on" in repr(source.compare(prefix))) == (2, True)

    comparison = source.compare(other.resume("t2"))

    assert (comparison.shared, comparison.same, source.compare(source).same) == (2, False, True)
    before, after = comparison._repr_html_().split("They part here: the calls differ.")
    assert before.count("paid A") == 1 and after.index("paid B") < after.index("paid D") < after.index("paid C")
    assert source.compare("t2").shared == 2


def test_a_replay_resumes_no_other_run_and_runs_no_call_from_a_nodes_own_thread(tmp_path):
    shop = Shop("runs.db", tmp_path, script=[pay("A"), "Done."])
    shop.run()

    def node(state):
        if state["messages"][0].text == "resume":
            shop.app().resume("t")
        else:
            with ThreadPoolExecutor() as pool:
                pool.submit(shop.tools().call, "pay", {"order": "B"}).result()

    app = Workflow(StateGraph(MessagesState).add_node(node).add_edge(START, "node"), checkpointer="runs.db")

    assert app.replay(app.run("resume")).status == "stopped"
    assert (app.replay(app.run("thread")).status, shop.paid()) == ("completed", ["A", "B"])


def test_a_replay_has_each_turns_role_and_can_take_the_turns_that_are_left(tmp_path):
    def shop(*first):
        return Shop("runs.db", tmp_path, keys={"role": "admin"}, script=[*first, pay("A"), recap, "Second."]).app()

    shop().run("One.", thread_id="t", role="admin")
    shop().run("Two.", thread_id="t", role="observer")
    assert shop(pay("Z")).replay("t", thread_id="r").status == "stopped"

    run = shop(pay("Z")).replay("t", thread_id="r")

    assert ([call.status for call in run.calls], run.output, run.role) == (
        ["not_run", "completed"],
        "Second.",
        "observer",
    )


def test_workflows_that_differ_only_in_their_input_or_their_end_are_not_the_same():
    class Amount(TypedDict):
        amount: int

    builder = (
        StateGraph(Amount).add_sequence([(name, lambda state: {"amount": 0}) for name in "ab"]).add_edge(START, "a")
    )
    small, large = (Workflow(builder).run({"amount": amount}) for amount in (5, 5000))
    stopped = Workflow(builder, max_steps=1).run({"amount": 5})
    with pytest.raises(RunFailed) as failed:
        Workflow(StateGraph(Amount).add_node("a", lambda state: 1 / 0).add_edge(START, "a")).run({"amount": 5})

    assert "the input differs" in repr(small.compare(large))
    assert "one is stopped, and the other failed" in repr(stopped.compare(failed.value.run))
