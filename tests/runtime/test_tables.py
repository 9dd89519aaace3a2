"""DataFrames and NumPy's values, in a run's state and as results."""

import json
from decimal import Decimal
from typing import Any, TypedDict
from uuid import UUID

import numpy as np
import pandas as pd
import pytest
from langchain_core.tools import tool
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from agent_runtime import Agent, Workflow
from agent_runtime.display import data
from agent_runtime.journal.branch_inputs import fingerprint
from agent_runtime.registry import ToolRegistry
from agent_runtime.testing import ScriptedModel

AMOUNTS = list(range(1001, 1101))
SALES = pd.DataFrame({"amount": AMOUNTS}, index=pd.date_range("2026-03-28", periods=100, tz="Europe/Berlin"))
TABLES = {
    "repeated labels": pd.concat([pd.DataFrame({"amount": AMOUNTS[:50]}), pd.DataFrame({"amount": AMOUNTS[50:]})]),
    "repeated columns": pd.DataFrame([AMOUNTS], columns=["amount"] * 100),
    "labels that JSON mixes up": pd.DataFrame({"amount": AMOUNTS}, index=[*range(50), *map(str, range(50))]),
    "gaps": SALES.assign(paid=pd.NaT, count=pd.array([None] * 100, dtype="Int64")),
    "levels": SALES.set_index(pd.MultiIndex.from_product([["north", "south"], SALES.index[:50]])),
    "a series by its labels": pd.Series(0, index=pd.Index(AMOUNTS, name="order")),
    "a series with repeated labels": pd.Series(AMOUNTS, index=["same"] * 100),
}


class State(TypedDict, total=False):
    held: Any
    total: Any


def chain(*nodes):
    builder = StateGraph(State).add_sequence([(f"n{at}", node) for at, node in enumerate(nodes)])
    return Workflow(builder.add_edge(START, "n0"), checkpointer="runs.db")


@pytest.mark.parametrize("name", TABLES)
def test_a_result_loses_no_rows_for_the_model_or_the_journal(name):
    model = ScriptedModel([{"name": "sales", "args": {}}, "Done."])
    run = Agent(model, {"sales": lambda: {"rows": TABLES[name]}}, checkpointer="runs.db", max_result_chars=50_000).run(
        "?"
    )

    for text in (json.dumps(json.loads(run.messages[2].text)), json.dumps(data.plain(run.calls[0].result))):
        assert [amount for amount in AMOUNTS if str(amount) not in text] == []


def test_a_registry_tools_caller_gets_plain_data_which_it_can_pass_on():
    tools = ToolRegistry({"sales": lambda: [pd.DataFrame({"amount": [1, 2]}), np.int64(3)]})

    run = chain(lambda state: {"held": json.dumps(tools.call("sales", {}))}).run({})

    assert json.loads(run.output["held"]) == [{"amount": {"0": 1, "1": 2}}, 3]


def test_code_gets_the_values_of_a_series_and_a_model_its_labels_too():
    tools = ToolRegistry({"owed": lambda: pd.Series({1001: 5, 1002: 10})})

    assert chain(lambda state: {"total": sum(tools.call("owed", {}))}).run({}).output["total"] == 15
    assert Agent(ScriptedModel([{"name": "owed"}, "Done."]), tools).run("?").messages[2].text == '{"1001":5,"1002":10}'


def test_a_set_is_the_same_argument_in_every_process():
    tools = ToolRegistry({"pay": lambda orders: "".join(orders)})

    assert tools.call("pay", {"orders": set("hgfedcba")}) == "abcdefgh"


@pytest.mark.parametrize(
    ("items", "recorded"),
    [
        ([10, 9, 2], [9, 10, 2]),
        ([10.5, 2.5, 9.0], [9.0, 10.5, 2.5]),
        ([(10, 1), (2, 3), (9, 9)], [[2, 3], [10, 1], [9, 9]]),
        ([Decimal(7), Decimal(8)], ["8", "7"]),
        ([UUID(int=7), UUID(int=8)], [str(UUID(int=8)), str(UUID(int=7))]),
    ],
)
def test_a_set_with_a_fixed_order_is_the_argument_that_the_first_release_recorded(items, recorded):
    assert ToolRegistry({"pay": lambda items: items}).call("pay", {"items": set(items)}) == recorded


def test_a_numpy_number_in_the_state_can_be_an_argument():
    tools = ToolRegistry({"pay": lambda amount: repr(amount)})

    workflow = chain(
        lambda state: {"total": np.int64(3)}, lambda state: {"held": tools.call("pay", {"amount": state["total"]})}
    )

    assert workflow.run({}).output["held"] == "3"


@pytest.mark.parametrize("source", ["node", "command", "plain tool"])
def test_a_resumed_node_gets_the_table_that_a_live_one_does(do, source):
    tools, plain = (
        ToolRegistry({"load": lambda: Command(update={"held": SALES})}),
        tool("load", description="-")(lambda: SALES),
    )

    def load(state):
        made = {
            "node": lambda: {"held": SALES},
            "command": lambda: tools.call("load", {}),
            "plain tool": lambda: {"held": plain.invoke({})},
        }
        update = made[source]()
        interrupt("Keep it?")
        return update

    workflow = chain(load, lambda state: {"total": interrupt(state["held"].head()) and state["held"].amount.sum()})
    run = do(workflow, "run", {}, thread_id="t")
    for _ in range(2):
        workflow.runs.decide("t", run.pending[0].id, "answer", value=True)
        run = do(workflow, "resume", "t")

    pd.testing.assert_frame_equal(run.output["held"], SALES)
    shown = data.plain(run.output)
    assert (list(shown["held"]["amount"].values()), shown["total"]) == (AMOUNTS, sum(AMOUNTS))
    assert "completed" in run._repr_html_()


def test_tasks_that_are_given_large_tables_are_told_apart_by_any_row():
    edited = SALES.copy()
    edited.iloc[50, 0] = 0

    assert fingerprint(SALES) == fingerprint(SALES.copy()) != fingerprint(edited)
