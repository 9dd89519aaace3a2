"""A person's decision, with its entries in the audit trail. Under terms it may be only one approval of several."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs import approvals, audit, pending_records, unsettled, waits
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.checkpointers.runs.records import RunRecord

Check = Callable[[PendingRecord, float], None]  # Given what is pending and the time. It raises to refuse.


@dataclass(frozen=True, slots=True)
class Choice:
    action: str
    value: Any
    actor: Actor
    nonce: str = field(default_factory=lambda: uuid.uuid4().hex)  # Tells our own retried commit from a rival's.


def decide(database: Database, run: RunRecord, asked: PendingRecord, choice: Choice, check: Check) -> bool:
    """False if another decision came first, or the run has gone on."""

    def work(connection: Connection) -> bool:
        pending_records.lock_all_at(connection, run.key, asked.id)
        if run.status in unsettled.ENDED:
            is_open = unsettled.store_if_open(connection, database, run.key, asked)
            pending = pending_records.find_in(connection, run.key, asked.id)
        else:
            pending = pending_records.find_in(connection, run.key, asked.id)
            is_open = pending is not None and pending.open
        if pending is None:
            return False
        if any(given["nonce"] == choice.nonce for given in pending.request.get("approvals", ())):
            return True
        if pending.decision is not None or not is_open:
            return pending.decision is not None and pending.decision.nonce == choice.nonce
        check(pending, waits.now(connection))
        _record(connection, run, pending, choice)
        return True

    return database.write(work)


def _record(connection: Connection, run: RunRecord, pending: PendingRecord, choice: Choice) -> None:
    def note(action: str, **details: Any) -> None:
        audit.note(connection, action, choice.actor, run.thread_id, run.tenant, **details)

    args = pending.request.get("args")
    is_approval = choice.action == "approve"
    if is_approval and choice.value is not None and choice.value != args:
        note("edit", pending=pending.id, tool=pending.request.get("tool"), before=args, after=choice.value)
        edited = {"args": choice.value, "asked_args": pending.request.get("asked_args", args), "approvals": []}
        pending = replace(pending, request=pending.request | edited)
    given = {} if is_approval or choice.value is None else {"value": choice.value}
    note("decision", decision=choice.action, **given, **approvals.about(pending))
    value, by = choice.value, choice.actor.shown
    if is_approval and "terms" in pending.request:
        so_far: list[Any] = [
            *pending.request.get("approvals", ()),
            {"by": choice.actor.as_data(), "nonce": choice.nonce},
        ]
        edit = {name: pending.request[name] for name in ("args", "asked_args") if "asked_args" in pending.request}
        approvals.change_request(connection, pending, approvals=so_far, **edit)
        if len(so_far) < pending.request["terms"]["count"]:
            return
        value = edit.get("args")
        by = ", ".join(filter(None, (Actor(**one["by"]).shown for one in so_far))) or None
    decision = pending_records.pack_decision(choice.action, value, by, choice.nonce)
    pending_records.settle(connection, run.key, pending, decision)
