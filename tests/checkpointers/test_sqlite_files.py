"""No commit is acknowledged into a SQLite file that is gone, whatever else touches the folder."""

import gc
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, event, text

from agent_runtime import Runs
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.checkpointers.db import database, sqlite_locks
from tests.support import processes
from tests.support.shop import Shop

linux_only = pytest.mark.skipif(not sqlite_locks.AVAILABLE, reason="needs Linux's open file description locks")

TARGETS = {
    "path": lambda: "runs.db",
    "engine": lambda: create_engine("sqlite:///runs.db"),
    "engine without a pool": lambda: create_engine("sqlite:///runs.db", poolclass=NullPool),
    "engine with a creator": lambda: create_engine(
        "sqlite://", creator=lambda: sqlite3.connect("runs.db", check_same_thread=False)
    ),
}


@pytest.fixture(params=TARGETS)
def saver(request):
    """It has saved 1 and 2, so its next write takes the short cut if it has one."""
    saver = open_checkpointer(TARGETS[request.param]())
    saver.save(1)
    saver.save(2)
    return saver


def read_the_folder():
    for path in Path().glob("runs.db*"):
        with suppress(FileNotFoundError):
            path.read_bytes()


def elsewhere(sql="SELECT count(*) FROM agent_runtime_checkpoints"):
    """What another program gets, which then closes the database."""
    program = "import sqlite3, sys; c = sqlite3.connect('runs.db'); print(*c.execute(sys.argv[1]).fetchone() or ())"
    done = subprocess.run([sys.executable, "-ISc", f"{program}; c.close()", sql], capture_output=True, text=True)
    return (done.stdout or done.stderr).strip()


def descriptors(folder):
    names = []
    for number in os.listdir("/proc/self/fd"):
        with suppress(OSError):
            names.append(os.readlink(f"/proc/self/fd/{number}"))
    return [name for name in names if name.startswith(str(folder))]


@pytest.mark.parametrize("has_locks", [pytest.param(True, marks=linux_only), False])
def test_commits_last_after_the_process_has_read_the_files(monkeypatch, caplog, has_locks):
    monkeypatch.setattr(sqlite_locks, "AVAILABLE", has_locks)
    for count, target in enumerate(TARGETS.values()):
        saver = open_checkpointer(target())
        saver.save(1)
        read_the_folder()
        assert elsewhere() == str(count * 2 + 1)

        saver.save(2)

        assert elsewhere() == str(count * 2 + 2)
        saver.close()
        del saver
        gc.collect()
    assert ("was removed" in caplog.text) != has_locks


@pytest.mark.parametrize("removed", [["-wal"], ["-shm"], ["-wal", "-shm"]])
def test_the_commits_in_a_removed_log_are_saved(saver, removed):
    second = open_checkpointer("runs.db")
    second.save("second", thread_id="other")
    for suffix in removed:
        os.remove(f"runs.db{suffix}")

    saver.save(3)
    second.save("again", thread_id="other")

    assert (elsewhere(), elsewhere("PRAGMA integrity_check"), second.load()) == ("5", "ok", 3)


def test_a_log_that_is_removed_during_a_commit_is_noticed():
    engine = create_engine("sqlite:///runs.db")
    saver = open_checkpointer(engine)
    saver.save(1)
    event.listen(engine, "commit", lambda _: os.remove("runs.db-wal"), once=True)

    saver.save(2)

    assert elsewhere() == "2"


@linux_only
@pytest.mark.parametrize("then", ["SELECT 1", "PRAGMA wal_checkpoint(TRUNCATE)"])
def test_a_removed_log_is_not_folded_over_what_another_process_has_written_since(then):
    saver = open_checkpointer("runs.db")
    saver.save(1)
    saver.close()
    saver.save(2)
    os.remove("runs.db-wal")
    os.remove("runs.db-shm")
    elsewhere("CREATE TABLE theirs AS SELECT 7")
    elsewhere(then)

    with pytest.raises(StorageError, match=r"-wal file was removed.*commits may be missing"):
        saver.save(3)
    saver.close()

    assert (elsewhere("SELECT * FROM theirs"), elsewhere("PRAGMA integrity_check")) == ("7", "ok")


def another_database():
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE t (n)")
    return "other.db"


MISHAPS = {
    "all deleted": lambda: [path.unlink() for path in Path().glob("runs.db*")],
    "deleted": lambda: os.remove("runs.db"),
    "moved": lambda: os.rename("runs.db", "moved.db"),
    "replaced": lambda: os.replace(another_database(), "runs.db"),
}
OVERWRITES = {
    "copied over": lambda: shutil.copy(another_database(), "runs.db"),
    "emptied": lambda: Path("runs.db").write_bytes(b""),
    "log emptied": lambda: Path("runs.db-wal").write_bytes(b""),
}


@pytest.mark.parametrize("mishap", [*MISHAPS, *(pytest.param(name, marks=linux_only) for name in OVERWRITES)])
def test_a_database_that_is_gone_takes_no_more_and_is_not_made_anew(saver, mishap):
    (MISHAPS | OVERWRITES)[mishap]()
    existed = os.path.exists("runs.db")

    for use in (lambda: saver.save(3), saver.load, lambda: saver.save(1, thread_id="new")):
        with pytest.raises(StorageError, match=r"runs.db: .* in use\..*restore a backup"):
            use()
    assert os.path.exists("runs.db") == existed


@pytest.mark.parametrize("mishap", ["all deleted", "deleted"])
def test_a_new_saver_may_start_afresh_beside_one_whose_file_was_deleted(saver, mishap):
    MISHAPS[mishap]()

    new = open_checkpointer("runs.db")
    new.save("new")
    saver.close()
    new.save("newer")

    assert (elsewhere(), elsewhere("PRAGMA integrity_check")) == ("2", "ok")


def test_no_tool_runs_once_the_database_is_deleted(tmp_path):
    def delete(args):
        if args["order"] != "A":
            MISHAPS["all deleted"]()
        return False

    shop = Shop("runs.db", tmp_path, keys={"approval": delete})

    with pytest.raises(StorageError, match="deleted"):
        shop.run()
    assert (shop.paid(), os.path.exists("runs.db")) == (["A"], False)


def _fork_then_read_the_folder_and_die():
    saver = open_checkpointer("runs.db")
    saver.save(1)
    child = os.fork()
    if child:
        os.waitpid(child, 0)
    saver.save(2)
    read_the_folder()
    elsewhere()
    saver.save(3)
    processes.die()


def _fork_then_lose_the_file():
    saver = open_checkpointer("runs.db")
    saver.save(1)
    if not os.fork():
        os._exit(0)
    MISHAPS["all deleted"]()
    open_checkpointer("runs.db").save("another database")
    with pytest.raises(StorageError, match="deleted"):
        saver.save(2)


def _in(folder, function):
    os.chdir(folder)
    function()


def test_both_sides_of_a_fork_keep_their_commits(tmp_path):
    assert processes.in_process(_in, tmp_path, _fork_then_read_the_folder_and_die) == -9
    assert elsewhere() == "5"


def test_a_file_that_is_replaced_after_a_fork_is_noticed(tmp_path):
    assert processes.in_process(_in, tmp_path, _fork_then_lose_the_file) == 0


def _count_while_reading_the_folder(folder, barrier):
    os.chdir(folder)
    counter = database.Database("runs.db")

    def add_one(connection):
        total = connection.scalar(text("SELECT n FROM counter"))
        read_the_folder()  # As another thread may at any moment. It drops SQLite's write lock too.
        time.sleep(0.002)
        connection.execute(text("UPDATE counter SET n = :n"), {"n": total + 1})

    barrier.wait()
    for _ in range(50):
        counter.write(add_one)


@linux_only
def test_writers_still_take_turns_when_a_lock_is_dropped_in_mid_transaction(tmp_path):
    elsewhere("CREATE TABLE counter AS SELECT 0 AS n")
    barrier = processes.context.Barrier(3)
    started = [processes.start(_count_while_reading_the_folder, tmp_path, barrier) for _ in range(3)]

    assert [processes.finish(process) for process in started] == [0] * 3
    assert elsewhere("SELECT n FROM counter") == "150"


@linux_only
def test_closing_a_saver_leaves_the_locks_of_the_users_own_connection(tmp_path):
    open_checkpointer("runs.db").save(1)
    with closing(sqlite3.connect("runs.db", isolation_level=None)) as theirs:
        theirs.execute("CREATE TABLE theirs (n)")
        counts = set()
        for _ in range(5):
            with closing(Runs("runs.db")) as runs:
                runs.list()
            counts.add(len(descriptors(tmp_path)))
        elsewhere()
        theirs.execute("INSERT INTO theirs VALUES (7)")

        assert (elsewhere("SELECT n FROM theirs"), len(counts)) == ("7", 1)


@linux_only
@pytest.mark.parametrize("ending", ["close", "forget"])
def test_the_last_saver_to_go_folds_the_log_and_leaves_nothing_open(tmp_path, ending):
    savers = [open_checkpointer("runs.db") for _ in range(3)]
    for number in range(3):
        savers[number].save(number)

    while savers:
        if ending == "close":
            savers[-1].close()
        del savers[-1]
        gc.collect()

    assert (os.listdir(), descriptors(tmp_path), elsewhere()) == (["runs.db"], [], "3")


@linux_only
def test_an_engine_whose_log_was_removed_before_we_got_it_is_connected_again():
    open_checkpointer("runs.db").save(1)
    gc.collect()
    engine = create_engine("sqlite:///runs.db")
    with engine.connect() as connection:
        connection.execute(text("SELECT * FROM agent_runtime_threads")).all()
    read_the_folder()
    elsewhere()

    saver = open_checkpointer(engine)
    saver.save(2)

    assert elsewhere() == "2"


def test_an_engine_that_keeps_the_file_to_itself_still_works():
    engine = create_engine("sqlite:///runs.db", pool_size=1)
    event.listen(engine, "connect", lambda driver, _: driver.execute("PRAGMA locking_mode=EXCLUSIVE").close())
    saver = open_checkpointer(engine)

    saver.save(1)

    assert saver.load() == 1
