"""A TranscriptChannel under a lease and a journal."""

from typing import Annotated, TypedDict

from langchain.agents.middleware import AgentMiddleware, AgentState
from langchain_core.messages import AIMessage
from langgraph.channels.transcript import TranscriptChannel
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from agent_runtime import Agent, Workflow
from agent_runtime.testing import ScriptedModel


class Chat(TypedDict):
    messages: Annotated[list, TranscriptChannel(list)]


def greet(state):
    return {"messages": [AIMessage("Hello.")]}


def ask(state):
    return {"messages": [AIMessage(interrupt("which?"))]}


def workflow(db, *nodes):
    return Workflow(StateGraph(Chat).add_sequence(nodes).add_edge(START, "greet"), checkpointer=db)


def texts(run):
    return [message.text for message in run.messages]


def test_a_workflow_waits_for_an_answer_and_goes_on(db, do):
    app = workflow(db, greet, ask)
    run = do(app, "run", "Hi.")
    assert texts(run) == ["Hi.", "Hello."]

    app.runs.decide(run.thread_id, run.pending[0].id, "answer", value="This.")

    assert texts(do(workflow(db, greet, ask), "resume", run.thread_id)) == ["Hi.", "Hello.", "This."]


def test_a_fork_and_a_pruned_thread_keep_their_messages(db):
    app = workflow(db, greet)
    run = app.run("Hi.")
    fork = app.runs.fork(run, at=0)
    assert texts(app.resume(fork.thread_id)) == ["Hi.", "Hello."]

    app.runs.prune(keep_last=1)

    assert texts(app.run("Again.", thread_id=run.thread_id)) == ["Hi.", "Hello.", "Again.", "Hello."]


def test_an_agents_middleware_can_add_one():
    class Noted(AgentState):
        notes: Annotated[list, TranscriptChannel(list)]

    class Notes(AgentMiddleware):
        state_schema = Noted

        def before_model(self, state, runtime):
            return {"notes": [AIMessage(f"Note {len(state['notes'])}")]}

    model = ScriptedModel([{"name": "look", "args": {}}, "Done."])
    agent = Agent(model, {"look": lambda: "Nothing."}, middleware=[Notes()], checkpointer="runs.db")

    agent.run("Go", thread_id="t")

    saved = agent.checkpointer.get({"configurable": {"thread_id": "t"}})
    assert [note.text for note in saved["channel_values"]["notes"]] == ["Note 0", "Note 1"]
