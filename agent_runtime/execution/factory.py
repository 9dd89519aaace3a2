"""The ways in which an execution starts: a new turn, a resume, a worker's job, a replay."""

import hashlib
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypedDict, Unpack

from langchain_core.runnables import RunnableConfig

from agent_runtime import principals
from agent_runtime.checkpointers.codec.identity import identity
from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import UnknownThread
from agent_runtime.checkpointers.runs import claims, records
from agent_runtime.checkpointers.runs.actors import Actor
from agent_runtime.checkpointers.runs.claims import Claim, Request
from agent_runtime.checkpointers.runs.enqueued import IfBusy
from agent_runtime.checkpointers.runs.lease import Turn
from agent_runtime.checkpointers.runs.recordings import Recording
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.checkpointers.runs.waits import When
from agent_runtime.context import tracing
from agent_runtime.context.program import Program
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.nesting import Nesting
from agent_runtime.finding import checked_labels
from agent_runtime.journal import branch_inputs
from agent_runtime.journal.run_journal import find_journal
from agent_runtime.principals import By, actor_of
from agent_runtime.registry.calling.waits import seconds_of, timestamp_of
from agent_runtime.registry.definition.roles import role_name
from agent_runtime.values import thread_of

DUE = (RunStatus.QUEUED, RunStatus.CRASHED)  # What a worker takes, beside a run whose time has come.


class Options(TypedDict, total=False):
    """`thread_id`: left out, a new thread. `variables` and `role`: left out, those that the thread has.
    `request_id`: a repeat of it is the same run, not a new turn.
    `by`: who asks, as a `Principal` or a name. `labels`: added to those by which the thread can be found."""

    thread_id: str | None
    variables: Mapping[str, Any] | None
    role: str | int | None
    request_id: str | None
    by: By
    labels: Mapping[str, str] | None


class SubmitOptions(Options, total=False):
    """`at`: a time with a zone, or a timedelta from now, before which the turn does not begin.
    `if_busy`: "reject", "enqueue" for a turn after the present one, or "interrupt" to stop the present one."""

    at: datetime | timedelta | None
    if_busy: str


class Given(TypedDict, total=False):
    """LangGraph's `context` and `config`, for this call alone. They are never stored."""

    context: Any
    config: RunnableConfig | None


class RunOptions(Options, Given, total=False):
    """For a run that its caller carries out."""


@dataclass(frozen=True, slots=True)
class ExecutionFactory:
    """For one agent or workflow, as it is at this moment."""

    database: Database
    name: str
    lease_seconds: float
    role: str
    program: Program
    graph_input: Callable[[Any], Any]
    submitted: type[Execution]  # For a run that is carried on from what is stored.

    def given(self, *, context: Any = None, config: RunnableConfig | None = None) -> "ExecutionFactory":
        if config is not None and not isinstance(config, Mapping):
            raise TypeError(f"config must be a dict, not {type(config).__name__}.")
        whole: RunnableConfig = {**(config or {}), "configurable": dict((config or {}).get("configurable") or {})}
        for key in ("thread_id", "checkpoint_id", "checkpoint_ns"):
            if whole["configurable"].pop(key, None):
                raise TypeError(
                    f"config cannot have a {key} here. Name the thread by thread_id, and go back with runs.fork."
                )
        return replace(self, program=self.program_given(whole, context))

    def program_given(self, config: RunnableConfig, context: Any) -> Program:
        return replace(self.program, config=config, context=context)

    def turn(self, input: Any, thread_id: str, by: By, labels: Mapping[str, str] | None) -> tuple[Claim, Request]:
        """For an input that is the graph's own, as LangGraph takes it."""
        if self.program.is_agent:
            input = self.graph_input(input)
        return self.as_sent_by(
            actor_of(by), self.claim(thread_id), Request(input, None, None, None, "", labels=checked_labels(labels))
        )

    def as_sent_by(self, actor: Actor, claim: Claim, request: Request) -> tuple[Claim, Request]:
        """A new thread has the app's role or its starter's, whichever is lower."""
        principals.require(actor, request.role, f"Starting a run as {request.role}")
        roles = principals.roles_of(actor)
        if roles is not None and claim.default_role not in roles:
            claim = replace(claim, default_role=roles[-1])
        return claim, replace(request, actor=actor, tenant=actor.tenant, roles=roles)

    def begin(self, input: Any, **options: Unpack[Options]) -> Execution:
        claim, request, nesting = self._request(input, **options)
        if nesting is None:
            kind = self.submitted if self.program.make_anew else Execution
            return kind(self.program, claim, partial(claims.begin_turn, claim, request))
        return Execution(self.program, claim, partial(nesting.take_lease, claim, request), nesting=nesting)

    def resume(self, thread_id: str, *, only: tuple[RunStatus, ...] = ()) -> Execution:
        claim = self._claim_to_resume(thread_id)
        return self.submitted(self.program, claim, partial(claims.resume, claim, only=only))

    def begin_or_resume(self, input: Any, options: Options) -> Execution:
        if input is None:
            return self.resume(_thread_to_resume(options))
        return self.begin(input, **options)

    def queue(self, input: Any, given: SubmitOptions) -> str:
        """Commits at once, and returns the thread's id."""
        options: Any = dict(given)
        at, if_busy = _when(options.pop("at", None)), _if_busy(options.pop("if_busy", IfBusy.REJECT))
        if input is None:
            if at is not None or if_busy is not IfBusy.REJECT:
                raise TypeError("With None as input, a thread is resumed. That takes neither at nor if_busy.")
            claim = self._claim_to_resume(_thread_to_resume(options))
            claims.resume(replace(claim, queues=True))
        else:
            claim, request, _ = self._request(input, **options)
            if request.id is None:
                # With an id, a commit that is repeated because its acknowledgement was lost cannot add a second turn.
                request = replace(request, id=uuid.uuid4().hex)
            request = replace(request, parent=None, trace=tracing.current(), at=at, if_busy=if_busy)
            claims.begin_turn(replace(claim, queues=True), request)
        return claim.thread_id

    def job(self, thread_id: str, is_drained: Callable[[], bool]) -> Execution:
        claim = self._claim_to_resume(thread_id)
        take_lease = partial(claims.resume, claim, only=DUE, as_worker=True)
        return self.submitted(self.program, claim, take_lease, is_drained=is_drained)

    def replay(self, recording: Recording, thread_id: str | None) -> list[Execution]:
        """One for each turn."""
        if not recording.turns or recording.turns[0].input is None:
            raise ValueError(
                f"Thread {recording.thread_id!r} began without a journal, so there is nothing to replay it from."
            )
        if thread_id is None:
            thread_id = self._new_thread_id(None, None)
        claim = self.claim(thread_id)

        def start(turn: Turn) -> Execution:
            request = Request(turn.input, turn.variables, turn.role, None, _hash(turn.input), tenant=recording.tenant)
            if turn is recording.turns[0]:
                request = replace(request, replay=(recording.thread_id, recording.outcomes))
            return Execution(self.program, claim, partial(claims.begin_turn, claim, request))

        with suppress(UnknownThread):
            begun = records.get(self.database, claim.thread_id)
            if begun.replay_of == recording.thread_id:
                return [self.resume(claim.thread_id), *map(start, recording.turns[begun.turn :])]
        return [start(turn) for turn in recording.turns]

    def rehearse(self, turn: Turn, thread_id: str, tenant: str | None, labels: Mapping[str, str]) -> Execution:
        """A recorded turn, for an evaluation."""
        request = Request(turn.input, turn.variables, turn.role, None, "", labels=dict(labels))
        request = replace(request, actor=turn.actor, tenant=tenant)
        claim = replace(self.claim(thread_id), drops_waits=True)
        return Execution(self.program, claim, partial(claims.begin_turn, claim, request))

    def _request(
        self,
        input: Any,
        *,
        thread_id: str | None = None,
        variables: Mapping[str, Any] | None = None,
        role: str | int | None = None,
        request_id: str | None = None,
        by: By = None,
        labels: Mapping[str, str] | None = None,
    ) -> tuple[Claim, Request, Nesting | None]:
        if input is None:
            raise TypeError("A run needs an input. To carry a thread on, use resume(thread_id).")
        if variables is not None and not isinstance(variables, Mapping):
            raise TypeError(f"variables must be a dict, not {type(variables).__name__}.")
        if thread_id is not None:
            thread_id = thread_of(thread_id)
        actor, labels = actor_of(by), checked_labels(labels)
        graph_input = self.graph_input(input)
        fingerprint = _fingerprint(input, variables)
        nesting = self._nesting(input, thread_id, variables)
        if nesting is not None and request_id is None:
            request_id = fingerprint = nesting.key
            if thread_id is None:
                thread_id = nesting.key
        if thread_id is None:
            thread_id = self._new_thread_id(request_id, actor.tenant)
        claim = self.claim(thread_id)
        request = Request(
            input=graph_input,
            variables=None if variables is None else dict(variables),
            role=None if role is None else role_name(role),
            id=None if request_id is None else str(request_id),
            fingerprint=fingerprint,
            parent=nesting.parent_thread if nesting else None,
            labels=labels,
        )
        claim, request = self.as_sent_by(actor, claim, request)
        if nesting is not None and by is None:
            request = replace(request, actor=nesting.actor)
        if nesting is not None and nesting.tenant is not None:
            request = replace(request, tenant=nesting.tenant)
        return claim, request, nesting

    def _new_thread_id(self, request_id: str | None, tenant: str | None) -> str:
        """A repeat of a request comes to the same thread. Another tenant's request is no repeat."""
        if request_id is None:
            return uuid.uuid4().hex[:16]
        return _hash([self.name, str(request_id), *filter(None, [tenant])])[:24]

    def _nesting(self, input: Any, thread_id: str | None, variables: Mapping[str, Any] | None) -> Nesting | None:
        parent = find_journal()
        if parent is None:
            return None
        prompt = self.program.prompt_hash
        prompt_from_parent = prompt if self.program.is_made_in_a_run else ""
        given = branch_inputs.fingerprint([variables or {}, prompt_from_parent])
        return Nesting(parent, self.name, _hash([_hash(input), thread_id]), (given.hex(), prompt), repr(input)[:500])

    def _claim_to_resume(self, thread_id: str) -> Claim:
        parent = find_journal()
        if parent is not None:
            parent.before_other_run(self.name)
        return self.claim(thread_id)

    def claim(self, thread_id: str) -> Claim:
        nodes, traits = self.program.graph.nodes, self.program.traits
        return Claim(self.database, thread_of(thread_id), self.name, self.lease_seconds, self.role, nodes, traits)


def _thread_to_resume(options: Options) -> str:
    thread_id = options.get("thread_id")
    if thread_id is None or any(value is not None for name, value in options.items() if name != "thread_id"):
        raise TypeError("With None as input, a thread is resumed. That takes thread_id, and no other option.")
    return thread_id


def _when(at: object) -> When | None:
    if at is None:
        return None
    if isinstance(at, timedelta):
        return When(seconds_of(at, "at"), is_from_now=True)
    return When(timestamp_of(at, "at"), is_from_now=False)


def _if_busy(given: Any) -> IfBusy:
    if given not in list(IfBusy):
        raise ValueError(f"if_busy must be one of {', '.join(IfBusy)}, not {given!r:.40}.")
    return IfBusy(given)


def _fingerprint(input: Any, variables: Mapping[str, Any] | None) -> str:
    if not variables:
        return _hash(input)
    return _hash([input, sorted(variables.items(), key=lambda pair: str(pair[0]))])


def _hash(value: Any) -> str:
    return hashlib.blake2b(identity(value), digest_size=16).hexdigest()
