"""One recorded run, given turn by turn to the new code, and the verdict on what that does."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

from agent_runtime.checkpointers.runs import records
from agent_runtime.checkpointers.runs.lease import Turn
from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.context.stand_ins import Rehearsal
from agent_runtime.display.evaluation_report import EvaluatedRun
from agent_runtime.display.story import comparable
from agent_runtime.evaluation import writes
from agent_runtime.evaluation.people import RecordedPeople, Undecided
from agent_runtime.evaluation.recorded_calls import RecordedCalls
from agent_runtime.evaluation.writes import Wording
from agent_runtime.execution.execution import Execution
from agent_runtime.execution.factory import ExecutionFactory
from agent_runtime.run import Run, stored
from agent_runtime.runs import Runs

_MAX_WAITS = 200


@dataclass(frozen=True, slots=True)
class Settings:
    factory: ExecutionFactory  # Of the new code, on the scratch database.
    wording: Wording
    live_reads: bool


class Case:
    def __init__(self, source: Run, thread_id: str, settings: Settings) -> None:
        program = settings.factory.program
        self._source = source
        self._thread_id = thread_id
        self._wording = settings.wording
        self._calls = RecordedCalls(source, program, settings.wording, live_reads=settings.live_reads)
        self._people = RecordedPeople(source)
        self._factory = replace(settings.factory, program=replace(program, rehearsal=Rehearsal(self._calls, {})))
        self._runs = Runs(settings.factory.database)
        self._failure: str | None = None

    def executions(self) -> Generator[Execution, None, None]:
        """Each is to be run before the next is asked for."""
        completed = {change.turn for change in self._source.timeline if change.status == RunStatus.COMPLETED}
        turns = records.turns_of(*stored(self._source))
        for turn in turns:
            try:
                yield from self._take(turn)
            except Undecided as why:
                self._failure = str(why)
            if self._failure is not None and (turn.number in completed or turn is turns[-1]):
                return
            self._failure = None  # The recorded turn did not end well either, and another followed it.

    def _take(self, turn: Turn) -> Generator[Execution, None, None]:
        self._calls.turn = turn.number
        yield self._factory.rehearse(turn, self._thread_id, self._source.tenant, self._source.labels)
        for _ in range(_MAX_WAITS):
            run = self._runs.get(self._thread_id)
            if run.status != RunStatus.WAITING:
                break
            self._people.decide(self._runs, run)
            yield self._factory.resume(self._thread_id)
        if run.status != RunStatus.COMPLETED:
            self._failure = run.reason or f"It is {run.status}."

    def judged(self) -> EvaluatedRun:
        source, new = self._source, self._runs.get(self._thread_id)
        changes, is_reworded = writes.compare(self._calls.recorded_writes(), self._calls.writes, self._wording)
        if self._failure is not None:  # It might yet have made the rest.
            changes = [change for change in changes if change.kind != "dropped" or change.turn < self._calls.turn]
        if changes:
            verdict = "different"
        elif self._failure is not None:
            verdict = "failed"
        elif is_reworded or _words_of(source) != _words_of(new):
            verdict = "reworded"
        else:
            verdict = "same"
        tokens, cost = _spent_by(source, self._calls.runs_started_by_handlers())
        return EvaluatedRun(
            thread_id=source.thread_id,
            verdict=verdict,
            changes=tuple(changes),
            reason=self._failure,
            unrecorded_reads=tuple(dict.fromkeys(call.tool for call in self._calls.unrecorded_reads)),
            not_compared=self._calls.tools_with_work_inside(),
            calls=(len([call for call in self._calls.recorded_calls() if not call.invalid]), self._calls.call_count),
            tokens=(tokens, new.usage.thread_tokens),
            cost=(cost, new.usage.thread_cost),
            checks={},
            recorded=source,
            run=new,
        )


def _words_of(run: Run) -> Any:
    output = None if run.output == {} else run.output  # LangGraph gives an empty state as either.
    return comparable([[message for message in run.messages if message.type == "ai"], output])


def _spent_by(source: Run, left_out: list[Run]) -> tuple[int, float | None]:
    """On what the new run does too."""
    tokens, cost = source.usage.thread_tokens, source.usage.thread_cost
    usages = [getattr(message, "usage_metadata", None) for message in source.messages]
    in_messages = sum(usage["total_tokens"] for usage in usages if usage)
    is_a_fork = any(change.status == "forked" for change in source.timeline)  # It counts only its own.
    counts_one_turn = source.turn > 1 and tokens == source.usage.total_tokens  # As the first release did.
    if in_messages > tokens and (is_a_fork or counts_one_turn):
        return in_messages, None
    for inner in left_out:
        tokens -= inner.usage.thread_tokens
        if cost is not None:
            cost -= inner.usage.thread_cost or 0
    return tokens, cost
