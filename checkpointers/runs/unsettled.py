"""Calls of unknown outcome in a run that has stopped or failed. Each needs a person, though no runner asks for one.

Their gates are derived from the journal, so it does not matter how the run ended. One is stored only with its
decision, under the id that a runner would have given it, and so the next runner finds it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.db import tables
from agent_runtime.checkpointers.db.columns import Now
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.db.statements import Upsert
from agent_runtime.checkpointers.db.tables import runs
from agent_runtime.checkpointers.runs import calls, pending_records
from agent_runtime.checkpointers.runs.calls import Entry
from agent_runtime.checkpointers.runs.pending_records import Gate, Verdict

ENDED = ("stopped", "failed")

_OPEN = ("running", "in_doubt", "suspended")
_CUT_SHORT = "The call was running when its run ended, and no result was saved."
_ADD_GATE = Upsert(tables.gates)
_OPEN_CALLS = select(tables.calls.c.seq).where(tables.calls.c.thread == runs.c.thread, tables.calls.c.status.in_(_OPEN))

MAY_HOLD_ONE = runs.c.status.in_(ENDED) & _OPEN_CALLS.exists()


def gates_of(connection: Connection, thread: int) -> list[Gate]:
    stored = {gate.id: gate for gate in pending_records.of_thread(connection, thread, only_open=False)}
    derived = [_gate(entry) for entry in calls.in_transaction(connection, thread, status=_OPEN) if entry.is_unsettled]
    return [replace(stored.get(gate.id, gate), open=True) for gate in derived]


def decide(database: Database, thread: int, gate: Gate, action: str, value: Any, by: str | None) -> bool:
    """Record a decision, unless another came first or the run has gone on."""
    decision = pending_records.pack_decision(action, value, by)
    this = (tables.gates.c.thread == thread) & (tables.gates.c.id == gate.id)
    row = {"thread": thread, "id": gate.id, "kind": gate.kind, "open": False, "request": dump(gate.request)}

    def work(connection: Connection) -> bool:
        status = connection.scalar(select(runs.c.status).where(runs.c.thread == thread).with_for_update())
        if status in ENDED and any(other.id == gate.id for other in gates_of(connection, thread)):
            connection.execute(database.dialect.upsert(_ADD_GATE), row)
            undecided = tables.gates.update().where(this, tables.gates.c.decision.is_(None))
            connection.execute(undecided.values(decision=decision, decided_at=Now()))
        return bool(connection.scalar(select(tables.gates.c.decision).where(this)) == decision)

    return database.write(work)


def as_decided(entries: Sequence[Entry], open_gates: Sequence[Gate]) -> list[Entry]:
    """The run may never go on, so what a person found is shown before any runner has acted on it."""
    verdicts = {gate.request["call"]: gate.verdict for gate in open_gates if gate.verdict}
    shown = []
    for entry in entries:
        verdict = verdicts.get(entry.id)
        if verdict is not None and verdict.action == "resolve":
            entry = resolved(entry, verdict)
        elif verdict is not None and verdict.action == "reject":
            entry = replace(entry, status="unknown")
        shown.append(entry)
    return shown


def resolved(entry: Entry, verdict: Verdict) -> Entry:
    """The call, completed with the result that a person found."""
    return replace(entry, status="completed", result=verdict.value, note=None, doubted=False, finished_at=verdict.at)


def _gate(entry: Entry) -> Gate:
    request = {"tool": entry.tool, "args": entry.args, "call": entry.id, "key": entry.idempotency_key}
    return Gate(
        calls.gate_id(entry, "in_doubt", entry.attempts), "in_doubt", request | {"reason": entry.note or _CUT_SHORT}
    )
