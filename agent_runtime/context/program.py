"""What an execution needs to know of an agent or a workflow."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs.app_traits import AppTraits
from agent_runtime.compat.branch_hooks import unwrapped
from agent_runtime.context.budget import Budget
from agent_runtime.context.policies import Policies
from agent_runtime.context.stand_ins import Rehearsal
from agent_runtime.notices.recipients import Route
from agent_runtime.registry.definition.definition import Definition


@dataclass(frozen=True, slots=True)
class Access:
    """What a graph's factory is asked for a graph for, and by whom."""

    purpose: str  # In the words of LangGraph's `ServerRuntime`.
    config: RunnableConfig
    context: Any = None
    user: dict[str, str | None] | None = None
    tenant: str | None = None


@dataclass(frozen=True, slots=True)
class Program:
    graph: Pregel[Any, Any, Any, Any]
    recursion_limit: int
    max_result_chars: int
    output: Callable[[Any], Any]  # From the graph's final state.
    find_tool: Callable[[str], Definition | None]
    model: BaseChatModel | None = None  # An agent's.
    needs_loop: bool = False  # Part of the graph is async only, so a sync caller's run gets a loop too.
    # Its async form may differ from its sync one, so a worker runs the sync one on a thread.
    needs_thread: bool = False
    shares_state: bool = True  # A user's code is handed the state, and may edit it in place.
    starts_at_once: bool = False  # None of a user's code runs between a model's reply and the start of its calls.
    is_agent: bool = False
    definitions: Sequence[Definition] = ()  # An agent's tools.
    prompt_hash: str = ""  # Of an agent's system prompt.
    is_made_in_a_run: bool = False  # Then its prompt may hold the very order that it is to handle.
    traits: AppTraits | None = None  # Only of an app that has the default name.
    policies: Policies = field(default_factory=dict)
    budget: Budget = field(default_factory=Budget)
    routes: Sequence[Route] = ()  # Where its notices go.
    rehearsal: Rehearsal | None = None
    make_anew: "Callable[[Access], AbstractContextManager[Program]] | None" = None  # If its graph has a factory.
    # What one caller gives it, and what is never stored.
    config: RunnableConfig = field(default_factory=lambda: RunnableConfig(configurable={}))
    context: Any = None
    find_context: Callable[[Database, str], Any] | None = None  # From the thread's id, if the caller gave none.


def nodes_of(graph: Pregel[Any, Any, Any, Any]) -> list[Any]:
    """What each node runs, in subgraphs too."""
    graphs = [graph, *(subgraph for _, subgraph in graph.get_subgraphs(recurse=True))]
    nodes = [node.bound for one in graphs for node in getattr(one, "nodes", {}).values()]
    return [inner for node in nodes for inner in unwrapped(node)]


def has_async_nodes(graph: Pregel[Any, Any, Any, Any]) -> bool:
    return any(getattr(node, "func", True) is None for node in nodes_of(graph))
