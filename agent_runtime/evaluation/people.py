"""Deciding for a new run as people decided for the recorded one."""

from agent_runtime.errors import InvalidDecision
from agent_runtime.principals import Principal
from agent_runtime.run import Run
from agent_runtime.runs import Runs
from agent_runtime.values import Decision, Pending

_STAND_IN = Principal("evaluation", role="admin")


class Undecided(Exception):
    """Nobody had decided anything like it."""


class RecordedPeople:
    def __init__(self, source: Run) -> None:
        self._unused = list(source.decisions)

    def decide(self, runs: Runs, run: Run) -> None:
        """All that it waits for."""
        for pending in run.pending:
            try:
                action, value = self._choice_for(pending)
                runs.decide(run.thread_id, pending.id, action, value=value, by=_STAND_IN)
            except InvalidDecision as error:
                raise Undecided(f"What a person decided in the recorded run no longer fits. {error}") from None

    def _choice_for(self, pending: Pending) -> tuple[str, object]:
        if pending.call_id is not None and pending.kind != "question":  # Only a live read comes this far.
            return "reject", "Nobody can approve it during an evaluation."
        alike = [made for made in self._unused if (made.kind, made.tool) == (pending.kind, pending.tool)]
        same = [made for made in alike if made.args == pending.args and made.question in (None, pending.question)]
        if pending.kind == "approval" and not same:  # Middleware asks. The call will not be run in any case.
            return "approve", None
        if not alike:
            raise Undecided(_why_not(pending))
        made: Decision = (same or alike)[0]
        self._unused.remove(made)
        return made.action, made.value


def _why_not(pending: Pending) -> str:
    if pending.kind == "question":
        return f"It asks {pending.question!r:.200}, and the recorded run has no answer left for that."
    return f"It waits for a person, and the recorded run did not. {pending.reason or ''}".strip()
