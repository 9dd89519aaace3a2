from pathlib import Path

import pytest
from sqlalchemy import text

from agent_runtime.registry import DefinitionError, ToolError, ToolRegistry, toolkits
from tests.support.databases import engine_for


@pytest.fixture
def shop(db):
    blob = "bytea" if "://" in db else "blob"
    with engine_for(db).begin() as connection:
        connection.execute(
            text(f"CREATE TABLE orders (id int PRIMARY KEY, name text, total numeric(8, 2), day date, raw {blob})")
        )
        connection.execute(text("CREATE TABLE lines (order_id int REFERENCES orders (id))"))
        connection.execute(text("CREATE INDEX by_name ON orders (name)"))
        rows = [
            {"id": n, "name": name, "raw": raw}
            for n, (name, raw) in enumerate([("tea", b"ok"), ("o'clock", b"\xff\0"), ("jam", None)])
        ]
        connection.execute(text("INSERT INTO orders VALUES (:id, :name, 1.25, '2024-02-29', :raw)"), rows)
    return db


def tool(db, query, params=(), **conf):
    listed = [{"name": name, "type": kind, "required": False} for name, kind in dict(params).items()]
    definition = {
        "name": "q",
        "class": "SQLTool",
        "params": listed,
        "conf": {"query": query, "catalogKey": "shop", **conf},
    }
    return ToolRegistry([definition], resources={"shop": db})


def ids(tools, **args):
    return [row["id"] for row in tools.call("q", args)["rows"]]


def count(db):
    with engine_for(db).connect() as connection:
        return connection.scalar(text("SELECT count(*) FROM orders"))


def test_placeholders_are_bound_and_never_pasted(shop):
    query = (
        "SELECT id FROM orders -- by {{nothing}}\n"
        "WHERE ({{n}} IS NULL OR name = {{n}}) AND name NOT LIKE ':x%;' ORDER BY id;"
    )
    tools = tool(shop, query, {"n": "str"})

    assert [ids(tools, n="o'clock"), ids(tools, n="' OR 1=1 --"), ids(tools, n="{{n}} :p0"), ids(tools)] == [
        [1],
        [],
        [],
        [0, 1, 2],
    ]
    assert tools.describe("q")["on_crash"] == "retry"


def test_lists_and_dates_are_bound_too(shop):
    inside = tool(
        shop,
        "SELECT id FROM orders WHERE name IN ({{names}}) AND day = {{day}} ORDER BY id",
        {"names": "list[str]", "day": "date"},
    )
    outside = tool(
        shop,
        "SELECT id FROM orders WHERE name NOT IN ( {{names}} ) AND day = {{day}} ORDER BY id",
        {"names": "list", "day": "str"},
    )

    assert [ids(inside, names=names, day="2024-02-29") for names in (["tea", "jam"], [])] == [[0, 2], []]
    assert [ids(outside, names=names, day="2024-02-29") for names in (["tea", "jam"], [])] == [[1], [0, 1, 2]]


def test_a_list_beside_other_values_a_time_and_a_quoted_colon(shop):
    assert ids(tool(shop, "SELECT id FROM orders WHERE id NOT IN (0, {{ids}})", {"ids": "list[int]"}), ids=[2, 9]) == [
        1
    ]
    at_nine = tool(
        shop,
        "SELECT 1 AS id WHERE {{at}} = '2024-01-01 09:00:00" + ("+00'" if "://" in shop else "'"),
        {"at": "datetime"},
    )
    assert ids(at_nine, at="2024-01-01T10:00:00+01:00") == [1]
    tools = ToolRegistry(toolkits.sql(shop))
    query = "WITH x AS (SELECT 1) UPDATE orders SET name = '{\"a\":1}'"
    assert tools.call("sql_write", {"query": query})["rows_affected"] == 3


def test_values_come_back_readable_and_a_cut_is_flagged(shop):
    result = tool(
        shop, "SELECT total, day, raw, id, id FROM orders ORDER BY 4", maxRows="2", isRowLimitEnabled=True
    ).call("q")

    total = "1.25" if "://" in shop else 1.25
    assert result == {
        "rows": [
            {"total": total, "day": "2024-02-29", "raw": raw, "id": n, "id_2": n}
            for n, raw in enumerate(["ok", "0xff00"])
        ],
        "truncated": True,
    }
    assert tool(shop, "SELECT id FROM orders", maxRows=3).call("q")["truncated"] is False


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


def test_rows_and_time_are_limited(shop):
    assert len(tool(shop, ENDLESS.format("i")).call("q")["rows"]) == 1000
    with pytest.raises(ToolError, match="timeout"):
        tool(shop, ENDLESS.format("count(*)"), timeout=0.1).call("q")


def test_the_database_itself_keeps_a_read_only_tool_from_writing(shop):
    tools = ToolRegistry(toolkits.sql(shop))
    if "://" in shop:
        with engine_for(shop).begin() as connection:
            connection.execute(text("CREATE FUNCTION wipe() RETURNS void AS 'DELETE FROM orders' LANGUAGE sql"))
    writes = [
        "DELETE FROM orders",
        "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone",
        "WITH x AS (SELECT 1) DELETE FROM orders",
        "SELECT 1; COMMIT; DELETE FROM orders",
        "SELECT wipe()",
        "SELECT set_config('transaction_read_only', 'off', true), wipe()",
        "DROP TABLE lines",
        "PRAGMA journal_mode = WAL",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'copy.db'",
    ]
    for query in writes:
        with pytest.raises(ToolError):
            tools.call("sql_select", {"query": query})

    assert (count(shop), list(Path().glob("[oc]*.db"))) == (3, [])
    assert tools.call("sql_select", {"query": "SELECT 'DELETE; DROP' AS word"})["rows"] == [{"word": "DELETE; DROP"}]


def test_a_tool_that_says_so_writes(shop):
    tools = tool(engine_for(shop), "DELETE FROM orders WHERE id < {{id}} RETURNING id", {"id": "int"}, read_only=False)

    assert (tools.call("q", {"id": 2})["rows_affected"], count(shop), tools.describe("q")["on_crash"]) == (2, 1, "ask")


def test_the_toolkit_describes_selects_and_writes_with_approval(shop):
    tools = ToolRegistry(toolkits.sql(shop))
    orders, lines = (tools.call("sql_schema")["tables"][name] for name in ("orders", "lines"))
    select = {
        "query": "SELECT name FROM orders WHERE id IN :ids AND day = :day",
        "parameters": {"ids": [0], "day": "2024-02-29"},
    }

    assert (orders["primary_key"], orders["indexes"][0]["columns"], lines["foreign_keys"][0]["table"]) == (
        ["id"],
        ["name"],
        "orders",
    )
    assert tools.call("sql_select", select)["rows"] == [{"name": "tea"}]
    assert (
        tools.call("sql_write", {"query": "DELETE FROM orders WHERE id = :id", "parameters": {"id": 0}})[
            "rows_affected"
        ]
        == 1
    )
    assert [(tools.describe(n)["role"], tools.describe(n)["approval"]) for n in tools] == [("observer", False)] * 2 + [
        ("operator", True)
    ]


def test_schema_key_picks_a_postgres_schema(postgres, postgres_url):
    postgres.execute('CREATE SCHEMA "Sales"; CREATE TABLE "Sales".t AS SELECT 7 AS id', postgres_url)

    assert ids(
        tool(postgres_url, "SELECT id::int FROM t WHERE id = {{id}}::int", {"id": "str"}, schemaKey="Sales"), id="7"
    ) == [7]


def test_a_file_finds_its_database_from_its_own_folder_and_a_missing_one_is_not_made(tmp_path):
    (tmp_path / "app").mkdir()
    Path("app/t.yaml").write_text(
        "resources: {shop: 'sqlite:///shop.db'}\n"
        """tools: {q: {class: SQLTool, conf: {catalogKey: shop, query: "SELECT value AS id FROM json_each('[1]')"}}}"""
    )
    tools = ToolRegistry("app/t.yaml")

    with pytest.raises(ToolError, match=r"app/shop\.db does not exist"):
        tools.call("q")
    Path("app/shop.db").touch()
    assert ids(tools) == [1]


@pytest.mark.parametrize(
    ("query", "conf", "said"),
    [
        ("SELECT {{nme}}", {}, "placeholder for 'nme'"),
        ("SELECT '%{{name}}%'", {}, "inside quotes"),
        ("SELECT 1; SELECT 2", {}, "one statement"),
        ("SELECT 1", {"catalogKey": "other"}, "'other' is not known.*resources"),
        ("SELECT 1", {"url": "sqlite://"}, "either"),
        ("SELECT 1", {"maxRows": 0}, "above 0"),
        ("SELECT 1", {"readonly": False}, "Did you mean 'read_only'"),
    ],
)
def test_conf_is_checked_at_registration(query, conf, said):
    with pytest.raises(DefinitionError, match=said):
        tool("sqlite://", query, {"name": "str"}, **conf)
