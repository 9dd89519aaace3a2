"""`durable`: a LangGraph program as it is, with a lease and a journal."""

import os
from collections.abc import Mapping
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.store.base import BaseStore

from agent_runtime import official_savers
from agent_runtime.agent import Agent, with_options
from agent_runtime.checkpointers.saver import Checkpointer, open_checkpointer
from agent_runtime.context import budget
from agent_runtime.durable_graph import DurableGraph, made_durable
from agent_runtime.notices.recipients import Notify
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.runner import Runner, budget_of, program_of, set_budget
from agent_runtime.runs import Storage
from agent_runtime.workflow import Workflow


def durable(
    graph: StateGraph[Any, Any, Any, Any] | Pregel[Any, Any, Any, Any] | Agent,
    *,
    checkpointer: Storage = None,
    name: str | None = None,
    policies: Mapping[str, Mapping[str, Any]] | None = None,
    context: Any = None,
    store: BaseStore | str | os.PathLike[str] | None = None,
    role: str | int | None = None,
    lease_seconds: float | None = None,
    notify: Notify = None,
    max_cost: float | None = None,
    max_tokens: int | None = None,
    prices: Mapping[str, Mapping[str, float]] | None = None,
) -> DurableGraph:
    """The same graph, with LangGraph's whole interface, whose tool calls are never repeated silently.

    Code in a node that is no tool runs again when that node does.

    Args:
        graph: A `StateGraph`, compiled or not, an `@entrypoint`, or an `Agent`. It is not changed.
        checkpointer: A saver, a path, a URL or an Engine. Left out, the database of the graph's own saver, or else
            $AGENT_RUNTIME_DB or .agent_runtime/runs.db.
        name: A thread belongs to the name that started it.
        policies: A tool's keys by its name, as in `{"search": {"read_only": True}, "pay": {"approval": True}}`.
        context: LangGraph's context where a call gives none, as on a worker: a value, or a function of the `Run`.
        store: LangGraph's long-term memory, or a path or URL for it.
        role: The role of new threads.
        lease_seconds: How long a silent runner on another machine keeps its thread.
        notify: Webhooks and functions that are told when a run needs a person, fails or completes.
        max_cost: US dollars that a turn may spend on models, with its sub-agents, before a person is asked.
        max_tokens: The same in tokens.
        prices: By a model's name, US dollars for a million tokens, as in `{"input": 0.25, "output": 2}`.
    """
    given: dict[str, Any] = {
        "name": name,
        "context": context,
        "store": store,
        "role": role,
        "lease_seconds": lease_seconds,
    }
    given["notify"] = notify
    options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if isinstance(graph, DurableGraph):
        raise DefinitionError("This graph is durable already. Give all the options to one call of durable.")
    app: Runner
    if isinstance(graph, Agent):
        if checkpointer is not None:
            options["checkpointer"] = checkpointer
        app = with_options(graph, policies=policies, **options)
    elif isinstance(graph, StateGraph | Pregel):
        if checkpointer is None:
            checkpointer = getattr(graph, "checkpointer", None)
        app = Workflow(graph, checkpointer=_storage_for(checkpointer), policies=policies, **options)
    else:
        raise DefinitionError(
            f"durable takes a LangGraph graph, an @entrypoint or an Agent, not {type(graph).__name__}. "
            "Wrap the graph first, and then whatever is built on it."
        )
    if (max_cost, max_tokens, prices) != (None, None, None):
        had, new = budget_of(app), budget.read(max_cost, max_tokens, prices)
        set_budget(
            app, budget.Budget(new.cost or had.cost, new.tokens or had.tokens, new.prices if prices else had.prices)
        )
    return made_durable(program_of(app).graph.copy({"checkpointer": app.checkpointer}), app)


def _storage_for(checkpointer: Any) -> Any:
    if checkpointer is None or isinstance(checkpointer, bool | InMemorySaver):
        return open_checkpointer()
    if isinstance(checkpointer, BaseCheckpointSaver) and not isinstance(checkpointer, Checkpointer):
        return open_checkpointer(official_savers.location_of(checkpointer))
    return checkpointer
