"""The time and the memory that the dearest refusals take. Exits 1 if one takes over 1 s or 100 MB.

With paths as its arguments, it also times the loading of those OpenAPI descriptions.
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import psutil

from agent_runtime.registry import InvalidArguments, ToolRegistry, toolkits

MANY = 1_100_000  # Nearly as many as the limit of size allows.
TEXTS = {"items": {"type": "string"}}


def _node(op: str) -> dict[str, Any]:
    return {"type": "object", "properties": {"args": {"items": {"$ref": "#/$defs/Filter"}}, "op": {"const": op}}}


FILTER = {"anyOf": [_node("and"), _node("or"), _node("not"), {"type": "string"}]}


def _nested(leaves: list[Any]) -> Any:
    for _ in range(30):
        leaves = [{"op": "not", "args": leaves}]
    return leaves[0]


CASES: dict[str, tuple[dict[str, Any], Callable[[], Any]]] = {
    "One wrong leaf, 30 levels down a recursive filter": (FILTER, lambda: _nested([5])),
    "The same, after 1,100,000 right leaves": (FILTER, lambda: _nested(["a"] * MANY + [5])),
    "1,100,000 wrong items": (TEXTS, lambda: list(range(MANY))),
    "1,100,000 numbers sent as text": ({"items": {"type": "integer"}}, lambda: ["1"] * MANY),
    "One wrong item after 1,100,000 right ones": (TEXTS, lambda: ["a"] * MANY + [5]),
    "380,000 objects that lack a key": ({"items": {"required": ["b"]}}, lambda: [{"a": n} for n in range(380_000)]),
    "400,000 keys that are not allowed": (
        {"additionalProperties": False},
        lambda: dict.fromkeys(map(str, range(400_000))),
    ),
    "A text of 9,000,000 characters that is too long": ({"maxLength": 5, "pattern": "^b"}, lambda: "a" * 9_000_000),
}


def refuse(case: str) -> tuple[float, float, int]:
    part, make = CASES[case]
    schema = {"properties": {"v": part}, "$defs": {"Filter": FILTER}}
    (tool,) = ToolRegistry([{"name": "t", "inputSchema": schema, "handler": lambda v: v}]).as_tools()
    args = {"v": make()}
    memory, began = psutil.Process().memory_info().rss, time.perf_counter()
    try:
        tool.invoke(args)
    except InvalidArguments as error:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        return time.perf_counter() - began, max(peak - memory, 0) / 1e6, len(str(error))
    raise AssertionError(f"{case}: it was not refused")


def main() -> int:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        figures = pool.map(refuse, CASES, chunksize=1)
    for case, (seconds, megabytes, characters) in zip(CASES, figures, strict=True):
        print(f"{case}: {seconds:.2f} s, {megabytes:.0f} MB, {characters:,} characters")
    for path in sys.argv[1:]:
        began = time.perf_counter()
        tools = ToolRegistry(toolkits.openapi(path, url="http://127.0.0.1"))
        print(f"{path}: {len(tools):,} tools in {time.perf_counter() - began:.1f} s")
    return int(any(seconds > 1 or megabytes > 100 for seconds, megabytes, _ in figures))


if __name__ == "__main__":
    sys.exit(main())
