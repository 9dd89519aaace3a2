"""A random history of calls on a random graph shows the same through `durable` as on stock LangGraph.

For more seeds: DIFFERENTIAL_SEEDS=100:600 pytest tests/durable/test_differential.py
"""

import asyncio
import copy
import dataclasses
import json
import os
import re
import time

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphInterrupt, GraphRecursionError
from langgraph.graph import START, MessagesState
from langgraph.types import Command, StateUpdate, interrupt
from pydantic import BaseModel

from agent_runtime import durable
from agent_runtime.testing import ScriptedModel
from tests.durable.programs import ASK, THREAD, chain, recap
from tests.durable.random_graphs import Caller, Flaky, Program, confirm

SEEDS = range(*map(int, os.environ.get("DIFFERENTIAL_SEEDS", "0:60").split(":")))

# Otherwise a call that had started waits in doubt after going back, or after update_state.
POLICIES = {"look_up": {"read_only": True}, "confirm": {"read_only": True}}

_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_INTERRUPT_ID = r"\b([0-9a-f]{32}|[0-9a-f]{16})\b"  # That of an interrupt inside a tool has 16 characters.
_TIME = r"\d{4}-\d\d-\d\dT[\d:.]+\+00:00"
_MUST_DIFFER = re.compile(f"{_UUID}|{_INTERRUPT_ID}|{_TIME}")


def plain(value):
    """As JSON data, with types kept, and with no ids or time stamps."""
    if isinstance(value, str):
        return _MUST_DIFFER.sub("*", value)
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, BaseCheckpointSaver):  # A subgraph's config may hold the saver itself.
        return "the saver"
    if isinstance(value, GraphInterrupt):
        return {"raised": "GraphInterrupt", "interrupts": in_any_order(plain(list(value.args[0])))}
    if isinstance(value, Command) and list(plain(value.resume) if isinstance(value.resume, dict) else ()) == ["*"]:
        return plain(dataclasses.replace(value, resume=next(iter(value.resume.values()))))  # See StockSide.
    if isinstance(value, BaseException):  # Where several interrupts are pending, our advice differs.
        return {"raised": type(value).__name__, "text": plain(str(value).partition(" when resuming")[0])}
    if isinstance(value, dict):
        return {plain(str(key)): _plain_field(key, one) for key, one in value.items()}
    if isinstance(value, BaseModel):
        return {type(value).__name__: plain(dict(value))}
    if dataclasses.is_dataclass(value):
        return {type(value).__name__: plain({one.name: getattr(value, one.name) for one in dataclasses.fields(value)})}
    if hasattr(value, "_asdict"):
        return {type(value).__name__: plain(value._asdict())}
    if isinstance(value, list):
        return [plain(one) for one in value]
    if isinstance(value, tuple):
        return ["tuple", *map(plain, value)]
    if hasattr(value, "node"):
        return {"Send": [value.node, plain(value.arg)]}
    return type(value).__name__


def _plain_field(key, value):
    if key in ("__interrupt__", "interrupts") and isinstance(value, list | tuple):
        return [type(value).__name__, *in_any_order(map(plain, value))]  # They come as parallel tasks end.
    if key == "counters_since_delta_snapshot":  # InMemorySaver gives these tuples back as lists.
        return {name: list(counters) for name, counters in value.items()}
    return plain(value)


def in_any_order(values):
    return sorted(values, key=lambda value: json.dumps(value, sort_keys=True))


class Side:
    """One of the two graphs, and the playing of calls on it."""

    def __init__(self, graph, thread, **options):
        self.graph = graph
        self.thread = {"configurable": {"thread_id": thread}}
        self._options = options

    def history(self):
        return list(self.graph.get_state_history(self.thread))

    def state(self, is_async):
        try:
            if is_async:
                return plain(asyncio.run(self.graph.aget_state(self.thread, subgraphs=True)))
            return plain(self.graph.get_state(self.thread, subgraphs=True))
        except Exception as error:
            return plain(error)

    def play(self, call):
        """What the call gave, as a list, and what it raised."""
        got = []
        try:
            method, arguments, options = self._prepared(copy.deepcopy(call))
            if call.is_async:
                asyncio.run(_gather(method(*arguments, **options), got))
            elif call.verb in ("stream", "get_state_history"):
                for chunk in method(*arguments, **options):
                    got.append(plain(chunk))
            else:
                _keep(method(*arguments, **options), got)
        except Exception as error:
            return got, error
        return got, None

    def _prepared(self, call):
        graph, config = self.graph, self.thread
        if call.back is None:
            state = graph.get_state(config)
        else:
            state = self.history()[call.back]
            config = state.config
        if call.in_subgraph:
            config = next(task.state for task in state.tasks if task.state)
        config = {**config, **call.config}
        if call.with_config and call.verb in ("invoke", "stream", "stream_events"):
            graph, config = graph.with_config(config), None
        elif call.with_config:
            graph = graph.with_config(tags=["bound"])
        method = getattr(graph, f"a{call.verb}" if call.is_async else call.verb)
        if call.verb == "get_state_history":
            return method, [config], call.options
        if call.verb == "update_state":
            return method, [config, call.input], call.options
        if call.verb == "bulk_update_state":
            return method, [config, [[StateUpdate(*one) for one in step] for step in call.input]], {}
        given, options = self._input(call, state), call.options | self._options
        if call.verb == "batch":
            return method, [[given], [config]], options
        return method, [given, config], options

    def _input(self, call, state):
        if call.command is None:
            return call.input
        questions = sorted(state.interrupts, key=lambda one: one.value)
        if call.answers:
            return Command(**call.command, resume={questions[at].id: one for at, one in call.answers.items()})
        return Command(**call.command)


class StockSide(Side):
    def _input(self, call, state):
        """`durable` gives a bare value only to the question that was pending, as LangGraph does one with an id."""
        given = super()._input(call, state)
        if "resume" not in (call.command or {}) or len(state.interrupts) != 1 or call.back:
            return given
        writes = self.graph.checkpointer.get_tuple(self.thread).pending_writes
        askers = {task_id for task_id, channel, _ in writes if channel == "__interrupt__"}
        # A state does not show the task that a goto has added.
        if START in self.graph.nodes and askers - {task.id for task in state.tasks}:
            return given
        return dataclasses.replace(given, resume={state.interrupts[0].id: given.resume})


async def _gather(result, got):
    if hasattr(result, "__aiter__"):
        async for chunk in result:
            got.append(plain(chunk))
    else:
        _keep(await result, got)


def _keep(result, got):
    """`invoke` gives a list of chunks in any mode but "values"."""
    if isinstance(result, list):
        got += map(plain, result)
    else:
        got.append({"returned": plain(result)})


def compare(seed, database):
    program, twin = Program(seed), Program(seed)
    stock = StockSide(program.graph.copy({"checkpointer": InMemorySaver()}), f"t{seed}", durability="sync")
    ours = Side(durable(twin.graph, checkpointer=database, policies=POLICIES), f"t{seed}")
    caller, history, is_parallel = Caller(seed, program), [], program.is_parallel
    print(*program.outline, sep="\n")
    for _ in range(caller.length):
        call = caller.next_call(history)
        print(call)
        (expected, expected_error), (got, error) = stock.play(call), ours.play(call)
        history = stock.history()

        same("error", plain(error), plain(expected_error))
        is_parallel |= "goto" in (call.command or {}) or any(len(state.tasks) > 1 for state in history)
        if is_parallel and _has_cut_tasks_short(call, expected_error, history):
            return
        if is_parallel:
            expected, got = in_any_order(expected), in_any_order(got)
        elif call.verb == "stream_events":  # The graph's own events are made by its reader, beside the running node.
            expected, got = (sorted(events, key=lambda one: bool(one["parent_ids"])) for events in (expected, got))
        same("output", got, expected)
        same("state", ours.state(call.is_async), stock.state(call.is_async))
        same("history", plain(ours.history()), plain(history))


def _has_cut_tasks_short(call, error, history):
    """How far the tasks beside a failed one have come is a race, in LangGraph too."""
    if not isinstance(error, Flaky | GraphRecursionError):
        return False
    tasks = history[0].tasks
    if call.back is not None or "goto" in (call.command or {}):  # The newest state need not show those tasks.
        return True
    return any(task.error for task in tasks) and (len(tasks) > 1 or tasks[0].state is not None)


def same(what, ours, stock):
    if ours != stock:
        pytest.fail(f"The {what} differs at {first_difference(ours, stock)}", pytrace=False)


def first_difference(ours, stock, path=""):
    pairs = []
    if isinstance(ours, dict) and isinstance(stock, dict) and ours.keys() == stock.keys():
        pairs = [(key, ours[key], stock[key]) for key in ours]
    elif isinstance(ours, list) and isinstance(stock, list) and len(ours) == len(stock):
        pairs = zip(range(len(ours)), ours, stock, strict=True)
    elif isinstance(ours, list) and isinstance(stock, list):
        path += f" ({len(ours)} items, not {len(stock)}; those on one side only)"
        ours, stock = [one for one in ours if one not in stock], [one for one in stock if one not in ours]
    for key, one, other in pairs:
        if one != other:
            return first_difference(one, other, f"{path}/{key}")
    return f"{path}\n  durable: {ours}\n  stock:   {stock}"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_history_shows_the_same_as_on_langgraph(seed):
    compare(seed, "runs.db")


def test_random_histories_show_the_same_on_postgres(postgres_url):
    for seed in range(1000, 1004):
        compare(seed, postgres_url)


@pytest.fixture(params=["stock", pytest.param("durable", marks=pytest.mark.xfail(raises=AssertionError, strict=True))])
def saved(request):
    """For the differences that docs/reference/langgraph.md lists, which the random histories avoid."""
    if request.param == "stock":
        return lambda graph: graph.copy({"checkpointer": InMemorySaver()})
    return lambda graph: durable(graph, checkpointer="runs.db")


def _asking_agent(**options):
    return create_agent(ScriptedModel([{"name": "confirm", "args": {"word": "it"}}, recap]), [confirm], **options)


def test_a_question_of_a_subgraph_with_no_checkpointer_can_be_answered(saved):
    subgraph = chain(lambda state: {"log": [interrupt("Which?")]}).compile(checkpointer=False)
    graph = saved(chain(subgraph).compile())
    graph.invoke({"log": []}, THREAD)

    assert graph.invoke(Command(resume="this"), THREAD) == {"log": ["this"]}


def test_a_tools_question_can_be_answered_at_a_checkpoint_that_an_update_has_left(saved):
    graph = saved(_asking_agent())
    graph.invoke(ASK, THREAD)
    asking = graph.get_state(THREAD).config
    graph.update_state(THREAD, ASK, as_node="tools")

    assert graph.invoke(Command(resume="fine"), asking)["messages"][-1].text == "it is fine"


def test_a_tools_question_stays_in_the_state_when_a_task_beside_it_fails(saved):
    def fails(state):
        time.sleep(0.5)
        raise Flaky

    graph = saved(chain(_asking_agent(), schema=MessagesState).add_node(fails).add_edge(START, "fails").compile())
    with pytest.raises(Flaky):
        graph.invoke(ASK, THREAD)

    assert len(graph.get_state(THREAD).interrupts) == 1


def test_a_sub_agents_answered_question_stays_in_the_state(saved):
    graph = saved(chain(_asking_agent(interrupt_after=["tools"]), schema=MessagesState).compile())
    graph.invoke(ASK, THREAD)
    graph.invoke(Command(resume="fine"), THREAD)

    assert len(graph.get_state(THREAD).interrupts) == 1


async def test_a_tools_question_is_raised_in_a_tuple():
    events = [event async for event in durable(_asking_agent()).astream_events(ASK, THREAD)]

    assert {type(event["data"]["error"].args[0]) for event in events if "error" in event["data"]} == {tuple}
