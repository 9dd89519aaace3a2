"""The agent that the workers run. Its message is an order's name and how many payments to make."""

import os
import socket
import time
import uuid
from pathlib import Path
from typing import Any

from agent_runtime import Agent
from agent_runtime.registry import current_call
from agent_runtime.testing import ScriptedModel

BANK_SECONDS = 0.03  # Each way.


def make(*, keyed: bool, model_seconds: float, lease_seconds: float, db: str | None = None) -> Agent:
    def pay(order: str) -> str:
        """Each file is one effect. The bank makes one for each key, or with no key one for each request."""
        time.sleep(BANK_SECONDS)
        Path("effects", f"{order}.{current_call().idempotency_key if keyed else uuid.uuid4().hex}").touch()
        time.sleep(BANK_SECONDS)
        return f"paid {order}"

    def reply(messages: list[Any]) -> Any:
        time.sleep(model_seconds)
        (order, wanted), done = messages[0].text.split(), len(messages) // 2
        return {"name": "pay", "args": {"order": f"{order}-{done}"}} if done < int(wanted) else "Done."

    tool = {"handler": pay, "on_crash": "retry" if keyed else "ask"}
    return Agent(ScriptedModel(reply), [tool], checkpointer=db, lease_seconds=lease_seconds)


def on_its_own_machine() -> None:
    """So that the others cannot see this process die, and must wait for its leases."""
    socket.gethostname = lambda: f"machine-{os.getpid()}"
