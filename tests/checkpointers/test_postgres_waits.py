"""Postgres that goes silent, is slow, is busy or takes no writes for a while."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from sqlalchemy import create_engine, make_url, text

from agent_runtime import Runs
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.checkpointers.compat import postgres_silence
from agent_runtime.checkpointers.db import database
from tests.conftest import need
from tests.support import desk_app, processes
from tests.support.cli import Cli
from tests.support.postgres import pgbouncer, pgbouncer_binary
from tests.support.proxy import Proxy
from tests.support.served import write_app
from tests.support.shop import Shop

QUIET = 0.3


@pytest.fixture(autouse=True)
def _short_limit(monkeypatch):
    monkeypatch.setattr(postgres_silence, "QUIET_SECONDS", QUIET)


@pytest.fixture
def proxy(postgres_url):
    with Proxy(postgres_url) as running:
        yield running


@pytest.fixture(params=["direct", "pgbouncer"])
def url(request, postgres, postgres_url):
    if request.param == "direct":
        yield postgres_url
    else:
        need(pgbouncer_binary(), "PgBouncer")
        with pgbouncer(postgres, postgres_url) as pooled:
            yield pooled


def engine(url, **options):
    return create_engine(url.replace("postgresql:", "postgresql+psycopg:"), **options)


def cuts(caplog):
    return [record for record in caplog.records if record.levelname == "WARNING" and "silent" in record.message]


def name_of(url):
    return make_url(url).database


def test_a_run_goes_on_when_its_connections_go_silent(url, tmp_path, caplog):
    with Proxy(url) as proxy:

        def silence(args):
            if args["order"] == "B":
                proxy.silence()
            return False

        shop = Shop(proxy.url.replace("test@", "test:hunter2@"), tmp_path, keys={"approval": silence})

        assert (shop.run().output, shop.paid()) == ("paid A; paid B; paid C", ["A", "B", "C"])
    assert cuts(caplog)
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize(
    ("sent", "delivered"),
    [
        (b"COMMIT", False),
        (b"COMMIT", True),
        (b"SELECT agent_runtime_checkpoints", False),
        (b"WITH held", True),
        (b"VACUUM", False),
    ],
)
def test_each_kind_of_wait_ends(proxy, caplog, monkeypatch, sent, delivered):
    monkeypatch.setattr("agent_runtime.checkpointers.db.postgres._MAX_REWRITE_ROWS", 0)  # So that prune vacuums.
    saver = open_checkpointer(proxy.url)
    saver.load()
    proxy.silent_at, proxy.delivers_last = sent, delivered

    saver.save(1)
    saver.save(2)
    if sent == b"VACUUM":
        Runs(saver).prune(keep_last=5)

    assert (saver.load(), len(list(saver.list(None))), len(cuts(caplog))) == (2, 2, 1)


@pytest.mark.parametrize("pings", [False, True])
def test_one_silence_drops_the_whole_pool_of_a_users_engine(proxy, caplog, pings):
    theirs = engine(proxy.url, pool_pre_ping=pings)
    with ExitStack() as stack:
        for _ in range(4):
            stack.enter_context(theirs.connect())
    proxy.silence()

    open_checkpointer(theirs).save(1)

    assert (open_checkpointer(theirs).load(), len(cuts(caplog))) == (1, 1)


def test_a_users_own_statements_are_not_limited(proxy):
    theirs = engine(proxy.url)
    open_checkpointer(theirs).save(1)
    proxy.is_black_hole = True

    with theirs.connect() as connection:
        assert connection.scalar(text(f"SELECT 1 FROM pg_sleep({QUIET * 3})")) == 1


def test_a_server_that_stays_silent_is_an_error(proxy, monkeypatch):
    saver = open_checkpointer(proxy.url)
    saver.save(1)
    monkeypatch.setattr(database, "RETRY_SECONDS", 0)
    proxy.is_black_hole = True
    proxy.silence()

    with pytest.raises(StorageError, match="gone silent"):
        saver.load()


def test_a_long_wait_for_a_lock_is_sat_out_and_logged(url, postgres_url, caplog):
    saver = open_checkpointer(url)
    saver.save(1)
    with psycopg.connect(postgres_url) as other, ThreadPoolExecutor(1) as pool:
        other.execute("LOCK agent_runtime_checkpoints")
        saving = pool.submit(saver.save, 2)
        time.sleep(QUIET * 4)
        other.rollback()
        saving.result()

    assert (saver.load(), cuts(caplog)) == (2, [])
    assert "waits for another session's lock" in caplog.text


def test_a_slow_statement_finishes_even_if_the_server_cannot_be_asked(postgres, postgres_url):
    user = f"u{postgres_url[-12:]}"
    postgres.execute(f"CREATE ROLE {user} LOGIN CONNECTION LIMIT 1; CREATE SCHEMA AUTHORIZATION {user}", postgres_url)
    slow = database.Database(postgres_url.replace("test@", f"{user}@"))

    assert slow.read(lambda connection: connection.scalar(text(f"SELECT 1 FROM pg_sleep({QUIET * 3})"))) == 1


def test_a_backend_that_is_stranded_with_its_locks_is_ended(proxy):
    stranded = database.Database(proxy.url)
    stranded.write(lambda connection: connection.execute(text("CREATE TABLE t (n int PRIMARY KEY)")))

    def work(connection):
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))  # As in the middle of a batch.
        connection.execute(text("INSERT INTO t VALUES (1)"))

    proxy.silent_at = b"COMMIT"
    stranded.write(work)

    assert stranded.read(lambda connection: connection.scalars(text("SELECT n FROM t")).all()) == [1]


def test_a_busy_pool_is_waited_for(postgres_url):
    theirs = engine(postgres_url, pool_size=1, max_overflow=0, pool_timeout=0.05)
    threading.Timer(0.3, theirs.connect().close).start()

    open_checkpointer(theirs).save(1)

    assert open_checkpointer(theirs).load() == 1


def test_a_server_that_takes_no_writes_is_tried_again_on_new_connections(postgres, postgres_url, monkeypatch):
    open_checkpointer(postgres_url).save(1)
    setting = f"ALTER DATABASE {name_of(postgres_url)} SET default_transaction_read_only = "
    postgres.execute(setting + "on")
    saver = open_checkpointer(postgres_url)
    with monkeypatch.context() as patch, pytest.raises(StorageError, match=r"read-only.*primary"):
        patch.setattr(database, "RETRY_SECONDS", 0)
        saver.save(2)
    assert saver.load() == 1

    threading.Timer(0.2, postgres.execute, [setting + "off"]).start()  # Connections that are open keep "on".
    saver.save(2)

    assert saver.load() == 2


def test_of_several_hosts_the_one_that_takes_writes_is_used(postgres, postgres_url):
    """Both lead to one server. The first adds an option to the greeting, which makes its sessions read-only."""

    def read_only_host(listener):
        client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", postgres.port))
        with client, server:
            greeting = client.recv(65536)[4:-1] + b"default_transaction_read_only\0on\0\0"
            server.sendall((len(greeting) + 4).to_bytes(4) + greeting)
            while not (reply := server.recv(65536)).endswith(b"Z\0\0\0\5I"):
                client.sendall(reply)
            client.sendall(reply)
            return client.recv(65536)

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        first = pool.submit(read_only_host, listener)
        hosts = f"host=127.0.0.1:{listener.getsockname()[1]}&host=127.0.0.1:{postgres.port}"
        saver = open_checkpointer(
            f"postgresql://test@/{name_of(postgres_url)}?{hosts}&sslmode=disable&gssencmode=disable"
        )
        saver.save(1)

        assert (saver.load(), first.result()[:1]) == (1, b"X")  # It was told goodbye, and sent no statement.


@pytest.fixture
def encoded(postgres, postgres_url):
    def remake(encoding):
        postgres.drop_database(postgres_url)
        postgres.execute(f"CREATE DATABASE {name_of(postgres_url)} ENCODING '{encoding}' TEMPLATE template0")
        return postgres_url

    return remake


def test_a_database_in_sql_ascii_holds_any_text(encoded):
    url = encoded("SQL_ASCII")
    open_checkpointer(url).save("é名", thread_id="é名")

    assert open_checkpointer(engine(url)).load(thread_id="é名") == "é名"
    with pytest.raises(StorageError, match=r"SQL_ASCII.*client_encoding=utf8"):
        open_checkpointer(engine(url, creator=lambda: psycopg.connect(url))).load()


def test_a_database_in_latin1_refuses_only_the_ids_that_it_cannot_hold(encoded):
    url = encoded("LATIN1")
    open_checkpointer(url).save("名", thread_id="é")

    assert open_checkpointer(url).load(thread_id="é") == "名"
    for target in (url, f"{url}?client_encoding=latin1"):
        with pytest.raises(StorageError, match="ENCODING 'UTF8'"):
            open_checkpointer(target).save(1, thread_id="名")


def test_a_worker_goes_on_when_its_connections_go_silent(postgres, postgres_url, proxy, tmp_path):
    write_app(tmp_path)
    with (tmp_path / "app.py").open("a") as app:
        app.write(f"from {postgres_silence.__package__} import postgres_silence as s\ns.QUIET_SECONDS = {QUIET}\n")
    agent, cli = desk_app.make(checkpointer=postgres_url), Cli(tmp_path)
    worker = cli.start("worker", "app.py", "--db", proxy.url)

    def listeners():
        query = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND query ~ 'LISTEN\\s'"
        return set(postgres.execute(query, postgres_url))

    try:
        before = processes.wait_until(listeners)
        proxy.silence()

        assert agent.runs.wait(agent.submit("hello").thread_id, timeout=20).status == "completed"
        processes.wait_until(lambda: listeners() - before, timeout=10)
        assert "has been silent" in cli.files[2].read_text()
        proxy.silence()
        worker.terminate()
        assert processes.finish(worker, 20) == 0
    finally:
        worker.kill()
