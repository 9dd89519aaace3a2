"""The work that every contender does: an agent whose scripted model makes N tool calls, one after another."""

import random
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Annotated, Any

from langchain.agents import AgentState, create_agent
from langchain_core.messages import BaseMessage
from langgraph.channels import DeltaChannel
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph.message import _messages_delta_reducer
from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool

from agent_runtime import Agent, durable
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.testing import ScriptedModel

NAMES = {
    "floor": "No checkpointer",
    "official": "Official saver",
    "delta": "Official saver, DeltaChannel",
    "saver": "Our saver alone",
    "agent": "Our Agent",
}


class DeltaState(AgentState[Any]):
    messages: Annotated[list[Any], DeltaChannel(_messages_delta_reducer)]  # type: ignore[misc]


@dataclass(frozen=True)
class Contender:
    run: Callable[[str], int]  # Does the work on a thread, and returns how many messages it ended with.
    load: Callable[[str], int]  # The same number, from the thread's newest stored state.


@cache
def page(number: int) -> str:
    """1 kB of made-up words, as frequent as a language's are (Zipf's law). No two pages are alike."""
    words, weights = _vocabulary()
    return " ".join(random.Random(number).choices(words, cum_weights=weights, k=300))[:1000]


@cache
def _vocabulary() -> tuple[list[str], list[float]]:
    chance = random.Random(0)
    letters, often = "etaoinshrdlcumwfgypbvk", range(24, 2, -1)
    words = ["".join(chance.choices(letters, often, k=chance.randint(2, 9))) for _ in range(5000)]
    return words, list(accumulate(1 / rank for rank in range(1, len(words) + 1)))


def read_page(number: int) -> str:
    """Read a page."""
    return page(number)


@contextmanager
def contender(kind: str, db: str, calls: int) -> Iterator[Contender]:
    def reply(messages: list[BaseMessage]) -> Any:
        done = len(messages) // 2
        return {"name": "read_page", "args": {"number": done}} if done < calls else "Done."

    model = ScriptedModel(reply)
    with _saver(kind, db) as saver:
        if kind == "agent":
            agent = Agent(model, [read_page], checkpointer=saver, max_steps=calls + 1)
            yield Contender(
                lambda thread: 2 * agent.run("Read.", thread_id=thread).usage.model_calls,
                lambda thread: len(agent.runs.get(thread).messages),
            )
            return
        graph = create_agent(
            model, [read_page], checkpointer=saver, state_schema=DeltaState if kind == "delta" else None
        )

        if kind == "durable":
            graph = durable(graph)  # type: ignore[assignment]

        def config(thread: str) -> Any:
            return {"configurable": {"thread_id": thread}, "recursion_limit": 2 * calls + 10}

        options: dict[str, Any] = {"durability": "sync"} if saver else {}
        yield Contender(
            lambda thread: len(graph.invoke({"messages": [("user", "Read.")]}, config(thread), **options)["messages"]),
            lambda thread: len(graph.get_state(config(thread)).values["messages"]),
        )


@contextmanager
def _saver(kind: str, db: str) -> Iterator[Any]:
    """A saver that is connected and has its tables, so that no contender is timed making them."""
    if kind == "floor":
        yield None
    elif kind in ("saver", "agent", "durable"):
        with open_checkpointer(db) as ours:
            ours.load()
            yield ours
    elif "://" in db:
        options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}  # As its docs say.
        with ConnectionPool(db, min_size=1, max_size=8, kwargs=options) as pool:
            official = PostgresSaver(pool)
            official.setup()
            yield official
    else:
        connection = sqlite3.connect(db, check_same_thread=False)
        on_file = SqliteSaver(connection)
        on_file.setup()
        yield on_file
        connection.close()
