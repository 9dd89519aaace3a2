import os
from datetime import UTC, datetime
from pathlib import Path

import pytest

from agent_runtime.registry import DefinitionError, ToolError, ToolRegistry, toolkits
from agent_runtime.registry.toolkits import files_kit

TOOLS = ToolRegistry([toolkits.calendar(), toolkits.calculator()])
BERLIN = "Europe/Berlin"


def use(name, *values):
    """Arguments in the order of the tool's parameters."""
    return TOOLS.call(name, dict(zip(TOOLS.describe(name)["shown"]["parameters"]["properties"], values, strict=False)))


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (("get_timestamp", "1970-01-02", BERLIN), 82800),
        (("format_date", 86400, "%d %B %Y"), "02 January 1970"),
        (("format_date", "1990年5月1日"), "1990-05-01"),
        (("date_difference", "2024-03-30", "2024-04-01", "days", BERLIN), 2),
        (("date_difference", "2024-03-30", "2024-04-01", "hours", BERLIN), 47),
        (("date_difference", "2024-03-31", "2024-01-31", "months"), -2),
        (("date_difference", "2024-01-01", "2024-01-01T12:00Z"), 0.5),
        (("add_time", "2024-03-30T12:00", 1, "days", BERLIN), "2024-03-31T12:00:00+02:00"),
        (("add_time", "2024-03-30T12:00", 24, "hours", BERLIN), "2024-03-31T13:00:00+02:00"),
        (("add_time", "2024-03-30T02:30", 1, "days", BERLIN), "2024-03-31T03:30:00+02:00"),
        (("add_time", "2024-10-27T02:30", 1, "hours", BERLIN), "2024-10-27T02:30:00+01:00"),
        (("add_time", "2024-01-31", 1, "months"), "2024-02-29"),
        (("subtract_time", "2024-02-29", 1, "years"), "2023-02-28"),
        (("calculate_age", "2000-02-29", "2023-02-27"), 22),
        (("calculate_age", "2000-02-29", "2023-02-28"), 23),
        (("convert_timezone", "2024-07-01 09:00", "asia/shanghai", "America/New_York"), "2024-06-30T21:00:00-04:00"),
        (("convert_timezone", "2024-07-01T09:00", "UTC", "UTC-03:30"), "2024-07-01T05:30:00-03:30"),
        (("get_weekday", "2024-02-29"), "Thursday"),
        (("is_weekend", "2024-03-01T20:00Z", "Asia/Shanghai"), True),
        (("get_weekday", 20240115), "Monday"),
        (("is_leap_year", 1900), False),
        (("get_days_in_month", 2, 2000), 29),
        (("start_of_period", "2024-03-03", "week"), "2024-02-26T00:00:00+00:00"),
        (("start_of_period", "2024-06-30", "quarter"), "2024-04-01T00:00:00+00:00"),
        (("end_of_period", "2024-03-05", "month", BERLIN), "2024-03-31T23:59:59+02:00"),
        (("end_of_period", "2024-02-01", "year"), "2024-12-31T23:59:59+00:00"),
        (("get_week_number", "2021-01-03"), {"week": 53, "year": 2020}),
        (("compare_dates", "2024-10-27T02:45+02:00", "2024-10-27T02:15+01:00", BERLIN), "before"),
        (("is_date_in_range", "2024-01-31T18:00", "2024-01-01", "2024-01-31"), True),
        (("is_date_in_range", "2024-02-01", "2024-01-01", "2024-01-31"), False),
        (("sum", [0.1, 0.2]), 0.3),
        (("sum", ["12345678901234567890.1", 0.2]), "12345678901234567890.3"),
        (("subtract", 1, 0.9), 0.1),
        (("multiply", [1.1, 1.1, 100]), 121),
        (("divide", 0.3, 0.1), 3),
        (("divide", 1, 3), 1 / 3),
        (("power", 2, 100), 2**100),
        (("power", 1.1, 2), 1.21),
        (("power", 4, -0.5), 0.5),
        (("power", 1.0000001, 10**7), 2.7182816925449664),
        (("square_root", 2), 2**0.5),
        (("square_root", 0.01), 0.1),
        (("nth_root", -27, 3), -3),
        (("factorial", 20), 2432902008176640000),
        (("mean", [0.1, 0.2, 0.3]), 0.2),
        (("median", [4, 1, 2, 3]), 2.5),
        (("mode", [2, 1, 2.0, 1, 3]), [1, 2]),
        (("variance", [0.1, 0.2, 0.3]), 0.01),
        (("standard_deviation", [2, 4, 4, 4, 5, 5, 7, 9], False), 2),
    ],
    ids=str,
)
def test_the_right_value(call, expected):
    assert repr(use(*call)) == repr(expected)


def test_now_and_a_zones_facts():
    assert abs((datetime.fromisoformat(use("current_datetime", BERLIN)) - datetime.now(UTC)).total_seconds()) < 60
    assert list(use("get_timezone_info", BERLIN, "2024-07-01").values())[1:4] == ["CEST", "+02:00", True]
    assert (len(TOOLS), len(TOOLS.as_tools(role="observer"))) == (31, 31)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (("get_weekday", "01/02/2024"), "YYYY-MM-DD"),
        (("get_weekday", "2023-02-29"), "not a date"),
        (("get_weekday", "2024-01-01", "Europe/Berln"), "Did you mean 'Europe/Berlin'"),
        (("get_timestamp", "2024-03-31T02:30", BERLIN), "never happened"),
        (("add_time", "2024-01-01", 1e300, "days"), "years 1 to 9999"),
        (("add_time", "2024-01-01", 0.5, "months"), "whole"),
        (("format_date", "2024-01-01", "Y-m-d"), "strftime"),
        (("divide", 1, 0), "by zero"),
        (("square_root", -1), "no real answer"),
        (("power", 9, 9**99), "too large"),
        (("power", "1e999999999", 1), "too large"),
        (("multiply", [1e300] * 1000), "too large"),
        (("factorial", 10**9), "maximum"),
        (("variance", [1]), "two numbers"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_has_no_answer_is_refused(call, said):
    with pytest.raises(ToolError, match=said):
        use(*call)


@pytest.fixture
def files():
    Path("root/src").mkdir(parents=True)
    Path("root-too").mkdir()
    Path("root-too/secret.txt").write_text("secret")
    Path("root/src/a.py").write_bytes("\ufeffone\r\ntwo\r\ntwo\r\n".encode())
    Path("root/out").symlink_to("../root-too")
    Path("root/out.txt").symlink_to("../root-too/secret.txt")
    Path("root/dangling").symlink_to("../root-too/new.txt")
    return ToolRegistry(toolkits.files("root"))


def test_files_are_read_found_written_edited_and_deleted(files):
    files.call("write_file", {"path": "new/b.md", "content": "Two"})
    with pytest.raises(ToolError, match="2 times"):
        files.call("edit_file", {"path": "src/a.py", "old": "two", "new": "x"})
    files.call("edit_file", {"path": "src/a.py", "old": "one\ntwo", "new": "\\1\n2"})

    assert Path("root/src/a.py").read_bytes() == "\ufeff\\1\r\n2\r\ntwo\r\n".encode()
    assert files.call("read_file", {"path": "src/a.py", "first_line": 2, "lines": 1}) == "2\n"
    assert [files.call("glob_files", {"pattern": p})["files"] for p in ("**/*", "*.py", "src/[a-c].{py,md}")] == [
        ["new/b.md", "src/a.py"],
        [],
        ["src/a.py"],
    ]
    matches = files.call("grep_files", {"pattern": "^two$|secret", "ignore_case": True})["matches"]
    assert [(match["path"], match["line"]) for match in matches] == [("new/b.md", 1), ("src/a.py", 3)]
    files.call("delete_file", {"path": "new/b.md"})
    assert (os.listdir("root/new"), len(files.as_tools(role="observer"))) == ([], 3)


def test_a_heading_about_encoding_is_only_a_heading(files):
    Path("root/v.md").write_text("# Video encoding: H264\n")

    assert files.call("read_file", {"path": "v.md"}) == "# Video encoding: H264\n"


def test_no_path_or_link_leaves_the_root(files, tmp_path):
    uses = {
        "read_file": {},
        "write_file": {"content": "x"},
        "edit_file": {"old": "secret", "new": "x"},
        "delete_file": {},
    }
    for path in (
        "../root-too/secret.txt",
        str(tmp_path / "root-too/secret.txt"),
        "out/secret.txt",
        "out/../root-too/secret.txt",
        "out.txt",
        "dangling",
        "a\0",
    ):
        for name, args in uses.items():
            if name != "delete_file" or path not in ("out.txt", "dangling"):
                with pytest.raises(ToolError, match=r"outside the root|not a usable path"):
                    files.call(name, {"path": path, **args})
    os.link("root-too/secret.txt", "root/hard.txt")
    files.call("write_file", {"path": "hard.txt", "content": "x"})
    files.call("delete_file", {"path": "out.txt"})

    assert {path.name: path.read_text() for path in Path("root-too").iterdir()} == {"secret.txt": "secret"}


def test_a_runaway_pattern_is_given_up(files, monkeypatch):
    monkeypatch.setattr(files_kit, "GREP_SECONDS", 0.2)
    Path("root/long.txt").write_text("a" * 60 + "b")

    with pytest.raises(ToolError, match="simpler pattern"):
        files.call("grep_files", {"pattern": "^(a|aa)+\\1$"})


def test_a_file_asks_for_a_toolkit():
    Path("app/notes").mkdir(parents=True)
    Path("app/kits.yaml").write_text(
        "- {toolkit: files, root: notes, exclude: [delete_file], configure: {write_file: {approval: yes}}}\n"
        "- {toolkit: calculator, only: sum}\n"
    )

    tools = ToolRegistry("app")

    assert (len(tools), tools.describe("write_file")["approval"], tools.describe("sum")["toolkit"]) == (
        6,
        True,
        "calculator",
    )
    for entry, said in [
        ({"toolkit": "calender"}, "Did you mean 'calendar'"),
        ({"toolkit": "files"}, "'root'"),
        ({"toolkit": "files", "root": None}, "must be text"),
    ]:
        with pytest.raises(DefinitionError, match=said):
            ToolRegistry([entry])
