"""The tables of states hold, and the manual shows them."""

import inspect
from dataclasses import replace
from itertools import pairwise

import pytest

from agent_runtime import RunFailed
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs import calls, claims
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import FINISHED, NOT_CALLS, OPEN, CallMove, CallState, RunMove, RunStatus
from tests.project import states
from tests.support.shop import Shop, pay, recap

CALL = CallRecord(b"scope", "ab", 1, "pay", b"print", {})


@pytest.mark.parametrize("move", CallMove)
def test_a_call_moves_only_as_the_table_says(move):
    for state in CallState:
        method = getattr(replace(CALL, state=state), move.name.lower())
        needed = {name: "x" for name, one in inspect.signature(method).parameters.items() if one.default is one.empty}
        if state in move.sources:
            assert method(**needed).state is move.target
        else:
            with pytest.raises(RuntimeError, match=f"cannot {move.name} while it is {state.name}"):
                method(**needed)


def test_no_two_moves_are_one_and_every_open_state_can_finish():
    assert (len(CallMove), len(RunMove)) == (len(CallMove.__members__), len(RunMove.__members__))
    assert all(any(state in move.sources and move.target in FINISHED for move in CallMove) for state in OPEN)


def test_every_state_is_in_one_group():
    assert sorted([*OPEN, *FINISHED, *NOT_CALLS]) == sorted(CallState)


def test_every_stored_state_is_read_back_as_itself():
    database = Database("runs.db")
    claim = claims.Claim(database, "t", "app", 30, "operator", ())
    lease = claims.begin_turn(claim, claims.Request({}, None, None, None, ""))
    stored = [state for state in CallState if state not in (CallState.NEW, CallState.UNANSWERED)]

    for state in stored:
        note, attempts = "Busy." if state is CallState.BETWEEN_TRIES else None, int(state is not CallState.SPENT)
        record = replace(CALL, id=state.name, state=state, note=note, attempts=attempts)
        calls.put(lease, record, is_event=False, substitute=repr, check=None)
    lease.abandon()

    assert [record.state for record in calls.of_thread(database, lease.key)] == stored


def test_a_runs_history_follows_the_table_and_users_see_plain_text(tmp_path):
    shop = Shop("runs.db", tmp_path, script=[pay("A"), recap, "Hello."])
    shop.crash("die-after", "A")
    agent = shop.app()
    agent.resume("t")
    agent.runs.cancel("t")
    agent.submit(None, thread_id="t")
    waiting = agent.advance("t")
    agent.runs.decide("t", waiting.pending[0].id, "resolve", value="paid")
    agent.advance("t")
    agent.run("And?", thread_id="t")
    with pytest.raises(RunFailed):
        agent.run("The script is over.", thread_id="t")

    run = agent.runs.get("t")
    history = [RunStatus(change.status) for change in run.timeline]
    assert set(history) == set(RunStatus)
    assert all(any(a in move.sources and b is move.target for move in RunMove) for a, b in pairwise(history))
    shown = [run.status, run.calls[0].status, waiting.pending[0].kind, run.decisions[0].kind, run.timeline[0].status]
    assert {type(text) for text in shown} == {str}


def test_the_manual_draws_the_tables_and_explains_each_state():
    text = states.PAGE.read_text()

    assert text == states.redrawn()
    assert [state.name for state in (*CallState, *RunStatus) if f"`{state.name}`" not in text] == []
