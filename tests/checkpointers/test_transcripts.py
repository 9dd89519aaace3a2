"""A TranscriptChannel gives the same states on our savers as on LangGraph's own, in memory."""

from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.channels.transcript import TranscriptChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde import types
from langgraph.graph import END, START, StateGraph
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.types import Command, Overwrite, interrupt

from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.checkpointers.graph import threads
from tests.support.databases import readable, stored_bytes

THREAD = {"configurable": {"thread_id": "t"}}


class Chat(TypedDict):
    messages: Annotated[list, TranscriptChannel(list)]


def said(text, id=None):
    return AIMessage(text, id=id or text)


def chain(*nodes):
    return StateGraph(Chat).add_sequence([(f"n{at}", node) for at, node in enumerate(nodes)]).add_edge(START, "n0")


def writes(value):
    return lambda state: {"messages": value}


def every_kind_of_change(saver):
    inner = chain(writes([said("inner")]), lambda state: {"messages": [said(interrupt("which?"))]})
    return chain(
        writes([said("a"), said("b"), said("c")]),
        lambda state: {},
        writes([said("edited", id="b")]),
        writes([RemoveMessage("a")]),
        writes([RemoveMessage("c")]),
        writes([RemoveMessage(REMOVE_ALL_MESSAGES), said("d"), said("e")]),
        writes(Overwrite([said("d"), said("f")])),
        writes(Overwrite([])),
        writes([said("g")]),
        inner.compile(),
        writes([said("last")]),
    ).compile(checkpointer=saver)


def story(saver, do, durability):
    graph = every_kind_of_change(saver)

    def invoke(input, config=THREAD):
        return do(graph, "invoke", input, config, durability=durability)["messages"]

    def history(config):
        return [(state.values, state.next) for state in graph.get_state_history(config)]

    seen = [invoke({"messages": [HumanMessage("hi", id="hi")]})]
    seen.append(history(graph.get_state(THREAD).tasks[0].state))
    seen.append(invoke(Command(resume="this")))
    do(graph, "update_state", THREAD, {"messages": [said("changed", id="g"), said("added")]})
    seen.append(invoke({"messages": [HumanMessage("again", id="again")]}))
    oldest = list(graph.get_state_history(THREAD))[::-1][:3]
    for state in oldest:
        seen.append(invoke({"messages": [HumanMessage("instead", id="instead")]}, state.config))
    seen.append(invoke(None, oldest[0].config))
    return [*seen, history(THREAD)]


@pytest.mark.parametrize("durability", ["sync", "async", "exit"])
def test_every_kind_of_change_gives_the_same_history_as_in_memory(db, do, durability):
    assert story(open_checkpointer(db), do, durability) == story(InMemorySaver(), do, durability)


@pytest.mark.parametrize("mode", ["sync"])
def test_a_list_that_is_not_remembered_is_read_even_if_encrypted(db, do, monkeypatch):
    monkeypatch.setattr(threads, "_MAX_TRANSCRIPTS", 0)
    saver = open_checkpointer(db, encryption_key="correct horse battery staple, twice over")

    assert story(saver, do, "async") == story(InMemorySaver(), do, "async")
    assert b"instead" not in readable(db)


def test_runs_that_overlap_on_a_new_thread_each_keep_their_own_messages():
    saver = open_checkpointer("runs.db")
    graph = chain(writes([said("a")]), writes([said("b")])).compile(checkpointer=saver)
    first = graph.stream({"messages": [said("first")]}, THREAD, durability="sync", stream_mode="values")
    next(first), next(first)
    empty = list(graph.get_state_history(THREAD))[-1].config

    graph.invoke({"messages": [said("second")]}, empty)
    list(first)

    assert graph.get_state(THREAD).values["messages"] == [said("first"), said("a"), said("b")]


def test_a_thread_that_is_deleted_under_its_graph_is_stored_whole():
    saver = open_checkpointer("runs.db")
    graph = chain(lambda state: saver.delete_thread("t"), writes([said("b")])).compile(checkpointer=saver)

    graph.invoke({"messages": [said("a")]}, THREAD, durability="sync")

    assert graph.get_state(THREAD).values["messages"] == [said("a"), said("b")]


def test_a_pointer_into_another_saver_is_refused():
    memory = InMemorySaver()
    chain(writes([said("a")])).compile(checkpointer=memory).invoke({"messages": []}, THREAD)
    saved = memory.get_tuple(THREAD)

    with pytest.raises(StorageError, match=r"'messages' of thread 't'.*in place of its pointer"):
        open_checkpointer("runs.db").put(saved.parent_config, saved.checkpoint, saved.metadata, {})


def test_a_langgraph_that_keeps_transcripts_in_another_way_is_refused(monkeypatch):
    monkeypatch.delattr(types, "_TranscriptWrite")
    graph = chain(writes([said("a")])).compile(checkpointer=open_checkpointer("runs.db"))

    with pytest.raises(StorageError, match=r"TranscriptChannel.*constraints.txt"):
        graph.invoke({"messages": []}, THREAD)


def test_storage_is_linear():
    def size(count):
        builder = chain(lambda state: {"messages": [said(f"message {len(state['messages'])}")]})
        builder.add_conditional_edges("n0", lambda state: END if len(state["messages"]) >= count else "n0")
        builder.compile(checkpointer=open_checkpointer(f"{count}.db")).invoke({"messages": []}, THREAD)
        return stored_bytes(f"{count}.db")

    small, large = size(100), size(400)

    assert large < 4.4 * small
