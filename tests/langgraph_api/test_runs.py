import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph_sdk.errors import ConflictError, NotFoundError, UnprocessableEntityError

from tests.support import processes
from tests.support.project import asks_for, says, unique


def texts(values):
    return [message["content"] for message in values["messages"]]


def statuses(client, thread):
    return [run["status"] for run in reversed(client.runs.list(thread))]


def test_a_run_is_made_joined_listed_and_deleted(client, thread, shared):
    run = client.runs.create(thread, "shop", input=says("hello"), metadata={"from": "test"})

    assert texts(client.runs.join(thread, run["run_id"])) == ["hello", "You said hello"]
    assert client.runs.get(thread, run["run_id"])["metadata"] == {"from": "test"}
    assert client.runs.list(thread, select=["status"]) == [{"status": "success"}]
    assert client.runs.list(thread, status="error") == []
    assert shared.runs.get(thread).name == "shop"
    client.runs.delete(thread, run["run_id"])
    with pytest.raises(NotFoundError):
        client.runs.get(thread, run["run_id"])


async def test_the_async_client_streams_and_waits(shared):
    client = shared.async_client()
    thread = (await client.threads.create())["thread_id"]

    parts = [part async for part in client.runs.stream(thread, "ours", input=says("one"), stream_mode="messages-tuple")]
    values = await client.runs.wait(thread, "ours", input=says("two"))

    assert "".join(part.data[0]["content"] for part in parts[1:]) == "You said one"
    assert texts(values) == ["one", "You said one", "two", "You said two"]


def test_a_run_with_no_thread_leaves_none_in_the_list_unless_it_is_kept(client):
    mark = {"mark": unique()}

    assert client.runs.wait(None, "steps", input={}, metadata=mark)["steps"] == ["first", "last"]
    assert list(client.runs.stream(None, "steps", input={}, metadata=mark))[-1].data["do"] == "done"
    kept = client.runs.create(None, "steps", input={}, metadata=mark, on_completion="keep")

    assert [one["thread_id"] for one in client.threads.search(metadata=mark)] == [kept["thread_id"]]


def test_a_batch_is_taken_whole_or_not_at_all(client, thread):
    good = {"thread_id": thread, "assistant_id": "steps", "input": {}}

    with pytest.raises(NotFoundError):
        client.runs.create_batch([good, good | {"thread_id": "nowhere"}])
    assert client.runs.list(thread) == []

    runs = client.runs.create_batch([good, good])
    assert client.runs.join(thread, runs[1]["run_id"])["steps"] == ["first", "last"] * 2


def test_a_failure_is_an_error_of_the_stream_the_run_and_the_thread(client, thread):
    last = list(client.runs.stream(thread, "steps", input={"do": "fail"}))[-1]

    assert (last.event, last.data) == ("error", {"error": "RuntimeError", "message": "It broke."})
    assert (statuses(client, thread), client.threads.get(thread)["status"]) == (["error"], "error")
    with pytest.raises(Exception, match="RuntimeError: It broke"):
        client.runs.wait(thread, "steps")


def test_a_run_that_uses_up_its_steps_is_an_error(client, thread):
    with pytest.raises(Exception, match="GraphRecursionError"):
        client.runs.wait(thread, "steps", input={}, config={"recursion_limit": 1})

    assert statuses(client, thread) == ["error"]


def test_a_question_is_answered_once(client, thread):
    (asked,) = client.runs.wait(thread, "steps", input={"do": "ask"})["__interrupt__"]
    assert [one["value"] for some in client.threads.get(thread)["interrupts"].values() for one in some] == [
        "Which seat?"
    ]

    assert client.runs.wait(thread, "steps", command={"resume": {asked["id"]: "4A"}})["steps"] == ["4A", "last"]
    assert statuses(client, thread) == ["interrupted", "success"]
    with pytest.raises(ConflictError, match="waits for no answer"):
        client.runs.create(thread, "steps", command={"resume": "4B"})


def test_a_breakpoint_is_left_with_no_input_an_update_or_a_goto(client, thread):
    assert client.runs.wait(thread, "steps", input={}, interrupt_before=["last"])["steps"] == ["first"]
    assert client.threads.get_state(thread)["next"] == ["last"]

    assert client.runs.wait(thread, "steps", command={"update": {"steps": ["mine"]}})["steps"] == [
        "first",
        "mine",
        "last",
    ]
    assert client.runs.wait(thread, "steps", command={"goto": "last"})["steps"] == ["first", "mine", "last", "last"]
    assert statuses(client, thread) == ["interrupted", "success", "success"]


def test_config_context_and_the_env_file_reach_the_graph_also_after_a_timer(client, thread):
    given = {"context": {"colour": "red"}, "config": {"configurable": {"size": 9}}}

    (wait,) = client.runs.wait(thread, "steps", input={"do": "sleep"}, **given)["__interrupt__"]
    processes.wait_until(lambda: statuses(client, thread) == ["interrupted", "success"])

    assert wait["value"]["kind"] == "timer"
    assert client.threads.get(thread)["values"]["steps"] == [["red", 9, "Café"], "last"]


def test_a_factory_makes_a_graph_for_each_run_and_is_left_by_the_task_that_entered_it(shared):
    word = unique()

    values = shared.client("ann").runs.wait(None, "made", input={}, config={"configurable": {"word": word}})

    assert values["steps"] == [[word, "threads.create_run", "ann"]]
    processes.wait_until(lambda: shared.made(word) == [("left", True)])


def test_a_run_waits_for_its_time_and_can_be_cancelled_until_then(client, thread):
    late = client.runs.create(thread, "shop", input=says("late"), after_seconds=3600)
    assert (statuses(client, thread), client.threads.get(thread)["status"]) == (["pending"], "busy")
    client.runs.cancel(thread, late["run_id"], wait=True)

    assert texts(client.runs.wait(thread, "shop", input=says("soon"), after_seconds=0.3)) == ["soon", "You said soon"]
    assert statuses(client, thread) == ["interrupted", "success"]


def test_a_busy_thread_rejects_or_enqueues_and_an_enqueued_run_can_be_taken_back(client, thread, shared):
    word = unique()
    with shared.holding(word) as until_held:
        client.runs.create(thread, "shop", input=says(word))
        until_held()
        with pytest.raises(ConflictError):
            client.runs.create(thread, "shop", input=says("no"), multitask_strategy="reject")
        with pytest.raises(ConflictError):
            client.threads.update_state(thread, says("no"))
        second, third = (client.runs.create(thread, "shop", input=says(text)) for text in ("second", "third"))
        assert statuses(client, thread) == ["running", "pending", "pending"]
        client.runs.cancel_many(thread_id=thread, run_ids=[second["run_id"]])

    assert texts(client.runs.join(thread, third["run_id"]))[::2] == [word, "third"]
    assert statuses(client, thread) == ["success", "interrupted", "success"]


def test_interrupting_lets_a_running_payment_finish_and_starts_no_other(client, thread, shared):
    order = unique()
    with shared.holding(order) as until_held:
        client.runs.create(thread, "shop", input=asks_for(*[("pay", {"order": order, "amount": n}) for n in (1, 2)]))
        until_held()
        newer = client.runs.create(thread, "shop", input=says("stop"), multitask_strategy="interrupt")

    assert texts(client.runs.join(thread, newer["run_id"]))[-3:] == [f"paid {order}", "stop", "You said stop"]
    assert (shared.made(order), statuses(client, thread)) == ([("pay", 1)], ["interrupted", "success"])


@pytest.mark.parametrize("has_history", [False, True])
def test_a_run_that_has_only_read_is_rolled_back(client, thread, shared, has_history):
    order = unique()
    before = texts(client.runs.wait(thread, "shop", input=says("one"))) if has_history else []
    with shared.holding(order) as until_held:
        client.runs.create(thread, "shop", input=asks_for(("look", {"order": order}), ("pay", {"order": order})))
        until_held()
        after = []
        rolling = threading.Thread(
            target=lambda: after.append(
                client.runs.wait(thread, "shop", input=says("two"), multitask_strategy="rollback")
            )
        )
        rolling.start()
        processes.wait_until(lambda: shared.runs.audit(thread_id=thread)[-1].action == "cancel")
    rolling.join()

    assert texts(after[0]) == [*before, "two", "You said two"]
    assert (statuses(client, thread), shared.made(order)) == (["success"] * (1 + has_history), [])


@pytest.mark.parametrize("ending", ["finish", "fail"])
def test_a_run_that_comes_to_its_end_before_it_can_stop_is_rolled_back(client, thread, shared, ending):
    word = f"{ending} {unique()}"
    client.runs.wait(thread, "single", input={"do": "one"})
    with ThreadPoolExecutor() as pool, shared.holding(word) as until_held:
        client.runs.create(thread, "single", input={"do": word})
        until_held()
        after = pool.submit(client.runs.wait, thread, "single", input={"do": "two"}, multitask_strategy="rollback")
        processes.wait_until(lambda: shared.runs.audit(thread_id=thread)[-1].action == "cancel")

    assert (after.result()["steps"], statuses(client, thread)) == (["one", "two"], ["success", "success"])


@pytest.mark.parametrize(
    ("graph", "options"),
    [
        ("shop", {"input": says("no")}),
        ("steps", {"input": {}, "checkpoint_id": "nowhere"}),
        ("steps", {"input": [1]}),
        ("steps", {"command": {"resume": "4A"}}),
    ],
)
def test_a_request_that_is_refused_rolls_nothing_back(client, thread, shared, graph, options):
    word = unique()
    with shared.holding(word) as until_held:
        run = client.runs.create(thread, "steps", input={"do": word})
        until_held()
        with pytest.raises((ConflictError, UnprocessableEntityError)):
            client.runs.create(thread, graph, multitask_strategy="rollback", **options)
    client.runs.join(thread, run["run_id"])

    assert statuses(client, thread) == ["success"]


def test_rollback_is_refused_once_a_write_has_started_and_the_run_goes_on(client, thread, shared):
    order = unique()
    with shared.holding(order) as until_held:
        run = client.runs.create(thread, "shop", input=asks_for(("pay", {"order": order})))
        until_held()
        with pytest.raises(ConflictError, match="has started pay"):
            client.runs.cancel(thread, run["run_id"], action="rollback")
        with pytest.raises(ConflictError, match="has started pay"):
            client.runs.create(thread, "shop", input=says("no"), multitask_strategy="rollback")

    assert texts(client.runs.join(thread, run["run_id"]))[-1] == f"Done: paid {order}"


@pytest.mark.parametrize(("on_disconnect", "status"), [("cancel", "interrupted"), ("continue", "success")])
def test_a_client_that_leaves_cancels_its_run_only_if_it_asked_to(client, thread, shared, on_disconnect, status):
    word = unique()
    with shared.holding(word) as until_held:
        stream = client.runs.stream(thread, "steps", input={"do": word}, on_disconnect=on_disconnect)
        run_id = next(stream).data["run_id"]
        until_held()
        stream.close()
        if on_disconnect == "cancel":
            processes.wait_until(lambda: shared.runs.audit(thread_id=thread)[-1].action == "cancel")
    client.runs.join(thread, run_id)

    assert statuses(client, thread) == [status]


def test_images_and_files_reach_the_state_as_they_were_sent(client, thread):
    blocks = [
        {"type": "text", "text": "see"},
        {"type": "image", "mime_type": "image/png", "base64": "A" * 4_000_000},
        {"type": "file", "mime_type": "application/pdf", "base64": "JVBERi0=", "extras": {"filename": "a.pdf"}},
    ]

    assert texts(client.runs.wait(thread, "shop", input=says(blocks))) == [blocks, "You said see"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"feedback_keys": ["a"]}, "feedback_keys: this option is not supported"),
        ({"langsmith_tracing": {"project_name": "p"}}, "langsmith_tracer"),
        ({"durability": "exit"}, "durability"),
        ({"on_completion": "delete"}, "on_completion"),
        ({"stream_mode": "everything"}, "stream_mode"),
        ({"params": {"colour": "red"}}, "'colour' is not supported"),
        ({"config": {"callbacks": ["x"]}}, "config.callbacks"),
        ({"config": {"configurable": {"keys": {"openai_api_key": "sk-1"}}}}, "openai_api_key seems to hold a secret"),
        ({"config": {"configurable": {"servers": [{"api_key": "sk-1"}]}}}, "api_key seems to hold a secret"),
        ({"config": {"configurable": {"api_key": ["sk-1"]}}}, "api_key seems to hold a secret"),
        ({"interrupt_before": ["lost"]}, "has no node 'lost'. Did you mean 'last'"),
        ({"checkpoint_id": "nowhere"}, "no checkpoint 'nowhere'"),
        ({"input": None}, "nothing to go on from"),
        ({"input": [1]}, "input: This workflow takes its input state as a dict"),
    ],
)
def test_what_is_not_supported_is_refused_by_name_and_starts_nothing(client, thread, options, named):
    with pytest.raises(UnprocessableEntityError, match=named):
        list(client.runs.stream(thread, "steps", **{"input": {}} | options))

    assert client.runs.list(thread) == []


def test_a_thread_stays_with_its_graph_and_is_made_only_if_that_is_asked_for(client):
    thread = unique()
    with pytest.raises(NotFoundError):
        client.runs.create(thread, "steps", input={})

    client.runs.wait(thread, "steps", input={}, if_not_exists="create")

    with pytest.raises(ConflictError, match="belongs to 'steps'"):
        client.runs.create(thread, "shop", input=says("hello"))


def test_rollback_takes_nobodys_enqueued_run_and_deleting_tells_its_client(client, thread, shared):
    word = unique()
    with shared.holding(word) as until_held:
        client.runs.create(thread, "shop", input=says(word))
        until_held()
        enqueued = client.runs.stream(thread, "shop", input=says("mine"))
        next(enqueued)
        with pytest.raises(ConflictError, match="runs that are enqueued"):
            client.runs.create(thread, "shop", input=says("no"), multitask_strategy="rollback")
        assert statuses(client, thread) == ["running", "pending"]
        deleting = threading.Thread(target=client.threads.delete, args=[thread])
        deleting.start()

        assert [(part.event, part.data["error"]) for part in enqueued] == [("error", "RunCancelled")]
    deleting.join()
    assert client.threads.search(ids=[thread]) == []


def test_cancelling_a_run_that_waits_withdraws_its_approval(client, thread, shared):
    client.runs.wait(thread, "shop", input=asks_for(("refund", {"order": unique()})))

    client.runs.cancel(thread, client.runs.list(thread)[0]["run_id"], wait=True)

    assert (shared.runs.get(thread).pending, client.threads.get_state(thread)["interrupts"]) == ([], [])


def test_a_copy_of_a_waiting_thread_takes_no_answer_until_it_has_asked(client, thread):
    client.runs.wait(thread, "steps", input={"do": "ask"})
    copy = client.threads.copy(thread)["thread_id"]

    with pytest.raises(ConflictError, match="has asked nothing yet"):
        client.runs.create(copy, "steps", command={"resume": "4A"})
    assert client.runs.wait(copy, "steps")["__interrupt__"][0]["value"] == "Which seat?"


def test_a_subgraph_that_is_edited_while_it_waits_takes_the_next_answer(client, thread):
    client.runs.wait(thread, "steps", input={"do": "ask inside"})
    inside = client.threads.get_state(thread, subgraphs=True)["tasks"][0]["state"]["checkpoint"]

    client.threads.update_state(thread, {"do": "ask inside"}, checkpoint=inside)

    assert client.runs.wait(thread, "steps", command={"resume": "4A"})["do"] == "4A"


def test_a_thread_can_be_read_after_an_input_that_its_reducer_refuses(client, thread):
    with pytest.raises(Exception, match="TypeError"):
        client.runs.wait(thread, "steps", input={"steps": "no list"})

    assert client.threads.get_state(thread)["next"] == ["__start__"]
