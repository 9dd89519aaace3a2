"""Tasks, subgraphs and calls that run side by side are each paid once, in whatever order they come again."""

import asyncio
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass

import pytest
from langgraph.func import entrypoint, task
from langgraph.types import interrupt

from agent_runtime import Workflow
from agent_runtime.journal import matching
from agent_runtime.registry import ToolRegistry
from tests.runtime.test_reruns import RETRY, subgraph
from tests.runtime.test_workflow import answer_all, flaky, workflow
from tests.support import processes
from tests.support.shop import Shop

PARTS = ("task", "task given an object", "task in a closure", "task given a timestamp", "subgraph", "call")


class Order:
    def __init__(self, number):
        self.number = number


@dataclass
class Gathering(Shop):
    """Pays A and B side by side. `sequence` is the order in which they start."""

    part: str = "task"
    lanes: str = "gather"
    sequence: str = "AB"

    def app(self):
        tools = self.tools()

        def pay(order):
            return tools.call("pay", {"order": order})

        @task
        def settle(order, at=None):
            return pay(getattr(order, "number", order))

        def in_a_closure(order):
            @task
            def settle_this():
                return pay(order)

            return settle_this()

        inner = subgraph(lambda state: {"log": [pay(state["log"][0])]})
        start_task = {
            "task": settle,
            "task given an object": lambda order: settle(Order(order)),
            "task in a closure": in_a_closure,
            "task given a timestamp": lambda order: settle(order, time.time()),
        }.get(self.part)

        async def in_a_task(order):
            await asyncio.sleep(0.1 * self.sequence.index(order))
            if start_task:
                return await start_task(order)
            if self.part == "subgraph":
                return (await inner.ainvoke({"log": [order]}))["log"][-1]
            return await tools.as_tools()[0].ainvoke({"order": order})

        def in_a_thread(order):
            time.sleep(0.1 * self.sequence.index(order))
            if start_task:
                return start_task(order).result()
            return inner.invoke({"log": [order]})["log"][-1] if self.part == "subgraph" else pay(order)

        async def gather(state):
            return {"log": await asyncio.gather(*map(in_a_task, "AB"))}

        def threads(state):
            with ThreadPoolExecutor() as pool:
                futures = [pool.submit(copy_context().run, in_a_thread, order) for order in "AB"]
            return {"log": [future.result() for future in futures]}

        return workflow(gather if self.lanes == "gather" else threads, self.db)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("lanes", ["gather", "threads"])
@pytest.mark.parametrize("pause", ["approval", "crash"])
def test_each_order_gets_its_own_result_when_they_come_in_another_order(tmp_path, monkeypatch, part, lanes, pause):
    monkeypatch.setattr(matching, "PATIENCE_SECONDS", 0.3 if "timestamp" in part else 15)
    shop = Gathering(str(tmp_path / "runs.db"), tmp_path, "nodes", part=part, lanes=lanes)
    if pause == "crash":
        shop.crash("die-after", "B")
    else:
        shop.keys = {"approval": lambda args: args["order"] == "B"}
        shop.decide_as_a_person(shop.run())

    shop.sequence = "BA"
    run = shop.run_to_the_end()

    assert (run.output["log"], shop.paid()) == (["paid A", "paid B"], ["A", "B"])
    assert [decision.kind for decision in run.decisions] == ["approval" if pause == "approval" else "in_doubt"]


def test_it_holds_on_both_databases_sync_and_async(db, tmp_path, mode):
    shop = Gathering(db, tmp_path, "nodes")
    shop.crash("die-before", "B", mode)

    shop.sequence = "BA"

    assert (shop.run_to_the_end(mode).output["log"], shop.paid()) == (["paid A", "paid B"], ["A", "B"])


def test_subgraphs_with_equal_input_get_no_result_but_their_own(tmp_path):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path, keys={"approval": lambda args: args["order"] == "B"})
    tools, sequence = shop.tools(), ["A", "B"]

    async def handle(order):
        await asyncio.sleep(0.1 * sequence.index(order))
        inner = subgraph(lambda state: {"log": [tools.call("pay", {"order": order})]})
        return (await inner.ainvoke({"log": []}))["log"][0]

    async def node(state):
        return {"log": await asyncio.gather(handle("A"), handle("B"))}

    app = workflow(node)
    shop.decide_as_a_person(app.run({}, thread_id="t"))
    sequence.reverse()

    assert (app.resume("t").output["log"], shop.paid()) == (["paid A", "paid B"], ["A", "B"])


def test_a_payment_that_cannot_be_told_from_a_recorded_one_waits_for_a_person(tmp_path, monkeypatch):
    monkeypatch.setattr(matching, "PATIENCE_SECONDS", 0.1)
    shop = Shop(str(tmp_path / "runs.db"), tmp_path)
    tools = shop.tools()
    settle = task(lambda order: tools.call("pay", {"order": order}))

    async def handle():
        return await settle(uuid.uuid4().hex)

    async def node(state):
        return {"log": [await asyncio.gather(handle()), interrupt("Go on?")]}

    app = workflow(node)
    run = answer_all(app, app.run({}), {"Go on?": True})

    assert (run.status, run.pending[0].kind, len(shop.paid())) == ("waiting", "in_doubt", 1)


def test_a_task_in_sequence_keeps_its_saved_result_though_its_input_changes():
    stamps = []

    @task
    def stamp(at):
        stamps.append(at)
        return at

    app = Workflow(entrypoint()(lambda state: [stamp(time.time()).result(), interrupt("Go on?")]))

    assert answer_all(app, app.run({}), {"Go on?": True}).output == [*stamps, True]


def test_a_look_up_may_have_new_arguments_when_its_node_runs_again():
    tools = ToolRegistry({"look": {"handler": lambda at: "seen", "read_only": True}})
    app = workflow(lambda state: {"log": [tools.call("look", {"at": time.time()}), interrupt("Go on?")]})

    assert answer_all(app, app.run({}), {"Go on?": True}).output["log"] == ["seen", True]


@pytest.mark.parametrize("part", ["call", "subgraph"])
def test_what_a_failed_gather_leaves_running_does_not_pay_beside_the_next_try(tmp_path, part):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path)
    tools, fail = shop.tools(), flaky([OSError("once")])
    inner = subgraph(lambda state: {"log": [tools.call("pay", {"order": "A"})]})

    async def slow():
        await asyncio.sleep(0.1)
        await (inner.ainvoke({"log": []}) if part == "subgraph" else tools.as_tools()[0].ainvoke({"order": "A"}))

    async def failing():
        fail()

    async def node(state):
        await asyncio.gather(slow(), failing())

    assert (workflow(node, retry_policy=RETRY).run({}).status, shop.paid()) == ("completed", ["A"])


def killed_at_commit(shop, number):
    shop.run("sync", (number, "after"))


@pytest.mark.parametrize("part", ["task", "subgraph"])
def test_a_kill_after_any_commit_is_followed_by_the_other_order(tmp_path, part):
    for number in range(2, 40):
        (folder := tmp_path / str(number)).mkdir()
        shop = Gathering(str(folder / "runs.db"), folder, "nodes", part=part)
        if processes.in_process(killed_at_commit, shop, number) == 0:
            break
        shop.sequence = "BA"

        assert (shop.run_to_the_end().output["log"], shop.paid()) == (["paid A", "paid B"], ["A", "B"]), number
    assert 6 < number < 39
