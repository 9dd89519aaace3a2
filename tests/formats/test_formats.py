"""What a release stored must open, whole, in every later one."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage
from sqlalchemy import create_engine, inspect

from agent_runtime import Agent
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.checkpointers.db import migrations, tables
from agent_runtime.testing import ScriptedModel
from tests.formats import app, first_values, side_by_side
from tests.formats.write import contents
from tests.support.databases import engine_for

HERE = Path(__file__).parent
STORED = [
    f"{number}/{kind}{suffix}"
    for number in range(1, migrations.FORMAT + 1)
    for kind in ("sqlite", "postgres")
    for suffix in ("", "-encrypted")
]


@pytest.fixture(params=STORED)
def stored(request):
    return request.param


def has(found, recorded):
    """A later release may add fields."""
    if isinstance(recorded, dict):
        return all(key in found and has(found[key], value) for key, value in recorded.items())
    if isinstance(recorded, list):
        return len(found) == len(recorded) and all(map(has, found, recorded))
    return found == recorded


def test_its_runs_read_as_they_did_and_the_unfinished_ones_finish(stored, copy):
    saver = open_checkpointer(copy, encryption_key=app.KEY if "encrypted" in stored else None)
    agent, workflow = app.agent(saver), app.workflow(saver)
    runs, recorded = agent.runs, json.loads((HERE / f"{stored}.json").read_text())

    found = {run.thread_id: contents(run, runs) for run in runs.list()}
    assert found.keys() == recorded.keys()
    for thread, then in recorded.items():
        assert has(found[thread], then), (found[thread], then)
    assert (runs.get("completed").calls[0].result, saver.load()) == (app.PAGE, {"step": 3})
    # The databases of format 1 were written before a request's variables became part of what identifies it.
    variables = None if stored.startswith("1/") else {"customer": "c1"}
    assert agent.run("completed", thread_id="completed", variables=variables, request_id="r1").turn == 2

    (crashed,) = agent.recover()
    runs.decide("crashed", crashed.pending[0].id, "resolve", value="It went through.")
    runs.decide("waiting", runs.get("waiting").pending[0].id, "approve")
    runs.decide("workflow", runs.get("workflow").pending[0].id, "answer", value="answered")

    finished = [agent.resume(thread) for thread in ("crashed", "waiting", "decided", "forked")]
    assert [run.output for run in [*finished, agent.advance("queued")]] == ["Paid."] * 5
    assert {line.order for line in workflow.resume("workflow").output["lines"]} == {"in a node", "answered"}
    assert Path("ledger").read_text().split() == ["waiting", "edited", "completed", "queued"]
    if "encrypted" in stored:
        with pytest.raises(StorageError, match="encrypted"):
            open_checkpointer(copy).load()


@pytest.mark.parametrize("part", side_by_side.PARTS)
@pytest.mark.parametrize("sequence", ["AB", "BA"])
def test_work_that_the_first_release_ran_side_by_side_goes_on_in_any_order(tmp_path, part, sequence):
    ledger = []
    workflow = side_by_side.workflow(shutil.copy(HERE / "1/side-by-side.db", tmp_path), part, sequence, ledger)
    (pending,) = workflow.runs.get(part).pending

    workflow.runs.decide(part, pending.id, "approve")

    assert workflow.resume(part).output["receipts"] == ["paid A", "paid B"]
    assert ledger == [("B", pending.call_id)]


def layout(url):
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    look = inspect(engine)
    found = {
        table: (
            sorted((column["name"], str(column["type"]), column["nullable"]) for column in look.get_columns(table)),
            look.get_pk_constraint(table)["constrained_columns"],
            sorted((index["name"], index["column_names"], bool(index["unique"])) for index in look.get_indexes(table)),
        )
        for table in look.get_table_names()
    }
    engine.dispose()
    return found


@pytest.mark.parametrize("stored", [name for name in STORED if "encrypted" not in name])
def test_once_opened_it_has_the_tables_of_a_new_database(stored, copy, request):
    new = "sqlite:///new.db" if "sqlite" in stored else request.getfixturevalue("postgres").new_database()

    for url in (copy, new):
        with open_checkpointer(url) as saver:
            saver.save("something")

    assert layout(copy) == layout(new)


def test_an_upgrade_runs_once_on_an_older_database_and_not_on_a_new_one(tmp_path, monkeypatch):
    ran = []
    monkeypatch.setattr(migrations, "FORMAT", migrations.FORMAT + 1)
    monkeypatch.setitem(migrations.UPGRADES, migrations.FORMAT, ran.append)
    old = shutil.copy(HERE / "1/sqlite.db", tmp_path)

    for path in (old, old, "new.db"):
        open_checkpointer(path).save("something")

    assert len(ran) == 1


FIRST = [name for name in STORED if name.startswith("1/")]


def opened(stored, url):
    return open_checkpointer(url, encryption_key=app.KEY if "encrypted" in stored else None)


def formats_of(url):
    with engine_for(url).connect() as connection:
        return sorted(connection.scalars(tables.format_version.select()))


@pytest.mark.parametrize("stored", FIRST)
def test_format_1_is_read_as_it_is_and_upgraded_by_the_first_write(stored, copy):
    with opened(stored, copy) as reader, opened(stored, copy) as writer:
        runs = app.agent(reader).runs
        before = runs.get("completed").usage
        target = open_checkpointer("new.db", encryption_key=app.KEY)
        imported = app.agent(target).runs.import_threads(copy)

        assert {run.thread_id for run in runs.list()} <= set(imported.copied) and not imported.failed
        assert app.agent(target).runs.get("completed").usage == before
        assert before.input_tokens and not before.cached_tokens
        assert formats_of(copy) == [1]

        usage = {"input_tokens": 9, "output_tokens": 1, "total_tokens": 10, "input_token_details": {"cache_read": 8}}
        Agent(ScriptedModel([AIMessage("Hi.", usage_metadata=usage)]), checkpointer=writer).run("Hi.", thread_id="new")

        assert formats_of(copy) == [1, 2]
        assert (runs.get("new").usage.cached_tokens, runs.get("completed").usage) == (8, before)


@pytest.mark.parametrize("stored", ["1/sqlite", "1/postgres-encrypted"])
@pytest.mark.parametrize("first_write", ["fork", "prune"])
def test_a_thread_of_format_1_can_be_forked_or_pruned_first(stored, copy, first_write):
    with opened(stored, copy) as saver:
        runs = app.agent(saver).runs
        messages = runs.get("completed").messages
        if first_write == "fork":
            assert runs.fork("completed", thread_id="copy").messages == messages
        else:
            saver.prune(["completed"])
            assert (len(runs.get("completed").checkpoints), runs.get("completed").messages) == (1, messages)
    assert formats_of(copy) == [1, 2]


@pytest.mark.parametrize("stored", ["1/postgres"])
def test_tables_in_a_schema_of_their_own_are_upgraded(stored, copy, postgres):
    postgres.execute('ALTER SCHEMA public RENAME TO "Our Runs"', copy)

    with open_checkpointer(copy, schema="Our Runs") as saver:
        assert app.agent(saver).resume("decided").output == "Paid."


@pytest.mark.parametrize("stored", ["1/sqlite", "1/postgres"])
def test_writers_that_start_together_upgrade_once(stored, copy):
    def write(number):
        with open_checkpointer(copy) as saver:
            saver.save(number, thread_id=str(number))
            return saver.load(thread_id=str(number))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write, range(4))) == [0, 1, 2, 3]
    assert formats_of(copy) == [1, 2]


def test_values_of_format_1_load_and_its_nested_run_keeps_its_key(tmp_path):
    ledger = []
    workflow = first_values.workflow(shutil.copy(HERE / "1/values.db", tmp_path), ledger)
    (pending,) = workflow.runs.get("t").pending

    repeated = workflow.run(first_values.given(), thread_id="t", request_id="r1")
    workflow.runs.decide("t", pending.id, "approve")
    output = workflow.resume("t").output

    assert (repeated.turn, ledger) == (1, [pending.call_id])
    assert output["page"] == first_values.Page(first=first_values.Item(name="tea"))
    assert output["value"]["at"] == first_values.given()["value"]["at"]
    assert output["value"]["array"].flags.writeable


def test_an_upgrade_reads_and_writes_an_encrypted_database_through_its_key(db, monkeypatch):
    key = "a key of at least sixteen characters"
    with open_checkpointer(db, encryption_key=key) as saver:
        saver.save("a secret")

    def rewrite_every_checkpoint(connection):
        for row in connection.execute(tables.checkpoints.select()).all():
            connection.execute(
                tables.checkpoints.update().where(tables.checkpoints.c.seq == row.seq).values(data=row.data)
            )

    monkeypatch.setattr(migrations, "FORMAT", migrations.FORMAT + 1)
    monkeypatch.setitem(migrations.UPGRADES, migrations.FORMAT, rewrite_every_checkpoint)

    for wrong in (None, f"not {key}"):
        with open_checkpointer(db, encryption_key=wrong) as saver, pytest.raises(StorageError, match="encrypt"):
            saver.load()
    with open_checkpointer(db, encryption_key=key) as saver:
        assert saver.load() == "a secret"
