"""Every way that a reply ends, and that a request fails, on every provider."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ModelFallbackMiddleware, before_model
from langchain.agents.structured_output import ProviderStrategy, ToolStrategy
from langchain_core.tools import tool
from pydantic import BaseModel

from agent_runtime import Agent, RunFailed, durable
from agent_runtime.model.written_calls import is_written_call
from agent_runtime.testing import ScriptedModel
from tests.providers.standins import Anthropic, ChatCompletions, Fail, Say, call
from tests.providers.standins.common import KEY

PAY = call("pay", order="A")


class Total(BaseModel):
    amount: int


@pytest.fixture
def paid():
    return []


@pytest.fixture
def pay(paid):
    @tool
    def pay(order: str) -> str:
        """Pay an order."""
        paid.append(order)
        return "paid"

    return pay


@pytest.fixture
def agent(provider, pay):
    return Agent(provider.model(), [pay])


def test_no_call_runs_from_a_reply_that_is_not_whole(provider, agent, turn, paid):
    two = (("pay", {"order": "X"}), ("pay", {"order": "Y"}))
    provider.script = [Say(calls=two, ending="cut off"), Say(calls=two, ending="void"), PAY, "Done."]
    provider.script += [Say(calls=two, ending="refused"), "Hello."]

    runs = [turn(agent) for _ in range(3)]

    assert [run.status for run in runs] == ["completed", "failed", "completed"] and paid == ["A"]
    assert "cut off by the token limit" in provider.heard(1) and "refused or filtered" in runs[1].reason


@pytest.mark.parametrize("ending", ["cut off", "void", "refused"])
def test_nor_does_one_under_durable(provider, pay, paid, ending):
    provider.script = [call("pay", ending, order="X"), "Done."]
    provider.needs_extras = False

    output = durable(create_agent(provider.model(), [pay])).invoke({"messages": ["Go"]})

    assert (output["messages"][-1].text, paid) == ("Done.", [])


def test_an_answer_that_is_no_answer_is_asked_for_again(provider, agent, turn):
    written = '<tool_call>{"name": "pay", "arguments": {"order": "A"}}</tool_call>'
    provider.script = [Say("It is 1", ending="cut off"), Say(ending="void"), PAY, written, "(no reply)", "It is 12."]

    run = turn(agent)

    assert (run.output, len(run.messages), provider.refusals) == ("It is 12.", 4, [])
    assert all(told in provider.heard() for told in ("is shorter", "malformed", "as text"))


def test_an_answer_that_is_always_cut_off_fails_the_run_and_the_thread_goes_on(provider, agent):
    provider.script = [*[Say("It is 1", ending="cut off")] * 3, "It is 12."]

    with pytest.raises(RunFailed, match=r"cut off by the token limit, after 'It is 1'\. Raise"):
        agent.run("Go", thread_id="t")

    assert agent.resume("t").output == "It is 12."


def test_a_broken_stream_is_dropped(provider, agent, paid):
    provider.script = [call("pay", "broken", order="X"), PAY, Say("It is 1", ending="broken"), "It is 12."]

    assert (list(agent.stream("Go"))[-1].run.output, paid) == ("It is 12.", ["A"])


@pytest.mark.parametrize("options", [{}, {"streaming": True}])
def test_a_server_whose_streams_never_say_how_they_end_is_asked_without_one(options):
    with ChatCompletions() as provider:
        provider.script = [Say("Hello.", ending="broken")]

        assert list(Agent(provider.model(**options)).stream("Go"))[-1].run.output == "Hello."


def test_an_empty_reply_after_the_work_is_done_does_not_fail_the_run(provider, agent, turn, paid):
    provider.script = [PAY, "", "", "", "Hello."]

    run = turn(agent)

    assert (run.status, run.output, paid) == ("completed", "", ["A"])
    assert (turn(agent).output, provider.refusals) == ("Hello.", [])


def test_a_paused_turn_goes_on(turn):
    with Anthropic() as provider:
        provider.script = [Say("Let me search. ", ending="paused"), "Found.", "Hello."]
        agent = Agent(provider.model())

        runs = [turn(agent) for _ in range(2)]

    assert [run.reason or run.output for run in runs] == ["Let me search. Found.", "Hello."]

    assert provider.requests[1]["messages"][-1]["role"] == "assistant" and provider.heard().count('"Hm."') == 2


def test_an_invalid_structured_answer_is_asked_for_again(provider, pay, turn):
    provider.script = [Say('{"amou', ending="cut off"), '{"amount": "many"}', '{"amount": 12}']

    run = turn(Agent(provider.model(), [pay], response_format=ProviderStrategy(Total)))

    assert run.output == Total(amount=12) and "valid integer" in provider.heard()


@pytest.mark.parametrize("first", ["Twelve.", [{"name": "look"}, {"name": "Total", "args": {"amount": "many"}}]])
def test_so_is_one_that_is_given_through_a_tool(first):
    model = ScriptedModel([first, {"name": "Total", "args": {"amount": 12}}])

    assert Agent(model, {"look": lambda: "raw"}, response_format=ToolStrategy(Total)).run("Go").output == Total(
        amount=12
    )


def test_a_structured_answer_does_not_stand_beside_a_call_that_failed():
    def total(amount):
        return {"name": "Total", "args": {"amount": amount}}

    def output(charge):
        model = ScriptedModel([[{"name": "charge"}, total(12)], total(0)])
        return Agent(model, {"charge": charge}, response_format=ToolStrategy(Total)).run("Go").output.amount

    assert (output(lambda: "ok"), output(lambda: 1 / 0)) == (12, 0)


def _direct():
    @tool(return_direct=True)
    def quote(amount: int) -> str:
        """Give a quote."""
        return str(100 // amount)

    return quote


def test_the_error_of_a_return_direct_tool_goes_back_to_the_model(do):
    model = ScriptedModel([{"name": "quote", "args": {"amount": amount}} for amount in (0, "many", 4)])

    assert do(Agent(model, [_direct()]), "run", "Go").output == "25"


def test_middleware_can_still_end_the_turn_after_that_error():
    @before_model(can_jump_to=["end"])
    def one_call(state, runtime):
        return {"jump_to": "end"} if len(state["messages"]) > 1 else None

    model = ScriptedModel([{"name": "quote", "args": {"amount": 0}}])

    assert Agent(model, [_direct()], middleware=[one_call]).run("Go").status == "completed"


@pytest.mark.parametrize(
    ("text", "is_call"),
    [
        ('Sure.\n<tool_call>\n{"name": "pay", "arguments": {}}\n</tool_call>', True),
        ("<function=pay><parameter=order>7</parameter></function>", True),
        ('[TOOL_CALLS] [{"name": "pay", "arguments": {}}]', True),
        ('```json\n{"name": "pay", "parameters": {"order": "7"}}\n```', True),
        ('[pay(order="7")]', True),
        ('{"name": "Ann", "arguments": 3}', False),
        ('{"name": "pay", "description": "Pays."}', False),
        ("I called pay(order='7'), and it worked.", False),
        ('Qwen writes `<tool_call>{"name": "pay"}</tool_call>` for that.', False),
        ("pay(ment) is due", False),
    ],
)
def test_a_call_written_as_text_is_told_from_an_answer(text, is_call):
    assert is_written_call(text, {"pay"}) is is_call


def test_passing_faults_are_tried_again_wherever_they_come(provider, agent, turn):
    provider.script = [Fail(429), Fail(500), Fail(503), PAY, Fail(503, inside=True), Fail(429, inside=True), "Done."]

    assert turn(agent).output == "Done."


@pytest.mark.parametrize(("status", "tries", "said"), [(503, 5, "503 after 5 tries"), (403, 1, "refused the API key")])
def test_a_lasting_fault_is_put_in_words(provider, agent, status, tries, said):
    provider.script = [Fail(status)]

    with pytest.raises(RunFailed, match=said) as failure:
        agent.run("Go")

    assert len(provider.requests) == tries and KEY not in failure.value.run.reason


def test_only_the_last_fallback_is_tried_again_and_its_key_is_not_stored(server, tmp_path):
    from tests.support.openai_server import Error

    server.script = [Error(503)]
    with Anthropic() as spare:
        spare.script = [Fail(503)]
        agent = Agent(server.model(), middleware=[ModelFallbackMiddleware(spare.model())], checkpointer="runs.db")
        with pytest.raises(RunFailed, match="after 5 tries") as failure:
            agent.run("Go", thread_id="t")

    saved = durable(agent).checkpointer.get_tuple({"configurable": {"thread_id": "t"}}).pending_writes
    assert (len(server.requests), len(spare.requests)) == (1, 5)
    assert "Trouble with ***" in str(saved) and KEY not in failure.value.run.reason
