import operator
import random
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

from agent_runtime.checkpointers import open_checkpointer
from tests.support.databases import readable, stored_bytes

THREAD = {"configurable": {"thread_id": "t"}}


class Log(TypedDict):
    log: Annotated[list, operator.add]


def one_node(schema, node, saver=None):
    return StateGraph(schema).add_node("node", node).add_edge(START, "node").compile(checkpointer=saver)


def test_an_interrupt_in_a_subgraph_resumes_in_another_saver(db, do):
    def build():
        inner = one_node(Log, lambda state: {"log": [interrupt("which?")]})
        return one_node(Log, inner, open_checkpointer(db))

    asked = do(build(), "invoke", {"log": []}, THREAD)
    assert asked["__interrupt__"][0].value == "which?"

    assert do(build(), "invoke", Command(resume="this"), THREAD) == {"log": ["this"]}


def test_a_branch_from_an_old_checkpoint_leaves_the_first_branch_as_it_was(db):
    graph = one_node(Log, lambda state: {"log": ["node"]}, open_checkpointer(db))
    graph.invoke({"log": list(range(20))}, THREAD)
    old = graph.get_state(THREAD).config
    graph.invoke({"log": ["first"]}, THREAD)
    first = graph.get_state(THREAD).config

    graph.invoke({"log": ["second"]}, old)

    assert graph.get_state(THREAD).values["log"][21:] == ["second", "node"]
    assert graph.get_state(first).values["log"][21:] == ["first", "node"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda message: setattr(message, "content", "edited"),
        lambda message: message.tool_calls[0]["args"].update(amount=True),
        lambda message: message.additional_kwargs.update(seen=1),
        lambda message: setattr(message, "extra", 1),
    ],
)
def test_a_message_edited_in_place_is_noticed(edit):
    def node(state):
        edit(state["messages"][3])
        return {}

    messages = [AIMessage("hi", tool_calls=[{"name": "a", "args": {"amount": 1}, "id": str(n)}]) for n in range(12)]
    graph = one_node(MessagesState, node, open_checkpointer("runs.db"))
    before = repr(messages[3].model_copy(update={"id": None}))

    live = graph.invoke({"messages": messages}, THREAD, durability="sync")

    _, earlier, _ = (state.values for state in graph.get_state_history(THREAD))
    assert repr(graph.get_state(THREAD).values) == repr(live)
    assert repr(earlier["messages"][3].model_copy(update={"id": None})) == before


def test_the_newest_checkpoint_is_the_last_written_whatever_its_id(db):
    saver = open_checkpointer(db)
    config = saver.put(THREAD, {**empty_checkpoint(), "id": "9"}, {}, {})
    saver.put(config, {**empty_checkpoint(), "id": "1"}, {}, {})

    assert saver.get_tuple(THREAD).checkpoint["id"] == "1"
    assert [
        found.checkpoint["id"] for found in saver.list(THREAD, before={"configurable": {"checkpoint_id": "1"}})
    ] == ["9"]


def test_a_half_read_list_blocks_nothing_and_pages_on(db):
    saver = open_checkpointer(db)
    for number in range(120):
        saver.save(number)
    found = saver.list(None)
    next(found)

    saver.save("meanwhile")

    assert [item.checkpoint["channel_values"]["state"] for item in found] == list(range(118, -1, -1))


def test_a_key_passed_in_the_config_is_not_stored(db):
    graph = one_node(Log, lambda state: {}, open_checkpointer(db))
    config = {
        "configurable": {"thread_id": "t", "anything": "hunter2"},
        "metadata": {"api_key": "hunter2", "user": "u7"},
    }

    graph.invoke({"log": []}, config)

    assert b"hunter2" not in readable(db)
    assert graph.get_state(THREAD).metadata["user"] == "u7"


def test_a_thread_deleted_by_another_saver_is_written_whole_again(db):
    saver, items = open_checkpointer(db), ["text " * 100, *range(20)]
    saver.save(items)
    open_checkpointer(db).delete_thread("default")

    saver.save([*items, "more"])

    assert open_checkpointer(db).load() == [*items, "more"]


def words(number):
    return random.Random(number).randbytes(90).hex()


class Growing(MessagesState):
    count: int
    whole: list
    results: Annotated[dict, operator.or_]


GROWTH = {
    "appended": lambda state: {"messages": [HumanMessage(words(state["count"]))]},
    "returned whole": lambda state: {"whole": [*state["whole"], {"text": words(state["count"])}]},
    "a dict": lambda state: {"results": {words(state["count"]): 1}},
    "a sliding window": lambda state: {
        "messages": [HumanMessage(words(state["count"])), *(RemoveMessage(m.id) for m in state["messages"][:-40])]
    },
    "its first element replaced": lambda state: {
        "messages": [HumanMessage(str(state["count"]), id="first"), HumanMessage(words(state["count"]))]
    },
    "through a subgraph": one_node(Growing, lambda state: {"messages": [HumanMessage(words(state["count"]))]}),
}


@pytest.mark.parametrize("how", GROWTH)
def test_storage_grows_in_a_straight_line(how):
    """Each turn has a new saver, as a new process would."""

    def size_after(steps, db):
        graph = StateGraph(Growing).add_node("grow", GROWTH[how]).add_node("count", lambda s: {"count": s["count"] + 1})
        graph.add_edge(START, "grow").add_edge("grow", "count")
        graph.add_conditional_edges("count", lambda state: "grow" if state["count"] % 10 else END)
        for turn in range(steps // 10):
            start = {} if turn else {"count": 0, "whole": []}
            graph.compile(checkpointer=open_checkpointer(db)).invoke(start, THREAD, durability="sync")
        return stored_bytes(db)

    assert size_after(300, "long.db") < 3.3 * size_after(100, "short.db")  # The first 50 steps are cheaper.


def test_a_thread_copied_by_hand_from_another_saver_goes_on():
    theirs, ours = InMemorySaver(), open_checkpointer("runs.db")
    one_node(Log, lambda state: {"log": ["node"]}, theirs).invoke({"log": [1]}, THREAD)
    for found in reversed(list(theirs.list(THREAD))):
        ours.put(found.parent_config or THREAD, found.checkpoint, found.metadata, {})

    graph = one_node(Log, lambda state: {"log": ["node"]}, ours)

    assert graph.invoke({"log": [2]}, THREAD) == {"log": [1, "node", 2, "node"]}


def test_the_checkpoints_of_a_run_id_can_be_deleted(db):
    graph = one_node(Log, lambda state: {}, open_checkpointer(db))
    for name in ("first", "second"):
        graph.invoke({"log": [name] * 10}, {"configurable": {"thread_id": "t", "run_id": name}})

    graph.checkpointer.delete_for_runs(["second"])

    assert graph.get_state(THREAD).values == {"log": ["first"] * 10}
    assert graph.invoke({"log": ["second"] * 10}, THREAD) == graph.get_state(THREAD).values
