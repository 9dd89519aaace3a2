from pathlib import Path

import pytest

from agent_runtime.registry import DefinitionError, ToolClass, ToolError, ToolRegistry

SOURCE = """
from agent_runtime.registry import ToolClass

class Greeter(ToolClass):
    read_only = True

    def run(self, args):
        return {"text": f"{self.setting('word')} {args['who']}"} if args["who"] else {"error": "Nobody is there."}
"""
TOOL = {"name": "t", "conf": {"word": "${WORD}"}, "params": [{"name": "who"}]}


@pytest.mark.parametrize("how", ["the class", "resources", "a file", "an entry point"])
def test_a_users_class_takes_a_few_lines(how, tmp_path, monkeypatch):
    Path("greeter_plugin.py").write_text(SOURCE)
    Path("greeter-1.dist-info").mkdir()
    Path("greeter-1.dist-info/METADATA").write_text("Name: greeter\nVersion: 1\n")
    Path("greeter-1.dist-info/entry_points.txt").write_text(
        "[agent_runtime.tool_classes]\nInstalled = greeter_plugin:Greeter\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("WORD", "Hello")
    from greeter_plugin import Greeter

    named = {
        "the class": Greeter,
        "resources": "Mine",
        "a file": "greeter_plugin.py:Greeter",
        "an entry point": "Installed",
    }
    tools = ToolRegistry([TOOL | {"class": named[how]}], resources={"Mine": Greeter})

    assert (tools.call("t", {"who": "you"}), tools.describe("t")["on_crash"]) == ({"text": "Hello you"}, "retry")
    with pytest.raises(ToolError, match=r"^Nobody is there\.$"):
        tools.call("t", {"who": ""})


def test_an_async_class_checks_its_conf_and_reports_an_error():
    class Remote(ToolClass):
        def check(self, parameters):
            if "word" not in self.conf:
                raise DefinitionError("it needs a word.")

        async def run(self, args):
            return {"error": {"code": 7}}

    with pytest.raises(ToolError, match='"code":7'):
        ToolRegistry([TOOL | {"class": Remote}]).call("t", {"who": 1})
    with pytest.raises(DefinitionError, match="Tool 't', key 'conf': it needs a word"):
        ToolRegistry([{"name": "t", "class": Remote}])


@pytest.mark.parametrize(
    ("named", "said"), [("SqlTol", "is not a tool class"), (dict, "subclass of"), (ToolClass, "run method")]
)
def test_what_is_not_a_tool_class_is_refused(named, said):
    with pytest.raises(DefinitionError, match=said):
        ToolRegistry([TOOL | {"class": named}])
