"""The audit trail as lines of JSON or CSV, the same for the command line and the HTTP API."""

import csv
import dataclasses
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from agent_runtime.display.data import plain
from agent_runtime.registry.notebook.markup import visible
from agent_runtime.values import AuditEntry

_PAGE = 1000
_COLUMNS = [field.name for field in dataclasses.fields(AuditEntry)]
# A spreadsheet would run the first kind as a formula, and change the others into a number, a date or a truth value.
_NOT_LEFT_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠']|[\t\r]|[\d\s.,:/%eE+-]*\d[\d\s.,:/%+-]*$|(true|false)$", re.IGNORECASE
)


def in_pages(read: Callable[..., Sequence[AuditEntry]], limit: int | None) -> Iterator[AuditEntry]:
    """`read` is `Runs.audit` with its filters. However long the trail is, one page is held at a time."""
    left = float("inf") if limit is None else limit
    page = read(limit=int(min(_PAGE, left)))
    while page:
        yield from page
        left -= len(page)
        page = read(after_id=page[-1].id, limit=int(min(_PAGE, left)))


def as_json_lines(entries: Iterable[AuditEntry]) -> Iterator[str]:
    return (f"{json.dumps(plain(entry))}\n" for entry in entries)


def as_csv(entries: Iterable[AuditEntry]) -> Iterator[str]:
    yield "\ufeff" + _line(_COLUMNS)  # Without the mark, Excel does not read it as UTF-8.
    for entry in entries:
        row = plain(entry) | {"details": json.dumps(plain(entry.details), ensure_ascii=False)}
        for name in ("thread_id", "tenant", "by", "details"):
            row[name] = _as_text(row[name] or "")
        yield _line([row[name] for name in _COLUMNS])


def _as_text(cell: str) -> str:
    shown = visible(cell.encode(errors="backslashreplace").decode())
    return f"'{shown}" if _NOT_LEFT_AS_TEXT.match(cell[:300]) else shown


def _line(cells: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
