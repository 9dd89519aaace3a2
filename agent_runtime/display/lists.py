"""Lists of runs, calls and checkpoints that show themselves as tables, and turn into rows for pandas."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, ClassVar, Self, SupportsIndex, TypeVar, overload

from agent_runtime.display import local
from agent_runtime.display.item_view import status_badge
from agent_runtime.display.pending_view import until
from agent_runtime.display.shown import ShownRun
from agent_runtime.display.story import arguments, ends, item_of, text_of
from agent_runtime.display.waterfall import duration
from agent_runtime.registry.notebook.markup import card, count, dim, one_line, row, table, tag, wide_row
from agent_runtime.values import Call, Checkpoint, Pending

T = TypeVar("T")
R = TypeVar("R", bound=ShownRun)


class Listing(list[T]):
    _noun: ClassVar[str]
    _titles: ClassVar[tuple[str, ...]]
    _wide: ClassVar[tuple[str, ...]]  # The columns that take the spare room.

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each, as `pandas.DataFrame` takes them."""
        return [self._row(one) for one in self]

    @overload
    def __getitem__(self, index: SupportsIndex, /) -> T: ...

    @overload
    def __getitem__(self, index: slice, /) -> Self: ...

    def __getitem__(self, index: Any, /) -> Any:
        found = super().__getitem__(index)
        if isinstance(index, slice):
            return type(self)(found)
        return found

    def _repr_html_(self) -> str:
        if not self:
            return card(dim(f"No {self._noun}s."))
        tight = [at for at, name in enumerate(self._titles) if name not in self._wide]
        rows = []
        for cells in self._shown():
            if isinstance(cells, int):
                rows.append(wide_row(len(self._titles), f"… {cells:,} more"))
            else:
                styled = [self._styled(name, cell) for name, cell in zip(self._titles, cells, strict=True)]
                rows.append(row(*styled, tight=tight))
        return card(table(self._titles, rows), dim(count(len(self), self._noun)))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        if not self:
            printer.text(f"No {self._noun}s.")
            return
        shown = [self._titles, *self._shown()]
        full_rows = [cells for cells in shown if not isinstance(cells, int)]
        widths = [max(map(len, column)) for column in zip(*full_rows, strict=True)]
        lines = []
        for cells in shown:
            if isinstance(cells, int):
                lines.append(f"… {cells:,} more")
            else:
                lines.append("  ".join(map(str.ljust, cells, widths)).rstrip())
        printer.text("\n".join(lines))

    def _shown(self) -> list[Sequence[str] | int]:
        """The cells of each row, and a number in place of the rows that are left out."""
        shown: list[Sequence[str] | int] = []
        for one in ends(self, 20, 10):
            if isinstance(one, int):
                shown.append(one)
            else:
                shown.append([one_line(cell, 70) for cell in self._cells(one)])
        return shown

    def _styled(self, name: str, cell: str) -> object:
        if name == "Status":
            return status_badge(cell)
        if name in ("Id", "Tool", "Arguments"):
            return tag("code", cell)
        return cell

    def _row(self, one: T) -> dict[str, Any]:
        raise NotImplementedError

    def _cells(self, one: T) -> Sequence[str]:
        raise NotImplementedError


class RunList(Listing[R]):
    _noun = "run"
    _titles = ("Thread", "Status", "Name", "Turns", "Tokens", "Updated", "Note")
    _wide = ("Note",)

    def _row(self, one: ShownRun) -> dict[str, Any]:
        own = {name: getattr(one, name) for name in ("thread_id", "name", "status", "reason", "role", "turn")}
        usage = asdict(one.usage)
        return own | usage | {"pending": len(one.pending), "created_at": one.created_at, "updated_at": one.updated_at}

    def _cells(self, one: ShownRun) -> Sequence[str]:
        return (
            one.thread_id,
            one.status,
            one.name,
            str(one.turn),
            f"{one.usage.total_tokens:,}",
            local.time(one.updated_at),
            note_on(one),
        )


class CallList(Listing[Call]):
    _noun = "call"
    _titles = ("Step", "Tool", "Arguments", "Status", "Attempts", "Took", "Outcome")
    _wide = ("Arguments", "Outcome")

    def _row(self, one: Call) -> dict[str, Any]:
        names = (
            "id",
            "turn",
            "step",
            "tool",
            "args",
            "status",
            "result",
            "error",
            "attempts",
            "started_at",
            "finished_at",
            "idempotency_key",
            "asked_args",
        )
        return {name: getattr(one, name) for name in names} | {"seconds": _seconds(one)}

    def _cells(self, one: Call) -> Sequence[str]:
        seconds = _seconds(one)
        took = "" if seconds is None else duration(seconds)
        return (
            str(one.step),
            one.tool,
            arguments(one.args),
            one.status,
            str(one.attempts),
            took,
            text_of(item_of(one).content),
        )


class CheckpointList(Listing[Checkpoint]):
    _noun = "checkpoint"
    _titles = ("Step", "Next", "Saved", "Id")
    _wide = ("Id",)

    def _row(self, one: Checkpoint) -> dict[str, Any]:
        return {name: getattr(one, name) for name in ("id", "step", "source", "created_at", "next")}

    def _cells(self, one: Checkpoint) -> Sequence[str]:
        return str(one.step), ", ".join(one.next), local.time(one.created_at), one.id


def note_on(run: ShownRun) -> str:
    """What it waits for, or why it is not going."""
    waits = ", ".join(map(_in_short, run.pending))
    if waits:
        return waits
    if not run.submitted and not run.parent:
        if run.status == "waiting":
            return "decided, and needs a resume"
        if run.status == "crashed":
            return "needs a resume"
    if run.reason:
        return run.reason
    if run.replay_of:
        return f"replay of {run.replay_of}"
    return ""


def _in_short(pending: Pending) -> str:
    words = [pending.kind.replace("_", " "), pending.signal or pending.tool, until(pending)]
    return " ".join(filter(None, words))


def _seconds(call: Call) -> float | None:
    if call.started_at and call.finished_at:
        return (call.finished_at - call.started_at).total_seconds()
    return None
