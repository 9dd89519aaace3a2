"""What a client of LangGraph's server API asks of a thread. Each is one transaction, and no graph runs in it."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.constants import END
from sqlalchemy import Connection

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import StorageError, ThreadBusy, UnknownThread
from agent_runtime.checkpointers.graph import threads
from agent_runtime.checkpointers.maintenance import pruning
from agent_runtime.checkpointers.runs import (
    actors,
    audit,
    calls,
    claims,
    enqueued,
    records,
    run_rows,
    steering,
    submissions,
    thread_details,
)
from agent_runtime.checkpointers.runs.claims import Claim, Request
from agent_runtime.checkpointers.runs.enqueued import IfBusy
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.states import AT_A_BREAKPOINT, CANCELLED, STATE_UPDATED, CallState, RunStatus
from agent_runtime.checkpointers.runs.submissions import Submission
from agent_runtime.checkpointers.runs.thread_details import ThreadRecord
from agent_runtime.checkpointers.runs.waits import When
from agent_runtime.context import failures
from agent_runtime.execution import supervision
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.factory import ExecutionFactory
from agent_runtime.interface import requests
from agent_runtime.interface.calls import check_address
from agent_runtime.interface.driver import Update, UpdatingDriver
from agent_runtime.interface.settings import Settings
from agent_runtime.principals import Actor, steered
from agent_runtime.registry.calling.threads import background_loop

_STEER_AN_AGENT = {"messages", "jump_to"}  # Keys of its state.


def submit_input(
    factory: ExecutionFactory,
    thread_id: str,
    id: str,
    input: Any,
    settings: Settings,
    actor: Actor,
    after_seconds: float,
) -> None:
    database = factory.database
    claim, request = _turn_for(factory, thread_id, input, actor)
    at = When(after_seconds, is_from_now=True) if after_seconds else None

    def work(connection: Connection) -> None:
        thread, run = _lock(connection, database, thread_id, actor)
        checked = _with_checked_address(factory, thread, run, settings, is_delayed=bool(after_seconds))
        if_busy = _if_busy(database, run, settings.multitask_strategy)
        whole = replace(request, id=id, fingerprint=id, at=at, if_busy=if_busy, submission=checked.as_data())
        claims.submit_in(connection, replace(claim, queues=True), whole)

    _once(database, thread_id, id, work)


def submit_without_input(
    factory: ExecutionFactory, thread_id: str, id: str, settings: Settings, actor: Actor, *, is_strict: bool
) -> None:
    """Record the decisions in its command, and queue the thread's present turn again."""
    database = factory.database

    def work(connection: Connection) -> None:
        thread, run = _lock(connection, database, thread_id, actor)
        _refuse_if_busy(thread)
        checked = _with_checked_address(factory, thread, run, settings)
        command = checked.command or {"resume": None, "update": None, "goto": []}
        if run is None and not (command["update"] or command["goto"]):
            raise ValueError(f"Thread {thread_id!r} has nothing to go on from. Give the run an input.")
        events_before = run.last_event if run else 0
        if command["resume"] is not None and run is not None and checked.checkpoint is None:
            command = command | {"resume": _take_resume(database, run, command["resume"], actor, is_strict=is_strict)}
        claims.queue_again(connection, _claim_of(factory, thread_id, actor))
        run = records.get(database, thread_id)
        has_command = command["resume"] is not None or command["update"] or command["goto"]
        checked = replace(checked, command=command if has_command else None)
        since = run.last_event - events_before
        submissions.add_to(
            connection, database, run.key, run.tenant, id, checked.as_data(), turn=run.turn, events_so_far=since
        )
        if has_command or checked.checkpoint:  # Whoever steers a turn asks for its calls too.
            actors.join_turn(connection, run.key, run.turn, actor)
        if has_command:
            audit.note(connection, "update_state", actor, thread_id, run.tenant, values=repr(command)[:2000])
            if command["resume"] is not None or set(map(str, command["goto"])) - {END} or _steers(command["update"]):
                thread_details.change_in(connection, run.key, {}, is_edited=True)

    _once(database, thread_id, id, work)


def check_before_rollback(
    factory: ExecutionFactory, thread_id: str, input: Any, settings: Settings, actor: Actor, after_seconds: float
) -> None:
    """A request that would be refused must not first take the place of the run that is under way."""
    if input is not None:
        _turn_for(factory, thread_id, input, actor)
    thread, run = factory.database.atomically(lambda connection: _lock(connection, factory.database, thread_id, actor))
    checked = _with_checked_address(factory, thread, run, settings, is_delayed=bool(after_seconds))
    if input is None and checked.checkpoint is None:
        _refuse_if_busy(thread)  # It would carry on the very turn that it removes.


def update_state(factory: ExecutionFactory, config: RunnableConfig, supersteps: Any, actor: Actor) -> RunnableConfig:
    """It runs on the workers' loop, as the graph's edges may need. It never takes a queued run from its worker."""
    database, thread_id = factory.database, config["configurable"]["thread_id"]
    check_address(factory, config)
    claim = _claim_of(factory, thread_id, actor)
    updates = [one for superstep in supersteps for one in superstep]

    def take_lease(connection: Connection) -> Lease:
        thread, _ = _lock(connection, database, thread_id, actor)
        _refuse_if_busy(thread)
        if any(one.as_node is not None or _steers(one.values) for one in updates):
            thread_details.change(database, thread, is_edited=True)
        return claims.reopen(claim, may_create=True)

    async def carry_out() -> None:
        async for _ in supervision.afollow(execution, live=False):
            pass

    update = Update(supersteps)
    driver = partial(UpdatingDriver, update=update, actor=actor)
    program = factory.program_given(config, None)
    execution = Execution(program, claim, partial(database.atomically, take_lease), make_driver=driver)
    asyncio.run_coroutine_threadsafe(carry_out(), background_loop(0)).result()
    if isinstance(execution.error, Exception) and not isinstance(execution.error, StorageError):
        raise ValueError(f"The state was not updated. {failures.in_words(execution.error, None)}")
    return update.result(execution.error)


def cancel(
    database: Database, thread_id: str, id: str, actor: Actor, *, to_roll_back: bool = False, ends_waits: bool = False
) -> None:
    """A runner first lets its running tools finish. With `ends_waits`, what it has left waiting is withdrawn."""

    def work(connection: Connection) -> None:
        thread, run = _lock(connection, database, thread_id, actor)
        submission = submissions.get(database, thread_id, id)
        if submission is None or run is None:
            return
        if to_roll_back:
            _check_can_be_rolled_back(database, thread, submission)
        is_newest = submission == submissions.newest_begun(database, thread_id)
        still_waits = is_newest and submission.ending is run.status is RunStatus.WAITING
        if submission.turn is None:
            submissions.withdraw(connection, thread.key, id)
        elif submission.ending is None or (ends_waits and still_waits):
            steering.cancel_in(connection, database, thread_id, actor)

    database.atomically(work)


def cancel_all(database: Database, thread_id: str, actor: Actor) -> None:
    def work(connection: Connection) -> None:
        thread, _ = _lock(connection, database, thread_id, actor)
        if thread.status == "busy":
            submissions.withdraw(connection, thread.key, None)
            steering.cancel_in(connection, database, thread_id, actor)

    database.atomically(work)


def roll_back(database: Database, thread_id: str, id: str, actor: Actor) -> None:
    """For one that has been cancelled, and has ended."""

    def work(connection: Connection) -> None:
        thread, _ = _lock(connection, database, thread_id, actor)
        submission = submissions.get(database, thread_id, id)
        if submission is None:
            return
        _check_can_be_rolled_back(database, thread, submission)
        if submission.turn is not None:
            pruning.roll_back(connection, database, thread_id, submission.turn, actor)
        submissions.remove(connection, thread.key, id)

    database.atomically(work)


def delete(database: Database, thread_id: str, actor: Actor) -> None:
    pruning.delete(database, thread_id, actor)


def keep_latest(database: Database, thread_id: str) -> None:
    pruning.shorten(database, thread_id, lambda lineage: lineage.newest(1))


def _once(database: Database, thread_id: str, id: str, work: Any) -> None:
    """A commit may have gone through unacknowledged."""
    database.atomically(lambda connection: submissions.get(database, thread_id, id) or work(connection))


def _lock(
    connection: Connection, database: Database, thread_id: str, actor: Actor
) -> tuple[ThreadRecord, RunRecord | None]:
    key = threads.find(connection, thread_id, lock=True)
    if key is not None:
        run_rows.lock(connection, key)
    thread = thread_details.get(database, thread_id)
    if thread is None or not actor.may_see(thread.tenant):
        raise records.unknown(database, thread_id)
    try:
        return thread, steered(database, thread_id, actor, "Steering it")
    except UnknownThread:
        return thread, None


def _turn_for(factory: ExecutionFactory, thread_id: str, input: Any, actor: Actor) -> tuple[Claim, Request]:
    try:
        return factory.turn(factory.graph_input(input), thread_id, actor, None)
    except TypeError as error:
        raise ValueError(f"input: {error}") from None


def _claim_of(factory: ExecutionFactory, thread_id: str, actor: Actor) -> Claim:
    return factory.as_sent_by(actor, factory.claim(thread_id), Request(None, None, None, None, ""))[0]


def _refuse_if_busy(thread: ThreadRecord) -> None:
    if thread.status == "busy":
        raise ThreadBusy(
            f"Thread {thread.thread_id!r} has a run that is pending or running. Wait for it, or cancel it."
        )


def _if_busy(database: Database, run: RunRecord | None, strategy: str) -> IfBusy:
    """As in LangGraph, a new input takes the place of what a person is being asked, whatever the strategy is."""
    if run is None or run.status in enqueued.IDLE:
        return IfBusy.REJECT if run is None or not enqueued.packed_inputs(database, run.key) else IfBusy.ENQUEUE
    asks_a_person = run.status is RunStatus.WAITING and any(pending.needs_a_person for pending in run.open_pending)
    if strategy == "interrupt" or (asks_a_person and not enqueued.packed_inputs(database, run.key)):
        return IfBusy.INTERRUPT
    if strategy == "enqueue":
        return IfBusy.ENQUEUE
    raise ThreadBusy(
        f"Thread {run.thread_id!r} is {run.status}. Wait for it, or give the multitask_strategy enqueue or interrupt."
    )


def _with_checked_address(
    factory: ExecutionFactory,
    thread: ThreadRecord,
    run: RunRecord | None,
    settings: Settings,
    *,
    is_delayed: bool = False,
) -> Settings:
    """Front ends name the newest checkpoint with every request, which is not going back."""
    where = settings.checkpoint
    if not where or (run is not None and where["checkpoint_id"] == run.head and not where.get("checkpoint_ns")):
        return replace(settings, checkpoint=None)
    check_address(factory, {"configurable": {**where, "thread_id": thread.thread_id}})
    if is_delayed:
        raise ValueError("after_seconds is not supported together with an earlier checkpoint.")
    return settings


def _take_resume(database: Database, run: RunRecord, resume: Any, actor: Actor, *, is_strict: bool) -> Any:
    """What is left for LangGraph, as for a thread whose state was edited while it waited."""
    if run.status is RunStatus.COMPLETED:
        raise ThreadBusy(f"Thread {run.thread_id!r} waits for no answer. It may have been given already.")
    if run.status is RunStatus.STOPPED and run.reason not in (STATE_UPDATED, AT_A_BREAKPOINT, CANCELLED):
        raise ThreadBusy(f"Thread {run.thread_id!r} has asked nothing yet. Start a run with no input, and it will ask.")
    try:
        left = requests.take_resume(database, run, resume, actor, records_all=True)
    except RuntimeError as error:  # As LangGraph raises for an answer that does not say which question it is for.
        raise ValueError(str(error)) from None
    if is_strict and left is not None:
        raise ThreadBusy(f"The resume value answers an interrupt that thread {run.thread_id!r} does not wait at.")
    return left


def _steers(update: Any) -> bool:
    """Whether an update of the state may change which tools an agent calls next."""
    return bool(update) and not (isinstance(update, dict) and update.keys().isdisjoint(_STEER_AN_AGENT))


def _check_can_be_rolled_back(database: Database, thread: ThreadRecord, submission: Submission) -> None:
    if submission.turn is None:
        return
    for call in calls.of_thread(database, thread.key, turn=submission.turn):
        if call.state is CallState.NESTED_RUN or (call.is_call and call.has_begun and not call.read_only):
            raise ThreadBusy(
                f"The run {submission.id} cannot be rolled back, since it has started {call.tool}, which may write. "
                "Interrupt it instead."
            )
    if not submission.has_input:
        raise ThreadBusy(f"The run {submission.id} carries an earlier one on, so it cannot be rolled back.")
    if enqueued.packed_inputs(database, thread.key):
        raise ThreadBusy(f"Other runs are enqueued behind {submission.id}. Cancel those before you roll it back.")
