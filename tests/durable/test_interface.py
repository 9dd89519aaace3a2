"""Where a durable graph does more than LangGraph: decisions, going back, one runner, being another graph's node."""

import asyncio
import sqlite3
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.errors import GraphDrained, GraphRecursionError
from langgraph.graph import MessagesState
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode
from langgraph.runtime import RunControl, get_runtime
from langgraph.types import Command, interrupt

from agent_runtime import Agent, InvalidDecision, Runs, ThreadBusy, UnknownThread, Workflow, durable
from agent_runtime.testing import ScriptedModel
from tests.durable.programs import ASK, THREAD, WAYS, asked, chain, decide, loop, paid, pay, paying, recap
from tests.support import processes

APPROVAL = {"pay": {"approval": True}}


def _payer(*script, **options):
    return durable(create_agent(ScriptedModel([*script, recap, recap]), [pay]), **options)


@pytest.mark.parametrize("in_one_task", [False, True])
def test_the_calls_of_one_reply_make_one_request_in_their_order(db, do, in_one_task):
    script = [paying(*"ABCD"), recap]
    plain = loop(script, ToolNode([pay])) if in_one_task else create_agent(ScriptedModel(script), [pay])
    graph = durable(plain, checkpointer=db, policies=APPROVAL)

    output = do(graph, "invoke", ASK, THREAD)
    state = do(graph, "get_state", THREAD)
    assert asked(output) == [("pay", {"order": order}) for order in "ABCD"]
    assert list(state.interrupts) == output["__interrupt__"] == [one for task in state.tasks for one in task.interrupts]

    edit = {"type": "edit", "edited_action": {"name": "pay", "args": {"order": "E"}}}
    output = do(graph, "invoke", decide("approve", {"type": "reject", "message": "Not B."}, edit, "reject"), THREAD)

    assert sorted(paid()) == ["A", "E"] and "Not B." in output["messages"][-1].text
    assert [one.action for one in graph.runs.get("t").decisions] == ["approve", "reject", "approve", "reject"]


@pytest.mark.parametrize(
    "resume",
    [
        True,
        "approve",
        {},
        {"type": "approve"},
        {"decisions": [{"type": "approve"}]},
        {"decisions": [{"type": "approve"}, {"type": "aprove"}]},
        {"decisions": [{"type": "approve"}, {"type": "respond", "message": "Paid."}]},
        {"decisions": [{"type": "approve"}, {"type": "edit", "edited_action": {"name": "pay", "args": {"x": 1}}}]},
        {"decisions": [{"type": "approve"}, {"type": "edit", "edited_action": {"name": "other", "args": {}}}]},
        {"0123456789abcdef": {"decisions": [{"type": "approve"}, {"type": "approve"}]}},
        object(),
    ],
)
def test_a_resume_value_that_is_no_decision_never_counts_as_one(resume):
    graph = _payer(paying("A", "B"), policies=APPROVAL)
    graph.invoke(ASK, THREAD)

    with pytest.raises(InvalidDecision):
        graph.invoke(Command(resume=resume), THREAD)

    assert len(asked(graph.invoke(None, THREAD))) == 2
    assert paid() == [] and graph.runs.get("t").decisions == []


def _approve(db):
    _payer(paying("A"), checkpointer=db, policies=APPROVAL).invoke(decide("approve"), THREAD)


def test_an_approval_that_is_sent_again_after_a_crash_does_not_settle_the_doubt(db):
    graph = _payer(paying("A"), checkpointer=db, policies=APPROVAL)
    graph.invoke(ASK, THREAD)
    Path("die-A").touch()
    assert processes.in_process(_approve, db) == -9
    assert graph.get_state(THREAD).interrupts == ()

    output = graph.invoke(decide("approve"), THREAD)

    assert output["__interrupt__"][0].value["review_configs"][0]["allowed_decisions"] == [
        "approve",
        "respond",
        "reject",
    ]
    assert paid() == ["A"]


def test_a_decision_made_elsewhere_is_seen_and_is_not_overruled():
    graph = _payer(paying("A", "B"), policies=APPROVAL)
    graph.invoke(ASK, THREAD)
    first, second = graph.runs.get("t").pending

    graph.runs.decide("t", first.id, "reject")
    assert asked({"__interrupt__": graph.get_state(THREAD).interrupts}) == [("pay", {"order": "B"})]
    graph.runs.decide("t", second.id, "approve")
    with pytest.raises(InvalidDecision, match="decided already"):
        graph.invoke(decide("reject"), THREAD)

    graph.invoke(None, THREAD)
    assert paid() == ["B"]


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_request_can_be_answered_the_moment_that_it_is_streamed(version):
    graph = _payer(paying("A"), policies=APPROVAL)

    for chunk in graph.stream(ASK, THREAD, stream_mode="updates", version=version):
        if "__interrupt__" in chunk.get("data", chunk):
            graph.invoke(decide("approve"), THREAD, version=version)

    assert paid() == ["A"]


def test_a_node_that_swallows_an_approval_still_shows_it():
    def node(state):
        try:
            return {"log": [pay.invoke({"order": "A"})]}
        except Exception:
            return {"log": ["failed"]}

    graph = durable(chain(node), policies=APPROVAL)

    output = graph.invoke({"log": []}, THREAD)

    assert asked(output) == [("pay", {"order": "A"})] and output["log"] == []
    assert len(graph.get_state(THREAD).interrupts) == 1
    assert graph.invoke(decide("approve"), THREAD) == {"log": ["paid A 10"]}


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("depth", [0, 1])
def test_what_a_node_makes_of_a_swallowed_approval_is_in_no_chunk(is_async, depth):
    def node(state):
        try:
            return {"messages": [AIMessage(pay.invoke({"order": "A"}))]}
        except Exception:
            return {"messages": [AIMessage("The bank said no.")]}

    inner = chain(lambda state: {"messages": [AIMessage("Paying.")]}, node, schema=MessagesState)
    graph = durable(chain(inner.compile(), schema=MessagesState) if depth else inner, policies=APPROVAL)
    options = {"stream_mode": ["values", "updates", "messages", "tasks", "debug"], "subgraphs": True}

    async def on_loop():
        return [chunk async for chunk in graph.astream(ASK, THREAD, **options)]

    chunks = asyncio.run(on_loop()) if is_async else list(graph.stream(ASK, THREAD, **options))

    assert "Paying." in str(chunks) and "The bank said no." not in str(chunks)
    assert asked(chunks[-1][2]) == [("pay", {"order": "A"})]


def test_a_new_message_drops_what_was_waited_for_and_leaves_a_valid_history():
    graph = _payer(paying("A"), policies=APPROVAL)
    graph.invoke(ASK, THREAD)

    output = graph.invoke({"messages": [("user", "Never mind.")]}, THREAD)

    assert "was not run" in output["messages"][-1].text and paid() == []


def test_a_result_that_the_caller_gives_is_not_given_twice():
    script = [{"name": "pay", "args": {"order": "A"}, "id": "c"}, recap]
    graph = durable(loop(script, ToolNode([pay])).compile(interrupt_before=["tools"]))
    graph.invoke(ASK, THREAD)

    assert graph.invoke({"messages": [ToolMessage("No.", tool_call_id="c")]}, THREAD)["messages"][-1].text == "No."


@pytest.mark.parametrize("how", ["at its step", "before its step", "new input", "edited", "in a sub-agent"])
@pytest.mark.parametrize("on_crash", ["ask", "retry"])
def test_going_back_puts_a_payment_that_was_started_in_doubt(db, do, how, on_crash):
    plain = WAYS["sub_agent" if how == "in a sub-agent" else "create_agent"]()
    graph = durable(plain, checkpointer=db, policies={"pay": {"on_crash": on_crash}})
    do(graph, "invoke", ASK, THREAD)
    start, first_model, first_tools, *_ = reversed(list(graph.get_state_history(THREAD)))
    given, config = None, first_tools.config
    if how == "before its step":
        config = first_model.config
    elif how == "new input":
        given, config = ASK, start.config
    elif how == "edited":
        reply = first_tools.values["messages"][-1]
        reply.tool_calls[0]["args"]["amount"] = 20
        config = do(graph, "update_state", config, {"messages": [reply]})

    assert asked(do(graph, "invoke", given, config))[0][1]["order"] == "A"
    assert asked(do(graph, "invoke", decide({"type": "respond", "message": "done"}), THREAD)) == [
        ("pay", {"order": "B"})
    ]
    assert "__interrupt__" not in do(graph, "invoke", decide("approve"), THREAD)

    assert paid() == ["A", "B", "B"]
    assert len({call.idempotency_key for call in graph.runs.get("t").calls if call.args.get("order") == "B"}) == 2


def _pay_both():
    durable(WAYS["node"]()).invoke(ASK, THREAD)


@pytest.mark.parametrize("how", ["update_state", "its own config"])
def test_a_crashed_step_that_is_taken_anew_repeats_nothing_unasked(how):
    Path("die-B").touch()
    assert processes.in_process(_pay_both) == -9
    graph = durable(WAYS["node"]())
    config = graph.get_state(THREAD).config
    if how == "update_state":
        config = graph.update_state(THREAD, {"messages": [("user", "Again.")]})

    assert asked(graph.invoke(None, config)) == [("pay", {"order": "A"})]
    assert asked(graph.invoke(decide({"type": "respond", "message": "-"}), THREAD)) == [("pay", {"order": "B"})]
    assert paid() == ["A", "B"]


def test_a_mistyped_thread_or_checkpoint_starts_nothing():
    graph = _payer(paying("A"))
    for given in (None, decide("approve")):
        with pytest.raises(UnknownThread):
            graph.invoke(given, THREAD)
    with pytest.raises(ValueError, match="has no checkpoint"):
        graph.invoke(ASK, {"configurable": {"thread_id": "t", "checkpoint_id": "none"}})

    assert graph.runs.list() == [] and paid() == []


def test_a_running_thread_can_be_neither_run_nor_edited(db):
    graph = durable(chain(lambda state: {"log": [1]}, lambda state: {"log": [2]}), checkpointer=db)
    stream = graph.stream({"log": []}, THREAD)
    next(stream)

    for attempt in (lambda: graph.invoke(None, THREAD), lambda: graph.update_state(THREAD, {"log": [9]})):
        with pytest.raises(ThreadBusy):
            attempt()

    assert list(stream) == [{"n1": {"log": [2]}}]


async def test_leaving_a_stream_stops_the_graph_there_and_it_can_go_on_at_once():
    graph = durable(chain(lambda state: {"log": [1]}, lambda state: {"log": [pay.invoke({"order": "A"})]}))
    other = {"configurable": {"thread_id": "other"}}

    for _ in graph.stream({"log": []}, other):
        break
    async for _ in graph.astream({"log": []}, THREAD):
        await asyncio.sleep(0.05)
        break
    assert paid() == []

    assert await graph.ainvoke(None, THREAD) == graph.invoke(None, other) == {"log": [1, "paid A 10"]}


def test_sync_nodes_and_tools_run_on_the_callers_thread():
    here = threading.current_thread().name

    assert durable(chain(lambda state: {"log": [threading.current_thread().name]})).invoke({"log": []}) == {
        "log": [here]
    }


def test_the_graphs_own_recursion_limit_and_the_callers_control_hold(do):
    plain = chain(lambda state: {"log": [1]}).add_edge("n0", "n0").compile().with_config(recursion_limit=3)
    graph, control = durable(plain), RunControl()

    with pytest.raises(GraphRecursionError, match="limit of 3"):
        do(graph, "invoke", {"log": []}, THREAD)
    with pytest.raises(GraphRecursionError, match="limit of 25"):
        do(graph, "invoke", None, THREAD | {"recursion_limit": 25})
    control.request_drain("deploy")
    with pytest.raises(GraphDrained, match="deploy"):
        do(graph, "invoke", None, THREAD, control=control)

    assert graph.runs.get("t").status == "stopped"
    assert "its 3 steps" in Workflow(plain).run({"log": []}).reason
    assert "its 5 steps" in Workflow(plain, max_steps=5).run({"log": []}).reason


class Trace(BaseCallbackHandler):
    def __init__(self):
        self.seen = []

    def on_chain_start(self, serialized, inputs, *, tags, metadata, name, parent_run_id, **_):
        self.seen.append((name, sorted(tags), metadata.get("user"), parent_run_id is None))

    def on_tool_start(self, serialized, text, *, tags, metadata, **_):
        self.seen.append((serialized["name"], sorted(tags), metadata.get("user")))


@pytest.mark.parametrize("inside_a_chain", [False, True])
def test_callbacks_tags_and_metadata_reach_a_tracer_as_before(do, inside_a_chain):
    traces = []
    for graph in (WAYS["sub_agent"]().copy({"checkpointer": InMemorySaver()}), durable(WAYS["sub_agent"]())):
        graph, trace = graph.with_config(tags=["own"]), Trace()
        if inside_a_chain:
            graph = RunnableLambda(lambda given, graph=graph: graph.invoke(given))
        do(graph, "invoke", ASK, THREAD | {"callbacks": [trace], "tags": ["call"], "metadata": {"user": "ann"}})
        traces.append(trace.seen)

    assert traces[0] == traces[1] and len(traces[0]) > 10


def test_it_is_a_compiled_graph_with_the_same_schemas_and_drawing():
    plain = WAYS["create_agent"]()
    graph = durable(plain).with_config(THREAD)

    assert isinstance(graph, CompiledStateGraph) and plain.checkpointer is None
    assert graph.get_graph().to_json() == plain.get_graph().to_json()
    assert graph.get_input_jsonschema() == plain.get_input_jsonschema()
    assert graph.get_output_jsonschema() == plain.get_output_jsonschema()
    graph.invoke(ASK)
    assert graph.runs.get("t").status == "completed"


def test_a_batch_runs_each_input_on_its_own_thread(do):
    graph = durable(chain(lambda state: {"log": [pay.invoke({"order": state["log"][0]})]}))

    assert do(graph, "batch", [{"log": ["A"]}, {"log": ["B"]}]) == [{"log": [o, f"paid {o} 10"]} for o in "AB"]
    assert [len(run.calls) for run in graph.runs.list()] == [1, 1]


@pytest.mark.parametrize("parent", ["durable", "plain"])
def test_as_another_graphs_node_it_keeps_its_journal_and_its_policies(do, parent):
    outer = chain(durable(WAYS["create_agent"](), policies=APPROVAL), schema=MessagesState)
    graph = durable(outer, name="outer") if parent == "durable" else outer.compile(InMemorySaver())

    assert asked(do(graph, "invoke", ASK, THREAD)) == [("pay", {"order": "A"})]
    if parent == "plain":
        assert asked(do(graph, "invoke", Command(resume="yes"), THREAD)) == [("pay", {"order": "A"})]
    assert asked(do(graph, "invoke", decide("approve"), THREAD)) == [("pay", {"order": "B"})]
    assert asked(do(graph, "invoke", None, THREAD)) == [("pay", {"order": "B"})]

    assert "rejected" in do(graph, "invoke", decide("reject"), THREAD)["messages"][-1].text
    assert paid() == ["A"]


def _in_a_plain_parent(given):
    with SqliteSaver.from_conn_string("parent.db") as saver:
        outer = chain(durable(WAYS["create_agent"](), policies=APPROVAL), schema=MessagesState).compile(saver)
        return outer.invoke(given, THREAD, durability="sync")


def test_in_a_plain_parent_an_approval_is_not_used_again_after_a_crash():
    _in_a_plain_parent(ASK)
    Path("die-A").touch()
    assert processes.in_process(_in_a_plain_parent, decide("approve")) == -9

    for _ in range(2):
        assert "in doubt" in str(_in_a_plain_parent(None)["__interrupt__"])
    assert asked(_in_a_plain_parent(decide({"type": "respond", "message": "found"}))) == [("pay", {"order": "B"})]
    assert paid() == ["A"]


def test_a_graph_with_an_official_saver_keeps_its_runs_in_that_database(postgres_url):
    on_file = SqliteSaver(sqlite3.connect("theirs.db", check_same_thread=False))
    with PostgresSaver.from_conn_string(postgres_url) as on_postgres:
        for saver, where in ((on_file, "theirs.db"), (on_postgres, postgres_url)):
            saver.setup()
            durable(chain(lambda state: None).compile(saver)).invoke({"log": []}, THREAD)

            assert Runs(where).get("t").status == "completed"


@dataclass
class Shop:
    name: str


def test_an_agent_can_be_made_durable_with_a_context_and_a_store(do):
    def where() -> str:
        runtime = get_runtime()
        runtime.store.put(("shops",), runtime.context.name, {})
        return runtime.context.name

    agent = Agent(ScriptedModel([{"name": "where"}, recap]), [where], context_schema=Shop)
    graph = durable(agent, policies={"where": {"approval": True}}, store="memory.db", context=Shop("north"))

    assert asked(do(graph, "invoke", ASK, THREAD)) == [("where", {})]
    assert do(graph, "invoke", decide("approve"), THREAD)["messages"][-1].text == "north"
    assert agent.runs.get("t").output == "north" and graph.store.get(("shops",), "north") is not None


@pytest.mark.parametrize("interrupt_mode", ["batched", "per_call"])
def test_the_middlewares_request_is_answered_as_in_langgraph_and_stays_on_record(interrupt_mode):
    middleware = [HumanInTheLoopMiddleware({"pay": True}, interrupt_mode=interrupt_mode)]
    graph = durable(create_agent(ScriptedModel([paying("A"), recap]), [pay], middleware=middleware))
    graph.invoke(ASK, THREAD)

    with pytest.raises(InvalidDecision):
        graph.invoke(Command(resume="yes"), THREAD)
    graph.invoke(decide("approve") if interrupt_mode == "batched" else Command(resume={"type": "approve"}), THREAD)

    assert paid() == ["A"] and [one.tool for one in graph.runs.get("t").decisions] == ["pay"]


def test_an_answer_need_not_be_json():
    graph = durable(chain(lambda state: {"log": [type(interrupt("Which?")).__name__]}))
    graph.invoke({"log": []}, THREAD)

    assert graph.invoke(Command(resume=Shop("north")), THREAD) == {"log": ["Shop"]}


def test_the_command_line_resumes_a_durable_graph_under_its_name_and_policies():
    Path("app.py").write_text(
        "from agent_runtime import durable\nfrom tests.durable.programs import WAYS\n"
        "plain = WAYS['create_agent']()\n"
        "graph = durable(plain, checkpointer='runs.db', name='shop', policies={'pay': {'approval': True}})\n"
    )
    graph = durable(WAYS["create_agent"](), checkpointer="runs.db", name="shop", policies=APPROVAL)
    graph.invoke(ASK, THREAD)
    graph.runs.decide("t", graph.runs.get("t").pending[0].id, "approve")

    processes.cli("resume", "app.py", "t")

    assert paid() == ["A"] and graph.runs.get("t").pending[0].args == {"order": "B"}


def _reviewed(*orders, **options):
    model = ScriptedModel([paying(*orders), recap])
    return durable(create_agent(model, [pay], middleware=[HumanInTheLoopMiddleware({"pay": True})]), **options)


def test_an_answer_to_a_partly_decided_review_must_repeat_what_is_decided():
    graph = _reviewed("A", "B", role="admin", policies={"pay": {"role": "admin"}})
    graph.invoke(ASK, THREAD)
    first, second = graph.runs.get("t").pending
    graph.runs.decide("t", first.id, "reject")

    with pytest.raises(InvalidDecision, match=r"Call 1 is already decided.*reject"):
        graph.invoke(decide("approve", "approve"), THREAD)
    graph.invoke(decide("reject", "approve"), THREAD)

    assert paid() == ["B"] and (first.role, second.role) == ("admin", "admin")


def _approve_the_clerks_payment():
    graph = durable(chain(_reviewed("A"), schema=MessagesState))
    graph.invoke(ASK, THREAD)
    graph.invoke(decide("approve"), THREAD)


def test_a_crashed_run_does_not_show_a_request_that_was_approved():
    Path("die-A").touch()
    assert processes.in_process(_approve_the_clerks_payment) == -9

    assert durable(chain(_reviewed("A"), schema=MessagesState)).get_state(THREAD).interrupts == () and paid() == ["A"]
