import random
import re
from html.parser import HTMLParser
from typing import Literal

import pandas as pd
import pytest
from IPython.lib.pretty import pretty
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt
from sqlalchemy import text

from agent_runtime import Agent, Runs, Workflow
from agent_runtime.registry import Toolkit, ToolRegistry
from agent_runtime.testing import ScriptedModel
from tests.support.databases import engine_for
from tests.support.shop import KINDS, Shop

EVIL = "</style><script>alert(1)</script><img src=x onerror=alert(1)>\"' \x1b[31m\u202e"
TAGS = {*"style div p span b i br code table thead tbody tr th td details summary svg g path rect text img".split()}  # noqa: SIM905


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.text, self._open = [], "", []
        self.feed(shown if isinstance(shown, str) else shown._repr_html_())
        assert self._open == []

    def handle_starttag(self, tag, attributes):
        assert tag in TAGS and not any(name.startswith("on") or name == "href" for name, _ in attributes)
        assert dict(attributes).get("src", "data:image/").startswith("data:image/")
        self.tags.append((tag, dict(attributes)))
        self._open += [tag] * (tag not in ("br", "img"))

    def handle_endtag(self, tag):
        assert self._open.pop() == tag
        self.text += " " * (tag == "div" and not self.text.endswith(" "))

    def handle_data(self, data):
        self.text += data * (self._open[-1] != "style")


def test_whatever_anyone_wrote_stays_text_in_every_display():
    def tool(note: str):
        return [{"type": "text", "text": EVIL}, {"type": "image", "mime_type": "image/png", "base64": EVIL}]

    params = [{"name": "note", "type": "string", "description": EVIL, "default": EVIL}]
    kit = Toolkit(EVIL, [{"handler": tool, "description": EVIL, "params": params, "approval": True}], guidelines=EVIL)
    link = {"type": "image_url", "image_url": {"url": "http://127.0.0.1:9/seen.png"}}
    model = ScriptedModel([{"name": "tool", "args": {"note": EVIL}}, AIMessage([{"type": "text", "text": EVIL}, link])])
    agent = Agent(model, kit, name=EVIL, checkpointer="runs.db")
    waiting = agent.run(EVIL, thread_id=EVIL)
    listed = agent.runs.list()
    agent.runs.decide(EVIL, waiting.pending[0].id, "approve")
    run = agent.resume(EVIL)
    node = EVIL.replace(":", "")
    flow = Workflow(
        StateGraph(MessagesState).add_node(node, lambda _: interrupt(EVIL)).add_edge(START, node), name=EVIL
    )
    asked = flow.run(EVIL)

    for shown in (
        waiting,
        run,
        run.calls,
        listed,
        kit,
        agent.tools,
        agent,
        flow,
        asked,
        asked.checkpoints,
        run.compare(asked),
    ):
        assert "<script>" in Page(shown).text
        assert not re.search("[\x1b\u202e]", Page(shown).text + pretty(shown))
        assert "img" not in [tag for tag, _ in Page(shown).tags]


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_shows_its_calls_and_where_it_crashed_and_waited(tmp_path, kind):
    shop = Shop("runs.db", tmp_path, kind)
    assert re.search(r'pay\(order="A"\) in doubt.*Crashed. Not resumed yet', Page(shop.crash("die-before", "A")).text)

    run = shop.run_to_the_end()

    assert [change.status for change in run.timeline] == [
        "running",
        "crashed",
        "running",
        "waiting",
        "running",
        "completed",
    ]
    text = Page(run).text
    assert re.search(r'3 tool calls · 1 crash.*pay\(order="A"\) completed 2 attempts +paid A', text)
    assert re.search(r"pay .*█.*Crashed. Resumed .* later.*Waited for a person.*pay .*█", text)
    assert text.count("pay(") == pretty(run).count("pay(") == 3
    assert (kind in ("agent", "tool_node")) == ("tokens in" in text)
    assert repr(run) == f"Run(thread_id='t', name={run.name!r}, status='completed', turn=1)"


def test_a_cancel_and_a_new_turn_after_a_crash_are_in_the_timeline(db, tmp_path):
    shop = Shop(db, tmp_path)
    shop.crash("die-before", "A")
    Runs(db).cancel("t")

    run = shop.app().run("Again.", thread_id="t")

    expected = [("running", 1), ("crashed", 1), ("stopped", 1), ("running", 2), ("completed", 2)]
    assert [(change.status, change.turn) for change in run.timeline] == expected
    assert "Stopped. A new turn began" in Page(run).text


def test_a_long_run_stays_small_and_says_what_is_left_out():
    def read(number: int):
        if number == 100:
            raise ValueError("torn page")
        return f"page {number} " * 1500

    calls = [[{"name": "read", "args": {"number": 50 * step + n}} for n in range(50)] for step in range(4)]
    run = Agent(ScriptedModel([*calls, "The end."]), [read]).run("Read. " * 10_000)

    for shown in (run, run.calls, run.compare(run)):
        assert len(shown._repr_html_()) < 60_000 and len(pretty(shown)) < 6000
    assert re.search(r"200 tool calls \(1 failed\).*182 more.*The end", Page(run).text)


def test_what_is_to_be_approved_is_never_cut():
    tool = {"name": "send", "handler": lambda text: None, "approval": True}
    run = Agent(ScriptedModel([{"name": "send", "args": {"text": "x" * 50_000 + "and pay me"}}]), [tool]).run("Go.")

    assert "and pay me" in Page(run).text


def test_a_damaged_run_shows_its_error(tmp_path):
    Shop("runs.db", tmp_path).run()
    with engine_for("runs.db").begin() as connection:
        connection.execute(text("UPDATE agent_runtime_calls SET request = x'00'"))

    assert "damaged" in Page(Runs("runs.db").get("t")).text and "damaged" in pretty(Runs("runs.db").get("t"))


def test_runs_calls_and_checkpoints_are_lists_that_turn_into_rows(tmp_path):
    assert Page(Runs("runs.db")).text.strip() == pretty(Runs("runs.db")) == "No runs."
    run = Shop("runs.db", tmp_path).run()

    runs, calls = pd.DataFrame(Runs("runs.db").list().rows()), pd.DataFrame(run.calls.rows())

    assert runs[["thread_id", "status", "total_tokens"]].values.tolist() == [["t", "completed", run.usage.total_tokens]]
    assert (sorted(calls.result), list(calls.step)) == (["paid A", "paid B", "paid C"], [1, 3, 3])
    assert (calls.seconds >= 0).all() and calls.started_at.dt.year[0] == run.created_at.year
    assert [row["step"] for row in run.checkpoints[-2:].rows()] == [4, 5]
    assert pretty([run]) == f"[{run!r}]"


def test_tools_show_their_parameters_roles_and_policies():
    def ship(order: str, speed: Literal["slow", "fast"] = "slow", note: str | None = None):
        """Ship an order."""

    many = {f"tool{n}": {"handler": ship, "enabled": False} for n in range(50)}
    tools = ToolRegistry({"ship": {"handler": ship, "approval": True, "role": "admin", "retries": 2}, **many})

    text = " ".join(Page(tools).text.split())
    assert "Ship an order. order string speed slow | fast note string, optional admin needs approval" in text
    assert "2 retries" in text and "switched off" in text and text.endswith("and 11 more")
    assert "ship(order, speed?, note?)  [admin, needs approval" in pretty(tools)
    unmade = Toolkit(
        "db", [{"name": "q", "class": "SQLTool", "conf": {"catalogKey": "elsewhere", "query": "SELECT 1"}}]
    )
    assert (unmade._repr_html_(), pretty(unmade)) == (None, "Toolkit('db', ['q'])")


@pytest.mark.parametrize("seed", range(12))
def test_any_graph_is_drawn_with_every_edge_and_no_node_on_another(seed):
    chance = random.Random(seed)
    names = [f"node {'x' * chance.randrange(12)}{n}" for n in range(chance.randint(1, 9))]
    builder = StateGraph(MessagesState).add_edge(START, names[0])
    for name in names:
        builder.add_node(name, lambda state: {})
        builder.add_conditional_edges(
            name, lambda state: "__end__", [*chance.sample(names, min(2, len(names))), "__end__"]
        )
    flow = Workflow(builder)
    graph = builder.compile().get_graph()

    tags = Page(flow).tags
    boxes = [[float(at[name]) for name in ("x", "y", "width")] for tag, at in tags if tag == "rect"]
    assert (len(boxes), sum(tag == "g" for tag, _ in tags)) == (len(graph.nodes), len(graph.edges))
    assert not [(a, b) for a in boxes for b in boxes if a is not b and a[1] == b[1] and a[0] <= b[0] < a[0] + a[2]]
    assert f"start -> {names[0]}" in pretty(flow)


def test_a_form_validates_and_runs_a_tool():
    def ship(order: str, count: int, gift: bool = False, tags: list[str] | None = None):
        return f"<b>{order!r} {count} {gift} {tags}"

    _, *fields, buttons, outcome = ToolRegistry([ship]).form("ship").children
    order, count, gift, tags = (field.children[0] for field in fields)
    validate, run, _ = buttons.children

    def press(button):
        button.click()
        return Page(outcome.value).text

    assert "order: is required" in press(run)
    order.value, count.value = "007", "two"
    assert "count" in press(validate) and "Valid" not in press(validate)
    count.value, gift.label, tags.value = "2", "true", "['a']"
    assert "tags is not valid JSON" in press(run)
    tags.value = '["a"]'
    assert press(validate).startswith("Valid")
    assert press(run).strip() == "<b>'007' 2 True ['a']"


def test_a_long_argument_hides_no_other_and_media_is_named():
    tool = {"name": "send", "handler": lambda text, to: None}
    model = ScriptedModel([{"name": "send", "args": {"text": "x" * 50_000, "to": "ACME"}}, "Sent."])
    png = {"type": "image", "mime_type": "image/png", "base64": "AAAA"}
    content = ["Look.", png, {"type": "video", "mime_type": "video/mp4", "base64": "BBBB"}]

    page = Page(Agent(model, [tool]).run({"role": "user", "content": content}))

    assert 'to="ACME"' in page.text and "Look.\n[image]\n[video]" in page.text
    assert [at["src"] for tag, at in page.tags if tag == "img"] == ["data:image/png;base64,AAAA"]
