"""Noticing that SQLite's files were written over in place, as `cp` does, which leaves their identity as it was."""

import os
import struct
from dataclasses import dataclass

from agent_runtime.checkpointers.db.sqlite_locks import Handle

_DATABASE_HEADER = 100
_INDEX_HEADER = 48  # The index starts with two copies of it, which differ while it is being written.
_INDEX_FIELDS = struct.Struct("=14xHI12x8s56xI28xI")
_LOG_HEADER, _FRAME_HEADER = 32, 24


@dataclass(frozen=True, slots=True)
class Contents:
    """What the files held at one moment, as far as their headers and sizes tell."""

    database: tuple[bytes, int]  # Its header and size.
    salt: bytes  # It changes each time the log starts again from its beginning.
    frames: int  # The pages in the log.
    folded: tuple[int, int]  # How many of them are in the database, and how many a checkpoint has begun to put there.
    is_log_short: bool

    def can_follow(self, earlier: "Contents") -> bool:
        """Whether SQLite itself can have brought the files from there to here."""
        if self.salt != earlier.salt:
            return True
        if self.frames < earlier.frames or self.is_log_short:
            return False
        # Only a checkpoint writes to the database.
        has_been_folded = self.folded != earlier.folded or self.folded[0] != self.folded[1]
        return has_been_folded or self.database == earlier.database


def read(database: Handle, index: Handle, *, path: str, log_path: str) -> Contents | None:
    """None if another program is changing them just now, or a file is gone."""
    before = index.read(_INDEX_FIELDS.size)
    try:
        header, size, log_size = database.read(_DATABASE_HEADER), os.stat(path).st_size, os.stat(log_path).st_size
    except FileNotFoundError:
        return None
    if len(before) < _INDEX_FIELDS.size or index.read(_INDEX_FIELDS.size) != before:
        return None
    if before[:_INDEX_HEADER] != before[_INDEX_HEADER : 2 * _INDEX_HEADER]:
        return None
    page_size, frames, salt, folded, begun = _INDEX_FIELDS.unpack(before)
    is_log_short = frames > 0 and log_size < _LOG_HEADER + frames * (_FRAME_HEADER + page_size)
    return Contents((header, size), salt, frames, (folded, begun), is_log_short)
