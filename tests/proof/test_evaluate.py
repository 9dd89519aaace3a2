import json
from datetime import timedelta
from pathlib import Path
from typing import TypedDict

import pandas as pd
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.config import get_store
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.types import interrupt

from agent_runtime import Agent, Runs, Workflow, durable, sleep, wait_for_signal
from agent_runtime.checkpointers import StorageError, open_checkpointer
from agent_runtime.registry import ToolRegistry
from agent_runtime.testing import ScriptedModel
from tests.support.cli import Cli
from tests.support.databases import cells
from tests.support.openai_server import call, calls

LOOK = {"name": "look", "args": {"order": "7"}}
REFUND = {"name": "refund", "args": {"order": "7", "amount": 30}}
MAIL = {"name": "mail", "args": {"to": "ann", "body": "Sorry."}}
SCRIPT = [LOOK, REFUND, MAIL, "Refunded."]
KEY = "a key that is long enough"


class Shop:
    def __init__(self, db="runs.db"):
        self.db, self.ran = db, []

    def agent(self, script, refund_keys=None, **options):
        def look(order: str) -> dict:
            self.ran.append("look")
            return {"order": order, "refunds": self.ran.count("refund")}

        def refund(order: str, amount: int) -> dict:
            self.ran.append("refund")
            return {"amount": amount, "receipt": "r1"}

        def mail(to: str, body: str) -> str:
            self.ran.append("mail")
            return "sent"

        tools = [{"handler": look, "read_only": True}, {"handler": refund, **(refund_keys or {})}, mail]
        model = ScriptedModel(script) if isinstance(script, list) else script
        return Agent(model, tools, checkpointer=self.db, **options)

    def judge(self, script, recorded=SCRIPT, **options):
        run = self.agent(recorded).run("Refund order 7")
        self.ran.clear()
        (one,) = self.agent(script).evaluate([run], progress=False, **options)
        return one


def asking(call, **args):
    return {"name": call["name"], "args": call["args"] | args}


def test_no_tool_runs_and_nothing_is_stored_or_sent(db, do):
    shop, notices = Shop(db), []
    for number in range(5):
        shop.agent(SCRIPT).run("Refund order 7", thread_id=f"t{number}")
    candidate = shop.agent([LOOK, asking(REFUND, amount=300), MAIL, "Done."], notify=[notices.append])
    recorded, stored = candidate.runs.list(status="completed"), cells(db)
    shop.ran.clear()

    result = do(candidate, "evaluate", recorded, progress=False)

    assert [(row["thread_id"], row["verdict"]) for row in result.rows()] == [
        (f"t{number}", "different") for number in reversed(range(5))
    ]
    assert (shop.ran, notices, cells(db)) == ([], [], stored)
    assert (result.ok, result.counts) == (False, {"same": 0, "reworded": 0, "different": 5, "failed": 0})


@pytest.mark.parametrize(
    ("script", "verdict", "changes"),
    [
        (SCRIPT, "same", []),
        ([LOOK, REFUND, MAIL, "It is refunded."], "reworded", []),
        ([LOOK, LOOK, REFUND, LOOK, MAIL, "It is refunded."], "reworded", []),
        ([[MAIL, REFUND], "Done."], "reworded", []),
        ([LOOK, asking(REFUND, amount=31), MAIL, "Refunded."], "different", ["changed refund: amount 30 → 31"]),
        ([LOOK, REFUND, "Refunded."], "different", ['dropped mail(to="ann", body="Sorry.")']),
        ([LOOK, REFUND, REFUND, MAIL, "Refunded."], "different", ['added refund(order="7", amount=30)']),
        ([LOOK, REFUND], "failed", []),
        ([LOOK, asking(REFUND, amount=31)], "different", ["changed refund: amount 30 → 31"]),
    ],
)
def test_the_verdict_goes_by_the_writes(script, verdict, changes):
    one = Shop().judge(script)

    assert (one.verdict, list(map(str, one.changes))) == (verdict, changes)


def test_an_argument_that_only_holds_words_can_be_ignored():
    script = [LOOK, REFUND, asking(MAIL, body="We are sorry."), "Refunded."]

    assert Shop().judge(script).verdict == "different"
    assert Shop().judge(script, ignore=["mail.body"]).verdict == "reworded"


def test_a_read_gives_what_it_gave_at_that_point_any_number_of_times():
    one = Shop().judge([LOOK, LOOK, REFUND, LOOK, LOOK, "Done."], recorded=[LOOK, REFUND, LOOK, "Done."])

    assert [call.result["refunds"] for call in one.run.calls if call.tool == "look"] == [0, 0, 1, 1]
    assert one.calls == (3, 5)


def test_a_read_that_was_not_recorded_runs_only_if_that_is_asked_for():
    shop, script = Shop(), [asking(LOOK, order="8"), *SCRIPT]

    one = shop.judge(script)
    assert (shop.ran, one.unrecorded_reads, one.ok) == ([], ("look",), True)

    one = shop.judge(script, live_reads=True)
    assert (shop.ran, one.unrecorded_reads, one.run.calls[0].result["order"]) == (["look"], (), "8")


def test_calls_tokens_and_cost_are_compared_on_a_real_client(server):
    shop = Shop()
    look, refund = (calls(call(one["name"], json.dumps(one["args"]))) for one in (LOOK, REFUND))
    server.script = [refund, "Done.", look, refund, "Done."]
    agent = shop.agent(server.model(), prices={"stand-in": {"input": 1_000_000, "output": 0}})

    (row,) = pd.DataFrame(agent.evaluate([agent.run("Refund")], progress=False).rows()).to_dict("records")

    assert (row["calls_change"], row["tokens_before"], row["tokens"], row["cost_change"]) == (1, 26, 39, 10)


def test_checks_are_given_the_new_run_and_the_recorded_one():
    async def is_shorter(run, recorded):
        return len(run.output) < len(recorded.output)

    def is_polite(run):
        assert "thank" in run.output, "no thanks"
        return True

    one = Shop().judge([*SCRIPT[:3], "Done."], checks=[is_shorter, is_polite, lambda run: 0.5])

    assert (one.checks["is_shorter"], one.checks["check_3"]) == (True, 0.5)
    assert one.checks["is_polite"].startswith("AssertionError: no thanks")
    assert (one.verdict, one.failed_checks, one.ok) == ("reworded", ["is_polite"], False)


@pytest.mark.parametrize(
    ("action", "value"), [("approve", None), ("approve", {"order": "7", "amount": 5}), ("reject", "No.")]
)
def test_what_a_person_decided_stands(action, value):
    shop = Shop()
    agent = shop.agent([REFUND, lambda messages: messages[-1].text], {"approval": True})
    run = agent.run("Refund order 7")
    agent.runs.decide(run.thread_id, run.pending[0].id, action, value=value)
    run = agent.resume(run.thread_id)
    shop.ran.clear()

    (one,) = agent.evaluate([run], progress=False)

    assert (one.verdict, one.run.output, shop.ran) == ("same", run.output, [])


@pytest.mark.parametrize("decision", [{"type": "reject"}, {"type": "edit", "edited_action": asking(REFUND, amount=5)}])
def test_what_a_person_told_langchains_middleware_stands(decision):
    agent = Shop().agent([REFUND, "Done."], middleware=[HumanInTheLoopMiddleware({"refund": True})])
    run = agent.run("Refund order 7")
    agent.runs.decide(run.thread_id, run.pending[0].id, "answer", value={"decisions": [decision]})

    assert agent.evaluate([agent.resume(run.thread_id)], progress=False).counts["same"] == 1


def test_work_inside_a_handler_is_said_to_be_left_out_and_so_are_its_tokens():
    inner = Shop().agent(SCRIPT, name="inner")
    ask = {"name": "ask", "handler": lambda: inner.run("Refund").output, "on_crash": "retry"}
    outer = Agent(ScriptedModel([{"name": "ask"}, "Done."]), [ask], checkpointer="runs.db")

    result = outer.evaluate([outer.run("Refund")], progress=False)

    assert (result[0].not_compared, result[0].tokens[0]) == (("ask",), result[0].tokens[1])
    assert "the handler of ask had made writes or started runs" in repr(result)


def test_a_fork_counts_the_tokens_that_it_took_over():
    agent = Shop().agent(["Hello.", "Goodbye."])
    agent.run("Hi", thread_id="t1")
    run = agent.run("Bye", thread_id=agent.runs.fork("t1").thread_id)

    before, after = agent.evaluate([run], progress=False)[0].tokens

    assert before == after


def test_an_output_that_differs_in_more_than_words_is_pointed_out():
    def total(number):
        def add_up(state):
            return {"said": number}

        return flow(add_up, checkpointer="runs.db")

    assert "a number or a flag in the output" in repr(total(9999).evaluate([total(10).run({})], progress=False))


def test_each_turn_is_given_with_its_variables_and_a_write_counts_in_its_turn():
    shop = Shop()
    agent = shop.agent(["Which order?", REFUND, "Done."])
    agent.run("Refund", thread_id="t1", variables={"customer": "ann"})
    agent.run("Order 7", thread_id="t1")

    (one,) = shop.agent([REFUND, "Done.", "It is done."]).evaluate(["t1"], progress=False)

    assert [(change.kind, change.turn) for change in one.changes] == [("added", 1), ("dropped", 2)]
    assert (one.run.variables, len(one.run.inputs)) == ({"customer": "ann"}, 2)


class State(TypedDict, total=False):
    said: str


def flow(node, **options):
    return Workflow(StateGraph(State).add_node(node).add_edge(START, node.__name__), name="flow", **options)


def test_answers_and_signals_come_as_recorded_and_no_timer_is_waited_for(db, clock, do):
    tools = ToolRegistry([{"name": "ship", "params": [{"name": "to"}], "handler": lambda to: "shipped"}])

    def deliver(state):
        sleep(timedelta(days=3))
        return {"said": tools.call("ship", {"to": f"{wait_for_signal('door')} {interrupt('Who?')}"})}

    app = flow(deliver, checkpointer=db)
    app.run({}, thread_id="t1")
    clock.move(days=4)
    app.runs.signal("t1", "door", "back")
    app.runs.decide("t1", app.resume("t1").pending[0].id, "answer", value="ann")
    app.resume("t1")

    (one,) = do(app, "evaluate", ["t1"], progress=False)

    assert (one.verdict, one.run.calls[0].args) == ("same", {"to": "back ann"})


def test_a_run_that_a_node_starts_is_evaluated_with_it_and_memory_is_only_read():
    shop, store = Shop(), InMemoryStore()

    def outer(script):
        def delegate(state):
            get_store().put(("notes",), "count", {"n": get_store().get(("notes",), "count").value["n"] + 1})
            return {"said": shop.agent(script).run("Refund").output}

        return flow(delegate, checkpointer="runs.db", store=store)

    store.put(("notes",), "count", {"n": 0})
    outer(SCRIPT).run({})
    shop.ran.clear()
    stored = cells("runs.db")

    (one,) = outer([LOOK, REFUND, "Refunded."]).evaluate(Runs("runs.db").list(), progress=False)

    assert [(change.kind, change.tool) for change in one.changes] == [("dropped", "mail")]
    assert (shop.ran, store.get(("notes",), "count").value, cells("runs.db")) == ([], {"n": 1}, stored)


def test_a_durable_graph_never_runs_its_plain_tools(do):
    ran = []

    @tool
    def refund(order: str, amount: int) -> str:
        """Refund."""
        ran.append(amount)
        return "refunded"

    def graph(script):
        return durable(create_agent(ScriptedModel(script), [refund]), checkpointer="runs.db")

    graph([REFUND, "Done."]).invoke({"messages": [("user", "Refund")]}, {"configurable": {"thread_id": "t1"}})

    verdicts = [
        do(graph(script), "evaluate", ["t1"], progress=False)["t1"].verdict
        for script in ([REFUND, "Done."], [REFUND, "Refunded."], [asking(REFUND, amount=1), "Done."])
    ]

    assert (verdicts, ran) == (["same", "reworded", "different"], [30])


def test_saved_runs_serve_without_their_database_and_their_file_is_not_changed(db):
    agent = Shop(db).agent(SCRIPT)
    for number in range(3):
        agent.runs.save([agent.run("Refund order 7", thread_id=f"t{number}")], "suite.db")
    agent.runs.save(["t0"], "suite.db")
    saved = Path("suite.db").read_bytes()

    result = Shop("other.db").agent(SCRIPT).evaluate("suite.db", progress=False)

    assert [(one.thread_id, one.verdict) for one in result] == [("t0", "same"), ("t1", "same"), ("t2", "same")]
    assert Path("suite.db").read_bytes() == saved
    assert not Path("other.db").exists()


def test_runs_that_were_encrypted_are_saved_encrypted(db):
    agent = Shop(open_checkpointer(db, encryption_key=KEY)).agent(SCRIPT)
    agent.runs.save([agent.run("Refund order 7")], "suite.db")

    assert agent.evaluate("suite.db", progress=False).counts["same"] == 1
    with pytest.raises(StorageError, match="encrypted"):
        Shop("other.db").agent(SCRIPT).evaluate("suite.db")


def test_the_display_escapes_text_and_puts_the_worst_first():
    shop = Shop()
    runs = [shop.agent(SCRIPT).run(text, thread_id=text) for text in ("good", "<img src=x>")]
    script = [LOOK, lambda messages: asking(REFUND, amount=30 if messages[0].text == "good" else 1), MAIL, "<b>Hi"]

    result = shop.agent(script).evaluate(runs, progress=False)

    html = result._repr_html_()
    assert "<img" not in html
    assert "<b>Hi" not in html
    assert html.index("&lt;img src=x&gt;") < html.index("<code>good")
    assert html.count("<summary>") >= 2
    assert repr(result).startswith("Evaluation of 2 runs: 0 same, 1 reworded, 1 different, 0 failed")


@pytest.mark.parametrize(
    ("runs", "options", "message"),
    [
        ([], {}, "no runs to evaluate"),
        (["waits"], {}, "'waits' is waiting"),
        ("missing.db", {}, "There is no file missing.db"),
        (["done"], {"ignore": ["body"]}, "send_mail.body"),
        (["done"], {"ignore": ["maill.body"]}, "no tool 'maill'.*mail"),
        (["done"], {"checks": [lambda: True]}, "A check is a function of the new run"),
        (["done"], {"checks": {"verdict": lambda run: True}}, "'verdict' is taken"),
        (["done"], {"concurrency": 0}, "concurrency"),
        (["done"], {"live": True}, "no option 'live'"),
    ],
)
def test_what_is_wrong_is_refused_before_a_model_is_asked(runs, options, message):
    shop, asked = Shop(), []
    shop.agent(SCRIPT).run("Refund", thread_id="done")
    shop.agent(SCRIPT, {"approval": True}).run("Refund", thread_id="waits")

    with pytest.raises((ValueError, TypeError), match=message):
        shop.agent([asked.append]).evaluate(runs, **options)
    assert asked == []


def test_the_command_exits_1_on_a_different_write_or_a_failed_check(tmp_path):
    def write_app(amount):
        Path("app.py").write_text(
            "from tests.proof.test_evaluate import *\n"
            f"agent = Shop().agent([asking(REFUND, amount={amount}), 'Done.'])\n"
            "def is_polite(run): return 'thank' in run.output\n"
        )

    cli = Cli(tmp_path)
    write_app(30)
    cli("run", "app.py", "Refund", "--thread", "t1")
    assert cli("runs", "--db", "runs.db", "--save", "suite.db").code == 0
    assert cli("evaluate", "app.py").code == 0
    done = cli("evaluate", "app.py", "--check", "is_polite", "--json")
    assert (done.code, json.loads(done.out)["runs"][0]["is_polite"]) == (1, False)

    write_app(300)
    done = cli("evaluate", "app.py", "suite.db")
    assert (done.code, "t1  different: changed refund: amount 30 → 300" in done.out) == (1, True)
    assert len(Runs("runs.db").list()) == 1
    assert [path.name for path in Path().glob("suite.db*")] == ["suite.db"]
