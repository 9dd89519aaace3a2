"""Each example, through the command, against loopback stand-ins."""

import json

import pytest

from tests.support.openai_server import call, calls
from tests.support.processes import ROOT


def use(name, **args):
    return calls(call(name, json.dumps(args)))


@pytest.fixture
def run(cli, server, web, monkeypatch):
    settings = {"OPENAI_API_KEY": "any", "OPENAI_BASE_URL": server.url, "SHOP_TOKEN": "shop-token"}
    for name, value in (settings | dict.fromkeys(("GEOCODING_URL", "FORECAST_URL", "SHOP_URL"), web.url)).items():
        monkeypatch.setenv(name, value)

    def run(example, *words, verb="run"):
        done = cli(verb, ROOT / "examples" / example, *words, "--json")
        assert done.code in (0, 3), done.err
        return json.loads(done.out)

    return run


def results(run):
    return [made["result"] if made["status"] == "completed" else made["status"] for made in run["calls"]]


def test_blog_ideas(run, server):
    server.script = [use("blog_ideas", topic="sourdough"), "Rise and shine", "Here you are."]

    assert results(run("blog_ideas.py", "Ideas?")) == ["Rise and shine"]
    assert server.requests[1]["messages"][0]["content"].startswith("Suggest 3 titles for blog posts about sourdough")


def test_weather(run, server, web):
    server.script = [
        use("find_city", city="São Paulo"),
        use("current_weather", latitude=-23.5, longitude=-46.6),
        "Dry.",
    ]

    assert run("weather.py", "Rain?")["output"] == "Dry."
    assert [request.path for request in web.requests] == [
        "/v1/search?name=S%C3%A3o+Paulo&count=1",
        "/v1/forecast?latitude=-23.5&longitude=-46.6&current=temperature_2m%2Cprecipitation",
    ]


@pytest.mark.parametrize(("role", "limit"), [("observer", 500), ("admin", 7)])
def test_customer_search(run, server, role, limit):
    server.script = [use("set_credit_limit", id=1, limit=7), use("search_customers", city="Lyon"), "Done."]

    found = results(run("customer_search/app.py", "Go", "--role", role))[1]

    assert found["rows"] == [{"id": 1, "name": "Sample Bakery", "city": "Lyon", "credit_limit": limit}]


def test_chinese_calendar(run, server):
    server.script = [
        use("weather", 城市="北京"),
        use("is_weekend", date="2024-05-04"),
        use("calculate_age", birthdate="1990-05-01", reference_date="2024-05-04"),
        use("get_weekday", date="2024-05-04"),
        "晴天，是周末，您34岁。",
    ]

    assert results(run("chinese_calendar.py", "北京天气怎么样？")) == ["晴，18°C", True, 34, "failed"]
    assert "get_weekday" not in json.dumps(server.requests[0])


def test_support(run, cli, server, web):
    server.script = [
        use("get_order", order="7"),
        use("policy", query="damaged"),
        "In full.",
        use("refund", order="7", amount=40),
        "Refunded.",
    ]

    waiting = run("support/support.yaml", "Order 7 came damaged.", "--thread", "t")
    assert ("within 30 days" in str(results(waiting)[1]), len(web.requests)) == (True, 1)
    cli("decide", "t", waiting["pending"][0]["id"], "approve")

    assert run("support/support.yaml", "t", verb="resume")["output"] == "Refunded."
    paid = web.requests[1]
    assert (paid.path, json.loads(paid.body), paid.headers["Authorization"]) == (
        "/orders/7/refunds",
        {"amount": 40},
        "Bearer shop-token",
    )
