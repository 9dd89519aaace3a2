"""What taking a value apart can come to."""

from typing import Any, NamedTuple


class Form(NamedTuple):
    """A value as parts that can be packed. The rebuilder of this name in `table.py` takes the other two."""

    name: str
    header: Any  # Small, and stored in place.
    content: Any  # Stored as if it stood where the value does, so a container that grows is stored as its growth.


class Loss(NamedTuple):
    """The value is stored as format 1 stored it, and comes back changed.

    It is not refused, since a program that never reads it back, or does not rely on what is lost, runs correctly.
    """

    cause_and_fix: str


class NoForm(Exception):
    """The value cannot come back. The text gives the cause and the fix."""
