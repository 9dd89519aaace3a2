"""Delivering notices, apart from any run. A recipient has a thread for as long as it has notices."""

import atexit
import logging
import os
import random
import threading
import time
from collections.abc import Iterable
from contextvars import Context
from functools import partial

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.checkpointers.runs import notices
from agent_runtime.checkpointers.runs.notices import NoticeRecord
from agent_runtime.notices.notice import as_notice
from agent_runtime.notices.recipients import Route
from agent_runtime.notices.webhook import NotDelivered, is_sending
from agent_runtime.registry.calling.drivers import BLOCKING, GaveUp, in_thread, run_blocking

_FINISH_SECONDS = 5.0
_TRY_SECONDS = 10.0  # A try that gives no sign of life for this long is taken to have died with its process.
_LONGEST_TRY = 300.0
_POLL_SECONDS = 1.0
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 3600.0

_log = logging.getLogger("agent_runtime.notices")

_couriers: dict[tuple[Database, str], "_Courier"] = {}
_lock = threading.Lock()


def wake(database: Database, routes: Iterable[Route]) -> None:
    """Have whatever is due for these recipients delivered, and return at once."""
    for route in routes:
        key = (database, route.recipient.key)
        with _lock:
            if key not in _couriers:
                _couriers[key] = _Courier(database, key)
            _couriers[key].wake(route)


def wake_if_due(database: Database, routes: Iterable[Route]) -> None:
    """For a worker's sweep, which must cost little while there is nothing to do."""
    for route in routes:
        seconds = notices.seconds_until_due(database, route.recipient)
        if seconds is not None and seconds <= 0:
            wake(database, [route])


def finish(database: Database | None = None) -> None:
    """Wait a little, until each notice that is due has had a try. With no database, for those of them all."""
    deadline = time.monotonic() + _FINISH_SECONDS
    for (its_database, _), courier in list(_couriers.items()):
        if database is None or its_database is database:
            courier.is_idle.wait(max(deadline - time.monotonic(), 0))


class _Courier:
    _route: Route

    def __init__(self, database: Database, key: tuple[Database, str]) -> None:
        self.is_idle = threading.Event()
        self._database = database
        self._key = key
        self._woken = threading.Event()
        self._thread = threading.Thread(
            target=partial(Context().run, self._work), name="agent-runtime-notices", daemon=True
        )

    def wake(self, route: Route) -> None:
        self._route = route
        self.is_idle.clear()
        self._woken.set()
        if self._thread.ident is None:
            self._thread.start()

    def _work(self) -> None:
        is_sending.set(True)
        while True:
            self._woken.clear()
            try:
                has_more = self._deliver_due()
            except Exception as error:
                cause = str(error) if isinstance(error, StorageError) else type(error).__name__
                _log.warning("Could not deliver notices: %s", cause)
                has_more = False  # The next run to end, or a worker's sweep, tries again.
            with _lock:
                if self._woken.is_set():
                    continue
                self.is_idle.set()
                if not has_more:
                    del _couriers[self._key]
                    return
            self._woken.wait(_POLL_SECONDS)

    def _deliver_due(self) -> bool:
        """Whether any is left for later."""
        while True:
            seconds = notices.seconds_until_due(self._database, self._route.recipient)
            if seconds is None or seconds > 0:
                return seconds is not None
            notice = notices.take(self._database, self._route.recipient, _TRY_SECONDS)
            if notice is None:
                return True
            self._deliver(notice)

    def _deliver(self, notice: NoticeRecord) -> None:
        send = partial(self._route.send, as_notice(notice))
        sending = in_thread(lambda: run_blocking(BLOCKING.call(send, timeout=_LONGEST_TRY)).result())
        run_blocking(BLOCKING.wait([sending.done], _TRY_SECONDS / 3))
        while not sending.done.is_set:
            notices.put_off(self._database, notice, _TRY_SECONDS, notice.error)
            run_blocking(BLOCKING.wait([sending.done], _TRY_SECONDS / 3))
        error = sending.error
        if error is None:
            notices.remove(self._database, notice)
            return
        why = _in_words(error)
        pause = min(_FIRST_PAUSE * 2 ** min(notice.attempts - 1, 20), _LONGEST_PAUSE) * random.uniform(0.8, 1)
        notices.put_off(self._database, notice, pause, why)
        about = {"thread_id": notice.thread_id}
        _log.warning("A notice to %s will be tried again. %s", self._route.recipient.label, why, extra=about)


def _in_words(error: BaseException) -> str:
    """An error that is not ours may quote a secret, such as a URL."""
    if isinstance(error, NotDelivered):
        return str(error)
    if isinstance(error, GaveUp):
        return f"It took more than {_LONGEST_TRY:g} s."
    return f"It raised {type(error).__name__}."


def _forget_parents() -> None:
    global _lock
    _couriers.clear()
    _lock = threading.Lock()


atexit.register(finish)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents)
