"""No toolkit or tool class touches the files of a SQLite database."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from agent_runtime.registry import ToolError, ToolRegistry, toolkits
from agent_runtime.registry.files import sqlite_files

USES = {"read_file": {}, "write_file": {"content": "x"}, "edit_file": {"old": "a", "new": "b"}, "delete_file": {}}
STATES = {
    "wal": "PRAGMA journal_mode = WAL; CREATE TABLE t (a);",
    "wal with no -shm": "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; CREATE TABLE t (a);",
    "journal": "CREATE TABLE t (a);",
    "before its first commit": "",
}


def can_another_process_write(path):
    code = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    done = subprocess.run([sys.executable, "-S", "-c", code, path], capture_output=True, text=True)
    assert done.returncode == 0 or "database is locked" in done.stderr
    return done.returncode == 0


def assert_refused(paths):
    files = ToolRegistry(toolkits.files("."))
    for path in paths:
        for name, args in USES.items():
            with pytest.raises(ToolError, match="belongs to a SQLite database"):
                files.call(name, {"path": path, **args})


@pytest.mark.parametrize("state", STATES)
def test_a_live_database_keeps_its_locks_whatever_its_name_and_links(state, tmp_path_factory):
    Path("plain.md").write_text("order 7")
    index = str(tmp_path_factory.mktemp("index") / "index.db")
    rag = {"name": "look_up", "class": "RAGTool", "conf": {"knowledgeBase": ".", "index": index}}
    tools = ToolRegistry([toolkits.files("."), toolkits.workspace({}), rag])
    with closing(sqlite3.connect("notes.txt", isolation_level=None)) as db:
        db.executescript(f"{STATES[state]} BEGIN IMMEDIATE; CREATE TABLE orders AS SELECT 'order 7';")
        for number, name in enumerate(list(Path().glob("notes.txt*"))):
            os.symlink(name, f"soft{number}.md")
            os.link(name, f"hard{number}.md")

        assert_refused(set(os.listdir()) - {"plain.md"})
        matches = tools.call("grep_files", {"pattern": "order"})["matches"]
        chunks = tools.call("look_up", {"query": "order"})["retrieved_chunks"]
        assert "notes.txt" in tools.call("project_structure")["paths"]

        assert [match["path"] for match in matches] == [chunk["document_id"] for chunk in chunks] == ["plain.md"]
        assert not can_another_process_write("notes.txt")
        db.execute("COMMIT")
    assert can_another_process_write("notes.txt")


def test_a_database_that_this_process_does_not_have_open_is_left_alone_too():
    with closing(sqlite3.connect("shop")) as db:
        db.execute("CREATE TABLE t (a)")
    assert_refused(["shop"])
    descriptors = len(os.listdir("/dev/fd"))

    assert_refused(["shop"])
    for path in ("shop-wal", "shop-journal/new.txt"):
        with pytest.raises(ToolError, match="SQLite"):
            ToolRegistry(toolkits.files(".")).call("write_file", {"path": path, "content": "x"})

    assert os.listdir() == ["shop"]
    assert len(os.listdir("/dev/fd")) <= descriptors


def test_a_connection_made_during_the_check_keeps_its_locks(monkeypatch):
    with closing(sqlite3.connect("shop", isolation_level=None, check_same_thread=False)) as db:
        db.executescript("CREATE TABLE t (a); BEGIN IMMEDIATE;")
        monkeypatch.setattr(sqlite_files, "_descriptors_of", lambda _: [])  # As it was a moment ago.

        assert_refused(["shop"])

        assert not can_another_process_write("shop")


def test_ordinary_files_that_only_look_like_a_databases_are_served():
    files = ToolRegistry(toolkits.files("."))
    names = ["lone-wal", "trip", "trip-wal", "trip-shm", "trip-journal", "notes.db", "app.log"]
    for name in names:
        files.call("write_file", {"path": name, "content": "a" + "." * (511 if "." in name else 9)})

    with open("app.log", "a"), open("notes.db", "r+"):
        for name in names:
            assert files.call("read_file", {"path": name}).startswith("a.")
        for tool in ("edit_file", "delete_file"):
            for name in names:
                files.call(tool, {"path": name, **USES[tool]})

    assert os.listdir() == []
