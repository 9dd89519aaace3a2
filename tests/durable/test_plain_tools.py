"""A plain LangChain tool inside a run: journalled however it is called, and otherwise just as it was."""

import asyncio
import sqlite3
from collections import Counter
from pathlib import Path
from typing import Annotated

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import TodoListMiddleware, ToolRetryMiddleware
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool, InjectedToolArg, InjectedToolCallId, StructuredTool, ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, RetryPolicy, interrupt
from pydantic import ValidationError

from agent_runtime import Agent, Workflow, durable
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.checkpointers.runs import calls
from agent_runtime.journal import adoption, known_tools
from agent_runtime.registry import DefinitionError, ToolRegistry, current_call
from agent_runtime.run import stored
from agent_runtime.testing import ScriptedModel
from tests.durable.programs import ASK, THREAD, WAYS, asked, chain, decide, loop, paid, pay, paying, recap
from tests.support import processes


def _invoke(way, db, mode):
    graph = durable(WAYS[way](), checkpointer=db)
    asyncio.run(graph.ainvoke(ASK, THREAD)) if mode == "async" and way != "functional" else graph.invoke(ASK, THREAD)


def _killed_paying_b(way, db, mode="sync"):
    Path("die-B").touch()
    assert processes.in_process(_invoke, way, db, mode) == -9
    return durable(WAYS[way](), checkpointer=db)


@pytest.mark.parametrize("way", WAYS)
def test_a_call_that_was_cut_short_is_in_doubt_however_the_tool_is_called(way, mode, do):
    graph = _killed_paying_b(way, "runs.db", mode)
    invoke = graph.invoke if way == "functional" else lambda *args: do(graph, "invoke", *args)

    assert asked(invoke(None, THREAD)) == [("pay", {"order": "B"})]
    output = invoke(decide({"type": "respond", "message": "found B"}), THREAD)

    assert output["messages"][-1].text == "paid A 10; found B"
    assert paid() == ["A", "B"]


@pytest.mark.parametrize(("decision", "ledger", "heard"), [("approve", "ABB", "paid B"), ("reject", "AB", "unknown")])
def test_a_doubt_is_retried_or_reported_as_a_front_end_decides(db, decision, ledger, heard):
    graph = _killed_paying_b("sub_agent", db)
    graph.invoke(None, THREAD)

    assert heard in graph.invoke(decide(decision), THREAD)["messages"][-1].text
    assert paid() == list(ledger)


@pytest.mark.parametrize("way", WAYS)
def test_a_policy_holds_however_the_tool_is_called_under_a_workflow_too(way):
    workflow = Workflow(WAYS[way](), policies={"pay": {"approval": lambda args: args["order"] == "B"}})

    run = workflow.run(ASK)
    assert [(one.kind, one.args) for one in run.pending] == [("approval", {"order": "B"})] and paid() == ["A"]
    workflow.runs.decide(run.thread_id, run.pending[0].id, "approve", value={"order": "C", "amount": 5})

    assert "paid C 5" in workflow.resume(run.thread_id).output["messages"][-1].text
    assert paid() == ["A", "C"]


def test_a_rule_sees_its_call_and_the_arguments_as_the_tool_will():
    seen = []

    def rule(args):
        seen.append((args, current_call().thread_id, dict(current_call().variables)))

    graph = chain(lambda state: {"log": [pay.invoke({"order": "A"}), pay.invoke({"order": "B", "amount": "7"})]})
    Workflow(graph, policies={"pay": {"approval": rule}}).run({}, thread_id="t", variables={"shop": 1})

    assert seen == [({"order": "A", "amount": 10}, "t", {"shop": 1}), ({"order": "B", "amount": 7}, "t", {"shop": 1})]


def test_a_policy_reaches_a_registry_tool_and_a_plain_tool_inside_its_handler():
    tools = ToolRegistry({"outer": {"handler": lambda: pay.invoke({"order": "A"})}})
    graph = chain(lambda state: {"log": [tools.call("outer", {})]})

    for name in ("outer", "pay"):
        assert Workflow(graph, policies={name: {"approval": True}}).run({}).pending[0].tool == name
    assert [call.tool for call in Workflow(graph).run({}).calls] == ["outer"]


def test_a_policy_that_names_no_tool_is_reported():
    with pytest.warns(UserWarning, match="'pya'.*Did you mean 'pay'"):
        durable(WAYS["sub_agent"](), policies={"pya": {"approval": True}})


@pytest.mark.parametrize(
    ("policies", "words"),
    [
        ({"pay": {"aproval": True}}, "Did you mean 'approval'"),
        ({"pay": {"on_crash": "skip"}}, "'retry', 'ask' or 'report'"),
        ({"pay": {"approval": None}}, "true, false"),
        ({"pay": {"fixed": {}}}, "ToolRegistry"),
        ({"pay": True}, "maps a tool's name"),
    ],
)
def test_a_wrong_policy_is_refused(policies, words):
    with pytest.raises(DefinitionError, match=words):
        durable(WAYS["node"](), policies=policies)


class Declined(Exception):
    def __init__(self, order, *, code):
        super().__init__(f"{order} was declined")
        self.code = code


def test_a_node_that_runs_again_catches_the_tools_own_errors_again(db):
    tries, caught = [], []

    @tool
    def charge(order: str) -> str:
        """Charge."""
        tries.append(order)
        if order == "file":
            Path("nothing").read_text()
        raise Declined(order, code=51)

    def node(state):
        for args in ({"order": "A"}, {"order": "file"}, {"order": 7}):
            try:
                charge.invoke(args)
            except Declined as error:
                caught.append((str(error), error.code))
            except FileNotFoundError as error:
                caught.append(error.errno)
            except ValidationError as error:
                caught.append([(fault["loc"], fault["type"]) for fault in error.errors()])
        interrupt("Go on?")

    graph = durable(chain(node), checkpointer=db)
    graph.invoke({"log": []}, THREAD)
    graph.invoke(Command(resume=True), THREAD)

    assert caught == [("A was declined", 51), 2, [(("order",), "string_type")]] * 2
    assert tries == ["A", "file"]


def test_an_injected_argument_is_never_stored():
    @tool
    def charge(order: str, token: Annotated[str, InjectedToolArg]) -> str:
        """Charge."""
        return "ok"

    def node(state):
        charge.invoke({"order": "A", "token": "sk-hidden"})
        with pytest.raises(ValidationError):
            charge.invoke({"token": "sk-hidden"})

    database, record = stored(Workflow(chain(node)).run({}))

    assert [call.args for call in calls.of_thread(database, record.key) if call.is_call] == [{"order": "A"}, {}]
    assert "sk-hidden" not in str(calls.of_thread(database, record.key))


def test_an_error_that_ends_a_node_reaches_the_caller_and_its_call_is_tried_again_under_its_key(do):
    keys = []

    @tool
    def charge() -> str:
        """Charge."""
        keys.append(current_call().idempotency_key)
        if len(keys) < 3:
            raise Declined("A", code=1)
        return "ok"

    builder = chain(lambda state: None)
    builder.add_node("pay", lambda state: {"log": [charge.invoke({})]}, retry_policy=RetryPolicy(0, max_attempts=2))
    graph = durable(builder.add_edge("n0", "pay"))

    with pytest.raises(Declined):
        do(graph, "invoke", {"log": []}, THREAD)

    assert do(graph, "invoke", None, THREAD) == {"log": ["ok"]}
    assert keys == [keys[0]] * 3


@pytest.mark.parametrize("hides", ["handle_tool_error", "tool_node", "retry_middleware"])
def test_a_time_out_is_a_doubt_whatever_would_have_hidden_it(hides, do):
    def pay(order: str) -> str:
        """Pay."""
        tries.append(order)
        raise ToolException("The bank is slow.") from TimeoutError()

    tries, script = [], [paying("A"), recap]
    slow = StructuredTool.from_function(pay, handle_tool_error=hides == "handle_tool_error")
    graph = loop(script, ToolNode([slow], handle_tool_errors=True))
    if hides == "retry_middleware":
        graph = create_agent(ScriptedModel(script), [slow], middleware=[ToolRetryMiddleware(initial_delay=0)])

    assert asked(do(durable(graph), "invoke", ASK, THREAD)) == [("pay", {"order": "A"})]
    assert tries == ["A"]


def test_artifacts_commands_and_error_messages_come_back_the_same_when_the_node_runs_again(db):
    ran = []

    @tool(response_format="content_and_artifact")
    def report() -> tuple:
        """Report."""
        ran.append("report")
        return "rows", {"rows": (1, 2)}

    @tool
    def note(tool_call_id: Annotated[str, InjectedToolCallId]) -> Command:
        """Note."""
        ran.append("note")
        return Command(update={"messages": [ToolMessage("noted", tool_call_id=tool_call_id)]})

    def refuse() -> str:
        """Refuse."""
        ran.append("refuse")
        raise ToolException("No.")

    tools = [report, note, StructuredTool.from_function(refuse, handle_tool_error=True), pay]
    script = [[*({"name": one.name} for one in tools[:3]), {"name": "pay"}, *paying("A")], "Done."]
    rule = {"pay": {"approval": lambda args: True}}
    graph = durable(loop(script, ToolNode(tools)), checkpointer=db, policies=rule)

    graph.invoke(ASK, THREAD)
    replies = graph.invoke(decide("approve", "approve"), THREAD)["messages"][2:-1]

    assert sorted(ran) == ["note", "refuse", "report"]
    assert [(one.text[:14], one.status, one.artifact) for one in replies] == [
        ("rows", "success", {"rows": (1, 2)}),
        ("noted", "success", None),
        ("No.", "error", None),
        ("Error invoking", "error", None),
        ("paid A 10", "success", None),
    ]


def test_what_a_tool_wrote_straight_to_the_state_is_written_again_without_running_it():
    from langgraph.config import get_config

    @tool
    def jot() -> str:
        """As the files of deepagents do."""
        get_config()["configurable"]["__pregel_send"]([("log", ["jotted"])])
        return "ok"

    graph = durable(chain(lambda state: {"log": [jot.invoke({}), interrupt("Go on?")]}))
    graph.invoke({"log": []}, THREAD)

    assert graph.invoke(Command(resume="yes"), THREAD) == {"log": ["jotted", "ok", "yes"]}
    assert graph.runs.get("t").calls[0].attempts == 1


@pytest.mark.parametrize("read_only", [True, False])
def test_a_result_that_cannot_be_stored_is_given_as_it_is_and_never_made_up(read_only):
    connection = sqlite3.connect(":memory:")  # It can be used only on this thread.

    @tool
    def query(database: object):
        """Query."""
        return database.execute("select 7")

    def node(state):
        return {"log": [query.invoke({"database": connection}).fetchone()[0], interrupt("Go on?")]}

    graph = durable(chain(node), policies={"query": {"read_only": read_only}})
    assert graph.invoke({"log": []}, THREAD)["__interrupt__"][0].value == "Go on?"
    output = graph.invoke(Command(resume="yes"), THREAD)

    if not read_only:
        assert "could not be stored" in output["__interrupt__"][0].value["action_requests"][0]["description"]
        output = graph.invoke(decide("approve"), THREAD)
    assert output == {"log": [7, "yes"]}


@tool
def confirm(order: str) -> str:
    """Ask twice."""
    return f"{order}: {interrupt(f'Sure of {order}?')}, {interrupt(f'Really {order}?')}"


def test_two_tools_that_ask_side_by_side_each_get_their_own_answers(do):
    both = [{"name": "confirm", "args": {"order": order}} for order in "AB"]
    graph = durable(loop([both, recap], ToolNode([confirm])))

    output = do(graph, "invoke", ASK, THREAD)
    while "__interrupt__" in output:
        output = do(graph, "invoke", Command(resume={one.id: one.value for one in output["__interrupt__"]}), THREAD)

    assert output["messages"][-1].text == "A: Sure of A?, Really A?; B: Sure of B?, Really B?"


@pytest.mark.parametrize("in_sub_agent", [False, True])
def test_a_thread_that_waited_inside_a_tool_before_any_journal_goes_on(in_sub_agent):
    clerk = create_agent(
        ScriptedModel([paying("A"), {"name": "confirm", "args": {"order": "A"}}, recap]), [pay, confirm]
    )

    @tool
    def delegate() -> str:
        """Delegate."""
        return clerk.invoke(ASK)["messages"][-1].text

    plain = create_agent(ScriptedModel([{"name": "delegate"}, recap]), [delegate]) if in_sub_agent else clerk
    plain.copy({"checkpointer": open_checkpointer("runs.db")}).invoke(ASK, THREAD)
    graph = durable(plain, checkpointer="runs.db")

    assert graph.invoke(Command(resume="yes"), THREAD)["__interrupt__"][0].value == "Really A?"
    assert graph.invoke(Command(resume="no"), THREAD)["messages"][-1].text == "paid A 10; A: yes, no"
    assert paid() == ["A"]


@pytest.mark.parametrize("does_more", [True, False])
def test_a_tool_that_was_left_halfway_for_an_inner_approval_is_not_started_again_unasked(does_more):
    reserved = []

    def reserving():
        reserved.append("A")
        return pay.invoke({"order": "A"})

    checkout = tool("checkout", description="-")(reserving if does_more else lambda: pay.invoke({"order": "A"}))
    graph = durable(loop([{"name": "checkout"}, recap], ToolNode([checkout])), policies={"pay": {"approval": True}})
    assert asked(graph.invoke(ASK, THREAD)) == [("pay", {"order": "A"})]

    output = graph.invoke(decide("approve"), THREAD)
    if does_more:
        assert (asked(output), reserved) == ([("checkout", {})], ["A"])
        output = graph.invoke(decide("approve"), THREAD)

    assert output["messages"][-1].text == "paid A 10" and paid() == ["A"]


def test_a_sub_agent_with_a_thread_of_its_own_hears_each_saved_result():
    def reply(messages):
        since = [message.type for message in messages[::-1]].index("human")
        return [paying("A"), paying("B"), "Done."][sum(one.type == "tool" for one in messages[::-1][:since])]

    clerk = create_agent(ScriptedModel(reply), [pay], checkpointer=InMemorySaver())
    node = chain(lambda state: clerk.invoke(ASK, {"configurable": {"thread_id": "clerk"}}), schema=MessagesState)
    graph = durable(node, policies={"pay": {"approval": lambda args: args["order"] == "B"}})

    graph.invoke(ASK, THREAD)
    graph.invoke(decide("approve"), THREAD)

    assert paid() == ["A", "B"]


def test_a_tool_whose_class_goes_round_the_journal_is_reported():
    class Direct(BaseTool):
        name: str = "direct"
        description: str = "-"

        def _run(self):
            return "ran"

        def invoke(self, input, config=None):
            return self._run()

    graph = loop(["Done."], ToolNode([Direct()]))

    with pytest.warns(UserWarning, match="overrides invoke"), pytest.raises(DefinitionError, match="No policy can"):
        durable(graph, policies={"direct": {"approval": True}})


def test_a_result_that_would_come_back_as_another_type_is_not_passed_off():
    class Tally(Counter):
        def __init__(self, text):
            super().__init__(text)
            self.text = text

    count = tool("count", description="-")(lambda: [Tally("aab")])
    graph = durable(chain(lambda state: {"log": [count.invoke({})[0].most_common(1), interrupt("Go on?")]}))
    graph.invoke({"log": []}, THREAD)

    assert asked(graph.invoke(Command(resume="yes"), THREAD)) == [("count", {})]


def test_a_retried_node_looks_afresh_and_pays_once():
    answers = iter(["pending", "pending", "ready"])
    status = tool("status", description="-")(lambda: next(answers))

    def node(state):
        pay.invoke({"order": "A"})
        if status.invoke({}) != "ready":
            raise ConnectionError

    builder = chain(lambda state: None).add_node("poll", node, retry_policy=RetryPolicy(0, jitter=False))
    durable(builder.add_edge("n0", "poll"), policies={"status": {"read_only": True}}).invoke({"log": []})

    assert paid() == ["A"]


def test_a_call_whose_arguments_were_cut_off_never_runs():
    cut = AIMessage("", invalid_tool_calls=[{"name": "pay", "args": '{"order": "A", "amount": 1', "id": "c"}])

    output = durable(loop([cut, recap], ToolNode([pay]))).invoke(ASK)

    assert "was not run" in output["messages"][-1].text and paid() == []


async def test_a_tool_that_its_node_gives_up_on_does_not_hold_the_run_for_ever(monkeypatch):
    monkeypatch.setattr(adoption, "CANCEL_GRACE_SECONDS", 0.05)

    @tool
    async def stall() -> str:
        """Never ends."""
        await asyncio.Event().wait()

    async def node(state):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(stall.ainvoke({}), 0.2)

    assert asked(await durable(chain(node)).ainvoke({"log": []})) == [("stall", {})]


def test_a_sub_agent_in_an_agents_tool_has_its_plain_tools_journalled():
    clerk = create_agent(ScriptedModel([paying("A"), recap]), [pay])
    tools = {"delegate": {"handler": lambda: clerk.invoke(ASK)["messages"][-1].text}}

    run = Agent(ScriptedModel([{"name": "delegate"}, recap]), tools).run("Pay.")

    assert [call.tool for call in run.calls] == ["delegate", "pay"]


def test_a_tool_is_taken_for_harmless_only_by_its_code_or_its_servers_hint():
    clerk, sent = chain(lambda state: None, schema=MessagesState).compile(), []

    def only_delegates(request: str):
        return clerk.invoke({"messages": [request]})["messages"][-1].content

    def also_sends(request: str):
        sent.append(request)
        return clerk.invoke({"messages": [request]})

    def also_calls(request: str):
        print(request)
        return clerk.invoke({"messages": [request]})

    def policy(function, **options):
        return known_tools.policy_of(StructuredTool.from_function(function, description="-", **options))

    def by_a_helper(request: str):
        return only_delegates(request)

    assert policy(only_delegates) == policy(by_a_helper) == {"on_crash": "retry"}
    assert policy(also_sends) == policy(also_calls) == policy(also_sends, name="write_todos") == {}
    assert known_tools.policy_of(TodoListMiddleware().tools[0])["read_only"]
    for metadata in ({"readOnlyHint": True}, {"mcp": {"tool": {"annotations": {"read_only_hint": True}}}}):
        assert policy(also_sends, metadata=metadata)["read_only"]
    assert policy(also_sends, metadata={"readOnlyHint": "false"}) == {}


@pytest.mark.filterwarnings("ignore:policies names")
def test_a_poll_that_a_retry_is_not_given_afresh_is_reported_and_a_policy_mends_its_thread(caplog):
    answers = ["pending", "settled"]

    @tool
    def status() -> str:
        """Poll."""
        return answers.pop(0)

    def node(state):
        if status.invoke({}) == "pending":
            raise ConnectionError("Not yet.")
        return {"log": ["settled"]}

    graph = chain(node).set_node_defaults(retry_policy=RetryPolicy(initial_interval=0.001, jitter=False))
    with pytest.raises(ConnectionError):
        durable(graph).invoke({"log": []}, THREAD)

    assert "saved result of status" in caplog.text
    assert durable(graph, policies={"status": {"read_only": True}}).invoke(None, THREAD) == {"log": ["settled"]}
