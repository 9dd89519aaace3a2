import traceback
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph

from agent_runtime import RunFailed, Workflow, durable


class State(TypedDict, total=False):
    order: str


def price_of(order):
    return {}[order]


def bill(state):
    price_of("7")


GRAPH = StateGraph(State).add_node(bill).add_edge(START, "bill")


def frames_of(error):
    return [frame.name for frame in traceback.extract_tb(error.__traceback__)]


def test_the_cause_of_a_failed_run_keeps_only_the_users_frames(do):
    with pytest.raises(RunFailed) as failure:
        do(Workflow(GRAPH), "run", {})

    assert frames_of(failure.value.__cause__) == ["bill", "price_of"]


def test_a_durable_graph_raises_the_nodes_own_error_with_few_frames_between():
    with pytest.raises(KeyError) as failure:
        durable(GRAPH).invoke({}, {"configurable": {"thread_id": "t1"}})

    assert frames_of(failure.value)[-2:] == ["bill", "price_of"]
    assert len(frames_of(failure.value)) < 9


def test_all_frames_are_kept_for_debugging(monkeypatch):
    monkeypatch.setenv("AGENT_RUNTIME_DEBUG", "1")
    with pytest.raises(RunFailed) as failure:
        Workflow(GRAPH).run({})

    assert "run_with_retry" in frames_of(failure.value.__cause__)
