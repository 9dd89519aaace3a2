"""One attempt at a call: running its handler, and saying how it ended."""

import asyncio
import logging
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextvars import Context
from dataclasses import dataclass
from typing import Any

from langchain_core.tools import BaseTool, ToolException
from langgraph.errors import GraphBubbleUp

from agent_runtime.registry.calling import langchain_tools, outcomes
from agent_runtime.registry.calling.drivers import Driver, GaveUp
from agent_runtime.registry.calling.flags import Flag
from agent_runtime.registry.calling.outcomes import Judgement, Outcome
from agent_runtime.registry.compat import http_clients, user_threads
from agent_runtime.registry.context import Attempt, Write, active_attempt
from agent_runtime.registry.definition import templates
from agent_runtime.registry.definition.definition import Definition
from agent_runtime.registry.errors import OutcomeUnknown, ReplyOverdue, ToolError
from agent_runtime.registry.schema.results import describe
from agent_runtime.registry.schema.subschemas import Json

_FIRST_PAUSE = 0.2
_LONGEST_PAUSE = 10.0

_log = logging.getLogger("agent_runtime.registry")

user_threads.install()


class StillRunning(OutcomeUnknown):
    """The wait for a handler ended, but the handler may yet act."""


@dataclass(frozen=True, slots=True)
class Ending:
    result: Any = None
    error: ToolError | GraphBubbleUp | None = None  # An `OutcomeUnknown` if it may have taken effect.
    writes: Sequence[Write] = ()  # Those that the handler sent, unless its tool only reads.
    # Only of a plain LangChain tool in a run.
    is_stand_in: bool = False  # For a result that cannot be stored.
    raised: Any = None  # Its own error, in a form that can be stored.


@dataclass(frozen=True, slots=True)
class Handler:
    """A tool's handler, with all that one call gives it."""

    definition: Definition
    args: Json
    injected: Mapping[str, Any]
    tool_call_id: str | None

    async def run(self, attempt: Attempt, context: Context, driver: Driver, give_up: Sequence[Flag]) -> Ending:
        """The handler runs in `context`."""
        definition = self.definition
        caller_is_handling = sys.exception()
        on_loop = driver.loop is not None
        http_clients.wrap_those_imported()
        attempt.notes_writes = not definition.read_only
        context.run(active_attempt.set, attempt)
        ended = await driver.call(
            lambda: self.handle(attempt.call.variables, prefer_async=on_loop),
            is_async=definition.is_async or (on_loop and isinstance(definition.handler, BaseTool)),
            context=context,
            timeout=definition.timeout,
            give_up=give_up,
        )
        attempt.notes_writes = False  # A task that the handler started may live on.
        if ended.error is None or isinstance(ended.error, GraphBubbleUp):
            return Ending(ended.value, ended.error, attempt.writes)
        if not isinstance(ended.error, Exception | SystemExit | asyncio.CancelledError):
            raise ended.error
        judgement = Judgement(Outcome.FAILED)
        if not definition.read_only:
            judgement = outcomes.of_error(ended.error, attempt.writes, caller_is_handling=caller_is_handling)
        return context.run(self._ending_in_error, ended.error, judgement, bool(attempt.secrets))

    def handle(self, variables: Mapping[str, Any], *, prefer_async: bool) -> Any:
        """The top frame of a sync handler."""
        return self.call_function(variables, prefer_async=prefer_async)

    def call_function(self, variables: Mapping[str, Any], *, prefer_async: bool) -> Any:
        handler = self.definition.handler
        args = self.definition.handler_args(self.args, variables)
        if isinstance(handler, BaseTool):
            return langchain_tools.run(
                handler, args | dict(self.injected), self.tool_call_id, prefer_async=prefer_async
            )
        result = handler(args)
        if hasattr(result, "__aiter__"):
            return _collect(result)
        if isinstance(result, Iterator):  # A generator has done nothing until it is read.
            return list(result)
        return result

    def _ending_in_error(self, error: BaseException, judgement: Judgement, has_secrets: bool) -> Ending:
        if judgement.outcome is Outcome.COMPLETED:
            location = judgement.location and templates.without_secrets(judgement.location)
            return Ending(outcomes.accepted_without_page(location, self._in_words(error, has_secrets)))
        failure = self._failure(error, judgement, has_secrets)
        failure.__cause__ = None if has_secrets else error  # Its text could show a secret in a traceback.
        return Ending(error=failure)

    def _failure(self, error: BaseException, judgement: Judgement, has_secrets: bool) -> ToolError:
        name, timeout = self.definition.name, self.definition.timeout
        if isinstance(error, GaveUp | asyncio.CancelledError):
            if timeout is None or isinstance(error, asyncio.CancelledError):
                return StillRunning(f"{name} was cut short.")
            timed_out = f"{name} timed out after {timeout:g} s."
            if self.definition.read_only:
                return ToolError(timed_out)
            return StillRunning(timed_out)
        text = self._in_words(error, has_secrets)
        if judgement.outcome is Outcome.FAILED:
            return ToolError(text)
        if isinstance(error, StillRunning):
            return StillRunning(text)
        if not isinstance(error, OutcomeUnknown):
            text = f"The call ended in an error, but may have taken effect: {text}"
        if judgement.is_overdue:
            return ReplyOverdue(text)
        return OutcomeUnknown(text)

    def _in_words(self, error: BaseException, has_secrets: bool) -> str:
        text = describe(error)
        if not isinstance(error, ToolError | ToolException):
            kind = type(error).__name__
            traceback = None if has_secrets else error
            _log.debug("The handler of %s raised %s.", self.definition.name, kind, exc_info=traceback)
            text = f"{kind}: {text}" if text else kind
        return templates.without_secrets(text)


def backoff(earlier_pauses: int) -> float:
    """The seconds to wait before a call's next try."""
    return float(min(_FIRST_PAUSE * 2 ** min(earlier_pauses, 10), _LONGEST_PAUSE) * random.uniform(0.75, 1.25))


async def _collect(items: Any) -> list[Any]:
    return [item async for item in items]
