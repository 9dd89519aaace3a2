"""What is in the database, and when, while an agent runs."""

from typing import Annotated

import pytest
from langchain.agents.middleware import (
    AgentMiddleware,
)
from langgraph.prebuilt import InjectedState

from agent_runtime import Agent, Runs
from agent_runtime.testing import ScriptedModel


@pytest.mark.parametrize("editor", ["middleware", "tool", "model"])
def test_a_message_that_is_edited_in_place_during_a_run_is_stored(editor):
    """An edit by a user's code is in the very next checkpoint, and one by the model in the run's last."""
    seen = []

    def edit(messages):
        if len(messages) > 20:
            messages[2].content = "edited"

    class Editing(AgentMiddleware):
        def wrap_model_call(self, request, handler):
            edit(request.state["messages"])
            return handler(request)

    def look():
        seen.append(Runs("runs.db").get("t").messages[2:3])

    def look_and_edit(state: Annotated[dict, InjectedState]):
        look()
        edit(state["messages"])

    def reply(messages):
        if editor == "model":
            edit(messages)
        return {"name": "look", "args": {}} if len(messages) < 26 else "Done."

    tools = {"look": {"handler": look_and_edit if editor == "tool" else look}}
    agent = Agent(
        ScriptedModel(reply), tools, middleware=[Editing()] * (editor == "middleware"), checkpointer="runs.db"
    )

    assert agent.run("Go.", thread_id="t").messages[2].text == "edited"
    assert editor == "model" or seen[-1][0].text == "edited"


def test_a_handler_starts_only_when_the_reply_that_asked_for_it_is_committed(db):
    def look():
        run = Runs(db).get("t")
        return [len(run.messages), run.messages[-1].type, run.calls[-1].status]

    model = ScriptedModel([{"name": "look", "args": {}}] * 2 + [{"name": "nothing", "args": {}}, "Done."])

    run = Agent(model, [look], checkpointer=db).run("Go.", thread_id="t")

    assert [call.result for call in run.calls[:2]] == [[2, "ai", "running"], [4, "ai", "running"]]
    assert [point.step for point in run.checkpoints] == list(range(-1, 8))
