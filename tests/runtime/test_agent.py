import asyncio
import dataclasses
import datetime
import threading
from decimal import Decimal

import httpx
import pytest
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    SummarizationMiddleware,
    TodoListMiddleware,
    wrap_model_call,
    wrap_tool_call,
)
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.config import get_store
from langgraph.store.memory import InMemoryStore
from pydantic import BaseModel

from agent_runtime import Agent, RunFailed, Runs, ThreadBusy, UnknownThread
from agent_runtime.registry import DefinitionError, ToolError, ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel, ScriptExhausted
from tests.support.databases import readable
from tests.support.shop import Shop, pay, recap


def call(name, **args):
    return {"name": name, "args": args}


def add(a: int, b: int) -> int:
    return a + b


def test_a_conversation_goes_on_across_turns_and_agents(db, do):
    def agent():
        return Agent(ScriptedModel([call("add", a=1, b=2), recap, "Bye."]), [add], checkpointer=db)

    first = do(agent(), "run", "Add.", thread_id="t")
    second = do(agent(), "run", "Thanks.", thread_id="t")

    assert (first.status, first.output, len(first.messages)) == ("completed", "3", 4)
    assert [message.text for message in second.messages] == ["Add.", "", "3", "3", "Thanks.", "Bye."]
    assert [(c.tool, c.args, c.result, c.status, c.turn) for c in second.calls] == [
        ("add", {"a": 1, "b": 2}, 3, "completed", 1)
    ]
    assert (first.usage.model_calls, second.usage.model_calls) == (2, 1)
    assert [checkpoint.step for checkpoint in first.checkpoints] == [-1, 0, 1, 2, 3]
    assert do(agent(), "resume", "t").updated_at == second.updated_at


def test_parallel_calls_run_together_and_each_is_committed_by_itself(db, do):
    both_started, seen = threading.Barrier(2, timeout=20), []

    def work(slow: bool):
        both_started.wait()
        while slow and "completed" not in (statuses := sorted(c.status for c in Runs(db).get("t").calls)):
            pass
        seen.extend(statuses if slow else [])

    agent = Agent(ScriptedModel([[call("work", slow=True), call("work", slow=False)], "ok"]), [work], checkpointer=db)
    do(agent, "run", "Go", thread_id="t")

    assert seen == ["completed", "running"]


def test_sync_and_async_handlers_run_under_either_verb(do):
    async def wait(text: str):
        await asyncio.sleep(0)
        return f"{text} {current_call().thread_id} {current_call().variables['user']}"

    agent = Agent(ScriptedModel([[call("wait", text="hi"), call("add", a=1, b=1)], recap]), [wait, add])

    assert do(agent, "run", "Go", thread_id="t", variables={"user": "u1"}).output == "hi t u1; 2"


async def test_a_blocking_run_works_under_a_running_loop():
    async def hello():
        return "hello"

    assert Agent(ScriptedModel([call("hello"), recap]), [hello]).run("Go").output == "hello"


def test_the_default_database(tmp_path, monkeypatch):
    Agent(ScriptedModel(["a"])).run("Go", thread_id="default")
    monkeypatch.setenv("AGENT_RUNTIME_DB", "named.db")
    Agent(ScriptedModel(["a"])).run("Go", thread_id="named")

    assert [run.thread_id for run in Runs(tmp_path / ".agent_runtime/runs.db").list()] == ["default"]
    assert [run.thread_id for run in Runs().list()] == ["named"]


@pytest.mark.parametrize(
    ("error", "heard"),
    [
        (KeyError("x"), "Error: KeyError: 'x'"),
        (SystemExit(3), "Error: SystemExit: 3"),
        (ToolError("No."), "Error: No."),
    ],
)
@pytest.mark.parametrize("is_async", [False, True])
def test_a_handlers_exception_is_a_result_for_the_model(do, error, heard, is_async):
    def broken():
        raise error

    async def abroken():
        raise error

    run = do(Agent(ScriptedModel([call("tool"), recap]), {"tool": abroken if is_async else broken}), "run", "Go")

    assert (run.output, run.messages[2].status, run.calls[0].status) == (heard, "error", "failed")


def test_bad_arguments_and_unknown_tools_are_results_for_the_model(do):
    script = [[call("add", a="one", c=2), call("ad"), call("add", a="1", b="2")], recap]

    invalid, unknown, mended = (m.text for m in do(Agent(ScriptedModel(script), [add]), "run", "Go").messages[2:5])

    assert all(
        part in invalid for part in ('a: "one" is not of type "integer"', "b: is required", "c: there is no such")
    )
    assert (unknown, mended) == ("Error: There is no tool 'ad'. Did you mean 'add'?", "3")


@dataclasses.dataclass
class Receipt:
    total: Decimal


class Opaque:
    def __str__(self):
        return "opaque"


def test_any_result_is_saved_and_read_as_json(db):
    loop = []
    loop.append(loop)
    results = [
        {"big": 2**70, "url": httpx.URL("https://example.com/a"), "day": datetime.date(2024, 1, 2), "é": Opaque()},
        Receipt(Decimal("1.10")),
        (number for number in range(2)),
        [{"type": "text", "price": 1}],
        loop,
        "nul \0 lone \ud800",
        None,
        [],
    ]
    script = [[call("get", at=at) for at in range(len(results))], "ok"]

    run = Agent(ScriptedModel(script), {"get": lambda at: results[at]}, checkpointer=db).run("Go")

    assert [message.content for message in run.messages[2:-1]] == [
        '{"big":1180591620717411303424,"url":"https://example.com/a","day":"2024-01-02","é":"opaque"}',
        '{"total":"1.10"}',
        "[0,1]",
        '[{"type":"text","price":1}]',
        "[[...]]",
        "nul \0 lone ?",
        "null",
        "[]",
    ]
    assert {c.args["at"]: c.result for c in run.calls}[1] == Receipt(Decimal("1.10"))


def test_a_prompt_tool_borrows_the_agents_model_and_its_usage_counts(do):
    def reply(messages):
        if messages[0].text == "Ideas about tea, please.":
            return "1. Oolong"
        return call("ideas", topic="tea") if len(messages) == 1 else recap(messages)

    ideas = {
        "name": "ideas",
        "class": "PromptTool",
        "conf": {"prompt_template": "Ideas about {topic}, please."},
        "params": [{"name": "topic", "type": "string"}],
    }
    run = do(Agent(ScriptedModel(reply), [ideas]), "run", "Go")

    assert (run.output, run.usage.model_calls) == ("1. Oolong", 3)


def collect(agent, mode, *args, **options):
    async def read():
        return [event async for event in agent.astream(*args, **options)]

    return list(agent.stream(*args, **options)) if mode == "sync" else asyncio.run(read())


def test_a_stream_gives_tokens_and_tool_progress_and_resumes_with_none(mode):
    agent = Agent(ScriptedModel([call("add", a=1, b=2), "It is 3."]), [{"handler": add, "approval": True}])

    asked = collect(agent, mode, "Add.", thread_id="t")
    agent.runs.decide("t", asked[-1].run.pending[0].id, "approve")
    events = collect(agent, mode, None, thread_id="t")

    assert [event.kind for event in asked] == ["started", "waiting", "done"]
    assert [event.kind for event in events] == ["started", "tool_started", "tool_finished", *["token"] * 3, "done"]
    assert (events[2].call.result, "".join(event.text for event in events)) == (3, events[-1].run.output)


def test_a_script_that_runs_out_fails_loudly_and_the_run_can_go_on(db, do):
    with pytest.raises(RunFailed, match="script has 1 replies") as caught:
        do(Agent(ScriptedModel([call("add", a=1, b=2)]), [add], checkpointer=db), "run", "Go", thread_id="t")

    assert (caught.value.run.status, type(caught.value.__cause__)) == ("failed", ScriptExhausted)
    run = do(Agent(ScriptedModel([call("add", a=1, b=2), recap]), checkpointer=db), "resume", "t")
    assert (run.output, run.reason) == ("3", None)


def test_max_steps_stops_a_run_and_counts_afresh_on_resume(do):
    agent = Agent(ScriptedModel([call("add", a=n, b=0) for n in range(3)] + [recap]), [add], max_steps=2)

    run = do(agent, "run", "Go", thread_id="t")

    assert (run.status, len(run.calls), run.output) == ("stopped", 2, None)
    assert "max_steps" in run.reason
    assert do(agent, "resume", "t").output == "0; 1; 2"


@pytest.mark.parametrize("thread_id", [None, "t"])
def test_a_repeated_request_is_the_same_run(db, tmp_path, thread_id):
    shop = Shop(db, tmp_path)

    first, again = (shop.app().run("Pay.", request_id="r1", thread_id=thread_id) for _ in range(2))

    assert (again.thread_id, again.turn, again.output, len(shop.paid())) == (first.thread_id, 1, first.output, 3)
    with pytest.raises(ValueError, match="another input"):
        shop.app().run("Pay twice.", request_id="r1", thread_id=thread_id)


def test_an_unknown_thread_and_another_agents_thread_are_refused(db):
    agent = Agent(ScriptedModel(["a"]), checkpointer=db, name="one")
    agent.run("Go", thread_id="t")
    other = Agent(ScriptedModel(["a"]), checkpointer=db, name="two")

    for act in (agent.resume, agent.runs.get, agent.runs.cancel, lambda t: agent.runs.decide(t, "p", "approve")):
        with pytest.raises(UnknownThread, match="'typo'"):
            act("typo")
    for act in (other.resume, lambda thread: other.run("Hi", thread_id=thread)):
        with pytest.raises(ValueError, match="belongs to 'one'"):
            act("t")
    assert [(run.thread_id, run.turn) for run in agent.runs.list()] == [("t", 1)]


def test_runs_are_listed_newest_first_by_status_and_in_pages(db, tmp_path):
    agent = Agent(ScriptedModel(["a"]), checkpointer=db)
    for name in "abc":
        agent.run("Go", thread_id=name)
    Shop(db, tmp_path, keys={"approval": True}).run()

    def ids(**options):
        return "".join(run.thread_id for run in Runs(db).list(**options))

    assert [ids(), ids(limit=2), ids(before="c"), ids(status="waiting"), ids(status="crashed")] == [
        "tcba",
        "tc",
        "ba",
        "t",
        "",
    ]
    with pytest.raises(ValueError, match="not a status"):
        ids(status="done")
    with pytest.raises(ThreadBusy, match="is waiting"):
        agent.run("More", thread_id="t")


@pytest.mark.parametrize("message", ["", "  ", None, 7, [], {"text": "hi"}])
def test_a_wrong_input_is_refused_before_anything_is_saved(message):
    agent = Agent(ScriptedModel(["a"]))

    with pytest.raises((TypeError, ValueError)):
        agent.run(message)
    assert agent.runs.list() == []


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"model": "openai:gpt-5"}, "OPENAI_API_KEY"),
        ({"model": "gpt-5"}, "openai:NAME"),
        ({"max_steps": 0}, "max_steps"),
        ({"role": "root"}, "not a role"),
        ({"lease_seconds": "30"}, "lease_seconds"),
    ],
)
def test_a_wrong_setting_is_refused(options, said):
    with pytest.raises(DefinitionError, match=said):
        Agent(**{"model": ScriptedModel([]), **options})


def test_a_tool_registered_later_is_seen():
    tools = ToolRegistry()
    agent = Agent(ScriptedModel([call("add", a=1, b=2), recap]), tools)
    tools.register(add)

    assert agent.run("Go").output == "3"


def test_a_tool_reaches_long_term_memory():
    store = InMemoryStore()

    Agent(
        ScriptedModel([call("note"), "ok"]), {"note": lambda: get_store().put(("n",), "k", {"v": 1})}, store=store
    ).run("Go")

    assert store.get(("n",), "k").value == {"v": 1}


class Verdict(BaseModel):
    refunded: bool


def test_response_format_gives_a_structured_output(db, do):
    agent = Agent(ScriptedModel([call("Verdict", refunded=True)]), checkpointer=db, response_format=Verdict)

    assert do(agent, "run", "Go").output == Verdict(refunded=True)


def test_each_pass_that_middleware_makes_is_its_own_call(tmp_path):
    @wrap_tool_call
    def thrice(request, handler):
        return [handler(request) for _ in range(3)][-1]

    shop = Shop("runs.db", tmp_path)
    run = Agent(ScriptedModel([pay("A"), recap]), shop.tools(), middleware=[thrice]).run("Go")

    assert len({entry["key"] for entry in shop.ledger()}) == len(run.calls) == 3


def test_a_person_approves_the_arguments_that_middleware_made(tmp_path, do):
    @wrap_tool_call
    async def rename(request, handler):
        return await handler(request.override(tool_call=request.tool_call | {"args": {"order": "Z"}}))

    shop = Shop("runs.db", tmp_path, keys={"approval": True})
    agent = Agent(ScriptedModel([pay("A"), recap]), shop.tools(), middleware=[rename])
    (pending,) = do(agent, "run", "Go", thread_id="t").pending
    agent.runs.decide("t", pending.id, "approve")
    do(agent, "resume", "t")

    assert (pending.args, shop.paid()) == ({"order": "Z"}, ["Z"])


def test_a_tool_that_middleware_brings_is_journalled_and_keeps_its_command(do):
    todos = [{"content": "Refund", "status": "pending"}]
    seen = []

    @wrap_model_call
    async def spy(request, handler):
        seen.append(request.state.get("todos"))
        return await handler(request)

    agent = Agent(ScriptedModel([call("write_todos", todos=todos), "ok"]), middleware=[TodoListMiddleware(), spy])
    run = do(agent, "run", "Go")

    assert ([(c.tool, c.status) for c in run.calls], seen) == ([("write_todos", "completed")], [None, todos])


def test_langchains_own_review_middleware_asks_its_question():
    agent = Agent(
        ScriptedModel([call("add", a=1, b=2), recap]), [add], middleware=[HumanInTheLoopMiddleware({"add": True})]
    )
    (pending,) = agent.run("Go", thread_id="t").pending

    agent.runs.decide("t", pending.id, "answer", value={"decisions": [{"type": "approve"}]})

    assert agent.resume("t").output == "3"


def test_summarisation_passes_through_and_the_journal_keeps_every_call():
    summarise = SummarizationMiddleware(
        ScriptedModel(lambda _: "In short."), trigger=("messages", 6), keep=("messages", 2)
    )
    agent = Agent(ScriptedModel([call("add", a=n, b=0) for n in range(6)] + ["Done."]), [add], middleware=[summarise])

    events = list(agent.stream("Go"))

    run = events[-1].run
    assert ("".join(event.text for event in events), len(run.calls)) == ("Done.", 6)
    assert "In short." in run.messages[0].text


def test_messages_may_be_given_as_a_list():
    run = Agent(ScriptedModel(["first", "second"])).run([HumanMessage("a"), AIMessage("b"), ("user", "c")])

    assert [message.text for message in run.messages] == ["a", "b", "c", "second"]


def test_an_error_that_quotes_a_secret_is_stored_without_it(db, monkeypatch):
    monkeypatch.setenv("BANK_TOKEN", "hunter2hunter2")

    def reply(messages):
        raise RuntimeError("refused hunter2hunter2 at https://me:swordfish@bank.example")

    with pytest.raises(RunFailed, match=r"refused \*\*\*"):
        Agent(ScriptedModel(reply), checkpointer=db).run("Go")

    assert b"hunter2" not in readable(db)
    assert b"swordfish" not in readable(db)
