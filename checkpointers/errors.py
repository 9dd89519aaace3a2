"""What storage can refuse."""

DAMAGED_RECORD = "A stored record is damaged. Restore the database from a backup."
MISSING_PIECE = "Part of a stored value is missing. Restore the database from a backup."


class StorageError(Exception):
    """The database cannot be reached, read or written, or a value cannot be stored in it."""


class Unreachable(StorageError):
    """The database's server does not answer, and may do so later."""


class Unreadable(StorageError):
    """Stored data is damaged, or names a class that is not there."""

    names_thread = False


class Unstorable(StorageError):
    """A value has no stored form."""


class TryAgain(Exception):
    """A passing failure that no driver reported. `Database` repeats the transaction, and never lets this out."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.advice = advice  # For when it does not pass.


class UnknownThread(LookupError):
    """No run is stored under this thread id."""


class ThreadBusy(Exception):
    """The thread is running, queued or waiting, so it cannot take this request now."""


class LeaseLost(BaseException):
    """This runner no longer owns its thread. Not an `Exception`, so that a tool cannot swallow it."""
