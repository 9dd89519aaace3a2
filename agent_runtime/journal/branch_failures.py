"""Tasks and subgraphs that have failed, and whether their node went on without them.

One whose error ended its node carries on when the node runs again. But a node may catch the error, and then try again
or pay in another way. If the failed one carried on then, both would pay. So its error is kept and raised again, from
the moment that its node is seen to go on: it starts something else, makes a call, or waits.

A kept error must not fail its node for ever. If it does, the branch carries on after all, and `Matcher` holds its calls
back for a person wherever something else may have done their work.
"""

from collections.abc import Iterable
from threading import Thread

from langgraph.errors import GraphBubbleUp

from agent_runtime.compat.running_task import BranchStart
from agent_runtime.context.tracebacks import errors_behind
from agent_runtime.journal import own_errors
from agent_runtime.journal.families import Branch, Family


class BranchFailures:
    """Those of one family, in the present try of its node."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._errors: dict[str, BaseException] = {}  # By the id of the branch.
        # The traceback with which each ended, until it is kept. Reading a task's result adds to its traceback.
        self._not_yet_kept: dict[str, object] = {}
        self._has_replayed = False
        self._is_any_waiting = False

    def __contains__(self, branch_id: str) -> bool:
        return branch_id in self._errors

    def clear(self) -> None:
        self._forget_errors()
        self._has_replayed = False
        self._is_any_waiting = False

    def forget(self, branch_id: str) -> None:
        """It is being started again."""
        self._errors.pop(branch_id, None)
        self._not_yet_kept.pop(branch_id, None)

    def note(self, branch_id: str, error: BaseException) -> None:
        if isinstance(error, GraphBubbleUp):
            self._is_any_waiting = True
        elif not isinstance(error, GeneratorExit):  # Its caller has only stopped reading its stream.
            self._errors[branch_id] = error
            self._not_yet_kept[branch_id] = error.__traceback__
            self._family.change(branch_id, failed=True)

    def recorded(self, branch: Branch) -> Exception | None:
        """The error to raise in place of running it."""
        error = own_errors.rebuilt(branch.raised) if branch.raised else None
        if error is not None:
            self._errors[branch.id] = error
            self._has_replayed = True
        return error

    def keep_before_branch(self, start: BranchStart, fingerprint: bytes) -> None:
        for branch in self._branches(self._not_yet_kept):
            if start.lane is not None and start.lane is not self._family.lane_of(branch.id):
                continue
            # The next of a batch of tasks or jobs is started whether or not anyone has looked at the last.
            is_alike = branch.name == start.name and branch.fingerprint != fingerprint
            if not (is_alike and (self._is_unread(branch) or isinstance(start.lane, Thread))):
                self._keep(branch)

    def keep_before_call(self) -> None:
        for branch in self._branches(self._not_yet_kept):
            self._keep(branch)

    def keep_before_wait(self, *, is_a_call_held: bool) -> None:
        """If the wait is that of another branch, the node may not have come to the error yet."""
        if self._is_any_waiting:
            return
        for branch in self._branches(self._errors):
            # A call that waits may itself have cancelled it.
            if isinstance(self._errors[branch.id], Exception) or not is_a_call_held:
                self._keep(branch)
                self._family.change(branch.id, reported=True)

    def reopen_if_behind(self, ending: BaseException) -> None:
        """`ending` has ended a try of some code. The branches whose errors led to it get another go.

        So do the rest of their batch, and any whose error the node has not got past.
        """
        behind = errors_behind(ending)
        failed = self._branches(self._errors)
        causes = {branch.id: branch.name for branch in failed if id(self._errors[branch.id]) in behind}
        if not causes:
            return
        names = set(causes.values())
        for branch in failed:
            if branch.name in names or not branch.passed_over:
                self._family.change(branch.id, failed=branch.passed_over or branch.id not in causes, raised=None)
        self._forget_errors()

    def reopen_if_replayed(self) -> None:
        """Their node has failed, and may have done so because of an error that it was only given again."""
        if self._has_replayed:
            for branch_id in self._errors:
                self._family.change(branch_id, failed=True, raised=None)
            self._forget_errors()

    def _forget_errors(self) -> None:
        self._errors = {}
        self._not_yet_kept = {}

    def _branches(self, ids: Iterable[str]) -> list[Branch]:
        return [self._family.branches[branch_id] for branch_id in ids]

    def _is_unread(self, branch: Branch) -> bool:
        return branch.kind == "task" and self._errors[branch.id].__traceback__ is self._not_yet_kept[branch.id]

    def _keep(self, branch: Branch) -> None:
        """A cancel cannot be raised again. Such a branch carries on, and `Matcher` holds its calls back."""
        error = self._errors[branch.id]
        self._not_yet_kept.pop(branch.id, None)
        self._family.change(branch.id, passed_over=True)
        if branch.raised is None and isinstance(error, Exception):
            self._family.change(branch.id, raised=own_errors.kept(error))
