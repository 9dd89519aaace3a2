"""Which process owns a run, and whether that process is known to be dead.

A wrong "dead" would let two runners act at once, while a wrong "alive" only costs a wait for the lease to expire.
So every doubt counts as alive.
"""

import os
import socket
import sys
from functools import cache
from pathlib import Path

# Stands among a call's owners once a request of it has timed out. Nobody can tell when that request is over.
RECEIVER = "|receiver|"


def this_process() -> str:
    return _identity(os.getpid())  # Keyed by pid, so a forked child gets its own.


def is_dead(owner: str) -> bool:
    space, pid, started = owner.rsplit("|", 2)
    if os.name != "posix" or not space or space != this_process().rsplit("|", 2)[0]:
        return False  # The pid means nothing here: it is from another machine, boot or container.
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return True
    except OSError:
        pass
    state, started_now = _status(int(pid))
    return state in ("Z", "X") or bool(started and started_now and started != started_now)  # Unreaped, or pid reused.


@cache
def _identity(pid: int) -> str:
    return f"{_pid_space()}|{pid}|{_status(pid)[1]}"


def _pid_space() -> str:
    """Equal for two processes only if a pid means the same to both; empty if that cannot be told."""
    if os.name != "posix":
        return ""
    if sys.platform == "darwin":
        return f"{socket.gethostname()} {_mac_host_id()}"
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        spaces = [os.readlink(path) for path in ("/proc/self/ns/pid", "/proc/self/ns/time") if os.path.lexists(path)]
    except OSError:
        return ""
    return " ".join([socket.gethostname(), boot, *spaces]) if spaces else ""


def _mac_host_id() -> int:
    import uuid

    return uuid.getnode()  # A hardware address or, failing that, a random number, which matches no other process.


def _status(pid: int) -> tuple[str, str]:
    """A process's state letter and start time, or blanks."""
    try:
        if os.readlink("/proc/self") != str(os.getpid()):  # This /proc belongs to another pid namespace.
            return "", ""
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()
        return fields[0], fields[19]
    except (OSError, IndexError):
        return "", ""
