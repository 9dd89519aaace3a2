"""The threads and event loops on which a user's code is run for a caller that must stay free to give up on it.

All are daemons. A standard pool's threads would hold up the interpreter's exit for a handler that never ends.
"""

import asyncio
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

Job = Callable[[], None]  # It never raises.

_IDLE_SECONDS = 0.5
_STALL_SECONDS = 0.1
_MAX_SYNC_NODES = 4096  # At once, on a loop of ours. asyncio's default would be a handful.


class Pool:
    """Up to `size` jobs start at once. More wait their turn, but only for as long as the line keeps moving.

    So a burst of quick handlers takes few threads, and handlers that block, even on each other, all get one.
    """

    def __init__(self, size: float) -> None:
        self._size = size
        self._is_watched = False
        self._forget_threads()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget_threads)

    def start(self, job: Job) -> None:
        with self._lock:
            if self._idle:
                self._idle.pop().put(job)  # The one used last, whose memory is still in the processor's cache.
            elif self._threads < self._size:
                self._add_thread(job)
            else:
                if not self._is_watched:
                    threading.Thread(target=self._watch, name="agent-runtime-pool", daemon=True).start()
                    self._is_watched = True
                self._line.append(job)

    def _forget_threads(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[queue.SimpleQueue[Job]] = []
        self._line: deque[Job] = deque()
        self._threads = 0
        self._moves = 0  # How many jobs have left the line for a thread that came free.
        self._is_watched = False

    def _add_thread(self, job: Job) -> None:
        inbox: queue.SimpleQueue[Job] = queue.SimpleQueue()
        inbox.put(job)
        threading.Thread(target=self._serve, args=(inbox,), name="agent-runtime", daemon=True).start()
        self._threads += 1

    def _serve(self, inbox: "queue.SimpleQueue[Job]") -> None:
        while True:
            try:
                inbox.get(timeout=_IDLE_SECONDS)()
            except queue.Empty:
                with self._lock:
                    if inbox in self._idle:  # Otherwise it has just been given a job.
                        self._idle.remove(inbox)
                        self._threads -= 1
                        return
                continue
            with self._lock:
                if self._line:
                    self._moves += 1
                    inbox.put(self._line.popleft())
                else:
                    self._idle.append(inbox)

    def _watch(self) -> None:
        more = 1
        while True:
            moves = self._moves
            time.sleep(_STALL_SECONDS)
            with self._lock:
                if not self._line:
                    self._is_watched = False
                    return
                if moves != self._moves:
                    more = 1
                    continue
                for _ in range(min(more, len(self._line))):
                    with suppress(RuntimeError):  # The system has no thread to give, so the job waits on.
                        self._add_thread(self._line[0])
                        self._line.popleft()
                more *= 4


for_blocked_callers = Pool(float("inf"))  # Each such caller has given up a thread of its own.
for_loops = Pool(8)

_loops: dict[tuple[int, object], asyncio.AbstractEventLoop] = {}  # By pid too: a thread does not survive a fork.


def background_loop(name: object) -> asyncio.AbstractEventLoop:
    """It lives as long as the process, so a client that a handler keeps stays on the loop that it was made on."""
    key = (os.getpid(), name)
    if key not in _loops:
        loop = asyncio.new_event_loop()
        loop.set_default_executor(ThreadPoolExecutor(_MAX_SYNC_NODES, "agent-runtime-node"))
        threading.Thread(target=_run_until_stopped, args=(loop,), name="agent-runtime-loop", daemon=True).start()
        if _loops.setdefault(key, loop) is not loop:  # Another thread was quicker.
            loop.call_soon_threadsafe(loop.stop)
    return _loops[key]


def _run_until_stopped(loop: asyncio.AbstractEventLoop) -> None:
    while not loop.is_closed():
        # A task that raises one of these ends `run_forever`. Whoever awaits that task is given the error as well.
        with suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()
            loop.close()
