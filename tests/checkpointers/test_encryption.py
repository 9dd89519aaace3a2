import os
from datetime import timedelta

import pytest
from sqlalchemy import text

from agent_runtime import Agent, Runs
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.registry import current_call
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.databases import cells, engine_for, readable
from tests.support.shop import Shop

KEY = "a key that is long enough"
PRIVATE = ("the message", "the argument", "the result", "the variable", "the progress", "the person", "the answer")


def agent_on(saver):
    def tool(note: str):
        current_call().save("the progress")
        return "the result " * 50

    model = ScriptedModel([{"name": "tool", "args": {"note": "the argument"}}, "the answer", "the answer"])
    return Agent(model, [{"handler": tool, "approval": True}], checkpointer=saver, name="desk")


def play(saver, thread_id="t"):
    agent = agent_on(saver)
    run = agent.run("the message", thread_id=thread_id, variables={"v": "the variable"}, request_id="r")
    agent.runs.decide(thread_id, run.pending[0].id, "approve", by="the person")
    return agent.resume(thread_id)


def test_nothing_private_can_be_read_without_the_key(db):
    plain = play("plain.db")
    assert [words for words in PRIVATE if words.encode() not in readable("plain.db")] == []

    run = play(open_checkpointer(db, encryption_key=KEY))

    assert [words for words in (*PRIVATE, KEY) if words.encode() in readable(db)] == []
    assert (run.output, run.calls[0].result, run.decisions[0].by) == ("the answer", plain.calls[0].result, "the person")
    # Nor can a guess be tested: the same content leaves no cell in common, but for the ids of calls' places.
    assert {cell for cell in cells(db, "agent_runtime_words") if isinstance(cell, bytes)} & set(
        cells("plain.db")
    ) == set()


@pytest.mark.parametrize(
    ("made_with", "given", "said"),
    [(KEY, None, "is encrypted"), (KEY, f"not {KEY}", "key is wrong"), (None, KEY, "made without encryption")],
)
def test_the_wrong_key_is_an_error_and_writes_nothing(db, made_with, given, said):
    open_checkpointer(db, encryption_key=made_with).save(1)
    before, saver = cells(db), open_checkpointer(db, encryption_key=given)

    for use in (saver.load, lambda: saver.save(2), Runs(saver).list, lambda: Runs(saver).prune(keep_last=1)):
        with pytest.raises(StorageError, match=said) as caught:
            use()
        assert KEY not in str(caught.value)
    assert cells(db) == before


@pytest.mark.parametrize("key", ["", "hunter2", b"hunter2"])
def test_a_short_key_is_refused(key):
    with pytest.raises(StorageError, match=r"fewer than 16.*openssl"):
        open_checkpointer("runs.db", encryption_key=key)


def _run_with_key(shop):
    os.environ["AGENT_RUNTIME_ENCRYPTION_KEY"] = KEY
    shop.run()


def test_the_key_can_come_from_the_environment_and_a_crashed_run_resumes(db, tmp_path, monkeypatch):
    Runs(db).list()  # Looking first must not make it a database without encryption.
    shop = Shop(db, tmp_path).arm("die-after", "B")
    assert processes.in_process(_run_with_key, shop) == -9
    monkeypatch.setenv("AGENT_RUNTIME_ENCRYPTION_KEY", f"{KEY}\r\n")

    assert (shop.run_to_the_end().output, shop.paid()) == ("paid A; paid B; paid C", ["A", "B", "C"])
    assert b"paid" not in readable(db)
    assert Runs(open_checkpointer(db, encryption_key=KEY.encode())).get("t").status == "completed"


def test_importing_encrypts_changes_the_key_and_decrypts(db):
    expected = play("plain.db")
    first, second = open_checkpointer(db, encryption_key=KEY), open_checkpointer("second.db", encryption_key=KEY * 2)

    Runs(first).import_threads("plain.db")
    with pytest.raises(StorageError, match="key is wrong"):
        Runs(second).import_threads(db)
    Runs(second).import_threads(db, source_key=KEY)
    Runs("last.db").import_threads(second)

    assert b"the result" not in readable(db) + readable("second.db")
    for saver in (first, second, "last.db"):
        Runs(saver).fork("t", thread_id="t2")
        Runs(saver).prune(keep_last=1)
        run = Runs(saver).get("t2")
        assert (run.messages, run.calls) == (expected.messages, expected.calls)
        assert (
            agent_on(saver).run("the message", thread_id="t", request_id="r", variables={"v": "the variable"}).turn == 1
        )


@pytest.mark.parametrize("key", [None, KEY])
@pytest.mark.parametrize(
    ("cell", "read"),
    [
        ("checkpoints.data", lambda run: run.messages),
        ("pieces.data", lambda run: run.messages),
        ("calls.request", lambda run: run.calls),
        ("calls.result", lambda run: run.calls),
        ("gates.decision", lambda run: run.decisions),
        ("runs.result", lambda run: run.output),
        ("runs.reason", lambda run: run.reason),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_changed_byte_is_an_error_that_names_the_thread_and_spares_the_others(key, cell, read):
    saver = open_checkpointer("runs.db", encryption_key=key)
    play(saver, "hurt")
    expected = read(play(saver, "well"))
    table, column = cell.split(".")
    with engine_for("runs.db").begin() as connection:
        for row, data in connection.execute(
            text(f"SELECT rowid, {column} FROM agent_runtime_{table} WHERE thread = 1")
        ).all():
            changed = {"data": data[:-6] + bytes([data[-6] ^ 1]) + data[-5:], "row": row}
            connection.execute(text(f"UPDATE agent_runtime_{table} SET {column} = :data WHERE rowid = :row"), changed)
    runs = Runs(saver)

    for use in (lambda: read(runs.get("hurt")), lambda: runs.fork("hurt")):
        with pytest.raises(StorageError, match=r"thread 'hurt'.*damaged"):
            use()
    assert [run.thread_id for run in runs.list()] == ["well", "hurt"]
    assert read(runs.get("well")) == expected
    assert "well" in runs.prune(older_than=timedelta(0)).threads
