"""An agent: LangChain's `create_agent`, with our middleware innermost."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware
from langchain.agents.middleware.tool_search import ToolSearchMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, convert_to_messages
from langchain_core.runnables import RunnableWithFallbacks
from langchain_core.tools import BaseTool
from langgraph.store.base import BaseStore

from agent_runtime import presets
from agent_runtime.checkpointers.runs.app_traits import AppTraits
from agent_runtime.context import budget
from agent_runtime.context.policies import Policies
from agent_runtime.context.program import Program, has_async_nodes
from agent_runtime.execution import tool_finding
from agent_runtime.execution.middleware import DurableMiddleware
from agent_runtime.execution.reviews import reviewed_tools
from agent_runtime.journal.paging import READ_RESULT
from agent_runtime.model import endings, fallbacks, providers, replies
from agent_runtime.model.step import ModelSettings
from agent_runtime.model.tool_search import PROVIDER_LIMIT, SearchWhenCrowded
from agent_runtime.model.unheard_errors import ErrorsGoBackToTheModel
from agent_runtime.notices.recipients import Notify
from agent_runtime.options import at_least
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.calling.chat_models import chat_model
from agent_runtime.registry.calling.langchain_tools import injected_names
from agent_runtime.registry.context import current_run
from agent_runtime.registry.definition import templates
from agent_runtime.registry.definition.definition import Definition, wire_name
from agent_runtime.registry.definition.holders import definitions_of
from agent_runtime.registry.errors import DefinitionError
from agent_runtime.registry.tools import with_approval
from agent_runtime.run import Run
from agent_runtime.runner import Runner, copy_of
from agent_runtime.runs import Storage
from agent_runtime.stores import open_store


class Agent(Runner):
    """A model and its tools, with every step saved.

    Args:
        model: A LangChain chat model, one with fallbacks, or text such as "openai:NAME".
        tools: A `ToolRegistry`, or anything that one takes. Tools registered later are seen from the next run on.
            A list may hold a provider's own tools too.
        checkpointer: A saver, a path, a URL or an Engine. Left out, $AGENT_RUNTIME_DB or .agent_runtime/runs.db.
        middleware: LangChain middleware. It runs outside the role check, validation, approval and the journal.
        response_format: As for `create_agent`. `run.output` is then the structured response.
        role: The role of new threads.
        max_steps: Model calls allowed, afresh on each run or resume. Past them the run is `stopped`.
        name: A thread belongs to the name that started it.
        lease_seconds: How long a silent runner on another machine keeps its thread.
        store: LangGraph's long-term memory, or a path or URL for it.
        message_limit: The most messages that the model is shown. The stored history is never cut.
        token_limit: The same in tokens, estimated.
        max_result_chars: A longer result is stored whole, and shown to the model as an excerpt.
        state_schema: As for `create_agent`. `run.state` has its keys.
        context_schema: As for `create_agent`.
        context: LangGraph's context where a call gives none, as on a worker: a value, or a function of the `Run`.
        notify: Webhooks and functions that are told when a run needs a person, fails or completes.
        max_cost: US dollars that a turn may spend on models, with its sub-agents, before a person is asked.
        max_tokens: The same in tokens.
        prices: By a model's name, US dollars for a million tokens, as in `{"input": 0.25, "output": 2}`.
    """

    def __init__(
        self,
        model: BaseChatModel | RunnableWithFallbacks[Any, Any] | str,
        tools: Any = (),
        *,
        checkpointer: Storage = None,
        system_prompt: str | SystemMessage | None = None,
        middleware: Sequence[AgentMiddleware[Any, Any, Any]] = (),
        response_format: Any = None,
        role: str | int = "operator",
        max_steps: int = 100,
        name: str = "agent",
        lease_seconds: float = 30,
        store: BaseStore | str | os.PathLike[str] | None = None,
        message_limit: int | None = None,
        token_limit: int | None = None,
        max_result_chars: int = 16_000,
        state_schema: type | None = None,
        context_schema: type | None = None,
        context: Any = None,
        notify: Notify = None,
        max_cost: float | None = None,
        max_tokens: int | None = None,
        prices: Mapping[str, Mapping[str, float]] | None = None,
    ) -> None:
        super().__init__(
            checkpointer,
            name,
            role,
            lease_seconds,
            max_steps,
            max_result_chars,
            context,
            notify,
            budget.read(max_cost, max_tokens, prices),
        )
        self._providers_tools: list[dict[str, Any]] = []
        if isinstance(tools, list | tuple):
            self._providers_tools = [tool for tool in tools if providers.is_own_tool(tool)]
            tools = [tool for tool in tools if not providers.is_own_tool(tool)]
        self.tools = tools if isinstance(tools, ToolRegistry) else ToolRegistry(tools or ())
        self._middleware = list(middleware)
        if isinstance(model, RunnableWithFallbacks):
            self._model, spares = fallbacks.split(model)
            self._middleware += spares
        elif isinstance(model, str) and model.startswith("openai:"):
            # The agent tries a failed request again itself, so the client should not multiply the tries.
            self._model = chat_model(model, max_retries=0)
        else:
            self._model = chat_model(model)
        self._settings = ModelSettings(
            max_steps=self._max_steps,
            message_limit=None if message_limit is None else at_least("message_limit", message_limit, 1),
            token_limit=None if token_limit is None else at_least("token_limit", token_limit, 1),
            middleware=self._middleware,
        )
        if not isinstance(system_prompt, str | SystemMessage | None):
            raise DefinitionError(f"system_prompt must be text, not {type(system_prompt).__name__}.")
        self._is_made_in_a_run = current_run() is not None
        self._options: dict[str, Any] = {
            "system_prompt": system_prompt,
            "response_format": response_format,
            "store": open_store(store),
            "state_schema": state_schema,
            "context_schema": context_schema,
        }
        self._policies: Policies = {}
        self._built: tuple[list[Definition], Program] | None = None
        self._program()
        self._check_prices(self._model)

    @classmethod
    def from_preset(cls, path: str | os.PathLike[str], **options: Any) -> Self:
        """The agent that a YAML, JSON or TOML file describes. `options` are added to those of the file."""
        file = Path(path).expanduser().resolve()
        try:
            return cls(**presets.read(file) | options)
        except DefinitionError as error:
            raise presets.located(file, error) from None

    _repr_pretty_ = Runner._repr_pretty_  # IPython would otherwise prefer this class's own repr.

    def __repr__(self) -> str:
        return f"Agent(name={self.name!r}, tools={list(self.tools)!r}, checkpointer={self._database.location!r})"

    def _program(self) -> Program:
        definitions = definitions_of(self.tools)
        if self._built is None or self._built[0] != definitions:
            self._built = definitions, self._build(definitions)
        return self._built[1]

    def _build(self, definitions: list[Definition]) -> Program:
        if READ_RESULT.name in self.tools:
            raise DefinitionError(
                f"Tool {READ_RESULT.name!r}: an agent has a tool of its own by that name. Rename yours."
            )
        tools = self.tools.as_tools(role="admin")
        ours: list[AgentMiddleware[Any, Any, Any]] = [DurableMiddleware(self.tools, self._settings)]
        # Room is left for search itself, for reading results, for a structured response, and for middleware's tools.
        room = PROVIDER_LIMIT - 4 - sum(len(getattr(middleware, "tools", ())) for middleware in self._middleware)
        has_search = any(isinstance(middleware, ToolSearchMiddleware) for middleware in self._middleware)
        room -= len(self._providers_tools)
        if len(tools) > room and not has_search:
            ours.insert(0, SearchWhenCrowded(self.tools, room))
        self._other_tools = [READ_RESULT, *(t for m in [*self._middleware, *ours] for t in getattr(m, "tools", ()))]
        direct = {tool.name for tool in [*tools, *self._other_tools] if tool.return_direct}
        if direct or self._options["response_format"] is not None:
            ours.append(ErrorsGoBackToTheModel(direct))
        graph = create_agent(
            self._model,
            [*tools, READ_RESULT, *self._providers_tools],
            middleware=[*self._middleware, *ours],
            **self._options,
        )
        by_name = {definition.name: definition for definition in definitions}
        steps = 10 * (self._max_steps + 1) * (len(self._middleware) + 2)  # Only a loop of middleware can reach this.
        needs_loop = has_async_nodes(graph) or any(map(_wraps_async_only, self._middleware))
        is_safer_sync = bool(self._middleware) or _may_differ_when_async(self._model, definitions)
        has_users_code = bool(self._middleware or self._options["state_schema"])  # A reducer is given the state.
        shares_state = has_users_code or any(
            isinstance(d.handler, BaseTool) and injected_names(d.handler) for d in definitions
        )
        has_rules = bool(self._policies) or not all(isinstance(d.approval, bool) and not d.limits for d in definitions)
        return Program(
            graph,
            steps,
            self._max_result_chars,
            _output,
            by_name.get,
            self._model,
            needs_loop=needs_loop,
            needs_thread=is_safer_sync and not needs_loop,
            shares_state=shares_state,
            starts_at_once=not shares_state and not has_rules,
            is_agent=True,
            definitions=definitions,
            prompt_hash=self._prompt_hash() or "",
            is_made_in_a_run=self._is_made_in_a_run,
            traits=self._traits(definitions),
            policies=self._policies,
        )

    def _traits(self, definitions: list[Definition]) -> AppTraits | None:
        """Only an agent with the default name needs them."""
        if self.name != "agent":
            return None
        # Any two apps may have a toolkit in common, so its tools count only where there are no others.
        own = [definition for definition in definitions if definition.origin.toolkit is None]
        return AppTraits(tools=tuple(definition.name for definition in own or definitions), prompt=self._prompt_hash())

    def _prompt_hash(self) -> str | None:
        prompt = self._options["system_prompt"]
        if isinstance(prompt, SystemMessage):
            prompt = prompt.text
        if not prompt:
            return None
        return hashlib.sha256(prompt.encode(errors="replace")).hexdigest()[:16]

    def _about(self) -> tuple[str, str, list[str], Any, ToolRegistry]:
        model = getattr(self._model, "model_name", None) or getattr(self._model, "model", None)
        if not isinstance(model, str):
            model = type(self._model).__name__
        facts = [f"model {model}", f"role {self.role}"]
        return "Agent", self.name, facts, self._program().graph.get_graph(), self.tools

    def _graph_input(self, input: Any) -> dict[str, Any]:
        state = input if isinstance(input, dict) and "messages" in input else {"messages": input}
        given = state["messages"]
        if isinstance(given, str) and not given.strip():
            raise ValueError("The message is empty. To carry a thread on without one, resume it.")
        if not isinstance(given, list):
            given = [given]
        try:
            messages = convert_to_messages(given)
        except (ValueError, NotImplementedError, TypeError, KeyError):
            messages = []
        if not messages:
            raise TypeError(f"An agent takes text, a message or a list of messages, not {input!r:.60}.")
        return {**state, "messages": [replies.storable(message) for message in messages]}

    def _lacks(self, run: Run) -> list[str]:
        has = {wire_name(name) for name in self.tools} | {tool.name for tool in self._other_tools}
        made = [call for call in run.calls if call.turn == run.turn and call.status != "failed" and call.tool_call_id]
        # Only what its model asked for. A handler may call tools that it keeps to itself.
        asked = {call["id"] for one in run.messages if isinstance(one, AIMessage) for call in one.tool_calls}
        needs = {wire_name(call.tool) for call in made if call.tool_call_id in asked}
        last = run.messages[-1] if run.messages else None
        if isinstance(last, AIMessage):
            needs |= {call["name"] for call in last.tool_calls} - set(last.response_metadata.get(replies.MADE_UP, ()))
        return sorted(needs - has)


def with_options(agent: Agent, *, policies: object, store: Any = None, **options: Any) -> Agent:
    """A copy, with those of `durable`'s options that were given."""
    changed = copy_of(agent, **options)
    if store is not None:
        changed._options = agent._options | {"store": open_store(store)}
    changed._policies = tool_finding.checked_policies(policies, agent._program().graph)
    changed._built = None
    return changed


def variables_of_prompt(agent: Agent) -> set[str]:
    prompt = agent._options["system_prompt"]
    return templates.variable_names(prompt.text if isinstance(prompt, SystemMessage) else prompt or "")


def direct_tools(agent: Agent) -> ToolRegistry:
    """For calls that pass through no middleware: a tool that middleware has a person review needs approval."""
    reviewed = reviewed_tools(agent._middleware)
    if not reviewed:
        return agent.tools
    return with_approval(agent.tools, reviewed)


def _may_differ_when_async(model: BaseChatModel, definitions: list[Definition]) -> bool:
    """A user's own model or LangChain tool may have an async form that is a stub, or that leaves out a check."""
    is_librarys = type(model).__module__.startswith(("langchain", "agent_runtime."))
    has_only_a_sync_client = getattr(model, "http_client", None) and not getattr(model, "http_async_client", None)
    has_langchain_tools = any(isinstance(definition.handler, BaseTool) for definition in definitions)
    return not is_librarys or bool(has_only_a_sync_client) or has_langchain_tools


def _wraps_async_only(middleware: AgentMiddleware[Any, Any, Any]) -> bool:
    return any(
        _has(middleware, f"a{hook}") and not _has(middleware, hook) for hook in ("wrap_model_call", "wrap_tool_call")
    )


def _has(middleware: AgentMiddleware[Any, Any, Any], hook: str) -> bool:
    return getattr(type(middleware), hook) is not getattr(AgentMiddleware, hook)


def _output(state: dict[str, Any]) -> Any:
    if state.get("structured_response") is not None:
        # When middleware ends a turn early, the state still holds the response of the turn before.
        gave = [replies.STRUCTURED in m.response_metadata for m in state["messages"] if isinstance(m, AIMessage)]
        if not any(gave) or gave[-1]:
            return state["structured_response"]
    last: BaseMessage = state["messages"][-1]
    if isinstance(last, HumanMessage):
        return None
    paused = takewhile(endings.is_paused, reversed(state["messages"][:-1]))
    return "".join(str(message.text) for message in [*reversed(list(paused)), last])
