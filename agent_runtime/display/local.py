"""The person at this machine: their name, for decisions, and times in their zone."""

import getpass
from datetime import datetime


def user_name() -> str | None:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return None


def time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def zoned(moment: datetime) -> str:
    """For a time to come, which is often read on another machine."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S %Z}"
