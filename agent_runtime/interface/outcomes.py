"""A submission as clients of LangGraph's server API are shown it, and the webhook that tells them of its end."""

import time
from datetime import UTC, datetime
from functools import partial
from typing import Any

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.runs import chunks, submissions
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.notices import Recipient
from agent_runtime.checkpointers.runs.states import AT_A_BREAKPOINT, CANCELLED, RunStatus
from agent_runtime.checkpointers.runs.submissions import Submission
from agent_runtime.compat.running_task import INTERRUPT
from agent_runtime.interface import requests
from agent_runtime.interface.outbox import END, items_in
from agent_runtime.interface.wire import as_json
from agent_runtime.notices import webhook
from agent_runtime.notices.recipients import Route
from agent_runtime.run import get_run, stored
from agent_runtime.values import Notice

LAST_WORDS_SECONDS = 3.0  # A runner writes the end of its stream just after the end of its run.

_KWARGS = "config context command checkpoint stream_mode stream_subgraphs interrupt_before interrupt_after"


def status_of(submission: Submission) -> str:
    if submission.ending is None:
        return "running" if submission.attempts else "pending"
    if submission.ending is RunStatus.COMPLETED:
        return "success"
    return "error" if is_an_error(submission.ending, submission.reason) else "interrupted"


def is_an_error(ending: RunStatus, reason: str | None) -> bool:
    """A run that is stopped by its limit of steps has failed, as LangGraph sees it."""
    return ending is RunStatus.FAILED or reason not in (None, CANCELLED, AT_A_BREAKPOINT)


def as_run(submission: Submission) -> dict[str, Any]:
    settings = submission.settings
    return {
        "run_id": submission.id,
        "thread_id": submission.thread_id,
        "assistant_id": settings["assistant_id"],
        "created_at": as_time(submission.created_at),
        "updated_at": as_time(submission.updated_at),
        "status": status_of(submission),
        "metadata": settings["metadata"],
        "multitask_strategy": settings["multitask_strategy"],
        "kwargs": {name: settings[name] for name in _KWARGS.split()},
        "cancel_reason": CANCELLED if submission.reason == CANCELLED else None,
    }


def as_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def ending_from_the_thread(database: Database, submission: Submission) -> dict[str, Any]:
    """What the end of its stream would have said, as far as the thread still shows it."""
    if not submission.attempts:
        return {"values": None, "error": {"error": "RunCancelled", "message": "It was cancelled before it began."}}
    run = get_run(database, submission.thread_id)
    values, error = run.state, None
    waits = [request.interrupt for request in requests.open_in(stored(run)[1])]
    if waits and submission.ending is RunStatus.WAITING:
        values = {**(values if isinstance(values, dict) else {}), INTERRUPT: waits}
    if status_of(submission) == "error":
        error = {"error": "RunFailed", "message": submission.reason}
    return {"values": values, "error": error}


def webhook_route(database: Database, app: str, submission_id: str | None = None) -> Route:
    """All of an app's submissions share one recipient, and a notice has the id of its submission."""
    recipient = Recipient(digest(app, "a run's webhook").hex(), "a run's webhook", False, submission_id)
    return Route(recipient, partial(_send, database))


def _send(database: Database, notice: Notice) -> None:
    submission = submissions.get(database, notice.thread_id, notice.id)
    if submission is None:  # It has been deleted.
        return
    body = as_run(submission) | _ending_of(database, submission)
    headers = {"content-type": "application/json", "webhook-id": notice.id}
    webhook.post(submission.settings["webhook"], as_json(body), headers)


def _ending_of(database: Database, submission: Submission) -> dict[str, Any]:
    deadline = time.monotonic() + LAST_WORDS_SECONDS
    while rows := chunks.newest(database, submission.thread_id, submission.id, 1):
        last = items_in(rows[0])[-1]
        if last.mode == END:
            return dict(last.data)
        if time.monotonic() > deadline:
            break
        time.sleep(0.05)
    return ending_from_the_thread(database, submission)
