"""A text that grows is stored as its growth."""

import operator
from random import Random
from typing import Annotated, Any, TypedDict

import numpy as np
import pytest
from langchain_core.messages import AIMessage
from langgraph.graph import END, START, StateGraph, add_messages

from agent_runtime import Workflow
from agent_runtime.checkpointers import open_checkpointer
from tests.support.databases import stored_bytes


def noise(step):
    """Text that does not compress."""
    return Random(step).randbytes(300).hex()


class State(TypedDict, total=False):
    step: int
    log: Annotated[str, operator.add]
    held: Any
    messages: Annotated[list, add_messages]


def so_far(state):
    return "".join(map(noise, range(state["step"] + 1)))


GROWTH = {
    "by a reducer": lambda state: {"log": noise(state["step"])},
    "at its start": lambda state: {"held": noise(state["step"]) + state.get("held", "")},
    "inside a wrapper": lambda state: {"held": [{"page": f"<p>{so_far(state)}</p>"}]},
    "in one message": lambda state: {"messages": [AIMessage(so_far(state), id="draft")]},
    "as an array": lambda state: {"held": np.frombuffer(so_far(state).encode(), "u1")},
}


def workflow(db, grow, steps):
    builder = StateGraph(State).add_node("grow", lambda state: {"step": state["step"] + 1, **grow(state)})
    builder.add_conditional_edges("grow", lambda state: "grow" if state["step"] % steps else END)
    return Workflow(builder.add_edge(START, "grow"), checkpointer=db)


@pytest.mark.parametrize("how", GROWTH)
def test_twice_the_steps_take_twice_the_room(how):
    for steps in (30, 60):
        workflow(f"{steps}.db", GROWTH[how], steps).run({"step": 0})

    assert stored_bytes("60.db") < 2.2 * stored_bytes("30.db")


def test_it_stays_linear_when_each_turn_has_a_new_saver():
    for turns in (8, 16):
        for step in range(turns):
            workflow(f"{turns}.db", GROWTH["by a reducer"], 1).run({"step": step}, thread_id="t")

    assert stored_bytes("16.db") < 2.2 * stored_bytes("8.db")


def test_a_fork_an_import_and_a_prune_keep_the_whole_text(db):
    saver = open_checkpointer(db, encryption_key="a key of sixteen characters")
    app = workflow(saver, GROWTH["by a reducer"], 12)
    app.run({"step": 0}, thread_id="t")
    elsewhere = workflow("other.db", GROWTH["by a reducer"], 12)

    app.runs.fork("t", at=6, thread_id="fork")
    saver.prune(["t", "fork"])
    elsewhere.runs.import_threads(db, source_key="a key of sixteen characters")

    whole = so_far({"step": 11})
    assert elsewhere.resume("fork").output["log"] == whole
    assert app.run({"step": 11}, thread_id="t").output["log"] == whole + noise(11)


@pytest.mark.parametrize("seed", range(3))
def test_every_version_of_edited_texts_reads_back(seed):
    random, saver = Random(seed), open_checkpointer("runs.db")
    versions = [{"a": "é" * 600, "b": ["è" * 600] * 9}]
    saver.save(versions[0])
    for _ in range(120):
        text = random.choice([versions[-1], versions[-1], random.choice(versions)])["a"]
        start = random.choice([0, len(text), random.randrange(len(text) + 1)])
        edited = text[:start] + random.choice(["", "è", "\ud800", noise(start)]) + text[start + random.randrange(3) :]
        versions.append({"a": edited, "b": [*versions[-1]["b"][random.randrange(2) :], random.choice([text, edited])]})
        if random.random() < 0.1:
            saver = open_checkpointer("runs.db")
        saver.save(versions[-1])

    assert [found.checkpoint["channel_values"]["state"] for found in saver.list(None)] == versions[::-1]
