"""The package as a user gets it: built, with no extras, and on any platform."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.processes import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

WITHOUT_EXTRAS = """
import contextlib, io, json, os, pathlib, sys
from agent_runtime import Agent
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.cli.main import main
from agent_runtime.registry import ToolRegistry
from agent_runtime.testing import ScriptedModel

postgres, collector, with_postgres = f"postgresql:///none?host={os.getcwd()}", *sys.argv[1:]
shown = io.StringIO()
pathlib.Path("app.py").write_text(
    "from agent_runtime import Agent, testing; agent = Agent(testing.ScriptedModel(['Hello.']))"
)

def command(*words, **variables):
    os.environ.update(variables)
    sys.argv = ["agent-runtime", *words]
    before = shown.tell()
    with contextlib.redirect_stderr(shown), contextlib.suppress(SystemExit):
        main()
    return shown.getvalue()[before:]

def said(act):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return act()
    except Exception as error:
        return str(error)

def tools(kind, **conf):
    return ToolRegistry([{"name": "t", "description": "d", "class": kind, "conf": conf}])

uses = [
    ("postgres", lambda: open_checkpointer(postgres)),
    ("postgres", lambda: tools("SQLTool", url=postgres, query="select 1").call("t", {})),
    ("encryption", lambda: open_checkpointer("runs.db", encryption_key="k" * 44).save({})),
    ("mcp", lambda: tools("MCPTool", command="none").call("t", {})),
    ("mcp", lambda: command("mcp", "app.py")),
    ("rag", lambda: tools("RAGTool", knowledgeBase=".", embeddings="fastembed:none")),
    ("notebooks", lambda: tools("SQLTool", url="sqlite://", query="select 1").form("t")),
    ("store", lambda: Agent(ScriptedModel([]), store="memory.db")),
    ("server", lambda: command("serve", "app.py")),
    ("otel", lambda: command("run", "app.py", "Hi", OTEL_EXPORTER_OTLP_ENDPOINT=collector)),
    ("workers", lambda: command("worker", "app.py", "--db", postgres)),
    ("workers", lambda: sys.path.append(with_postgres) or command("worker", "app.py", "--db", postgres)),
]
print(json.dumps([(extra, " ".join(str(said(act)).split())) for extra, act in uses]))
"""

WITHOUT_POSIX = """
import importlib, os, signal, sys

names = sys.argv[1:]
for name in names:  # Other people's libraries have their own ways round, which go by the real platform.
    importlib.import_module(name)
for name in [name for name in sys.modules if name.partition(".")[0] == "agent_runtime"]:
    del sys.modules[name]
sys.modules |= dict.fromkeys(["fcntl", "grp", "posix", "pty", "pwd", "resource", "termios", "tty"])
for name in ["fork", "register_at_fork", "getuid", "geteuid", "uname", "setsid", "killpg", "O_NOFOLLOW", "O_NONBLOCK"]:
    delattr(os, name)
for name in ["SIGKILL", "SIGSTOP", "SIGHUP", "SIGALRM", "SIGPIPE", "SIGUSR1", "pthread_kill", "setitimer"]:
    delattr(signal, name)
print(len([importlib.import_module(name) for name in names]))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the built package, and links to what it requires without extras."""
    source, site = tmp_path_factory.mktemp("build") / "source", tmp_path_factory.mktemp("site")
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    )
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, source], check=True)
    return _linked(PROJECT["dependencies"], site)


def _linked(requirements, site):
    required = _with_theirs(requirements, set())
    for top in {file.parts[0] for name, _ in required for file in metadata.files(name)} - {"..", "__pycache__"}:
        (site / top).symlink_to(Path(sysconfig.get_path("purelib"), top))
    return site


def _with_theirs(requirements, found, extra=""):
    for wanted in map(Requirement, requirements):
        if wanted.marker is None or wanted.marker.evaluate({"extra": extra}):
            for part in {(wanted.name, part) for part in ("", *wanted.extras)} - found:
                found.add(part)
                _with_theirs(metadata.requires(wanted.name) or (), found, part[1])
    return found


def _python(site, *words, **variables):
    """-S leaves out the virtual environment, so only `site` and the current folder can be imported from."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), os.getcwd()])} | variables
    done = subprocess.run([sys.executable, "-S", *words], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def _files(package):
    walked = os.walk(package, followlinks=True)
    found = {Path(folder, name).relative_to(package) for folder, _, names in walked for name in names}
    return {path for path in found if "__pycache__" not in path.parts}


def test_the_base_install_runs_the_demo_beside_a_users_own_modules_and_leaves_no_litter(site, tmp_path_factory):
    temp = tmp_path_factory.mktemp("temp")
    for name in ("registry.py", "checkpointers.py"):
        Path(name).write_text("raise SystemExit('the wrong module was imported')")

    facts = _python(site, site / "bin" / "agent-runtime", "demo", "--json", TMPDIR=str(temp))

    assert (facts["status_after_kill"], facts["status"], facts["model"]) == ("crashed", "completed", "scripted")
    assert [payment["order"] for payment in facts["ledger"]] == ["A-1001", "A-1002", "A-1003"]
    assert (sorted(os.listdir()), os.listdir(temp)) == (["checkpointers.py", "registry.py"], [])


def test_the_built_package_has_every_file(site):
    built = _files(site / "agent_runtime")

    assert built == _files(ROOT / "agent_runtime")
    assert {Path("py.typed"), Path("server/console/static/index.html")} <= built


def test_each_missing_extra_names_its_install_command(site, web, tmp_path_factory):
    with_postgres = _linked(PROJECT["optional-dependencies"]["postgres"], tmp_path_factory.mktemp("extra"))

    said = _python(site, "-c", WITHOUT_EXTRAS, web.url, with_postgres)

    assert [(extra, text) for extra, text in said if f'pip install ".[{extra}]"' not in text] == []
    assert {extra for extra, _ in said} == set(PROJECT["optional-dependencies"]) - {"all", "dev"}


def test_nothing_posix_only_is_needed_at_import():
    paths = [path for path in _files(ROOT / "agent_runtime") if path.suffix == ".py" and path.stem != "__main__"]
    names = [".".join(["agent_runtime", *path.with_suffix("").parts]).removesuffix(".__init__") for path in paths]

    done = subprocess.run([sys.executable, "-c", WITHOUT_POSIX, *names], capture_output=True, text=True)

    assert (done.stderr, done.stdout) == ("", f"{len(names)}\n")
