"""Two runs side by side, with the point where they part."""

from itertools import zip_longest

from agent_runtime.display.run_view import facts, item_html, status_badge
from agent_runtime.display.shown import ShownRun
from agent_runtime.display.story import TONES, Item, ends, story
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
        unlike = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if not one.is_like(other))
        self.shared = next(unlike, min(len(first), len(second)))
        self.same = self.shared == len(first) == len(second) and left.status == right.status

    def __repr__(self) -> str:
        common = ends(self._stories[0][: self.shared], 1, 3)
        lines = [f"  … {item:,} more" if isinstance(item, int) else f"  {item.line()}" for item in common]
        lines.append(self._verdict())
        for run, items in zip(self._runs, self._stories, strict=True) if not self.same else ():
            after = ends(items[self.shared :], 4, 1)
            lines.append(f"{one_line(run.thread_id, 256)}: {run.status}")
            lines += [f"  … {item:,} more" if isinstance(item, int) else f"  {item.line()}" for item in after]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        heads = [
            join([title(run.thread_id, status_badge(run.status)), dim(*facts(run, Clock(run)))]) for run in self._runs
        ]
        rows = [_pair("", *heads)]
        for item in ends(self._stories[0][: self.shared], 2, 4):
            rows.append(
                wide_row(3, f"… {item:,} more in common")
                if isinstance(item, int)
                else tag("tr", cell(item.who, kind="tight dim"), cell(item_html(item), colspan=2))
            )
        rows.append(wide_row(3, tag("b", self._verdict()), kind=f"note {'good' if self.same else 'warn'}"))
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
        return card(table((), rows))

    def _verdict(self) -> str:
        if self.same:
            return "The runs are the same."
        one, other = (items[self.shared] if len(items) > self.shared else None for items in self._stories)
        if one is None and other is None:
            return f"They part at the end: one is {self._runs[0].status}, and the other {self._runs[1].status}."
        if one is None or other is None:
            return "They part here: only one goes on."
        if one.who == other.who == "tool":
            is_same_call = (one.tool, one.args) == (other.tool, other.args)
            return f"They part here: {'the same call has another outcome' if is_same_call else 'the calls differ'}."
        if one.who == other.who:
            how = "differs" if one.who in ("input", "output") else "says something else"
            return f"They part here: the {one.who} {how}."
        return "They part here."


def _in_the_order_of(first: list[Item], second: list[Item]) -> list[Item]:
    """The calls of one step may start in any order, which is no difference between two runs."""
    for at, (one, other) in enumerate(zip(first, second, strict=False)):
        if one.call and other.call and not one.is_like(other):
            alike = (
                n
                for n, item in enumerate(second[at:], at)
                if item.call and item.call.step == other.call.step and one.is_like(item)
            )
            if (found := next(alike, None)) is None:
                break
            second.insert(at, second.pop(found))
    return second


def _pair(who: str, *cells: object) -> Html:
    return tag("tr", cell(who, kind="tight dim"), *(cell(one, kind="half") for one in cells))


def _side(item: Item | int | None, *, named: bool) -> Html | None:
    if isinstance(item, Item):
        return join([dim(item.who) if named else None, item_html(item)])
    return None if item is None else dim(f"… {item:,} more")
