"""langgraph-supervisor and langgraph-swarm under `durable`, with hand-offs on both sides of a kill."""

import pytest

from tests.others.program import APPROVE, paid, respond

CALLS = {
    "supervisor": ["transfer_to_ann", "pay", "transfer_to_bob", "pay", "transfer_to_ann", "pay"],
    "swarm": ["transfer_to_ann", "pay", "transfer_to_bob", "pay", "pay"],
}


@pytest.mark.parametrize("library", CALLS)
def test_a_team_goes_on_from_the_agent_that_was_killed_in_each_of_two_turns(program, mode, library):
    team = program(f"teams.{library}", mode)
    team.killed("A", "say", "A B")

    assert team.step("carry_on").doubts == [("pay", {"order": "A"})]
    first = team.step("resume", [respond("found A")])
    assert first.answer == "All paid." and paid() == ["A", "B"]

    team.killed("C", "say", "C")
    waiting = team.step("carry_on")
    assert waiting.doubts == [("pay", {"order": "C"})] and ["human", "C"] in waiting.messages
    done = team.step("resume", [APPROVE])

    assert done.answer == "All paid." and paid() == ["A", "B", "C", "C"]
    assert done.messages[: len(first.messages)] == first.messages
    replies = [text for kind, text in done.messages if kind == "tool" and "transferred back" not in text]
    assert [text for text in replies if "transferred" not in text] == ["found A", "paid B", "paid C"]
    assert len(replies) == len(CALLS[library])
    assert done.statuses == [(tool, "completed") for tool in CALLS[library]]
    assert done.state == done.graph_state
    assert done.state.get("active_agent") == {"swarm": "bob"}.get(library)
