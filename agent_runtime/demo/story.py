"""The demo: run, kill, list, resume, and read the ledger."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from rich.console import Console

from agent_runtime.demo import ledger

_VICTIM = "A-1002"
_PATIENCE_SECONDS = 60


def tell(*, as_json: bool) -> int:
    console = Console(quiet=as_json, highlight=False, markup=False, soft_wrap=True)
    console.print("An agent refunds three orders, and its process is killed in the middle of the second.")
    console.print(
        "The model is scripted, so no key or network is needed. The kill and the database are real.", style="dim"
    )
    with tempfile.TemporaryDirectory(prefix="agent-runtime-demo-") as name:
        facts = _play(console, Path(name))
    if as_json:
        print(json.dumps(facts))
    return 0 if facts["paid_once_each"] else 1


def _play(console: Console, folder: Path) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", "agent_runtime.demo.shop", str(folder), _VICTIM]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as child:
        try:
            from agent_runtime.demo import shop  # Loads while the child does.

            console.print(f'\n1. Run, in process {child.pid}: "{shop.REQUEST}"', style="bold")
            _watch_until_paid(console, child, folder)
        finally:
            child.kill()
    console.print(
        f"\n2. Kill -9 {child.pid}. The money for {_VICTIM} has moved, but no result is saved.", style="bold red"
    )

    agent = shop.make_agent(folder)
    console.print("\n3. List the runs", style="bold")
    (crashed,) = agent.runs.list()
    console.print(f"   {crashed.thread_id}: {crashed.status}", style="red")
    for call in crashed.calls:
        console.print(f"     {call.tool} {call.args.get('order', '')}".ljust(22) + call.status.replace("_", " "))

    console.print(f"\n4. Resume, in process {os.getpid()}", style="bold")
    for step in shop.progress(agent.stream(None, thread_id=shop.THREAD)):
        _show(console, step)
    run = agent.runs.get(shop.THREAD)
    console.print(f'   {run.status}: "{run.output}"', style="green")
    agent.checkpointer.close()

    console.print("\n5. Read the ledger", style="bold")
    payments = ledger.payments(folder)
    for payment in payments:
        console.print(f"   {payment['order']}  {payment['amount']:>7}")
    once_each = Counter(payment["order"] for payment in payments) == Counter(list(shop.ORDERS))
    totals = f"{len(shop.ORDERS)} orders, {len(payments)} payments."
    if once_each:
        console.print(f"\n{totals} Nothing was paid twice, and nothing was missed.", style="bold green")
    else:
        console.print(f"\n{totals} That is wrong: please report it.", style="red")
    return {
        "model": "scripted",
        "status_after_kill": crashed.status,
        "status": run.status,
        "output": run.output,
        "ledger": payments,
        "paid_once_each": once_each,
    }


def _watch_until_paid(console: Console, child: "subprocess.Popen[str]", folder: Path) -> None:
    for line in child.stdout or ():
        step = json.loads(line)
        _show(console, step)
        if step["args"].get("order") == _VICTIM:
            break
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not any(payment["order"] == _VICTIM for payment in ledger.payments(folder)):
        if child.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError("The demo's agent did not get as far as its second refund")
        time.sleep(0.01)


def _show(console: Console, step: dict[str, Any]) -> None:
    call = f"{step['tool']} {step['args'].get('order', '')}".strip()
    if step["kind"] == "tool_started":
        console.print(f"   > {call}", style="dim")
    else:
        result = step["result"]
        if not isinstance(result, str):
            result = ", ".join(result)
        console.print(f"   < {call}: {result}", style="green")
