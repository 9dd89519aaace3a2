"""The replies of models, recorded in the first run and given again in every other.

A prompt may differ from run to run by an id or a time. So a reply is found by the place in the graph that asks for it
and by the shape of the conversation. Only among replies that share both does the text decide.
"""

import base64
import re
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import BaseModel

from agent_runtime import prices
from agent_runtime.checkpointers.codec.packer import dump, storable
from agent_runtime.checkpointers.codec.unpacker import load
from agent_runtime.compat import running_task
from agent_runtime.errors import Failure
from agent_runtime.registry.schema import results

HEADER = "agent-runtime model replies 1"

_WORD = re.compile(r"[\w-]+")
_ID = re.compile(r"(?=.*\d).{6,}|[a-f]{6,}$")  # Six characters or more, with a digit or all in hex.


@dataclass(frozen=True, slots=True)
class _Recorded:
    place: list[Any]
    words: list[list[str]]  # Of the model's name, and of each message.
    generations: list[list[Any]]  # Each is a message, and what the provider said of it.


class RecordedReplies:
    """The file has a line for each reply, so one that a killed process has written is whole."""

    def __init__(self, path: Path, *, may_ask: bool) -> None:
        self._path = path
        self._may_ask = may_ask
        self._lock = threading.Lock()
        self._asked: Counter[str] = Counter()
        _, *lines = path.read_text().splitlines()
        self._recorded = [_Recorded(*load(base64.b64decode(line))) for line in lines if line]

    def find(self, model: BaseChatModel, messages: Sequence[BaseMessage]) -> ChatResult | None:
        place, words = _place_of(messages), _words_of(model, messages)
        alike = [recorded for recorded in self._recorded if recorded.place == place]
        if not alike and self._may_ask:
            return None
        if not alike:
            raise Failure("A model was asked something that it was not asked in the undisturbed run.")
        likeness = [_likeness(recorded.words, words) for recorded in alike]
        best = [recorded for recorded, score in zip(alike, likeness, strict=True) if score == max(likeness)]
        with self._lock:  # A node that asks the same thing twice gets its replies in turn.
            asking = repr([running_task.namespace(), words])
            chosen = best[self._asked[asking] % len(best)]
            self._asked[asking] += 1
        new_ids = _new_ids(chosen.words, words)
        generations = [
            ChatGeneration(message=_with_ids(message, new_ids), generation_info=info)
            for message, info in chosen.generations
        ]
        return ChatResult(generations=generations)

    def keep(self, model: BaseChatModel, messages: Sequence[BaseMessage], reply: ChatResult) -> None:
        generations = [[one.message, one.generation_info] for one in reply.generations]
        generations = storable(generations, results.stand_in, results.describe)
        line = base64.b64encode(dump([_place_of(messages), _words_of(model, messages), generations])).decode()
        with self._lock, self._path.open("a") as file:
            file.write(f"{line}\n")


def _place_of(messages: Sequence[BaseMessage]) -> list[Any]:
    nodes = [task.partition(":")[0] for task in running_task.namespace().split("|") if ":" in task]
    step = running_task.config().get("metadata", {}).get("langgraph_step")
    shape = [[message.type, [call["name"] for call in getattr(message, "tool_calls", ())]] for message in messages]
    return [nodes, step, shape]


def _words_of(model: BaseChatModel, messages: Sequence[BaseMessage]) -> list[list[str]]:
    texts = [prices.name_of(model), *(str(message.text) for message in messages)]
    return [_WORD.findall(text) for text in texts]


def _likeness(recorded: list[list[str]], asked: list[list[str]]) -> float:
    return sum(
        1 if then == now else SequenceMatcher(None, then, now).quick_ratio() * 0.99
        for then, now in zip(recorded, asked, strict=True)
    )


def _new_ids(recorded: list[list[str]], asked: list[list[str]]) -> dict[str, str]:
    """A tool gives a new id in each run, and a reply that passes the id on must pass the new one."""
    still_there = {word for words in asked for word in words}
    found: dict[str, str] = {}
    for then, now in zip(recorded, asked, strict=True):
        if len(then) == len(now):
            pairs = zip(then, now, strict=True)
            found |= {old: new for old, new in pairs if old not in still_there and _ID.match(old)}
    return found


def _with_ids(value: Any, new_ids: dict[str, str]) -> Any:
    """Always a copy."""
    if isinstance(value, str):
        return _WORD.sub(lambda word: new_ids.get(word[0], word[0]), value)
    if isinstance(value, list):
        return [_with_ids(part, new_ids) for part in value]
    if isinstance(value, dict):
        return {key: _with_ids(part, new_ids) for key, part in value.items()}
    if isinstance(value, BaseModel):
        return value.model_copy(
            update={name: _with_ids(getattr(value, name), new_ids) for name in value.model_fields_set}
        )
    return value
