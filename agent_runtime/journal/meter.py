"""Counts every model call that a run's code makes, and holds one up once the run's budget is spent."""

import logging
from typing import Any, NamedTuple
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage, ToolCallChunk
from langchain_core.messages.utils import count_tokens_approximately
from langchain_core.outputs import LLMResult

from agent_runtime.checkpointers.runs import token_counts
from agent_runtime.compat import callback_hooks, running_task
from agent_runtime.context import run_context
from agent_runtime.journal.call_book import CallBook
from agent_runtime.journal.spending import Spending


class _Asked(NamedTuple):
    model: str = ""
    provider: str | None = None
    messages: tuple[BaseMessage, ...] | list[BaseMessage] = ()
    tools: Any = None
    task: str | None = None  # That which would make this call again if it started again. None for an agent's own.


class Meter(BaseCallbackHandler):
    run_inline = True
    raise_error = True  # LangChain would only log an error here, and a call that was never checked would run.
    ignore_chain = ignore_agent = ignore_retriever = True

    def __init__(self, book: CallBook, spending: Spending) -> None:
        self._book = book
        self._spending = spending
        self._asked: dict[UUID, _Asked] = {}

    def on_chat_model_start(self, serialized: Any, messages: list[list[BaseMessage]], **kwargs: Any) -> None:
        """Without this, LangChain would write the whole history out as text for `on_llm_start`."""
        about = kwargs.get("metadata") or {}
        model = about.get("ls_model_name") or (serialized or {}).get("id", [""])[-1]
        tools = (kwargs.get("invocation_params") or {}).get("tools")
        asked = _Asked(model, about.get("ls_provider"), messages[0], tools)
        if self._spending.has_budget:
            self._spending.check_price(asked.model, asked.provider)
            if own_fragments() is None:  # An agent has checked its own call.
                asked = asked._replace(task=running_task.namespace())
                self._check_budget(asked.task)
        self._asked[kwargs["run_id"]] = asked

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        reply = message_in(response)
        self._count(self._asked.pop(kwargs["run_id"], _Asked()), reply, getattr(reply, "usage_metadata", None))

    def on_llm_error(self, error: BaseException, **kwargs: Any) -> None:
        """Under a budget, a reply that was cut off or left midway is paid for too."""
        asked = self._asked.pop(kwargs["run_id"], None)
        if asked is None or not self._spending.has_budget or self._book.control.abandoned.is_set:
            return
        reply = message_in(kwargs["response"]) if "response" in kwargs else None
        reported = getattr(getattr(error, "completion", None), "usage", None)  # OpenAI's, for a structured answer.
        if reported is not None:
            usage = {"input_tokens": reported.prompt_tokens, "output_tokens": reported.completion_tokens}
            self._count(asked, reply, usage)
        elif reply is not None and (reply.content or getattr(reply, "tool_call_chunks", None)):
            self._count(asked, reply, None)

    def _check_budget(self, task: str | None) -> None:
        """A handler that may not start again is let finish, and a person is asked at the next call outside it."""
        context = run_context.find()
        if context is None or not self._spending.may_be_used_up():
            return
        with self._book.control.fatal_errors():
            if all(handler.may_start_again() for handler in context.running_handlers):
                self._spending.check(self._book, task)

    def _count(self, asked: _Asked, reply: Any, usage: Any) -> None:
        if usage and usage.get("total_cost") == 0:  # LangChain's mark on a reply from its cache.
            return
        if self._spending.has_budget and not usage and reply is not None:  # Its server counts nothing.
            read = count_tokens_approximately(asked.messages, tools=asked.tools)
            usage = {"input_tokens": read, "output_tokens": count_tokens_approximately([reply])}
        with self._book.control.fatal_errors():
            self._spending.add(asked.model, asked.provider, token_counts.of_call(usage or {}), asked.task)


def own_fragments() -> list[ToolCallChunk] | None:
    """None unless this is an agent's own model call."""
    context = run_context.find()
    return context.fragments if context else None


def message_in(response: LLMResult) -> Any:
    return next((getattr(generation, "message", None) for batch in response.generations for generation in batch), None)


def _is_no_wait(record: logging.LogRecord) -> bool:
    """LangChain logs whatever a handler raises as an error, also the signal by which a run waits."""
    _, event, error = record.args if isinstance(record.args, tuple) and len(record.args) == 3 else (None, None, "")
    return event != "on_chat_model_start" or not str(error).startswith(("GraphInterrupt(", "GraphDrained("))


callback_hooks.add_to_every_call(Meter)
logging.getLogger("langchain_core.callbacks.manager").addFilter(_is_no_wait)
