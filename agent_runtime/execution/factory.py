"""The ways in which an execution starts: a new turn, a resume, a worker's job, a replay."""

import hashlib
import threading
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Any, TypedDict, Unpack

from agent_runtime.checkpointers.codec.packer import dump
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import UnknownThread
from agent_runtime.checkpointers.runs import claims, recordings, records
from agent_runtime.checkpointers.runs.claims import Claim, Request
from agent_runtime.checkpointers.runs.lease import Lease, Turn
from agent_runtime.context import tracing
from agent_runtime.context.control import Control
from agent_runtime.context.program import Program
from agent_runtime.events import Event
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.nesting import Nesting
from agent_runtime.journal import branch_inputs
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.registry.compat import user_threads
from agent_runtime.registry.context import active_journal
from agent_runtime.registry.definition.roles import role_name
from agent_runtime.run import Run, thread_of

DUE = ("queued", "crashed")  # What a worker takes.


class Options(TypedDict, total=False):
    """`thread_id`: left out, a new thread. `variables` and `role`: left out, those that the thread has.
    `request_id`: a repeat of it is the same run, not a new turn."""

    thread_id: str | None
    variables: Mapping[str, Any] | None
    role: str | int | None
    request_id: str | None


@dataclass(frozen=True, slots=True)
class Start:
    """Nothing is claimed until the execution runs."""

    execution: Execution
    nesting: Nesting | None = None

    def passed_up(self, event: Event) -> Event:
        if self.nesting is not None and event.run is not None:
            self.nesting.pass_up(event.run)
        return event


@dataclass(frozen=True, slots=True)
class ExecutionFactory:
    """For one agent or workflow, as it is at this moment."""

    database: Database
    name: str
    lease_seconds: float
    role: str
    program: Program
    graph_input: Callable[[Any], Any]

    def begin(self, input: Any, **options: Unpack[Options]) -> Start:
        claim, request, nesting = self._request(input, **options)

        def take_lease(control: Control) -> Lease | None:
            return nesting.take_lease(claim, request, control) if nesting else claims.begin_turn(claim, request)

        return Start(Execution(self.program, claim, take_lease), nesting)

    def resume(self, thread_id: str, *, only: tuple[str, ...] = ()) -> Start:
        claim = self._claim_to_resume(thread_id)
        return Start(Execution(self.program, claim, lambda _: claims.resume(claim, only=only)))

    def begin_or_resume(self, input: Any, options: Options) -> Start:
        return self.resume(_thread_to_resume(options)) if input is None else self.begin(input, **options)

    def queue(self, input: Any, options: Options) -> str:
        """Commits at once, and returns the thread's id."""
        if input is None:
            claim = self._claim_to_resume(_thread_to_resume(options))
            claims.resume(replace(claim, queues=True))
        else:
            claim, request, _ = self._request(input, **options)
            # With an id, a commit that is repeated because its acknowledgement was lost cannot add a second turn.
            request_id = uuid.uuid4().hex if request.id is None else request.id
            request = replace(request, id=request_id, parent=None, trace=tracing.current())
            claims.begin_turn(replace(claim, queues=True), request)
        return claim.thread_id

    def job(self, thread_id: str, drain: threading.Event) -> Execution:
        claim = self._claim_to_resume(thread_id)
        return Execution(self.program, claim, lambda _: claims.resume(claim, only=DUE, as_worker=True), drain=drain)

    def replay(self, source: Run, thread_id: str | None) -> list[Start]:
        """One for each turn."""
        recording = recordings.make(source._database, source._record)
        if not recording.turns or recording.turns[0].input is None:
            raise ValueError(
                f"Thread {source.thread_id!r} began without a journal, so there is nothing to replay it from."
            )
        claim = self._claim(uuid.uuid4().hex[:16] if thread_id is None else thread_id)

        def start(turn: Turn) -> Start:
            replay = (recording.thread_id, recording.outcomes) if turn is recording.turns[0] else None
            request = Request(turn.input, turn.variables, turn.role, None, _hash(turn.input), replay=replay)
            return Start(Execution(self.program, claim, lambda _: claims.begin_turn(claim, request)))

        with suppress(UnknownThread):
            if (begun := records.get(self.database, claim.thread_id)).replay_of == source.thread_id:
                return [self.resume(claim.thread_id), *map(start, recording.turns[begun.turn :])]
        return [start(turn) for turn in recording.turns]

    def _request(
        self,
        input: Any,
        *,
        thread_id: str | None = None,
        variables: Mapping[str, Any] | None = None,
        role: str | int | None = None,
        request_id: str | None = None,
    ) -> tuple[Claim, Request, Nesting | None]:
        if input is None:
            raise TypeError("A run needs an input. To carry a thread on, use resume(thread_id).")
        if variables is not None and not isinstance(variables, Mapping):
            raise TypeError(f"variables must be a dict, not {type(variables).__name__}.")
        thread_id = None if thread_id is None else thread_of(thread_id)
        graph_input = self.graph_input(input)
        fingerprint = _hash([input, sorted(variables.items(), key=lambda pair: str(pair[0]))] if variables else input)
        context = user_threads.context_of_run() or copy_context()
        nesting = context.run(self._nesting, input, thread_id, variables)
        if nesting is not None and request_id is None:
            request_id = fingerprint = nesting.key
            thread_id = nesting.key if thread_id is None else thread_id
        if thread_id is None:
            thread_id = uuid.uuid4().hex[:16] if request_id is None else _hash([self.name, str(request_id)])[:24]
        claim = self._claim(thread_id)
        request = Request(
            input=graph_input,
            variables=None if variables is None else dict(variables),
            role=None if role is None else role_name(role),
            id=None if request_id is None else str(request_id),
            fingerprint=fingerprint,
            parent=nesting.parent_thread if nesting else None,
        )
        return claim, request, nesting

    def _nesting(self, input: Any, thread_id: str | None, variables: Mapping[str, Any] | None) -> Nesting | None:
        parent = active_journal.get()
        if not isinstance(parent, RunJournal):
            return None
        prompt = self.program.prompt_hash
        given = branch_inputs.fingerprint([variables or {}, prompt if self.program.is_made_in_a_run else ""])
        return Nesting(parent, self.name, _hash([_hash(input), thread_id]), (given.hex(), prompt), repr(input)[:500])

    def _claim_to_resume(self, thread_id: str) -> Claim:
        if isinstance(parent := active_journal.get(), RunJournal):
            parent.before_other_run(self.name)
        return self._claim(thread_id)

    def _claim(self, thread_id: str) -> Claim:
        nodes, traits = self.program.graph.nodes, self.program.traits
        return Claim(self.database, thread_of(thread_id), self.name, self.lease_seconds, self.role, nodes, traits)


def _thread_to_resume(options: Options) -> str:
    thread_id = options.get("thread_id")
    if thread_id is None or any(value is not None for name, value in options.items() if name != "thread_id"):
        raise TypeError("With None as input, a thread is resumed. That takes thread_id, and no other option.")
    return thread_id


def _hash(value: Any) -> str:
    return hashlib.blake2b(dump(value), digest_size=16).hexdigest()
