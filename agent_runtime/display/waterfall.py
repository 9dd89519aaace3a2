"""Where a run's time went. Only the time in which it was running is drawn, so a day's wait does not flatten it."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise

from agent_runtime.display.shown import ShownRun
from agent_runtime.display.story import TONES, ends
from agent_runtime.registry.notebook.markup import Html, count, join, one_line, row, table, tag, wide_row

_CELLS = 80
_GRAIN = timedelta(milliseconds=1)  # SQLite's clock, which times the marks, is no finer.
_MAX_MARKS = 12
_SLOWEST = 3
_BREAKS = {
    "crashed": "Crashed",
    "waiting": "Waited",
    "stopped": "Stopped",
    "failed": "Failed",
    "forked": "Forked",
}


@dataclass(frozen=True, slots=True)
class Entry:
    """A bar, or with no `end` a mark."""

    start: datetime
    end: datetime | None
    label: str
    tone: str
    step: int | None = None


class Clock:
    """Seconds of running, up to any moment."""

    def __init__(self, run: ShownRun) -> None:
        self.now = datetime.now(UTC) if run.status == "running" else run.updated_at
        changes = [*((change.at, change.status) for change in run.timeline), (self.now, "")]
        self._spans: list[tuple[datetime, datetime]] = []
        for (at, status), (until, _) in pairwise(changes):
            if status == "running":
                self._spans.append((at, max(at, until)))
        self._starts = [start for start, _ in self._spans]
        self._before = [0.0, *accumulate((end - start).total_seconds() for start, end in self._spans)]
        self.total = self._before[-1]

    def at(self, moment: datetime) -> float:
        index = bisect_right(self._starts, moment) - 1
        if index < 0:
            return 0.0
        start, end = self._spans[index]
        return self._before[index] + (min(moment, end) - start).total_seconds()


def marks(run: ShownRun) -> list[Entry]:
    found = []
    timeline = run.timeline
    for change, after in zip(timeline, [*timeline[1:], None], strict=False):
        if change.status in _BREAKS and (after or change.status != "waiting"):
            text = _BREAKS[change.status]
            if change.status == "waiting" and after and any(change.at <= one.at <= after.at for one in run.decisions):
                text += " for a person"
            if after and after.status == "running" and change.status != "forked":
                how = "Resumed" if after.turn == change.turn else "A new turn began"
                text += f". {how} {duration((after.at - change.at).total_seconds())} later"
            found.append(Entry(change.at, None, f"{text}.", TONES.get(change.status, "")))
    if run.status == "crashed":
        found.append(Entry(run.updated_at, None, "Crashed. Not resumed yet.", "bad"))
    return found


def waterfall(run: ShownRun, clock: Clock) -> Html | None:
    bars = sorted(_bars(run, clock), key=lambda bar: bar.start)
    if not bars or not clock.total:
        return None
    entries = sorted([*bars, *marks(run)[-_MAX_MARKS:]], key=_place_in_time)
    slowest_first = sorted(bars, key=lambda bar: clock.at(bar.start) - clock.at(bar.end or bar.start))
    shown = {bar for bar in ends(bars, 4, 12) if isinstance(bar, Entry)}
    shown |= set(slowest_first[:_SLOWEST])
    # A break is shown with the bar that it cut, wherever in a long run it is.
    shown |= {before for before, entry in pairwise(entries) if entry.end is None}
    lines: list[Html | tuple[Entry, float, float]] = []
    cut = reached = 0.0  # The time of the steps that are left out is left out too, or the rest would be slivers.
    hidden = 0
    for entry in entries:
        if entry.end is not None and entry not in shown:
            hidden += 1
            continue
        start, stop = clock.at(entry.start), clock.at(entry.end or entry.start)
        if hidden:
            skipped = max(start - reached, 0)
            cut += skipped
            lines.append(wide_row(4, f"… {count(hidden, 'more step')}, in {duration(skipped)}"))
            hidden = 0
        reached = max(reached, stop)
        if entry.end:
            lines.append((entry, start - cut, stop - cut))
        else:
            lines.append(wide_row(4, entry.label, kind=f"note {entry.tone}"))
    seconds_drawn = max(clock.total - cut, 1e-6)
    rows = []
    for line in lines:
        if isinstance(line, Html):
            rows.append(line)
        else:
            rows.append(_bar(*line, seconds_drawn))
    return table(("Step", "", "Took", f"{duration(clock.total)} of running"), rows)


def duration(seconds: float) -> str:
    for size, unit in ((86400, "days"), (3600, "h"), (60, "min")):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{max(seconds, 0) * 1000:.0f} ms"


def _place_in_time(entry: Entry) -> datetime:
    if entry.end is None:
        return entry.start + _GRAIN
    return entry.start


def _bars(run: ShownRun, clock: Clock) -> list[Entry]:
    bars = [
        Entry(call.started_at, call.finished_at or clock.now, call.tool, TONES.get(call.status, ""), call.step)
        for call in run.calls
        if call.started_at
    ]
    with_calls = {call.step for call in run.calls}
    points = run.checkpoints
    for point, after in zip(points, [*points[1:], None], strict=False):
        nodes = [name for name in point.next if name != "__start__"]
        is_tools = point.step in with_calls and nodes == ["tools"]
        if nodes and not is_tools and (after or run.status == "running"):
            end = after.created_at if after else clock.now
            bars.append(Entry(point.created_at, end, ", ".join(nodes), "", point.step))
    return bars


def _bar(entry: Entry, start: float, stop: float, total: float) -> Html:
    """Drawn in characters, so that it shows even where styles are stripped."""
    first = min(round(start / total * _CELLS), _CELLS - 1)
    width = max(round(stop / total * _CELLS) - first, 1)
    drawn = tag(
        "span",
        tag("code", join([tag("i", "·" * first), tag("b", "█" * width)])),
        kind=f"bar {entry.tone}",
        aria_hidden="true",
    )
    label = one_line(entry.label, 40)
    if entry.tone:
        label = tag("code", label)
    return row(entry.step, label, duration(stop - start), drawn, tight=(0, 1, 2))
