"""The times of a cron line in a time zone.

croniter finds the times on the wall clock. Which moment each stands for when the clocks change is decided here, as
Vixie cron does it: a line with fixed hours fires once for each of its times, and any other follows real time.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from croniter import CroniterError, croniter

from agent_runtime.registry import moments
from agent_runtime.registry.errors import ToolError

MAX_LENGTH = 1000

_FORM = "Write five fields, for the minute, hour, day, month and weekday, as in '0 2 * * *' for 02:00 each day."
_AT_RANDOM = re.compile(r"(?<![a-z])[rh](?![a-z])", re.IGNORECASE)
_SHORTHANDS = ("@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually")
_RANGE_OF_ONE = re.compile(r"\b0*(\w+)-0*\1\b(/\d+)?")  # croniter would take 9-9 for every hour.
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Cron:
    line: str
    zone: tzinfo

    def next_after(self, moment: float) -> float:
        """Both are seconds since the epoch."""
        local = datetime.fromtimestamp(moment, self.zone)
        change = self._change_near(local)
        walls = croniter(_RANGE_OF_ONE.sub(r"\1", self.line), local.replace(tzinfo=None, fold=0) - change)
        found: list[float] = []
        last_wall = datetime.max
        while (wall := walls.get_next(datetime)) <= last_wall:
            later = [time for time in self._moments_of(wall) if time > moment]
            if later and not found:  # Around a change, a later time on the wall may be an earlier moment.
                last_wall = wall + self._change_near(wall.replace(tzinfo=self.zone))
            found += later
        return min(found)

    def _moments_of(self, wall: datetime) -> list[float]:
        first = wall.replace(tzinfo=self.zone)
        if not self._follows_real_time():
            return [first.timestamp()]  # A time that the clocks skip moves on by the length of the gap.
        if moments.on_the_clock(first).replace(tzinfo=None) != wall:
            return []
        return [first.timestamp(), first.replace(fold=1).timestamp()]

    def _follows_real_time(self) -> bool:
        return self.line == "@hourly" or self.line.split()[1:2] == ["*"]

    def _change_near(self, local: datetime) -> timedelta:
        """By how much the clocks change within a day of it."""
        before, after = ((local.astimezone(UTC) + step).astimezone(self.zone).utcoffset() for step in (-_DAY, _DAY))
        return abs((after or timedelta()) - (before or timedelta()))


def read(line: object, timezone: object) -> Cron:
    """Raises `ValueError`."""
    if isinstance(timezone, tzinfo):
        timezone = str(timezone)
    if not isinstance(line, str) or not isinstance(timezone, str):
        raise TypeError("A cron line and a time zone are text, as in '0 2 * * *' and 'Europe/Berlin'.")
    if len(line) > MAX_LENGTH:
        raise ValueError(f"A cron line has at most {MAX_LENGTH:,} characters. {_FORM}")
    fields = line.lower().split()
    is_shorthand = len(fields) == 1 and fields[0] in _SHORTHANDS
    # Programs differ on whether a sixth field is the first or the last, and a guess could fire every second.
    if not (len(fields) == 5 or is_shorthand) or _AT_RANDOM.search(line):
        raise ValueError(f"{line!r:.80} is not a cron line. {_FORM}")
    try:
        cron = Cron(" ".join(fields), moments.zone(timezone))
        cron.next_after(datetime.now(UTC).timestamp())
    except ToolError as error:
        raise ValueError(str(error)) from None
    except CroniterError as error:
        raise ValueError(
            f"{line!r:.80} is not a cron line that ever comes: {str(error)[:200].rstrip('.')}. {_FORM}"
        ) from None
    return cron
