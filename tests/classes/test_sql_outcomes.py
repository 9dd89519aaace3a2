"""A write is reported as done, failed or in doubt, and the report is true."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import create_engine, event

from agent_runtime.registry import OutcomeUnknown, ToolError, ToolRegistry, toolkits
from agent_runtime.registry.classes.sql_connection import GRACE_SECONDS
from tests.support.ports import free_port
from tests.support.sql_proxy import Proxy

PAY = "INSERT INTO payments VALUES (7)"


class Bank:
    def __init__(self, request, kind):
        self.server, self.url = request.getfixturevalue(kind), request.getfixturevalue(f"{kind}_url")
        self.execute("CREATE TABLE payments (id int PRIMARY KEY)")

    def execute(self, sql):
        return self.server.execute(sql, self.url)

    def paid(self, table="payments"):
        return [row[0] for row in self.execute(f"SELECT id FROM {table} ORDER BY id")]


@pytest.fixture(params=["postgres", "mysql"])
def bank(request):
    return Bank(request, request.param)


@pytest.fixture
def mysql_bank(request):
    return Bank(request, "mysql")


@pytest.fixture
def postgres_bank(request):
    return Bank(request, "postgres")


@pytest.fixture
def pooled():
    engines = []

    def make(url, **options):
        engines.append(create_engine(url.replace("postgresql:", "postgresql+psycopg:"), **options))
        return engines[-1]

    yield make
    for engine in engines:
        engine.dispose()


def outcome(target, query=PAY, tool="sql_write", **limits):
    try:
        ToolRegistry(toolkits.sql(target, **limits)).call(tool, {"query": query})
    except OutcomeUnknown:
        return "in doubt"
    except ToolError:
        return "failed"
    return "done"


@pytest.mark.parametrize(("at", "said", "paid"), [("INSERT", "failed", []), ("COMMIT", "in doubt", [7])])
def test_a_lost_connection_is_in_doubt_only_once_the_commit_is_sent(bank, at, said, paid):
    with Proxy(bank.url, at) as proxy:
        assert (outcome(proxy.url), proxy.struck.is_set(), bank.paid()) == (said, True, paid)


def test_no_connection_and_a_refusal_are_plain_failures(bank, pooled):
    assert outcome(bank.url.replace(f":{bank.server.port}/", f":{free_port()}/")) == "failed"
    assert outcome(bank.url) == "done"
    for target in (bank.url, pooled(bank.url, isolation_level="AUTOCOMMIT")):
        for query in ("INSERT INTO payments VALUES (8), (7)", "CREATE TABLE payments (id int)", "DROP TABLE nothing"):
            assert outcome(target, query) == "failed", query
    assert (outcome(bank.url, "NONSENSE"), outcome(bank.url, "CALL nothing()"), bank.paid()) == (
        "failed",
        "failed",
        [7],
    )


def test_a_commit_that_postgres_refuses_is_a_plain_failure(postgres_bank):
    postgres_bank.execute("CREATE TABLE refunds (id int REFERENCES payments INITIALLY DEFERRED)")

    assert outcome(postgres_bank.url, "INSERT INTO refunds VALUES (1)") == "failed"


@pytest.mark.parametrize("options", [{"isolation_level": "AUTOCOMMIT"}, {"connect_args": {"autocommit": True}}])
def test_on_postgres_an_autocommit_engine_gets_a_transaction_and_keeps_its_setting(postgres_bank, pooled, options):
    with Proxy(postgres_bank.url, "INSERT") as proxy:
        engine = pooled(proxy.url, **options)
        assert (outcome(engine), postgres_bank.paid()) == ("failed", [])
        assert (outcome(engine), postgres_bank.paid()) == ("done", [7])
        with engine.connect() as connection:
            connection.exec_driver_sql("INSERT INTO payments VALUES (8)")
    assert postgres_bank.paid() == [7, 8]


def test_on_mysql_a_connection_lost_during_a_statement_that_commits_itself_is_in_doubt(mysql_bank, pooled):
    bank = mysql_bank
    with Proxy(bank.url, "INSERT") as proxy:
        assert (outcome(pooled(proxy.url, isolation_level="AUTOCOMMIT")), bank.paid()) == ("in doubt", [7])
    with Proxy(bank.url, "CREATE") as proxy:
        assert (outcome(proxy.url, "CREATE TABLE old (id int) ENGINE = MyISAM"), bank.paid("old")) == ("in doubt", [])
    with Proxy(bank.url, "INSERT") as proxy:
        assert (outcome(proxy.url, "INSERT INTO old VALUES (1)"), bank.paid("old")) == ("in doubt", [1])
    with Proxy(bank.server.new_database(), "INSERT") as proxy:
        query = f"INSERT INTO `{bank.url.rpartition('/')[2]}`.old VALUES (2)"
        assert (outcome(proxy.url, query), bank.paid("old")) == ("in doubt", [1, 2])


@pytest.mark.parametrize(
    ("steps", "said", "paid"),
    [
        ("COMMIT;", "in doubt", [7]),
        ("COMMIT; SELECT 1;", "in doubt", [7]),
        ("", "failed", []),
        ("SELECT 1;", "failed", []),
    ],
)
def test_a_procedure_that_fails_is_in_doubt_if_it_has_committed(mysql_bank, steps, said, paid):
    mysql_bank.execute(f"CREATE PROCEDURE pay() BEGIN {PAY}; {steps} SIGNAL SQLSTATE '45000'; END")

    assert (outcome(mysql_bank.url, "CALL pay()"), mysql_bank.paid()) == (said, paid)


@pytest.mark.parametrize("autocommit", [False, True])
def test_an_error_that_mysql_cannot_roll_back_is_in_doubt(mysql_bank, pooled, autocommit):
    bank, engine = mysql_bank, pooled(mysql_bank.url, connect_args={"autocommit": autocommit})
    bank.execute("CREATE TABLE old (id int PRIMARY KEY) ENGINE = MyISAM")

    assert (outcome(engine, "INSERT INTO old VALUES (1), (1)"), bank.paid("old")) == ("in doubt", [1])
    assert outcome(engine, "DROP TABLE old, nothing") == "in doubt"


def test_a_write_whose_clean_up_fails_is_done(bank, pooled):
    def fail(*_):
        raise RuntimeError("The pool is broken.")

    with Proxy(bank.url, "", after="COMMIT") as proxy:
        assert outcome(pooled(proxy.url)) == "done"
    engine = pooled(bank.url)
    event.listen(engine, "checkin", fail, once=True)

    assert (outcome(engine, "INSERT INTO payments VALUES (8)"), bank.paid()) == ("done", [7, 8])


def test_a_statement_that_mysql_has_committed_and_confirmed_is_done(mysql_bank, pooled):
    with Proxy(mysql_bank.url, "", after="INSERT") as proxy:
        assert (outcome(pooled(proxy.url, isolation_level="AUTOCOMMIT")), mysql_bank.paid()) == ("done", [7])
    with Proxy(mysql_bank.url, "", after="TRUNCATE") as proxy:
        assert (outcome(proxy.url, "TRUNCATE payments"), mysql_bank.paid()) == ("done", [])


def test_a_silent_server_ends_the_call_at_its_timeout(request, pooled):
    def call(bank, said, at, query, tool="sql_write", after="", is_pooled=False):
        with Proxy(bank.url, at, silent=True, after=after) as proxy:
            started = time.monotonic()
            target = pooled(proxy.url) if is_pooled else proxy.url
            assert outcome(target, query, tool, timeout=0.5) == said, (bank.url, at)
            assert time.monotonic() - started < GRACE_SECONDS + 5

    banks = [Bank(request, "postgres"), Bank(request, "mysql")]
    with ThreadPoolExecutor(12) as pool:  # Side by side, since each waits out the timeout.
        calls = []
        for bank in banks:
            calls += [
                pool.submit(call, bank, "failed", "", "INSERT INTO payments VALUES (1)"),
                pool.submit(call, bank, "failed", "", "INSERT INTO payments VALUES (2)", is_pooled=True),
                pool.submit(call, bank, "failed", "INSERT", "INSERT INTO payments VALUES (3)", is_pooled=True),
                pool.submit(call, bank, "in doubt", "COMMIT", "INSERT INTO payments VALUES (4)", is_pooled=True),
                pool.submit(call, bank, "done", "", "INSERT INTO payments VALUES (5)", after="COMMIT", is_pooled=True),
                pool.submit(call, bank, "failed", "payments", "SELECT * FROM payments", "sql_select"),
            ]
        for one in calls:
            one.result()

    assert [bank.paid() for bank in banks] == [[4, 5], [4, 5]]


@pytest.mark.parametrize("options", [{}, {"isolation_level": "AUTOCOMMIT"}])
def test_on_sqlite_a_write_that_fails_leaves_nothing(pooled, options):
    with closing(sqlite3.connect("bank.db", isolation_level=None)) as db:
        db.execute("CREATE TABLE payments (id int PRIMARY KEY)")
        engine = pooled("sqlite:///bank.db", connect_args={"timeout": 0}, **options)

        assert outcome(engine, "WITH x AS (SELECT 1) INSERT OR FAIL INTO payments VALUES (1), (1)") == "failed"
        assert outcome(engine, "INSERT INTO payments VALUES (2) RETURNING CAST(x'ff' AS text)") == "failed"
        db.executescript("BEGIN; SELECT * FROM payments;")  # A reader, for whom the commit cannot wait.
        assert outcome(engine, "INSERT INTO payments VALUES (3)") == "failed"
        db.execute("COMMIT")
        assert (outcome(engine), db.execute("SELECT id FROM payments").fetchall()) == ("done", [(7,)])
