"""Sending what runs stream to readers in any process. One thread writes for all of a process's runs at once."""

import json
import logging
import os
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextvars import Context
from itertools import count
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, ref

from agent_runtime.checkpointers.db.database import Database
from agent_runtime.checkpointers.errors import StorageError
from agent_runtime.checkpointers.runs import chunks
from agent_runtime.checkpointers.runs.chunks import ChunkRow
from agent_runtime.interface.wire import as_json
from agent_runtime.registry.calling.flags import Flag

BEGIN, END = "begin", "end"  # Modes of our own, around each attempt of a submission.
FOR_API = "api"  # The mode of an event that `/api` shows.

_GATHER_SECONDS = 0.02
_LAZY_SECONDS = 0.5  # For a run whose client is at this process, and so has its items already.

_log = logging.getLogger("agent_runtime")


class Item(NamedTuple):
    mode: str  # LangGraph's, or one of ours.
    namespace: Sequence[str]
    data: Any
    attempt: int = 0  # Of its submission.
    number: int = 0  # In that attempt, from 0 with no gaps.


class Outbox:
    def __init__(self, database: Database) -> None:
        self.followers: dict[str, set[Callable[[str], None]]] = {}  # By submission: given each item at once, as JSON.
        self._database = ref(database)
        self._name = uuid.uuid4().hex[:12]
        self._numbers = count()
        self._lock = threading.Lock()
        self._items: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        self._awaited: set[str] = set()  # Threads.
        self._written = Flag()
        self._last_written = Flag()
        self._last_written.set()
        self._is_awaited = threading.Event()
        self._is_writing = False

    def put(self, thread_id: str, submission: str | None, item: Item) -> None:
        text = as_json(item)  # Now, since a node may go on to change the value.
        with self._lock:
            self._items[thread_id, submission].append(text)
            for follower in tuple(self.followers.get(submission or "", ())) if item.mode != FOR_API else ():
                follower(text)
            if not self._is_writing:
                threading.Thread(
                    target=Context().run, args=[self._write], name="agent-runtime-outbox", daemon=True
                ).start()
                self._is_writing = True

    def flush(self, thread_id: str) -> Flag:
        """It is set once all that has been put for the thread is written."""
        with self._lock:
            if not any(key[0] == thread_id for key in self._items):
                return self._last_written
            self._awaited.add(thread_id)
            self._is_awaited.set()
            return self._written

    def has_written(self, batch: str) -> bool:
        return batch.startswith(self._name)

    def _write(self) -> None:
        last_batch_at = all_written_at = time.monotonic()
        while True:
            self._is_awaited.wait(_GATHER_SECONDS)
            with self._lock:
                self._is_awaited.clear()
                if not self._items:
                    self._is_writing = time.monotonic() < last_batch_at + 1
                    if not self._is_writing:
                        return
                    continue
                keys = list(self._items)
                if time.monotonic() < all_written_at + _LAZY_SECONDS:
                    keys = [key for key in keys if key[0] in self._awaited or key[1] not in self.followers]
                else:
                    all_written_at = time.monotonic()
                if not keys:
                    continue
                items = {key: self._items.pop(key) for key in keys}
                self._awaited.clear()
                self._last_written, self._written = self._written, Flag()
            self._write_batch({key: f"[{','.join(texts)}]".encode() for key, texts in items.items()})
            last_batch_at = time.monotonic()

    def _write_batch(self, data: dict[tuple[str, str | None], bytes]) -> None:
        database = self._database()
        try:
            if database is not None:
                chunks.add(database, f"{self._name}{next(self._numbers)}", data)
        except Exception as error:  # A run must go on, whatever becomes of its stream.
            cause = str(error) if isinstance(error, StorageError) else type(error).__name__
            _log.warning("Could not pass on what runs are streaming: %s", cause)
        self._last_written.set()


_outboxes: WeakKeyDictionary[Database, Outbox] = WeakKeyDictionary()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_outboxes.clear)


def outbox_of(database: Database) -> Outbox:
    return _outboxes.get(database) or _outboxes.setdefault(database, Outbox(database))


def items_in(row: ChunkRow) -> list[Item]:
    return [Item(*one) for one in json.loads(row.data)]
