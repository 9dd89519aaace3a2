"""Approvals as a dict."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.types import Command

from agent_runtime import InvalidDecision, Principal, RunFailed, Runs, durable
from agent_runtime.principals import of_token
from agent_runtime.registry import DefinitionError, ToolError, ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel
from tests.controls.programs import ANN, BOB, BOSS, CAROL, decide, refunds, reply, shop
from tests.support.processes import wait_until
from tests.waits.programs import logging, near, side_by_side, workflow


def test_it_takes_two_others_of_the_role(db, do):
    paid = []
    agent = shop(db, paid, approval={"when": lambda args: args["amount"] > 100, "role": "developer", "count": 2})
    assert do(agent, "run", refunds(5), by=ANN).status == "completed"
    do(agent, "run", refunds(500), thread_id="t", by=ANN)

    first = decide(agent, "approve", BOB).pending[0]
    assert (first.role, first.approvals_needed, first.approved_by) == ("developer", 2, ("bob",))
    for by, words in [
        (Principal(" ANN", role="admin"), "asked for this"),
        (BOB, "already"),
        (Principal("dan"), "needs the role developer"),
        ("the CFO", "Principal"),
        (None, "Principal"),
    ]:
        with pytest.raises(InvalidDecision, match=words):
            decide(agent, "approve", by)
    assert (do(agent, "resume", "t").status, paid) == ("waiting", [5])
    agent.runs.cancel("t")
    assert do(agent, "resume", "t").pending == [first]

    decide(agent, "approve", CAROL)
    run = do(agent, "resume", "t")
    assert (paid, run.decisions[0].by) == ([5, 500], "bob, carol")


def test_an_edit_voids_the_approvals_before_it(db):
    paid, edited = [], {"amount": 50, "customer": "c1"}
    agent = shop(db, paid, approval={"count": 2})
    asked = agent.run(refunds(500), thread_id="t", by=ANN).pending[0].args
    decide(agent, "approve", BOB)

    (pending,) = decide(agent, "approve", CAROL, edited).pending
    assert (pending.approved_by, pending.args, pending.asked_args) == (("carol",), edited, asked)
    decide(agent, "approve", BOB, edited)

    run = agent.resume("t")
    assert (paid, run.calls[0].asked_args) == ([50], asked)
    (edit,) = [entry for entry in agent.runs.audit() if entry.action == "edit"]
    assert (edit.by, edit.details["before"], edit.details["after"]) == ("carol", asked, edited)


def test_one_rejection_is_enough_even_the_askers(db):
    agent = shop(db, paid := [], approval={"count": 2})
    agent.run(refunds(500), thread_id="t", by=ANN)
    decide(agent, "approve", BOB)
    decide(agent, "reject", ANN, "My mistake.")

    assert ("My mistake." in agent.resume("t").output, paid) == (True, [])


def test_all_who_hold_a_roles_token_are_one_person(db):
    agent = shop(db, [], approval={"count": 2})
    agent.run(refunds(500), thread_id="t", by=of_token("operator"))
    decide(agent, "approve", of_token("admin"))

    for by in (of_token("admin"), of_token("operator"), None):
        with pytest.raises(InvalidDecision):
            decide(agent, "approve", by)
    assert decide(agent, "approve", "a colleague").pending == []


def test_one_person_who_races_themselves_counts_once(db):
    agent = shop(db, [], approval={"count": 2})
    (pending,) = agent.run(refunds(500), thread_id="t", by=ANN).pending

    def approve(_):
        with suppress(InvalidDecision):
            return Runs(db).decide("t", pending.id, "approve", by=BOB)

    with ThreadPoolExecutor(6) as pool:
        assert len(list(filter(None, pool.map(approve, range(6))))) == 1
    assert agent.runs.get("t").pending[0].approved_by == ("bob",)


@pytest.mark.parametrize("how", ["interrupt", "fork", "nested", "schedule", "enqueue"])
def test_whoever_had_a_hand_in_it_has_asked(db, clock, how):
    agent, thread = shop(db, [], approval={}), "t"
    if how == "interrupt":
        agent.run(refunds(1), thread_id="t", by=BOB)
        agent.submit(refunds(1), thread_id="t", by=ANN, if_busy="interrupt")
    elif how == "fork":
        agent.runs.fork(agent.run(refunds(1), by=ANN), at=0, thread_id="t", by=BOB)
        agent.resume("t")
    elif how == "nested":
        workflow(db, lambda: agent.run(refunds(1)).output).run({}, thread_id="t", by=BOB)
    elif how == "schedule":
        agent.schedule("nightly", "@daily", refunds(1), by=BOB)
        clock.move(days=1)
        thread = agent.recover()[0].thread_id
    else:
        agent.submit(refunds(1), thread_id="t", by=BOB, if_busy="enqueue")
    if how in ("interrupt", "enqueue"):
        agent.advance("t")

    with pytest.raises(PermissionError, match="bob asked for this"):
        decide(agent, "approve", BOB, thread=thread)
    assert decide(agent, "approve", CAROL, thread=thread).pending == []


def test_the_sender_of_a_completed_turn_has_not_asked_for_the_next(db):
    agent = shop(db, [], approval={"when": lambda args: args["amount"] > 1})
    agent.run(refunds(1), thread_id="t", by=BOB)
    agent.run(refunds(2), thread_id="t", by=ANN)

    assert decide(agent, "approve", BOB).pending == []


@pytest.mark.parametrize("nested", [False, True])
def test_it_escalates_and_then_expires(db, clock, do, nested):
    paid, told = [], []
    terms = {"count": 2, "expires": "24h", "escalate": {"after": "4h", "role": "admin"}}
    app = agent = shop(db, paid, approval=terms, notify=None if nested else told.append)
    if nested:
        app = workflow(db, lambda: agent.run(refunds(500)).output, notify=told.append)
    (pending,) = do(app, "run", {} if nested else refunds(500), thread_id="t", by=ANN).pending
    assert near(pending.due_at, clock.now + timedelta(hours=24)) and pending.role == "operator"

    clock.move(hours=4)
    assert do(app, "recover") == app.recover() == []
    wait_until(lambda: not app.runs.notices())
    assert [(one.kind, one.pending[0]["role"]) for one in told] == [("waiting", "operator"), ("escalated", "admin")]
    with pytest.raises(InvalidDecision, match="needs the role admin"):
        decide(app, "approve", BOB)
    assert decide(app, "approve", BOSS).pending[0].role == "admin"

    clock.move(hours=20)
    with pytest.raises(InvalidDecision, match="expired"):
        decide(app, "approve", Principal("other boss", role="admin"))
    (run,) = do(app, "recover")
    assert ("has expired" in str(run.output), run.status, paid) == (True, "completed", [])


def test_an_approval_in_time_stands_however_late_the_run_goes_on(db, clock):
    agent = shop(db, paid := [], approval={"expires": 60})
    agent.run(refunds(500), thread_id="t")
    decide(agent, "approve", None)
    clock.move(days=1)

    assert (agent.resume("t").status, paid) == ("completed", [500])


def test_a_durable_graph_is_told_who_asks_and_who_decides(db):
    @tool
    def pay(amount: int) -> str:
        """Pay."""
        return f"paid {amount}"

    policies = {"pay": {"approval": {"count": 2}}}
    graph = durable(side_by_side(logging(lambda: pay.invoke({"amount": 5}))), checkpointer=db, policies=policies)
    config, yes = {"configurable": {"thread_id": "t"}}, Command(resume={"decisions": [{"type": "approve"}]})
    graph.invoke({"log": []}, config, by=ANN, labels={"order": 7})

    for by in (ANN, None):
        with pytest.raises(InvalidDecision):
            graph.invoke(yes, config, by=by)
    assert "__interrupt__" in graph.invoke(yes, config, by=BOB)
    assert graph.invoke(yes, config, by=CAROL) == {"log": ["paid 5"]}
    assert graph.runs.list(labels={"order": "7"})[0].principal == ANN


def test_a_tool_file_says_it_all():
    Path("rules.py").write_text("def is_big(args):\n    return args['amount'] > 100\n\ndef refund(amount: int): ...\n")
    Path("refund.yaml").write_text(
        "name: refund\nhandler: rules.py:refund\n"
        "approval: {when: 'rules.py:is_big', count: 2, expires: 2 days, escalate: {after: 90min, role: Admin}}\n"
        "limits:\n  - {sum: amount, max: 1000.10, per: 24h}\n"
    )

    shown = ToolRegistry(Path("refund.yaml")).describe("refund")

    assert (shown["approval"], shown["limits"]) == ("rule", ["1000.1 in amount per 24h"])
    assert shown["terms"] == {
        "role": None,
        "count": 2,
        "expires": 172800,
        "escalates_after": 5400,
        "escalates_to": "admin",
    }


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"approval": {"expire": "1h"}}, "Did you mean 'expires'"),
        ({"approval": {"count": 0}}, "whole number"),
        ({"approval": {"count": 1.5}}, "whole number"),
        ({"approval": {"when": None}}, "true, false"),
        ({"approval": {"role": "cfo"}}, "not a role"),
        ({"approval": {"expires": "1 month"}}, "length of time"),
        ({"approval": {"expires": "1h", "escalate": {"after": "2h", "role": "admin"}}}, "expire before"),
        ({"approval": {"escalate": {"after": "2h"}}}, "needs the key 'role'"),
        ({"limits": [{"sum": "amont", "max": 1, "per": "1h"}]}, "Did you mean 'amount'"),
        ({"limits": [{"max": "1,000", "per": "1h"}]}, "no commas"),
        ({"limits": [{"max": 1}]}, "needs the key 'per'"),
        ({"limits": [{"max": 1, "per": "1h"}, {"max": 2, "per": 3600}]}, "differ only"),
        ({"limits": None}, "must be a dict"),
    ],
)
def test_bad_terms_and_limits_name_the_tool_and_the_fix(keys, words):
    with pytest.raises(DefinitionError, match=f"Tool 'refund'.*{words}"):
        shop("runs.db", [], **keys)


def test_a_plain_graph_cannot_get_round_a_limit():
    tools = shop("runs.db", paid := [], limits={"max": 1, "per": "1h"}).tools

    with pytest.raises(ToolError, match="only a run can count"):
        side_by_side(logging(lambda: tools.call("refund", {"amount": 1}))).compile().invoke({})
    assert paid == []


@pytest.mark.parametrize("last_word", ["approve", "reject"])
def test_a_retry_needs_the_approvals_that_its_first_attempt_did(db, do, last_word):
    agent = shop(db, [], handler=timing_out_once(sent := []), approval={"count": 2})
    do(agent, "run", refunds(90), thread_id="t", by=ANN)
    decide(agent, "approve", BOB)
    decide(agent, "approve", CAROL)
    assert do(agent, "resume", "t").pending[0].kind == "in_doubt"

    decide(agent, "retry", ANN)

    assert ("This is a retry" in do(agent, "resume", "t").pending[0].reason, sent) == (True, [90])
    for by, value in ((ANN, None), (BOB, {"amount": 900, "customer": "c1"})):
        with pytest.raises(InvalidDecision):
            decide(agent, "approve", by, value)
    decide(agent, "approve", BOB, {"amount": 90, "customer": "c1"})
    decide(agent, last_word, CAROL)
    ended = do(agent, "resume", "t").calls[0].status
    assert (ended, sent) == (("completed", [90, 90]) if last_word == "approve" else ("unknown", [90]))


def refunding_graph(db, paid, **approval):
    @tool
    def refund(amount: int):
        """Refund."""
        paid.append(amount)

    graph = create_agent(ScriptedModel(reply), [refund])
    return durable(graph, checkpointer=db, policies={"refund": {"approval": approval}})


def test_an_answer_by_its_id_does_not_approve_what_was_edited_since(db):
    graph, config = refunding_graph(db, paid := [], count=2), {"configurable": {"thread_id": "t"}}
    (seen,) = graph.invoke({"messages": [refunds(5)]}, config, by=ANN)["__interrupt__"]
    edit = {"type": "edit", "edited_action": {"name": "refund", "args": {"amount": 900}}}
    approval = {"decisions": [{"type": "approve"}]}

    (edited,) = graph.invoke(Command(resume={seen.id: {"decisions": [edit]}}), config, by=BOB)["__interrupt__"]

    assert "So far: bob." in edited.value["action_requests"][0]["description"]
    with pytest.raises(InvalidDecision, match="Read its state again"):
        graph.invoke(Command(resume={seen.id: approval}), config, by=CAROL)
    assert paid == []
    graph.invoke(Command(resume={edited.id: approval}), config, by=CAROL)
    assert paid == [900]


def test_whoever_goes_back_is_recorded_and_has_asked(db):
    graph, config = refunding_graph(db, []), {"configurable": {"thread_id": "t"}}
    graph.invoke({"messages": [refunds(5)]}, config, by=ANN)
    graph.invoke(None, graph.get_state(config).config, by=CAROL)
    graph.invoke(Command(resume={"decisions": [{"type": "reject"}]}), config, by=CAROL)
    first = [state for state in graph.get_state_history(config) if state.next == ("model",)][-1]

    graph.invoke(None, first.config, by=BOB)

    with pytest.raises(InvalidDecision, match="asked for this"):
        decide(graph, "approve", BOB)
    decide(graph, "approve", CAROL)
    graph.update_state(config, {"messages": ["Never mind."]})
    trail = [(entry.action, entry.by) for entry in graph.runs.audit() if entry.action != "decision"]
    assert trail == [("start", "ann"), ("go_back", "bob"), ("update_state", None)]


def test_an_escalation_to_a_lower_role_is_refused():
    with pytest.raises(DefinitionError, match="down to operator"):
        shop("runs.db", [], approval={"role": "admin", "escalate": {"after": "1h", "role": "operator"}})


def timing_out_once(sent):
    def refund(amount, customer="c1"):
        sent.append(amount)
        if len(sent) == 1:
            raise TimeoutError

    return refund


def test_a_doubt_is_pending_again_if_its_run_is_cancelled_before_its_retry_is_approved(db, do):
    agent = shop(db, [], handler=timing_out_once(sent := []), approval={})
    do(agent, "run", refunds(90), thread_id="t", by=ANN)
    for action in ("approve", "retry"):
        decide(agent, action, BOB)
        do(agent, "resume", "t")

    agent.runs.cancel("t")

    assert [pending.kind for run in agent.runs.list(pending=True) for pending in run.pending] == ["in_doubt"]
    decide(agent, "resolve", BOB, "found")
    assert (do(agent, "resume", "t").calls[0].result, sent) == ("found", [90])


def test_a_retry_that_was_rejected_can_be_asked_for_again(db):
    tools = ToolRegistry([{"handler": timing_out_once(sent := []), "approval": {}}])
    app = workflow(db, lambda: tools.call("refund", {"amount": 90}))
    app.run({}, thread_id="t", by=ANN)

    def carry_on_after(*actions):
        for action in actions:
            if app.runs.get("t").status == "failed":
                app.resume("t")
            decide(app, action, BOB)
            with suppress(RunFailed):
                app.resume("t")
        return app.runs.get("t")

    failed = carry_on_after("approve", "retry", "reject", "retry", "reject")
    assert (failed.status, failed.reason.count("Outcome unknown"), sent) == ("failed", 1, [90])
    assert (carry_on_after("retry", "approve").status, sent) == ("completed", [90, 90])


def test_a_call_whose_message_is_edited_while_it_waits_is_asked_about_as_edited(db):
    graph, config = refunding_graph(db, paid := []), {"configurable": {"thread_id": "t"}}
    message = graph.invoke({"messages": [refunds(200)]}, config, by=ANN)["messages"][-1]
    message.tool_calls[0]["args"]["amount"] = 20

    graph.update_state(config, {"messages": [message]})
    graph.invoke(None, config)

    assert [pending.args["amount"] for pending in graph.runs.get("t").pending] == [20]
    graph.invoke(Command(resume={"decisions": [{"type": "approve"}]}), config, by=BOB)
    assert (paid, [call.status for call in graph.runs.get("t").calls]) == ([20], ["not_run", "completed"])


def test_a_call_of_our_own_agent_whose_message_is_edited_is_asked_about_as_edited(db):
    graph, config = durable(shop(db, paid := [], approval={})), {"configurable": {"thread_id": "t"}}
    message = graph.invoke({"messages": [refunds(200)]}, config, by=ANN)["messages"][-1]
    message.tool_calls[0]["args"]["amount"] = 20

    graph.update_state(config, {"messages": [message]})
    graph.invoke(None, config)

    assert ([pending.args["amount"] for pending in graph.runs.get("t").pending], paid) == ([20], [])


def test_a_notice_after_an_escalation_names_the_role_that_may_now_decide(db, clock):
    told = []
    agent = shop(db, [], approval={"escalate": {"after": "4h", "role": "admin"}}, notify=told.append)
    agent.run(refunds(500), thread_id="t", by=ANN)
    agent.runs.cancel("t")
    clock.move(hours=5)

    (pending,) = agent.resume("t").pending

    wait_until(lambda: not agent.runs.notices())
    assert [one.pending[0]["role"] for one in told if one.kind == "waiting"] == ["operator", pending.role]
    assert pending.role == "admin"


def test_a_second_import_brings_an_approval_that_was_given_in_between(db):
    agent = shop(db, [], approval={"count": 2})
    agent.run(refunds(500), thread_id="t", by=ANN)
    moved = Runs("moved.db")
    moved.import_threads(db)
    decide(agent, "approve", BOB)

    moved.import_threads(db)

    assert moved.get("t").pending[0].approved_by == ("bob",)


@pytest.mark.parametrize("approval", [True, {}])
@pytest.mark.parametrize("ending", ["rejected", "cancelled", "dropped"])
def test_a_repeat_that_never_starts_leaves_the_doubt_standing(db, do, approval, ending):
    keys = []

    def refund(amount, customer):
        keys.append(current_call().idempotency_key)
        if len(keys) == 1:
            raise TimeoutError

    agent = shop(db, [], handler=refund, approval=approval)

    def ask():
        return do(agent, "run", refunds(90), thread_id="t", by=ANN)

    def after(*actions):
        for action in actions:
            decide(agent, action, BOB)
            run = do(agent, "resume", "t")
        return run

    ask()
    after("approve", "reject")
    ask()
    assert "This is a retry" in after("retry").pending[0].reason
    if ending == "rejected":
        assert "Outcome unknown" in after("reject").output
    else:
        agent.runs.cancel("t")
    if ending == "dropped":
        do(agent, "run", refunds(1), thread_id="t", by=ANN)
        after("reject")

    assert ask().pending[0].kind == "in_doubt"
    assert (after("retry", "approve").calls[-1].status, keys) == ("completed", [keys[0]] * 2)
    assert ask().pending[0].kind == "approval"
