"""Calls whose outcome nobody saw: what `reconcile` can tell, and the words for people and models."""

import inspect
import logging
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import ToolMessage

from agent_runtime.checkpointers.runs import owners
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.calls import pending_id
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingKind
from agent_runtime.checkpointers.runs.states import CallState
from agent_runtime.context import probe
from agent_runtime.errors import Abandoned
from agent_runtime.journal.call_book import CallBook
from agent_runtime.journal.served_call import ServedCall
from agent_runtime.registry.calling.drivers import Driver
from agent_runtime.registry.context import Attempt, active_attempt, active_run
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.schema.results import as_text

INTERRUPTED = "The call was running when its process ended, and no result was saved."
LEFT_MIDWAY = (
    "It was left halfway while a call inside it waited, and can go on only from its top. The calls that it has made "
    "are not repeated, but its other code is. If that is safe, give it the policy on_crash: retry."
)
RESULT_NOT_STORED = (
    "The call completed, but its result could not be stored, and its node needs it again. "
    "If the tool only reads, give it the policy read_only."
)
RETRY_NEEDS_APPROVAL = "This is a retry. An earlier attempt may have taken effect."
STARTED_BEFORE = "It repeats a run that was started, with the same input, in a step that was cut short."
_UNKNOWN = "Outcome unknown: the call may or may not have taken effect. "
_CHECK_FIRST = " Check before you try it again."

_log = logging.getLogger("agent_runtime")


@dataclass(frozen=True, slots=True)
class Finding:
    result: Any = None  # Not None if the effect did happen.
    did_not_happen: bool = False


async def reconcile(book: CallBook, call: CallRecord, tool: Definition, driver: Driver) -> Finding:
    look = tool.reconcile
    if look is None:
        return Finding()
    # Asked first: an attempt that is alive during the look could act just after it, and then die.
    all_dead = all(owners.is_dead(owner) for owner in call.owners)
    served = ServedCall(book, call)
    context = copy_context()
    context.run(active_attempt.set, Attempt(served, notes_writes=False))
    context.run(active_run.set, None)  # What it looks up must be fresh, not replayed.
    looked = await driver.call(
        lambda: look(served, tool.handler_args(call.args, book.variables)),
        is_async=inspect.iscoroutinefunction(look),
        context=context,
        timeout=tool.timeout,
        give_up=[book.control.abandoned],
    )
    try:
        result = looked.result()
    except (Exception, SystemExit) as error:
        if book.control.abandoned.is_set:
            raise Abandoned from None
        _log.warning("Thread %r: reconcile of %s raised %s.", book.lease.thread_id, call.tool, type(error).__name__)
        return Finding()
    probe.active.reconciled(call, has_found=result is not None)
    return Finding(result, did_not_happen=result is None and all_dead)


def decision_on(book: CallBook, call: CallRecord) -> DecisionRecord | None:
    """What a person has decided about the doubt that the call's last attempt left."""
    return book.decision(pending_id(call, PendingKind.IN_DOUBT, call.attempts))


def still_in_doubt(error: Exception) -> str:
    return f"An earlier attempt may have taken effect, and the last one failed: {error}"


def may_have_happened(call: CallRecord) -> bool:
    if call.read_only:
        return False
    if call.forked or call.doubted:
        return True
    return call.attempts > 0 and call.state is not CallState.BETWEEN_TRIES


def refused(call: CallRecord, why: str) -> CallRecord:
    """A call that cannot go on. If it had begun, its outcome is unknown rather than a failure."""
    if may_have_happened(call):
        return replace(call, forked=False).report_unknown(unknown(why), guards_repeat=True)
    return call.fail(why)


def rejected(call: CallRecord, why: str) -> CallRecord:
    """By a person, or for want of one. That says nothing of an earlier attempt under its key."""
    return refused(call, why) if call.doubted else call.reject(why)


def repeated(earlier: CallRecord) -> str:
    if earlier.forked and earlier.note:
        return earlier.note
    if earlier.undone and earlier.state is CallState.UNHEARD:
        return f"The thread has gone back to before a call like it, which finished: {_preview(earlier.result)}"
    if earlier.state is CallState.UNKNOWN:
        return "It repeats an earlier call, with the same arguments, whose outcome is unknown."
    if earlier.state is CallState.FAILED:
        return "It repeats an earlier call whose handler failed at a wait, and may have taken effect before that."
    gave = _preview(earlier.result)
    if earlier.state is CallState.UNCONFIRMED:
        return f"It repeats an earlier call, one of whose requests had no clear answer. That call gave: {gave}"
    return f"It repeats a call that finished in a step that was cut short. That call gave: {gave}"


def _preview(result: Any) -> str:
    if isinstance(result, ToolMessage):
        result = result.content
    return as_text(result)[:300]


def unknown(why: str | None) -> str:
    """`why` may hold these words already, from an earlier round."""
    why = (why or "").removeprefix(_UNKNOWN).replace(_CHECK_FIRST, "")
    return f"{_UNKNOWN}{why}{_CHECK_FIRST}"
