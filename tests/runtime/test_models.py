"""Through the real ChatOpenAI, over HTTP, plain and streamed."""

import asyncio
import json
import operator
import re
from contextlib import suppress
from functools import reduce
from types import SimpleNamespace

import pytest
from langchain.agents.middleware import ModelFallbackMiddleware

from agent_runtime import Agent, RunFailed, Workflow
from agent_runtime.model import provider_errors
from agent_runtime.testing import ScriptedModel
from tests.support.openai_server import Error, Reply, call, calls
from tests.support.ports import free_port
from tests.support.shop import tool_node_graph

pytestmark = pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")  # The SDK, on odd arguments.

PAY = '{"order": "A", "amount": 1250}'
PAID = [{"order": "A", "amount": 1250}]


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(provider_errors, "_FIRST_PAUSE", 0.001)


@pytest.fixture
def paid():
    return []


@pytest.fixture
def agent(server, paid):
    def pay(order: str = "everything", amount: int = 0, tags: list[str] | None = None):
        paid.append({"order": order, "amount": amount} | ({"tags": tags} if tags else {}))
        return "paid"

    return Agent(server.model(), [pay])


@pytest.fixture(params=["plain", "streamed", "streamed async"])
def turn(request, agent):
    async def read(message):
        return [event async for event in agent.astream(message, thread_id="t")]

    def send(message="Go"):
        if request.param == "plain":
            return agent.run(message, thread_id="t") if message else agent.resume("t")
        events = runner.run(read(message)) if "async" in request.param else list(agent.stream(message, thread_id="t"))
        return events[-1].run

    with asyncio.Runner() as runner:
        yield send


def test_a_model_named_by_text_uses_the_usual_variables_and_its_usage_is_recorded(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "any")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.script = [calls(call("ping", "")), "Hello there."]

    events = list(Agent("openai:small", {"ping": lambda: "pong"}, system_prompt="Be brief.").stream("Go"))

    usage, first = events[-1].run.usage, server.requests[0]
    assert (usage.input_tokens, usage.output_tokens, usage.total_tokens) == (20, 6, 26)
    assert [event.text for event in events if event.kind == "token"] == ["Hell", "o th", "ere."]
    assert (first["model"], first["messages"][0]["content"], len(first["tools"])) == ("small", "Be brief.", 2)


@pytest.mark.parametrize(
    "arguments",
    [PAY, json.loads(PAY), json.dumps(PAY), f"[{PAY}]", f"```json\n{PAY}\n```", '{"order": "A", "amount": "1250"}'],
    ids=["as it should be", "an object", "encoded twice", "in a list", "fenced", "a number as text"],
)
def test_arguments_in_an_unambiguous_shape_are_taken(server, turn, paid, arguments):
    server.script = [calls(call("pay", arguments)), "Done."]

    assert (turn().output, paid) == ("Done.", PAID)


def test_text_is_decoded_only_where_the_schema_cannot_take_it(server, turn, paid):
    server.script = [calls(call("pay", json.dumps({"order": "[7]", "tags": '["1"]'}))), "Done."]
    turn()

    assert paid == [{"order": "[7]", "amount": 0, "tags": ["1"]}]


@pytest.mark.parametrize(
    "reply",
    [
        calls(call("pay", PAY[:-3]), finish="length"),
        calls(call("pay", ""), finish="length"),
        calls(call("pay", PAY[:-3])),
        calls(call("pay", "order=A")),
        calls(call("pay", "[]")),
        calls(call("pay", ["A", 1250])),
        calls(call("pay", PAY + PAY)),
        calls(call("pay", '{"amount": 1, "amount": 1000}')),
        calls(call("pay", '{"amount": NaN}')),
        calls(call("pay", '{"order": "\\ud800"}')),
        calls(call("pay", '{"order":' + "[" * 2000 + "]" * 2000 + "}")),
    ],
)
def test_a_mangled_call_never_runs_and_the_model_is_told(server, turn, paid, reply):
    server.script = [reply, calls(call("pay", PAY)), "Done."]

    assert (turn().output, paid) == ("Done.", PAID)
    assert "was not run" in server.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize("how", ["run", "stream", "the node's own stream"])
@pytest.mark.parametrize("first", [calls(call("pay", PAY[:-3]), finish="length"), calls(call("pay", PAY[:-3]))])
def test_a_mangled_call_never_runs_in_a_workflow_either(server, agent, paid, first, how):
    server.script = [first, calls(call("pay", PAY, "call_2")), "Done."]
    model = server.model()
    if how == "the node's own stream":
        model = SimpleNamespace(invoke=lambda messages: reduce(operator.add, server.model().stream(messages)))
    app = Workflow(tool_node_graph(model, agent.tools))

    run = list(app.stream("Go"))[-1].run if how == "stream" else app.run("Go")

    assert (run.messages[-1].text, paid) == ("Done.", PAID)
    assert "was not run" in server.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize("node_goes_on", [False, True])
def test_a_call_does_not_run_if_the_check_of_its_arguments_raises(server, agent, paid, monkeypatch, node_goes_on):
    def invoke(messages):
        chunks = []
        with suppress(*([ZeroDivisionError] if node_goes_on else [])):
            for chunk in server.model().stream(messages):
                chunks.append(chunk)
        return reduce(operator.add, chunks)

    server.script = [calls(call("pay", PAY[:-3])), "Done."]
    monkeypatch.setattr("agent_runtime.model.node_replies.mend", lambda *_: 1 / 0)

    with suppress(RunFailed):
        Workflow(tool_node_graph(SimpleNamespace(invoke=invoke), agent.tools)).run("Go", thread_id="t")

    assert (agent.runs.get("t").status, paid) == ("completed" if node_goes_on else "failed", [])


def test_a_whole_call_beside_a_cut_off_one_does_not_run(server, turn, paid):
    server.script = [
        calls(call("pay", PAY), call("pay", '{"order": "B", "amount": 9', "call_2"), finish="length"),
        "Done.",
    ]

    assert (turn().output, paid) == ("Done.", [])


@pytest.mark.parametrize("reply", [Reply(""), Reply(None), Reply(" \n"), calls(call("pay", "{oops"))])
def test_after_a_few_unusable_replies_the_run_fails_and_can_go_on(server, turn, reply):
    server.script = [reply, reply, reply, "At last."]

    with pytest.raises(RunFailed, match="3 unusable replies"):
        turn()

    assert re.search("was empty|was not run", server.requests[1]["messages"][-1]["content"])
    assert turn(None).output == "At last."


@pytest.mark.parametrize("ids", [(None, None), ("same", "same")])
def test_missing_and_repeated_ids_are_replaced_and_each_call_runs(server, turn, paid, ids):
    twice = calls(*(call("pay", PAY, id) for id in ids))
    server.script = [twice, twice, "Done.", twice, "Done."]
    turn()

    run = turn("Again")

    assert (run.output, paid, len(run.messages)) == ("Done.", PAID * 6, 13)


@pytest.mark.parametrize("name", ["payy", "functions.pay now!", "支付", "x" * 100, ""])
def test_a_made_up_tool_name_gets_an_error_and_the_history_stays_acceptable(server, turn, paid, name):
    server.script = [calls(call(name, PAY)), "Sorry."]

    run = turn()

    assert (run.output, paid, run.messages[2].status) == ("Sorry.", [], "error")


def head(id, index, arguments=""):
    return call("pay", arguments, id) | ({} if index is None else {"index": index})


def more(index, arguments):
    return {"function": {"arguments": arguments}} | ({} if index is None else {"index": index})


A1, A2, B1, B2 = '{"order":', '"A"}', '{"order"', ':"B"}'


@pytest.mark.parametrize(
    ("deltas", "orders"),
    [
        ([head("a", 0), head("b", 1), more(0, A1), more(1, B1), more(0, A2), more(1, B2)], "AB"),
        ([head("a", 0), more(0, A1), more(0, A2), head("b", 0), more(0, B1), more(0, B2)], "AB"),
        ([head(None, 0, A1 + A2), head(None, 0, B1 + B2)], "AB"),
        ([head("a", None), more(None, A1), more(None, A2), head("b", None, B1), more(None, B2)], "AB"),
        ([head("a", 0), more(None, A1), more(None, A2)], "A"),
        ([head("a", 0), more(1, A1), more(2, A2)], "A"),
        ([head("a", 0, A1), head("a", 0, A2)], "A"),
        ([head("a", 0), head("b", 0), more(0, A1 + A2), more(0, B1 + B2)], ""),
        ([head("a", 0), head("b", 0), more(0, A1 + A2)], ""),
        ([head("a", 0, A1 + A2), more(0, B1 + B2)], ""),
    ],
)
def test_streamed_calls_with_an_unreliable_index_run_whole_or_not_at_all(server, agent, paid, deltas, orders):
    server.script = [Reply(deltas=deltas, finish="tool_calls"), "Done."]

    assert list(agent.stream("Go"))[-1].run.output == "Done."
    assert "".join(sorted(payment["order"] for payment in paid)) == orders


def test_a_stream_that_ends_before_a_calls_arguments_runs_nothing(server, agent, paid):
    server.script = [Reply(deltas=[head("a", 0)], finish=None), "Done."]

    assert (list(agent.stream("Go"))[-1].run.output, paid) == ("Done.", [])


def test_overload_and_dropped_connections_are_retried(server, turn, paid):
    dropped = Reply(calls=[call("pay", PAY)], finish="tool_calls", drop=True)
    server.script = [Error(429), Error(503), dropped, calls(call("pay", PAY)), "Done."]

    assert (turn().output, paid) == ("Done.", PAID)


def test_one_model_serves_one_event_loop_after_another(server, agent):
    server.script = ["Hello."]

    async def read():
        return [event async for event in agent.astream("Go")][-1].run.output

    assert [asyncio.run(read()) for _ in range(3)] == ["Hello."] * 3


def test_retry_after_is_honoured(server, agent):
    server.script = [Error(429, headers={"Retry-After": "0.5"}), "Done."]
    agent.run("Go")

    assert server.times[1] - server.times[0] >= 0.5


@pytest.mark.parametrize(
    ("error", "tries", "said"),
    [
        (Error(500), 5, "HTTP 500 after 5 tries: trouble"),
        (Error(429, headers={"Retry-After": "3600"}), 1, "wait of 3600 s"),
        (
            Error(401, {"message": "Wrong key sk-test-0123456789"}),
            1,
            r"refused the API key \(HTTP 401\)\. Check the key",
        ),
        (Error(400, {"message": "Bad sk-test-0123456789"}), 1, r"HTTP 400: Bad \*\*\*"),
        (Error(400, {"type": "exceed_context_size_error", "message": "too big"}), 1, "context window.*token_limit"),
    ],
)
def test_a_request_that_keeps_failing_fails_the_run_in_plain_words(server, turn, error, tries, said):
    server.script = [error] * tries + ["Back."]

    with pytest.raises(RunFailed, match=said):
        turn()

    assert turn(None).output == "Back."


def test_an_unreachable_model_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "any")
    monkeypatch.setenv("OPENAI_BASE_URL", url := f"http://127.0.0.1:{free_port()}/v1")

    with pytest.raises(RunFailed, match=f"model at {url}/ could not be reached"):
        Agent("openai:small").run("Go")


def test_fallback_middleware_takes_over(server):
    server.script = [Error(500)]
    agent = Agent(server.model(), middleware=[ModelFallbackMiddleware(ScriptedModel(["From the spare."]))])

    assert agent.run("Go").output == "From the spare."


def test_a_large_result_is_stored_whole_and_the_model_pages_through_it(server, db):
    text = "".join(f"{number:07}," for number in range(5000))
    read = []

    def reply(request):
        page, _, mark = request["messages"][-1]["content"].rpartition("\n[Excerpt")
        read.append(page)
        found = re.search(r'result_id "(\w+)" and offset (\d+)', mark)
        return (
            calls(call("read_tool_result", json.dumps({"result_id": found[1], "offset": found[2]})))
            if found
            else "Done."
        )

    server.script = [calls(call("dump", "{}")), reply]

    run = Agent(server.model(), {"dump": lambda: text}, checkpointer=db).run("Go")

    assert ("".join(read), run.calls[0].result) == (text, text)
    assert max(len(message.text) for message in run.messages) <= 16_000
    assert [len(request["tools"]) for request in server.requests[:2]] == [2, 2]


@pytest.mark.parametrize(
    "limit", [{"message_limit": n} for n in (1, 4, 5, 7, 9)] + [{"token_limit": n} for n in (1, 150)]
)
def test_limits_trim_what_the_model_sees_and_never_part_a_call_from_its_result(server, limit):
    pair = calls(call("ping", "{}", "a"), call("ping", "{}", "b"))
    server.script = [pair, "First answer.", pair, pair, pair, "Second answer."]
    agent = Agent(server.model(), {"ping": lambda: "pong"}, **limit)
    agent.run("First question.", thread_id="t")

    run = agent.run("Second question.", thread_id="t")

    last = server.requests[-1]["messages"]
    assert (len(run.messages), last[0]["content"], last[-1]["role"]) == (16, "Second question.", "tool")
    assert len(last) <= max(limit.get("message_limit", 9), 4)
