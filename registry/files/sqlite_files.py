"""Telling a SQLite database's files from others, without disturbing the database.

On POSIX, closing any descriptor of a file drops all the locks that the process holds on that file. Another process
then takes itself for the database's last user and removes its log, and later commits vanish. So the usual test, to
open the file, read its header and close it, would do the very harm that it is meant to prevent.
"""

import os
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress

_COMPANIONS = ("-wal", "-shm", "-journal")
_SMALLEST_PAGE = 512
_HEADER_BYTES = 16
_HEADERS = (
    b"SQLite format 3\0",
    b"\x37\x7f\x06\x82",  # The -wal file, in either byte order.
    b"\x37\x7f\x06\x83",
    (3007000).to_bytes(4, sys.byteorder),  # The -shm file.
    b"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7",  # The -journal file.
)
_MAX_KEPT = 32

_kept: list[int] = []
_keeping = threading.Lock()


def is_sqlite_file(path: str | os.PathLike[str]) -> bool:
    """Whether the path leads to a database, or to where a database keeps its -wal, -shm or -journal file."""
    real = os.path.realpath(path)
    for ending in _COMPANIONS:
        if real.lower().endswith(ending) and _is_written_by_sqlite(real[: -len(ending)]):
            return True
    return _is_written_by_sqlite(real)


def _is_written_by_sqlite(path: str) -> bool:
    try:
        status = os.stat(path)
    except OSError:
        return False
    if not stat.S_ISREG(status.st_mode):
        return False
    is_whole_pages = status.st_size % _SMALLEST_PAGE == 0
    if is_whole_pages and os.path.exists(f"{path}-wal") and os.path.exists(f"{path}-shm"):
        return True
    # A database and its -shm are whole pages. Its other files go by their names, unless this is a second name for one.
    if not is_whole_pages and status.st_nlink == 1:
        return False
    for descriptor in _descriptors_of(status):
        with suppress(OSError):  # It was closed meanwhile, or it is open only for writing, as a log file is.
            if _is_in_use_by_sqlite(descriptor, status):
                return True
    return status.st_size > 0 and _has_header(path)


def _descriptors_of(file: os.stat_result) -> Iterator[int]:
    """The descriptors by which this process already has the file open."""
    if os.name != "posix":
        return
    folder = "/proc/self/fd" if sys.platform == "linux" else "/dev/fd"
    try:
        numbers = os.listdir(folder)
    except OSError:
        return
    for descriptor in map(int, numbers):
        with suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), file):
                yield descriptor


def _is_in_use_by_sqlite(descriptor: int, file: os.stat_result) -> bool:
    import fcntl

    header = os.pread(descriptor, _HEADER_BYTES, 0)  # This neither moves nor closes its owner's descriptor.
    is_for_update = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDWR
    if not os.path.samestat(os.fstat(descriptor), file):  # The number has gone to another file.
        return False
    is_blank = not any(header[:8])  # A new database or journal has no header until its first commit.
    return header.startswith(_HEADERS) or (is_blank and is_for_update)


def _has_header(path: str) -> bool:
    """For a file that SQLite does not have open in this process."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    except OSError:
        return False
    found = False
    try:
        found = os.read(descriptor, _HEADER_BYTES).startswith(_HEADERS)
    finally:
        if not (found and _keep_open(descriptor)):
            os.close(descriptor)
    return found


def _keep_open(descriptor: int) -> bool:
    """Another thread may have connected since we looked, and closing would drop its locks.

    Later looks at the file go through the kept descriptor, so a database costs only one.
    """
    if os.name != "posix" or not _keeping.acquire(timeout=1):  # A fork may have copied the lock while it was held.
        return False
    try:
        for deleted in [kept for kept in _kept if os.fstat(kept).st_nlink == 0]:
            _kept.remove(deleted)
            os.close(deleted)
        if len(_kept) == _MAX_KEPT:
            return False
        _kept.append(descriptor)
        return True
    finally:
        _keeping.release()
