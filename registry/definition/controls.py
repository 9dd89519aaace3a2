"""The terms of an approval, and the limits of a tool, as a definition gives them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

from agent_runtime.registry.definition.roles import allows, role_name
from agent_runtime.registry.errors import DefinitionError, suggestion

_UNITS = {
    "seconds": 1,
    "secs": 1,
    "minutes": 60,
    "mins": 60,
    "hours": 3600,
    "hrs": 3600,
    "days": 86400,
    "weeks": 604800,
}
_MAX_SECONDS = 100 * 366 * 86400
_MAX_DIGITS = 400  # On either side of the point, which any float keeps to.


@dataclass(frozen=True, slots=True)
class Terms:
    """Who may approve a call, and by when."""

    role: str | None = None
    count: int = 1
    expires: float | None = None  # Seconds.
    escalates_after: float | None = None
    escalates_to: str | None = None


@dataclass(frozen=True, slots=True)
class Limit:
    max: Decimal
    per: float  # Seconds.
    sum: str | None = None  # The argument to add up. With none, calls are counted.
    by: str | None = None

    def __str__(self) -> str:
        calls = "call" if self.max == 1 else "calls"
        what = f"{self.max:f} {calls}" if self.sum is None else f"{self.max:f} in {self.sum}"
        each = "" if self.by is None else f" for each {self.by}"
        return f"{what} per {duration_text(self.per)}{each}"

    def amount_of(self, args: Mapping[str, Any]) -> Decimal | None:
        """What a call adds, which is never less than 0. None if it has no number to add."""
        if self.sum is None:
            return Decimal(1)
        amount = decimal_of(value_at(args, self.sum))
        return None if amount is None else max(amount, Decimal())


def terms_of(given: Mapping[str, Any]) -> Terms:
    _check_keys(given, ("when", "role", "count", "expires", "escalate"), ())
    count = decimal_of(given.get("count", 1))
    if count is None or count not in range(1, 101):
        raise DefinitionError(f"'count' must be a whole number from 1 to 100, not {given['count']!r:.40}.")
    expires = seconds_of(given["expires"], "expires") if "expires" in given else None
    role = role_name(given["role"]) if "role" in given else None
    if "escalate" not in given:
        return Terms(role, int(count), expires)
    _check_keys(given["escalate"], ("after", "role"), ("after", "role"))
    after = seconds_of(given["escalate"]["after"], "after")
    if expires is not None and after >= expires:
        raise DefinitionError("it would expire before it escalates. Make 'after' shorter than 'expires'.")
    higher = role_name(given["escalate"]["role"])
    if role is not None and not allows(higher, role):
        raise DefinitionError(f"it would escalate from {role} down to {higher}. Give 'escalate' the higher role.")
    return Terms(role, int(count), expires, after, higher)


def limits_of(given: Any, arguments: Mapping[str, Any] | None) -> tuple[Limit, ...]:
    """`arguments` are those of the tool, where they are all known."""
    entries = given if isinstance(given, list | tuple) else [given]
    limits = tuple(_limit(entry, arguments) for entry in entries)
    if len({(limit.sum, limit.by, limit.per) for limit in limits}) < len(limits):
        raise DefinitionError("two of its limits differ only in 'max'. Keep the lower one.")
    return limits


def decimal_of(value: Any) -> Decimal | None:
    """A float counts as it is written, so 0.1 and 0.2 make 0.3. None for anything that is no finite number."""
    if isinstance(value, int | float | str | Decimal) and not isinstance(value, bool):
        with suppress(ArithmeticError, ValueError):
            number = Decimal(str(value))
            if number.is_finite() and max(number.adjusted(), -int(number.as_tuple().exponent)) < _MAX_DIGITS:
                return number
    return None


def value_at(args: Mapping[str, Any], name: str) -> Any:
    """An argument, or with dots in its name a part of one."""
    if name in args:
        return args[name]
    value: Any = args
    for step in name.split("."):
        value = value.get(step) if isinstance(value, Mapping) else getattr(value, step, None)
    return value


def seconds_of(given: Any, key: str) -> float:
    seconds = 0.0
    if isinstance(given, timedelta):
        seconds = given.total_seconds()
    elif isinstance(given, int | float) and not isinstance(given, bool):
        seconds = given
    elif isinstance(given, str):
        found = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)\s?([a-z]+)", given.strip().lower())
        if found and not given.strip().endswith("M"):  # That could as well mean months.
            seconds = float(found[1]) * next((size for unit, size in _UNITS.items() if unit.startswith(found[2])), 0)
    if not 0 < seconds <= _MAX_SECONDS:
        raise DefinitionError(
            f"{key!r} must be a length of time, such as 90s, 15min, 24h, 30d or 2w, not {given!r:.40}."
        )
    return float(seconds)


def duration_text(seconds: float) -> str:
    if seconds > 86400 and seconds % 86400 == 0:
        return f"{seconds / 86400:g}d"
    for unit, size in (("h", 3600), ("min", 60)):
        if seconds % size == 0:
            return f"{seconds / size:g}{unit}"
    return f"{seconds:g}s"


def _limit(given: Any, arguments: Mapping[str, Any] | None) -> Limit:
    _check_keys(given, ("sum", "max", "per", "by"), ("max", "per"))
    most = decimal_of(given["max"])
    if most is None or most < 0:
        raise DefinitionError(f"'max' must be a number, 0 or more, with no commas in it, not {given['max']!r:.40}.")
    for key in given.keys() & {"sum", "by"}:
        name = given[key]
        if not isinstance(name, str) or (arguments is not None and not {name, name.split(".")[0]} & arguments.keys()):
            raise DefinitionError(
                f"{key!r} must name an argument, not {name!r:.40}. {suggestion(name, arguments or ())}"
            )
    return Limit(most, seconds_of(given["per"], "per"), given.get("sum"), given.get("by"))


def _check_keys(given: Any, known: tuple[str, ...], needed: tuple[str, ...]) -> None:
    if not isinstance(given, Mapping):
        raise DefinitionError(f"{given!r:.40} must be a dict, with the keys {', '.join(known)}.")
    for key in given:
        if key not in known:
            raise DefinitionError(f"unknown key {key!r}. {suggestion(key, known)}")
    for key in needed:
        if key not in given:
            raise DefinitionError(f"it needs the key {key!r}.")
