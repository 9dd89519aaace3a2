"""Reading dates, and moving and measuring between them, across clock changes and month ends."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from dateutil.relativedelta import relativedelta

from agent_runtime.registry.errors import ToolError, suggestion

# Real time. Longer units follow the calendar and the wall clock.
ELAPSED = {"seconds": 1, "minutes": 60, "hours": 3600}

_DAY = re.compile(r"\s*(\d{4})[-/年.](\d{1,2})[-/月.](\d{1,2})日?(.*)", re.DOTALL)
_DAYS_FROM_NOW = {"today": 0, "tomorrow": 1, "yesterday": -1}


@dataclass(frozen=True, slots=True)
class Moment:
    time: datetime
    is_day: bool  # It was given with no time of day.

    @property
    def instant(self) -> datetime:
        """Two times in one zone compare by the wall clock, which is wrong in the hour that comes twice."""
        return self.time.astimezone(UTC)

    def __str__(self) -> str:
        if self.is_day:
            return self.time.date().isoformat()
        return self.time.isoformat()


def zone(name: str | None) -> tzinfo:
    name = (name or "UTC").strip()
    written = re.fullmatch(r"(?:UTC|GMT)?([-+])([01]?\d)(?::?([0-5]\d))?", name, re.IGNORECASE)
    if written:
        sign, hours, minutes = written.groups()
        offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
        if sign == "-":
            offset = -offset
        return timezone(offset)
    key = _zones().get(name.lower().replace(" ", "_"))
    if key is None:
        raise ToolError(f"{name!r:.60} is not a time zone such as Europe/Berlin. {suggestion(name, _zones().values())}")
    return ZoneInfo(key)


def read(text: str | int, timezone: str | None) -> Moment:
    """A time with its own offset keeps it, unless a zone is named. Any other is in that zone, or in UTC."""
    where = zone(timezone)
    word = str(text).strip().lower()
    try:
        if word == "now":
            return Moment(datetime.now(where).replace(microsecond=0), False)
        if word in _DAYS_FROM_NOW:
            word = str(datetime.now(where).date() + timedelta(_DAYS_FROM_NOW[word]))
        if re.fullmatch(r"-?\d+", word) and len(word) != 8 and (isinstance(text, int) or len(word) > 8):
            return Moment(datetime.fromtimestamp(int(word), where), False)
        day = _DAY.fullmatch(word)
        if day:
            word = f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{day[4]}"
        time = datetime.fromisoformat(word.upper())
    except (ValueError, OverflowError, OSError):
        raise ToolError(f"{text!r:.60} is not a date. Write YYYY-MM-DD, or YYYY-MM-DDTHH:MM:SS.") from None
    if time.tzinfo is not None:
        if timezone:
            time = time.astimezone(where)
        return Moment(time, False)
    real = on_the_clock(time.replace(tzinfo=where))
    is_day = len(word) <= 10
    if real.replace(tzinfo=None) != time and not is_day:
        raise ToolError(f"{time} never happened in {where}: the clocks went forward over it.")
    return Moment(real, is_day)


def on_the_clock(time: datetime) -> datetime:
    """A time that the clocks skipped moves on by the length of the gap."""
    return time.astimezone(UTC).astimezone(time.tzinfo)


def shift(moment: Moment, amount: float, unit: str) -> Moment:
    is_whole = amount % 1 == 0
    if unit in ("months", "years") and not is_whole:
        raise ToolError(f"The number of {unit} must be whole.")
    try:
        if unit in ELAPSED:
            instant = moment.instant + timedelta(seconds=amount * ELAPSED[unit])
            return Moment(instant.astimezone(moment.time.tzinfo), False)
        if not amount:
            return moment
        if is_whole:
            amount = int(amount)
        step: dict[str, Any] = {unit: amount}
        moved = on_the_clock(moment.time + relativedelta(**step))
    except (OverflowError, ValueError):
        raise ToolError("The result is outside the years 1 to 9999.") from None
    return Moment(moved, moment.is_day and is_whole)


def between(start: Moment, end: Moment, unit: str) -> int | float:
    """Negative if `end` is earlier. Months and years count only when complete."""
    first = start.time.replace(tzinfo=None)
    last = end.time.astimezone(start.time.tzinfo).replace(tzinfo=None)
    if unit in ("months", "years"):
        span = relativedelta(last, first)
        if unit == "years":
            return span.years
        return span.years * 12 + span.months
    if unit in ELAPSED:
        count = (end.instant - start.instant).total_seconds() / ELAPSED[unit]
    elif unit == "weeks":
        count = (last - first) / timedelta(weeks=1)
    else:
        count = (last - first) / timedelta(days=1)
    if count.is_integer():
        return int(count)
    return round(count, 6)


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones())}
