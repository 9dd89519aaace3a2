"""Reaching a user's database, and never waiting for ever on a server that has gone silent."""

import contextvars
import math
import os
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from agent_runtime.registry.classes import sql_text
from agent_runtime.registry.classes.base import needs_extra
from agent_runtime.registry.errors import ToolError

# Added to a tool's timeout, so that a server that is alive stops the statement itself, and says so.
GRACE_SECONDS = 2.0

_HINTS = {"interrupted": "the statement ran past its timeout", "not authorized": "this tool may not do that"}


@lru_cache(maxsize=64)
def _engine(url: URL) -> Engine:
    return create_engine(url, poolclass=NullPool)  # Each call connects anew, so none inherits a setting or a fork.


def engine_for(target: Any, folder: Path, timeout: float) -> Engine:
    """`target` is an Engine, a URL, or the path of a SQLite file."""
    if isinstance(target, Engine):
        return target
    if isinstance(target, URL):
        text = target.render_as_string(hide_password=False)
    else:
        text = os.fspath(target)
    try:
        if "://" in text:
            url = make_url(text)
        else:
            url = URL.create("sqlite", database=text)
        if url.drivername in sql_text.MYSQL:
            url = url.set(drivername=f"{url.drivername}+pymysql")
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg").update_query_dict({"connect_timeout": "10", **url.query})
        elif url.drivername.endswith("+pymysql"):
            # Ends an attempt to connect that we have given up on. PyMySQL's connect_timeout leaves out the handshake.
            url = url.update_query_dict({"read_timeout": str(math.ceil(timeout + 2 * GRACE_SECONDS)), **url.query})
        elif url.get_backend_name() == "sqlite" and url.database and not url.database.startswith((":", "file:")):
            path = folder / Path(url.database).expanduser()
            url = url.set(database=str(path))
            if not path.is_file():  # Connecting would make an empty one.
                raise ToolError(f"The database file {path} does not exist.")
        return _engine(url)
    except (ArgumentError, ValueError):
        raise ToolError("The database URL is malformed, or names a kind of database that SQLAlchemy lacks.") from None
    except ImportError as error:
        if "psycopg" in str(error):
            raise ToolError(needs_extra("Postgres", "postgres")) from None
        if "pymysql" in str(error):
            raise ToolError("MySQL and MariaDB need a driver. Run: pip install PyMySQL") from None
        raise ToolError(str(error)) from None


def driver_error(error: BaseException) -> BaseException:
    """The error without SQLAlchemy's wrapping, whose text holds the statement and its values."""
    return getattr(error, "orig", None) or error


def words_of(error: BaseException) -> str:
    cause = driver_error(error)
    if isinstance(cause, SQLAlchemyError):
        message = str(cause.args[0])
    else:
        message = str(cause)
    first_line = message.strip().partition("\n")[0]
    return _HINTS.get(first_line, first_line).rstrip(".")


@contextmanager
def connected(engine: Engine, timeout: float) -> Iterator[Connection]:
    """Whatever is not committed is rolled back. The database's own words become the error."""
    seconds = timeout + GRACE_SECONDS
    try:
        connection = _connect(engine, seconds)
    except SQLAlchemyError as error:
        raise ToolError(f"Could not connect to the database: {words_of(error)}.") from None
    with _hanging_up_after(seconds, connection) as hung_up:
        try:
            yield connection
        except (SQLAlchemyError, engine.dialect.loaded_dbapi.Error) as error:
            if hung_up.is_set():
                problem = f"The database did not answer within the timeout of {timeout:g} s"
            elif getattr(error, "connection_invalidated", False):
                problem = f"The connection to the database was lost: {words_of(error)}"
            else:
                problem = f"The database refused: {words_of(error)}"
            raise ToolError(f"{problem}.") from None
        finally:
            _close(connection)


def discard(connection: Connection) -> None:
    """Keeps a connection whose state is not known from going back to the user's pool."""
    with suppress(Exception):
        connection.invalidate()


def _close(connection: Connection) -> None:
    """The call's outcome is settled by now, and no trouble here may change it."""
    try:
        connection.close()
    except Exception:
        discard(connection)


def _connect(engine: Engine, seconds: float) -> Connection:
    """In a thread, since a handshake, a pool's ping or a full pool may block, and there is no socket yet to shut."""
    if engine.dialect.name == "sqlite":  # Its connections may be tied to their thread, and it has no server.
        return engine.connect()
    attempt: Future[Connection] = Future()

    def connect() -> None:
        try:
            attempt.set_result(engine.connect())
        except BaseException as error:
            attempt.set_exception(error)

    def close_late_arrival(_: object) -> None:
        if attempt.exception() is None:
            _close(attempt.result())

    threading.Thread(target=contextvars.copy_context().run, args=[connect], name="sql-connect", daemon=True).start()
    try:
        if not wait([attempt], seconds).done:
            _engine.cache_clear()  # An Engine's first connection holds a lock, for which all later ones would wait.
            raise ToolError(
                f"Could not connect to the database within {seconds:g} s. Check the server, or raise the timeout."
            )
    except BaseException:
        attempt.add_done_callback(close_late_arrival)
        raise
    return attempt.result()


@contextmanager
def _hanging_up_after(seconds: float, connection: Connection) -> Iterator[threading.Event]:
    """Shutting the socket wakes the driver from any wait, with the error of a lost connection."""
    hung_up = threading.Event()
    driver = connection.connection.driver_connection
    holder = getattr(driver, "_sock", driver)  # PyMySQL has no public way to its socket.
    if holder is None or not hasattr(holder, "fileno"):
        yield hung_up
        return
    # Our own copy, since the driver may close its descriptor, whose number then goes to someone else.
    descriptor = socket.dup(holder.fileno())

    def hang_up() -> None:
        hung_up.set()
        with suppress(OSError), socket.socket(fileno=socket.dup(descriptor)) as line:
            line.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield hung_up
    finally:
        timer.cancel()
        timer.join()
        socket.close(descriptor)
