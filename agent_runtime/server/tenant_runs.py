"""What one tenant's principals see of a database. Every route and page reads through this."""

import builtins
from typing import Any

from agent_runtime import Run, Runs
from agent_runtime.display.hook import RunList
from agent_runtime.principals import Actor
from agent_runtime.run import get_run_for
from agent_runtime.values import AuditEntry, Notice, Schedule


class TenantRuns(Runs):
    """What changes a run is not covered here. It is given `by=`, and checked in its own transaction."""

    def __init__(self, runs: Runs, caller: Actor) -> None:
        super().__init__(runs)  # type: ignore[arg-type]
        self._caller = caller

    def get(self, thread_id: str) -> Run:
        return get_run_for(self._database, thread_id, self._caller)

    def list(self, **options: Any) -> RunList[Run]:
        return RunList(self._own(super().list, options))

    def schedules(self, **options: Any) -> builtins.list[Schedule]:
        return self._own(super().schedules, options)

    def notices(self, thread_id: str | None = None, **options: Any) -> builtins.list[Notice]:
        return self._own(super().notices, options | {"thread_id": thread_id})

    def audit(self, **options: Any) -> builtins.list[AuditEntry]:
        return self._own(super().audit, options)

    def _own(self, read: Any, options: dict[str, Any]) -> builtins.list[Any]:
        if options.get("tenant") not in (None, self._caller.tenant):
            return []
        return builtins.list(read(**options | {"tenant": self._caller.tenant}))
