"""The way of one `sleep` or `wait_for_signal`: check that its code may start again, match, store, end or hold up.

A wait is known by its scope, its kind, its signal's name and its order there. Its length need not be the same, since
code that runs again may work out another.
"""

import asyncio
import copy
import inspect
import time
from datetime import UTC, datetime
from functools import partial
from typing import Any

from langgraph.errors import GraphDrained

from agent_runtime.checkpointers.runs import pending_records, waits
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.pending_records import DecisionRecord, PendingKind, PendingRecord
from agent_runtime.checkpointers.runs.waits import Ended, When
from agent_runtime.compat import branch_hooks, running_task
from agent_runtime.context import run_context
from agent_runtime.journal import branch_inputs, tries
from agent_runtime.journal.call_book import CallBook
from agent_runtime.journal.scopes import Scope
from agent_runtime.registry.calling.drivers import BLOCKING, run_blocking
from agent_runtime.registry.calling.waits import Wait
from agent_runtime.registry.errors import CannotWait, SignalTimeout


def serve(book: CallBook, wait: Wait) -> Any:
    """The signal's value. Raises LangGraph's signal while the wait is not over."""
    book.check_current()
    _check_handlers()
    if not _is_on_a_loop():  # The checkpoint's commit may need that very loop.
        run_blocking(book.scopes.wait_for_checkpoint(BLOCKING))
    scope = book.scopes.here()
    lane = branch_hooks.current_lane()
    if scope.signal is not None and (lane is None or lane in scope.held_lanes):
        raise scope.signal  # This code has caught what held it up, and has gone on.
    request = _request_of(wait, is_side_by_side=lane is not None)
    record = _match(book, scope, request | {"graph": book.branches.unsaved_graph(scope.place)})
    tries.on_next_try(partial(scope.unmeet, record.id))
    if record.decision is None:
        record = scope.waits[record.id] = _reach(book, scope, record, wait)
    if record.decision is None:
        scope.held_lanes.append(lane)
        book.wait_for(scope, [record])
    if record.kind is PendingKind.SIGNAL and record.decision.action == Ended.BY_TIME:
        due = datetime.fromtimestamp(record.decision.at, UTC).isoformat(timespec="seconds")
        raise SignalTimeout(f"No signal {wait.signal!r} came by {due}.")
    return copy.deepcopy(record.decision.value)


def _check_handlers() -> None:
    """Each handler around a wait starts again from its top, also one that has started this run."""
    for context in run_context.get().with_parents():
        for handler in reversed(context.running_handlers):
            if not handler.may_start_again():
                raise CannotWait(
                    f"The handler of {handler.tool} cannot wait: afterwards it would start again from its top, and "
                    "could repeat its effect. If that is safe, give the tool read_only or on_crash: retry. Otherwise "
                    "save its progress with current_call().save before the wait, and skip what load() shows as done."
                )


def _match(book: CallBook, scope: Scope, request: dict[str, Any]) -> PendingRecord:
    """The recorded wait that this one repeats, or a new record."""
    signal = request["signal"]
    with scope.lock:
        if not scope.waits:
            recorded = pending_records.in_scope(book.lease.database, book.lease.key, scope.key)
            scope.waits = {record.id: record for record in recorded}
        alike = [record for record in scope.waits.values() if record.request["signal"] == signal]
        unmet = [record for record in alike if record.id not in scope.met_waits and _may_be(record, request)]
        # A graph that stays failed does not come for its waits, and another must not be given their signals.
        unmet = [record for record in unmet if not book.branches.has_failed(record.request.get("graph", ""))]
        record = _likeliest(unmet, request)
        if record is None:
            wait_id = digest(book.lease.thread_id, scope.place.name, "wait", signal, len(alike)).hex()[:16]
            kind = PendingKind.TIMER if signal is None else PendingKind.SIGNAL
            record = scope.waits[wait_id] = PendingRecord(wait_id, kind, request, open=False)
        scope.met_waits[record.id] = running_task.namespace()
        return record


def _likeliest(unmet: list[PendingRecord], request: dict[str, Any]) -> PendingRecord | None:
    """Members of a `gather` or a pool come in any order, so one of those never takes a wait by order alone."""
    for keys in (("member", "length"), ("member",), ("length",)):
        for record in unmet:
            if all(record.request[key] == request[key] for key in keys):
                return record
    return None


def _member() -> str:
    """Tells this thread or asyncio task from those beside it, by the arguments and the texts that its code holds."""
    held = []
    for frame in branch_hooks.users_frames():
        arguments = set(inspect.getargvalues(frame).args) - {"self", "config", "runtime"}
        held.append({name: value for name, value in frame.f_locals.items() if name in arguments or type(value) is str})
    return branch_inputs.fingerprint(held).hex()


def _request_of(wait: Wait, *, is_side_by_side: bool) -> dict[str, Any]:
    request = {"signal": wait.signal, "length": [wait.seconds, wait.until], "code": wait.function, "line": wait.line}
    request["member"] = _member() if is_side_by_side else None
    handlers = run_context.get().running_handlers
    if handlers:
        request |= {"tool": handlers[-1].tool, "args": handlers[-1].args, "call": handlers[-1].call_id}
    return request


def _may_be(record: PendingRecord, request: dict[str, Any]) -> bool:
    recorded = record.request
    # Lines can be compared only in the same code. After a deploy, the order alone decides.
    if recorded["code"] == request["code"] and recorded["line"] != request["line"]:
        return False
    # A model's repeat of a failed call has that call's scope. It keeps what that one got, but not its time-outs.
    has_timed_out = record.kind is PendingKind.SIGNAL and record.decision and record.decision.action == Ended.BY_TIME
    return not has_timed_out or recorded.get("call") == request.get("call")


def _reach(book: CallBook, scope: Scope, record: PendingRecord, wait: Wait) -> PendingRecord:
    until = None
    if wait.seconds is not None:
        until = When(wait.seconds, is_from_now=True)
    elif wait.until is not None:
        until = When(wait.until, is_from_now=False)
    # A crash before its checkpoint is committed gives the task another id, and a signal that it had taken would be
    # lost. If one is there, the run finds it as it comes to rest, and goes on.
    may_end = wait.signal is None or book.scopes.is_checkpoint_committed()
    given = None
    if book.stand_ins:
        given = _as_recorded(book, scope, wait)
    elif wait.signal is not None and may_end:
        given = _from_parents(record)
    return waits.reach(book.lease, scope.key, record, until, given=given, may_end=may_end or given is not None)


def _from_parents(record: PendingRecord) -> DecisionRecord | None:
    """Whoever sends a signal may know only the thread of the outermost run."""
    _, *parents = run_context.get().with_parents()
    for parent in parents:
        ending = waits.take_for_nested_run(parent.journal.lease, record)
        if ending is not None:
            return ending
    return None


def _as_recorded(book: CallBook, scope: Scope, wait: Wait) -> DecisionRecord:
    """A replay does not sleep, and its waits for signals end as its source's did."""
    assert book.stand_ins is not None
    if wait.signal is None:
        return DecisionRecord(Ended.BY_TIME, None, None, time.time())
    outcome = book.stand_ins.take_signal(wait.signal)
    if outcome is None:
        why = f"The replay stopped at a wait for the signal {wait.signal!r}, whose end was not recorded."
        book.hold(scope, GraphDrained(why))
    return DecisionRecord(outcome["action"], outcome["value"], None, time.time())


def _is_on_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
