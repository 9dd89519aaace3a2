"""The calendar toolkit."""

import calendar as gregorian
import math
import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Any, Literal

from dateutil.relativedelta import relativedelta
from pydantic import Field

from agent_runtime.registry import moments
from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.moments import Moment, read
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits.reading import reading

_GUIDELINES = (
    "Use these tools for every date and time rather than working them out yourself, and never assume today's date. "
    "Write dates as YYYY-MM-DD or YYYY-MM-DDTHH:MM:SS. Times are in UTC unless you give a timezone."
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}

Date = Annotated[str | int, Field(description="ISO 8601, a Unix timestamp, now or today.")]
Zone = Annotated[str | None, Field(description="Such as Europe/Berlin. Default: UTC.")]
Format = Annotated[
    str | None, Field(description="A strftime pattern such as %d %B %Y. Default: ISO 8601.", max_length=200)
]
Unit = Literal["seconds", "minutes", "hours", "days", "weeks", "months", "years"]
Period = Literal["week", "month", "quarter", "year"]
Year = Annotated[int, Field(ge=1, le=9999)]


def calendar() -> Toolkit:
    """Dates, times and time zones."""
    tools = reading(
        *(current_datetime, get_timestamp, format_date, date_difference, add_time, subtract_time, calculate_age),
        *(convert_timezone, get_timezone_info, get_weekday, is_weekend, is_leap_year, get_days_in_month),
        *(start_of_period, end_of_period, get_week_number, compare_dates, is_date_in_range),
    )
    return Toolkit("calendar", tools, guidelines=_GUIDELINES)


def current_datetime(timezone: Zone = None, format: Format = None) -> str:
    """The date and time now."""
    return format_date("now", format, timezone)


def get_timestamp(date: Date = "now", timezone: Zone = None) -> int:
    """The Unix timestamp of a time, in seconds."""
    return math.floor(read(date, timezone).time.timestamp())


def format_date(date: Date, format: Format = None, timezone: Zone = None) -> str:
    """Write a date in another form."""
    if format and ("%" not in format or re.search(r"%\W?\d", format)):
        raise ToolError("The format must be a strftime pattern, such as %Y-%m-%d %H:%M.")
    moment = read(date, timezone)
    if format:
        return moment.time.strftime(format)
    return str(moment)


def date_difference(start_date: Date, end_date: Date, unit: Unit = "days", timezone: Zone = None) -> int | float:
    """The time from one date to another. Months and years count only when complete."""
    return moments.between(read(start_date, timezone), read(end_date, timezone), unit)


def add_time(date: Date, amount: float, unit: Unit, timezone: Zone = None) -> str:
    """Move a date forward. Days keep the time on the clock, and hours are real hours."""
    return str(moments.shift(read(date, timezone), amount, unit))


def subtract_time(date: Date, amount: float, unit: Unit, timezone: Zone = None) -> str:
    """Move a date back. Days keep the time on the clock, and hours are real hours."""
    return add_time(date, -amount, unit, timezone)


def calculate_age(
    birthdate: Date,
    reference_date: Date = "now",
    unit: Literal["years", "months", "weeks", "days"] = "years",
    timezone: Zone = None,
) -> int:
    """An age, in completed units."""
    born = read(birthdate, timezone)
    then = read(reference_date, timezone)
    if then.instant < born.instant:
        raise ToolError("The birthdate is after the reference date.")
    return math.floor(moments.between(born, then, unit))


def convert_timezone(date: Date, from_timezone: str, to_timezone: str) -> str:
    """The same moment on the clocks of another time zone."""
    return read(date, from_timezone).time.astimezone(moments.zone(to_timezone)).isoformat()


def get_timezone_info(timezone: Zone = None, date: Date = "now") -> dict[str, Any]:
    """A time zone's offset from UTC, and whether it is on daylight-saving time."""
    local = read(date, timezone or "UTC").time
    return {
        "timezone": str(local.tzinfo),
        "abbreviation": local.tzname(),
        "utc_offset": local.isoformat(timespec="seconds")[19:],
        "is_dst": (local.dst() or timedelta()) > timedelta(),
        "local_time": local.isoformat(),
    }


def get_weekday(date: Date, timezone: Zone = None) -> str:
    """The day of the week."""
    return _WEEKDAYS[read(date, timezone).time.weekday()]


def is_weekend(date: Date, timezone: Zone = None) -> bool:
    """Whether a date is a Saturday or a Sunday."""
    return read(date, timezone).time.weekday() >= 5


def is_leap_year(year: Year) -> bool:
    """Whether a year has a 29 February."""
    return gregorian.isleap(year)


def get_days_in_month(month: Annotated[int, Field(ge=1, le=12)], year: Year) -> int:
    """The number of days in a month."""
    return gregorian.monthrange(year, month)[1]


def start_of_period(date: Date, period: Period, timezone: Zone = None) -> str:
    """The first moment of the week (from Monday), month, quarter or year that a date is in."""
    moment = read(date, timezone)
    return _midnight(_first_day(moment, period), moment).isoformat()


def end_of_period(date: Date, period: Period, timezone: Zone = None) -> str:
    """The last second of the week (to Sunday), month, quarter or year that a date is in."""
    moment = read(date, timezone)
    if period == "week":
        length = relativedelta(weeks=1)
    else:
        length = relativedelta(months=_MONTHS_IN[period])
    following = _midnight(_first_day(moment, period) + length, moment)
    return (following.astimezone(UTC) - timedelta(seconds=1)).astimezone(moment.time.tzinfo).isoformat()


def get_week_number(date: Date, timezone: Zone = None) -> dict[str, int]:
    """The ISO week, and the year that the week belongs to."""
    year, week, _ = read(date, timezone).time.isocalendar()
    return {"week": week, "year": year}


def compare_dates(date1: Date, date2: Date, timezone: Zone = None) -> Literal["before", "same", "after"]:
    """Whether the first date is before, the same as, or after the second."""
    first = read(date1, timezone).instant
    second = read(date2, timezone).instant
    if first < second:
        return "before"
    if first > second:
        return "after"
    return "same"


def is_date_in_range(date: Date, start_date: Date, end_date: Date, timezone: Zone = None) -> bool:
    """Whether a date is in a range, both ends included. An end with no time takes in that whole day."""
    moment, start, end = (read(one, timezone) for one in (date, start_date, end_date))
    if end.instant < start.instant:
        raise ToolError("The range ends before it starts.")
    on_last_day = end.is_day and moment.time.astimezone(end.time.tzinfo).date() == end.time.date()
    return start.instant <= moment.instant and (moment.instant <= end.instant or on_last_day)


def _first_day(moment: Moment, period: str) -> date:
    day = moment.time.date()
    if period == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(month=day.month - (day.month - 1) % _MONTHS_IN[period], day=1)


def _midnight(day: date, like: Moment) -> datetime:
    return moments.on_the_clock(datetime.combine(day, time(), like.time.tzinfo))
