"""The first release made a new call for each try of `with_retry`, and recorded less about edits and handlers."""

import shutil
from pathlib import Path

import pytest

from agent_runtime import Runs
from tests.formats.retried import desk, shop
from tests.support.served import Served


@pytest.fixture(autouse=True)
def _released_database():
    shutil.copy(Path(__file__).parent / "1" / "retried.db", "runs.db")


@pytest.mark.parametrize("retried", ["tool", "subgraph", "node"])
def test_a_try_that_a_later_one_made_good_is_not_made_again(do, retried):
    app = shop("runs.db", ledger := [], [], retried)
    app.runs.decide(retried, app.runs.get(retried).pending[0].id, "approve")

    assert (do(app, "resume", retried).status, ledger) == ("completed", [])


def test_unchanged_code_is_judged_the_same_before_any_upgrade():
    agent, before = desk("runs.db"), Path("runs.db").read_bytes()

    (judged,) = agent.evaluate(["edited"], progress=False)
    agent.runs.save([agent.runs.get("edited")], "suite.db")

    assert (judged.verdict, judged.not_compared, judged.tokens) == ("same", ("refund",), (46, 46))
    assert (len(Runs("suite.db").list()), Path("runs.db").read_bytes()) == (2, before)


def test_the_console_shows_a_database_that_is_not_upgraded_yet(tmp_path):
    views = ["runs", "inbox", "run?thread=edited", "run?thread=tool", "schedules", "audit"]
    with Served(tmp_path) as served:
        addresses = [
            *(f"console/{view}" for view in views),
            "metrics",
            "api/runs",
            "api/notices",
            "api/runs/edited/events",
        ]
        answers = {
            address: served.http.get(served.url + address, headers=served.headers("admin")).status_code
            for address in addresses
        }

    assert answers == dict.fromkeys(addresses, 200)
