"""Dates and times with their zones, from the standard library, dateutil and pytz."""

import re
from datetime import datetime, time, timezone, tzinfo
from importlib import import_module
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from agent_runtime.checkpointers.codec.forms.form import Form, Loss
from agent_runtime.checkpointers.errors import Unreadable

_KEY = re.compile(r"[\w+-]+(/[\w+-]+)*")  # Never a path, which dateutil would open.
_DATEUTIL_FILE = re.compile(r"tzfile\('(?:.*/zoneinfo/)?(?P<key>[\w+/-]+)'\)")
_DATEUTIL_RULE = re.compile(r"tzstr\('(?P<rule>[^']+)'\)")


def take_apart(value: Any) -> Form | Loss | None:
    if isinstance(value, tzinfo):
        return _zone_apart(value)
    if type(value) not in (datetime, time):
        return None
    zone = value.tzinfo
    if zone is not None and type(zone) is not timezone and _zone_apart(zone) is None:
        if not _is_fixed(zone):
            return Loss(
                f"its time zone, a {type(zone).__qualname__}, has no name to load it by, so it comes back as a fixed "
                'offset. Use a zone such as ZoneInfo("Europe/Berlin").'
            )
        zone = None
    if type(zone) is timezone and zone.tzname(None) == timezone(zone.utcoffset(None)).tzname(None):
        zone = None  # The text says it all.
    return Form(type(value).__name__, [zone, value.fold], value.isoformat())


def _is_fixed(zone: tzinfo) -> bool:
    """A zone whose offset changes cannot give one without a date."""
    try:
        return zone.utcoffset(None) is not None
    except (AttributeError, TypeError):
        return False


def _zone_apart(zone: Any) -> Form | None:
    if type(zone) is ZoneInfo:
        if not _loads_by_its_key(zone):
            return None
        return Form("ZoneInfo", None, zone.key)
    package = type(zone).__module__.partition(".")[0]
    if package == "dateutil":
        return _dateutil_zone_apart(zone)
    if package == "pytz":
        return _pytz_zone_apart(zone)
    return None


def _loads_by_its_key(zone: ZoneInfo) -> bool:
    """One that was read from a file has no key, or one that its reader made up."""
    try:
        return zone.key is not None and ZoneInfo(zone.key) is not None
    except (ZoneInfoNotFoundError, ValueError):
        return False


def _dateutil_zone_apart(zone: Any) -> Form | None:
    kind = type(zone).__name__
    if kind in ("tzutc", "tzlocal"):
        return Form(kind, None, None)
    if kind == "tzoffset":
        return Form(kind, zone.tzname(None), zone.utcoffset(None))
    rule = _DATEUTIL_RULE.fullmatch(repr(zone))
    if rule:
        return Form("tzstr", None, rule["rule"])
    key = getattr(zone, "key", None)  # Before dateutil 3, only the repr shows it.
    file = _DATEUTIL_FILE.fullmatch(repr(zone))
    if key is None and file:
        key = file["key"]
    if key is None or not _KEY.fullmatch(key):
        return None
    return Form("tzfile", None, key)


def _pytz_zone_apart(zone: Any) -> Form:
    """pytz has an object for each offset that a zone has had. Its own arguments for pickling say which this is."""
    _, arguments = zone.__reduce__()
    if zone.zone is None:
        return Form("pytz offset", None, arguments[0])
    return Form("pytz zone", list(arguments[1:]), zone.zone)


def _in_zone(written: Any, header: list[Any]) -> Any:
    """If the zone has another offset here, as after a change of its rules, the offset that was written stands."""
    zone, fold = header
    written = written.replace(fold=fold)
    if not isinstance(zone, tzinfo):
        return written
    zoned = written.replace(tzinfo=zone)
    if zoned.utcoffset() != written.utcoffset():
        return written
    return zoned


def _unknown_zone(key: str) -> Unreadable:
    return Unreadable(f"The stored state uses the time zone {key!r}, which is unknown here. Run: pip install -U tzdata")


def _zone_info(_: None, key: str) -> ZoneInfo:
    try:
        return ZoneInfo(key)
    except ZoneInfoNotFoundError:
        raise _unknown_zone(key) from None


def _dateutil_file(_: None, key: str) -> Any:
    zone = _KEY.fullmatch(key) and _dateutil().gettz(key)
    if not zone:
        raise _unknown_zone(key)
    return zone


def _dateutil() -> Any:
    return import_module("dateutil.tz")


REBUILDERS = {
    "datetime": lambda header, text: _in_zone(datetime.fromisoformat(text), header),
    "time": lambda header, text: _in_zone(time.fromisoformat(text), header),
    "ZoneInfo": _zone_info,
    "tzfile": _dateutil_file,
    "tzutc": lambda *_: _dateutil().tzutc(),
    "tzlocal": lambda *_: _dateutil().tzlocal(),
    "tzoffset": lambda name, offset: _dateutil().tzoffset(name, offset),
    "tzstr": lambda _, rule: _dateutil().tzstr(rule),
    "pytz offset": lambda _, minutes: import_module("pytz").FixedOffset(minutes),
    "pytz zone": lambda period, key: import_module("pytz.tzinfo").unpickler(key, *period),
}
