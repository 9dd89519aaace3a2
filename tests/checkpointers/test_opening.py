import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import create_engine, event, text

from agent_runtime import Runs
from agent_runtime.checkpointers import PostgresCheckpointer, SqliteCheckpointer, StorageError, open_checkpointer
from tests.support import processes
from tests.support.databases import engine_for
from tests.support.ports import free_port
from tests.support.shop import Shop


def test_a_path_a_url_and_an_engine_open_the_same_file(tmp_path):
    path = tmp_path / "new folder" / "ünï ?#%20.db"
    open_checkpointer(path).save("hello")

    assert os.listdir(tmp_path) == ["new folder"]
    assert SqliteCheckpointer(str(path)).load() == "hello"
    open_checkpointer("sqlite:///plain.db").save("by url")
    assert open_checkpointer(create_engine("sqlite:///plain.db")).load() == "by url"


def test_each_database_gets_its_own_class(db):
    own, other = (PostgresCheckpointer, SqliteCheckpointer)[:: 1 if "://" in db else -1]

    assert type(open_checkpointer(db)) is own
    with pytest.raises(StorageError, match="open_checkpointer"):
        other(db)


def test_a_users_engine_is_used_and_left_open(db):
    engine, commits = engine_for(db), []
    event.listen(engine, "commit", commits.append)
    saver = open_checkpointer(engine)

    saver.save(1)
    saver.close()

    assert commits
    assert open_checkpointer(db).load() == 1


def test_nothing_is_made_until_first_use_and_looking_makes_nothing(tmp_path):
    open_checkpointer("a.db")

    assert Runs("b.db").list() == []
    assert os.listdir(tmp_path) == []


def test_a_database_in_memory_serves_every_thread():
    saver = open_checkpointer(":memory:")
    saver.save("kept")
    saver.close()

    assert saver.load() == "kept"


def test_sqlite_commits_are_durable():
    engine = create_engine("sqlite:///runs.db", pool_size=1)
    open_checkpointer(engine).save(1)

    with engine.connect() as connection:
        assert connection.scalar(text("PRAGMA journal_mode")) == "wal"
        assert connection.scalar(text("PRAGMA synchronous")) == 2  # FULL


def test_our_tables_stand_beside_the_official_savers():
    with SqliteSaver.from_conn_string("runs.db") as official:
        official.setup()
        theirs = {name for (name,) in official.conn.execute("SELECT name FROM sqlite_master")}
        open_checkpointer("runs.db").save(1)
        ours = {name for (name,) in official.conn.execute("SELECT name FROM sqlite_master")} - theirs

    assert all("agent_runtime_" in name for name in ours - {"sqlite_sequence"})


def _start_together(db, barrier, number):
    barrier.wait()
    saver = open_checkpointer(db)
    for step in range(10):
        saver.save([number, step], thread_id=f"t{number}")


def test_eight_processes_start_at_once_on_an_empty_database(db):
    barrier = processes.context.Barrier(8)
    started = [processes.start(_start_together, db, barrier, number) for number in range(8)]

    assert [processes.finish(process) for process in started] == [0] * 8
    assert [open_checkpointer(db).load(thread_id=f"t{n}") for n in range(8)] == [[n, 9] for n in range(8)]


def test_a_file_that_is_not_a_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes " * 100)

    with pytest.raises(StorageError, match=r"notes.txt: file is not a database. Give the path"):
        open_checkpointer("notes.txt").save(1)
    assert (tmp_path / "notes.txt").read_text() == "my notes " * 100


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(StorageError, match="names a file"):
        open_checkpointer(tmp_path).load()


def test_a_newer_format_is_refused(db):
    open_checkpointer(db).save(1)
    with engine_for(db).begin() as connection:
        connection.execute(text("INSERT INTO agent_runtime_format VALUES (99)"))

    with pytest.raises(StorageError, match=r"format 99.*Upgrade"):
        open_checkpointer(db).load()


def test_an_unreachable_server_is_named_without_its_password():
    saver = open_checkpointer(f"postgres://me:hunter2@127.0.0.1:{free_port()}/runs?password=hunter2")

    with pytest.raises(StorageError, match=r"postgresql://me@127.0.0.1.*server is up") as caught:
        saver.load()
    assert "hunter2" not in f"{caught.value} {saver!r}"


@pytest.mark.parametrize(
    "target", ["", "mysql://me:hunter2@localhost/x", "postgresql://me:hunter2@h:port/x", "postgresql:hunter2"]
)
def test_a_wrong_target_is_refused(target):
    with pytest.raises(StorageError) as caught:
        open_checkpointer(target)
    assert "hunter2" not in str(caught.value)


def test_another_kind_of_saver_is_refused():
    with pytest.raises(TypeError, match="not SqliteSaver"):
        Runs(SqliteSaver(sqlite3.connect(":memory:")))


def test_a_dropped_connection_is_made_again(postgres, postgres_url):
    saver = open_checkpointer(postgres_url)
    saver.save(1)
    name = postgres_url.rpartition("/")[2]
    postgres.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")

    saver.save(2)

    assert saver.load() == 2


def _run_many(db, folder, barrier):
    app = Shop(db, folder).app()
    barrier.wait()
    with ThreadPoolExecutor(3) as pool:
        assert {run.status for run in pool.map(app.run, ["Pay."] * 3)} == {"completed"}


def test_processes_and_their_threads_run_agents_on_one_file_at_once(tmp_path):
    barrier = processes.context.Barrier(4)
    started = [processes.start(_run_many, "runs.db", tmp_path, barrier) for _ in range(4)]

    assert [processes.finish(process) for process in started] == [0] * 4
    assert [run.output for run in Runs("runs.db").list()] == ["paid A; paid B; paid C"] * 12
    assert len(Shop("runs.db", tmp_path).ledger()) == 36
