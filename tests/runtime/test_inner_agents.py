"""Agents that run inside a node: side by side, under retries, and for more than one message."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import tenacity

from agent_runtime import Agent
from agent_runtime.journal import matching
from agent_runtime.registry import current_call
from agent_runtime.testing import ScriptedModel
from tests.runtime.test_doubts import ORDER
from tests.runtime.test_ordinary_python import approved
from tests.runtime.test_reruns import subgraph
from tests.runtime.test_workflow import workflow
from tests.support.shop import Shop, pay, recap


def clerk(paid, prompt=None):
    def handler(order):
        order = current_call().variables.get("order", order)
        paid.append(order)
        return f"paid {order}"

    model = ScriptedModel([pay(prompt), recap] if prompt in ("A", "B") else [pay("?"), recap])
    tool = {"params": ORDER, "handler": handler, "approval": lambda args: True}
    return Agent(model, {"pay": tool}, system_prompt=prompt, checkpointer="runs.db", name="clerk")


@pytest.mark.parametrize("told_by", ["variables", "a prompt made in the node", "a prompt made before"])
@pytest.mark.parametrize("lanes", ["gather", "pool"])
def test_inner_agents_with_the_same_input_each_get_their_own_result(told_by, lanes):
    paid, sequence = [], ["A", "B"]
    made_before = {order: clerk(paid, order) for order in "AB"}

    def settle(order):
        time.sleep(0.1 * sequence.index(order))
        if told_by == "variables":
            return clerk(paid).run("Pay it.", variables={"order": order}).output
        return (made_before[order] if "before" in told_by else clerk(paid, order)).run("Pay it.").output

    async def gather(state):
        outputs = await asyncio.gather(*(asyncio.to_thread(settle, order) for order in "AB"), return_exceptions=True)
        return {"log": outputs}

    def pool(state):
        with ThreadPoolExecutor() as workers:
            return {"log": list(workers.map(settle, "AB"))}

    app = workflow(gather if lanes == "gather" else pool)
    run = app.run({})
    sequence.reverse()

    assert (approved(app, run).output["log"], sorted(paid)) == (["paid A", "paid B"], ["A", "B"])


def test_an_inner_agent_for_another_order_does_not_take_a_recorded_ones_place():
    paid, orders = [], ["A"]
    app = workflow(lambda state: {"log": [clerk(paid, orders[0]).run("Pay it.").output]})
    run = app.run({})
    app.runs.decide(run.thread_id, run.pending[0].id, "approve")

    orders[0] = "B"

    assert ([pending.kind for pending in app.resume(run.thread_id).pending], paid) == (["in_doubt"], [])


def test_an_inner_agent_carries_on_after_its_prompt_was_upgraded(do, monkeypatch):
    monkeypatch.setattr(matching, "PATIENCE_SECONDS", 0.1)
    paid = []
    agents = [clerk(paid, "Be brief."), clerk(paid, "Be kind.")]
    app = workflow(lambda state: {"log": [agents[0].run("Pay it.").output]})
    run = do(app, "run", {})

    agents.reverse()

    assert (len(approved(app, run).decisions), paid) == (1, ["?"])


@pytest.mark.parametrize("part", ["agent", "subgraph"])
def test_a_loop_of_retries_that_catches_an_approval_pays_once(do, part):
    paid = []
    inner = clerk(paid, "A")
    graph = subgraph(lambda state: {"log": [inner.tools.call("pay", {"order": "A"})]})
    attempt = (lambda: inner.run("Pay it.")) if part == "agent" else (lambda: graph.invoke({}))
    app = workflow(lambda state: tenacity.retry(stop=tenacity.stop_after_attempt(3))(attempt)() and None)

    run = approved(app, do(app, "run", {}))

    assert (run.status, paid, len(run.decisions)) == ("completed", ["A"], 1)


def test_each_message_to_an_inner_agent_keeps_its_own_answer(db, tmp_path, do):
    shop = Shop(db, tmp_path, keys={"approval": True}, script=[pay("A"), "One.", pay("B"), "Two."])
    inner = shop.app()

    def node(state):
        first = inner.run("Pay A.")
        return {"log": [first.output, inner.run("Pay B.", thread_id=first.thread_id).output]}

    app = workflow(node, db)

    assert (approved(app, do(app, "run", {})).output["log"], shop.paid()) == (["One.", "Two."], ["A", "B"])
