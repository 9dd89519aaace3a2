"""Pools, threads, retries and task groups, written with no thought of a journal."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import pytest
import tenacity
from langchain_core.runnables import RunnableLambda, RunnableParallel
from langgraph.func import task
from langgraph.graph import START, StateGraph
from pydantic import BaseModel

from agent_runtime import Agent, Workflow
from agent_runtime.journal import branch_inputs
from agent_runtime.registry import ToolError, ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel
from tests.runtime.test_reruns import RETRY, subgraph
from tests.runtime.test_workflow import State, workflow
from tests.support.shop import Shop, recap

AT_ONCE = {"wait_exponential_jitter": False}


@pytest.fixture
def shop(tmp_path):
    return Shop(str(tmp_path / "runs.db"), tmp_path, "nodes")


def approved(app, run):
    while run.status == "waiting":
        assert {pending.kind for pending in run.pending} == {"approval"}
        for pending in run.pending:
            app.runs.decide(run.thread_id, pending.id, "approve")
        run = app.resume(run.thread_id)
    return run


def fails_once():
    errors = [ConnectionError("Not now.")]

    def step(value):
        if errors:
            raise errors.pop()
        return {}

    return step


@dataclass
class Threaded(Shop):
    how: str = "pool"

    def app(self):
        tools = self.tools()

        def pay(order):
            time.sleep(0.1 * "AB".index(order))
            return tools.call("pay", {"order": order})

        def pool(state):
            with ThreadPoolExecutor() as workers:
                return {"log": list(workers.map(pay, "AB"))}

        def subgraphs_in_a_pool(state):
            inner = subgraph(lambda state: {"log": [pay(state["log"][0])]})
            with ThreadPoolExecutor() as workers:
                return {"log": list(workers.map(lambda order: inner.invoke({"log": [order]})["log"][-1], "AB"))}

        def threads(state):
            paid = {}
            started = [threading.Thread(target=lambda order=order: paid.update({order: pay(order)})) for order in "AB"]
            for step in (threading.Thread.start, threading.Thread.join):
                for thread in started:
                    step(thread)
            return {"log": [paid["A"], paid["B"]]}

        async def executor(state):
            loop = asyncio.get_running_loop()
            return {"log": await asyncio.gather(*(loop.run_in_executor(None, pay, order) for order in "AB"))}

        nodes = {node.__name__: node for node in (pool, subgraphs_in_a_pool, threads, executor)}
        return workflow(nodes[self.how], self.db)


@pytest.mark.parametrize("how", ["pool", "subgraphs_in_a_pool", "threads", "executor"])
@pytest.mark.parametrize("pause", ["approval", "crash"])
def test_calls_from_plain_threads_are_journalled(tmp_path, how, pause):
    shop = Threaded(str(tmp_path / "runs.db"), tmp_path, "nodes", how=how)
    if pause == "crash":
        shop.crash("die-after", "B")
    else:
        shop.keys = {"approval": lambda args: args["order"] == "B"}
        run = shop.run()
        assert (run.status, shop.paid()) == ("waiting", ["A"])
        shop.decide_as_a_person(run)

    run = shop.run_to_the_end()

    assert (run.output["log"], shop.paid()) == (["paid A", "paid B"], ["A", "B"])


def test_a_job_that_outlives_its_finished_node_runs_outside_the_run(shop):
    tools, go, jobs = shop.tools(), threading.Event(), []

    with ThreadPoolExecutor() as pool:
        app = workflow(lambda state: jobs.append(pool.submit(lambda: go.wait() and tools.call("pay", {"order": "A"}))))
        run = app.run({})
        go.set()

    assert (jobs[0].result(), app.runs.get(run.thread_id).calls) == ("paid A", [])


def test_a_job_that_outlives_its_waiting_node_pays_nothing(shop):
    shop.keys = {"approval": lambda args: args["order"] == "A"}
    tools, go = shop.tools(), threading.Event()

    with ThreadPoolExecutor(2) as pool:

        def node(state):
            later = pool.submit(lambda: go.wait() and tools.call("pay", {"order": "B"}))
            return {"log": [tools.call("pay", {"order": "A"}), later.result()]}

        app = workflow(node)
        run = app.run({})
        go.set()
        run = approved(app, run)

    assert (run.output["log"], sorted(shop.paid())) == (["paid A", "paid B"], ["A", "B"])


@pytest.mark.parametrize("part", ["chain", "subgraph", "subgraph as a node", "task", "parallel"])
@pytest.mark.parametrize("needs_approval", [False, True])
def test_with_retry_does_not_pay_again(shop, do, part, needs_approval):
    shop.keys = {"approval": needs_approval}
    tools, flaky = shop.tools(), fails_once()

    def pay(value):
        return {"log": [tools.call("pay", {"order": "A"})]}

    def pay_later(value):
        time.sleep(0.1)
        return pay(value)

    paying = {
        "chain": RunnableLambda(pay) | flaky,
        "task": RunnableLambda(lambda value: task(pay)(value).result()) | flaky,
        "parallel": RunnableParallel(paid=pay_later, other=flaky),
    }.get(part, subgraph(pay, flaky))
    retried = paying.with_retry(**AT_ONCE)

    def node(state):
        retried.invoke({})

    async def async_node(state):
        await retried.ainvoke({})

    whole = retried if part == "subgraph as a node" else RunnableLambda(node, async_node)
    app = workflow(whole, shop.db)

    run = approved(app, do(app, "run", {}))

    assert (run.status, shop.paid(), len(run.decisions)) == ("completed", ["A"], needs_approval)


def test_with_retry_on_a_tool_keeps_its_key_and_a_later_call_is_new():
    keys = []

    def handler():
        keys.append(current_call().idempotency_key)
        if len(keys) == 1:
            raise ToolError("Busy.")

    tool = ToolRegistry({"pay": {"handler": handler}}).as_tools()[0].with_retry(**AT_ONCE)

    workflow(lambda state: {"log": [tool.invoke({}), tool.invoke({})]}).run({})

    assert keys[0] == keys[1] != keys[2]


def test_under_with_retry_a_look_up_is_made_afresh():
    states = ["pending", "done"]
    tools = ToolRegistry({"look": {"handler": lambda: states.pop(0), "read_only": True}})
    poll = RunnableLambda(lambda _: {"log": [{"done": "ready"}[tools.call("look")]]}).with_retry(**AT_ONCE)

    assert workflow(poll).run({}).output["log"] == ["ready"]


@pytest.mark.parametrize("wrapper", ["task group", "task group of tasks", "tenacity", "own error", "later error"])
def test_an_approval_that_is_wrapped_in_another_error_still_waits(shop, wrapper):
    shop.keys = {"approval": True}
    tools = shop.tools()

    def pay():
        return tools.call("pay", {"order": "A"})

    async def in_a_task():
        return await task(pay)()

    async def group(state):
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(in_a_task() if wrapper == "task group of tasks" else asyncio.to_thread(pay))

    def node(state):
        if wrapper == "tenacity":
            return {"log": [tenacity.retry(stop=tenacity.stop_after_attempt(3))(pay)()]}
        if wrapper == "own error":
            try:
                return {"log": [pay()]}
            except Exception as error:
                raise RuntimeError("The payment failed.") from error
        with suppress(Exception):
            paid = pay()
        return {"log": [paid]}

    app = workflow(group if "group" in wrapper else node, shop.db)
    run = app.run({})

    assert (run.status, len(run.pending), shop.paid()) == ("waiting", 1, [])
    assert (approved(app, run).status, shop.paid()) == ("completed", ["A"])


def test_the_error_of_another_node_still_fails_a_run_that_would_wait(shop):
    shop.keys = {"approval": True}
    tools = shop.tools()
    graph = StateGraph(State).add_node("pay", lambda state: tools.call("pay", {"order": "A"}))
    graph.add_node("break", lambda state: time.sleep(0.1) or 1 / 0).add_edge(START, "pay").add_edge(START, "break")

    with pytest.raises(Exception, match="ZeroDivisionError"):
        Workflow(graph).run({})


class WithSlots:
    __slots__ = ("number",)

    def __init__(self, number):
        self.number = number


class Private:
    def __init__(self, number):
        self._number = number
        self.lock = threading.Lock()


class PrivateModel(BaseModel):
    _number: str

    def __init__(self, number):
        super().__init__()
        self._number = number


class Client(Private):
    def close(self):
        pass


@pytest.mark.parametrize("make", [WithSlots, Private, PrivateModel, lambda number: Private(WithSlots(number))])
def test_objects_are_told_apart_by_what_they_hold(make):
    first, again, other = (branch_inputs.fingerprint(make(number)) for number in "AAB")

    assert first == again != other


def test_a_clients_private_state_is_not_part_of_an_input():
    assert branch_inputs.fingerprint(Client("idle")) == branch_inputs.fingerprint(Client("busy"))


def test_the_model_hears_of_an_edit_to_a_call_inside_a_handler_and_of_what_stands_after_an_error(do):
    refund = {"params": [{"name": "amount", "type": "int"}], "handler": lambda amount: "Done.", "approval": True}
    inner = ToolRegistry({"refund": refund})

    def close_case():
        inner.call("refund", {"amount": 300})
        raise ToolError("The mail server is busy.")

    agent = Agent(ScriptedModel([{"name": "close_case"}, recap]), [close_case])
    run = agent.run("Close it.")
    agent.runs.decide(run.thread_id, run.pending[0].id, "approve", value={"amount": 30})

    told = do(agent, "resume", run.thread_id).output

    assert "amount is 30 instead of 300" in told and 'refund with {"amount": 30}' in told


@pytest.mark.parametrize("part", ["with_retry", "retry policy", "subgraph given the config", "done callback"])
def test_what_runs_in_a_pool_is_part_of_its_node(shop, part):
    shop.keys = {"approval": True}
    tools, flaky = shop.tools(), fails_once()

    def pay(value):
        return {"log": [tools.call("pay", {"order": "A"})]}

    retried = StateGraph(State).add_node("n", lambda state: pay(state) | flaky(state), retry_policy=RETRY)
    with_a_policy = retried.add_edge(START, "n").compile()

    def node(state, config):
        with ThreadPoolExecutor() as pool:
            if part == "done callback":
                pool.submit(time.sleep, 0.05).add_done_callback(pay)
            elif part == "with_retry":
                pool.submit((RunnableLambda(pay) | flaky).with_retry(**AT_ONCE).invoke, {}).result()
            elif part == "retry policy":
                pool.submit(with_a_policy.invoke, {}).result()
            else:
                pool.submit(subgraph(pay).invoke, {}, config).result()

    app = workflow(node, shop.db)
    run = approved(app, app.run({}))

    assert (run.status, shop.paid(), len(run.decisions)) == ("completed", ["A"], 1)
