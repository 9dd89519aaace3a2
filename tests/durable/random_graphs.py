"""Random LangGraph programs, and random calls on them. The same seed makes the same program, with fresh memory."""

import operator
import random
import time
from dataclasses import dataclass, field
from typing import Annotated, Any, TypedDict

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.channels import DeltaChannel
from langgraph.config import get_stream_writer
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.runtime import get_runtime
from langgraph.types import Command, RetryPolicy, Send, interrupt
from pydantic import BaseModel

from agent_runtime.testing import ScriptedModel

MODES = ["values", "updates", "custom", "messages", "checkpoints", "tasks", "debug"]


def _extended(log, batches):
    return [*log, *(entry for batch in batches for entry in batch)]


def _newest(old, new):
    return new


class Plain(TypedDict):
    log: Annotated[list, operator.add]
    last: Annotated[str, _newest]
    messages: Annotated[list, add_messages]


class Delta(TypedDict):
    log: Annotated[list, DeltaChannel(_extended, snapshot_frequency=3)]
    last: Annotated[str, _newest]
    messages: Annotated[list, add_messages]


class Model(BaseModel):
    log: Annotated[list, operator.add] = []
    last: Annotated[str, _newest] = ""
    messages: Annotated[list, add_messages] = []


class Input(TypedDict):
    log: list
    messages: list


class Output(TypedDict):
    last: str


@dataclass
class Context:
    user: str


class Flaky(Exception):
    pass


@tool
def look_up(word: str) -> str:
    """Look a word up."""
    get_stream_writer()({"looking up": word})
    return word.upper()


@tool
def confirm(word: str) -> str:
    """Ask a person."""
    return f"{word} is {interrupt(f'tool {word}?')}"


def _read(state, key):
    if isinstance(state, dict):
        return state.get(key, [])
    return getattr(state, key)


class Program:
    """`graph` has no checkpointer. The other attributes say which calls make sense on it."""

    def __init__(self, seed):
        self._random = random.Random(f"graph {seed}")
        self._failed = set()
        self._count = 0
        self._loops = 0  # Around the node that is being built.
        self._is_unsaved = False  # While a subgraph with checkpointer=False is being built.
        self.outline = []  # To read when a seed fails.
        self.is_parallel = False
        self.keeps_history = False  # Whether a subgraph has checkpointer=True.
        self.tool_nodes = set()
        self.way = self._random.choice(["sync", "async", "mixed"])
        self.kind = self._random.choices(["graph", "agent", "entrypoint"], [8, 1.5, 1])[0]
        self._schema = self._random.choice([Plain, Plain, Delta, Model])
        if self.kind == "graph":
            self.graph = self._graph(depth=0)
        elif self.kind == "agent":
            self.graph = self._agent("agent")
            self.tool_nodes.add("tools")
        else:
            self.graph = self._entrypoint()
        self.nodes = [name for name in self.graph.nodes if name != START]
        self.outline.append(f"{self.way} {self.kind} on {self._schema.__name__}")

    def _chance(self, probability):
        return self._random.random() < probability

    def _name(self, kind):
        self._count += 1
        return f"{kind}{self._count}"

    def _fail_once(self, name):
        if name not in self._failed:
            self._failed.add(name)
            time.sleep(0.02)  # The tasks beside it have then nearly always finished.
            raise Flaky(f"{name} failed")

    def _in_its_way(self, function):
        async def on_loop(state):
            return function(state)

        if self.way == "async" and self._chance(0.6):
            return on_loop
        return function

    def _work(self, name, *, may_fail=True):
        """What a node does, and the options to add it with."""
        questions = self._random.choices([0, 1, 2], [7, 2, 1])[0]
        if self._is_unsaved:  # See test_a_question_of_a_subgraph_with_no_checkpointer_can_be_answered.
            questions = 0
        fails, retries = may_fail and self._chance(0.14), self._chance(0.4)
        writes, reads_context, speaks, is_silent = (self._chance(p) for p in (0.3, 0.2, 0.15, 0.08))
        self.outline.append(f"{name}: {questions=} {fails=} {retries=} {writes=} {speaks=} {is_silent=}")

        def work(state):
            label = name
            if isinstance(state, dict) and "item" in state:
                label = f"{name}.{state['item']}"
            entry = f"{label}@{len(_read(state, 'log'))}"
            if writes:
                get_stream_writer()({"at": entry})
            for number in range(questions):
                entry += f" {interrupt(f'{label} {number}?')}"
            if fails:
                self._fail_once(name)
            if reads_context:
                entry += f" for {get_runtime().context}"
            if is_silent:
                return {}
            if speaks:
                return {"log": [entry], "messages": [AIMessage(entry, id=entry)]}
            return {"log": [entry], "last": label}

        if fails and retries:
            return work, {"retry_policy": RetryPolicy(initial_interval=0.001, jitter=False, retry_on=Flaky)}
        return work, {}

    def _node(self, builder, depth):
        kind = self._random.choices(["node", "sub", "calls", "agent"], [8, 2 - depth, 1 - depth / 2, 0.7])[0]
        name = self._name(kind)
        if kind == "node":
            work, options = self._work(name)
            builder.add_node(name, self._in_its_way(work), **options)
        elif kind == "sub":
            builder.add_node(name, self._graph(depth + 1))
        elif kind == "calls":
            builder.add_node(name, self._calling(self._graph(depth + 1)))
        elif depth == 0:
            builder.add_node(name, self._agent(name))
            self.tool_nodes.add(name)
        else:
            builder.add_node(name, self._work(name, may_fail=False)[0])
        self.outline.append(f"added {name} at depth {depth}")
        return name

    def _calling(self, subgraph):
        def calls(state):
            return {"log": subgraph.invoke({"log": ["in"]})["log"][-1:]}

        async def awaits(state):
            return {"log": (await subgraph.ainvoke({"log": ["in"]}))["log"][-1:]}

        return awaits if self.way == "async" else calls

    def _graph(self, depth, parent_goes_to=None):
        schemas = {}
        if depth == 0 and self._chance(0.2):
            schemas["input_schema"] = Input
        if depth == 0 and self._chance(0.2):
            schemas["output_schema"] = Output
        builder = StateGraph(self._schema, context_schema=Context, **schemas)
        shapes = [self._chain, self._fan_out, self._branch, self._loop, self._send, self._goto, self._to_parent]
        weights = [4, 2, 1, 1, 1, 1, 1 if depth == 0 else 0]
        checkpointer = self._random.choice([None, None, None, True, False]) if depth else None
        if checkpointer and (self._loops or self._is_unsaved):  # See `Caller._may_resume`.
            checkpointer = None
        self.keeps_history |= checkpointer is True
        was_unsaved = self._is_unsaved
        self._is_unsaved |= checkpointer is False
        end = START
        for shape in self._random.choices(shapes, weights, k=self._random.randint(1, 1 if depth else 3)):
            end = shape(builder, end, depth)
            self.outline.append(f"{shape.__name__} up to {end}")
        if parent_goes_to:
            leave = Command(graph=Command.PARENT, goto=parent_goes_to, update={"log": ["up"]})
            builder.add_node("leave", lambda state: leave).add_edge(end, "leave")
        self._is_unsaved = was_unsaved
        options = self._breakpoints(list(builder.nodes)) | {"checkpointer": checkpointer}
        self.outline.append(f"compiled at depth {depth} with {options} {list(schemas)}")
        return builder.compile(**options)

    def _breakpoints(self, names):
        kinds = [kind for kind in ("interrupt_before", "interrupt_after") if self._chance(0.15)]
        return {kind: [self._random.choice(names)] for kind in kinds}

    def _chain(self, builder, start, depth):
        name = self._node(builder, depth)
        builder.add_edge(start, name)
        return name

    def _fan_out(self, builder, start, depth):
        self.is_parallel = True
        ends = [self._chain(builder, start, depth) for _ in range(self._random.randint(2, 3))]
        if self._chance(0.4):
            ends[0] = self._chain(builder, ends[0], depth)
        join = self._node(builder, depth)
        builder.add_edge(ends, join)
        return join

    def _branch(self, builder, start, depth):
        even, odd, join = (self._node(builder, depth) for _ in range(3))
        builder.add_conditional_edges(start, lambda state: len(_read(state, "log")) % 2, {0: even, 1: odd})
        builder.add_edge(even, join).add_edge(odd, join)
        return join

    def _loop(self, builder, start, depth):
        self._loops += 1
        body, counter = self._chain(builder, start, depth), self._name("count")
        self._loops -= 1
        after = self._node(builder, depth)
        builder.add_node(counter, lambda state: {"log": [counter]}).add_edge(body, counter)
        builder.add_conditional_edges(counter, lambda state: body if _read(state, "log").count(counter) < 2 else after)
        return after

    def _send(self, builder, start, depth):
        self.is_parallel = True
        worker, count = self._name("worker"), self._random.randint(1, 3)
        builder.add_node(worker, self._in_its_way(self._work(worker, may_fail=False)[0]), input_schema=dict)
        builder.add_conditional_edges(start, lambda state: [Send(worker, {"item": item}) for item in range(count)])
        return self._chain(builder, worker, depth)

    def _goto(self, builder, start, depth):
        name, target = self._name("goto"), self._node(builder, depth)
        work, options = self._work(name)
        builder.add_node(name, self._in_its_way(lambda state: Command(goto=target, update=work(state))), **options)
        builder.add_edge(start, name)
        return target

    def _to_parent(self, builder, start, depth):
        name, target = self._name("child"), self._node(builder, depth)
        builder.add_node(name, self._graph(depth + 1, parent_goes_to=target)).add_edge(start, name)
        return target

    def _agent(self, name):
        in_one_task = self._chance(0.4)
        replies = [["look_up"], ["confirm"], ["look_up", "look_up"]]
        if not in_one_task:  # A finished call is not run again with its node, so it shares no task with a question.
            replies += [["look_up", "confirm"], ["confirm", "confirm"]]
        tools = self._random.choice(replies)
        self.is_parallel |= len(tools) > 1
        self.outline.append(f"{name}: {tools} {in_one_task=}")

        def reply(messages):
            place = f"{name}-{len(messages)}"
            if messages and isinstance(messages[-1], ToolMessage):
                return AIMessage(f"Heard {messages[-1].text}", id=place)
            words = [f"{place}-{at}" for at in range(len(tools))]
            calls = [{"name": one, "args": {"word": word}, "id": word} for one, word in zip(tools, words, strict=True)]
            return AIMessage("", tool_calls=calls, id=place)

        model, options = ScriptedModel(reply), self._breakpoints(["model", "tools"])
        if "confirm" in tools and self.kind == "graph":  # See test_a_sub_agents_answered_question_stays_in_the_state.
            options = {}
        if not in_one_task:
            return create_agent(model, [look_up, confirm], **options)
        builder = StateGraph(TypedDict("Chat", {"messages": Annotated[list, add_messages]}))
        builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
        builder.add_node("tools", ToolNode([look_up, confirm]))
        builder.add_edge(START, "model").add_edge("tools", "model")
        return builder.add_conditional_edges("model", tools_condition, ["tools", END]).compile(**options)

    def _entrypoint(self):
        steps = []
        for _ in range(self._random.randint(1, 3)):
            name = self._name("task")
            work, options = self._work(name)
            steps.append(task(name=name, **options)(_awaitable(work) if self.way == "async" else work))
        asks, saves = self._chance(0.5), self._chance(0.5)
        self.is_parallel = True  # A task runs beside the entrypoint that waits for it.
        if self.way == "mixed":
            self.way = "sync"

        def ending(results, previous):
            # No dict, since LangGraph's values stream would write its interrupts into it, in a race with the saver.
            output = [results, previous, asks and interrupt("main?")]
            if saves:
                return entrypoint.final(value=output, save=len(results))
            return output

        def main(given, *, previous=None):
            return ending([step(given).result() for step in steps], previous)

        async def amain(given, *, previous=None):
            return ending([await step(given) for step in steps], previous)

        return entrypoint(context_schema=Context)(amain if self.way == "async" else main)


def _awaitable(work):
    async def awaitable(state):
        return work(state)

    return awaitable


@dataclass
class Call:
    """Ids differ from one side to the other, so checkpoints and questions are named by their places."""

    verb: str
    is_async: bool
    thread: str = "t"
    back: int | None = None  # Its checkpoint's place in the thread's history, newest first.
    in_subgraph: bool = False
    with_config: bool = False
    input: Any = None
    command: dict[str, Any] | None = None
    answers: dict[int, Any] | None = None  # By the place of each question, in the order of their texts.
    config: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)


class Caller:
    """Chooses each call with an eye on the state that stock LangGraph is in."""

    def __init__(self, seed, program):
        self._random = random.Random(f"calls {seed}")
        self._program = program
        self._count = 0
        self._has_moved_on = False  # From the thread's first input, by anything but carrying on.
        self.length = self._random.randint(4, 8)

    def _chance(self, probability):
        return self._random.random() < probability

    def next_call(self, history):
        """`history` is that of thread "t", newest first."""
        self._count += 1
        way = self._program.way
        call = Call("invoke", is_async=way == "async" or (way == "mixed" and self._chance(0.5)))
        call.with_config = self._chance(0.15)
        if history and self._chance(0.2):
            call.back = self._random.randrange(len(history))
        state = history[call.back or 0] if history else None
        if self._chance(0.18 if history else 0.1):
            self._update(call, state)
        elif history and (self._chance(0.08) or (self._is_amid_tool_calls(state) and not self._may_resume(call))):
            call.verb = "get_state_history"
            call.options = self._random.choice([{"limit": 2}, {"filter": {"source": "loop"}}, {}])
        else:
            self._input(call, state)
            self._run(call)
        if history and (call.input is not None or call.back is not None or "update_state" in call.verb):
            self._has_moved_on = True
        return call

    def _may_resume(self, call):
        """On a resume, LangGraph drops the input of a checkpointer=True subgraph that has run before, and we do not.

        See `_first_in_a_run` in compat/langgraph_patches.py.
        """
        return not self._program.keeps_history or not (self._has_moved_on or call.back is not None)

    def _values(self):
        text = f"given {self._count}"
        if self._program.kind == "agent":
            return {"messages": [HumanMessage(text, id=text)]}
        return {"log": [text], "messages": [HumanMessage(text, id=text)]}

    def _update(self, call, state):
        def as_node():
            return self._random.choice([None, *self._program.nodes])

        def values():
            return ["edited"] if self._program.kind == "entrypoint" else self._values()

        call.verb, call.input = "update_state", values()
        if state and any(task.state for task in state.tasks) and self._chance(0.6):
            call.in_subgraph = True
        elif self._chance(0.25):
            call.verb = "bulk_update_state"
            call.input = [[(values(), as_node())] for _ in range(2)]
        elif self._chance(0.2):
            call.input, call.options = None, {"as_node": self._random.choice([None, END, "__copy__"])}
        else:
            call.options = {"as_node": as_node()}

    def _input(self, call, state):
        if state is None:  # None or a resume on an unknown thread is an error here.
            call.input = self._values()
            return
        weights = [1, 3, 1, 0.3]
        if state.interrupts:
            weights = [1, 1, 1, 7]
        elif not state.tasks:
            weights = [5, 1, 1, 0.3]
        if self._is_amid_tool_calls(state):  # New input would keep finished tasks, and answer the open calls.
            weights[0] = 0
        if call.back and any(task.name in self._program.tool_nodes for task in state.tasks):
            weights[3] = 0  # See test_a_tools_question_can_be_answered_at_a_checkpoint_that_an_update_has_left.
        if not self._may_resume(call):
            weights = [1, 0, 0, 0]
        kind = self._random.choices(["new", "none", "command", "resume"], weights)[0]
        if kind == "new":
            call.input = self._values()
        elif kind == "command":
            call.command = self._steering()
        elif kind == "resume":
            self._resume(call, len(state.interrupts))
        if kind == "none" and any(task.state for task in state.tasks):
            call.in_subgraph = self._chance(0.25)

    def _is_amid_tool_calls(self, state):
        if any(task.name in self._program.tool_nodes for task in state.tasks):
            return True
        if not self._program.tool_nodes:
            return False
        messages = state.values.get("messages", [])
        asked = {one["id"] for message in messages for one in getattr(message, "tool_calls", [])}
        return bool(asked - {getattr(message, "tool_call_id", None) for message in messages})

    def _steering(self):
        update, goto = {"update": self._values()}, {"goto": self._random.choice(self._program.nodes)}
        if self._program.kind != "graph" or self._program.keeps_history:
            return update
        return self._random.choice([update, goto, update | goto])

    def _resume(self, call, questions):
        answer = self._random.choice([f"yes {self._count}", f"yes {self._count}", {"ok": self._count}, 0, False, [1]])
        call.command = self._steering() if self._chance(0.15) else {}
        if questions and self._chance(0.85 if questions > 1 else 0.3):
            places = self._random.sample(range(questions), self._random.choice([1, questions]))
            call.answers = dict.fromkeys(places, answer)
        else:
            call.command["resume"] = answer

    def _run(self, call):
        choose, options = self._random.choice, call.options
        call.verb = self._random.choices(["invoke", "stream", "batch", "stream_events"], [3, 6, 1, 1.5])[0]
        if call.verb == "stream_events" and not call.is_async:
            call.verb = "stream"
        if call.verb == "stream" or (call.verb == "invoke" and self._chance(0.2)):
            options["stream_mode"] = choose([None, choose(MODES), self._random.sample(MODES, choose([1, 2, 3, 7]))])
        if call.verb in ("stream", "stream_events"):
            options["subgraphs"] = self._chance(0.5)
        if call.verb in ("stream", "invoke"):
            options["version"] = choose(["v1", "v2"])
        if self._program.kind == "graph" and self._chance(0.15):
            options["output_keys"] = choose(["log", ["log"], ["last", "messages"]])
        for kind in ("interrupt_before", "interrupt_after"):
            if self._chance(0.08):
                options[kind] = choose(["*", [choose(self._program.nodes)]])
        if self._chance(0.4):
            options["context"] = choose([Context("ann"), {"user": "bob"}])
        if self._chance(0.08):
            call.config["recursion_limit"] = self._random.randint(1, 3)
        if self._chance(0.2):
            call.config |= {"tags": ["mine"], "metadata": {"call": self._count}}
