"""Which imported threads count as finished. The truth about each is what its own LangGraph said, given the graph."""

import lzma
from datetime import timedelta
from pathlib import Path

import pytest
from langgraph.channels import EphemeralValue, LastValue
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.pregel import NodeBuilder, Pregel

from agent_runtime import Runs
from agent_runtime.checkpointers import open_checkpointer
from tests.upkeep.old_threads import write


def imported(version):
    """The runs, and the ids of the threads that are open and that are done."""
    if version == "installed":
        with SqliteSaver.from_conn_string("theirs.db") as official:
            official.conn.execute("PRAGMA synchronous=OFF")
            write.write(official, scenes=("i",))
    else:
        packed = Path(write.__file__).with_name(f"langgraph-{version}.db.xz")
        Path("theirs.db").write_bytes(lzma.decompress(packed.read_bytes()))
    runs = Runs("ours.db")
    report = runs.import_threads("theirs.db")
    assert report.failed == {}
    unfinished = {thread for thread in report.copied if thread.endswith("/open")}
    return runs, unfinished, set(report.copied) - unfinished


def completed(runs, threads):
    return {thread for thread in threads if runs.get(thread).status == "completed"}


@pytest.mark.parametrize("version", ["0.4.8", "installed"])
def test_paused_threads_are_spared_and_finished_ones_are_pruned(version):
    runs, unfinished, done = imported(version)

    assert {"sends/before i/open", "join/before i/open", "functional/asks i/open"} <= unfinished
    assert {"half_join/free i/done", "functional/asks ia/done"} <= done
    assert completed(runs, unfinished | done) == done
    pruned = runs.prune(older_than=timedelta(0))
    assert (set(pruned.threads), set(pruned.spared)) == (done, unfinished)


def test_in_the_oldest_layout_a_thread_is_finished_only_if_its_history_shows_it():
    runs, unfinished, done = imported("0.2.60")
    # These end in a node that the graph had gone on from before, or have no edges.
    provable = {thread for thread in done if " iri/" in thread or thread.startswith(("loop/", "functional/"))}

    assert {"line/free iri/done", "loop/free i/done", "functional/asks ia/done"} <= provable
    assert "line/free i/done" in done - provable
    assert completed(runs, unfinished | done) == provable
    assert set(runs.prune(older_than=timedelta(0)).threads) == provable

    graph = write.line().compile(checkpointer=open_checkpointer("ours.db"))
    assert graph.invoke(None, {"configurable": {"thread_id": "line/before i/open"}}) == {"done": ["plan", "pay"]}
    assert runs.get("line/before i/open").status == "completed"


def test_a_paused_bare_pregel_is_unfinished():
    graph = Pregel(
        nodes={
            "plan": NodeBuilder().subscribe_only("order").do(lambda order: order).write_to("planned"),
            "pay": NodeBuilder().subscribe_only("planned").do(lambda order: order).write_to("paid"),
        },
        channels={"order": EphemeralValue(str), "planned": LastValue(str), "paid": LastValue(str)},
        input_channels="order",
        output_channels=["paid"],
        checkpointer=open_checkpointer("runs.db"),
    )

    graph.invoke("7", {"configurable": {"thread_id": "t"}}, interrupt_before=["pay"])

    assert Runs("runs.db").prune(older_than=timedelta(0)).spared == ["t"]
