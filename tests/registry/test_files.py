import json
from pathlib import Path

import pytest

from agent_runtime.registry import DefinitionError, ToolRegistry

HANDLER = "def run(**args):\n    return args\n"
TOOL = {
    "name": "天气",
    "description": "Größe,\nzwei Zeilen",
    "params": [{"name": "city", "type": "string", "default": "北京"}],
    "handler": "code/echo.py:run",
    "approval": True,
}
SAMPLES = {
    "json": json.dumps(TOOL, ensure_ascii=False, indent=1),
    "yaml": "name: 天气\ndescription: |-\n  Größe,\n  zwei Zeilen\n"
    "params:\n- {name: city, type: string, default: 北京}\n"
    "handler: code/echo.py:run\napproval: yes\n",
    "toml": 'name = "天气"\ndescription = """Größe,\nzwei Zeilen"""\nhandler = "code/echo.py:run"\napproval = true\n'
    '[[params]]\nname = "city"\ntype = "string"\ndefault = "北京"\n',
    "py": f"tool = {TOOL!r}\n",
}


def write(files, folder="tools"):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


@pytest.mark.parametrize("suffix", SAMPLES)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("utf-32", "\r")],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(suffix, encoding, line_end):
    name = f"weather.{suffix.upper() if encoding == 'utf-16' else suffix}"
    write({name: SAMPLES[suffix].replace("\n", line_end).encode(encoding), "code/echo.py": HANDLER.encode(encoding)})

    tools = ToolRegistry(f"tools/{name}")

    assert (dict(tools), tools.call("天气")) == ({"天气": TOOL}, {"city": "北京"})


PYTHON = '''
from langchain_core.tools import BaseTool, tool
from agent_runtime.registry import Toolkit, ToolRegistry
from _shared import helper

SETTINGS = {"name": "not a tool"}
tools = ToolRegistry()

@tools.tool(approval=True)
def decorated(a: int): return a

@tool
def langchain_one(a: int):
    """Doc."""
    return a

@tool
def guarded():
    """Doc."""

guarded_tool = {"handler": guarded, "approval": True}
as_dict = {"name": "as_dict", "handler": helper}
listed = [{"name": "listed", "handler": helper}, as_dict]
hidden = {"name": "hidden", "handler": helper}
whole = Toolkit("kit", [{"name": "kept", "handler": helper}, hidden])
narrow = whole.only("kept")

class Search:
    name = "by_class"
    description = "Find a customer."
    parameters = [{"name": "since", "type": "date"}]
    role = "observer"
    def execute(self, since): return since.year

class Sub(BaseTool):
    name: str = "by_subclass"
    description: str = "Doc."
    def _run(self): return 1

def only_a_function(): pass
'''


def test_dropping_a_file_into_a_folder_is_all_it_takes():
    one = "{handler: echo.py:run}"
    tools = ToolRegistry(
        write(
            {
                "mixed.py": PYTHON,
                "importer.py": "from mixed import langchain_one",
                "_shared.py": "def helper(): return 1",
                "echo.py": HANDLER,
                "stem.yaml": "handler: echo:run",
                "many.yml": f"- {{name: first, handler: echo.py:run}}\n---\nsecond: {one}\nname: {one}",
                "deep/mcp.json": '{"tools": [{"name": "deep", "handler": "../echo.py:run"}], "nextCursor": null}',
                "kit.toml": 'guidelines = "Be kind."\n[tools.in_kit]\nhandler = "echo.py:run"',
                "agent.yaml": "model: openai:x\ntools: .",
                "empty.yaml": "# Nothing yet.",
                "README.md": "Notes.",
                ".draft.yaml": "{",
            }
        )
    )

    assert set(tools) == {
        *("decorated", "langchain_one", "guarded", "as_dict", "listed", "kept", "by_class", "by_subclass"),
        *("stem", "first", "second", "name", "deep", "in_kit"),
    }
    assert (tools.call("by_class", {"since": "2020-01-02"}), tools.describe("by_class")["role"]) == (2020, "observer")
    assert [tools.describe(name)["approval"] for name in ("decorated", "guarded")] == [True, True]
    assert [tools.describe(name)["toolkit"] for name in ("kept", "in_kit")] == ["kit", "kit"]
    assert set(ToolRegistry("tools/agent.yaml")) == set(tools)


@pytest.mark.parametrize(
    "use",
    [
        "tools = ToolRegistry([narrow(kit)])",
        "TOOLS = [narrow(kit)]",
        "small = narrow(kit)",
        "agent = Agent(ScriptedModel([]), [narrow(kit)])",
    ],
)
def test_a_tool_that_a_file_filters_out_is_not_loaded_from_the_toolkit_that_had_it(use):
    head = (
        "from agent_runtime import Agent\nfrom agent_runtime.testing import ScriptedModel\n"
        "from agent_runtime.registry import ToolRegistry, toolkits\n"
        "kit = toolkits.files('.')\nnarrow = lambda kit: kit.only('read_file')\n"
    )

    assert list(ToolRegistry(write({"a.py": head + use}))) == ["read_file"]


CLASSES = """
import abc, pydantic
class Base(abc.ABC):
    name = description = "base"
    @abc.abstractmethod
    def execute(self): ...
class Blank:
    name = description = ""
    def execute(self): ...
class Late(Blank):
    name = None
    def __init__(self): self.name, self.description = "late", "Set on the instance."
class Model(pydantic.BaseModel):
    name: str = "model"
    description: str = "A model."
    def execute(self): return 1
wrapped = {"type": "function", "function": {"name": "wrapped", "handler": lambda: 1}}
"""


def test_tool_classes_are_found_however_they_are_written_and_their_bases_are_not():
    assert set(ToolRegistry(write({"a.py": CLASSES}))) == {"late", "model", "wrapped"}
    with pytest.raises(DefinitionError, match="unknown key 'model'"):  # It is not passed over as a preset.
        ToolRegistry(write({"b.yaml": "handler: builtins:dict\nmodel: openai:x"}))


def test_every_broken_file_is_reported_with_its_line_and_nothing_changes():
    good = "handler: echo.py:run\n"
    files = {
        "a.yaml": f"- name: fine\n  {good}- name: a\n  {good}  aproval: true\n- name: a2\n  {good}  timeout: soon\n",
        "b.json": '{\n\n"name": b}',
        "c.toml": 'name = "c"\nhandler =',
        "d.py": "x = 1\nraise KeyError('boom')",
        "e.yaml": "name: e\napproval: true\napproval: false",
        "f.yaml": "name: f\nparams:\n\t- a",
        "g.yaml": b"name: g\ndescription: caf\xe9",
        "h.yaml": f"\nname: fine\ndescription: Another.\n{good}",
        "i.yaml": "name: i\n\nhandler: echo.py:rnu",
        "j.json": '{"name": "j",\n"approval": true, "approval": false}',
        "k.yaml": f"name: k\n{good}approval:",
        "l.yaml": "a: !!python/object/apply:print [1]",
        "m.py": "\nm = {'name': 'm', 'description': '', 'params': [], 'handlr': print}",
        "echo.py": HANDLER,
    }
    tools = ToolRegistry()

    with pytest.raises(DefinitionError) as caught:
        tools.load(write(files))

    expected = [
        ("a.yaml, line 5", "Did you mean 'approval'"),
        ("a.yaml, line 8", "'timeout'"),
        ("b.json, line 3", "not valid JSON"),
        ("c.toml, line 2", "not valid TOML"),
        ("d.py, line 2", "KeyError: 'boom'"),
        ("e.yaml, line 3", "twice"),
        ("f.yaml, line 3", "not tabs"),
        ("g.yaml, line 2", "as UTF-8"),
        ("h.yaml, line 2", "also defined in a.yaml"),
        ("i.yaml, line 3", "Did you mean 'run'"),
        ("j.json, line 2", "twice"),
        ("k.yaml, line 3", "true, false"),
        ("l.yaml, line 1", "not valid YAML"),
        ("m.py, line 2", "Did you mean 'handler'"),
    ]
    lines = str(caught.value).splitlines()
    assert [line.partition(":")[0] for line in lines] == [f"tools/{place}" for place, _ in expected]
    assert [said for line, (_, said) in zip(lines, expected, strict=True) if said not in line] == []
    assert len(tools) == 0


def test_loading_again_picks_up_edits_additions_and_removals():
    tools = ToolRegistry({"own": lambda: 0})
    tools.load(write({"a.yaml": "handler: h.py:run", "b.yaml": "handler: h.py:run", "h.py": "def run(): return 1"}))

    Path("tools/b.yaml").rename("tools/c.yaml")
    tools.load(write({"h.py": "def run(): return 2"}))
    assert (sorted(tools), tools.call("a")) == (["a", "c", "own"], 2)

    with pytest.raises(DefinitionError, match=r"own\.yaml, line 1.*already a tool"):
        tools.load(write({"own.yaml": "handler: h.py:run", "h.py": "def run(): return 3"}))
    assert tools.call("a") == 2


def test_yaml_keeps_text_as_text_and_merges_anchors():
    text = """
x-base: &base {handler: "builtins:dict", approval: on}
tools:
  t:
    <<: *base
    approval: off
    params:
      - {name: on, type: string, enum: [yes, no, 12:30, 007, 2024-01-02], default: no}
      - {name: flag, type: bool, default: yes}
      - {name: big, type: number, default: 1e3}
"""
    tools = ToolRegistry(write({"a.yaml": text}))

    assert tools.call("t") == {"on": "no", "flag": True, "big": 1000}
    assert (tools["t"]["params"][0]["enum"], tools["t"]["approval"]) == (
        ["yes", "no", "12:30", "007", "2024-01-02"],
        False,
    )


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.yaml", BOMB, "aliases written out"),
        ("a.yaml", "a: &a [*a]", "inside its own anchor"),
        ("a.yaml", "[" * 100_000, "nest"),
        ("a.json", "[" * 100_000, "too deeply"),
        ("a.toml", "a = " + "[" * 100_000, "too deeply"),
        ("a.json", " " * 50_000_001, "50,000,000 bytes"),
        ("a.json", "```json\n{}\n```", "code fence"),
        ("a.toml", "name =\xa0'a'", "no-break space"),
        ("a.json", '{"handler": "builtins:dict", "timeout": NaN}', "not nan"),
        ("a.json", "7", "must be a dict"),
        ("a.txt", "", "ends in one of"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_past_a_limit_or_not_data_is_refused(name, text, said):
    with pytest.raises(DefinitionError, match=f"^tools/{name}.*{said}"):
        ToolRegistry(f"{write({name: text})}/{name}")


def test_a_missing_path_is_an_error():
    with pytest.raises(DefinitionError, match="nowhere: there is no such file or folder"):
        ToolRegistry().load("nowhere")
