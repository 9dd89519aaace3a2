import random
import threading
from datetime import timedelta

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt
from sqlalchemy import text

from agent_runtime import Agent, Runs, ThreadBusy, UnknownThread, Workflow
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.testing import ScriptedModel
from tests.support import processes, stories
from tests.support.databases import cells, disk_bytes, engine_for, readable
from tests.support.shop import Shop

NOW = timedelta(0)


def talker(db):
    return Agent(ScriptedModel(lambda messages: f"Heard {len(messages)}. " * 30), checkpointer=db)


def ids(db):
    return sorted(run.thread_id for run in Runs(db).list())


def test_only_old_finished_threads_are_deleted(db, tmp_path):
    shop = Shop(db, tmp_path)
    shop.crash("die-after", "A")
    points = len(talker(db).run("Hello.", thread_id="done").checkpoints)
    Agent(shop.app()._model, Shop(db, tmp_path, keys={"approval": True}).tools(), checkpointer=db).run(
        "Pay.", thread_id="waits"
    )
    runs, before = Runs(db), cells(db)

    assert runs.prune(older_than=timedelta(hours=1)).threads == []
    planned = runs.prune(older_than=NOW, dry_run=True)
    assert sorted(map(repr, cells(db))) == sorted(map(repr, before))
    assert runs.prune(older_than=NOW) == planned

    assert (planned.threads, planned.checkpoints, planned.spared) == (["done"], points, ["t", "waits"])
    assert ids(db) == ["t", "waits"]
    assert b"Hello" not in readable(db)
    assert shop.run_to_the_end().output == "paid A; paid B; paid C"


def test_keep_last_leaves_the_conversation_and_the_journal(db, tmp_path):
    shop = Shop(db, tmp_path)
    run = shop.run()
    before = (run.messages, run.calls, run.output, run.checkpoints[-2:])

    assert Runs(db).prune(keep_last=2, older_than=timedelta(hours=1)).threads == []
    planned = Runs(db).prune(keep_last=2, dry_run=True)
    assert Runs(db).prune(keep_last=2) == planned

    after = Runs(db).get("t")
    assert (after.messages, after.calls, after.output, after.checkpoints) == before
    assert planned.checkpoints == len(run.checkpoints) - 2
    assert Runs(db).fork("t", at=after.checkpoints[0].id).messages == run.messages[:-1]
    assert shop.app().run("More.", thread_id="t").output == run.output


def test_the_checkpoints_of_finished_subgraph_calls_go_too(tmp_path):
    Shop("runs.db", tmp_path, "nodes").run()

    Runs("runs.db").prune(keep_last=1)

    assert len(list(open_checkpointer("runs.db").list(None))) == 1


def test_threads_of_the_saver_alone_are_pruned_unless_their_graph_is_unfinished(db):
    def node(state):
        if state["messages"][0].text == "fails":
            raise RuntimeError
        return {"messages": [interrupt("?")]}

    saver = open_checkpointer(db)
    graph = StateGraph(MessagesState).add_node("n", node).add_edge(START, "n").compile(checkpointer=saver)
    for name in ("answered", "asks"):
        graph.invoke({"messages": [name]}, {"configurable": {"thread_id": name}})
    graph.invoke(Command(resume="yes"), {"configurable": {"thread_id": "answered"}})
    with pytest.raises(RuntimeError):
        graph.invoke({"messages": ["fails"]}, {"configurable": {"thread_id": "fails"}})

    assert Runs(db).prune(older_than=timedelta(hours=1)).threads == []
    pruned = Runs(db).prune(older_than=NOW)

    assert (pruned.threads, pruned.spared) == (["answered"], ["asks", "fails"])


def test_a_finished_run_stays_while_the_run_that_started_it_is_unfinished(db, tmp_path):
    shop = Shop(db, tmp_path)
    graph = StateGraph(MessagesState).add_node(
        "n", lambda s: {"messages": [shop.app().run("Pay.").output, interrupt("?")]}
    )
    app = Workflow(graph.add_edge(START, "n"), checkpointer=db)
    run = app.run({"messages": []}, thread_id="parent")
    (child,) = set(ids(db)) - {"parent"}

    assert app.runs.prune(older_than=NOW).threads == []
    with pytest.raises(ThreadBusy, match="started by 'parent'"):
        app.runs.delete(child)

    app.runs.decide("parent", run.pending[0].id, "answer", value="yes")
    assert (app.resume("parent").status, shop.paid()) == ("completed", ["A", "B", "C"])
    assert len(app.runs.prune(older_than=NOW).threads) == 2


@pytest.mark.parametrize("how", [{"older_than": NOW}, {"keep_last": 1}], ids=str)
def test_pruning_gives_disk_back(db, how):
    saver, chance = open_checkpointer(db), random.Random(0)
    for _ in range(80):
        saver.save([chance.randbytes(1500) for _ in range(40)])
    shop = Shop(db, None, keys={"approval": True})
    shop.run()  # It is written last, and stays.
    before = disk_bytes(db)

    Runs(db).prune(**how)

    assert disk_bytes(db) < before / 4
    assert Runs(db).get("t").status == "waiting"


def test_a_file_that_was_there_before_gives_disk_back_too():
    with engine_for("runs.db").begin() as connection:
        connection.execute(text("CREATE TABLE mine AS SELECT 7 AS number"))
    open_checkpointer("runs.db").save(random.randbytes(2_000_000))

    Runs("runs.db").prune(older_than=NOW)

    assert disk_bytes("runs.db") < 300_000
    assert 7 in cells("runs.db")


def test_a_saver_does_not_point_at_what_another_has_pruned(db):
    saver, first = open_checkpointer(db), ["long " * 100, *range(20)]
    saver.save(first)
    open_checkpointer(db).save("other")
    assert Runs(db).prune(keep_last=1).checkpoints == 1

    saver.save([*first, "more"])

    assert open_checkpointer(db).load() == [*first, "more"]


def test_a_listing_skips_what_is_pruned_under_it(db):
    saver = open_checkpointer(db)
    for number in range(4):
        saver.save(f"{number} " * 200)
    found = saver.list(None)
    next(found)

    Runs(db).prune(keep_last=2)

    assert [item.checkpoint["channel_values"]["state"][0] for item in found] == ["2"]


def _prune_until(db, stop):
    while not stop.is_set():
        Runs(db).prune(keep_last=1)


def test_pruning_beside_live_runs_loses_nothing(db):
    stop, agent = processes.context.Event(), talker(db)
    agent.run("First.", thread_id="first")
    pruner = processes.start(_prune_until, db, stop)
    processes.wait_until(lambda: len(agent.runs.get("first").checkpoints) == 1)
    heard = {}

    def talk(name):
        heard[name] = [agent.run(f"Turn {turn}. " * 30, thread_id=name).output.split()[1] for turn in range(10)]

    talkers = [threading.Thread(target=talk, args=(name,)) for name in "ab"]
    [one.start() for one in talkers]
    [one.join() for one in talkers]
    stop.set()

    assert processes.finish(pruner) == 0
    assert heard == {name: [f"{2 * turn + 1}." for turn in range(10)] for name in "ab"}


def _prune_and_die(db, number, when):
    processes.die_at_commit(number, when)
    Runs(db).prune(keep_last=1)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_prune_that_is_killed_leaves_every_thread_whole(db, when):
    agent = talker(db)
    expected = {name: agent.run("Hello.", thread_id=name).messages for name in "abc"}

    assert processes.in_process(_prune_and_die, db, 2, when) == -9

    assert {name: Runs(db).get(name).messages for name in "abc"} == expected
    assert Runs(db).prune(keep_last=1).threads == (["b", "c"] if when == "before" else ["c"])


def test_delete_removes_everything_but_not_a_running_thread(db, tmp_path):
    shop = Shop(db, tmp_path).arm("stall", "A")
    running = threading.Thread(target=shop.run)
    running.start()
    processes.wait_until(shop.paid)
    for remove in (Runs(db).delete, lambda thread: open_checkpointer(db).prune([thread])):
        with pytest.raises(ThreadBusy, match="is running"):
            remove("t")
    shop.disarm("stall", "A")
    running.join()

    Runs(db).delete("t")

    assert cells(db, ("agent_runtime_audit", "agent_runtime_words")) == [1, 2]  # The numbers of the formats.
    with pytest.raises(UnknownThread):
        Runs(db).delete("t")


@pytest.mark.parametrize(
    "options", [{}, {"older_than": 30}, {"older_than": timedelta(-1)}, {"keep_last": 0}, {"keep_last": True}]
)
def test_a_wrong_request_is_refused(options):
    with pytest.raises(ValueError, match=r"older_than|keep_last"):
        Runs("runs.db").prune(**options)


def test_pruning_nothing_makes_nothing(db):
    assert Runs(db).prune(older_than=NOW).threads == []
    assert cells(db) == []


def test_a_completed_run_whose_graph_has_gone_on_alone_is_spared():
    def node(state):
        return {"messages": [interrupt("?")]} if len(state["messages"]) > 1 else {}

    builder = StateGraph(MessagesState).add_node("n", node).add_edge(START, "n")
    Workflow(builder, checkpointer="runs.db").run("First.", thread_id="t")
    builder.compile(checkpointer=open_checkpointer("runs.db")).invoke({"messages": ["Second."]}, stories.THREAD)

    assert Runs("runs.db").prune(older_than=NOW).spared == ["t"]


def test_a_delta_channel_that_loses_its_thread_in_mid_run_is_an_error_and_not_an_empty_state(db):
    def node(state):
        if "prune" in state["log"]:
            Runs(db).prune(older_than=NOW)
        return {"delta": ["x"]}

    graph = (
        StateGraph(stories.State).add_node("n", node).add_edge(START, "n").compile(checkpointer=open_checkpointer(db))
    )
    graph.invoke({"log": []}, stories.THREAD, durability="exit")

    with pytest.raises(StorageError, match="deleted while its graph was running"):
        graph.invoke({"log": ["prune"]}, stories.THREAD, durability="exit")
    assert graph.invoke({"log": []}, stories.THREAD, durability="exit")["delta"] == ["x"]


def test_a_subgraph_keeps_its_memory_at_every_checkpoint_that_stays():
    inner = StateGraph(stories.State).add_node(
        "count", lambda state: {"log": [1], "messages": [str(len(state["log"]))]}
    )
    inner = inner.add_edge(START, "count").compile(checkpointer=True)
    graph = StateGraph(MessagesState).add_node(
        "n", lambda state: {"messages": inner.invoke({"log": []})["messages"][-1:]}
    )
    app = Workflow(graph.add_edge(START, "n"), checkpointer="runs.db")
    assert [app.run("Go.", thread_id="t").messages[-1].text for _ in range(3)] == ["0", "1", "2"]

    app.runs.prune(keep_last=2)
    app.runs.fork("t", at=app.runs.get("t").checkpoints[0], thread_id="t2")

    assert app.resume("t2").messages[-1].text == "2"
