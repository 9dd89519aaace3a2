"""What `stream` yields, and what `Runs.events` reads back."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs import calls, records, timeline
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import CallState, RunStatus
from agent_runtime.execution.progress import Progress
from agent_runtime.run import Run, as_call, as_run
from agent_runtime.values import Call

Kind = Literal[
    "queued", "started", "token", "custom", "tool_started", "tool_finished", "waiting", "crashed", "forked", "done"
]

_PAGE = 500
_KINDS: dict[str, Kind] = {
    RunStatus.QUEUED: "queued",
    RunStatus.RUNNING: "started",
    RunStatus.WAITING: "waiting",
    RunStatus.CRASHED: "crashed",
    "forked": "forked",
}


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened in a run.

    `token` has `text`, and `custom` has the `data` that a node or a tool gave LangGraph's stream writer. If either
    comes from a sub-agent, `agent` is its name. The tokens of one try of a model share a `reply_id`.

    `tool_started` and `tool_finished` have `call`, and come after its commit. `waiting` and
    `done` have `status` and `run`. A stream ends with `done`, or raises.

    One that `Runs.events` reads back has an `id`, and has `run` only if the run still stands as the event left it.
    """

    kind: Kind
    thread_id: str
    text: str = ""
    call: Call | None = None
    run: Run | None = None
    status: str | None = None
    id: int | None = None
    data: Any = None
    agent: str | None = None
    reply_id: str | None = field(default=None, compare=False)


def as_event(thread_id: str, progress: Progress) -> Event:
    call = as_call(progress.call, live=True) if progress.call else None
    assert progress.kind != "chunk"
    return Event(
        progress.kind,
        thread_id,
        text=progress.text,
        call=call,
        data=progress.data,
        agent=progress.agent,
        reply_id=progress.reply_id,
    )


def last_events(run: Run) -> list[Event]:
    done = Event("done", run.thread_id, run=run, status=run.status)
    if run.status == RunStatus.WAITING:
        return [replace(done, kind="waiting"), done]
    return [done]


def stored(database: Database, thread_id: str, after: int, limit: int | None) -> list[Event]:
    found: list[Event] = []
    while size := _page_size(limit, len(found)):
        page = _read_page(database, thread_id, after + len(found), size)
        found += page
        if len(page) < size:
            break
    if not found or found[-1].status:
        record = records.get(database, thread_id)
        if found and record.last_event == found[-1].id:
            found[-1] = replace(found[-1], run=as_run(database, record))
    return found


def _page_size(limit: int | None, already_read: int) -> int:
    if limit is None:
        return _PAGE
    return min(_PAGE, limit - already_read)


def _read_page(database: Database, thread_id: str, after: int, size: int) -> list[Event]:
    rows = timeline.after(database, thread_id, after, size)
    call_ids = tuple({row.call for row in rows if row.call})
    by_id: dict[str, CallRecord] = {}
    with database.about(thread_id):
        if call_ids:
            by_id = {call.id: call for call in calls.of_thread(database, rows[0].thread, id=call_ids)}
    if len(by_id) < len(call_ids):  # The thread was deleted between the two reads.
        raise records.unknown(database, thread_id)
    page = []
    for row in rows:
        if row.call:
            page.append(_of_call(thread_id, row, by_id[row.call]))
        else:
            page.append(_of_run(thread_id, row))
    return page


def _of_run(thread_id: str, row: Any) -> Event:
    kind = _KINDS.get(row.status, "done")
    if kind in ("waiting", "done"):
        return Event(kind, thread_id, status=row.status, id=row.number)
    return Event(kind, thread_id, id=row.number)


def _of_call(thread_id: str, row: Any, call: CallRecord) -> Event:
    """The journal keeps only a call's latest outcome, so the event of an earlier one goes without."""
    then = replace(call, state=CallState(row.status), attempts=row.attempt)
    if then.state is CallState.RUNNING or _shown(then) != _shown(call):
        then = replace(then, result=None, note=None, finished_at=None)
    kind: Kind = "tool_started" if then.state is CallState.RUNNING else "tool_finished"
    return Event(kind, thread_id, call=as_call(then, live=True), id=row.number)


def _shown(call: CallRecord) -> tuple[str, int]:
    return as_call(call, live=True).status, call.attempts
