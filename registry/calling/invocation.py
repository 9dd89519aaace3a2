"""One call of a tool: its handler, with the time-out and the retries."""

import asyncio
import logging
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tools import BaseTool, ToolException
from langgraph.errors import GraphBubbleUp

from agent_runtime.registry.calling import drivers, langchain_tools, outcomes, sent_requests
from agent_runtime.registry.calling.outcomes import Judgement, Outcome
from agent_runtime.registry.calling.sent_requests import Write
from agent_runtime.registry.compat import user_threads
from agent_runtime.registry.context import Call, active_call, active_journal, open_replays, served_role
from agent_runtime.registry.definition import roles, templates
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.errors import OutcomeUnknown, ReplyOverdue, ToolError
from agent_runtime.registry.schema.results import describe
from agent_runtime.registry.schema.subschemas import Json

_FIRST_PAUSE = 0.2
_LONGEST_PAUSE = 10.0

_log = logging.getLogger("agent_runtime.registry")


class StillRunning(OutcomeUnknown):
    """The wait for a handler ended, but the handler may yet act."""


@dataclass(frozen=True, slots=True)
class Returned:
    result: Any
    writes: Sequence[Write] = ()  # Those that the handler sent, unless its tool only reads.


@dataclass(frozen=True, slots=True)
class Invocation:
    definition: Definition
    args: Any  # As the caller gave them.
    mend: bool = False  # Whether near misses are repaired.
    tool_call_id: str | None = None
    injected: Mapping[str, Any] = field(default_factory=dict)
    loop: asyncio.AbstractEventLoop | None = None  # An async caller's.
    cancelled: Sequence[Future[None]] = ()

    def execute(self) -> Any:
        """The result, through the run's journal if there is one."""
        if (journal := active_journal.get()) is not None:
            return journal.execute(self)
        if (context := user_threads.context_of_run()) is not None:
            return context.run(self.execute)
        if open_replays and active_call.get() is None and threading.current_thread() is not threading.main_thread():
            raise ToolError(
                f"{self.definition.name} was not run: a replay is under way, and this thread may belong to "
                "it. Start a node's threads with contextvars.copy_context().run, so that their calls are journalled."
            )
        self.check_access(served_role.get() or "admin")
        args = self.accept()
        if served_role.get() and active_call.get() and self.needs_approval(args, {}):
            raise ToolError(
                f"{self.definition.name} needs a person's approval, which cannot be asked for from inside another "
                "tool here. It was not run."
            )
        config = var_child_runnable_config.get() or {}
        # Called by hand, a tool has its caller's approval. Called by a graph, it has nobody's.
        if "langgraph_node" in config.get("metadata", {}) and self.needs_approval(args, {}):
            raise ToolError(
                f"{self.definition.name} needs a person's approval and was not run. "
                "Run this graph as an agent_runtime Workflow, which can wait for one."
            )
        call = Call()

        def begin() -> Call:
            call.attempt += 1
            return call

        try:
            return self.run(args, begin, lambda _, seconds: time.sleep(seconds), self.cancelled).result
        except ReplyOverdue as error:  # Only a journal has a use for that distinction.
            raise OutcomeUnknown(str(error)) from error.__cause__

    def check_access(self, role: str) -> None:
        definition = self.definition
        if not definition.enabled:
            raise ToolError(f"{definition.name} is switched off and was not run.")
        if not roles.allows(role, definition.role):
            raise ToolError(
                f"{definition.name} needs the role {definition.role}, and this run has {role}. It was not run."
            )

    def accept(self) -> Json:
        args = self.definition.accept(self.args, mend=self.mend)
        if self.definition.converters:
            self.definition.for_handler(args)
        return args

    def needs_approval(self, args: Json, variables: Mapping[str, Any]) -> bool:
        if isinstance(rule := self.definition.approval, bool):
            return rule
        try:
            return bool(drivers.call(lambda: rule(self.handler_args(args, variables)), loop=self.loop))
        except Exception as error:
            _log.warning(
                "The approval rule of %s raised %s, so a person is asked.", self.definition.name, type(error).__name__
            )
            return True

    def handler_args(self, args: Json, variables: Mapping[str, Any]) -> Json:
        fixed = {
            name: self.definition.fixed_converters[name](templates.fill_settings(value, variables))
            for name, value in self.definition.fixed.items()
        }
        return self.definition.for_handler(args) | fixed

    def run(
        self,
        args: Json,
        begin: Callable[[], Call],
        pause: Callable[[ToolError, float], None],
        give_up: Sequence[Future[None]],
    ) -> Returned:
        """Run the handler, again after an error while retries are left. `begin` comes before each attempt."""
        retry = 0
        while True:
            context = copy_context()
            call = context.run(begin)
            try:
                return context.run(self._attempt, args, call, give_up)
            except ToolError as error:
                if isinstance(error, OutcomeUnknown) or retry == self.definition.retries:
                    raise
                pause(error, backoff(retry))
            retry += 1

    def _attempt(self, args: Json, call: Call, give_up: Sequence[Future[None]]) -> Returned:
        secrets: dict[str, str] = {}
        active_call.set(call)
        templates.secrets_read.set(secrets)
        caller_is_handling = sys.exception()
        try:
            with sent_requests.watching() as writes:
                result = drivers.call(
                    lambda: self._handle(self.handler_args(args, call.variables)),
                    loop=self.loop,
                    timeout=self.definition.timeout,
                    give_up=give_up,
                )
            return Returned(result, () if self.definition.read_only else writes)
        except GraphBubbleUp:
            raise
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            judgement = Judgement(Outcome.FAILED)
            if not self.definition.read_only:
                judgement = outcomes.of_error(error, writes, caller_is_handling=caller_is_handling)
            if judgement.outcome is Outcome.COMPLETED:
                location = judgement.location and templates.without_secrets(judgement.location)
                return Returned(outcomes.accepted_without_page(location, self._in_words(error, secrets)))
            # The cause is dropped when there are secrets, since its text could show one in a traceback.
            raise self._failure(error, judgement, secrets) from (None if secrets else error)

    def _handle(self, args: Json) -> Any:
        handler = self.definition.handler
        if isinstance(handler, BaseTool):
            return langchain_tools.run(
                handler, args | dict(self.injected), self.tool_call_id, prefer_async=self.loop is not None
            )
        result = handler(args)
        if hasattr(result, "__aiter__"):
            return _collect(result)
        return (
            list(result) if isinstance(result, Iterator) else result
        )  # A generator has done nothing until it is read.

    def _failure(self, error: BaseException, judgement: Judgement, secrets: Mapping[str, str]) -> ToolError:
        name, timeout = self.definition.name, self.definition.timeout
        if isinstance(error, drivers.GaveUp | asyncio.CancelledError):
            if timeout is None or isinstance(error, asyncio.CancelledError):
                return StillRunning(f"{name} was cut short.")
            kind = ToolError if self.definition.read_only else StillRunning
            return kind(f"{name} timed out after {timeout:g} s.")
        text = self._in_words(error, secrets)
        if judgement.outcome is Outcome.FAILED:
            return ToolError(text)
        if isinstance(error, StillRunning):
            return StillRunning(text)
        if not isinstance(error, OutcomeUnknown):
            text = f"The call ended in an error, but may have taken effect: {text}"
        return ReplyOverdue(text) if judgement.is_overdue else OutcomeUnknown(text)

    def _in_words(self, error: BaseException, secrets: Mapping[str, str]) -> str:
        text = describe(error)
        if not isinstance(error, ToolError | ToolException):
            kind = type(error).__name__
            _log.debug("The handler of %s raised %s.", self.definition.name, kind, exc_info=not secrets)
            text = f"{kind}: {text}" if text else kind
        return templates.without_secrets(text)


def backoff(earlier_pauses: int) -> float:
    """The seconds to wait before a call's next try."""
    return float(min(_FIRST_PAUSE * 2 ** min(earlier_pauses, 10), _LONGEST_PAUSE) * random.uniform(0.75, 1.25))


async def _collect(items: Any) -> list[Any]:
    return [item async for item in items]
