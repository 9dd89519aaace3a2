"""`sleep` and `wait_for_signal`. What they are given is checked here, and the run's journal does the waiting."""

import hashlib
import math
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from types import FrameType
from typing import Any

from agent_runtime.registry.context import current_run

MAX_SECONDS = 100 * 366 * 86400
MAX_NAME_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Wait:
    signal: str | None  # None for a timer.
    seconds: float | None  # From now.
    until: float | None  # Seconds since the epoch.
    function: str  # A hash of the code that waits.
    line: int  # Counted from the top of that code.


def sleep(duration: timedelta | float | None = None, *, until: datetime | None = None) -> None:
    """Stop the run for a timedelta or a number of seconds, or `until` a time with a zone. It holds no process.

    Call it in a node or a handler, with no `await`. As after `interrupt()`, that code then starts again from its top,
    and this call returns. The due time is fixed when the call is first reached.
    """
    if (duration is None) == (until is None):
        raise TypeError("sleep takes either a duration, as in sleep(timedelta(days=3)), or until=.")
    seconds = None if duration is None else seconds_of(duration, "The duration of sleep")
    time = None if until is None else timestamp_of(until, "until")
    _wait("sleep", Wait(None, seconds, time, *_place_of(sys._getframe(1))))


def wait_for_signal(name: str, *, timeout: timedelta | float | None = None) -> Any:
    """The value of the thread's next signal of this name, which `runs.signal` sends. One that came early counts.

    Until it comes, the run stops as it does for `sleep`. Raises `TimeoutError` if none was sent within `timeout`.
    """
    seconds = None if timeout is None else seconds_of(timeout, "timeout")
    return _wait("wait_for_signal", Wait(checked_name(name, "signal"), seconds, None, *_place_of(sys._getframe(1))))


def checked_name(name: object, of: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"The name of a {of} is text, not {type(name).__name__}.")
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"The name of a {of} has 1 to {MAX_NAME_LENGTH} characters, not all of them spaces.")
    return str.__str__(name)  # A member of an enum is known by its value.


def seconds_of(duration: object, what: str) -> float:
    """One that is negative is over at once."""
    if isinstance(duration, timedelta):
        duration = duration.total_seconds()
    if isinstance(duration, bool) or not isinstance(duration, int | float):
        raise TypeError(f"{what} must be a timedelta or a number of seconds, not {type(duration).__name__}.")
    if abs(duration) > MAX_SECONDS or math.isnan(duration):
        raise ValueError(f"{what} must be a time of at most 100 years.")
    return float(duration)


def timestamp_of(time: object, what: str) -> float:
    if not isinstance(time, datetime):
        raise TypeError(f"{what} must be a datetime with a time zone, not {type(time).__name__}.")
    if time.utcoffset() is None:
        raise ValueError(
            f"{what} is {time}, which has no time zone, and so could mean any of several times. "
            'Give it one, as in tzinfo=ZoneInfo("Europe/Berlin"), or in text with an offset such as +01:00.'
        )
    if abs(time - datetime.now(UTC)).total_seconds() > MAX_SECONDS:
        raise ValueError(f"{what} must be within 100 years of now, and is {time}.")
    return time.timestamp()


def _wait(function: str, wait: Wait) -> Any:
    run = current_run()
    if run is None:
        raise RuntimeError(
            f"{function} works only in a node or a handler of a run. Use an Agent, a Workflow or durable(graph)."
        )
    return run.journal.wait(wait)


def _place_of(caller: FrameType) -> tuple[str, int]:
    code = caller.f_code
    identity = code.co_qualname.encode() + code.co_code + code.co_linetable
    return hashlib.blake2b(identity, digest_size=8).hexdigest(), caller.f_lineno - code.co_firstlineno
