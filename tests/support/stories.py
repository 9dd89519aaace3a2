"""Seeded random graphs, and random histories on them."""

import operator
import random
from typing import Annotated, TypedDict

from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.channels import DeltaChannel
from langgraph.func import task
from langgraph.graph import START, StateGraph, add_messages
from langgraph.types import Command, Send, interrupt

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


def edit_in_place(state):
    message = state["messages"][len(state["messages"]) // 3]
    message.content, message.additional_kwargs["edits"] = "edited", len(state["log"])
    return {"messages": [message]}


NODES = [
    say,
    edit_in_place,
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


def random_graph(seed):
    chance = random.Random(seed)
    builder = StateGraph(State).add_node("worker", lambda sent: {"log": [sent["n"]], "delta": [sent["n"]]})
    return builder.add_sequence([(f"n{at}", chance.choice(NODES)) for at in range(4)]).add_edge(START, "n0")


def play(seed, new_saver, turns=range(7), config=THREAD, forks=True):
    """Each turn has a new saver, as a new process would. Returns the thread's whole history."""
    builder = random_graph(seed)
    for turn in turns:
        chance = random.Random(f"{seed} {turn}")
        graph = builder.compile(checkpointer=new_saver())
        past = list(graph.get_state_history(config))
        action = chance.choice(["say", "say", "update", "fork" if forks else "say"]) if past else "say"
        # Not "async", under which an edit in place races with the saving of the step before.
        durability = chance.choice(["sync", "sync", "exit"])
        if past and past[0].interrupts and chance.random() < 0.8:
            graph.invoke(Command(resume=f"answer {turn}"), config, durability=durability)
        elif action == "update":
            graph.update_state(config, {"log": ["by hand"], "delta": ["by hand"]}, as_node="n3")
        else:
            start = chance.choice(past).config if action == "fork" else config
            graph.invoke({"messages": [HumanMessage("hi", id=f"h{turn}")]}, start, durability=durability)
    return history(seed, new_saver(), config)


def history(seed, saver, config=THREAD):
    states = random_graph(seed).compile(checkpointer=saver).get_state_history(config)
    return [
        (
            state.values,
            state.next,
            state.metadata["step"],
            state.metadata.get("source"),
            [asked.value for asked in state.interrupts],
        )
        for state in states
    ]
