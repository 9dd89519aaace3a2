"""Defining an app's schedules, and firing those that are due."""

import logging
import uuid
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from agent_runtime import cron, principals
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import ThreadBusy, UnknownThread
from agent_runtime.checkpointers.graph.threads import MAX_ID_LENGTH
from agent_runtime.checkpointers.runs import records, schedules
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.app_traits import AppTraits
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.claims import Request
from agent_runtime.checkpointers.runs.enqueued import IfBusy
from agent_runtime.checkpointers.runs.schedules import ScheduleRecord
from agent_runtime.checkpointers.runs.waits import When
from agent_runtime.errors import UnknownSchedule
from agent_runtime.finding import checked_labels
from agent_runtime.registry.calling.waits import checked_name
from agent_runtime.registry.definition.roles import role_name
from agent_runtime.registry.errors import suggestion
from agent_runtime.values import NEVER, Schedule, thread_of

if TYPE_CHECKING:  # Listing schedules has no need of the agent stack.
    from agent_runtime.execution.factory import ExecutionFactory

_log = logging.getLogger("agent_runtime")


def define(
    factory: "ExecutionFactory",
    name: str,
    line: str,
    input: Any,
    *,
    timezone: str,
    overlap: bool,
    thread_id: str | None,
    variables: Mapping[str, Any] | None,
    role: str | int | None,
    labels: Mapping[str, str] | None,
    actor: Actor,
    cron_job: dict[str, Any] | None = None,
) -> Schedule:
    """`cron_job` is for LangGraph's server API. It has the `settings` of its runs, `enabled` and `ends_at`."""
    name = checked_name(name, "schedule")
    times = cron.read(line, timezone)
    if input is None:
        raise TypeError("A schedule needs an input for its runs.")
    factory.graph_input(input)  # The input is stored as it was given, since each firing's messages need their own ids.
    if not isinstance(variables, Mapping | None) or not isinstance(overlap, bool):
        raise TypeError("variables must be a dict, and overlap must be True or False.")
    traits = factory.program.traits
    request: dict[str, Any] = {
        "input": input,
        "overlap": overlap,
        "thread_id": None if thread_id is None else _checked_thread(factory, thread_of(thread_id), actor),
        "variables": None if variables is None else dict(variables),
        "role": None if role is None else role_name(role),
        "labels": checked_labels(labels),
        "traits": asdict(traits) if traits else None,
    }
    if cron_job is not None:
        request["cron_job"] = cron_job
    principals.require(actor, request["role"], f"Starting a run as {request['role']}")
    when = {"cron": times.line, "timezone": str(times.zone)}
    stored = schedules.put(factory.database, factory.name, name, when, request, _next_time(times, cron_job), actor)
    return as_schedule(stored)


def fire_due(factory: "ExecutionFactory", due: list[ScheduleRecord]) -> list[str]:
    """Queue a run for each, and return the threads that were meant for them.

    One that cannot start its run misses this time, and says why.
    """
    fired = []
    for schedule in due:
        traits = schedule.request["traits"]
        if traits and factory.program.traits and not factory.program.traits.may_continue(AppTraits(**traits)):
            continue  # It is that of another app with the default name.
        next_time = _next_time(cron.read(schedule.cron, schedule.timezone), schedule.request.get("cron_job"))
        try:
            claim = replace(factory.claim(_thread_for(schedule)), queues=True)
            actor = Actor(**schedule.request["actor"])
            schedules.fire(schedule, next_time, *factory.as_sent_by(actor, claim, _request_for(factory, schedule)))
            fired.append(claim.thread_id)
        except (ValueError, TypeError, PermissionError, ThreadBusy, UnknownThread) as error:
            _log.warning("The schedule %r could not start its run: %s", schedule.name, error)
            schedules.skip(factory.database, schedule, next_time, str(error))
    return fired


def remove(database: Database, name: str, app: str | None, tenant: str | None, actor: Actor) -> None:
    visible = [one for one in schedules.every(database, actor.tenant) if tenant in (None, one.tenant)]
    known = [one for one in visible if app in (None, one.app)]
    named = [one for one in known if one.name == name]
    named = [one for one in named if not one.tenant] or named  # With no tenant given, one that has none comes first.
    if not named:
        hint = suggestion(name, (one.name for one in known))
        raise UnknownSchedule(f"There is no schedule {name!r} in {database.location}. {hint}")
    if len(named) > 1:
        raise ValueError(f"Several apps or tenants have a schedule {name!r}. Name the app, or the tenant.")
    principals.require(actor, named[0].request["role"], f"Removing the schedule {name!r}")
    schedules.remove(database, named[0], actor)


def as_schedule(record: ScheduleRecord) -> Schedule:
    given = {name: record.request[name] for name in ("input", "overlap", "thread_id", "variables", "role", "labels")}
    return Schedule(
        name=record.name,
        app=record.app,
        tenant=record.tenant or None,
        by=Actor(**record.request["actor"]).shown,
        cron=record.cron,
        timezone=record.timezone,
        next_at=NEVER if record.due_at == schedules.NEVER else datetime.fromtimestamp(record.due_at, UTC),
        last_at=None if record.last_at is None else datetime.fromtimestamp(record.last_at, UTC),
        last_thread_id=record.last_thread_id,
        skipped=record.skipped,
        **given,
    )


def cron_jobs(database: Database, tenant: str | None) -> list[tuple[Schedule, dict[str, Any]]]:
    found = [record for record in schedules.every(database, tenant) if "cron_job" in record.request]
    return [(as_schedule(record), record.request["cron_job"]) for record in found]


def _next_time(times: cron.Cron, cron_job: dict[str, Any] | None) -> schedules.NextTime:
    def next_time(after: float) -> float:
        due_at = times.next_after(after)
        if cron_job is not None and not (cron_job["enabled"] and due_at <= (cron_job["ends_at"] or due_at)):
            return schedules.NEVER
        return due_at

    return next_time


def _checked_thread(factory: "ExecutionFactory", thread_id: str, actor: Actor) -> str:
    if not 0 < len(thread_id) <= MAX_ID_LENGTH:
        raise ValueError(f"A thread id has 1 to {MAX_ID_LENGTH} characters, and this one has {len(thread_id)}.")
    try:
        run = records.get(factory.database, thread_id)
    except UnknownThread:
        return thread_id
    if not actor.may_see(run.tenant):
        raise records.unknown(factory.database, thread_id)
    if run.name not in ("", factory.name):
        raise ValueError(f"Thread {thread_id!r} belongs to {run.name!r}, not to {factory.name!r}. Choose another.")
    return thread_id


def _thread_for(schedule: ScheduleRecord) -> str:
    if schedule.request["thread_id"] is not None:
        return str(schedule.request["thread_id"])
    due = datetime.fromtimestamp(schedule.due_at, UTC)
    return f"{schedule.name}-{due:%Y%m%dT%H%MZ}-{digest(schedule.app, schedule.tenant).hex()[:12]}"


def _request_for(factory: "ExecutionFactory", schedule: ScheduleRecord) -> Request:
    given = schedule.request
    request_id = digest("schedule", schedule.name, schedule.due_at).hex()
    settings = given.get("cron_job", {}).get("settings")
    if settings is not None:
        request_id = str(uuid.UUID(request_id))
    interrupts = settings is not None and settings["multitask_strategy"] == IfBusy.INTERRUPT
    return Request(
        input=factory.graph_input(given["input"]),
        variables=given["variables"],
        role=given["role"],
        id=request_id,
        fingerprint=request_id,
        labels=given["labels"],
        at=When(0, is_from_now=True),
        if_busy=IfBusy.INTERRUPT if interrupts else IfBusy.ENQUEUE,
        submission=settings,
    )
