"""A switch that any thread can set, and that both threads and coroutines can wait for."""

import threading
from collections.abc import Callable

Listener = Callable[[], None]


class Flag:
    def __init__(self) -> None:
        self.is_set = False
        self._listeners: set[Listener] = set()
        self._lock = threading.Lock()

    def set(self) -> None:
        with self._lock:
            self.is_set = True
            listeners, self._listeners = self._listeners, set()
        for listener in listeners:
            listener()

    def listen(self, listener: Listener) -> None:
        """It is called once, on the thread that sets the flag, or here and now if it is set already."""
        with self._lock:
            if not self.is_set:
                self._listeners.add(listener)
                return
        listener()

    def stop_listening(self, listener: Listener) -> None:
        with self._lock:
            self._listeners.discard(listener)
