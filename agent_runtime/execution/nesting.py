"""A run started inside another run's handler or node.

Its thread comes from the place that started it, so running that place again resumes it. What it waits for, its
parent waits for too.
"""

from dataclasses import replace

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import ThreadBusy, UnknownThread
from agent_runtime.checkpointers.runs import claims, pending_records, records
from agent_runtime.checkpointers.runs.calls import pending_id
from agent_runtime.checkpointers.runs.claims import Claim, Request
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.pending_records import PendingRecord
from agent_runtime.context.control import Control
from agent_runtime.journal import doubts
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.registry.context import active_call
from agent_runtime.registry.definition.roles import ROLES
from agent_runtime.registry.errors import OutcomeUnknown
from agent_runtime.run import Run


class Nesting:
    def __init__(self, parent: RunJournal, name: str, fingerprint: str, variant: tuple[str, str], preview: str) -> None:
        self._parent = parent
        self.parent_thread = parent.lease.thread_id
        call = active_call.get()
        parent.before_other_run(name)
        with parent.control.fatal_errors():
            self._scope, entry = parent.claim(f"run {name}", fingerprint, None, variant=variant)
            if entry.status == "new":
                if earlier := parent.repeats.unknown_like(entry):
                    entry = replace(entry, diverged=True, note=earlier[-1].note or doubts.STARTED_BEFORE)
                entry = parent.commit(replace(entry, status="nested", attempts=1))
            pending = PendingRecord(
                pending_id(entry, "in_doubt", 0),
                "in_doubt",
                {"tool": name, "args": {"input": preview}, "reason": entry.note or doubts.DIVERGED},
            )
            decision = parent.decision(pending.id) if entry.diverged else None
            if decision is not None and decision.action == "retry":
                for like in parent.repeats.unknown_like(entry):
                    parent.commit(replace(like, guarded=False))
                if entry.guarded:
                    parent.commit(replace(entry, guarded=False))
        if entry.diverged and decision is None:
            parent.wait_at(self._scope, [pending])
        if decision is not None and decision.action != "retry":
            raise OutcomeUnknown(
                doubts.unknown(f"A person chose not to start {name} again. {decision.value or ''}".strip())
            )
        self.key = f"{call.idempotency_key}-{entry.id[:8]}" if call else entry.id

    def take_lease(self, claim: Claim, request: Request, control: Control) -> Lease | None:
        """A child that still looks alive is waited for: after a crash, its lease may outlast its parent's."""
        self._pass_down(claim.database, claim.thread_id)
        while True:
            try:
                return claims.begin_turn(claim, request)
            except ThreadBusy:
                if claim.thread_id != self.key or self._parent.control.abandoned.done():
                    raise
            control.pause(0.2)

    def _pass_down(self, database: Database, thread_id: str) -> None:
        """Hand the parent's decisions to a child that is kept in another database."""
        try:
            child = records.get(database, thread_id)
        except UnknownThread:
            return
        for pending in child.open_pending:
            if pending.decision is None and (decision := self._parent.decision(pending.id)):
                pending_records.decide(database, child.key, pending.id, decision.action, decision.value, decision.by)

    def pass_up(self, child: Run) -> None:
        if child.status == "waiting":
            self._parent.wait_at(self._scope, [_needing(child.role, pending) for pending in child._record.open_pending])


def _needing(role: str, pending: PendingRecord) -> PendingRecord:
    """Whoever decides on the parent steers the child, which may have the higher role."""
    return replace(
        pending, request=pending.request | {"role": max(role, pending.request.get("role") or role, key=ROLES.index)}
    )
