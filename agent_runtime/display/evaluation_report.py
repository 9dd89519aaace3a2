"""What an evaluation has found: a verdict on each run, and their summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from agent_runtime.display.comparison import Comparison, comparison_table
from agent_runtime.display.shown import ShownRun
from agent_runtime.display.story import arguments, comparable, text_of
from agent_runtime.registry.notebook.markup import (
    Html,
    as_text,
    badge,
    card,
    cell,
    count,
    dim,
    join,
    one_line,
    row,
    table,
    tag,
    title,
    visible,
    wide_row,
)

_TONES = {"different": "bad", "failed": "warn", "reworded": "busy", "same": "good"}  # The worst come first.
_MEANINGS = {
    "same": "the same writes and the same words",
    "reworded": "the same writes, in other words",
    "different": "a write was added, dropped or changed",
    "failed": "the run did not finish",
}
_BAR = 40  # Characters.
_ROWS_SHOWN = 50
_GOOD_ROWS_SHOWN = 8
_LINES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class WriteChange:
    kind: str  # `added`, `dropped` or `changed`.
    tool: str
    turn: int
    before: dict[str, Any] | None  # Its arguments.
    after: dict[str, Any] | None

    def __str__(self) -> str:
        before, after = self.before or {}, self.after or {}
        in_turn = f" in turn {self.turn}" if self.turn > 1 else ""
        if self.kind != "changed":
            return f"{self.kind} {self.tool}({arguments(after or before)}){in_turn}"
        names = [
            name for name in before | after if (name in before, before.get(name)) != (name in after, after.get(name))
        ]
        parts = [f"{name} {_shown(before, name)} → {_shown(after, name)}" for name in names]
        return f"changed {self.tool}: {', '.join(parts)}{in_turn}"


@dataclass(frozen=True, slots=True, eq=False)
class EvaluatedRun:
    """`verdict` is `same`, `reworded`, `different` or `failed`. A pair of figures is the recorded and the new."""

    thread_id: str
    verdict: str
    changes: tuple[WriteChange, ...]
    reason: str | None  # Why the new run did not finish.
    unrecorded_reads: tuple[str, ...]  # The tools that it asked for in vain.
    not_compared: tuple[str, ...]  # The tools whose handlers had made writes or started runs of their own.
    calls: tuple[int, int]
    tokens: tuple[int, int]
    cost: tuple[float | None, float | None]
    checks: dict[str, bool | float | str]  # A text says why that check has failed.
    recorded: ShownRun = field(repr=False)
    run: ShownRun = field(repr=False)  # The new one. It is only in memory.

    @property
    def failed_checks(self) -> list[str]:
        return [name for name, result in self.checks.items() if isinstance(result, str) or not result]

    @property
    def ok(self) -> bool:
        return self.verdict in ("same", "reworded") and not self.failed_checks

    def _repr_html_(self) -> str:
        heading = title(self.thread_id, badge(self.verdict, _TONES[self.verdict]))
        return card(heading, *(tag("div", line) for line in _findings(self)), _side_by_side(self))


class Evaluation(Sequence[EvaluatedRun]):
    """One entry for each recorded run, in the order given. `ok` says that none is different or failed a check."""

    def __init__(self, runs: Sequence[EvaluatedRun]) -> None:
        self._runs = list(runs)
        self.ok = all(one.ok for one in runs)
        self.counts = {verdict: sum(one.verdict == verdict for one in runs) for verdict in _MEANINGS}

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each run, as `pandas.DataFrame` takes them. Each check has a column."""
        return list(map(_row_of, self._runs))

    def __getitem__(self, which: Any) -> Any:
        """By its place, or by its thread id."""
        if isinstance(which, str):
            return {one.thread_id: one for one in reversed(self._runs)}[which]
        return self._runs[which]

    def __iter__(self) -> Iterator[EvaluatedRun]:
        return iter(self._runs)

    def __len__(self) -> int:
        return len(self._runs)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return evaluation_text(self, _LINES_SHOWN)

    def _repr_html_(self) -> str:
        bad = sum(not one.ok for one in self)
        rows = list(map(_row_html, _worst_first(self)[: min(bad + _GOOD_ROWS_SHOWN, _ROWS_SHOWN)]))
        if len(self) > len(rows):
            rows.append(wide_row(1, f"… {len(self) - len(rows):,} more. Index the result by a thread's id to see any."))
        verdict = badge("no different write", "good")
        if bad:
            verdict = badge(f"{bad:,} to look at", "bad")
        return card(
            title(f"Evaluation of {count(len(self), 'run')}", verdict),
            dim(*_totals(self)),
            table((), (_bar_html(name, self.counts[name], len(self)) for name in self.counts)),
            *(tag("div", line, kind="note warn") for line in _warnings(self)),
            tag(
                "div",
                tag("b", "Runs"),
                " ",
                tag("span", "Open one to see it beside its recording.", kind="dim"),
                kind="part",
            ),
            table((), rows),
        )


def evaluation_text(result: Evaluation, most: int | None) -> str:
    verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in result.counts.items())
    lines = [f"Evaluation of {count(len(result), 'run')}: {verdicts}", "; ".join(_totals(result))]
    bad = [one for one in _worst_first(result) if not one.ok]
    lines += [f"  {one.thread_id}  {one.verdict}: {one_line('; '.join(_findings(one)), 600)}" for one in bad[:most]]
    if most is not None and len(bad) > most:
        lines.append(f"  … {len(bad) - most:,} more")
    return visible("\n".join([*lines, *_warnings(result)]))


def _row_of(one: EvaluatedRun) -> dict[str, Any]:
    found: dict[str, Any] = {"thread_id": one.thread_id, "verdict": one.verdict}
    found["changes"] = "; ".join(map(str, one.changes))
    for name, (before, after) in (("calls", one.calls), ("tokens", one.tokens), ("cost", one.cost)):
        change = None if before is None or after is None else after - before
        found |= {f"{name}_before": before, name: after, f"{name}_change": change}
    found |= {"reason": one.reason, "unrecorded_reads": ", ".join(one.unrecorded_reads)}
    found["not_compared"] = ", ".join(one.not_compared)
    found["failed_checks"] = ", ".join(one.failed_checks)
    return found | {name: False if isinstance(result, str) else result for name, result in one.checks.items()}


def _shown(args: dict[str, Any], name: str) -> str:
    return one_line(as_text([args[name]])[1:-1], 160) if name in args else "(not given)"


def _worst_first(result: Evaluation) -> list[EvaluatedRun]:
    return sorted(result, key=lambda one: (one.ok, list(_TONES).index(one.verdict)))


def _findings(one: EvaluatedRun) -> list[str]:
    found = list(map(str, one.changes))
    if one.reason:
        found.append(f"did not finish: {one.reason}")
    for name in one.failed_checks:
        why = one.checks[name]
        found.append(f"fails {name}: {why}" if isinstance(why, str) else f"fails {name}")
    if one.unrecorded_reads:
        found.append(f"no recording for {', '.join(one.unrecorded_reads)}")
    return found


def _totals(result: Evaluation) -> list[str]:
    totals = [
        _from_to("Calls", [one.calls for one in result], "{:,}"),
        _from_to("tokens", [one.tokens for one in result], "{:,}"),
    ]
    if all(None not in one.cost for one in result):
        totals.append(_from_to("cost", [one.cost for one in result], "${:,.4f}"))
    for name in result[0].checks:
        totals.append(f"{name} passes {sum(name not in one.failed_checks for one in result):,} of {len(result):,}")
    return totals


def _from_to(name: str, pairs: Sequence[tuple[Any, Any]], form: str) -> str:
    before, after = map(sum, zip(*pairs, strict=True))
    if before == after:
        return f"{name} {form.format(after)}, as before"
    change = f" ({after / before - 1:+.0%})" if before else ""
    return f"{name} {form.format(before)} → {form.format(after)}{change}"


def _warnings(result: Evaluation) -> list[str]:
    lines = [
        f"{count(number, 'run')} asked {tool} for something that was not recorded, and had to go on without it. "
        "Allow live reads to let it run."
        for tool, number in Counter(tool for one in result for tool in one.unrecorded_reads).most_common(3)
    ]
    lines += [
        f"In {count(number, 'run')}, the handler of {tool} had made writes or started runs of its own. Those were not "
        "compared, since no handler runs. An agent that it starts can be evaluated on its own runs."
        for tool, number in Counter(tool for one in result for tool in one.not_compared).most_common(3)
    ]
    others = [one for one in result if one.verdict == "reworded" and _values_of(one.recorded) != _values_of(one.run)]
    if others:
        lines.append(
            f"In {count(len(others), 'run')}, such as {others[0].thread_id}, the writes are the same, but a number or "
            "a flag in the output is not. Add a check if that matters."
        )
    return lines


def _values_of(run: ShownRun) -> list[Any]:
    found, waiting = [], [comparable(run.output)]
    for part in waiting:  # It grows as it is read.
        if isinstance(part, dict | list):
            waiting += part.values() if isinstance(part, dict) else part
        elif isinstance(part, int | float):
            found.append(part)
    return found


def _bar_html(verdict: str, number: int, total: int) -> Html:
    """Made of text, so that it still shows where styles are stripped."""
    width = max(round(_BAR * number / total), 1) if number else 0
    bar = tag("span", tag("code", tag("b", "█" * width)), kind=f"bar {_TONES[verdict]}")
    meaning = tag("span", _MEANINGS[verdict], kind="dim")
    return row(badge(verdict, _TONES[verdict]), f"{number:,}", bar, meaning, tight=(0, 1, 2))


def _row_html(one: EvaluatedRun) -> Html:
    findings = "; ".join(_findings(one))
    if not findings and one.verdict == "reworded":
        findings = text_of(one.run.output) if isinstance(one.run.output, str) else ""
    figures = [
        f"{after - before:+,} {noun if abs(after - before) == 1 else noun + 's'}"
        for noun, (before, after) in (("call", one.calls), ("token", one.tokens))
        if after != before
    ]
    parts = [
        badge(one.verdict, _TONES[one.verdict]),
        tag("code", one_line(one.thread_id, 40)),
        one_line(findings, 300),
        tag("span", " · ".join(figures), kind="dim"),
    ]
    return tag("tr", cell(tag("details", tag("summary", join(parts, " ")), _side_by_side(one))))


def _side_by_side(one: EvaluatedRun) -> Html:
    return comparison_table(Comparison(one.recorded, one.run), ("Recorded", "New"))
