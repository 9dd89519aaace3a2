"""Which process owns a run, and whether that process is known to be dead.

A wrong "dead" would let two runners act at once, while a wrong "alive" only costs a wait for the lease to expire.
So every doubt counts as alive.
"""

import os
import socket
import uuid
from functools import cache
from pathlib import Path

import psutil

# Stands among a call's owners once a request of it has timed out. Nobody can tell when that request is over.
RECEIVER = "|receiver|"


def this_process() -> str:
    return _identity(os.getpid())  # Keyed by pid, so a forked child gets its own.


def is_dead(owner: str) -> bool:
    space, pid, started = owner.rsplit("|", 2)
    if not space or space != this_process().rsplit("|", 2)[0]:
        return False  # The pid means nothing here: it is from another machine, boot or container.
    if not psutil.pid_exists(int(pid)):
        return True
    if not _sees_own_processes():
        return False
    try:
        process = psutil.Process(int(pid))
        if process.status() in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD):
            return True
        # Its pid was used again. Asked twice, since a clock that is set just then would spoil one answer.
        return bool(started) and all(_start_of(psutil.Process(int(pid))) not in (started, "") for _ in range(2))
    except psutil.Error:
        return False


@cache
def _identity(pid: int) -> str:
    started = _start_of(psutil.Process(pid)) if _sees_own_processes() else ""
    return f"{_pid_space()}|{pid}|{started}"


def _pid_space() -> str:
    """Equal for two processes only if a pid means the same to both; empty if that cannot be told."""
    if psutil.MACOS or psutil.WINDOWS:
        # A hardware address or, failing that, a random number, which matches no other process.
        return f"{socket.gethostname()} {uuid.getnode()}"
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        spaces = [os.readlink(path) for path in ("/proc/self/ns/pid", "/proc/self/ns/time") if os.path.lexists(path)]
    except OSError:
        return ""
    if not spaces:
        return ""
    return " ".join([socket.gethostname(), boot, *spaces])


def _sees_own_processes() -> bool:
    """False where /proc belongs to another pid namespace."""
    return not psutil.LINUX or os.path.realpath("/proc/self") == f"/proc/{os.getpid()}"


def _start_of(process: psutil.Process) -> str:
    """A time that stays the same when the clock is set. Empty where there is none."""
    if psutil.LINUX:  # In ticks since the boot.
        return str(round((process.create_time() - psutil.boot_time()) * os.sysconf("SC_CLK_TCK")))
    if psutil.WINDOWS:
        return str(round(process.create_time()))
    return ""
