import asyncio
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest
from langchain_core.tools import tool

from agent_runtime import Agent, InvalidDecision, Principal, Runs, sleep
from agent_runtime.checkpointers import open_checkpointer
from agent_runtime.registry import DefinitionError, OutcomeUnknown, ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel
from tests.controls.programs import ANN, BOB, decide, refunds, shop
from tests.support import processes
from tests.support.databases import readable
from tests.waits.programs import DAY, workflow

LIMIT = {"sum": "amount", "max": 100, "per": "24h", "by": "customer"}


def goes_through(agent, *amounts, by=None, **options):
    return agent.run(refunds(*amounts, **options), by=by).status == "completed"


@pytest.mark.parametrize("action", ["approve", "reject"])
def test_going_past_it_asks_a_person(db, do, action):
    agent = shop(db, paid := [], limits=[LIMIT])
    assert goes_through(agent, 60)

    (pending,) = do(agent, "run", refunds(41), thread_id="t").pending
    assert (pending.kind, pending.actions) == ("limit", ("approve", "reject"))
    assert "add 41 to 60, which is past the limit of 100 in amount per 24h for each customer" in pending.reason
    assert agent.runs.list(pending=True)[0].thread_id == "t"
    with pytest.raises(InvalidDecision, match="no value"):
        decide(agent, "approve", None, {"amount": 9000})
    decide(agent, action, None)

    run = do(agent, "resume", "t")
    assert (paid, "past the limit" in run.output) == (([60, 41], False) if action == "approve" else ([60], True))
    assert goes_through(agent, 40) is (action == "reject")


def test_each_customer_tenant_and_window_has_its_own_total(db, clock):
    agent, other_app = (shop(db, [], name=name, limits=[LIMIT]) for name in ("shop", "other"))
    assert goes_through(agent, 50, customer=7)
    clock.move(hours=12)
    assert goes_through(other_app, 50, customer="7 ")
    for run in agent.runs.list():
        agent.runs.delete(run.thread_id)
    agent.runs.prune(keep_last=1)

    assert not goes_through(agent, 1, customer=7.0)
    assert goes_through(agent, 100, customer=8) and goes_through(
        agent, 100, customer=7, by=Principal("a", tenant="acme")
    )
    clock.move(hours=12)
    assert goes_through(agent, 50, customer=7) and not goes_through(agent, 1, customer=7)


def test_amounts_are_exact_and_a_negative_one_gains_nothing(db):
    agent = shop(db, [], limits=[LIMIT | {"max": 0.3}])

    assert [goes_through(agent, amount) for amount in (0.1, "0.2", -5, 1e-30)] == [True, True, True, False]


@pytest.mark.parametrize("amount", [None, "all", "NaN", "1e999999", True, [1]])
def test_an_amount_that_is_no_number_asks_a_person(amount):
    assert "no number" in shop("runs.db", [], limits=[LIMIT]).run(refunds(amount)).pending[0].reason


def test_a_call_must_fit_every_limit_and_takes_from_none_if_it_does_not(db):
    agent = shop(db, paid := [], limits=[LIMIT, {"max": 3, "per": "1h"}])
    assert not goes_through(agent, 101)

    assert len(agent.run(refunds(1, 2, 3, 4, 5)).pending) == 2 and len(paid) == 3


@pytest.mark.parametrize(
    ("errors", "keys", "is_counted"),
    [
        ([ValueError], {}, False),
        ([ValueError, ValueError], {"retries": 1}, False),
        ([ValueError], {"retries": 1}, True),
        ([OutcomeUnknown], {}, True),
        ([OutcomeUnknown], {"on_crash": "report"}, True),
        ([OutcomeUnknown], {"on_crash": "retry"}, True),
    ],
)
def test_a_retry_counts_once_a_doubt_counts_and_a_failure_gives_back(db, errors, keys, is_counted):
    left = list(errors)

    def refund(amount, customer):
        if left:
            raise left.pop()("No.")

    agent = shop(db, [], handler=refund, limits=[LIMIT], **keys)
    assert all(pending.kind != "limit" for pending in agent.run(refunds(60)).pending)

    assert (goes_through(agent, 40), goes_through(agent, 60)) == (True, not is_counted)


def test_it_counts_what_was_approved_and_its_terms_hold_for_going_past_it(db):
    agent = shop(db, paid := [], limits=[LIMIT], approval={})
    agent.run(refunds(5), thread_id="t", by=ANN)
    decide(agent, "approve", BOB, {"amount": 500, "customer": "c1"})

    assert agent.resume("t").pending[0].kind == "limit"
    with pytest.raises(InvalidDecision, match="ann asked"):
        decide(agent, "approve", ANN)
    decide(agent, "approve", BOB)
    assert (agent.resume("t").status, paid) == ("completed", [500])


def test_a_handler_that_sleeps_past_the_window_is_not_counted_again(db, clock):
    sleeper = shop(db, [], handler=lambda amount, customer: sleep(2 * DAY), on_crash="retry", limits=[LIMIT])
    sleeper.run(refunds(100), thread_id="t")
    clock.move(days=2)

    assert goes_through(shop(db, [], limits=[LIMIT]), 100) and sleeper.resume("t").status == "completed"


def test_a_policy_limits_a_plain_tool_by_its_defaults_too(db):
    @tool
    def pay(amount: int = 60) -> str:
        """Pay."""
        return "paid"

    app = workflow(db, lambda: pay.invoke({}), policies={"pay": {"limits": [{"sum": "amount", "max": 100, "per": 60}]}})

    assert [app.run({}).status for _ in range(2)] == ["completed", "waiting"]
    with pytest.raises(DefinitionError, match="no argument 'customer'"):
        workflow(db, lambda: pay.invoke({}), policies={"pay": {"limits": [LIMIT]}})


def test_totals_are_encrypted_and_come_along_in_an_import(db):
    saver = open_checkpointer(db, encryption_key="a key of at least sixteen characters")
    assert goes_through(shop(saver, [], limits=[LIMIT]), "77.7701", customer="SECRET")
    assert b"SECRET" not in readable(db) and b"77.7701" not in readable(db)

    for _ in range(2):
        Runs("moved.db").import_threads(saver)

    moved = shop("moved.db", [], limits=[LIMIT])
    assert [goes_through(moved, 22, customer="SECRET") for _ in range(2)] == [True, False]
    assert [entry.action for entry in moved.runs.audit()] == ["start"] * 3


def test_an_import_of_older_uses_does_not_let_a_prune_forget_newer_ones(db, clock):
    limit = {"sum": "amount", "max": 100, "per": "6h"}
    assert goes_through(shop("older.db", [], limits=[limit]), 1)
    clock.move(hours=4)
    agent = shop(db, [], limits=[limit])
    assert goes_through(agent, 99)
    agent.runs.import_threads("older.db")
    clock.move(hours=3)

    agent.runs.prune(older_than=timedelta(days=30))

    assert [goes_through(agent, amount) for amount in (99, 1)] == [False, True]


def bank(amount, customer):
    Path(f"paid {amount} {current_call().idempotency_key}").touch()


def total_paid():
    return sum(int(path.name.split()[1]) for path in Path().glob("paid *"))


def racer(db, runs, barrier):
    agent = shop(db, [], handler=bank, limits=[LIMIT | {"max": 1000}])

    async def race():
        await asyncio.gather(*(agent.arun(refunds(10)) for _ in range(runs)))

    barrier.wait()
    asyncio.run(race())


def test_fifty_runs_in_four_processes_never_pass_the_last_hundred(db):
    agent = shop(db, [], handler=bank, limits=[LIMIT | {"max": 1000}])
    assert goes_through(agent, 900)
    barrier = processes.context.Barrier(4)

    racers = [processes.start(racer, db, runs, barrier) for runs in (13, 13, 12, 12)]

    assert list(map(processes.finish, racers)) == [0] * 4
    assert (total_paid(), len(agent.runs.list(pending=True))) == (1000, 40)


def refund_once(db, customer, crash=None):
    if crash:
        processes.die_at_commit(*crash)
    agent = shop(db, [], handler=bank, on_crash="retry", limits=[LIMIT])
    return agent.run(refunds(60, customer=customer), request_id=customer).status


@pytest.mark.parametrize("when", ["before", "after"])
def test_killed_at_every_commit_it_counts_once(db, when):
    agent = shop(db, [], limits=[LIMIT])
    for number in count(1):
        customer = f"c{number}"
        code = processes.in_process(refund_once, db, customer, (number, when))

        assert refund_once(db, customer) == "completed"
        assert [goes_through(agent, amount, customer=customer) for amount in (41, 40)] == [False, True]
        if code == 0:
            break
    assert number > 5 and total_paid() == 60 * number


def test_a_handler_that_a_limit_has_held_up_does_not_start_again_unasked(db):
    tools, done = ToolRegistry(), []
    tools.register({"name": "pay", "handler": lambda: done.append("paid"), "limits": {"max": 0, "per": "1h"}})
    tools.register({"name": "batch", "handler": lambda: done.append("own effect") or tools.call("pay")})
    agent = Agent(ScriptedModel([{"name": "batch"}, "Done."]), tools, checkpointer=db)
    agent.run("Go.", thread_id="t")

    decide(agent, "approve", None)

    assert ([one.kind for one in agent.resume("t").pending], done) == (["in_doubt"], ["own effect"])


def test_a_name_is_one_however_its_accents_are_encoded():
    agent = shop("runs.db", [], limits={"max": 1, "per": "1h", "by": "customer"})
    assert [agent.run(refunds(1, customer=name)).status for name in ("Zo\u00eb", "Zoe\u0308")] == [
        "completed",
        "waiting",
    ]
