"""Calls whose outcome nobody saw: what `reconcile` can tell, and the words for people and models."""

import logging
import time
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from agent_runtime.checkpointers.runs import owners
from agent_runtime.checkpointers.runs.calls import CallRecord, pending_id
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord
from agent_runtime.errors import Abandoned
from agent_runtime.journal.served_call import ServedCall
from agent_runtime.registry.calling import drivers
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.registry.context import active_call, active_journal
from agent_runtime.registry.schema.results import as_text

if TYPE_CHECKING:
    from agent_runtime.journal.run_journal import RunJournal

INTERRUPTED = "The call was running when its process ended, and no result was saved."
DIVERGED = "This step ran before and called this tool with other arguments, so this call may repeat that one's effect."
STARTED_BEFORE = "It repeats a run that was started, with the same input, in a step that was cut short."

_log = logging.getLogger("agent_runtime")


@dataclass(frozen=True, slots=True)
class Finding:
    result: Any = None  # Not None if the effect did happen.
    did_not_happen: bool = False


def reconcile(journal: "RunJournal", record: CallRecord, invocation: Invocation) -> Finding:
    definition = invocation.definition
    if (look := definition.reconcile) is None:
        return Finding()
    # Asked first: an attempt that is alive during the look could act just after it, and then die.
    all_dead = all(owners.is_dead(owner) for owner in record.owners)

    def ask() -> Any:
        call = ServedCall(journal, record)
        active_call.set(call)
        active_journal.set(None)  # What it looks up must be fresh, not replayed.
        return drivers.call(
            lambda: look(call, invocation.handler_args(record.args, journal.variables)),
            loop=invocation.loop,
            timeout=definition.timeout,
            give_up=[journal.control.abandoned],
        )

    try:
        result = copy_context().run(ask)
    except (Exception, SystemExit) as error:
        if journal.control.abandoned.done():
            raise Abandoned from None
        _log.warning(
            "Thread %r: reconcile of %s raised %s.", journal.lease.thread_id, record.tool, type(error).__name__
        )
        return Finding()
    return Finding(result, did_not_happen=result is None and all_dead)


def decision_on(journal: "RunJournal", record: CallRecord) -> DecisionRecord | None:
    """What a person has decided about the doubt that the call's last attempt left."""
    return journal.decision(pending_id(record, "in_doubt", record.attempts))


def still_in_doubt(error: Exception) -> str:
    return f"An earlier attempt may have taken effect, and the last one failed: {error}"


def refused(record: CallRecord, why: str, *, status: str = "failed") -> CallRecord:
    """The record of a call that cannot go on. If it had begun, its outcome is unknown rather than a failure."""
    failed_last_time = record.status == "suspended" and record.note and not record.doubted
    if not record.read_only and (record.forked or (record.attempts and not failed_last_time)):
        return replace(record, status="unknown", note=unknown(why), guarded=True, forked=False, finished_at=time.time())
    return replace(record, status=status, note=why, finished_at=time.time())


def repeated(earlier: CallRecord) -> str:
    if earlier.forked and earlier.note:
        return earlier.note
    if earlier.hides_doubt:
        gave = as_text(earlier.result)[:300]
        return f"It repeats an earlier call, one of whose requests had no clear answer. That call gave: {gave}"
    if earlier.status == "unknown":
        return "It repeats an earlier call, with the same arguments, whose outcome is unknown."
    return (
        f"It repeats a call that finished in a step that was cut short. That call gave: {as_text(earlier.result)[:300]}"
    )


def unknown(why: str) -> str:
    return f"Outcome unknown: the call may or may not have taken effect. {why} Check before you try it again."
