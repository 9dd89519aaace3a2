"""With more tools than a provider takes, the model gets LangChain's tool search in their place."""

import re
import warnings
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from langchain.agents.middleware import ModelRequest
from langchain.agents.middleware.tool_search import BM25ToolRetriever, SearchHit, ToolSearchMiddleware
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool

from agent_runtime.journal.run_journal import this_journal
from agent_runtime.registry import ToolRegistry

PROVIDER_LIMIT = 128  # OpenAI's, the lowest among the large providers.

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[^\W\d_]+")
_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


class SearchWhenCrowded(ToolSearchMiddleware[Any, Any]):
    """`room` is how many registry tools may be shown at once. A role with no more than that gets no search."""

    def __init__(self, registry: ToolRegistry, room: int) -> None:
        self._registry = registry
        self._room = room
        name = "agent_tool_search" if "tool_search" in registry else "tool_search"
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*in beta")
            super().__init__(retriever=_AnyScript(), searchable_tools=self._searchable, search_tool_name=name)

    def prepare_request(self, request: ModelRequest[Any], catalog: Mapping[str, BaseTool]) -> ModelRequest[Any]:
        if not catalog:
            return request.override(tools=[tool for tool in request.tools if tool not in self.tools])
        prepared = super().prepare_request(request, catalog)
        names: list[Any] = [getattr(tool, "name", None) for tool in prepared.tools]
        found = [name for name in names if name in catalog]
        if len(found) > self._room:
            # Searches add up over a long thread, so those found longest ago make way.
            for message in request.state["messages"]:
                if isinstance(message, ToolMessage) and message.name == self.search_tool_name:
                    found += message.artifact or ()
        newest_first = list(dict.fromkeys(reversed(found)))
        dropped = set(newest_first[self._room :])
        return prepared.override(tools=[tool for tool in prepared.tools if getattr(tool, "name", None) not in dropped])

    def _searchable(self, state: object, runtime: object) -> Sequence[BaseTool]:
        tools = self._registry.as_tools(role=this_journal().lease.role)
        if len(tools) > self._room:
            return tools
        return []


class _AnyScript:
    """LangChain's BM25 sees only a to z, so words in other scripts are spelt out in those letters for it."""

    def __init__(self) -> None:
        self._ranker = BM25ToolRetriever()

    def retrieve(self, query: str, tools: Sequence[BaseTool], runtime: Any) -> list[SearchHit]:
        spelt_tools: list[Any] = [
            SimpleNamespace(tool=t, name=t.name, description=_spelt(t.description), metadata=t.metadata, args=t.args)
            for t in tools
        ]
        hits: list[Any] = self._ranker.retrieve(_spelt(query), spelt_tools, runtime)
        return [SearchHit(hit.tool.tool, hit.score) for hit in hits]


def _spelt(text: str) -> str:
    if text.isascii():
        return text
    return _WORD.sub(_spelt_word, text)


def _spelt_word(found: re.Match[str]) -> str:
    word = found[0]
    if word.isascii():
        return word
    if word >= "\u3040":
        # Chinese and Japanese put no spaces between words, so each pair of characters counts as one.
        parts = [word[at : at + 2] for at in range(max(len(word) - 1, 1))]
    else:
        parts = [word.casefold()]
    return "".join(f" {part.encode().hex().translate(_AS_LETTERS)} " for part in parts)
