import base64
import datetime
import importlib
import sys
from pathlib import Path

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from agent_runtime import Agent
from agent_runtime.registry import DefinitionError, ToolError, ToolRegistry, toolkits
from agent_runtime.testing import ScriptedModel
from tests.support.databases import readable

ROLES = {
    "observer": {"list_variables", "list_dataframes", "read_rows", "read_widgets", "see_figure"},
    "operator": {"set_variable", "set_widget", "evaluate", "run_code"},
    "developer": {"list_members", "show_source", "last_traceback", "project_structure", "reload_module"},
    "admin": {"delete_variables", "list_tools"},
}


def on(**namespace):
    return ToolRegistry(toolkits.workspace(namespace)), namespace


@pytest.mark.parametrize("role", ROLES)
def test_each_role_has_its_own_tools_and_those_below(role):
    allowed = set().union(*list(ROLES.values())[: list(ROLES).index(role) + 1])

    assert {tool.name for tool in on()[0].as_tools(role=role)} == allowed


def test_code_runs_only_for_an_operator_and_only_once_approved():
    tools, namespace = on(total=1)
    script = [{"name": "run_code", "args": {"code": "total += 1\nprint('added')\ntotal"}}, "Done."]
    agent = Agent(ScriptedModel(script), tools)

    assert "needs the role operator" in agent.run("Add.", role="observer").calls[0].error
    run = agent.run("Add.")
    assert (run.status, namespace["total"], tools.describe("evaluate")["approval"]) == ("waiting", 1, True)
    agent.runs.decide(run.thread_id, run.pending[0].id, "approve")

    assert (agent.resume(run.thread_id).calls[0].result, namespace["total"]) == ("added\n2", 2)


def test_variables_are_listed_without_code_or_secrets():
    hidden = {
        "OPENAI_API_KEY": "hunter2",
        "db": "postgresql://me:hunter2@host/x",
        "config": {"k": "hunter2"},
        "_own": "hunter2",
    }
    tools, _ = on(
        pd=pd,
        on=on,
        rate=np.float64(0.5),
        monkey="m" * 999,
        grid=np.zeros((2, 3)),
        huge=10**9999,
        **hidden,
        box=widgets.Password("hunter2"),
    )
    calls = [{"name": "list_variables", "args": {}}, {"name": "read_widgets", "args": {}}]

    run = Agent(ScriptedModel([calls, "Done."]), tools, checkpointer="runs.db").run("Look.", role="observer")

    assert [call.status for call in run.calls] == ["completed"] * 2 and b"hunter2" not in readable("runs.db")
    found = {one.pop("name"): one for one in tools.call("list_variables")["variables"]}
    assert list(found) == ["rate", "monkey", "grid", "huge", "OPENAI_API_KEY", "db", "config", "box"]
    assert (found["rate"]["value"], found["grid"]["shape"], found["config"]["length"]) == (0.5, [2, 3], 1)
    assert found["monkey"]["value"].endswith("(999 characters)")


def test_rows_come_back_as_plain_data():
    frame = pd.DataFrame(
        {
            "n": [1, 2**60, 3],
            "x": [0.5, np.nan, np.inf],
            7: pd.to_datetime(["2024-01-02", None, "2024-03-04"]),
            "tags": [["a"], None, b"\xff"],
        },
        index=pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
    )
    users = pd.DataFrame({"order_key": [7], "accessToken": ["x"], "home": ["postgres://u:p@h/d"]})
    assert on(users=users)[0].call("read_rows", {"name": "users"})["rows"] == [[7, "(hidden)", "(hidden)"]]
    tools, _ = on(frame=frame, series=frame["n"], other=1)

    page = tools.call("read_rows", {"name": "frame", "limit": 2})

    assert page["rows"] == [[1, 0.5, "2024-01-02T00:00:00", ["a"]], [2**60, None, None, None]]
    assert (page["columns"], page["index"], page["total_rows"]) == (["n", "x", "7", "tags"], [["a", 1], ["a", 2]], 3)
    assert tools.call("read_rows", {"name": "frame", "start": 2, "columns": ["tags", "x"]})["rows"] == [
        ["(1 bytes)", "Infinity"]
    ]
    assert tools.call("read_rows", {"name": "series", "start": 9})["rows"] == []
    assert [(one["name"], one["rows"], one["columns"]["n"]) for one in tools.call("list_dataframes")] == [
        ("frame", 3, "int64")
    ]
    for args, said in [
        ({"name": "fram"}, "Did you mean 'frame'"),
        ({"name": "frame.head()"}, "no variable"),
        ({"name": "other"}, "not a DataFrame"),
        ({"name": "frame", "columns": ["y"]}, "no column 'y'"),
    ]:
        with pytest.raises(ToolError, match=said):
            tools.call("read_rows", args)


def test_widgets_are_read_and_set_as_their_user_could():
    slider, seen = widgets.IntSlider(3, max=10, description="Size"), []
    slider.observe(lambda change: seen.append(change.new), "value")
    pick, day = widgets.SelectMultiple(options=[("One", 1), ("Two", 2)]), widgets.DatePicker()
    tools, _ = on(
        form=widgets.VBox([slider, pick, widgets.Text(disabled=True), widgets.HTML("x")]), slider=slider, day=day
    )

    assert tools.call("set_widget", {"name": "slider", "value": 99}) == {"value": 10, "min": 0, "max": 10}
    tools.call("set_widget", {"name": "form[1]", "value": [2]})
    tools.call("set_widget", {"name": "day", "value": "2024-02-29"})

    assert (seen, pick.value, day.value) == ([10], (2,), datetime.date(2024, 2, 29))
    values = {one["name"]: one["value"] for one in tools.call("read_widgets")}
    assert values == {"slider": 10, "day": "2024-02-29", "form[1]": [2], "form[2]": "", "form[3]": "x"}
    for name, said in {
        "form[1]": "not one of its options",
        "form[2]": "disabled",
        "form[3]": "only shows",
        "slider": "int",
    }.items():
        with pytest.raises(ToolError, match=said):
            tools.call("set_widget", {"name": name, "value": "big"})


def test_a_figure_comes_as_an_image_and_in_words():
    tools, namespace = on()
    with pytest.raises(ToolError, match="No figure"):
        tools.call("see_figure")
    namespace["axes"] = Figure(figsize=(40, 4)).subplots()
    namespace["axes"].plot([1, 2, 3])
    namespace["axes"].set_title("Sales")

    words, image = tools.call("see_figure")

    png = base64.b64decode(image["base64"])
    assert "title 'Sales'" in words["text"] and "a line of 3 points" in words["text"]
    assert png.startswith(b"\x89PNG") and int.from_bytes(png[16:20]) <= 900


def test_variables_are_set_and_deleted_whole_or_not_at_all():
    tools, namespace = on(a=1, b=2, on=on)

    tools.call("set_variable", {"name": "c", "value": {"k": [1]}})
    for name in ("on", "__builtins__", "a.b", "class"):
        with pytest.raises(ToolError):
            tools.call("set_variable", {"name": name, "value": 0})
    with pytest.raises(ToolError, match="no variable 'z'"):
        tools.call("delete_variables", {"names": ["a", "z"]})
    tools.call("delete_variables", {"names": ["b"]})

    assert namespace == {"a": 1, "on": on, "c": {"k": [1]}}


def test_an_error_in_code_is_a_result_with_what_was_printed_and_its_traceback(monkeypatch):
    monkeypatch.delattr(sys, "last_value", raising=False)
    tools, _ = on(rate=2)
    assert tools.call("last_traceback") == "No error has happened."
    tools.call("run_code", {"code": "def half(n):\n    return rate / n"})

    with pytest.raises(ToolError, match=r"(?s)^before.*return rate / n.*ZeroDivisionError") as caught:
        tools.call("run_code", {"code": "print('before')\nhalf(0)"})

    assert "workspace_code" not in str(caught.value) and "ZeroDivisionError" in tools.call("last_traceback")
    assert tools.call("evaluate", {"expression": " [half(n) for n in (1, 2)]"}) == "[2.0, 1.0]"
    assert tools.call("show_source", {"name": "half"}).startswith("def half")
    for tool, args, said in [
        ("evaluate", {"expression": "x = 1"}, "SyntaxError"),
        ("run_code", {"code": "raise SystemExit"}, "SystemExit"),
    ]:
        with pytest.raises(ToolError, match=said):
            tools.call(tool, args)


def test_a_developer_looks_at_the_project_and_reloads_a_module(tmp_path, monkeypatch):
    source = "class Cart:\n    size = {}\n    def add(self, item): ...\n    boom = property(lambda self: 1 / 0)\n"
    Path("cart_rules.py").write_text(source.format(1))
    for name in ("data/deep/er/file", ".git/config", "env/pyvenv.cfg"):
        Path(name).parent.mkdir(parents=True)
        Path(name).touch()
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("cart_rules")
    tools, _ = on(rules=module, cart=module.Cart())

    members = tools.call("list_members", {"name": "cart"})["members"]
    Path("cart_rules.py").write_text(source.format(2))
    tools.call("reload_module", {"name": "cart_rules"})

    assert [(one["name"], one["type"]) for one in members] == [
        ("add", "function"),
        ("boom", "property"),
        ("size", "int"),
    ]
    assert module.Cart.size == 2 and "size = 2" in tools.call("show_source", {"name": "rules.Cart"})
    assert tools.call("project_structure", {"depth": 2})["paths"] == ["cart_rules.py", "data/", "data/deep/"]
    for name in ("json", "sys", "cart"):
        with pytest.raises(ToolError, match="not a module from the project"):
            tools.call("reload_module", {"name": name})
    del sys.modules["cart_rules"]


def test_an_admin_lists_all_of_the_agents_tools():
    tools = [toolkits.workspace({}).only("list_tools"), {"name": "off", "handler": lambda: 1, "enabled": False}]

    run = Agent(ScriptedModel([{"name": "list_tools"}, "Done."]), tools, role="admin").run("Which?")

    assert [(one["name"], one["enabled"]) for one in run.calls[0].result] == [("list_tools", True), ("off", False)]
    assert len(on()[0].call("list_tools")) == 16
    with pytest.raises(DefinitionError, match="must be a dict"):
        toolkits.workspace(sys)
