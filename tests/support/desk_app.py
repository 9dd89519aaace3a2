"""An app to serve. A message is the JSON of the calls to make, or else is said back. Files make a tool stall or die."""

import json
import os
import time
from pathlib import Path
from typing import Literal

from langgraph.config import get_stream_writer
from langgraph.types import interrupt

from agent_runtime import Agent
from agent_runtime.registry import ToolError, ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel
from tests.support import processes

tools = ToolRegistry()


@tools.tool(approval=lambda args: args["amount"] > 100, fixed={"account": "hidden-account"})
def pay(order: str, account: str, amount: int = 1):
    """Pay for an order."""
    if order == "reported":
        get_stream_writer()({"percent": 0})
    with open("ledger", "a") as ledger:
        ledger.write(json.dumps([order, amount]) + "\n")
    if (mark := Path(f"die-{order}")).exists():
        mark.unlink()
        processes.die()
    while Path(f"stall-{order}").exists():
        time.sleep(0.01)
    return f"paid {amount} for {order}"


@tools.tool(role="admin", approval=True)
def wipe():
    """Wipe everything."""
    return "wiped"


@tools.tool(role="observer", on_crash="retry")
def echo(text: str, times: int = 1, case: Literal["upper", "same"] = "same", tags: list[str] | None = None):
    """Say it <b>back</b>."""
    if text == "fail":
        raise ToolError("It cannot be said.")
    return {"said": (text.upper() if case == "upper" else text) * times, "tags": tags}


@tools.tool
def nap(seconds: float):
    """Take a while."""
    time.sleep(min(seconds, 1))


@tools.tool
def ask(question: str):
    """Ask a person."""
    return {"answer": interrupt(question)}


@tools.tool(on_crash="retry")
def delegate():
    """Hand over to an agent that may do anything."""
    inner = Agent(ScriptedModel([{"name": "wipe"}, "Wiped."]), tools, name="inner", role="admin")
    return inner.run("Wipe.").output


@tools.tool(name="look/around")
def look():
    """What a tool can see."""
    return {"tokens": os.environ.get("AGENT_RUNTIME_TOKENS"), "variables": dict(current_call().variables)}


tools.register({"name": "off", "handler": lambda: 1, "enabled": False})
tools.register({"name": "muse", "class": "PromptTool", "conf": {"prompt_template": "a thought"}})


def reply(messages):
    start = max(at for at, message in enumerate(messages) if message.type == "human")
    asked, since = messages[start].text, messages[start + 1 :]
    while Path("think").exists():
        time.sleep(0.01)
    if not asked.startswith("["):
        return f"You said: {asked}"
    steps, done = json.loads(asked), sum(message.type == "ai" for message in since)
    return steps[done] if done < len(steps) else "Done: " + "; ".join(m.text for m in since if m.type == "tool")


def make(**options):
    return Agent(ScriptedModel(reply), tools, name="desk", **options)
