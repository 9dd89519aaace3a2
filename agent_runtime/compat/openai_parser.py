"""Sees a reply before `ChatOpenAI` parses it, and a request after it is made.

Its parser raises on arguments that are not one JSON-encoded object, drops streamed fragments that have no index, and
drops what other servers need to be sent back. That happens before any middleware can see the reply, so three private
methods are overridden. tests/runtime/test_models.py and tests/providers send such replies over HTTP.
"""

import sys
from collections.abc import Callable
from typing import Any

from agent_runtime.registry.compat import checks

MODULE = "langchain_openai.chat_models.base"

Parse = Callable[[], Any]


def is_openai(model: Any) -> bool:
    module = sys.modules.get(MODULE)
    return module is not None and isinstance(model, module.BaseChatOpenAI)


def uses_responses(model: Any, options: dict[str, Any]) -> bool:
    """It chooses its API by the model's name, its settings and the tools."""
    choose = checks.need(MODULE, "BaseChatOpenAI._use_responses_api")
    return bool(choose(model, {**model.model_kwargs, **options}))


def hooked_methods(
    base: Any,
    on_whole: Callable[[Any, Any, Parse], Any],
    on_chunk: Callable[[Any, dict[str, Any], Parse], Any],
    on_request: Callable[[Any, Any, dict[str, Any]], None],
) -> dict[str, Any]:
    """For a subclass of `base`. Each hook is given the model first."""
    checks.need(MODULE, "BaseChatOpenAI._create_chat_result", takes=("response",))
    checks.need(MODULE, "BaseChatOpenAI._convert_chunk_to_generation_chunk", takes=("chunk",))
    checks.need(MODULE, "BaseChatOpenAI._get_request_payload", takes=("input_",))

    def _create_chat_result(self: Any, response: Any, *args: Any, **kwargs: Any) -> Any:
        return on_whole(self, response, lambda: base._create_chat_result(self, response, *args, **kwargs))

    def _convert_chunk_to_generation_chunk(self: Any, chunk: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        return on_chunk(self, chunk, lambda: base._convert_chunk_to_generation_chunk(self, chunk, *args, **kwargs))

    def _get_request_payload(self: Any, input_: Any, **kwargs: Any) -> Any:
        payload = base._get_request_payload(self, input_, **kwargs)
        on_request(self, input_, payload)
        return payload

    methods = (_create_chat_result, _convert_chunk_to_generation_chunk, _get_request_payload)
    return {method.__name__: method for method in methods}
