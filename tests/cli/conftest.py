import pytest

from tests.support.cli import Cli

APP = """
import os, signal, time
from pathlib import Path
from agent_runtime import Agent
from agent_runtime.testing import ScriptedModel

def refund(order: str):
    print("a stray print")
    with open("ledger", "a") as ledger:
        ledger.write(order)
    if Path("die").exists():
        Path("die").unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    while Path("stall").exists():
        time.sleep(0.01)
    return f"refunded {order}"

def reply(messages):
    last = messages[-1]
    return {"name": "refund", "args": {"order": last.text}} if last.type == "human" else f"Done: {last.text}"

tools = [{"handler": refund, "approval": lambda args: args["order"].startswith("big")}]
agent = Agent(ScriptedModel(reply), tools, checkpointer=globals().get("checkpointer"))
"""


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "app.py").write_text(APP)
    return Cli(tmp_path)
