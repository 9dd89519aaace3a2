"""Nested runs that have failed in the step under way. They follow the rule of branch_failures.py."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.context.tracebacks import errors_behind
from agent_runtime.journal.matching import REPLACED
from agent_runtime.journal.scopes import Scope


@dataclass(frozen=True, slots=True)
class _Failure:
    error: BaseException
    reason: str
    scope: Scope
    record_id: str
    is_replayed: bool

    @property
    def record(self) -> CallRecord:
        return self.scope.records[self.record_id]


class RunFailures:
    def __init__(self, commit: Callable[[CallRecord], CallRecord]) -> None:
        self._commit = commit
        self._failures: dict[str, _Failure] = {}  # By the id of the run's record.

    def __bool__(self) -> bool:
        return bool(self._failures)

    def note(self, error: BaseException, reason: str, scope: Scope, record: CallRecord) -> None:
        self._failures[record.id] = _Failure(error, reason, scope, record.id, is_replayed=record.raised is not None)

    def forget(self, record_id: str) -> None:
        """It is being started again."""
        self._failures.pop(record_id, None)

    def keep_before_call(self, call: CallRecord, is_in_a_pool: bool) -> None:
        for failure in list(self._failures.values()):
            failed = failure.record
            is_next_of_a_batch = is_in_a_pool and failed.tool == call.tool and failed.fingerprint != call.fingerprint
            if failed.task == call.task and not is_next_of_a_batch:
                self._keep(failure)

    def keep_before_wait(self) -> None:
        for failure in list(self._failures.values()):
            if failure.scope.signal is None:  # Or its caller may not have come to the error yet.
                self._keep(failure)

    def reopen_if_behind(self, ending: BaseException) -> bool:
        behind = errors_behind(ending)
        causes = [failure for failure in list(self._failures.values()) if id(failure.error) in behind]
        for failure in causes:
            self._reopen(failure)
        return bool(causes)

    def reopen_replayed(self, task_ns: str) -> None:
        for failure in list(self._failures.values()):
            if failure.is_replayed and failure.scope.place.task_ns.startswith(task_ns):
                self._reopen(failure)

    def _keep(self, failure: _Failure) -> None:
        if not isinstance(failure.error, Exception):  # A cancel cannot be raised again, so a person will be asked.
            self.forget(failure.record_id)
            self._commit(replace(failure.record, diverged=True, note=REPLACED))
        elif failure.record.raised is None:
            self._commit(replace(failure.record, raised=failure.reason))

    def _reopen(self, failure: _Failure) -> None:
        """If its caller had gone on without it, a person says whether it is to carry on."""
        self.forget(failure.record_id)
        if failure.record.raised is not None:
            self._commit(replace(failure.record, raised=None, diverged=True, note=REPLACED))
