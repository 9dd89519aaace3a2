"""Locks on SQLite's files that other code in this process cannot drop.

SQLite uses POSIX locks, and a process loses all of those on a file when it closes any descriptor of that file. Linux
also has locks that belong to one open file description. Other processes' SQLite cannot tell the two kinds apart.
The offsets are those of https://sqlite.org/walformat.html and of the file format's lock-byte page.
"""

import errno
import os
import struct
import sys
from contextlib import suppress
from typing import NamedTuple

_DESCRIPTORS = "/proc/self/fd"
AVAILABLE = sys.platform == "linux" and os.path.isdir(_DESCRIPTORS)


class Range(NamedTuple):
    start: int
    length: int


# In the database. Whoever closes, and finds no other lock here, takes itself for the last user and removes the log.
CONNECTED = Range(0x40000002, 510)
# In the database, just past SQLite's own. It stands in for SQLite's write lock, which can be dropped in mid-commit.
WRITING = Range(0x40000200, 1)
# In the log's index. Whoever opens, and finds no lock here, takes itself for the first user and empties the index.
INDEX_IN_USE = Range(128, 1)
_EVERYTHING = Range(0, 0)

Identity = tuple[int, int]


def status_of(file: str | int) -> os.stat_result | None:
    """None if there is no such file within our reach."""
    try:
        return os.stat(file)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None


def identity(file: str | int) -> Identity | None:
    """Which file a name or a descriptor stands for."""
    status = status_of(file)
    if status is None:
        return None
    return status.st_dev, status.st_ino


class Handle:
    """An open file to hold locks through."""

    def __init__(self, path: str) -> None:
        self._descriptor = _take_spare(identity(path)) or _open(path)

    def share(self, where: Range) -> bool:
        """False if another holds it alone."""
        return self._set("F_RDLCK", where)

    def take(self, where: Range) -> bool:
        """False if another holds it."""
        return self._set("F_WRLCK", where)

    def release(self, where: Range) -> None:
        self._set("F_UNLCK", where)

    def read(self, length: int) -> bytes:
        return os.pread(self._descriptor, length, 0)

    def put_away(self) -> None:
        """Closing would drop the locks of the process's other connections, so that is left to `close_spares`."""
        self.release(_EVERYTHING)
        _spares.append(self._descriptor)

    def _set(self, kind: str, where: Range) -> bool:
        import fcntl

        request = struct.pack("hhqqi4x", getattr(fcntl, kind), os.SEEK_SET, *where, 0)
        try:
            fcntl.fcntl(self._descriptor, fcntl.F_OFD_SETLK, request)
        except OSError as error:
            # Any other error means a file that we may not write, or a file system that has no such locks.
            return error.errno not in (errno.EAGAIN, errno.EACCES)
        return True


_spares: list[int] = []  # Descriptors that hold no lock.


def close_spares() -> None:
    """Close those whose file nothing else in this process has open. The rest wait to be used again."""
    spares = _take_spares()
    if not spares:
        return
    in_use = set()
    for number, name in _open_files().items():
        with suppress(OSError):
            if number not in spares and name.startswith("/") and not _only_names_its_file(number):
                in_use.add(identity(number))
    for descriptor in spares:
        if identity(descriptor) in in_use:
            _spares.append(descriptor)
        else:
            os.close(descriptor)


def forget_spares() -> None:
    """In a forked child. It has no POSIX locks to lose, and a lock taken through these would be its parent's too."""
    for descriptor in _take_spares():
        os.close(descriptor)


def has_removed_log_open(database: str) -> bool:
    """Whether some connection in this process still uses a log, or its index, that has been removed."""
    close_spares()
    names = set(_open_files().values())
    if f"{database} (deleted)" in names:
        return False  # They belong to an earlier database of the same name.
    return f"{database}-wal (deleted)" in names or f"{database}-shm (deleted)" in names


def reserve_identity(path: str) -> int:
    """A descriptor that keeps the file's number from going to a new file. Closing this kind drops no lock."""
    return os.open(path, os.O_PATH)


def _only_names_its_file(descriptor: int) -> bool:
    import fcntl

    return bool(fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_PATH)


def _open(path: str) -> int:
    try:
        return os.open(path, os.O_RDWR)
    except OSError:
        return os.open(path, os.O_RDONLY)


def _take_spare(wanted: Identity | None) -> int | None:
    spares = _take_spares()
    found = next((descriptor for descriptor in spares if identity(descriptor) == wanted), None)
    _spares.extend(descriptor for descriptor in spares if descriptor != found)
    return found


def _take_spares() -> list[int]:
    """One at a time, so that each has one owner even if another thread or a finalizer does the same."""
    taken = []
    with suppress(IndexError):
        while True:
            taken.append(_spares.pop())
    return taken


def _open_files() -> dict[int, str]:
    names = {}
    for number in os.listdir(_DESCRIPTORS):
        with suppress(OSError):
            names[int(number)] = os.readlink(f"{_DESCRIPTORS}/{number}")
    return names
