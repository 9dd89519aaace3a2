"""One change at a time to the files of a folder, among all threads and processes.

The lock is on the folder itself. One on the file would not outlast the file's replacement, and a lock file would be
litter among the user's own.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from agent_runtime.registry.errors import ToolError

WAIT_SECONDS = 30

_in_this_process = threading.Lock()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(_locked_by_the_system(folder))
        except (ImportError, OSError):  # Windows and some network file systems cannot lock a folder.
            held.enter_context(_in_this_process)
        yield


@contextmanager
def _locked_by_the_system(folder: Path) -> Iterator[None]:
    import fcntl

    # flock belongs to the descriptor, so it keeps threads apart too, and it ends when its process dies.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise ToolError(
                        f"The file's folder has been locked by another call or program for {WAIT_SECONDS} s. "
                        "Nothing was changed. Try again later."
                    ) from None
                time.sleep(0.005)
        try:
            yield
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)  # Closing is not enough if a fork has copied the descriptor.
    finally:
        os.close(descriptor)


def _renew_after_fork() -> None:
    global _in_this_process
    _in_this_process = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_after_fork)
