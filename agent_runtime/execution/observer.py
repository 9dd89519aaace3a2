"""Listens to every model call of a run: for its usage, its tokens, and the raw fragments of its tool calls."""

from typing import Any
from uuid import UUID

from langchain_core.messages import AIMessage, ToolCallChunk
from langchain_core.outputs import LLMResult

from agent_runtime.compat import running_task
from agent_runtime.compat.streaming import AsksModelsToStream
from agent_runtime.context import run_context
from agent_runtime.execution import tool_finding
from agent_runtime.execution.progress import Emit, Progress, SubAgents
from agent_runtime.journal.meter import Meter, message_in, own_fragments
from agent_runtime.journal.run_journal import RunJournal
from agent_runtime.model import node_replies
from agent_runtime.registry.context import active_attempt


class Observer(Meter):
    def __init__(self, journal: RunJournal) -> None:
        super().__init__(journal.book, journal.spending)
        self._graph = journal.program.graph
        self._fragments: dict[UUID, list[ToolCallChunk]] = {}  # Of the other model calls that are under way.
        self._mangled = journal.mangled  # Marks by call id, for a node that adds up a stream by itself.

    def on_llm_new_token(self, token: Any, *, chunk: Any = None, **kwargs: Any) -> None:
        collected = own_fragments()
        if collected is None:
            collected = self._fragments.setdefault(kwargs["run_id"], [])
        collected += getattr(getattr(chunk, "message", None), "tool_call_chunks", ())

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        super().on_llm_end(response, **kwargs)
        message = message_in(response)
        if own_fragments() is None and isinstance(message, AIMessage):
            # Marked first: if the check raises, a node may catch that and go on with the chunks that it has.
            self._mangled |= {call["id"]: node_replies.UNCHECKED for call in message.tool_calls}
            sent_ids = [call["id"] for call in message.tool_calls]
            marked = node_replies.mend(message, self._fragments.pop(kwargs["run_id"], []), self._is_ours)
            for call_id in sent_ids:
                self._mangled.pop(call_id, None)
            self._mangled |= {call["id"]: call["args"] for call in marked}

    def _is_ours(self, name: str) -> bool:
        return name in tool_finding.names_in(self._graph)


class StreamingObserver(Observer, AsksModelsToStream):
    def __init__(self, journal: RunJournal, emit: Emit, sub_agents: SubAgents) -> None:
        super().__init__(journal)
        self._emit = emit
        self._sub_agents = sub_agents
        self._only_own_model = journal.model is not None
        self._streamed: set[UUID] = set()

    def on_llm_new_token(self, token: Any, *, chunk: Any = None, **kwargs: Any) -> None:
        super().on_llm_new_token(token, chunk=chunk, **kwargs)
        self._streamed.add(kwargs["run_id"])
        self._show(getattr(chunk, "text", token), kwargs.get("tags"), kwargs["run_id"])

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        super().on_llm_end(response, **kwargs)
        if kwargs["run_id"] not in self._streamed:  # A model that cannot stream gives its reply as one token.
            self._show(getattr(message_in(response), "text", ""), kwargs.get("tags"), kwargs["run_id"])
        self._streamed.discard(kwargs["run_id"])

    def _show(self, text: str, tags: list[str] | None, reply_id: UUID) -> None:
        if self._only_own_model:
            is_shown = own_fragments() is not None
        else:
            is_shown = active_attempt.get() is None or _is_in_a_plain_tool()
        own_name = running_task.config().get("metadata", {}).get("lc_agent_name")
        agent = self._sub_agents.name_of(running_task.namespace().split("|")[:-1], own_name)
        if text and is_shown and "nostream" not in (tags or ()):
            self._emit(Progress("token", str(text), agent=agent, reply_id=reply_id.hex))


def _is_in_a_plain_tool() -> bool:
    context = run_context.find()
    return bool(context and context.place and context.place.handler and context.place.handler.is_adopted)
