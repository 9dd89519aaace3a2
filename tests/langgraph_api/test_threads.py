import pytest
from langgraph_sdk.errors import ConflictError, NotFoundError, UnprocessableEntityError

from tests.support import processes
from tests.support.project import says, unique


def ids(threads):
    return [thread["thread_id"] for thread in threads]


def test_a_thread_is_there_before_its_first_run(client):
    made = client.threads.create(thread_id=f"a/b {unique()}", metadata={"n": 1})
    thread = made["thread_id"]

    assert (made["status"], made["values"], made["metadata"]) == ("idle", None, {"n": 1})
    assert (client.threads.get_state(thread)["values"], client.threads.get_history(thread)) == ({}, [])
    assert client.threads.create(thread_id=thread, if_exists="do_nothing") == made
    with pytest.raises(ConflictError):
        client.threads.create(thread_id=thread)
    assert client.runs.wait(thread, "steps", input={})["do"] == "done"
    client.threads.delete(thread)
    with pytest.raises(NotFoundError):
        client.threads.get(thread)


def test_the_texts_in_metadata_are_the_labels_of_the_run(client, shared):
    order = unique()
    thread = client.threads.create(metadata={"order": order, "size": "big", "tags": ["a"]})["thread_id"]
    client.runs.wait(thread, "shop", input=says("hello"))

    assert client.threads.update(thread, metadata={"size": 9, "by": "ann"}, return_minimal=True) is None

    assert [run.labels for run in shared.runs.list(labels={"order": order})] == [{"order": order, "by": "ann"}]
    assistant = client.assistants.get("shop")["assistant_id"]
    assert client.threads.get(thread)["metadata"] == {
        "order": order,
        "size": 9,
        "tags": ["a"],
        "by": "ann",
        "graph_id": "shop",
        "assistant_id": assistant,
    }


def test_threads_are_found_by_metadata_values_status_and_ids(client):
    mark = {"mark": unique()}
    empty, done, asking = (client.threads.create(metadata=mark | {"of": {"n": n}})["thread_id"] for n in range(3))
    client.runs.wait(done, "shop", input=says("hello"))
    client.runs.wait(asking, "steps", input={"do": "ask"})

    def found(metadata=(), **options):
        return ids(client.threads.search(metadata=mark | dict(metadata), **options))

    assert found() == [asking, done, empty]
    assert found(sort_by="created_at", sort_order="asc", offset=1, limit=1) == [done]
    assert found({"of": {"n": 0}}) == [empty]
    assert (
        found({"graph_id": "shop"}) == found(values={"messages": [{"content": "hello"}]}) == found(ids=[done]) == [done]
    )
    assert found(status="interrupted") == [asking]
    assert (client.threads.count(metadata=mark), client.threads.count(metadata=mark, status="idle")) == (3, 2)
    assert client.threads.count() >= 3
    assert client.threads.search(ids=[done], select=["status"], extract={"last": "values.messages[-1].content"}) == [
        {"status": "idle", "extracted": {"last": "You said hello"}}
    ]


def test_a_thread_that_was_started_through_our_api_is_listed_and_goes_on(client, shared):
    thread = shared.start("one", body={"app": "ours"})
    shared.settled(thread)

    assert thread in ids(client.threads.search(metadata={"graph_id": "ours"}, limit=100))
    assert len(client.runs.wait(thread, "ours", input=says("two"))["messages"]) == 4


def test_states_are_read_by_checkpoint_and_in_subgraphs(client, thread):
    client.runs.wait(thread, "steps", input={})
    history = client.threads.get_history(thread)
    before_part = history[2]

    assert [state["next"] for state in history] == [[], ["last"], ["part"], ["first"], ["__start__"]]
    assert client.threads.get_history(thread, before=history[1]["checkpoint"], limit=1) == [before_part]
    assert client.threads.get_history(thread, metadata={"step": 1}, select=["next"]) == [{"next": ["part"]}]
    assert client.threads.get_state(thread, checkpoint_id=before_part["checkpoint_id"])["next"] == ["part"]
    assert client.threads.get_state(thread, select=["values.do"]) == {"values": {"do": "done"}}
    assert client.threads.get_state(thread, before_part["tasks"][0]["checkpoint"])["values"] == {"do": "done"}
    assert (
        client.threads.get_state(thread, before_part["checkpoint"], subgraphs=True)["tasks"][0]["state"]["next"] == []
    )
    assert client.http.get(f"/threads/{thread}/history", params={"limit": 1}) == history[:1]
    with pytest.raises(NotFoundError):
        client.threads.get_state(thread, checkpoint_id="nowhere")


def test_a_thread_is_given_a_state_copied_and_pruned(client):
    supersteps = [{"updates": [{"values": {"steps": ["given"]}, "as_node": "first"}]}]
    thread = client.threads.create(graph_id="steps", supersteps=supersteps)["thread_id"]
    assert client.runs.wait(thread, "steps")["steps"] == ["given", "last"]

    copy = client.threads.copy(thread)["thread_id"]
    client.threads.update_state(copy, {"steps": ["more"]})

    assert client.threads.prune([thread], strategy="keep_latest") == {"pruned_count": 1}
    assert [state["values"]["steps"] for state in client.threads.get_history(thread)] == [["given", "last"]]
    assert client.threads.get(copy)["values"]["steps"] == ["given", "last", "more"]
    assert client.threads.prune([thread, copy, "nowhere"]) == {"pruned_count": 2}


def test_a_wrong_update_is_refused_and_a_thread_with_wrong_steps_is_not_made(client):
    thread, supersteps = unique(), [{"updates": [{"values": {}, "as_node": "lost"}]}]

    with pytest.raises(UnprocessableEntityError, match="lost"):
        client.threads.create(thread_id=thread, graph_id="steps", supersteps=supersteps)

    assert client.threads.search(ids=[thread]) == []


def test_a_thread_is_deleted_after_its_time_unless_it_waits(client):
    done, asking = (client.threads.create()["thread_id"] for _ in range(2))
    for thread, do in ((asking, "ask"), (done, "nothing")):
        client.runs.wait(thread, "steps", input={"do": do})
        client.threads.update(thread, metadata={}, ttl=0.01)
    assert client.threads.get(asking, include=["ttl"])["ttl"]["ttl_minutes"] == 0.01

    processes.wait_until(lambda: ids(client.threads.search(ids=[done, asking])) == [asking])
