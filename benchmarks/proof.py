"""The time for a crash test of a 5-call agent, and for an evaluation of 200 runs. Exits 1 if one takes over 30 s."""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from agent_runtime import Agent
from agent_runtime.testing import ScriptedModel, crash_test

CALLS = 5
RUNS = 200
TARGET_SECONDS = 30
LEDGER = Path("ledger.txt")


def pay(order: int) -> str:
    with LEDGER.open("a") as ledger:
        ledger.write(f"paid {order}\n")
    return "paid"


def payer(answer: str) -> Agent:
    script: list[Any] = [{"name": "pay", "args": {"order": order}} for order in range(CALLS)]
    return Agent(ScriptedModel([*script, answer]), [pay], checkpointer="runs.db")


def time_a_crash_test() -> tuple[str, float]:
    Path("app.py").write_text("from benchmarks.proof import payer\n\nagent = payer('Paid.')\n")
    began = time.perf_counter()
    report = crash_test("app.py", "Pay", effects=LEDGER.read_text, reset=lambda: LEDGER.write_text(""), progress=False)
    assert report.ok, report
    return f"A crash test of {CALLS} calls, in {len(report.trials)} trials", time.perf_counter() - began


def time_an_evaluation() -> tuple[str, float]:
    agent = payer("Paid.")
    for _ in range(RUNS):
        agent.run("Pay")
    began = time.perf_counter()
    result = payer("All are paid.").evaluate(agent.runs.list(status="completed"), progress=False)
    assert result.counts["reworded"] == RUNS, result
    return f"An evaluation of {RUNS} runs of {CALLS} calls", time.perf_counter() - began


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        times = [time_a_crash_test(), time_an_evaluation()]
    for work, seconds in times:
        print(f"{work}: {seconds:.1f} s")
    return int(any(seconds > TARGET_SECONDS for _, seconds in times))


if __name__ == "__main__":
    sys.exit(main())
