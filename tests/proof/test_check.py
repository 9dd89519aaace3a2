import json
import shutil
from pathlib import Path

import pytest

from tests.support.cli import Cli
from tests.support.databases import cells
from tests.support.processes import ROOT

AGENT = """
import os, signal
from agent_runtime import Agent
from agent_runtime.testing import ScriptedModel

def refund(order: str):
    os.kill(os.getpid(), signal.SIGKILL)

def reply(messages):
    return "Hello." if messages[-1].text == "hi" else {"name": "refund", "args": {"order": messages[-1].text}}

tools = [{"handler": refund, "approval": lambda args: args["order"] == "big"}]
agent = Agent(ScriptedModel(reply), tools)
agent.schedule("nightly", "0 2 * * *", "hi")
"""

WORKFLOW = """
from dataclasses import dataclass
from typing import Any
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel
from agent_runtime import durable

@dataclass
class Parcel:
    weight: int

class State(BaseModel):
    parcel: Any = None

def pack(state):
    return {"parcel": Parcel(3)}

def confirm(state):
    interrupt("Send it?")

inner = StateGraph(State).add_node("confirm", confirm).add_edge(START, "confirm").compile()
app = durable(StateGraph(State).add_sequence([pack, ("send", inner)]).add_edge(START, "pack"))
"""


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


def checked(cli, db, code):
    Path("app.py").write_text(code)
    stored = cells(db)
    done = cli("check", "app.py", "--db", db, "--json")
    assert cells(db) == stored
    problems = {run["thread_id"]: " ".join(run["problems"]) for run in json.loads(done.out)["blocked"]}
    assert done.code == bool(problems)
    return problems


def test_an_agents_unfinished_calls_must_still_have_a_tool_that_they_fit(cli, db):
    Path("app.py").write_text(AGENT)
    for message in ("hi", "big", "small"):  # Completed, waiting and crashed.
        cli("run", "app.py", message, "--thread", message, "--db", db)

    assert checked(cli, db, AGENT.replace("0 2 *", "0 3 *")) == {}
    assert checked(cli, db, AGENT.replace("order: str", "order: str, why: str = ''")) == {}
    for old, new, problem in [
        (
            '{"handler"',
            '{"name": "pay_back", "handler"',
            "The tool 'refund', which it has an unfinished call of, is gone.",
        ),
        ("order: str", "order: str, why: str", "why"),
        (", tools)", ", tools, system_prompt='Help {{sessionvariables.who}}.')", "needs the variable 'who'"),
        ('{"handler"', '{"role": "admin", "handler"', "admin"),
    ]:
        problems = checked(cli, db, AGENT.replace(old, new))
        assert {thread: problem in said for thread, said in problems.items()} == {"big": True, "small": True}


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("Send it?", "Shall it go?", None),
        ('"send"', '"ship"', "The node 'send', which is to run next, is gone."),
        ('"confirm"', '"ask"', "The node 'confirm' of the subgraph 'send'"),
        ("Parcel", "Box", "Parcel"),
        ("weight: int", "weight: int\n    size: int", "size"),
        ("parcel: Any = None", "parcel: Any = None\n    carrier: str", "carrier: Field required"),
    ],
)
def test_a_graphs_nodes_state_and_classes_must_still_be_there(cli, old, new, problem):
    Path("app.py").write_text(WORKFLOW)
    assert cli("run", "app.py", "{}", "--thread", "t1", "--db", "runs.db").code == 3

    problems = checked(cli, "runs.db", WORKFLOW.replace(old, new))

    assert {thread: problem in said for thread, said in problems.items()} == ({"t1": True} if problem else {})


JOINING = """
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt
from agent_runtime.registry import ToolRegistry

tools = ToolRegistry({"reserve": lambda: 1, "notify": lambda: 1, "refund": lambda: 1})

def ask(state):
    tools.call("refund")
    interrupt("Close it?")

app = StateGraph(MessagesState).add_node("ask", ask).add_node("close", lambda state: None)
app.add_node("first", lambda state: tools.call("reserve") and None).add_edge(START, "first").add_edge("first", "ask")
app.add_node("beside", lambda state: tools.call("notify") and None).add_edge("first", "beside")
app.add_node("log", lambda state: None).add_edge(START, "log").add_edge(["log", "ask"], "close")
"""


def test_a_rename_that_would_repeat_a_write_or_drop_a_node_is_found(cli):
    Path("app.py").write_text(JOINING)
    assert cli("run", "app.py", "Go", "--thread", "t1", "--db", "runs.db").code == 3

    assert checked(cli, "runs.db", JOINING.replace('"reserve"', '"hold"').replace('"notify"', '"tell"')) == {}
    assert "made a second time" in checked(cli, "runs.db", JOINING.replace('"refund"', '"pay_back"'))["t1"]
    assert "to 'close', which it is halfway" in checked(cli, "runs.db", JOINING.replace('"log"', '"note"'))["t1"]


def test_a_mistyped_database_or_a_renamed_app_does_not_pass_in_silence(cli):
    Path("app.py").write_text(AGENT)
    done = cli("check", "app.py", "--db", "run.db")
    assert (done.code, "There is no database" in done.err, Path("run.db").exists()) == (2, True, False)

    cli("run", "app.py", "big", "--db", "runs.db")
    Path("app.py").write_text(AGENT.replace(", tools)", ", tools, name='desk')"))
    assert "Not checked: 1 unfinished run of 'agent'" in cli("check", "app.py", "--db", "runs.db").err


def test_a_database_of_the_first_release_is_checked_without_an_upgrade(cli):
    shutil.copy(ROOT / "tests/formats/1/sqlite.db", "runs.db")
    stored = Path("runs.db").read_bytes()
    Path("app.py").write_text(AGENT)

    done = cli("check", "app.py", "--db", "runs.db")

    assert (done.code, "is gone" in done.out) == (1, True)
    assert Path("runs.db").read_bytes() == stored
