"""Looking at runs and steering them, from any process."""

import builtins
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

from agent_runtime.checkpointers import claims, gates, records
from agent_runtime.checkpointers.database import Database, Target
from agent_runtime.errors import InvalidDecision
from agent_runtime.registry.roles import role_name
from agent_runtime.run import STATUSES, Run, as_run

if TYPE_CHECKING:
    from agent_runtime.checkpointers.saver import Checkpointer

Storage: TypeAlias = "Checkpointer | Target | None"


def database_of(checkpointer: Storage) -> Database:
    """A saver's own database, or the one that a path, URL or Engine names, or the default."""
    own = getattr(checkpointer, "_database", None)
    return own if isinstance(own, Database) else Database(checkpointer)  # type: ignore[arg-type]


class Runs:
    """The runs in a database. Needs none of the code that made them.

    `checkpointer` is a saver, a path, a URL or an Engine. Left out, it is $AGENT_RUNTIME_DB or .agent_runtime/runs.db.
    """

    def __init__(self, checkpointer: Storage = None) -> None:
        self._database = database_of(checkpointer)

    @property
    def location(self) -> str:
        """The database's path or URL, without its password."""
        return self._database.location

    def list(
        self, *, status: str | None = None, limit: int | None = None, before: Run | str | None = None
    ) -> builtins.list[Run]:
        """Newest thread first. For the next page, pass the last run of this one, or its thread id, as `before`."""
        if status is not None and status not in STATUSES:
            raise ValueError(f"{status!r} is not a status. Use one of: {', '.join(STATUSES)}.")
        if limit is not None and limit < 0:
            raise ValueError(f"The limit must be 0 or more, not {limit}.")
        mark = self.get(before) if isinstance(before, str) else before
        found = records.newest_first(
            self._database, status=status, name=None, before=mark._record.key if mark else None, page=limit
        )
        return [as_run(self._database, record) for record in islice(found, limit)]

    def get(self, thread_id: str) -> Run:
        """The thread's run. Raises `UnknownThread`."""
        return as_run(self._database, records.get(self._database, str(thread_id)))

    def decide(self, thread_id: str, pending_id: str, action: str, *, value: Any = None, by: str | None = None) -> Run:
        """Record a decision on one of `run.pending`; `resume` then acts on it. Raises `InvalidDecision`."""
        from agent_runtime import decisions

        record = records.get(self._database, str(thread_id))
        gate = decisions.open_gate(record, gates.find(self._database, record.key, str(pending_id)), pending_id)
        value = decisions.checked_value(gate, action, value)
        if not gates.decide(self._database, record.key, gate.id, action, value, None if by is None else str(by)):
            decisions.open_gate(
                record, gates.find(self._database, record.key, gate.id), gate.id
            )  # Says who came first.
            raise InvalidDecision(f"Thread {thread_id!r} moved on while {gate.id} was being decided. Look again.")
        return self.get(thread_id)

    def cancel(self, thread_id: str) -> Run:
        """Stop a run, wherever it is. A live runner first lets its running tools finish."""
        claims.cancel(self._database, str(thread_id))
        return self.get(thread_id)

    def set_role(self, thread_id: str, role: str | int) -> Run:
        """Change the role of a thread. It holds for every call that starts after this, even in a live run."""
        claims.set_role(self._database, str(thread_id), role_name(role))
        return self.get(thread_id)

    def close(self) -> None:
        """Close the connections. They open again when needed."""
        self._database.close()

    def __repr__(self) -> str:
        return f"Runs({self.location!r})"
