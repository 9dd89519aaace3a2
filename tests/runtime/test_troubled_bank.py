"""A small, seeded part of the fault campaign's second axis: every shape of program with every kind of tool."""

import pytest

from benchmarks.faults import bank_jobs, bank_trials
from tests.support.bank import Bank

PLANS = list(bank_trials.plans(21, seed=1))


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: f"{plan.shape}, {plan.tool}")
def test_no_payment_is_repeated_lost_or_misreported(plan, request):
    db = (
        request.getfixturevalue("postgres_url")
        if plan.number % 2
        else str(request.getfixturevalue("tmp_path") / "r.db")
    )

    with Bank() as bank:
        bank.seconds = 0.01
        tally = bank_trials.trial(bank_jobs.Ours, db, bank, plan)

    assert tally["payments"] >= 2 and not any(tally[fault] for fault in bank_trials.FAULTS), tally
