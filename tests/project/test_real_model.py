"""Opt-in: REAL_MODEL_URL=http://127.0.0.1:8080/v1 REAL_MODEL=name make test ARGS="-k real_model"."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from agent_runtime import Runs
from tests.support import processes

APP = """
import os, time
from pathlib import Path
from langchain.agents.middleware import before_model
from langchain_openai import ChatOpenAI
from agent_runtime import Agent

def order_status(order):
    with open("ran", "a") as ran:
        ran.write("x")
    return "shipped with tracking code ZX81"

@before_model
def wait_to_be_killed(state, runtime):
    while state["messages"][-1].type == "tool" and Path("hold").exists():
        time.sleep(0.05)

tool = {
    "name": "order_status",
    "description": "Get the status and tracking code of an order.",
    "params": [{"name": "order", "type": "string", "description": "Order number"}],
    "handler": order_status,
}
model = ChatOpenAI(model=os.environ["REAL_MODEL"], temperature=0, stream_usage=True)
agent = Agent(model, [tool], middleware=[wait_to_be_killed])
"""


@pytest.mark.timeout(600)
@pytest.mark.skipif(
    not os.environ.get("REAL_MODEL_URL"), reason="set REAL_MODEL_URL and REAL_MODEL to use a real model"
)
def test_a_real_model_is_killed_after_its_tool_and_resumed_to_the_right_answer(db, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ["REAL_MODEL_URL"])
    monkeypatch.setenv("OPENAI_API_KEY", os.environ.get("REAL_MODEL_KEY", "none"))
    Path("app.py").write_text(APP)
    Path("hold").touch()
    command = processes.cli_command("run", "app.py", "What is the status of order A-7?", "--thread", "t", "--db", db)

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        finished = any(line.startswith("< order_status completed") for line in first.stderr)
        first.kill()
    Path("hold").unlink()
    assert finished, "the model did not call the tool"
    assert Runs(db).get("t").status == "crashed"

    run = json.loads(processes.cli("resume", "app.py", "t", "--db", db, "--json").stdout)

    assert (run["status"], Path("ran").read_text()) == ("completed", "x")
    assert "shipped" in run["output"].lower() or "ZX81" in run["output"]
    assert run["usage"]["total_tokens"] > 0
