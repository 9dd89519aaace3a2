"""Random graphs and histories give the same states on our saver as on LangGraph's own, in memory."""

import operator
import random
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.channels import DeltaChannel
from langgraph.channels.transcript import TranscriptChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph, add_messages
from langgraph.types import Command, Send, interrupt

from agent_runtime.checkpointers import StorageError, open_checkpointer

THREAD = {"configurable": {"thread_id": "t"}}


def extend(log, batches):
    return [*log, *(item for batch in batches for item in batch)]


class State(TypedDict):
    messages: Annotated[list, add_messages]
    log: Annotated[list, operator.add]
    delta: Annotated[list, DeltaChannel(extend, snapshot_frequency=3)]


class Talk(TypedDict):
    messages: Annotated[list, add_messages]


@task
def double(number):
    return number * 2


def say(state):
    count = len(state["messages"])
    return {"messages": [AIMessage(f"word {count} " * 40, id=f"{state['messages'][-1].id}+{n}") for n in range(3)]}


NODES = [
    say,
    lambda state: {
        "messages": [RemoveMessage(state["messages"][len(state["messages"]) // 2].id), HumanMessage("x", id="x")][
            len(state["messages"]) < 3 :
        ]
    },
    lambda state: {"messages": [AIMessage(f"replaced {len(state['log'])}", id=state["messages"][0].id)]},
    lambda state: {"log": [interrupt(len(state["log"]))], "delta": ["asked"]},
    lambda state: {"log": [double(len(state["log"])).result()], "delta": [len(state["delta"])]},
    lambda state: Command(goto=[Send("worker", {"n": n}) for n in range(3)]),
    StateGraph(Talk)
    .add_sequence([("say", say), ("ask", lambda _: interrupt("inner") and {})])
    .add_edge(START, "say")
    .compile(),
]


def story(seed, new_saver):
    chance = random.Random(seed)
    builder = StateGraph(State).add_node("worker", lambda sent: {"log": [sent["n"]], "delta": [sent["n"]]})
    builder.add_sequence([(f"n{at}", chance.choice(NODES)) for at in range(4)]).add_edge(START, "n0")
    for turn in range(7):
        graph = builder.compile(checkpointer=new_saver())
        history = list(graph.get_state_history(THREAD))
        action = chance.choice(["say", "say", "update", "fork"]) if history else "say"
        if history and history[0].interrupts and chance.random() < 0.8:
            graph.invoke(Command(resume=f"answer {turn}"), THREAD)
        elif action == "update":
            graph.update_state(THREAD, {"log": ["by hand"], "delta": ["by hand"]}, as_node="n3")
        else:
            config = chance.choice(history).config if action == "fork" else THREAD
            graph.invoke(
                {"messages": [HumanMessage("hi", id=f"h{turn}")]}, config, durability=chance.choice(["sync", "exit"])
            )
    return [
        (
            state.values,
            state.next,
            state.metadata["step"],
            state.metadata.get("source"),
            [asked.value for asked in state.interrupts],
        )
        for state in graph.get_state_history(THREAD)
    ]


def test_random_histories_match(db):
    for seed in range(4):
        memory = InMemorySaver()
        open_checkpointer(db).delete_thread("t")

        assert story(seed, lambda: open_checkpointer(db)) == story(seed, lambda memory=memory: memory), f"seed {seed}"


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
