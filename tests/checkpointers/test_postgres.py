"""What is particular to Postgres: schemas, poolers, and a server that goes away."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import make_url

from agent_runtime import Runs
from agent_runtime.checkpointers import PostgresCheckpointer, StorageError, open_checkpointer
from tests.conftest import need
from tests.support import processes
from tests.support.databases import engine_for
from tests.support.postgres import pgbouncer, pgbouncer_binary
from tests.support.shop import Shop

TABLES = "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename LIKE 'agent_runtime%'"


@pytest.mark.parametrize("schema", ["agents", 'My "odd"; schema %s :a 名'])
def test_a_schema_holds_all_tables_and_keeps_its_threads_apart(postgres, postgres_url, tmp_path, schema):
    in_url = make_url(postgres_url).update_query_dict({"schema": schema}).render_as_string()
    run = Shop(PostgresCheckpointer(postgres_url, schema=schema), tmp_path).run()
    assert postgres.execute(TABLES, postgres_url) == [(schema,)]

    Runs(in_url).fork("t", thread_id="t2")
    Runs(in_url).prune(keep_last=1)

    assert Runs(postgres_url).list() == []
    assert Runs(Runs(in_url).location).get("t2").output == run.output
    assert Runs(open_checkpointer(engine_for(postgres_url), schema=schema)).get("t").messages == run.messages
    assert Runs(postgres_url).import_threads(in_url).copied == ["t", "t2"]


def test_a_user_who_may_not_create_schemas_can_use_one_that_is_there(postgres, postgres_url):
    user = f"u{postgres_url[-12:]}"
    postgres.execute(f"CREATE ROLE {user} LOGIN; CREATE SCHEMA mine AUTHORIZATION {user}", postgres_url)
    url = postgres_url.replace("test@", f"{user}:hunter2@")

    open_checkpointer(url, schema="mine").save(1)

    assert open_checkpointer(url, schema="mine").load() == 1
    with pytest.raises(StorageError, match=r"permission denied.*Grant") as caught:
        open_checkpointer(url, schema="other").save(1)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("target", "schema"),
    [("runs.db", "a"), ("postgresql:///x?schema=b", "a"), ("postgresql:///x", ""), ("postgresql:///x", "a" * 64)],
)
def test_a_wrong_schema_is_refused(target, schema):
    with pytest.raises(StorageError, match="schema"):
        open_checkpointer(target, schema=schema)


def _start_together(url, barrier, number):
    barrier.wait()
    open_checkpointer(url, schema="agents", encryption_key="k" * 16).save(number, thread_id=str(number))


def test_through_pgbouncer_in_transaction_mode(postgres, postgres_url, tmp_path):
    need(pgbouncer_binary(), "PgBouncer")
    with pgbouncer(postgres, postgres_url) as url:
        barrier = processes.context.Barrier(8)
        started = [processes.start(_start_together, url, barrier, number) for number in range(8)]
        assert [processes.finish(process) for process in started] == [0] * 8
        saver = open_checkpointer(url, schema="agents", encryption_key="k" * 16)
        assert [saver.load(thread_id=str(number)) for number in range(8)] == list(range(8))

        shop = Shop(url, tmp_path)
        shop.crash("die-after", "B")
        assert (shop.run_to_the_end().output, shop.paid()) == ("paid A; paid B; paid C", ["A", "B", "C"])
        app = shop.app()
        with ThreadPoolExecutor(6) as pool:
            assert {run.status for run in pool.map(app.run, ["Pay."] * 6)} == {"completed"}
        assert len(app.runs.prune(older_than=timedelta(0)).threads) == 7


def test_a_run_goes_on_when_its_connections_are_cut_at_every_step(postgres, postgres_url, tmp_path):
    def cut(args):
        name = postgres_url.rpartition("/")[2]
        postgres.execute(f"SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity WHERE datname = '{name}'")
        return False

    shop = Shop(postgres_url, tmp_path, keys={"approval": cut})

    assert (shop.run().output, shop.paid()) == ("paid A; paid B; paid C", ["A", "B", "C"])


def test_commits_are_durable_even_if_the_server_says_otherwise(postgres, postgres_url):
    postgres.execute(f"ALTER DATABASE {postgres_url.rpartition('/')[2]} SET synchronous_commit = off")
    saver = open_checkpointer(postgres_url)
    saver.load()
    postgres.execute(
        "CREATE TABLE seen (setting text);"
        "CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN INSERT INTO seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;"
        "CREATE CONSTRAINT TRIGGER see AFTER INSERT ON agent_runtime_checkpoints INITIALLY DEFERRED "
        "FOR EACH ROW EXECUTE FUNCTION see()",
        postgres_url,
    )

    saver.save(1)
    saver.save(2)  # By the short cut.

    assert postgres.execute("SELECT * FROM seen", postgres_url) == [("on",), ("on",)]


def test_a_database_that_is_not_there_names_the_fix(postgres_url):
    with pytest.raises(StorageError, match="createdb"):
        open_checkpointer(f"{postgres_url}_absent").load()
