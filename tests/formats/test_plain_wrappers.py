"""The first release journalled the calls inside a plain tool, but not that tool."""

import shutil
from pathlib import Path

import pytest

from tests.formats.plain_wrappers import shop


@pytest.fixture(autouse=True)
def _released_database():
    shutil.copy(Path(__file__).parent / "1" / "plain-wrappers.db", "runs.db")


def test_its_unfinished_step_pays_nothing_again_and_later_steps_are_journalled(do):
    ledger = []
    app = shop("runs.db", ledger)
    waiting = app.runs.get("t")
    app.runs.decide("t", waiting.pending[0].id, "approve")

    run = do(app, "resume", "t")

    assert run.output == {"receipts": ["paid A", "paid B", "paid C"]}
    assert [order for order, _ in ledger] == ["B", "C"] and ledger[0][1] == waiting.calls[1].idempotency_key
    assert [call.tool for call in run.calls] == ["pay", "pay", "checkout", "pay"]


@pytest.mark.filterwarnings("ignore:policies names")
def test_with_a_new_policy_for_the_plain_tool_a_person_is_asked():
    ledger = []
    app = shop("runs.db", ledger, policies={"checkout": {"max_calls": 5}})
    app.runs.decide("t", app.runs.get("t").pending[0].id, "approve")

    run = app.resume("t")

    assert [(pending.kind, pending.tool) for pending in run.pending] == [("in_doubt", "checkout")] and ledger == []
