"""LangChain streams a model's reply only for a callback handler that has two methods of a private protocol."""

from typing import TypeVar
from uuid import UUID

from agent_runtime.registry.compat import checks

T = TypeVar("T")


class AsksModelsToStream:
    def tap_output_iter(self, run_id: UUID, output: T) -> T:
        return output

    def tap_output_aiter(self, run_id: UUID, output: T) -> T:
        return output


if not isinstance(AsksModelsToStream(), checks.need("langchain_core.tracers._streaming", "_StreamingCallbackHandler")):
    raise checks.unsupported("langchain_core", "it asks something else of a handler that wants tokens")
