"""What the programs share: a payment that lands in a ledger file, and where a test can have the process killed."""

import time
from pathlib import Path

from langchain_core.messages import ToolMessage
from langchain_core.tools import tool

from tests.support import processes


def die_if_marked(name):
    """Once, and only when every payment that is to hang has got that far."""
    if Path(f"die-{name}").exists():
        processes.wait_until(lambda: not list(Path().glob("hang-*")))
        Path(f"die-{name}").unlink()
        processes.die()


@tool
def pay(order: str) -> str:
    """Pay an order."""
    with Path("ledger").open("a") as ledger:
        ledger.write(f"{order}\n")
    if Path(f"hang-{order}").exists():
        Path(f"hang-{order}").unlink()
        time.sleep(60)
    die_if_marked(order)
    return f"paid {order}"


def call(name, **args):
    return {"name": name, "args": args}


def recap(messages):
    return "; ".join(message.text for message in messages if isinstance(message, ToolMessage))
