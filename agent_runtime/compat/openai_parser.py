"""Sees a reply before `ChatOpenAI` parses it.

Its parser raises on arguments that are not one JSON-encoded object, and drops streamed fragments that have no index.
Both happen before any middleware can see the reply, so two private methods are overridden. tests/runtime/test_models.py
sends such replies over HTTP.
"""

from collections.abc import Callable
from typing import Any

from agent_runtime.registry.compat import checks

MODULE = "langchain_openai.chat_models.base"


def mending_methods(base: Any, mend_whole: Callable[[Any], None], mend_chunk: Callable[[Any], None]) -> dict[str, Any]:
    """For a subclass of `base`."""
    checks.need(MODULE, "BaseChatOpenAI._create_chat_result", takes=("response",))
    checks.need(MODULE, "BaseChatOpenAI._convert_chunk_to_generation_chunk", takes=("chunk",))

    def _create_chat_result(self: Any, response: Any, *args: Any, **kwargs: Any) -> Any:
        mend_whole(response)
        return base._create_chat_result(self, response, *args, **kwargs)

    def _convert_chunk_to_generation_chunk(self: Any, chunk: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        mend_chunk(chunk)
        return base._convert_chunk_to_generation_chunk(self, chunk, *args, **kwargs)

    return {method.__name__: method for method in (_create_chat_result, _convert_chunk_to_generation_chunk)}
