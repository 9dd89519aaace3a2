"""Getting one reply from a model: trying again after a passing fault, and with a remedy after a refusal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain.agents.structured_output import StructuredOutputValidationError
from langchain_core.messages import ToolCallChunk
from langgraph.errors import GraphBubbleUp

from agent_runtime.context import failures, run_context
from agent_runtime.errors import Abandoned
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.model import fallbacks, provider_errors, remedies, requests
from agent_runtime.model.remedies import Remedy
from agent_runtime.model.requests import Sendable
from agent_runtime.registry.calling.drivers import Driver, GaveUp

Handler = Callable[[ModelRequest[Any]], Any]


@dataclass(frozen=True, slots=True)
class Received:
    sent: Sendable
    response: ModelResponse[Any]
    fragments: list[ToolCallChunk]
    error: Exception | None = None  # Why its text is not the structured response.


class Sender:
    """For the requests of one step."""

    def __init__(self, journal: RunJournal, handler: Handler, driver: Driver, middleware: Sequence[Any]) -> None:
        self._control = journal.control
        self._max_result_chars = journal.program.max_result_chars
        self._handler = handler
        self._driver = driver
        self._middleware = middleware
        self._remedies: list[Remedy] = []

    async def send(self, request: ModelRequest[Any]) -> Received:
        tries = 0
        while True:
            sendable = requests.sendable(request, self._remedies, self._max_result_chars)
            try:
                return await self._once(sendable)
            except GraphBubbleUp:
                raise
            except Exception as error:
                if self._takes_remedy(error, request, sendable):
                    continue
                tries += 1
                pause = provider_errors.pause_before_retry(error, tries)
                if pause is None or fallbacks.has_spare(request.model, error, self._middleware):
                    failures.explain(error, provider_errors.in_words(error, tries, request.model), request.model)
                    raise  # As it is, for middleware that falls back or summarises on some kinds of error.
            await self._control.pause(self._driver, pause)

    async def _once(self, sendable: Sendable) -> Received:
        driver = self._driver
        self._control.check()
        fragments: list[ToolCallChunk] = []
        with run_context.changed(fragments=fragments):
            # A stop does not wait for a model: asking again later loses nothing.
            give_up = [self._control.stopping, *driver.give_up]
            ask = partial(self._handler, sendable.request)
            sent = await driver.call(ask, is_async=driver.loop is not None, give_up=give_up)
        try:
            return Received(sendable, sent.result(), fragments)
        except GaveUp:
            self._control.check()
            raise Abandoned from None
        except StructuredOutputValidationError as error:
            if error.ai_message.tool_calls:  # The program's `handle_errors` has asked for this.
                raise
            return Received(sendable, ModelResponse([error.ai_message]), fragments, error)

    def _takes_remedy(self, error: Exception, request: ModelRequest[Any], refused: Sendable) -> bool:
        for remedy in remedies.for_error(error):
            remedied = requests.sendable(request, [*self._remedies, remedy], self._max_result_chars)
            if remedied.request.messages != refused.request.messages:
                self._remedies.append(remedy)
                return True
        return False
