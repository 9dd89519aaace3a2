"""Random graphs and histories give the same states on our saver as on LangGraph's own, in memory."""

from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import HumanMessage
from langgraph.channels.transcript import TranscriptChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint
from langgraph.graph import START, StateGraph

from agent_runtime.checkpointers import StorageError, open_checkpointer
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


@pytest.mark.filterwarnings("ignore")
def test_a_transcript_channel_is_refused_before_anything_is_lost():
    class Transcribed(TypedDict):
        messages: Annotated[list, TranscriptChannel(list)]

    builder = StateGraph(Transcribed).add_node("n", lambda state: {}).add_edge(START, "n")

    with pytest.raises(StorageError, match=r"TranscriptChannel.*add_messages"):
        builder.compile(checkpointer=open_checkpointer("runs.db")).invoke({"messages": [HumanMessage("hi")]}, THREAD)
