"""Matching a call to the recorded one that it repeats, when code runs again and its parts come in another order."""

import time
from collections.abc import Callable
from dataclasses import replace

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.compat import branch_hooks
from agent_runtime.journal.branches import Branches, Stray
from agent_runtime.journal.recorded_outcomes import addressed
from agent_runtime.journal.scopes import CallRequest, Scope, Scopes

# How long a new call waits for recorded ones to be made again, before a person is asked whether it repeats them.
PATIENCE_SECONDS = 15.0
_PATIENCE_IN_SEQUENCE = 1.0  # The node may be waiting for this very branch, and then nothing else will come.
_POLL_SECONDS = 0.02


class Matcher:
    """`pause` sleeps, and raises if the caller is to stop."""

    def __init__(self, lease: Lease, scopes: Scopes, branches: Branches, pause: Callable[[float], None]) -> None:
        self._lease = lease
        self._scopes = scopes
        self._branches = branches
        self._pause = pause

    def claim(self, scope: Scope, request: CallRequest) -> calls.CallRecord:
        """The recorded call that this one repeats, or a new record."""
        if request.read_only or scope.has_unmet_like(request):
            return scope.claim(request)
        self._wait_for_recorded_calls(scope, request)
        while True:
            strays = self._branches.strays(scope.place, request.tool)
            repeated = _repeated_among(strays, request)
            if repeated is None:
                return scope.claim(request, may_repeat_stray=any(stray.call.has_begun for stray in strays))
            if (record := self._take_over(repeated, scope, request)) is not None:
                return record

    def _wait_for_recorded_calls(self, scope: Scope, request: CallRequest) -> None:
        """Order A may only be quicker this time than order B. Once B has come again, A is known to be new."""
        began = time.monotonic()
        while not scope.has_unmet_like(request) and time.monotonic() < began + self._patience(scope, request):
            self._pause(max(_POLL_SECONDS, (time.monotonic() - began) / 10))

    def _patience(self, scope: Scope, request: CallRequest) -> float:
        if scope.would_diverge(request) and branch_hooks.current_lane() is not None:
            return PATIENCE_SECONDS
        strays = self._branches.strays(scope.place, request.tool)
        if any(request.repeats(stray.call) and not stray.may_yet_be_met for stray in strays):
            return 0
        if not any(_matters(stray, request) for stray in strays):
            return 0
        return PATIENCE_SECONDS if self._branches.is_side_by_side() else min(PATIENCE_SECONDS, _PATIENCE_IN_SEQUENCE)

    def _take_over(self, stray: Stray, scope: Scope, request: CallRequest) -> calls.CallRecord | None:
        if (old_scope := self._scopes.find(stray.call.scope)) is not None:
            with old_scope.serving(stray.call.id):  # An earlier try of the node may still be in the middle of it.
                pass
        if (record := self._branches.take_over(stray, scope.place)) is None:
            return None
        result = addressed(record.result, request.tool_call_id)
        record = replace(record, tool_call_id=request.tool_call_id, result=result, task=scope.place.root_task)
        calls.move(self._lease, record, stray.call.scope)
        scope.adopt(record)
        return record


def _matters(stray: Stray, request: CallRequest) -> bool:
    return stray.call.has_begun or stray.call.diverged or request.repeats(stray.call)


def _repeated_among(strays: list[Stray], request: CallRequest) -> Stray | None:
    same = [stray for stray in strays if request.repeats(stray.call)]
    same = same or [stray for stray in strays if request.repeats_after_upgrade(stray.call)]
    if same:
        return min(same, key=lambda stray: stray.may_yet_be_met)
    # The one that a person is asked about stands, even if its arguments come out different again.
    return next((stray for stray in strays if stray.call.diverged and stray.call.status == "in_doubt"), None)
