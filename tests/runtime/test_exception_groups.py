"""A node ends in the group of errors that a `TaskGroup` raises, or in one error that it takes out of that group."""

import asyncio

import pytest
from langchain_core.runnables import RunnableLambda
from langgraph.func import task
from langgraph.graph import START, StateGraph

from agent_runtime import RunFailed, Workflow
from agent_runtime.registry import OutcomeUnknown, ToolError, ToolRegistry, current_call
from tests.runtime.test_reruns import RETRY, subgraph
from tests.runtime.test_workflow import State, workflow

ENDINGS = ["the group", "its member", "its member, from the group", "an error of its own"]


def bank(first_error):
    keys = []

    def pay(order: str):
        keys.append(current_call().idempotency_key)
        if len(keys) == 1:
            raise first_error
        return f"paid {order}"

    return ToolRegistry([pay]).as_tools()[0], keys


def in_a_group(work, ending):
    async def node(state):
        try:
            async with asyncio.TaskGroup() as tasks:
                receipt = tasks.create_task(work())
        except ExceptionGroup as group:
            if ending == "its member":
                raise group.exceptions[0]  # noqa: B904
            if ending == "its member, from the group":
                raise group.exceptions[0] from group
            if ending == "an error of its own":
                raise RuntimeError("The batch failed.") from group
            raise
        return {"log": [receipt.result()]}

    return node


def paying(part, pay):
    async def directly():
        return await pay.ainvoke({"order": "A"})

    async def step(state):
        return {"log": [await directly()]}

    async def in_a_task():
        return await task(directly)()

    async def in_a_subgraph():
        return (await subgraph(step).ainvoke({}))["log"][-1]

    return {"call": directly, "task": in_a_task, "subgraph": in_a_subgraph}[part]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("part", ["call", "task", "subgraph"])
def test_a_refused_call_is_tried_again_under_its_key_on_resume(part, ending):
    pay, keys = bank(ValueError("Declined."))
    app = workflow(in_a_group(paying(part, pay), ending))
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")
    assert app.runs.get("t").status == "failed"

    run = app.resume("t")

    assert (run.output["log"], keys) == (["paid A"], [keys[0]] * 2)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_retry_policy_tries_a_refused_call_again_under_its_key(ending):
    pay, keys = bank(ValueError("Declined."))
    graph = StateGraph(State).add_node("pay", in_a_group(paying("call", pay), ending), retry_policy=RETRY)

    run = Workflow(graph.add_edge(START, "pay"), checkpointer="runs.db").run({})

    assert (run.output["log"], keys) == (["paid A"], [keys[0]] * 2)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_person_is_asked_about_a_call_whose_outcome_is_unknown(ending):
    pay, keys = bank(OutcomeUnknown("The bank did not answer."))
    app = workflow(in_a_group(paying("call", pay), ending))

    run = app.run({})
    assert ([pending.kind for pending in run.pending], len(keys)) == (["in_doubt"], 1)
    app.runs.decide(run.thread_id, run.pending[0].id, "reject")
    with pytest.raises(RunFailed):
        app.resume(run.thread_id)

    assert ([pending.kind for pending in app.resume(run.thread_id).pending], len(keys)) == (["in_doubt"], 1)


def test_the_reason_of_the_run_names_what_is_in_the_group(monkeypatch):
    monkeypatch.setenv("BANK_KEY", "not-to-be-stored")

    def node(state):
        inner = ExceptionGroup("Cards", [ValueError("Refused not-to-be-stored."), KeyError("B"), KeyError("B")])
        raise ExceptionGroup("Payments", [inner])

    app = workflow(node)
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")

    assert (
        app.runs.get("t").reason
        == "ExceptionGroup: Payments: ExceptionGroup: Cards: ValueError: Refused ***.; KeyError: 'B'"
    )


@pytest.mark.parametrize("ending", ["group", "cause"])
def test_the_old_error_of_a_call_that_has_since_paid_does_not_send_it_again(ending):
    pay, keys = bank(ValueError("Declined."))
    errors = []

    def noting_errors(order):
        try:
            return pay.invoke({"order": order})
        except ToolError as error:
            errors.append(error)
            raise

    def node(state):
        receipt = RunnableLambda(noting_errors).with_retry(wait_exponential_jitter=False).invoke("A")
        if errors and ending == "group":
            raise ExceptionGroup("Not all went well.", [errors.pop()])
        if errors:
            raise RuntimeError("Not all went well.") from errors.pop()
        return {"log": [receipt]}

    app = workflow(node)
    with pytest.raises(RunFailed):
        app.run({}, thread_id="t")

    assert (app.resume("t").output["log"], len(keys)) == (["paid A"], 2)
