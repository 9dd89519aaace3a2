"""LangGraph's context, config, state, custom stream and review middleware, through our own verbs."""

import operator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import pytest
from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import ToolRuntime
from langchain_core.tools import tool
from langgraph.channels import DeltaChannel
from langgraph.config import get_config, get_stream_writer
from langgraph.graph.message import _messages_delta_reducer
from langgraph.runtime import get_runtime
from langgraph.types import Command, interrupt

from agent_runtime import Agent, InvalidDecision, Runs, Workflow
from agent_runtime.testing import ScriptedModel
from tests.durable.programs import ASK, chain, paid, pay, paying, recap


@dataclass
class Shop:
    name: str


def whoami() -> str:
    return f"{get_runtime().context.name} {get_config()['configurable'].get('token', '')[:2]}"


def test_a_context_and_a_config_hold_for_one_call_and_are_never_stored(do):
    tools = {"whoami": {"handler": whoami, "approval": True}}
    agent = Agent(ScriptedModel([{"name": "whoami"}, recap]), tools, checkpointer="runs.db", context_schema=Shop)
    config = {"configurable": {"token": "sk-very-secret"}}

    run = do(agent, "run", "Who?", context=Shop("first-shop"), config=config)
    agent.runs.decide(run.thread_id, run.pending[0].id, "approve")

    assert do(agent, "resume", run.thread_id, context={"name": "second"}, config=config).output == "second sk"
    saved = str(list(agent.checkpointer.list(None))) + str(agent.runs.get(run.thread_id).inputs)
    assert "very-secret" not in saved and "first-shop" not in saved


def test_a_worker_gets_the_context_from_the_app():
    def context(run):
        return Shop(run.variables["shop"])

    agent = Agent(ScriptedModel([{"name": "whoami"}, recap]), [whoami], context=context)

    with pytest.raises(TypeError, match="never stored"):
        agent.submit("Who?", context=Shop("lost"))
    assert agent.advance(agent.submit("Who?", variables={"shop": "north"}).thread_id).output == "north "
    assert agent.run("Who?", context=Shop("south")).output == "south "


def test_an_agent_has_a_state_of_its_own_schema(db):
    class State(AgentState):
        cart: Annotated[list, operator.add]

    def add(item: str, runtime: ToolRuntime) -> Command:
        reply = {"role": "tool", "content": "Added.", "tool_call_id": runtime.tool_call_id}
        return Command(update={"cart": [item], "messages": [reply]})

    script = [{"name": "add", "args": {"item": "tea"}}, "Done."]
    agent = Agent(ScriptedModel(script), [add], checkpointer=db, state_schema=State)

    run = agent.run({"messages": "Add tea.", "cart": ["milk"]}, variables={"shop": 1})

    assert (run.state["cart"], sorted(run.state), run.variables) == (["milk", "tea"], ["cart", "messages"], {"shop": 1})


def test_events_carry_custom_data_and_name_the_sub_agent():
    @tool
    def count() -> str:
        """Count."""
        get_stream_writer()({"counted": 3})
        return "3"

    clerk = create_agent(ScriptedModel([{"name": "count"}, "Three."]), [count], name="clerk")

    @tool
    def delegate() -> str:
        """Delegate."""
        return clerk.invoke(ASK)["messages"][-1].text

    workflow = Workflow(create_agent(ScriptedModel([{"name": "delegate"}, "Done."]), [delegate]))

    events = [(one.text or one.data, one.agent) for one in workflow.stream(ASK) if one.kind in ("token", "custom")]

    assert events == [({"counted": 3}, "clerk"), ("Three.", "clerk"), ("Done.", None)]


def test_the_messages_and_state_of_delta_channels_are_right_while_a_run_waits_or_runs(db):
    class State(AgentState):
        messages: Annotated[list, DeltaChannel(_messages_delta_reducer)]
        total: Annotated[int, DeltaChannel(lambda total, more: total + sum(more))]

    def ask(state):
        seen.append([message.text for message in Runs(db).get("t").messages])
        interrupt("Go on?")

    seen = []
    graph = chain(lambda state: {"messages": [("ai", "Hello.")], "total": 2}, ask, schema=State)

    Workflow(graph, checkpointer=db).run({"messages": [("user", "Hi.")], "total": 1}, thread_id="t")

    run = Runs(db).get("t")
    assert seen == [[message.text for message in run.messages]] == [["Hi.", "Hello."]]
    assert (run.state["total"], run.output, run.calls) == (3, None, [])


def _reviewed(interrupt_mode="batched", allowed=True, **options):
    middleware = [HumanInTheLoopMiddleware({"pay": allowed}, interrupt_mode=interrupt_mode)]
    return Agent(ScriptedModel([paying(*"ABC"), recap]), [pay], middleware=middleware, **options)


@pytest.mark.parametrize("interrupt_mode", ["batched", "per_call"])
def test_each_call_that_the_middleware_asks_about_is_an_approval(db, do, interrupt_mode):
    agent = _reviewed(interrupt_mode, checkpointer=db)
    run = do(agent, "run", "Pay.", thread_id="t")
    pending = {one.args["order"]: one for one in run.pending}
    assert [(one.kind, one.tool) for one in run.pending] == [("approval", "pay")] * 3

    agent.runs.decide("t", pending["B"].id, "reject", value="Not B.")
    assert sorted(one.args["order"] for one in do(agent, "resume", "t").pending) == ["A", "C"] and paid() == []
    agent.runs.decide("t", pending["A"].id, "approve")
    agent.runs.decide("t", pending["C"].id, "approve", value={"order": "D"})

    assert "Not B." in do(agent, "resume", "t").output
    assert sorted(paid()) == ["A", "D"]


def test_a_whole_answer_to_the_middleware_still_decides_all_its_calls():
    agent = _reviewed()
    run = agent.run("Pay.", thread_id="t")

    for pending in run.pending:
        decisions = [{"type": kind} for kind in ("reject", "approve", "reject")]
        assert len(pending.question["action_requests"]) == 3
        agent.runs.decide("t", pending.id, "answer", value={"decisions": decisions})

    assert agent.resume("t").status == "completed" and paid() == ["B"]


def test_a_decision_that_the_middleware_does_not_allow_is_refused():
    agent = _reviewed(allowed={"allowed_decisions": ["approve"]})
    pending = agent.run("Pay.", thread_id="t").pending[0]

    for action, value in (("reject", None), ("approve", {"order": "Z"})):
        with pytest.raises(InvalidDecision):
            agent.runs.decide("t", pending.id, action, value=value)

    assert pending.actions == ("approve", "answer") and not Path("ledger").exists()
