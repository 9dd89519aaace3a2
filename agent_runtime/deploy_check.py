"""Before a deploy: which unfinished runs could not go on under this code, and why. Nothing is written or run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool
from langgraph.constants import END, START
from langgraph.pregel import Pregel
from langgraph.types import Send
from pydantic import BaseModel, ValidationError

from agent_runtime.agent import Agent, variables_of_prompt
from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.db.database import Database, database_of
from agent_runtime.checkpointers.errors import Unreadable
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.graph.checkpoints import Header, Saved
from agent_runtime.checkpointers.runs import calls, enqueued, records
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import OPEN, RunStatus
from agent_runtime.context import policies
from agent_runtime.context.program import Program
from agent_runtime.execution import tool_finding
from agent_runtime.journal import known_tools
from agent_runtime.model import replies
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.definition.definition import UNUSABLE, Definition, wire_name
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.schema.data import place
from agent_runtime.run import Run, stored
from agent_runtime.runner import Runner, program_of, why_not_taken
from agent_runtime.runs import Runs

_OF_AN_UNFINISHED_TASK = ("__error__", "__error_source_node__", "__interrupt__", "__resume__")  # Its writes.
_UNFINISHED = [status for status in RunStatus if status is not RunStatus.COMPLETED]


@dataclass(frozen=True, slots=True)
class Blocked:
    thread_id: str
    name: str
    status: str
    problems: list[str]


@dataclass(frozen=True, slots=True)
class Checked:
    checked: int
    blocked: list[Blocked]
    of_other_apps: dict[str, int]  # How many unfinished runs each has that was not given.


def check(apps: Sequence[Runner]) -> Checked:
    """With the apps that their nodes and handlers can be seen to start."""
    for app in apps:
        if not database_of(app.checkpointer).exists():  # A mistyped path must not pass for a safe deploy.
            raise ValueError(f"There is no database of runs at {app.runs.location}. Name the deployed one with --db.")
    started = [inner for app in apps for inner in tool_finding.held_by_graph(program_of(app).graph, Runner)]
    by_database: dict[str, dict[str, Runner]] = {}
    for app in [*started, *apps]:
        by_database.setdefault(app.runs.location, {})[app.name] = app
    count, blocked, others = 0, [], Counter[str]()
    for by_name in by_database.values():
        checkers = {name: _Checker(app) for name, app in by_name.items()}
        for run in _unfinished_in(next(iter(by_name.values())).runs):
            if run.name not in checkers:
                others[run.name] += 1
                continue
            count += 1
            problems = checkers[run.name].problems_of(run)
            if problems:
                blocked.append(Blocked(run.thread_id, run.name, run.status, problems))
    return Checked(count, blocked, dict(others))


def _unfinished_in(runs: Runs) -> list[Run]:
    found = {run.thread_id: run for status in _UNFINISHED for run in runs.list(status=status)}
    return sorted(found.values(), key=lambda run: run.created_at)


class _Checker:
    def __init__(self, app: Runner) -> None:
        self._app = app
        self._program: Program = program_of(app)
        self._graphs: dict[str, Any] = {
            "": self._program.graph,
            **dict(self._program.graph.get_subgraphs(recurse=True)),
        }
        self._tools: dict[str, list[Definition | BaseTool]] = {}
        for tool in tool_finding.tools_in(self._program.graph):
            self._tools.setdefault(wire_name(tool.name), []).append(tool)

    def problems_of(self, run: Run) -> list[str]:
        problems: list[str] = []
        for find in (self._in_checkpoints, self._in_stored_values, self._in_calls, self._in_prompt):
            try:
                problems += find(run)
            except Unreadable as error:
                problems.append(_without_its_thread(error, run))
        if not problems and run.parent is None:
            why = why_not_taken(self._app, run)
            problems += [f"A worker would leave it alone: {why}"] if why else []
        return list(dict.fromkeys(problems))

    def _in_checkpoints(self, run: Run) -> Iterator[str]:
        database, _ = stored(run)
        for header in _heads_of(database, run):
            path = "|".join(task.partition(":")[0] for task in header.ns.split("|") if not task.isdigit())
            graph = self._graphs.get(path)
            saved = checkpoints.read(database, header, Unpacker())
            if saved is None:
                continue
            yield from _outgrown([saved.values, [value for _, _, value in saved.writes]])
            if not isinstance(graph, Pregel):  # A graph that a node makes as it runs cannot be seen.
                continue
            for channel, arrived in saved.values.items():
                if channel.startswith("join:") and arrived and channel not in graph.channels:
                    _, sources, node = channel.split(":")
                    yield f"The edge from {sources.split('+')} to {node!r}, which it is halfway through, is gone."
            for node in _due_nodes(database, saved):
                if node not in graph.nodes:
                    inside = f" of the subgraph {path!r}" if path else ""
                    yield f"The node {node!r}{inside}, which is to run next, is gone."
                elif f"branch:to:{node}" in saved.values:
                    yield from _misfit_of_state(graph, node, saved.values)

    def _in_stored_values(self, run: Run) -> list[str]:
        """Reading them raises `Unreadable` for a class that cannot load."""
        database, record = stored(run)
        for packed in [*records.inputs_not_taken_in(database, record), *enqueued.packed_inputs(database, record.key)]:
            Unpacker().unpack(packed)
        head = checkpoints.header(database, run.thread_id, "")
        if head is not None:
            calls.as_resumed(database, record.key, head.metadata.get("step", -1))
        return []

    def _in_calls(self, run: Run) -> Iterator[str]:
        database, record = stored(run)
        if record.applied_turn != record.turn:  # A new message settles them.
            return
        of_turn = calls.of_thread(database, record.key, turn=run.turn)
        edits = {made.call_id: made.value for made in run.decisions if made.action == "approve" and made.value}
        for call in of_turn:
            if call.state in OPEN:
                yield from self._misfit_of_call(run, call.tool, edits.get(call.id, call.args), call)
                yield from self._misfit_of_sub_agent(call, of_turn)
        for call in _writes_to_be_met_again(database, run, of_turn):
            if wire_name(call.tool) not in self._tools:
                yield (
                    f"The tool {call.tool!r} is gone, and a node that has called it is to run again. Under another "
                    "name, the call would be made a second time."
                )
        last = run.messages[-1] if run.messages else None
        if isinstance(last, AIMessage):  # Its calls may wait for middleware, or the run may have crashed before them.
            journalled = {call.tool_call_id for call in of_turn}
            for asked in last.tool_calls:
                is_made_up = asked["name"] in last.response_metadata.get(replies.MADE_UP, ())
                if asked["id"] not in journalled and UNUSABLE not in asked["args"] and not is_made_up:
                    yield from self._misfit_of_call(run, asked["name"], asked["args"], None)

    def _in_prompt(self, run: Run) -> Iterator[str]:
        if isinstance(self._app, Agent):
            for name in sorted(variables_of_prompt(self._app) - run.variables.keys()):
                yield f"The system prompt needs the variable {name!r}, which the run does not have."

    def _misfit_of_call(self, run: Run, name: str, args: Any, call: CallRecord | None) -> Iterator[str]:
        tools = self._tools.get(wire_name(name))
        if not tools:
            yield f"The tool {name!r}, which it has an unfinished call of, is gone."
            return
        definitions = [tool for tool in tools if isinstance(tool, Definition)]
        refusals = [self._refusal(tool, run, args, is_new=call is None) for tool in definitions or tools]
        if all(refusals):
            yield f"Its unfinished call of {name!r} would be refused. {refusals[0]}"

    def _misfit_of_sub_agent(self, call: CallRecord, of_turn: list[CallRecord]) -> Iterator[str]:
        """For a call of deepagents' `task`, whose schema says nothing of the names that it takes."""
        tools = [tool for tool in self._tools.get(wire_name(call.tool), ()) if isinstance(tool, BaseTool)]
        teams = [team for team in map(known_tools.sub_agents_of, tools) if team is not None]
        if not teams:
            return
        name = call.args.get("subagent_type")
        graphs = [team[name] for team in teams if name in team]
        if not graphs:
            yield f"The sub-agent {name!r}, which it has given a task, is gone."
            return
        its_tools = {wire_name(tool.name) for graph in graphs for tool in tool_finding.tools_in(graph)}
        for inner in of_turn:
            is_its_own = call.idempotency_key in inner.handlers[-1:]
            if is_its_own and inner.state in OPEN and wire_name(inner.tool) not in its_tools:
                yield f"The sub-agent {name!r} no longer has the tool {inner.tool!r}, whose call is unfinished."

    def _refusal(self, tool: Definition | BaseTool, run: Run, args: Any, *, is_new: bool) -> str | None:
        policy = self._program.policies.get(tool.name, {})
        try:
            if isinstance(tool, Definition):
                invocation = Invocation(replace(tool, **policy), args, mend=is_new)
                invocation.check_access(run.role)
                invocation.accept()
                return None
            as_adopted = policies.blank_definition(tool.name, {"role": "observer"})
            Invocation(replace(as_adopted, **policy), args).check_access(run.role)
            schema: Any = tool.tool_call_schema
            if isinstance(schema, type) and issubclass(schema, BaseModel):
                schema.model_validate(args)
        except ToolError as error:
            return str(error).removesuffix(" It was not run.")
        except ValidationError as error:
            return f"Invalid arguments for {tool.name}: {_faults_in(error)}."
        return None


def _heads_of(database: Database, run: Run) -> list[Header]:
    """The newest checkpoint of the graph, and of each subgraph that is under way in its step."""
    heads: dict[str, Header] = {}
    for header in checkpoints.headers(database, run.thread_id, None):
        heads.setdefault(header.ns, header)
        if not header.ns:
            break
    return list(heads.values())


def _writes_to_be_met_again(database: Database, run: Run, of_turn: list[CallRecord]) -> list[CallRecord]:
    head = checkpoints.header(database, run.thread_id, "")
    saved = checkpoints.read(database, head, Unpacker(lenient=True)) if head else None
    if saved is None:
        return []
    finished_tasks = [task for task, channel, _ in saved.writes if channel not in _OF_AN_UNFINISHED_TASK]
    finished_calls = {call.idempotency_key for call in of_turn if call.is_finished}
    return [
        call
        for call in of_turn
        if call.is_finished and call.has_begun and not call.read_only and finished_calls.isdisjoint(call.handlers)
        if call.step >= saved.header.metadata.get("step", -1)
        if not any(task.endswith(call.task) for task in finished_tasks)
    ]


def _outgrown(values: list[Any]) -> Iterator[str]:
    """A saved object is rebuilt as it was, without a field that its class has come to need."""
    for value in values:  # It grows as it is read.
        if isinstance(value, Send):
            values.append(value.arg)
        elif isinstance(value, dict | list | tuple):
            values += value.values() if isinstance(value, dict) else value
        elif isinstance(value, BaseModel) or is_dataclass(value):
            names = type(value).model_fields if isinstance(value, BaseModel) else [one.name for one in fields(value)]
            for name in names:
                if hasattr(value, name):
                    values.append(getattr(value, name))
                else:
                    yield f"A saved {type(value).__name__} lacks {name!r}, which its class now has. Give it a default."


def _due_nodes(database: Database, saved: Saved) -> list[str]:
    """With those that a finished task of the step has led to, and those that wait for several others."""
    due = list(checkpoints.next_nodes(database, saved.header))
    for channel, value in [*saved.values.items(), *((channel, value) for _, channel, value in saved.writes)]:
        if channel.startswith("branch:to:") or (channel.startswith("join:") and value):
            due.append(channel.rpartition(":")[2])
        elif isinstance(value, Send):
            due.append(value.node)
    return [node for node in dict.fromkeys(due) if node not in (START, END)]


def _misfit_of_state(graph: Any, node: str, values: dict[str, Any]) -> Iterator[str]:
    """A state that is a pydantic model or a dataclass is built anew for each node."""
    spec = graph.nodes[node]
    if spec.mapper is None or not isinstance(spec.channels, list):
        return
    channels = {name: graph.channels[name] for name in spec.channels if name in graph.channels}
    given = {name: channel.get() for name, channel in channels.items() if channel.is_available()}
    try:
        spec.mapper(given | {name: values[name] for name in channels if name in values})
    except ValidationError as error:
        yield f"Its state no longer fits the node {node!r}: {_faults_in(error)}."
    except TypeError as error:
        yield f"Its state no longer fits the node {node!r}: {error}."


def _faults_in(error: ValidationError) -> str:
    return "; ".join(f"{place(fault['loc'])}: {fault['msg']}" for fault in error.errors()[:5])


def _without_its_thread(error: Unreadable, run: Run) -> str:
    database, _ = stored(run)
    return str(error).removeprefix(f"Cannot load thread {run.thread_id!r} from {database.location}. ")
