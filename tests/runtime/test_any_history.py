"""Whatever is done to a thread, in whatever order, the promises hold."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from agent_runtime import Agent, Runs, ThreadBusy
from agent_runtime.testing import ScriptedModel
from tests.support import processes
from tests.support.shop import Shop, pay

CRASHES = st.none() | st.tuples(st.integers(1, 12), st.sampled_from(["before", "after"]))


def reply(messages):
    """Pays two orders for each message, one of which needs approval. Refuses an invalid history."""
    unanswered = set()
    for message in messages:
        if isinstance(message, ToolMessage):
            unanswered.remove(message.tool_call_id)
        else:
            assert not unanswered
            unanswered = {call["id"] for call in message.tool_calls} if isinstance(message, AIMessage) else set()
    assert not unanswered
    last = messages[-1]
    return [pay(f"{last.text} small"), pay(f"{last.text} large")] if isinstance(last, HumanMessage) else "Done."


def agent_of(shop):
    shop.keys = {"approval": lambda args: "large" in args["order"]}
    tools, shop.keys = shop.tools(), {}
    return Agent(ScriptedModel(reply), tools, checkpointer=shop.db)


def act(shop, message, crash):
    if crash:
        processes.die_at_commit(*crash)
    agent = agent_of(shop)
    return agent.run(message, thread_id="t") if message else agent.resume("t")


class Thread(RuleBasedStateMachine):
    def __init__(self, db):
        super().__init__()
        self.shop = Shop(db, Path(tempfile.mkdtemp()))
        agent_of(self.shop).checkpointer.delete_thread("t")
        self.runs = Runs(db)
        self.accepted, self.finished, self.approved = [], {}, set()

    @property
    def run(self):
        return next(iter(self.runs.list()), None)

    def act(self, message, crash):
        if crash:
            assert processes.in_process(act, self.shop, message, crash) in (0, -9)
        else:
            assert act(self.shop, message, None).status in ("completed", "waiting")

    @rule(crash=CRASHES)
    def new_message(self, crash):
        message = f"m{len(self.accepted)}"
        was_waiting = self.run and self.run.status == "waiting"
        try:
            self.act(message, None if was_waiting else crash)
        except ThreadBusy:
            assert was_waiting
        if self.run and self.run.turn > len(self.accepted):
            assert not was_waiting
            self.accepted.append(message)

    @precondition(lambda self: self.accepted)
    @rule(crash=CRASHES)
    def resume(self, crash):
        self.act(None, crash)

    @precondition(lambda self: self.run and self.run.pending)
    @rule(agrees=st.booleans())
    def decide(self, agrees):
        pending = self.run.pending[0]
        order = pending.args["order"]
        yes = "approve" if pending.kind == "approval" else "resolve" if order in self.shop.paid() else "retry"
        self.runs.decide("t", pending.id, yes if agrees else "reject")
        self.approved |= {order} if agrees and yes == "approve" else set()

    @precondition(lambda self: self.accepted)
    @rule()
    def cancel(self):
        assert self.runs.cancel("t").status in ("stopped", "completed")

    @invariant()
    def the_promises_hold(self):
        if not (run := self.run):
            return
        paid = self.shop.paid()
        assert [message.text for message in run.messages if message.type == "human"] == self.accepted
        assert len(paid) == len(set(paid))
        assert {order for order in paid if "large" in order} <= self.approved
        completed = {call.id: call for call in run.calls if call.status == "completed"}
        assert self.finished.items() <= completed.items()
        assert {call.args["order"] for call in completed.values()} <= set(paid)
        assert not {call.args["order"] for call in run.calls if call.status in ("not_run", "rejected")} & set(paid)
        self.finished = completed

    def teardown(self):
        """The thread can always go on."""
        for _ in range(10):
            if not self.run or self.run.status == "completed":
                return shutil.rmtree(self.shop.folder)
            self.decide(True) if self.run.pending else self.resume(None)
            self.the_promises_hold()
        raise AssertionError("the thread is stuck")


def test_the_promises_hold_in_any_order_of_events(db):
    options = settings(
        max_examples=8, stateful_step_count=14, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(seed(7)(lambda: Thread(db)), settings=options)
