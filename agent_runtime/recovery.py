"""Taking up runs that nobody has named: whether one is this app's, and going on past one that fails."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from agent_runtime.checkpointers.errors import ThreadBusy, UnknownThread, Unreadable
from agent_runtime.checkpointers.runs import app_traits
from agent_runtime.checkpointers.runs.app_traits import AppTraits
from agent_runtime.execution.execution import Execution
from agent_runtime.run import Run, RunFailed, stored

Lacks = Callable[[Run], list[str]]  # The tools that a run needs, and the app does not have.

_log = logging.getLogger("agent_runtime")


def can_take(run: Run, traits: AppTraits | None, lacks: Lacks) -> bool:
    try:
        why_not = why_not_ours(run, traits, lacks)
    except Unreadable as error:
        why_not = str(error)
    if why_not:
        _log.warning("Thread %r was not taken up: %s", run.thread_id, why_not, extra={"thread_id": run.thread_id})
    return not why_not


def why_not_ours(run: Run, traits: AppTraits | None, lacks: Lacks) -> str:
    reasons = []
    missing = lacks(run)
    if missing:
        reasons.append(f"this agent has no tool {', '.join(missing)}.")
    database, record = stored(run)
    starter = traits and app_traits.of_starter(database, record.key)
    if traits and starter and not traits.may_continue(starter):
        reasons.append(
            f"it seems to belong to another app that also has the default name {run.name!r}. "
            "Give each app a name= of its own. If it is this app's run after all, resume it by its id."
        )
    return " Also, ".join(reasons)


@dataclass(frozen=True, slots=True)
class Recovering:
    """Keeps one run's trouble from ending the recovery of the rest, and leaves out a run that a rival took."""

    execution: Execution
    recovered: list[Run]

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, RunFailed):
            self.recovered.append(error.run)
        elif error is None and not self.execution.ran:
            self.recovered.pop()
        return isinstance(error, RunFailed | ThreadBusy | UnknownThread)
