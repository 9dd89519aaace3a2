import json
from itertools import takewhile

import pytest
from langchain_core.messages import HumanMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.pregel.remote import RemoteGraph
from langgraph.types import Command, Send
from langgraph_sdk.errors import UnprocessableEntityError

from agent_runtime.interface.wire import as_json
from tests.support import served_graphs
from tests.support.project import asks_for, says, unique


@pytest.mark.parametrize("subgraphs", [False, True])
@pytest.mark.parametrize("mode", ["values", "updates", "custom"])
def test_a_remote_graph_streams_what_the_graph_itself_does(shared, mode, subgraphs):
    remote = RemoteGraph("steps", url=shared.url, api_key=shared.key("operator"))

    def chunks(graph):
        found = list(graph.stream({"do": "nothing"}, stream_mode=mode, subgraphs=subgraphs))
        return [([part.partition(":")[0] for part in one[0]], one[1]) for one in found] if subgraphs else found

    assert chunks(remote) == chunks(served_graphs.steps)


async def test_a_remote_graph_is_asked_edited_and_drawn(shared):
    remote = RemoteGraph("steps", url=shared.url, api_key=shared.key("operator"))
    config = {"configurable": {"thread_id": unique()}}

    await remote.ainvoke({"do": "ask"}, config)
    assert (await remote.aget_state(config)).tasks[0].interrupts[0].value == "Which seat?"
    assert (await remote.ainvoke(Command(resume="4A"), config))["steps"] == ["4A", "last"]
    edited = await remote.aupdate_state(config, {"steps": ["more"]})

    history = [state async for state in remote.aget_state_history(config, before=edited, limit=2)]
    assert remote.get_state(edited).values["steps"] == ["4A", "last", "more"]
    assert [state.next for state in history] == [(), ("last",)]
    assert list(remote.get_graph().nodes) == list(served_graphs.steps.get_graph().nodes)
    assert list(remote.get_graph(xray=True).nodes) == list(served_graphs.steps.get_graph(xray=True).nodes)


def test_a_remote_graph_is_a_node_of_another(shared):
    remote = RemoteGraph("shop", url=shared.url, api_key=shared.key("operator"))
    outer = StateGraph(MessagesState).add_node("shop", remote).add_edge(START, "shop").compile()

    assert outer.invoke({"messages": [HumanMessage("hello")]})["messages"][-1].text == "You said hello"


def events(client, graph, input, mode, **options):
    first, *rest = client.runs.stream(None, graph, input=input, stream_mode=mode, **options)
    assert (first.event, first.data["attempt"]) == ("metadata", 1)
    return rest


def test_tasks_checkpoints_and_debug_tell_of_each_step(client):
    parts = events(client, "steps", {}, ["tasks", "checkpoints", "debug"])

    assert [one.data["name"] for one in parts if one.event == "tasks"][::2] == ["first", "part", "last"]
    assert [one.data["next"] for one in parts if one.event == "checkpoints"][1:] == [["first"], ["part"], ["last"], []]
    assert {one.data["type"] for one in parts if one.event == "debug"} == {"checkpoint", "task", "task_result"}


def test_the_older_mode_of_messages_gives_each_one_as_far_as_it_has_come(client):
    parts = events(client, "shop", asks_for(("look", {"order": "7"})), "messages")

    assert [one.event for one in parts].count("messages/metadata") == 3
    assert [one.data[0]["content"] for one in parts if one.event == "messages/complete"] == ["7 is open"]
    partial = [one.data[0] for one in parts if one.event == "messages/partial"]
    assert partial[0]["tool_calls"][0]["args"] == {"order": "7"}
    assert list(dict.fromkeys(one["content"] for one in partial))[1:] == [
        "Done: ",
        "Done: 7 ",
        "Done: 7 is ",
        "Done: 7 is open",
    ]


@pytest.mark.parametrize("graph", ["shop", "ours"])
def test_events_and_tools_tell_of_models_and_calls(client, graph):
    order = unique()
    parts = events(client, graph, asks_for(("pay", {"order": order})), ["events", "tools", "values"])

    tools = [(one.data["event"], one.data["name"]) for one in parts if one.event == "tools"]
    tokens = [one.data["data"]["chunk"]["content"] for one in parts if one.data.get("event") == "on_chat_model_stream"]
    assert (tools, "".join(tokens)) == ([("on_tool_start", "pay"), ("on_tool_end", "pay")], f"Done: paid {order}")
    assert [one for one in parts if one.event == "values"][-1].data["messages"][-1]["content"] == f"Done: paid {order}"


def test_lifecycle_tells_of_each_subgraph(client):
    parts = events(client, "steps", {}, "lifecycle")

    assert [(one.event.partition(":")[0], one.data["event"]) for one in parts] == [
        ("lifecycle|part", "started"),
        ("lifecycle|part", "completed"),
    ]


def test_a_stream_is_joined_from_its_start_or_from_any_event(client, thread):
    whole = list(client.runs.stream(thread, "shop", input=says("a b c"), stream_mode=["messages-tuple", "values"]))
    run_id = whole[0].data["run_id"]

    assert list(client.runs.join_stream(thread, run_id)) == whole
    for at, part in enumerate(whole):
        assert list(client.runs.join_stream(thread, run_id, last_event_id=part.id)) == whole[at + 1 :]
    assert {one.event for one in client.runs.join_stream(thread, run_id, stream_mode="values")} == {
        "metadata",
        "values",
    }
    with pytest.raises(UnprocessableEntityError, match="this run has no 'debug'"):
        list(client.runs.join_stream(thread, run_id, stream_mode="debug"))


def test_a_threads_stream_has_each_of_its_runs(client, thread):
    runs = [client.runs.create(thread, "shop", input=says(text))["run_id"] for text in ("one", "two")]
    stream = client.threads.join_stream(thread, last_event_id="-", stream_mode=["run_modes", "state_update"])
    last = {"status": "run_done", "run_id": runs[1]}

    parts = list(takewhile(lambda part: part.data != last, stream))

    assert [one.data["run_id"] for one in parts if one.data.get("attempt")] == runs
    assert [one for one in parts if one.event == "state_update"][-1].data["values"]["messages"][-1][
        "content"
    ] == "You said two"


@pytest.mark.parametrize(("odd", "sent"), [(1.0, 1.0), (float("nan"), "nan"), ({(1, 2): b"a"}, {"(1, 2)": "YQ=="})])
def test_a_value_that_json_lacks_changes_nothing_beside_it(odd, sent):
    text = as_json([Send("pay", {"amount": 1}), b"\xff", odd])

    assert json.loads(text) == [{"node": "pay", "input": {"amount": 1}}, "/w==", sent]
