"""What the product assumes of its libraries' private side. A failure here says which assumption an upgrade broke."""

import dataclasses
import functools
import inspect
import threading
from contextvars import copy_context

from langchain.agents.middleware import AgentMiddleware
from langchain_core.tools import BaseTool
from langchain_core.tracers._streaming import _StreamingCallbackHandler
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde import types
from langgraph.func import task
from langgraph.graph import START, MessagesState, StateGraph

from agent_runtime import Agent
from agent_runtime.compat import branch_hooks
from agent_runtime.compat import langgraph_hooks as hooks
from agent_runtime.execution.observer import Observer, StreamingObserver
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.testing import ScriptedModel


def test_a_tasks_config_holds_what_the_journal_reads():
    seen, saver = {}, InMemorySaver()
    graph = (
        StateGraph(MessagesState)
        .add_node("node", lambda state, config: seen.update(config, task=hooks.running_task(saver)))
        .add_edge(START, "node")
    )
    graph.compile(checkpointer=saver).invoke({"messages": []}, {"configurable": {"thread_id": "t"}}, durability="sync")

    (task, graphs), where = seen["task"], seen["configurable"]

    assert graphs == {"": task.checkpoint_id}
    assert task.checkpoint_ns == f"node:{task.task_id}"
    assert where[hooks.DURABILITY] == "sync" and callable(where[hooks.SEND])
    fields = {field.name for field in dataclasses.fields(where[hooks.SCRATCHPAD])}
    assert {"interrupt_counter", "subgraph_counter", "call_counter", "resume", "get_null_resume"} <= fields
    assert (hooks.INTERRUPT, hooks.RESUME) == (types.INTERRUPT, types.RESUME)


def test_only_the_streaming_observer_makes_a_model_stream():
    assert isinstance(StreamingObserver(None, print, only_own_model=True), _StreamingCallbackHandler)
    assert not isinstance(Observer(None), _StreamingCallbackHandler)


def test_the_overridden_methods_are_there():
    def names(method):
        return list(inspect.signature(method).parameters)[1:]

    assert names(BaseTool._to_args_and_kwargs) == ["tool_input", "tool_call_id"]
    assert names(BaseTool._filter_injected_args) == ["tool_input"]
    assert names(ChatOpenAI._create_chat_result)[0] == "response"
    assert names(ChatOpenAI._convert_chunk_to_generation_chunk)[0] == "chunk"


def test_a_run_saves_and_serves_a_lone_call_on_its_own_thread(monkeypatch):
    threads = []

    class Watch(AgentMiddleware):
        def wrap_tool_call(self, request, handler):
            threads.append(threading.current_thread().name)
            return handler(request)

    for name in ("put", "put_writes"):
        original = getattr(RunSaver, name)

        @functools.wraps(original)
        def watched(*args, original=original):
            threads.append(threading.current_thread().name)
            return original(*args)

        monkeypatch.setattr(RunSaver, name, watched)
    model = ScriptedModel([{"name": "tool", "args": {}}, "Done."])

    Agent(model, {"tool": {"handler": lambda: 1}}, middleware=[Watch()]).run("Go.")

    assert len(threads) == 10 and set(threads) == {"agent-runtime"}


def test_a_run_is_asked_for_the_number_of_each_task_and_subgraph():
    starts, places = [], []

    def choose(start):
        starts.append((start.kind, start.lane))
        return branch_hooks.Numbered(7, (start.kind,), carries_on=False)

    def note(state=None):
        places.append((hooks.task_namespace(), branch_hooks.current_branches()))

    inner = StateGraph(MessagesState).add_node("inner", note).add_edge(START, "inner").compile()

    def node(state):
        task(note)().result()
        inner.invoke(state)

    graph = StateGraph(MessagesState).add_node("node", node).add_edge(START, "node").compile(InMemorySaver())
    context = copy_context()
    context.run(branch_hooks.choose_number.set, choose)
    context.run(graph.invoke, {"messages": []}, {"configurable": {"thread_id": "t"}})

    assert starts == [("task", None), ("subgraph", None)]
    assert [branches for _, branches in places] == [("task",), ("subgraph",)] and "|7|" in places[1][0]
