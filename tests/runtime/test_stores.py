"""Long-term memory from a path or a URL."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict

import pytest
from langgraph.config import get_store
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.store.postgres import PostgresStore
from langgraph.store.sqlite import SqliteStore

from agent_runtime import Agent, Workflow
from agent_runtime.checkpointers import StorageError
from agent_runtime.registry import DefinitionError
from agent_runtime.stores import open_store
from agent_runtime.testing import ScriptedModel
from tests.conftest import need
from tests.support import postgres as postgres_support
from tests.support import processes
from tests.support.ports import free_port

NOTES = ("notes", "ada")


class Home(TypedDict, total=False):
    city: str


def remember(city: str) -> None:
    get_store().put(NOTES, "home", {"city": city})


def tell_an_agent(db, city):
    model = ScriptedModel([{"name": "remember", "args": {"city": city}}, "Noted."])
    Agent(model, {"remember": remember}, checkpointer=db, store=db).run("Remember.")


def recall(state):
    return get_store().get(NOTES, "home").value


async def arecall(state):
    return (await get_store().aget(NOTES, "home")).value


def keys(store):
    return sorted(item.key for item in store.search(NOTES, limit=100))


@pytest.mark.parametrize(("mode", "node"), [("sync", recall), ("async", arecall)])
def test_a_workflow_recalls_what_an_agent_in_another_process_noted(db, do, node):
    assert processes.in_process(tell_an_agent, db, "Oslo") == 0
    graph = StateGraph(Home).add_node("recall", node).add_edge(START, "recall")

    assert do(Workflow(graph, checkpointer=db, store=db), "run", {}).output == {"city": "Oslo"}


def test_it_searches_lists_and_deletes(db, do):
    store = open_store(db)
    for key in "abc":
        do(store, "put", NOTES, key, {"is_b": key == "b"})
    do(store, "delete", NOTES, "c")

    assert [item.key for item in do(store, "search", ("notes",), filter={"is_b": False})] == ["a"]
    assert do(store, "list_namespaces", prefix=("notes",)) == [NOTES]


def put_with_the_others(db, barrier, key):
    store = open_store(db)
    barrier.wait()
    store.put(NOTES, key, {})


def test_processes_set_up_one_database_together(db):
    barrier = processes.context.Barrier(4)
    started = [processes.start(put_with_the_others, db, barrier, key) for key in "abcd"]

    assert [processes.finish(process) for process in started] == [0] * 4
    assert keys(open_store(db)) == list("abcd")


def share_among_threads_and_a_fork(db):
    store = open_store(db)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: store.put(NOTES, key, {}), "abcdefgh"))
    child = os.fork()
    for _ in range(20):
        store.put(NOTES, "parent" if child else "child", {})
    if not child:
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
    assert keys(store) == sorted([*"abcdefgh", "child", "parent"])


def test_one_store_serves_threads_and_a_forked_process(db):
    assert processes.in_process(share_among_threads_and_a_fork, db) == 0


def test_langgraphs_own_store_reads_the_same_tables(db):
    open_store(db).put(NOTES, "a", {})
    official = PostgresStore if "://" in db else SqliteStore

    with official.from_conn_string(db) as store:
        store.setup()
        assert keys(store) == ["a"]


def test_a_relative_path_is_fixed_at_once_and_made_on_first_use(tmp_path, monkeypatch):
    store = open_store(Path("deep/memory.db"))
    assert os.listdir() == []
    os.mkdir("elsewhere")
    monkeypatch.chdir("elsewhere")

    store.put(NOTES, "a", {})

    assert keys(open_store(f"sqlite:///{tmp_path}/deep/memory.db")) == ["a"]


def test_a_dropped_connection_is_replaced(postgres, postgres_url):
    store = open_store(postgres_url)
    store.put(NOTES, "a", {})
    name = postgres_url.rpartition("/")[2]

    postgres.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")

    assert keys(store) == ["a"]


def test_a_connection_that_drops_in_mid_write_is_replaced(postgres, postgres_url):
    store = open_store(postgres_url)
    store.put(NOTES, "a", {})
    postgres.execute(
        """CREATE SEQUENCE tries;
        CREATE FUNCTION drop_once() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF nextval('tries') = 1 THEN PERFORM pg_terminate_backend(pg_backend_pid()); END IF;
            RETURN NEW;
        END $$;
        CREATE TRIGGER dropping BEFORE INSERT ON store FOR EACH ROW EXECUTE FUNCTION drop_once()""",
        postgres_url,
    )

    store.put(NOTES, "b", {})

    assert keys(store) == ["a", "b"]


def test_a_url_may_name_a_driver_and_a_schema_behind_a_pooler(postgres, postgres_url):
    need(postgres_support.pgbouncer_binary(), "PgBouncer")
    with postgres_support.pgbouncer(postgres, postgres_url) as url:
        store = open_store(url.replace("postgresql:", "postgresql+psycopg2:") + "?schema=My Team")
        store.put(NOTES, "a", {})

        assert (keys(store), keys(open_store(url))) == (["a"], [])
    assert postgres.execute('SELECT key FROM "My Team".store', postgres_url) == [("a",)]


def test_a_value_that_postgres_cannot_hold_is_refused_without_quoting_it(postgres_url):
    store = open_store(postgres_url)

    with pytest.raises(StorageError, match="cannot take this key or value") as raised:
        store.put(NOTES, "a", {"text": "private\0"})

    assert "private" not in str(raised.value)
    assert keys(store) == []


def test_no_password_is_shown():
    store = open_store(f"postgresql://ada:hunter2@127.0.0.1:{free_port()}/memory")

    with pytest.raises(StorageError, match="Check that the server is up") as raised:
        store.get(NOTES, "a")

    assert "hunter2" not in f"{raised.value} {store}"


@pytest.mark.parametrize("wrong", [True, InMemoryStore, "", "mysql://ada:hunter2@127.0.0.1/x", "postgresql:hunter2"])
def test_anything_else_is_refused_with_the_fix(wrong):
    with pytest.raises(DefinitionError, match="path") as raised:
        open_store(wrong)

    assert "hunter2" not in str(raised.value)


def test_a_missing_package_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "langgraph.store.sqlite", None)

    with pytest.raises(DefinitionError, match=r'pip install "\.\[store\]"'):
        open_store("memory.db")


def test_a_store_of_ones_own_passes_through():
    store = InMemoryStore()

    assert (open_store(store), open_store(None)) == (store, None)
