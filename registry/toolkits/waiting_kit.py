"""The waiting toolkit: a model can stop its run until a time, or until a signal comes."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import Field

from agent_runtime.registry.calling import waits
from agent_runtime.registry.errors import DefinitionError, SignalTimeout, ToolError
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits.reading import reading

_GUIDELINES = (
    "Waiting costs nothing, and the conversation goes on by itself afterwards. Use sleep to do something later, and "
    "wait_for_signal for an event whose name you have been told. One wait lasts at most {days:g} days."
)

Seconds = Annotated[float | None, Field(ge=0, description="A day has 86400.")]
Until = Annotated[str | None, Field(description="ISO 8601 with an offset, such as 2030-01-07T09:00:00+01:00.")]
Name = Annotated[str, Field(min_length=1, max_length=waits.MAX_NAME_LENGTH, description="Exactly as you were told it.")]


def waiting(*, max_days: float = 30) -> Toolkit:
    """`sleep` and `wait_for_signal` for a model. No wait is longer than `max_days`."""
    if isinstance(max_days, bool) or not isinstance(max_days, int | float) or not 0 < max_days <= 36_500:
        raise DefinitionError(f"max_days must be a number above 0, up to 36500, not {max_days!r:.40}.", key="max_days")
    longest = timedelta(days=max_days).total_seconds()

    def within_limit(seconds: float) -> float:
        if seconds > longest:
            raise ToolError(f"That is too long. One wait lasts at most {max_days:g} days.")
        return seconds

    def sleep(seconds: Seconds = None, until: Until = None) -> str:
        """Wait for a number of seconds, or until a time. Give one of the two."""
        if seconds is not None and until is None:
            waits.sleep(within_limit(seconds))
        elif until is not None and seconds is None:
            time = _time_in(until)
            within_limit((time - datetime.now(UTC)).total_seconds())
            waits.sleep(until=time)
        else:
            raise ToolError("Give either seconds or until.")
        return f"The wait is over. It is now {datetime.now(UTC).isoformat(timespec='seconds')}."

    def wait_for_signal(name: Name, timeout_seconds: Seconds = None) -> dict[str, Any]:
        """Wait for a signal from outside, and get its value. One that has come already is given at once."""
        timeout = longest if timeout_seconds is None else within_limit(timeout_seconds)
        try:
            return {"received": True, "value": waits.wait_for_signal(name, timeout=timeout)}
        except SignalTimeout:
            return {"received": False, "note": f"No signal {name!r} came in time."}

    return Toolkit("waiting", reading(sleep, wait_for_signal), guidelines=_GUIDELINES.format(days=max_days))


def _time_in(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError:
        time = None
    if time is None or time.utcoffset() is None:
        raise ToolError(f"{text!r:.60} is not a time with an offset. Write it as 2030-01-07T09:00:00+01:00.")
    return time
