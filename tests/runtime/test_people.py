"""Approvals, questions, and agents inside handlers."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from langgraph.types import interrupt

from agent_runtime import Agent, InvalidDecision, Runs, Workflow
from agent_runtime.registry import ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.shop import KINDS, Shop, pay, recap, tool_node_graph


@pytest.fixture
def shop(db, tmp_path):
    return Shop(db, tmp_path, keys={"approval": True}, script=[pay("A"), recap])


@pytest.mark.parametrize(
    ("action", "value", "paid", "heard"),
    [
        ("approve", None, ["A"], "paid A"),
        ("approve", {"order": "A"}, ["A"], "paid A"),
        (
            "approve",
            {"order": "Z"},
            ["Z"],
            '[A person changed the arguments of this call before it ran: order is "Z" instead of "A".]\npaid Z',
        ),
        ("reject", "Too much.", [], "Error: A person rejected this call, so it was not run. Their note: Too much."),
    ],
)
def test_a_call_waits_for_its_approval(shop, mode, action, value, paid, heard):
    (pending,) = shop.run(mode).pending
    assert (pending.kind, pending.tool, pending.args, shop.paid()) == ("approval", "pay", {"order": "A"}, [])

    assert Runs(shop.db).decide("t", pending.id, action, value=value, by="desk 4").pending == []
    run = shop.run(mode)

    assert (run.output, shop.paid()) == (heard, paid)
    (decision,) = run.decisions
    assert (decision.action, decision.value, decision.by) == (action, value, "desk 4")
    assert abs(decision.at - datetime.now(UTC)) < timedelta(minutes=1)


def test_a_wrong_decision_is_refused_and_nothing_changes(shop):
    (pending,) = shop.run().pending
    runs = Runs(shop.db)

    for pending_id, action, value, said in [
        (pending.id, "aprove", None, "Did you mean 'approve'"),
        (pending.id, "retry", None, "approve, reject"),
        (pending.id, "approve", {"order": 7}, "order: 7 is not of type"),
        (pending.id, "approve", {"ordr": "A"}, "order: is required"),
        (pending.id, "approve", "A", "as an object"),
        (pending.id, "reject", {"a": 1}, "must be text"),
        ("typo", "approve", None, f"waits for: {pending.id}"),
    ]:
        with pytest.raises(InvalidDecision, match=said):
            runs.decide("t", pending_id, action, value=value)

    assert runs.get("t").pending == [pending]
    runs.decide("t", pending.id, "reject", by="first")
    with pytest.raises(InvalidDecision, match="already decided: reject, by first"):
        runs.decide("t", pending.id, "approve")


def test_an_approval_is_for_that_call_only(shop):
    shop.script = [pay("A"), pay("A"), recap]
    shop.decide_as_a_person(shop.run())

    assert (shop.run().status, shop.paid()) == ("waiting", ["A"])


@pytest.mark.parametrize("kind", ["agent", "tool_node"])
def test_parallel_calls_are_decided_one_by_one(shop, mode, kind):
    shop.kind, shop.script = kind, [[pay("A"), pay("B"), pay("free")], recap]
    shop.keys = {"approval": lambda args: args["order"] != "free"}
    waiting = {pending.args["order"]: pending for pending in shop.run(mode).pending}
    assert (sorted(waiting), shop.paid()) == (["A", "B"], ["free"])

    Runs(shop.db).decide("t", waiting["B"].id, "approve")
    assert (shop.run(mode).pending, shop.paid()) == ([waiting["A"]], ["B", "free"])

    Runs(shop.db).decide("t", waiting["A"].id, "approve")
    assert shop.answer(shop.run(mode)) == "paid A; paid B; paid free"


def test_a_tool_node_gives_every_call_its_turn_before_it_waits(tmp_path, mode):
    orders = [f"order {number}" for number in range(40)]  # More than a ToolNode has threads.
    shop = Shop("runs.db", tmp_path, "tool_node", {"approval": lambda args: args["order"] != "free"})
    shop.script = [[*map(pay, orders), pay("free")], recap]

    run = shop.run(mode)

    assert ({pending.args["order"] for pending in run.pending}, shop.paid()) == (set(orders), ["free"])


@pytest.mark.parametrize("kind", KINDS)
def test_approvals_work_in_every_kind_of_graph(tmp_path, mode, kind):
    shop = Shop("runs.db", tmp_path, kind, {"approval": True})

    run = shop.run_to_the_end(mode)

    assert (len(run.decisions), shop.paid()) == (3, ["A", "B", "C"])


def test_a_rule_that_raises_asks_a_person(shop):
    shop.keys = {"approval": lambda args: args["missing"]}

    assert (shop.run().status, shop.paid()) == ("waiting", [])


def test_a_rejection_stands_even_if_the_rule_is_dropped_meanwhile(shop):
    Runs(shop.db).decide("t", shop.run().pending[0].id, "reject")
    shop.keys = {}

    assert (shop.run().status, shop.paid()) == ("completed", [])


@pytest.mark.parametrize(
    ("tools", "heard"),
    [
        ([], "There is no tool 'pay'"),
        (
            [{"name": "pay", "params": [{"name": "order", "type": "str", "minLength": 2}], "handler": dict}],
            "shorter than 2",
        ),
    ],
)
def test_resuming_after_the_code_changed_gives_the_model_an_error(shop, tools, heard):
    shop.decide_as_a_person(shop.run())

    run = Agent(ScriptedModel(shop.script), tools, checkpointer=shop.db).resume("t")

    assert heard in run.output
    assert [call.status for call in run.calls] == ["failed"]


def test_cancelling_a_waiting_run_frees_its_thread(shop):
    (pending,) = shop.run().pending
    runs = Runs(shop.db)

    assert (runs.cancel("t").status, runs.get("t").pending) == ("stopped", [])
    with pytest.raises(InvalidDecision, match="It is stopped"):
        runs.decide("t", pending.id, "approve")
    run = shop.app().run("Never mind.", thread_id="t")
    assert ("was not run" in run.output, run.calls[0].status, shop.paid()) == (True, "not_run", [])


def ask(topic: str):
    return [interrupt(f"{topic} 1"), interrupt(f"{topic} 2")]


def asking(topic):
    return {"name": "ask", "args": {"topic": topic}}


@pytest.mark.parametrize("answer", [None, {}, "", False, {"a": [1]}])
def test_any_json_value_is_an_answer(answer):
    agent = Agent(ScriptedModel([{"name": "ask"}, "ok"]), {"ask": lambda: [interrupt("well?")]})
    (pending,) = agent.run("Go", thread_id="t").pending

    agent.runs.decide("t", pending.id, "answer", value=answer)

    assert (pending.kind, pending.question, agent.resume("t").calls[0].result) == ("question", "well?", [answer])


@pytest.mark.parametrize("kind", ["agent", "tool_node"])
def test_each_answer_is_bound_to_its_call(db, do, kind):
    model, tools = ScriptedModel([[asking("a"), asking("b")], recap]), ToolRegistry([ask])
    app = (
        Agent(model, tools, checkpointer=db)
        if kind == "agent"
        else Workflow(tool_node_graph(model, tools), checkpointer=db)
    )

    run = do(app, "run", "Go", thread_id="t")
    while run.pending:
        last = max(run.pending, key=lambda pending: pending.question)
        app.runs.decide("t", last.id, "answer", value=last.question.upper())
        run = do(app, "resume", "t")

    assert run.messages[-1].text == '["A 1","A 2"]; ["B 1","B 2"]'


def test_an_answer_is_checked_against_the_questions_schema():
    agent = Agent(ScriptedModel([{"name": "ask"}, recap]), {"ask": lambda: interrupt("how many?", response_schema=int)})
    (pending,) = agent.run("Go", thread_id="t").pending

    with pytest.raises(InvalidDecision, match="integer"):
        agent.runs.decide("t", pending.id, "answer", value="many")


def _asks_then_pays(shop):
    def careful():
        call = current_call()
        if not call.load():
            call.save("guarded")
            with (shop.folder / "before").open("a") as file:
                file.write("once")
        order = interrupt("which order?")
        return shop.tools()["pay"]["handler"](order)

    agent = Agent(ScriptedModel([{"name": "careful"}, recap]), [careful], checkpointer=shop.db)
    return agent.resume("t") if agent.runs.list() else agent.run("Go", thread_id="t")


def test_a_decision_on_a_doubt_is_not_taken_for_the_answer_to_a_question(shop):
    runs = Runs(shop.db)
    runs.decide("t", _asks_then_pays(shop).pending[0].id, "answer", value="A")
    assert processes.in_process(_asks_then_pays, shop.arm("die-before", "A")) == -9

    runs.decide("t", _asks_then_pays(shop).pending[0].id, "retry")

    assert (_asks_then_pays(shop).output, (shop.folder / "before").read_text()) == ("paid A", "once")


def _manager(shop, db, is_async=False):
    def delegate():
        return shop.app().run("Pay them all.").output

    async def adelegate():
        await asyncio.sleep(0)
        return (await shop.app().arun("Pay them all.")).output

    tools = {"delegate": {"handler": adelegate if is_async else delegate, "on_crash": "retry"}}
    agent = Agent(ScriptedModel([{"name": "delegate"}, recap]), tools, checkpointer=db, name="manager")
    return (
        agent.resume("m") if any(run.thread_id == "m" for run in agent.runs.list()) else agent.run("Go", thread_id="m")
    )


def test_an_agent_in_a_handler_resumes_rather_than_restarts(db, tmp_path):
    shop = Shop(db, tmp_path, reconciles=True, script=[pay("A"), pay("B"), recap]).arm("die-after", "B")
    assert processes.in_process(_manager, shop, db) == -9

    run = _manager(shop, db)

    assert (run.output, shop.paid()) == ("paid A; paid B", ["A", "B"])
    (child,) = [other for other in Runs(db).list() if other.name == "agent"]
    assert child.thread_id.startswith(run.calls[0].id)


@pytest.mark.parametrize("where", ["on the parent", "on the child", "on a parent in another database"])
@pytest.mark.parametrize("is_async", [False, True])
def test_what_a_nested_agent_waits_for_shows_on_its_parent(tmp_path, where, is_async):
    shop = Shop("runs.db", tmp_path, keys={"approval": True}, script=[pay("A"), recap])
    db = "parent.db" if "another" in where else shop.db
    (pending,) = _manager(shop, db, is_async).pending
    assert (pending.kind, pending.tool, pending.args) == ("approval", "pay", {"order": "A"})

    Runs(db).decide(Runs(db).list()[0].thread_id if where == "on the child" else "m", pending.id, "approve")

    assert (_manager(shop, db, is_async).output, shop.paid()) == ("paid A", ["A"])


def test_a_tool_that_calls_a_tool_waits_for_that_tools_approval(shop):
    tools = shop.tools()
    tools.register({"name": "both", "handler": lambda: [tools.call("pay", {"order": order}) for order in "AB"]})
    agent = Agent(ScriptedModel([{"name": "both"}, recap]), tools, checkpointer=shop.db)

    run = agent.run("Go", thread_id="t")
    while run.pending:
        shop.decide_as_a_person(run)
        run = agent.resume("t")

    assert (run.output, shop.paid()) == ('["paid A","paid B"]', ["A", "B"])
