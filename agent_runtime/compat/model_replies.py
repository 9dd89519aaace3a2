"""Lets a crash test record the replies of every LangChain chat model in its own process, and give them again.

LangChain's cache would not do. `stream` passes it by, a model can switch it off, and it makes a reply free.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatResult

from agent_runtime.registry.compat import checks

_MODELS = "langchain_core.language_models.chat_models"
_generate = checks.need(_MODELS, "BaseChatModel._generate_with_cache", takes=("messages",))
_agenerate = checks.need(_MODELS, "BaseChatModel._agenerate_with_cache", takes=("messages",))
_should_stream = checks.need(_MODELS, "BaseChatModel._should_stream", takes=("run_manager",))
checks.need_use(_MODELS, "BaseChatModel.generate", "_generate_with_cache")
checks.need_use(_MODELS, "BaseChatModel.agenerate", "_agenerate_with_cache")
checks.need_use(_MODELS, "BaseChatModel.stream", "_should_stream")
checks.need_use(_MODELS, "BaseChatModel.astream", "_should_stream")


class Replies(Protocol):
    def find(self, model: BaseChatModel, messages: Sequence[BaseMessage]) -> ChatResult | None:
        """None if the model is to be asked."""

    def keep(self, model: BaseChatModel, messages: Sequence[BaseMessage], reply: ChatResult) -> None: ...


def install(replies: Replies) -> None:
    def generate(model: BaseChatModel, messages: list[BaseMessage], *args: Any, **options: Any) -> ChatResult:
        reply = replies.find(model, messages)
        if reply is None:
            reply = _generate(model, messages, *args, **options)
            replies.keep(model, messages, reply)
        return reply

    async def agenerate(model: BaseChatModel, messages: list[BaseMessage], *args: Any, **options: Any) -> ChatResult:
        reply = replies.find(model, messages)
        if reply is None:
            reply = await _agenerate(model, messages, *args, **options)
            replies.keep(model, messages, reply)
        return reply

    def should_stream(model: BaseChatModel, **options: Any) -> bool:
        """`stream` asks without a run manager. Told no, it gives the whole reply of `invoke` as one chunk."""
        return "run_manager" in options and bool(_should_stream(model, **options))

    checks.patch(BaseChatModel, "_generate_with_cache", generate)
    checks.patch(BaseChatModel, "_agenerate_with_cache", agenerate)
    checks.patch(BaseChatModel, "_should_stream", should_stream)
