"""Requests stay valid on every provider, and only grow."""

import base64
import re
from itertools import pairwise
from typing import Annotated

import pytest
from langchain.agents.middleware import dynamic_prompt
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId, tool
from langgraph.types import Command

from agent_runtime import Agent
from agent_runtime.testing import ScriptedModel
from tests.providers.standins import Anthropic, Bedrock, ChatCompletions, Fail, Gemini, Responses, Say, call


def encoded(content):
    return base64.b64encode(content).decode()


PNG = encoded(b"\x89PNG\r\n\x1a\n and the rest")
SVG = encoded(b"<svg xmlns='http://www.w3.org/2000/svg'/>")
SMALL = call("report", size=10)

ODD = {
    "an SVG": {"type": "image", "mime_type": "image/svg+xml", "base64": SVG},
    "an SVG in OpenAI's form": {"type": "image_url", "image_url": {"url": f"data:image/svg+xml;base64,{SVG}"}},
    "a TIFF in Claude's form": {"type": "image", "source": {"type": "base64", "media_type": "image/tiff", "data": SVG}},
    "unknown bytes": {"type": "file", "mime_type": "application/octet-stream", "base64": encoded(b"\0\1\2")},
    "a PNG that is called a JPEG": {"type": "image", "mime_type": "image/jpeg", "base64": PNG},
    "a local path": {"type": "image_url", "image_url": "pictures/cat.png"},
    "base64 with no padding": {"type": "image_url", "image_url": f"data:image/png;base64,{PNG[:-2].rstrip('=')}"},
    "half an emoji": {"type": "text", "text": "Smile \ud83d"},
}


def report(size: int) -> str:
    """Give a report."""
    return "x" * size


def giving(content):
    @tool
    def look(call_id: Annotated[str, InjectedToolCallId]) -> Command:
        """Look."""
        return Command(update={"messages": [ToolMessage(content, tool_call_id=call_id)]})

    return look


def assert_only_grows(provider):
    for earlier, later in pairwise(provider.requests):
        history = earlier[provider.history]
        assert later[provider.history][: len(history)] == history
        assert later | {provider.history: history} == earlier


def test_each_request_begins_with_the_one_before(provider, turn):
    mended = call("functions.report", size=1)
    provider.script = [SMALL, call("report", size=20_000), "", mended, call("report", "cut off"), SMALL, "Done.", "Hi."]
    agent = Agent(provider.model(), [report], system_prompt="Be brief.")

    run = turn(agent)
    again = turn(Agent(provider.model(), [report], system_prompt="Be brief."), "Hello?")

    assert (run.output, again.output, provider.refusals) == ("Done.", "Hi.", [])
    assert [message.text for message in again.messages if message.type == "human"] == ["Go", "Hello?"]
    assert_only_grows(provider)
    assert run.usage.cached_tokens == 7 * 7


def test_what_a_provider_needs_back_is_sent_back(provider, turn):
    provider.script = [SMALL, "Done."]
    turn(Agent(provider.model(), [report]))

    needed = {ChatCompletions: ['"Hm, hm."', '"signed"'], Responses: ["rs_0"], Gemini: [encoded(b"signed")]}
    assert all(text in provider.heard() for text in needed.get(type(provider), ['"Hm."']))


@pytest.mark.parametrize("change", ["trimming", "tool search", "a prompt that changes"])
def test_where_a_request_must_change_it_holds_nothing_that_no_longer_binds(provider, change):
    provider.script = [SMALL, SMALL, SMALL, SMALL, "Done."]
    tools, options = [report], {}
    if change == "trimming":
        options = {"message_limit": 4}
    elif change == "tool search":
        tools += [{"name": f"tool_{number}", "handler": lambda: 1} for number in range(130)]
        provider.script[0] = call("tool_search", query="report")
    else:
        options = {"middleware": [dynamic_prompt(lambda request: f"Over 3: {len(request.messages) > 3}")]}

    assert (Agent(provider.model(), tools, **options).run("Go").output, provider.refusals) == ("Done.", [])
    if isinstance(provider, Anthropic | Bedrock) and change != "trimming":
        assert provider.heard().count('"Hm."') >= 2


def test_marks_for_the_prompt_cache_cost_no_thinking():
    from langchain_anthropic.middleware import AnthropicPromptCachingMiddleware

    with Anthropic() as provider:
        provider.script = [SMALL, SMALL, "Done."]
        Agent(provider.model(), [report], system_prompt="Hi.", middleware=[AnthropicPromptCachingMiddleware()]).run(
            "Go"
        )

    assert provider.heard().count('"Hm."') == 2 and "cache_control" in provider.requests[-1]["tools"][-1]


@pytest.mark.parametrize("source", ["a tool", "the user"])
def test_no_block_or_character_is_sent_that_the_provider_refuses(provider, source):
    blocks = list(ODD.values())
    provider.script = [call("look"), "Done."]
    if source == "a tool":
        agent, message = Agent(provider.model(), [giving([*blocks, {"type": "row", "total": 12}, {"a": 1}])]), "Go"
    else:
        agent, message = Agent(provider.model(), [giving("Half \ude00")], system_prompt="\ud83d"), HumanMessage(blocks)

    run = agent.run(message)

    assert (run.output, provider.refusals) == ("Done.", [])
    assert "image/svg+xml left out" in provider.heard() and SVG in str(run.messages)
    assert (PNG in provider.heard()) != (isinstance(provider, ChatCompletions) and source == "a tool")


def test_a_picture_that_only_the_provider_can_fault_is_left_out_from_then_on(provider):
    provider.script = [SMALL, "Done.", "Nice."]
    agent = Agent(provider.model(), [report])

    first = agent.run(HumanMessage([{"type": "image", "mime_type": "image/png", "base64": SVG}]), thread_id="t")
    second = agent.run(HumanMessage([{"type": "image", "mime_type": "image/png", "base64": PNG}]), thread_id="t")

    assert (first.output, second.output, len(provider.refusals)) == ("Done.", "Nice.", 1)
    assert PNG in provider.heard()


def test_a_large_result_inside_a_command_is_shown_as_an_excerpt_and_can_be_read_on():
    def read_on(messages):
        return {"name": "read_tool_result", "args": {"result_id": messages[-1].text.split('"')[-2], "offset": 29_990}}

    model = ScriptedModel([{"name": "look"}, read_on, lambda messages: messages[-1].text])

    run = Agent(model, [giving("x" * 30_000 + "The end.")]).run("Go")

    assert len(run.messages[2].text) <= 16_000 and run.output.startswith("x" * 10 + "The end.")


def _left_by_the_first_release(provider):
    """Thinking that is bound to other tools, a reasoning item with no call, and nothing kept to send back."""
    content, made_by = {
        Anthropic: ([{"type": "thinking", "thinking": "Hm.", "signature": "old"}], "anthropic"),
        Bedrock: ([{"type": "reasoning_content", "reasoning_content": {"text": "Hm.", "signature": "old"}}], None),
        Responses: ([{"type": "reasoning", "id": "rs_old", "summary": []}], "openai"),
    }.get(type(provider), ("", None))
    calls = [{"name": "report", "args": {"size": 1}, "id": "old"}]
    reply = AIMessage(content, tool_calls=calls, response_metadata={"model_provider": made_by} if made_by else {})
    return [HumanMessage("Go"), reply, ToolMessage("x", tool_call_id="old"), AIMessage(""), HumanMessage("Hello?")]


def test_a_thread_that_was_stuck_goes_on_and_is_not_refused_again(provider):
    provider.script = [SMALL, "Done."]
    agent = Agent(provider.model(), [report])
    assert agent.run(_left_by_the_first_release(provider), thread_id="t").output == "Done."
    refusals = list(provider.refusals)

    assert agent.run("More", thread_id="t").output == "Done."
    assert provider.refusals == refusals and len(set(refusals)) == len(refusals)
    assert_only_grows(provider)


@pytest.mark.parametrize("lost", ["the result", "the call", "nothing yet"])
def test_half_of_a_web_search_is_not_sent(lost):
    search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "tea"}}
    found = {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []}
    reply = AIMessage([found if lost == "the call" else search], tool_calls=[{"name": "report", "args": {}, "id": "c"}])
    history = ["Go", reply, ToolMessage("x", tool_call_id="c"), *["Hello?"] * (lost != "nothing yet")]
    with Anthropic() as provider:
        provider.script = ["Done."]
        Agent(provider.model(), [report]).run(history)

    assert ("srvtoolu_1" in provider.heard()) == (lost == "nothing yet")


def test_a_stored_result_that_overflows_the_context_is_cut(server):
    from tests.support.openai_server import Error

    too_long = Error(400, {"code": "context_length_exceeded", "message": "Too long."})
    server.script = [lambda request: too_long if len(str(request)) > 20_000 else "Done."]
    reply = AIMessage("", tool_calls=[{"name": "report", "args": {}, "id": "c"}])

    run = Agent(server.model(), [report]).run(["Go", reply, ToolMessage("x" * 50_000, tool_call_id="c")])

    assert (run.output, len(run.messages[2].text)) == ("Done.", 50_000)


@pytest.mark.parametrize("spare_class", [ChatCompletions, Responses, Anthropic, Bedrock, Gemini])
def test_a_fallback_takes_over_at_once_in_mid_turn_and_hands_back(provider, spare_class):
    with spare_class() as spare:
        if type(provider) is spare_class is Responses:  # Two of OpenAI's models know the same items.
            spare.follower_of, spare.ids = provider.follower_of, provider.ids
        provider.script = [Say("Looking.", SMALL.calls), Fail(503), "Done."]
        spare.script = [Say("Again.", SMALL.calls)]

        run = Agent(provider.model().with_fallbacks([spare.model()]), [report]).run("Go")

    assert (run.output, len(run.calls), len(provider.requests), len(spare.requests)) == ("Done.", 2, 3, 1)


@pytest.mark.parametrize(
    ("standin", "own_tool", "sent"),
    [
        (Responses, {"type": "web_search"}, '"web_search"'),
        (Anthropic, {"type": "web_search_20250305", "name": "web_search"}, "web_search_20250305"),
        (Gemini, {"google_search": {}}, "googleSearch"),
    ],
)
def test_a_providers_own_tool_is_passed_on(standin, own_tool, sent):
    with standin() as provider:
        provider.script = [SMALL, "Done."]

        run = Agent(provider.model(), [report, own_tool]).run("Go")

    assert (run.output, len(run.calls)) == ("Done.", 1) and re.search(sent, provider.heard())
