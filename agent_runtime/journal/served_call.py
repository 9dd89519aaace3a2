"""What `current_call()` gives a handler inside a run."""

from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.calls import CallRecord
from agent_runtime.errors import Abandoned
from agent_runtime.registry.context import Call

if TYPE_CHECKING:
    from agent_runtime.journal.run_journal import RunJournal


class ServedCall(Call):
    def __init__(self, journal: "RunJournal", record: CallRecord) -> None:
        self.idempotency_key = record.idempotency_key
        self.attempt = record.attempts
        self.thread_id = journal.lease.thread_id
        self.variables = MappingProxyType(journal.variables)
        self._journal = journal
        self._record = record

    def save(self, progress: Any) -> None:
        with self._journal.control.fatal_errors():
            if not calls.save_progress(self._journal.lease, self._record, progress):
                raise Abandoned

    def load(self) -> Any:
        with self._journal.control.fatal_errors():
            return calls.load_progress(self._journal.lease, self._record)
