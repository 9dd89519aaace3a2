"""Features in pairs, which is where each one's assumptions about the others are tried."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, SummarizationMiddleware
from langgraph.graph import START, MessagesState, StateGraph

from agent_runtime import Agent, InvalidDecision, Runs, Workflow
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.registry import DefinitionError, ToolRegistry, toolkits
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.processes import ROOT, wait_until
from tests.support.shop import Shop, pay, recap


def mcp_agent():
    kit = toolkits.mcp({"command": sys.executable, "args": [str(ROOT / "tests/support/mcp_server.py")]})
    script = [{"name": "echo", "args": {"text": "a"}}, {"name": "stall"}, recap]
    return Agent(ScriptedModel(script), kit, checkpointer="runs.db")


def test_a_second_mcp_server_does_not_take_a_tool_out_of_its_policy():
    server = {"command": sys.executable, "args": [str(ROOT / "tests/support/mcp_server.py")]}
    tools = ToolRegistry(toolkits.mcp({"mcpServers": {"bank": server, "shop": server}}).only("bank_echo"))
    graph = create_agent(ScriptedModel([{"name": "bank_echo", "args": {"text": "a"}}, recap]), tools.as_tools())

    with pytest.raises(DefinitionError, match="Write 'bank_echo' instead"):
        Workflow(graph, checkpointer="runs.db", policies={"echo": {"approval": True}})
    renamed = Workflow(graph, checkpointer="runs.db", policies={"bank_echo": {"approval": True}})
    assert renamed.run({"messages": ["Go."]}).pending[0].kind == "approval"


def run_mcp_agent():
    mcp_agent().run("Go.", thread_id="t")


def test_a_crash_in_an_mcp_call_leaves_it_in_doubt_and_a_new_server_is_not_asked_again():
    process = processes.start(run_mcp_agent)
    wait_until(Path("stalled").exists)
    process.kill()
    process.join()
    agent = mcp_agent()

    (pending,) = agent.resume("t").pending
    agent.runs.decide("t", pending.id, "resolve", value="It went through.")

    run = agent.resume("t")
    agent.tools.close()
    assert (pending.kind, pending.tool, Path("stalled").read_text()) == ("in_doubt", "stall", "once ")
    assert (run.output, [call.attempts for call in run.calls]) == ("{'text': 'a'}; It went through.", [1, 1])


def summarising_agent(shop):
    def reply(messages):
        left = [order for order in "ABCDE" if order not in shop.paid()]
        return pay(left[0]) if left else "All paid."

    summary = SummarizationMiddleware(
        ScriptedModel(lambda _: "So far, so good."), trigger=("messages", 4), keep=("messages", 2)
    )
    return Agent(ScriptedModel(reply), shop.tools(), checkpointer=shop.db, middleware=[summary])


def run_summarising_agent(shop):
    summarising_agent(shop).run("Pay.", thread_id="t")


def test_a_summarised_thread_resumes_with_its_call_in_doubt(db, tmp_path):
    shop = Shop(db, tmp_path).arm("die-after", "D")
    assert processes.in_process(run_summarising_agent, shop) == -9
    agent = summarising_agent(shop)

    (waiting,) = agent.recover()
    assert "So far, so good." in waiting.messages[0].text
    shop.decide_as_a_person(waiting)

    run = agent.resume("t")
    assert (run.output, shop.paid(), len(run.calls)) == ("All paid.", list("ABCDE"), 5)


def test_a_fork_and_its_source_outlive_each_others_pruning(db, tmp_path):
    shop = Shop(db, tmp_path)
    source, runs = shop.run(), Runs(db)
    runs.fork(source, thread_id="open", results={source.calls[0].id: "declined"})
    runs.fork(source, thread_id="whole")
    said = [message.text for message in source.messages]

    assert runs.prune(keep_last=1).spared == ["open"]
    again = runs.fork("whole", thread_id="again")
    assert [message.text for message in again.messages] == said
    assert sorted(runs.prune(older_than=timedelta()).threads) == ["again", "t", "whole"]

    assert shop.app().resume("open").output == "declined; paid B; paid C"
    assert shop.paid() == ["A", "B", "B", "C", "C"]


def test_a_tool_that_search_found_is_hidden_and_refused_once_the_role_is_lowered():
    ran = []
    tools = [{"name": f"filler_{n}", "description": "Nothing.", "handler": lambda: 0} for n in range(130)]
    tools += [{"name": "shred", "description": "Shred files.", "role": "admin", "handler": lambda: ran.append(1)}]
    search = {"name": "tool_search", "args": {"query": "shred"}}
    script = [search, "Found.", search, {"name": "shred"}, "No."]
    agent = Agent(ScriptedModel(script), tools, checkpointer="runs.db", role="admin")
    assert "shred" in agent.run("Find it.", thread_id="t").messages[-2].text

    agent.runs.set_role("t", "operator")

    *_, found, _, refused, _ = agent.run("Use it.", thread_id="t").messages
    assert ("Shred files" in found.text, "needs the role admin" in refused.text, ran) == (False, True, [])


def test_a_worker_takes_a_run_whose_handler_called_a_tool_of_its_own():
    private = ToolRegistry({"look": {"handler": lambda: "seen"}})
    tools = {"outer": {"handler": lambda: private.call("look")}, "pay": {"handler": lambda: "paid", "approval": True}}
    agent = Agent(ScriptedModel([{"name": "outer"}, {"name": "pay"}, recap]), tools, checkpointer="runs.db")
    agent.submit("Go.", thread_id="t")
    agent.runs.decide("t", agent.advance("t").pending[0].id, "approve")

    assert agent.advance("t").output == "seen; paid"


def test_an_inner_agents_approval_is_not_asked_again_of_a_parent_that_was_still_busy(db, tmp_path):
    shop, may_end = Shop(db, tmp_path, keys={"approval": True}), threading.Event()
    inner = Agent(ScriptedModel([pay("A"), recap]), shop.tools(), checkpointer=db, name="inner", role="admin")
    tools = {"delegate": {"handler": lambda: inner.run("Pay.").output}, "slow": {"handler": lambda: may_end.wait(60)}}
    outer = Agent(ScriptedModel([[{"name": "delegate"}, {"name": "slow"}], recap]), tools, checkpointer=db)
    finished = ThreadPoolExecutor().submit(lambda: outer.run("Go."))
    (child,) = wait_until(lambda: inner.runs.list(pending=True))

    inner.runs.decide(child.thread_id, child.pending[0].id, "approve")
    may_end.set()

    assert (finished.result().output, shop.paid()) == ("paid A; true", ["A"])


def test_what_an_inner_agent_asks_needs_its_role_on_the_parent_too(tmp_path):
    shop = Shop("runs.db", tmp_path, keys={"approval": True})
    inner = Agent(ScriptedModel([pay("A"), recap]), shop.tools(), checkpointer=shop.db, name="inner", role="admin")
    tools = {"delegate": {"handler": lambda: inner.run("Pay.").output}}

    run = Agent(ScriptedModel([{"name": "delegate"}]), tools, checkpointer=shop.db).run("Go.")

    assert (run.role, run.pending[0].role) == ("operator", "admin")


def test_an_answer_that_langchains_review_middleware_could_not_read_is_refused(tmp_path):
    shop, review = (
        Shop("runs.db", tmp_path),
        HumanInTheLoopMiddleware({"pay": {"allowed_decisions": ["approve", "edit"]}}),
    )
    agent = Agent(ScriptedModel([pay("A"), recap]), shop.tools(), checkpointer=shop.db, middleware=[review])
    (pending,) = agent.run("Pay.", thread_id="t").pending

    for wrong in (
        "yes",
        {"decisions": []},
        *({"decisions": [{"type": kind}] * count} for kind, count in (("approve", 2), ("reject", 1), ("edit", 1))),
    ):
        with pytest.raises(InvalidDecision, match="does not fit"):
            agent.runs.decide("t", pending.id, "answer", value=wrong)
    agent.runs.decide("t", pending.id, "answer", value={"decisions": [{"type": "edit", "edited_action": pay("B")}]})

    assert (agent.resume("t").status, shop.paid()) == ("completed", ["B"])


class Named(MessagesState):
    user_name: str


def test_an_agent_keeps_the_state_that_another_graph_left_in_its_thread(db, tmp_path, do):
    graph = StateGraph(Named).add_node("n", lambda _: {}).add_edge(START, "n").compile(open_checkpointer(db))
    config = {"configurable": {"thread_id": "t"}}
    graph.invoke({"messages": "Hello.", "user_name": "Bo"}, config)
    shop = Shop(db, tmp_path, keys={"approval": True}, script=[pay("A"), recap])

    shop.decide_as_a_person(do(shop.app(), "run", "Pay.", thread_id="t"))
    do(shop.app(), "resume", "t")

    state = graph.get_state(config).values
    assert (state["user_name"], state["messages"][-1].text) == ("Bo", "paid A")


def test_a_run_stands_for_its_thread_id_and_other_objects_do_not():
    agent = Agent(ScriptedModel(["One.", "Two."]), checkpointer="runs.db")
    first = agent.run("Hello.")

    assert (agent.run("Again.", thread_id=first).turn, agent.resume(first).output) == (2, "Two.")
    assert agent.runs.get(first).thread_id == first.thread_id
    with pytest.raises(TypeError, match="A thread id is text, not dict"):
        agent.run("Hello.", thread_id={"thread_id": "t"})


def test_a_request_id_is_refused_with_other_variables():
    agent = Agent(ScriptedModel(["One."]), checkpointer="runs.db")
    first = agent.run("Mine?", request_id="r", variables={"customer": "A", "shop": 1})

    assert agent.run("Mine?", request_id="r", variables={"shop": 1, "customer": "A"}).thread_id == first.thread_id
    with pytest.raises(ValueError, match="another input or variables"):
        agent.run("Mine?", request_id="r", variables={"customer": "B", "shop": 1})


@pytest.mark.parametrize("messages", [[{"role": "tool", "content": "x"}], [[1, 2, 3]], [{"role": 1, "content": 2}]])
def test_a_run_whose_messages_are_malformed_can_still_be_read(messages):
    graph = StateGraph(MessagesState).add_node("n", lambda _: {}).add_edge(START, "n")

    assert Workflow(graph, checkpointer="runs.db").submit({"messages": messages}).messages == []
