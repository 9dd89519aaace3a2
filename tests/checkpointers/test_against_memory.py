"""Random graphs and histories give the same states on our saver as on LangGraph's own, in memory."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint

from agent_runtime.checkpointers import open_checkpointer
from tests.support.stories import THREAD, double, history, play


@pytest.mark.parametrize("seed", range(6))
def test_random_histories_match(db, seed):
    memory = InMemorySaver()

    assert play(seed, lambda: open_checkpointer(db)) == play(seed, lambda: memory)


@pytest.mark.parametrize("seed", range(6, 14))
def test_a_thread_that_is_pruned_after_every_turn_goes_on_as_a_whole_one_does(seed):
    memory, saver = InMemorySaver(), open_checkpointer("runs.db")
    for turn in range(7):
        whole = play(seed, lambda: memory, [turn], forks=False)
        play(seed, lambda: saver, [turn], forks=False)
        open_checkpointer("runs.db").prune(["t"])

        assert history(seed, saver)[0] == whole[0]
    assert len(history(seed, saver)) < len(whole)


def test_an_entrypoint_keeps_its_previous_value(db):
    def total(number, *, previous):
        return (previous or 0) + double(number).result()

    assert [entrypoint(checkpointer=open_checkpointer(db))(total).invoke(n, THREAD) for n in (1, 2)] == [2, 6]
