"""An execution that nobody is calling: it learns from the database what was asked, and tells it what happens."""

import threading
import uuid
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

from langchain_core.runnables.config import patch_config

from agent_runtime.checkpointers.codec.unpacker import Unpacker
from agent_runtime.checkpointers.graph import checkpoints
from agent_runtime.checkpointers.runs import submissions, thread_details
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.records import RunRecord
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.checkpointers.runs.submissions import Submission
from agent_runtime.compat.running_task import INTERRUPT, NULL_TASK_ID
from agent_runtime.context import tracing
from agent_runtime.context.program import Access, Program
from agent_runtime.execution import reviews, tool_finding
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.progress import Emit, Progress
from agent_runtime.interface import outcomes, requests
from agent_runtime.interface.chunks import CallersStream
from agent_runtime.interface.outbox import BEGIN, END, FOR_API, Item, outbox_of
from agent_runtime.interface.settings import Settings, as_command
from agent_runtime.interface.submitted_driver import SubmittedDriver, item_of, stream_for
from agent_runtime.registry.calling.drivers import BLOCKING, Driver, run_blocking


@dataclass(frozen=True, slots=True)
class _Asked:
    submission: Submission
    settings: Settings  # Without a command or a checkpoint that an earlier attempt has acted on.
    is_edited: bool


class SubmittedExecution(Execution):
    _asked: _Asked | None = None
    _stream: CallersStream | None = None

    async def run(self, driver: Driver, emit: Emit | None) -> RunRecord:
        self._opened = ExitStack()
        self._numbers, self._sending = count(), threading.Lock()
        self._tells_other_processes = emit is not None and self._hands_back
        if emit is not None and self._tells_other_processes:
            emit = partial(self._also_to_other_processes, emit)
        record = None
        try:
            record = await super().run(driver, emit)
            return record
        finally:
            await self._end_stream(driver, record)
            if self.program.make_anew is not None:
                await driver.call(self._opened.close)

    async def _advance(self, lease: Lease, driver: Driver, emit: Emit | None, span: tracing.RunSpan) -> None:
        self._asked = asked = await self._off_loop(driver, _asked_of, lease)
        if asked is not None:
            self._send(Item(BEGIN, (), {"run_id": asked.submission.id, "attempt": asked.submission.attempts}))
            self.program = self._with_settings(self.program, asked)
        make_anew = self.program.make_anew
        if make_anew is not None:
            context, user = (asked.settings.context, asked.settings.user) if asked else (self.program.context, None)
            config = patch_config(self.program.config, configurable={"thread_id": self.thread_id})
            opening = make_anew(Access("threads.create_run", config, context, user, lease.tenant))
            made = (await driver.call(partial(self._opened.enter_context, opening))).result()
            self.program = replace(made, config=self.program.config, context=self.program.context, make_anew=make_anew)
            if asked is not None:
                self.program = self._with_settings(self.program, asked)
        if asked is not None:
            self._follow(asked)
        await super()._advance(lease, driver, emit, span)

    def _with_settings(self, program: Program, asked: _Asked) -> Program:
        """What a caller in this process has given stands over them."""
        settings, submission = asked.settings, asked.submission
        config = settings.config_for(self.thread_id, submission.id)
        where = {**config["configurable"], **(settings.checkpoint or {}), **program.config["configurable"]}
        program = replace(program, config={**config, **program.config, "configurable": where})
        if settings.webhook:
            route = outcomes.webhook_route(self.database, self._claim.name, submission.id)
            program = replace(program, routes=[*program.routes, route])
        return program

    def _follow(self, asked: _Asked) -> None:
        program, settings = self.program, asked.settings
        if program.context is None and program.find_context is None:
            program = replace(program, context=settings.context_for(program.graph))
        if asked.is_edited:
            program = _with_reviews_as_approvals(program)
        self.program = program
        self._stream = stream = stream_for(settings, program.graph)
        command = as_command(settings.command) if settings.command else None
        self._make_driver = partial(SubmittedDriver, settings=settings, stream=stream, command=command, send=self._send)

    def _release(self, *args: Any, **details: Any) -> bool:
        """Whoever reads that a run has ended must have been given its last tokens."""
        if self._tells_other_processes or self._asked is not None:
            run_blocking(BLOCKING.wait([outbox_of(self.database).flush(self.thread_id)]))
        return super()._release(*args, **details)

    async def _end_stream(self, driver: Driver, record: RunRecord | None) -> None:
        if self._ended is None:
            return
        if self._tells_other_processes:
            self._send_event("waiting" if self._ended is RunStatus.WAITING else "done")
        if self._asked is not None and self._ended is not RunStatus.QUEUED:
            self._send(Item(END, (), {"values": self._last_values(self._asked, record), "error": self._error()}))
        await driver.wait([outbox_of(self.database).flush(self.thread_id)])

    def _last_values(self, asked: _Asked, record: RunRecord | None) -> Any:
        """Sends the chunks that were held until the run had stored what it waits for."""
        if self._stream is None:
            return None
        waits: dict[str, Any] = {}
        for chunk in self._stream.rest(
            requests.of_calls(record) if record and self._ended is RunStatus.WAITING else ()
        ):
            namespace, mode, data = chunk
            if mode == "updates" and not namespace and isinstance(data, dict):
                waits |= {one.id: one for one in data.get(INTERRUPT, ())}
            if (item := item_of(chunk, asked.settings)) is not None:
                self._send(item)
        state = self._stream.state
        if waits:
            return {**(state if isinstance(state, dict) else {}), INTERRUPT: list(waits.values())}
        return state

    def _error(self) -> dict[str, Any] | None:
        if self._ended is None or not outcomes.is_an_error(self._ended, self._reason):
            return None
        kind = type(self.error).__name__
        return {"error": kind, "message": (self._reason or "").removeprefix(f"{kind}: ")}

    def _send(self, item: Item) -> None:
        assert self._asked is not None
        submission = self._asked.submission
        with self._sending:
            numbered = item._replace(attempt=submission.attempts, number=next(self._numbers))
            outbox_of(self.database).put(self.thread_id, submission.id, numbered)

    def _send_event(self, kind: str, **about: Any) -> None:
        submission = self._asked.submission.id if self._asked else None  # So that they share its rows.
        outbox_of(self.database).put(self.thread_id, submission, Item(FOR_API, (), {"kind": kind, **about}))

    def _also_to_other_processes(self, emit: Emit, progress: Progress) -> None:
        emit(progress)
        about = {"text": progress.text, "data": progress.data, "agent": progress.agent, "reply_id": progress.reply_id}
        self._send_event(progress.kind, **about)


def _asked_of(lease: Lease) -> _Asked | None:
    """None for a thread that has never been run through the server API."""
    thread = thread_details.get(lease.database, lease.thread_id)
    if thread is None or thread.settings is None:
        return None
    submission = submissions.newest_begun(lease.database, lease.thread_id)
    if submission is None or submission.ending is not None:
        earlier = Settings(**(submission.settings if submission else thread.settings))
        is_same_turn = submission is not None and submission.turn == lease.turn
        submission = _carry_on(lease, earlier.carried_on(is_same_turn=is_same_turn))
    settings = Settings(**submission.settings)
    if (settings.command or settings.checkpoint) and _has_been_acted_on(lease, submission):
        settings = replace(settings, command=None, checkpoint=None)
    return _Asked(submission, settings, thread.is_edited)


def _carry_on(lease: Lease, settings: Settings) -> Submission:
    """A submission of its own, for a run that something else has set going."""
    database, id = lease.database, str(uuid.uuid4())

    def work(connection: Any, key: int, _: None) -> None:
        submissions.remove(connection, key, id)  # This transaction may be a repeat.
        submissions.add_to(
            connection, database, key, lease.tenant, id, settings.as_data(), turn=lease.turn, events_so_far=1
        )

    lease.write(lambda packer: None, work)
    added = submissions.get(database, lease.thread_id, id)
    assert added is not None
    return added


def _has_been_acted_on(lease: Lease, submission: Submission) -> bool:
    """By an attempt that crashed or was handed back. An update must not be made twice, nor a branch begun again."""
    if submission.has_input:
        return lease.applied_turn == lease.turn
    head = checkpoints.header(lease.database, lease.thread_id, "")
    saved = head and checkpoints.read(lease.database, head, Unpacker(lenient=True))
    now = [head and head.id, sum(task_id == NULL_TASK_ID for task_id, *_ in saved.writes) if saved else 0]
    if submission.start is None:
        lease.write(
            lambda packer: None, lambda connection, key, _: submissions.note_start(connection, key, submission.id, now)
        )
    return submission.start not in (None, now)


def _with_reviews_as_approvals(program: Program) -> Program:
    """An edit of the state can lead round the node in which middleware asks a person. It cannot lead round a call."""
    reviewed = reviews.reviewed_tools(tool_finding.middleware_in(program.graph))
    policies = {name: {**program.policies.get(name, {}), "approval": True} for name in reviewed}
    return replace(program, policies={**program.policies, **policies})
