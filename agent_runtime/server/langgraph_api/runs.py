"""Runs: one request on a thread each. Whatever is accepted is queued, and its stream is read from the database."""

import json
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal, get_args

from fastapi import Body, Header, Query
from starlette.responses import Response

from agent_runtime import ThreadBusy, UnknownThread
from agent_runtime.checkpointers.runs import submissions
from agent_runtime.checkpointers.runs.submissions import Submission
from agent_runtime.interface import submitting
from agent_runtime.interface.outcomes import as_run, status_of
from agent_runtime.runner import factory_of
from agent_runtime.server.langgraph_api import assistants, checks, routing, shapes, streams, threads
from agent_runtime.server.langgraph_api.routing import Api, TheApi, ThreadId, reply
from agent_runtime.server.replies import Refused

routes = routing.router()

Action = Literal["interrupt", "rollback"]
Several = Annotated[list[str], Query()]
LastEventId = Annotated[str | None, Header()]


def submit(api: Api, thread_id: str | None, body: shapes.NewRun) -> Submission:
    """With no thread, it gets one of its own."""
    (accepted,) = _submit_all(api, [(thread_id, body)])
    return accepted


def _submit_all(api: Api, requests: list[tuple[str | None, shapes.NewRun]]) -> list[Submission]:
    """All of them are accepted, or none. The rollbacks that they ask for come first, and are not undone."""
    api.require("operator", "Starting a run")
    accepting = [_checked(api, thread_id, body) for thread_id, body in requests]
    for thread_id, body in requests:
        if thread_id is not None and body.multitask_strategy == "rollback":
            _roll_back_unfinished(api, thread_id)
    accepted = api.database.atomically(lambda connection: [accept() for accept in accepting])
    api.host.wake()
    return accepted


def _checked(api: Api, named: str | None, body: shapes.NewRun) -> Callable[[], Submission]:
    if named is not None and body.on_completion == "delete":
        raise ValueError("on_completion: delete is supported only for a run that names no thread.")
    if body.command is not None:
        if body.input:
            raise ValueError("Give a run an input or a command, not both.")
        body.input = None  # Front ends send an empty one.
    if body.input is None and body.after_seconds:
        raise ValueError("after_seconds is supported only for a run that has an input.")
    thread_id, run_id = named or str(uuid.uuid4()), str(uuid.uuid4())
    is_temporary = named is None and body.on_completion != "keep"
    settings = checks.settings_for(api, assistants.find(api, body.assistant_id), body, is_temporary=is_temporary)
    command = checks.command_of(api, settings.graph_id, body.command)
    settings = replace(settings, command=command, checkpoint=checks.start_of(thread_id, body))
    factory = factory_of(api.app(settings.graph_id))

    def check_owner() -> None:
        owner = api.steered(thread_id, "Starting a run on it").app
        if owner not in (None, factory.name):
            raise Refused(409, f"Thread {thread_id!r} belongs to {owner!r}, and cannot be run by another graph.")

    if body.multitask_strategy == "rollback" and _unfinished(api, thread_id):
        check_owner()
        submitting.check_before_rollback(factory, thread_id, body.input, settings, api.caller, body.after_seconds)

    def accept() -> Submission:
        if named is None or body.if_not_exists == "create":
            threads.create(api, thread_id, body.metadata)
        check_owner()
        if body.input is None:
            submitting.submit_without_input(
                factory, thread_id, run_id, settings, api.caller, is_strict=body.strict_resume
            )
        else:
            submitting.submit_input(factory, thread_id, run_id, body.input, settings, api.caller, body.after_seconds)
        return _find(api, thread_id, run_id)

    return accept


def _find(api: Api, thread_id: str, run_id: str) -> Submission:
    found = submissions.get(api.database, thread_id, run_id)
    if found is None:
        raise Refused(404, f"Thread {thread_id!r} has no run {run_id!r:.80}.")
    return found


def _seen(api: Api, thread_id: str, run_id: str) -> Submission:
    api.thread(thread_id)
    return _find(api, thread_id, run_id)


def _created(submission: Submission) -> Response:
    return reply(as_run(submission), {"Content-Location": streams.path_of(submission)})


def _if_left(api: Api, submission: Submission, *, cancels: bool) -> Callable[[], None] | None:
    def cancel() -> None:
        with suppress(UnknownThread):
            submitting.cancel(api.database, submission.thread_id, submission.id, api.caller)

    return cancel if cancels else None


def _streamed(api: Api, thread_id: str | None, body: shapes.NewRun) -> Response:
    accepted = submit(api, thread_id, body)
    if_left = _if_left(api, accepted, cancels=body.on_disconnect == "cancel")
    return streams.events_reply(api, accepted, body.stream_mode, None, if_left)


def _awaited(api: Api, thread_id: str | None, body: shapes.NewRun) -> Response:
    accepted = submit(api, thread_id, body)
    return streams.result_reply(api, accepted, _if_left(api, accepted, cancels=body.on_disconnect == "cancel"))


@routes.post("/runs")
def create_run_alone(body: shapes.NewRun, api: TheApi) -> Response:
    return _created(submit(api, None, body))


@routes.post("/runs/stream")
def stream_run_alone(body: shapes.NewRun, api: TheApi) -> Response:
    return _streamed(api, None, body)


@routes.post("/runs/wait")
def wait_for_run_alone(body: shapes.NewRun, api: TheApi) -> Response:
    return _awaited(api, None, body)


@routes.post("/runs/batch")
def create_runs(body: Annotated[list[shapes.RunOfBatch], Body(max_length=100)], api: TheApi) -> Response:
    return reply(list(map(as_run, _submit_all(api, [(one.thread_id, one) for one in body]))))


@routes.post("/threads/{thread_id}/runs")
def create_run(thread_id: ThreadId, body: shapes.NewRun, api: TheApi) -> Response:
    return _created(submit(api, thread_id, body))


@routes.post("/threads/{thread_id}/runs/stream")
def stream_run(thread_id: ThreadId, body: shapes.NewRun, api: TheApi) -> Response:
    return _streamed(api, thread_id, body)


@routes.post("/threads/{thread_id}/runs/wait")
def wait_for_run(thread_id: ThreadId, body: shapes.NewRun, api: TheApi) -> Response:
    return _awaited(api, thread_id, body)


@routes.get("/threads/{thread_id}/runs")
def list_runs_of_thread(
    thread_id: ThreadId,
    api: TheApi,
    limit: shapes.Limit = 10,
    offset: shapes.Offset = 0,
    status: shapes.RunStatus | None = None,
    select: Several = [],  # noqa: B006
) -> Response:
    api.thread(thread_id)
    found = (one for one in submissions.of_thread(api.database, thread_id) if status in (None, status_of(one)))
    some, headers = routing.page_of(found, shapes.Page(limit=limit, offset=offset))
    return reply([routing.selected(as_run(one), _names_in(select)) for one in some], headers)


@routes.get("/threads/{thread_id}/runs/{run_id}")
def get_run_of_thread(thread_id: ThreadId, run_id: str, api: TheApi) -> Response:
    return reply(as_run(_seen(api, thread_id, run_id)))


@routes.delete("/threads/{thread_id}/runs/{run_id}")
def delete_run(thread_id: ThreadId, run_id: str, api: TheApi) -> Response:
    """What it did stays in the thread."""
    thread = api.steered(thread_id, "Deleting a run of it")
    if _find(api, thread_id, run_id).ending is None:
        raise ThreadBusy(f"The run {run_id} has not ended. Cancel it first.")
    api.database.write(lambda connection: submissions.remove(connection, thread.key, run_id))
    return routing.nothing()


@routes.get("/threads/{thread_id}/runs/{run_id}/join")
def join_run(thread_id: ThreadId, run_id: str, api: TheApi, cancel_on_disconnect: bool = False) -> Response:
    return streams.result_reply(api, *_joined(api, thread_id, run_id, cancels=cancel_on_disconnect))


@routes.get("/threads/{thread_id}/runs/{run_id}/stream")
def join_runs_stream(
    thread_id: ThreadId,
    run_id: str,
    api: TheApi,
    stream_mode: Several = [],  # noqa: B006
    cancel_on_disconnect: bool = False,
    last_event_id: LastEventId = None,
) -> Response:
    submission, if_left = _joined(api, thread_id, run_id, cancels=cancel_on_disconnect)
    its_own = submission.settings["stream_mode"]
    modes = _names_in(stream_mode) or its_own
    for mode in set(modes) - set(its_own):
        raise ValueError(f"stream_mode: this run has no {mode!r:.80}. It was made with: {', '.join(its_own)}.")
    after = streams.position_in(last_event_id if last_event_id not in ("-", "-1") else None)
    return streams.events_reply(api, submission, modes, after, if_left)


def _joined(api: Api, thread_id: str, run_id: str, *, cancels: bool) -> tuple[Submission, Callable[[], None] | None]:
    if cancels:
        api.steered(thread_id, "Cancelling it")
    submission = _seen(api, thread_id, run_id)
    return submission, _if_left(api, submission, cancels=cancels)


@routes.get("/threads/{thread_id}/stream")
def join_threads_stream(
    thread_id: ThreadId,
    api: TheApi,
    stream_mode: Several = [],  # noqa: B006
    last_event_id: LastEventId = None,
) -> Response:
    api.thread(thread_id)
    modes = _names_in(stream_mode) or ["run_modes"]
    for mode in set(modes) - set(get_args(shapes.ThreadStreamMode)):
        raise ValueError(f"stream_mode: {mode!r:.80} is not one of {', '.join(get_args(shapes.ThreadStreamMode))}.")
    return streams.thread_reply(api, thread_id, modes, streams.position_in(last_event_id))


@routes.post("/threads/{thread_id}/runs/{run_id}/cancel")
def cancel_run_of_thread(
    thread_id: ThreadId, run_id: str, api: TheApi, wait: bool = False, action: Action = "interrupt"
) -> Response:
    api.steered(thread_id, "Cancelling it")
    submission = _find(api, thread_id, run_id)
    _cancel(api, submission, action)
    if wait and action == "interrupt":
        return streams.result_reply(api, submission, None, is_empty=True)
    return routing.nothing()


@routes.post("/runs/cancel")
def cancel_runs(body: shapes.Cancel, api: TheApi, action: Action = "interrupt") -> Response:
    api.require("operator", "Cancelling runs")
    if (body.status is None) == (body.run_ids is None) or (body.run_ids is not None and body.thread_id is None):
        raise ValueError("Say which runs to cancel: by thread_id and run_ids, or by status.")
    thread_ids = [body.thread_id] if body.thread_id else _unfinished_threads(api)
    found = []
    for thread_id in thread_ids:
        api.steered(thread_id, "Cancelling it")
        found += [_find(api, thread_id, run_id) for run_id in body.run_ids or ()]
        found += [one for one in _unfinished(api, thread_id) if body.status in ("all", status_of(one))]
    for submission in sorted(found, key=lambda one: -one.created_at):  # Or the end of one would start the next.
        _cancel(api, submission, action)
    return routing.nothing()


def _unfinished_threads(api: Api) -> list[str]:
    found = (threads.matching(api, shapes.ThreadFilter(status=status)) for status in ("busy", "interrupted"))
    return [one.thread_id for some in found for one in some if _unfinished(api, one.thread_id)]


def _unfinished(api: Api, thread_id: str) -> list[Submission]:
    """Newest first."""
    return [one for one in submissions.of_thread(api.database, thread_id) if one.ending is None]


def _roll_back_unfinished(api: Api, thread_id: str) -> None:
    unfinished = _unfinished(api, thread_id)
    if not unfinished:
        return
    api.steered(thread_id, "Rolling it back")
    if len(unfinished) > 1 or unfinished[0].turn is None:
        raise ThreadBusy(f"Thread {thread_id!r} has runs that are enqueued. Cancel those before you roll it back.")
    _cancel(api, unfinished[0], "rollback")


def _cancel(api: Api, submission: Submission, action: Action) -> None:
    thread_id, run_id = submission.thread_id, submission.id
    if action == "rollback" and submission.ending is not None:
        raise ThreadBusy(f"The run {run_id} has ended, so it cannot be rolled back.")
    submitting.cancel(api.database, thread_id, run_id, api.caller, to_roll_back=action == "rollback", ends_waits=True)
    api.host.wake()
    if action == "interrupt":
        return
    deadline = time.monotonic() + threads.STOP_SECONDS
    while _find(api, thread_id, run_id).ending is None:
        if time.monotonic() > deadline:
            raise ThreadBusy(f"The run {run_id} is cancelled, but has not stopped yet, so it was not rolled back.")
        time.sleep(0.05)
    submitting.roll_back(api.database, thread_id, run_id, api.caller)


def _names_in(values: list[str]) -> list[str]:
    """Python's client repeats a parameter, and JavaScript's may send a list as JSON."""
    if len(values) == 1 and values[0].startswith("["):
        return list(map(str, json.loads(values[0])))
    return [name for value in values for name in value.split(",") if name]
