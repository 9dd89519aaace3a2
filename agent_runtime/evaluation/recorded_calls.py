"""The calls of one recorded run, standing in for the tools. No tool that writes is ever run."""

import copy
import threading
from dataclasses import replace
from typing import Any

from langchain_core.tools import BaseTool

from agent_runtime.checkpointers.runs import calls, recordings, records
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.states import FINISHED, CallState
from agent_runtime.context.program import Program
from agent_runtime.evaluation.writes import Wording
from agent_runtime.journal import excerpts, known_tools
from agent_runtime.journal.recorded_outcomes import with_outcome
from agent_runtime.registry.calling.invocation import Invocation
from agent_runtime.run import Run, as_run, stored

_NOT_RECORDED = "This look-up is not available just now. Go on without it."
_DONE = "Done."


class RecordedCalls:
    def __init__(self, source: Run, program: Program, wording: Wording, *, live_reads: bool) -> None:
        self.turn = 1  # Of the new run.
        self.writes: list[CallRecord] = []  # Those that the new run has asked for.
        self.unrecorded_reads: list[CallRecord] = []
        self.call_count = 0
        self._program = program
        self._wording = wording
        self._live_reads = live_reads
        self._lock = threading.Lock()
        self._source = source
        self._recorded, self._signals = _recorded_in(source)
        self._by_key = {call.idempotency_key: call for call in self._recorded}
        self._used: set[str] = set()
        self._reached = 0  # The place in the recording after the latest write that the new run has made too.
        self._reads: dict[str, bool] = {}  # Whether each tool that the new run has called only reads.
        self._entered: set[str] = set()  # The tools that only run a graph, whose calls count in their place.
        self._counted: set[str] = set()

    def runs_for_real(self, call: CallRecord, invocation: Invocation) -> bool:
        tool = invocation.definition
        with self._lock:
            self._reads[call.tool] = tool.read_only
            if call.id not in self._counted and all(key in self._counted for key in call.handlers):
                self.call_count += 1
            if invocation.only_runs_a_graph:
                self._entered.add(call.tool)
                self._counted.add(call.idempotency_key)
                return True
            if call.tool == excerpts.READ_TOOL:
                return True
            if isinstance(tool.handler, BaseTool) and known_tools.touches_only_the_state(tool.handler):
                self._reads[call.tool] = True
                return True
            return tool.read_only and self._live_reads and not self._reads_like(call)

    def answer(self, call: CallRecord) -> CallRecord:
        with self._lock:
            if self._reads[call.tool]:
                return self._answer_read(call)
            return self._answer_write(call)

    def why_stopped(self, call: CallRecord) -> str:
        return f"The recorded turn ended before {call.tool} could run."

    def take_signal(self, name: str) -> dict[str, Any] | None:
        with self._lock:
            found = next((ending for ending in self._signals if ending["signal"] == name), None)
            if found is not None:
                self._signals.remove(found)
            return found

    def recorded_calls(self) -> list[CallRecord]:
        """Without those that a handler made, unless the new run would make them too."""
        return [call for call in self._recorded if all(self._was_entered(key) for key in call.handlers)]

    def recorded_writes(self) -> list[CallRecord]:
        return [call for call in self.recorded_calls() if self._is_write(call) and not _was_refused(call)]

    def tools_with_work_inside(self) -> tuple[str, ...]:
        """Those whose recorded handlers made writes or started runs. No handler runs now, so those are not compared."""
        inside = [call for call in self._recorded if call.handlers and not call.read_only]
        keys = [next((key for key in call.handlers if not self._was_entered(key)), None) for call in inside]
        keys += [start.handlers[0] for start in self._starts_by_handlers()]
        return tuple(dict.fromkeys(self._by_key[key].tool for key in keys if key in self._by_key))

    def runs_started_by_handlers(self) -> list[Run]:
        database, _ = stored(self._source)
        requests = [f"{start.handlers[-1]}-{start.id[:8]}" for start in self._starts_by_handlers()]
        found = [
            one for request in requests for one in records.started_by_request(database, self._source.thread_id, request)
        ]
        return [as_run(database, child) for child in {child.thread_id: child for child, _ in found}.values()]

    def _starts_by_handlers(self) -> list[CallRecord]:
        database, record = stored(self._source)
        return [
            start for start in calls.of_thread(database, record.key, status=(CallState.NESTED_RUN,)) if start.handlers
        ]

    def _was_entered(self, key: str) -> bool:
        return key in self._by_key and self._by_key[key].tool in self._entered

    def _is_write(self, call: CallRecord) -> bool:
        """By what the new code says of its tool, since a tool may have been marked read_only only since."""
        if call.tool in self._entered:
            return False
        if call.tool in self._reads:
            return not self._reads[call.tool]
        policy, tool = self._program.policies.get(call.tool, {}), self._program.find_tool(call.tool)
        return not policy.get("read_only", call.read_only or (tool is not None and tool.read_only))

    def _reads_like(self, call: CallRecord) -> list[tuple[int, CallRecord]]:
        return [
            (at, recorded)
            for at, recorded in enumerate(self._recorded)
            if self._wording.is_same_call(recorded, call) and recorded.attempts
        ]

    def _answer_read(self, call: CallRecord) -> CallRecord:
        """What it gave between the same two writes, in order. Once those are used, the latest of them again."""
        alike = self._reads_like(call)
        if not alike:
            self.unrecorded_reads.append(call)
            return call.fail(_NOT_RECORDED)
        writes = {write.id for write in self.recorded_writes()}
        later_writes = [at for at, one in enumerate(self._recorded) if at >= self._reached and one.id in writes]
        so_far = [
            (at, recorded)
            for at, recorded in alike
            if recorded.turn <= self.turn and not (later_writes and at > later_writes[0])
        ]
        fresh = [
            one for at, one in so_far if at >= self._reached and one.turn == self.turn and one.id not in self._used
        ]
        if fresh:
            chosen = fresh[0]
        elif so_far:
            chosen = so_far[-1][1]
        else:
            chosen = alike[0][1]
        self._used.add(chosen.id)
        return _ended_like(chosen, call)

    def _answer_write(self, call: CallRecord) -> CallRecord:
        self.writes.append(replace(call, turn=self.turn))
        unused = [one for one in self._recorded if one.tool == call.tool and one.id not in self._used]
        unused = sorted((one for one in unused if not _was_refused(one)), key=lambda one: one.turn != self.turn)
        same = next((one for one in unused if self._wording.is_same_call(one, call)), None)
        if same is not None and (same.turn == self.turn or same.state is not CallState.NOT_RUN):
            self._used.add(same.id)
            self._reached = max(self._reached, self._recorded.index(same) + 1)
            return _ended_like(same, call)
        # Its caller needs a result of the usual shape, so that the rest of the run can be seen.
        completed = [
            one for one in [*unused, *self._recorded] if one.tool == call.tool and one.state is CallState.COMPLETED
        ]
        if not completed:
            return call.complete(_DONE)
        usual = completed[0]
        self._reached = max(self._reached, self._recorded.index(usual) + 1)
        result = usual.result
        if type(result) is dict:  # Where it only repeats an argument, it repeats the new one.
            result = result | {
                name: call.args[name] for name in call.args if name in result and result[name] == usual.args.get(name)
            }
        return _ended_like(replace(usual, args=call.args, asked_args=None, result=result), call)


def _ended_like(recorded: CallRecord, call: CallRecord) -> CallRecord:
    if recorded.state is CallState.NOT_RUN:
        return call.skip(recorded.note or "It was not run.")
    outcome = copy.deepcopy(recordings.outcome_of(recorded))
    if recorded.asked_args is None:  # They may differ in wording, and the new ones are to be shown.
        outcome["args"] = call.args
    ended = with_outcome(call, outcome)
    return replace(ended, raised=recorded.raised, state_writes=recorded.state_writes)


def _was_refused(call: CallRecord) -> bool:
    """By the runtime, as for bad arguments. The new run's like of it never comes here."""
    return call.state is CallState.FAILED and not call.attempts


def _recorded_in(source: Run) -> tuple[list[CallRecord], list[dict[str, Any]]]:
    """With those of the runs that its nodes have started, under the turn that started them."""
    database, record = stored(source)
    with database.about(source.thread_id):
        found = _with_what_the_first_release_left_out(calls.of_thread(database, record.key), source)
        signals = recordings.waits_for_signals(database, record.key)
    made: list[CallRecord] = []
    for call in found:
        if call.state in FINISHED:
            made.append(call)
        elif call.state is CallState.NESTED_RUN and not call.handlers:
            for child, turn in records.started_by_request(database, source.thread_id, call.id):
                of_child, its_signals = _recorded_in(as_run(database, child))
                made += [replace(one, turn=call.turn) for one in of_child if one.turn == turn]
                signals += its_signals
    return made, signals


def _with_what_the_first_release_left_out(found: list[CallRecord], source: Run) -> list[CallRecord]:
    """The arguments before an edit, and the handlers around a call. A call is recorded before those inside it."""
    asked = {made.call_id: made.args for made in source.decisions if made.action == "approve" and made.value}
    handlers_by_scope: dict[bytes, tuple[str, ...]] = {}
    filled = []
    for call in found:
        if call.is_of_first_release:
            call = replace(call, handlers=handlers_by_scope.get(call.scope, ()), asked_args=asked.get(call.id))
            handlers_by_scope[calls.scope_key(call.id)] = (*call.handlers, call.id)
        filled.append(call)
    return filled
