"""Which branch is this? A branch is a task or a subgraph, and a family is those that one node or handler has started.

When that code runs again, each branch must get the number that it had, since LangGraph finds its saved work by it.

1. A branch with the name and input of a recorded one is that one, in whatever order it comes.
2. One whose input has changed takes the next recorded place, as in LangGraph, but only if the node itself starts it
   and the recorded branch has started no call that may write.
3. Any other is added. Its calls are then compared with those of the recorded branches that nobody has taken.

So are the new calls of one that has failed, with those of the later branches: see branch_failures.py.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, replace
from typing import Any

from langgraph.errors import GraphBubbleUp

from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.compat.running_task import BranchStart
from agent_runtime.context import run_context

_PAST_EVERY_OLD_NUMBER = 1_000_000


@dataclass(frozen=True, slots=True)
class Branch:
    id: str
    kind: str
    name: str
    number: int
    fingerprint: bytes  # Of its name and input.
    task_ns: str  # A hash of the namespace that it was started in. Empty unless a handler started it.
    is_saved: bool = True  # If not, it runs again from its top, and its calls have no scope of their own.
    side_by_side: bool = False  # It was started from another thread or asyncio task than its node's own.
    added: bool = False  # It was new when its node ran again, so it may stand for a recorded one.
    replaces: str | None = None  # The recorded branch whose place it could not safely take.
    twin: bool = False  # Another lane started one just like it.
    failed: bool = False  # It has ended in an error or a cancel, which did not simply end its node.
    passed_over: bool = False  # Its node went on without it.
    reported: bool = False  # Its node then waited, so a person may have been told, and have done its work.
    raised: dict[str, Any] | None = None  # Its error, for as long as that is to be raised again.
    retired: bool = False  # Its saved work may be another's, so nobody takes it again.


class MixedUp(Exception):
    """A recorded branch was given to one caller, and now another turns out to have as good a claim."""


class Family:
    """`calls_in` gives the calls that may write, and that were made inside a branch. `save` stores a branch."""

    def __init__(
        self,
        name: str,
        task_ns: str,
        first_number: int,
        recorded: Iterable[Branch],
        calls_in: Callable[[str], list[CallRecord]],
        save: Callable[[Branch], None],
    ) -> None:
        self.branches = {branch.id: branch for branch in recorded}
        self.has_unnumbered_calls = False  # Whether the first release made calls here, in branches of no record.
        self.reserve_number: Callable[[str], int] | None = None  # For a handler that counts along with its task.
        self._name = name
        self._task_ns = task_ns
        self._first_number = first_number
        self.calls_in = calls_in
        self._save = save
        self.begin_again()

    def begin_again(self) -> None:
        """The node starts from its top."""
        twins = {branch.fingerprint for branch in self.branches.values() if branch.twin}
        muddled = {
            branch.fingerprint
            for branch in self.branches.values()
            if branch.fingerprint in twins and self.calls_in(branch.id)
        }
        self.abandoned = {
            branch.id
            for branch in self.branches.values()
            if branch.retired or branch.task_ns != self._task_ns or branch.fingerprint in muddled
        }
        self.untaken = {id: branch for id, branch in self.branches.items() if id not in self.abandoned}
        self._alike: dict[bytes, list[str]] = defaultdict(list)
        for branch in self.untaken.values():
            self._alike[branch.fingerprint].append(branch.id)
        self._recorded = set(self.untaken)
        self._numbers = {(branch.kind, branch.number) for branch in self.branches.values()}
        self._arrivals: Counter[str] = Counter()
        self._lanes: dict[str, object] = {}  # Of the branches that were taken for their input, or opened.
        self._guessed: set[str] = set()  # Those that were taken for their place.
        self._passed: set[str] = set()
        self.given_back: set[str] = set()
        self.held: dict[str, GraphBubbleUp] = {}

    def take(self, start: BranchStart, fingerprint: bytes) -> Branch:
        self._arrivals[start.kind] += 1
        alike = self._alike[fingerprint]
        found = _first_among(alike, self.untaken)
        if found:
            self._lanes[found] = start.lane
            return self.untaken.pop(found)
        wrong_guess = _first_among(alike, self._guessed)
        if wrong_guess:
            self.retire(wrong_guess)
            raise MixedUp
        in_its_place = self._next_in_sequence(start)
        if in_its_place is not None:
            guess = self._guess(in_its_place, start)
            if guess is not None:
                self._guessed.add(guess.id)
                return self.untaken.pop(guess.id)
        in_other_lanes = [id for id in alike if id in self._lanes and self._lanes[id] is not start.lane]
        twins = [id for id in in_other_lanes if not self.branches[id].passed_over]  # A fallback comes in its order.
        branch = self._open(start, fingerprint, replaces=in_its_place, is_twin=bool(twins))
        if any(id in self._recorded and self.calls_in(id) for id in twins):
            raise MixedUp
        return branch

    def held_like(self, start: BranchStart, fingerprint: bytes) -> GraphBubbleUp | None:
        """The signal of a branch like this one, which the same lane has started and which is held up."""
        alike = self._alike[fingerprint]
        if any(id in self.untaken for id in alike):
            return None
        for id in alike:
            if id in self.held and self._lanes.get(id) is start.lane:
                return self.held[id]
        return None

    def give_back(self, branch_id: str) -> None:
        """The code that started it is tried again, though the rest of the node is not."""
        if branch_id not in self.abandoned:
            self.untaken[branch_id] = self.branches[branch_id]
            self.given_back.add(branch_id)
            self._guessed.discard(branch_id)
            self._passed.discard(branch_id)

    def set_number_aside(self, kind: str) -> int:
        """The next for this kind, which no branch of this family will then have."""
        self._arrivals[kind] += 1
        branch = self._open(BranchStart(kind, "", None, None), b"", replaces=None, is_twin=False)
        return branch.number

    def retire(self, branch_id: str) -> None:
        self.untaken.pop(branch_id, None)
        self.abandoned.add(branch_id)
        self.change(branch_id, retired=True)

    def change(self, branch_id: str, **changes: Any) -> None:
        changed = replace(self.branches[branch_id], **changes)
        if changed != self.branches[branch_id]:
            self.branches[branch_id] = changed
            self._save(changed)

    def lane_of(self, branch_id: str) -> object:
        return self._lanes.get(branch_id)

    def earlier_selves(self, branch: Branch) -> list[Branch]:
        """It, and if it was added, the recorded ones of its name that it may be."""
        left = [self.branches[id] for id in (*self.untaken, *self.abandoned)] if branch.added else []
        return [branch, *(other for other in left if other.name == branch.name)]

    def may_stand_for(self, branch: Branch) -> list[str]:
        """The branches whose calls a new call in this one may repeat."""
        left = [*self.untaken, *self.abandoned] if branch.added or branch.failed else []
        if branch.added or not left:
            return left
        in_order = list(self.branches)
        later = set(in_order[in_order.index(branch.id) + 1 :])
        return [id for id in left if id in later]

    def _next_in_sequence(self, start: BranchStart) -> Branch | None:
        if start.lane is not None:
            return None
        for branch in self.untaken.values():
            is_replacement = branch.replaces in self.untaken
            if branch.name == start.name and not (branch.side_by_side or is_replacement or branch.id in self._passed):
                self._passed.add(branch.id)
                return branch
        return None

    def _guess(self, branch: Branch, start: BranchStart) -> Branch | None:
        # Once a branch has been replaced, its input evidently changes each time. A person may have been asked since.
        for other in self.untaken.values():
            if other.replaces == branch.id:
                return other
        if branch.replaces or start.keeps_history or not any(call.has_begun for call in self.calls_in(branch.id)):
            return branch
        return None

    def _open(self, start: BranchStart, fingerprint: bytes, *, replaces: Branch | None, is_twin: bool) -> Branch:
        number = self._first_number + self._arrivals[start.kind] - 1
        # What the first release saved is known only by its order, which holds for the node's own sequence alone.
        distrusts_order = self.has_unnumbered_calls and not self._had_this_order(start)
        if distrusts_order:
            number += _PAST_EVERY_OLD_NUMBER
        elif self.reserve_number is not None:
            number = self.reserve_number(start.kind)
        while (start.kind, number) in self._numbers:
            number += 1
        branch = Branch(
            id=digest(self._name, start.kind, number)[:8].hex(),
            kind=start.kind,
            name=start.name,
            number=number,
            fingerprint=fingerprint,
            task_ns=self._task_ns,
            is_saved=start.is_saved,
            side_by_side=start.lane is not None,
            added=bool(self.untaken or self.abandoned or distrusts_order),
            replaces=replaces.id if replaces else None,
            twin=is_twin,
        )
        self.branches[branch.id] = branch
        self._numbers.add((start.kind, number))
        self._alike[fingerprint].append(branch.id)
        self._lanes[branch.id] = start.lane
        self._save(branch)
        return branch

    def _had_this_order(self, start: BranchStart) -> bool:
        """The first release counted a handler's tasks among those of its node, and each try of `with_retry` anew."""
        is_task_of_handler = start.kind == "task" and bool(self._task_ns)
        return start.lane is None and not is_task_of_handler and not run_context.get().retry_blocks


def _first_among(ids: list[str], among: Container[str]) -> str | None:
    return next((id for id in ids if id in among), None)
