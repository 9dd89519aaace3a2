"""The first release recorded the calls of a graph with its own thread id in another place than their node's."""

import shutil
from pathlib import Path

import pytest

from tests.formats.separate_graphs import CALLERS, shop


@pytest.mark.parametrize("caller", CALLERS)
def test_its_payment_is_found_again(do, caller):
    shutil.copy(Path(__file__).parent / "1" / "separate-graphs.db", "runs.db")
    app = shop("runs.db", ledger := [], caller)
    run = app.runs.get(caller)
    assert [call.status for call in run.calls if call.tool == "pay"] == ["completed"]
    app.runs.decide(caller, run.pending[0].id, "approve")

    assert (do(app, "resume", caller).status, ledger) == ("completed", [])
