"""What the undisturbed runs show: the effects to expect, the states on the way there, and whose code makes each."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from agent_runtime.testing.crashes.effects import Comparer, Fact, Facts, Path, as_one_fact
from agent_runtime.testing.crashes.protocol import Code, CodeKind, Did, Point, Rest, Step


@dataclass(slots=True)
class Seen:
    """One run, through all of its processes."""

    point: Point | None
    start: Facts
    end: Facts = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    states: list[tuple[Step, Facts]] = field(default_factory=list)  # Only of the run that is followed closely.
    rest: Rest | None = None
    why_no_rest: str = ""
    printed: str = ""

    @property
    def output(self) -> Facts:
        return as_one_fact(self.rest.output if self.rest else None)

    def did(self, what: Did) -> list[Code]:
        return [step.code for step in self.steps if step.did is what and step.code]


@dataclass(frozen=True, slots=True)
class Change:
    fact: Fact
    makers: tuple[Code, ...]  # What was running as it appeared.
    starts: int  # How often the first of those had started by then.


class Baseline:
    def __init__(self, undisturbed: Sequence[Seen], followed: Seen) -> None:
        """Raises `ValueError` if the runs are too unlike each other to judge a third by."""
        self.run = followed
        self.effects = Comparer([seen.end for seen in undisturbed])
        self.outputs = Comparer([seen.output for seen in undisturbed])
        for seen in undisturbed:
            _check_alike(seen.start, followed.start, "after reset()", "Make reset() undo all that a run does.")
            _check_alike(seen.end, followed.end, "after an undisturbed run", _SAME_EACH_TIME)
        states = [followed.start, *(facts for _, facts in followed.states), followed.end]
        self._most: Counter[Hashable] = Counter()
        self._totals: dict[Path, list[Decimal]] = {}
        for facts in states:
            self._most |= self.effects.counted(facts)
            for fact in facts:
                if fact.number is not None:
                    self._totals.setdefault(fact.path, []).append(fact.number)
        self._changes = self._changes_in(followed)

    def points(self) -> list[Point]:
        return [step.point for step in self.run.steps if step.point]

    def too_much(self, facts: Facts) -> Facts:
        """Those that no moment of an undisturbed run had."""
        return [fact for fact in self.effects.beyond(facts, self._most) if not self._is_on_the_way(fact)]

    def has_had(self, fact: Fact) -> bool:
        return self.effects.identity(fact) in self._most or fact.path in self._totals

    def makers_of(self, fact: Fact) -> list[Code]:
        """The code that made this very fact, or else any under its keys."""
        identity = self.effects.identity(fact)
        changes = [change for change in self._changes if self.effects.identity(change.fact) == identity]
        if fact.number is not None or not changes:
            changes = [change for change in self._changes if change.fact.path == fact.path]
        return [code for change in changes or self._changes for code in change.makers]

    def repeats_of_its_own(self) -> list[Change]:
        """A node that waits starts again from its top, with no crash at all."""
        first_made: dict[Hashable, int] = {}
        repeats = []
        for change in self._changes:
            if change.fact.is_item and [code.kind for code in change.makers] == [CodeKind.NODE]:
                what = (change.makers, self.effects.identity(change.fact))
                if first_made.setdefault(what, change.starts) != change.starts:
                    repeats.append(change)
        return repeats

    def _is_on_the_way(self, fact: Fact) -> bool:
        totals = self._totals.get(fact.path)
        if fact.number is None or not totals:
            return False
        is_new_key = all(other.path != fact.path for other in self.run.start)
        on_the_way = [*totals, Decimal()] if is_new_key else totals
        return min(on_the_way) <= fact.number <= max(on_the_way)

    def _changes_in(self, seen: Seen) -> list[Change]:
        starts: Counter[Code | None] = Counter()
        changes = []
        for (step, before), (_, after) in pairwise([*seen.states, (None, seen.end)]):
            assert step is not None
            if step.did is Did.BEGAN:
                starts[step.code] += 1
            number = starts[step.inside[0]] if step.inside else 0
            difference = self.effects.difference(after, before)
            changes += [Change(fact, step.inside, number) for fact in difference.extra or difference.missing]
        return changes


_SAME_EACH_TIME = (
    "Make reset() undo all that a run does, let the app do the same for the same replies of its model, "
    "and leave clocks and running totals of other runs out of effects()."
)


def _check_alike(one: Facts, other: Facts, when: str, advice: str) -> None:
    difference = Comparer([one, other]).difference(one, other)
    if difference.extra or difference.missing:
        first, second = (
            ", ".join(map(str, facts[:3])) or "nothing" for facts in (difference.extra, difference.missing)
        )
        raise ValueError(
            f"effects() is not the same each time {when}, so a fault could not be told from chance. "
            f"Once it had {first} where another time it had {second}. {advice}"
        )
