"""Cached and reasoning tokens, in the shapes that LangChain's classes report them."""

import pytest
from langchain_core.messages import AIMessage

from agent_runtime import Agent, Runs
from agent_runtime.display import data
from agent_runtime.testing import ScriptedModel

DETAILS = {
    "usual": ({"cache_read": 60, "cache_creation": 30, "audio": 5}, {"reasoning": 7}),
    "by lifetime": (
        {"cache_read": 60, "cache_creation": 0, "ephemeral_5m_input_tokens": 10, "ephemeral_1h_input_tokens": 20},
        {"reasoning": 7},
    ),
    "in a service tier": (
        {"priority_cache_read": 60, "priority_cache_creation": 30, "priority": 40},
        {"priority_reasoning": 7, "priority": 3},
    ),
}


@pytest.mark.parametrize("shape", DETAILS)
def test_they_add_up_over_a_turn_and_start_afresh_with_the_next(db, shape):
    read, written = DETAILS[shape]
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    usage |= {"input_token_details": read, "output_token_details": written}
    asking = AIMessage("", tool_calls=[{"name": "pay", "args": {}, "id": "1"}], usage_metadata=usage)
    model = ScriptedModel([asking, AIMessage("Paid.", usage_metadata=usage), "You are welcome."])
    agent = Agent(model, [{"name": "pay", "handler": lambda: "paid", "approval": True}], checkpointer=db)

    agent.runs.decide("t", agent.run("Pay.", thread_id="t").pending[0].id, "approve")
    agent.resume("t")

    run = Runs(db).get("t")
    assert data.plain(run.usage) == {
        "input_tokens": 200,
        "output_tokens": 20,
        "total_tokens": 220,
        "model_calls": 2,
        "cached_tokens": 120,
        "cache_write_tokens": 60,
        "reasoning_tokens": 14,
        "cost": None,
        "thread_cost": None,
        "thread_tokens": 220,
    }
    assert "200 tokens in (120 cached), 20 out (14 reasoning)" in run._repr_html_()
    assert agent.runs.fork("t").usage.cached_tokens == 0
    assert agent.run("Thanks.", thread_id="t").usage.cached_tokens == 0
