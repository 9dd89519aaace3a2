from datetime import UTC, datetime, timedelta

import pytest
from langgraph_sdk.errors import ConflictError, NotFoundError, PermissionDeniedError, UnprocessableEntityError

from tests.support.project import GRAPHS, says, unique


def test_each_graph_has_an_assistant_that_describes_it(client):
    own = client.assistants.search(metadata={"created_by": "system"}, sort_by="name", sort_order="asc")
    steps = client.assistants.get("steps")["assistant_id"]
    schemas = client.assistants.get_schemas(steps)

    assert [one["graph_id"] for one in own] == sorted(GRAPHS)
    assert [node["id"] for node in client.assistants.get_graph(steps)["nodes"]][1:4] == ["first", "part", "last"]
    assert [list(schemas[f"{of}_schema"]["properties"]) for of in ("state", "context")] == [["do", "steps"], ["colour"]]
    assert (
        client.assistants.get_subgraphs(steps).keys()
        == client.assistants.get_subgraphs(steps, "part").keys()
        == {"part"}
    )
    assert client.assistants.get_graph("made")["nodes"][1]["id"] == "say"
    with pytest.raises(ConflictError):
        client.assistants.delete(steps)


def test_an_assistants_chosen_version_gives_its_runs_their_settings(client, thread):
    name = unique()
    made = client.assistants.create("steps", {"configurable": {"size": 1}}, context={"colour": "red"}, name=name)
    assistant = made["assistant_id"]

    def told(**options):
        return client.runs.wait(thread, assistant, input={"do": "tell"}, **options)["steps"][-2][:2]

    assert client.assistants.update(assistant, context={"colour": "blue"})["version"] == 2
    assert (told(), told(config={"configurable": {"size": 2}})) == (["blue", 1], ["blue", 2])
    assert client.assistants.set_latest(assistant, 1)["name"] == name
    assert told() == ["red", 1]
    assert [one["version"] for one in client.assistants.get_versions(assistant)] == [2, 1]
    assert client.assistants.create("shop", assistant_id=assistant, if_exists="do_nothing")["graph_id"] == "steps"
    assert client.assistants.count(name=name.upper(), graph_id="steps") == 1
    assert client.assistants.search(limit=1, response_format="object")["next"] == "1"
    client.assistants.delete(assistant, delete_threads=True)
    assert (client.assistants.count(name=name), client.threads.search(ids=[thread])) == (0, [])


def test_an_assistant_is_changed_only_with_the_role_of_its_maker(client, shared):
    assistant = shared.client("admin").assistants.create("steps")["assistant_id"]

    with pytest.raises(PermissionDeniedError):
        client.assistants.update(assistant, context={"colour": "red"})


def test_a_cron_job_is_a_schedule_that_can_be_paused_and_ended(client, thread, shared):
    mark = {"mark": unique()}
    alone = client.crons.create("shop", schedule="0 2 * * *", input=says("hello"), metadata=mark, timezone="Asia/Tokyo")
    on_thread = client.crons.create_for_thread(thread, "steps", schedule="0 3 * * *", metadata=mark)
    cron = alone["cron_id"]

    assert datetime.fromisoformat(alone["next_run_date"]).hour == 17
    assert [one.app for one in shared.runs.schedules() if one.name == cron] == ["shop"]
    assert client.crons.search(thread_id=thread, select=["cron_id"]) == [{"cron_id": on_thread["cron_id"]}]
    assert client.crons.update(cron, enabled=False)["next_run_date"] is None
    assert client.crons.update(cron, enabled=True, end_time=datetime.now(UTC) - timedelta(1))["next_run_date"] is None
    assert client.crons.update(cron, end_time=None)["next_run_date"] == alone["next_run_date"]
    with pytest.raises(UnprocessableEntityError, match="not a cron line"):
        client.crons.update(cron, schedule="often")
    assert client.crons.count(metadata=mark, assistant_id="shop") == 1
    client.crons.delete(cron)
    client.threads.delete(thread)
    assert client.crons.count(metadata=mark) == 0
    with pytest.raises(NotFoundError):
        client.crons.delete(cron)


def test_the_store_is_the_one_that_graphs_have(client):
    client.store.put_item(["people"], "ann", {"seat": "4A"})
    client.store.put_item(["people", "old"], "bob", {"seat": "9C"})

    assert client.runs.wait(None, "steps", input={"do": "recall"})["steps"][0] == {"seat": "4A"}
    assert client.store.get_item(["people", "old"], "bob")["value"] == {"seat": "9C"}
    assert [one["key"] for one in client.store.search_items(["people"], filter={"seat": "4A"})["items"]] == ["ann"]
    assert client.store.list_namespaces(prefix=["people"])["namespaces"] == [["people"], ["people", "old"]]
    client.store.delete_item(["people"], "ann")
    assert client.store.get_item(["people"], "ann") is None
    with pytest.raises(UnprocessableEntityError, match="query is not supported"):
        client.store.search_items(["people"], query="seats")
    with pytest.raises(UnprocessableEntityError, match="ttl is not supported"):
        client.store.put_item(["people"], "cem", {}, ttl=5)
