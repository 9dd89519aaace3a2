import dataclasses
import datetime
import enum
import os
import sqlite3
import threading
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt
from pydantic import BaseModel, Field, SecretStr, computed_field
from sqlalchemy import text

from agent_runtime import Agent, Runs, UnknownThread, Workflow
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.testing import ScriptedModel
from tests.support import processes, stories
from tests.support.databases import cells, engine_for, readable
from tests.support.shop import Shop


@contextmanager
def official(db):
    with (PostgresSaver if "://" in db else SqliteSaver).from_conn_string(db) as saver:
        saver.setup()
        yield saver


def on(thread_id):
    return {"configurable": {"thread_id": thread_id}}


class Holder(TypedDict):
    value: Any


def hold(saver, thread_id, value):
    graph = StateGraph(Holder).add_node("n", lambda state: {}).add_edge(START, "n").compile(checkpointer=saver)
    return (
        graph.get_state(on(thread_id)).values["value"]
        if value is None
        else graph.invoke({"value": value}, on(thread_id))
    )


def test_histories_arrive_whole_and_go_on_as_they_would_have(db):
    seeds, progress = range(5), []
    with official(db) as theirs:
        expected = [stories.play(seed, lambda: theirs, range(4), on(str(seed))) for seed in seeds]
    before = cells(db)

    report = Runs("ours.db").import_threads(db, on_progress=lambda *counts: progress.append(counts))

    assert (report.copied, report.failed, cells(db)) == ([str(seed) for seed in seeds], {}, before)
    ours = open_checkpointer("ours.db")
    assert [stories.history(seed, ours, on(str(seed))) for seed in seeds] == expected
    assert any(history[0][-1] for history in expected)  # One of them stands at an interrupt.
    assert progress == sorted(progress) and progress[-1][0] == progress[-1][1] == len(list(ours.list(None)))
    with official(db) as theirs:
        for seed in seeds:
            more = (range(4, 7), on(str(seed)))
            assert stories.play(seed, lambda: ours, *more) == stories.play(seed, lambda: theirs, *more)


class Size(enum.Enum):
    BIG = 2


class Pair(NamedTuple):
    a: int
    b: Size


class Line(BaseModel):
    price: Decimal


class Order(BaseModel):
    lines: list[Line]
    due: datetime.date


@dataclasses.dataclass
class Cart:
    order: Order
    sizes: set


def test_a_users_classes_are_imported_without_the_users_code(db):
    order = Order(lines=[Line(price="1.10")], due=datetime.date(2024, 2, 29))
    value = [
        Cart(order, {Size.BIG}),
        Pair(1, Size.BIG),
        {1: b"x"},
        datetime.datetime(2024, 1, 2, tzinfo=datetime.UTC),
    ] * 3
    with official(db) as theirs:
        hold(theirs, "t", value)

    done = processes.cli("import", db, "--db", "ours.db")

    assert (done.returncode, done.stderr) == (0, "")
    assert hold(open_checkpointer("ours.db"), "t", None) == value


def test_what_cannot_be_imported_is_named_and_the_rest_arrives():
    with official("theirs.db") as theirs:
        for name, value in {"secret": SecretStr("hunter2"), "pickled": 1, "damaged": 1}.items():
            hold(theirs, name, value)
        graph = StateGraph(Holder).add_node("n", lambda state: {}).add_edge(START, "n").compile(checkpointer=theirs)
        graph.invoke({"value": 1}, {"configurable": {"thread_id": "fine", "api_key": "hunter2", "user": "u7"}})
        theirs.conn.execute("UPDATE checkpoints SET type = 'pickle' WHERE thread_id = 'pickled'")
        theirs.conn.execute("UPDATE checkpoints SET checkpoint = substr(checkpoint, 1, 20) WHERE thread_id = 'damaged'")
        theirs.conn.execute("ALTER TABLE writes DROP COLUMN task_path")  # As older versions made it.
        theirs.conn.commit()

    report = Runs("ours.db").import_threads("theirs.db")

    assert (report.copied, list(report.failed)) == (["fine"], ["secret", "pickled", "damaged"])
    assert "pickle" in report.failed["pickled"] and "secret" in report.failed["secret"]
    assert b"hunter2" not in readable("ours.db") and b"u7" in readable("ours.db")


def _write_and_die(db):
    with official(db) as theirs:
        hold(theirs, "t", 1)
        processes.die()


@pytest.mark.parametrize("killed", [False, True])
def test_a_sqlite_source_is_left_byte_for_byte_as_it_was(killed):
    Path("old ?#%").mkdir()
    if killed:  # Its commits are still in the log beside it.
        processes.in_process(_write_and_die, "old ?#%/theirs.db")
    else:
        with official("old ?#%/theirs.db") as theirs:
            hold(theirs, "t", 1)

    def files():
        return {path.name: path.name.endswith("-shm") or path.read_bytes() for path in Path("old ?#%").iterdir()}

    before = files()

    assert Runs("ours.db").import_threads("old ?#%/theirs.db").copied == ["t"]
    assert files() == before


def _import_and_die(source, db):
    processes.die_at_commit(3, "before")
    Runs(db).import_threads(source)


def test_an_import_that_is_killed_is_finished_by_running_it_again(db):
    with official("theirs.db") as theirs:
        for name in "abc":
            hold(theirs, name, name)
    assert processes.in_process(_import_and_die, "theirs.db", db) == -9

    report = Runs(db).import_threads("theirs.db")

    assert (report.skipped, report.copied) == (["a"], ["b", "c"])
    assert [hold(open_checkpointer(db), name, None) for name in "abc"] == ["a", "b", "c"]


def test_a_second_import_follows_the_source_but_never_overwrites_work_done_here(db):
    """Into the very database that the official saver uses."""
    ours = open_checkpointer(db)
    with official(db) as theirs:
        for name in ("there", "here", "both"):
            hold(theirs, name, "first")
        hold(ours, "namesake", "ours")
        Runs(db).import_threads(db)
        for name in ("there", "both", "namesake"):
            hold(theirs, name, "theirs")
        for name in ("here", "both"):
            hold(ours, name, "ours")

    report = Runs(db).import_threads(db)

    assert (report.copied, report.skipped, list(report.failed)) == (["there"], ["here"], ["both", "namesake"])
    assert [hold(ours, name, None) for name in ("there", "here", "both", "namesake")] == ["theirs", *["ours"] * 3]


@pytest.mark.parametrize("upwards", [True, False])
def test_a_crashed_run_moves_between_our_databases_with_its_journal(postgres_url, tmp_path, upwards):
    source, target = ("runs.db", postgres_url)[:: 1 if upwards else -1]
    crashed = Shop(source, tmp_path).crash("die-after", "B")
    before = cells(source)

    assert Runs(target).import_threads(source).copied == ["t"]
    assert Runs(target).import_threads(source).skipped == ["t"]

    moved, shop = Runs(target).get("t"), Shop(target, tmp_path)
    assert (moved.status, moved.calls, moved.checkpoints) == ("crashed", crashed.calls, crashed.checkpoints)
    assert (shop.run_to_the_end().output, shop.paid()) == ("paid A; paid B; paid C", ["A", "B", "C"])
    assert cells(source) == before


def test_a_waiting_run_is_decided_where_it_arrives_and_a_running_one_is_left(db, tmp_path):
    asks = Shop("source.db", tmp_path, keys={"approval": True})
    asks.app().run("Pay.", thread_id="waits")
    shop = Shop("source.db", tmp_path).arm("stall", "A")
    running = threading.Thread(target=shop.run)
    running.start()
    processes.wait_until(shop.paid)

    report = Runs(db).import_threads("source.db")
    shop.disarm("stall", "A")
    running.join()

    assert report.copied == ["waits"] and "running in the source" in report.failed["t"]
    assert Runs(db).decide("waits", Runs("source.db").get("waits").pending[0].id, "approve").pending == []
    assert Runs(db).import_threads("source.db").copied == ["t"]


def test_a_workflow_takes_up_an_imported_question():
    graph = (
        StateGraph(MessagesState)
        .add_node("ask", lambda state: {"messages": [interrupt("Which?")]})
        .add_edge(START, "ask")
    )
    with official("theirs.db") as theirs:
        graph.compile(checkpointer=theirs).invoke({"messages": ["Hi."]}, on("t"))
    app = Workflow(graph, checkpointer="ours.db")
    app.runs.import_threads("theirs.db")
    assert app.runs.get("t").reason == "Its graph stands at an interrupt."

    (asked,) = app.resume("t").pending
    app.runs.decide("t", asked.id, "answer", value="This.")

    assert (asked.question, [message.text for message in app.resume("t").messages]) == ("Which?", ["Hi.", "This."])


def test_an_agent_never_resumes_an_imported_call_and_tells_the_model_that_its_outcome_is_unknown():
    def pay():
        """Pay."""
        raise KeyboardInterrupt

    model = ScriptedModel([{"name": "pay", "args": {}}, lambda messages: AIMessage(messages[-2].text)])
    with official("theirs.db") as theirs, pytest.raises(KeyboardInterrupt):
        create_agent(model, [pay], checkpointer=theirs).invoke({"messages": ["Pay."]}, on("t"))
    agent = Agent(model, [pay], checkpointer="ours.db")
    agent.runs.import_threads("theirs.db")

    with pytest.raises(ValueError, match="could repeat a tool call"):
        agent.resume("t")
    assert "Outcome unknown" in agent.run("Well?", thread_id="t").output


def test_a_wrong_source_is_refused_and_nothing_is_made():
    with engine_for("other.db").begin() as connection:
        connection.execute(text("CREATE TABLE checkpoints (name TEXT)"))
    Path("notes.txt").write_text("notes " * 100)

    for source, said in {"none.db": "no file", "other.db": "no saver's tables", "notes.txt": "not a database"}.items():
        with pytest.raises(StorageError, match=said):
            Runs("ours.db").import_threads(source)
    with pytest.raises(TypeError, match="path or URL"):
        Runs("ours.db").import_threads(SqliteSaver(sqlite3.connect(":memory:")))
    assert sorted(os.listdir()) == ["notes.txt", "other.db"]


def test_an_answered_question_is_imported_again_and_never_asked_into_a_repeat():
    def node(state):
        interrupt("first"), interrupt("second"), interrupt("third")
        raise KeyboardInterrupt  # As if the process had died after paying.

    builder = StateGraph(MessagesState).add_node("n", node).add_edge(START, "n")
    app = Workflow(builder, checkpointer="ours.db")
    with official("theirs.db") as theirs:
        graph = builder.compile(checkpointer=theirs)
        graph.invoke({"messages": []}, on("t"))
        for question in ("second", "third"):
            graph.invoke(Command(resume="yes"), on("t"))
            assert app.runs.import_threads("theirs.db").copied == ["t"]
            assert builder.compile(checkpointer=app.checkpointer).get_state(on("t")).interrupts[0].value == question
        with pytest.raises(KeyboardInterrupt):
            graph.invoke(Command(resume="yes"), on("t"))
    app.runs.import_threads("theirs.db")

    with pytest.raises(ValueError, match="could repeat"):
        app.resume("t")


def test_a_thread_that_waits_in_a_node_which_the_agent_lacks_is_refused():
    def pay():
        """Pay."""

    model, review = ScriptedModel([{"name": "pay", "args": {}}, "Done."]), HumanInTheLoopMiddleware({"pay": True})
    with official("theirs.db") as theirs:
        create_agent(model, [pay], middleware=[review], checkpointer=theirs).invoke({"messages": ["Pay."]}, on("t"))
    Runs().import_threads("theirs.db")

    with pytest.raises(ValueError, match=r"HumanInTheLoopMiddleware.*does not have"):
        Agent(model, [pay]).resume("t")
    assert Agent(model, [pay], middleware=[review]).resume("t").status == "waiting"


class Strict(BaseModel, extra="forbid"):
    line: Line
    days_left: int = Field(gt=0)

    @computed_field
    def doubled(self) -> int:
        return 2 * self.days_left


def test_a_model_that_would_no_longer_validate_still_loads():
    value = [Strict(line=Line(price=1), days_left=1), Strict.model_construct(line=Line(price=1), days_left=0)]
    with official("theirs.db") as theirs:
        hold(theirs, "t", value)

    Runs("ours.db").import_threads("theirs.db")

    valid, lapsed = hold(open_checkpointer("ours.db"), "t", None)
    assert (valid, type(lapsed), lapsed.days_left) == (value[0], Strict, 0)


def test_a_thread_that_was_not_imported_in_place_never_starts_blank(db):
    with official(db) as theirs:
        hold(theirs, "old", 1)
    runs, ours = Runs(db), open_checkpointer(db)
    agent = Agent(ScriptedModel(["Hello."]), checkpointer=db)
    with pytest.raises(UnknownThread, match="agent-runtime import"):
        runs.get("old")
    hold(ours, "new", 2)
    runs.fork("new")
    for use in (lambda: hold(ours, "old", 3), lambda: agent.run("Hi.", thread_id="old")):
        with pytest.raises(ValueError, match=r"'old' is in the official saver's tables.* agent-runtime import"):
            use()

    assert (runs.import_threads(db).copied, hold(ours, "old", None)) == (["old"], 1)
    hold(ours, "other", 4)
    runs.delete("old")
    assert hold(ours, "old", 5) == {"value": 5}
