"""Two runs side by side, with the point where they part."""

from collections.abc import Sequence
from itertools import zip_longest

from agent_runtime.display.item_view import item_html, status_badge
from agent_runtime.display.run_view import facts
from agent_runtime.display.shown import ShownRun
from agent_runtime.display.story import TONES, Item, ends, lines_at_ends, story
from agent_runtime.display.waterfall import Clock
from agent_runtime.registry.notebook.markup import (
    Html,
    card,
    cell,
    clip,
    dim,
    join,
    one_line,
    table,
    tag,
    title,
    wide_row,
)

_MAX_AFTER = 16


class Comparison:
    """`shared` is how many messages and calls the runs have in common before they part. `same` says they never do."""

    def __init__(self, left: ShownRun, right: ShownRun) -> None:
        self._runs = left, right
        first = story(left)
        second = _in_the_order_of(first, story(right))
        self._stories = first, second
        self.shared = _count_shared(first, second)
        self.same = self.shared == len(first) == len(second) and left.status == right.status

    def __repr__(self) -> str:
        lines = lines_at_ends(self._stories[0][: self.shared], 1, 3)
        lines.append(self._verdict())
        if not self.same:
            for run, items in zip(self._runs, self._stories, strict=True):
                lines.append(f"{one_line(run.thread_id, 256)}: {run.status}")
                lines += lines_at_ends(items[self.shared :], 4, 1)
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return card(self._table([run.thread_id for run in self._runs]))

    def _table(self, names: Sequence[str]) -> Html:
        heads = [
            join([title(name, status_badge(run.status)), dim(*facts(run, Clock(run)))])
            for name, run in zip(names, self._runs, strict=True)
        ]
        rows = [_pair("", *heads)]
        for item in ends(self._stories[0][: self.shared], 2, 4):
            if isinstance(item, int):
                rows.append(wide_row(3, f"… {item:,} more in common"))
            else:
                rows.append(tag("tr", cell(item.who, kind="tight dim"), cell(item_html(item), colspan=2)))
        tone = "good" if self.same else "warn"
        rows.append(wide_row(3, tag("b", self._verdict()), kind=f"note {tone}"))
        sides = [ends(items[self.shared :], _MAX_AFTER - 3, 2) for items in self._stories]
        for pair in zip_longest(*sides):
            speakers = {item.who for item in pair if isinstance(item, Item)}
            who = speakers.pop() if len(speakers) == 1 else ""
            rows.append(_pair(who, *(_side(item, named=not who) for item in pair)))
        if any(run.reason for run in self._runs):
            reasons = (
                tag("span", clip(run.reason or "", 600), kind=f"toned {TONES.get(run.status, '')}")
                for run in self._runs
            )
            rows.append(_pair("", *reasons))
        return table((), rows)

    def _verdict(self) -> str:
        if self.same:
            return "The runs are the same."
        left, right = (items[self.shared :] for items in self._stories)
        if not left and not right:
            return f"They part at the end: one is {self._runs[0].status}, and the other {self._runs[1].status}."
        if not left or not right:
            return "They part here: only one goes on."
        one, other = left[0], right[0]
        if one.who != other.who:
            return "They part here."
        if one.who == "tool":
            if (one.tool, one.args) == (other.tool, other.args):
                return "They part here: the same call has another outcome."
            return "They part here: the calls differ."
        if one.who in ("input", "output"):
            return f"They part here: the {one.who} differs."
        return f"They part here: the {one.who} says something else."


def comparison_table(comparison: Comparison, names: Sequence[str]) -> Html:
    """As a part of another display."""
    return comparison._table(names)


def _count_shared(first: list[Item], second: list[Item]) -> int:
    shared = 0
    for one, other in zip(first, second, strict=False):
        if not one.is_like(other):
            break
        shared += 1
    return shared


def _in_the_order_of(first: list[Item], second: list[Item]) -> list[Item]:
    """The calls of one step may start in any order, which is no difference between two runs."""
    for at, (one, other) in enumerate(zip(first, second, strict=False)):
        if one.call and other.call and not one.is_like(other):
            found = _find_call(one, second, start=at, step=other.call.step)
            if found is None:
                break
            second.insert(at, second.pop(found))
    return second


def _find_call(wanted: Item, items: list[Item], *, start: int, step: int | None) -> int | None:
    for at, item in enumerate(items[start:], start):
        if item.call and item.call.step == step and wanted.is_like(item):
            return at
    return None


def _pair(who: str, *cells: object) -> Html:
    return tag("tr", cell(who, kind="tight dim"), *(cell(one, kind="half") for one in cells))


def _side(item: Item | int | None, *, named: bool) -> Html | None:
    if item is None:
        return None
    if isinstance(item, int):
        return dim(f"… {item:,} more")
    if named:
        return join([dim(item.who), item_html(item)])
    return item_html(item)
