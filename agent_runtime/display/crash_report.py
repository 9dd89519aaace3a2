"""What a crash test has found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from agent_runtime.registry.notebook.markup import Html, badge, card, count, dim, join, tag, title, visible

_POINTS_SHOWN = 6


@dataclass(frozen=True, slots=True)
class Trial:
    """One run, disturbed at one point.

    `verdict` is `safe`, `in_doubt` (nothing was repeated, and a person would be asked), `fault`, or `not_reached`
    (work that runs side by side made fewer commits this time).
    """

    point: str  # What `only` takes, to run it again alone.
    moment: str  # The same in words.
    verdict: str
    tool: str | None = None  # That which is to blame, or is in doubt.
    node: str | None = None
    repeated: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    problem: str | None = None
    fix: str | None = None


class CrashReport:
    """`ok` says that no trial is a fault. `faults` and `in_doubt` are those of the `trials` with that verdict."""

    def __init__(self, app: str, trials: Sequence[Trial], points: int, notes: Sequence[str]) -> None:
        self.trials = list(trials)
        self.faults = [trial for trial in trials if trial.verdict == "fault"]
        self.in_doubt = [trial for trial in trials if trial.verdict == "in_doubt"]
        self.ok = not self.faults
        self.notes = list(notes)
        self._app = app
        self._points = points

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each trial, as `pandas.DataFrame` takes them."""
        return [asdict(trial) for trial in self.trials]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return report_text(self, 'only="{}"')

    def _repr_html_(self) -> str:
        verdict = badge("no faults", "good") if self.ok else badge(count(len(_groups(self)), "bug"), "bad")
        marks = [
            tag("span", _MARKS[trial.verdict], kind=f"toned {_TONES[trial.verdict]}", title=_hint(trial))
            for trial in self.trials
        ]
        return card(
            title(f"Crash test of {self._app}", verdict),
            dim(*_counts(self)),
            tag("div", join(marks), kind="marks"),
            *map(_group_html, _groups(self)),
            *(dim(line) for line in _footnotes(self)),
        )


_TONES = {"safe": "good", "in_doubt": "warn", "fault": "bad", "not_reached": ""}
_MARKS = {"safe": "●", "in_doubt": "◐", "fault": "✕", "not_reached": "○"}


def report_text(report: CrashReport, option: str) -> str:
    """`option` shows how to name a point, with braces in its place."""
    bugs = _groups(report)
    head = f"Crash test of {report._app}: {count(len(bugs), 'bug') if bugs else 'no faults'}"
    lines = [head, ", ".join(_counts(report))]
    for faults in bugs:
        first = faults[0]
        lines += ["", f"{_culprit(first)}: {first.problem}", f"  When: {first.moment}.", f"  Likely fix: {first.fix}"]
        lines.append(f"  Run it again alone with {option.format(first.point)}.{_also(faults)}")
    if _footnotes(report):
        lines += ["", *_footnotes(report)]
    return visible("\n".join(lines))


def _groups(report: CrashReport) -> list[list[Trial]]:
    """One mistake is met at several points."""
    groups: dict[object, list[Trial]] = {}
    for fault in report.faults:
        groups.setdefault((fault.tool, fault.node, fault.fix), []).append(fault)
    return list(groups.values())


def _counts(report: CrashReport) -> list[str]:
    def counted(verdict: str) -> int:
        return sum(trial.verdict == verdict for trial in report.trials)

    tried = count(len(report.trials), "trial")
    if len(report.trials) < report._points:
        tried += f" of {report._points:,} possible"
    counts = [tried, f"{counted('safe'):,} safe", f"{counted('in_doubt'):,} safely in doubt"]
    counts.append(count(counted("fault"), "fault"))
    if counted("not_reached"):
        counts.append(f"{counted('not_reached'):,} not reached")
    return counts


def _footnotes(report: CrashReport) -> list[str]:
    lines = list(report.notes)
    for fix in dict.fromkeys(trial.fix for trial in report.in_doubt):
        tools = ", ".join(dict.fromkeys(str(trial.tool) for trial in report.in_doubt if trial.fix == fix))
        lines.append(f"In doubt, nothing was repeated, but a person would be asked about {tools}. {fix}")
    return lines


def _culprit(fault: Trial) -> str:
    if fault.tool:
        return f"Tool {fault.tool}"
    if fault.node:
        return f"Node {fault.node}"
    return "The app"


def _also(faults: list[Trial]) -> str:
    others = [fault.point for fault in faults[1:]]
    if len(others) > _POINTS_SHOWN:
        others[_POINTS_SHOWN:] = [f"{len(others) - _POINTS_SHOWN:,} more"]
    return f" It also happens at {', '.join(others)}." if others else ""


def _hint(trial: Trial) -> str:
    return f"{trial.moment}: {trial.verdict.replace('_', ' ')}"


def _group_html(faults: list[Trial]) -> Html:
    first = faults[0]
    again = tag("code", f'only="{first.point}"')
    return tag(
        "div",
        tag("div", tag("b", f"{_culprit(first)}. "), first.problem),
        tag("div", f"{first.moment}.", kind="dim"),
        tag("div", tag("b", "Likely fix: "), first.fix),
        tag("div", "Run it again alone with ", again, f".{_also(faults)}", kind="dim"),
        kind="note bad",
    )
