"""Two apps on one database that both keep the default name."""

import pytest
from langgraph.graph import START, StateGraph

from agent_runtime import Agent, Workflow
from agent_runtime.testing import ScriptedModel
from tests.runtime.test_workflow import State


def agent(tools, prompt=None, db="runs.db", **options):
    tools = {name: {"handler": lambda: 1} for name in tools.split()}
    return Agent(ScriptedModel(["Done."]), tools, system_prompt=prompt, checkpointer=db, **options)


def workflow(nodes):
    names = nodes.split()
    graph = StateGraph(State).add_sequence([(name, lambda state: {}) for name in names]).add_edge(START, names[0])
    return Workflow(graph, checkpointer="runs.db")


def test_another_apps_run_is_left_alone_and_the_fix_is_logged(db, caplog):
    support, billing = agent("look_up", db=db), agent("charge", db=db)
    thread = support.submit("Where is order 7?").thread_id

    assert billing.advance(thread).status == "queued"
    assert "name=" in caplog.text
    assert support.advance(thread).status == "completed"


@pytest.mark.parametrize(
    ("before", "after", "is_taken"),
    [
        (("a b", "Help."), ("a b c", "Help."), True),
        (("a b c", "Help."), ("a b", "Help kindly."), True),
        (("", "Help."), ("", "Help kindly."), True),
        (("a", None), ("a b c d", "Help."), True),
        (("a", "Help."), ("b", "Help."), False),
        (("clock a b", "Help."), ("clock c d", "Bill."), False),
    ],
)
def test_an_upgrade_is_told_from_another_agent(before, after, is_taken):
    thread = agent(*before).submit("Hello.").thread_id

    assert (agent(*after).advance(thread).status == "completed") == is_taken


@pytest.mark.parametrize(("nodes", "is_taken"), [("plan act report", True), ("fetch charge", False)])
def test_an_upgrade_is_told_from_another_workflow(nodes, is_taken):
    thread = workflow("plan act").submit({"log": []}).thread_id

    assert (workflow(nodes).advance(thread).status == "completed") == is_taken


def test_a_name_of_its_own_or_a_resume_by_id_is_never_refused():
    named, unnamed = agent("a", name="desk").submit("Hello."), agent("a").submit("Hello.")

    assert agent("b", name="desk").advance(named.thread_id).status == "completed"
    assert agent("b").resume(unnamed.thread_id).status == "completed"
