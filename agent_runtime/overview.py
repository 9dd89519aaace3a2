"""What the console needs to know of runs, beyond what a program is given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from agent_runtime.checkpointers.errors import UnknownThread
from agent_runtime.checkpointers.runs import overview
from agent_runtime.checkpointers.runs.overview import Fork, Wait
from agent_runtime.run import Run, stored
from agent_runtime.runs import Runs
from agent_runtime.values import AuditEntry, Pending


class Overview:
    """For one request. `runs` must show only what the tenant may see."""

    def __init__(self, runs: Runs, tenant: str | None) -> None:
        self._runs = runs
        self._database = runs._database
        self._tenant = tenant

    @cached_property
    def waits(self) -> list[Wait]:
        return overview.waits_for_people(self._database, self._tenant)

    def runs_of(self, thread_ids: Sequence[str]) -> Iterator[Run]:
        """Each once, and without those that have been deleted meanwhile."""
        for thread_id in dict.fromkeys(thread_ids):
            with suppress(UnknownThread):
                yield self._runs.get(thread_id)

    def failures(self, limit: int) -> tuple[int, list[Run]]:
        total, newest = overview.failures(self._database, self._tenant, limit)
        return total, list(self.runs_of(newest))

    def calls_that_went_wrong(self, runs: Sequence[Run]) -> list[Counter[str]]:
        keys = [stored(run)[1].key for run in runs]
        found = overview.calls_that_went_wrong(self._database, keys)
        return [found[key] for key in keys]

    def is_stopping(self, run: Run) -> bool:
        return run.status == "running" and overview.is_cancelled(self._database, stored(run)[1].key)

    def origin(self, thread_id: str) -> Fork | None:
        return next((fork for fork in self._forks if fork.thread_id == thread_id), None)

    def relatives(self, run: Run) -> list[Run]:
        """Those that it was forked from, and all their forks and its own."""
        family = [run.thread_id]
        for member in family:
            links = (fork[:2] for fork in self._forks if member in fork[:2])
            family += dict.fromkeys(thread_id for link in links for thread_id in link if thread_id not in family)
        return list(self.runs_of(family[1:]))

    def newest_in_audit(self, before_id: int | None, size: int) -> list[AuditEntry]:
        ids = overview.audit_page(self._database, self._tenant, before_id, size)
        return self._runs.audit(after_id=ids[-1] - 1, limit=len(ids))[::-1] if ids else []

    @cached_property
    def _forks(self) -> list[Fork]:
        return overview.forks(self._database, self._tenant)


def editable_schema(run: Run, pending: Pending) -> dict[str, Any] | None:
    """That of the arguments which an approver may change. None if they may not."""
    request = next(one.request for one in stored(run)[1].open_pending if one.id == pending.id)
    if "review" in request:
        named = {"type": "object", "properties": {name: {} for name in request["args"]}}  # The middleware gives none.
        return named if "edit" in request["review"]["allowed"] else None
    if pending.kind != "approval" or "schema" not in request:
        return None
    properties = request["schema"].get("properties", {})
    return dict(
        request["schema"], properties={name: one for name, one in properties.items() if name not in request["fixed"]}
    )
