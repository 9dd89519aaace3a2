"""In the app's process: tells the caller of each step, and disturbs the app at one point."""

import os
import signal
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler

from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.compat import running_task
from agent_runtime.compat.lost_replies import LOST
from agent_runtime.context import run_context
from agent_runtime.context.probe import Probe
from agent_runtime.registry.calling.attempts import Ending
from agent_runtime.registry.compat import http_clients
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.errors import OutcomeUnknown, ToolError
from agent_runtime.testing.crashes.protocol import Code, CodeKind, Did, Point, Step, Trouble, receive, send


@dataclass(frozen=True, slots=True)
class _Running:
    code: Code
    namespace: str


class Watcher(Probe, BaseCallbackHandler):
    lets_notices_out = False
    run_inline = True

    def __init__(self, connection: Connection, point: Point | None) -> None:
        self.has_run_code = False
        self._connection = connection
        self._point = point
        self._is_loading = True
        self._lock = threading.RLock()
        self._passed: Counter[tuple[Trouble, str]] = Counter()
        self._running: dict[object, _Running] = {}  # In the order in which they began.

    @contextmanager
    def loading(self, app: str) -> Iterator[None]:
        self._begin(app, Code(CodeKind.IMPORT, app))
        yield
        self._end(app)
        self._is_loading = False

    @contextmanager
    def around_commit(self) -> Iterator[None]:
        self._pass(Trouble.BEFORE_COMMIT)
        yield
        self._pass(Trouble.AFTER_COMMIT)

    def handler_begins(self, call: CallRecord, tool: Definition) -> None:
        self.has_run_code = True
        self._begin(call.id, Code(CodeKind.TOOL, call.tool, read_only=tool.read_only, on_crash=tool.on_crash))

    def handler_ended(self, call: CallRecord, ending: Ending) -> Ending:
        self._end(call.id)
        self._pass(Trouble.AFTER_HANDLER, call.tool)
        if ending.error is not None or not self._pass(Trouble.LOST_REPLY, call.tool):
            return ending
        error = ToolError(LOST) if call.read_only else OutcomeUnknown(LOST)
        return replace(ending, result=None, error=error)

    def reconciled(self, call: CallRecord, *, has_found: bool) -> None:
        self._tell(Did.FOUND_IT_DONE if has_found else Did.FOUND_NOTHING, Code(CodeKind.TOOL, call.tool))

    def loses_http_reply(self, method: str) -> bool:
        context = run_context.find()
        if context is None or not context.running_handlers or method.upper() in http_clients.READING_METHODS:
            return False
        running = self._running.get(context.running_handlers[-1].call_id)
        if running is None or running.code.read_only or http_clients.is_in_a_chat_model():
            return False
        return self._pass(Trouble.LOST_HTTP_REPLY, running.code.name)

    def on_chain_start(self, serialized: Any, inputs: Any, *, run_id: UUID, **about: Any) -> None:
        metadata = about.get("metadata") or {}
        name, task = metadata.get("langgraph_node"), metadata.get("langgraph_checkpoint_ns", "")
        with self._lock:
            is_part_of_its_node = any(running.code.task == task for running in self._running.values())
            if name is not None and name == about.get("name") and not is_part_of_its_node:
                self.has_run_code = self.has_run_code or run_context.find() is not None
                self._begin(run_id, Code(CodeKind.NODE, name, task))

    def on_chain_end(self, outputs: Any, *, run_id: UUID, **_: Any) -> None:
        self._end(run_id)

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        self._end(run_id)

    def say_last(self, message: object) -> None:
        """The lock is kept, so that a thread which the app has left running says nothing after it."""
        self._lock.acquire()
        send(self._connection, message)

    def _pass(self, trouble: Trouble, tool: str = "") -> bool:
        """Whether this is the point. If that is one to die at, it does not return."""
        with self._lock:
            if self._is_loading:
                return False
            self._passed[trouble, tool] += 1
            point = Point(trouble, self._passed[trouble, tool], tool)
            is_the_point = point == self._point
            self._tell(Did.WAS_DISTURBED if is_the_point else Did.PASSED, point=point)
            if is_the_point and trouble.kills:
                os.kill(os.getpid(), signal.SIGKILL)
            return is_the_point

    def _begin(self, key: object, code: Code) -> None:
        with self._lock:
            self._running[key] = _Running(code, code.task or running_task.namespace())
            self._tell(Did.BEGAN, code)

    def _end(self, key: object) -> None:
        with self._lock:
            if key in self._running:
                self._tell(Did.ENDED, self._running.pop(key).code)

    def _tell(self, did: Did, code: Code | None = None, point: Point | None = None) -> None:
        with self._lock:
            send(self._connection, Step(did, self._innermost(), code, point))
            receive(self._connection)

    def _innermost(self) -> tuple[Code, ...]:
        running = list(self._running.values())
        return tuple(
            outer.code
            for at, outer in enumerate(running)
            if not any(_is_inside(inner, outer) for inner in running[at + 1 :])
        )


def _is_inside(inner: _Running, outer: _Running) -> bool:
    if inner.code.kind is outer.code.kind and inner.namespace == outer.namespace:
        return False  # Two handlers of one node may be side by side.
    return inner.namespace.startswith(outer.namespace)
