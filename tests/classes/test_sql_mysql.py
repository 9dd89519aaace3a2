"""Reading from MySQL or MariaDB."""

import sqlite3

import pytest
from pymysql.constants import CLIENT
from sqlalchemy import create_engine

from agent_runtime.registry import DefinitionError, ToolError, ToolRegistry, toolkits


@pytest.fixture
def shop(mysql, mysql_url):
    for statement in (
        "CREATE TABLE orders (id int PRIMARY KEY, name text)",
        "INSERT INTO orders VALUES (1, 'tea'), (2, 'it''s; jam'), (3, 'oil')",
        "CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM orders; RETURN 1; END",
        "CREATE PROCEDURE clear() BEGIN COMMIT; SET SESSION TRANSACTION READ WRITE; DELETE FROM orders; COMMIT; END",
    ):
        mysql.execute(statement, mysql_url)
    return mysql_url


def select(target, query, parameters=None, **limits):
    return ToolRegistry(toolkits.sql(target, **limits)).call("sql_select", {"query": query, "parameters": parameters})


def tool(url, query, *params):
    conf = {"url": url, "query": query}
    return ToolRegistry([{"name": "q", "class": "SQLTool", "params": list(params), "conf": conf}])


@pytest.mark.parametrize(
    "connect_args",
    [
        {},
        {"autocommit": True, "client_flag": CLIENT.MULTI_STATEMENTS},
        {"sql_mode": "NO_BACKSLASH_ESCAPES,ANSI_QUOTES", "client_flag": CLIENT.MULTI_STATEMENTS},
    ],
)
def test_a_read_only_tool_changes_nothing(mysql, shop, connect_args):
    engine = create_engine(shop, connect_args=connect_args)
    file = f"'{mysql.folder}/out.txt'"
    for query in (
        "DROP TABLE orders",
        "TRUNCATE orders",
        "CREATE TABLE copy AS SELECT * FROM orders",
        "DELETE FROM orders",
        "WITH x AS (SELECT 1) DELETE FROM orders",
        "SELECT wipe()",
        "CALL clear()",
        "SET GLOBAL max_connections = 77",
        "SET STATEMENT tx_read_only = 0 FOR DROP TABLE orders",
        "/*! CALL clear() */",
        "/*M! SET STATEMENT tx_read_only = 0 FOR CREATE TABLE copy */ SELECT 1",
        f"SELECT 1 INTO OUTFILE {file}",
        f"SELECT 1.0into/**/dumpfile {file}",
        f"SELECT 1 /*!50000 INTO OUTFILE {file} */",
        f"SELECT 1--1 INTO OUTFILE {file}",
        f"SELECT 1 # it's\nINTO OUTFILE {file}",
        f"SELECT '\\'' INTO OUTFILE {file}",
        f"SELECT '\\' INTO OUTFILE {file} # '",
        "SELECT 1 # it's\n; CALL clear(); # '",
        "SELECT '\\''; CALL clear(); # '",
        "SELECT '\\'; CALL clear(); # '",
        "SELECT 1 AS $a$; CALL clear(); SELECT 1 AS $a$",
    ):
        try:
            answer = select(engine, query)
        except ToolError:
            continue
        [[value]] = [row.values() for row in answer["rows"]]
        assert value.startswith("'"), query  # Under this sql_mode, it is all one quoted text.
    with pytest.raises(ToolError, match="only reads"):
        tool(shop, "DROP TABLE orders").call("q")
    engine.dispose()

    assert mysql.execute("SHOW TABLES", shop) == [("orders",)]
    assert mysql.execute("SELECT count(*), @@max_connections = 77 FROM orders", shop) == [(3, 0)]
    assert not (mysql.folder / "out.txt").exists()


def test_queries_are_read_with_mysqls_own_quotes_and_comments(shop, monkeypatch):
    query = (
        "# What's :this; for?\n(SELECT id FROM orders WHERE name IN ('it\\'s; jam', 'into outfile :x') OR id = :id);"
    )
    assert select(shop.replace("+pymysql", ""), query, {"id": 1})["rows"] == [{"id": 1}, {"id": 2}]
    assert [row["Field"] for row in select(shop, "DESCRIBE orders")["rows"]] == ["id", "name"]
    assert ToolRegistry(toolkits.sql(shop)).call("sql_schema")["tables"]["orders"]["primary_key"] == ["id"]

    monkeypatch.setenv("SHOP", shop)
    query = "SELECT id FROM orders # isn't {{x}};\nWHERE name NOT IN ({{names}}) AND name <> 'it\\'s; jam' ORDER BY id"
    for url in (shop, "${SHOP}"):
        tools = tool(url, query, {"name": "names", "type": "list[str]"})
        assert tools.call("q", {"names": []})["rows"] == [{"id": 1}, {"id": 3}]
        assert tools.call("q", {"names": ["tea"]})["rows"] == [{"id": 3}]
    with pytest.raises(DefinitionError, match="one statement"):
        tool(shop, "SELECT 1--1; SELECT 2")
    with pytest.raises(ToolError, match="one statement"):
        tool("${SHOP}", "SELECT 1--1; SELECT 2").call("q")


def test_rows_and_time_are_limited(shop):
    huge = ", ".join(f"orders o{number}" for number in range(25))

    assert select(shop, f"SELECT 1 AS n FROM {huge}", max_rows=2) == {"rows": [{"n": 1}] * 2, "truncated": True}
    with pytest.raises(ToolError, match=r"time.* exceeded"):
        select(shop, f"SELECT sum(o0.id + o24.id) FROM {huge}", timeout=0.1)


@pytest.mark.parametrize("own_setting", ["SET SESSION TRANSACTION READ WRITE", "SET SESSION TRANSACTION READ ONLY"])
def test_a_users_pooled_connection_is_left_as_it_was(shop, own_setting):
    engine = create_engine(shop, pool_size=1, max_overflow=0, connect_args={"init_command": own_setting})

    def state():
        with engine.connect() as connection:
            variables = "SHOW VARIABLES WHERE variable_name RLIKE 'read_only|_time$|_timeout|_limit|autocommit'"
            return [connection.exec_driver_sql(query).all() for query in ("SELECT connection_id()", variables)]

    before = state()
    select(engine, "SELECT 1", max_rows=1)
    with pytest.raises(ToolError, match="READ ONLY"):
        select(engine, "SELECT wipe()")

    assert state() == before
    engine.dispose()


@pytest.mark.parametrize(("part", "name"), [("name", "unheard_of"), ("driver", "pysqlcipher")])
def test_read_only_is_refused_where_it_is_not_known_to_hold(part, name):
    sqlite3.connect("shop.db").close()
    engine = create_engine("sqlite:///shop.db")
    setattr(engine.dialect, part, name)

    with pytest.raises(ToolError, match=rf"not known to hold on .*{name}.*read_only: false"):
        select(engine, "SELECT 1")
    assert ToolRegistry(toolkits.sql(engine)).call("sql_write", {"query": "CREATE TABLE t (a)"})["rows_affected"] == 0
