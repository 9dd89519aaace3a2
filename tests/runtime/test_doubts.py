"""Inside a run: a troubled bank, a model that tries again, and the keys that their calls carry."""

import asyncio
import time

import anyio
import httpx
import pytest

from agent_runtime import Agent, RunFailed
from agent_runtime.registry import OutcomeUnknown, ToolError, ToolRegistry, current_call
from agent_runtime.testing import ScriptedModel
from tests.runtime.test_workflow import workflow
from tests.support import processes
from tests.support.bank import Bank, receipt
from tests.support.shop import Shop, pay, recap

ORDER = [{"name": "order", "type": "string"}]
TLS = httpx.create_ssl_context()


@pytest.fixture
def bank():
    with Bank() as running:
        yield running


@pytest.fixture(params=["handler", "HTTPTool", "MCP"])
def payer(request, bank):
    """Makes an agent whose tool `pay` is of each kind."""

    def handler(order):
        headers = {"Idempotency-Key": current_call().idempotency_key}
        reply = httpx.post(f"{bank.url}/pay", json={"order": order}, headers=headers, verify=TLS)
        return reply.raise_for_status().json()

    tools = ToolRegistry()
    body = {
        "handler": {"handler": handler},
        "HTTPTool": {"class": "HTTPTool", "conf": {"method": "POST", "url": f"{bank.url}/pay"}},
        "MCP": {"class": "MCPTool", "conf": {"url": f"{bank.url}/mcp"}},
    }[request.param]

    def make(script, db="runs.db", **keys):
        tools.register({"name": "pay", "params": ORDER, **body, **keys})
        return Agent(ScriptedModel(script), tools, checkpointer=db)

    yield make
    tools.close()


@pytest.mark.parametrize("trouble", ["504", "503", "hang up"])
def test_a_payment_that_may_have_arrived_waits_for_a_person(payer, bank, do, trouble):
    bank.troubles["A"] = [trouble]

    run = do(payer([pay("A"), pay("A"), recap]), "run", "Pay A.")

    assert (run.status, [pending.kind for pending in run.pending]) == ("waiting", ["in_doubt"])
    assert bank.payments["A"] == [run.pending[0].idempotency_key] == [run.calls[0].idempotency_key]


def test_a_models_repeat_of_a_failed_call_carries_its_key(payer, bank, db):
    bank.troubles["A"], bank.honours_keys = ["409", "429"], {"A"}
    agent = payer([pay("A"), pay("A"), pay("A"), pay("A"), recap], db)

    first, second, third, fourth = agent.run("Pay A, and then once more.").calls

    assert [call.status for call in (first, second, third, fourth)] == ["failed", "failed", "completed", "completed"]
    assert first.id == second.idempotency_key == third.idempotency_key != fourth.idempotency_key
    assert bank.payments["A"] == [first.id, fourth.id]


def test_a_failure_after_a_doubt_is_still_a_doubt(payer, bank):
    bank.troubles["A"] = ["504", "409 first"]
    agent = payer([pay("A"), recap])
    run = agent.run("Pay A.")

    agent.runs.decide(run.thread_id, run.pending[0].id, "retry")
    (pending,) = agent.resume(run.thread_id).pending

    assert pending.kind == "in_doubt" and "earlier attempt" in pending.reason and "409" in pending.reason


def test_retry_goes_on_under_one_key_until_the_outcome_is_known(payer, bank):
    bank.troubles["A"], bank.honours_keys = ["502", "409 first"], {"A"}

    run = payer([pay("A"), recap], on_crash="retry").run("Pay A.")

    assert receipt("A") in run.output and (len(bank.payments["A"]), run.calls[0].attempts) == (1, 3)


@pytest.mark.parametrize(("trouble", "status"), [("502 first", "completed"), ("504", "waiting")])
def test_reconcile_is_not_believed_while_the_receiver_may_still_be_working(payer, bank, trouble, status):
    bank.troubles["A"] = [trouble]

    run = payer([pay("A"), recap], reconcile=lambda call, args: None).run("Pay A.")

    assert (run.status, len(bank.payments["A"])) == (status, 1)


def failing(keys, errors):
    def handler(order):
        keys.append(current_call().idempotency_key)
        if errors:
            raise errors.pop(0)
        return "paid"

    return {"params": ORDER, "handler": handler}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([pay("A"), pay("B"), pay("A"), "Done.", "Done."], "010"),
        ([pay("A"), "It failed.", pay("A"), "Done."], "01"),
        ([pay("A"), [pay("A"), pay("A")], "Done.", "Done."], "001"),
    ],
    ids=["later in the turn", "in the next turn", "twice at once"],
)
def test_only_one_repeat_in_the_same_turn_takes_the_key(script, expected):
    keys = []
    agent = Agent(ScriptedModel(script), {"pay": failing(keys, [ToolError("No.")])})

    agent.run("Pay.", thread_id="t")
    agent.run("Again.", thread_id="t")

    assert sorted(str(list(dict.fromkeys(keys)).index(key)) for key in keys) == sorted(expected)


def test_a_repeat_of_a_call_that_was_reported_unknown_carries_its_key():
    keys = []
    tool = failing(keys, [OutcomeUnknown("No reply.")]) | {"on_crash": "report"}

    run = Agent(ScriptedModel([pay("A"), pay("A"), "Done."]), {"pay": tool}).run("Pay.")

    assert [call.status for call in run.calls] == ["unknown", "completed"] and keys[0] == keys[1]


def refused_once_and_killed_before_the_repeat(db, die):
    def model(messages):
        if len(messages) == 3 and die:
            processes.die()
        return pay("A") if len(messages) < 5 else "Done."

    agent = Agent(ScriptedModel(model), {"pay": failing([], [ToolError("Busy.")] if die else [])}, checkpointer=db)
    return agent.run("Pay A.", thread_id="t") if die else agent.resume("t")


def test_the_key_is_carried_over_through_a_crash(db):
    assert processes.in_process(refused_once_and_killed_before_the_repeat, db, die=True) == -9

    refused, repeat = refused_once_and_killed_before_the_repeat(db, die=False).calls

    assert (refused.status, repeat.status, repeat.idempotency_key) == ("failed", "completed", refused.id)


def test_a_repeat_of_a_failed_handler_does_not_repeat_what_it_had_paid(do):
    paid, errors = [], [ToolError("The mail server is busy.")]
    inner = ToolRegistry(
        {"pay": {"params": ORDER, "handler": lambda order: paid.append(order)}, "mail": failing([], errors)}
    )

    def checkout():
        inner.call("pay", {"order": "A"})
        return inner.call("mail", {"order": "A"})

    run = do(Agent(ScriptedModel([{"name": "checkout"}, {"name": "checkout"}, recap]), [checkout]), "run", "Go.")

    assert paid == ["A"] and run.output.endswith("paid")


def test_a_look_up_that_times_out_needs_nobody(do):
    tool = {"handler": lambda: time.sleep(2), "timeout": 0.05, "read_only": True}

    run = do(Agent(ScriptedModel([{"name": "look"}, recap]), {"look": tool}), "run", "Look.")

    assert (run.status, run.calls[0].status) == ("completed", "failed") and "timed out" in run.output


def test_the_model_hears_of_an_edit_and_both_forms_are_kept(db, do):
    refund = {"params": [{"name": "amount", "type": "int"}], "handler": lambda amount: "Refunded.", "approval": True}
    model = ScriptedModel([{"name": "refund", "args": {"amount": 300}}, recap])
    agent = Agent(model, {"refund": refund}, checkpointer=db)
    run = agent.run("Refund 300.")

    agent.runs.decide(run.thread_id, run.pending[0].id, "approve", value={"amount": 30})
    run = do(agent, "resume", run.thread_id)

    (call,) = run.calls
    assert "amount is 30 instead of 300" in run.output
    assert (call.asked_args, call.args, call.result) == ({"amount": 300}, {"amount": 30}, "Refunded.")


def test_under_a_cancelled_anyio_scope_a_running_payment_finishes(db):
    steps, scopes = [], []

    async def transfer():
        steps.append("debit")
        scopes[0].cancel()
        await asyncio.sleep(0.2)
        steps.append("credit")

    agent = Agent(ScriptedModel([{"name": "transfer"}, "Done."]), [transfer], checkpointer=db)

    async def main():
        with anyio.CancelScope() as scope:
            scopes.append(scope)
            async for _ in agent.astream("Go.", thread_id="t"):
                pass

    asyncio.run(main())

    run = agent.runs.get("t")
    assert (steps, run.status, run.calls[0].status) == (["debit", "credit"], "stopped", "completed")


@pytest.mark.parametrize("was", ["crashed", "waiting"])
@pytest.mark.parametrize("then", ["resume", "new message"])
def test_a_cancelled_run_keeps_its_doubt_in_sight_until_someone_settles_it(db, tmp_path, was, then):
    shop = Shop(db, tmp_path, script=[pay("A"), recap])
    shop.crash("die-after", "A")
    agent = shop.app()
    if was == "waiting":
        agent.resume("t")

    agent.runs.cancel("t")

    (run,) = agent.runs.list(pending=True)
    assert (run.status, run.pending[0].kind, run.pending[0].args) == ("stopped", "in_doubt", {"order": "A"})
    agent.runs.decide("t", run.pending[0].id, "resolve", value="found at the bank")
    assert (agent.runs.list(pending=True), agent.runs.get("t").status) == ([], "stopped")
    run = agent.resume("t") if then == "resume" else agent.run("And?", thread_id="t")
    assert (run.output, shop.paid()) == ("found at the bank", ["A"])


def test_a_run_that_failed_of_an_unknown_outcome_is_pending(db):
    tools = ToolRegistry({"pay": failing([], [TimeoutError()]) | {"on_crash": "report"}})
    app = workflow(lambda state: tools.call("pay", {"order": "A"}), db)

    with pytest.raises(RunFailed):
        app.run({})

    (run,) = app.runs.list(pending=True)
    assert (run.status, run.pending[0].kind) == ("failed", "in_doubt")


def pay_six_and_die_after_each(folder):
    shop = Shop(str(folder / "runs.db"), folder, keys={"on_crash": "retry"})
    tools = shop.tools()
    app = workflow(lambda state: {"log": [tools.call("pay", {"order": order}) for order in "ABCDEF"]}, shop.db)
    return app.resume("t") if app.runs.list() else app.run({}, thread_id="t")


def test_a_run_that_saves_work_between_crashes_is_not_in_a_crash_loop(tmp_path):
    shop = Shop(str(tmp_path / "runs.db"), tmp_path)
    for order in "BCDEF":
        shop.arm("die-before", order)
        assert processes.in_process(pay_six_and_die_after_each, tmp_path) == -9

    assert (pay_six_and_die_after_each(tmp_path).status, shop.paid()) == ("completed", list("ABCDEF"))
