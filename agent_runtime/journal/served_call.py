"""What `current_call()` gives a handler inside a run."""

from types import MappingProxyType
from typing import Any

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.errors import Abandoned
from agent_runtime.journal.call_book import CallBook
from agent_runtime.principals import principal_of
from agent_runtime.registry.context import Call


class ServedCall(Call):
    def __init__(self, book: CallBook, record: CallRecord) -> None:
        self.idempotency_key = record.idempotency_key
        self.attempt = record.attempts
        self.thread_id = book.lease.thread_id
        self.variables = MappingProxyType(book.variables)
        self.principal = principal_of(book.actor)
        self.tenant = book.lease.tenant
        self._book = book
        self._record = record

    def save(self, progress: Any) -> None:
        if not self.attempt:
            raise RuntimeError("An approval rule cannot save progress, since its call has not begun.")
        with self._book.control.fatal_errors():
            if not calls.save_progress(self._book.lease, self._record, progress):
                raise Abandoned

    def load(self) -> Any:
        with self._book.control.fatal_errors():
            return calls.load_progress(self._book.lease, self._record)
