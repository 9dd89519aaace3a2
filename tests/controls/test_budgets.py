import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from langchain_core.caches import InMemoryCache
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_openai import ChatOpenAI
from langgraph.types import Command

from agent_runtime import Agent, RunFailed, durable
from agent_runtime.registry import DefinitionError
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.waits.programs import logging, side_by_side, workflow

USAGE = {"input_tokens": 900, "output_tokens": 100, "total_tokens": 1000}
PRICES = {"ScriptedModel": {"input": 100, "output": 100}}  # So each reply costs $0.10.
LOOK = {"name": "look", "handler": lambda: "nothing", "read_only": True}


def reply(text="", tool=None):
    calls = [{"name": tool, "args": {}, "id": "call"}] if tool else []
    return AIMessage(text, tool_calls=calls, usage_metadata=USAGE)


def searching(db, looks, **options):
    return Agent(
        ScriptedModel([*[reply(tool="look")] * looks, reply("Found."), reply("Bye.")]),
        [LOOK],
        checkpointer=db,
        **options,
    )


def decide(app, action, thread="t"):
    app.runs.decide(thread, app.runs.get(thread).pending[0].id, action)


@pytest.mark.parametrize("budget", [{"max_tokens": 2000}, {"max_cost": 0.2}])
def test_a_person_is_asked_before_the_next_model_call_and_allows_as_much_again(db, do, budget):
    agent = searching(db, 4, prices=PRICES, **budget)

    run = do(agent, "run", "Find it.", thread_id="t")
    assert (run.pending[0].kind, run.pending[0].tool, run.usage.model_calls) == ("limit", None, 2)
    assert "its budget is" in run.pending[0].reason and "Past a limit" in run._repr_html_()
    decide(agent, "approve")
    assert do(agent, "resume", "t").usage.model_calls == 4
    decide(agent, "reject")
    stopped = do(agent, "resume", "t")
    assert (stopped.status, "refused more" in stopped.reason) == ("stopped", True)
    assert do(agent, "resume", "t").usage.model_calls == 4
    decide(agent, "approve")
    assert do(agent, "resume", "t").output == "Found."

    usage = do(agent, "run", "Thanks.", thread_id="t").usage
    assert (usage.cost, usage.thread_cost, usage.thread_tokens) == (0.1, 0.6, 6000)


def dies_after_its_model(db):
    def node():
        ScriptedModel([reply("Hm.")]).invoke("Think.")
        if not Path("has-died").exists():
            Path("has-died").touch()
            processes.die()

    return workflow(db, node, max_tokens=1000)


def run_it(db):
    dies_after_its_model(db).run({}, thread_id="t")


def test_a_crash_just_after_a_reply_does_not_make_it_free(db):
    assert processes.in_process(run_it, db) == -9

    run = dies_after_its_model(db).resume("t")

    assert (run.pending[0].kind, run.usage.total_tokens) == ("limit", 1000)


@pytest.mark.parametrize("inner_db", [None, "other.db"])
def test_a_nested_agent_spends_its_parents_budget(db, do, inner_db):
    inner = searching(inner_db or db, 3, name="inner")
    research = {"name": "research", "handler": lambda: inner.run("Find it.").output, "on_crash": "retry"}
    model = ScriptedModel([reply(tool="research"), reply("Done.")])
    agent = Agent(model, [research], checkpointer=db, max_cost=0.3, prices=PRICES)

    run = do(agent, "run", "Go.", thread_id="t")
    assert (run.pending[0].kind, run.usage.cost) == ("limit", 0.3)
    decide(agent, "approve")

    run = do(agent, "resume", "t")
    assert (run.output, run.usage.cost, inner.runs.list(name="inner")[0].usage.cost) == ("Done.", 0.6, 0.4)


def test_a_handler_that_may_not_start_again_is_let_finish(db):
    ran = []

    def summarise():
        ran.append([ScriptedModel([reply("Short.")]).invoke("Sum up.") for _ in range(3)])

    agent = Agent(
        ScriptedModel([reply(tool="summarise"), reply("Done.")]), [summarise], checkpointer=db, max_tokens=2000
    )
    assert agent.run("Go.", thread_id="t").usage.total_tokens == 4000
    decide(agent, "approve")

    assert (agent.resume("t").output, len(ran)) == ("Done.", 1)


@pytest.mark.parametrize("is_async", [False, True])
def test_a_durable_graph_asks_under_the_name_budget(db, is_async):
    model = ScriptedModel([reply("Hm.")])

    async def athink(state):
        return {"log": [(await model.ainvoke("Think.")).text]}

    builder = side_by_side(athink if is_async else logging(lambda: model.invoke("Think.").text))
    builder.add_conditional_edges("node0", lambda state: "node0" if len(state["log"]) < 3 else "__end__")
    graph, config = durable(builder, checkpointer=db, max_tokens=2000), {"configurable": {"thread_id": "t"}}

    def invoke(given):
        return asyncio.run(graph.ainvoke(given, config)) if is_async else graph.invoke(given, config)

    assert invoke({"log": []})["__interrupt__"][0].value["action_requests"][0]["name"] == "budget"
    assert invoke(Command(resume={"decisions": [{"type": "approve"}]})) == {"log": ["Hm."] * 3}


def test_a_real_clients_model_has_its_listed_price(server):
    server.script = ["Hello."]
    model = ChatOpenAI(model="gpt-4o-mini-2024-07-18", base_url=server.url, api_key="any")

    usage = Agent(model, checkpointer="runs.db", max_cost=1).run("Hi.").usage

    assert usage.input_tokens and usage.cost == pytest.approx(
        (0.15 * usage.input_tokens + 0.6 * usage.output_tokens) / 1e6
    )


def test_cached_tokens_have_their_own_price():
    cached = AIMessage("Hi.", usage_metadata=USAGE | {"input_token_details": {"cache_read": 800}})
    prices = {"ScriptedModel": {"input": 10, "output": 20, "cached": 1}}

    assert Agent(ScriptedModel([cached]), checkpointer="runs.db", prices=prices).run("Hi.").usage.cost == 0.0038


def test_a_model_with_no_price_is_an_error_and_never_free(server):
    def local():
        return ChatOpenAI(model="our-own-model", base_url=server.url, api_key="any")

    model = local()
    known = ChatOpenAI(model="gpt-4o-mini", base_url=server.url, api_key="any")
    for make in (
        lambda: Agent(model, max_cost=1),
        lambda: Agent(known.with_fallbacks([model]), max_cost=1),
        lambda: workflow("runs.db", lambda: model.invoke("Hi."), max_cost=1),
        lambda: durable(Agent(model), max_cost=1),
    ):
        with pytest.raises(DefinitionError, match="'our-own-model' is not known"):
            make()
    with pytest.raises(RunFailed, match="'our-own-model' is not known"):
        workflow("runs.db", lambda: local().invoke("Hi."), max_cost=1).run({})
    assert server.requests == []

    server.script = ["Hello."]
    usage = Agent(model, checkpointer="runs.db").run("Hi.").usage
    assert (usage.cost, usage.thread_cost) == (None, None)


def test_a_reply_with_no_usage_is_estimated():
    model = GenericFakeChatModel(messages=iter(["A reply of some length."]))

    assert Agent(model, checkpointer="runs.db", max_tokens=1000).run("Hello there.").usage.total_tokens > 5


@pytest.mark.parametrize(
    "options",
    [
        {"max_cost": 0},
        {"max_cost": "cheap"},
        {"max_tokens": 1.5},
        {"prices": {"m": 3}},
        {"prices": {"m": {"input": -1, "output": 1}}},
    ],
)
def test_a_bad_budget_is_refused(options):
    with pytest.raises(DefinitionError, match=next(iter(options))):
        searching("runs.db", 1, **options)


def test_a_preset_has_a_budget(server):
    server.script = ["Hello."]
    Path("shop.toml").write_text(
        f'max_cost = 0.5\n[model]\nname = "openai:ours"\nbase_url = "{server.url}"\napi_key = "any"\n'
        "[prices.ours]\ninput = 1\noutput = 1\n"
    )

    usage = Agent.from_preset("shop.toml").run("Hi.").usage

    assert usage.cost == usage.total_tokens / 1e6


def asks_an_inner_agent(db, paid, charges, *, on_crash, outer=None, inner=None):
    script = [*[reply(tool="pay")] * 3, reply("All paid.")]
    pay = {"name": "pay", "handler": lambda: paid.append(1) or len(paid)}
    agent = Agent(ScriptedModel(script), [pay], checkpointer=db, name="inner", max_tokens=inner)
    ask = {"name": "ask", "handler": lambda: charges.append(1) or agent.run("Pay.").output, "on_crash": on_crash}
    return Agent(ScriptedModel([reply(tool="ask"), reply("Done.")]), [ask], checkpointer=db, max_tokens=outer)


@pytest.mark.parametrize("budget", [{"outer": 3000}, {"inner": 2000}])
def test_refusing_a_nested_run_stops_its_parent_and_loses_none_of_its_work(db, do, budget):
    agent = asks_an_inner_agent(db, paid := [], [], on_crash="retry", **budget)
    do(agent, "run", "Go.", thread_id="t")

    decide(agent, "reject")
    stopped = do(agent, "resume", "t")
    assert (stopped.status, stopped.calls[0].status, len(paid)) == ("stopped", "waiting", 2)
    do(agent, "resume", "t")
    decide(agent, "approve")

    assert (do(agent, "resume", "t").calls[0].result, len(paid)) == ("All paid.", 3)


def test_a_handler_that_a_budget_has_held_up_does_not_start_again_unasked(db, do):
    agent = asks_an_inner_agent(db, paid := [], charges := [], on_crash="ask", outer=3000)
    do(agent, "run", "Go.", thread_id="t")

    decide(agent, "approve")

    assert ([one.kind for one in do(agent, "resume", "t").pending], charges) == (["in_doubt"], [1])
    decide(agent, "retry")
    assert (do(agent, "resume", "t").calls[0].result, len(paid)) == ("All paid.", 3)


def in_a_pool(model):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(model.invoke, "Hi.").result()


@pytest.mark.parametrize(
    "ask",
    [
        lambda model: model.invoke("Hi."),
        in_a_pool,
        lambda model: model.invoke("Hi.", {"callbacks": [BaseCallbackHandler()]}),
        lambda model: model.generate([[HumanMessage("Hi.")]]),
    ],
)
def test_a_node_that_needs_several_budgets_gets_further_with_each_however_it_calls_its_model(ask, caplog):
    model = ScriptedModel(lambda messages: reply("Hello."))
    app = workflow("runs.db", lambda: len([ask(model) for _ in range(5)]), max_tokens=2000)

    seen = [app.run({}, thread_id="t").usage.model_calls]
    for _ in range(2):
        decide(app, "approve")
        seen.append(app.resume("t").usage.model_calls)

    assert (seen, app.runs.get("t").status, caplog.text) == ([2, 6, 11], "completed", "")


def test_a_stream_that_is_left_midway_counts_and_a_cached_reply_does_not():
    def leaves():
        for _ in GenericFakeChatModel(messages=iter(["one two three"])).stream("Count."):
            break

    cached = GenericFakeChatModel(messages=iter([reply("Hello.")]), cache=InMemoryCache())
    repeats = workflow("runs.db", lambda: len([cached.invoke("Hi.") for _ in range(3)]), max_tokens=2000)

    assert workflow("runs.db", leaves, max_tokens=2000).run({}).usage.model_calls == 1
    assert repeats.run({}).usage.total_tokens == 1000


def test_a_call_with_no_reported_usage_has_no_known_cost():
    model = GenericFakeChatModel(messages=iter(["Hello."]))
    prices = {"GenericFakeChatModel": {"input": 1, "output": 1}}

    assert workflow("runs.db", lambda: model.invoke("Hi.").text, prices=prices).run({}).usage.cost is None
