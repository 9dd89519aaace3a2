"""OpenTelemetry spans by the GenAI conventions. Until the program sets a tracer provider, none of this costs anything.

An error is recorded by its type alone, since its text may quote content or a secret.
"""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from langchain_core.outputs import LLMResult
from langgraph.errors import GraphBubbleUp

from agent_runtime.checkpointers.runs import token_counts
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.registry.calling.attempts import Ending
from agent_runtime.registry.schema.results import as_text

_CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_ROLES = {"human": "user", "ai": "assistant"}
# LangChain's names for providers, where OpenTelemetry has a well-known one that differs.
_PROVIDERS = {
    "amazon_bedrock": "aws.bedrock",
    "anthropic-bedrock": "aws.bedrock",
    "anthropic-mantle": "aws.bedrock",
    "openai-mantle": "aws.bedrock",
    "azure": "azure.ai.openai",
    "google_genai": "gcp.gen_ai",  # One class serves both the Gemini API and Vertex AI.
    "google_vertexai": "gcp.vertex_ai",
    "mistral": "mistral_ai",
    "openai-codex": "openai",
    "xai": "x_ai",
}


def _api() -> Any:
    """OpenTelemetry's trace module, if spans are wanted. A program that wants them has imported it."""
    trace = sys.modules.get("opentelemetry.trace")
    provider = getattr(trace, "get_tracer_provider", lambda: None)()
    if trace is None or provider is None or isinstance(provider, trace.ProxyTracerProvider | trace.NoOpTracerProvider):
        return None
    return trace


def current() -> str | None:
    """The span that the caller is in, in a form to store."""
    trace = _api()
    if trace is None:
        return None
    context = trace.get_current_span().get_span_context()
    if not context or not context.is_valid:
        return None
    return f"{context.trace_id:x}-{context.span_id:x}-{context.trace_flags:x}"


class RunSpan:
    """One stretch of a run under one lease. It links to the stretch before, or to whoever submitted the run."""

    def __init__(self, lease: Lease, name: str, *, is_agent: bool) -> None:
        self._span: Any = None
        self.callbacks: list[_ModelSpans] = []
        trace = _api()
        if trace is None:
            return
        links = []
        if lease.trace:
            trace_id, span_id, flags = (int(part, 16) for part in lease.trace.split("-"))
            links.append(trace.Link(trace.SpanContext(trace_id, span_id, True, trace.TraceFlags(flags))))
        about = {"gen_ai.agent.name": name, "agent_runtime.turn": lease.turn, "agent_runtime.resumed_from": lease.was}
        operation = "invoke_agent" if is_agent else "invoke_workflow"
        self._span = _start(operation, name, lease.thread_id, about, links=links)
        self.callbacks.append(_ModelSpans(lease.thread_id))

    def enter(self) -> str | None:
        """For the rest of this context, which is the execution's own. Returns the span in a form to store."""
        if self._span is None:
            return None
        sys.modules["opentelemetry.context"].attach(_api().set_span_in_context(self._span))
        return current()

    def end(self, status: str | None, error: BaseException | None) -> None:
        if self._span is not None:
            self.callbacks[0].end_all()
            _end(self._span, {"agent_runtime.status": status}, error)


@contextmanager
def tool_span(thread_id: str, record: CallRecord) -> Iterator[list[Ending]]:
    """Around one attempt. The caller adds its ending to the list."""
    endings: list[Ending] = []
    trace = _api()
    if trace is None:
        yield endings
        return
    about = {
        "gen_ai.tool.name": record.tool,
        "gen_ai.tool.type": "function",
        "gen_ai.tool.call.id": record.tool_call_id,
        "gen_ai.tool.call.arguments": _content(record.args),
        "agent_runtime.call.id": record.id,
        "agent_runtime.call.idempotency_key": record.idempotency_key,
        "agent_runtime.call.attempt": record.attempts,
    }
    span = _start("execute_tool", record.tool, thread_id, about)
    try:
        with trace.use_span(span, record_exception=False, set_status_on_exception=False):
            yield endings
    finally:
        error = endings[0].error if endings else sys.exception()
        result = None
        if endings and error is None:
            result = _content(endings[0].result)
        _end(span, {"gen_ai.tool.call.result": result}, _failure(error))


def _content(value: Any) -> str | None:
    if not _wants_content():
        return None
    return as_text(value)


def _failure(error: BaseException | None) -> BaseException | None:
    """What the handler itself raised. An approval or a stop is no failure."""
    if error is None or isinstance(error, GraphBubbleUp):
        return None
    return error.__cause__ or error


class _ModelSpans(BaseCallbackHandler):
    run_inline = True
    ignore_chain = ignore_agent = ignore_retriever = True

    def __init__(self, thread_id: str) -> None:
        self._thread_id = thread_id
        self._open: dict[UUID, Any] = {}

    def on_chat_model_start(self, serialized: Any, messages: list[list[BaseMessage]], **kwargs: Any) -> None:
        known = kwargs.get("metadata") or {}
        provider: Any = known.get("ls_provider")
        about = {
            "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
            "gen_ai.request.model": known.get("ls_model_name"),
            "gen_ai.request.temperature": known.get("ls_temperature"),
            "gen_ai.request.max_tokens": known.get("ls_max_tokens"),
        }
        if _wants_content():
            about["gen_ai.input.messages"] = json.dumps([_said(message) for message in messages[0]], default=str)
        name = known.get("ls_model_name") or ""
        self._open[kwargs["run_id"]] = _start("chat", name, self._thread_id, about, kind=_api().SpanKind.CLIENT)

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        span = self._open.pop(kwargs["run_id"], None)
        if span is None:
            return
        about = {}
        generations = response.generations[0]
        if generations and hasattr(generations[0], "message"):
            about = _about_reply(generations[0].message)
        _end(span, about, None)

    def on_llm_error(self, error: BaseException, **kwargs: Any) -> None:
        span = self._open.pop(kwargs["run_id"], None)
        if span is not None:
            _end(span, {}, error)

    def end_all(self) -> None:
        """A run that stops does not wait for its model."""
        for run_id in list(self._open):
            span = self._open.pop(run_id, None)
            if span is not None:
                span.end()


def _about_reply(message: BaseMessage) -> dict[str, Any]:
    usage = getattr(message, "usage_metadata", None) or {}
    counts = token_counts.of_call(usage)
    metadata = message.response_metadata
    reason = metadata.get("finish_reason") or metadata.get("stop_reason")
    about = {
        "gen_ai.response.id": metadata.get("id"),
        "gen_ai.response.model": metadata.get("model_name"),
        "gen_ai.response.finish_reasons": reason and [reason],
        "gen_ai.usage.input_tokens": usage.get("input_tokens"),
        "gen_ai.usage.output_tokens": usage.get("output_tokens"),
        "gen_ai.usage.cache_read.input_tokens": counts.cached_tokens or None,
        "gen_ai.usage.cache_creation.input_tokens": counts.cache_write_tokens or None,
        "gen_ai.usage.reasoning.output_tokens": counts.reasoning_tokens or None,
    }
    if _wants_content():
        said = _said(message) | {"finish_reason": reason or "stop"}
        about["gen_ai.output.messages"] = json.dumps([said], default=str)
    return about


def _start(operation: str, name: str, thread_id: str, about: Mapping[str, Any], **options: Any) -> Any:
    attributes = _given({"gen_ai.operation.name": operation, "gen_ai.conversation.id": thread_id, **about})
    tracer = _api().get_tracer("agent_runtime")
    return tracer.start_span(as_text(f"{operation} {name}".strip()), attributes=attributes, **options)


def _end(span: Any, about: Mapping[str, Any], error: BaseException | None) -> None:
    span.set_attributes(_given({**about, "error.type": error and type(error).__qualname__}))
    if error is not None:
        span.set_status(_api().StatusCode.ERROR)
    span.end()


def _given(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """A lone surrogate would make the exporter drop its whole batch."""
    given = {}
    for key, value in attributes.items():
        if isinstance(value, str):
            given[key] = as_text(str(value))
        elif value is not None:
            given[key] = value
    return given


def _wants_content() -> bool:
    return os.environ.get(_CONTENT, "").strip().lower() in ("true", "span_only", "span_and_event")


def _said(message: BaseMessage) -> dict[str, Any]:
    parts: list[dict[str, Any]] = []
    if message.type == "tool":
        parts.append({"type": "tool_call_response", "id": vars(message)["tool_call_id"], "response": str(message.text)})
    elif message.text:
        parts.append({"type": "text", "content": str(message.text)})
    for call in vars(message).get("tool_calls", ()):
        parts.append({"type": "tool_call", "id": call["id"], "name": call["name"], "arguments": call["args"]})
    return {"role": _ROLES.get(message.type, message.type), "parts": parts}
