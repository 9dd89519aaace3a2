"""Telling a connection that has gone silent from a statement that is only slow, and ending the wait for the former.

A proxy or a NAT can go on acknowledging packets that reach nobody, so TCP's own time-outs do not help. psycopg drives
each exchange through `Connection.wait`, which wakes ten times a second even if nothing arrives. That is wrapped here,
so a prompt answer costs no thread and no system call. Once a wait has been quiet for a while, the server is asked on a
new connection whether it is working on the statement.
"""

import logging
import socket
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum
from functools import cache, wraps
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

import psycopg
from psycopg.pq import TransactionStatus

T = TypeVar("T")
AnyConnection = psycopg.Connection[Any] | psycopg.AsyncConnection[Any]

QUIET_SECONDS = 5.0  # Until the server is asked. With the time to answer, it is a third of the default lease.

_ME = "SELECT pg_backend_pid(), current_setting('track_activities')::boolean"
_RUNNING = """
    SELECT pid, wait_event_type, extract(epoch FROM clock_timestamp() - query_start)::float FROM pg_stat_activity
    WHERE datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()
    AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Client'
"""
# Left in the middle of a batch, it would keep its row locks for ever, since it does not count as idle.
_END_STRANDED = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE pid = %s AND datname = current_database() AND usename = session_user AND wait_event_type = 'Client'
    AND xact_start IS NOT NULL AND extract(epoch FROM clock_timestamp() - state_change) > %s
"""

_log = logging.getLogger("agent_runtime.checkpointers")


class _Answer(Enum):
    WORKING = "it is working on the statement"
    BLOCKED = "the statement waits for a lock"
    IDLE = "it is not working on the statement"
    NONE = "it could not be asked why"


@dataclass(slots=True)
class Watch:
    """Limits the waits of one piece of work."""

    location: str
    patience: float = 2  # How many quiet spells to sit out while the server cannot be asked.
    may_ask: bool = True
    only: object = None  # The connection, once it is known. Users' callbacks may use others meanwhile.
    has_cut: bool = False
    was_unsure: bool = False  # Whether it cut with no word from the server.


_current: ContextVar[Watch | None] = ContextVar("agent_runtime_postgres_watch", default=None)


@contextmanager
def watching(watch: Watch) -> Iterator[None]:
    _wrap_waits()
    token = _current.set(watch)
    try:
        yield
    finally:
        _current.reset(token)


def is_watching() -> bool:
    return _current.get() is not None


def watched_async_class(location: str) -> type[psycopg.AsyncConnection[Any]]:
    """For one pool. Its connections are dropped together when one goes silent, or turns out to lead to a standby."""

    class Watched(psycopg.AsyncConnection[Any]):
        _used: ClassVar[WeakSet[Any]] = WeakSet()

        async def wait(self, gen: Any, *args: Any, **options: Any) -> Any:
            self._used.add(self)
            watch, is_read_only = Watch(location), False
            try:
                return await super().wait(_limited(gen, self, watch), *args, **options)
            except psycopg.errors.ReadOnlySqlTransaction:
                is_read_only = True
                raise
            finally:
                if watch.has_cut or is_read_only:
                    for connection in list(self._used):
                        _hang_up(connection)

    return Watched


@cache
def _wrap_waits() -> None:
    """On the class, since a user's pool pings a connection before we see it. It acts only inside `watching`."""
    plain: Callable[..., Any] = psycopg.Connection.wait

    @wraps(plain)
    def wait(connection: psycopg.Connection[Any], gen: Any, *args: Any, **options: Any) -> Any:
        watch = _current.get()
        if watch is not None and (watch.only is None or watch.only is connection):
            gen = _limited(gen, connection, watch)
        return plain(connection, gen, *args, **options)

    psycopg.Connection.wait = wait  # type: ignore[method-assign, assignment]


def _limited(exchange: Generator[Any, Any, T], connection: AnyConnection, watch: Watch) -> Generator[Any, Any, T]:
    """The same exchange. It is sent what the socket is ready for, which is nothing when psycopg merely woke."""
    began = heard = time.monotonic()
    silence = None
    try:
        wanted = next(exchange)
        while True:
            ready = yield wanted
            if ready:
                heard, silence = time.monotonic(), None
            elif connection.pgconn.transaction_status == TransactionStatus.ACTIVE:  # A listener awaits no answer.
                silence = silence or _Silence(connection, watch, began, heard)
                silence.tick()
            wanted = exchange.send(ready)
    except StopIteration as end:
        result: T = end.value
        return result


class _Silence:
    """One spell in which nothing has moved on a connection that awaits an answer."""

    def __init__(self, connection: AnyConnection, watch: Watch, began: float, heard: float) -> None:
        self._connection = connection
        self._watch = watch
        self._began = began
        self._heard = heard
        self._reassured = self._asked = heard
        self._question: Future[_Answer] | None = None
        self._is_idle = False
        self._has_told_of_lock = False

    def tick(self) -> None:
        now = time.monotonic()
        if self._is_idle:  # A tick after the answer, since the reply to a statement that had just ended is on its way.
            self._cut(_Answer.IDLE)
        elif self._question is not None and self._question.done():
            self._note(self._question.result())
            self._question = None
        elif now - self._reassured > QUIET_SECONDS * self._watch.patience:
            self._cut(_Answer.NONE)
        elif self._question is None and self._watch.may_ask and now - self._asked > QUIET_SECONDS:
            self._asked, self._question = now, self._ask_aside()

    def _note(self, answer: _Answer) -> None:
        self._is_idle = answer is _Answer.IDLE
        if answer in (_Answer.WORKING, _Answer.BLOCKED):
            self._reassured = time.monotonic()
        if answer is _Answer.BLOCKED and not self._has_told_of_lock:
            self._has_told_of_lock = True
            _log.warning("A statement on %s waits for another session's lock.", self._watch.location)

    def _cut(self, answer: _Answer) -> None:
        self._watch.has_cut, self._watch.was_unsure = True, answer is _Answer.NONE
        if self._watch.may_ask:
            _log.warning(
                "The server of %s has been silent for %.0f s, and %s. Connecting again.",
                self._watch.location,
                time.monotonic() - self._heard,
                answer.value,
            )
        _hang_up(self._connection)

    def _ask_aside(self) -> Future[_Answer]:
        """On a thread, so that the reply is still taken if it comes, and a question that hangs holds up nobody."""
        info = self._connection.info
        options: dict[str, Any] = info.get_parameters() | {"password": info.password or None, "connect_timeout": 5}
        pid = info.backend_pid
        question: Future[_Answer] = Future()

        def ask() -> None:
            answer = _Answer.NONE
            with (
                suppress(psycopg.Error),
                watching(Watch(self._watch.location, patience=1, may_ask=False)),
                psycopg.connect(autocommit=True, prepare_threshold=None, **options) as connection,
            ):
                answer = self._ask(connection, pid)
            question.set_result(answer)

        threading.Thread(target=ask, name="agent-runtime-silence", daemon=True).start()
        return question

    def _ask(self, connection: psycopg.Connection[Any], pid: int) -> _Answer:
        own_pid, is_tracked = connection.execute(_ME).fetchall()[0]
        if not is_tracked:
            return _Answer.NONE
        running = connection.execute(_RUNNING).fetchall()
        now = time.monotonic()
        is_direct = own_pid == connection.info.backend_pid
        if is_direct:
            waits = [waits_for for backend, waits_for, _ in running if backend == pid]
        else:
            # A pooler hides which backend is ours, so any statement that began about when ours did passes for it.
            youngest, oldest = now - self._heard - QUIET_SECONDS / 2, now - self._began + QUIET_SECONDS / 5
            waits = [waits_for for _, waits_for, age in running if youngest <= age <= oldest]
        if "Lock" in waits:
            return _Answer.BLOCKED
        if waits:
            return _Answer.WORKING
        if is_direct:
            connection.execute(_END_STRANDED, [pid, QUIET_SECONDS / 2])
        return _Answer.IDLE


def _hang_up(connection: AnyConnection) -> None:
    """The driver then fails as it does when the server goes away, and everything above knows what to do."""
    with suppress(psycopg.Error, OSError):
        borrowed = socket.socket(fileno=connection.fileno())
        try:
            borrowed.shutdown(socket.SHUT_RDWR)
        finally:
            borrowed.detach()
