"""Matching a call to the recorded one that it repeats, when code runs again and its parts come in another order."""

from dataclasses import replace

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.states import CallState
from agent_runtime.compat import branch_hooks
from agent_runtime.journal.branches import Branches, Stray
from agent_runtime.journal.recorded_outcomes import addressed
from agent_runtime.journal.scopes import DIVERGED, CallRequest, Scope, Scopes

# How long a new call waits for recorded ones to be made again, before a person is asked whether it repeats them.
PATIENCE_SECONDS = 15.0
_PATIENCE_IN_SEQUENCE = 1.0  # The node may be waiting for this very branch, and then nothing else will come.

REPLACED = (
    "This part of the step failed before, and the step went on without it. Something else may have done its work."
)


class Matcher:
    def __init__(self, lease: Lease, scopes: Scopes, branches: Branches) -> None:
        self._lease = lease
        self._scopes = scopes
        self._branches = branches

    def claim(self, scope: Scope, request: CallRequest, waited: float) -> CallRecord | None:
        """The recorded call that this one repeats, or a new record. None if it is too soon to tell.

        Order A may only be quicker this time than order B. Once B has come again, A is known to be new.
        """
        request = replace(request, graph=self._branches.unsaved_graph(scope.place))
        if scope.has_unmet_like(request):
            return scope.claim(request)
        signal = scope.held_calls.get(request.fingerprint)
        if signal and request.tool_call_id is None:
            raise signal  # A loop of retries may have taken it for an error. A new call would be a second payment.
        if request.read_only:
            return scope.claim(request)
        if waited < self._patience(scope, request):
            return None
        strays = self._branches.strays(scope.place, request.tool)
        repeated = _repeated_among(strays, request)
        if repeated is not None:
            return self._take_over(repeated, scope, request)
        instead = self._tools_called_instead(scope)
        if instead:
            return scope.claim(request, doubt=f"{REPLACED} Look at its calls of {', '.join(sorted(instead))}.")
        if self._branches.is_in_a_reported_failure(scope.place):
            return scope.claim(request, doubt=REPLACED)
        return scope.claim(request, doubt=DIVERGED if any(stray.call.has_begun for stray in strays) else None)

    def _tools_called_instead(self, scope: Scope) -> set[str]:
        """If its branch has failed before, those of its node's recorded calls that are still to come again."""
        tools = set()
        for call in self._branches.calls_after_failure(scope.place):
            its_scope = self._scopes.find(call.scope)
            if call.has_begun and not (its_scope and its_scope.has_met(call.id)):
                tools.add(call.tool)
        return tools

    def _patience(self, scope: Scope, request: CallRequest) -> float:
        if scope.would_diverge(request) and branch_hooks.current_lane() is not None:
            return PATIENCE_SECONDS
        strays = self._branches.strays(scope.place, request.tool)
        if any(request.repeats(stray.call) and not stray.may_yet_be_met for stray in strays):
            return 0
        if not any(_matters(stray, request) for stray in strays) and not self._tools_called_instead(scope):
            return 0
        if self._branches.is_side_by_side():
            return PATIENCE_SECONDS
        return min(PATIENCE_SECONDS, _PATIENCE_IN_SEQUENCE)

    def _take_over(self, stray: Stray, scope: Scope, request: CallRequest) -> CallRecord | None:
        old_scope = self._scopes.find(stray.call.scope)
        if old_scope is not None and old_scope.is_serving(stray.call.id):
            return None  # An earlier try of the node is still in the middle of it.
        call = self._branches.take_over(stray, scope.place)
        if call is None:
            return None
        result = addressed(call.result, request.tool_call_id)
        call = replace(call, tool_call_id=request.tool_call_id, result=result, task=scope.place.root_task)
        calls.move(self._lease, call, stray.call.scope)
        scope.adopt(call)
        return call


def _matters(stray: Stray, request: CallRequest) -> bool:
    return stray.call.has_begun or stray.call.diverged or request.repeats(stray.call)


def _repeated_among(strays: list[Stray], request: CallRequest) -> Stray | None:
    same = [stray for stray in strays if request.repeats(stray.call)]
    if not same:
        same = [stray for stray in strays if request.repeats_after_upgrade(stray.call)]
    if same:
        return min(same, key=lambda stray: (stray.may_yet_be_met, stray.call.ended_in_error))
    # The one that a person is asked about stands, even if its arguments come out different again.
    for stray in strays:
        if stray.call.diverged and stray.call.state is CallState.IN_DOUBT:
            return stray
    return None
