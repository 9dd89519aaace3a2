"""How long a large registry takes to build, and what validation adds to a call: python -m benchmarks.registry_scale"""

import statistics
import time
from collections.abc import Callable
from typing import Any

from langchain_core.tools import StructuredTool

from agent_runtime import Agent
from agent_runtime.registry import ToolRegistry, create_langgraph_tool
from agent_runtime.testing import ScriptedModel

TOOLS, CALLS, ROUNDS = 2000, 1000, 7
ARGS = {"order": "A-7", "amount": 12.5, "tags": ["late", "damaged"]}


def refund(order: str, amount: float, tags: list[str], note: str = "") -> str:
    """Refund an order."""
    return order


def definition(number: int) -> dict[str, Any]:
    params = [
        {
            "name": "order",
            "type": "string",
            "description": "Order number",
            "pattern": f"^[A-Z]-[0-9]{{1,{number % 50 + 1}}}$",
        },
        {"name": "amount", "type": "number", "minimum": 0, "maximum": 100 + number},
        {"name": "tags", "type": "list[str]"},
        {"name": "note", "type": "string", "default": ""},
    ]
    return {"name": f"refund_{number}", "description": "Refund an order.", "params": params, "handler": refund}


def medians(*works: Callable[[], object], times: int = 1, rounds: int = ROUNDS) -> list[float]:
    """Seconds for each work, interleaved so that all meet the same noise."""
    samples: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, samples, strict=True):
            started = time.perf_counter()
            for _ in range(times):
                work()
            taken.append((time.perf_counter() - started) / times)
    return [statistics.median(taken) for taken in samples]


def main() -> None:
    definitions = [definition(number) for number in range(TOOLS)]
    (registering,) = medians(lambda: ToolRegistry(definitions))
    print(f"register {TOOLS:,} definitions: {registering:.2f} s")
    (building,) = medians(lambda: Agent(ScriptedModel([]), definitions, checkpointer=":memory:"), rounds=3)
    print(f"register them and make an agent: {building:.2f} s")
    ours, bare = create_langgraph_tool(definitions[0]), StructuredTool.from_function(refund)
    validated, stock = medians(lambda: ours.invoke(ARGS), lambda: bare.invoke(ARGS), times=CALLS)
    print(f"invoke: {validated * 1e6:.0f} µs, bare StructuredTool: {stock * 1e6:.0f} µs, {validated / stock:.2f}x")


if __name__ == "__main__":
    main()
